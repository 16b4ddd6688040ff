/* Feeds a tile to the bending kernels, in stages. Each leaves its results in planes, where the next finds
 * those of the cells round its own. So each normal and each angle is found once. */
#ifndef CS_BACKEND_LANES_HINGES_H
#define CS_BACKEND_LANES_HINGES_H

#include "backend/lanes/cells.h"

/* A cell has the hinges at its node's two yarns, and its diagonal. */
enum { TO_NEXT, TO_BELOW, DIAGONAL };
enum { UPPER, LOWER };

/* The first plane of each result. */
enum {
    EDGES = 0,                  /* [yarn][axis] */
    NORMALS = EDGES + 6,        /* [triangle][axis] */
    SQUARED = NORMALS + 6,      /* [triangle]: of its normal */
    ANGLES = SQUARED + 2,       /* [hinge] */
    OVER_LENGTHS = ANGLES + 3,  /* [hinge] */
    MOMENTS = OVER_LENGTHS + 3, /* [triangle][hinge] */
    HINGE_PLANES = MOMENTS + 6
};

/* One cell's place in the planes. */
typedef struct {
    CS_GLOBAL float *first;
    int apart, columns;
} cell_planes;

CS_KERNEL lane value_at(cell_planes p, int plane, int cell) {
    return load_row(p.first + cell, plane * p.apart);
}

CS_KERNEL lane3 vector_at(cell_planes p, int plane, int cell) {
    return load_planes(p.first + cell + plane * p.apart, p.apart);
}

CS_KERNEL void keep_value(cell_planes p, int plane, lane value) {
    store_row(p.first, plane * p.apart, value);
}

CS_KERNEL void keep_vector(cell_planes p, int plane, lane3 value) {
    store_planes(p.first + plane * p.apart, p.apart, value);
}

/* The cell that has a triangle's hinge, counted from the triangle's own. */
CS_KERNEL int owner_of(cell_planes p, int triangle, int hinge_index) {
    return triangle == UPPER ? hinge_index == TO_BELOW : hinge_index == TO_NEXT ? p.columns : 0;
}

/* The cell that has the triangle across that hinge, which is of the other kind. */
CS_KERNEL int neighbour_of(cell_planes p, int triangle, int hinge_index) {
    return owner_of(p, triangle, hinge_index) - owner_of(p, !triangle, hinge_index);
}

CS_KERNEL lane3 yarn_of(cell_planes p, int triangle, int way) {
    return vector_at(p, EDGES + 3 * way, owner_of(p, triangle, way));
}

/* What is no triangle gets none, since its edges may be of any length. */
CS_KERNEL void find_normals(cell_planes p, CS_GLOBAL const cs_cell_weights *weights, int at) {
    UNROLLED for (int t = UPPER; t <= LOWER; t++) {
        const lane3 normal =
            lane3_select(lane_positive(load_row(weights->area[t], at)),
                         lane3_cross(yarn_of(p, t, TO_NEXT), yarn_of(p, t, TO_BELOW)), lane3_zero());
        keep_vector(p, NORMALS + 3 * t, normal);
        keep_value(p, SQUARED + t, lane3_dot(normal, normal));
    }
}

/* The cell's own triangle is the wing. With no `previous`, the angles are not damped. */
CS_KERNEL void find_angles(cell_planes p, CS_GLOBAL cs_cell_angles *previous, int at,
                           cs_bending_constants c) {
    const lane3 top = yarn_of(p, UPPER, TO_NEXT), right = yarn_of(p, UPPER, TO_BELOW);
    const lane3 edges[3] = {top, yarn_of(p, LOWER, TO_BELOW), lane3_add(top, right)};
    const lane3 spars[3] = {right, yarn_of(p, LOWER, TO_NEXT), top};
    lane lengths[3], angles[3];
    UNROLLED for (int h = 0; h < 3; h++) {
        const int wing = h == TO_BELOW ? LOWER : UPPER;
        lengths[h] = lane3_length(edges[h]);
        angles[h] = hinge_angle(slope_of_hinge(lengths[h],
                                               vector_at(p, NORMALS + 3 * !wing, neighbour_of(p, wing, h)),
                                               spars[h], vector_at(p, NORMALS + 3 * wing, 0)));
    }
    UNROLLED for (int h = 0; h < 3; h++) {
        keep_value(p, OVER_LENGTHS + h, over_hinge_length(lengths[h]));
        keep_value(p, ANGLES + h,
                   previous ? damped_angle(angles[h], load_row(previous->hinge[h], at), lane_of(c.viscosity))
                            : angles[h]);
        if (previous) {
            store_row(previous->hinge[h], at, angles[h]);
        }
    }
}

