/* Layers that are sewn face to face meet at the seam, so beside it they are nearer than their thickness. On a
 * fine mesh, contact would otherwise prise them apart within one edge, and strain and warp them both. */
#ifndef CS_COMPILE_WEDGES_H
#define CS_COMPILE_WEDGES_H

#include "state/surface.h"

/* Once the stitches are known. False when out of memory. */
bool cs_find_wedges(cs_seams *seams, const cs_surface *surface);

#endif
