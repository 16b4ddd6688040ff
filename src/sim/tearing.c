/* A node loses health while an edge at it is overstrained, and parts across the tension once it has none.
 *
 * Under an even pull every node gives out together. So the tips of a tear go first, and run on through
 * whatever is spent; a new tear starts only once the last has had time to relieve the cloth. */
#include "sim/tension.h"
#include "sim/world.h"

#include <string.h>

/* An edge that lies this near to the tension's direction would relieve nothing: the sine between them. */
static const double LEAST_RELIEF = 0.35;

static double strain_at(const cs_world *world, int node) {
    return world->state.nodes.stretch[world->surface.slot_of[node]] - 1.0;
}

static bool is_spent(const cs_world *world, int node) {
    return world->surface.condition[node].damage >= 1 && strain_at(world, node) > 0;
}

static bool holds_together(const cs_surface *s, int edge) {
    return !s->is_cracked[edge] && s->around[edge] != edge;
}

/* A crack ends at it: one that has not opened yet, or one whose two lips lead to twins. */
static bool is_tip(const cs_surface *s, int node) {
    int lip = -1;
    CS_FOR_EACH_EDGE_AT(edge, s, node) {
        const int end = cs_far_end(s, edge, node);
        if (s->is_cracked[edge] &&
            (s->around[edge] != edge || (lip >= 0 && cs_distance(s->rest[lip], s->rest[end]) == 0))) {
            return true;
        }
        lip = s->is_cracked[edge] ? end : lip;
    }
    return false;
}

typedef struct {
    int edge;      /* -1 if the node has none to crack */
    double relief; /* the sine between it and the tension */
} choice;

/* The edge most nearly across the tension, on the side away from whatever is open already. */
static choice choose_edge(const cs_world *world, int node, cs_vec3 tension) {
    const cs_surface *s = &world->surface;
    cs_vec3 onward = {0, 0, 0};
    CS_FOR_EACH_EDGE_AT(edge, s, node) {
        onward = cs_add_scaled(onward, cs_heading(s, edge, node),
                               holds_together(s, edge) ? 0.05
                               : s->is_cracked[edge]   ? -1
                                                       : 0);
    }
    onward = cs_normalize(cs_reject(onward, tension));
    choice best = {-1, 0};
    double best_score = -INFINITY;
    CS_FOR_EACH_EDGE_AT(edge, s, node) {
        const cs_vec3 across = cs_reject(cs_heading(s, edge, node), tension);
        const bool meets_pin =
            s->condition[cs_far_end(s, edge, node)].is_fixed; /* a tear along pins leaves only crumbs */
        const double score = cs_length(across) + 0.5 * cs_dot(across, onward) - (meets_pin ? 0.6 : 0);
        if (holds_together(s, edge) && score > best_score) {
            best = (choice){edge, cs_length(across)};
            best_score = score;
        }
    }
    return best;
}

/* Cracks edges until the node has split. Their far ends, if spent too, are the next tips. */
static bool part_at(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    const cs_vec3 tension = cs_tension_at(world, node);
    const double strain = strain_at(world, node);
    const int slot = s->slot_of[node];
    for (choice next; (next = choose_edge(world, node, tension)).edge >= 0 && !world->arena.failed;) {
        const int other = cs_far_end(s, next.edge, node);
        const double mass = s->mass[node];
        cs_crack(world, next.edge);
        cs_split_loosened(world);
        cs_append(&world->arena, world->parting.spent, other);
        if (s->mass[node] != mass) {
            world->parting.rips[s->cloth_of[node]] = (cs_rip){world->clock.now, strain};
            world->state.nodes.stretch[slot] = 0;
            return true;
        }
    }
    return false;
}

/* From the spent nodes at `first` on, and those that they add. */
static void run_tips(cs_world *world, int first) {
    const cs_indices *spent = &world->parting.spent;
    for (int i = first; i < spent->count; i++) {
        if (is_spent(world, spent->items[i]) && is_tip(&world->surface, spent->items[i])) {
            part_at(world, spent->items[i]);
        }
    }
}

/* Relief crosses the cloth as a wave. Sticks pass it on by about an edge a substep. */
static double relief_seconds(const cs_world *world, const cs_cloth *cloth) {
    const cs_cloth_def *def = cloth->def;
    const cs_stiffness k = cs_stiffness_of(def);
    const double size = cs_distance(cloth->bounds.min, cloth->bounds.max);
    const double speed =
        def->sticks ? cloth->spacing / world->clock.h : sqrt(cs_max(k.warp, k.weft) / def->material.density);
    return 0.03 + cs_min(size / speed, 0.5);
}

