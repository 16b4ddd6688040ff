/* Chooses the substep, by the stability limit of Verlet's method (the CFL condition). */
#ifndef CS_COMPILE_SUBSTEP_H
#define CS_COMPILE_SUBSTEP_H

#include "base/pool.h"
#include "compile/stability.h"
#include "state/clock.h"
#include "state/surface.h"
#include "state/timeline.h"

/* Finds a cloth's masses, and what limits its substep. The pool may be NULL. */
void cs_bound_cloth(cs_surface *surface, cs_clock *clock, cs_pool *pool, int cloth);

/* Readies a cloth, which has not parted yet, to part. It may then need more substeps. */
void cs_make_divisible(cs_surface *surface, cs_solver *solver, cs_clock *clock, int cloth);

/* Finds the highest frequencies that each varied cloth will have before the frame ends. */
void cs_bound_varied_cloths(cs_timeline *timeline, const cs_surface *surface, cs_clock *clock);

/* These two may add to the clock's limits. */
cs_frequencies cs_cloth_frequencies(const cs_surface *surface, cs_clock *clock, int cloth);

/* The substeps in a frame that deliver what a cloth asks for. */
double cs_substeps_needed(const cs_surface *surface, cs_clock *clock, int cloth);

/* Chooses the substep for the next frame, and keeps every velocity as it is. The constants must then be
 * tuned. */
cs_status cs_choose_substep(cs_timeline *timeline, const cs_surface *surface, cs_solver *solver,
                            cs_clock *clock, cs_error *error);

/* The same in the middle of a frame, where it can only get shorter. Each tick may be divided into several:
 * returns how many. */
int cs_refine_substep(cs_timeline *timeline, const cs_surface *surface, cs_solver *solver, cs_clock *clock);

#endif
