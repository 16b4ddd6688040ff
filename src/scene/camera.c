#include "scene/camera.h"

#include "base/elementary.h"

cs_camera cs_camera_of(const cs_camera_def *camera, const int size[2]) {
    const cs_vec3 forward = cs_normalize(cs_sub(camera->target, camera->position));
    const cs_vec3 side = cs_cross(forward, cs_normalize(camera->up));
    /* Looking straight along `up`, as in a view from above, leaves the roll open: x stays to the right. */
    const cs_vec3 right = cs_length(side) > 1e-9 ? cs_normalize(side) : cs_perpendicular(forward);
    return (cs_camera){.position = camera->position,
                       .right = right,
                       .up = cs_cross(right, forward),
                       .forward = forward,
                       .focal_length =
                           size[1] / 2.0 * cs_cos_degrees(camera->fov / 2) / cs_sin_degrees(camera->fov / 2),
                       .width = size[0],
                       .height = size[1]};
}
