/* What each kind of event does as it begins. */
#include "scene/camera.h"
#include "scene/motion.h"
#include "sim/world.h"

#include <stdlib.h>

static cs_aim aim_of(cs_world *world, const cs_event *event, const cs_ray_def *ray, const double pixel[2]) {
    const cs_ray_def taken = ray ? *ray : cs_pixel_ray(world, pixel);
    world->timeline.has_used_camera |= !ray;
    return (cs_aim){taken.origin, cs_normalize(taken.direction), event->def->radius, event->cloth};
}

static int compare_nodes(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* What is left of the selection, with the twins that it has had since. */
static void list_selected(const cs_world *world, const cs_event *event, cs_arena *scratch,
                          cs_indices *nodes) {
    const cs_surface *s = &world->surface;
    for (int i = 0; i < event->nodes.count; i++) {
        if (cs_is_live_node(s, event->nodes.items[i])) {
            cs_append(scratch, *nodes, event->nodes.items[i]);
        }
    }
    for (int twin = s->input_count; twin < s->vertex_count; twin++) {
        if (cs_is_live_node(s, twin) && bsearch(&s->node_of[s->source[twin]], event->nodes.items,
                                                (size_t)event->nodes.count, sizeof(int), compare_nodes)) {
            cs_append(scratch, *nodes, twin);
        }
    }
}

double cs_grab_duration(const cs_event_def *grab) {
    const double last_key = grab->motion ? cs_motion_last_key(grab->motion) : 0;
    return cs_is_given(grab->duration) ? grab->duration : last_key > 0 ? last_key : 1;
}

/* At the depth of what is held, so that it stays under the pointer. */
static cs_vec3 drag_in_world(cs_world *world, const double drag[2], cs_vec3 held) {
    const cs_camera camera = cs_camera_of(&world->def->camera, world->def->render.size, world->clock.now);
    const double metres_a_pixel = fabs(cs_camera_view(&camera, held).z) / camera.focal_length;
    world->timeline.has_used_camera = true;
    return cs_camera_unturn(&camera, (cs_vec3){drag[0] * metres_a_pixel, -drag[1] * metres_a_pixel, 0});
}

static void start_grab(cs_world *world, const cs_event_def *def, cs_indices nodes) {
    cs_grab *grab = cs_grab_start(world, nodes, cs_is_given(def->force) ? def->force : INFINITY);
    if (grab) {
        grab->event = (int)(def - world->def->events.items);
        grab->motion = def->motion;
        grab->duration = cs_grab_duration(def);
        grab->ends = grab->began + grab->duration + def->hold;
        grab->to = cs_is_given(def->move.x)    ? def->move
                   : cs_is_given(def->drag[0]) ? drag_in_world(world, def->drag, grab->middle)
                                               : grab->to;
    }
}

/* False if it hits nothing. */
static bool act(cs_world *world, const cs_event *event, cs_arena *scratch) {
    const cs_event_def *def = event->def;
    cs_indices nodes = {0};
    if (def->select) {
        list_selected(world, event, scratch, &nodes);
    } else if (def->to) {
        cs_blades_start(world, aim_of(world, event, def->ray, def->pixel),
                        aim_of(world, event, def->to->ray, def->to->pixel), def->duration, event->index);
        return true;
    } else if (def->type == CS_EVENT_CUT) {
        return cs_cut_punch(world, aim_of(world, event, def->ray, def->pixel));
    } else {
        (def->type == CS_EVENT_GRAB ? cs_aim_first_layer : cs_aim_every_layer)(
            world, aim_of(world, event, def->ray, def->pixel), scratch, &nodes);
    }
    if (def->type == CS_EVENT_CUT) {
        return cs_cut_along(world, nodes);
    }
    if (def->type == CS_EVENT_IGNITE) {
        cs_fire_light(world, nodes);
    } else if (nodes.count > 0) {
        start_grab(world, def, nodes);
    }
    return nodes.count > 0;
}

void cs_event_begin(cs_world *world, const cs_event *event) {
    const cs_event_def *def = event->def;
    cs_setting setting;
    cs_arena scratch = {0};
    if (def->type != CS_EVENT_SET && !act(world, event, &scratch)) {
        cs_timeline_warn_of_miss(world, event->index);
    } else if (def->type == CS_EVENT_SET &&
               cs_setting_find(world->def, def->path, def->value, &setting, NULL) == CS_OK) {
        cs_timeline_start_ramp(world, &setting, def->duration);
    }
    world->arena.failed |= scratch.failed;
    cs_arena_release(&scratch);
}
