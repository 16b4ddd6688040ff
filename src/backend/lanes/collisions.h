/* Stops nodes at the obstacles, and grips them between two.
 *
 * One part's work is a chain too long for the processor to overlap with the next. So parts wait in a queue,
 * and go through each link of the chain together. */
#ifndef CS_BACKEND_LANES_COLLISIONS_H
#define CS_BACKEND_LANES_COLLISIONS_H

#include "backend/lanes/block_watch.h"
#include "backend/lanes/obstacles.h"

typedef struct {
    lane3 offset, step;
    lane inverse_mass; /* 0 for a node that is to be left alone */
    bool is_changed;   /* from what is stored */
    lane overlapped;   /* how many solids it is within the clearance of */
} moving_nodes;

typedef struct {
    int slot, at;
    moving_nodes nodes;
    lane own_inverse_mass;
    lane gap;    /* m, to the nearest obstacle as the substep starts, less the rounding in that */
    lane3 start; /* as the obstacle at hand sees it */
    surface_probe probe;
} colliding_part;

enum { CS_QUEUED_PARTS = CS_LANES == 1 ? 1 : 8 };

typedef struct {
    int count;
    bool presses; /* see grip() */
    colliding_part parts[CS_QUEUED_PARTS];
} collision_queue;

/* A ball keeps its radius from a collider. */
CS_KERNEL void probe_part(cs_task task, bool is_balls, CS_GLOBAL const cs_obstacle *obstacle,
                          colliding_part *p) {
    const cs_nodes *nodes = &task.solver->nodes;
    const lane3 start = seen_from_obstacle(obstacle, load_run(nodes->anchor + p->slot, p->at).xyz,
                                           lane3_sub(p->nodes.offset, p->nodes.step));
    surface_probe probe =
        is_balls ? probe_obstacle_exactly(obstacle, start) : probe_for_cloth(task.body, obstacle, start);
    if (is_balls) {
        probe.distance -= load_run(nodes->properties + p->slot, p->at).xyz.x;
    } else if (task.body->has_regions) {
        probe.distance += thinning_of(task.body, nodes, p->slot, p->at);
    }
    p->start = start;
    p->probe = probe;
    p->gap = lane_min(p->gap, probe.distance - task.body->contact.clearance - 4e-6f * sum_of_sizes(start));
}

/* A ball bounces. */
CS_KERNEL void stop_part(cs_task task, bool is_balls, CS_GLOBAL const cs_obstacle *obstacle, int index,
                         colliding_part *p) {
    moving_nodes *n = &p->nodes;
    const lane3 slip = slip_over_obstacle(obstacle, p->start, n->step), normal = p->probe.normal;
    contact_depth depth = contact_depths(p->probe, slip, task.body->contact);
    const lane_mask touches = lane_positive(lane_min(depth.stopped + depth.lifted, n->inverse_mass));
    if (any_lane(touches)) {
        if (is_balls) {
            const lane3 last_slip = slip_over_obstacle(
                obstacle, p->start, load_run(task.solver->nodes.last_step + p->slot, p->at).xyz);
            depth.stopped = with_bounce(depth.stopped, normal, slip, last_slip, task.body->ball.restitution,
                                        task.solver->tick.response.least_bounce);
        }
        const lane3 correction = contact_correction(normal, slip, depth.stopped, obstacle->friction);
        const lane3 moved = lane3_add_scaled(lane3_add(n->offset, correction), normal, depth.lifted);
        add_to_tally(task.solver, CS_TALLY_OBSTACLES + index, p->slot, p->at,
                     lane3_select(touches, correction, lane3_zero()));
        n->step = lane3_select(touches, lane3_add(n->step, correction), n->step);
        n->offset = lane3_select(touches, moved, n->offset);
        n->overlapped += lane_where(lane_positive(lane_min(depth.lifted, n->inverse_mass)), lane_of(1.0f));
        n->is_changed = true;
    }
}

CS_KERNEL void collide_with(cs_task task, bool is_balls, CS_GLOBAL const cs_obstacle *obstacle, int index,
                            collision_queue *queue) {
    for (int i = 0; i < queue->count; i++) {
        probe_part(task, is_balls, obstacle, &queue->parts[i]);
    }
    for (int i = 0; i < queue->count; i++) {
        stop_part(task, is_balls, obstacle, index, &queue->parts[i]);
    }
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

/* Empties the queue, and stores its nodes. In two dimensions all of z is in the anchors, so it can be held
 * exactly. */
static void collide_queued(cs_task task, collision_queue *queue) {
    const cs_tick *tick = &task.solver->tick;
    CS_GLOBAL const cs_obstacle *obstacles = &tick->obstacles[(ptrdiff_t)task.substep * tick->obstacle_count];
    for (int i = 0; i < tick->obstacle_count; i++) {
        if (task.body->is_balls) {
            collide_with(task, true, &obstacles[i], i, queue);
        } else {
            collide_with(task, false, &obstacles[i], i, queue);
        }
    }
    for (int i = 0; i < queue->count; i++) {
        colliding_part *p = &queue->parts[i];
        if (tick->obstacle_count > 1 && !task.body->is_balls &&
            any_lane(lane_positive(p->nodes.overlapped - 1.0f))) {
            p->nodes = grip(task, obstacles, p->slot, p->at, queue->presses, p->nodes);
        }
        if (tick->is_planar) {
            p->nodes.offset.z = p->nodes.step.z = lane_of(0.0f);
        }
        narrow_room(task, p->slot, p->gap, p->nodes.step, p->nodes.inverse_mass);
        if (p->nodes.is_changed || tick->is_planar) {
            store_run(task.solver->nodes.offset + p->slot, p->at, p->nodes.offset, p->own_inverse_mass);
            store_run(task.solver->nodes.step + p->slot, p->at, p->nodes.step, lane_of(0.0f));
        }
    }
    queue->count = 0;
}

CS_KERNEL void queue_part(cs_task task, collision_queue *queue, int slot, int at, moving_nodes nodes,
                          lane own_inverse_mass) {
    colliding_part *p = &queue->parts[queue->count++];
    p->slot = slot;
    p->at = at;
    p->nodes = nodes;
    p->own_inverse_mass = own_inverse_mass;
    p->gap = lane_of(CS_FARTHEST);
    if (queue->count == CS_QUEUED_PARTS) {
        collide_queued(task, queue);
    }
}

#endif
