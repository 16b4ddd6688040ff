/* The passes that move a patch's own nodes by the forces on them. */
#include "backend/lanes/path.h"
#include "backend/lanes/winds.h"
#include "kernels/pressure.h"

/* A force that is held for k substeps is taken at the mean position of those k. That makes it a leapfrog step
 * of length k h, which is as stable as any, and unlike an impulse every k substeps it leaves resting cloth
 * still. */
void ON_PATH(look_ahead)(cs_task task) {
    if (!cs_slow_forces_due(&task.state->tick, task.cloth, task.substep)) {
        return;
    }
    const cs_nodes nodes = task.state->nodes;
    const cs_cloth_constants cloth = *task.cloth;
    const lane lead = lane_of(0.5f * (float)(cloth.slow_interval - 1));
    const lane to_flow = lane_of(-task.state->tick.over_h), zero = lane_of(0.0f);
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane3 step = load_run(nodes.step + slot, at).xyz;
            const lane3 ahead = lane3_add_scaled(load_run(nodes.offset + slot, at).xyz, step, lead);
            store_run(nodes.ahead + slot, at, ahead, zero);
            lane3 force = lane3_zero();
            if (cloth.has[CS_FACE] || cloth.is_balls) {
                const lane3 point = lane3_add(load_run(nodes.anchor + slot, at).xyz, ahead);
                const lane3 flow = lane3_add_scaled(wind_at(&task.state->tick, point), step, to_flow);
                store_run(nodes.flow + slot, at, flow, zero);
                if (cloth.is_balls) {
                    const lane4 body = load_run(nodes.body + slot, at);
                    force = ball_drag(flow, body.xyz.x, body.w, cloth.ball);
                }
            }
            store_run(nodes.slow_force + slot, at, force, zero);
            if (cloth.has[CS_WALL]) {
                store_run(nodes.bulge + slot, at, lane3_zero(), zero);
            }
        }
    }
}

/* The forces that few scenes have. */
CS_KERNEL lane3 add_rare_forces(cs_task task, int slot, int at, lane3 force) {
    const cs_nodes *nodes = &task.state->nodes;
    if (task.cloth->has_lift) {
        force =
            lane3_add_scaled(force, lane3_of(task.state->tick.up), load_run(nodes->body + slot, at).xyz.y);
    }
    if (task.state->tick.attraction != 0) {
        force = lane3_add(force, load_run(nodes->attraction + slot, at).xyz);
    }
    if (task.cloth->has[CS_WALL]) {
        force = lane3_add_scaled(force, load_run(nodes->bulge + slot, at).xyz,
                                 lane_of(task.state->chambers[task.patch->chamber].pressure));
    }
    return force;
}

/* Which forces there are. */
typedef struct {
    bool fast, slow, rare;
} force_kinds;

CS_KERNEL void advance_blocks(cs_task task, force_kinds has, cs_verlet_constants verlet, bool is_balls) {
    const cs_nodes nodes = task.state->nodes;
    const records zero = records_of(0, 0, 0, 0),
                  fall = records_of(verlet.fall.x, verlet.fall.y, verlet.fall.z, 0);
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            records force = has.slow ? read_run(nodes.slow_force + slot, at) : zero;
            if (has.fast) {
                force = records_add(force, read_run(nodes.force + slot, at));
                write_run(nodes.force + slot, at, zero);
            }
            if (has.rare) {
                force = records_from(add_rare_forces(task, slot, at, lanes_from(force).xyz), lane_of(0.0f));
            }
            const records offset = read_run(nodes.offset + slot, at),
                          last_step = read_run(nodes.step + slot, at);
            records step;
            FOR_EACH_REGISTER(r) {
                const lane inverse_mass = spread_w(offset, r);
                const lane push = has.slow || has.fast || has.rare
                                      ? verlet_push(force.r[r], fall.r[r], inverse_mass, verlet)
                                      : fall.r[r];
                step.r[r] = verlet_step(last_step.r[r], push, inverse_mass, verlet);
            }
            write_run(nodes.step + slot, at, step);
            write_run(nodes.offset + slot, at, records_add(offset, step));
            if (is_balls) {
                write_run(nodes.last_step + slot, at, last_step);
            }
        }
    }
}

