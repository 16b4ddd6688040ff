#include "base/order.h"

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
