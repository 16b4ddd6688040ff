/* Finding things in the table of fields. */
#include "base/text.h"
#include "scene/fields.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const cs_field *cs_field_find(const cs_object_type *type, const char *key, int variant, cs_error *error) {
    const cs_field *found = NULL;
    for (const cs_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (strcasecmp(field->name, key) == 0 && (!found || cs_field_applies(field, variant))) {
            found = field;
        }
    }
    if (!found) {
        cs_suggestion suggestion = {.typed = key};
        for (int i = 0; i < type->field_count; i++) {
            cs_suggestion_offer(&suggestion, type->fields[i].name);
        }
        cs_suggestion_refuse(&suggestion, "unknown key", error);
    }
    return found;
}

int cs_object_variant(const cs_object_type *type, const void *object) {
    int variant = 0;
    for (int i = 0; i < type->field_count; i++) {
        if (type->fields[i].flags & (CS_CHOICE | CS_TYPE_TAG)) {
            memcpy(&variant, (const char *)object + type->variant_offset, sizeof variant);
        }
    }
    return variant;
}

static const char *name_of(const void *items, int index, size_t size) {
    const char *name;
    memcpy(&name, (const char *)items + (size_t)index * size, sizeof name);
    return name;
}

cs_status cs_item_find(const void *items, int count, size_t size, const char *word, int *index,
                       cs_error *error) {
    long number;
    if (cs_parse_integer(word, &number)) {
        *index = number >= 0 && number < count ? (int)number : -1;
        return *index < 0 ? cs_refuse(error, "there is no index %ld in a list of %d", number, count) : CS_OK;
    }
    for (*index = 0; *index < count; ++*index) {
        if (name_of(items, *index, size) && strcasecmp(name_of(items, *index, size), word) == 0) {
            return CS_OK;
        }
    }
    cs_suggestion suggestion = {.typed = word};
    for (int i = 0; i < count; i++) {
        if (name_of(items, i, size)) {
            cs_suggestion_offer(&suggestion, name_of(items, i, size));
        }
    }
    char problem[120];
    snprintf(problem, sizeof problem, "\"%.60s\" is neither an index nor the name of an item", word);
    return cs_suggestion_refuse(&suggestion, problem, error);
}
