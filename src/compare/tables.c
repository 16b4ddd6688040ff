/* CSV files, column by column. The frame is in the first. */
#define _GNU_SOURCE /* strcasestr() */
#include "base/csv.h"
#include "compare/files.h"

#include <stdlib.h>
#include <string.h>

/* A hash may look like a number that has too many digits to compare. */
static bool cells_agree(const char *name, const char *a, const char *b) {
    double x, y;
    if (strcmp(name, "hash") != 0 && cs_parse_number(a, &x) && cs_parse_number(b, &y)) {
        return x == y;
    }
    return strcmp(a, b) == 0 && !strcasestr(a, "nan");
}

static void compare_rows(cs_comparison *c, const cs_table *a, const cs_table *b, const int *places) {
    for (int i = 0; c->same && i < a->names.count; i++) {
        if (!cells_agree(a->names.items[i], cs_table_cell(a, i), cs_table_cell(b, places[i]))) {
            cs_differ(c, "%.60s is %.60s, against %.60s", a->names.items[i], cs_table_cell(a, i),
                      cs_table_cell(b, places[i]));
        }
    }
}

void cs_compare_tables(cs_comparison *c) {
    cs_table tables[2] = {0};
    for (int side = 0; side < 2; side++) {
        cs_note_reading(c, cs_table_open(c->scratch, c->paths[side], &tables[side], &c->how));
    }
    int *places = cs_new(c->scratch, int, tables[0].names.count);
    for (int side = c->may_gain_columns ? 0 : 1; side >= 0 && c->same && places; side--) {
        for (int i = 0; i < tables[side].names.count; i++) {
            const int place = cs_table_column(&tables[!side], tables[side].names.items[i]);
            if (place < 0) {
                cs_differ(c, "%s has no column %.60s", c->paths[!side], tables[side].names.items[i]);
            } else if (side == 0) {
                places[i] = place;
            }
        }
    }
    while (c->same && places) {
        const bool has_a = cs_table_next(&tables[0]), has_b = cs_table_next(&tables[1]);
        if (!has_a && !has_b) {
            c->frame = -1;
            return;
        }
        c->frame = (int)cs_clamp(strtod(cs_table_cell(&tables[!has_a], 0), NULL), 0, INT32_MAX);
        if (has_a && has_b) {
            compare_rows(c, &tables[0], &tables[1], places);
        } else {
            cs_differ(c, "%s has no such row", c->paths[has_a]);
        }
    }
}
