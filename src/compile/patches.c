#include "compile/patches.h"

#include "backend/layout.h"
#include "base/order.h"
#include "base/sets.h"
#include "compile/pressure.h"
#include "elements/tiles.h"

/* Arrays by vertex. */
typedef struct {
    cs_vec3 *places;
    int *pieces, *keys;
} cutting_table;

/* A file's own order is kept unless most of its vertices lie far from the one before. */
static bool is_scattered(const cs_surface *surface, const cs_cloth *cloth) {
    int leaps = 0;
    for (int v = cloth->vertices.first + 1; v < cloth->vertices.end && cloth->columns == 0; v++) {
        leaps += cs_distance(surface->rest[v], surface->rest[v - 1]) > 4 * cloth->spacing;
    }
    return leaps > (cloth->vertices.end - cloth->vertices.first) / 2;
}

/* Each piece of a cloth with pressure has patches of its own. */
static bool cut_cloth(cs_arena *scratch, cs_model *model, cs_surface *surface, cs_solver *solver, int index,
                      cutting_table table) {
    const cs_cloth *cloth = &model->cloths[index];
    const int first = cloth->vertices.first, count = cloth->vertices.end - first;
    if (cloth->def->pressure) {
        cs_surface_find_pieces(surface, cloth->triangles, table.pieces);
    }
    for (int i = 0; i < count; i++) {
        const int row = cloth->columns ? i / cloth->columns : 0;
        table.places[i] =
            cloth->columns ? (cs_vec3){i - row * cloth->columns, row, 0} : surface->rest[first + i];
        table.keys[i] = !cs_is_node(surface, first + i) ? -1
                        : cloth->def->pressure          ? cs_sets_leader(table.pieces, first + i) - first
                                                        : 0;
    }
    cs_tile tile;
    const cs_slot_order order = {cs_can_be_tiled(surface, cloth, &tile) ? &tile : NULL,
                                 cloth->columns == 0 && cs_is_fabric(cloth->def)};
    const bool needs_sorting = !order.is_compact && is_scattered(surface, cloth);
    cs_buckets pieces;
    bool cut = cs_buckets_fill(scratch, table.keys, count, count, &pieces);
    for (int key = 0; cut && key < count; key++) {
        const int size = pieces.start[key + 1] - pieces.start[key], first_patch = solver->patch_count;
        if (size > 0 && needs_sorting) {
            cs_sort_by_place(table.places, pieces.items + pieces.start[key], size);
        }
        if (size > 0) {
            cut = cs_layout_add_patches(solver, index, pieces.items + pieces.start[key], size, table.places,
                                        order, surface->slot_of + first) &&
                  (!cloth->def->pressure ||
                   cs_pressure_add_chamber(model, surface, solver, first + key, first_patch));
        }
    }
    return cut;
}

bool cs_cloths_lay_out(cs_model *model, cs_surface *surface, cs_solver *solver) {
    cs_arena scratch = {0};
    const cutting_table table = {cs_new(&scratch, cs_vec3, surface->vertex_count),
                                 cs_new(&scratch, int, surface->vertex_count),
                                 cs_new(&scratch, int, surface->vertex_count)};
    bool cut = !scratch.failed;
    for (int c = 0; cut && c < model->cloth_count; c++) {
        cut = cut_cloth(&scratch, model, surface, solver, c, table);
    }
    cs_arena_release(&scratch);
    return cut;
}
