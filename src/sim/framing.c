/* The default camera. It is fixed before the run, so it has to guess where the cloth will go. */
#include "scene/camera.h"
#include "scene/motion.h"
#include "sim/world.h"

enum { MOTION_SAMPLES = 97 }; /* a prime, so that no swing is always caught at the same phase */

static bool is_empty(cs_box box) {
    return box.min.x > box.max.x;
}

static cs_box joined(cs_box a, cs_box b) {
    return is_empty(b) ? a : cs_box_include(cs_box_include(a, b.min), b.max);
}

static cs_box shifted(cs_box box, cs_vec3 by) {
    return (cs_box){cs_add(box.min, by), cs_add(box.max, by)};
}

static cs_vec3 middle_of(cs_box box) {
    return cs_lerp(box.min, box.max, 0.5);
}

static cs_box swept(const cs_world *world, cs_box box, const cs_motion_def *motion) {
    cs_box all = cs_box_empty();
    for (int i = 0; i <= (motion ? MOTION_SAMPLES : 0) && !is_empty(box); i++) {
        const cs_pose pose =
            cs_motion_pose(motion, cs_frame_time(world, world->def->frames) * i / MOTION_SAMPLES);
        for (int corner = 0; corner < 8; corner++) {
            all = cs_box_include(all, cs_pose_apply(pose, cs_box_corner(box, corner)));
        }
    }
    return all;
}

/* Over the whole run. */
static cs_box room_for_collider(const cs_world *world, int index) {
    const cs_figure *figure = &world->figures[index];
    cs_box box = figure->mesh.vertex_count > 0 ? cs_box_empty() : cs_solid_bounds(&world->solids[index]);
    for (int i = 0; i <= (figure->sample_count > 1 ? MOTION_SAMPLES : 0); i++) {
        const cs_moment moment =
            cs_figure_moment(figure, cs_frame_time(world, world->def->frames) * i / MOTION_SAMPLES);
        for (int c = 0; c < 3 * figure->mesh.triangle_count; c++) {
            box = cs_box_include(box, cs_figure_vertex(figure, moment, figure->mesh.corners[c]));
        }
    }
    return swept(world, box, world->def->colliders.items[index].motion);
}

/* How far a point can go in a direction before it meets a plane; infinity if it never does. */
static double room_before_planes(const cs_world *world, cs_vec3 from, cs_vec3 direction) {
    double room = INFINITY;
    for (int i = 0; i < world->def->colliders.count; i++) {
        const cs_solid_face *face = &world->solids[i].faces[0];
        const double approach = -cs_dot(direction, face->normal);
        if (world->def->colliders.items[i].type == CS_COLLIDER_PLANE && approach > 1e-6) {
            room = cs_min(room, cs_max(0, cs_dot(cs_sub(from, face->point), face->normal)) / approach);
        }
    }
    return room;
}

static cs_box extended(const cs_world *world, cs_box box, cs_vec3 direction, double reach) {
    cs_box all = box;
    for (int corner = 0; corner < 8; corner++) {
        const cs_vec3 from = cs_box_corner(box, corner);
        all = cs_box_include(
            all, cs_add_scaled(from, direction, cs_min(reach, room_before_planes(world, from, direction))));
    }
    return all;
}

/* Pinned cloth can hang as far as it reaches from its pins, be blown as far, and swing most of the way to the
 * other side. */
static cs_box room_to_hang(const cs_world *world, const cs_cloth *cloth, cs_box start, cs_box pins,
                           cs_box pin_paths) {
    const cs_vec3 down = cs_normalize(world->def->gravity);
    double reach = 0;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        reach = cs_is_node(&world->surface, v)
                    ? cs_max(reach, cs_distance_to_box(pins, world->snapshot.positions[v]))
                    : reach;
    }
    cs_box room = extended(world, pin_paths, down, 1.1 * reach);
    for (int i = 0; i < world->def->wind.count; i++) {
        room = joined(room, extended(world, pin_paths,
                                     cs_normalize(cs_wind_velocity(&world->def->wind.items[i])), reach));
    }
    const cs_vec3 lean = cs_reject(cs_sub(middle_of(start), middle_of(pins)), down);
    return joined(room, shifted(pin_paths, cs_scale(lean, -1.2)));
}

/* Loose cloth falls to a plane, if it gets there in time, and is followed for at most a few times its size.
 */
static cs_box room_to_fall(const cs_world *world, cs_box start, cs_vec3 velocity) {
    const double seconds = cs_frame_time(world, world->def->frames), size = cs_distance(start.min, start.max);
    const cs_vec3 down = cs_normalize(world->def->gravity);
    const double fall = cs_length(world->def->gravity) * seconds * seconds / 2;
    const double to_floor = room_before_planes(world, middle_of(start), down);
    const double unstopped = world->def->colliders.count > 0 ? 0.3 * size : size;
    const cs_box thrown =
        extended(world, start, cs_normalize(velocity), cs_min(cs_length(velocity) * seconds, 2 * size));
    return extended(world, thrown, down, cs_min(fall, to_floor < 6 * size ? to_floor + size : unstopped));
}

