/* Posing a mesh that deforms is dear, so it is done only at the ends of a stride, which is a few ticks. In
 * between, the mesh's nodes and the pins that follow it go straight at an even speed. A point with an
 * acceleration a is then at most a T^2 / 8 from its path, which is 0.1 mm for a limb at 5 g. A frame is a
 * whole number of strides, so every frame has the true pose, and a checkpoint needs to know nothing of them.
 */
#ifndef CS_SCRIPT_STRIDE_H
#define CS_SCRIPT_STRIDE_H

#include "state/clock.h"

typedef struct {
    double start, end; /* s */
    int substeps;
    int end_tick; /* the first that is not in it */
} cs_stride;

/* The one that begins with this tick of the frame. */
cs_stride cs_stride_from(const cs_model *model, const cs_clock *clock, int tick);

#endif
