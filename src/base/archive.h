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
    int version;
    size_t size; /* of the file that is read */
    bool failed; /* to read; all that follows reads as zeros */
} cs_archive;

/* The buffer is empty. `kind` is a word of at most 15 letters. */
cs_archive cs_archive_begin(cs_buffer *out, const char *kind, int version);
void cs_archive_seal(cs_archive *archive);

/* Takes any version from 1 to this one. A message gives only the cause. */
cs_status cs_archive_open(cs_bytes file, const char *kind, int version, cs_archive *out, cs_error *error);

void cs_archive_bytes(cs_archive *archive, void *bytes, size_t size);
#define cs_archive_value(archive, value) cs_archive_bytes((archive), &(value), sizeof(value))

/* All of an arena's allocation, or NULL, whose pointer is at `address`. Reading makes it large enough. */
void cs_archive_allocation(cs_archive *archive, cs_arena *arena, void *address);
#define cs_archive_array(archive, arena, array) cs_archive_allocation((archive), (arena), &(array))

#define cs_archive_list(archive, arena, list)                                                                \
    (cs_archive_value((archive), (list).count), cs_archive_array((archive), (arena), (list).items),          \
     cs_archive_holds((archive), (list).items, (list).count))

/* What is read is checked before it is used as a count or an index. Each of these fails the archive unless it
 * is true, and returns whether all is well so far. */
static inline bool cs_archive_expect(cs_archive *archive, bool is_true) {
    archive->failed |= !is_true;
    return !archive->failed;
}
#define cs_archive_within(archive, value, low, end)                                                          \
    cs_archive_expect((archive), (value) >= (low) && (value) < (end))
#define cs_archive_holds(archive, array, count)                                                              \
    cs_archive_expect((archive),                                                                             \
                      (count) >= 0 && (size_t)(count) <= cs_arena_capacity(array) / sizeof *(array))
/* So many ints, `stride` apart, are from `low` up to `end`. */
bool cs_archive_indices(cs_archive *archive, const int *first, ptrdiff_t count, int stride, int low, int end);
#define cs_archive_cites(archive, array, count, low, end)                                                    \
    (cs_archive_holds((archive), (array), (count)),                                                          \
     cs_archive_indices((archive), (array), (count), 1, (low), (end)))

/* Only makes room in a list, for items that hold pointers. It is left empty on failure. */
void cs_archive_length(cs_archive *archive, cs_arena *arena, void *items_address, int *count, size_t size);
#define cs_archive_room(archive, arena, list)                                                                \
    cs_archive_length((archive), (arena), &(list).items, &(list).count, sizeof *(list).items)

/* Reading leaves `bytes` pointing into the file. */
void cs_archive_span(cs_archive *archive, cs_bytes *bytes);

#endif
