/* Writes a triangle's material into its elements. */
#ifndef CS_ELEMENTS_MATERIALS_H
#define CS_ELEMENTS_MATERIALS_H

#include "state/surface.h"

/* Whether a triangle of fabric has a varied membrane in place of a plain one. That never changes. */
bool cs_is_varied(const cs_surface *surface, int triangle);

static inline cs_element_kind cs_membrane_kind(const cs_surface *surface, int triangle) {
    return cs_is_varied(surface, triangle) ? CS_VARIED_MEMBRANE : CS_MEMBRANE;
}

/* Whether any triangle of a cloth does. */
bool cs_bends_quickly(const cs_surface *surface, const cs_cloth *cloth);

static inline cs_element_kind cs_bending_kind(const cs_surface *surface, int triangle) {
    return surface->bends_quickly[triangle] ? CS_QUICK_BENDING : CS_BENDING;
}

/* With a share of its stiffness, and no viscosity. */
cs_membrane_constants cs_membrane_constants_of(const cs_model *model, const cs_cloth *cloth,
                                               const cs_local_material *m, double kept);

void cs_write_membrane_law(cs_varied_membrane_batch *batch, int l, const cs_model *model,
                           const cs_cloth *cloth, const cs_local_material *m, const cs_local_material *most);

/* The damping of a bending element of this triangle, and the angles at which its hinges crease. */
void cs_write_bending_law(cs_bending_batch *batch, cs_element_place place, const cs_surface *surface,
                          int triangle, const cs_local_material *m, const cs_local_material *most);

/* The rest length of a line of the cloth, over its length in the rest shape. It runs along `way`, which is
 * seen in the plane of a triangle. */
double cs_shrink_along(const cs_surface *surface, int triangle, const cs_local_material *m, cs_vec3 way);

/* The same for the edge that faces a corner. */
double cs_shrink_of_edge(const cs_surface *surface, int corner, const cs_local_material *m);

/* That edge's rest length once it has shrunk, in m. */
float cs_shrunk_edge_length(const cs_surface *surface, int corner);

/* Whether any part of a cloth now has a `shrink` other than 1. */
bool cs_has_shrunk(const cs_cloth *cloth);

/* A number as a share of the cloth's greatest. */
static inline double cs_share_of_most(double own, double most) {
    return most > 0 ? own / most : 1;
}

#endif
