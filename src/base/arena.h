/* Memory that is released all at once, with whatever owns it.
 *
 * A failed allocation returns NULL and sets `failed` for good, so a run of allocations needs one test. */
#ifndef CS_BASE_ARENA_H
#define CS_BASE_ARENA_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    struct cs_arena_block *newest;
    bool failed;
} cs_arena;

/* Zeroed, and aligned to a cache line. A count of 0 gives a valid pointer. */
void *cs_arena_allocate(cs_arena *arena, ptrdiff_t count, size_t size);

#define cs_new(arena, type, count) ((type *)cs_arena_allocate((arena), (count), sizeof(type)))

/* Makes room for `count` items in the array whose pointer is at `array_address`. The pointer is NULL or
 * from this arena. Contents are kept, new items are zero, and capacity at least doubles, so appending
 * is linear. On failure the array is unchanged. */
bool cs_arena_reserve(cs_arena *arena, void *array_address, ptrdiff_t count, size_t size);

/* The bytes that an allocation has room for; 0 for NULL. They are noted just before it. */
static inline size_t cs_arena_capacity(const void *allocation) {
    return allocation ? ((const size_t *)allocation)[-1] : 0;
}

#define cs_reserve(arena, array, count)                                                                      \
    (((array) && (size_t)(count) <= cs_arena_capacity(array) / sizeof *(array)) ||                           \
     cs_arena_reserve((arena), &(array), (count), sizeof *(array)))

#define CS_LIST(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }

typedef CS_LIST(int) cs_indices;

/* Adds an item to a CS_LIST. On failure it does nothing, and the arena says so. */
#define cs_append(arena, list, ...)                                                                          \
    (cs_reserve((arena), (list).items, (list).count + 1)                                                     \
         ? (void)((list).items[(list).count++] = (__VA_ARGS__))                                              \
         : (void)0)

/* The bytes of all its allocations. */
size_t cs_arena_size(const cs_arena *arena);

char *cs_arena_format(cs_arena *arena, const char *format, ...) CS_PRINTF(2);

/* Leaves the arena empty and usable. */
void cs_arena_release(cs_arena *arena);

#endif
