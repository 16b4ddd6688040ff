/* From JSON to a description, by the table of fields: the objects and lists. */
#include "base/text.h"
#include "scene/scene.h"
#include "scene/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FIELDS = 64, MAX_NAME_BYTES = 200 };

typedef struct {
    char text[320];
} path;

static path path_to_key(const char *place, const char *key) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%.240s%s%.60s", place, *place ? "." : "", key);
    return joined;
}

static cs_status placed(cs_status status, const char *place, cs_error *error) {
    if (status != CS_OK && *place) {
        cs_error_prefix(error, "%s", place);
    }
    return status;
}

/* null is the same as leaving the key out. */
static const cJSON *given(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItem(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

cs_status cs_field_default(const cs_object_type *type, const cs_field *field, const cJSON *object,
                           cJSON **out, cs_error *error) {
    *out = NULL;
    const char *text = field->fallback ? field->fallback : type->defaults ? type->defaults(object) : NULL;
    if (!text) {
        return CS_OK;
    }
    cJSON *parsed = cJSON_Parse(text);
    if (!parsed) {
        return cs_out_of_memory(error);
    }
    if (field->fallback) {
        *out = parsed;
    } else {
        *out = cJSON_DetachItemFromObject(parsed, field->name);
        cJSON_Delete(parsed);
    }
    return CS_OK;
}

static cs_status read_member(cs_arena *arena, const cs_object_type *type, const cs_field *field,
                             const cJSON *json, const char *place, char *object, cs_error *error) {
    const path here = path_to_key(place, field->name);
    const cJSON *value = given(json, field->name);
    if (!value && field->flags & CS_REQUIRED) {
        return cs_refuse(error, "%s: missing; expected %s", here.text, cs_field_expectation(field).text);
    }
    cJSON *fallback = NULL;
    if (!value) {
        CS_TRY(cs_field_default(type, field, json, &fallback, error));
    }
    const cs_status status =
        cs_field_read(arena, field, value ? value : fallback, here.text, object + field->offset, error);
    cJSON_Delete(fallback);
    return status;
}

static cs_status refuse_unknown_keys(const cs_object_type *type, const cJSON *json, const char *place,
                                     cs_error *error) {
    bool seen[MAX_FIELDS] = {false};
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        if (strcmp(item->string, "$schema") == 0) {
            continue;
        }
        const cs_field *field = cs_field_find(type, item->string, 0, error);
        if (!field) {
            return placed(CS_INVALID_INPUT, path_to_key(place, item->string).text, error);
        }
        if (seen[field - type->fields]) {
            return cs_refuse(error, "%s: repeated key", path_to_key(place, item->string).text);
        }
        seen[field - type->fields] = true;
    }
    return CS_OK;
}

/* Stores the object's variant, and gives the word that chose it; NULL if the type has no variants. */
static cs_status choose_variant(cs_arena *arena, const cs_object_type *type, const cJSON *json,
                                const char *place, char *object, const char **word, cs_error *error) {
    cs_suggestion choices = {.typed = ""};
    *word = NULL;
    for (const cs_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->flags & CS_TYPE_TAG) {
            CS_TRY(read_member(arena, type, field, json, place, object, error));
            *word = field->keywords[cs_object_variant(type, object)];
        } else if (field->flags & CS_CHOICE && !given(json, field->name)) {
            cs_suggestion_offer(&choices, field->name);
        } else if (field->flags & CS_CHOICE) {
            if (*word) {
                return cs_refuse(error, "%s: has both \"%s\" and \"%s\"; give one", place, *word,
                                 field->name);
            }
            const int variant = __builtin_ctz(field->variants);
            memcpy(object + type->variant_offset, &variant, sizeof variant);
            *word = field->name;
        }
    }
    if (!*word && choices.known[0]) {
        return cs_refuse(error, "%s: needs one of the keys %s", place, choices.known);
    }
    return CS_OK;
}

