#include "scene/scene.h"

#include "base/environment.h"
#include "base/file.h"
#include "scene/json_text.h"

#include <stdlib.h>

/* Checked before anything else, since a newer format has keys that would only be called unknown. */
static cs_status check_version(const cJSON *json, cs_error *error) {
    const cJSON *version = cJSON_GetObjectItem(json, "version");
    if (cJSON_IsNumber(version) && version->valuedouble > CS_SCENE_VERSION) {
        return cs_refuse(error, "version: the scene is in format %g, and clothsim %s reads up to %d",
                         version->valuedouble, CS_VERSION, CS_SCENE_VERSION);
    }
    return CS_OK;
}

static cs_status describe(cs_scene *scene, const char *const *overrides, int override_count,
                          cs_error *error) {
    if (!cJSON_IsObject(scene->json)) {
        return cs_refuse(error, "expected one object, such as {\"cloths\": [{\"grid\": {}}]}");
    }
    for (int i = 0; i < override_count; i++) {
        CS_TRY(cs_scene_override(scene->json, overrides[i], error));
    }
    CS_TRY(check_version(scene->json, error));
    return cs_field_read(&scene->arena, &cs_scene_field, scene->json, "", &scene->description, error);
}

/* Where a scene's JSON comes from: a tree to copy, or else text, or else the file at `path`. */
typedef struct {
    const char *path, *text;
    const cJSON *json;
} source;

static cs_status read_json(cs_arena *scratch, source from, cJSON **out, cs_error *error) {
    if (from.json) {
        *out = cJSON_Duplicate(from.json, true);
        return *out ? CS_OK : cs_out_of_memory(error);
    }
    cs_bytes text = {0};
    if (from.text) {
        text.data = cs_arena_format(scratch, "%s", from.text);
    } else {
        CS_TRY(cs_file_read_text(scratch, from.path, &text, error));
    }
    return text.data ? cs_json_parse(text.data, from.path, out, error) : cs_out_of_memory(error);
}

static cs_status create(source from, const char *const *overrides, int override_count, cs_scene **out,
                        cs_error *error) {
    *out = NULL;
    cs_scene *scene = calloc(1, sizeof *scene);
    if (!scene || !(scene->path = cs_arena_format(&scene->arena, "%s", from.path))) {
        cs_scene_destroy(scene);
        return cs_out_of_memory(error);
    }
    const cs_environment callers = cs_environment_enter();
    cs_arena scratch = {0};
    cs_status status = read_json(&scratch, from, &scene->json, error);
    cs_arena_release(&scratch);
    if (status == CS_OK && (status = describe(scene, overrides, override_count, error)) != CS_OK) {
        cs_error_prefix(error, "%s", from.path);
    }
    cs_environment_leave(&callers);
    if (status != CS_OK) {
        cs_scene_destroy(scene);
        return status;
    }
    *out = scene;
    return CS_OK;
}

cs_status cs_scene_load(const char *path, const char *const *overrides, int override_count, cs_scene **out,
                        cs_error *error) {
    return create((source){.path = path}, overrides, override_count, out, error);
}

cs_status cs_scene_parse(const char *text, const char *path, const char *const *overrides, int override_count,
                         cs_scene **out, cs_error *error) {
    return create((source){.path = path, .text = text}, overrides, override_count, out, error);
}

cs_status cs_scene_from_json(const cJSON *json, const char *path, const char *const *overrides,
                             int override_count, cs_scene **out, cs_error *error) {
    return create((source){.path = path, .json = json}, overrides, override_count, out, error);
}

cs_status cs_scene_copy(const cs_scene *scene, cs_scene **out, cs_error *error) {
    return create((source){.path = scene->path, .json = scene->json}, NULL, 0, out, error);
}

int cs_scene_frames(const cs_scene *scene) {
    return scene->description.frames;
}

void cs_scene_destroy(cs_scene *scene) {
    if (scene) {
        cJSON_Delete(scene->json);
        cs_arena_release(&scene->arena);
        free(scene);
    }
}
