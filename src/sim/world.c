/* The world's life: creation, the step, and reading it. */
#include "sim/world.h"

#include "base/environment.h"

#include <stdlib.h>

/* Offsets grow between folds and lose precision, so at a low frame rate a frame has several. */
enum { TICKS_BETWEEN_FOLDS = 20 };

cs_options cs_options_default(void) {
    return (cs_options){.threads = 0, .simd = NULL};
}

cs_status cs_world_create(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error) {
    *out = NULL;
    cs_world *world = calloc(1, sizeof *world);
    if (!world) {
        return cs_out_of_memory(error);
    }
    world->options = (cs_options){.threads = options.threads};
    world->warnings.arena = &world->arena;
    const cs_environment callers = cs_environment_enter();
    cs_status status = cs_scene_copy(scene, &world->scene, error);
    if (status == CS_OK) {
        world->def = &world->scene->description;
        status = cs_world_assemble(world, options, error);
    }
    cs_environment_leave(&callers);
    if (status != CS_OK) {
        cs_world_destroy(world);
        return status;
    }
    *out = world;
    return CS_OK;
}

/* Adds the time since *mark to a stage's, and moves the mark. */
static void charge(double *stage_ms, double *mark) {
    const double now = cs_milliseconds();
    *stage_ms += now - *mark;
    *mark = now;
}

static cs_status check_finite(const cs_world *world, cs_error *error) {
    const cs_surface *s = &world->surface;
    bool diverged = false;
    for (int p = 0; p < world->state.patch_count; p++) {
        diverged = diverged || world->state.patches[p].diverged;
    }
    for (int n = 0; diverged && n < s->vertex_count; n++) {
        if (cs_is_node(s, n) &&
            !(cs_length(cs_node_position(&world->state.nodes, s->slot_of[n])) < CS_FARTHEST / 2)) {
            const cs_cloth *cloth = &s->cloths[s->cloth_of[n]];
            return cs_fail(
                error, CS_DIVERGED,
                "%s: the simulation diverged in frame %d: vertex %d is not finite, or beyond %g m; look "
                "for an extreme gravity, velocity or motion",
                cloth->place, world->clock.frame + 1, n - cloth->vertices.first, CS_FARTHEST / 2);
        }
    }
    return CS_OK;
}

/* Ticks share a frame's substeps as evenly as whole numbers allow. */
static int substeps_before_tick(const cs_clock *clock, int tick) {
    return (int)((int64_t)tick * clock->substeps / clock->ticks);
}

static cs_status take_tick(cs_world *world, int index, double *mark, cs_error *error) {
    const cs_clock *clock = &world->clock;
    cs_tick *tick = &world->state.tick;
    const int first = substeps_before_tick(clock, index), end = substeps_before_tick(clock, index + 1);
    const double frame_start = cs_frame_time(world, clock->frame);
    tick->substeps = end - first;
    cs_pins_aim(world, frame_start + end * clock->h);
    cs_obstacles_pose(world, frame_start + first * clock->h, tick->substeps);
    charge(&world->timing.script_ms, mark);

    cs_cpu_tick(&world->cpu);
    tick->first_substep += tick->substeps;
    charge(&world->timing.substeps_ms, mark);

    if ((clock->ticks - 1 - index) % TICKS_BETWEEN_FOLDS == 0) {
        cs_cpu_fold(&world->cpu);
        charge(&world->timing.fold_ms, mark);
        return check_finite(world, error);
    }
    return CS_OK;
}

static cs_status take_frame(cs_world *world, cs_error *error) {
    const double start = cs_milliseconds();
    double mark = start;
    world->timing = (cs_timing){0};
    for (int tick = 0; tick < world->clock.ticks; tick++) {
        CS_TRY(take_tick(world, tick, &mark, error));
    }
    world->clock.frame++;
    world->timing.solve_ms = cs_milliseconds() - start;
    return CS_OK;
}

cs_status cs_world_step(cs_world *world, cs_error *error) {
    if (world->status == CS_OK) {
        const cs_environment callers = cs_environment_enter();
        world->status = take_frame(world, &world->failure);
        cs_environment_leave(&callers);
    }
    return world->status == CS_OK ? CS_OK : cs_fail(error, world->status, "%s", world->failure.message);
}

bool cs_world_finished(const cs_world *world) {
    return world->clock.frame >= world->def->frames;
}

const cs_frame *cs_world_frame(cs_world *world) {
    cs_frame *frame = &world->snapshot.frame;
    if (world->status == CS_OK && frame->number != world->clock.frame) {
        const cs_environment callers = cs_environment_enter();
        double mark = cs_milliseconds();
        cs_snapshot_take(world);
        frame->timing = world->timing;
        charge(&frame->timing.measure_ms, &mark);
        cs_environment_leave(&callers);
    }
    return frame;
}

const char *cs_world_warning(const cs_world *world, int index) {
    return index >= 0 && index < world->warnings.count ? world->warnings.messages[index] : NULL;
}

void cs_world_destroy(cs_world *world) {
    if (world) {
        cs_cpu_stop(&world->cpu);
        cs_scene_destroy(world->scene);
        cs_arena_release(&world->arena);
        free(world);
    }
}
