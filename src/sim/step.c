/* A frame is a whole number of ticks. Each tick runs the stages of take_tick(), in that order. */
#include "sim/step.h"

#include "base/environment.h"
#include "compile/inner_steps.h"
#include "compile/nonlinear.h"
#include "compile/substep.h"
#include "compile/tuning.h"
#include "contact/ignored_intersections.h"
#include "contact/pipeline.h"
#include "fracture/burning.h"
#include "fracture/cuts.h"
#include "fracture/separation.h"
#include "fracture/tearing.h"
#include "observe/divergence.h"
#include "observe/energy.h"
#include "observe/forces.h"
#include "observe/pinches.h"
#include "observe/resting.h"
#include "recovery/recovery.h"
#include "script/events.h"
#include "script/flypaper.h"
#include "script/grabs.h"
#include "script/kinematic_bodies.h"
#include "script/obstacles.h"
#include "script/pins.h"
#include "script/pressure.h"
#include "script/ramps.h"
#include "script/riders.h"
#include "script/seam_hinges.h"
#include "script/seams.h"
#include "script/welds.h"
#include "state/winds.h"

/* Offsets grow between rebases and lose precision, so at a low frame rate a frame has several. */
enum { TICKS_BETWEEN_REBASES = 20 };

static void tune_if_needed(cs_state *s) {
    if (s->clock.needs_tuning) {
        cs_tune_constants(&s->surface, &s->solver, &s->contact, &s->clock, &s->warnings);
        s->sewing.changes = -1; /* the seams' hinges must follow cloth that shrinks */
    }
}

/* Events begin, live numbers change, and blades cut. */
static void follow_script(cs_state *s, double end) {
    const cs_fracture fracture = cs_fracture_of(s);
    cs_begin_due_events(&(cs_event_targets){&s->clock, &s->timeline, &s->surface, &s->holds, &s->cracks,
                                            &s->blades, &s->fire, &s->warnings});
    cs_ramps_advance(&s->timeline, &s->clock, end - s->clock.now);
    tune_if_needed(s);
    cs_blades_sweep(&fracture, &s->blades, &s->warnings, end);
    cs_split_loosened(&fracture);
    cs_riders_list(&s->sewing, &s->surface, &s->contact);
}

static void aim_holds(cs_state *s, double end) {
    cs_grabs_release_due(&s->holds, &s->surface, &s->solver, &s->clock);
    cs_pins_release_due(&s->holds, &s->tethers, &s->surface, &s->solver, &s->clock);
    cs_pins_follow_weights(&s->holds, &s->tethers, &s->surface, &s->solver, &s->clock);
    cs_pins_aim(&s->holds, &s->surface, &s->solver, &s->clock, s->contact.pins_yielded, end);
    cs_grabs_aim(&s->holds, &s->surface, &s->solver, &s->clock, end);
    s->solver.goals_are_stale = false;
}

/* Seams close, weld and stiffen, and nodes that are no longer held at one point are moved apart. */
static void hold_together(cs_state *s, double end) {
    cs_seams_aim(&s->sewing, &s->surface, &s->solver, &s->contact, &s->clock, &s->warnings, end);
    cs_welds_update(&s->welds, &s->sewing, &s->surface, &s->solver, &s->contact, &s->clock);
    cs_seam_hinges_aim(&s->sewing, &s->surface, &s->solver, end - s->clock.now);
    if (!s->contact.has_ticked) {
        cs_separate_touching(&s->surface, &s->solver, &s->contact);
    }
}

/* Tells the substeps all that will act on the cloth from now until `end`. */
static void aim_forces(const cs_model *model, cs_state *s, cs_stride stride, double end) {
    const double seconds = end - s->clock.now;
    cs_kinematic_bodies_aim(model, &s->solver, &s->contact, &s->clock, stride, end);
    cs_pins_follow_meshes(&s->holds, model, s->contact.cpu->pool, stride);
    cs_flypaper_aim(&s->surface, &s->solver, &s->contact, &s->clock);
    aim_holds(s, end);
    hold_together(s, end);
    cs_tethers_update(&s->tethers, &s->surface, &s->solver, &s->clock);
    cs_seals_update(&s->sewing, &s->surface, s->clock.now);
    cs_pressure_aim(&s->sewing, &s->surface, &s->solver, seconds);
    cs_winds_blow(model, s->wind_phases, &s->solver, seconds);
    cs_obstacles_pose(model, &s->solver, &s->clock, s->solver.tick.substeps);
}

/* backend/schedule.c has the passes of one substep. */
static void run_substeps(cs_state *s, cs_engine engine, double end) {
    if (engine.device) {
        cs_device_tick(engine.device);
    } else {
        cs_cpu_tick(engine.cpu);
    }
    cs_grabs_add_impulses(&s->holds, &s->surface, &s->clock);
    cs_forces_add_substeps(&s->forces, &s->holds, &s->surface, &s->contact, &s->clock);
    s->solver.tick.first_substep += s->solver.tick.substeps;
    s->clock.now = end;
}

static void tear_and_burn(cs_state *s) {
    const cs_fracture fracture = cs_fracture_of(s);
    cs_tear(&fracture, s->solver.tick.substeps * s->clock.h);
    cs_burn(&fracture);
    cs_riders_list(&s->sewing, &s->surface, &s->contact);
}

