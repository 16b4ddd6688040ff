/* Writes a run's folder. */
#include "base/environment.h"
#include "output/files.h"
#include "output/formats.h"
#include "output/manifest.h"
#include "sim/world.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cs_encoder *const encoders[CS_FORMAT_COUNT] = {
    [CS_FORMAT_OBJ] = cs_encode_obj, [CS_FORMAT_PLY] = cs_encode_ply, [CS_FORMAT_PNG] = cs_encode_png};

typedef struct {
    char text[PATH_MAX + 128];
} path;

struct cs_recorder {
    cs_arena arena;
    cs_world *world;
    const char *folder;
    cs_renderer *renderer; /* NULL if no format needs pictures */
    cs_buffer buffer;
    cs_log metrics, timing, probes;
    cs_written planned;
    int last_recorded, last_with_files; /* frames; -1 for none */
};

static bool writes(const cs_recorder *r, int format) {
    return r->planned.formats >> format & 1;
}

static path path_of(const cs_recorder *r, const char *name, const char *name_within) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s%s%s", r->folder, name, name_within ? "/" : "",
             name_within ? name_within : "");
    return joined;
}

static cs_buffer *emptied_buffer(cs_recorder *r) {
    r->buffer.size = 0;
    return &r->buffer;
}

static cs_status write_manifest(cs_recorder *r, cs_run_status status, cs_error *error) {
    cs_written written = r->planned;
    if (status != CS_RUN_RUNNING) {
        written.last_frame = r->last_with_files;
    }
    cs_encode_manifest(r->world, status, cs_max_int(r->last_recorded, 0), written, emptied_buffer(r));
    return cs_write_whole_file(path_of(r, CS_MANIFEST_FILE, NULL).text, &r->buffer, error);
}

/* Its header is in the buffer. */
static cs_status open_log(cs_recorder *r, cs_log *log, const char *name, cs_error *error) {
    const char *kept = cs_arena_format(&r->arena, "%s", path_of(r, name, NULL).text);
    CS_TRY(kept ? cs_log_open(log, kept, error) : cs_out_of_memory(error));
    return cs_log_append(log, &r->buffer, error);
}

static cs_status open_logs(cs_recorder *r, cs_error *error) {
    cs_encode_metrics(NULL, emptied_buffer(r));
    CS_TRY(open_log(r, &r->metrics, CS_METRICS_FILE, error));
    cs_encode_timing(NULL, 0, 0, emptied_buffer(r));
    CS_TRY(open_log(r, &r->timing, CS_TIMING_FILE, error));
    cs_encode_probes(NULL, emptied_buffer(r));
    return r->planned.has_probes ? open_log(r, &r->probes, CS_PROBES_FILE, error) : CS_OK;
}

/* run.json goes first and says what may follow, so that the next run can clear up after this one is killed.
 */
static cs_status open_folder(cs_recorder *r, const char *folder, cs_error *error) {
    if (folder[0] == '\0' || strlen(folder) >= PATH_MAX) {
        return cs_refuse(error, "the output folder's name is empty, or longer than %d bytes", PATH_MAX - 1);
    }
    r->folder = cs_arena_format(&r->arena, "%s", folder);
    if (!r->folder) {
        return cs_out_of_memory(error);
    }
    if (writes(r, CS_FORMAT_PNG)) {
        CS_TRY(cs_renderer_create(r->world->def, r->world->figures, r->world->options.threads, &r->renderer,
                                  error));
    }
    CS_TRY(cs_make_folder(folder, error));
    CS_TRY(cs_remove_earlier_run(folder, error));
    CS_TRY(write_manifest(r, CS_RUN_RUNNING, error));
    for (int f = 0; f < CS_FORMAT_COUNT; f++) {
        if (writes(r, f)) {
            CS_TRY(cs_make_folder(path_of(r, cs_format_names[f], NULL).text, error));
        }
    }
    CS_TRY(r->planned.has_balls ? cs_make_folder(path_of(r, CS_BALLS_FOLDER, NULL).text, error) : CS_OK);
    return open_logs(r, error);
}

