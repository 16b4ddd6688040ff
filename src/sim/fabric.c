#include "sim/fabric.h"

#include "backend/layout.h"
#include "base/order.h"
#include "sim/panels.h"

static cs_vec3 corner_at(const cs_surface *s, int corner) {
    return s->rest[s->corner_nodes[corner]];
}

/* The edge that faces a corner, in the direction of the winding. */
static inline cs_vec3 edge_facing(const cs_surface *s, int corner) {
    return cs_sub(corner_at(s, cs_previous_corner(corner)), corner_at(s, cs_next_corner(corner)));
}

static int corner_facing_longest_edge(const cs_surface *s, int triangle) {
    const float *edges = &s->edge_length[3 * triangle];
    const int of_two = edges[1] > edges[0];
    return 3 * triangle + (edges[2] > edges[of_two] ? 2 : of_two);
}

/* ---- Membrane ---- */

/* The direction in which v grows while u does not; zero where the UVs are missing or have no area. */
static cs_vec3 uv_grain(const cs_surface *s, int triangle) {
    const int *index = &s->corner_uvs[3 * triangle];
    if (index[0] < 0) {
        return (cs_vec3){0, 0, 0};
    }
    const double u1 = (double)s->uvs[index[1]].u - s->uvs[index[0]].u,
                 u2 = (double)s->uvs[index[2]].u - s->uvs[index[0]].u;
    const cs_vec3 origin = corner_at(s, 3 * triangle);
    return cs_normalize(cs_sub(cs_scale(cs_sub(corner_at(s, 3 * triangle + 2), origin), u1),
                               cs_scale(cs_sub(corner_at(s, 3 * triangle + 1), origin), u2)));
}

/* The grain as seen in the triangle's plane. One that points out of the plane gives way to y, then z, so that
 * a level piece gets one warp all over. Only the warp's line matters, not its sense. */
static cs_vec3 warp_in_plane(cs_vec3 grain, cs_vec3 x_axis, cs_vec3 y_axis) {
    const cs_vec3 candidates[] = {grain, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < CS_COUNT(candidates); i++) {
        const cs_vec3 seen = {cs_dot(candidates[i], x_axis), cs_dot(candidates[i], y_axis), 0};
        if (cs_length(seen) > 0.05) {
            return cs_normalize(seen);
        }
    }
    return (cs_vec3){1, 0, 0};
}

/* A triangle with no area keeps a millionth of its length as height. It then ties its middle corner to the
 * edge that it lies on, where dropping it would open a slit. */
static double height_over_longest_edge(const cs_surface *s, int triangle, double length) {
    return cs_max(2 * s->area[triangle] / length, 1e-6 * length);
}

/* A sum of |gradient|^2 A, the trace of the stiffness matrix for a unit material: 1.7 for an equilateral
 * triangle. */
static double unit_stiffness(const cs_surface *s, int triangle) {
    const float *edges = &s->edge_length[3 * triangle];
    const double longest = s->edge_length[corner_facing_longest_edge(s, triangle)];
    const double squares =
        (double)edges[0] * edges[0] + (double)edges[1] * edges[1] + (double)edges[2] * edges[2];
    return squares / (2 * longest * height_over_longest_edge(s, triangle, longest));
}

double cs_fabric_sliver_limit(const cs_surface *surface, const cs_cloth *cloth) {
    const double times_the_median = 20;
    cs_arena scratch = {0};
    double *values = cs_new(&scratch, double, cloth->triangles.end - cloth->triangles.first);
    int count = 0;
    for (int t = cloth->triangles.first; values && t < cloth->triangles.end; t++) {
        if (surface->area[t] > 0) {
            values[count++] = unit_stiffness(surface, t);
        }
    }
    const double limit = values ? times_the_median * cs_median(values, count) : -1;
    cs_arena_release(&scratch);
    return limit;
}

