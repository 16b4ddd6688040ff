#ifndef CS_KERNELS_ANGLE_H
#define CS_KERNELS_ANGLE_H

#include "kernels/lane.h"

#define CS_HALF_TURN 3.14159265f

/* In radians, to 3e-7. The polynomial is Abramowitz and Stegun's 4.4.49, for atan t / t on [0, 1]. */
CS_KERNEL lane lane_atan2(lane y, lane x) {
    const lane rise = lane_abs(y), run = lane_abs(x);
    const lane t = lane_min(rise, run) / lane_at_least(lane_max(rise, run), 1e-36f);
    const lane s = t * t;
    const lane high = -0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f));
    const lane low =
        -0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * (0.1065626393f + s * high)));
    const lane octant = t + t * s * low;
    const lane quadrant = lane_abs(lane_where(lane_less(run, rise), lane_of(0.5f * CS_HALF_TURN)) - octant);
    return lane_with_sign(lane_abs(lane_where(lane_less(x, lane_of(0.0f)), lane_of(CS_HALF_TURN)) - quadrant),
                          y);
}

/* Brings the difference of two angles into -pi..pi. */
CS_KERNEL lane lane_wrap_angle(lane angle) {
    return angle - lane_where(lane_less(lane_of(CS_HALF_TURN), lane_abs(angle)),
                              lane_with_sign(lane_of(2.0f * CS_HALF_TURN), angle));
}

#endif
