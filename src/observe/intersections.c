#include "observe/intersections.h"

#include "base/order.h"
#include "base/sets.h"
#include "contact/crossings.h"
#include "mesh/nearest.h"
#include "recovery/inside.h"
#include "scene/motion.h"

#include <string.h>

/* ---- Cloth ---- */

/* m: two thicknesses. */
static double reach_between(const cs_surface *surface, int a, int b) {
    return cs_max(cs_cloth_at(surface, a)->def->material.thickness +
                      cs_cloth_at(surface, b)->def->material.thickness,
                  2e-4);
}

static void join_families(const cs_snapshot *shot, const cs_surface *surface, int *sets, cs_buckets families,
                          int a, int b) {
    for (int i = families.start[a]; i < families.start[a + 1]; i++) {
        for (int j = a == b ? i + 1 : families.start[b]; j < families.start[b + 1]; j++) {
            const int first = families.items[i], second = families.items[j];
            if (cs_distance(shot->positions[first], shot->positions[second]) <=
                reach_between(surface, first, second)) {
                cs_sets_join(sets, first, second);
            }
        }
    }
}

/* By slot. The twins of a split, and the two sides of a seam, count as one vertex while they lie within two
 * thicknesses. NULL when out of memory. */
static const float *label_nodes(cs_arena *scratch, const cs_snapshot *shot, const cs_surface *surface) {
    const int count = surface->vertex_count, slots = surface->solver->block_count * CS_BATCH;
    const cs_seams *seams = &surface->model->seams;
    if (count == surface->input_count && seams->pairs.count == 0) {
        return surface->solver->nodes.collision_group; /* each node is alone in its own */
    }
    int *sets = cs_new(scratch, int, count), *family_of = cs_new(scratch, int, count);
    float *labels = cs_new(scratch, float, slots);
    for (int v = 0; !scratch->failed && v < count; v++) {
        family_of[v] = cs_is_node(surface, v) ? surface->node_of[surface->source[v]] : -1;
    }
    cs_buckets families;
    if (scratch->failed || !cs_buckets_fill(scratch, family_of, count, surface->input_count, &families)) {
        return NULL;
    }
    cs_sets_reset(sets, count);
    for (int n = 0; n < surface->input_count; n++) {
        join_families(shot, surface, sets, families, n, n);
    }
    for (int i = 0; i < seams->pairs.count; i++) {
        join_families(shot, surface, sets, families, seams->pairs.items[i].nodes[0],
                      seams->pairs.items[i].nodes[1]);
    }
    memcpy(labels, surface->solver->nodes.collision_group,
           (size_t)slots * sizeof *labels); /* for the colliders */
    for (int n = 0; n < count; n++) {
        if (cs_is_node(surface, n)) {
            labels[surface->slot_of[n]] = (float)cs_sets_leader(sets, n);
        }
    }
    return labels;
}

/* Between chains, a sewn vertex lies on an edge of the other side, and so touches whatever has that edge.
 * This goes by the distance alone, and not by what the solver holds there. */
typedef struct {
    const cs_snapshot *shot;
    const cs_surface *surface;
    const float *labels;
    bool *is_sewn; /* by input node */
} chain_judge;

static bool is_sewn(const chain_judge *j, int node) {
    return j->is_sewn[j->surface->node_of[j->surface->source[node]]];
}

static bool lies_on_edge(const chain_judge *j, int node, int from, int to) {
    const cs_vec3 *at = j->shot->positions;
    return is_sewn(j, node) && is_sewn(j, from) && is_sewn(j, to) &&
           cs_length(cs_nearest_edge_edge((const cs_vec3[]){at[node], at[node], at[from], at[to]}).apart) <=
               reach_between(j->surface, node, from);
}

static bool edge_touches(const chain_judge *j, const int ends[2], const int face[3]) {
    const int *slot_of = j->surface->slot_of;
    bool touches = false;
    for (int k = 0; k < 6 && !touches; k++) {
        touches = j->labels[slot_of[ends[k / 3]]] == j->labels[slot_of[face[k % 3]]] ||
                  lies_on_edge(j, ends[k / 3], face[k % 3], face[(k + 1) % 3]) ||
                  lies_on_edge(j, face[k % 3], ends[0], ends[1]);
    }
    return touches;
}

