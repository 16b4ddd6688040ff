#include "compile/stiffness.h"

#include "compile/bending_bound.h"
#include "elements/fabric.h"
#include "elements/materials.h"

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

static cs_triangle_stiffness membrane_stiffness(const cs_bounder *b, int triangle) {
    const cs_membrane_rest rest = cs_membrane_rest_of(b->surface, b->cloth, triangle);
    cs_stiffness own = b->stiffness;
    if (b->cloth->is_varied) {
        const cs_local_material steepest =
            cs_steepest_within(b->cloth, cs_material_of_triangle(b->surface, triangle), b->reach);
        own = stiffness_in_bound(&steepest, b->is_divisible);
    }
    const double warp = rest.area * own.warp, weft = rest.area * own.weft;
    cs_triangle_stiffness k;
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        k.own[i] = (float)(warp * rest.warp[i] * rest.warp[i] + weft * rest.weft[i] * rest.weft[i]);
        k.coupled[i] = (float)fabs(warp * rest.warp[p] * rest.warp[q] + weft * rest.weft[p] * rest.weft[q]);
    }
    return k;
}

/* The triangles at an edge share its spring. */
static cs_triangle_stiffness edge_spring_stiffness(const cs_bounder *b, int triangle) {
    cs_triangle_stiffness k;
    for (int i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        const bool has_spring = b->surface->edge_length[corner] > 0;
        k.coupled[i] = has_spring ? (float)(b->stiffness.warp / cs_ring_size(b->surface->around, corner)) : 0;
    }
    for (int i = 0; i < 3; i++) {
        k.own[i] = k.coupled[(i + 1) % 3] + k.coupled[(i + 2) % 3];
    }
    return k;
}

static void add_long_springs(const cs_bounder *b) {
    const cs_surface *surface = b->surface;
    const cs_range links = b->cloth->links;
    for (int i = 0; b->is_divisible && i < surface->ties.count; i++) {
        const cs_tie tie = surface->ties.items[i];
        if (tie.end >= 0 && tie.link >= links.first && tie.link < links.end) {
            b->long_springs[cs_bearer_of(b, tie.corners[0])] += 2 * b->stiffness.warp;
        }
    }
    for (int end = 2 * links.first; !b->is_divisible && end < 2 * links.end; end++) {
        const cs_link *link = &surface->links.items[end / 2];
        b->long_springs[link->nodes[end % 2] - b->cloth->vertices.first] +=
            link->is_edge ? 0 : 2 * b->stiffness.warp;
    }
}

static void multiply_membrane(const cs_bounder *b, double *product) {
    const cs_range triangles = b->cloth->triangles;
    for (int n = 0; n < b->count; n++) {
        product[n] = b->long_springs[n] * b->weights[n];
    }
    for (int t = triangles.first; t < triangles.end; t++) {
        const int at[3] = {cs_bearer_of(b, 3 * t), cs_bearer_of(b, 3 * t + 1), cs_bearer_of(b, 3 * t + 2)};
        const cs_triangle_stiffness *k = &b->triangles[t - triangles.first];
        const double w[3] = {b->weights[at[0]], b->weights[at[1]], b->weights[at[2]]};
        product[at[0]] += k->own[0] * w[0] + k->coupled[2] * w[1] + k->coupled[1] * w[2];
        product[at[1]] += k->own[1] * w[1] + k->coupled[0] * w[2] + k->coupled[2] * w[0];
        product[at[2]] += k->own[2] * w[2] + k->coupled[1] * w[0] + k->coupled[0] * w[1];
    }
}

/* Feeding the product back in as weights tightens the bound. Without that, two corners of a grid would cost a
 * fifth more substeps. */
static double bound_membrane(const cs_bounder *b) {
    double tightest = INFINITY;
    cs_reset_weights(b);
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

static cs_vibration bound_both(const cs_bounder *b) {
    return (cs_vibration){.found_at = b->stiffness,
                          .membrane = bound_membrane(b),
                          .bending_per_rigidity = cs_bound_bending(b),
                          .seams_per_rigidity = b->seams_per_rigidity};
}

static double mass_needed(const cs_bounder *b, int bearer, double omega_squared) {
    return cs_max(b->mass[bearer],
                  (b->membrane_rows[bearer] + b->rigidity * b->bending_rows[bearer]) / omega_squared);
}

/* The lowest omega^2, down to `low`, that a hundredth of the cloth's mass can buy. */
static double affordable_frequency(const cs_bounder *b, double low, double high) {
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

static void weigh_bearers(const cs_bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->mass[n] = 0;
    }
    for (int c = 3 * b->cloth->triangles.first; c < 3 * b->cloth->triangles.end; c++) {
        b->mass[cs_bearer_of(b, c)] += b->surface->corner_mass[c];
    }
}

static void find_membrane_of(const cs_bounder *b, int triangle, int place) {
    b->triangles[place] =
        b->cloth->def->springs ? edge_spring_stiffness(b, triangle) : membrane_stiffness(b, triangle);
}

static cs_vibration bound_with_added_mass(cs_bounder *b, double slow_enough) {
    const cs_range triangles = b->cloth->triangles;
    cs_reset_weights(b);
    cs_sum_bending_rows(b);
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
                (float)(mass_needed(b, cs_bearer_of(b, c), affordable) / b->mass[cs_bearer_of(b, c)]);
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
                          cs_stiffness stiffness, cs_reach reach, cs_bounder *b) {
    const cs_range triangles = cloth->triangles;
    const int count = cs_is_divisible(surface, cloth) ? 3 * (triangles.end - triangles.first)
                                                      : cloth->vertices.end - cloth->vertices.first;
    *b = (cs_bounder){.pool = pool,
                      .surface = surface,
                      .cloth = cloth,
                      .is_divisible = cs_is_divisible(surface, cloth),
                      .stiffness = stiffness,
                      .reach = reach,
                      .rigidity = cs_rigidity_in_bound(cloth),
                      .triangles = cs_new(scratch, cs_triangle_stiffness, triangles.end - triangles.first),
                      .round = cs_new(scratch, cs_bending_terms,
                                      cs_min_int(CS_BOUND_ROUND, triangles.end - triangles.first)),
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
    cs_share_range((cs_shared_range){b, triangles, find_membrane_of});
    add_long_springs(b);
    return true;
}

bool cs_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double slow_enough, bool is_first,
                        cs_pool *pool, cs_vibration *out) {
    cs_arena scratch = {0};
    cs_bounder b;
    const bool started = start_bounder(&scratch, pool, surface, cloth, own_stiffness(surface, cloth),
                                       (cs_reach){.stop = 0}, &b);
    if (started) {
        *out = cs_with_held_bending(&b, bound_with_added_mass(&b, slow_enough), is_first);
    }
    cs_arena_release(&scratch);
    return started;
}

bool cs_rebound_varied(const cs_surface *surface, const cs_cloth *cloth, cs_reach reach, bool with_bending,
                       cs_vibration *vibration) {
    cs_arena scratch = {0};
    cs_bounder b;
    const bool started =
        start_bounder(&scratch, NULL, surface, cloth, own_stiffness(surface, cloth), reach, &b);
    if (started && with_bending) {
        cs_reset_weights(&b);
        cs_sum_bending_rows(&b);
        *vibration = cs_with_held_bending(&b, bound_both(&b), false);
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
        cs_bounder b;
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
