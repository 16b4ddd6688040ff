/* A frame, tick by tick. */
#include "base/environment.h"
#include "sim/world.h"

/* Offsets grow between folds and lose precision, so at a low frame rate a frame has several. */
enum { TICKS_BETWEEN_FOLDS = 20 };

static bool is_lost(const cs_world *world, int slot) {
    return !(cs_length(cs_node_position(&world->state.nodes, slot)) < CS_FARTHEST / 2);
}

static cs_status check_finite(const cs_world *world, cs_error *error) {
    static const char *const advice = "look for an extreme gravity, velocity, motion or pressure";
    const cs_surface *s = &world->surface;
    bool diverged = false;
    for (int p = 0; p < world->state.patch_count; p++) {
        diverged = diverged || world->state.patches[p].diverged;
    }
    for (int n = 0; diverged && n < s->vertex_count; n++) {
        if (cs_is_node(s, n) && is_lost(world, s->slot_of[n])) {
            const cs_cloth *cloth = cs_cloth_at(s, n);
            return cs_fail(
                error, CS_DIVERGED,
                "%s: the simulation diverged in frame %d: vertex %d is not finite, or beyond %g m; %s",
                cloth->place, world->clock.frame + 1, s->source[n] - cloth->vertices.first, CS_FARTHEST / 2,
                advice);
        }
    }
    for (int ball = 0; diverged && ball < world->balls.count; ball++) {
        const int group = world->balls.group_of[ball];
        if (is_lost(world, world->balls.slot_of[ball])) {
            return cs_fail(error, CS_DIVERGED,
                           "%s: particles[%d]: the simulation diverged in frame %d: ball %d is not finite, "
                           "or beyond %g m; %s",
                           world->scene->path, group, world->clock.frame + 1,
                           ball - world->balls.first[group], CS_FARTHEST / 2, advice);
        }
    }
    return CS_OK;
}

static void run_scripts(cs_world *world, double end) {
    const double seconds = end - world->clock.now;
    cs_timeline_advance(world, seconds);
    if (world->clock.needs_tuning) {
        cs_tune_constants(world);
    }
    cs_blades_sweep(world, end);
    cs_split_loosened(world);
    cs_holds_aim(world, end);
    cs_scenery_aim(world, end);
    cs_seams_aim(world, end);
    cs_tethers_update(world);
    cs_pressure_aim(world, seconds);
    cs_winds_blow(world, seconds);
    cs_obstacles_pose(world, world->state.tick.substeps);
}

/* Ticks share a frame's substeps as evenly as whole numbers allow. */
static int substeps_before_tick(const cs_clock *clock, int tick) {
    return (int)((int64_t)tick * clock->substeps / clock->ticks);
}

static double tick_start(const cs_world *world, int tick) {
    const cs_clock *clock = &world->clock;
    return tick == clock->ticks
               ? cs_frame_time(world, clock->frame + 1)
               : cs_frame_time(world, clock->frame) + substeps_before_tick(clock, tick) * clock->h;
}

static cs_status take_tick(cs_world *world, int index, cs_error *error) {
    cs_clock *clock = &world->clock;
    cs_tick *tick = &world->state.tick;
    cs_timing *timing = &world->timing;
    double mark = cs_milliseconds();
    tick->substeps = substeps_before_tick(clock, index + 1) - substeps_before_tick(clock, index);
    clock->now = tick_start(world, index);
    run_scripts(world, tick_start(world, index + 1));
    cs_charge(&timing->script_ms, &mark);
    if (world->arena.failed || !cs_contact_prepare(&world->contact, timing)) {
        return cs_out_of_memory(error);
    }

    mark = cs_milliseconds();
    if (world->device) {
        cs_device_tick(world->device);
    } else {
        cs_cpu_tick(&world->cpu);
    }
    cs_grabs_weigh(world);
    tick->first_substep += tick->substeps;
    clock->now = tick_start(world, index + 1);
    cs_charge(&timing->substeps_ms, &mark);

    if (!cs_contact_certify(&world->contact, timing)) {
        return cs_out_of_memory(error);
    }

    mark = cs_milliseconds();
    cs_tear(world, tick->substeps * clock->h);
    cs_fire_advance(world);
    cs_charge(&timing->topology_ms, &mark);

    if ((clock->ticks - 1 - index) % TICKS_BETWEEN_FOLDS == 0) {
        cs_device_fold(world->device);
        cs_cpu_fold(&world->cpu);
        world->holds.goals_are_stale = true;
        cs_charge(&timing->fold_ms, &mark);
        CS_TRY(cs_device_status(world->device, error));
        CS_TRY(check_finite(world, error));
        cs_touching_review(world);
        cs_charge(&timing->certificate_ms, &mark);
    }
    return world->arena.failed ? cs_out_of_memory(error) : CS_OK;
}

/* Only a program's own cut or flame can find a cloth that is not ready for it. */
static void ready_for_actions(cs_world *world) {
    const cs_surface *s = &world->surface;
    for (int i = 0; i < world->parting.loosened.count; i++) {
        cs_make_divisible(world, s->cloth_of[world->parting.loosened.items[i]]);
    }
    for (int i = 0; i < world->fire.due.count; i++) {
        cs_make_divisible(world, s->cloth_of[world->fire.due.entries[i].item]);
    }
}

cs_status cs_world_take_frame(cs_world *world, cs_error *error) {
    const double start = cs_milliseconds();
    cs_clock *clock = &world->clock;
    world->timing = (cs_timing){0};
    ready_for_actions(world);
    for (int i = 0; i < world->holds.active_grabs.count; i++) {
        world->holds.grabs.items[world->holds.active_grabs.items[i]].impulse = (cs_vec3){0, 0, 0};
    }
    if (clock->needs_plan || cs_timeline_changes_numbers(world, cs_frame_time(world, clock->frame + 1))) {
        CS_TRY(cs_clock_plan(world, error));
    }
    const double skipped =
        (clock->now - cs_frame_time(world, clock->frame)) * world->def->fps; /* by a preroll's start */
    for (int tick = (int)cs_clamp(skipped * clock->ticks + 0.5, 0, clock->ticks - 1); tick < clock->ticks;
         tick++) {
        CS_TRY(take_tick(world, tick, error));
    }
    clock->frame++;
    cs_watch_for_rest(world);
    world->timing.solve_ms = cs_milliseconds() - start;
    return CS_OK;
}
