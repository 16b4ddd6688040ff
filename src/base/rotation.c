#include "base/rotation.h"

#include "base/elementary.h"

cs_quat cs_quat_about(cs_vec3 axis, double degrees) {
    return (cs_quat){cs_cos_degrees(degrees / 2), cs_scale(cs_normalize(axis), cs_sin_degrees(degrees / 2))};
}

cs_quat cs_quat_from_angles(cs_vec3 degrees) {
    const cs_quat x = cs_quat_about((cs_vec3){1, 0, 0}, degrees.x);
    const cs_quat y = cs_quat_about((cs_vec3){0, 1, 0}, degrees.y);
    const cs_quat z = cs_quat_about((cs_vec3){0, 0, 1}, degrees.z);
    return cs_quat_then(cs_quat_then(x, y), z);
}

cs_quat cs_quat_then(cs_quat first, cs_quat second) {
    const cs_vec3 sum = cs_add(cs_scale(first.v, second.w), cs_scale(second.v, first.w));
    return (cs_quat){second.w * first.w - cs_dot(second.v, first.v),
                     cs_add(sum, cs_cross(second.v, first.v))};
}

cs_quat cs_quat_inverse(cs_quat rotation) {
    return (cs_quat){rotation.w, cs_scale(rotation.v, -1)};
}

cs_quat cs_quat_slerp(cs_quat from, cs_quat to, double fraction) {
    const cs_quat between = cs_quat_then(cs_quat_inverse(from), to);
    const double degrees = 2 * cs_atan2_degrees(cs_length(between.v), between.w);
    return cs_quat_then(from, cs_quat_about(between.v, fraction * degrees));
}

/* 2 w (q x v) + 2 q x (q x v) */
cs_vec3 cs_rotation_shift(cs_quat rotation, cs_vec3 v) {
    const cs_vec3 twice = cs_scale(cs_cross(rotation.v, v), 2);
    return cs_add_scaled(cs_cross(rotation.v, twice), twice, rotation.w);
}

cs_vec3 cs_rotate(cs_quat rotation, cs_vec3 v) {
    return cs_add(v, cs_rotation_shift(rotation, v));
}

cs_vec3 cs_pose_apply(cs_pose pose, cs_vec3 point) {
    return cs_add(cs_add(point, cs_rotation_shift(pose.rotation, cs_sub(point, pose.pivot))),
                  pose.translation);
}

cs_vec3 cs_pose_undo(cs_pose pose, cs_vec3 point) {
    return cs_pose_apply((cs_pose){cs_quat_inverse(pose.rotation), pose.pivot, {0, 0, 0}},
                         cs_sub(point, pose.translation));
}
