/* Things that a person should know, and that do not stop a run. */
#ifndef CS_BASE_WARNINGS_H
#define CS_BASE_WARNINGS_H

#include "base/arena.h"

typedef struct {
    cs_arena *arena; /* holds the messages; its `failed` tells that one was lost */
    char **messages;
    int count;
} cs_warnings;

void cs_warnings_add(cs_warnings *warnings, const cs_error *warning);

#define cs_warn(warnings, ...)                                                                               \
    do {                                                                                                     \
        cs_error warning;                                                                                    \
        cs_error_format(&warning, __VA_ARGS__);                                                              \
        cs_warnings_add((warnings), &warning);                                                               \
    } while (0)

#endif
