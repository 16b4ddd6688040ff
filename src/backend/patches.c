/* Which patch owns each node, and the node's slot. */
#include "backend/layout.h"
#include "base/order.h"

_Static_assert((CS_WIDEST_TILE + 1) * (CS_WIDEST_TILE + 1) > CS_LARGEST_PATCH, "a panel has a short side");

typedef struct {
    cs_solver *solver;
    int body;
    int *slot_of;
    cs_bisector by_place;
    cs_slot_order order;
} cutter;

/* With rows for columns. */
static cs_tile turned(cs_tile p) {
    return (cs_tile){.cell = {p.cell[1], p.cell[0]}, .warp = !p.warp, .crush = p.crush};
}

/* Its rows run along the shorter side. False unless the nodes fill a rectangle. */
static bool lay_out_tile(const cutter *cut, const int *nodes, int count, cs_patch *patch) {
    const cs_vec3 *places = cut->by_place.place_of;
    cs_box box = cs_box_empty();
    for (int i = 0; i < count; i++) {
        box = cs_box_include(box, places[nodes[i]]);
    }
    const int sides[2] = {(int)(box.max.x - box.min.x) + 1, (int)(box.max.y - box.min.y) + 1},
              way = sides[1] < sides[0];
    if ((int64_t)sides[0] * sides[1] != count) {
        return false;
    }
    patch->tile = way == 0 ? *cut->order.tile : turned(*cut->order.tile);
    patch->tile.columns = sides[way];
    patch->tile.first_slot = patch->blocks[0] * CS_BATCH;
    patch->tile.count = count;
    patch->grid_row = (int)cs_axis(box.min, !way);
    for (int i = 0; i < count; i++) {
        const cs_vec3 at = cs_sub(places[nodes[i]], box.min);
        cut->slot_of[nodes[i]] =
            patch->tile.first_slot + (int)cs_axis(at, way) + sides[way] * (int)cs_axis(at, !way);
    }
    return true;
}

/* To be dealt, the nodes go to the 16 lanes in 16 stretches, one node of each to a block. On a
 * grid, every element then has a like one at the same place in each stretch, and the 16 of them cite
 * consecutive slots. */
static bool add_patch(const cutter *cut, int *nodes, int count) {
    cs_solver *solver = cut->solver;
    const int first = solver->block_count, blocks = (count + CS_BATCH - 1) / CS_BATCH;
    int *owned = cs_new(solver->arena, int, blocks);
    if (!owned || !cs_reserve(solver->arena, solver->patches, solver->patch_count + 1) ||
        !cs_reserve(solver->arena, solver->block_patch, first + blocks)) {
        return false;
    }
    for (int b = 0; b < blocks; b++) {
        owned[b] = first + b;
        solver->block_patch[first + b] = solver->patch_count;
    }
    cs_patch *patch = &solver->patches[solver->patch_count++];
    *patch = (cs_patch){.body = cut->body, .block_count = blocks, .blocks = owned};
    const bool is_tile = cut->order.tile && lay_out_tile(cut, nodes, count, patch);
    if (cut->order.is_compact) {
        int ends[CS_LARGEST_PATCH];
        cs_bisect_into_parts(NULL, &cut->by_place, nodes, count, 2 * CS_BATCH, ends);
    }
    for (int i = 0; i < count && !is_tile; i++) {
        cut->slot_of[nodes[i]] =
            first * CS_BATCH + (cut->order.is_compact ? i : i % blocks * CS_BATCH + i / blocks);
    }
    solver->stage_has[0][CS_BENDING] |= is_tile;
    solver->stage_has[0][CS_MEMBRANE] |= is_tile; /* for triangles that leave it */
    solver->block_count += blocks;
    return true;
}

static bool add_patches(const cutter *cut, int *nodes, int count) {
    if (count <= CS_LARGEST_PATCH) {
        return add_patch(cut, nodes, count);
    }
    const int half = cs_bisect(&cut->by_place, nodes, count);
    return add_patches(cut, nodes, half) && add_patches(cut, nodes + half, count - half);
}

bool cs_layout_add_patches(cs_solver *solver, int body, int *nodes, int count, const cs_vec3 *place_of,
                           cs_slot_order order, int *slot_of) {
    cs_arena scratch = {0};
    const cutter cut = {solver, body, slot_of, cs_bisector_create(&scratch, place_of, count), order};
    const bool added = !scratch.failed && add_patches(&cut, nodes, count);
    cs_arena_release(&scratch);
    return added;
}

bool cs_layout_reserve_nodes(cs_solver *solver, int blocks) {
    cs_nodes *nodes = &solver->nodes;
    const ptrdiff_t slots = (ptrdiff_t)blocks * CS_BATCH;
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        if (!cs_reserve(solver->arena, nodes->arrays[i], slots)) {
            return false;
        }
    }
    return cs_reserve(solver->arena, solver->block_watches, blocks) &&
           cs_reserve(solver->arena, nodes->collision_group, slots) &&
           cs_reserve(solver->arena, nodes->passing, slots) &&
           cs_reserve(solver->arena, nodes->friction, slots) &&
           cs_reserve(solver->arena, nodes->tether_pin, slots) &&
           cs_reserve(solver->arena, nodes->stretch, slots);
}

float *cs_tile_weight(const cs_solver *solver, cs_element_kind kind, const int slots[3]) {
    const int first = cs_min_int(slots[0], cs_min_int(slots[1], slots[2])),
              last = cs_max_int(slots[0], cs_max_int(slots[1], slots[2]));
    const cs_tile tile = solver->patches[solver->block_patch[first / CS_BATCH]].tile;
    const int cell = first - tile.first_slot,
              middle = slots[0] - first + (slots[1] - last) + (slots[2] - first);
    if (tile.columns < 2 || last - first != tile.columns + 1 || last - tile.first_slot >= tile.count ||
        cell % tile.columns == tile.columns - 1 || (middle != 1 && middle != tile.columns)) {
        return NULL;
    }
    cs_cell_weights *weights = cs_cell_weights_at(&solver->nodes, tile, cell);
    return kind == CS_MEMBRANE ? &weights->area[middle != 1][cell % CS_BATCH]
           : tile.crush > 0    ? &weights->bending[middle != 1][cell % CS_BATCH]
                               : NULL;
}
