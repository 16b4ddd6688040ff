/* The length of a substep, and everything that depends on it. */
#ifndef CS_SIM_CLOCK_H
#define CS_SIM_CLOCK_H

#include "sim/stiffness.h"

/* No tick is longer, and with `auto` no substep. It bounds the error in time, however soft the cloth. */
#define CS_TICK_SECONDS (1.0 / 1200)

/* A frame is a whole number of ticks, and a tick of substeps. Scripts act, and topology changes, between
 * ticks. */
typedef struct {
    int frame; /* negative in the preroll */

    int substeps, ticks; /* in a frame */
    double h;            /* the substep, s */
    double now;          /* s: the end of the last tick */
    bool needs_plan;     /* something that sets the substep has changed */
    bool needs_tuning;   /* some constant has */
} cs_clock;

/* What limits a cloth's substep. */
typedef struct {
    cs_vibration vibration;
    double stick_load; /* 1/m: a hanging stick's strain is this times g h^2 */
    bool has_warned;   /* of too few substeps */
} cs_cloth_limits;

/* ---- clock.c ---- */

/* Chooses the substep for the next frame, and keeps every velocity as it is. */
cs_status cs_clock_plan(cs_world *world, cs_error *error);

/* Finds a cloth's masses and limits; again once it has become divisible. */
void cs_clock_bound_cloth(cs_world *world, int cloth);

/* The substeps in a frame that deliver what a cloth asks for. */
double cs_clock_substeps_needed(cs_world *world, int cloth);

/* In rad/s. Springs count as a membrane. */
typedef struct {
    double membrane, bending;
} cs_frequencies;

cs_frequencies cs_clock_frequencies(cs_world *world, int cloth);

/* Verlet's method with a damping ratio zeta at the angular frequency omega is stable while
 *
 *     load = (omega h)^2 / 4 + zeta omega h  <  1.
 *
 * The membrane's load and bending's add. */
#define CS_SAFE_LOAD 0.92

static inline double cs_load_of(double omega, double zeta, double h) {
    return omega * h * (omega * h / 4 + zeta);
}

/* omega h at a given load. */
static inline double cs_phase_at_load(double load, double zeta) {
    return 2 * (sqrt(zeta * zeta + load) - zeta);
}

/* ---- tuning.c ---- */

/* Sets every constant of the substeps from the live scene. */
void cs_tune_constants(cs_world *world);

#endif
