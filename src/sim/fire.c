/* The times of catching are found as in the fast marching method, with the run's own clock for its order. */
#include "sim/world.h"

static double next_stage_time(const cs_surface *s, int node) {
    const cs_condition condition = s->condition[node];
    return condition.burn_stage == CS_BURN_STAGES
               ? INFINITY
               : condition.catches +
                     cs_cloth_at(s, node)->def->burn.duration * (condition.burn_stage + 1) / CS_BURN_STAGES;
}

static void schedule(cs_world *world, int node) {
    const double time = next_stage_time(&world->surface, node);
    if (time < INFINITY) {
        cs_heap_push(&world->arena, &world->fire.due, time, node);
    }
}

static bool has_caught(const cs_surface *s, int node) {
    return s->condition[node].burn_stage != CS_UNBURNT;
}

static void catch_by(cs_world *world, int node, double time) {
    cs_condition *condition = &world->surface.condition[node];
    if (condition->burn_stage == CS_UNBURNT && time < condition->catches) {
        condition->catches = time;
        schedule(world, node);
    }
}

/* The front from a point is half an ellipse upwards and half another downwards. With r the rise of a unit
 * way, it takes
 *
 *     sqrt(1 - r^2 + (r / upward)^2) / speed      [s/m]
 *
 * going up, and the same with r upward going down. Its direction is taken as the cloth lies, and its length
 * at rest. */
static double crossing_time(const cs_burn_def *burn, cs_vec3 up, cs_vec3 way, cs_vec3 way_at_rest) {
    const double rise = cs_dot(cs_normalize(way), up),
                 scaled = rise > 0 ? rise / burn->upward : rise * burn->upward;
    return cs_length(way_at_rest) * sqrt(cs_max(1 - rise * rise, 0) + scaled * scaled) / burn->speed;
}

/* The earliest that fire reaches a corner from some point of the edge that faces it. Along edges alone, a
 * front on a grid would be a hexagon. */
static double arrival_at(const cs_world *world, int corner) {
    enum { SAMPLES = 8 };
    const cs_surface *s = &world->surface;
    const int node = s->corner_nodes[corner];
    int a = s->corner_nodes[cs_next_corner(corner)], b = s->corner_nodes[cs_previous_corner(corner)];
    a = has_caught(s, a) ? a : b;
    b = has_caught(s, b) ? b : a;
    if (!has_caught(s, a)) {
        return INFINITY;
    }
    const cs_vec3 up = cs_up_of(world->def), here = cs_position_of(world, node);
    const cs_vec3 from_a = cs_sub(here, cs_position_of(world, a)),
                  from_b = cs_sub(here, cs_position_of(world, b));
    double earliest = INFINITY;
    for (int i = 0; i <= (a == b ? 0 : SAMPLES); i++) {
        const double share = (double)i / SAMPLES;
        const double left =
            s->condition[a].catches + (s->condition[b].catches - s->condition[a].catches) * share;
        earliest =
            cs_min(earliest,
                   left + crossing_time(&cs_cloth_at(s, node)->def->burn, up, cs_lerp(from_a, from_b, share),
                                        cs_sub(s->rest[node], cs_lerp(s->rest[a], s->rest[b], share))));
    }
    return earliest;
}

static void pass_on(cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    CS_FOR_EACH_CORNER(corner, s->fans, node) {
        for (int other = cs_next_corner(corner); other != corner && cs_takes_part(s, corner / 3);
             other = cs_next_corner(other)) {
            if (!has_caught(s, s->corner_nodes[other])) {
                catch_by(world, s->corner_nodes[other], arrival_at(world, other));
            }
        }
    }
}

static bool is_burnt_out(const cs_surface *s, int triangle) {
    bool is_out = true;
    for (int k = 0; k < 3; k++) {
        const int node = cs_triangle_nodes(s, triangle)[k];
        is_out = is_out && (s->condition[node].burn_stage == CS_BURN_STAGES || !cs_is_node(s, node));
    }
    return is_out;
}

static void take_stage(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    const int stage = ++s->condition[node].burn_stage;
    world->state.cloths[s->cloth_of[node]].has_lift = cs_cloth_at(s, node)->def->burn.lift > 0;
    if (stage == 0) {
        pass_on(world, node);
    }
    for (int corner = s->fans.first[node]; stage == CS_BURN_STAGES && corner >= 0;) {
        const bool vanishes = is_burnt_out(s, corner / 3);
        if (vanishes) {
            cs_remove_triangle(world, corner / 3);
        }
        corner = vanishes ? s->fans.first[node] : s->fans.next[corner];
    }
    cs_update_around(world, node);
    schedule(world, node);
}

void cs_fire_light(cs_world *world, cs_indices nodes) {
    for (int i = 0; i < nodes.count; i++) {
        catch_by(world, nodes.items[i], world->clock.now);
    }
}

void cs_fire_advance(cs_world *world) {
    cs_heap *due = &world->fire.due;
    while (due->count > 0 && due->entries[0].key <= world->clock.now) {
        const cs_heap_entry entry = cs_heap_pop(due);
        if (entry.key == next_stage_time(&world->surface, entry.item)) {
            take_stage(world, entry.item);
        }
    }
}

void cs_fire_reconsider(cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    double *catches = &s->condition[node].catches;
    if (!has_caught(s, node) && *catches > world->clock.now && *catches < INFINITY) {
        *catches = INFINITY;
        CS_FOR_EACH_CORNER(corner, s->fans, node) {
            *catches = cs_min(*catches, cs_max(arrival_at(world, corner), world->clock.now));
        }
    }
    schedule(world, node);
}

double cs_burn_of(const cs_surface *s, int node, double time) {
    const cs_condition condition = s->condition[node];
    return condition.burn_stage == CS_UNBURNT ? 0
           : condition.burn_stage == CS_BURN_STAGES
               ? 1
               : cs_clamp((time - condition.catches) / cs_cloth_at(s, node)->def->burn.duration, 0, 1);
}
