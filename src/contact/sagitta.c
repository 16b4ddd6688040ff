/* The substeps keep each node a clearance c from a sphere or a capsule of radius R. For a point p with the
 * weights a in a triangle whose edges are no longer than L, and any point q of the solid's axis,
 *
 *     |p - q|^2 = sum a_i |x_i - q|^2 - sum_{i < j} a_i a_j |x_i - x_j|^2 >= (R + c)^2 - L^2 / 3.
 *
 * So p sags towards the solid by about L^2 / (6 R) at most, which is the sagitta. Where that is a small share
 * of c, contacts with edges and faces would only repeat those of the nodes.
 *
 * A pinch can force nodes into the solid, and CCD must then see the cloth before it reaches the axis. So the
 * nodes must also be outside now, which with L <= R / 2 leaves the triangles more than R / 2 to go. */
#include "contact/sagitta.h"

static const float SHARE_OF_CLEARANCE = 1.0f / 3;

/* A face's three edges take a component each. */
static float longest_edge(const cs_cluster *cluster, const float places[3][CS_MOST_BOXES]) {
    cs_quad most = {0};
    for (int i = cluster->first_feature[CS_FACES]; i < cluster->first_feature[CS_FEATURE_KINDS]; i++) {
        const uint8_t *at = cluster->features[i].at;
        cs_quad squares = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const cs_quad corners = {places[axis][at[0]], places[axis][at[1]], places[axis][at[2]]},
                          edges = corners - (cs_quad){corners[1], corners[2], corners[0], corners[3]};
            squares += edges * edges;
        }
        most = cs_quad_max(most, squares);
    }
    return sqrtf((float)cs_max(cs_max(most[0], most[1]), most[2]));
}

static bool is_outside(const cs_node_table *nodes, const cs_node_table *ends, float radius) {
    const cs_quad from = cs_node_in(ends->start, 0), axis = cs_node_in(ends->start, ends->count - 1) - from;
    const float squared = cs_quad_dot(axis, axis), over = squared > 0 ? 1 / squared : 0;
    bool is_clear = true;
    for (int i = 0; i < nodes->count; i++) {
        const cs_quad point = cs_node_in(nodes->start, i) - from;
        const cs_quad away = point - axis * (float)cs_clamp(cs_quad_dot(point, axis) * over, 0, 1);
        is_clear &= cs_quad_dot(away, away) >= radius * radius;
    }
    return is_clear;
}

/* m: where the cloth is thinnest. */
static float clearance_of(const cs_solver *solver, const cs_cluster *cluster) {
    float thinning = 0;
    for (int i = 0; solver->bodies[cluster->body].has_regions && i < cluster->slot_count; i++) {
        thinning = (float)cs_max(thinning, cs_thinning_of(solver, &cluster->slots[i], 1));
    }
    return solver->bodies[cluster->body].contact.clearance - thinning;
}

/* An edge's length is convex in time, so it is greatest at an end of its path. Each of its nodes may spend
 * the spread. */
float cs_margin_on_round_solid(const cs_contact *contact, const cs_seen_cluster *cloth,
                               const cs_seen_cluster *solid, float spread) {
    const float radius = contact->bodies[solid->cluster->body].radius,
                sagitta = SHARE_OF_CLEARANCE * clearance_of(contact->solver, cloth->cluster);
    const float allowed = (float)cs_min(sqrtf(6 * radius * (float)cs_max(sagitta, 0)), radius / 2),
                spare = allowed - longest_edge(cloth->cluster, cloth->nodes.start);
    const bool holds =
        spare > 0 && CS_LOOK_AHEAD * spread < radius / 2 &&
        (2 * CS_LOOK_AHEAD * spread < spare || longest_edge(cloth->cluster, cloth->nodes.end) < allowed) &&
        is_outside(&cloth->nodes, &solid->nodes, radius);
    return holds ? spare / 2 : -1;
}
