/* One pass over the tick's contacts, in their order. No two in a batch share a node that can move. */
#include "backend/lanes/access.h"
#include "backend/lanes/path.h"

typedef struct {
    lane3 change[CS_BATCH / CS_LANES], carried[CS_BATCH / CS_LANES];
    lane mobility[CS_CONTACT_NODES][CS_BATCH / CS_LANES]; /* weight over mass */
} batch_impulses;

/* False if nothing presses, before or now. */
CS_KERNEL bool respond(const cs_nodes *nodes, cs_contact_batch *batch, int at, int substep,
                       cs_touch_constants c, batch_impulses *out) {
    lane3 step = load_rows((const float *)batch->drift, at),
          start = lane3_scale(step, lane_of((float)substep));
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const node_refs refs = {-1, batch->slots[k]};
        const lane weight = load_row(batch->weight[k], at);
        const lane4 node = load_nodes(nodes->start, refs, at);
        start = lane3_add_scaled(start, node.xyz, weight);
        step = lane3_add_scaled(step, load_nodes(nodes->step, refs, at).xyz, weight);
        out->mobility[k][at / CS_LANES] = weight * node.w;
    }
    const lane3 normal = load_rows((const float *)batch->normal, at);
    const touch t = {normal, load_row(batch->anchored_gap, at) + lane3_dot(start, normal),
                     load_row(batch->mass, at), load_row(batch->friction, at),
                     load_row(batch->restitution, at)};
    const touch_impulses impulses = touch_response(t, step, load_rows((const float *)batch->carried, at), c);
    store_rows((float *)batch->carried, at, impulses.carried);
    out->change[at / CS_LANES] = impulses.change;
    out->carried[at / CS_LANES] = impulses.carried;
    return any_lane(
        lane_positive(lane_abs(lane3_dot(impulses.change, normal)) + lane3_dot(impulses.carried, normal)));
}

/* What is carried becomes a force in the next substep. After a tick's last, the next tick's contacts have it.
 */
void ON_PATH(touch)(const cs_state *state, int substep) {
    const cs_nodes nodes = state->nodes;
    const cs_touch_constants constants = state->tick.touch;
    const float to_force = state->tick.over_h * state->tick.over_h;
    const bool carries = substep + 1 < state->tick.substeps;
    for (cs_contact_batch *batch = state->contacts; batch < state->contacts + state->contact_batch_count;
         batch++) {
        batch_impulses impulses;
        bool presses = false;
        FOR_EACH_PART(at) {
            presses |= respond(&nodes, batch, at, substep, constants, &impulses);
        }
        for (int k = 0; presses && k < CS_CONTACT_NODES; k++) {
            const node_refs refs = {-1, batch->slots[k]};
            FOR_EACH_PART(at) {
                const int part = at / CS_LANES;
                add_to_nodes(nodes.step, refs, at,
                             lane3_scale(impulses.change[part], impulses.mobility[k][part]));
                if (carries) {
                    add_to_nodes(
                        nodes.force, refs, at,
                        lane3_scale(impulses.carried[part], load_row(batch->weight[k], at) * to_force));
                }
            }
        }
    }
}