cs_membrane_rest cs_membrane_rest_of(const cs_surface *surface, const cs_cloth *cloth, int triangle) {
    /* Laid flat: the longest edge from (0, 0) to (length, 0), and the tip at (foot, height). */
    const int tip = corner_facing_longest_edge(surface, triangle), from = cs_next_corner(tip),
              to = cs_previous_corner(tip);
    const double length = cs_length(edge_facing(surface, tip));
    const double height = height_over_longest_edge(surface, triangle, length);
    const cs_vec3 x_axis = cs_normalize(edge_facing(surface, tip));
    const cs_vec3 to_tip = cs_sub(corner_at(surface, tip), corner_at(surface, from));
    const cs_vec3 y_axis = cs_normalize(cs_reject(to_tip, x_axis));
    const double foot = cs_dot(to_tip, x_axis);
    cs_vec3 gradient[3];
    gradient[from % 3] = (cs_vec3){-1 / length, (foot / length - 1) / height, 0};
    gradient[to % 3] = (cs_vec3){1 / length, -foot / length / height, 0};
    gradient[tip % 3] = (cs_vec3){0, 1 / height, 0};

    const cs_vec3 grain = cs_length(cloth->grain) > 0 ? cloth->grain : uv_grain(surface, triangle);
    const cs_vec3 warp = warp_in_plane(grain, x_axis, y_axis), weft = {-warp.y, warp.x, 0};
    cs_membrane_rest rest = {.area = length * height / 2 *
                                     cs_min(1, cloth->sliver_limit / unit_stiffness(surface, triangle))};
    for (int i = 0; i < 3; i++) {
        rest.warp[i] = cs_dot(gradient[i], warp);
        rest.weft[i] = cs_dot(gradient[i], weft);
    }
    return rest;
}

/* ---- Bending ---- */

/* A triangle this thin has no normal to speak of. */
static bool is_needle(const cs_surface *s, int triangle) {
    const double longest = s->edge_length[corner_facing_longest_edge(s, triangle)];
    return 2 * s->area[triangle] < 1e-3 * longest * longest;
}

int cs_fabric_wing(const cs_surface *surface, int corner) {
    const int across = cs_corner_across(surface->around, corner);
    const bool is_hinge = across >= 0 && !is_needle(surface, corner / 3) && !is_needle(surface, across / 3);
    return is_hinge ? across : corner;
}

/* A free edge bears no moment, so its angle takes the value of least energy. That is one step of Gaussian
 * elimination. Holding the angle at zero would stiffen every border. */
static void free_hinge(double q[3][3], int k) {
    const double pivot = q[k][k], row[3] = {q[k][0], q[k][1], q[k][2]};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            q[i][j] = i == k || j == k || pivot <= 0 ? 0 : q[i][j] - row[i] * row[j] / pivot;
        }
    }
}

static double least_altitude(const cs_surface *s, int triangle) {
    return 2 * s->area[triangle] / s->edge_length[corner_facing_longest_edge(s, triangle)];
}

/* The part of a hinge's angle that belongs to one triangle goes by the two altitudes, which is exact on a
 * cylinder however the mesh is graded. A hinge at a triangle far thinner than its neighbour is weakened, or
 * it would set the substep. */
static double share_of_hinge(const cs_surface *s, int triangle, int neighbour) {
    const double own = least_altitude(s, triangle), other = least_altitude(s, neighbour);
    const double weakening = cs_min(1, 10 * cs_min(own, other) / cs_max(own, other));
    return weakening * s->area[triangle] / (s->area[triangle] + s->area[neighbour]);
}

static void set_levers(const cs_surface *s, int corner, cs_vec3 edge, cs_bending_rest *rest) {
    const int i = corner % 3;
    const cs_vec3 from = corner_at(s, cs_next_corner(corner));
    const double squared = cs_dot(edge, edge), over_squared = 1 / squared, length = sqrt(squared);
    const double at_corner = length / (2 * rest->area[3]), at_wing = length / (2 * rest->area[i]);
    const double corner_foot = cs_dot(cs_sub(corner_at(s, corner), from), edge) * over_squared;
    const double wing_foot = cs_dot(cs_sub(corner_at(s, rest->wings[i]), from), edge) * over_squared;
    rest->lever[i][i] = at_corner;
    rest->lever[i][3 + i] = at_wing;
    rest->lever[i][(i + 1) % 3] = fabs(1 - corner_foot) * at_corner + fabs(1 - wing_foot) * at_wing;
    rest->lever[i][(i + 2) % 3] = fabs(corner_foot) * at_corner + fabs(wing_foot) * at_wing;
}

