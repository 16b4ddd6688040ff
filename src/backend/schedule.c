#include "backend/schedule.h"

static unsigned forces_due(const cs_state *state, int substep) {
    const unsigned fast = 1U << CS_MEMBRANE | 1U << CS_SPRING,
                   slow = 1U << CS_BENDING | 1U << CS_FACE | 1U << CS_WALL;
    for (int c = 0; c < state->cloth_count; c++) {
        if (cs_slow_forces_due(&state->tick, &state->cloths[c], substep)) {
            return fast | slow;
        }
    }
    return fast;
}

void cs_schedule_forces(cs_runner *r) {
    r->on_nodes(r, CS_PASS_LOOK_AHEAD);

    r->on_elements(r, CS_PASS_ADD_FORCES, forces_due(r->state, r->substep));
}

static void hold_volumes(cs_runner *r) {
    r->on_nodes(r, CS_PASS_SUM_SWELLING);
    r->meet(r);
    r->on_nodes(r, CS_PASS_HOLD_VOLUME);
}

/* Colliders act before the contacts, so that the bottom of a stack is seen at rest, and again after them. */
static void solve_contacts(cs_runner *r) {
    if (r->state->contact_batch_count + r->state->stitch_count > 0) {
        r->meet(r);
        r->touch(r);
        r->meet(r);
        r->on_nodes(r, CS_PASS_RESETTLE);
    }
}

static void take_substep(cs_runner *r, bool holds_volumes) {
    cs_schedule_forces(r);
    r->on_nodes(r, CS_PASS_ADVANCE);
    if (holds_volumes) {
        hold_volumes(r);
    }
    for (int i = 0; i < r->state->tick.iterations; i++) {
        r->on_elements(r, CS_PASS_PROJECT_STICKS, 1U << CS_STICK);
    }
    r->on_nodes(r, CS_PASS_SETTLE);
    solve_contacts(r);
}

void cs_schedule_tick(cs_runner *r) {
    const cs_state *state = r->state;
    bool has_tethers = false, holds_volumes = false;
    for (int c = 0; c < state->cloth_count; c++) {
        has_tethers |= state->cloths[c].has_tethers;
    }
    for (int c = 0; c < state->chamber_count; c++) {
        holds_volumes |= state->chambers[c].holds_volume;
    }
    if (has_tethers && (state->tick.pins_move || state->tick.tethers_changed)) {
        r->on_nodes(r, CS_PASS_AIM_TETHERS);
        r->meet(r);
    }
    if (state->tick.attraction != 0) {
        r->on_nodes(r, CS_PASS_PLACE_BODIES);
        r->meet(r);
        r->on_nodes(r, CS_PASS_ATTRACT);
    }
    for (r->substep = 0; r->substep < state->tick.substeps; r->substep++) {
        take_substep(r, holds_volumes);
    }
    if (cs_can_tear(state)) {
        r->on_elements(r, CS_PASS_FIND_OVERSTRAIN, 1U << CS_FACE);
    }
}

void cs_schedule_fold(cs_runner *r) {
    r->on_nodes(r, CS_PASS_FOLD);
    r->on_nodes(r, CS_PASS_FIND_DEPTH);
    r->meet(r);
    r->on_nodes(r, CS_PASS_READ_ANCHORS);
    r->on_nodes(r, CS_PASS_AIM_TETHERS);
}
