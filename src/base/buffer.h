/* Bytes or text that grow at the end. Start from (cs_buffer){.arena = arena}, and test the arena's `failed`
 * once, when done. */
#ifndef CS_BASE_BUFFER_H
#define CS_BASE_BUFFER_H

#include "base/arena.h"

typedef struct {
    cs_arena *arena;
    char *data;
    size_t size;
} cs_buffer;

/* Makes room for `more` bytes and returns where they go, or NULL. The caller adds what it used to `size`. */
char *cs_buffer_room(cs_buffer *buffer, size_t more);

void cs_buffer_add(cs_buffer *buffer, const void *bytes, size_t count);

/* Leaves a NUL after the text. */
void cs_buffer_print(cs_buffer *buffer, const char *format, ...) CS_PRINTF(2);

#endif
