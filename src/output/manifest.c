#include "output/manifest.h"

#include "base/file.h"
#include "output/files.h"
#include "scene/json_text.h"
#include "sim/world.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cs_frame_name cs_name_frame(int frame, const char *extension) {
    cs_frame_name name;
    snprintf(name.text, sizeof name.text, "frame_%04d.%.16s", frame, extension);
    return name;
}

int cs_frame_in_name(const char *name) {
    const char *digits = strchr(name, '_');
    const long frame = digits ? strtol(digits + 1, NULL, 10) : -1;
    const bool is_ours = frame >= 0 && frame <= INT32_MAX &&
                         strcmp(name, cs_name_frame((int)frame, cs_path_extension(name)).text) == 0;
    return is_ours ? (int)frame : -1;
}

/* ---- Writing ---- */

static bool add_number(cJSON *object, const char *key, double value) {
    return cs_json_add(object, key, cs_json_number(value));
}

static bool add_written(cJSON *manifest, cs_written written) {
    cJSON *object = cJSON_AddObjectToObject(manifest, "written"),
          *formats = cJSON_AddArrayToObject(object, "formats");
    bool added = formats != NULL;
    for (int f = 0; f < CS_FORMAT_COUNT; f++) {
        added = added && (!(written.formats >> f & 1) ||
                          cs_json_add(formats, NULL, cJSON_CreateString(cs_format_names[f])));
    }
    return added && add_number(object, "every", written.every) &&
           add_number(object, "last_frame", written.last_frame) &&
           cJSON_AddBoolToObject(object, CS_BALLS_FOLDER, written.has_balls) &&
           cJSON_AddBoolToObject(object, "probes", written.has_probes);
}

static bool add_cloths(cJSON *manifest, const cs_frame *frame) {
    cJSON *cloths = cJSON_AddArrayToObject(manifest, "cloths");
    bool added = cloths != NULL;
    for (const cs_cloth_info *info = frame->cloths; added && info < frame->cloths + frame->cloth_count;
         info++) {
        cJSON *cloth = cJSON_CreateObject();
        added = cs_json_add(cloths, NULL, cloth) && cJSON_AddStringToObject(cloth, "name", info->name) &&
                add_number(cloth, "first_vertex", info->first_vertex) &&
                add_number(cloth, "vertices", info->vertices) &&
                add_number(cloth, "triangles", info->triangles) &&
                add_number(cloth, "added_mass", info->added_mass);
    }
    return added;
}

/* Without the scene's path in front, so that the file is the same wherever the run was started from. */
static bool add_warnings(cJSON *manifest, const cs_world *world) {
    cJSON *warnings = cJSON_AddArrayToObject(manifest, "warnings");
    const char *scene = world->scene->path;
    const size_t folder = (size_t)(cs_path_name(scene) - scene);
    bool added = warnings != NULL;
    for (int i = 0; added && cs_world_warning(world, i); i++) {
        const char *text = cs_world_warning(world, i);
        added = cs_json_add(warnings, NULL,
                            cJSON_CreateString(text + (strncmp(text, scene, folder) == 0 ? folder : 0)));
    }
    return added;
}

void cs_encode_manifest(cs_world *world, cs_run_status status, int frames_done, cs_written written,
                        cs_buffer *out) {
    static const char *const status_names[] = {[CS_RUN_RUNNING] = "running",
                                               [CS_RUN_COMPLETE] = "complete",
                                               [CS_RUN_INTERRUPTED] = "interrupted",
                                               [CS_RUN_FAILED] = "failed",
                                               [CS_RUN_AT_REST] = "at_rest"};
    cJSON *manifest = cJSON_CreateObject();
    const bool complete = add_number(manifest, "format_version", CS_FORMAT_VERSION) &&
                          add_number(manifest, "solver_version", CS_SOLVER_VERSION) &&
                          cJSON_AddStringToObject(manifest, "status", status_names[status]) &&
                          add_number(manifest, "frames", frames_done) && add_warnings(manifest, world) &&
                          add_written(manifest, written) && add_cloths(manifest, cs_world_frame(world)) &&
                          cs_json_add(manifest, "scene", cs_description_to_json(&world->scene->description));
    char *text = complete ? cJSON_Print(manifest) : NULL;
    if (text) {
        cs_buffer_print(out, "%s\n", text);
    }
    out->arena->failed |= !text;
    cJSON_free(text);
    cJSON_Delete(manifest);
}

