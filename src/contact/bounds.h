/* Boxes in floats, which the search compares by the million. */
#ifndef CS_CONTACT_BOUNDS_H
#define CS_CONTACT_BOUNDS_H

#include "backend/pairs.h"

/* Four axes, of which the last means nothing, so that each loop is one SIMD instruction. */
typedef struct {
    alignas(16) float low[4];
    float high[4];
} cs_bounds;

static inline cs_bounds cs_bounds_empty(void) {
    return (cs_bounds){{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

static inline cs_bounds cs_bounds_join(cs_bounds a, cs_bounds b) {
    for (int axis = 0; axis < 4; axis++) {
        a.low[axis] = b.low[axis] < a.low[axis] ? b.low[axis] : a.low[axis];
        a.high[axis] = b.high[axis] > a.high[axis] ? b.high[axis] : a.high[axis];
    }
    return a;
}

static inline cs_bounds cs_bounds_at(cs_record p) {
    return (cs_bounds){{p.x, p.y, p.z, p.w}, {p.x, p.y, p.z, p.w}};
}

/* Also by what rounding to floats may have lost. An empty box becomes one that meets nothing. */
static inline cs_bounds cs_bounds_grown(cs_bounds box, float by) {
    for (int axis = 0; axis < 4; axis++) {
        box.low[axis] -= by + 3e-7f * fabsf(box.low[axis]);
        box.high[axis] += by + 3e-7f * fabsf(box.high[axis]);
    }
    return box;
}

static inline bool cs_bounds_meet(const cs_bounds *a, const cs_bounds *b) {
    return (a->low[0] <= b->high[0]) & (b->low[0] <= a->high[0]) & (a->low[1] <= b->high[1]) &
           (b->low[1] <= a->high[1]) & (a->low[2] <= b->high[2]) & (b->low[2] <= a->high[2]);
}

static inline float cs_bounds_diagonal(cs_bounds box) {
    const float x = box.high[0] - box.low[0], y = box.high[1] - box.low[1], z = box.high[2] - box.low[2];
    return sqrtf(x * x + y * y + z * z);
}

static inline cs_record cs_record_sum(cs_record a, cs_record b) {
    return (cs_record){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline cs_record cs_path_start(const cs_paths *paths, int slot) {
    return cs_record_sum(paths->anchor[slot], paths->from[slot]);
}

static inline cs_record cs_path_travel(const cs_paths *paths, int slot) {
    const cs_record t = paths->travel[slot];
    return (cs_record){t.x * paths->scale, t.y * paths->scale, t.z * paths->scale, t.w * paths->scale};
}

static inline cs_bounds cs_path_bounds(const cs_paths *paths, int slot) {
    const cs_record start = cs_path_start(paths, slot);
    return cs_bounds_join(cs_bounds_at(start),
                          cs_bounds_at(cs_record_sum(start, cs_path_travel(paths, slot))));
}

#endif
