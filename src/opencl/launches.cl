/* The entry points. They hand work-items to the code in backend/lanes, and hold no physics of their own. */

/* ---- Nodes ---- */

/* In the order in which the processor adds them. A negative index is of a force that is handed on along a strip,
 * and so is added to the next before the node gets either. */
CS_KERNEL void gather(__global cs_record *sums, int starts, __global int *indices, __global float *scratch) {
    const int slot = get_global_id(0);
    if (starts >= 0) {
        lane3 handed_on = lane3_zero();
        cs_record sum = sums[slot];
        __global const int *list = indices + starts + cs_gather_index(slot);
        for (int i = list[0], end = list[1]; i < end; i++) {
            handed_on = lane3_add(handed_on, load_rows(scratch + abs(indices[i]), 0));
            if (indices[i] > 0) {
                sum = (cs_record){sum.x + handed_on.x, sum.y + handed_on.y, sum.z + handed_on.z, sum.w};
                handed_on = lane3_zero();
            }
        }
        sums[slot] = sum;
    }
}

/* Given: the passes. */
__kernel void visit_nodes(ARGUMENTS) {
    if (get_global_id(0) >= map->slot_count) {
        return;
    }
    const cs_solver solver = SOLVER;
    const int patch = indices[map->block_patch + get_global_id(0) / CS_BATCH];
    for (int4 passes = given; passes.x >= 0; passes = (int4)(passes.yzw, -1)) {
        const cs_task task = task_of(&solver, patch, passes.x / CS_PASS_COUNT);
        if (task.body->is_kinematic || !cs_is_stepping(task.body, task.inner_steps_left)) {
            continue;
        }
        switch (passes.x % CS_PASS_COUNT) {
        case CS_PASS_ADVANCE:
            gather(solver.nodes.force, map->gathers[0], indices, scratch);
            if (cs_slow_forces_due(&solver.tick, task.body, task.substep)) {
                if (cs_tile_bends(task.patch->tile, task.body)) {
                    gather_cells(solver.nodes.slow_force, task.patch->tile, planes_of(scratch, map, CS_BENDING_FORCES));
                }
                gather(solver.nodes.slow_force, map->gathers[1], indices, scratch);
                gather(solver.nodes.volume_gradient, map->gathers[2], indices, scratch);
            }
            if (task.body->inner.count == 0) {
                add_rare_forces(task);
            }
            finish_cells(&solver.nodes, task.patch->tile, scratch, map);
            if (task.body->inner.count == 0) {
                advance_from(task, 0);
            } else {
                advance_stiff(task);
            }
            break;
        case CS_PASS_UNLOAD_FIXED: pass_unload_fixed(task); break;
        case CS_PASS_LOOK_AHEAD: pass_look_ahead(task); break;
        case CS_PASS_HOLD_VOLUME: pass_hold_volume(task); break;
        case CS_PASS_MARK_OFFSETS: pass_mark_offsets(task); break;
        case CS_PASS_BANK_MOVES: pass_bank_moves(task); break;
        case CS_PASS_SETTLE: pass_settle(task); break;
        case CS_PASS_RESETTLE: pass_resettle(task); break;
        case CS_PASS_PLACE_BODIES: pass_place_bodies(task); break;
        case CS_PASS_ATTRACT: pass_attract(task); break;
        case CS_PASS_AIM_TETHERS: pass_aim_tethers(task); break;
        case CS_PASS_REBASE: pass_rebase(task); break;
        }
    }
}

