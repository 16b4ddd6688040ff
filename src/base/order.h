/* Ordering in linear time, with no ties left to the platform. */
#ifndef CS_BASE_ORDER_H
#define CS_BASE_ORDER_H

#include "base/arena.h"
#include "base/pool.h"
#include "base/vector.h"

/* The items with key k are items[start[k]] to items[start[k + 1] - 1], in rising order. */
typedef struct {
    int *start, *items;
} cs_buckets;

/* Sorts items 0..count-1 by keys below key_count, leaving out those whose key is negative.
 * False when out of memory. */
bool cs_buckets_fill(cs_arena *arena, const int *keys, int count, int key_count, cs_buckets *out);

/* The value that would be at count / 2 after sorting. Reorders the values; count > 0. */
double cs_median(double *values, int count);

/* By z, then y, then x: on a grid that lies along the axes, row by row. */
static inline bool cs_comes_before(cs_vec3 a, cs_vec3 b) {
    return a.z != b.z ? a.z < b.z : a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* Puts items in that order, and in their own where they tie. */
void cs_sort_by_place(const cs_vec3 *place_of, int *items, int count);

typedef struct {
    const cs_vec3 *place_of; /* by item */
    double *values;
    int *spare;
} cs_bisector;

/* The arena tells whether it failed. */
cs_bisector cs_bisector_create(cs_arena *arena, const cs_vec3 *place_of, int most_items);

/* Moves the items below the median of their longest axis to the front, keeping their order, and counts them.
 * Items that tie stay together where that leaves a fair share, so a grid falls into rectangles. count > 3. */
int cs_bisect(const cs_bisector *bisector, int *items, int count);

/* Bisects again and again, on threads, until no part has more than `most` items; most > 2. Sets ends[i] to
 * the end of the part that starts at i. */
void cs_bisect_into_parts(cs_pool *pool, const cs_bisector *bisector, int *items, int count, int most,
                          int *ends);

#endif
