/* The passes that correct a patch's own nodes after their step: tethers, pulls and colliders. */
#include "backend/lanes/block_watch.h"
#include "backend/lanes/obstacles.h"
#include "backend/lanes/path.h"
#include "kernels/pull.h"

typedef struct {
    lane3 offset, step;
    lane inverse_mass;
    bool is_changed; /* from what is stored */
    lane overlapped; /* how many solids it is within the clearance of */
    lane gap;        /* m, to the nearest as the substep starts, less the rounding in that */
} moving_nodes;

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

/* A ball keeps its radius from a collider, and bounces. */
CS_KERNEL moving_nodes collide(cs_task task, bool is_balls, CS_GLOBAL const cs_obstacle *obstacles, int index,
                               int slot, int at, moving_nodes n) {
    CS_GLOBAL const cs_obstacle *obstacle = &obstacles[index];
    const cs_nodes *nodes = &task.solver->nodes;
    const lane3 start =
        seen_from_obstacle(obstacle, load_run(nodes->anchor + slot, at).xyz, lane3_sub(n.offset, n.step));
    surface_probe probe =
        is_balls ? probe_obstacle_exactly(obstacle, start) : probe_for_cloth(task.body, obstacle, start);
    if (is_balls) {
        probe.distance -= load_run(nodes->properties + slot, at).xyz.x;
    } else if (task.body->has_regions) {
        probe.distance += thinning_of(task.body, nodes, slot, at);
    }
    n.gap = lane_min(n.gap, probe.distance - task.body->contact.clearance - 4e-6f * sum_of_sizes(start));
    const lane3 slip = slip_over_obstacle(obstacle, start, n.step);
    contact_depth depth = contact_depths(probe, slip, task.body->contact);
    const lane_mask touches = lane_positive(lane_min(depth.stopped + depth.lifted, n.inverse_mass));
    if (any_lane(touches)) {
        if (is_balls) {
            const lane3 last_slip =
                slip_over_obstacle(obstacle, start, load_run(nodes->last_step + slot, at).xyz);
            depth.stopped = with_bounce(depth.stopped, probe.normal, slip, last_slip,
                                        task.body->ball.restitution, task.solver->tick.response.least_bounce);
        }
        const lane3 correction = contact_correction(probe.normal, slip, depth.stopped, obstacle->friction);
        const lane3 moved = lane3_add_scaled(lane3_add(n.offset, correction), probe.normal, depth.lifted);
        add_to_tally(task.solver, CS_TALLY_OBSTACLES + index, slot, at,
                     lane3_select(touches, correction, lane3_zero()));
        n.step = lane3_select(touches, lane3_add(n.step, correction), n.step);
        n.offset = lane3_select(touches, moved, n.offset);
        n.overlapped +=
            lane_select(lane_positive(lane_min(depth.lifted, n.inverse_mass)), lane_of(1.0f), lane_of(0.0f));
        n.is_changed = true;
    }
    return n;
}

/* The two obstacles that squeeze a node, by their indices. */
typedef struct {
    lane first, second;
    lane3 pressing; /* m: the step that the first would give it, were it not for the second */
    lane share;     /* of their friction, that is the first's */
} jaws;

CS_KERNEL jaws jaws_select(lane_mask mask, jaws if_true, jaws if_false) {
    return (jaws){lane_select(mask, if_true.first, if_false.first),
                  lane_select(mask, if_true.second, if_false.second),
                  lane3_select(mask, if_true.pressing, if_false.pressing),
                  lane_select(mask, if_true.share, if_false.share)};
}

