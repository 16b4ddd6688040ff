/* Feeds part of a batch of sticks to their kernel, in three steps. */
#ifndef CS_BACKEND_LANES_STICKS_H
#define CS_BACKEND_LANES_STICKS_H

#include "backend/lanes/elements.h"

typedef struct {
    lane3 span;
    lane squared, both_weights, pull;
} stick_work;

CS_KERNEL CS_GLOBAL const cs_stick_batch *sticks_of(batch_part part) {
    return (CS_GLOBAL const cs_stick_batch *)part.group->batches + part.batch;
}

CS_KERNEL void measure_sticks(const cs_nodes *nodes, batch_part part, stick_work *work) {
    CS_GLOBAL const cs_record *offsets = nodes->offset;
    const records less_a = records_multiply(read_corner(offsets, part, 2, 0), records_of(-1, -1, -1, 1));
    const lane4 apart = lanes_from(records_add(read_corner(offsets, part, 2, 1), less_a));
    const lane3 anchored = cs_is_run_of_links(&part.group->runs[2 * part.batch])
                               ? load_span(nodes->anchor, part)
                               : load_rows((CS_GLOBAL const float *)sticks_of(part)->anchored_span, part.at);
    work->span = lane3_add(anchored, apart.xyz);
    work->squared = lane3_dot(work->span, work->span);
    work->both_weights = apart.w;
}

CS_KERNEL void weigh_sticks(batch_part part, cs_stick_constants shares, stick_work *work) {
    work->pull =
        stick_pull(lane_sqrt(work->squared), load_row(sticks_of(part)->rest, part.at),
                   stick_share(load_row(sticks_of(part)->strength, part.at), shares), work->both_weights);
}

/* Moves are added, not stored, so that an empty lane cannot undo another's. */
CS_KERNEL void move_end(const cs_nodes *nodes, node_refs end, int at, records impulses, bool on_border) {
    const records moves = records_times_w(impulses, read_nodes(nodes->offset, end, at));
    add_records(nodes->offset, end, at, moves);
    if (on_border) {
        add_records(nodes->step, end, at, moves);
    }
}

/* The steps gain what inner sticks have moved all at once: see bank_moves. Those on a border are few, and add
 * to the steps themselves, so that a substep need not go over the patch again. */
CS_KERNEL void move_ends(const cs_nodes *nodes, batch_part part, const stick_work *work, bool on_border) {
    const node_refs a = corner_refs(part.group, 2, part.batch, 0),
                    b = corner_refs(part.group, 2, part.batch, 1);
    const records impulses = records_from(lane3_scale(work->span, work->pull), lane_of(0.0f));
    move_end(nodes, a, part.at, impulses, on_border);
    move_end(nodes, b, part.at, records_sub(records_of(0, 0, 0, 0), impulses), on_border);
}

#endif
