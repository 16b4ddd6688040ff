/* Writes the values of elements that have been laid out, from the rest shape, the material and the damage. */
#ifndef CS_ELEMENTS_FILLING_H
#define CS_ELEMENTS_FILLING_H

#include "backend/layout.h"
#include "backend/pairs.h"
#include "state/surface.h"

/* m: how far contact keeps things from the middle of cloth that is so thick. */
static inline double cs_contact_radius(double thickness) {
    return cs_max(thickness / 2, 2.5 * CS_LEAST_GAP);
}

static inline int cs_seam_hinge_element(const cs_surface *surface, int hinge_index) {
    return surface->triangle_count + hinge_index;
}

/* Each of its elements. `most` has the greatest of each number in its cloth. */
void cs_fill_triangle(const cs_surface *surface, cs_solver *solver, const cs_cloth *cloth,
                      const cs_local_material *most, int triangle);

void cs_fill_link(const cs_surface *surface, cs_solver *solver, int index);
void cs_write_seam_hinge(const cs_surface *surface, cs_solver *solver, int hinge_index, double strength,
                         cs_bending_batch *batch, cs_element_place place);
void cs_fill_seam_hinge(const cs_surface *surface, cs_solver *solver, int hinge_index, double strength);

/* The thickness and the friction of a node of cloth that has regions. */
void cs_fill_node_surface(const cs_surface *surface, cs_solver *solver, int node);

/* Those of one cloth, or with NULL of all. */
void cs_fit_tiles(cs_solver *solver, const cs_model *model, const cs_cloth *only);

/* m: a link's rest length, after the material's `shrink`. */
float cs_shrunk_length(const cs_surface *surface, cs_link link);

#endif
