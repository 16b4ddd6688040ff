/* A loaded scene, and the ways between its JSON and its description. */
#ifndef CS_SCENE_SCENE_H
#define CS_SCENE_SCENE_H

#include "base/arena.h"
#include "scene/fields.h"

struct cs_scene {
    cs_description description;
    const char *path;
    cJSON *json; /* as typed, with the overrides applied */
    cs_arena arena;
};

cs_status cs_scene_copy(const cs_scene *scene, cs_scene **out, cs_error *error);

/* As cs_scene_parse(), from a tree. */
cs_status cs_scene_from_json(const cJSON *json, const char *path, const char *const *overrides,
                             int override_count, cs_scene **out, cs_error *error);

/* Reads the value of any field into zeroed memory. A message begins with `place`, the value's path, or with
 * the path of the part at fault. */
cs_status cs_field_read(cs_arena *arena, const cs_field *field, const cJSON *json, const char *place,
                        void *target, cs_error *error);

/* The JSON that stands for a key that `object` leaves out; *out is NULL if the field has no default. */
cs_status cs_field_default(const cs_object_type *type, const cs_field *field, const cJSON *object,
                           cJSON **out, cs_error *error);

/* Applies "PATH=VALUE" to a scene's JSON. */
cs_status cs_scene_override(cJSON *scene, const char *assignment, cs_error *error);

/* The description as a scene, with every default filled in. NULL when out of memory. */
cJSON *cs_description_to_json(const cs_description *description);

#endif
