/* The passes over a patch's own nodes. */
#include "backend/lanes/obstacles.h"
#include "backend/lanes/path.h"
#include "kernels/stick.h"

/* A force that is held for k substeps is taken at the mean position of those k. That makes it a leapfrog step
 * of length k h, which is as stable as any, and unlike an impulse every k substeps it leaves resting cloth
 * still. */
void ON_PATH(look_ahead)(cs_task task) {
    if (!cs_slow_forces_due(task.state, task.cloth, task.substep)) {
        return;
    }
    const cs_nodes nodes = task.state->nodes;
    const lane lead = lane_of(0.5f * (float)(task.cloth->slow_interval - 1));
    const lane3 wind = lane3_of(task.state->tick.wind);
    const lane to_flow = lane_of(-task.state->tick.over_h), zero = lane_of(0.0f);
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane3 step = load_run(nodes.step + slot, at).xyz;
            store_run(nodes.ahead + slot, at,
                      lane3_add_scaled(load_run(nodes.offset + slot, at).xyz, step, lead), zero);
            if (task.cloth->has[CS_FACE]) {
                store_run(nodes.flow + slot, at, lane3_add_scaled(wind, step, to_flow), zero);
            }
            store_run(nodes.slow_force + slot, at, lane3_zero(), zero);
        }
    }
}

void ON_PATH(advance)(cs_task task) {
    const cs_nodes nodes = task.state->nodes;
    const cs_verlet_constants verlet = task.state->tick.verlet;
    const bool has_fast = task.cloth->has[CS_MEMBRANE], has_slow = cs_has_slow_forces(task.cloth);
    const bool has_sticks = task.cloth->has[CS_STICK];
    const lane zero = lane_of(0.0f);
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            lane3 force = has_slow ? load_run(nodes.slow_force + slot, at).xyz : lane3_zero();
            if (has_fast) {
                force = lane3_add(force, load_run(nodes.force + slot, at).xyz);
                store_run(nodes.force + slot, at, lane3_zero(), zero);
            }
            const lane4 offset = load_run(nodes.offset + slot, at);
            const lane3 step = verlet_step(load_run(nodes.step + slot, at).xyz, force, offset.w, verlet);
            const lane3 moved = lane3_add(offset.xyz, step);
            store_run(nodes.step + slot, at, step, zero);
            store_run(nodes.offset + slot, at, moved, offset.w);
            if (has_sticks) {
                store_run(nodes.unprojected + slot, at, moved, offset.w);
            }
        }
    }
}

typedef struct {
    lane3 offset, step;
    lane inverse_mass;
} moving_nodes;

/* The step gains what the sticks changed. Taking it afresh from two offsets would lose gravity to rounding.
 */
CS_KERNEL moving_nodes finish_sticks(cs_task task, int slot, int at, moving_nodes n) {
    const cs_nodes *nodes = &task.state->nodes;
    if (task.cloth->has_tethers) {
        const lane4 tether = load_run(nodes->tether + slot, at);
        lane3 pin = tether.xyz;
        if (task.state->tick.pins_move) {
            pin = lane3_add_scaled(pin, load_run(nodes->tether_step + slot, at).xyz,
                                   lane_of((float)(task.substep + 1)));
        }
        const lane3 pulled = lane3_add(n.offset, tether_correction(lane3_sub(pin, n.offset), tether.w));
        n.offset = lane3_select(lane_positive(n.inverse_mass), pulled, n.offset);
    }
    n.step = lane3_add(n.step, lane3_sub(n.offset, load_run(nodes->unprojected + slot, at).xyz));
    return n;
}

CS_KERNEL moving_nodes collide(const cs_obstacle *obstacle, cs_contact_constants c, lane3 anchor,
                               moving_nodes n) {
    const lane3 start = seen_from_obstacle(obstacle, anchor, lane3_sub(n.offset, n.step));
    const surface_probe probe = probe_obstacle(obstacle, start);
    const lane3 slip = slip_over_obstacle(obstacle, start, n.step);
    const contact_depth depth = contact_depths(probe, slip, c);
    const lane_mask touches = lane_positive(lane_min(depth.stopped + depth.lifted, n.inverse_mass));
    if (any_lane(touches)) {
        const lane3 correction = contact_correction(probe.normal, slip, depth.stopped, obstacle->friction);
        const lane3 moved = lane3_add_scaled(lane3_add(n.offset, correction), probe.normal, depth.lifted);
        n.step = lane3_select(touches, lane3_add(n.step, correction), n.step);
        n.offset = lane3_select(touches, moved, n.offset);
    }
    return n;
}

void ON_PATH(settle)(cs_task task) {
    const cs_nodes nodes = task.state->nodes;
    const int obstacle_count = task.state->tick.obstacle_count;
    const cs_obstacle *obstacles = &task.state->tick.obstacles[(ptrdiff_t)task.substep * obstacle_count];
    if (!task.cloth->has[CS_STICK] && obstacle_count == 0) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane4 offset = load_run(nodes.offset + slot, at);
            moving_nodes n = {offset.xyz, load_run(nodes.step + slot, at).xyz, offset.w};
            if (task.cloth->has[CS_STICK]) {
                n = finish_sticks(task, slot, at, n);
            }
            if (obstacle_count > 0) {
                const lane3 anchor = load_run(nodes.anchor + slot, at).xyz;
                for (int i = 0; i < obstacle_count; i++) {
                    n = collide(&obstacles[i], task.cloth->contact, anchor, n);
                }
            }
            store_run(nodes.offset + slot, at, n.offset, n.inverse_mass);
            store_run(nodes.step + slot, at, n.step, lane_of(0.0f));
        }
    }
}

void ON_PATH(fold)(cs_task task) {
    const cs_nodes nodes = task.state->nodes;
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane4 anchor = load_run(nodes.anchor + slot, at),
                        offset = load_run(nodes.offset + slot, at);
            const split_position folded = fold_offset((split_position){anchor.xyz, offset.xyz});
            store_run(nodes.anchor + slot, at, folded.anchor, anchor.w);
            store_run(nodes.offset + slot, at, folded.offset, offset.w);
            const lane reach =
                lane_abs(folded.anchor.x) + lane_abs(folded.anchor.y) + lane_abs(folded.anchor.z);
            const lane lost =
                lane_select(lane_less(reach, lane_of(CS_FARTHEST)), lane_of(0.0f), lane_of(1.0f));
            task.patch->diverged |= any_lane(lane_positive(lost));
        }
    }
}

/* A pin keeps one step for a whole tick, so each node can follow its pin without reading another patch. */
void ON_PATH(aim_tethers)(cs_task task) {
    const cs_nodes nodes = task.state->nodes;
    if (!task.cloth->has_tethers) {
        return;
    }
    FOR_EACH_BLOCK(slot, task.patch) {
        int pin_slots[CS_BATCH];
        for (int l = 0; l < CS_BATCH; l++) {
            pin_slots[l] = nodes.mooring[slot + cs_run_position(l)];
        }
        const node_refs pins = {-1, pin_slots};
        FOR_EACH_PART(at) {
            const lane3 apart =
                lane3_sub(load_nodes(nodes.anchor, pins, at).xyz, load_run(nodes.anchor + slot, at).xyz);
            store_run(nodes.tether + slot, at, lane3_add(apart, load_nodes(nodes.offset, pins, at).xyz),
                      load_run(nodes.tether + slot, at).w);
            store_run(nodes.tether_step + slot, at, load_nodes(nodes.step, pins, at).xyz, lane_of(0.0f));
        }
    }
}
