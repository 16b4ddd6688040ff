#include "base/warnings.h"

void cs_warnings_add(cs_warnings *warnings, const cs_error *warning) {
    char *message = cs_arena_format(warnings->arena, "%s", warning->message);
    if (message && cs_reserve(warnings->arena, warnings->messages, warnings->count + 1)) {
        warnings->messages[warnings->count++] = message;
    }
}
