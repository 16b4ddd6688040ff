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

/* Hoare's selection. The pivot's place is scrambled so that ordered input cannot make it quadratic. */
double cs_median(double *values, int count) {
    const int middle = count / 2;
    uint32_t scramble = 1;
    for (int low = 0, high = count - 1; low < high;) {
        scramble = scramble * 1664525U + 1013904223U;
        const double pivot = values[low + (int)(scramble % (uint32_t)(high - low + 1))];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot) {
                i++;
            }
            while (values[j] > pivot) {
                j--;
            }
            if (i <= j) {
                const double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
    return values[middle];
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
