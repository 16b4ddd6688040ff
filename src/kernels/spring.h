/* Hooke's springs. */
#ifndef CS_KERNELS_SPRING_H
#define CS_KERNELS_SPRING_H

#include "kernels/lane3.h"

typedef struct {
    float top, bottom; /* N/m */
    float viscosity;   /* the damping over the substep, N/m */
} cs_spring_constants;

typedef struct {
    lane rest;     /* m */
    lane down;     /* of its midpoint: 0 at the cloth's top, 1 at its bottom */
    lane strength; /* 1 for a whole spring */
} spring_shape;

typedef struct {
    lane3 on_first; /* N; the other end takes the opposite */
    lane length, energy;
} spring_response;

/* With `span` from the first end to the second, the tension is
 *
 *     T = k (length - rest) + c (length - previous) / h      [N]
 *
 * Damping the rate of the length, not the velocity of the ends, leaves falling or spinning cloth at its
 * speed. The change of length is capped for the reason that a membrane's is. */
CS_KERNEL spring_response spring_force(spring_shape shape, lane3 span, lane previous, cs_spring_constants c) {
    const lane stiffness = c.top + (c.bottom - c.top) * shape.down;
    spring_response r;
    r.length = lane3_length(span);
    const lane stretch = r.length - shape.rest;
    const lane change = lane_min(lane_max(r.length - previous, -0.125f * shape.rest), 0.125f * shape.rest);
    const lane tension = shape.strength * (stiffness * stretch + c.viscosity * change);
    r.on_first = lane3_scale(span, tension / lane_at_least(r.length, 1e-15f));
    r.energy = 0.5f * shape.strength * stiffness * stretch * stretch;
    return r;
}

#endif
