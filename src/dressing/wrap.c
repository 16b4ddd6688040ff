#include "dressing/wrap.h"

#include "mesh/topology.h"

/* A welded vertex. */
typedef struct {
    const cs_tier *tier; /* of those of its panels, the nearest to the root */
    cs_vec3 home;        /* where it was placed; and once the seams have closed, where that left it */
    bool is_on_border;
    cs_vec3 neighbours; /* a weighted sum of the ways to them */
    double weight;
} node;

typedef struct {
    int vertices[2];
    int nodes[2];
    double length;    /* m, in the flat */
    double shortest;  /* m: what it may be squeezed to */
    double shares[2]; /* of a correction of its length, that each end takes */
    bool is_border;
} edge;

typedef struct {
    const cs_pattern_mesh *mesh;
    const cs_wearer *wearer;
    cs_tiers tiers;
    double clearance;
    node *nodes;
    cs_vec3 *places; /* by node */
    cs_vec3 *gaps;   /* by vertex: from its node to where it was placed */
    double openness; /* the share of those that is left */
    CS_LIST(edge) edges;
} wrapper;

static inline cs_vec3 place_of(const wrapper *w, int vertex) {
    return cs_add_scaled(w->places[w->mesh->welded[vertex]], w->gaps[vertex], w->openness);
}

static const cs_tier *tier_at(const wrapper *w, int vertex) {
    return &w->tiers.of_panel[w->mesh->panel_of[vertex]];
}

/* A node starts among its vertices that are nearest to the root, so the rest of the garment comes to those.
 */
static void place_nodes(const wrapper *w, const cs_vec3 *positions) {
    const cs_pattern_mesh *m = w->mesh;
    for (int v = 0; v < m->mesh.vertex_count; v++) {
        node *n = &w->nodes[m->welded[v]];
        if (!n->tier || tier_at(w, v)->depth < n->tier->depth) {
            *n = (node){.tier = tier_at(w, v)};
        }
        if (tier_at(w, v)->depth == n->tier->depth) {
            w->places[m->welded[v]] = cs_lerp(w->places[m->welded[v]], positions[v], 1 / ++n->weight);
            n->home = w->places[m->welded[v]];
        }
    }
    for (int v = 0; v < m->mesh.vertex_count; v++) {
        w->gaps[v] = cs_sub(positions[v], w->places[m->welded[v]]);
    }
}

/* A tier hardly feels the ones that hang from it, so a heavy skirt cannot drag a bodice out of place. */
static edge edge_between(const wrapper *w, int from, int to, bool is_border) {
    const int a = w->mesh->welded[from], b = w->mesh->welded[to];
    const cs_tier *tier = tier_at(w, from);
    const double length = cs_distance(w->mesh->flat[from], w->mesh->flat[to]),
                 first = w->nodes[a].tier->depth < tier->depth ? 0.02 : 1,
                 second = w->nodes[b].tier->depth < tier->depth ? 0.02 : 1, both = cs_max(first + second, 1);
    return (edge){
        {from, to}, {a, b}, length, (tier->is_flounce ? 0.05 : 0.3) * length, {first / both, second / both},
        is_border};
}

/* A seam is listed once for each side. */
static bool list_edges(cs_arena *arena, wrapper *w) {
    const cs_mesh *mesh = &w->mesh->mesh;
    const int corners = 3 * mesh->triangle_count;
    int *nodes = cs_new(arena, int, corners), *open = cs_new(arena, int, corners),
        *sewn = cs_new(arena, int, corners);
    for (int c = 0; nodes && c < corners; c++) {
        nodes[c] = w->mesh->welded[mesh->corners[c]];
    }
    if (arena->failed || !cs_find_edge_rings(mesh->corners, mesh->triangle_count, mesh->vertex_count, open) ||
        !cs_find_edge_rings(nodes, mesh->triangle_count, w->mesh->welded_count, sewn)) {
        return false;
    }
    for (int c = 0; c < corners; c++) {
        const int a = mesh->corners[cs_next_corner(c)], b = mesh->corners[cs_previous_corner(c)];
        if (cs_corner_leads_ring(open, c)) {
            cs_append(arena, w->edges, edge_between(w, a, b, sewn[c] == c));
            w->nodes[w->mesh->welded[a]].is_on_border |= sewn[c] == c;
            w->nodes[w->mesh->welded[b]].is_on_border |= sewn[c] == c;
        }
    }
    return !arena->failed;
}

