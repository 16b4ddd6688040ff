/* How fast fabric or springs can vibrate, which is what limits the substep. */
#ifndef CS_SIM_STIFFNESS_H
#define CS_SIM_STIFFNESS_H

#include "sim/surface.h"

/* Along the warp and the weft, in N/m: what no stretch or shear can exceed. For springs, that of the
 * stiffest. */
typedef struct {
    double warp, weft;
} cs_stiffness;

cs_stiffness cs_stiffness_of(const cs_cloth_def *cloth);

/* Upper bounds on the square of any angular frequency, in 1/s^2, however the cloth is turned or stretched,
 * and if it is divisible, however it parts. */
typedef struct {
    cs_stiffness found_at;
    double membrane;
    double membrane_per_stiffness; /* with warp and weft alike; 0 until it is needed */
    double bending_per_rigidity;
} cs_vibration;

/* These are false when out of memory. */

/* Where slivers would set the substep, first adds mass to their corners, at most 1% of the cloth's. Nothing
 * is added to get below `slow_enough` (1/s^2). */
bool cs_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double slow_enough, cs_vibration *out);

/* The membrane's bound at the cloth's present stiffness. */
bool cs_rebound_membrane(cs_surface *surface, const cs_cloth *cloth, cs_vibration *vibration, double *out);

#endif
