/* A hand's nodes keep their mass, so that its force can be capped and cloth can stop it. */
#include "scene/motion.h"
#include "sim/world.h"

cs_grab *cs_grab_start(cs_world *world, cs_indices nodes, double force) {
    cs_grab grab = {.grips = {cs_new(&world->arena, cs_grip, nodes.count), nodes.count},
                    .began = world->clock.now,
                    .ends = INFINITY,
                    .force = force,
                    .event = -1};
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
            world->state.nodes.pulled[world->surface.slot_of[grip->node]] = (cs_record){0, 0, 0, 0};
            cs_state_note(&world->state, &world->state.nodes.pulled, world->surface.slot_of[grip->node]);
            if (grip->weight > 0 && mass > 0) {
                cs_holds_pull(world, grip->node, cs_pose_apply(from, grip->home),
                              cs_pose_apply(to, grip->home),
                              (cs_pull_terms){1, h / (h + CATCHING_UP_SECONDS),
                                              grab->force / grab->grips.count * h * h / mass});
            }
        }
    }
}

void cs_grabs_weigh(cs_world *world) {
    const cs_surface *s = &world->surface;
    for (int i = 0; i < world->holds.active_grabs.count; i++) {
        cs_grab *grab = &world->holds.grabs.items[world->holds.active_grabs.items[i]];
        for (const cs_grip *grip = grab->grips.items; grip < grab->grips.items + grab->grips.count; grip++) {
            grab->impulse = cs_add_scaled(grab->impulse,
                                          cs_record_vector(world->state.nodes.pulled[s->slot_of[grip->node]]),
                                          s->mass[grip->node] / world->clock.h);
        }
    }
}

void cs_grabs_read(cs_world *world) {
    cs_snapshot *shot = &world->snapshot;
    for (int i = 0; i < shot->frame.grab_count; i++) {
        shot->hands[i] = (cs_hand){0};
    }
    for (int i = 0; i < world->holds.active_grabs.count; i++) {
        const cs_grab *grab = &world->holds.grabs.items[world->holds.active_grabs.items[i]];
        cs_vec3 middle = {0, 0, 0};
        for (int g = 0; g < grab->grips.count; g++) {
            middle =
                cs_add_scaled(middle, shot->positions[grab->grips.items[g].node], 1.0 / grab->grips.count);
        }
        const cs_vec3 force = cs_scale(grab->impulse, world->def->fps);
        if (grab->event >= 0) {
            shot->hands[shot->hand_of[grab->event]] =
                (cs_hand){true, {middle.x, middle.y, middle.z}, {force.x, force.y, force.z}};
        }
    }
}
