/* Binary files of our own: a kind, a version, the content and a checksum.
 *
 * One function both writes a thing and reads it, so the two cannot disagree. Values are stored as they lie in
 * memory, which is the same on every 64-bit little-endian target. The checksum guards against damage, not
 * against forgery. */
#ifndef CS_BASE_ARCHIVE_H
#define CS_BASE_ARCHIVE_H

#include "base/buffer.h"
#include "base/file.h"

typedef struct {
    cs_buffer *out; /* NULL while reading */
    cs_bytes unread;
    bool failed; /* to read; all that follows reads as zeros */
} cs_archive;

/* The buffer is empty. `kind` is a word of at most 15 letters. */
cs_archive cs_archive_begin(cs_buffer *out, const char *kind, int version);
void cs_archive_seal(cs_archive *archive);

/* A message gives only the cause. */
cs_status cs_archive_open(cs_bytes file, const char *kind, int version, cs_archive *out, cs_error *error);

void cs_archive_bytes(cs_archive *archive, void *bytes, size_t size);
#define cs_archive_value(archive, value) cs_archive_bytes((archive), &(value), sizeof(value))

/* All of an arena's allocation, or NULL, whose pointer is at `address`. Reading makes it large enough. */
void cs_archive_allocation(cs_archive *archive, cs_arena *arena, void *address);
#define cs_archive_array(archive, arena, array) cs_archive_allocation((archive), (arena), &(array))

#define cs_archive_list(archive, arena, list)                                                                \
    (cs_archive_value((archive), (list).count), cs_archive_array((archive), (arena), (list).items))

/* Only makes room in a list, for items that hold pointers. It is left empty on failure. */
void cs_archive_length(cs_archive *archive, cs_arena *arena, void *items_address, int *count, size_t size);
#define cs_archive_room(archive, arena, list)                                                                \
    cs_archive_length((archive), (arena), &(list).items, &(list).count, sizeof *(list).items)

/* Reading leaves `bytes` pointing into the file. */
void cs_archive_span(cs_archive *archive, cs_bytes *bytes);

#endif
