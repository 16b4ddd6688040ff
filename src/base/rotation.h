/* Rotations as unit quaternions, and rigid motions. */
#ifndef CS_BASE_ROTATION_H
#define CS_BASE_ROTATION_H

#include "base/vector.h"

typedef struct {
    double w;
    cs_vec3 v;
} cs_quat;

/* Takes p to rotation(p - pivot) + pivot + translation. */
typedef struct {
    cs_quat rotation;
    cs_vec3 pivot, translation;
} cs_pose;

#define CS_NO_ROTATION ((cs_quat){1, {0, 0, 0}})

/* Counter-clockwise, seen from the axis's tip. The axis may have any length but zero. */
cs_quat cs_quat_about(cs_vec3 axis, double degrees);

/* About x, then y, then z. */
cs_quat cs_quat_from_angles(cs_vec3 degrees);

cs_quat cs_quat_then(cs_quat first, cs_quat second);
cs_quat cs_quat_inverse(cs_quat rotation);

/* At a constant angular speed, the short way if the two quaternions' dot product is positive. */
cs_quat cs_quat_slerp(cs_quat from, cs_quat to, double fraction);

/* rotation(v) - v, without the cancellation of that subtraction. */
cs_vec3 cs_rotation_shift(cs_quat rotation, cs_vec3 v);

cs_vec3 cs_rotate(cs_quat rotation, cs_vec3 v);
cs_vec3 cs_pose_apply(cs_pose pose, cs_vec3 point);

/* The point that the pose takes to `point`. */
cs_vec3 cs_pose_undo(cs_pose pose, cs_vec3 point);

#endif
