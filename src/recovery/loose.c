#include "recovery/loose.h"

#include <stdlib.h>

static bool has_any_in_block(const uint64_t *marks) {
    uint64_t all = 0;
#pragma GCC unroll 16
    for (int i = 0; i < CS_BATCH; i++) {
        all |= marks[i];
    }
    return all != 0;
}

int cs_next_marked(const uint64_t *marks, int slot, int end) {
    while (slot < end && marks[slot] == 0) {
        slot += slot % CS_BATCH == 0 && !has_any_in_block(marks + slot) ? CS_BATCH : 1;
    }
    return slot;
}

static int compare_nodes(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

cs_indices cs_loose_nodes(cs_arena *scratch, const cs_surface *surface, const uint64_t *marks, int collider) {
    const cs_solver *solver = surface->solver;
    const uint8_t *relations = surface->model->kinematic_bodies[collider].relations;
    const uint64_t mark = cs_solid_mark(cs_body_of_collider(surface->model, collider));
    const int end = solver->block_count * CS_BATCH;
    cs_indices found = {0};
    for (int slot = cs_next_marked(marks, 0, end); slot < end; slot = cs_next_marked(marks, slot + 1, end)) {
        const int body = cs_body_at(solver, slot);
        if (marks[slot] & mark && body < surface->model->cloth_count && relations[body] == CS_KEPT_OUT &&
            cs_is_live_node(surface, surface->node_at[slot])) {
            cs_append(scratch, found, surface->node_at[slot]);
        }
    }
    if (found.count > 1) {
        qsort(found.items, (size_t)found.count, sizeof *found.items, compare_nodes);
    }
    return found;
}
