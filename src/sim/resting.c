/* solver.stop_below. */
#include "scene/motion.h"
#include "sim/world.h"

static bool is_scripted(const cs_world *world) {
    const double now = world->clock.now;
    const cs_timeline *timeline = &world->timeline;
    bool goes_on = timeline->next < timeline->events.count || timeline->ramps.count > 0 ||
                   world->blades.moving.count > 0 || world->holds.active_grabs.count > 0 ||
                   world->fire.due.count > 0 || world->seams.ends > now;
    for (const cs_pin *pin = world->holds.pins.items; pin < world->holds.pins.items + world->holds.pins.count;
         pin++) {
        goes_on = goes_on ||
                  (!pin->has_let_go && (cs_is_given(pin->def->until) || cs_motion_end(pin->motion) > now));
    }
    for (int i = 0; i < world->def->colliders.count; i++) {
        goes_on = goes_on || cs_motion_end(world->def->colliders.items[i].motion) > now ||
                  cs_figure_end(&world->figures[i]) > now;
    }
    return goes_on;
}

static double top_speed(const cs_world *world) {
    const cs_nodes *nodes = &world->state.nodes;
    double squared = 0;
    for (int slot = 0; slot < world->state.block_count * CS_BATCH; slot++) {
        const cs_vec3 step = cs_record_vector(nodes->step[slot]);
        squared = cs_max(squared, cs_dot(step, step));
    }
    return sqrt(squared) / world->clock.h;
}

void cs_watch_for_rest(cs_world *world) {
    const double calm_seconds = 0.5, limit = world->def->solver.stop_below;
    cs_timeline *timeline = &world->timeline;
    if (!cs_is_given(limit) || world->clock.frame <= 0) {
        return;
    }
    if (is_scripted(world) || !(top_speed(world) < limit)) {
        timeline->calm_since = world->clock.now;
    }
    timeline->is_at_rest = cs_is_due(timeline->calm_since + calm_seconds, world->clock.now);
}
