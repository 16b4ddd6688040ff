/* Which patch owns each node, and the node's slot. */
#include "backend/layout.h"
#include "base/order.h"

typedef struct {
    cs_state *state;
    int cloth;
    int *slot_of;
    cs_bisector by_place;
} cutter;

/* The nodes are dealt to the 16 lanes in 16 stretches, one node of each to a block. On a grid, every element
 * then has a like one at the same place in each stretch, and the 16 of them cite consecutive slots. */
static bool add_patch(const cutter *cut, const int *nodes, int count) {
    cs_state *state = cut->state;
    const int first = state->block_count, blocks = (count + CS_BATCH - 1) / CS_BATCH;
    int *owned = cs_new(state->arena, int, blocks);
    if (!owned || !cs_reserve(state->arena, state->patches, state->patch_count + 1) ||
        !cs_reserve(state->arena, state->block_patch, first + blocks)) {
        return false;
    }
    for (int b = 0; b < blocks; b++) {
        owned[b] = first + b;
        state->block_patch[first + b] = state->patch_count;
    }
    for (int i = 0; i < count; i++) {
        cut->slot_of[nodes[i]] = (first + i % blocks) * CS_BATCH + i / blocks;
    }
    state->patches[state->patch_count++] =
        (cs_patch){.cloth = cut->cloth, .block_count = blocks, .blocks = owned};
    state->block_count += blocks;
    return true;
}

static bool add_patches(const cutter *cut, int *nodes, int count) {
    if (count <= CS_LARGEST_PATCH) {
        return add_patch(cut, nodes, count);
    }
    const int half = cs_bisect(&cut->by_place, nodes, count);
    return add_patches(cut, nodes, half) && add_patches(cut, nodes + half, count - half);
}

bool cs_layout_add_patches(cs_state *state, int cloth, int *nodes, int count, const cs_vec3 *place_of,
                           int *slot_of) {
    cs_arena scratch = {0};
    const cutter cut = {state, cloth, slot_of, cs_bisector_create(&scratch, place_of, count)};
    const bool added = !scratch.failed && add_patches(&cut, nodes, count);
    cs_arena_release(&scratch);
    return added;
}

bool cs_layout_reserve_nodes(cs_state *state, int blocks) {
    cs_nodes *nodes = &state->nodes;
    const ptrdiff_t slots = (ptrdiff_t)blocks * CS_BATCH;
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        if (!cs_reserve(state->arena, nodes->arrays[i], slots)) {
            return false;
        }
    }
    return cs_reserve(state->arena, nodes->kin, slots) && cs_reserve(state->arena, nodes->passing, slots) &&
           cs_reserve(state->arena, nodes->mooring, slots) && cs_reserve(state->arena, nodes->stretch, slots);
}
