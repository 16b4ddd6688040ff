#include "backend/layout.h"
#include "scene/motion.h"
#include "sim/world.h"

static int vertex_at(cs_mesh *mesh, cs_vec3 point) {
    int known = 0;
    while (known < mesh->vertex_count && cs_distance(mesh->positions[known], point) > 0) {
        known++;
    }
    mesh->positions[known] = point;
    mesh->vertex_count += known == mesh->vertex_count;
    return known;
}

static void add_triangle(cs_mesh *mesh, cs_vec3 a, cs_vec3 b, cs_vec3 c) {
    int *corners = &mesh->corners[3 * mesh->triangle_count++];
    corners[0] = vertex_at(mesh, a);
    corners[1] = vertex_at(mesh, b);
    corners[2] = vertex_at(mesh, c);
}

/* A plane has no triangle: cloth is in front of it if all its vertices are. */
static cs_figure figure_of_solid(cs_arena *arena, const cs_solid *solid) {
    cs_mesh mesh = {.positions = cs_new(arena, cs_vec3, 4 * CS_MAX_SOLID_FACES),
                    .corners = cs_new(arena, int, 6 * CS_MAX_SOLID_FACES)};
    if (solid->face_count == 0 && !arena->failed) {
        add_triangle(&mesh, solid->origin, cs_add(solid->origin, solid->axis),
                     cs_add(solid->origin, solid->axis));
    }
    for (const cs_solid_face *face = solid->faces; face < solid->faces + solid->face_count && !arena->failed;
         face++) {
        for (int i = 2; i < face->corner_count; i++) {
            add_triangle(&mesh, face->corners[0], face->corners[i - 1], face->corners[i]);
        }
    }
    return (cs_figure){.mesh = mesh};
}

bool cs_scenery_lay_out(cs_world *world) {
    const int count = world->def->colliders.count;
    bool laid = (world->props = cs_new(&world->arena, cs_prop, count)) != NULL;
    for (int i = 0; laid && i < count; i++) {
        cs_prop *prop = &world->props[i];
        const bool is_mesh = world->def->colliders.items[i].type == CS_COLLIDER_MESH;
        prop->figure = is_mesh ? world->figures[i] : figure_of_solid(&world->arena, &world->solids[i]);
        const cs_mesh *mesh = &prop->figure.mesh;
        cs_arena scratch = {0};
        int *vertices = cs_new(&scratch, int, mesh->vertex_count);
        for (int v = 0; vertices && v < mesh->vertex_count; v++) {
            vertices[v] = v;
        }
        prop->slot_of = cs_new(&world->arena, int, mesh->vertex_count);
        world->state.cloths[cs_body_of_collider(world, i)].is_scenery = true;
        laid = vertices && !world->arena.failed &&
               (mesh->vertex_count == 0 ||
                cs_layout_add_patches(&world->state, cs_body_of_collider(world, i), vertices,
                                      mesh->vertex_count, mesh->positions, NULL, prop->slot_of));
        cs_arena_release(&scratch);
    }
    return laid;
}

static cs_vec3 normal_of(const cs_mesh *mesh, int triangle) {
    const int *c = &mesh->corners[3 * triangle];
    return cs_normalize(cs_area_normal(mesh->positions[c[0]], mesh->positions[c[1]], mesh->positions[c[2]]));
}

/* The diagonal of a solid's face is no edge. */
static int features_owned(const cs_mesh *mesh, bool is_solid, const int *around, bool *is_owned,
                          int triangle) {
    int owns = CS_OWNS_FACE;
    for (int k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
        const bool is_diagonal =
            is_solid && cs_dot(normal_of(mesh, triangle), normal_of(mesh, around[corner] / 3)) > 1 - 1e-9;
        owns |= (is_owned[mesh->corners[corner]] ? 0 : CS_OWNS_VERTEX << k) |
                (cs_corner_leads_ring(around, corner) && !is_diagonal ? CS_OWNS_EDGE << k : 0);
        is_owned[mesh->corners[corner]] = true;
    }
    return owns;
}

