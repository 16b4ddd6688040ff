#include "script/pin_tracks.h"

enum { POINTS_AT_ONCE = 16 };

typedef struct {
    const cs_pin *pin;
    cs_moment moment;
    cs_vec3 *samples, *places;
} posing;

static void place_run(void *context, int run, int worker) {
    (void)worker;
    const posing *p = context;
    for (int i = run * POINTS_AT_ONCE; i < cs_min_int((run + 1) * POINTS_AT_ONCE, p->pin->node_count); i++) {
        const cs_attachment *attachment = &p->pin->attachments[i];
        p->places[i] = attachment->fit.terms.count > 0
                           ? cs_fitted_position(&attachment->fit, p->samples)
                           : cs_attachment_position(p->pin->animated, p->moment, attachment);
    }
}

static void find_places(cs_arena *arena, cs_pool *pool, const cs_pin *pin, double time, cs_vec3 *places) {
    cs_arena scratch = {0};
    posing p = {pin, cs_animated_mesh_moment(&scratch, pin->animated, time),
                cs_new(&scratch, cs_vec3, pin->samples.count), places};
    for (int s = 0; !scratch.failed && s < pin->samples.count; s++) {
        p.samples[s] = cs_animated_mesh_vertex(pin->animated, p.moment, pin->samples.items[s]);
    }
    const int runs = scratch.failed ? 0 : (pin->node_count + POINTS_AT_ONCE - 1) / POINTS_AT_ONCE;
    cs_pool_share(pool, runs, place_run, &p);
    arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
}

bool cs_pin_track_update(cs_arena *arena, cs_pool *pool, const cs_pin *pin, cs_stride stride,
                         cs_pin_track *track) {
    const bool is_new = !track->places[1];
    if (!is_new && track->times[0] == stride.start && track->times[1] == stride.end) {
        return true;
    }
    if (!cs_reserve(arena, track->places[0], pin->node_count) ||
        !cs_reserve(arena, track->places[1], pin->node_count)) {
        return false;
    }
    if (is_new || track->times[1] != stride.start) {
        find_places(arena, pool, pin, stride.start, track->places[1]);
    }
    *track = (cs_pin_track){{stride.start, stride.end}, {track->places[1], track->places[0]}};
    find_places(arena, pool, pin, stride.end, track->places[1]);
    return !arena->failed;
}
