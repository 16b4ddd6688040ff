/* Chooses a SIMD path at run time, so that one binary runs on any processor of its architecture. */
#include "backend/passes.h"
#include "base/text.h"

#include <stdio.h>
#include <strings.h>

typedef struct {
    const char *name;
    const cs_passes *passes;
} path;

extern const cs_passes cs_passes_portable;
/* A build may leave these out. */
extern const cs_passes cs_passes_avx2 __attribute__((weak)), cs_passes_avx512 __attribute__((weak));

static path usable_path(int index) {
    path usable[3] = {{"portable", &cs_passes_portable}};
    int count = 1;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (&cs_passes_avx2 && __builtin_cpu_supports("avx2")) {
        usable[count++] = (path){"avx2", &cs_passes_avx2};
    }
    if (&cs_passes_avx512 && __builtin_cpu_supports("avx512f")) {
        usable[count++] = (path){"avx512", &cs_passes_avx512};
    }
#endif
    return index >= 0 && index < count ? usable[index] : (path){NULL, NULL};
}

const char *cs_simd_path(int index) {
    return usable_path(index).name;
}

cs_status cs_passes_find(const char *name, const cs_passes **out, cs_error *error) {
    const bool takes_widest = !name || strcasecmp(name, "auto") == 0;
    cs_suggestion suggestion = {.typed = takes_widest ? "" : name};
    cs_suggestion_offer(&suggestion, "auto");
    *out = NULL;
    path usable;
    for (int i = 0; (usable = usable_path(i)).name; i++) {
        if (takes_widest || strcasecmp(suggestion.typed, usable.name) == 0) {
            *out = usable.passes;
        }
        cs_suggestion_offer(&suggestion, usable.name);
    }
    if (*out) {
        return CS_OK;
    }
    char problem[120];
    snprintf(problem, sizeof problem, "simd: this processor has no path \"%.40s\"", suggestion.typed);
    return cs_suggestion_refuse(&suggestion, problem, error);
}
