/* Most neighbourhoods are a piece of cloth that lies much as it does at rest, and need no search.
 *
 * Let M be a rotation, which may also drop the direction of the normal. It lengthens nothing, so for places x
 * that are X at rest,
 *
 *     |x_p - x_q| >= |M (x_p - x_q)| >= |X_p - X_q| - |(X_p - M x_p) - (X_q - M x_q)|.
 *
 * X - M x is linear on each triangle, so its box over the nodes bounds the last term. Dropping the normal
 * lets cloth that is flat at rest bend a long way. */
#include "contact/contact.h"

/* From a line, or from its origin if it has no direction. */
static int farthest_slot(const cs_record *rest, const cs_cluster *cluster, int origin, cs_quad direction) {
    int best = origin;
    float most = 0;
    for (int i = 0; i < cluster->slot_count; i++) {
        const cs_quad away = cs_quad_of(&rest[cluster->slots[i]]) - cs_quad_of(&rest[origin]);
        const float distance =
            cs_quad_length(cs_quad_length(direction) > 0 ? cs_quad_cross(away, direction) : away);
        best = distance > most ? cluster->slots[i] : best;
        most = distance > most ? distance : most;
    }
    return best;
}

void cs_choose_landmarks(const cs_contact *contact, cs_cluster *cluster) {
    const cs_record *rest = contact->state->nodes.rest;
    int *marks = cluster->landmarks;
    marks[0] = farthest_slot(rest, cluster, cluster->slots[0], (cs_quad){0});
    marks[1] = farthest_slot(rest, cluster, marks[0], (cs_quad){0});
    marks[2] =
        farthest_slot(rest, cluster, marks[0], cs_quad_of(&rest[marks[1]]) - cs_quad_of(&rest[marks[0]]));
}

/* The rows of a rotation, stored by column. The third row is the normal. */
typedef struct {
    cs_quad columns[3];
    bool exists;
} frame;

static frame frame_of(cs_quad along, cs_quad aside) {
    const cs_quad square = cs_quad_cross(along, aside);
    const float length = cs_quad_length(along), area = cs_quad_length(square);
    const cs_quad x = along / length, z = square / area, y = cs_quad_cross(z, x);
    return (frame){{{x[0], y[0], z[0], 0}, {x[1], y[1], z[1], 0}, {x[2], y[2], z[2], 0}},
                   area > 0.05f * length * length && area > 1e-15f};
}

static cs_quad turned(const frame *f, cs_quad v) {
    return f->columns[0] * v[0] + f->columns[1] * v[1] + f->columns[2] * v[2];
}

static cs_quad place_from(const cs_paths *paths, int origin, int slot) {
    return (cs_quad_of(&paths->anchor[slot]) - cs_quad_of(&paths->anchor[origin])) +
           (cs_quad_of(&paths->from[slot]) - cs_quad_of(&paths->from[origin]));
}

static cs_quad rest_from(const cs_paths *paths, int origin, int slot) {
    return cs_quad_of(&paths->rest[slot]) - cs_quad_of(&paths->rest[origin]);
}

float cs_shortfall_from_rest(const cs_paths *paths, const cs_cluster *a, const cs_cluster *b) {
    const int *marks = a->landmarks, origin = marks[0];
    const frame now = frame_of(place_from(paths, origin, marks[1]), place_from(paths, origin, marks[2]));
    const frame at_rest = frame_of(rest_from(paths, origin, marks[1]), rest_from(paths, origin, marks[2]));
    if (!now.exists || !at_rest.exists) {
        return INFINITY;
    }
    cs_bounds misfit = cs_bounds_empty(), rest = misfit;
    for (const cs_cluster *cluster = a; cluster; cluster = cluster == b ? NULL : b) {
        for (int i = 0; i < cluster->slot_count; i++) {
            const cs_quad there = turned(&at_rest, rest_from(paths, origin, cluster->slots[i]));
            const cs_quad off = there - turned(&now, place_from(paths, origin, cluster->slots[i]));
            misfit = cs_bounds_join(misfit, (cs_bounds){off, off});
            rest = cs_bounds_join(rest, (cs_bounds){there, there});
        }
    }
    cs_quad sides = misfit.high - misfit.low;
    const cs_quad size = rest.high - rest.low;
    const float rounding =
        1e-5f * cs_quad_length(size) + 1e-6f * cs_quad_length(cs_quad_of(&paths->rest[origin]));
    sides[2] = size[2] < sides[2] ? size[2] : sides[2];
    return cs_quad_length(sides) + rounding;
}
