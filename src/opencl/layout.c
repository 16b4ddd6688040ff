#include "opencl/layout.h"

#include <limits.h>
#include <string.h>

/* ---- Forces ---- */

enum { KINDS_IN_A_SUM = 4 }; /* at most: a shorter list ends in CS_ELEMENT_KINDS */

/* The rows of one kind's forces that make up what a corner of a batch adds to its nodes: those that were
 * handed on to it, and then its own. */
typedef struct {
    int count;
    int rows[CS_MAX_CORNERS];
} summed_rows;

static summed_rows rows_summed_in(const cs_group *group, cs_element_kind kind, int batch, int corner) {
    summed_rows sum = {0};
    if (cs_is_handed_on(kind, corner) && cs_batch_continues(group, kind, batch + 1)) {
        return sum;
    }
    for (; corner >= 0; batch--) {
        memmove(sum.rows + 1, sum.rows, (size_t)sum.count++ * sizeof *sum.rows);
        sum.rows[0] = batch * cs_corner_count(kind) + corner;
        corner = cs_batch_continues(group, kind, batch) ? cs_earlier_corner(kind, corner) : -1;
    }
    return sum;
}

/* `forces` is where the group's are in the scratch, which is never at 0. */
static void post_group(const cs_group *group, cs_element_kind kind, int forces, int *ends, int *lists) {
    const int corners = cs_corner_count(kind);
    for (int row = 0; row < group->batch_count * corners; row++) {
        const summed_rows sum = rows_summed_in(group, kind, row / corners, row % corners);
        for (int l = 0; l < CS_BATCH; l++) {
            int *end = &ends[cs_gather_index(group->slots[row][l])];
            for (int i = 0; lists && i < sum.count; i++) {
                lists[*end + i] = (i + 1 < sum.count ? -1 : 1) * (forces + 3 * CS_BATCH * sum.rows[i] + l);
            }
            *end += sum.count;
        }
    }
}

/* With no `lists`, it only counts. The order is the processor's: by stage, kind, batch, corner and lane. */
static void post_forces(const cs_solver *solver, const cs_device_map *map,
                        const cs_element_kind kinds[KINDS_IN_A_SUM], int *ends, int *lists) {
    int rows[KINDS_IN_A_SUM] = {0};
    for (int stage = 0; stage < CS_STAGES; stage++) {
        for (int k = 0; k < KINDS_IN_A_SUM && kinds[k] != CS_ELEMENT_KINDS; k++) {
            for (const cs_patch *patch = solver->patches; patch < solver->patches + solver->patch_count;
                 patch++) {
                const cs_group *group = &patch->groups[kinds[k]][stage];
                if (solver->bodies[patch->body].has[kinds[k]]) {
                    post_group(group, kinds[k], map->groups[kinds[k]].forces + 3 * CS_BATCH * rows[k], ends,
                               lists);
                }
                rows[k] += group->batch_count * cs_corner_count(kinds[k]);
            }
        }
    }
}

/* The lists follow patch by patch, so a vertex that splits moves only those of its own. */
static int list_forces(cs_arena *arena, const cs_solver *solver, const cs_device_map *map,
                       const cs_element_kind kinds[KINDS_IN_A_SUM], cs_indices *out) {
    const int starts = cs_add_ints(arena, out, NULL, cs_gather_index(map->slot_room));
    if (arena->failed) {
        return -1;
    }
    int *ends = out->items + starts + 1, end = out->count;
    post_forces(solver, map, kinds, ends, NULL);
    for (const cs_patch *patch = solver->patches; patch < solver->patches + solver->patch_count; patch++) {
        for (int b = 0; b < patch->block_count; b++) {
            int *own = ends + cs_gather_index(patch->blocks[b] * CS_BATCH);
            own[-1] = end;
            for (int i = 0; i < CS_BATCH; i++) {
                const int count = own[i];
                own[i] = end;
                end += count;
            }
        }
    }
    const int total = end - out->count;
    cs_add_ints(arena, out, NULL, total);
    if (!arena->failed) {
        post_forces(solver, map, kinds, out->items + starts + 1, out->items);
    }
    return total > 0 ? starts : -1;
}

/* ---- The whole ---- */