static bool crosses_beyond_seam(const chain_judge *j, cs_crossing crossing) {
    const cs_vec3 *at = j->shot->positions;
    bool crosses = false;
    for (int k = 0; k < 6 && !crosses; k++) {
        const int *own = cs_triangle_nodes(j->surface, crossing.facets[k / 3]),
                  *face = cs_triangle_nodes(j->surface, crossing.facets[1 - k / 3]);
        const int ends[2] = {own[k % 3], own[(k + 1) % 3]};
        crosses = cs_edge_pierces(at[ends[0]], at[ends[1]],
                                  (const cs_vec3[]){at[face[0]], at[face[1]], at[face[2]]}, CS_TOUCHING) &&
                  !edge_touches(j, ends, face);
    }
    return crosses;
}

static void drop_touches_at_chains(cs_arena *scratch, cs_snapshot *shot, const cs_surface *surface,
                                   const float *labels) {
    const cs_seams *seams = &surface->model->seams;
    const chain_judge judge = {shot, surface, labels, cs_new(scratch, bool, surface->input_count)};
    if (!judge.is_sewn) {
        return;
    }
    for (const cs_sewn_pair *pair = seams->pairs.items; pair < seams->pairs.items + seams->pairs.count;
         pair++) {
        judge.is_sewn[pair->nodes[0]] = judge.is_sewn[pair->nodes[1]] = true;
    }
    int kept = 0;
    for (int i = 0; i < shot->crossings.count; i++) {
        const cs_crossing crossing = shot->crossings.items[kept] = shot->crossings.items[i];
        kept += crossing.facets[1] >= surface->triangle_count || crosses_beyond_seam(&judge, crossing);
    }
    shot->crossings.count = kept;
}

static bool has_mesh_colliders(const cs_description *scene) {
    bool found = false;
    for (int i = 0; i < scene->colliders.count; i++) {
        found = found || scene->colliders.items[i].type == CS_COLLIDER_MESH;
    }
    return found;
}

/* Before the first tick the solver has just searched with no exemption at all, so if it found none, there are
 * none. */
static bool find_crossings(cs_arena *scratch, cs_snapshot *shot, const cs_surface *surface,
                           cs_contact *contact) {
    const bool has_meshes = has_mesh_colliders(surface->model->def);
    shot->crossings.count = 0;
    if (contact->facets.count == 0 || !(contact->self_collision || has_meshes) ||
        (!contact->has_ticked && surface->changes == 0 && contact->ignored.crossings.count == 0)) {
        return true;
    }
    const float *labels = label_nodes(scratch, shot, surface);
    const unsigned sought = CS_WITH_CLOTH | CS_WITH_RIDERS | (has_meshes ? CS_WITH_COLLIDERS : 0);
    if (!labels || !cs_find_crossings(contact, labels, sought, &shot->crossings)) {
        return false;
    }
    if (surface->model->seams.has_riders) {
        drop_touches_at_chains(scratch, shot, surface, labels);
    }
    return true;
}

/* ---- Colliders ---- */

static void mark_within_solid(cs_vec3 *local, const cs_snapshot *shot, const cs_surface *surface,
                              int collider, bool *penetrates) {
    const double touching = 1e-5; /* m: cloth of no thickness rests this near */
    const cs_model *model = surface->model;
    const cs_motion_def *motion = model->def->colliders.items[collider].motion;
    const cs_pose pose = cs_motion_pose(motion, shot->frame.time);
    const cs_vec3 *at = motion ? local : shot->positions;
    for (int v = 0; motion && v < surface->vertex_count; v++) {
        local[v] = cs_pose_undo(pose, shot->positions[v]);
    }
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *n = cs_triangle_nodes(surface, t);
        penetrates[t] =
            penetrates[t] ||
            (cs_takes_part(surface, t) &&
             model->kinematic_bodies[collider].relations[surface->cloth_of[n[0]]] != CS_UNRELATED &&
             cs_solid_meets_triangle(&model->solids[collider],
                                     (const cs_vec3[]){at[n[0]], at[n[1]], at[n[2]]}, touching));
    }
}

