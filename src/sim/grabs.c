/* A hand's nodes keep their mass, so that its force can be capped and cloth can stop it. */
#include "scene/motion.h"
#include "sim/world.h"

cs_grab *cs_grab_start(cs_world *world, cs_indices nodes, double force) {
    cs_grab grab = {.grips = {cs_new(&world->arena, cs_grip, nodes.count), nodes.count},
                    .began = world->clock.now,
                    .ends = INFINITY,
                    .force = force};
    for (int i = 0; grab.grips.items && i < nodes.count; i++) {
        grab.grips.items[i] = (cs_grip){nodes.items[i], 1, cs_position_of(world, nodes.items[i]), NULL};
        grab.middle = cs_add_scaled(grab.middle, grab.grips.items[i].home, 1.0 / nodes.count);
    }
    cs_holds *holds = &world->holds;
    cs_append(&world->arena, holds->grabs, grab);
    if (world->arena.failed) {
        return NULL;
    }
    cs_append(&world->arena, holds->active_grabs, holds->grabs.count - 1);
    return &holds->grabs.items[holds->grabs.count - 1];
}

cs_pose cs_grab_pose(const cs_grab *grab, double time) {
    const double elapsed = cs_min(time - grab->began, grab->duration);
    cs_pose pose = cs_motion_pose(grab->motion, elapsed);
    pose.pivot = cs_add(pose.pivot, grab->middle);
    if (!grab->motion) {
        pose.translation =
            elapsed < grab->duration ? cs_lerp(grab->from, grab->to, elapsed / grab->duration) : grab->to;
    }
    return pose;
}

/* A hand that has fallen behind, for want of force, catches up over this time and not in one step. */
static const double CATCHING_UP_SECONDS = 0.02;

void cs_grabs_aim(cs_world *world, double end) {
    const double h = world->clock.h;
    for (int i = 0; i < world->holds.active_grabs.count; i++) {
        const cs_grab *grab = &world->holds.grabs.items[world->holds.active_grabs.items[i]];
        const cs_pose from = cs_grab_pose(grab, world->clock.now), to = cs_grab_pose(grab, end);
        for (const cs_grip *grip = grab->grips.items; grip < grab->grips.items + grab->grips.count; grip++) {
            const double mass = world->surface.mass[grip->node];
            if (grip->weight > 0 && mass > 0) {
                cs_holds_pull(world, grip->node, cs_pose_apply(from, grip->home),
                              cs_pose_apply(to, grip->home),
                              (cs_pull_terms){1, h / (h + CATCHING_UP_SECONDS),
                                              grab->force / grab->grips.count * h * h / mass});
            }
        }
    }
}
