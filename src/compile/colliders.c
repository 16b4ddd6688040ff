#include "compile/colliders.h"

#include "backend/layout.h"
#include "compile/collider_surface.h"
#include "contact/bvh.h"
#include "mesh/topology.h"
#include "scene/fields.h"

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
static cs_animated_mesh mesh_of_solid(cs_arena *arena, const cs_solid *solid) {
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
    return (cs_animated_mesh){.mesh = mesh};
}

static cs_status note_filter(cs_model *model, int collider, int *filters, cs_error *error) {
    const cs_collider_def *def = &model->def->colliders.items[collider];
    cs_kinematic_body *body = &model->kinematic_bodies[collider];
    for (int c = 0; c < model->cloth_count; c++) {
        body->relations[c] = def->cloths.count > 0 ? CS_UNRELATED : CS_WALLED;
    }
    for (int i = 0, cloth; i < def->cloths.count; i++) {
        CS_TRY(cs_list_find(model->def->cloths, def->cloths.items[i], &cloth, error));
        body->relations[cloth] = CS_WALLED;
    }
    body->filter = def->cloths.count > 0 && def->type != CS_COLLIDER_MESH ? ++*filters : 0;
    return body->filter <= CS_MAX_FILTERS
               ? CS_OK
               : cs_refuse(error,
                           "%s: colliders[%d].cloths: takes the scene past the limit of %d colliders, other "
                           "than meshes, that have this key",
                           model->path, collider, CS_MAX_FILTERS);
}

cs_status cs_compile_colliders(cs_arena *arena, cs_model *model, cs_error *error) {
    const int count = model->def->colliders.count;
    model->solids = cs_new(arena, cs_solid, count);
    model->kinematic_bodies = cs_new(arena, cs_kinematic_body, count);
    for (int i = 0, filters = 0; i < count && !arena->failed; i++) {
        const cs_collider_def *def = &model->def->colliders.items[i];
        cs_kinematic_body *body = &model->kinematic_bodies[i];
        model->solids[i] = cs_solid_of(def);
        body->animated = def->type == CS_COLLIDER_MESH ? model->collider_meshes[i]
                                                       : mesh_of_solid(arena, &model->solids[i]);
        body->relations = cs_new(arena, uint8_t, model->cloth_count);
        CS_TRY(cs_survey_collider(arena, model, i, body, error));
        CS_TRY(note_filter(model, i, &filters, error));
    }
    return arena->failed ? cs_out_of_memory(error) : CS_OK;
}

static void add_obstacle(const cs_model *model, cs_solver *solver, const cs_kinematic_body *body) {
    solver->tick.obstacle_count++;
    for (int c = 0; body->filter > 0 && c < model->cloth_count; c++) {
        solver->bodies[c].passes_filter[body->filter] = body->relations[c] == CS_UNRELATED;
    }
}

/* Threads that pose runs of them then write to different parts of memory. */
static bool sort_nodes_by_slot(const cs_solver *solver, cs_kinematic_body *body) {
    const int slots = solver->block_count * CS_BATCH;
    cs_arena scratch = {0};
    int *filed = cs_new(&scratch, int, slots); /* a vertex, plus 1 */
    for (int n = 0; filed && n < body->nodes.count; n++) {
        filed[body->slot_of[body->nodes.items[n]]] = body->nodes.items[n] + 1;
    }
    for (int slot = 0, n = 0; filed && slot < slots; slot++) {
        if (filed[slot] > 0) {
            body->nodes.items[n++] = filed[slot] - 1;
        }
    }
    cs_arena_release(&scratch);
    return filed != NULL;
}

