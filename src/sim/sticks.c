/* The values of sticks and tethers. */
#include "backend/layout.h"
#include "base/elementary.h"
#include "mesh/geodesic.h"
#include "sim/world.h"

/* `stiffness` is the share of the error that a substep of CS_TICK_SECONDS removes. That makes a stick a
 * spring of compliance (1 - stiffness) / stiffness in those units, and the same spring at any other substep
 * removes
 *
 *     share = stiffness h^2 / (stiffness h^2 + (1 - stiffness) CS_TICK_SECONDS^2),
 *
 * spread over the passes. So a soft stick is as soft at any frame rate. */
static float share_per_pass(double stiffness, double h, int passes) {
    const double ratio = h / CS_TICK_SECONDS, spring = stiffness * ratio * ratio;
    const double share = spring / (spring + (1 - stiffness));
    return (float)(passes == 1 ? share : 1 - cs_pow(1 - share, 1.0 / passes));
}

void cs_sticks_set_stiffness(cs_world *world, const cs_cloth *cloth) {
    const int passes = world->def->solver.iterations;
    const float woven = share_per_pass(cloth->def->sticks->stiffness, world->clock.h, passes);
    const float bending = share_per_pass(cloth->def->sticks->bending, world->clock.h, passes);
    for (int i = cloth->links.first; i < cloth->links.end; i++) {
        int l;
        cs_stick_batch *batch = cs_element_batch(&world->state, CS_STICK, i, &l);
        batch->rest[l] = (float)world->surface.links[i].rest;
        batch->stiffness[l] = world->surface.links[i].is_bending ? bending : woven;
    }
}

/* One pass leaves a stick too long by about g h^2 for each node that hangs from it. That is a column of the
 * cloth, or a pin's share of all of it, unless tethers carry the weight. The factors are fitted to hanging
 * grids of every weave. */
static double stick_load(const cs_surface *s, const cs_cloth *cloth, const int *nearest_pin) {
    cs_box bounds = cs_box_empty();
    int nodes = 0, pins = 0;
    for (int n = cloth->vertices.first; n < cloth->vertices.end; n++) {
        if (cs_is_node(s, n)) {
            bounds = cs_box_include(bounds, s->rest[n]);
            nodes++;
            pins += nearest_pin[n] == n;
        }
    }
    const double column = cs_distance(bounds.min, bounds.max) / cloth->spacing;
    const double share = pins > 0 && !cloth->def->sticks->tethers ? (double)nodes / pins : 0;
    /* With no diagonals, a row between two hooks carries the load as a nearly level rope does. */
    const double rope = cloth->def->sticks->weave == CS_WEAVE_PLAIN ? 20 * (share - column) : 0;
    return cs_max(3 * cs_max(column, share), rope) / cloth->spacing;
}

/* A node with no pin to reach is moored to itself, by a tether that is never taut. */
static void moor(cs_world *world, const cs_cloth *cloth, const int *nearest_pin, const double *distance) {
    const cs_surface *s = &world->surface;
    for (int n = cloth->vertices.first; n < cloth->vertices.end; n++) {
        if (cs_is_node(s, n)) {
            world->state.nodes.mooring[s->slot_of[n]] = s->slot_of[nearest_pin[n] < 0 ? n : nearest_pin[n]];
            world->state.nodes.tether[s->slot_of[n]].w = (float)cs_min(distance[n], CS_FARTHEST);
        }
    }
}

static bool prepare(cs_arena *scratch, cs_world *world) {
    const cs_surface *s = &world->surface;
    int *nearest_pin = cs_new(scratch, int, s->vertex_count);
    double *distance = cs_new(scratch, double, s->vertex_count);
    if (scratch->failed) {
        return false;
    }
    for (int n = 0; n < s->vertex_count; n++) {
        nearest_pin[n] = -1;
    }
    for (int p = 0; p < world->pins.count; p++) {
        for (int i = 0; i < world->pins.items[p].held.count; i++) {
            const int node = world->pins.items[p].held.items[i].node;
            nearest_pin[node] = node;
        }
    }
    bool any_tethers = false;
    for (int c = 0; c < s->cloth_count; c++) {
        if (s->cloths[c].def->sticks) {
            world->limits[c].stick_load = stick_load(s, &s->cloths[c], nearest_pin);
            any_tethers |= world->state.cloths[c].has_tethers = s->cloths[c].def->sticks->tethers;
        }
    }
    if (any_tethers && !cs_find_nearest_sources(s->rest, s->vertex_count, s->corner_nodes, s->triangle_count,
                                                nearest_pin, distance)) {
        return false;
    }
    for (int c = 0; c < s->cloth_count; c++) {
        if (world->state.cloths[c].has_tethers) {
            moor(world, &s->cloths[c], nearest_pin, distance);
        }
    }
    return true;
}

bool cs_sticks_prepare(cs_world *world) {
    cs_arena scratch = {0};
    const bool prepared = prepare(&scratch, world);
    cs_arena_release(&scratch);
    return prepared;
}
