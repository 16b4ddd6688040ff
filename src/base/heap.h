/* Items by their least key, and by their numbers where keys tie. Start from zeros. */
#ifndef CS_BASE_HEAP_H
#define CS_BASE_HEAP_H

#include "base/arena.h"

typedef struct {
    double key;
    int item;
} cs_heap_entry;

typedef struct {
    cs_heap_entry *entries; /* the first is the least */
    int count;
} cs_heap;

/* On failure it does nothing, and the arena says so. */
void cs_heap_push(cs_arena *arena, cs_heap *heap, double key, int item);

/* The heap is not empty. */
cs_heap_entry cs_heap_pop(cs_heap *heap);

#endif
