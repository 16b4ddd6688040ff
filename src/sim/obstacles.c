/* Colliders as the substeps see them. */
#include "scene/motion.h"
#include "sim/world.h"

_Static_assert((int)CS_MAX_SOLID_FACES <= (int)CS_MAX_PLANES,
               "an obstacle has a plane for each face of a solid");

static cs_obstacle posed(const cs_solid *solid, cs_pose pose) {
    const cs_vec3 origin = cs_pose_apply(pose, solid->origin);
    const cs_float3 anchor = cs_float3_of(origin);
    const double axis_squared = cs_dot(solid->axis, solid->axis);
    cs_obstacle obstacle = {.anchor = anchor,
                            .offset = cs_float3_of(cs_sub(origin, (cs_vec3){anchor.x, anchor.y, anchor.z})),
                            .plane_count = solid->face_count,
                            .axis = cs_float3_of(cs_rotate(pose.rotation, solid->axis)),
                            .over_axis_squared = axis_squared > 1e-24 ? (float)(1 / axis_squared) : 0,
                            .radius = (float)solid->radius};
    for (int f = 0; f < solid->face_count; f++) {
        obstacle.normals[f] = cs_float3_of(cs_rotate(pose.rotation, solid->faces[f].normal));
        obstacle.heights[f] =
            (float)cs_dot(solid->faces[f].normal, cs_sub(solid->faces[f].point, solid->origin));
    }
    return obstacle;
}

/* The differences are taken in double, so a float holds them to its full precision. */
static void set_step(cs_obstacle *obstacle, const cs_solid *solid, cs_pose from, cs_pose to) {
    const cs_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const cs_quat turn = cs_quat_then(cs_quat_inverse(from.rotation), to.rotation);
    obstacle->moves = true;
    obstacle->step =
        cs_float3_of(cs_sub(cs_pose_apply(to, solid->origin), cs_pose_apply(from, solid->origin)));
    for (int i = 0; i < 3; i++) {
        obstacle->turn[i] = cs_float3_of(cs_rotation_shift(turn, axes[i]));
    }
}

void cs_obstacles_pose(cs_world *world, double time, int substeps) {
    const cs_tick *tick = &world->state.tick;
    for (int i = 0; i < tick->obstacle_count; i++) {
        const cs_collider_def *collider = &world->def->colliders.items[i];
        cs_pose pose = cs_motion_pose(collider->motion, time);
        cs_obstacle obstacle = posed(&world->solids[i], pose);
        for (int substep = 0; substep < substeps; substep++) {
            if (collider->motion) {
                const cs_pose next = cs_motion_pose(collider->motion, time + (substep + 1) * world->clock.h);
                obstacle = posed(&world->solids[i], pose);
                set_step(&obstacle, &world->solids[i], pose, next);
                pose = next;
            }
            obstacle.friction = (float)collider->friction;
            tick->obstacles[(ptrdiff_t)substep * tick->obstacle_count + i] = obstacle;
        }
    }
}
