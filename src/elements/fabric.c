#include "elements/fabric.h"

#include "base/order.h"

/* The edge that faces a corner, in the direction of the winding. */
static inline cs_vec3 edge_facing(const cs_surface *surface, int corner) {
    return cs_sub(cs_rest_corner(surface, cs_previous_corner(corner)),
                  cs_rest_corner(surface, cs_next_corner(corner)));
}

static int corner_facing_longest_edge(const cs_surface *surface, int triangle) {
    const float *edges = &surface->edge_length[3 * triangle];
    const int of_two = edges[1] > edges[0];
    return 3 * triangle + (edges[2] > edges[of_two] ? 2 : of_two);
}

static inline double longest_edge(const cs_surface *surface, int triangle) {
    const float *edges = &surface->edge_length[3 * triangle];
    return cs_max(edges[2], cs_max(edges[1], edges[0]));
}

/* How far a UV lies across the warp. */
static double across_warp(cs_vec3 warp, cs_uv uv) {
    return warp.y * uv.u - warp.x * uv.v;
}

/* The direction in which that does not change; zero where the UVs are missing or have no area. */
static cs_vec3 uv_grain(const cs_surface *surface, cs_vec3 warp, int triangle) {
    const int *index = &surface->corner_uvs[3 * triangle];
    if (index[0] < 0) {
        return (cs_vec3){0, 0, 0};
    }
    const double u1 = across_warp(warp, surface->uvs[index[1]]) - across_warp(warp, surface->uvs[index[0]]),
                 u2 = across_warp(warp, surface->uvs[index[2]]) - across_warp(warp, surface->uvs[index[0]]);
    const cs_vec3 origin = cs_rest_corner(surface, 3 * triangle);
    return cs_normalize(cs_sub(cs_scale(cs_sub(cs_rest_corner(surface, 3 * triangle + 2), origin), u1),
                               cs_scale(cs_sub(cs_rest_corner(surface, 3 * triangle + 1), origin), u2)));
}

/* The grain as seen in the triangle's plane. One that points out of the plane gives way to y, then z, so that
 * a level piece gets one warp all over. Only the warp's line matters, not its sense. */
