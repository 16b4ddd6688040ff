/* Gershgorin's circle theorem: with K the stiffness matrix, m the masses and any positive weights w,
 *
 *     omega^2 <= max over bearers i of (|K| w)_i / (m_i w_i).
 *
 * A bearer is a node. In divisible cloth it is a corner, since a split can leave a node with any one of them.
 */
#include "compile/stiffness.h"

#include "compile/holding.h"
#include "elements/materials.h"
#include "elements/seam_bending.h"
#include "elements/tiles.h"

/* |K_ii| for each corner, then |K_jk| for the two corners other than i. */
typedef struct {
    float own[3], coupled[3];
} triangle_stiffness;

/* What a triangle's three hinges add to the rows of its corners and wings. */
typedef struct {
    int bearers[6]; /* -1 for none of this cloth's */
    double terms[3][6];
} bending_terms;

/* Threads take triangles by the chunk. Bending's terms are summed in order after each round of chunks. */
enum { CHUNK = 256, ROUND = 32 * CHUNK };

typedef struct {
    cs_pool *pool; /* may be NULL */
    const cs_surface *surface;
    const cs_cloth *cloth;
    bool is_divisible;
    cs_stiffness stiffness; /* of cloth that is not varied */
    cs_reach reach;         /* of cloth that is */
    double rigidity;        /* the cloth's greatest */
    bool leaves_out_quick;
    triangle_stiffness *triangles;
    bending_terms *round;
    int count; /* of bearers, by which the rest go */
    double *mass;
    double *long_springs; /* k (x_a - x_b)^2 is at most 2 k x_a^2 + 2 k x_b^2: the sum of such 2 k */
    double *membrane_rows, *bending_rows; /* |K| 1, and the latter per unit rigidity */
    double *weights, *product;
    double seams_per_rigidity;
} bounder;

static int bearer_of(const bounder *b, int corner) {
    return b->is_divisible ? corner - 3 * b->cloth->triangles.first
                           : b->surface->corner_nodes[corner] - b->cloth->vertices.first;
}

/* Shear pulls across a yarn and tension along it, so their stiffnesses K and G do not simply add. Across a
 * crushed yarn there is at most 4.5 G, and at most G couples the two directions. The greater eigenvalue of
 *
 *     | K    G   |
 *     | G  4.5 G |
 *
 * is less than cs_fabric_stiffness() gives unless shear is stiff. Cloth that can part keeps that, since the
 * rest of the bound has no slack for a lone triangle. */
static cs_stiffness stiffness_in_bound(const cs_local_material *m, bool is_divisible) {
    const double shear = m->stiffness[CS_SHEAR], across = 4.5 * shear;
    double share[2];
    for (int yarn = CS_WARP; yarn <= CS_WEFT; yarn++) {
        const double along = m->stiffness[yarn], half_apart = (along - across) / 2;
        const double greater = (along + across) / 2 + sqrt(half_apart * half_apart + shear * shear);
        share[yarn] = !is_divisible && greater < along + 2 * shear ? greater / (along + 2 * shear) : 1;
    }
    const cs_stiffness sum = cs_fabric_stiffness(m);
    return (cs_stiffness){sum.warp * share[CS_WARP], sum.weft * share[CS_WEFT]};
}

static cs_stiffness own_stiffness(const cs_surface *surface, const cs_cloth *cloth) {
    const cs_local_material own = cs_own_material(cloth);
    return cloth->def->springs ? cs_stiffness_of(cloth)
                               : stiffness_in_bound(&own, cs_is_divisible(surface, cloth));
}

static triangle_stiffness membrane_stiffness(const bounder *b, int triangle) {
    const cs_membrane_rest rest = cs_membrane_rest_of(b->surface, b->cloth, triangle);
    cs_stiffness own = b->stiffness;
    if (b->cloth->is_varied) {
        const cs_local_material steepest =
            cs_steepest_within(b->cloth, cs_material_of_triangle(b->surface, triangle), b->reach);
        own = stiffness_in_bound(&steepest, b->is_divisible);
    }
    const double warp = rest.area * own.warp, weft = rest.area * own.weft;
    triangle_stiffness k;
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        k.own[i] = (float)(warp * rest.warp[i] * rest.warp[i] + weft * rest.weft[i] * rest.weft[i]);
        k.coupled[i] = (float)fabs(warp * rest.warp[p] * rest.warp[q] + weft * rest.weft[p] * rest.weft[q]);
    }
    return k;
}

