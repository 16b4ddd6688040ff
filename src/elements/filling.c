#include "elements/filling.h"

#include "elements/fabric.h"
#include "elements/materials.h"
#include "elements/seam_bending.h"
#include "elements/tiles.h"

/* A triangle, with its material and the greatest of each number in its cloth. */
typedef struct {
    const cs_surface *surface;
    cs_solver *solver;
    const cs_cloth *cloth;
    const cs_local_material *most;
    int index;
    cs_local_material material;
} triangle_at_hand;

static void fill_membrane(const triangle_at_hand *t, double strength) {
    const cs_element_kind kind = cs_membrane_kind(t->surface, t->index);
    const cs_membrane_rest rest = cs_membrane_rest_of(t->surface, t->cloth, t->index);
    const double *shrink = t->material.shrink;
    const float area = (float)(strength * rest.area * shrink[CS_WARP] * shrink[CS_WEFT]);
    int l;
    void *found = cs_element_batch(t->solver, kind, t->index, &l);
    if (!found) {
        float *weight = cs_tiled_weight(t->solver, t->surface, CS_MEMBRANE, t->index);
        if (weight) {
            *weight = area;
        }
        return;
    }
    cs_membrane_batch *batch = found; /* which a varied one starts with */
    for (int k = 0; k < 3; k++) {
        const int edge = cs_placed_corner(t->solver->places[kind][t->index], k) - 1;
        if (edge >= 0) {
            batch->warp[edge][l] = (float)(rest.warp[k] / shrink[CS_WARP]);
            batch->weft[edge][l] = (float)(rest.weft[k] / shrink[CS_WEFT]);
        }
    }
    batch->area[l] = area;
    if (kind == CS_VARIED_MEMBRANE) {
        cs_write_membrane_law(found, l, t->surface->model, t->cloth, &t->material, t->most);
    }
}

static lane3 seen_from(cs_vec3 origin, cs_vec3 p) {
    return lane3_of(cs_float3_of(cs_sub(p, origin)));
}

static float angle_in_rest_shape(const cs_surface *surface, int corner, int wing) {
    const cs_vec3 origin = cs_rest_corner(surface, corner);
    const lane3 from = seen_from(origin, cs_rest_corner(surface, cs_next_corner(corner)));
    const lane3 to = seen_from(origin, cs_rest_corner(surface, cs_previous_corner(corner)));
    return hinge_angle(
        measure_hinge(from, to, seen_from(origin, cs_rest_corner(surface, wing)), lane3_cross(from, to))
            .slope);
}

static float rest_angle(const cs_surface *surface, const cs_cloth *cloth, int corner, int wing) {
    const int *vertices = surface->corner_vertices;
    const int ends[2] = {surface->source[vertices[cs_next_corner(corner)]],
                         surface->source[vertices[cs_previous_corner(corner)]]};
    return lane_wrap_angle((cs_lies_flat(cloth->def) ? 0 : angle_in_rest_shape(surface, corner, wing)) +
                           (float)cs_fold_between(cloth, ends));
}

static void write_bending(cs_bending_batch *batch, cs_element_place place, const triangle_at_hand *t,
                          const cs_bending_rest *rest, double strength) {
    const int l = (int)place.index % CS_BATCH;
    for (int k = 0; k < 3; k++) {
        const int i = cs_placed_corner(place, k);
        batch->own[i][l] = (float)(strength * rest->q[k][k]);
        batch->coupled[i][l] = (float)(strength * rest->q[(k + 1) % 3][(k + 2) % 3]);
        batch->crush[i][l] = cs_fabric_crush(rest->area[k], &t->material);
    }
    batch->crush[3][l] = cs_fabric_crush(rest->area[3], &t->material);
    cs_write_bending_law(batch, place, t->surface, t->index, &t->material, t->most);
}

