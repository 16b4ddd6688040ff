#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *cs_buffer_room(cs_buffer *buffer, size_t more) {
    return cs_reserve(buffer->arena, buffer->data, (ptrdiff_t)(buffer->size + more))
               ? buffer->data + buffer->size
               : NULL;
}

void cs_buffer_add(cs_buffer *buffer, const void *bytes, size_t count) {
    char *end = count > 0 ? cs_buffer_room(buffer, count) : NULL;
    if (end) {
        memcpy(end, bytes, count);
        buffer->size += count;
    }
}

void cs_buffer_print(cs_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = cs_buffer_room(buffer, length + 1);
    if (end) {
        va_start(arguments, format);
        vsnprintf(end, length + 1, format, arguments);
        va_end(arguments);
        buffer->size += length;
    }
}
