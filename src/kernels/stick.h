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

/* Removes the share `stiffness` of a stick's error. `span` runs from end a to end b, and each end moves in
 * proportion to its inverse mass w, so the centre of mass stays:
 *
 *     impulse = stiffness (|span| - rest) / (w_a + w_b) span / |span|      [kg m]
 *
 * End a moves by w_a times that, and end b by -w_b times it. This gives the factor on `span`. */
CS_KERNEL lane stick_pull(lane length, lane rest, lane stiffness, lane both_weights) {
    return stiffness * (length - rest) / lane_at_least(length * both_weights, 1e-20f);
}

/* A tether is a stick that only pulls, to a pin that does not yield. `span` runs from the node to the pin. */
CS_KERNEL lane3 tether_correction(lane3 span, lane longest) {
    const lane length = lane3_length(span);
    return lane3_scale(span, lane_at_least(length - longest, 0.0f) / lane_at_least(length, CS_TINY));
}

#endif