static bool start(cs_arena *arena, wrapper *w, const cs_pattern_mesh *mesh, const cs_vec3 *positions) {
    *w = (wrapper){mesh,
                   w->wearer,
                   w->tiers,
                   w->clearance,
                   cs_new(arena, node, mesh->welded_count),
                   cs_new(arena, cs_vec3, mesh->welded_count),
                   cs_new(arena, cs_vec3, mesh->mesh.vertex_count),
                   0,
                   {0}};
    if (!arena->failed) {
        place_nodes(w, positions);
    }
    return !arena->failed && list_edges(arena, w);
}

/* ---- The parts of a round ---- */

static inline void limit_edge(const wrapper *w, const edge *e) {
    cs_vec3 *a = &w->places[e->nodes[0]], *b = &w->places[e->nodes[1]];
    const cs_vec3 apart =
        w->openness > 0 ? cs_sub(place_of(w, e->vertices[1]), place_of(w, e->vertices[0])) : cs_sub(*b, *a);
    const double squared = cs_dot(apart, apart);
    if (squared > e->length * e->length || (squared < e->shortest * e->shortest && squared > 0)) {
        const double length = sqrt(squared), excess = 1 - cs_clamp(length, e->shortest, e->length) / length;
        *a = cs_add_scaled(*a, apart, excess * e->shares[0]);
        *b = cs_add_scaled(*b, apart, -excess * e->shares[1]);
    }
}

/* There and back, so that the order of the edges turns nothing. */
static void limit_edges(const wrapper *w) {
    for (int i = 0; i < w->edges.count; i++) {
        limit_edge(w, &w->edges.items[i]);
    }
    for (int i = w->edges.count - 1; i >= 0; i--) {
        limit_edge(w, &w->edges.items[i]);
    }
}

static double height_at(const wrapper *w, int n) {
    return cs_dot(w->places[n], w->wearer->up) - w->wearer->floor;
}

/* The move that takes a point out of the body, or some of the way. */
static cs_vec3 way_out(const wrapper *w, cs_vec3 point, double clearance) {
    const cs_distance_field *field = w->wearer->field;
    const double depth = clearance - cs_distance_at(field, point);
    return depth > 0 ? cs_scale(cs_outward_at(field, point), cs_min(depth, field->cell)) : (cs_vec3){0, 0, 0};
}

static void keep_out_of_body(const wrapper *w, bool with_flounces) {
    for (int v = 0; v < w->mesh->mesh.vertex_count; v++) {
        const int n = w->mesh->welded[v];
        if (with_flounces || !w->nodes[n].tier->is_flounce) {
            w->places[n] = cs_add(w->places[n], way_out(w, place_of(w, v), w->clearance));
        }
    }
}

/* Or a wrist could slip between two vertices. */
static void keep_edges_out(const wrapper *w, bool with_flounces) {
    for (const edge *e = w->edges.items; e < w->edges.items + w->edges.count; e++) {
        if (with_flounces || !tier_at(w, e->vertices[0])->is_flounce) {
            const cs_vec3 move = way_out(
                w, cs_lerp(place_of(w, e->vertices[0]), place_of(w, e->vertices[1]), 0.5), w->clearance / 2);
            for (int end = 0; end < 2 && cs_dot(move, move) > 0; end++) {
                w->places[e->nodes[end]] = cs_add(w->places[e->nodes[end]], move);
            }
        }
    }
}

/* The thread from a vertex to its node is solid too. It leaves the body sideways by the nearest way, and then
 * guides its seam round that side: over a shoulder, or under an arm. */