/* The triangles at an edge share its spring. */
static triangle_stiffness edge_spring_stiffness(const bounder *b, int triangle) {
    triangle_stiffness k;
    for (int i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        const bool has_spring = b->surface->edge_length[corner] > 0;
        k.coupled[i] = has_spring ? (float)(b->stiffness.warp / cs_ring_size(b->surface->around, corner)) : 0;
    }
    for (int i = 0; i < 3; i++) {
        k.own[i] = k.coupled[(i + 1) % 3] + k.coupled[(i + 2) % 3];
    }
    return k;
}

static void add_long_springs(const bounder *b) {
    const cs_surface *surface = b->surface;
    const cs_range links = b->cloth->links;
    for (int i = 0; b->is_divisible && i < surface->ties.count; i++) {
        const cs_tie tie = surface->ties.items[i];
        if (tie.end >= 0 && tie.link >= links.first && tie.link < links.end) {
            b->long_springs[bearer_of(b, tie.corners[0])] += 2 * b->stiffness.warp;
        }
    }
    for (int end = 2 * links.first; !b->is_divisible && end < 2 * links.end; end++) {
        const cs_link *link = &surface->links.items[end / 2];
        b->long_springs[link->nodes[end % 2] - b->cloth->vertices.first] +=
            link->is_edge ? 0 : 2 * b->stiffness.warp;
    }
}

/* Of the cloth's greatest. */
static double share_of_rigidity(const bounder *b, int triangle) {
    if (!b->cloth->is_varied) {
        return 1;
    }
    const cs_local_material m = cs_material_of_triangle(b->surface, triangle);
    return cs_share_of_most(cs_greater_bend(&m) * cs_bend_gain_by_shrinking(&m), b->rigidity);
}

/* A seam's hinge also has corners of another cloth, whose own bound counts them. It is never more rigid than
 * either. */
static void find_bending_terms(const bounder *b, int triangle, const cs_bending_rest *rest, double share,
                               bending_terms *out) {
    double reach[3] = {0, 0, 0};
    for (int point = 0; point < 6; point++) {
        const int corner = point < 3 ? 3 * triangle + point : rest->wings[point - 3];
        out->bearers[point] = cs_range_has(b->cloth->triangles, corner / 3) ? bearer_of(b, corner) : -1;
        const double weight = out->bearers[point] < 0 ? 1 : b->weights[out->bearers[point]];
        for (int i = 0; i < 3; i++) {
            reach[i] += rest->lever[i][point] * weight;
        }
    }
    for (int i = 0; i < 3; i++) {
        const double moment =
            fabs(rest->q[i][0]) * reach[0] + fabs(rest->q[i][1]) * reach[1] + fabs(rest->q[i][2]) * reach[2];
        for (int point = 0; point < 6; point++) {
            out->terms[i][point] = share * moment * rest->lever[i][point];
        }
    }
}

static void add_bending_terms(double *rows, const bending_terms *found) {
    for (int i = 0; i < 3; i++) {
        for (int point = 0; point < 6; point++) {
            if (found->bearers[point] >= 0) {
                rows[found->bearers[point]] += found->terms[i][point];
            }
        }
    }
}

static void add_seam_rows(const bounder *b) {
    const cs_seams *seams = &b->surface->model->seams;
    for (int i = 0; b->cloth->has_seam_hinges && i < seams->hinges.count; i++) {
        const int *corners = seams->edges.items[seams->hinges.items[i].edge].corners;
        const int first = corners[0] / 3, second = corners[1] / 3;
        if ((cs_range_has(b->cloth->triangles, first) || cs_range_has(b->cloth->triangles, second)) &&
            cs_takes_part(b->surface, first) && cs_takes_part(b->surface, second)) {
            const cs_bending_rest rest = cs_seam_hinge_rest_of(b->surface, i, NULL);
            bending_terms found;
            find_bending_terms(
                b, cs_seam_hinge_corner(seams, i) / 3, &rest,
                share_of_rigidity(b, cs_range_has(b->cloth->triangles, first) ? first : second), &found);
            add_bending_terms(b->bending_rows, &found);
        }
    }
}

