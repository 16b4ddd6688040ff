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

CS_KERNEL void measure_sticks(CS_GLOBAL const cs_record *offsets, batch_part part, stick_work *work) {
    const records less_a = records_multiply(read_corner(offsets, part, 2, 0), records_of(-1, -1, -1, 1));
    const lane4 apart = lanes_from(records_add(read_corner(offsets, part, 2, 1), less_a));
    work->span =
        lane3_add(load_rows((CS_GLOBAL const float *)sticks_of(part)->anchored_span, part.at), apart.xyz);
    work->squared = lane3_dot(work->span, work->span);
    work->both_weights = apart.w;
}

CS_KERNEL void weigh_sticks(batch_part part, cs_stick_constants shares, stick_work *work) {
    work->pull =
        stick_pull(work->squared, load_row(sticks_of(part)->rest, part.at),
                   stick_share(load_row(sticks_of(part)->strength, part.at), shares), work->both_weights);
}

/* Moves are added, not stored, so that an empty lane cannot undo another's. */
CS_KERNEL void move_ends(CS_GLOBAL cs_record *offsets, node_refs a, node_refs b, int at,
                         const stick_work *work) {
    const records impulses = records_from(lane3_scale(work->span, work->pull), lane_of(0.0f));
    add_times_own_w(offsets, a, at, impulses, 1);
    add_times_own_w(offsets, b, at, impulses, -1);
}

#endif
