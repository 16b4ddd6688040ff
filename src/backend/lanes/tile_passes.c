/* A tile's membrane, and the step that follows from it, in one sweep. Four stages follow each other down the
 * rows: nodes are transposed, yarns are measured, cells give their forces, and nodes step. Each works on what
 * the one before it left in an earlier round, so the processor can overlap them all. */
#include "backend/lanes/path.h"
#include "backend/lanes/steps.h"
#include "backend/lanes/window.h"

/* From one stage to the next: a row and a node in whole blocks, and one block more. */
enum { LONGEST_LEAD = CS_WIDEST_TILE + 1 + CS_BATCH };

enum { PLANE = LONGEST_LEAD + CS_BATCH, VECTOR = 3 * PLANE, YARN = 2 * VECTOR };

/* The nodes come first. */
enum { YARNS = NODE_PLANES * PLANE, SUMS = YARNS + 2 * YARN, WINDOW = SUMS + SUM_PLANES * PLANE };

typedef enum { ADVANCING, EXERTING, PRIMING, MEASURING } purpose;

CS_KERNEL bool reaches_nodes(purpose aim) {
    return aim == ADVANCING || aim == EXERTING;
}

typedef struct {
    /* These start at the tile's first slot. */
    cs_record *anchor, *offset, *step, *force;
    cs_record *slow_force, *tally; /* NULL if there is none */
    cs_cell_strains *strains;
    const cs_cell_weights *weights;
    cs_tile tile;
    cs_membrane_constants membrane;
    yarn_constants yarn[2];
    cs_verlet_constants verlet;
} loom;

/* In these, `planes` is where the stage's own node lies in the window's first plane. Nodes are kept one lead
 * earlier than that, since they are a lead further on. */

/* Returns its length. */
CS_KERNEL lane keep_edge(float *planes, int way, lane3 edge) {
    store_planes(planes + YARNS + way * YARN, PLANE, edge);
    return lane3_length(edge);
}

CS_KERNEL void keep_load(float *planes, int way, loaded_yarn load) {
    store_planes(planes + YARNS + way * YARN + VECTOR, PLANE,
                 lane3_make(load.over_length, load.pull, load.squared));
}

CS_KERNEL tile_yarn kept_yarn(const float *planes, int way) {
    const lane3 load = load_planes(planes + YARNS + way * YARN + VECTOR, PLANE);
    return (tile_yarn){load_planes(planes + YARNS + way * YARN, PLANE), load.y, {load.x, load.y, load.z}};
}

/* For the energy, a yarn's strain is kept in the place of its pull. */
CS_KERNEL loaded_yarn step_yarn(const loom *l, int way, lane length, float *strain, purpose aim) {
    tile_yarn yarn = measure_edge(lane3_zero(), length, load_row(strain, 0), l->yarn[way], l->membrane);
    if (aim == MEASURING) {
        yarn.load.pull = yarn.strain;
    } else {
        store_row(strain, 0, yarn.strain);
    }
    return yarn.load;
}

CS_KERNEL cell_yarns yarns_round(const loom *l, const float *planes) {
    return (cell_yarns){kept_yarn(planes, 0), kept_yarn(planes + 1, 1),
                        kept_yarn(planes + l->tile.columns, 0), kept_yarn(planes, 1)};
}

CS_KERNEL void finish_nodes(const loom *l, ptrdiff_t node, lane3 from_cells, purpose aim) {
    records force = records_add(read_in_order(l->force + node), records_in_order(from_cells, lane_of(0.0f)));
    if (aim == EXERTING) {
        write_in_order(l->force + node, force);
        return;
    }
    if (l->slow_force) {
        force = records_add(read_in_order(l->slow_force + node), force);
    }
    if (l->tally) {
        write_in_order(l->tally + node, records_add(read_in_order(l->tally + node), force));
    }
    const records offset = read_in_order(l->offset + node),
                  step = next_steps(offset, read_in_order(l->step + node), force, true, l->verlet);
    write_in_order(l->force + node, records_of(0, 0, 0, 0));
    write_in_order(l->step + node, step);
    write_in_order(l->offset + node, records_add(offset, step));
}

CS_KERNEL lane cell_energy(cell_yarns y, const cs_cell_weights *weights, int at, cs_membrane_constants c) {
    const membrane_strain upper = {y.top.strain, y.right.strain, cosine_between(y.top, y.right)};
    const membrane_strain lower = {y.bottom.strain, y.left.strain, cosine_between(y.bottom, y.left)};
    return membrane_energy(load_row(weights->area[0], at), upper, uniform_law(c)) +
           membrane_energy(load_row(weights->area[1], at), lower, uniform_law(c));
}