static void multiply_membrane(const bounder *b, double *product) {
    const cs_range triangles = b->cloth->triangles;
    for (int n = 0; n < b->count; n++) {
        product[n] = b->long_springs[n] * b->weights[n];
    }
    for (int t = triangles.first; t < triangles.end; t++) {
        const int at[3] = {bearer_of(b, 3 * t), bearer_of(b, 3 * t + 1), bearer_of(b, 3 * t + 2)};
        const triangle_stiffness *k = &b->triangles[t - triangles.first];
        const double w[3] = {b->weights[at[0]], b->weights[at[1]], b->weights[at[2]]};
        product[at[0]] += k->own[0] * w[0] + k->coupled[2] * w[1] + k->coupled[1] * w[2];
        product[at[1]] += k->own[1] * w[1] + k->coupled[0] * w[2] + k->coupled[2] * w[0];
        product[at[2]] += k->own[2] * w[2] + k->coupled[1] * w[0] + k->coupled[0] * w[1];
    }
}

static void reset_weights(const bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->weights[n] = 1;
    }
}

/* Feeding the product back in as weights tightens the bound. Without that, two corners of a grid would cost a
 * fifth more substeps. */
static double bound_membrane(const bounder *b) {
    double tightest = INFINITY;
    reset_weights(b);
    for (int round = 0; round < 6; round++) {
        multiply_membrane(b, b->product);
        double bound = 0;
        for (int n = 0; n < b->count; n++) {
            if (b->product[n] > 0 && b->mass[n] > 0) {
                bound = cs_max(bound, b->product[n] / (b->mass[n] * b->weights[n]));
                b->weights[n] = b->product[n] / b->mass[n];
            }
        }
        tightest = cs_min(tightest, bound);
    }
    return tightest;
}

static double bound_bending(const bounder *b) {
    double bound = 0;
    for (int n = 0; n < b->count; n++) {
        if (b->bending_rows[n] > 0) {
            bound = cs_max(bound, b->bending_rows[n] / b->mass[n]);
        }
    }
    return bound;
}

static cs_vibration bound_both(const bounder *b) {
    return (cs_vibration){.found_at = b->stiffness,
                          .membrane = bound_membrane(b),
                          .bending_per_rigidity = bound_bending(b),
                          .seams_per_rigidity = b->seams_per_rigidity};
}

static double mass_needed(const bounder *b, int bearer, double omega_squared) {
    return cs_max(b->mass[bearer],
                  (b->membrane_rows[bearer] + b->rigidity * b->bending_rows[bearer]) / omega_squared);
}

/* The lowest omega^2, down to `low`, that a hundredth of the cloth's mass can buy. */
static double affordable_frequency(const bounder *b, double low, double high) {
    double budget = 0;
    for (int n = 0; n < b->count; n++) {
        budget += 0.0098 * b->mass[n];
    }
    while (high > 1.02 * low) {
        const double middle = sqrt(low * high);
        double added = 0;
        for (int n = 0; n < b->count; n++) {
            added += mass_needed(b, n, middle) - b->mass[n];
        }
        *(added > budget ? &low : &high) = middle;
    }
    return high;
}

static void weigh_bearers(const bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->mass[n] = 0;
    }
    for (int c = 3 * b->cloth->triangles.first; c < 3 * b->cloth->triangles.end; c++) {
        b->mass[bearer_of(b, c)] += b->surface->corner_mass[c];
    }
}

typedef struct {
    const bounder *bounder;
    cs_range triangles;
    void (*work)(const bounder *b, int triangle, int place); /* its place in the range */
} shared_range;

static void work_on_chunk(void *context, int chunk, int worker) {
    (void)worker;
    const shared_range *s = context;
    const int first = s->triangles.first + chunk * CHUNK, end = cs_min_int(first + CHUNK, s->triangles.end);
    for (int t = first; t < end; t++) {
        if (cs_takes_part(s->bounder->surface, t)) {
            s->work(s->bounder, t, t - s->triangles.first);
        }
    }
}

static void share_range(shared_range s) {
    cs_pool_share(s.bounder->pool, (s.triangles.end - s.triangles.first + CHUNK - 1) / CHUNK, work_on_chunk,
                  &s);
}

static void find_membrane_of(const bounder *b, int triangle, int place) {
    b->triangles[place] =
        b->cloth->def->springs ? edge_spring_stiffness(b, triangle) : membrane_stiffness(b, triangle);
}

static void find_bending_of(const bounder *b, int triangle, int place) {
    const cs_bending_rest rest = cs_bending_rest_of(b->surface, triangle, NULL);
    find_bending_terms(b, triangle, &rest, share_of_rigidity(b, triangle), &b->round[place]);
}

