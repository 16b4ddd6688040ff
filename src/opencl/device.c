/* Follows the schedule in as few launches as it can: passes on nodes are fused until something must wait. */
#include "opencl/device.h"

#include "backend/schedule.h"
#include "opencl/transfers.h"

struct cs_device {
    cs_runner runner;
    cs_transfers transfers;
    cs_given waiting;
    int waiting_count;
};

/* See task_of(). */
static int moment_of(const cs_runner *runner) {
    return runner->substep + CS_LONGEST_TICK * runner->inner_steps_left;
}

static void meet(cs_runner *runner) {
    cs_device *d = (cs_device *)runner;
    for (int i = d->waiting_count; i < CS_FUSED_PASSES; i++) {
        d->waiting.of[i] = -1;
    }
    cs_queue_launch(&d->transfers.queue, CS_VISIT_NODES,
                    d->waiting_count > 0 ? d->transfers.layout.map.slot_count : 0, d->waiting);
    d->waiting_count = 0;
}

static void launch_on_kind(cs_device *d, cs_kernel_name kernel, cs_element_kind kind, int given) {
    const int batches = d->transfers.layout.map.groups[kind].batch_count;
    if (batches > 0) {
        meet(&d->runner);
        cs_queue_launch(&d->transfers.queue, kernel, batches * CS_BATCH, (cs_given){{given}});
    }
}

static void on_nodes(cs_runner *runner, cs_pass_name pass) {
    cs_device *d = (cs_device *)runner;
    if (pass == CS_PASS_SUM_SWELLING) {
        meet(runner);
        cs_queue_launch_groups(&d->transfers.queue, CS_SUM_SWELLING, runner->solver->patch_count,
                               (cs_given){{runner->substep}});
    } else if (pass == CS_PASS_FIND_PEAKS) {
        launch_on_kind(d, CS_FIND_PEAKS, CS_VARIED_MEMBRANE, 0);
    } else if (pass == CS_PASS_READ_ANCHORS) {
        for (cs_element_kind kind = CS_MEMBRANE; kind <= CS_SPRING; kind++) {
            launch_on_kind(d, CS_READ_ANCHORS, kind, (int)kind);
        }
    } else if (pass != CS_PASS_FIND_DEPTH) { /* which the host finds in its own copy */
        if (d->waiting_count == CS_FUSED_PASSES) {
            meet(runner);
        }
        d->waiting.of[d->waiting_count++] = (int)pass + CS_PASS_COUNT * moment_of(runner);
    }
}

static bool is_exerted(const cs_solver *solver, cs_element_kind kind) {
    bool is_had = false;
    for (int c = 0; c < solver->body_count; c++) {
        is_had |= solver->bodies[c].has[kind];
    }
    return is_had;
}

/* A patch's inner sticks are swept forth and back in one launch, since one work-group has them both ways. */
static void on_stage(cs_runner *runner, cs_pass_name pass, int stage) {
    cs_device *d = (cs_device *)runner;
    const cs_device_layout *layout = &d->transfers.layout;
    if (layout->stick_list_counts[stage] > 0 && (stage > 0 || pass != CS_PASS_SWEEP_STICKS_FORTH)) {
        meet(&d->runner);
        cs_queue_launch_groups(&d->transfers.queue, CS_PROJECT_STICKS, layout->stick_list_counts[stage],
                               (cs_given){{layout->stick_lists[stage], stage, (int)pass}});
    }
}

static void project_sticks(cs_device *d) {
    if (d->transfers.layout.stick_list_counts[0] > 0) {
        on_nodes(&d->runner, CS_PASS_MARK_OFFSETS);
        on_stage(&d->runner, CS_PASS_PROJECT_STICKS, 0);
        on_nodes(&d->runner, CS_PASS_BANK_MOVES);
    }
    for (int stage = 1; stage < CS_STAGES; stage++) {
        on_stage(&d->runner, CS_PASS_PROJECT_STICKS, stage);
    }
}

/* No force depends on another, so one launch finds them all: the cells of tiles, and then kind after kind.
 * Only the bending of tiles has further stages. */
