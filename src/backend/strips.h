/* Finds triangle strips, as a mesh is stripified for drawing, but sixteen of one length at a time. Each strip
 * zigzags: its triangle n has the nodes n, n + 1 and n + 2. See CS_CONTINUES in records.h. */
#ifndef CS_BACKEND_STRIPS_H
#define CS_BACKEND_STRIPS_H

#include "backend/solver.h"

typedef struct {
    int element;
    cs_element_place pose; /* only how it is turned and mirrored */
} cs_strip_triangle;

typedef struct {
    cs_strip_triangle lanes[CS_BATCH];
    bool continues;
} cs_strip_batch;

typedef CS_LIST(cs_strip_batch) cs_strip_batches;

/* Moves as many of the `elements` as it can into batches, and leaves the rest in their order. `slots` is a
 * cs_element_set's. False when out of memory. */
bool cs_find_strips(cs_arena *scratch, cs_element_kind kind, const int *slots, int *elements, int *count,
                    cs_strip_batches *out);

#endif
