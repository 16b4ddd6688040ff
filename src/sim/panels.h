/* Which triangles of fabric a panel takes, in place of elements. See cs_panel. */
#ifndef CS_SIM_PANELS_H
#define CS_SIM_PANELS_H

#include "backend/state.h"
#include "sim/surface.h"

/* The cloth is a grid of fabric whose cells are equal rectangles. Gives their measures. */
bool cs_is_lattice(const cs_surface *surface, const cs_cloth *cloth, cs_panel *pattern);

/* Where a panel has the weight of a triangle's membrane or bending; NULL if no panel can take that as it now
 * is. */
float *cs_woven_weight(const cs_state *state, const cs_surface *surface, cs_element_kind kind, int triangle);

/* Takes that out of the panel that has it, if the panel can keep it no longer. Returns whether it did. */
bool cs_unweave(cs_state *state, const cs_surface *surface, cs_element_kind kind, int triangle);

#endif