static void add_group(cs_arena *arena, const cs_solver *solver, cs_element_kind kind, cs_device_group *where,
                      cs_indices *out) {
    where->runs = out->count;
    CS_FOR_EACH_GROUP(group, patch, solver, kind) {
        cs_add_ints(arena, out, group->runs, group->batch_count * cs_corner_count(kind));
    }
    where->slots = out->count;
    CS_FOR_EACH_GROUP(group, patch, solver, kind) {
        cs_add_ints(arena, out, (const int *)group->slots,
                    group->batch_count * cs_corner_count(kind) * CS_BATCH);
    }
    where->bodies = out->count;
    CS_FOR_EACH_GROUP(group, patch, solver, kind) {
        for (int batch = 0; batch < group->batch_count; batch++) {
            cs_append(arena, *out, patch->body);
        }
    }
}

/* There are never more indices than floats of scratch, and as many again as of batches. */
static bool place_floats(const cs_solver *solver, cs_device_layout *layout) {
    cs_device_map *map = &layout->map;
    map->overstrained = 0;
    map->stretch = CS_BATCH;
    map->lane_sums = map->stretch + map->slot_room;
    map->peaks = map->lane_sums + solver->patch_count * 2 * CS_BATCH;
    layout->scratch_floats =
        (size_t)map->peaks + (size_t)(solver->body_count * CS_PEAKS / CS_BATCH + 1) * CS_BATCH;
    map->cells = -1;
    for (int p = 0; p < solver->patch_count && map->cells < 0; p++) {
        if (solver->patches[p].tile.columns > 0) {
            map->cells = (int)layout->scratch_floats + CS_PLANE_MARGIN;
            map->plane_length = map->slot_room + 2 * CS_PLANE_MARGIN;
            layout->scratch_floats += (size_t)map->plane_length * CS_CELL_PLANES;
        }
    }
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        cs_device_group *where = &map->groups[kind];
        CS_FOR_EACH_GROUP(group, patch, solver, kind) {
            where->batch_count += group->batch_count;
        }
        where->batches = (int)layout->batch_floats;
        where->forces = (int)layout->scratch_floats;
        layout->batch_floats += (size_t)where->batch_count * cs_batch_size(kind) / sizeof(float);
        layout->scratch_floats +=
            kind == CS_STICK ? 0 : (size_t)where->batch_count * (size_t)cs_corner_count(kind) * 3 * CS_BATCH;
    }
    return layout->batch_floats + layout->scratch_floats < INT_MAX;
}

bool cs_lay_out_device(cs_arena *arena, const cs_solver *solver, cs_device_layout *layout,
                       cs_indices *indices) {
    static const cs_element_kind summed[CS_GATHERED_SUMS][KINDS_IN_A_SUM] = {
        {CS_MEMBRANE, CS_VARIED_MEMBRANE, CS_SPRING, CS_QUICK_BENDING},
        {CS_FACE, CS_BENDING, CS_ELEMENT_KINDS},
        {CS_WALL, CS_ELEMENT_KINDS}};
    const int slots = solver->block_count * CS_BATCH, room = layout->map.slot_room;
    *layout = (cs_device_layout){.map = {.slot_count = slots, .patch_count = solver->patch_count}};
    layout->map.slot_room = slots <= room ? room
                            : room == 0   ? slots
                                          : slots + (solver->block_count / 8 + 4) * CS_BATCH;
    cs_device_map *map = &layout->map;
    if (!place_floats(solver, layout)) {
        return false;
    }
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        add_group(arena, solver, kind, &map->groups[kind], indices);
    }
    const int spare_blocks = map->slot_room / CS_BATCH - solver->block_count;
    map->block_patch = cs_add_ints(arena, indices, solver->block_patch, solver->block_count);
    cs_add_ints(arena, indices, NULL, spare_blocks);
    map->tether_pin = cs_add_ints(arena, indices, solver->nodes.tether_pin, map->slot_count);
    cs_add_ints(arena, indices, NULL, spare_blocks * CS_BATCH);
    map->blocks = indices->count;
    for (int p = 0; p < solver->patch_count; p++) {
        cs_add_ints(arena, indices, solver->patches[p].blocks, solver->patches[p].block_count);
    }
    cs_add_ints(arena, indices, NULL, spare_blocks);
    for (int sum = 0; sum < CS_GATHERED_SUMS; sum++) {
        map->gathers[sum] = list_forces(arena, solver, map, summed[sum], indices);
    }
    cs_level_sticks(arena, solver, layout->stick_lists, layout->stick_list_counts, indices);
    cs_add_ints(arena, indices, NULL, -indices->count & 3); /* to a whole number of records */
    return true;
}