static void fill_bending(const triangle_at_hand *t, double unburnt) {
    const double strength =
        unburnt * cs_share_of_most(cs_greater_bend(&t->material), cs_greater_bend(t->most));
    int l;
    const cs_element_kind kind = cs_bending_kind(t->surface, t->index);
    cs_bending_batch *batch = cs_element_batch(t->solver, kind, t->index, &l);
    if (!batch) {
        float *weight = cs_tiled_weight(t->solver, t->surface, CS_BENDING, t->index);
        if (weight) {
            *weight = (float)cs_max(strength, 1e-12); /* 0 would say that it has left the tile */
        }
        return;
    }
    const cs_bending_rest rest = cs_bending_rest_of(t->surface, t->index, t->material.bend);
    const cs_element_place place = t->solver->places[kind][t->index];
    write_bending(batch, place, t, &rest, strength);
    for (int k = 0; k < 3; k++) {
        batch->rest_angle[cs_placed_corner(place, k)][l] =
            cs_placed_angle(place, rest_angle(t->surface, t->cloth, 3 * t->index + k, rest.wings[k]));
    }
}

/* A triangle that has only a corner on a gathered edge carries the cloth below it, and is eased less. It must
 * give a little, or it would crush its neighbours flat. */
static double ease_of(const cs_surface *surface, const int nodes[3]) {
    double ease = 1;
    for (int k = 0; k < 3; k++) {
        ease = cs_min(ease, cs_min(cs_ease_between(surface, nodes[k], nodes[(k + 1) % 3]),
                                   sqrt(cs_ease_between(surface, nodes[k], nodes[k]))));
    }
    return ease;
}

/* A crumb, or the tip of a shred, vibrates at the very limit of the substep. If a recoil turns it inside out
 * there, Verlet's method locks onto a cycle that feeds itself. At a lower frequency it does not. */
static double strength_if_shred(const cs_surface *surface, int triangle) {
    int free_edges = 0;
    bool has_parted = false;
    for (int corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        free_edges += surface->around[corner] == corner;
        has_parted |= surface->around[corner] == corner && surface->is_cracked[corner];
    }
    return !has_parted || free_edges < 2 ? 1 : free_edges == 2 ? 0.5 : 0.25;
}

void cs_fill_triangle(const cs_surface *surface, cs_solver *solver, const cs_cloth *cloth,
                      const cs_local_material *most, int triangle) {
    const triangle_at_hand t = {
        surface,  solver,
        cloth,    most,
        triangle, cloth->def->regions.count > 0 ? cs_material_of_triangle(surface, triangle) : *most};
    const cs_model *model = surface->model;
    const int *nodes = cs_triangle_nodes(surface, triangle);
    int l;
    cs_face_batch *face = cs_element_batch(solver, CS_FACE, triangle, &l);
    face->area[l] = (float)(surface->area[triangle] * (t.material.density / cloth->def->material.density));
    face->drag[l] = (float)cs_share_of_most(t.material.drag, most->drag);
    for (int k = 0; k < 3; k++) {
        const float length = surface->edge_length[3 * triangle + k] *
                             (float)cs_shrink_of_edge(surface, 3 * triangle + k, &t.material);
        face->over_length[cs_placed_corner(solver->places[CS_FACE][triangle], k)][l] =
            length > 0 ? 1 / length : 0;
    }
    if (cloth->def->pressure) {
        cs_wall_batch *wall = cs_element_batch(solver, CS_WALL, triangle, &l);
        wall->outward[l] = model->outward[triangle];
    }
    if (cs_is_fabric(cloth->def)) {
        const double strength = (cs_strength_at(surface, nodes[0]) + cs_strength_at(surface, nodes[1]) +
                                 cs_strength_at(surface, nodes[2])) /
                                3;
        fill_membrane(&t, ease_of(surface, nodes) * strength_if_shred(surface, triangle) * strength);
        fill_bending(&t, strength);
    }
}

/* 0 at the top and 1 at the bottom. */
static double depth_of(const cs_surface *surface, const cs_cloth *cloth, int node) {
    if (cloth->rows > 0) {
        const int row = (surface->source[node] - cloth->vertices.first) / cloth->columns;
        return (double)row / (cloth->rows - 1);
    }
    const double height = cloth->bounds.max.y - cloth->bounds.min.y;
    return height > 1e-3 * cloth->spacing ? (cloth->bounds.max.y - surface->rest[node].y) / height : 0.5;
}

