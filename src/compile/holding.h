/* How long the slow forces may be held.
 *
 * Bending's frequency goes as 1 / spacing^2, so the few small triangles of a collar or a cuff would have a
 * whole garment take its bending and its air in every substep. Those triangles have quick bending instead,
 * which is never held. The rest is then as stable, and as damped, as on a mesh without them. */
#ifndef CS_COMPILE_HOLDING_H
#define CS_COMPILE_HOLDING_H

#include "state/clock.h"

/* In substeps of h. `omega` has the frequency of the bending that is held. */
int cs_slow_interval(const cs_model *model, const cs_cloth *cloth, cs_frequencies omega, double h);

/* Given a bound on the square of bending's frequency at each node, and those of the whole cloth. Triangles
 * that reach a node above the result are to be quick. It is infinite if that would save little. */
double cs_quick_bending_limit(const cs_model *model, const cs_cloth *cloth, const double *squared, int count,
                              cs_frequencies omega);

#endif
