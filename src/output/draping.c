/* The scene that `drape` runs. */
#include "base/environment.h"
#include "base/json_text.h"
#include "model/model.h"
#include "output/folder.h"
#include "scene/lineage.h"

/* Skin holds cloth better than the default collider does. The damping stills a swinging hem in a second or
 * two, and `every` writes only the first frame and the last. */
static const char outline[] =
    "{\"frames\": 300, \"fps\": 30, \"solver\": {\"damping\": 4, \"stop_below\": 0.05},"
    " \"cloths\": [{\"name\": \"garment\", \"pattern\": {\"body\": \"body\"}}],"
    " \"colliders\": [{\"name\": \"body\", \"type\": \"mesh\", \"solid\": true, \"friction\": 0.8},"
    " {\"name\": \"floor\", \"type\": \"plane\"}],"
    " \"render\": {\"size\": [720, 900]},"
    " \"output\": {\"formats\": [\"obj\", \"portraits\"], \"every\": 1000000}}";

static cJSON *first_of(const cJSON *json, const char *list) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(json, list), 0);
}

/* Its paths are absolute, so that the scene can be saved anywhere. */
static cs_status describe(const char *pattern, const char *body, const char *path,
                          const char *const *overrides, int override_count, cs_scene **out, cs_error *error) {
    cJSON *json = cJSON_Parse(outline);
    const bool is_complete = cs_json_add(cJSON_GetObjectItem(first_of(json, "cloths"), "pattern"), "file",
                                         cJSON_CreateString(pattern)) &&
                             cs_json_add(first_of(json, "colliders"), "file", cJSON_CreateString(body));
    cs_scene *typed = NULL;
    cs_status status = is_complete
                           ? cs_scene_from_command(json, path, overrides, override_count, &typed, error)
                           : cs_out_of_memory(error);
    cJSON_Delete(json);
    CS_TRY(status);
    status =
        cs_move_cited_paths(&typed->arena, typed->json, cs_path_of("%s/", cs_path_resolved(".").text).text)
            ? cs_scene_copy(typed, out, error)
            : cs_out_of_memory(error);
    cs_scene_destroy(typed);
    return status;
}

static cs_status find_lowest_point(const cs_scene *scene, cs_vec3 up, double *out, cs_error *error) {
    cs_arena scratch = {0};
    cs_animated_mesh *meshes;
    const cs_status status = cs_collider_meshes_load(&scratch, scene, &meshes, NULL, error);
    *out = 0;
    for (int c = 0; status == CS_OK && c < 3 * meshes[0].mesh.triangle_count; c++) {
        const double height = cs_dot(meshes[0].mesh.positions[meshes[0].mesh.corners[c]], up);
        *out = c == 0 ? height : cs_min(*out, height);
    }
    cs_arena_release(&scratch);
    return status;
}

static bool add_unless_given(cJSON *object, const char *key, cs_vec3 v) {
    if (cJSON_HasObjectItem(object, key)) {
        return true;
    }
    cJSON *numbers = cJSON_AddArrayToObject(object, key);
    return cs_json_add(numbers, NULL, cs_json_number(v.x)) &&
           cs_json_add(numbers, NULL, cs_json_number(v.y)) && cs_json_add(numbers, NULL, cs_json_number(v.z));
}

/* Changes only the scene's JSON. The overrides may have taken the floor away, or placed it. */
static cs_status lay_floor(cs_scene *scene, cs_error *error) {
    const cs_description *def = &scene->description;
    if (def->colliders.count < 2 || def->colliders.items[1].type != CS_COLLIDER_PLANE) {
        return CS_OK;
    }
    cJSON *floor = cJSON_GetArrayItem(cJSON_GetObjectItem(scene->json, "colliders"), 1);
    const cs_vec3 up = cs_up_of(def);
    double height;
    CS_TRY(find_lowest_point(scene, up, &height, error));
    return add_unless_given(floor, "point", cs_scale(up, height)) && add_unless_given(floor, "normal", up)
               ? CS_OK
               : cs_out_of_memory(error);
}

/* From its text, so that the scene that runs has exactly the numbers of the one that is saved. */
static cs_status read_back(const cs_scene *scene, cs_scene **out, cs_error *error) {
    char *text = cJSON_Print(scene->json);
    const cs_status status =
        text ? cs_scene_parse(text, scene->path, NULL, 0, out, error) : cs_out_of_memory(error);
    cJSON_free(text);
    if (status == CS_OK) {
        (*out)->is_unsaved = true;
    }
    return status;
}

cs_status cs_scene_for_draping(const char *pattern, const char *body, const char *folder,
                               const char *const *overrides, int override_count, cs_scene **out,
                               cs_error *error) {
    const cs_environment callers = cs_environment_enter();
    cs_scene *floorless = *out = NULL;
    cs_status status = describe(pattern, body, cs_path_of("%s/" CS_SCENE_FILE, folder).text, overrides,
                                override_count, &floorless, error);
    if (status == CS_OK && (status = lay_floor(floorless, error)) == CS_OK) {
        status = read_back(floorless, out, error);
    }
    cs_scene_destroy(floorless);
    cs_environment_leave(&callers);
    return status;
}
