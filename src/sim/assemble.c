#include "backend/layout.h"
#include "mesh/topology.h"
#include "sim/fabric.h"
#include "sim/links.h"
#include "sim/world.h"

static bool prepare_cloth(cs_world *world, int index) {
    cs_cloth *cloth = &world->surface.cloths[index];
    const cs_sticks_def *sticks = cloth->def->sticks;
    cs_cloth_limits *limits = &world->limits[index];
    if (sticks) {
        return cs_links_weave(&world->arena, &world->surface, cloth, (cs_weave)sticks->weave,
                              sticks->bending > 0);
    }
    limits->sliver_limit = cs_fabric_sliver_limit(&world->surface, cloth);
    return limits->sliver_limit >= 0 &&
           cs_fabric_bound_vibration(&world->surface, cloth, limits->sliver_limit,
                                     cs_clock_slow_enough(&cloth->def->material), &limits->vibration);
}

static bool cut_patches(cs_arena *scratch, cs_world *world) {
    cs_surface *s = &world->surface;
    int *nodes = cs_new(scratch, int, s->vertex_count);
    cs_vec3 *places = cs_new(scratch, cs_vec3, s->vertex_count);
    bool cut = !scratch->failed;
    for (int c = 0; cut && c < s->cloth_count; c++) {
        const cs_cloth *cloth = &s->cloths[c];
        int count = 0;
        for (int v = cloth->vertices.first, index = 0; v < cloth->vertices.end; v++, index++) {
            const int row = cloth->columns ? index / cloth->columns : 0;
            places[v] = cloth->columns ? (cs_vec3){index - row * cloth->columns, row, 0} : s->rest[v];
            if (cs_is_node(s, v)) {
                nodes[count++] = v;
            }
        }
        cut = cs_layout_add_patches(&world->state, c, nodes, count, places, s->slot_of);
    }
    return cut && cs_layout_reserve_nodes(&world->state);
}

/* Element t of each kind but the sticks is triangle t's. */
static void list_triangle(const cs_surface *s, int t, const cs_element_set *sets) {
    const int *nodes = cs_triangle_nodes(s, t);
    const bool takes_part = !cs_is_collapsed(nodes),
               is_fabric = !s->cloths[s->cloth_of[nodes[0]]].def->sticks;
    int *bending = &sets[CS_BENDING].slots[6 * (ptrdiff_t)t];
    bool has_hinge = false;
    for (int k = 0; k < 3; k++) {
        const int slot = takes_part ? s->slot_of[nodes[k]] : -1;
        sets[CS_FACE].slots[3 * t + k] = slot;
        sets[CS_MEMBRANE].slots[3 * t + k] = bending[k] = is_fabric ? slot : -1;
        if (takes_part && is_fabric) {
            bending[3 + k] = s->slot_of[cs_fabric_wing(s, 3 * t + k)];
            has_hinge = has_hinge || bending[3 + k] != slot;
        }
    }
    bending[0] = has_hinge ? bending[0] : -1;
}

static bool batch_elements(cs_arena *scratch, cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_element_set sets[CS_ELEMENT_KINDS];
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        const int count = kind == CS_STICK ? s->link_count : s->triangle_count;
        sets[kind] = (cs_element_set){count, cs_new(scratch, int, (ptrdiff_t)count *cs_corner_count(kind))};
    }
    if (scratch->failed) {
        return false;
    }
    for (int t = 0; t < s->triangle_count; t++) {
        list_triangle(s, t, sets);
    }
    for (int end = 0; end < 2 * s->link_count; end++) {
        sets[CS_STICK].slots[end] = s->slot_of[s->links[end / 2].nodes[end % 2]];
    }
    return cs_layout_add_elements(&world->state, sets);
}

static void fill_triangles(cs_world *world, int index) {
    const cs_surface *s = &world->surface;
    const cs_cloth *cloth = &s->cloths[index];
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        int l;
        cs_face_batch *face = cs_element_batch(&world->state, CS_FACE, t, &l);
        if (face) {
            face->area[l] = (float)s->area[t];
        }
        if (face && !cloth->def->sticks) {
            cs_fabric_fill(&world->state, s, cloth, t, world->limits[index].sliver_limit);
        }
    }
}

static bool lay_out(cs_world *world) {
    const int cloths = world->surface.cloth_count;
    world->limits = cs_new(&world->arena, cs_cloth_limits, cloths);
    world->state = (cs_state){.arena = &world->arena,
                              .cloth_count = cloths,
                              .cloths = cs_new(&world->arena, cs_cloth_constants, cloths)};
    bool laid = !world->arena.failed;
    for (int c = 0; laid && c < cloths; c++) {
        laid = prepare_cloth(world, c);
    }
    cs_arena scratch = {0};
    laid = laid && cut_patches(&scratch, world);
    cs_arena_release(&scratch);
    laid = laid && batch_elements(&scratch, world);
    cs_arena_release(&scratch);
    for (int c = 0; laid && c < cloths; c++) {
        fill_triangles(world, c);
    }
    return laid && cs_sticks_prepare(world);
}

static void place_nodes(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_nodes *nodes = &world->state.nodes;
    for (int n = 0; n < s->vertex_count; n++) {
        if (cs_is_node(s, n)) {
            const int slot = s->slot_of[n];
            cs_node_place(nodes, slot, s->rest[n]);
            nodes->offset[slot].w = (float)(1 / s->mass[n]);
            cs_record_set(&nodes->step[slot],
                          cs_scale(s->cloths[s->cloth_of[n]].def->velocity, world->clock.h));
        }
    }
}

static bool prepare_colliders(cs_world *world) {
    const int count = world->def->colliders.count;
    world->solids = cs_new(&world->arena, cs_solid, count);
    world->state.tick.obstacle_count = count;
    world->state.tick.obstacles = cs_new(&world->arena, cs_obstacle, (ptrdiff_t)count * CS_LONGEST_TICK);
    for (int i = 0; world->solids && i < count; i++) {
        world->solids[i] = cs_solid_of(&world->def->colliders.items[i]);
    }
    return !world->arena.failed;
}

cs_status cs_world_assemble(cs_world *world, cs_options options, cs_error *error) {
    CS_TRY(cs_surface_build(&world->arena, world->scene, &world->surface, &world->warnings, error));
    CS_TRY(cs_pins_select(world, error));
    if (!lay_out(world) || !prepare_colliders(world)) {
        return cs_out_of_memory(error);
    }
    CS_TRY(cs_clock_plan(world, error));
    place_nodes(world);
    cs_pins_hold(world);
    CS_TRY(cs_cpu_start(&world->cpu, &world->state, options, error));
    cs_cpu_prime(&world->cpu);
    if (!cs_snapshot_create(world)) {
        return cs_out_of_memory(error);
    }
    cs_camera_frame_scene(world);
    return CS_OK;
}
