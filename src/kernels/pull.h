/* A node that is drawn after a moving goal, by a hand or a soft pin. */
#ifndef CS_KERNELS_PULL_H
#define CS_KERNELS_PULL_H

#include "kernels/lane3.h"

typedef struct {
    lane3 goal, goal_step; /* where the goal is as the substep starts, and how far it goes in it */
    lane share;            /* of the wrong part of the step that is put right; 0 for a node that is free */
    lane closing;          /* the share of the distance to the goal that a step should cover */
    lane most;             /* m: the cap on the force, times h^2 / m */
} pull;

/* The change of the step:
 *
 *     share (goal_step + closing (goal - start) - step)      [m]
 *
 * With both at 1 the node is carried exactly. A spring k and a damper c, taken implicitly, are
 * share = (k h^2 + c h) / (m + k h^2 + c h) and closing = k h / (k h + c). */
CS_KERNEL lane3 pull_correction(pull p, lane3 start, lane3 step) {
    const lane3 wanted = lane3_add_scaled(p.goal_step, lane3_sub(p.goal, start), p.closing);
    const lane3 change = lane3_scale(lane3_sub(wanted, step), p.share);
    const lane length = lane3_length(change);
    return lane3_scale(change, lane_min(length, p.most) / lane_at_least(length, CS_TINY));
}

#endif
