#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64 };

/* Lies just before the bytes that it describes. */
typedef struct cs_arena_block {
    struct cs_arena_block *older, *newer;
    void *allocation;
    size_t capacity; /* bytes */
} block;

_Static_assert(offsetof(block, capacity) + sizeof(size_t) == sizeof(block),
               "cs_arena_capacity() reads it there");

/* Faulting a large array in by small pages costs more than filling it. It is only advice, and may fail. */
static void ask_for_huge_pages(char *bytes, size_t size) {
    const size_t huge = 2 << 20, skipped = -(uintptr_t)bytes % huge;
    if (size >= 4 * huge) {
        madvise(bytes + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
    }
}

void *cs_arena_allocate(cs_arena *arena, ptrdiff_t count, size_t size) {
    const size_t overhead = sizeof(block) + CACHE_LINE;
    const bool possible = count >= 0 && (size_t)count <= (PTRDIFF_MAX - overhead) / size;
    /* calloc, aligned by hand, leaves pages that are never used untouched. */
    char *allocation = possible ? calloc(1, (size_t)count * size + overhead) : NULL;
    if (!allocation) {
        arena->failed = true;
        return NULL;
    }
    ask_for_huge_pages(allocation, (size_t)count * size);
    char *bytes = allocation + overhead - (uintptr_t)(allocation + overhead) % CACHE_LINE;
    block *added = (block *)(void *)bytes - 1;
    *added = (block){.older = arena->newest, .allocation = allocation, .capacity = (size_t)count * size};
    if (arena->newest) {
        arena->newest->newer = added;
    }
    arena->newest = added;
    return bytes;
}

static void release_block(cs_arena *arena, block *released) {
    if (released->older) {
        released->older->newer = released->newer;
    }
    if (released->newer) {
        released->newer->older = released->older;
    } else {
        arena->newest = released->older;
    }
    free(released->allocation);
}

bool cs_arena_reserve(cs_arena *arena, void *array_address, ptrdiff_t count, size_t size) {
    void *items;
    memcpy(&items, array_address, sizeof items);
    block *old = items ? (block *)items - 1 : NULL;
    if (old && (size_t)count * size <= old->capacity) {
        return true;
    }
    const ptrdiff_t doubled = old ? 2 * (ptrdiff_t)(old->capacity / size) : 0;
    void *grown = cs_arena_allocate(arena, count > doubled ? count : doubled, size);
    if (!grown) {
        return false;
    }
    if (old) {
        memcpy(grown, items, old->capacity);
        release_block(arena, old);
    }
    memcpy(array_address, &grown, sizeof grown);
    return true;
}

size_t cs_arena_size(const cs_arena *arena) {
    size_t size = 0;
    for (const block *next = arena->newest; next; next = next->older) {
        size += next->capacity;
    }
    return size;
}

char *cs_arena_format(cs_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = cs_new(arena, char, (ptrdiff_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void cs_arena_release(cs_arena *arena) {
    for (block *next = arena->newest; next;) {
        void *allocation = next->allocation;
        next = next->older;
        free(allocation);
    }
    *arena = (cs_arena){0};
}
