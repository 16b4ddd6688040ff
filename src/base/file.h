/* Reading whole files, and paths. */
#ifndef CS_BASE_FILE_H
#define CS_BASE_FILE_H

#include "base/arena.h"

#define CS_MAX_FILE_BYTES ((size_t)4 << 30)

/* A NUL follows the last byte. */
typedef struct {
    char *data;
    size_t size;
} cs_bytes;

cs_status cs_file_read(cs_arena *arena, const char *path, cs_bytes *out, cs_error *error);

/* The same for UTF-8 text: drops a byte-order mark and trailing NULs, and refuses any other NUL. */
cs_status cs_file_read_text(cs_arena *arena, const char *path, cs_bytes *out, cs_error *error);

/* Where `path` is, when the file `citing` names it. NULL when out of memory. */
char *cs_path_beside(cs_arena *arena, const char *citing, const char *path);

/* What follows the last slash. */
const char *cs_path_name(const char *path);

/* What follows the name's last dot, or "". */
const char *cs_path_extension(const char *path);

#endif
