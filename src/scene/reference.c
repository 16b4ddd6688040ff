/* The reference page, in Markdown, from the table of fields. */
#include "base/buffer.h"
#include "base/environment.h"
#include "scene/values.h"

#include <string.h>

enum { MAX_TYPES = 64 };

/* Object types in the order in which they are first cited. */
typedef struct {
    const cs_object_type *types[MAX_TYPES];
    int count;
} contents;

static void cite(contents *page, const cs_object_type *type) {
    for (int i = 0; i < page->count; i++) {
        if (page->types[i] == type) {
            return;
        }
    }
    page->types[page->count++] = type;
    for (int i = 0; i < type->field_count; i++) {
        if (type->fields[i].object) {
            cite(page, type->fields[i].object);
        }
    }
}

/* "For `sphere`, `box`. " */
static void print_variants(cs_buffer *text, const cs_object_type *type, const cs_field *field) {
    int printed = 0;
    for (const cs_field *other = type->fields; other < type->fields + type->field_count; other++) {
        for (int v = 0; other->flags & CS_TYPE_TAG && other->keywords[v]; v++) {
            if (field->variants & CS_VARIANT(v)) {
                cs_buffer_print(text, "%s`%s`", printed++ ? ", " : "For ", other->keywords[v]);
            }
        }
        if (other->flags & CS_CHOICE && !(field->flags & CS_CHOICE) && other->variants & field->variants) {
            cs_buffer_print(text, "%s`%s`", printed++ ? ", " : "With ", other->name);
        }
    }
    cs_buffer_print(text, "%s", printed ? ". " : "");
}

static const char *without_fallback(const cs_object_type *type, const cs_field *field) {
    if (field->flags & (CS_REQUIRED | CS_CHOICE)) {
        return field->flags & CS_REQUIRED ? "required" : "exactly one of these";
    }
    return type->defaults ? "the preset's" : field->type == CS_FIELD_OBJECT ? "its defaults" : "none";
}

static void print_row(cs_buffer *text, const cs_object_type *type, const cs_field *field) {
    cs_buffer_print(text, "| `%s` | %s", field->name, cs_field_expectation(field).text);
    if (field->object) {
        cs_buffer_print(text, ": [%s](#%s)", field->object->title, field->object->title);
    }
    const char *quote = field->fallback ? "`" : "";
    cs_buffer_print(text, " | %s%s%s | ", quote,
                    field->fallback ? field->fallback : without_fallback(type, field), quote);
    print_variants(text, type, field);
    cs_buffer_print(text, "%s%s |\n", field->help, field->flags & CS_LIVE ? " *Live.*" : "");
}

char *cs_scene_reference(void) {
    contents page = {0};
    cite(&page, cs_scene_field.object);
    const cs_environment callers = cs_environment_enter();
    cs_arena arena = {0};
    cs_buffer text = {.arena = &arena};
    cs_buffer_print(&text, "# Scene reference\n\nEvery key of a scene, as `clothsim help scene` prints it.\n"
                           "A `set` event can change those marked *Live*.\n");
    for (int t = 0; t < page.count; t++) {
        cs_buffer_print(&text, "\n## %s\n\n| key | takes | default | meaning |\n|---|---|---|---|\n",
                        page.types[t]->title);
        for (int i = 0; i < page.types[t]->field_count; i++) {
            print_row(&text, page.types[t], &page.types[t]->fields[i]);
        }
    }
    char *copy = arena.failed ? NULL : strdup(text.data);
    cs_arena_release(&arena);
    cs_environment_leave(&callers);
    return copy;
}
