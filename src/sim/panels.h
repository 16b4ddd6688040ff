/* Which triangles of fabric a panel takes, in place of membrane elements. See cs_panel. */
#ifndef CS_SIM_PANELS_H
#define CS_SIM_PANELS_H

#include "backend/state.h"
#include "sim/surface.h"

/* The cloth is a grid of fabric whose cells are equal rectangles. Gives their width and height, in m. */
bool cs_is_lattice(const cs_surface *surface, const cs_cloth *cloth, double cell[2]);

/* Where a panel has a triangle's area, or had it; NULL if none ever did. */
float *cs_woven_area(const cs_state *state, const cs_surface *surface, int triangle);

/* Takes a triangle out of its panel if it is gone, or has a twin for a corner. Returns whether it has become
 * an element, which is then to be filled and primed. */
bool cs_unweave(cs_state *state, const cs_surface *surface, int triangle);

#endif