cs_status cs_recorder_create(cs_world *world, const char *folder, cs_recorder **out, cs_error *error) {
    *out = NULL;
    cs_recorder *r = malloc(sizeof *r);
    if (!r) {
        return cs_out_of_memory(error);
    }
    *r = (cs_recorder){.world = world,
                       .buffer.arena = &r->arena,
                       .metrics = CS_CLOSED_LOG,
                       .timing = CS_CLOSED_LOG,
                       .probes = CS_CLOSED_LOG,
                       .planned = {world->def->output.formats, world->def->output.every, world->def->frames,
                                   world->balls.count > 0, world->def->output.probes.count > 0},
                       .last_recorded = -1,
                       .last_with_files = -1};
    const cs_environment callers = cs_environment_enter();
    const cs_status status = open_folder(r, folder, error);
    cs_environment_leave(&callers);
    if (status != CS_OK) {
        cs_recorder_destroy(r);
        return status;
    }
    *out = r;
    return CS_OK;
}

static cs_status write_format(cs_recorder *r, const cs_frame_view *view, cs_encoder *encode, const char *to,
                              cs_error *error) {
    CS_TRY(encode(view, emptied_buffer(r), error));
    return cs_write_whole_file(to, &r->buffer, error);
}

static cs_status write_frame_files(cs_recorder *r, const cs_frame *frame, double *render_ms,
                                   cs_error *error) {
    cs_frame_view view = {.scene = r->world->def, .frame = frame};
    if (r->renderer) {
        const double start = cs_milliseconds();
        CS_TRY(cs_renderer_draw(r->renderer, frame, &view.picture, error));
        *render_ms = cs_milliseconds() - start;
    }
    r->last_with_files = frame->number;
    for (int f = 0; f < CS_FORMAT_COUNT; f++) {
        if (writes(r, f)) {
            const char *name = cs_format_names[f];
            CS_TRY(write_format(r, &view, encoders[f],
                                path_of(r, name, cs_name_frame(frame->number, name).text).text, error));
        }
    }
    const path balls = path_of(r, CS_BALLS_FOLDER, cs_name_frame(frame->number, "ply").text);
    return r->planned.has_balls ? write_format(r, &view, cs_encode_balls, balls.text, error) : CS_OK;
}

/* A frame's row comes after its files, so a reader that sees the row can open them. */
static cs_status write_frame(cs_recorder *r, cs_error *error) {
    const cs_frame *frame = cs_world_frame(r->world);
    if (frame->number < 0 || frame->number == r->last_recorded) {
        return CS_OK;
    }
    const double start = cs_milliseconds();
    double render_ms = 0;
    if (frame->number % r->planned.every == 0 || frame->number == r->planned.last_frame ||
        cs_world_at_rest(r->world)) {
        CS_TRY(write_frame_files(r, frame, &render_ms, error));
    }
    if (r->planned.has_probes) {
        cs_encode_probes(frame, emptied_buffer(r));
        CS_TRY(cs_log_append(&r->probes, &r->buffer, error));
    }
    cs_encode_metrics(frame, emptied_buffer(r));
    CS_TRY(cs_log_append(&r->metrics, &r->buffer, error));
    r->last_recorded = frame->number;
    cs_encode_timing(frame, cs_milliseconds() - start - render_ms, render_ms, emptied_buffer(r));
    return cs_log_append(&r->timing, &r->buffer, error);
}

cs_status cs_recorder_write(cs_recorder *recorder, cs_error *error) {
    const cs_environment callers = cs_environment_enter();
    const cs_status status = write_frame(recorder, error);
    cs_environment_leave(&callers);
    return status;
}

static cs_status write_last_files(cs_recorder *r, cs_error *error) {
    const cs_frame_view view = {.scene = r->world->def, .frame = cs_world_frame(r->world)};
    if (writes(r, CS_FORMAT_OBJ)) {
        CS_TRY(write_format(r, &view, cs_encode_obj, path_of(r, CS_FINAL_FILE, NULL).text, error));
    }
    CS_TRY(cs_log_close(&r->metrics, error));
    CS_TRY(cs_log_close(&r->probes, error));
    return cs_log_close(&r->timing, error);
}

cs_status cs_recorder_finish(cs_recorder *recorder, cs_run_status status, cs_error *error) {
    const cs_environment callers = cs_environment_enter();
    cs_status result = write_last_files(recorder, error);
    if (result == CS_OK) {
        result = write_manifest(recorder, status, error);
    } else {
        write_manifest(recorder, CS_RUN_FAILED, NULL);
    }
    cs_environment_leave(&callers);
    return result;
}

void cs_recorder_destroy(cs_recorder *recorder) {
    if (recorder) {
        cs_log_close(&recorder->metrics, NULL);
        cs_log_close(&recorder->probes, NULL);
        cs_log_close(&recorder->timing, NULL);
        cs_renderer_destroy(recorder->renderer);
        cs_arena_release(&recorder->arena);
        free(recorder);
    }
}
