#include "backend/layout.h"

/* Format 1 had no panels: all its triangles are elements, and its nodes are not in rows. */
static bool has_panels(const cs_archive *a) {
    return a->version >= 2;
}

static void archive_panel(cs_archive *a, cs_panel *panel) {
    int columns = has_panels(a) ? panel->columns : 0;
    if (has_panels(a)) {
        cs_archive_value(a, columns);
    }
    panel->columns = cs_archive_expect(a, columns == 0 || columns == panel->columns) ? columns : 0;
}

static void archive_patch(cs_archive *a, cs_arena *arena, cs_patch *patch) {
    cs_archive_value(a, patch->block_count);
    cs_archive_array(a, arena, patch->blocks);
    cs_archive_value(a, patch->spare_slots);
    archive_panel(a, &patch->panel);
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
        cs_archive_cites(a, group->runs, rows, -1, slots - CS_BATCH + 1) &&
        cs_archive_cites(a, (const int *)group->slots, rows * CS_BATCH, 0, slots) &&
        cs_archive_holds(a, group->waves, cs_is_link(kind) ? count : 0)) {
        for (int batch = 0; kind == CS_STICK && batch < count && !a->failed; batch += group->waves[batch]) {
            cs_archive_within(a, group->waves[batch], 1,
                              cs_min_int(CS_LONGEST_WAVE, group->batch_count - batch) + 1);
        }
    }
}

static void check_state(cs_archive *a, const cs_state *state, int least_blocks) {
    const cs_nodes *nodes = &state->nodes;
    const int slots = cs_archive_within(a, state->block_count, least_blocks, INT32_MAX / CS_BATCH)
                          ? state->block_count * CS_BATCH
                          : 0;
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        cs_archive_holds(a, nodes->arrays[i], slots);
    }
    cs_archive_holds(a, nodes->kin, slots);
    cs_archive_holds(a, nodes->passing, slots);
    cs_archive_holds(a, nodes->stretch, slots);
    cs_archive_cites(a, nodes->mooring, slots, 0, slots);
    cs_archive_cites(a, state->block_patch, state->block_count, 0, state->patch_count);
    for (const cs_patch *patch = state->patches; patch < state->patches + state->patch_count; patch++) {
        cs_archive_cites(a, patch->blocks, patch->block_count, 0, state->block_count);
        cs_archive_within(a, patch->spare_slots, 0, CS_BATCH);
        for (int i = 0; i < CS_ELEMENT_KINDS * CS_STAGES; i++) {
            check_group(a, &patch->groups[i / CS_STAGES][i % CS_STAGES], (cs_element_kind)(i / CS_STAGES),
                        slots);
        }
    }
    for (int c = 0; c < state->cloth_count; c++) {
        cs_archive_expect(a, !cs_has_slow_forces(&state->cloths[c]) || state->cloths[c].slow_interval > 0);
    }
    for (int i = 0;
         cs_archive_holds(a, state->contacts, state->contact_batch_count) && i < state->contact_batch_count;
         i++) {
        cs_archive_indices(a, (const int *)state->contacts[i].slots, CS_CONTACT_NODES * CS_BATCH, 1, 0,
                           slots);
    }
    cs_archive_within(a, state->tick.substeps, 0, CS_LONGEST_TICK + 1);
}

void cs_state_archive(cs_state *state, cs_archive *a) {
    cs_arena *arena = state->arena;
    cs_nodes *nodes = &state->nodes;
    const int least_blocks = state->block_count;
    cs_state_read_all(state);
    for (int i = 0; i < CS_NODE_ARRAYS - (has_panels(a) ? 0 : CS_PANEL_ARRAYS); i++) {
        cs_archive_array(a, arena, nodes->arrays[i]);
    }
    cs_archive_array(a, arena, nodes->kin);
    cs_archive_array(a, arena, nodes->passing);
    cs_archive_array(a, arena, nodes->mooring);
    cs_archive_array(a, arena, nodes->stretch);
    cs_archive_value(a, state->block_count);
    cs_archive_array(a, arena, state->block_patch);
    for (int p = 0; p < state->patch_count; p++) {
        archive_patch(a, arena, &state->patches[p]);
    }
    for (int kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        cs_archive_array(a, arena, state->places[kind]);
    }
    cs_archive_array(a, arena, state->cloths);
    cs_archive_array(a, arena, state->chambers);
    cs_archive_value(a, state->contact_batch_count);
    cs_archive_array(a, arena, state->contacts);
    cs_archive_bytes(a, &state->tick, offsetof(cs_tick, wind_count)); /* each tick fills in the rest */
    if (!a->out && state->block_count > least_blocks && (size_t)state->block_count <= a->size) {
        cs_layout_reserve_nodes(state, state->block_count); /* the arrays that an older format lacks */
    }
    check_state(a, state, least_blocks);
}