static void copy_batches(const cs_solver *solver, char *joined, bool is_joining) {
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        CS_FOR_EACH_GROUP(group, patch, solver, kind) {
            const size_t size = (size_t)group->batch_count * cs_batch_size(kind);
            if (size > 0) {
                memcpy(is_joining ? joined : group->batches, is_joining ? group->batches : joined, size);
                joined += size;
            }
        }
    }
}

char *cs_join_batches(cs_arena *arena, const cs_solver *solver, const cs_device_layout *layout) {
    char *joined = (char *)cs_new(arena, float, (ptrdiff_t)layout->batch_floats);
    if (joined) {
        copy_batches(solver, joined, true);
    }
    return joined;
}

void cs_part_batches(const cs_solver *solver, char *joined) {
    copy_batches(solver, joined, false);
}

/* ---- A tick ---- */

/* Returns where they start. */
static int add_items(cs_buffer *out, const void *items, int count, size_t size) {
    static const char padding[16];
    cs_buffer_add(out, padding, -out->size % sizeof padding);
    const int start = (int)out->size;
    cs_buffer_add(out, items, (size_t)count * size);
    return start;
}

/* Returns their size. They start as zeros, and come back when the tick ends. */
static size_t place_tallies(const cs_solver *solver, cs_device_map *map, int start) {
    if (!solver->tallies.nodes) {
        map->node_tallies = 0;
        return 0;
    }
    map->node_tallies = start;
    map->stitch_tallies = start + cs_node_tallies_length(solver) * (int)sizeof(cs_record);
    map->contact_tallies = map->stitch_tallies + solver->stitch_count * (int)sizeof(cs_record);
    return (size_t)(map->contact_tallies - start) +
           (size_t)solver->contact_batch_count * sizeof(cs_contact_tally);
}

size_t cs_pack_tick(const cs_solver *solver, const cs_contact_plan *plan, cs_device_map *map,
                    cs_buffer *out) {
    const cs_tick *tick = &solver->tick;
    out->size = 0;
    map->tick = *tick;
    cs_buffer_add(out, map, sizeof *map);
    map->bodies = add_items(out, solver->bodies, solver->body_count, sizeof *solver->bodies);
    map->chambers = add_items(out, solver->chambers, solver->chamber_count, sizeof *solver->chambers);
    map->winds = add_items(out, tick->winds, tick->wind_count, sizeof *tick->winds);
    map->obstacles =
        add_items(out, tick->obstacles, tick->obstacle_count * tick->substeps, sizeof *tick->obstacles);
    map->knots = add_items(out, tick->knots, tick->knot_count, sizeof *tick->knots);
    map->contacts = add_items(out, solver->contacts, solver->contact_batch_count, sizeof *solver->contacts);
    map->stitches = add_items(out, solver->stitches, solver->stitch_count, sizeof *solver->stitches);
    map->levels = add_items(out, plan->levels.items, plan->levels.count, sizeof *plan->levels.items);
    map->stitch_order = add_items(out, plan->stitches.items, plan->stitches.count, sizeof(int));
    map->patches = add_items(out, NULL, 0, 0);
    for (int p = 0, blocks = 0; p < solver->patch_count; blocks += solver->patches[p++].block_count) {
        const cs_patch *patch = &solver->patches[p];
        const cs_device_patch packed = {patch->body,
                                        patch->chamber,
                                        blocks,
                                        patch->block_count,
                                        .is_pulled = patch->is_pulled,
                                        .has_contacts = patch->has_contacts,
                                        .tile = patch->tile};
        cs_buffer_add(out, &packed, sizeof packed);
    }
    const size_t zeros = place_tallies(solver, map, add_items(out, NULL, 0, 0));
    if (!out->arena->failed) {
        memcpy(out->data, map, sizeof *map);
    }
    return zeros;
}