/* Cloth that is inside a solid mesh reaches as far as a crossing, or else is a whole piece. */
static void mark_in_mesh(cs_arena *scratch, const cs_snapshot *shot, const cs_surface *surface,
                         const cs_contact *contact, int collider, bool *penetrates) {
    const cs_kinematic_body *body = &surface->model->kinematic_bodies[collider];
    cs_indices suspects = {0};
    for (int i = 0; i < shot->crossings.count; i++) {
        const int *facets = shot->crossings.items[i].facets;
        if (cs_body_of_facet(contact, facets[1]) == cs_body_of_collider(surface->model, collider)) {
            penetrates[facets[0]] = true;
            for (int k = 0; k < 3 && body->relations[cs_body_of_facet(contact, facets[0])] == CS_KEPT_OUT;
                 k++) {
                cs_append(scratch, suspects, cs_triangle_nodes(surface, facets[0])[k]);
            }
        }
    }
    uint8_t *whereabouts = body->is_solid ? cs_new(scratch, uint8_t, surface->vertex_count) : NULL;
    if (!whereabouts) {
        return;
    }
    cs_suspect_each_piece(scratch, surface, shot->pieces, collider, &suspects);
    const cs_indices sunk = cs_find_sunk(scratch, surface, contact, collider, suspects, whereabouts);
    for (int i = 0; i < sunk.count; i++) {
        CS_FOR_EACH_CORNER(corner, surface->fans, sunk.items[i]) {
            penetrates[corner / 3] |= cs_takes_part(surface, corner / 3);
        }
    }
}

static void list_penetrations(cs_arena *scratch, cs_snapshot *shot, const cs_surface *surface,
                              const cs_contact *contact) {
    const cs_model *model = surface->model;
    bool *penetrates = cs_new(scratch, bool, surface->triangle_count);
    bool *is_listed = cs_new(scratch, bool, surface->triangle_count);
    cs_vec3 *local = cs_new(scratch, cs_vec3, surface->vertex_count);
    for (int i = 0; !scratch->failed && i < model->def->colliders.count; i++) {
        if (model->def->colliders.items[i].type == CS_COLLIDER_MESH) {
            mark_in_mesh(scratch, shot, surface, contact, i, penetrates);
        } else {
            mark_within_solid(local, shot, surface, i, penetrates);
        }
        for (int t = 0; t < surface->triangle_count; t++) {
            if (penetrates[t] && !is_listed[t]) {
                is_listed[t] = true;
                cs_append(surface->arena, shot->penetrations, (cs_penetration){t, i});
            }
        }
    }
}

void cs_measure_intersections(cs_snapshot *shot, const cs_surface *surface, cs_contact *contact) {
    cs_arena scratch = {0};
    const bool found = find_crossings(&scratch, shot, surface, contact);
    int crossings = 0;
    for (int i = 0; i < shot->crossings.count; i++) {
        crossings += shot->crossings.items[i].facets[1] < surface->triangle_count;
    }
    shot->frame.metrics.crossings = contact->self_collision && found ? crossings : -1;
    shot->penetrations.count = 0;
    if (surface->model->def->colliders.count > 0) {
        list_penetrations(&scratch, shot, surface, contact);
    }
    shot->frame.penetrations = shot->penetrations.count;
    surface->arena->failed |= !found || scratch.failed;
    cs_arena_release(&scratch);
}

void cs_describe_penetration(const cs_snapshot *shot, const cs_surface *surface, cs_error *warning) {
    if (shot->frame.penetrations > 0) {
        const int vertex = surface->corner_vertices[3 * shot->penetrations.items[0].triangle];
        const cs_cloth *cloth = cs_cloth_at(surface, vertex);
        const cs_vec3 at = shot->positions[vertex];
        cs_error_format(warning,
                        "%s: the run ends in frame %d with cloth in a collider. Triangles in one: %d; the "
                        "first is in colliders[%d], at vertex %d, near [%.3g, %.3g, %.3g]. "
                        "The column penetrations of metrics.csv shows when it began",
                        cloth->place, shot->frame.number + surface->model->def->output.first_frame,
                        shot->frame.penetrations, shot->penetrations.items[0].collider,
                        surface->source[vertex] - cloth->vertices.first, at.x, at.y, at.z);
    }
}
