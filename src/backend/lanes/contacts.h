/* Feeds part of a batch of contacts to their kernel. */
#ifndef CS_BACKEND_LANES_CONTACTS_H
#define CS_BACKEND_LANES_CONTACTS_H

#include "backend/lanes/access.h"

/* N, on each contact's node k. */
CS_KERNEL lane3 warm_start_force(float over_h, CS_GLOBAL const cs_contact_batch *batch, int at, int k,
                                 lane3 warm_start) {
    return lane3_scale(warm_start, load_row(batch->weight[k], at) * (over_h * over_h));
}

/* To each contact's node k, for the next substep. */
CS_KERNEL void add_warm_start_force(const cs_nodes *nodes, float over_h,
                                    CS_GLOBAL const cs_contact_batch *batch, int at, int k,
                                    lane3 warm_start) {
    add_to_nodes(nodes->force, (node_refs){-1, batch->slots[k]}, at,
                 warm_start_force(over_h, batch, at, k, warm_start));
}

typedef struct {
    contact_impulses impulses;
    lane mobility[CS_CONTACT_NODES]; /* weight over mass */
    node_values inverse_mass;
    node_values steadying; /* along the normal */
} contact_work;

CS_KERNEL void add_to_rows(CS_GLOBAL cs_row *rows, int at, lane3 added) {
    store_rows((CS_GLOBAL float *)rows, at, lane3_add(load_rows((CS_GLOBAL const float *)rows, at), added));
}

/* Before respond() replaces it. */
CS_KERNEL void tally_warm_start(CS_GLOBAL cs_contact_tally *tally, CS_GLOBAL const cs_contact_batch *batch,
                                int at) {
    add_to_rows(tally->warm_start, at, load_rows((CS_GLOBAL const float *)batch->warm_start, at));
}

CS_KERNEL void tally_response(CS_GLOBAL cs_contact_tally *tally, int at, const contact_work *work) {
    add_to_rows(tally->change, at, work->impulses.change);
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        store_row(tally->steadying[k], at, load_row(tally->steadying[k], at) + work->steadying.at[k]);
    }
}

/* Picks out those that have an impulse, before or now. */
CS_KERNEL lane_mask respond(const cs_nodes *nodes, CS_GLOBAL cs_contact_batch *batch, int at, int substep,
                            cs_response_constants c, contact_work *out) {
    lane3 step = load_rows((CS_GLOBAL const float *)batch->drift, at),
          start = lane3_scale(step, lane_of((float)substep));
    const lane3 normal = load_rows((CS_GLOBAL const float *)batch->normal, at);
    node_values rising;
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const node_refs refs = {-1, batch->slots[k]};
        const lane weight = load_row(batch->weight[k], at);
        const lane4 node = load_nodes(nodes->start, refs, at);
        start = lane3_add_scaled(start, node.xyz, weight);
        const lane3 own_step = load_nodes(nodes->step, refs, at).xyz;
        step = lane3_add_scaled(step, own_step, weight);
        out->mobility[k] = weight * node.w;
        rising.at[k] = lane3_dot(own_step, normal);
        out->inverse_mass.at[k] = node.w;
    }
    const contact_point t = {normal,
                             load_row(batch->anchored_gap, at) + lane3_dot(start, normal),
                             load_row(batch->mass, at),
                             load_row(batch->friction, at),
                             load_row(batch->restitution, at),
                             load_row(batch->most, at)};
    out->impulses = contact_response(t, step, load_rows((CS_GLOBAL const float *)batch->warm_start, at), c);
    store_rows((CS_GLOBAL float *)batch->warm_start, at, out->impulses.warm_start);
    out->steadying =
        rocking_changes(rising, out->inverse_mass, out->impulses.pressing, load_row(batch->rocking[0], at),
                        load_row(batch->rocking[1], at), load_row(batch->is_face, at));
    return lane_positive(sum_of_sizes(out->impulses.change) + sum_of_sizes(out->impulses.warm_start));
}

/* m, of each contact's node k. Its w marks the step as changed. */
CS_KERNEL records change_of_step(CS_GLOBAL const cs_contact_batch *batch, int at, int k,
                                 const contact_work *work) {
    return records_from(lane3_combine(work->impulses.change, work->mobility[k],
                                      load_rows((CS_GLOBAL const float *)batch->normal, at),
                                      work->steadying.at[k]),
                        lane_of(1.0f));
}

/* A warm start becomes a force in the next substep; after a tick's last, the next tick's contacts have it. */
CS_KERNEL bool hands_on_warm_starts(const cs_tick *tick, int substep) {
    return substep + 1 < tick->substeps;
}

#endif