static void sum_bending_rows(bounder *b) {
    const cs_range triangles = b->cloth->triangles;
    add_seam_rows(b);
    b->seams_per_rigidity = b->cloth->has_seam_hinges ? bound_bending(b) : 0;
    for (int first = triangles.first; first < triangles.end && !b->cloth->def->springs; first += ROUND) {
        const int end = cs_min_int(first + ROUND, triangles.end);
        share_range((shared_range){b, {first, end}, find_bending_of});
        for (int t = first; t < end; t++) {
            if (cs_takes_part(b->surface, t) && !(b->leaves_out_quick && b->surface->bends_quickly[t])) {
                add_bending_terms(b->bending_rows, &b->round[t - first]);
            }
        }
    }
}

/* The rows become each bearer's own bound. */
static void divide_by_masses(const bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->bending_rows[n] = b->bending_rows[n] > 0 ? b->rigidity * b->bending_rows[n] / b->mass[n] : 0;
    }
}

/* Tiles keep their bending. */
static void choose_quick_bending(const bounder *b, cs_vibration bounds) {
    const cs_cloth *cloth = b->cloth;
    const cs_frequencies omega = {sqrt(bounds.membrane), sqrt(b->rigidity * bounds.bending_per_rigidity)};
    const double limit =
        omega.bending > 0 && !cs_can_be_tiled(b->surface, cloth, &(cs_tile){0})
            ? cs_quick_bending_limit(b->surface->model, cloth, b->bending_rows, b->count, omega)
            : INFINITY;
    for (int c = 3 * cloth->triangles.first; limit < INFINITY && c < 3 * cloth->triangles.end; c++) {
        b->surface->bends_quickly[c / 3] |=
            cs_takes_part(b->surface, c / 3) &&
            cs_max(b->bending_rows[bearer_of(b, c)],
                   b->bending_rows[bearer_of(b, cs_fabric_wing(b->surface, c))]) > limit;
    }
}

/* A second pass bounds the bending that is held. It has weights, which tighten that by a fifth on an
 * irregular mesh, unless a seam leads to another cloth's. With no quick bending, the pass is worth making
 * only if bending is held for less than a tick, and could be held for more than a substep. */
static cs_vibration with_held_bending(bounder *b, cs_vibration bounds) {
    const double squared = b->rigidity * bounds.bending_per_rigidity;
    const bool is_sewn = b->cloth->has_seam_hinges;
    b->leaves_out_quick = cs_bends_quickly(b->surface, b->cloth);
    if (squared == 0 || (!b->leaves_out_quick && (squared * CS_TICK_SECONDS * CS_TICK_SECONDS < 1 ||
                                                  6 * squared > bounds.membrane || is_sewn))) {
        return bounds;
    }
    for (int n = 0; n < b->count; n++) {
        b->weights[n] = is_sewn ? 1 : b->bending_rows[n];
        b->bending_rows[n] = 0;
    }
    sum_bending_rows(b);
    double held = 0;
    for (int n = 0; n < b->count; n++) {
        if (b->bending_rows[n] > 0) {
            held = cs_max(held, b->bending_rows[n] / (b->mass[n] * b->weights[n]));
        }
    }
    held = cs_min(held, bounds.bending_per_rigidity);
    if (b->leaves_out_quick) {
        bounds.quick_share = 1 - held / bounds.bending_per_rigidity;
    } else {
        bounds.bending_per_rigidity = held;
    }
    return bounds;
}

static cs_vibration bound_with_added_mass(bounder *b, double slow_enough) {
    const cs_range triangles = b->cloth->triangles;
    reset_weights(b);
    sum_bending_rows(b);
    multiply_membrane(b, b->membrane_rows);

    /* Uneven mass makes a falling sheet fold, so it must save a fifth of the substeps to be worth having. */
    const cs_vibration natural = bound_both(b);
    const double worthwhile = 0.64 * (natural.membrane + b->rigidity * natural.bending_per_rigidity);
    const double affordable = affordable_frequency(b, slow_enough, worthwhile);
    if (affordable >= worthwhile) {
        return natural;
    }
    for (int c = 3 * triangles.first; c < 3 * triangles.end; c++) {
        if (cs_takes_part(b->surface, c / 3)) {
            b->surface->corner_mass[c] *=
                (float)(mass_needed(b, bearer_of(b, c), affordable) / b->mass[bearer_of(b, c)]);
        }
    }
    weigh_bearers(b);
    return bound_both(b);
}