float cs_shrunk_length(const cs_surface *surface, cs_link link) {
    const cs_local_material m = cs_material_of(surface, link.nodes, 2);
    const int corner = surface->fans.first[link.nodes[0]];
    const cs_vec3 way = cs_sub(surface->rest[link.nodes[1]], surface->rest[link.nodes[0]]);
    return link.rest * (float)(corner < 0 ? m.shrink[0] : cs_shrink_along(surface, corner / 3, &m, way));
}

void cs_fill_link(const cs_surface *surface, cs_solver *solver, int index) {
    const cs_link link = surface->links.items[index];
    const cs_cloth *cloth = cs_cloth_at(surface, link.nodes[0]);
    const double strength =
        cs_ease_between(surface, link.nodes[0], link.nodes[1]) *
        (cs_strength_at(surface, link.nodes[0]) + cs_strength_at(surface, link.nodes[1])) / 2;
    int l;
    if (cloth->def->sticks) {
        cs_stick_batch *batch = cs_element_batch(solver, CS_STICK, index, &l);
        batch->rest[l] = cs_shrunk_length(surface, link);
        batch->strength[l] = (float)(link.is_bending ? -strength : strength);
    } else {
        cs_spring_batch *batch = cs_element_batch(solver, CS_SPRING, index, &l);
        batch->rest[l] = cs_shrunk_length(surface, link);
        batch->down[l] =
            (float)((depth_of(surface, cloth, link.nodes[0]) + depth_of(surface, cloth, link.nodes[1])) / 2);
        batch->strength[l] = (float)(strength * link.portion);
    }
}

void cs_fit_tiles(cs_solver *solver, const cs_model *model, const cs_cloth *only) {
    for (cs_patch *patch = solver->patches; patch < solver->patches + solver->patch_count; patch++) {
        if (patch->tile.columns > 0 && (!only || only == &model->cloths[patch->body])) {
            const cs_local_material own = cs_own_material(&model->cloths[patch->body]);
            cs_fit_tile(&patch->tile, &own);
        }
    }
}

void cs_fill_node_surface(const cs_surface *surface, cs_solver *solver, int node) {
    const cs_cloth *cloth = cs_cloth_at(surface, node);
    if (cloth->covers) {
        const cs_local_material m = cs_material_at(surface, node);
        solver->nodes.properties[surface->slot_of[node]].z =
            (float)(cs_contact_radius(cloth->greatest_thickness) - cs_contact_radius(m.thickness));
        solver->nodes.friction[surface->slot_of[node]] = (float)m.friction;
    }
}

void cs_write_seam_hinge(const cs_surface *surface, cs_solver *solver, int hinge_index, double strength,
                         cs_bending_batch *batch, cs_element_place place) {
    const int l = (int)place.index % CS_BATCH,
              sewn = cs_seam_hinge_corner(&surface->model->seams, hinge_index);
    if (strength == 0) {
        for (int i = 0; i < 3; i++) {
            batch->own[i][l] = batch->coupled[i][l] = 0;
        }
        return;
    }
    const cs_cloth *cloth = cs_cloth_at(surface, surface->corner_nodes[sewn]);
    const cs_local_material most = cs_material_range_of(cloth).most;
    const triangle_at_hand t = {surface, solver,   cloth,
                                &most,   sewn / 3, cs_material_of_triangle(surface, sewn / 3)};
    const cs_bending_rest rest = cs_seam_hinge_rest_of(surface, hinge_index, t.material.bend);
    write_bending(batch, place, &t, &rest, strength);
    for (int corner = cs_next_corner(sewn); corner != sewn; corner = cs_next_corner(corner)) {
        batch->rest_angle[corner % 3][l] = rest_angle(surface, cloth, corner, rest.wings[corner % 3]);
    }
}

void cs_fill_seam_hinge(const cs_surface *surface, cs_solver *solver, int hinge_index, double strength) {
    const int element = cs_seam_hinge_element(surface, hinge_index);
    int l;
    cs_write_seam_hinge(surface, solver, hinge_index, strength,
                        cs_element_batch(solver, CS_BENDING, element, &l),
                        solver->places[CS_BENDING][element]);
}