/* The commonest cases get their own copies of the loop. */
void ON_PATH(advance)(cs_task task) {
    CS_GLOBAL const cs_cloth_constants *cloth = task.cloth;
    const cs_verlet_constants verlet = task.state->tick.verlet, undamped = {verlet.fall, verlet.h_squared, 0};
    const force_kinds has = {cloth->has[CS_MEMBRANE] || cloth->has[CS_SPRING] || task.patch->is_touched,
                             cs_has_slow_forces(cloth),
                             cloth->has_lift || cloth->has[CS_WALL] || task.state->tick.attraction != 0};
    const bool is_plain = !has.rare && !cloth->is_balls && verlet.loss == 0;
    if (is_plain && has.fast && has.slow) {
        advance_blocks(task, (force_kinds){true, true, false}, undamped, false);
    } else if (is_plain && !has.fast && !has.slow) {
        advance_blocks(task, (force_kinds){false, false, false}, undamped, false);
    } else {
        advance_blocks(task, has, verlet, cloth->is_balls);
    }
}

static bool holds_volume(cs_task task) {
    return task.cloth->has[CS_WALL] && task.state->chambers[task.patch->chamber].holds_volume;
}

/* Each lane of a patch has a sum of its own, over the blocks in their order. */
CS_KERNEL volume_terms sum_lanes(cs_task task, int at) {
    const cs_nodes *nodes = &task.state->nodes;
    volume_terms sum = {lane_of(0.0f), lane_of(0.0f)};
    FOR_EVERY_BLOCK(slot, task.state, task.patch) {
        const volume_terms terms =
            volume_terms_of(load_run(nodes->bulge + slot, at).xyz, load_run(nodes->step + slot, at).xyz,
                            load_run(nodes->offset + slot, at).w);
        sum.swelling += terms.swelling;
        sum.mobility += terms.mobility;
    }
    return sum;
}

/* `sums` is room for two rows. */
CS_KERNEL void sum_patch_swelling(cs_task task, CS_GLOBAL float *sums) {
    FOR_EACH_PART(at) {
        const volume_terms sum = sum_lanes(task, at);
        store_row(sums, at, sum.swelling);
        store_row(sums + CS_BATCH, at, sum.mobility);
    }
}

CS_KERNEL void total_patch_swelling(cs_task task, CS_GLOBAL const float *sums) {
    task.patch->swelling[task.substep % 2] = row_total(sums);
    task.patch->mobility[task.substep % 2] = row_total(sums + CS_BATCH);
}

#ifndef __OPENCL_C_VERSION__ /* where the lanes are work-items, which must wait for each other in between */
void ON_PATH(sum_swelling)(cs_task task) {
    float sums[2 * CS_BATCH];
    if (holds_volume(task)) {
        sum_patch_swelling(task, sums);
        total_patch_swelling(task, sums);
    }
}
#endif

void ON_PATH(hold_volume)(cs_task task) {
    if (!holds_volume(task)) {
        return;
    }
    const cs_nodes nodes = task.state->nodes;
    CS_GLOBAL const cs_chamber *chamber = &task.state->chambers[task.patch->chamber];
    float swelling = 0, mobility = 0;
    for (int p = chamber->first_patch; p < chamber->end_patch; p++) {
        swelling += task.state->patches[p].swelling[task.substep % 2];
        mobility += task.state->patches[p].mobility[task.substep % 2];
    }
    const float impulse = holding_impulse(chamber->swelling, swelling, mobility);
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane4 offset = load_run(nodes.offset + slot, at);
            const lane3 change = lane3_scale(load_run(nodes.bulge + slot, at).xyz, impulse * offset.w);
            const lane3 moved = lane3_add(offset.xyz, change);
            store_run(nodes.step + slot, at, lane3_add(load_run(nodes.step + slot, at).xyz, change),
                      lane_of(0.0f));
            store_run(nodes.offset + slot, at, moved, offset.w);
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
