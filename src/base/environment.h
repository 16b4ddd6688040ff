/* The per-thread settings that would change our results: the floating-point mode (rounding, and flushing
 * of denormals) and the locale's decimal point. Every public call that computes enters and leaves. */
#ifndef CS_BASE_ENVIRONMENT_H
#define CS_BASE_ENVIRONMENT_H

#include <fenv.h>
#include <locale.h>

typedef struct {
    fenv_t floating_point;
    locale_t callers_locale, own_locale;
} cs_environment;

/* Sets IEEE 754 defaults and the C locale, and returns the caller's settings. */
cs_environment cs_environment_enter(void);
void cs_environment_leave(const cs_environment *saved);

/* Wall time in ms from some fixed moment. For reports only: nothing that is simulated may depend on it. */
double cs_milliseconds(void);

/* Adds the time since *mark to a stage's, and moves the mark. */
static inline void cs_charge(double *stage_ms, double *mark) {
    const double now = cs_milliseconds();
    *stage_ms += now - *mark;
    *mark = now;
}

#endif
