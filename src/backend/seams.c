/* Seams are few, and join any two patches, so one thread takes them one at a time. */
#include "backend/seams.h"

static lane3 lanes_of(cs_record record) {
    return lane3_make(record.x, record.y, record.z);
}

static lane3 end_of_step(const cs_nodes *nodes, int slot) {
    return lane3_add(lanes_of(nodes->start[slot]), lanes_of(nodes->step[slot]));
}

static void add_to_step(cs_record *step, lane3 change) {
    *step = (cs_record){step->x + change.x, step->y + change.y, step->z + change.z, 0};
}

void cs_sew(const cs_state *state, int substep) {
    const cs_nodes *nodes = &state->nodes;
    for (const cs_stitch *stitch = state->stitches; stitch < state->stitches + state->stitch_count;
         stitch++) {
        const int a = stitch->slots[0], b = stitch->slots[1];
        const float weight_a = nodes->start[a].w, weight_b = nodes->start[b].w;
        const lane3 span = lane3_add(lane3_sub(lanes_of(nodes->anchor[b]), lanes_of(nodes->anchor[a])),
                                     lane3_sub(end_of_step(nodes, b), end_of_step(nodes, a)));
        const lane3 closing =
            tether_correction(span, stitch->longest - stitch->shortening * (float)(substep + 1));
        if (weight_a + weight_b > 0) {
            add_to_step(&nodes->step[a], lane3_scale(closing, weight_a / (weight_a + weight_b)));
            add_to_step(&nodes->step[b], lane3_scale(closing, -weight_b / (weight_a + weight_b)));
        }
    }
}
