/* Writing that a failure, or a reader at the wrong moment, never finds half done. */
#ifndef CS_OUTPUT_FILES_H
#define CS_OUTPUT_FILES_H

#include "base/buffer.h"

/* What a file is called, in its own folder, until it is whole. */
#define CS_UNFINISHED_FILE ".clothsim-unfinished"

/* Makes a folder and those above it, unless they exist. */
cs_status cs_make_folder(const char *path, cs_error *error);

/* The file appears, or replaces the one before, only once all of it is written. */
cs_status cs_write_whole_file(const char *path, const cs_buffer *content, cs_error *error);

/* A file that grows by whole rows. Start from CS_CLOSED_LOG. */
typedef struct {
    const char *path;
    int descriptor;
    int64_t size;
} cs_log;

#define CS_CLOSED_LOG ((cs_log){.descriptor = -1})

/* Starts the file afresh. It keeps `path`. */
cs_status cs_log_open(cs_log *log, const char *path, cs_error *error);

/* Adds all of the rows, or none. */
cs_status cs_log_append(cs_log *log, const cs_buffer *rows, cs_error *error);

cs_status cs_log_close(cs_log *log, cs_error *error);

#endif
