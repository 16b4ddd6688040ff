#include "backend/layout.h"

/* A run that began before there were tiles has none: all its triangles are elements. */
static void archive_tile(cs_archive *a, cs_tile *tile) {
    int columns = tile->columns;
    cs_archive_value(a, columns);
    tile->columns = cs_archive_expect(a, columns == 0 || columns == tile->columns) ? columns : 0;
    cs_archive_value(a, tile->over_length);
    cs_archive_value(a, tile->own);
    cs_archive_value(a, tile->coupled);
    cs_archive_value(a, tile->crush);
}

static void archive_patch(cs_archive *a, cs_arena *arena, cs_patch *patch) {
    cs_archive_value(a, patch->block_count);
    cs_archive_array(a, arena, patch->blocks);
    cs_archive_value(a, patch->spare_slots);
    archive_tile(a, &patch->tile);
    patch->stick_plan.is_current &= a->out != NULL;
    for (int i = 0; i < CS_ELEMENT_KINDS * CS_STAGES; i++) {
        cs_group *group = &patch->groups[i / CS_STAGES][i % CS_STAGES];
        cs_archive_value(a, group->batch_count);
        cs_archive_value(a, group->spare_lanes);
        cs_archive_array(a, arena, group->runs);
        cs_archive_array(a, arena, group->slots);
        cs_archive_array(a, arena, group->batches);
        cs_archive_array(a, arena, group->waves);
    }
    cs_archive_bytes(a, &patch->is_pulled, sizeof *patch - offsetof(cs_patch, is_pulled));
}

static void check_group(cs_archive *a, const cs_group *group, cs_element_kind kind, int slots) {
    const ptrdiff_t count = group->batch_count, rows = count * cs_corner_count(kind);
    if (cs_archive_holds(a, (const char *)group->batches, count * (ptrdiff_t)cs_batch_size(kind)) &&
        cs_archive_cites(a, group->runs, rows, CS_CONTINUES, slots - CS_BATCH + 1) &&
        cs_archive_cites(a, (const int *)group->slots, rows * CS_BATCH, 0, slots) &&
        cs_archive_holds(a, group->waves, cs_is_link(kind) ? count : 0)) {
        cs_archive_expect(a, !cs_batch_continues(group, kind, 0));
        for (int batch = 0; kind == CS_STICK && batch < count && !a->failed; batch += group->waves[batch]) {
            cs_archive_within(a, group->waves[batch], 1,
                              cs_min_int(CS_LONGEST_WAVE, group->batch_count - batch) + 1);
        }
    }
}

static void check_curves(cs_archive *a, const cs_varied_constants *varied, const cs_tick *tick) {
    cs_archive_holds(a, tick->knots, tick->knot_count);
    for (int i = 0;
         cs_archive_within(a, varied->curve_count, 0, CS_MAX_CURVES + 1) && i < varied->curve_count; i++) {
        cs_archive_within(a, varied->curves[i].first_knot, 0, tick->knot_count + (int64_t)1);
        cs_archive_within(a, varied->curves[i].knot_count, 0,
                          (int64_t)tick->knot_count - varied->curves[i].first_knot + 1);
    }
}

static void check_solver(cs_archive *a, const cs_solver *solver, int least_blocks) {
    const cs_nodes *nodes = &solver->nodes;
    const int slots = cs_archive_within(a, solver->block_count, least_blocks, INT32_MAX / CS_BATCH)
                          ? solver->block_count * CS_BATCH
                          : 0;
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        cs_archive_holds(a, nodes->arrays[i], slots);
    }
    cs_archive_holds(a, nodes->collision_group, slots);
    cs_archive_holds(a, nodes->passing, slots);
    cs_archive_holds(a, nodes->friction, slots);
    cs_archive_holds(a, nodes->stretch, slots);
    cs_archive_cites(a, nodes->tether_pin, slots, 0, slots);
    cs_archive_cites(a, solver->block_patch, solver->block_count, 0, solver->patch_count);
    for (const cs_patch *patch = solver->patches; patch < solver->patches + solver->patch_count; patch++) {
        cs_archive_cites(a, patch->blocks, patch->block_count, 0, solver->block_count);
        cs_archive_within(a, patch->spare_slots, 0, CS_BATCH);
        for (int i = 0; i < CS_ELEMENT_KINDS * CS_STAGES; i++) {
            check_group(a, &patch->groups[i / CS_STAGES][i % CS_STAGES], (cs_element_kind)(i / CS_STAGES),
                        slots);
        }
    }
    for (int c = 0; c < solver->body_count; c++) {
        cs_archive_expect(a, !cs_has_slow_forces(&solver->bodies[c]) || solver->bodies[c].slow_interval > 0);
        cs_archive_within(a, solver->bodies[c].inner.count, 0, CS_MOST_INNER_STEPS + 1);
        check_curves(a, &solver->bodies[c].varied, &solver->tick);
    }
    for (int i = 0; cs_archive_holds(a, solver->contacts, solver->contact_batch_count) &&
                    i < solver->contact_batch_count;
         i++) {
        cs_archive_indices(a, (const int *)solver->contacts[i].slots, CS_CONTACT_NODES * CS_BATCH, 1, 0,
                           slots);
    }
    cs_archive_within(a, solver->tick.substeps, 0, CS_LONGEST_TICK + 1);
}

void cs_solver_archive(cs_solver *solver, cs_archive *a) {
    cs_arena *arena = solver->arena;
    cs_nodes *nodes = &solver->nodes;
    const int least_blocks = solver->block_count;
    cs_solver_read_all(solver);
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        cs_archive_array(a, arena, nodes->arrays[i]);
    }
    cs_archive_array(a, arena, nodes->collision_group);
    cs_archive_array(a, arena, nodes->passing);
    cs_archive_array(a, arena, nodes->friction);
    cs_archive_array(a, arena, nodes->tether_pin);
    cs_archive_array(a, arena, nodes->stretch);
    cs_archive_value(a, solver->block_count);
    cs_archive_array(a, arena, solver->block_patch);
    for (int p = 0; p < solver->patch_count; p++) {
        archive_patch(a, arena, &solver->patches[p]);
    }
    for (int kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        cs_archive_array(a, arena, solver->places[kind]);
    }
    cs_archive_array(a, arena, solver->bodies);
    cs_archive_array(a, arena, solver->chambers);
    cs_archive_value(a, solver->contact_batch_count);
    cs_archive_array(a, arena, solver->contacts);
    cs_archive_value(a, solver->tick.knot_count);
    cs_archive_array(a, arena, solver->tick.knots);
    cs_archive_bytes(a, &solver->tick, offsetof(cs_tick, wind_count)); /* each tick fills in the rest */
    check_solver(a, solver, least_blocks);
    a->failed |= !a->failed && !cs_reserve(arena, solver->block_watches, solver->block_count);
}
