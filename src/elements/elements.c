#include "elements/elements.h"

#include "elements/fabric.h"
#include "elements/filling.h"
#include "elements/materials.h"
#include "elements/seam_bending.h"
#include "elements/tiles.h"

static const cs_element_kind TRIANGLE_KINDS[] = {
    CS_MEMBRANE, CS_VARIED_MEMBRANE, CS_BENDING, CS_QUICK_BENDING, CS_FACE, CS_WALL};

static bool has_kind(const cs_cloth *cloth, cs_element_kind kind) {
    const cs_cloth_def *def = cloth->def;
    switch (kind) {
    case CS_VARIED_MEMBRANE:
        return cloth->is_varied;
    case CS_QUICK_BENDING:
        return cloth->has_quick_bending;
    case CS_STICK:
        return def->sticks != NULL;
    case CS_SPRING:
        return def->springs != NULL;
    case CS_WALL:
        return def->pressure != NULL;
    case CS_FACE:
        return true;
    default:
        return cs_is_fabric(def);
    }
}

/* The corners, then the wings. Returns whether any edge is a hinge. */
static bool find_slots(const cs_surface *surface, int triangle, bool with_wings, int slots[CS_MAX_CORNERS]) {
    bool has_hinge = false;
    for (int k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
        const int wing = with_wings ? cs_fabric_wing(surface, corner) : corner;
        slots[k] = surface->slot_of[surface->corner_nodes[corner]];
        slots[3 + k] = surface->slot_of[surface->corner_nodes[wing]];
        has_hinge = has_hinge || wing != corner;
    }
    return has_hinge;
}

static void list_triangle(const cs_surface *surface, const cs_solver *solver, int triangle,
                          const cs_element_set *sets) {
    const cs_cloth *cloth = cs_cloth_at(surface, surface->corner_nodes[3 * triangle]);
    int slots[CS_MAX_CORNERS] = {0};
    const bool has_hinge =
        cs_takes_part(surface, triangle) && find_slots(surface, triangle, cs_is_fabric(cloth->def), slots);
    for (int i = 0; i < CS_COUNT(TRIANGLE_KINDS); i++) {
        const cs_element_kind kind = TRIANGLE_KINDS[i];
        const int corners = cs_corner_count(kind);
        const bool exists =
            cs_takes_part(surface, triangle) && has_kind(cloth, kind) &&
            (!cs_is_membrane(kind) || kind == cs_membrane_kind(surface, triangle)) &&
            (!cs_is_bending(kind) || (has_hinge && kind == cs_bending_kind(surface, triangle))) &&
            !cs_tiled_weight(solver, surface, kind, triangle);
        for (int k = 0; k < corners && sets[kind].count > 0; k++) {
            sets[kind].slots[(ptrdiff_t)triangle * corners + k] = exists ? slots[k] : -1;
        }
    }
}

static void list_link(const cs_surface *surface, int link, const cs_element_set *sets) {
    const int *nodes = surface->links.items[link].nodes;
    for (cs_element_kind kind = CS_STICK; kind <= CS_SPRING; kind++) {
        for (int end = 0; end < 2 && sets[kind].count > 0; end++) {
            sets[kind].slots[2 * link + end] =
                has_kind(cs_cloth_at(surface, nodes[0]), kind) ? surface->slot_of[nodes[end]] : -1;
        }
    }
}

enum { TRIANGLES_AT_ONCE = 1 << 14 };

/* Work on the triangles, which threads take a chunk at a time. */
typedef struct {
    const cs_surface *surface;
    cs_solver *solver;
    const cs_element_set *sets;
} shared_triangles;

static int chunk_count(const cs_surface *surface) {
    return (surface->triangle_count + TRIANGLES_AT_ONCE - 1) / TRIANGLES_AT_ONCE;
}

static int chunk_start(const cs_surface *surface, int chunk) {
    return cs_min_int(chunk * TRIANGLES_AT_ONCE, surface->triangle_count);
}

static void list_triangles(void *context, int chunk, int worker) {
    (void)worker;
    const shared_triangles *s = context;
    for (int t = chunk_start(s->surface, chunk); t < chunk_start(s->surface, chunk + 1); t++) {
        list_triangle(s->surface, s->solver, t, s->sets);
    }
}

static bool lay_out(cs_arena *scratch, const cs_surface *surface, cs_solver *solver, cs_pool *pool) {
    cs_element_set sets[CS_ELEMENT_KINDS];
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        int count = 0;
        for (int c = 0; c < surface->model->cloth_count; c++) {
            count = !has_kind(&surface->model->cloths[c], kind) ? count
                    : cs_is_link(kind)                          ? surface->links.count
                                                                : surface->triangle_count;
        }
        const int on_seams = kind == CS_BENDING ? surface->model->seams.hinges.count : 0;
        count += on_seams;
        sets[kind] =
            (cs_element_set){count, on_seams, cs_new(scratch, int, (ptrdiff_t)count *cs_corner_count(kind))};
    }
    if (scratch->failed) {
        return false;
    }
    cs_pool_share(pool, chunk_count(surface), list_triangles, &(shared_triangles){surface, solver, sets});
    for (int link = 0; link < surface->links.count; link++) {
        list_link(surface, link, sets);
    }
    for (int i = 0; i < sets[CS_BENDING].on_seams; i++) {
        cs_seam_hinge_slots(
            surface, i,
            &sets[CS_BENDING].slots[(ptrdiff_t)cs_seam_hinge_element(surface, i) * CS_MAX_CORNERS]);
    }
    return cs_layout_add_elements(solver, sets, pool);
}

