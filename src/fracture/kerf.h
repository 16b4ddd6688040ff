/* Parts nodes that have been one point, such as the twins of a split, so that they can collide. See
 * separation.h. */
#ifndef CS_FRACTURE_KERF_H
#define CS_FRACTURE_KERF_H

#include "contact/rides.h"
#include "state/surface.h"

/* The two lists, each in rising order, are all of one collision group. This makes them two groups, and moves
 * the first a hair's breadth, along `way` if that is clear. If every move would make triangles intersect, it
 * changes nothing and returns false. A failure of memory shows in the surface's arena. */
bool cs_open_kerf(const cs_surface *surface, cs_solver *solver, cs_contact *contact, cs_indices moving,
                  cs_indices staying, cs_vec3 way);

/* The same for a rider, which is `way_back` short of its edge and may be a little way through it. It ends its
 * ride a hair's breadth from there, roughly along the unit vector `way`, and is left with the rides of
 * `after`. One that its seam cannot hold would be dragged further through, so it may be put back from any
 * distance, and even off its pin's path. */
bool cs_open_riders_kerf(const cs_surface *surface, cs_solver *solver, cs_contact *contact, int node,
                         cs_ride after, bool is_overloaded, cs_vec3 way_back, cs_vec3 way);

#endif
