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
