/* The forces on a free ball. */
#ifndef CS_KERNELS_BALL_H
#define CS_KERNELS_BALL_H

#include "kernels/lane3.h"

typedef struct {
    float restitution;
    float half_density_drag; /* air.density drag pi / 2, kg/m^3 */
    float matching_rate;     /* 1 over the time for which the drag is held, 1/s */
} cs_ball_constants;

/* With u the air's velocity past the ball, capped as a triangle's drag is,
 *
 *     f = (rho C_d / 2) pi r^2 |u| u      [N] */
CS_KERNEL lane3 ball_drag(lane3 flow, lane radius, lane mass, cs_ball_constants c) {
    return lane3_scale(
        flow, lane_min(c.half_density_drag * radius * radius * lane3_length(flow), c.matching_rate * mass));
}

/* Newton's law without its constant and the attracted mass, for a body at `towards`:
 *
 *     m towards / |towards|^3      [kg/m^2]
 *
 * Nearer than `touching` it falls to zero in a straight line, as it does inside a solid sphere. */
CS_KERNEL lane3 attraction_of(lane3 towards, float mass, lane touching) {
    const lane squared = lane_max(lane3_dot(towards, towards), touching * touching);
    return lane3_scale(lane3_scale(towards, 1.0f / lane_sqrt(squared)), mass / squared);
}

#endif
