/* The figures in metrics.csv that need the kernels. It changes no state. */
#include "backend/lanes/elements.h"
#include "backend/lanes/obstacles.h"
#include "backend/lanes/path.h"

/* Sums are kept lane by lane and joined at the end, which is the same order at every width. */
static double total(const cs_row sums) {
    double sum = 0;
    for (int l = 0; l < CS_BATCH; l++) {
        sum += sums[l];
    }
    return sum;
}

CS_KERNEL double group_energy(cs_task task, cs_element_kind kind, int stage) {
    const cs_nodes *nodes = &task.state->nodes;
    const cs_group *group = &task.patch->groups[kind][stage];
    cs_row sums = {0};
    for (int batch = 0; task.cloth->has[kind] && batch < group->batch_count; batch++) {
        FOR_EACH_PART(at) {
            const batch_part part = {group, batch, at};
            const lane energy =
                kind == CS_MEMBRANE
                    ? evaluate_membrane(measure_membrane(nodes->offset, part), part, task.cloth->membrane)
                          .energy
                    : evaluate_bending(nodes->anchor, nodes->offset, part, task.cloth->bending).energy;
            store_row(sums, at, load_row(sums, at) + energy);
        }
    }
    return total(sums);
}

static int count_contacts(cs_task task, const cs_obstacle *obstacle) {
    const float touching = task.cloth->contact.clearance + 1e-5f; /* m */
    const cs_nodes *nodes = &task.state->nodes;
    cs_row counts = {0};
    FOR_EACH_BLOCK(slot, task.patch) {
        FOR_EACH_PART(at) {
            const lane4 offset = load_run(nodes->offset + slot, at);
            const lane3 point =
                seen_from_obstacle(obstacle, load_run(nodes->anchor + slot, at).xyz, offset.xyz);
            const lane_mask touches =
                lane_positive(lane_min(touching - probe_obstacle(obstacle, point).distance, offset.w));
            store_row(counts, at, load_row(counts, at) + lane_select(touches, lane_of(1.0f), lane_of(0.0f)));
        }
    }
    return (int)total(counts);
}

void ON_PATH(measure)(cs_task task) {
    task.patch->elastic_energy = 0;
    for (int stage = 0; stage < CS_STAGES; stage++) {
        task.patch->elastic_energy +=
            group_energy(task, CS_MEMBRANE, stage) + group_energy(task, CS_BENDING, stage);
    }
    task.patch->contacts = 0;
    for (int i = 0; i < task.state->tick.obstacle_count; i++) {
        task.patch->contacts += count_contacts(task, &task.state->tick.obstacles[i]);
    }
}