double cs_rigidity_in_bound(const cs_cloth *cloth) {
    const cs_local_material most = cs_material_range_of(cloth).most;
    return cs_greater_bend(&most) * (cloth->is_varied ? 1 : cs_bend_gain_by_shrinking(&most));
}

static bool start_bounder(cs_arena *scratch, cs_pool *pool, const cs_surface *surface, const cs_cloth *cloth,
                          cs_stiffness stiffness, cs_reach reach, bounder *b) {
    const cs_range triangles = cloth->triangles;
    const int count = cs_is_divisible(surface, cloth) ? 3 * (triangles.end - triangles.first)
                                                      : cloth->vertices.end - cloth->vertices.first;
    *b =
        (bounder){.pool = pool,
                  .surface = surface,
                  .cloth = cloth,
                  .is_divisible = cs_is_divisible(surface, cloth),
                  .stiffness = stiffness,
                  .reach = reach,
                  .rigidity = cs_rigidity_in_bound(cloth),
                  .triangles = cs_new(scratch, triangle_stiffness, triangles.end - triangles.first),
                  .round = cs_new(scratch, bending_terms, cs_min_int(ROUND, triangles.end - triangles.first)),
                  .count = count,
                  .mass = cs_new(scratch, double, count),
                  .long_springs = cs_new(scratch, double, count),
                  .membrane_rows = cs_new(scratch, double, count),
                  .bending_rows = cs_new(scratch, double, count),
                  .weights = cs_new(scratch, double, count),
                  .product = cs_new(scratch, double, count)};
    if (scratch->failed) {
        return false;
    }
    weigh_bearers(b);
    share_range((shared_range){b, triangles, find_membrane_of});
    add_long_springs(b);
    return true;
}

bool cs_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double slow_enough, bool is_first,
                        cs_pool *pool, cs_vibration *out) {
    cs_arena scratch = {0};
    bounder b;
    const bool started = start_bounder(&scratch, pool, surface, cloth, own_stiffness(surface, cloth),
                                       (cs_reach){.stop = 0}, &b);
    if (started) {
        const cs_vibration bounds = bound_with_added_mass(&b, slow_enough);
        divide_by_masses(&b);
        if (is_first) {
            choose_quick_bending(&b, bounds);
        }
        *out = with_held_bending(&b, bounds);
    }
    cs_arena_release(&scratch);
    return started;
}

bool cs_rebound_varied(const cs_surface *surface, const cs_cloth *cloth, cs_reach reach, bool with_bending,
                       cs_vibration *vibration) {
    cs_arena scratch = {0};
    bounder b;
    const bool started =
        start_bounder(&scratch, NULL, surface, cloth, own_stiffness(surface, cloth), reach, &b);
    if (started && with_bending) {
        reset_weights(&b);
        sum_bending_rows(&b);
        const cs_vibration bounds = bound_both(&b);
        divide_by_masses(&b);
        *vibration = with_held_bending(&b, bounds);
    } else if (started) {
        vibration->membrane = bound_membrane(&b);
    }
    cs_arena_release(&scratch);
    return started;
}

/* The stiffness matrix grows with the warp's stiffness and with the weft's, so either bound may be scaled. */
bool cs_rebound_membrane(const cs_surface *surface, const cs_cloth *cloth, cs_vibration *v, double *out) {
    const cs_stiffness now = own_stiffness(surface, cloth);
    if (now.warp == v->found_at.warp && now.weft == v->found_at.weft && !cloth->def->springs) {
        *out = v->membrane;
        return true;
    }
    bool found = true;
    if (v->membrane_per_stiffness == 0) {
        cs_arena scratch = {0};
        bounder b;
        found =
            start_bounder(&scratch, NULL, surface, cloth, (cs_stiffness){1, 1}, (cs_reach){.stop = 0}, &b);
        v->membrane_per_stiffness = found ? bound_membrane(&b) : 0;
        cs_arena_release(&scratch);
    }
    *out = v->membrane_per_stiffness * cs_max(now.warp, now.weft);
    if (v->found_at.warp > 0 && v->found_at.weft > 0) {
        *out = cs_min(*out, v->membrane * cs_max(now.warp / v->found_at.warp, now.weft / v->found_at.weft));
    }
    return found;
}
