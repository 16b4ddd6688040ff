/* A live number or vector of a description, and the value that a `set` takes it to. */
#ifndef CS_SCENE_SETTING_H
#define CS_SCENE_SETTING_H

#include "scene/fields.h"

typedef struct {
    const cs_field *field;
    void *owner; /* the object that has the field */
    void *first; /* the first number to change */
    int count;   /* at most 3 */
    double to[3];
} cs_setting;

/* Follows a path like those of --set, and validates the value. A message starts with "path: " or "value: ".
 */
cs_status cs_setting_find(const cs_description *scene, const char *path, cs_numbers value, cs_setting *out,
                          cs_error *error);

/* Lists every number or vector that a `set` can change, in an order that the scene alone fixes. */
typedef CS_LIST(cs_setting) cs_settings;
void cs_settings_list(cs_arena *arena, cs_description *scene, cs_settings *out);

/* In bytes, of one of its numbers. */
static inline size_t cs_setting_stride(const cs_field *field) {
    return field->type == CS_FIELD_INTEGER ? sizeof(int) : sizeof(double);
}

double cs_setting_read(const cs_setting *setting, int index);

/* At a time in s, which a swing needs to change its frequency without a jump. */
void cs_setting_write(const cs_setting *setting, int index, double value, double time);

#endif
