/* Finding things in the table of fields. */
#include "base/text.h"
#include "scene/fields.h"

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
