/* The passes over a patch's elements. */
#include "backend/lanes/elements.h"
#include "backend/lanes/path.h"

/* The forces of a whole batch of springs or walls, which form no strips. */
typedef struct {
    records on[3][CS_BATCH / CS_LANES];
} batch_forces;

CS_KERNEL void keep_part(batch_forces *forces, int corners, int at, corner_forces part) {
    UNROLLED for (int c = 0; c < corners; c++) {
        forces->on[c][at / CS_LANES] = records_from(part.on[c], lane_of(0.0f));
    }
}

/* Every width finishes one corner for all 16 lanes before the next, so every width sums in the same order. */
CS_KERNEL void add_batch(cs_record *sums, const cs_group *group, int corners, int batch,
                         const batch_forces *forces) {
    UNROLLED for (int c = 0; c < corners; c++) {
        const node_refs refs = corner_refs(group, corners, batch, c);
        UNROLLED FOR_EACH_PART(at) {
            add_records(sums, refs, at, forces->on[c][at / CS_LANES]);
        }
    }
}

/* The arguments are copied because a store to a node could otherwise, for all the compiler knows, change
 * them. */
CS_KERNEL void add_group_forces(cs_task task, cs_element_kind kind, cs_record *sums) {
    const cs_group group = task.patch->groups[kind][task.stage];
    const cs_nodes nodes = task.solver->nodes;
    if (!task.body->has[kind] || group.batch_count == 0) {
        return;
    }
    const cs_body_constants body = *task.body;
    const cs_knot *knots = task.solver->tick.knots;
    for (int batch = 0; batch < group.batch_count; batch++) {
        batch_forces forces;
        FOR_EACH_PART(at) {
            keep_part(&forces, cs_corner_count(kind), at,
                      step_element(kind, &nodes, (batch_part){&group, batch, at}, &body, knots));
        }
        add_batch(sums, &group, cs_corner_count(kind), batch, &forces);
    }
}

void ON_PATH(add_forces)(cs_task task) {
    ON_PATH(add_membrane_forces)(task);
    add_group_forces(task, CS_SPRING, task.solver->nodes.force);
    ON_PATH(add_bending_forces)(task, CS_QUICK_BENDING, task.solver->nodes.force);
    if (cs_slow_forces_due(&task.solver->tick, task.body, task.substep)) {
        if (task.stage == 0) {
            ON_PATH(add_tile_bending)(task);
        }
        ON_PATH(add_air_forces)(task);
        ON_PATH(add_bending_forces)(task, CS_BENDING, task.solver->nodes.slow_force);
        add_group_forces(task, CS_WALL, task.solver->nodes.volume_gradient);
    }
}

CS_KERNEL void read_group_anchors(cs_task task, cs_element_kind kind, int stage) {
    const cs_group *group = &task.patch->groups[kind][stage];
    for (int batch = 0; batch < group->batch_count; batch++) {
        FOR_EACH_PART(at) {
            store_anchored(kind, task.solver->nodes.anchor, (batch_part){group, batch, at});
        }
    }
}

void ON_PATH(read_anchors)(cs_task task) {
    for (int stage = 0; stage < CS_STAGES; stage++) {
        read_group_anchors(task, CS_MEMBRANE, stage);
        read_group_anchors(task, CS_VARIED_MEMBRANE, stage);
        read_group_anchors(task, CS_STICK, stage);
        read_group_anchors(task, CS_SPRING, stage);
    }
}

/* For these two, a maximum is the same in any order. */
void ON_PATH(find_overstrain)(cs_task task) {
    const cs_group group = task.patch->groups[CS_FACE][task.stage];
    const cs_nodes nodes = task.solver->nodes;
    const float limit = task.body->tearing_stretch;
    for (int batch = 0; limit > 0 && batch < group.batch_count; batch++) {
        cs_row stretch[3];
        bool is_over = false;
        FOR_EACH_PART(at) {
            const corner_stretches part = measure_stretch(&nodes, (batch_part){&group, batch, at});
            UNROLLED for (int k = 0; k < 3; k++) {
                store_row(stretch[k], at, part.at[k]);
            }
            is_over |= any_lane(lane_less(lane_of(limit), lane_max(part.at[0], part.at[1])));
        }
        for (int i = 0; is_over && i < 3 * CS_BATCH; i++) {
            const float most = stretch[i / CS_BATCH][i % CS_BATCH];
            float *noted = &nodes.stretch[group.slots[3 * batch + i / CS_BATCH][i % CS_BATCH]];
            *noted = most > limit && most > *noted ? most : *noted;
        }
        task.patch->overstrained |= is_over;
    }
}

void ON_PATH(find_peaks)(cs_task task) {
    cs_row peaks[CS_PEAKS] = {{0}};
    for (int stage = 0; task.body->is_nonlinear && stage < CS_STAGES; stage++) {
        const cs_group group = task.patch->groups[CS_VARIED_MEMBRANE][stage];
        for (int batch = 0; batch < group.batch_count; batch++) {
            FOR_EACH_PART(at) {
                const strain_peaks part = measure_peaks((batch_part){&group, batch, at});
                UNROLLED for (int i = 0; i < CS_PEAKS; i++) {
                    store_row(peaks[i], at, lane_max(part.at[i], load_row(peaks[i], at)));
                }
            }
        }
    }
    for (int i = 0; i < CS_PEAKS; i++) {
        float most = 0;
        for (int l = 0; l < CS_BATCH; l++) {
            most = peaks[i][l] > most ? peaks[i][l] : most;
        }
        task.patch->peaks[i] = most;
    }
}