static void fill_triangles(void *context, int chunk, int worker) {
    (void)worker;
    const cs_surface *surface = ((const shared_triangles *)context)->surface;
    cs_solver *solver = ((const shared_triangles *)context)->solver;
    const cs_cloth *cloth = NULL;
    cs_local_material most;
    for (int t = chunk_start(surface, chunk); t < chunk_start(surface, chunk + 1); t++) {
        if (!cloth || t >= cloth->triangles.end) {
            cloth = cs_cloth_at(surface, surface->corner_vertices[3 * t]);
            most = cs_material_range_of(cloth).most;
        }
        if (cs_takes_part(surface, t)) {
            cs_fill_triangle(surface, solver, cloth, &most, t);
        }
    }
}

bool cs_elements_create(const cs_surface *surface, cs_solver *solver, cs_pool *pool) {
    cs_arena scratch = {0};
    const bool laid = lay_out(&scratch, surface, solver, pool);
    cs_arena_release(&scratch);
    cs_fit_tiles(solver, surface->model, NULL);
    cs_pool_share(pool, laid ? chunk_count(surface) : 0, fill_triangles,
                  &(shared_triangles){surface, solver, NULL});
    for (int link = 0; laid && link < surface->links.count; link++) {
        cs_fill_link(surface, solver, link);
    }
    return laid;
}

/* A node with no triangle left stays where it is. A held force is shared out with the mass. */
void cs_elements_update_node(cs_surface *surface, cs_solver *solver, int node) {
    cs_solver_edit(solver);
    cs_nodes *nodes = &solver->nodes;
    const int slot = surface->slot_of[node];
    const double mass = surface->mass[node] = cs_surface_weigh(surface, node),
                 before = nodes->properties[slot].w;
    const cs_condition condition = surface->condition[node];
    const bool burns = condition.burn_stage != CS_UNBURNT && condition.burn_stage < CS_BURN_STAGES;
    solver->patches[cs_patch_of(surface, node)].stick_plan.is_current = false;
    nodes->offset[slot].w = mass > 0 && !condition.is_fixed ? (float)(1 / mass) : 0;
    nodes->properties[slot] =
        (cs_record){0, burns ? (float)(mass * cs_material_at(surface, node).burn.lift) : 0, 0, (float)mass};
    cs_fill_node_surface(surface, solver, node);
    if (mass < before) {
        cs_record_set(&nodes->slow_force[slot],
                      cs_scale(cs_record_vector(nodes->slow_force[slot]), mass / before));
    }
    if (mass == 0) {
        nodes->step[slot] = (cs_record){0, 0, 0, 0};
    }
}

void cs_elements_update_triangle(const cs_surface *surface, cs_solver *solver, int triangle) {
    const cs_cloth *cloth = cs_cloth_at(surface, surface->corner_nodes[3 * triangle]);
    const bool is_left = cs_takes_part(surface, triangle);
    int slots[CS_MAX_CORNERS] = {-1, -1, -1};
    bool is_added[CS_ELEMENT_KINDS] = {false};
    if (is_left) {
        find_slots(surface, triangle, cs_is_fabric(cloth->def), slots);
    }
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        is_added[kind] = cs_leave_tile(solver, surface, kind, triangle) && is_left &&
                         cs_element_add(solver, kind, triangle, slots);
    }
    if (is_left) {
        const cs_local_material most = cs_material_range_of(cloth).most;
        cs_fill_triangle(surface, solver, cloth, &most, triangle);
    }
    for (int i = 0; i < CS_COUNT(TRIANGLE_KINDS); i++) {
        const cs_element_kind kind = TRIANGLE_KINDS[i];
        if (is_added[kind]) {
            cs_element_prime(solver, kind, triangle);
        }
        if (has_kind(cloth, kind) && !is_left) {
            cs_element_remove(solver, kind, triangle);
        }
        for (int k = 0; has_kind(cloth, kind) && k < cs_corner_count(kind); k++) {
            cs_element_set_slot(solver, kind, triangle, k, slots[k]);
        }
    }
}

void cs_elements_update_seam_hinge(const cs_surface *surface, cs_solver *solver, int hinge_index,
                                   double strength) {
    int slots[CS_MAX_CORNERS];
    cs_fill_seam_hinge(surface, solver, hinge_index, strength);
    if (strength == 0) {
        return;
    }
    cs_seam_hinge_slots(surface, hinge_index, slots);
    for (int k = 0; k < CS_MAX_CORNERS; k++) {
        cs_element_set_slot(solver, CS_BENDING, cs_seam_hinge_element(surface, hinge_index), k, slots[k]);
    }
}

void cs_elements_update_link(const cs_surface *surface, cs_solver *solver, int link) {
    const int *nodes = surface->links.items[link].nodes;
    for (int end = 0; end < 2; end++) {
        cs_element_set_slot(solver, cs_link_kind(cs_cloth_at(surface, nodes[0])), link, end,
                            surface->slot_of[nodes[end]]);
    }
    cs_fill_link(surface, solver, link);
}

void cs_elements_remove_link(cs_surface *surface, cs_solver *solver, int link) {
    int *nodes = surface->links.items[link].nodes;
    cs_element_remove(solver, cs_link_kind(cs_cloth_at(surface, nodes[0])), link);
    nodes[0] = -1;
}
