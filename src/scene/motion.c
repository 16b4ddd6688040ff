#include "scene/motion.h"

#include "base/elementary.h"

/* The first key that is later than `time`; the count of keys if none is. */
static int next_key(const cs_motion_def *motion, double time) {
    int low = 0;
    for (int high = motion->keys.count; low < high;) {
        const int middle = (low + high) / 2;
        if (motion->keys.items[middle].time > time) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static cs_pose keyed_pose(const cs_motion_def *motion, double time) {
    const int next = next_key(motion, time);
    const cs_key_def from = next > 0 ? motion->keys.items[next - 1] : (cs_key_def){0};
    cs_pose pose = {cs_quat_from_angles(from.rotate), motion->pivot, from.translate};
    if (next < motion->keys.count) {
        const cs_key_def to = motion->keys.items[next];
        const double s = (time - from.time) / (to.time - from.time);
        const double eased =
            (to.ease < 0 ? motion->ease : to.ease) == CS_EASE_SMOOTH ? s * s * (3 - 2 * s) : s;
        pose.rotation = cs_quat_slerp(pose.rotation, cs_quat_from_angles(to.rotate), eased);
        pose.translation = cs_lerp(from.translate, to.translate, eased);
    }
    return pose;
}

cs_pose cs_motion_pose(const cs_motion_def *motion, double time) {
    if (!motion) {
        return (cs_pose){.rotation = CS_NO_ROTATION};
    }
    time = cs_max(time, 0);
    cs_quat rotation =
        motion->spin ? cs_quat_about(motion->spin->axis, motion->spin->rate * time) : CS_NO_ROTATION;
    for (int i = 0; i < motion->swing.count; i++) {
        const cs_swing_def swing = motion->swing.items[i];
        const double degrees = swing.amplitude * cs_sin_degrees(360 * swing.frequency * time + swing.phase);
        rotation = cs_quat_then(rotation, cs_quat_about(swing.axis, degrees));
    }
    cs_pose pose = keyed_pose(motion, time);
    pose.rotation = cs_quat_then(rotation, pose.rotation);
    return pose;
}

double cs_motion_end(const cs_motion_def *motion) {
    if (!motion) {
        return 0;
    }
    bool goes_on = motion->spin && motion->spin->rate != 0;
    for (int i = 0; i < motion->swing.count; i++) {
        goes_on = goes_on || motion->swing.items[i].amplitude * motion->swing.items[i].frequency != 0;
    }
    return goes_on ? INFINITY : cs_motion_last_key(motion);
}