/* If the normal at the middle of edge i tilts by a_i about that edge, the curvature tensor is
 *
 *     S = sum a_i (l_i / A) t_i t_i^T,   so   A |S|^2 = sum a_i a_j (e_i . e_j)^2 / (A l_i l_j),
 *
 * with e_i the edge, l_i its length and t_i its unit normal in the plane. */
cs_bending_rest cs_bending_rest_of(const cs_surface *surface, int triangle, bool with_levers) {
    cs_bending_rest rest = {.area[3] = surface->area[triangle]};
    double share[3] = {0, 0, 0};
    cs_vec3 edges[3];
    for (int i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        edges[i] = edge_facing(surface, corner);
        rest.wings[i] = cs_fabric_wing(surface, corner);
        rest.area[i] = rest.area[3];
        if (rest.wings[i] != corner) {
            const int neighbour = rest.wings[i] / 3;
            rest.area[i] = surface->area[neighbour];
            share[i] = share_of_hinge(surface, triangle, neighbour);
            if (with_levers) {
                set_levers(surface, corner, edges[i], &rest);
            }
        }
    }
    if (share[0] + share[1] + share[2] == 0) {
        return rest;
    }
    const double lengths[3] = {cs_length(edges[0]), cs_length(edges[1]), cs_length(edges[2])};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j <= i; j++) {
            const double along = cs_dot(edges[i], edges[j]);
            rest.q[i][j] = rest.q[j][i] = along * along / (rest.area[3] * lengths[i] * lengths[j]);
        }
    }
    for (int i = 0; i < 3; i++) {
        if (share[i] == 0) {
            free_hinge(rest.q, i);
        }
    }
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            rest.q[i][j] *= share[i] * share[j];
        }
    }
    return rest;
}

/* ---- Into the batches ---- */

static void fill_membrane(cs_state *state, const cs_surface *s, int triangle, cs_membrane_rest rest,
                          double strength) {
    int l;
    cs_membrane_batch *batch = cs_element_batch(state, CS_MEMBRANE, triangle, &l);
    if (!batch) {
        float *area = cs_woven_weight(state, s, CS_MEMBRANE, triangle);
        if (area) {
            *area = (float)(strength * rest.area);
        }
        return;
    }
    for (int i = 0; i < 2; i++) {
        batch->warp[i][l] = (float)rest.warp[i + 1];
        batch->weft[i][l] = (float)rest.weft[i + 1];
    }
    batch->area[l] = (float)(strength * rest.area);
}

static lane3 seen_from(cs_vec3 origin, cs_vec3 p) {
    return lane3_of(cs_float3_of(cs_sub(p, origin)));
}

static float rest_angle(const cs_surface *s, int corner, int wing) {
    const cs_vec3 origin = corner_at(s, corner);
    const lane3 from = seen_from(origin, corner_at(s, cs_next_corner(corner)));
    const lane3 to = seen_from(origin, corner_at(s, cs_previous_corner(corner)));
    return measure_hinge(from, to, seen_from(origin, corner_at(s, wing)), lane3_cross(from, to)).angle;
}

static void fill_bending(cs_state *state, const cs_surface *s, int triangle, bool lies_flat,
                         double strength) {
    int l;
    cs_bending_batch *batch = cs_element_batch(state, CS_BENDING, triangle, &l);
    if (!batch) {
        float *weight = cs_woven_weight(state, s, CS_BENDING, triangle);
        if (weight) {
            *weight = (float)strength;
        }
        return;
    }
    const cs_bending_rest rest = cs_bending_rest_of(s, triangle, false);
    for (int i = 0; i < 3; i++) {
        batch->own[i][l] = (float)(strength * rest.q[i][i]);
        batch->coupled[i][l] = (float)(strength * rest.q[(i + 1) % 3][(i + 2) % 3]);
        batch->rest_angle[i][l] = lies_flat ? 0 : rest_angle(s, 3 * triangle + i, rest.wings[i]);
    }
    for (int i = 0; i < 4; i++) {
        batch->crush[i][l] = cs_fabric_crush(rest.area[i]);
    }
}

void cs_fabric_fill(cs_state *state, const cs_surface *surface, const cs_cloth *cloth, int triangle,
                    double strength) {
    fill_membrane(state, surface, triangle, cs_membrane_rest_of(surface, cloth, triangle), strength);
    fill_bending(state, surface, triangle, cloth->def->flat, strength);
}
