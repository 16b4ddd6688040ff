/* Reading the fields that hold no object. A message gives the cause; the caller puts the place before it. */
#ifndef CS_SCENE_VALUES_H
#define CS_SCENE_VALUES_H

#include "base/arena.h"
#include "scene/fields.h"

/* Stores the value at `target`, or the mark of absence if `json` is NULL. */
cs_status cs_value_read(cs_arena *arena, const cs_field *field, const cJSON *json, void *target,
                        cs_error *error);

/* Refuses with "expected ..., got ...". */
cs_status cs_value_refuse(const cs_field *field, const cJSON *json, cs_error *error);

/* What a field takes, in words: "a number from 0 to 1". */
typedef struct {
    char text[320];
} cs_expectation;
cs_expectation cs_field_expectation(const cs_field *field);

/* True if the JSON is the field's stand-in word. */
bool cs_is_field_word(const cs_field *field, const cJSON *json);

/* Reads "#rrggbb". */
bool cs_parse_hex_color(const char *text, double rgb[3]);

#endif
