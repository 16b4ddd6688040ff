/* Which patch owns each node, and the node's slot. */
#include "backend/layout.h"
#include "base/order.h"

#include <string.h>

/* One record a node of such a patch is 32 kB, a first-level cache. Larger patches have less border, which
 * costs gathers; smaller ones feed more threads. */
enum { LARGEST_PATCH = 2048 };

typedef struct {
    cs_state *state;
    int cloth;
    const cs_vec3 *place_of;
    int *slot_of;
    double *values;
    int *spare;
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

static int longest_axis(const cutter *cut, const int *nodes, int count) {
    cs_box bounds = cs_box_empty();
    for (int i = 0; i < count; i++) {
        bounds = cs_box_include(bounds, cut->place_of[nodes[i]]);
    }
    const cs_vec3 size = cs_sub(bounds.max, bounds.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Moves the nodes below the median of the longest axis to the front, keeping their order, and counts them.
 * Nodes that tie stay together, so a grid's patches are rectangles. */
static int bisect(const cutter *cut, int *nodes, int count) {
    const int axis = longest_axis(cut, nodes, count);
    for (int i = 0; i < count; i++) {
        cut->values[i] = cs_axis(cut->place_of[nodes[i]], axis);
    }
    const double median = cs_median(cut->values, count);
    int below = 0, above = 0;
    for (int i = 0; i < count; i++) {
        if (cs_axis(cut->place_of[nodes[i]], axis) < median) {
            nodes[below++] = nodes[i];
        } else {
            cut->spare[above++] = nodes[i];
        }
    }
    memcpy(nodes + below, cut->spare, (size_t)above * sizeof *nodes);
    return below >= count / 4 ? below : count / 2;
}

static bool add_patches(const cutter *cut, int *nodes, int count) {
    if (count <= LARGEST_PATCH) {
        return add_patch(cut, nodes, count);
    }
    const int half = bisect(cut, nodes, count);
    return add_patches(cut, nodes, half) && add_patches(cut, nodes + half, count - half);
}

bool cs_layout_add_patches(cs_state *state, int cloth, int *nodes, int count, const cs_vec3 *place_of,
                           int *slot_of) {
    cs_arena scratch = {0};
    const cutter cut = {
        state, cloth, place_of, slot_of, cs_new(&scratch, double, count), cs_new(&scratch, int, count)};
    const bool added = !scratch.failed && add_patches(&cut, nodes, count);
    cs_arena_release(&scratch);
    return added;
}

/* An array that no cloth uses is never touched, and takes no memory. */
bool cs_layout_reserve_nodes(cs_state *state) {
    cs_nodes *nodes = &state->nodes;
    cs_record **const arrays[] = {&nodes->anchor,     &nodes->offset,     &nodes->step, &nodes->force,
                                  &nodes->slow_force, &nodes->ahead,      &nodes->flow, &nodes->unprojected,
                                  &nodes->tether,     &nodes->tether_step};
    const int slots = state->block_count * CS_BATCH;
    for (int i = 0; i < CS_COUNT(arrays); i++) {
        if (!cs_reserve(state->arena, *arrays[i], slots)) {
            return false;
        }
    }
    return cs_reserve(state->arena, nodes->mooring, slots);
}