CS_KERNEL void tally_jaws(cs_task task, int slot, int at, lane_mask is_squeezed, jaws j, lane3 friction) {
    const lane3 from_first = lane3_add_scaled(j.pressing, friction, j.share),
                from_second = lane3_sub(friction, from_first);
    for (int i = 0; i < task.solver->tick.obstacle_count; i++) {
        const lane half_one = lane_of(0.5f);
        const lane3 own = lane3_select(
            lane_less(lane_abs(j.first - (float)i), half_one), from_first,
            lane3_select(lane_less(lane_abs(j.second - (float)i), half_one), from_second, lane3_zero()));
        add_to_tally(task.solver, CS_TALLY_OBSTACLES + i, slot, at,
                     lane3_select(is_squeezed, own, lane3_zero()));
    }
}

/* A solid stops only what moves towards it, so by itself it would not grip cloth that lies still between two
 * jaws. There the cloth is squeezed, and presses on both. It goes with the rougher. `presses` is false for a
 * second look within one substep, whose squeeze has been tallied. */
CS_KERNEL moving_nodes grip(cs_task task, CS_GLOBAL const cs_obstacle *obstacles, int slot, int at,
                            bool presses, moving_nodes n) {
    const cs_contact_constants c = task.body->contact;
    const lane3 anchor = load_run(task.solver->nodes.anchor + slot, at).xyz,
                offset = lane3_sub(n.offset, n.step);
    lane3 deepest_normal = lane3_zero(), deepest_slip = lane3_zero(), change = lane3_zero();
    lane deepest = lane_of(0.0f), deepest_friction = deepest, deepest_index = deepest;
    jaws squeezing = {lane_of(-1.0f), lane_of(-1.0f), change, deepest};
    const lane clearance = c.clearance - thinning_of(task.body, &task.solver->nodes, slot, at);
    for (int i = 0; i < task.solver->tick.obstacle_count; i++) {
        const lane3 start = seen_from_obstacle(&obstacles[i], anchor, offset),
                    slip = slip_over_obstacle(&obstacles[i], start, n.step);
        const surface_probe probe = probe_for_cloth(task.body, &obstacles[i], start);
        const lane overlap = clearance - probe.distance - 1e-6f, friction = lane_of(obstacles[i].friction);
        const lane squeeze = lane_min(overlap, deepest);
        const lane_mask is_pinched =
            lane_positive(lane_min(squeeze, -0.5f - lane3_dot(probe.normal, deepest_normal)));
        const lane3 held = friction_correction(
            probe.normal, lane3_select(lane_less(deepest_friction, friction), slip, deepest_slip),
            (friction + deepest_friction) * c.firmness * squeeze);
        const lane_mask is_deeper = lane_less(deepest, overlap);
        change = lane3_select(is_pinched, held, change);
        if (task.solver->tallies.nodes) {
            const jaws these = {lane_of((float)i), deepest_index,
                                lane3_scale(probe.normal, (presses ? c.firmness : 0.0f) * squeeze),
                                friction / lane_at_least(friction + deepest_friction, CS_TINY)};
            squeezing = jaws_select(is_pinched, these, squeezing);
            deepest_index = lane_select(is_deeper, these.first, deepest_index);
        }
        deepest_normal = lane3_select(is_deeper, probe.normal, deepest_normal);
        deepest_slip = lane3_select(is_deeper, slip, deepest_slip);
        deepest_friction = lane_select(is_deeper, friction, deepest_friction);
        deepest = lane_max(deepest, overlap);
    }
    if (task.solver->tallies.nodes) {
        tally_jaws(task, slot, at, lane_positive(n.overlapped - 1.0f), squeezing, change);
    }
    const lane_mask grips = lane_positive(lane_min(n.overlapped - 1.0f, lane3_dot(change, change)));
    n.step = lane3_select(grips, lane3_add(n.step, change), n.step);
    n.offset = lane3_select(grips, lane3_add(n.offset, change), n.offset);
    return n;
}

