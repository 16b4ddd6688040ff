#ifndef CS_SCENE_MOTION_H
#define CS_SCENE_MOTION_H

#include "base/rotation.h"
#include "scene/description.h"

/* Where a motion has taken a thing at a time in s. NULL is no motion. */
cs_pose cs_motion_pose(const cs_motion_def *motion, double time);

#endif