CS_KERNEL bending_shape shape_of_tile(cs_tile tile) {
    bending_shape shape = {
        {lane_of(tile.own[0]), lane_of(tile.own[1]), lane_of(tile.own[2])},
        .coupled = {lane_of(tile.coupled[0]), lane_of(tile.coupled[1]), lane_of(tile.coupled[2])}};
    return shape;
}

CS_KERNEL hinge_values angles_of(cell_planes p, int triangle) {
    hinge_values angles;
    UNROLLED for (int h = 0; h < 3; h++) {
        angles.at[h] = value_at(p, ANGLES + h, owner_of(p, triangle, h));
    }
    return angles;
}

CS_KERNEL void find_moments(cell_planes p, cs_tile tile, CS_GLOBAL const cs_cell_weights *weights, int at,
                            cs_bending_constants c) {
    UNROLLED for (int t = UPPER; t <= LOWER; t++) {
        lane least = value_at(p, SQUARED + t, 0);
        UNROLLED for (int h = 0; h < 3; h++) {
            least = lane_min(least, value_at(p, SQUARED + !t, neighbour_of(p, t, h)));
        }
        const hinge_values moments = hinge_moments(shape_of_tile(tile), angles_of(p, t), least * tile.crush,
                                                   c.rigidity * load_row(weights->bending[t], at));
        UNROLLED for (int h = 0; h < 3; h++) {
            keep_value(p, MOMENTS + 3 * t + h, moments.at[h]);
        }
    }
}

/* A hinge bears the moments of both its triangles. */
CS_KERNEL corner_pushes pushes_on(cell_planes p, int triangle, bool reads_row_above) {
    lane m[3];
    UNROLLED for (int h = 0; h < 3; h++) {
        const lane other = triangle == UPPER && h == TO_NEXT && !reads_row_above
                               ? lane_of(0.0f)
                               : value_at(p, MOMENTS + 3 * !triangle + h, neighbour_of(p, triangle, h));
        m[h] = (value_at(p, MOMENTS + 3 * triangle + h, 0) + other) *
               value_at(p, OVER_LENGTHS + h, owner_of(p, triangle, h));
    }
    const lane3 across = yarn_of(p, triangle, TO_NEXT), down = yarn_of(p, triangle, TO_BELOW);
    return pushes_of(torque_of(across, down, m[TO_NEXT], m[TO_BELOW], m[DIAGONAL]), across, down,
                     value_at(p, SQUARED + triangle, 0));
}

/* Above a tile's first row, the processor's planes have zeros, but a device's may have another tile's
 * moments. */
CS_KERNEL cell_forces find_bending_forces(cell_planes p, bool reads_row_above) {
    const corner_pushes upper = pushes_on(p, UPPER, reads_row_above),
                        lower = pushes_on(p, LOWER, reads_row_above);
    const lane3 upper_normal = vector_at(p, NORMALS, 0), lower_normal = vector_at(p, NORMALS + 3, 0);
    const cell_forces forces = {
        lane3_combine(upper_normal, -upper.facing_second, lower_normal, -lower.facing_first),
        lane3_scale(upper_normal, upper.third), lane3_scale(lower_normal, lower.third),
        lane3_combine(upper_normal, upper.facing_first, lower_normal, lower.facing_second)};
    return forces;
}

#endif
