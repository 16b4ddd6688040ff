/* The passes that correct a patch's own nodes after their step: tethers, pulls and colliders. */
#include "backend/lanes/collisions.h"
#include "backend/lanes/path.h"
#include "kernels/pull.h"

CS_KERNEL void pull_tethers(cs_task task, bool pins_move) {
    const cs_nodes nodes = task.solver->nodes;
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            records pin = read_run(nodes.tether + slot, at);
            if (pins_move) {
                const float steps = (float)(task.substep + 1);
                pin = records_add(pin, records_multiply(read_run(nodes.tether_step + slot, at),
                                                        records_of(steps, steps, steps, 0)));
            }
            const records before = read_run(nodes.offset + slot, at);
            const lane4 tether =
                lanes_from(records_sub(pin, records_multiply(before, records_of(1, 1, 1, 0))));
            if (any_lane(lane_less(tether.w, lane3_length(tether.xyz)))) {
                records after =
                    records_add(before, records_from(tether_correction(tether.xyz, tether.w), lane_of(0.0f)));
                FOR_EACH_REGISTER(r) {
                    after.r[r] = lane_select(lane_positive(spread_w(before, r)), after.r[r], before.r[r]);
                }
                write_run(nodes.offset + slot, at, after);
                add_to_tally(task.solver, CS_TALLY_TETHERED, slot, at,
                             lanes_from(records_sub(after, before)).xyz);
                write_run(nodes.step + slot, at,
                          step_after_move(read_run(nodes.step + slot, at), before, after));
            }
        }
    }
}

/* Before a patch's inner sticks, and after them. */
void ON_PATH(mark_offsets)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    if (!task.body->has[CS_STICK]) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            write_run(nodes.unprojected + slot, at, read_run(nodes.offset + slot, at));
        }
    }
}

void ON_PATH(bank_moves)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    if (!task.body->has[CS_STICK]) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            write_run(nodes.step + slot, at,
                      step_after_move(read_run(nodes.step + slot, at), read_run(nodes.unprojected + slot, at),
                                      read_run(nodes.offset + slot, at)));
        }
    }
}

/* See put_warm_starts_aside(). */
CS_KERNEL moving_nodes take_warm_starts(cs_task task, int slot, int at, moving_nodes n) {
    const lane3 change = lane3_scale(load_run(task.solver->nodes.last_step + slot, at).xyz,
                                     n.inverse_mass * task.solver->tick.verlet.h_squared);
    n.offset = lane3_add(n.offset, change);
    n.step = lane3_add(n.step, change);
    n.is_changed = true;
    return n;
}

CS_KERNEL moving_nodes follow_goals(cs_task task, int slot, int at, moving_nodes n) {
    const cs_nodes *nodes = &task.solver->nodes;
    const lane3 terms = load_run(nodes->pull + slot, at).xyz;
    const lane_mask is_pulled = lane_positive(lane_min(terms.x, n.inverse_mass));
    if (any_lane(is_pulled)) {
        const lane3 goal_step = load_run(nodes->goal_step + slot, at).xyz;
        const lane3 goal =
            lane3_add_scaled(load_run(nodes->goal + slot, at).xyz, goal_step, lane_of((float)task.substep));
        const lane3 change = pull_correction((pull){goal, goal_step, terms.x, terms.y, terms.z},
                                             lane3_sub(n.offset, n.step), n.step);
        const lane3 pulled = load_run(nodes->pulled + slot, at).xyz;
        store_run(nodes->pulled + slot, at, lane3_select(is_pulled, lane3_add(pulled, change), pulled),
                  lane_of(0.0f));
        add_to_tally(task.solver, CS_TALLY_PULLED, slot, at, lane3_select(is_pulled, change, lane3_zero()));
        n.step = lane3_select(is_pulled, lane3_add(n.step, change), n.step);
        n.offset = lane3_select(is_pulled, lane3_add(n.offset, change), n.offset);
        n.is_changed = true;
    }
    return n;
}

