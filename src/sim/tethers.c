#include "sim/world.h"

static bool has_tethers(const cs_surface *s, int node) {
    const cs_sticks_def *sticks = cs_cloth_at(s, node)->def->sticks;
    return sticks && sticks->tethers && cs_is_node(s, node);
}

static void list_as_changed(cs_world *world, int node) {
    cs_tethers *tethers = &world->tethers;
    if (has_tethers(&world->surface, node) &&
        cs_reserve(&world->arena, tethers->ways, world->surface.vertex_count) &&
        !tethers->ways[node].is_stale) {
        tethers->ways[node].is_stale = true;
        cs_append(&world->arena, tethers->changed, node);
    }
}

void cs_tethers_start(cs_world *world) {
    world->tethers.next_update = -INFINITY;
    for (int n = 0; n < world->surface.vertex_count; n++) {
        list_as_changed(world, n);
    }
    cs_tethers_update(world);
}

/* Its neighbours too, since those whose ways led through it may be its neighbours no longer. */
void cs_tethers_disturb(cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    if (has_tethers(s, node)) {
        CS_FOR_EACH_CORNER(corner, s->fans, node) {
            for (int k = 0; k < 3; k++) {
                list_as_changed(world, cs_triangle_nodes(s, corner / 3)[k]);
            }
        }
    }
}

/* One split can change the way of half the cloth, so those of a running tear are taken together. A node with
 * no pin to reach is moored to itself, by a tether that is never taut. */
void cs_tethers_update(cs_world *world) {
    const double seconds_between = 1.0 / 120;
    const cs_surface *s = &world->surface;
    cs_tethers *tethers = &world->tethers;
    cs_indices *changed = &tethers->changed;
    world->state.tick.tethers_changed =
        changed->count > 0 && cs_is_due(tethers->next_update, world->clock.now) && !world->arena.failed;
    if (!world->state.tick.tethers_changed) {
        return;
    }
    cs_state_edit(&world->state);
    for (int i = 0; i < changed->count; i++) {
        tethers->ways[changed->items[i]].is_source = s->condition[changed->items[i]].is_fixed;
    }
    cs_geodesic_update(&world->arena, &(cs_geodesic){s->rest, s->corner_nodes, s->fans, tethers->ways},
                       changed);
    for (int i = 0; i < changed->count; i++) {
        const int node = changed->items[i], slot = s->slot_of[node];
        const cs_way way = tethers->ways[node];
        world->state.nodes.mooring[cs_lane_slot(slot)] = way.nearest < 0 ? slot : s->slot_of[way.nearest];
        world->state.nodes.tether[slot].w = (float)cs_min(way.distance, CS_FARTHEST);
    }
    changed->count = 0;
    tethers->next_update = world->clock.now + seconds_between;
}
