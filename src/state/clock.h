/* Where a run is in time, and how finely it steps. */
#ifndef CS_STATE_CLOCK_H
#define CS_STATE_CLOCK_H

#include "model/model.h"

/* No tick is longer, and with `auto` no substep. It bounds the error in time, however soft the cloth. */
#define CS_TICK_SECONDS (1.0 / 1200)

/* Upper bounds on the square of any angular frequency, in 1/s^2, however the cloth is turned or stretched,
 * and if it is divisible, however it parts. */
typedef struct {
    cs_stiffness found_at;
    double membrane;
    double membrane_per_stiffness; /* with warp and weft alike; 0 until it is needed */
    double bending_per_rigidity;
    double unheld_share;       /* by which the bending that is held stays below that */
    double seams_per_rigidity; /* of its seam hinges alone */
} cs_vibration;

/* In rad/s. Springs count as a membrane. */
typedef struct {
    double membrane, bending;
} cs_frequencies;

/* See compile/nonlinear.h. */
typedef struct {
    cs_reach reach;
    double peaks[CS_PEAKS];      /* after the last tick */
    double expected[CS_STRAINS]; /* the strains that it may soon have */
    double most_over_limit;      /* in this frame */
    bool is_capped;              /* the scene's substeps allow it no further in this frame */
} cs_strain_watch;

/* Hashes of the live numbers that a cloth's elements were filled with. */
typedef struct {
    uint64_t everywhere, in_regions;
} cs_written_numbers;

/* Hashes of what a varied cloth's vibration was found for. */
typedef struct {
    uint64_t materials, reach;
} cs_bounded;

/* What limits a cloth's substep. */
typedef struct {
    cs_vibration vibration;
    cs_bounded bounded;
    cs_frequencies highest; /* of varied cloth: until the end of the frame */
    cs_strain_watch strains;
    cs_written_numbers written;
    double stick_load;       /* 1/m: a hanging stick's strain is this times g h^2 */
    float substeps_for_load; /* the fewest in a frame: see compile/inner_steps.h */
    bool has_warned;         /* of too few substeps */
} cs_cloth_limits;

/* A frame is a whole number of ticks, and a tick of substeps. Scripts act, and topology changes, between
 * ticks. */
typedef struct {
    int frame;  /* negative in the preroll */
    double now; /* s: the end of the last tick */

    int substeps, ticks;     /* in a frame */
    double h;                /* the substep, s */
    cs_cloth_limits *limits; /* by cloth */
    bool needs_plan;         /* something that sets the substep has changed */
    bool needs_tuning;       /* some constant has */
} cs_clock;

/* These are about the frame that comes next. Its tick number `ticks` starts when the frame ends. */
int cs_substeps_in_tick(const cs_clock *clock, int tick);
double cs_tick_start(const cs_model *model, const cs_clock *clock, int tick);

/* 0, unless a preroll starts in the middle of the frame. */
int cs_first_tick(const cs_model *model, const cs_clock *clock);

/* Forgives the last digits of a time that was typed. NaN is never due. */
static inline bool cs_is_due(double time, double now) {
    return time <= now + 1e-9;
}

#endif
