/* One pass over a patch's sticks. One stick's work is a chain too long for the processor to overlap with the
 * next, so batches that share no node go through it together, a link at a time. */
#include "backend/lanes/path.h"
#include "backend/lanes/sticks.h"

enum { PARTS = CS_BATCH / CS_LANES };

void ON_PATH(project_sticks)(cs_task task) {
    const cs_group group = task.patch->groups[CS_STICK][task.stage];
    const cs_stick_constants shares = task.cloth->sticks;
    cs_record *offsets = task.state->nodes.offset;
    for (int first = 0, count; first < group.batch_count; first += count) {
        stick_work work[CS_LONGEST_WAVE][PARTS];
        count = group.waves[first];
        for (int i = 0; i < count; i++) {
            UNROLLED FOR_EACH_PART(at) {
                measure_sticks(offsets, (batch_part){&group, first + i, at}, &work[i][at / CS_LANES]);
            }
        }
        for (int i = 0; i < count; i++) {
            UNROLLED FOR_EACH_PART(at) {
                weigh_sticks((batch_part){&group, first + i, at}, shares, &work[i][at / CS_LANES]);
            }
        }
        for (int i = 0; i < count; i++) {
            const node_refs a = corner_refs(&group, 2, first + i, 0),
                            b = corner_refs(&group, 2, first + i, 1);
            UNROLLED FOR_EACH_PART(at) {
                move_ends(offsets, a, b, at, &work[i][at / CS_LANES]);
            }
        }
    }
}
