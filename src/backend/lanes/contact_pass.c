/* One pass over the tick's contacts, in their order. No two in a batch share a node that can move. */
#include "backend/lanes/path.h"
#include "backend/lanes/touches.h"

void ON_PATH(touch)(const cs_state *state, int substep) {
    const cs_nodes nodes = state->nodes;
    const cs_tick tick = state->tick;
    for (cs_contact_batch *batch = state->contacts; batch < state->contacts + state->contact_batch_count;
         batch++) {
        touch_work work[CS_BATCH / CS_LANES];
        bool presses = false;
        FOR_EACH_PART(at) {
            presses |= respond(&nodes, batch, at, substep, tick.touch, &work[at / CS_LANES]);
        }
        for (int k = 0; presses && k < CS_CONTACT_NODES; k++) {
            FOR_EACH_PART(at) {
                deal_impulses(&nodes, &tick, batch, at, substep, k, &work[at / CS_LANES]);
            }
        }
    }
}

unsigned ON_PATH(find_loaded)(const cs_contact_batch *batch) {
    unsigned lanes = 0;
    FOR_EACH_PART(at) {
        lanes |= lane_mask_bits(lane_positive(sum_of_sizes(load_rows((const float *)batch->carried, at))))
                 << at;
    }
    return lanes;
}

void ON_PATH(carry)(const cs_state *state) {
    const cs_nodes nodes = state->nodes;
    for (const cs_contact_batch *batch = state->contacts;
         batch < state->contacts + state->contact_batch_count; batch++) {
        for (int k = 0, count = ON_PATH(find_loaded)(batch) ? CS_CONTACT_NODES : 0; k < count; k++) {
            FOR_EACH_PART(at) {
                carry_as_force(&nodes, state->tick.over_h, batch, at, k,
                               load_rows((const float *)batch->carried, at));
            }
        }
    }
}
