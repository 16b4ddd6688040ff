/* The world's life: creation, the step, and reading it. */
#include "sim/world.h"

#include "base/environment.h"

#include <stdlib.h>

cs_options cs_options_default(void) {
    return (cs_options){.threads = 0, .simd = NULL};
}

static cs_status build(cs_world *world, const cs_scene *scene, cs_options options, cs_error *error) {
    CS_TRY(cs_scene_copy(scene, &world->scene, error));
    CS_TRY(cs_scene_copy(scene, &world->live, error));
    world->def = &world->live->description;
    world->given_camera = world->def->camera;
    CS_TRY(cs_world_assemble(world, options, error));
    world->fingerprint = cs_take_fingerprint(world);
    cs_check_expectations(world);
    return world->arena.failed ? cs_out_of_memory(error) : CS_OK;
}

static cs_status keep_if_ok(cs_status status, cs_world **world) {
    if (status != CS_OK) {
        cs_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

cs_status cs_world_prepare(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error) {
    cs_world *world = *out = calloc(1, sizeof *world);
    if (!world) {
        return cs_out_of_memory(error);
    }
    world->options = (cs_options){.threads = options.threads};
    world->warnings.arena = world->unmet.arena = &world->arena;
    const cs_environment callers = cs_environment_enter();
    const cs_status status = build(world, scene, options, error);
    cs_environment_leave(&callers);
    return keep_if_ok(status, out);
}

cs_status cs_world_create(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error) {
    cs_status status = cs_world_prepare(scene, options, out, error);
    while (status == CS_OK && (*out)->clock.frame < 0) {
        status = cs_world_step(*out, error);
    }
    return keep_if_ok(status, out);
}

/* After a preroll the camera frames the cloth as it now lies, unless some event has aimed through it. */
static cs_status step(cs_world *world, cs_error *error) {
    CS_TRY(cs_world_take_frame(world, error));
    if (!cs_snapshot_make_room(world)) {
        return cs_out_of_memory(error);
    }
    if (world->clock.frame == 0 && !world->timeline.has_used_camera) {
        world->timing = (cs_timing){0};
        cs_world_frame(world);
        cs_camera_frame_scene(world);
    }
    cs_check_expectations(world);
    return world->arena.failed ? cs_out_of_memory(error) : CS_OK;
}

cs_status cs_world_step(cs_world *world, cs_error *error) {
    if (world->status == CS_OK) {
        const cs_environment callers = cs_environment_enter();
        world->status = step(world, &world->failure);
        cs_environment_leave(&callers);
    }
    return world->status == CS_OK ? CS_OK : cs_fail(error, world->status, "%s", world->failure.message);
}

bool cs_world_at_rest(const cs_world *world) {
    return world->timeline.is_at_rest;
}

bool cs_world_finished(const cs_world *world) {
    return world->clock.frame >= world->def->frames || cs_world_at_rest(world);
}

const cs_frame *cs_world_frame(cs_world *world) {
    cs_frame *frame = &world->snapshot.frame;
    if (world->status == CS_OK && frame->number != world->clock.frame) {
        const cs_environment callers = cs_environment_enter();
        double mark = cs_milliseconds();
        cs_snapshot_take(world);
        frame->timing = world->timing;
        cs_charge(&frame->timing.measure_ms, &mark);
        cs_environment_leave(&callers);
    }
    return frame;
}

/* The factors are fitted to the peak resident memory of runs. */
size_t cs_world_memory(const cs_world *world) {
    const size_t program = 4 << 20, vertices = (size_t)world->surface.vertex_count;
    const cs_description *scene = world->def;
    size_t bytes = program + cs_arena_size(&world->arena) / 10 * 7;
    for (int i = 0; i < CS_CHUNKS; i++) {
        bytes += 2 * cs_arena_size(&world->contact.chunks[i].arena);
    }
    if (scene->output.formats & (CS_SHADED_FORMATS | CS_SURVEY_FORMATS)) {
        bytes +=
            4 * program + 12 * (size_t)scene->render.size[0] * (size_t)scene->render.size[1] + 400 * vertices;
    }
    return bytes + (scene->output.formats ? 150 * vertices : 0);
}

const char *cs_world_warning(const cs_world *world, int index) {
    return index >= 0 && index < world->warnings.count ? world->warnings.messages[index] : NULL;
}

const char *cs_world_unmet(const cs_world *world, int index) {
    return index >= 0 && index < world->unmet.count ? world->unmet.messages[index] : NULL;
}

void cs_world_destroy(cs_world *world) {
    if (world) {
        cs_device_destroy(world->device);
        cs_contact_stop(&world->contact);
        cs_cpu_stop(&world->cpu);
        cs_scene_destroy(world->scene);
        cs_scene_destroy(world->live);
        cs_arena_release(&world->arena);
        free(world);
    }
}