static void launch_forces(cs_device *d, unsigned kinds) {
    const cs_device_map *map = &d->transfers.layout.map;
    const bool bends = kinds >> CS_BENDING & 1 && is_exerted(d->runner.solver, CS_BENDING);
    int work = map->cells < 0 ? 0 : CS_STEPS_CELLS | (bends ? CS_BENDS_CELLS : 0);
    int items = work ? map->slot_count : 0;
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        if (kinds >> kind & 1 && is_exerted(d->runner.solver, kind) && map->groups[kind].batch_count > 0) {
            work |= 1 << kind;
            items += map->groups[kind].batch_count * CS_BATCH;
        }
    }
    if (items > 0) {
        meet(&d->runner);
        cs_queue_launch(&d->transfers.queue,
                        work & (CS_SLOW_WORK | 1 << CS_QUICK_BENDING) ? CS_ALL_FORCES : CS_FAST_FORCES, items,
                        (cs_given){{moment_of(&d->runner), work}});
    }
    for (int stage = 1; work & CS_BENDS_CELLS && stage < CS_BENDING_STAGES; stage++) {
        cs_queue_launch(&d->transfers.queue, CS_BEND_CELLS, map->slot_count,
                        (cs_given){{moment_of(&d->runner), stage}});
    }
}

static void on_elements(cs_runner *runner, cs_pass_name pass, unsigned kinds) {
    cs_device *d = (cs_device *)runner;
    if (pass == CS_PASS_PROJECT_STICKS) {
        project_sticks(d);
    } else if (pass == CS_PASS_FIND_OVERSTRAIN) {
        launch_on_kind(d, CS_FIND_OVERSTRAIN, CS_FACE, 0);
    } else {
        launch_forces(d, kinds);
    }
}

/* A launch is taken to cost as much as two rounds of a work-group. So a level that would need more gets a
 * launch over the whole device, and one work-group takes each run of narrower ones. */
static bool is_wide(const cs_command_queue *queue, cs_device_level level) {
    return level.end - level.first > 2 * (int)queue->group_sizes[CS_SOLVE_CONTACTS];
}

static void solve_contacts(cs_runner *runner) {
    cs_transfers *t = &((cs_device *)runner)->transfers;
    const cs_device_level *levels = t->plan.levels.items;
    meet(runner);
    for (int first = 0, end = 1; first < t->plan.levels.count; first = end++) {
        const bool is_alone = is_wide(&t->queue, levels[first]);
        while (!is_alone && end < t->plan.levels.count && !is_wide(&t->queue, levels[end])) {
            end++;
        }
        cs_queue_launch(&t->queue, CS_SOLVE_CONTACTS, is_alone ? levels[first].end - levels[first].first : 1,
                        (cs_given){{runner->substep, first, end}});
    }
}

cs_status cs_device_create(cs_solver *solver, cs_timing *timing, int index, cs_device **out,
                           cs_error *error) {
    cs_device *d = *out = cs_new(solver->arena, cs_device, 1);
    if (!d) {
        return cs_out_of_memory(error);
    }
    d->runner = (cs_runner){solver, 0, 0, on_nodes, on_elements, meet, solve_contacts, on_stage};
    cs_transfers_start(&d->transfers, solver, timing, index);
    const cs_status status = cs_device_status(d, error);
    return status == CS_DEVICE_FAILED ? CS_INVALID_INPUT
                                      : status; /* nothing has run: the choice is at fault */
}

void cs_device_tick(cs_device *d) {
    if (d) {
        cs_transfers_begin_tick(&d->transfers);
        cs_schedule_tick(&d->runner);
        meet(&d->runner);
        cs_transfers_end_tick(&d->transfers);
    }
}

/* An edited solver's device gets the host's rebase with the edits. */
void cs_device_rebase(cs_device *d) {
    if (d && !d->transfers.mirror.is_edited) {
        cs_solver_read(d->runner.solver);
        cs_transfers_begin_launches(&d->transfers);
        cs_schedule_rebase(&d->runner);
        meet(&d->runner);
    }
}

cs_status cs_device_status(const cs_device *d, cs_error *error) {
    const cs_command_queue *queue = d ? &d->transfers.queue : NULL;
    return !queue || queue->status == CS_OK ? CS_OK
                                            : cs_fail(error, queue->status, "%s", queue->failure.message);
}

void cs_device_destroy(cs_device *d) {
    if (d) {
        cs_transfers_stop(&d->transfers);
    }
}
