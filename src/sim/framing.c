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

static double distance_to_box(cs_box box, cs_vec3 p) {
    return cs_distance(p, (cs_vec3){cs_clamp(p.x, box.min.x, box.max.x), cs_clamp(p.y, box.min.y, box.max.y),
                                    cs_clamp(p.z, box.min.z, box.max.z)});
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
                    ? cs_max(reach, distance_to_box(pins, world->snapshot.positions[v]))
                    : reach;
    }
    cs_box room = extended(world, pin_paths, down, 1.1 * reach);
    for (int i = 0; i < world->def->wind.count; i++) {
        room =
            joined(room, extended(world, pin_paths, cs_normalize(world->def->wind.items[i].velocity), reach));
    }
    const cs_vec3 lean = cs_reject(cs_sub(middle_of(start), middle_of(pins)), down);
    return joined(room, shifted(pin_paths, cs_scale(lean, -1.2)));
}

/* Loose cloth falls to a plane, if it gets there in time, and is followed for at most a few times its size.
 */
static cs_box room_to_fall(const cs_world *world, const cs_cloth *cloth, cs_box start) {
    const double seconds = cs_frame_time(world, world->def->frames), size = cs_distance(start.min, start.max);
    const cs_vec3 down = cs_normalize(world->def->gravity), velocity = cloth->def->velocity;
    const double fall = cs_length(world->def->gravity) * seconds * seconds / 2;
    const double to_floor = room_before_planes(world, middle_of(start), down);
    const double unstopped = world->def->colliders.count > 0 ? 0.3 * size : size;
    const cs_box thrown =
        extended(world, start, cs_normalize(velocity), cs_min(cs_length(velocity) * seconds, 2 * size));
    return extended(world, thrown, down, cs_min(fall, to_floor < 6 * size ? to_floor + size : unstopped));
}

static cs_box room_for_cloth(const cs_world *world, const cs_cloth *cloth, const cs_pin *first_pin) {
    cs_box start = cs_box_empty(), pins = start, pin_paths = start;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        start = cs_is_node(&world->surface, v) ? cs_box_include(start, world->snapshot.positions[v]) : start;
    }
    for (int p = 0; p < cloth->def->pins.count; p++) {
        cs_box held = cs_box_empty();
        for (int i = 0; i < first_pin[p].held.count; i++) {
            held = cs_box_include(held, world->surface.rest[first_pin[p].held.items[i].node]);
        }
        pins = joined(pins, held);
        pin_paths = joined(pin_paths, swept(world, held, first_pin[p].motion));
    }
    return joined(start, is_empty(pins) ? room_to_fall(world, cloth, start)
                                        : room_to_hang(world, cloth, start, pins, pin_paths));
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
    cs_box cloths = cs_box_empty();
    for (int c = 0, pin = 0; c < world->surface.cloth_count;
         pin += world->surface.cloths[c++].def->pins.count) {
        cloths = joined(cloths, room_for_cloth(world, &world->surface.cloths[c],
                                               pin < world->pins.count ? &world->pins.items[pin] : NULL));
    }
    cs_box room = cloths;
    for (int i = 0; i < world->def->colliders.count; i++) {
        const cs_collider_def *collider = &world->def->colliders.items[i];
        if (collider->visible) {
            room = joined(
                room, near_part(swept(world, cs_solid_bounds(&world->solids[i]), collider->motion), cloths));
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
    cs_camera_def *def = &world->def->camera;
    const cs_box room = room_for_scene(world);
    if (!cs_is_given(def->target.x)) {
        def->target = middle_of(room);
    }
    if (cs_is_given(def->position.x)) {
        def->target.z -= cs_distance(def->position, def->target) == 0;
        return;
    }
    /* From one metre away, how much further back must the camera go to have each corner in the picture? */
    const double margin = 1.04;
    const cs_vec3 side = side_to_look_from(room, cs_normalize(def->up));
    def->position = cs_add(def->target, side);
    const cs_camera camera = cs_camera_of(def, world->def->render.size);
    double retreat = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const cs_vec3 seen = cs_camera_view(&camera, cs_box_corner(room, corner));
        const double off_axis = cs_max(fabs(seen.x) / camera.width, fabs(seen.y) / camera.height);
        retreat = cs_max(retreat, margin * 2 * off_axis * camera.focal_length - seen.z);
    }
    def->position = cs_add_scaled(def->position, side, retreat);
}