CS_KERNEL loom loom_of(cs_task task) {
    const cs_nodes *nodes = &task.solver->nodes;
    const cs_tile tile = task.patch->tile;
    const int first = tile.first_slot;
    const cs_membrane_constants membrane = constants_of_tile(tile, task.body->membrane);
    return (loom){nodes->anchor + first,
                  nodes->offset + first,
                  nodes->step + first,
                  nodes->force + first,
                  cs_has_slow_forces(task.body) ? nodes->slow_force + first : NULL,
                  task.solver->tallies.nodes ? cs_node_tally(task.solver->tallies, CS_TALLY_FORCE) + first
                                             : NULL,
                  cs_cell_strains_at(nodes, tile, 0),
                  cs_cell_weights_at(nodes, tile, 0),
                  tile,
                  membrane,
                  {constants_of_yarn(tile, 0, membrane), constants_of_yarn(tile, 1, membrane)},
                  task.solver->tick.verlet};
}

typedef struct {
    ptrdiff_t blocks, lead;
    lane3 from_before, force; /* of the last cells */
} progress;

/* One round of all four stages. What lies past the tile's ends reads as zeros, and is in no triangle.
 * `is_inside` says that no stage is near an end, and spares the tests. */
CS_KERNEL void take_part(const loom *l, progress *p, float *planes, ptrdiff_t block, int at, bool is_inside,
                         purpose aim, float *energies) {
    const ptrdiff_t node = block * CS_BATCH + at, ahead = p->lead * CS_BATCH;
    const lane3 zero = lane3_zero();
    const bool has_yarns = is_inside || (size_t)(block + p->lead) < (size_t)p->blocks;
    lane lengths[2];
    UNROLLED for (int way = 0; way < 2; way++) {
        lengths[way] = keep_edge(planes + ahead, way,
                                 has_yarns ? edge_from(planes, PLANE, way == 0 ? 1 : l->tile.columns) : zero);
    }
    if (is_inside || block + 2 * p->lead < p->blocks) {
        keep_nodes(planes + ahead, PLANE, l->anchor + node + 2 * ahead, l->offset + node + 2 * ahead);
    } else {
        clear_planes(planes + ahead, PLANE, NODE_PLANES);
    }
    if (reaches_nodes(aim) && (is_inside || node > 0)) {
        finish_nodes(l, node - CS_LANES, p->force, aim);
    }
    UNROLLED for (int way = 0; way < 2; way++) {
        keep_load(planes + ahead, way,
                  has_yarns ? step_yarn(l, way, lengths[way], l->strains[block + p->lead].yarn[way] + at, aim)
                            : (loaded_yarn){zero.x, zero.y, zero.z});
    }
    if (!is_inside && block < 0) {
        clear_planes(planes + SUMS + l->tile.columns, PLANE, SUM_PLANES);
    } else if (aim == MEASURING) {
        store_row(energies, at,
                  load_row(energies, at) +
                      cell_energy(yarns_round(l, planes), &l->weights[block], at, l->membrane));
    } else {
        p->force = sum_forces(
            planes + SUMS, PLANE, l->tile.columns,
            step_cell(yarns_round(l, planes), &l->weights[block], &l->strains[block], at, l->membrane),
            &p->from_before);
    }
}

CS_KERNEL void sweep(cs_task task, purpose aim, float *energies) {
    _Alignas(64) float window[2 * LONGEST_LEAD + CS_LARGEST_PATCH + WINDOW];
    const loom l = loom_of(task);
    progress p = {(l.tile.count + CS_BATCH - 1) / CS_BATCH, l.tile.columns / CS_BATCH + 2, lane3_zero(),
                  lane3_zero()};
    float *planes = window + 2 * LONGEST_LEAD;
    for (ptrdiff_t block = -2 * p.lead; block < p.blocks; block++) {
        for (; aim == ADVANCING && block > 0 && block + 2 * p.lead < p.blocks; block++) {
            FOR_EACH_PART(at) {
                take_part(&l, &p, planes + block * CS_BATCH + at, block, at, true, aim, energies);
            }
        }
        FOR_EACH_PART(at) {
            take_part(&l, &p, planes + block * CS_BATCH + at, block, at, false, aim, energies);
        }
    }
    if (reaches_nodes(aim)) {
        finish_nodes(&l, p.blocks * CS_BATCH - CS_LANES, p.force, aim);
    }
}

void ON_PATH(advance_tile)(cs_task task) {
    sweep(task, ADVANCING, NULL);
}

void ON_PATH(add_tile_forces)(cs_task task) {
    if (task.patch->tile.columns > 0) {
        sweep(task, EXERTING, NULL);
    }
}

void ON_PATH(prime_tile)(cs_task task) {
    if (task.patch->tile.columns > 0) {
        sweep(task, PRIMING, NULL);
    }
}

double ON_PATH(tile_energy)(cs_task task) {
    cs_row sums = {0};
    if (task.patch->tile.columns > 0) {
        sweep(task, MEASURING, sums);
    }
    return row_total(sums);
}
