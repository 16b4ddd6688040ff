/* A world is restored by building it from its scene again, and then reading what steps have changed. */
#include "backend/layout.h"
#include "base/environment.h"
#include "sim/world.h"

#include <stdlib.h>
#include <string.h>

/* Without the scene's folder in front, which may have another name by the time that they are read. */
static void archive_messages(cs_archive *a, cs_warnings *messages, const char *scene) {
    const size_t folder = (size_t)(cs_path_name(scene) - scene);
    cs_archive_length(a, messages->arena, &messages->messages, &messages->count, sizeof *messages->messages);
    for (int i = 0; i < messages->count; i++) {
        bool is_beside = a->out && strncmp(messages->messages[i], scene, folder) == 0;
        cs_bytes text = {a->out ? messages->messages[i] + (is_beside ? folder : 0) : NULL, 0};
        text.size = a->out ? strlen(text.data) : 0;
        cs_archive_value(a, is_beside);
        cs_archive_span(a, &text);
        if (!a->out && !a->failed) {
            messages->messages[i] = cs_arena_format(messages->arena, "%.*s%.*s", is_beside ? (int)folder : 0,
                                                    scene, (int)text.size, text.data);
        }
    }
}

static void archive_ramp(cs_archive *a, cs_settings settings, cs_ramp *ramp) {
    int index = 0, skipped = 0;
    while (a->out && !(settings.items[index].owner == ramp->setting.owner &&
                       settings.items[index].field == ramp->setting.field)) {
        index++;
    }
    skipped = a->out ? (int)((char *)ramp->setting.first - (char *)settings.items[index].first) : 0;
    cs_archive_value(a, index);
    cs_archive_value(a, skipped);
    if (cs_archive_within(a, index, 0, settings.count) &&
        cs_archive_within(a, skipped, 0, settings.items[index].count * (int)sizeof(double))) {
        ramp->setting.field = settings.items[index].field;
        ramp->setting.owner = settings.items[index].owner;
        ramp->setting.first = (char *)settings.items[index].first + skipped;
    }
    cs_archive_bytes(a, &ramp->setting.count, sizeof *ramp - offsetof(cs_ramp, setting.count));
    cs_archive_within(a, ramp->part, 0, CS_COUNT(ramp->setting.to));
}

static void archive_timeline(cs_archive *a, cs_world *world) {
    cs_timeline *timeline = &world->timeline;
    cs_arena scratch = {0};
    cs_settings settings = {0};
    cs_settings_list(&scratch, world->def, &settings);
    for (int i = 0; i < settings.count; i++) {
        cs_archive_bytes(a, settings.items[i].first,
                         (size_t)settings.items[i].count * cs_setting_stride(settings.items[i].field));
    }
    cs_archive_room(a, &world->arena, timeline->ramps);
    for (int i = 0; i < timeline->ramps.count && settings.items && !scratch.failed; i++) {
        archive_ramp(a, settings, &timeline->ramps.items[i]);
    }
    world->arena.failed |= scratch.failed;
    cs_arena_release(&scratch);
    cs_archive_value(a, timeline->next);
    cs_archive_within(a, timeline->next, 0, timeline->events.count + 1);
    cs_archive_value(a, timeline->has_used_camera);
    cs_archive_value(a, timeline->calm_since);
    cs_archive_value(a, timeline->is_at_rest);
    cs_archive_value(a, world->def->camera);
    world->scene->description.camera = world->def->camera;
}

static void archive_surface(cs_archive *a, cs_arena *arena, cs_surface *s) {
    void *const arrays[] = {
        &s->rest,         &s->cloth_of, &s->source,      &s->parent,      &s->node_of,    &s->slot_of,
        &s->node_at,      &s->mass,     &s->condition,   &s->fans.first,  &s->fans.next,  &s->corner_vertices,
        &s->corner_nodes, &s->around,   &s->edge_length, &s->corner_mass, &s->is_cracked, &s->is_gone,
        &s->is_opened,    &s->link_at,  &s->first_tie};
    for (int i = 0; i < CS_COUNT(arrays); i++) {
        cs_archive_allocation(a, arena, arrays[i]);
    }
    for (int c = 0; c < s->cloth_count; c++) {
        cs_archive_value(a, s->cloths[c].is_divisible);
    }
    cs_archive_value(a, s->vertex_count);
    cs_archive_within(a, s->vertex_count, s->input_count, INT32_MAX / 4);
    cs_archive_list(a, arena, s->links);
    cs_archive_list(a, arena, s->ties);
    cs_archive_value(a, s->changes);
}

