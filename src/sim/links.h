#ifndef CS_SIM_LINKS_H
#define CS_SIM_LINKS_H

#include "sim/surface.h"

/* Appends a cloth's links to the surface: those of the weave, then the bending links if it has any.
 * False when out of memory. */
bool cs_links_weave(cs_arena *arena, cs_surface *surface, cs_cloth *cloth, cs_weave weave, bool with_bending);

#endif