static cs_status take_tick(const cs_model *model, cs_state *state, cs_engine engine, cs_stride stride,
                           int tick, int ticks_done, cs_error *error) {
    const double end = cs_tick_start(model, &state->clock, tick + 1);
    const cs_arena *arena = state->surface.arena;
    cs_timing *timing = engine.timing;
    double mark = cs_milliseconds();
    follow_script(state, end);
    cs_forces_begin_tick(&state->forces, &state->holds, &state->surface);
    cs_charge(&timing->script_ms, &mark);
    cs_recover(&state->recovery, &state->surface, &state->contact, &state->clock, ticks_done);
    cs_charge(&timing->response_ms, &mark);
    aim_forces(model, state, stride, end);
    cs_charge(&timing->script_ms, &mark);
    if (arena->failed || !cs_contact_detect(&state->contact, timing)) {
        return cs_out_of_memory(error);
    }
    mark = cs_milliseconds();
    CS_TRY(cs_forces_clear_tallies(&state->forces, &state->solver, error));
    run_substeps(state, engine, end);
    cs_charge(&timing->substeps_ms, &mark);
    if (!cs_contact_prevent_crossing(&state->contact, timing)) {
        return cs_out_of_memory(error);
    }
    mark = cs_milliseconds();
    cs_forces_add_blows(&state->forces, &state->surface, &state->contact, &state->clock);
    tear_and_burn(state);
    cs_charge(&timing->topology_ms, &mark);
    return arena->failed ? cs_out_of_memory(error) : CS_OK;
}

/* Moves the offsets into the anchors, and makes the checks that are too dear for every tick. */
static cs_status rebase(const cs_model *model, cs_state *s, cs_engine engine, cs_error *error) {
    const cs_ignored_intersections *ignored = &s->contact.ignored;
    double mark = cs_milliseconds();
    cs_device_rebase(engine.device);
    cs_cpu_rebase(engine.cpu);
    s->solver.goals_are_stale = true;
    cs_charge(&engine.timing->fold_ms, &mark);
    CS_TRY(cs_device_status(engine.device, error));
    CS_TRY(cs_check_finite(&s->surface, &s->clock, error));
    if ((ignored->any_kept || ignored->any_passing) && !cs_update_ignored_intersections(&s->contact)) {
        return cs_out_of_memory(error);
    }
    cs_watch_for_pinches(&s->pinches, model, &s->contact, &s->clock, &s->warnings);
    cs_charge(&engine.timing->certificate_ms, &mark);
    return s->surface.arena->failed ? cs_out_of_memory(error) : CS_OK;
}

/* Only a program's own cut or flame can find a cloth that is not ready to part. */
static void ready_for_actions(cs_state *s) {
    const int *cloth_of = s->surface.cloth_of;
    for (int i = 0; i < s->cracks.loosened.count; i++) {
        cs_make_divisible(&s->surface, &s->solver, &s->clock, cloth_of[s->cracks.loosened.items[i]]);
    }
    for (int i = 0; i < s->fire.due.count; i++) {
        cs_make_divisible(&s->surface, &s->solver, &s->clock, cloth_of[s->fire.due.entries[i].item]);
    }
}

static cs_status plan_frame(const cs_model *model, cs_state *s, cs_error *error) {
    ready_for_actions(s);
    cs_grabs_clear_impulses(&s->holds);
    cs_forces_begin_frame(&s->forces);
    s->timeline.has_changed_numbers = s->sewing.was_drawing = false;
    cs_find_ended_loads(&s->surface, &s->clock);
    cs_nonlinear_begin_frame(&s->timeline, &s->surface, &s->clock, &s->warnings);
    if (s->clock.needs_plan ||
        cs_ramps_change_numbers(model, &s->timeline, cs_frame_time(model, s->clock.frame + 1))) {
        CS_TRY(cs_choose_substep(&s->timeline, &s->surface, &s->solver, &s->clock, error));
        tune_if_needed(s);
    }
    return s->surface.arena->failed ? cs_out_of_memory(error) : CS_OK;
}

/* Fabric that has stiffened, or must give up its inner steps, needs a shorter substep at once. Returns the
 * number that the tick which has just ended now has. */
static int follow_strains(cs_state *s, int tick) {
    const bool is_loaded = cs_find_new_loads(&s->surface, &s->clock);
    if (!cs_nonlinear_follow_strains(&s->timeline, &s->surface, &s->clock, &s->warnings) && !is_loaded) {
        return tick;
    }
    const int parts = cs_refine_substep(&s->timeline, &s->surface, &s->solver, &s->clock);
    tune_if_needed(s);
    return (tick + 1) * parts - 1;
}

cs_status cs_step_frame(const cs_model *model, cs_state *state, cs_engine engine, cs_error *error) {
    cs_clock *clock = &state->clock;
    CS_TRY(plan_frame(model, state, error));
    cs_stride stride = {0};
    for (int tick = cs_first_tick(model, clock), done = 0; tick < clock->ticks; tick++, done++) {
        state->solver.tick.substeps = cs_substeps_in_tick(clock, tick);
        clock->now = cs_tick_start(model, clock, tick);
        stride = tick < stride.end_tick ? stride : cs_stride_from(model, clock, tick);
        CS_TRY(take_tick(model, state, engine, stride, tick, done, error));
        const cs_clock before = *clock;
        tick = follow_strains(state, tick);
        stride.end_tick = clock->h == before.h && clock->ticks == before.ticks ? stride.end_tick : 0;
        if ((clock->ticks - 1 - tick) % TICKS_BETWEEN_REBASES == 0) {
            CS_TRY(rebase(model, state, engine, error));
        }
    }
    clock->frame++;
    cs_note_driving(&state->energy, model, state);
    state->rest = cs_watch_for_rest(model, state);
    return CS_OK;
}
