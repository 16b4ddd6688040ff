#ifndef CS_SCENE_MOTION_H
#define CS_SCENE_MOTION_H

#include "base/rotation.h"
#include "scene/description.h"

/* Where a motion has taken a thing at a time in s. NULL is no motion. Before time 0 it waits at its start. */
cs_pose cs_motion_pose(const cs_motion_def *motion, double time);

/* The time after which it is still: infinity for one that swings or spins. */
double cs_motion_end(const cs_motion_def *motion);

static inline double cs_motion_last_key(const cs_motion_def *motion) {
    return motion->keys.count > 0 ? motion->keys.items[motion->keys.count - 1].time : 0;
}

#endif
