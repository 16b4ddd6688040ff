#include "backend/layout.h"

static void archive_patch(cs_archive *a, cs_arena *arena, cs_patch *patch) {
    cs_archive_value(a, patch->block_count);
    cs_archive_array(a, arena, patch->blocks);
    cs_archive_value(a, patch->spare_slots);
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

void cs_state_archive(cs_state *state, cs_archive *a) {
    cs_arena *arena = state->arena;
    cs_nodes *nodes = &state->nodes;
    cs_state_read_all(state);
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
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
}