/* A load that keeps rising cannot wait. Cloth that has outlasted a tear must be worn through afresh, or the
 * recoil would shred it. */
static bool may_start_tear(const cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    const cs_rip last = world->parting.rips[s->cloth_of[node]];
    return last.last_parted < world->clock.now && s->condition[node].fresh_damage >= 1 &&
           (strain_at(world, node) > 1.5 * last.last_strain ||
            world->clock.now >= last.last_parted + relief_seconds(world, cs_cloth_at(s, node)));
}

/* An overstrained tip within so many edges of a node, or -1. */
static int tip_near(const cs_world *world, int node, int edges) {
    const cs_surface *s = &world->surface;
    int tip = strain_at(world, node) > 0 && is_tip(s, node) ? node : -1;
    CS_FOR_EACH_EDGE_AT(edge, s, node) {
        tip = tip < 0 && edges > 0 ? tip_near(world, cs_far_end(s, edge, node), edges - 1) : tip;
    }
    return tip;
}

/* At the most strained node that it would help. If a tear is near, that runs on instead, or its lips would
 * fray. */
static void start_tear(cs_world *world, int cloth, int candidates) {
    const cs_indices *spent = &world->parting.spent;
    int best = -1;
    double best_score = 0;
    for (int i = 0; i < candidates; i++) {
        const int node = spent->items[i];
        if (world->surface.cloth_of[node] != cloth || !is_spent(world, node) ||
            !may_start_tear(world, node) || strain_at(world, node) <= best_score) {
            continue;
        }
        const choice first = choose_edge(world, node, cs_tension_at(world, node));
        const double score =
            first.edge < 0
                ? 0
                : strain_at(world, node) *
                      (first.relief < LEAST_RELIEF || world->surface.condition[node].is_fixed ? 0.1 : 1);
        best = score > best_score ? node : best;
        best_score = cs_max(score, best_score);
    }
    const int first_tip = spent->count;
    const int tip = best < 0 ? -1 : tip_near(world, best, 2);
    if (best >= 0 && part_at(world, tip < 0 ? best : tip)) {
        run_tips(world, first_tip);
    }
}

static bool is_scrap(const cs_surface *s, int node) {
    const int corner = s->fans.first[node];
    return corner >= 0 && s->fans.next[corner] < 0 && s->around[corner] == corner;
}

static void take_health(cs_world *world, double seconds) {
    cs_surface *s = &world->surface;
    const float *stretch = world->state.nodes.stretch;
    world->parting.spent.count = 0;
    for (int slot = 0; slot < world->state.block_count * CS_BATCH; slot++) {
        if (stretch[slot] == 0) {
            continue;
        }
        const int node = s->node_at[slot];
        const cs_tear_def *tear = cs_cloth_at(s, node)->def->tear;
        const double excess = cs_max(strain_at(world, node) / tear->strain - 1, 0);
        const double harm = tear->time > 0 ? excess * seconds / tear->time : 1,
                     last_parted = world->parting.rips[s->cloth_of[node]].last_parted;
        cs_condition *condition = &s->condition[node];
        condition->damage = (float)cs_min(condition->damage + harm, 1);
        condition->fresh_damage =
            (float)cs_min((condition->last_harmed > last_parted ? condition->fresh_damage : 0) + harm, 1);
        condition->last_harmed = world->clock.now;
        if (condition->fresh_damage >= 1 && is_scrap(s, node)) {
            cs_holds_drop(world, node); /* one triangle cannot part, so it is pulled out of what holds it */
        } else if (condition->damage >= 1) {
            cs_append(&world->arena, world->parting.spent, node);
        }
    }
}

void cs_tear(cs_world *world, double seconds) {
    cs_state *state = &world->state;
    bool overstrained = false;
    for (int p = 0; p < state->patch_count; p++) {
        overstrained = overstrained || state->patches[p].overstrained;
        state->patches[p].overstrained = false;
    }
    if (!overstrained) {
        return;
    }
    take_health(world, seconds);
    const int candidates = world->parting.spent.count;
    run_tips(world, 0);
    for (int c = 0; candidates > 0 && c < world->surface.cloth_count; c++) {
        start_tear(world, c, candidates);
    }
    memset(state->nodes.stretch, 0, (size_t)state->block_count * CS_BATCH * sizeof *state->nodes.stretch);
}
