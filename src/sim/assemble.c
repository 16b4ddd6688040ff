#include "base/order.h"
#include "base/sets.h"
#include "sim/elements.h"
#include "sim/fabric.h"
#include "sim/links.h"
#include "sim/panels.h"
#include "sim/world.h"

static bool prepare_cloth(cs_world *world, int index) {
    cs_cloth *cloth = &world->surface.cloths[index];
    const cs_sticks_def *sticks = cloth->def->sticks;
    cloth->has_bending_links = sticks && (sticks->bending > 0 || cs_timeline_sets(world, &sticks->bending));
    if (cs_is_fabric(cloth->def) ? (cloth->sliver_limit = cs_fabric_sliver_limit(&world->surface, cloth)) < 0
                                 : !cs_links_weave(&world->arena, &world->surface, cloth)) {
        return false;
    }
    world->parting.rips[index].last_parted = -INFINITY;
    if (cloth->def->tear || cs_timeline_divides(world, index)) {
        cs_make_divisible(world, index);
    } else {
        cs_clock_bound_cloth(world, index);
    }
    return !world->arena.failed;
}

/* Arrays by vertex. */
typedef struct {
    cs_vec3 *places;
    int *pieces, *keys;
} cutting_table;

/* A file's own order is kept unless most of its vertices lie far from the one before. */
static bool is_scattered(const cs_surface *s, const cs_cloth *cloth) {
    int leaps = 0;
    for (int v = cloth->vertices.first + 1; v < cloth->vertices.end && cloth->columns == 0; v++) {
        leaps += cs_distance(s->rest[v], s->rest[v - 1]) > 4 * cloth->spacing;
    }
    return leaps > (cloth->vertices.end - cloth->vertices.first) / 2;
}

/* Each piece of a cloth with pressure has patches of its own. */
static bool cut_cloth(cs_arena *scratch, cs_world *world, int index, cutting_table table) {
    cs_surface *s = &world->surface;
    const cs_cloth *cloth = &s->cloths[index];
    const int first = cloth->vertices.first, count = cloth->vertices.end - first;
    if (cloth->def->pressure) {
        cs_surface_find_pieces(s, cloth->triangles, table.pieces);
    }
    for (int i = 0; i < count; i++) {
        const int row = cloth->columns ? i / cloth->columns : 0;
        table.places[i] = cloth->columns ? (cs_vec3){i - row * cloth->columns, row, 0} : s->rest[first + i];
        table.keys[i] = !cs_is_node(s, first + i) ? -1
                        : cloth->def->pressure    ? cs_sets_leader(table.pieces, first + i) - first
                                                  : 0;
    }
    const bool needs_sorting = is_scattered(s, cloth);
    cs_panel pattern;
    const bool is_lattice = cs_is_lattice(s, cloth, &pattern);
    cs_buckets pieces;
    bool cut = cs_buckets_fill(scratch, table.keys, count, count, &pieces);
    for (int key = 0; cut && key < count; key++) {
        const int size = pieces.start[key + 1] - pieces.start[key], first_patch = world->state.patch_count;
        if (size > 0 && needs_sorting) {
            cs_sort_by_place(table.places, pieces.items + pieces.start[key], size);
        }
        if (size > 0) {
            cut = cs_layout_add_patches(&world->state, index, pieces.items + pieces.start[key], size,
                                        table.places, is_lattice ? &pattern : NULL, s->slot_of + first) &&
                  (!cloth->def->pressure || cs_pressure_add_chamber(world, index, first_patch));
        }
    }
    return cut;
}

static bool cut_patches(cs_world *world) {
    cs_surface *s = &world->surface;
    cs_arena scratch = {0};
    const cutting_table table = {cs_new(&scratch, cs_vec3, s->vertex_count),
                                 cs_new(&scratch, int, s->vertex_count),
                                 cs_new(&scratch, int, s->vertex_count)};
    bool cut = !scratch.failed;
    for (int c = 0; cut && c < s->cloth_count; c++) {
        cut = cut_cloth(&scratch, world, c, table);
    }
    cs_arena_release(&scratch);
    return cut && cs_balls_lay_out(world) && cs_scenery_lay_out(world) &&
           cs_layout_reserve_nodes(&world->state, world->state.block_count) &&
           cs_reserve(&world->arena, s->node_at, world->state.block_count * CS_BATCH);
}

