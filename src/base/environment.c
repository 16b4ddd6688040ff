#include "base/environment.h"

#include <time.h>

cs_environment cs_environment_enter(void) {
    cs_environment saved;
    fegetenv(&saved.floating_point);
    fesetenv(FE_DFL_ENV);
    saved.own_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    saved.callers_locale = uselocale(saved.own_locale);
    return saved;
}

void cs_environment_leave(const cs_environment *saved) {
    uselocale(saved->callers_locale);
    if (saved->own_locale) {
        freelocale(saved->own_locale);
    }
    fesetenv(&saved->floating_point);
}

double cs_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
