/* Bending's part in the bound of bounder.h. */
#ifndef CS_COMPILE_BENDING_BOUND_H
#define CS_COMPILE_BENDING_BOUND_H

#include "compile/bounder.h"

/* Adds |K| w to `bending_rows`, for the present weights. */
void cs_sum_bending_rows(cs_bounder *b);

/* On omega^2 for a unit rigidity, from rows that were summed with weights of 1. */
double cs_bound_bending(const cs_bounder *b);

/* From such rows, which it uses up, adds the bound on the bending that is held. It first `chooses` the
 * triangles that bend quickly, if asked to. */
cs_vibration cs_with_held_bending(cs_bounder *b, cs_vibration bounds, bool chooses);

#endif
