/* How fast fabric or springs can vibrate, which is what limits the substep. Each function is false when out
 * of memory. */
#ifndef CS_COMPILE_STIFFNESS_H
#define CS_COMPILE_STIFFNESS_H

#include "base/pool.h"
#include "state/clock.h"
#include "state/surface.h"

/* Where slivers would set the substep, first adds mass to their corners, at most 1% of the cloth's. Nothing
 * is added to get below `slow_enough` (1/s^2). The first bound also chooses the triangles that bend quickly.
 * The pool may be NULL. */
bool cs_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double slow_enough, bool is_first,
                        cs_pool *pool, cs_vibration *out);

/* N m: what `bending_per_rigidity` is to be multiplied by. */
double cs_rigidity_in_bound(const cs_cloth *cloth);

/* Finds the bounds of a varied cloth anew, for its present materials. */
bool cs_rebound_varied(const cs_surface *surface, const cs_cloth *cloth, cs_reach reach, bool with_bending,
                       cs_vibration *vibration);

/* For any other: the membrane's bound at the cloth's present stiffness. */
bool cs_rebound_membrane(const cs_surface *surface, const cs_cloth *cloth, cs_vibration *vibration,
                         double *out);

#endif
