#include "elements/materials.h"

#include "elements/fabric.h"

#include <string.h>

bool cs_bends_quickly(const cs_surface *surface, const cs_cloth *cloth) {
    return memchr(surface->bends_quickly + cloth->triangles.first, true,
                  (size_t)(cloth->triangles.end - cloth->triangles.first)) != NULL;
}

bool cs_is_varied(const cs_surface *surface, int triangle) {
    const int *corners = &surface->corner_vertices[3 * triangle];
    const cs_cloth *cloth = cs_cloth_at(surface, corners[0]);
    if (!cloth->is_varied || cloth->is_all_varied) {
        return cloth->is_varied;
    }
    const int sources[3] = {surface->source[corners[0]], surface->source[corners[1]],
                            surface->source[corners[2]]};
    for (cs_region_walk walk = {0}; cs_next_region(cloth, sources, 3, &walk);) {
        if (cs_region_changes_fabric(&cloth->def->regions.items[walk.region])) {
            return true;
        }
    }
    return false;
}

/* Euler's load for a strip as long as a cell is pi^2 B / dx^2 [N/m]. So a fine mesh, which can wrinkle by
 * itself, and a stiff sheet stay as stiff under pressure as under tension. */
static float buckling_strain(const cs_model *model, const cs_cloth *cloth, const cs_local_material *m,
                             int yarn) {
    const double cell = cloth->spacing * m->shrink[yarn],
                 load = CS_PI * CS_PI * m->bend[yarn] / (cell * cell);
    return model->def->solver.buckling && load < m->stiffness[yarn] ? (float)(-load / m->stiffness[yarn])
                                                                    : -1e3f;
}

cs_membrane_constants cs_membrane_constants_of(const cs_model *model, const cs_cloth *cloth,
                                               const cs_local_material *m, double kept) {
    return (cs_membrane_constants){
        (float)(kept * m->stiffness[CS_WARP]),
        (float)(kept * m->stiffness[CS_WEFT]),
        (float)(kept * m->stiffness[CS_SHEAR]),
        0,
        {buckling_strain(model, cloth, m, CS_WARP), buckling_strain(model, cloth, m, CS_WEFT)}};
}

void cs_write_membrane_law(cs_varied_membrane_batch *batch, int l, const cs_model *model,
                           const cs_cloth *cloth, const cs_local_material *m, const cs_local_material *most) {
    for (int strain = 0; strain < CS_STRAINS; strain++) {
        batch->stiffness[strain][l] = (float)m->stiffness[strain];
    }
    batch->buckles[CS_WARP][l] = buckling_strain(model, cloth, m, CS_WARP);
    batch->buckles[CS_WEFT][l] = buckling_strain(model, cloth, m, CS_WEFT);
    batch->damping[l] = (float)cs_share_of_most(m->damping, most->damping);
    batch->strain_limit[l] = m->strain_limit < 1e6 ? (float)m->strain_limit : 0;
    for (int i = 0; i < cloth->curve_count; i++) {
        batch->curve_shares[i][l] = (float)m->curve_shares[i];
    }
}

/* On a cylinder of curvature k, a hinge's angle is k times the mean of its two altitudes. Both of its
 * triangles find the same angle, so they crease together. */
static float yield_angle(const cs_surface *surface, int corner) {
    const int wing = cs_fabric_wing(surface, corner);
    const double crease = cs_material_of_edge(surface, corner).crease;
    if (wing == corner || crease == INFINITY) {
        return 0;
    }
    const double altitude =
        (surface->area[corner / 3] + surface->area[wing / 3]) / surface->edge_length[corner];
    return (float)cs_min(crease * altitude, 2 * CS_PI);
}

void cs_write_bending_law(cs_bending_batch *batch, cs_element_place place, const cs_surface *surface,
                          int triangle, const cs_local_material *m, const cs_local_material *most) {
    const int l = (int)place.index % CS_BATCH;
    batch->damping[l] = (float)cs_share_of_most(m->damping, most->damping);
    for (int i = 0; i < 3 && cs_cloth_at(surface, surface->corner_nodes[3 * triangle])->creases; i++) {
        batch->yields_at[cs_placed_corner(place, i)][l] = yield_angle(surface, 3 * triangle + i);
    }
}

double cs_shrink_along(const cs_surface *surface, int triangle, const cs_local_material *m, cs_vec3 way) {
    if (m->shrink[0] == m->shrink[1]) {
        return m->shrink[0];
    }
    const cs_yarn_axes axes = cs_yarn_axes_of(surface, triangle);
    const cs_vec3 seen = cs_normalize((cs_vec3){cs_dot(way, axes.warp), cs_dot(way, axes.weft), 0});
    return cs_length(seen) > 0 ? cs_length((cs_vec3){seen.x * m->shrink[0], seen.y * m->shrink[1], 0})
                               : m->shrink[0];
}

double cs_shrink_of_edge(const cs_surface *surface, int corner, const cs_local_material *m) {
    if (m->shrink[0] == m->shrink[1]) {
        return m->shrink[0];
    }
    return cs_shrink_along(surface, corner / 3, m,
                           cs_sub(cs_rest_corner(surface, cs_previous_corner(corner)),
                                  cs_rest_corner(surface, cs_next_corner(corner))));
}

float cs_shrunk_edge_length(const cs_surface *surface, int corner) {
    const cs_local_material m = cs_material_of_edge(surface, corner);
    return cs_rest_length(surface, corner) * (float)cs_shrink_of_edge(surface, corner, &m);
}

bool cs_has_shrunk(const cs_cloth *cloth) {
    const cs_material_range range = cs_material_range_of(cloth);
    return range.least.shrink[0] != 1 || range.least.shrink[1] != 1 || range.most.shrink[0] != 1 ||
           range.most.shrink[1] != 1;
}
