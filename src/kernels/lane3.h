/* Vectors of lanes. */
#ifndef CS_KERNELS_LANE3_H
#define CS_KERNELS_LANE3_H

#include "kernels/lane.h"

typedef struct {
    lane x, y, z;
} lane3;

/* Three vectors, one for each corner. */
typedef struct {
    lane3 at[3];
} triangle_vectors;

/* A vector that is the same in every lane. */
typedef struct {
    float x, y, z;
} cs_float3;

CS_KERNEL lane3 lane3_make(lane x, lane y, lane z) {
    const lane3 v = {x, y, z};
    return v;
}

CS_KERNEL lane3 lane3_of(cs_float3 v) {
    return lane3_make(lane_of(v.x), lane_of(v.y), lane_of(v.z));
}

CS_KERNEL lane3 lane3_zero(void) {
    return lane3_make(lane_of(0.0f), lane_of(0.0f), lane_of(0.0f));
}

CS_KERNEL lane3 lane3_add(lane3 a, lane3 b) {
    return lane3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

CS_KERNEL lane3 lane3_sub(lane3 a, lane3 b) {
    return lane3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

CS_KERNEL lane3 lane3_negate(lane3 v) {
    return lane3_make(-v.x, -v.y, -v.z);
}

CS_KERNEL lane3 lane3_scale(lane3 v, lane factor) {
    return lane3_make(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b factor */
CS_KERNEL lane3 lane3_add_scaled(lane3 a, lane3 b, lane factor) {
    return lane3_add(a, lane3_scale(b, factor));
}

/* a weight_a + b weight_b */
CS_KERNEL lane3 lane3_combine(lane3 a, lane weight_a, lane3 b, lane weight_b) {
    return lane3_add(lane3_scale(a, weight_a), lane3_scale(b, weight_b));
}

CS_KERNEL lane lane3_dot(lane3 a, lane3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CS_KERNEL lane3 lane3_cross(lane3 a, lane3 b) {
    return lane3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

CS_KERNEL lane lane3_length(lane3 v) {
    return lane_sqrt(lane3_dot(v, v));
}

CS_KERNEL lane3 lane3_select(lane_mask mask, lane3 if_true, lane3 if_false) {
    return lane3_make(lane_select(mask, if_true.x, if_false.x), lane_select(mask, if_true.y, if_false.y),
                      lane_select(mask, if_true.z, if_false.z));
}

/* The divisor of last resort: it keeps 0 / 0 at 0, in collapsed elements and in a batch's empty lanes. */
#define CS_TINY 1e-30f

#endif