CS_KERNEL void settle_part(cs_task task, const cs_nodes *nodes, int slot, int at, collision_queue *queue) {
    const lane4 offset = load_run(nodes->offset + slot, at);
    moving_nodes n = {offset.xyz, load_run(nodes->step + slot, at).xyz, offset.w, false, lane_of(0.0f)};
    if (task.patch->has_contacts && task.body->has[CS_STICK]) {
        n = take_warm_starts(task, slot, at, n);
    }
    if (task.patch->is_pulled) {
        n = follow_goals(task, slot, at, n);
    }
    queue_part(task, queue, slot, at, n, offset.w);
}

static void settle_blocks(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    const bool has_obstacles = task.solver->tick.obstacle_count > 0;
    const bool visits_all = task.patch->is_pulled || task.solver->tick.is_planar ||
                            (task.patch->has_contacts && task.body->has[CS_STICK]) ||
                            (has_obstacles && !knows_room(task));
    if (!visits_all && !has_obstacles) {
        return;
    }
    collision_queue queue;
    queue.count = 0;
    queue.presses = true;
    FOR_EACH_BLOCK(slot, task.patch) {
        if (visits_all || !has_room_for_step(task, slot)) {
            forget_room(task, slot);
            FOR_EACH_PART(at) {
                settle_part(task, &nodes, slot, at, &queue);
            }
        }
    }
    collide_queued(task, &queue);
}

static void keep_starts(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    FOR_EACH_BLOCK(slot, task.patch) {
        if (may_have_contacts(task, slot)) {
            FOR_EACH_PART(at) {
                write_run(nodes.start + slot, at,
                          records_sub(read_run(nodes.offset + slot, at), read_run(nodes.step + slot, at)));
            }
        }
    }
}

void ON_PATH(settle)(cs_task task) {
    if (task.body->has_tethers) {
        pull_tethers(task, task.solver->tick.pins_move);
    }
    settle_blocks(task);
    if (task.patch->has_contacts) {
        keep_starts(task);
    }
}

/* Only nodes whose steps have changed. */
CS_KERNEL void resettle_part(cs_task task, const cs_nodes *nodes, int slot, int at, collision_queue *queue) {
    const lane4 step = load_run(nodes->step + slot, at);
    const lane_mask has_changed = lane_positive(step.w);
    if (any_lane(has_changed)) {
        const lane4 start = load_run(nodes->start + slot, at);
        const moving_nodes n = {
            lane3_select(has_changed, lane3_add(start.xyz, step.xyz), load_run(nodes->offset + slot, at).xyz),
            step.xyz, lane_where(has_changed, start.w), true, lane_of(0.0f)};
        queue_part(task, queue, slot, at, n, start.w);
    }
}

void ON_PATH(resettle)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    if (!task.patch->has_contacts) {
        return;
    }
    collision_queue queue;
    queue.count = 0;
    queue.presses = false;
    FOR_EACH_BLOCK(slot, task.patch) {
        if (may_have_contacts(task, slot)) {
            FOR_EACH_PART(at) {
                resettle_part(task, &nodes, slot, at, &queue);
            }
        }
    }
    collide_queued(task, &queue);
}

/* A pin keeps one step for a whole tick, so each node can follow its pin without reading another patch. */
void ON_PATH(aim_tethers)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    if (!task.body->has_tethers) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        const node_refs pins = {-1, nodes.tether_pin + slot};
        FOR_EACH_PART(at) {
            const lane3 apart =
                lane3_sub(load_nodes(nodes.anchor, pins, at).xyz, load_run(nodes.anchor + slot, at).xyz);
            store_run(nodes.tether + slot, at, lane3_add(apart, load_nodes(nodes.offset, pins, at).xyz),
                      load_run(nodes.tether + slot, at).w);
            store_run(nodes.tether_step + slot, at, load_nodes(nodes.step, pins, at).xyz, lane_of(0.0f));
        }
    }
}
