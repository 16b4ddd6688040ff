#include "compile/bending_bound.h"

#include "compile/holding.h"
#include "elements/materials.h"
#include "elements/seam_bending.h"
#include "elements/tiles.h"

/* Of the cloth's greatest. */
static double share_of_rigidity(const cs_bounder *b, int triangle) {
    if (!b->cloth->is_varied) {
        return 1;
    }
    const cs_local_material m = cs_material_of_triangle(b->surface, triangle);
    return cs_share_of_most(cs_greater_bend(&m) * cs_bend_gain_by_shrinking(&m), b->rigidity);
}

/* A seam's hinge also has corners of another cloth, whose own bound counts them. It is never more rigid than
 * either. */
static void find_bending_terms(const cs_bounder *b, int triangle, const cs_bending_rest *rest, double share,
                               cs_bending_terms *out) {
    double reach[3] = {0, 0, 0};
    for (int point = 0; point < 6; point++) {
        const int corner = point < 3 ? 3 * triangle + point : rest->wings[point - 3];
        out->bearers[point] = cs_range_has(b->cloth->triangles, corner / 3) ? cs_bearer_of(b, corner) : -1;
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

static void add_bending_terms(double *rows, const cs_bending_terms *found) {
    for (int i = 0; i < 3; i++) {
        for (int point = 0; point < 6; point++) {
            if (found->bearers[point] >= 0) {
                rows[found->bearers[point]] += found->terms[i][point];
            }
        }
    }
}

static void add_seam_rows(const cs_bounder *b) {
    const cs_seams *seams = &b->surface->model->seams;
    for (int i = 0; b->cloth->has_seam_hinges && i < seams->hinges.count; i++) {
        const int *corners = seams->edges.items[seams->hinges.items[i].edge].corners;
        const int first = corners[0] / 3, second = corners[1] / 3;
        if ((cs_range_has(b->cloth->triangles, first) || cs_range_has(b->cloth->triangles, second)) &&
            cs_takes_part(b->surface, first) && cs_takes_part(b->surface, second)) {
            const cs_bending_rest rest = cs_seam_hinge_rest_of(b->surface, i, NULL);
            cs_bending_terms found;
            find_bending_terms(
                b, cs_seam_hinge_corner(seams, i) / 3, &rest,
                share_of_rigidity(b, cs_range_has(b->cloth->triangles, first) ? first : second), &found);
            add_bending_terms(b->bending_rows, &found);
        }
    }
}

double cs_bound_bending(const cs_bounder *b) {
    double bound = 0;
    for (int n = 0; n < b->count; n++) {
        if (b->bending_rows[n] > 0) {
            bound = cs_max(bound, b->bending_rows[n] / b->mass[n]);
        }
    }
    return bound;
}

static void find_bending_of(const cs_bounder *b, int triangle, int place) {
    const cs_bending_rest rest = cs_bending_rest_of(b->surface, triangle, NULL);
    find_bending_terms(b, triangle, &rest, share_of_rigidity(b, triangle), &b->round[place]);
}

void cs_sum_bending_rows(cs_bounder *b) {
    const cs_range triangles = b->cloth->triangles;
    add_seam_rows(b);
    b->seams_per_rigidity = b->cloth->has_seam_hinges ? cs_bound_bending(b) : 0;
    for (int first = triangles.first; first < triangles.end && !b->cloth->def->springs;
         first += CS_BOUND_ROUND) {
        const int end = cs_min_int(first + CS_BOUND_ROUND, triangles.end);
        cs_share_range((cs_shared_range){b, {first, end}, find_bending_of});
        for (int t = first; t < end; t++) {
            if (cs_takes_part(b->surface, t) && !(b->leaves_out_quick && b->surface->bends_quickly[t])) {
                add_bending_terms(b->bending_rows, &b->round[t - first]);
            }
        }
    }
}

/* The rows become each bearer's own bound. */
static void divide_by_masses(const cs_bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->bending_rows[n] = b->bending_rows[n] > 0 ? b->rigidity * b->bending_rows[n] / b->mass[n] : 0;
    }
}

/* Tiles keep their bending. */
static void choose_quick_bending(const cs_bounder *b, cs_vibration bounds) {
    const cs_cloth *cloth = b->cloth;
    const cs_frequencies omega = {sqrt(bounds.membrane), sqrt(b->rigidity * bounds.bending_per_rigidity)};
    const double limit =
        omega.bending > 0 && !cs_can_be_tiled(b->surface, cloth, &(cs_tile){0})
            ? cs_quick_bending_limit(b->surface->model, cloth, b->bending_rows, b->count, omega)
            : INFINITY;
    for (int c = 3 * cloth->triangles.first; limit < INFINITY && c < 3 * cloth->triangles.end; c++) {
        b->surface->bends_quickly[c / 3] |=
            cs_takes_part(b->surface, c / 3) &&
            cs_max(b->bending_rows[cs_bearer_of(b, c)],
                   b->bending_rows[cs_bearer_of(b, cs_fabric_wing(b->surface, c))]) > limit;
    }
}

/* A second pass bounds the bending that is held. It has weights, which tighten that by a fifth on an
 * irregular mesh, unless a seam leads to another cloth's. With no quick bending, the pass is worth making
 * only if bending is held for less than a tick, and could be held for more than a substep. */
cs_vibration cs_with_held_bending(cs_bounder *b, cs_vibration bounds, bool chooses) {
    divide_by_masses(b);
    if (chooses) {
        choose_quick_bending(b, bounds);
    }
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
    cs_sum_bending_rows(b);
    double held = 0;
    for (int n = 0; n < b->count; n++) {
        if (b->bending_rows[n] > 0) {
            held = cs_max(held, b->bending_rows[n] / (b->mass[n] * b->weights[n]));
        }
    }
    bounds.unheld_share = 1 - cs_min(held / bounds.bending_per_rigidity, 1);
    return bounds;
}