/* ---- Clearing away ---- */

static bool read_written(const cJSON *manifest, cs_written *out) {
    const cJSON *written = cJSON_GetObjectItem(manifest, "written"),
                *formats = cJSON_GetObjectItem(written, "formats");
    const double every = cJSON_GetNumberValue(cJSON_GetObjectItem(written, "every"));
    const double last_frame = cJSON_GetNumberValue(cJSON_GetObjectItem(written, "last_frame"));
    *out = (cs_written){0, (int)cs_clamp(every, 1, INT32_MAX), (int)cs_clamp(last_frame, -1, INT32_MAX),
                        cJSON_IsTrue(cJSON_GetObjectItem(written, CS_BALLS_FOLDER)),
                        cJSON_IsTrue(cJSON_GetObjectItem(written, "probes"))};
    for (const cJSON *name = formats ? formats->child : NULL; name; name = name->next) {
        for (int f = 0; f < CS_FORMAT_COUNT; f++) {
            out->formats |=
                (unsigned)(cJSON_IsString(name) && strcmp(name->valuestring, cs_format_names[f]) == 0) << f;
        }
    }
    return cJSON_HasObjectItem(manifest, "solver_version") && written;
}

static cs_status remove_file(const char *folder, const char *name, cs_error *error) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (unlink(path) != 0 && errno != ENOENT) {
        return cs_fail(error, CS_WRITE_FAILED, "%s: cannot remove this file of an earlier run: %s", path,
                       strerror(errno));
    }
    return CS_OK;
}

static cs_status remove_frames(const char *path, const char *extension, cs_written written, cs_error *error) {
    DIR *folder = opendir(path);
    if (!folder) {
        return CS_OK;
    }
    cs_status status = remove_file(path, CS_UNFINISHED_FILE, error);
    for (const struct dirent *entry; status == CS_OK && (entry = readdir(folder));) {
        const int frame = cs_frame_in_name(entry->d_name);
        if (frame >= 0 && cs_is_written(written, frame) &&
            strcmp(cs_path_extension(entry->d_name), extension) == 0) {
            status = remove_file(path, entry->d_name, error);
        }
    }
    closedir(folder);
    rmdir(path); /* fails, as it should, if someone else's files are in it */
    return status;
}

static cs_status remove_run(cs_arena *scratch, const char *folder, cs_error *error) {
    const char *path = cs_arena_format(scratch, "%s/" CS_MANIFEST_FILE, folder);
    if (!path || access(path, F_OK) != 0) {
        return path ? CS_OK : cs_out_of_memory(error);
    }
    cs_bytes text;
    CS_TRY(cs_file_read(scratch, path, &text, error));
    cJSON *manifest = cJSON_Parse(text.data);
    cs_written written;
    const bool is_ours = read_written(manifest, &written);
    cJSON_Delete(manifest);
    if (!is_ours) {
        return cs_refuse(
            error,
            "%s: is not the record of a run, and would be replaced; move it, or write to another folder",
            path);
    }
    for (int f = 0; f < CS_FORMAT_COUNT; f++) {
        if (written.formats >> f & 1) {
            const char *frames = cs_arena_format(scratch, "%s/%s", folder, cs_format_names[f]);
            CS_TRY(frames ? remove_frames(frames, cs_format_names[f], written, error)
                          : cs_out_of_memory(error));
        }
    }
    if (written.has_balls) {
        const char *frames = cs_arena_format(scratch, "%s/" CS_BALLS_FOLDER, folder);
        CS_TRY(frames ? remove_frames(frames, "ply", written, error) : cs_out_of_memory(error));
    }
    CS_TRY(written.has_probes ? remove_file(folder, CS_PROBES_FILE, error) : CS_OK);
    return written.formats >> CS_FORMAT_OBJ & 1 ? remove_file(folder, CS_FINAL_FILE, error) : CS_OK;
}

cs_status cs_remove_earlier_run(const char *folder, cs_error *error) {
    cs_arena scratch = {0};
    const cs_status status = remove_run(&scratch, folder, error);
    cs_arena_release(&scratch);
    return status;
}