CS_KERNEL cs_vec3 warp_in_plane(cs_vec3 grain, cs_vec3 x_axis, cs_vec3 y_axis) {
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
static double height_over_longest_edge(const cs_surface *surface, int triangle, double length) {
    return cs_max(2 * surface->area[triangle] / length, 1e-6 * length);
}

/* A sum of |gradient|^2 A, the trace of the stiffness matrix for a unit material: 1.7 for an equilateral
 * triangle. */
static double unit_stiffness(const cs_surface *surface, int triangle) {
    const float *edges = &surface->edge_length[3 * triangle];
    const double longest = longest_edge(surface, triangle);
    const double squares =
        (double)edges[0] * edges[0] + (double)edges[1] * edges[1] + (double)edges[2] * edges[2];
    return squares / (2 * longest * height_over_longest_edge(surface, triangle, longest));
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

/* A gathered edge takes up its excess in folds that are finer than the mesh. Its triangle cannot fold, and
 * would push the seam apart instead. So it is weakened until it pushes as hard as a strain of 1% does. The
 * triangles beside it, which meet the seam at a corner, carry the load. */
static double strength_if_gathered(const cs_surface *surface, int triangle) {
    double excess = 0;
    for (int c = 3 * triangle; surface->rest_corners && c < 3 * triangle + 3; c++) {
        excess = cs_max(1 - (double)cs_rest_length(surface, c) / surface->edge_length[c], excess);
    }
    return excess > 0.01 ? 0.01 / excess : 1;
}

static inline cs_vec3 grain_of(const cs_surface *surface, const cs_cloth *cloth, int triangle) {
    return cs_length(cloth->grain) > 0 ? cloth->grain : uv_grain(surface, cloth->uv_grain, triangle);
}

cs_yarn_axes cs_yarn_axes_of(const cs_surface *surface, int triangle) {
    const int tip = corner_facing_longest_edge(surface, triangle);
    const cs_vec3 x_axis = cs_normalize(edge_facing(surface, tip));
    const cs_vec3 y_axis = cs_normalize(cs_reject(edge_facing(surface, cs_next_corner(tip)), x_axis));
    const cs_vec3 warp = warp_in_plane(
        grain_of(surface, cs_cloth_at(surface, surface->corner_vertices[tip]), triangle), x_axis, y_axis);
    return (cs_yarn_axes){cs_add_scaled(cs_scale(x_axis, warp.x), y_axis, warp.y),
                          cs_add_scaled(cs_scale(y_axis, warp.x), x_axis, -warp.y)};
}

cs_membrane_rest cs_membrane_rest_of(const cs_surface *surface, const cs_cloth *cloth, int triangle) {
    /* Laid flat: the longest edge from (0, 0) to (length, 0), and the tip at (foot, height). */
    const int tip = corner_facing_longest_edge(surface, triangle), from = cs_next_corner(tip),
              to = cs_previous_corner(tip);
    const double length = cs_length(edge_facing(surface, tip));
    const double height = height_over_longest_edge(surface, triangle, length);
    const cs_vec3 x_axis = cs_normalize(edge_facing(surface, tip));
    const cs_vec3 to_tip = cs_sub(cs_rest_corner(surface, tip), cs_rest_corner(surface, from));
    const cs_vec3 y_axis = cs_normalize(cs_reject(to_tip, x_axis));
    const double foot = cs_dot(to_tip, x_axis);
    cs_vec3 gradient[3];
    gradient[from % 3] = (cs_vec3){-1 / length, (foot / length - 1) / height, 0};
    gradient[to % 3] = (cs_vec3){1 / length, -foot / length / height, 0};
    gradient[tip % 3] = (cs_vec3){0, 1 / height, 0};

    const cs_vec3 warp = warp_in_plane(grain_of(surface, cloth, triangle), x_axis, y_axis),
                  weft = {-warp.y, warp.x, 0};
    cs_membrane_rest rest = {.area = length * height / 2 * strength_if_gathered(surface, triangle) *
                                     cs_softening_of(surface, triangle) *
                                     cs_min(1, cloth->sliver_limit / unit_stiffness(surface, triangle))};
    for (int i = 0; i < 3; i++) {
        rest.warp[i] = cs_dot(gradient[i], warp);
        rest.weft[i] = cs_dot(gradient[i], weft);
    }
    return rest;
}

bool cs_is_needle(const cs_surface *surface, int triangle) {
    const double longest = longest_edge(surface, triangle);
    return 2 * surface->area[triangle] < 1e-3 * longest * longest;
}

int cs_fabric_wing(const cs_surface *surface, int corner) {
    const int across = cs_corner_across(surface->around, corner);
    const bool is_hinge =
        across >= 0 && !cs_is_needle(surface, corner / 3) && !cs_is_needle(surface, across / 3);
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

static inline double least_altitude(const cs_surface *surface, int triangle) {
    return 2 * surface->area[triangle] / longest_edge(surface, triangle);
}

/* The part of a hinge's angle that belongs to one triangle goes by the two altitudes, which is exact on a
 * cylinder however the mesh is graded. A hinge at a triangle far thinner than its neighbour is weakened, or
 * it would set the substep. */
double cs_share_of_hinge(const cs_surface *surface, int triangle, int neighbour, double wing_area) {
    const double own = least_altitude(surface, triangle), other = least_altitude(surface, neighbour);
    const double weakening = cs_min(1, 10 * cs_min(own, other) / cs_max(own, other)) *
                             cs_min(cs_softening_of(surface, triangle), cs_softening_of(surface, neighbour));
    return weakening * surface->area[triangle] / (surface->area[triangle] + wing_area);
}

static void set_levers(const cs_surface *surface, int corner, cs_vec3 edge, cs_bending_rest *rest) {
    const int i = corner % 3;
    const cs_vec3 from = cs_rest_corner(surface, cs_next_corner(corner));
    const double squared = cs_dot(edge, edge), over_squared = 1 / squared, length = sqrt(squared);
    const double at_corner = length / (2 * rest->area[3]), at_wing = length / (2 * rest->area[i]);
    const double corner_foot = cs_dot(cs_sub(cs_rest_corner(surface, corner), from), edge) * over_squared;
    const double wing_foot =
        cs_place_over_edge(surface, rest->wings[i], surface->corner_nodes[cs_next_corner(corner)]).x / length;
    rest->lever[i][i] = at_corner;
    rest->lever[i][3 + i] = at_wing;
    rest->lever[i][(i + 1) % 3] = fabs(1 - corner_foot) * at_corner + fabs(1 - wing_foot) * at_wing;
    rest->lever[i][(i + 2) % 3] = fabs(corner_foot) * at_corner + fabs(wing_foot) * at_wing;
}

/* The fourth root. A yarn keeps a trace of the other's rigidity, since with none Q has rank one, and freeing
 * two edges would divide by a rounding error. */
static double root_of_share(double rigidity, double greater) {
    return sqrt(sqrt(cs_max(rigidity / greater, 1e-5)));
}

/* If the normal at the middle of edge i tilts by a_i about that edge, the curvature tensor is
 *
 *     S = sum a_i (l_i / A) t_i t_i^T,   so   A |S|^2 = sum a_i a_j (e_i . e_j)^2 / (A l_i l_j),
 *
 * with e_i the edge, l_i its length and t_i its unit normal in the plane.
 *
 * With a rigidity B_u along the warp and B_v along the weft, the energy is that of
 *
 *     B_u S_uu^2 + B_v S_vv^2 + 2 sqrt(B_u B_v) S_uv^2,
 *
 * which scales each edge's part along the weft by the fourth root of B_u, and the other by that of B_v. */
void cs_curvature_form(const cs_vec3 edges[3], double area, cs_yarn_axes axes, const double bend[2],
                       double q[3][3]) {
    const double greater = cs_max(bend[0], bend[1]);
    double lengths[3];
    cs_vec3 scaled[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = cs_length(edges[i]);
        scaled[i] = bend[0] == bend[1]
                        ? edges[i]
                        : (cs_vec3){cs_dot(edges[i], axes.weft) * root_of_share(bend[CS_WARP], greater),
                                    cs_dot(edges[i], axes.warp) * root_of_share(bend[CS_WEFT], greater), 0};
    }
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j <= i; j++) {
            const double along = cs_dot(scaled[i], scaled[j]);
            q[i][j] = q[j][i] = along * along / (area * lengths[i] * lengths[j]);
        }
    }
}

cs_bending_rest cs_bending_rest_with(const cs_surface *surface, int triangle, const double *bend,
                                     const double sewn_shares[3]) {
    cs_bending_rest rest = {.area[3] = surface->area[triangle]};
    double share[3] = {sewn_shares[0], sewn_shares[1], sewn_shares[2]};
    cs_vec3 edges[3];
    for (int i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        edges[i] = edge_facing(surface, corner);
        rest.wings[i] = cs_fabric_wing(surface, corner);
        rest.area[i] = rest.area[3];
        if (rest.wings[i] != corner) {
            const int neighbour = rest.wings[i] / 3;
            rest.area[i] = surface->area[neighbour];
            share[i] = cs_share_of_hinge(surface, triangle, neighbour, rest.area[i]);
            if (!bend) {
                set_levers(surface, corner, edges[i], &rest);
            }
        }
    }
    if (share[0] + share[1] + share[2] == 0) {
        return rest;
    }
    const bool is_even = !bend || bend[0] == bend[1];
    cs_curvature_form(edges, rest.area[3], is_even ? (cs_yarn_axes){0} : cs_yarn_axes_of(surface, triangle),
                      is_even ? (const double[]){1, 1} : bend, rest.q);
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