/* A grab that is aimed by a ray may take any part of the cloth, so its middle stands in. */
static cs_box room_to_be_carried(const cs_world *world, cs_box start) {
    cs_box room = start;
    for (const cs_event_def *event = world->def->events.items;
         event < world->def->events.items + world->def->events.count; event++) {
        const cs_box carried = {cs_lerp(start.min, start.max, 0.25), cs_lerp(start.min, start.max, 0.75)};
        if (event->type == CS_EVENT_GRAB && cs_is_given(event->move.x)) {
            room = joined(room, shifted(carried, event->move));
        }
        for (int k = 0; event->motion && k < event->motion->keys.count; k++) {
            room = joined(room, shifted(carried, event->motion->keys.items[k].translate));
        }
    }
    return room;
}

static cs_box room_for_cloth(const cs_world *world, int index) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    cs_box start = cs_box_empty(), pins = start, pin_paths = start;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        start = cs_is_node(&world->surface, v) ? cs_box_include(start, world->snapshot.positions[v]) : start;
    }
    bool ends_loose = true;
    for (const cs_pin *pin = world->holds.pins.items; pin < world->holds.pins.items + world->holds.pins.count;
         pin++) {
        cs_box held = cs_box_empty();
        for (int i = 0; pin->cloth == index && i < pin->grips.count; i++) {
            held = cs_box_include(held, pin->grips.items[i].home);
            ends_loose = ends_loose && pin->def->until < cs_frame_time(world, world->def->frames);
        }
        pins = joined(pins, held);
        pin_paths = joined(pin_paths, swept(world, held, pin->motion));
    }
    const cs_box room = joined(room_to_be_carried(world, start),
                               ends_loose ? room_to_fall(world, start, cloth->def->velocity) : start);
    return is_empty(pins) ? room : joined(room, room_to_hang(world, cloth, start, pins, pin_paths));
}

static cs_box room_for_balls(const cs_world *world) {
    const cs_snapshot *shot = &world->snapshot;
    cs_box start = cs_box_empty();
    for (int ball = 0; ball < world->balls.count; ball++) {
        const cs_vec3 reach = {shot->ball_radii[ball], shot->ball_radii[ball], shot->ball_radii[ball]};
        start = joined(start, (cs_box){cs_sub(shot->ball_positions[ball], reach),
                                       cs_add(shot->ball_positions[ball], reach)});
    }
    if (is_empty(start) || world->surface.cloth_count > 0) {
        return start;
    }
    const cs_vec3 down = cs_normalize(world->def->gravity);
    const double to_floor = room_before_planes(world, middle_of(start), down);
    return to_floor < INFINITY ? extended(world, start, down, to_floor)
                               : room_to_fall(world, start, (cs_vec3){0, 0, 0});
}

/* A collider counts only as far as it is near the cloth: a floor made of a huge box must not shrink the
 * picture. */
static cs_box near_part(cs_box box, cs_box cloth) {
    if (is_empty(cloth) || is_empty(box)) {
        return box;
    }
    const double margin = 0.75 * cs_distance(cloth.min, cloth.max);
    const cs_vec3 low = cs_sub(cloth.min, (cs_vec3){margin, margin, margin}),
                  high = cs_add(cloth.max, (cs_vec3){margin, margin, margin});
    const cs_box part = {{cs_max(box.min.x, low.x), cs_max(box.min.y, low.y), cs_max(box.min.z, low.z)},
                         {cs_min(box.max.x, high.x), cs_min(box.max.y, high.y), cs_min(box.max.z, high.z)}};
    return cs_box_contains(part, part.min) ? part : cs_box_empty();
}

static cs_box room_for_scene(const cs_world *world) {
    cs_box cloths = room_for_balls(world);
    for (int c = 0; c < world->surface.cloth_count; c++) {
        cloths = joined(cloths, room_for_cloth(world, c));
    }
    cs_box room = cloths;
    for (int i = 0; i < world->def->colliders.count; i++) {
        const cs_collider_def *collider = &world->def->colliders.items[i];
        if (collider->visible) {
            room = joined(room, near_part(room_for_collider(world, i), cloths));
        }
    }
    return is_empty(room) ? (cs_box){{-1, 0, -1}, {1, 1, 1}} : room;
}

/* From the front, a little to the right, and the higher the flatter the scene is. */
static cs_vec3 side_to_look_from(cs_box room, cs_vec3 up) {
    const cs_vec3 size = cs_sub(room.max, room.min);
    const cs_vec3 front =
        cs_normalize(cs_reject(fabs(up.z) < 0.9 ? (cs_vec3){0, 0, 1} : (cs_vec3){0, -1, 0}, up));
    const double flatness = 1 - cs_min(1, 2 * fabs(cs_dot(size, up)) / cs_length(size));
    return cs_normalize(
        cs_add_scaled(cs_add_scaled(front, cs_cross(up, front), 0.4), up, 0.25 + 0.6 * flatness));
}

void cs_camera_frame_scene(cs_world *world) {
    cs_camera_def camera = world->given_camera;
    const cs_box room = room_for_scene(world);
    cs_camera_fit(&camera, world->def->render.size, room, side_to_look_from(room, cs_normalize(camera.up)));
    world->def->camera = world->scene->description.camera = camera;
}