static bool add_facets(cs_arena *scratch, cs_world *world, int index) {
    cs_prop *prop = &world->props[index];
    const cs_mesh *mesh = &prop->figure.mesh;
    const bool is_solid = world->def->colliders.items[index].type != CS_COLLIDER_MESH,
               is_round = is_solid && mesh->triangle_count == 1;
    int *around = cs_new(scratch, int, 3 * mesh->triangle_count);
    bool *is_owned = cs_new(scratch, bool, mesh->vertex_count);
    if (scratch->failed ||
        !cs_find_edge_rings(mesh->corners, mesh->triangle_count, mesh->vertex_count, around)) {
        return false;
    }
    prop->first_facet = world->contact.facets.count;
    for (int t = 0; t < mesh->triangle_count; t++) {
        cs_facet facet = {.slots = {-1, -1, -1}};
        for (int k = 0; k < 3 && (is_round || around[3 * t] >= 0); k++) {
            facet.slots[k] = prop->slot_of[mesh->corners[3 * t + k]];
            facet.around[k] = 3 * prop->first_facet + (is_round ? k : around[3 * t + k]);
        }
        if (is_round) {
            facet.owns = mesh->vertex_count == 1 ? CS_OWNS_VERTEX
                                                 : CS_OWNS_VERTEX | CS_OWNS_VERTEX << 1 | CS_OWNS_EDGE << 2;
        } else if (around[3 * t] >= 0) {
            facet.owns = features_owned(mesh, is_solid, around, is_owned, t);
        }
        cs_append(&world->arena, world->contact.facets, facet);
    }
    return !world->arena.failed &&
           cs_tree_add_body(&world->contact, cs_body_of_collider(world, index), prop->first_facet);
}

bool cs_scenery_add_facets(cs_world *world) {
    cs_nodes *nodes = &world->state.nodes;
    bool added = true;
    for (int i = 0, numbered = 0; added && i < world->def->colliders.count; i++) {
        const cs_prop *prop = &world->props[i];
        const cs_mesh *mesh = &prop->figure.mesh;
        for (int v = 0; v < mesh->vertex_count; v++) {
            nodes->rest[prop->slot_of[v]].w = -1;
            cs_record_set(&nodes->rest[prop->slot_of[v]], cs_sub(mesh->positions[v], mesh->positions[0]));
            nodes->kin[prop->slot_of[v]] = (float)-++numbered;
        }
        cs_arena scratch = {0};
        added = add_facets(&scratch, world, i);
        cs_arena_release(&scratch);
    }
    return added;
}

static void aim_prop(cs_world *world, int index, double end) {
    const cs_collider_def *def = &world->def->colliders.items[index];
    cs_prop *prop = &world->props[index];
    cs_nodes *nodes = &world->state.nodes;
    const cs_figure *figure = &prop->figure;
    const double now = world->clock.now, over_substeps = 1.0 / cs_max_int(world->state.tick.substeps, 1);
    const cs_pose from = cs_motion_pose(def->motion, now), to = cs_motion_pose(def->motion, end);
    const cs_moment before = cs_figure_moment(figure, now), after = cs_figure_moment(figure, end);
    for (int v = 0; v < figure->mesh.vertex_count; v++) {
        const int slot = prop->slot_of[v];
        const cs_vec3 start = cs_pose_apply(from, cs_figure_vertex(figure, before, v));
        const cs_vec3 travel = cs_sub(cs_pose_apply(to, cs_figure_vertex(figure, after, v)), start);
        cs_node_place(nodes, slot, start);
        nodes->origin[slot] = nodes->offset[slot];
        cs_record_set(&nodes->offset[slot], cs_add(cs_record_vector(nodes->origin[slot]), travel));
        cs_record_set(&nodes->travel[slot], travel);
        cs_record_set(&nodes->step[slot], cs_scale(travel, over_substeps));
    }
    cs_body *body = &world->contact.bodies[cs_body_of_collider(world, index)];
    body->spin = cs_scale(cs_quat_then(cs_quat_inverse(from.rotation), to.rotation).v, 2 * over_substeps);
}

void cs_scenery_aim(cs_world *world, double end) {
    for (int i = 0; world->contact.facets.count > 0 && i < world->def->colliders.count; i++) {
        cs_prop *prop = &world->props[i];
        const bool moves = world->def->colliders.items[i].motion || prop->figure.sample_count > 1;
        if (!prop->is_still) {
            aim_prop(world, i, end);
        }
        world->contact.bodies[cs_body_of_collider(world, i)].moves = moves;
        prop->is_still = !moves;
    }
}
