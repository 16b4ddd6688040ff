#include "sim/elements.h"

#include "sim/fabric.h"
#include "sim/panels.h"
#include "sim/world.h"

static const cs_element_kind TRIANGLE_KINDS[] = {CS_MEMBRANE, CS_BENDING, CS_FACE, CS_WALL};

static bool has_kind(const cs_cloth_def *def, cs_element_kind kind) {
    switch (kind) {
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
static bool find_slots(const cs_surface *s, int triangle, bool with_wings, int slots[CS_MAX_CORNERS]) {
    bool has_hinge = false;
    for (int k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
        const int wing = with_wings ? cs_fabric_wing(s, corner) : corner;
        slots[k] = s->slot_of[s->corner_nodes[corner]];
        slots[3 + k] = s->slot_of[s->corner_nodes[wing]];
        has_hinge = has_hinge || wing != corner;
    }
    return has_hinge;
}

static void list_triangle(const cs_world *world, int triangle, const cs_element_set *sets) {
    const cs_surface *s = &world->surface;
    const cs_cloth_def *def = cs_cloth_at(s, s->corner_nodes[3 * triangle])->def;
    int slots[CS_MAX_CORNERS] = {0};
    const bool has_hinge = cs_takes_part(s, triangle) && find_slots(s, triangle, cs_is_fabric(def), slots);
    for (int i = 0; i < CS_COUNT(TRIANGLE_KINDS); i++) {
        const cs_element_kind kind = TRIANGLE_KINDS[i];
        const int corners = cs_corner_count(kind);
        const bool exists = cs_takes_part(s, triangle) && has_kind(def, kind) &&
                            (kind != CS_BENDING || has_hinge) &&
                            !cs_woven_weight(&world->state, s, kind, triangle);
        for (int k = 0; k < corners && sets[kind].count > 0; k++) {
            sets[kind].slots[(ptrdiff_t)triangle * corners + k] = exists ? slots[k] : -1;
        }
    }
}

static void list_link(const cs_surface *s, int link, const cs_element_set *sets) {
    const int *nodes = s->links.items[link].nodes;
    for (cs_element_kind kind = CS_STICK; kind <= CS_SPRING; kind++) {
        for (int end = 0; end < 2 && sets[kind].count > 0; end++) {
            sets[kind].slots[2 * link + end] =
                has_kind(cs_cloth_at(s, nodes[0])->def, kind) ? s->slot_of[nodes[end]] : -1;
        }
    }
}

static bool lay_out(cs_arena *scratch, cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_element_set sets[CS_ELEMENT_KINDS];
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        int count = 0;
        for (int c = 0; c < s->cloth_count; c++) {
            count = !has_kind(s->cloths[c].def, kind) ? count
                    : cs_is_link(kind)                ? s->links.count
                                                      : s->triangle_count;
        }
        sets[kind] = (cs_element_set){count, cs_new(scratch, int, (ptrdiff_t)count *cs_corner_count(kind))};
    }
    if (scratch->failed) {
        return false;
    }
    for (int t = 0; t < s->triangle_count; t++) {
        list_triangle(world, t, sets);
    }
    for (int link = 0; link < s->links.count; link++) {
        list_link(s, link, sets);
    }
    return cs_layout_add_elements(&world->state, sets);
}

static void fill_triangle(cs_world *world, const cs_cloth *cloth, int triangle) {
    const cs_surface *s = &world->surface;
    const int *nodes = cs_triangle_nodes(s, triangle);
    int l;
    cs_face_batch *face = cs_element_batch(&world->state, CS_FACE, triangle, &l);
    face->area[l] = (float)s->area[triangle];
    for (int k = 0; k < 3; k++) {
        const float length = s->edge_length[3 * triangle + k];
        face->over_length[k][l] = length > 0 ? 1 / length : 0;
    }
    if (cloth->def->pressure) {
        cs_wall_batch *wall = cs_element_batch(&world->state, CS_WALL, triangle, &l);
        wall->outward[l] = s->outward[triangle];
    }
    if (cs_is_fabric(cloth->def)) {
        const double strength =
            (cs_strength_at(s, nodes[0]) + cs_strength_at(s, nodes[1]) + cs_strength_at(s, nodes[2])) / 3;
        cs_fabric_fill(&world->state, s, cloth, triangle, strength);
    }
}

/* 0 at the top and 1 at the bottom. */
static double depth_of(const cs_surface *s, const cs_cloth *cloth, int node) {
    if (cloth->rows > 0) {
        const int row = (s->source[node] - cloth->vertices.first) / cloth->columns;
        return (double)row / (cloth->rows - 1);
    }
    const double height = cloth->bounds.max.y - cloth->bounds.min.y;
    return height > 1e-3 * cloth->spacing ? (cloth->bounds.max.y - s->rest[node].y) / height : 0.5;
}

static void fill_link(cs_world *world, int index) {
    const cs_surface *s = &world->surface;
    const cs_link link = s->links.items[index];
    const cs_cloth *cloth = cs_cloth_at(s, link.nodes[0]);
    const double strength = (cs_strength_at(s, link.nodes[0]) + cs_strength_at(s, link.nodes[1])) / 2;
    int l;
    if (cloth->def->sticks) {
        cs_stick_batch *batch = cs_element_batch(&world->state, CS_STICK, index, &l);
        batch->rest[l] = link.rest;
        batch->strength[l] = (float)(link.is_bending ? -strength : strength);
    } else {
        cs_spring_batch *batch = cs_element_batch(&world->state, CS_SPRING, index, &l);
        batch->rest[l] = link.rest;
        batch->down[l] = (float)((depth_of(s, cloth, link.nodes[0]) + depth_of(s, cloth, link.nodes[1])) / 2);
        batch->strength[l] = (float)(strength * link.portion);
    }
}

enum { FILLED_AT_ONCE = 1 << 14 };

static void fill_triangles(void *context, int item, int worker) {
    (void)worker;
    cs_world *world = context;
    const cs_surface *s = &world->surface;
    for (int t = item * FILLED_AT_ONCE; t < cs_min_int((item + 1) * FILLED_AT_ONCE, s->triangle_count); t++) {
        if (cs_takes_part(s, t)) {
            fill_triangle(world, cs_cloth_at(s, s->corner_nodes[3 * t]), t);
        }
    }
}

bool cs_elements_create(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_arena scratch = {0};
    const bool laid = lay_out(&scratch, world);
    cs_arena_release(&scratch);
    cs_pool_share(world->cpu.pool, laid ? (s->triangle_count + FILLED_AT_ONCE - 1) / FILLED_AT_ONCE : 0,
                  fill_triangles, world);
    for (int link = 0; laid && link < s->links.count; link++) {
        fill_link(world, link);
    }
    return laid;
}

/* A node with no triangle left stays where it is. A held force is shared out with the mass. */
void cs_elements_update_node(cs_world *world, int node) {
    cs_state_edit(&world->state);
    cs_surface *s = &world->surface;
    cs_nodes *nodes = &world->state.nodes;
    const int slot = s->slot_of[node];
    const double mass = s->mass[node] = cs_surface_weigh(s, node), before = nodes->body[slot].w;
    const cs_condition condition = s->condition[node];
    const bool burns = condition.burn_stage != CS_UNBURNT && condition.burn_stage < CS_BURN_STAGES;
    cs_patch_at(world, node)->stick_plan.is_current = false;
    nodes->offset[slot].w = mass > 0 && !condition.is_fixed ? (float)(1 / mass) : 0;
    nodes->body[slot] =
        (cs_record){0, burns ? (float)(mass * cs_cloth_at(s, node)->def->burn.lift) : 0, 0, (float)mass};
    if (mass < before) {
        cs_record_set(&nodes->slow_force[slot],
                      cs_scale(cs_record_vector(nodes->slow_force[slot]), mass / before));
    }
    if (mass == 0) {
        nodes->step[slot] = (cs_record){0, 0, 0, 0};
    }
}

void cs_elements_update_triangle(cs_world *world, int triangle) {
    const cs_surface *s = &world->surface;
    const cs_cloth *cloth = cs_cloth_at(s, s->corner_nodes[3 * triangle]);
    const bool is_left = cs_takes_part(s, triangle);
    int slots[CS_MAX_CORNERS] = {-1, -1, -1};
    bool is_added[CS_ELEMENT_KINDS] = {false};
    if (is_left) {
        find_slots(s, triangle, cs_is_fabric(cloth->def), slots);
    }
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        is_added[kind] = cs_unweave(&world->state, s, kind, triangle) && is_left &&
                         cs_element_add(&world->state, kind, triangle, slots);
    }
    if (is_left) {
        fill_triangle(world, cloth, triangle);
    }
    for (int i = 0; i < CS_COUNT(TRIANGLE_KINDS); i++) {
        const cs_element_kind kind = TRIANGLE_KINDS[i];
        if (is_added[kind]) {
            cs_element_prime(&world->state, kind, triangle);
        }
        if (has_kind(cloth->def, kind) && !is_left) {
            cs_element_remove(&world->state, kind, triangle);
        }
        for (int k = 0; has_kind(cloth->def, kind) && k < cs_corner_count(kind); k++) {
            cs_element_set_slot(&world->state, kind, triangle, k, slots[k]);
        }
    }
    cs_contact_change_facet(&world->contact, triangle, cs_facet_of(s, triangle));
}

void cs_elements_update_link(cs_world *world, int link) {
    const cs_surface *s = &world->surface;
    const int *nodes = s->links.items[link].nodes;
    for (int end = 0; end < 2; end++) {
        cs_element_set_slot(&world->state, cs_link_kind(cs_cloth_at(s, nodes[0])), link, end,
                            s->slot_of[nodes[end]]);
    }
    fill_link(world, link);
}

void cs_elements_remove_link(cs_world *world, int link) {
    int *nodes = world->surface.links.items[link].nodes;
    cs_element_remove(&world->state, cs_link_kind(cs_cloth_at(&world->surface, nodes[0])), link);
    nodes[0] = -1;
}
