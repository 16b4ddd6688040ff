/* One pass over a patch's sticks. One stick's work is a chain too long for the processor to overlap with the
 * next, so batches that share no node go through it together, a link at a time. */
#include "backend/lanes/elements.h"
#include "backend/lanes/path.h"

enum { PARTS = CS_BATCH / CS_LANES };

typedef struct {
    lane3 span;
    lane squared, both_weights, pull;
} stick_work;

CS_KERNEL void measure_sticks(const cs_record *offsets, const cs_group *group, int batch, stick_work *work) {
    const cs_stick_batch *sticks = (const cs_stick_batch *)group->batches + batch;
    UNROLLED FOR_EACH_PART(at) {
        const batch_part part = {group, batch, at};
        const records less_a = records_multiply(read_corner(offsets, part, 2, 0), records_of(-1, -1, -1, 1));
        const lane4 apart = lanes_from(records_add(read_corner(offsets, part, 2, 1), less_a));
        stick_work *own = &work[at / CS_LANES];
        own->span = lane3_add(load_rows((const float *)sticks->anchored_span, at), apart.xyz);
        own->squared = lane3_dot(own->span, own->span);
        own->both_weights = apart.w;
    }
}

/* Moves are added, not stored, so that an empty lane cannot undo another's. */
CS_KERNEL void move_ends(cs_record *offsets, const cs_group *group, int batch, const stick_work *work) {
    const node_refs a = corner_refs(group, 2, batch, 0), b = corner_refs(group, 2, batch, 1);
    UNROLLED FOR_EACH_PART(at) {
        const records impulses =
            records_from(lane3_scale(work[at / CS_LANES].span, work[at / CS_LANES].pull), lane_of(0.0f));
        add_times_own_w(offsets, a, at, impulses, 1);
        add_times_own_w(offsets, b, at, impulses, -1);
    }
}

void ON_PATH(project_sticks)(cs_task task) {
    const cs_group group = task.patch->groups[CS_STICK][task.stage];
    const cs_stick_constants shares = task.cloth->sticks;
    cs_record *offsets = task.state->nodes.offset;
    for (int first = 0, count; first < group.batch_count; first += count) {
        stick_work work[CS_LONGEST_WAVE][PARTS];
        count = group.waves[first];
        for (int i = 0; i < count; i++) {
            measure_sticks(offsets, &group, first + i, work[i]);
        }
        for (int i = 0; i < count; i++) {
            const cs_stick_batch *sticks = (const cs_stick_batch *)group.batches + first + i;
            UNROLLED FOR_EACH_PART(at) {
                stick_work *own = &work[i][at / CS_LANES];
                own->pull =
                    stick_pull(own->squared, load_row(sticks->rest, at),
                               stick_share(load_row(sticks->strength, at), shares), own->both_weights);
            }
        }
        for (int i = 0; i < count; i++) {
            move_ends(offsets, &group, first + i, work[i]);
        }
    }
}