/* Once the state has been read too. */
static void check_surface(cs_archive *a, const cs_surface *s, int slots) {
    const int count = s->vertex_count, corners = 3 * s->triangle_count;
    cs_archive_holds(a, s->rest, count);
    cs_archive_holds(a, s->mass, count);
    cs_archive_holds(a, s->condition, count);
    cs_archive_cites(a, s->cloth_of, count, 0, s->cloth_count);
    cs_archive_cites(a, s->source, count, 0, s->input_count);
    cs_archive_cites(a, s->parent, count > s->input_count ? count : 0, 0, count);
    cs_archive_cites(a, s->node_of, count, -1, count);
    cs_archive_cites(a, s->slot_of, count, 0, slots);
    cs_archive_cites(a, s->node_at, slots, 0, cs_max_int(count, 1));
    cs_archive_cites(a, s->fans.first, count, -1, corners);
    cs_archive_cites(a, s->fans.next, corners, -1, corners);
    cs_archive_cites(a, s->corner_vertices, corners, 0, count);
    cs_archive_cites(a, s->corner_nodes, corners, 0, count);
    cs_archive_cites(a, s->around, corners, -1, corners);
    cs_archive_cites(a, s->link_at, s->link_at ? corners : 0, -1, s->links.count);
    cs_archive_cites(a, s->first_tie, s->first_tie ? s->input_count : 0, -1, s->ties.count);
    for (int i = 0; !a->failed && i < s->links.count; i++) {
        cs_archive_indices(a, s->links.items[i].nodes, 2, 1, -1, count);
    }
}

/* A pin's perches lie in one array, which starts at its first grip's. */
static void archive_grips(cs_archive *a, cs_world *world, cs_grips *grips) {
    const cs_perch *perches = grips->count > 0 ? grips->items[0].perch : NULL;
    cs_archive_room(a, &world->arena, *grips);
    for (int i = 0; i < grips->count; i++) {
        cs_grip *grip = &grips->items[i];
        int perch = perches && a->out ? (int)(grip->perch - perches) : 0;
        cs_archive_value(a, grip->node);
        cs_archive_value(a, grip->weight);
        cs_archive_value(a, grip->home);
        cs_archive_value(a, perch);
        cs_archive_within(a, grip->node, 0, world->surface.vertex_count);
        grip->perch = perches && cs_archive_holds(a, perches, perch + (int64_t)1) && perch >= 0
                          ? perches + perch
                          : NULL;
    }
}

static void archive_holds(cs_archive *a, cs_world *world) {
    cs_holds *holds = &world->holds;
    for (int i = 0; i < holds->pins.count; i++) {
        archive_grips(a, world, &holds->pins.items[i].grips);
        cs_archive_value(a, holds->pins.items[i].has_let_go);
    }
    cs_archive_room(a, &world->arena, holds->grabs);
    for (int i = 0; i < holds->grabs.count; i++) {
        cs_grab *grab = &holds->grabs.items[i];
        archive_grips(a, world, &grab->grips);
        cs_archive_bytes(a, &grab->middle, sizeof *grab - offsetof(cs_grab, middle));
        const bool is_scripted = grab->event != -1 &&
                                 cs_archive_within(a, grab->event, 0, world->def->events.count) &&
                                 cs_archive_expect(a, world->snapshot.hand_of[grab->event] >= 0);
        grab->motion = is_scripted ? world->def->events.items[grab->event].motion : NULL;
    }
    cs_archive_list(a, &world->arena, holds->active_grabs);
    cs_archive_indices(a, holds->active_grabs.items, holds->active_grabs.count, 1, 0, holds->grabs.count);
    cs_archive_value(a, holds->goals_are_stale);
    cs_archive_array(a, &world->arena, world->tethers.ways);
    cs_archive_list(a, &world->arena, world->tethers.changed);
    cs_archive_value(a, world->tethers.next_update);
}

