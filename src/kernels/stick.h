/* Distance constraints, after Jakobsen, "Advanced Character Physics" (2001). */
#ifndef CS_KERNELS_STICK_H
#define CS_KERNELS_STICK_H

#include "kernels/lane3.h"

/* The shares of their errors that a pass removes. */
typedef struct {
    float woven, bending;
} cs_stick_constants;

/* A whole stick's strength is 1 in the weave, and -1 as a bending link: the sign saves a load. */
CS_KERNEL lane stick_share(lane strength, cs_stick_constants c) {
    return strength * lane_select(lane_positive(strength), lane_of(c.woven), lane_of(-c.bending));
}

/* A pass removes the share `stiffness` of a stick's error. `span` runs from end a to end b, and each end
 * moves in proportion to its inverse mass w, so the centre of mass stays:
 *
 *     move of a = span (|span| - rest) / |span|  stiffness w_a / (w_a + w_b)      [m]
 *
 * and likewise for b, in the other sense. The last factor is the end's yield. */
typedef struct {
    lane a, b;
} stick_yields;

CS_KERNEL stick_yields yields_of(lane stiffness, lane weight_a, lane weight_b) {
    const lane per_weight = stiffness / lane_at_least(weight_a + weight_b, 1e-20f);
    const stick_yields yields = {per_weight * weight_a, -per_weight * weight_b};
    return yields;
}

CS_KERNEL lane stick_error(lane length, lane rest) {
    return (length - rest) / lane_at_least(length, 1e-15f);
}

CS_KERNEL lane3 stick_move(lane3 span, lane error, lane yield) {
    return lane3_scale(span, error * yield);
}

/* A tether is a stick that only pulls, to a pin that does not yield. `span` runs from the node to the pin. */
CS_KERNEL lane3 tether_correction(lane3 span, lane longest) {
    const lane length = lane3_length(span);
    return lane3_scale(span, lane_at_least(length - longest, 0.0f) / lane_at_least(length, CS_TINY));
}

#endif