static bool lay_out(cs_world *world) {
    const int cloths = world->surface.cloth_count,
              bodies = cs_body_of_collider(world, world->def->colliders.count);
    world->limits = cs_new(&world->arena, cs_cloth_limits, cloths);
    world->parting.rips = cs_new(&world->arena, cs_rip, cloths);
    world->state = (cs_state){.arena = &world->arena,
                              .cloth_count = bodies,
                              .cloths = cs_new(&world->arena, cs_cloth_constants, bodies)};
    bool laid = !world->arena.failed;
    for (int c = 0; laid && c < cloths; c++) {
        laid = prepare_cloth(world, c);
    }
    return laid && cs_obstacles_start(world) && cut_patches(world) && cs_winds_start(world);
}

static void place_nodes(cs_world *world) {
    cs_surface *s = &world->surface;
    cs_nodes *nodes = &world->state.nodes;
    for (int n = 0; n < s->vertex_count; n++) {
        if (cs_is_node(s, n)) {
            const int slot = s->slot_of[n];
            const cs_vec3 velocity = cs_cloth_at(s, n)->def->velocity;
            s->node_at[slot] = n;
            cs_node_place(nodes, slot, cs_start_position(s, n));
            cs_record_set(
                &nodes->step[slot],
                cs_scale(s->start ? cs_add(velocity, s->start_velocity[n]) : velocity, world->clock.h));
            cs_elements_update_node(world, n);
        }
    }
    cs_balls_place(world);
    cs_pins_place(world);
    for (int slot = 0; world->state.tick.is_planar && slot < world->state.block_count * CS_BATCH; slot++) {
        nodes->offset[slot].z = nodes->step[slot].z = 0;
    }
}

static cs_status read_textures(cs_world *world, cs_error *error) {
    const cs_surface *s = &world->surface;
    if (!(world->textures = cs_new(&world->arena, cs_texture, s->cloth_count))) {
        return cs_out_of_memory(error);
    }
    for (int c = 0; c < s->cloth_count; c++) {
        const cs_cloth *cloth = &s->cloths[c];
        CS_TRY(cs_texture_load(&world->arena, world->live, c, world->live->path, &world->textures[c], error));
        bool has_uvs = false;
        for (int t = cloth->triangles.first; t < cloth->triangles.end && !has_uvs; t++) {
            has_uvs = s->corner_uvs[3 * t] >= 0;
        }
        if (cloth->def->material.texture && !has_uvs) {
            return cs_refuse(error, "%s.material.texture: the mesh has no UVs (vt) to lay it on by",
                             cloth->place);
        }
    }
    return CS_OK;
}

/* First the meshes, and then all that cites their vertices. */
static cs_status read_input(cs_world *world, cs_error *error) {
    static cs_status (*const readers[])(cs_world *, cs_error *) = {
        read_textures, cs_pins_select, cs_seams_start, cs_timeline_start, cs_probes_start};
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    cs_mistakes_note(&found,
                     cs_surface_build(&world->arena, world->live, &world->surface, &world->warnings, &cause),
                     &cause);
    cs_mistakes_note(&found,
                     cs_figures_load(&world->arena, world->live, &world->figures, &world->warnings, &cause),
                     &cause);
    CS_TRY(found.status);
    for (int c = 0; c < world->surface.cloth_count; c++) {
        cs_mistakes_note(&found, cs_pressure_check(&world->surface, &world->surface.cloths[c], &cause),
                         &cause);
    }
    for (int i = 0; i < CS_COUNT(readers) && cs_mistakes_have_room(&found); i++) {
        cs_mistakes_note(&found, readers[i](world, &cause), &cause);
    }
    return found.status;
}

cs_status cs_world_assemble(cs_world *world, cs_options options, cs_error *error) {
    world->clock.now = 0 - world->def->solver.preroll;
    world->clock.frame = (int)floor(world->clock.now * world->def->fps + 1e-9);
    CS_TRY(read_input(world, error));
    if (!lay_out(world)) {
        return cs_out_of_memory(error);
    }
    CS_TRY(cs_cpu_start(&world->cpu, &world->state, options, error));
    CS_TRY(cs_elements_create(world) && cs_contact_start(&world->contact, &world->cpu)
               ? cs_clock_plan(world, error)
               : cs_out_of_memory(error));
    place_nodes(world);
    cs_tethers_start(world);
    cs_pressure_start(world);
    cs_cpu_prime(&world->cpu);
    cs_examine_start(world);
    if (world->arena.failed || !cs_touching_start(world) || !cs_snapshot_create(world)) {
        return cs_out_of_memory(error);
    }
    cs_camera_frame_scene(world);
    if (options.backend != CS_BACKEND_CPU && options.backend != CS_BACKEND_OPENCL) {
        return cs_refuse(error, "backend: there is no back end %d", (int)options.backend);
    }
    return options.backend == CS_BACKEND_OPENCL
               ? cs_device_create(&world->state, &world->timing, options.device, &world->device, error)
               : CS_OK;
}