static void archive_harm(cs_archive *a, cs_world *world) {
    cs_arena *arena = &world->arena;
    cs_archive_list(a, arena, world->parting.loosened);
    cs_archive_array(a, arena, world->parting.rips);
    cs_archive_room(a, arena, world->blades.moving);
    for (int i = 0; i < world->blades.moving.count; i++) {
        cs_archive_bytes(a, &world->blades.moving.items[i], offsetof(cs_blade, side));
        cs_archive_array(a, arena, world->blades.moving.items[i].side);
    }
    cs_archive_value(a, world->fire.due.count);
    cs_archive_array(a, arena, world->fire.due.entries);
    cs_archive_holds(a, world->fire.due.entries, world->fire.due.count);
    for (int i = 0; i < world->state.chamber_count; i++) {
        cs_archive_value(a, world->vessels[i].is_open);
    }
}

cs_status cs_world_archive(cs_world *world, cs_archive *a, cs_error *error) {
    cs_arena *arena = &world->arena;
    if (world->status != CS_OK) {
        return cs_fail(error, world->status, "%s", world->failure.message);
    }
    int saved_by = CS_SOLVER_VERSION;
    cs_fingerprint fingerprint = world->fingerprint;
    cs_archive_value(a, saved_by);
    cs_archive_value(a, fingerprint);
    CS_TRY(cs_match_fingerprint(world, fingerprint, error));
    cs_archive_value(a, world->clock);
    archive_messages(a, &world->warnings, world->scene->path);
    archive_messages(a, &world->unmet, world->scene->path);
    cs_archive_value(a, world->unmet_columns);
    archive_timeline(a, world);
    archive_surface(a, arena, &world->surface);
    archive_holds(a, world);
    archive_harm(a, world);
    cs_archive_array(a, arena, world->limits);
    cs_archive_array(a, arena, world->eddies);
    cs_archive_value(a, world->touching);
    cs_state_archive(&world->state, a);
    if (!a->failed) {
        check_surface(a, &world->surface, world->state.block_count * CS_BATCH);
        cs_contact_archive(&world->contact, a);
    }
    if (arena->failed || (a->out ? a->out->arena->failed : !a->failed && !cs_snapshot_make_room(world))) {
        return cs_out_of_memory(error);
    }
    CS_TRY(cs_device_status(world->device, error));
    if (a->failed) {
        return cs_refuse(error, "does not hold what its format says");
    }
    if (!a->out) {
        if (saved_by != CS_SOLVER_VERSION) {
            cs_warn(&world->warnings,
                    "%s: solver_version %d goes on from frame %d of version %d, so the results are those of "
                    "neither alone",
                    world->scene->path, CS_SOLVER_VERSION, world->clock.frame, saved_by);
        }
        world->snapshot.changes = -1;
        cs_snapshot_take(world);
    }
    return CS_OK;
}

cs_status cs_world_save(cs_world *world, void **bytes, size_t *size, cs_error *error) {
    cs_arena scratch = {0};
    cs_buffer buffer = {.arena = &scratch};
    cs_archive archive = cs_archive_begin(&buffer, "world", CS_CHECKPOINT_VERSION);
    cs_status status = cs_world_archive(world, &archive, error);
    cs_archive_seal(&archive);
    *bytes = status == CS_OK && !scratch.failed ? malloc(buffer.size) : NULL;
    *size = *bytes ? buffer.size : 0;
    if (*bytes) {
        memcpy(*bytes, buffer.data, buffer.size);
    } else if (status == CS_OK) {
        status = cs_out_of_memory(error);
    }
    cs_arena_release(&scratch);
    return status;
}

cs_status cs_world_restore(const cs_scene *scene, cs_options options, const void *bytes, size_t size,
                           cs_world **out, cs_error *error) {
    CS_TRY(cs_world_prepare(scene, options, out, error));
    const cs_environment callers = cs_environment_enter();
    cs_archive archive;
    cs_status status =
        cs_archive_open((cs_bytes){(char *)bytes, size}, "world", CS_CHECKPOINT_VERSION, &archive, error);
    status = status == CS_OK ? cs_world_archive(*out, &archive, error) : status;
    cs_environment_leave(&callers);
    if (status != CS_OK) {
        cs_error_prefix(error, "the saved world");
        cs_world_destroy(*out);
        *out = NULL;
    }
    return status;
}
