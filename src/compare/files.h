/* Comparing two files by what they hold. */
#ifndef CS_COMPARE_FILES_H
#define CS_COMPARE_FILES_H

#include "base/arena.h"

typedef enum { CS_FILE_MESH, CS_FILE_PICTURE, CS_FILE_TABLE, CS_FILE_MANIFEST, CS_FILE_UNKNOWN } cs_file_kind;

typedef struct {
    cs_arena *scratch;
    const char *paths[2];
    cs_diff_options options;
    bool same;
    int frame;    /* at which two tables first differ; -1 for other files */
    cs_error how; /* they differ */
} cs_comparison;

#define cs_differ(comparison, ...)                                                                           \
    ((comparison)->same = false, cs_error_format(&(comparison)->how, __VA_ARGS__))

cs_file_kind cs_kind_of_file(const char *path);

/* With a tolerance in metres, only meshes count, and pictures if they have a tolerance too. */
bool cs_kind_counts(cs_file_kind kind, cs_diff_options options);

/* Fails if neither file can be read. One that is damaged differs from one that is not. */
cs_status cs_compare_files(cs_comparison *comparison, cs_error *error);

#endif
