/* Comparing two files by what they hold. */
#ifndef CS_COMPARE_FILES_H
#define CS_COMPARE_FILES_H

#include "base/file.h"
#include "base/vector.h"

typedef enum {
    CS_FILE_MESH,
    CS_FILE_ANIMATION,
    CS_FILE_PICTURE,
    CS_FILE_TABLE,
    CS_FILE_MANIFEST,
    CS_FILE_PROPS,
    CS_FILE_UNKNOWN
} cs_file_kind;

typedef struct {
    cs_arena *scratch;
    const char *paths[2];
    cs_diff_options options;
    bool may_gain_columns; /* the second table, as one of a later release may */
    bool same;
    int damaged;  /* how many of the two */
    int frame;    /* at which two tables first differ; -1 for other files */
    cs_error how; /* they differ */
} cs_comparison;

#define cs_differ(comparison, ...)                                                                           \
    ((comparison)->same = false, cs_error_format(&(comparison)->how, __VA_ARGS__))

/* Takes the result of reading one side, whose message is in `how`. */
static inline void cs_note_reading(cs_comparison *c, cs_status status) {
    c->damaged += status != CS_OK;
    c->same = c->same && status == CS_OK;
    c->scratch->failed |= status == CS_OUT_OF_MEMORY;
}

typedef struct {
    double distance; /* NaN if any is */
    int vertex;
} cs_gap;

static inline cs_gap cs_widest_gap(const cs_vec3 *a, const cs_vec3 *b, int count) {
    cs_gap widest = {0, 0};
    for (int v = 0; v < count && !isnan(widest.distance); v++) {
        const double apart = cs_distance(a[v], b[v]);
        widest = apart <= widest.distance ? widest : (cs_gap){apart, v};
    }
    return widest;
}

cs_file_kind cs_kind_of_file(const char *path);

/* With a tolerance in metres, only meshes count, and pictures if they have a tolerance too. */
bool cs_kind_counts(cs_file_kind kind, cs_diff_options options);

/* Fails if neither file can be read. One that is damaged differs from one that is not. */
cs_status cs_compare_files(cs_comparison *comparison, cs_error *error);

/* One file for each of these. */
void cs_compare_animations(cs_comparison *c);
void cs_compare_pictures(cs_comparison *c);
void cs_compare_tables(cs_comparison *c);

#endif
