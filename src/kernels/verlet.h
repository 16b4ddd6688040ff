/* Verlet's method (1967) in its leapfrog form, with the displacement of the last substep carried along.
 * Taking it from x - x_previous would round gravity away within metres of the origin. */
#ifndef CS_KERNELS_VERLET_H
#define CS_KERNELS_VERLET_H

#include "kernels/lane3.h"

typedef struct {
    cs_float3 fall;  /* g h^2, m */
    float h_squared; /* s^2 */
    float loss;      /* 1 - exp(-damping h) */
} cs_verlet_constants;

/* Decaying motion is cut off at 2^-50 m a substep. Denormals are slow, and flushing them in hardware is not
 * the same on x86 and Arm. */
CS_KERNEL lane without_dust(lane step) {
    return step - lane_where(lane_less(lane_abs(step), lane_of(0x1p-50f)), step);
}

/* The next displacement, along any one axis:
 *
 *     push = (g + f / m) h^2,   step' = (step + push) exp(-damping h)      [m]
 *
 * A held node has 1 / m = 0, and keeps the step that its holder gave it. */
CS_KERNEL lane verlet_push(lane force, lane fall, lane inverse_mass, cs_verlet_constants c) {
    return fall + force * (inverse_mass * c.h_squared);
}

CS_KERNEL lane verlet_damped(lane step, cs_verlet_constants c) {
    return step - step * c.loss;
}

CS_KERNEL lane verlet_unless_held(lane next, lane step, lane inverse_mass) {
    return lane_select(lane_positive(inverse_mass), without_dust(next), step);
}

/* A position is anchor + offset, two floats a coordinate. */
typedef struct {
    lane3 anchor, offset;
} split_position;

/* Moves as much of the offset into the anchor as a float can hold, and loses nothing (Knuth's two-sum).
 * Offsets so stay as small as a frame's motion, however far the cloth is from the origin. */
CS_KERNEL split_position rebase_offset(split_position p) {
    split_position rebased;
    rebased.anchor = lane3_add(p.anchor, p.offset);
    const lane3 taken = lane3_sub(rebased.anchor, p.anchor);
    rebased.offset =
        lane3_add(lane3_sub(p.anchor, lane3_sub(rebased.anchor, taken)), lane3_sub(p.offset, taken));
    return rebased;
}

#endif
