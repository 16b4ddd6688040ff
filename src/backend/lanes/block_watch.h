/* Most of a cloth is far from any obstacle and any contact, and the processor passes over such blocks. On a
 * device each node has a work-item anyway, so there no block is watched.
 *
 * A distance changes by no more than a node moves. So if the obstacles stand still, a node cannot touch one
 * until its steps add up to the gap that it last had. */
#ifndef CS_BACKEND_LANES_BLOCK_WATCH_H
#define CS_BACKEND_LANES_BLOCK_WATCH_H

#include "backend/lanes/access.h"
#include "backend/passes.h"

#ifdef __OPENCL_C_VERSION__

#define may_have_contacts(task, slot) true
#define knows_room(task) false
#define has_room_for_step(task, slot) false
#define forget_room(task, slot)
#define narrow_room(task, slot, gap, step, inverse_mass)

#else

CS_KERNEL cs_block_watch *watch_of(cs_task task, int slot) {
    return &task.solver->block_watches[(unsigned)slot / CS_BATCH];
}

CS_KERNEL bool may_have_contacts(cs_task task, int slot) {
    return watch_of(task, slot)->has_contacts;
}

/* Anything may move a node between ticks, so each tick's first substep measures afresh. */
CS_KERNEL bool knows_room(cs_task task) {
    const cs_tick *tick = &task.solver->tick;
    bool are_still = task.substep > 0;
    for (int i = 0; i < (task.substep + 1) * tick->obstacle_count; i++) {
        are_still &= !tick->obstacles[i].moves;
    }
    return are_still;
}

CS_KERNEL float greatest_lane(lane values) {
#if CS_LANES == 1
    return values;
#else
    const lane pairs = lane_max(values, join_high(values, values)), spread = zip_low(pairs, pairs);
    const lane quads = lane_max(spread, join_high(spread, spread));
    float most = quads[0];
    UNROLLED for (int l = 4; l < CS_LANES; l += 4) {
        most = most > quads[l] ? most : quads[l];
    }
    return most;
#endif
}

/* Takes the step from the room. A vector is at most sqrt 3 times as long as its greatest component. */
CS_KERNEL bool has_room_for_step(cs_task task, int slot) {
    cs_block_watch *watch = watch_of(task, slot);
    if (watch->room <= 0) {
        return false;
    }
    lane most = lane_of(0.0f);
    UNROLLED FOR_EACH_PART(at) {
        const records step = read_run(task.solver->nodes.step + slot, at);
        most = lane_max(most, lane_max(lane_max(lane_abs(step.r[0]), lane_abs(step.r[1])),
                                       lane_max(lane_abs(step.r[2]), lane_abs(step.r[3]))));
    }
    watch->room -= 1.75f * greatest_lane(most);
    return watch->room > 0;
}

CS_KERNEL void forget_room(cs_task task, int slot) {
    watch_of(task, slot)->room = CS_FARTHEST;
}

/* Once some of its nodes have been probed. What is kept back is more than rounding can take. */
CS_KERNEL void narrow_room(cs_task task, int slot, lane gap, lane3 step, lane inverse_mass) {
    const lane lack = sum_of_sizes(step) + 1e-5f - 0.95f * gap;
    const float room = -greatest_lane(lane_select(lane_positive(inverse_mass), lack, lane_of(-CS_FARTHEST)));
    cs_block_watch *watch = watch_of(task, slot);
    watch->room = room < watch->room ? room : watch->room;
}

#endif

#endif
