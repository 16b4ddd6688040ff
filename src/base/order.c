#define _GNU_SOURCE /* qsort_r() */
#include "base/order.h"

#include <stdlib.h>
#include <string.h>

bool cs_buckets_fill(cs_arena *arena, const int *keys, int count, int key_count, cs_buckets *out) {
    int *start = cs_new(arena, int, key_count + 2), *items = cs_new(arena, int, count);
    if (!start || !items) {
        return false;
    }
    /* Counted two places up, summed, and filled through the place above: that leaves each start in its own.
     */
    for (int i = 0; i < count; i++) {
        if (keys[i] >= 0) {
            start[keys[i] + 2]++;
        }
    }
    for (int key = 0; key < key_count; key++) {
        start[key + 2] += start[key + 1];
    }
    for (int i = 0; i < count; i++) {
        if (keys[i] >= 0) {
            items[start[keys[i] + 1]++] = i;
        }
    }
    *out = (cs_buckets){start, items};
    return true;
}

/* Lomuto's partition, which needs no branch: moves to the front the values below the pivot, or with `ties`
 * those that are not above it, and counts them. */
static inline int partition(double *values, int count, double pivot, bool ties) {
    int moved = 0;
    for (int i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[moved];
        values[moved] = value;
        moved += ties ? !(value > pivot) : value < pivot;
    }
    return moved;
}

/* Hoare's selection. The pivot is the middle of three values, whose places are scrambled so that ordered
 * input cannot make it quadratic. */
double cs_median(double *values, int count) {
    uint32_t scramble = 1;
    for (int sought = count / 2;;) {
        double drawn[3];
        for (int i = 0; i < 3; i++) {
            scramble = scramble * 1664525U + 1013904223U;
            drawn[i] = values[(uint64_t)scramble * (uint64_t)count >> 32];
        }
        const double pivot = cs_clamp(drawn[0], cs_min(drawn[1], drawn[2]), cs_max(drawn[1], drawn[2]));
        const int below = partition(values, count, pivot, false);
        if (sought < below) {
            count = below;
            continue;
        }
        const int passed = below > 0 ? below : partition(values, count, pivot, true);
        if (sought < passed) {
            return pivot;
        }
        values += passed;
        count -= passed;
        sought -= passed;
    }
}

static int compare_places(const void *first, const void *second, void *context) {
    const cs_vec3 *place_of = context;
    const int a = *(const int *)first, b = *(const int *)second;
    return cs_comes_before(place_of[a], place_of[b])   ? -1
           : cs_comes_before(place_of[b], place_of[a]) ? 1
                                                       : a - b;
}

void cs_sort_by_place(const cs_vec3 *place_of, int *items, int count) {
    qsort_r(items, (size_t)count, sizeof *items, compare_places, (void *)place_of);
}

cs_bisector cs_bisector_create(cs_arena *arena, const cs_vec3 *place_of, int most_items) {
    return (cs_bisector){place_of, cs_new(arena, double, most_items), cs_new(arena, int, most_items)};
}

static int longest_axis(const cs_bisector *b, const int *items, int count) {
    cs_box bounds = cs_box_empty();
    for (int i = 0; i < count; i++) {
        bounds = cs_box_include(bounds, b->place_of[items[i]]);
    }
    const cs_vec3 size = cs_sub(bounds.max, bounds.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

int cs_bisect(const cs_bisector *b, int *items, int count) {
    const int axis = longest_axis(b, items, count);
    for (int i = 0; i < count; i++) {
        b->values[i] = cs_axis(b->place_of[items[i]], axis);
    }
    const double median = cs_median(b->values, count);
    int below = 0, above = 0;
    for (int i = 0; i < count; i++) {
        const int item = items[i];
        const bool is_below = cs_axis(b->place_of[item], axis) < median;
        items[below] = b->spare[above] = item;
        below += is_below;
        above += !is_below;
    }
    memcpy(items + below, b->spare, (size_t)above * sizeof *items);
    return below >= count / 4 ? below : count / 2;
}

enum { BRANCHES = 16 };

/* The first levels of a bisection. Branch i has the items from start[i] to start[i + width]. */
typedef struct {
    const cs_bisector *bisector;
    int *items, *ends;
    int most, width;
    int start[BRANCHES + 1];
} branching;

/* Returns where the second half starts. Each range has its own part of the bisector's room. */
static int halve_range(const branching *b, int first, int end) {
    const cs_bisector own = {b->bisector->place_of, b->bisector->values + first, b->bisector->spare + first};
    return end - first > b->most ? first + cs_bisect(&own, b->items + first, end - first) : end;
}

static void part_range(const branching *b, int first, int end) {
    const int middle = halve_range(b, first, end);
    if (middle < end) {
        part_range(b, first, middle);
        part_range(b, middle, end);
    } else if (first < end) {
        b->ends[first] = end;
    }
}

static void grow_branch(void *context, int branch, int worker) {
    (void)worker;
    branching *b = context;
    int *start = &b->start[branch * b->width];
    if (b->width > 1) {
        start[b->width / 2] = halve_range(b, start[0], start[b->width]);
    } else {
        part_range(b, start[0], start[1]);
    }
}

void cs_bisect_into_parts(cs_pool *pool, const cs_bisector *bisector, int *items, int count, int most,
                          int *ends) {
    branching b = {bisector, items, ends, most, BRANCHES, .start[BRANCHES] = count};
    for (; b.width > 0; b.width /= 2) {
        cs_pool_share(pool, BRANCHES / b.width, grow_branch, &b);
    }
}
