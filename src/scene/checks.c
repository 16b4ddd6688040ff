#include "scene/checks.h"

#include "base/rotation.h"
#include "mesh/mesh.h"
#include "scene/description.h"
#include "scene/solid.h"

cs_status cs_check_transform(const void *object, const char *place, cs_error *error) {
    const cs_vec3 scale = ((const cs_transform_def *)object)->scale;
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) {
        return cs_refuse(error, "%s.scale: expected factors other than 0", place);
    }
    return CS_OK;
}

/* Slerp takes the short way, so a step of half a turn or more would not go where it says. */
static bool is_half_turn_or_more(cs_vec3 from, cs_vec3 to) {
    const cs_vec3 step = cs_sub(to, from);
    const cs_quat between = cs_quat_then(cs_quat_inverse(cs_quat_from_angles(from)), cs_quat_from_angles(to));
    return fabs(step.x) >= 180 || fabs(step.y) >= 180 || fabs(step.z) >= 180 || between.w <= 0;
}

cs_status cs_check_motion(const void *object, const char *place, cs_error *error) {
    const cs_motion_def *motion = object;
    for (int i = 0; i < motion->keys.count; i++) {
        const cs_key_def key = motion->keys.items[i],
                         before = i > 0 ? motion->keys.items[i - 1] : (cs_key_def){0};
        if (i > 0 && key.time <= before.time) {
            return cs_refuse(error, "%s.keys[%d].time: expected a time after the key before (%g s), got %g",
                             place, i, before.time, key.time);
        }
        if (key.time > 0 && is_half_turn_or_more(before.rotate, key.rotate)) {
            return cs_refuse(
                error,
                "%s.keys[%d].rotate: turns 180 degrees or more in one step; add a key in between, "
                "or use spin",
                place, i);
        }
    }
    return CS_OK;
}

cs_status cs_check_box(const void *object, const char *place, cs_error *error) {
    const cs_box *box = object;
    if (!cs_box_contains(*box, box->min)) {
        return cs_refuse(error, "%s: min is above max on some axis", place);
    }
    return CS_OK;
}

cs_status cs_check_grid(const void *object, const char *place, cs_error *error) {
    const int *resolution = ((const cs_grid_def *)object)->resolution;
    if ((int64_t)resolution[0] * resolution[1] > CS_MAX_VERTICES) {
        return cs_refuse(error, "%s.resolution: %d x %d is more than the limit of %d vertices", place,
                         resolution[0], resolution[1], CS_MAX_VERTICES);
    }
    return CS_OK;
}

cs_status cs_check_cloth(const void *object, const char *place, cs_error *error) {
    const cs_cloth_def *cloth = object;
    if (cloth->shape == CS_SHAPE_MESH && cloth->sticks && cloth->sticks->weave != CS_WEAVE_TRIANGLES) {
        return cs_refuse(
            error, "%s.sticks.weave: a mesh has no rows and columns, so only \"triangles\" fits it", place);
    }
    return CS_OK;
}

cs_status cs_check_collider(const void *object, const char *place, cs_error *error) {
    const cs_collider_def *collider = object;
    if (collider->type != CS_COLLIDER_PYRAMID) {
        return CS_OK;
    }
    if (collider->base.count != 4) {
        return cs_refuse(error, "%s.base: expected 4 points, got %d", place, collider->base.count);
    }
    const cs_solid solid = cs_solid_of(collider);
    if (!cs_solid_is_convex(&solid)) {
        return cs_refuse(error,
                         "%s: expected four points in order round a convex base, and the apex off its plane",
                         place);
    }
    return CS_OK;
}

cs_status cs_check_solver(const void *object, const char *place, cs_error *error) {
    if (((const cs_solver_def *)object)->self_collision) {
        return cs_refuse(error, "%s.self_collision: this version has no self-collision; set it to false",
                         place);
    }
    return CS_OK;
}

cs_status cs_check_camera(const void *object, const char *place, cs_error *error) {
    const cs_camera_def *camera = object;
    if (cs_distance(camera->position, camera->target) == 0) {
        return cs_refuse(error, "%s: position and target are the same point", place);
    }
    return CS_OK;
}
