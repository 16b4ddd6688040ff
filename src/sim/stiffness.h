/* How fast a fabric can vibrate, which is what limits the substep. */
#ifndef CS_SIM_STIFFNESS_H
#define CS_SIM_STIFFNESS_H

#include "sim/surface.h"

/* Upper bounds on the square of any angular frequency, in 1/s^2, however the cloth is turned or stretched. */
typedef struct {
    double membrane;
    double bending_per_rigidity;
} cs_vibration;

/* Bounds a fabric's vibration. Where slivers would set the substep, first adds mass to their nodes, at most
 * 1% of the cloth's. Nothing is added to get below `slow_enough` (1/s^2). False when out of memory. */
bool cs_fabric_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double sliver_limit,
                               double slow_enough, cs_vibration *out);

#endif
