/* Feeds part of a batch of contacts to their kernel. */
#ifndef CS_BACKEND_LANES_TOUCHES_H
#define CS_BACKEND_LANES_TOUCHES_H

#include "backend/lanes/access.h"

typedef struct {
    touch_impulses impulses;
    lane mobility[CS_CONTACT_NODES]; /* weight over mass */
} touch_work;

/* False if every impulse is zero, before and now. */
CS_KERNEL bool respond(const cs_nodes *nodes, CS_GLOBAL cs_contact_batch *batch, int at, int substep,
                       cs_touch_constants c, touch_work *out) {
    lane3 step = load_rows((CS_GLOBAL const float *)batch->drift, at),
          start = lane3_scale(step, lane_of((float)substep));
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const node_refs refs = {-1, batch->slots[k]};
        const lane weight = load_row(batch->weight[k], at);
        const lane4 node = load_nodes(nodes->start, refs, at);
        start = lane3_add_scaled(start, node.xyz, weight);
        step = lane3_add_scaled(step, load_nodes(nodes->step, refs, at).xyz, weight);
        out->mobility[k] = weight * node.w;
    }
    const lane3 normal = load_rows((CS_GLOBAL const float *)batch->normal, at);
    const touch t = {normal, load_row(batch->anchored_gap, at) + lane3_dot(start, normal),
                     load_row(batch->mass, at), load_row(batch->friction, at),
                     load_row(batch->restitution, at)};
    out->impulses = touch_response(t, step, load_rows((CS_GLOBAL const float *)batch->carried, at), c);
    const lane3 change = out->impulses.change, carried = out->impulses.carried;
    store_rows((CS_GLOBAL float *)batch->carried, at, carried);
    return any_lane(lane_positive((lane_abs(change.x) + lane_abs(change.y) + lane_abs(change.z)) +
                                  (lane_abs(carried.x) + lane_abs(carried.y) + lane_abs(carried.z))));
}

/* To each contact's node k. What is carried becomes a force in the next substep; after a tick's last, the
 * next tick's contacts have it. */
CS_KERNEL void deal_impulses(const cs_nodes *nodes, const cs_tick *tick,
                             CS_GLOBAL const cs_contact_batch *batch, int at, int substep, int k,
                             const touch_work *work) {
    const node_refs refs = {-1, batch->slots[k]};
    add_to_nodes(nodes->step, refs, at, lane3_scale(work->impulses.change, work->mobility[k]));
    if (substep + 1 < tick->substeps) {
        add_to_nodes(nodes->force, refs, at,
                     lane3_scale(work->impulses.carried,
                                 load_row(batch->weight[k], at) * (tick->over_h * tick->over_h)));
    }
}

#endif