static cs_status read_members(cs_arena *arena, const cs_object_type *type, const cJSON *json,
                              const char *place, char *object, cs_error *error) {
    const char *variant_word;
    CS_TRY(refuse_unknown_keys(type, json, place, error));
    CS_TRY(choose_variant(arena, type, json, place, object, &variant_word, error));
    const int variant = cs_object_variant(type, object);
    for (const cs_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (cs_field_applies(field, variant)) {
            CS_TRY(read_member(arena, type, field, json, place, object, error));
        } else if (given(json, field->name) &&
                   !cs_field_applies(cs_field_find(type, field->name, variant, error), variant)) {
            return cs_refuse(error, "%s: this key does not go with \"%s\"",
                             path_to_key(place, field->name).text, variant_word);
        }
    }
    return type->check ? type->check(object, place, error) : CS_OK;
}

static cs_status read_object(cs_arena *arena, const cs_field *field, const cJSON *json, const char *place,
                             char *object, cs_error *error) {
    if (cs_is_field_word(field, json)) {
        return CS_OK;
    }
    if (json && cJSON_IsString(json) && field->object->shorthand) {
        cJSON *longhand = cJSON_CreateObject();
        const cs_status status =
            cJSON_AddStringToObject(longhand, field->object->shorthand, json->valuestring)
                ? read_members(arena, field->object, longhand, place, object, error)
                : cs_out_of_memory(error);
        cJSON_Delete(longhand);
        return status;
    }
    if (json && !cJSON_IsObject(json)) {
        return placed(cs_value_refuse(field, json, error), place, error);
    }
    return read_members(arena, field->object, json, place, object, error);
}

static int compare_names(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

/* A name may stand for an index in a path, and is written on a line of an OBJ file. */
static bool is_valid_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '.') {
            return false;
        }
    }
    const char *digits = name + (*name == '-' || *name == '+');
    return strlen(name) <= MAX_NAME_BYTES &&
           (*digits == '\0' || digits[strspn(digits, "0123456789")] != '\0');
}

static cs_status check_names(cs_arena *arena, cs_any_list list, size_t size, const char *place,
                             cs_error *error) {
    const char **names = cs_new(arena, const char *, list.count);
    if (!names) {
        return cs_out_of_memory(error);
    }
    size_t count = 0;
    for (int i = 0; i < list.count; i++) {
        memcpy(&names[count], list.items + (size_t)i * size, sizeof *names);
        if (names[count] && !is_valid_name(names[count++])) {
            return cs_refuse(error,
                             "%s[%d].name: expected one line of at most %d bytes, with no dot, that is not a "
                             "number, got \"%.60s\"",
                             place, i, MAX_NAME_BYTES, names[count - 1]);
        }
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&names[i - 1], &names[i]) == 0) {
            return cs_refuse(error,
                             "%s: two items have the name \"%s\"; letter case does not tell them apart",
                             place, names[i]);
        }
    }
    return CS_OK;
}

static cs_status read_list(cs_arena *arena, const cs_field *field, const cJSON *json, const char *place,
                           void *target, cs_error *error) {
    if (!cJSON_IsArray(json)) {
        return placed(cs_value_refuse(field, json, error), place, error);
    }
    const size_t size = field->object->size;
    cs_any_list list = {cs_arena_allocate(arena, cJSON_GetArraySize(json), size), 0};
    if (!list.items) {
        return cs_out_of_memory(error);
    }
    for (const cJSON *item = json->child; item; item = item->next, list.count++) {
        path here;
        snprintf(here.text, sizeof here.text, "%.300s[%d]", place, list.count);
        CS_TRY(read_object(arena, field, item, here.text, list.items + (size_t)list.count * size, error));
    }
    memcpy(target, &list, sizeof list);
    return check_names(arena, list, size, place, error);
}

cs_status cs_field_read(cs_arena *arena, const cs_field *field, const cJSON *json, const char *place,
                        void *target, cs_error *error) {
    if (!field->object) {
        return placed(cs_value_read(arena, field, json, target, error), place, error);
    }
    if (field->type == CS_FIELD_OBJECT) {
        return read_object(arena, field, json, place, target, error);
    }
    if (!json) {
        return CS_OK;
    }
    if (field->type == CS_FIELD_LIST) {
        return read_list(arena, field, json, place, target, error);
    }
    char *object = cs_arena_allocate(arena, 1, field->object->size);
    memcpy(target, &object, sizeof object);
    return object ? read_object(arena, field, json, place, object, error) : cs_out_of_memory(error);
}
