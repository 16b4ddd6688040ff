/* Boxes in floats, which the search compares by the million. */
#ifndef CS_CONTACT_BOUNDS_H
#define CS_CONTACT_BOUNDS_H

#include "backend/boxes.h"

#include <string.h>

/* x, y, z and a fourth that means nothing, so that each step is one SIMD instruction. */
typedef float cs_quad __attribute__((vector_size(16)));
typedef int32_t cs_quad_bits __attribute__((vector_size(16)));

typedef struct {
    cs_quad low, high;
} cs_bounds;

static inline cs_quad cs_quad_of(const cs_record *record) {
    cs_quad values;
    memcpy(&values, record, sizeof values);
    return values;
}

static inline void cs_quad_store(cs_record *record, cs_quad values) {
    memcpy(record, &values, sizeof values);
}

static inline cs_quad cs_quad_cross(cs_quad a, cs_quad b) {
    const cs_quad turned = a * (cs_quad){b[1], b[2], b[0], b[3]} - b * (cs_quad){a[1], a[2], a[0], a[3]};
    return (cs_quad){turned[1], turned[2], turned[0], turned[3]};
}

static inline float cs_quad_dot(cs_quad a, cs_quad b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Compare and select, which is what x86's instructions do. */
static inline cs_quad cs_quad_min(cs_quad a, cs_quad b) {
#if defined(__SSE2__)
    return __builtin_ia32_minps(b, a);
#else
    return (cs_quad)(((b < a) & (cs_quad_bits)b) | (~(b < a) & (cs_quad_bits)a));
#endif
}

static inline cs_quad cs_quad_max(cs_quad a, cs_quad b) {
#if defined(__SSE2__)
    return __builtin_ia32_maxps(b, a);
#else
    return (cs_quad)(((b > a) & (cs_quad_bits)b) | (~(b > a) & (cs_quad_bits)a));
#endif
}

static inline float cs_quad_length(cs_quad v) {
    return sqrtf(cs_quad_dot(v, v));
}

static inline cs_bounds cs_bounds_of(const cs_record_box *box) {
    return (cs_bounds){cs_quad_of(&box->low), cs_quad_of(&box->high)};
}

static inline cs_bounds cs_bounds_empty(void) {
    return (cs_bounds){{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

/* NaN in the second is passed over. */
static inline cs_bounds cs_bounds_join(cs_bounds a, cs_bounds b) {
    return (cs_bounds){cs_quad_min(a.low, b.low), cs_quad_max(a.high, b.high)};
}

static inline cs_bounds cs_bounds_between(cs_quad a, cs_quad b) {
    return (cs_bounds){cs_quad_min(a, b), cs_quad_max(a, b)};
}

/* Also by what rounding to floats may have lost. An empty box becomes one that meets nothing. */
static inline cs_bounds cs_bounds_grown(cs_bounds box, float by) {
    return (cs_bounds){box.low - (by + 3e-7f * cs_quad_max(box.low, -box.low)),
                       box.high + (by + 3e-7f * cs_quad_max(box.high, -box.high))};
}

static inline cs_bounds cs_bounds_around(cs_box box) {
    return cs_bounds_grown((cs_bounds){{(float)box.min.x, (float)box.min.y, (float)box.min.z},
                                       {(float)box.max.x, (float)box.max.y, (float)box.max.z}},
                           0);
}

/* A bit for each of x, y and z that is true. */
static inline int cs_quad_mask(cs_quad_bits truths) {
#if defined(__SSE2__)
    return __builtin_ia32_movmskps((cs_quad)truths) & 7;
#else
    return (truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4);
#endif
}

static inline bool cs_bounds_meet(cs_bounds a, cs_bounds b) {
    return cs_quad_mask((a.low <= b.high) & (b.low <= a.high)) == 7;
}

static inline bool cs_bounds_escape(cs_bounds inner, cs_bounds outer) {
    return cs_quad_mask((inner.low < outer.low) | (inner.high > outer.high)) != 0;
}

static inline cs_quad cs_path_start(const cs_paths *paths, int slot) {
    return cs_quad_of(&paths->anchor[slot]) + cs_quad_of(&paths->from[slot]);
}

/* At the start, without the rounding of either's whole place. */
static inline cs_quad cs_start_between(const cs_paths *paths, int from, int to) {
    return (cs_quad_of(&paths->anchor[to]) - cs_quad_of(&paths->anchor[from])) +
           (cs_quad_of(&paths->from[to]) - cs_quad_of(&paths->from[from]));
}

static inline cs_quad cs_path_travel(const cs_paths *paths, int slot) {
    return cs_quad_of(&paths->travel[slot]) * paths->scale;
}

static inline cs_bounds cs_path_bounds(const cs_paths *paths, int slot) {
    const cs_quad start = cs_path_start(paths, slot);
    return cs_bounds_between(start, start + cs_path_travel(paths, slot));
}

#endif