/* Given: the substep. A work-group of CS_BATCH for each patch. */
__kernel void sum_swelling(ARGUMENTS) {
    const cs_solver solver = SOLVER;
    const cs_task task = task_of(&solver, get_group_id(0), given.x);
    __global float *sums = scratch + map->lane_sums + 2 * CS_BATCH * get_group_id(0);
    if (holds_volume(task)) {
        sum_patch_swelling(task, sums);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (holds_volume(task) && get_local_id(0) == 0) {
        total_patch_swelling(task, sums);
    }
}

/* Given: how many. */
__kernel void apply_changes(ARGUMENTS) {
    if (get_global_id(0) < given.x) {
        __global const cs_device_change *change = &changes[get_global_id(0)];
        __global int *buffer = change->buffer == CS_NODES_BUFFER     ? (__global int *)records
                               : change->buffer == CS_BATCHES_BUFFER ? (__global int *)batches
                                                                     : indices;
        vstore4(vload4(0, change->bits), change->record, buffer);
    }
}

/* ---- Elements ---- */

/* Leaves the kernel unless the work-item has an element, and else declares its `part` and its `cloth`. */
#define FIND_ELEMENT(kind)                                                                                   \
    const cs_solver solver = SOLVER;                                                                            \
    const cs_device_group where = map->groups[kind];                                                         \
    const cs_group group = group_of(where, batches, indices);                                                \
    const batch_part part = {&group, get_global_id(0) / CS_BATCH, get_global_id(0) % CS_BATCH};              \
    if (part.batch >= where.batch_count) {                                                                   \
        return;                                                                                              \
    }                                                                                                        \
    __global const cs_body_constants *body = &solver.bodies[indices[where.bodies + part.batch]]

CS_KERNEL void exert(const cs_solver *solver, __global float *batches, __global int *indices,
                     __global float *scratch, cs_device_group where, cs_element_kind kind, int item, int moment) {
    const cs_group group = group_of(where, batches, indices);
    const batch_part part = {&group, item / CS_BATCH, item % CS_BATCH};
    __global const cs_body_constants *body = &solver->bodies[indices[where.bodies + part.batch]];
    if (body->has[kind] && cs_is_stepping(body, moment / CS_LONGEST_TICK) &&
        (!(CS_SLOW_WORK >> kind & 1) || cs_slow_forces_due(&solver->tick, body, moment % CS_LONGEST_TICK))) {
        const corner_forces forces = step_element(kind, &solver->nodes, part, body, solver->tick.knots);
        UNROLLED for (int c = 0; c < cs_corner_count(kind); c++) {
            const int row = 3 * (part.batch * cs_corner_count(kind) + c);
            store_rows(scratch + where.forces + row * CS_BATCH, part.at, forces.on[c]);
        }
    } else if (kind == CS_BENDING && moment >= CS_LONGEST_TICK && moment % CS_LONGEST_TICK == 0) {
        /* A cloth's inner steps gather from the seam hinges of the other side too, which may hold old forces. */
        UNROLLED for (int row = 0; row < 3 * cs_corner_count(kind); row++) {
            store_row(scratch + where.forces + (3 * part.batch * cs_corner_count(kind) + row) * CS_BATCH, part.at,
                      lane_of(0.0f));
        }
    }
}

/* Each part of the work takes the first so many work-items, and counts the rest from 0 again. */
#define TAKE_ITEMS(work, count, statement)                                                                   \
    if (given.y & (work)) {                                                                                  \
        if (item < (count)) {                                                                                \
            statement;                                                                                       \
            return;                                                                                          \
        }                                                                                                    \
        item -= (count);                                                                                     \
    }
#define TAKE_KIND(kind)                                                                                      \
    TAKE_ITEMS(1 << kind, map->groups[kind].batch_count * CS_BATCH,                                          \
               exert(&solver, batches, indices, scratch, map->groups[kind], kind, item, given.x))
#define TAKE_FAST_FORCES                                                                                     \
    TAKE_ITEMS(CS_STEPS_CELLS, map->slot_count, step_own_cell(&solver, indices, scratch, map, given.x))      \
    TAKE_KIND(CS_MEMBRANE)                                                                                   \
    TAKE_KIND(CS_VARIED_MEMBRANE)                                                                            \
    TAKE_KIND(CS_SPRING)

/* Given: the moment and the work. Most substeps need only this one, which needs fewer registers than the next. */
__kernel void fast_forces(ARGUMENTS) {
    const cs_solver solver = SOLVER;
    int item = get_global_id(0);
    TAKE_FAST_FORCES
}

__kernel void all_forces(ARGUMENTS) {
    const cs_solver solver = SOLVER;
    int item = get_global_id(0);
    if (given.y & CS_BENDS_CELLS && item < map->slot_count) {
        bend_own_cell(&solver, indices, scratch, map, given.x, 0);
    }
    TAKE_FAST_FORCES
    TAKE_KIND(CS_FACE)
    TAKE_KIND(CS_WALL)
    TAKE_KIND(CS_BENDING)
    TAKE_KIND(CS_QUICK_BENDING)
}

/* Given: the kind. */
__kernel void read_anchors(ARGUMENTS) {
    FIND_ELEMENT(given.x);
    (void)body;
    store_anchored((cs_element_kind)given.x, solver.nodes.anchor, part);
}

/* For these two, positive floats are in the order of their bits. */
__kernel void find_peaks(ARGUMENTS) {
    FIND_ELEMENT(CS_VARIED_MEMBRANE);
    const strain_peaks peaks = measure_peaks(part);
    __global int *bits = (__global int *)scratch + map->peaks + CS_PEAKS * indices[where.bodies + part.batch];
    for (int i = 0; i < CS_PEAKS && body->is_nonlinear; i++) {
        if (peaks.at[i] > 0) {
            atomic_max(&bits[i], as_int(peaks.at[i]));
        }
    }
}

__kernel void find_overstrain(ARGUMENTS) {
    FIND_ELEMENT(CS_FACE);
    const corner_stretches stretches = measure_stretch(&solver.nodes, part);
    __global int *bits = (__global int *)scratch;
    for (int k = 0; k < 3 && body->tearing_stretch > 0; k++) {
        if (stretches.at[k] > body->tearing_stretch) {
            atomic_max(&bits[map->stretch + group.slots[3 * part.batch + k][part.at]], as_int(stretches.at[k]));
            atomic_max(&bits[map->overstrained], 1);
        }
    }
}

/* ---- What must go in order: see levels.h ---- */

#define FOR_EACH_IN_LEVEL(i, ints, list, level)                                                              \
    for (int i = (ints)[(list) + 1 + (level)] + get_local_id(0); i < (ints)[(list) + 2 + (level)];           \
         i += get_local_size(0))

/* Given: where a stage's lists are cited, one for each patch that has sticks in it; the stage; and the pass.
 * In stage 0, the sweep back begins with the sweep forth. */
__kernel void project_sticks(ARGUMENTS) {
    const cs_solver solver = SOLVER;
    const cs_group group = group_of(map->groups[CS_STICK], batches, indices);
    const int list = indices[given.x + get_group_id(0)], levels = indices[list];
    const bool goes_back = given.z == CS_PASS_SWEEP_STICKS_BACK;
    for (int turn = goes_back && given.y > 0 ? levels : 0; turn < (goes_back ? 2 * levels : levels); turn++) {
        const int level = turn < levels ? turn : 2 * levels - 1 - turn;
        FOR_EACH_IN_LEVEL(i, indices, list, level) {
            const batch_part part = {&group, indices[i] / CS_BATCH, indices[i] % CS_BATCH};
            stick_work work;
            measure_sticks(&solver.nodes, part,
                           solver.bodies[indices[map->groups[CS_STICK].bodies + part.batch]].sticks, &work);
            weigh_sticks(part, &work);
            move_ends(&solver.nodes, part, &work, given.y > 0 && given.z == CS_PASS_PROJECT_STICKS);
            if (solver.tallies.nodes) {
                tally_sticks(&solver.nodes, cs_node_tally(solver.tallies, CS_TALLY_PROJECTED), part, &work);
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

/* Contacts of one level may share a node that cannot move, so none may write to it. */
CS_KERNEL void solve_contact(const cs_solver *solver, __global cs_contact_batch *batches, int item, int substep) {
    __global cs_contact_batch *batch = batches + item / CS_BATCH;
    const int at = item % CS_BATCH;
    contact_work work;
    if (batch->mass[at] == 0) {
        return;
    }
    if (solver->tallies.contacts) {
        tally_warm_start(&solver->tallies.contacts[item / CS_BATCH], batch, at);
    }
    if (respond(&solver->nodes, batch, at, substep, solver->tick.response, &work)) {
        if (solver->tallies.contacts) {
            tally_response(&solver->tallies.contacts[item / CS_BATCH], at, &work);
        }
        UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
            if (solver->nodes.offset[batch->slots[k][at]].w > 0) {
                add_records(solver->nodes.step, (node_refs){-1, batch->slots[k]}, at, change_of_step(batch, at, k, &work));
                if (hands_on_warm_starts(&solver->tick, substep)) {
                    add_warm_start_force(&solver->nodes, solver->tick.over_h, batch, at, k, work.impulses.warm_start);
                }
            }
        }
    }
}

/* Given: the substep, and the first level and the end. A barrier holds only within a work-group, so there is
 * either one level or one work-group. */
__kernel void solve_contacts(ARGUMENTS) {
    const cs_solver solver = SOLVER;
    for (int l = given.y; l < given.z; l++) {
        const cs_device_level level = IN_TICK(cs_device_level, levels)[l];
        for (int i = level.first + get_global_id(0); i < level.end; i += get_global_size(0)) {
            if (level.work == CS_RESPOND) {
                solve_contact(&solver, IN_TICK(cs_contact_batch, contacts), i, given.x);
            } else {
                const int stitch = IN_TICK(int, stitch_order)[i];
                sew_stitch(&solver.nodes, IN_TICK(cs_stitch, stitches)[stitch],
                           cs_stitch_tally(solver.tallies, stitch), given.x, level.work == CS_SEW_AFTER_CONTACTS);
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void self_test(ARGUMENTS) {
    self_test_case(records[get_global_id(0)], scratch + CS_TEST_RESULTS * get_global_id(0));
}
