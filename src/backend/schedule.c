#include "backend/schedule.h"

static unsigned forces_due(const cs_solver *solver, int substep) {
    const unsigned fast = 1U << CS_MEMBRANE | 1U << CS_VARIED_MEMBRANE | 1U << CS_SPRING |
                          1U << CS_QUICK_BENDING,
                   slow = 1U << CS_BENDING | 1U << CS_FACE | 1U << CS_WALL;
    for (int c = 0; c < solver->body_count; c++) {
        if (cs_slow_forces_due(&solver->tick, &solver->bodies[c], substep)) {
            return fast | slow;
        }
    }
    return fast;
}

void cs_schedule_forces(cs_runner *r) {
    r->on_nodes(r, CS_PASS_LOOK_AHEAD);

    r->on_elements(r, CS_PASS_ADD_FORCES, forces_due(r->solver, r->substep));
}

static void hold_volumes(cs_runner *r) {
    r->on_nodes(r, CS_PASS_SUM_SWELLING);
    r->meet(r);
    r->on_nodes(r, CS_PASS_HOLD_VOLUME);
}

/* Colliders act before the contacts, so that the bottom of a stack is seen at rest, and again after them. */
static void solve_contacts(cs_runner *r) {
    if (r->solver->contact_batch_count + r->solver->stitch_count > 0) {
        r->solve_contacts(r);
        r->on_nodes(r, CS_PASS_RESETTLE);
    }
}

/* From the outermost borders in to the patches and out again, so that a patch is at hand for both of its
 * ways. */
static void sweep_sticks(cs_runner *r) {
    for (int stage = CS_STAGES - 1; stage > 0; stage--) {
        if (r->solver->stage_has[stage][CS_STICK]) {
            r->on_stage(r, CS_PASS_SWEEP_STICKS_FORTH, stage);
            r->meet(r);
        }
    }
    r->on_stage(r, CS_PASS_SWEEP_STICKS_FORTH, 0);
    r->on_stage(r, CS_PASS_SWEEP_STICKS_BACK, 0);
    for (int stage = 1; stage < CS_STAGES; stage++) {
        if (r->solver->stage_has[stage][CS_STICK]) {
            r->meet(r);
            r->on_stage(r, CS_PASS_SWEEP_STICKS_BACK, stage);
        }
    }
}

static void project_sticks(cs_runner *r) {
    const cs_solver *solver = r->solver;
    bool goes_both_ways = false, has_borders = false;
    for (int c = 0; c < solver->body_count; c++) {
        goes_both_ways |= solver->bodies[c].sticks.goes_both_ways != 0;
    }
    for (int i = 0; !goes_both_ways && i < solver->tick.iterations; i++) {
        r->on_elements(r, CS_PASS_PROJECT_STICKS, 1U << CS_STICK);
    }
    if (!goes_both_ways) {
        return;
    }
    for (int stage = 1; stage < CS_STAGES; stage++) {
        has_borders |= solver->stage_has[stage][CS_STICK];
    }
    r->on_nodes(r, CS_PASS_MARK_OFFSETS);
    for (int i = 0; i <= solver->tick.iterations; i++) {
        if (has_borders) {
            r->meet(r);
        }
        if (i < solver->tick.iterations) {
            sweep_sticks(r);
        }
    }
    r->on_nodes(r, CS_PASS_BANK_MOVES);
}

/* A stiff cloth's inner steps come first. */
static void advance(cs_runner *r, int inner_steps) {
    for (int left = cs_max_int(inner_steps - 1, 0); left >= 0; left--) {
        r->inner_steps_left = left;
        cs_schedule_forces(r);
        r->on_nodes(r, CS_PASS_ADVANCE);
    }
}

static void take_substep(cs_runner *r, int inner_steps, bool holds_volumes) {
    if (r->solver->tallies.nodes) {
        r->on_nodes(r, CS_PASS_UNLOAD_FIXED);
    }
    advance(r, inner_steps);
    if (holds_volumes) {
        hold_volumes(r);
    }
    project_sticks(r);
    r->on_nodes(r, CS_PASS_SETTLE);
    solve_contacts(r);
}

void cs_schedule_tick(cs_runner *r) {
    const cs_solver *solver = r->solver;
    bool has_tethers = false, holds_volumes = false;
    int inner_steps = 0;
    for (int c = 0; c < solver->body_count; c++) {
        inner_steps = cs_max_int(inner_steps, solver->bodies[c].inner.count);
        has_tethers |= solver->bodies[c].has_tethers;
    }
    for (int c = 0; c < solver->chamber_count; c++) {
        holds_volumes |= solver->chambers[c].holds_volume;
    }
    if (has_tethers && (solver->tick.pins_move || solver->tick.tethers_changed)) {
        r->on_nodes(r, CS_PASS_AIM_TETHERS);
        r->meet(r);
    }
    if (solver->tick.attraction != 0) {
        r->on_nodes(r, CS_PASS_PLACE_BODIES);
        r->meet(r);
        r->on_nodes(r, CS_PASS_ATTRACT);
    }
    for (r->substep = 0; r->substep < solver->tick.substeps; r->substep++) {
        take_substep(r, inner_steps, holds_volumes);
    }
    if (cs_has_nonlinear_cloth(solver)) {
        r->on_nodes(r, CS_PASS_FIND_PEAKS);
    }
    if (cs_can_tear(solver)) {
        r->on_elements(r, CS_PASS_FIND_OVERSTRAIN, 1U << CS_FACE);
    }
}

void cs_schedule_rebase(cs_runner *r) {
    r->on_nodes(r, CS_PASS_REBASE);
    r->on_nodes(r, CS_PASS_FIND_DEPTH);
    r->meet(r);
    r->on_nodes(r, CS_PASS_READ_ANCHORS);
    r->on_nodes(r, CS_PASS_AIM_TETHERS);
}
