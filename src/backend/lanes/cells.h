/* Feeds the yarns and cells of a tile to the membrane's kernels. */
#ifndef CS_BACKEND_LANES_CELLS_H
#define CS_BACKEND_LANES_CELLS_H

#include "backend/lanes/access.h"

typedef struct {
    lane3 edge; /* m */
    lane strain;
    loaded_yarn load;
} tile_yarn;

/* Those of a yarn to the next node, and of one to the node below. */
typedef struct {
    float over_length, shortest; /* 1/m and m */
    float stiffness;             /* N/m^2, since an edge stands for F u */
    float buckles;
} yarn_constants;

/* The cloth's constants, with `warp` for the yarns to the next node, and `weft` for those to the one below.
 */
CS_KERNEL cs_membrane_constants constants_of_tile(cs_tile tile, cs_membrane_constants c) {
    const cs_membrane_constants turned = {c.weft, c.warp, c.shear, c.viscosity, {c.buckles[1], c.buckles[0]}};
    return tile.warp == 0 ? c : turned;
}

CS_KERNEL yarn_constants constants_of_yarn(cs_tile tile, int way, cs_membrane_constants c) {
    const float over_length = tile.over_length[way];
    const yarn_constants own = {over_length, 1e-6f / over_length, (way == 0 ? c.warp : c.weft) * over_length,
                                c.buckles[way]};
    return own;
}

CS_KERNEL tile_yarn measure_edge(lane3 edge, lane length, lane previous, yarn_constants own,
                                 cs_membrane_constants c) {
    const lane stretch = length * own.over_length;
    const lane tension =
        yarn_tension(stretch - 1.0f, damped_strain(stretch - 1.0f, previous, lane_of(c.viscosity)),
                     lane_of(own.stiffness), lane_of(own.buckles));
    const tile_yarn yarn = {edge, stretch - 1.0f,
                            load_yarn(stretch, 1.0f / lane_at_least(length, own.shortest), tension)};
    return yarn;
}

CS_KERNEL lane cosine_between(tile_yarn a, tile_yarn b) {
    return lane3_dot(a.edge, b.edge) * (a.load.over_length * b.load.over_length);
}

/* The forces on the ends of its two yarns [N]. It also records its shear as the previous one. */
CS_KERNEL yarns step_half_cell(tile_yarn across, tile_yarn down, lane area, CS_GLOBAL float *shear,
                               cs_membrane_constants c) {
    const lane cosine = cosine_between(across, down), previous = load_row(shear, 0);
    store_row(shear, 0, cosine);
    const yarns edges = {across.edge, down.edge};
    return yarn_forces(edges, stress_of(area, lane_of(c.shear), across.load, down.load,
                                        across.load.over_length * down.load.over_length, cosine,
                                        damped_cosine(cosine, previous, lane_of(c.viscosity))));
}

typedef struct {
    tile_yarn top, right, bottom, left;
} cell_yarns;

typedef struct {
    lane3 off_own; /* the opposite of the force on its own node */
    lane3 on_next, on_below, on_opposite;
} cell_forces;

CS_KERNEL cell_forces step_cell(cell_yarns y, CS_GLOBAL const cs_cell_weights *weights,
                                CS_GLOBAL cs_cell_strains *strains, int at, cs_membrane_constants c) {
    const yarns upper =
        step_half_cell(y.top, y.right, load_row(weights->area[0], at), strains->shear[0] + at, c);
    const yarns lower =
        step_half_cell(y.bottom, y.left, load_row(weights->area[1], at), strains->shear[1] + at, c);
    const cell_forces forces = {lane3_add(upper.warp, lower.weft), lane3_sub(upper.warp, upper.weft),
                                lane3_sub(lower.weft, lower.warp), lane3_add(upper.weft, lower.warp)};
    return forces;
}

/* A node's force is what the cells before it give it, plus what those after it do. Each sum takes the cell in
 * the node's row, and the one above that. */
CS_KERNEL lane3 from_cells_before(lane3 on_next, lane3 above_on_opposite) {
    return lane3_add(on_next, above_on_opposite);
}

CS_KERNEL lane3 from_all_cells(lane3 from_before, lane3 off_own, lane3 above_on_below) {
    return lane3_add(from_before, lane3_sub(above_on_below, off_own));
}

#endif
