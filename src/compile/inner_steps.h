/* Lets a small, stiff cloth take inner steps, so that it does not set the substep of the whole scene. See
 * kernels/chebyshev.h.
 *
 * Gravity, air and fixed pins act in the inner steps, and their equilibrium is exact. Whatever else loads a
 * node does so as if through a spring of about 2 m / h^2. That is negligible only while the cloth is hardly
 * strained, so a cloth that bears a load shortens the substep, until it is hardly strained or needs no inner
 * steps. */
#ifndef CS_COMPILE_INNER_STEPS_H
#define CS_COMPILE_INNER_STEPS_H

#include "state/clock.h"
#include "state/surface.h"

/* For a cloth with these frequencies. The count is 0 if it needs none at the substep h, or may take none. */
cs_inner_constants cs_plan_inner_steps(const cs_surface *surface, const cs_clock *clock, int cloth,
                                       cs_frequencies omega, double h);

/* The substeps in a frame that a cloth must have. */
typedef struct {
    double alone, with_inner_steps;
} cs_substep_range;

/* For a cloth of fabric. */
double cs_substeps_with_inner_steps(const cs_surface *surface, const cs_clock *clock, int cloth,
                                    cs_frequencies omega, double alone);

/* The count from `coarsest` up that suits every cloth, and takes the least work. It is `finest` unless much
 * is saved. */
double cs_cheapest_substeps(const cs_model *model, const cs_substep_range *by_cloth, double coarsest,
                            double finest);

/* After a tick. True if a cloth has come to bear a load, so that the substep must be refined. */
bool cs_find_new_loads(const cs_surface *surface, cs_clock *clock);

/* Before a frame's substep is chosen. */
void cs_find_ended_loads(const cs_surface *surface, cs_clock *clock);

#endif