static void keep_thread_out(const wrapper *w, int vertex) {
    const cs_distance_field *field = w->wearer->field;
    const int n = w->mesh->welded[vertex];
    const cs_vec3 along = cs_normalize(w->gaps[vertex]);
    const double length = w->openness * cs_length(w->gaps[vertex]);
    if (length > field->cell && !tier_at(w, vertex)->is_flounce) {
        const cs_vec3 deepest = cs_deepest_along(field, w->places[n], along, length),
                      outward = cs_outward_at(field, deepest);
        const double depth = w->clearance - cs_distance_at(field, deepest);
        w->places[n] = cs_add_scaled(w->places[n], cs_normalize(cs_reject(outward, along)),
                                     cs_clamp(depth, 0, field->cell / 2));
        /* A strap would slide down the slope of its shoulder. */
        if (w->nodes[n].tier->depth == 0 && cs_dot(outward, w->wearer->up) > 0.5) {
            const cs_vec3 across = cs_cross(along, w->wearer->up);
            w->places[n] = cs_add_scaled(w->places[n], across,
                                         0.1 * cs_dot(cs_sub(w->nodes[n].home, w->places[n]), across));
        }
    }
}

static void keep_above_floor(const wrapper *w) {
    for (int n = 0; n < w->mesh->welded_count; n++) {
        const double lowest = w->wearer->field->size * (w->nodes[n].is_on_border ? 0.04 : 0.041);
        w->places[n] = cs_add_scaled(w->places[n], w->wearer->up, cs_max(lowest - height_at(w, n), 0));
    }
}

/* The root as a whole may ride up over the shoulders, but does not sink below where the pattern places it. */
static void keep_root_up(const wrapper *w) {
    double sunk = 0, count = 0;
    for (int n = 0; n < w->mesh->welded_count; n++) {
        if (w->nodes[n].tier->depth == 0) {
            sunk += cs_dot(cs_sub(w->nodes[n].home, w->places[n]), w->wearer->up);
            count++;
        }
    }
    for (int n = 0; n < w->mesh->welded_count && sunk > 0; n++) {
        w->places[n] =
            cs_add_scaled(w->places[n], w->wearer->up, w->nodes[n].tier->depth == 0 ? sunk / count : 0);
    }
}

/* This stands in for friction. */
static void hold_root(const wrapper *w) {
    for (int n = 0; n < w->mesh->welded_count; n++) {
        w->places[n] = cs_lerp(w->places[n], w->nodes[n].home, w->nodes[n].tier->depth == 0 ? 0.1 : 0);
    }
}

/* A border hears only from the border, or it would creep inwards. */
static void sum_neighbours(const wrapper *w) {
    for (int n = 0; n < w->mesh->welded_count; n++) {
        w->nodes[n].neighbours = (cs_vec3){0, 0, 0};
        w->nodes[n].weight = 0;
    }
    for (const edge *e = w->edges.items; e < w->edges.items + w->edges.count; e++) {
        for (int end = 0; end < 2; end++) {
            const int own = e->nodes[end], other = e->nodes[1 - end];
            node *n = &w->nodes[own];
            if (e->is_border || !n->is_on_border) {
                n->neighbours =
                    cs_add_scaled(n->neighbours, cs_sub(w->places[other], w->places[own]), 1 / e->length);
                n->weight += 1 / e->length;
            }
        }
    }
}

/* Each tier is drawn along its growth by `pull` metres, and smoothed across it. A flounce is also drawn
 * outwards, into a cone that holds both feet and clears the hands. Near the floor, smoothing takes over from
 * the pull, so that cloth which is too long closes up evenly. */
static void draw_taut(const wrapper *w, double pull, double smoothing) {
    const double flare = 0.35, slowing_height = 0.2 * w->wearer->field->size;
    sum_neighbours(w);
    for (int i = 0; i < w->mesh->welded_count; i++) {
        const node *n = &w->nodes[i];
        const cs_vec3 growth = n->tier->growth;
        const cs_vec3 outwards =
            cs_normalize(cs_reject(cs_sub(w->places[i], w->tiers.centre), w->wearer->up));
        const double freedom = n->tier->depth == 0 ? 0
                               : n->is_on_border
                                   ? 1
                                   : cs_clamp(height_at(w, i) / slowing_height - 0.5, 0, 0.5) * 2;
        cs_vec3 move =
            cs_scale(n->neighbours, n->tier->depth == 0 && n->is_on_border ? 0 : smoothing / n->weight);
        move = cs_add_scaled(move, growth, freedom * (pull - cs_dot(move, growth)));
        w->places[i] =
            cs_add(w->places[i], cs_add_scaled(move, outwards, n->tier->is_flounce ? flare * pull : 0));
    }
}

