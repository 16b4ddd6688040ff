/* The figures in metrics.csv that need the kernels. It changes no state. */
#include "backend/lanes/elements.h"
#include "backend/lanes/obstacles.h"
#include "backend/lanes/path.h"

CS_KERNEL lane membrane_part_energy(cs_task task, cs_element_kind kind, batch_part part) {
    const cs_varied_constants *varied = &task.body->varied;
    const lane area = load_row(membrane_of(kind, part)->area, part.at);
    const membrane_strain strain =
        strain_of(measure_yarns(multiply_yarns(present_yarns(kind, task.solver->nodes.offset, part))));
    if (kind == CS_MEMBRANE) {
        return membrane_energy(area, strain, uniform_law(task.body->membrane));
    }
    return varied->kept * (membrane_energy(area, strain, load_membrane_law(part, varied)) +
                           area * follow_curves(strain, part, varied, task.solver->tick.knots).energy);
}

CS_KERNEL lane bending_part_energy(cs_task task, batch_part part) {
    const cs_bending_constants c = task.body->bending;
    const measured_stencil m = load_stencil(task.solver->nodes.anchor, task.solver->nodes.offset, part);
    return bending_energy(load_bending_shape(part, c), evaluate_bending(&m, part, c).bent,
                          lane_of(c.rigidity));
}

CS_KERNEL lane part_energy(cs_task task, cs_element_kind kind, batch_part part) {
    const cs_nodes *nodes = &task.solver->nodes;
    switch (kind) {
    case CS_MEMBRANE:
    case CS_VARIED_MEMBRANE:
        return membrane_part_energy(task, kind, part);
    case CS_SPRING:
        return evaluate_spring(nodes->offset, part, task.body->springs).energy;
    default:
        return bending_part_energy(task, part);
    }
}

CS_KERNEL double group_energy(cs_task task, cs_element_kind kind, int stage) {
    const cs_group *group = &task.patch->groups[kind][stage];
    cs_row sums = {0};
    for (int batch = 0; task.body->has[kind] && batch < group->batch_count; batch++) {
        FOR_EACH_PART(at) {
            store_row(sums, at, load_row(sums, at) + part_energy(task, kind, (batch_part){group, batch, at}));
        }
    }
    return row_total(sums);
}

static int count_contacts(cs_task task, const cs_obstacle *obstacle) {
    const float touching = task.body->contact.clearance + 1e-5f; /* m */
    const cs_nodes *nodes = &task.solver->nodes;
    cs_row counts = {0};
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane4 offset = load_run(nodes->offset + slot, at);
            const lane3 point =
                seen_from_obstacle(obstacle, load_run(nodes->anchor + slot, at).xyz, offset.xyz);
            const lane distance = task.body->is_balls ? probe_obstacle_exactly(obstacle, point).distance -
                                                            load_run(nodes->properties + slot, at).xyz.x
                                                      : probe_for_cloth(task.body, obstacle, point).distance +
                                                            thinning_of(task.body, nodes, slot, at);
            const lane_mask touches = lane_positive(lane_min(touching - distance, offset.w));
            store_row(counts, at, load_row(counts, at) + lane_select(touches, lane_of(1.0f), lane_of(0.0f)));
        }
    }
    return (int)row_total(counts);
}

/* Of the obstacles as they were in the tick's last substep. */
void ON_PATH(find_depth)(cs_task task) {
    const cs_tick *tick = &task.solver->tick;
    const cs_nodes *nodes = &task.solver->nodes;
    const cs_obstacle *obstacles =
        &tick->obstacles[(ptrdiff_t)cs_max_int(tick->substeps - 1, 0) * tick->obstacle_count];
    cs_row depths = {0};
    for (int i = 0; i < tick->obstacle_count && tick->substeps > 0; i++) {
        FOR_EACH_BLOCK(slot, task.patch) {
            FOR_EACH_PART(at) {
                const lane4 offset = load_run(nodes->offset + slot, at);
                const lane3 start = lane3_sub(offset.xyz, load_run(nodes->step + slot, at).xyz);
                const lane depth =
                    -probe_for_cloth(
                         task.body, &obstacles[i],
                         seen_from_obstacle(&obstacles[i], load_run(nodes->anchor + slot, at).xyz, start))
                         .distance -
                    obstacles[i].stand_off;
                store_row(depths, at,
                          lane_max(lane_select(lane_positive(offset.w), depth, lane_of(0.0f)),
                                   load_row(depths, at)));
            }
        }
    }
    task.patch->depth = 0;
    for (int l = 0; l < CS_BATCH; l++) {
        task.patch->depth = depths[l] > task.patch->depth ? depths[l] : task.patch->depth;
    }
}

void ON_PATH(measure)(cs_task task) {
    task.patch->elastic_energy = ON_PATH(tile_energy)(task) + ON_PATH(tile_bending_energy)(task);
    for (int stage = 0; stage < CS_STAGES; stage++) {
        task.patch->elastic_energy +=
            group_energy(task, CS_MEMBRANE, stage) + group_energy(task, CS_VARIED_MEMBRANE, stage) +
            group_energy(task, CS_SPRING, stage) + group_energy(task, CS_BENDING, stage) +
            group_energy(task, CS_QUICK_BENDING, stage);
    }
    task.patch->contacts = 0;
    for (int i = 0; i < task.solver->tick.obstacle_count; i++) {
        task.patch->contacts += count_contacts(task, &task.solver->tick.obstacles[i]);
    }
}