bool cs_kinematic_bodies_lay_out(cs_model *model, cs_solver *solver) {
    const int count = model->def->colliders.count;
    bool laid = (solver->tick.obstacles =
                     cs_new(solver->arena, cs_obstacle, (ptrdiff_t)count * CS_LONGEST_TICK)) != NULL;
    for (int i = 0; laid && i < count; i++) {
        cs_kinematic_body *body = &model->kinematic_bodies[i];
        const cs_mesh *mesh = &body->animated.mesh;
        if (model->def->colliders.items[i].type != CS_COLLIDER_MESH) {
            add_obstacle(model, solver, body);
        }
        body->slot_of = cs_new(solver->arena, int, mesh->vertex_count);
        solver->bodies[cs_body_of_collider(model, i)].is_kinematic = true;
        laid = body->slot_of &&
               (body->nodes.count == 0 ||
                cs_layout_add_patches(solver, cs_body_of_collider(model, i), body->nodes.items,
                                      body->nodes.count, mesh->positions, (cs_slot_order){0}, body->slot_of));
        laid = laid && (!cs_animated_mesh_deforms(&body->animated) || sort_nodes_by_slot(solver, body));
    }
    return laid;
}

static cs_vec3 normal_of(const cs_mesh *mesh, int triangle) {
    const int *c = &mesh->corners[3 * triangle];
    return cs_normalize(cs_area_normal(mesh->positions[c[0]], mesh->positions[c[1]], mesh->positions[c[2]]));
}

/* The diagonal of a solid's face is no edge. */
static int features_owned(const cs_kinematic_body *body, bool is_solid, bool *is_owned, int triangle) {
    const cs_mesh *mesh = &body->animated.mesh;
    const int *around = body->around;
    int owns = CS_OWNS_FACE;
    for (int k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
        const bool is_diagonal =
            is_solid && cs_dot(normal_of(mesh, triangle), normal_of(mesh, around[corner] / 3)) > 1 - 1e-9;
        owns |= (is_owned[body->corner_nodes[corner]] ? 0 : CS_OWNS_VERTEX << k) |
                (cs_corner_leads_ring(around, corner) && !is_diagonal ? CS_OWNS_EDGE << k : 0);
        is_owned[body->corner_nodes[corner]] = true;
    }
    return owns;
}

static bool add_facets(cs_arena *scratch, cs_model *model, cs_contact *contact, int index) {
    cs_kinematic_body *body = &model->kinematic_bodies[index];
    const cs_mesh *mesh = &body->animated.mesh;
    const bool is_solid = model->def->colliders.items[index].type != CS_COLLIDER_MESH,
               is_round = is_solid && mesh->triangle_count == 1;
    const int *around = body->around;
    bool *is_owned = cs_new(scratch, bool, mesh->vertex_count);
    if (!is_owned) {
        return false;
    }
    body->first_facet = contact->facets.count;
    for (int t = 0; t < mesh->triangle_count; t++) {
        cs_facet facet = {.slots = {-1, -1, -1}};
        for (int k = 0; k < 3 && (is_round || around[3 * t] >= 0); k++) {
            facet.slots[k] = body->slot_of[body->corner_nodes[3 * t + k]];
            facet.around[k] = 3 * body->first_facet + (is_round ? k : around[3 * t + k]);
        }
        if (is_round) {
            facet.owns = mesh->vertex_count == 1 ? CS_OWNS_VERTEX
                                                 : CS_OWNS_VERTEX | CS_OWNS_VERTEX << 1 | CS_OWNS_EDGE << 2;
        } else if (around[3 * t] >= 0) {
            facet.owns = features_owned(body, is_solid, is_owned, t);
        }
        cs_append(contact->arena, contact->facets, facet);
    }
    return !contact->arena->failed &&
           cs_bvh_add_body(contact, cs_body_of_collider(model, index), body->first_facet);
}

bool cs_kinematic_bodies_add_facets(cs_model *model, cs_solver *solver, cs_contact *contact) {
    cs_nodes *nodes = &solver->nodes;
    bool added = true;
    for (int i = 0, numbered = 0; added && i < model->def->colliders.count; i++) {
        const cs_kinematic_body *body = &model->kinematic_bodies[i];
        const cs_mesh *mesh = &body->animated.mesh;
        for (int n = 0; n < body->nodes.count; n++) {
            const int v = body->nodes.items[n];
            nodes->rest[body->slot_of[v]].w = -1;
            cs_record_set(&nodes->rest[body->slot_of[v]], cs_sub(mesh->positions[v], mesh->positions[0]));
            nodes->collision_group[body->slot_of[v]] = (float)-++numbered;
        }
        cs_arena scratch = {0};
        added = add_facets(&scratch, model, contact, i);
        cs_arena_release(&scratch);
    }
    return added;
}
