/* Gershgorin's bound: with K the stiffness matrix, m the masses and any positive weights w,
 *
 *     omega^2 <= max over nodes i of (|K| w)_i / (m_i w_i). */
#include "sim/stiffness.h"

#include "mesh/topology.h"
#include "sim/fabric.h"

/* |K_ii| for each corner, then |K_jk| for the two corners other than i. */
typedef struct {
    float own[3], coupled[3];
} triangle_stiffness;

/* Arrays by node count from the cloth's first vertex. */
typedef struct {
    const cs_surface *surface;
    const cs_cloth *cloth;
    int count;
    double *mass;
    triangle_stiffness *triangles;
    double *membrane_rows, *bending_rows; /* |K| 1, and the latter per unit rigidity */
    double *weights, *product;
} bounder;

/* A yarn is never stiffer than K in any direction, across it or along it, so the same matrix serves x, y and
 * z. Shear adds at most 2 G to each yarn. */
static triangle_stiffness membrane_stiffness(cs_membrane_rest rest, const cs_material_def *material) {
    const double warp = rest.area * (material->stretch[0] + 2 * material->shear);
    const double weft = rest.area * (material->stretch[1] + 2 * material->shear);
    triangle_stiffness k;
    for (int i = 0; i < 3; i++) {
        const int a = (i + 1) % 3, b = (i + 2) % 3;
        k.own[i] = (float)(warp * rest.warp[i] * rest.warp[i] + weft * rest.weft[i] * rest.weft[i]);
        k.coupled[i] = (float)fabs(warp * rest.warp[a] * rest.warp[b] + weft * rest.weft[a] * rest.weft[b]);
    }
    return k;
}

static void add_bending_rows(const bounder *b, int triangle) {
    const cs_bending_rest rest = cs_bending_rest_of(b->surface, triangle);
    double reach[3] = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        for (int point = 0; point < 6; point++) {
            reach[i] += rest.lever[i][point];
        }
    }
    for (int i = 0; i < 3; i++) {
        const double moment =
            fabs(rest.q[i][0]) * reach[0] + fabs(rest.q[i][1]) * reach[1] + fabs(rest.q[i][2]) * reach[2];
        for (int point = 0; point < 6; point++) {
            const int node =
                point < 3 ? cs_triangle_nodes(b->surface, triangle)[point] : rest.wings[point - 3];
            b->bending_rows[node - b->cloth->vertices.first] += moment * rest.lever[i][point];
        }
    }
}

static void multiply_membrane(const bounder *b, double *product) {
    const cs_range triangles = b->cloth->triangles;
    const int first = b->cloth->vertices.first;
    for (int n = 0; n < b->count; n++) {
        product[n] = 0;
    }
    for (int t = triangles.first; t < triangles.end; t++) {
        const int *nodes = cs_triangle_nodes(b->surface, t);
        const triangle_stiffness *k = &b->triangles[t - triangles.first];
        for (int i = 0; i < 3; i++) {
            const int next = (i + 1) % 3, last = (i + 2) % 3;
            product[nodes[i] - first] += k->own[i] * b->weights[nodes[i] - first] +
                                         k->coupled[last] * b->weights[nodes[next] - first] +
                                         k->coupled[next] * b->weights[nodes[last] - first];
        }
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
            if (b->product[n] > 0) {
                bound = cs_max(bound, b->product[n] / (b->mass[n] * b->weights[n]));
                b->weights[n] = b->product[n] / b->mass[n];
            }
        }
        tightest = cs_min(tightest, bound);
    }
    return tightest;
}

static cs_vibration bound_both(const bounder *b) {
    cs_vibration bounds = {bound_membrane(b), 0};
    for (int n = 0; n < b->count; n++) {
        if (b->bending_rows[n] > 0) {
            bounds.bending_per_rigidity =
                cs_max(bounds.bending_per_rigidity, b->bending_rows[n] / b->mass[n]);
        }
    }
    return bounds;
}

static double mass_needed(const bounder *b, int node, double omega_squared) {
    const double row = b->membrane_rows[node] + b->cloth->def->material.bend * b->bending_rows[node];
    return cs_max(b->mass[node], row / omega_squared);
}

/* The lowest omega^2, down to `low`, that a hundredth of the cloth's mass can buy. */
static double affordable_frequency(const bounder *b, double low, double high) {
    double budget = 0;
    for (int n = 0; n < b->count; n++) {
        budget += 0.0099 * b->mass[n];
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

static cs_vibration bound_vibration(const bounder *b, double sliver_limit, double slow_enough) {
    const cs_range triangles = b->cloth->triangles;
    for (int t = triangles.first; t < triangles.end; t++) {
        if (!cs_is_collapsed(cs_triangle_nodes(b->surface, t))) {
            b->triangles[t - triangles.first] = membrane_stiffness(
                cs_membrane_rest_of(b->surface, b->cloth, t, sliver_limit), &b->cloth->def->material);
            add_bending_rows(b, t);
        }
    }
    reset_weights(b);
    multiply_membrane(b, b->membrane_rows);

    /* Uneven mass makes a falling sheet fold, so it must save a fifth of the substeps to be worth having. */
    const cs_vibration natural = bound_both(b);
    const double worthwhile =
        0.64 * (natural.membrane + b->cloth->def->material.bend * natural.bending_per_rigidity);
    const double affordable = affordable_frequency(b, slow_enough, worthwhile);
    if (affordable >= worthwhile) {
        return natural;
    }
    for (int n = 0; n < b->count; n++) {
        b->mass[n] = mass_needed(b, n, affordable);
    }
    return bound_both(b);
}

bool cs_fabric_bound_vibration(cs_surface *surface, const cs_cloth *cloth, double sliver_limit,
                               double slow_enough, cs_vibration *out) {
    const int count = cloth->vertices.end - cloth->vertices.first;
    cs_arena scratch = {0};
    const bounder b = {
        .surface = surface,
        .cloth = cloth,
        .count = count,
        .mass = surface->mass + cloth->vertices.first,
        .triangles = cs_new(&scratch, triangle_stiffness, cloth->triangles.end - cloth->triangles.first),
        .membrane_rows = cs_new(&scratch, double, count),
        .bending_rows = cs_new(&scratch, double, count),
        .weights = cs_new(&scratch, double, count),
        .product = cs_new(&scratch, double, count)};
    const bool allocated = !scratch.failed;
    if (allocated) {
        *out = bound_vibration(&b, sliver_limit, slow_enough);
    }
    cs_arena_release(&scratch);
    return allocated;
}