static void settle(const wrapper *w, bool with_flounces) {
    enum { PASSES = 3 };
    for (int pass = 0; pass < PASSES; pass++) {
        limit_edges(w);
        keep_out_of_body(w, with_flounces);
        for (int v = 0; w->openness > 0 && v < w->mesh->mesh.vertex_count; v++) {
            keep_thread_out(w, v);
        }
    }
    keep_edges_out(w, with_flounces);
}

/* ---- The stages ---- */

/* The steps are shorter than a wrist is thick, so a panel bends round a limb and does not go through it. */
static void close_seams(wrapper *w) {
    enum { THREADING_ROUNDS = 20, ROUNDS = 150 };
    for (int round = -THREADING_ROUNDS; round <= ROUNDS; round++) {
        w->openness = cs_min(1 - (double)round / ROUNDS, 1);
        keep_root_up(w);
        settle(w, false);
    }
    for (int n = 0; n < w->mesh->welded_count; n++) {
        w->nodes[n].home = w->places[n];
    }
}

/* Flounces swing down through the arms, and meet the body only once they hang. The pull then dies away, and
 * with it the stretch that it caused. */
static void hang(const wrapper *w) {
    enum { ROUNDS = 600 };
    for (int round = 0; round < ROUNDS; round++) {
        const double left = 1 - (double)round / ROUNDS, vigour = cs_min(3 * left, 1);
        draw_taut(w, 0.004 * w->wearer->field->size * vigour * vigour, 0.4 * vigour * vigour);
        hold_root(w);
        settle(w, left < 0.4);
        keep_above_floor(w);
    }
}

/* The coarse mesh's flat triangles cut into the body between their corners. */
static void refine(const wrapper *w) {
    enum { ROUNDS = 20 };
    for (int round = 0; round < ROUNDS; round++) {
        draw_taut(w, 0, 0.3);
        keep_out_of_body(w, true);
        keep_edges_out(w, true);
    }
}

static cs_vec3 *carry_over(cs_arena *arena, const wrapper *w, const cs_pattern_mesh *fine) {
    const cs_pattern_place *places = cs_pattern_locate(arena, w->mesh, fine);
    cs_vec3 *positions = cs_new(arena, cs_vec3, fine->mesh.vertex_count);
    for (int i = 0; places && positions && i < 3 * fine->mesh.vertex_count; i++) {
        const cs_pattern_place *place = &places[i / 3];
        positions[i / 3] =
            cs_add_scaled(positions[i / 3], place_of(w, w->mesh->mesh.corners[3 * place->triangle + i % 3]),
                          place->weights[i % 3]);
    }
    return places ? positions : NULL;
}

cs_vec3 *cs_wrap_round_body(cs_arena *arena, const cs_pattern_mesh *coarse, const cs_pattern_mesh *fine,
                            const cs_wearer *wearer, double clearance) {
    wrapper w = {.wearer = wearer, .clearance = clearance};
    cs_vec3 *placed = cs_new(arena, cs_vec3, coarse->mesh.vertex_count);
    if (!placed || !cs_find_tiers(arena, coarse, wearer, &w.tiers)) {
        return NULL;
    }
    for (int v = 0; v < coarse->mesh.vertex_count; v++) {
        placed[v] = cs_add(coarse->mesh.positions[v], w.tiers.of_panel[coarse->panel_of[v]].shift);
    }
    if (!start(arena, &w, coarse, placed)) {
        return NULL;
    }
    close_seams(&w);
    hang(&w);
    const cs_vec3 *positions = carry_over(arena, &w, fine);
    if (!positions || !start(arena, &w, fine, positions)) {
        return NULL;
    }
    refine(&w);
    return w.places;
}