/* In two dimensions all of z is in the anchors, so it can be held exactly. */
CS_KERNEL moving_nodes collide_with_all(cs_task task, int slot, int at, bool presses, moving_nodes n) {
    const cs_tick *tick = &task.solver->tick;
    CS_GLOBAL const cs_obstacle *obstacles = &tick->obstacles[(ptrdiff_t)task.substep * tick->obstacle_count];
    for (int i = 0; i < tick->obstacle_count; i++) {
        n = task.body->is_balls ? collide(task, true, obstacles, i, slot, at, n)
                                : collide(task, false, obstacles, i, slot, at, n);
    }
    if (tick->obstacle_count > 1 && !task.body->is_balls && any_lane(lane_positive(n.overlapped - 1.0f))) {
        n = grip(task, obstacles, slot, at, presses, n);
    }
    if (tick->is_planar) {
        n.offset.z = n.step.z = lane_of(0.0f);
        n.is_changed = true;
    }
    return n;
}

CS_KERNEL void settle_part(cs_task task, const cs_nodes *nodes, int slot, int at) {
    const lane4 offset = load_run(nodes->offset + slot, at);
    moving_nodes n = {offset.xyz,    load_run(nodes->step + slot, at).xyz,
                      offset.w,      false,
                      lane_of(0.0f), lane_of(CS_FARTHEST)};
    if (task.patch->has_contacts && task.body->has[CS_STICK]) {
        n = take_warm_starts(task, slot, at, n);
    }
    if (task.patch->is_pulled) {
        n = follow_goals(task, slot, at, n);
    }
    n = collide_with_all(task, slot, at, true, n);
    narrow_room(task, slot, n.gap, n.step, n.inverse_mass);
    if (n.is_changed) {
        store_run(nodes->offset + slot, at, n.offset, n.inverse_mass);
        store_run(nodes->step + slot, at, n.step, lane_of(0.0f));
    }
}

void ON_PATH(settle)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    const bool has_contacts = task.patch->has_contacts, has_obstacles = task.solver->tick.obstacle_count > 0;
    const bool visits_all = task.patch->is_pulled || task.solver->tick.is_planar ||
                            (has_contacts && task.body->has[CS_STICK]) ||
                            (has_obstacles && !knows_room(task));
    if (task.body->has_tethers) {
        pull_tethers(task, task.solver->tick.pins_move);
    }
    if (!visits_all && !has_contacts && !has_obstacles) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        if (visits_all || (has_obstacles && !has_room_for_step(task, slot))) {
            forget_room(task, slot);
            FOR_EACH_PART(at) {
                settle_part(task, &nodes, slot, at);
            }
        }
        if (has_contacts && may_have_contacts(task, slot)) {
            FOR_EACH_PART(at) {
                write_run(nodes.start + slot, at,
                          records_sub(read_run(nodes.offset + slot, at), read_run(nodes.step + slot, at)));
            }
        }
    }
}

/* Only nodes whose steps have changed. */
CS_KERNEL void resettle_part(cs_task task, const cs_nodes *nodes, int slot, int at) {
    const lane4 step = load_run(nodes->step + slot, at);
    const lane_mask has_changed = lane_positive(step.w);
    if (any_lane(has_changed)) {
        const lane4 start = load_run(nodes->start + slot, at);
        const lane3 offset =
            lane3_select(has_changed, lane3_add(start.xyz, step.xyz), load_run(nodes->offset + slot, at).xyz);
        const moving_nodes n =
            collide_with_all(task, slot, at, false,
                             (moving_nodes){offset, step.xyz, lane_where(has_changed, start.w), true,
                                            lane_of(0.0f), lane_of(CS_FARTHEST)});
        narrow_room(task, slot, n.gap, n.step, n.inverse_mass);
        store_run(nodes->offset + slot, at, n.offset, start.w);
        store_run(nodes->step + slot, at, n.step, lane_of(0.0f));
    }
}

void ON_PATH(resettle)(cs_task task) {
    const cs_nodes nodes = task.solver->nodes;
    if (!task.patch->has_contacts) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        if (may_have_contacts(task, slot)) {
            FOR_EACH_PART(at) {
                resettle_part(task, &nodes, slot, at);
            }
        }
    }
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
