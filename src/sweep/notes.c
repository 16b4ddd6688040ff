/* Why a variation failed is kept in a file beside its folder, for whichever shard writes sweep.csv. The
 * note's first line has a stamp of the values that failed, so that it lapses when the sweep is edited. */
#define _GNU_SOURCE /* memmem() */
#include "output/files.h"
#include "output/guard.h"
#include "output/signatures.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NO_STAMP = 0 };

static cs_path note_path(const char *folder, int index) {
    return cs_path_of("%s/%05d.error", folder, index);
}

/* Version 0.1.0 wrote the message alone, and then listed the variation as failed. */
static bool is_listed_as_failed(const char *folder, int index) {
    const cs_path path = cs_path_of("%s/" CS_SWEEP_FILE, folder);
    cs_arena scratch = {0};
    cs_bytes table;
    const char *row = cs_has_signature(path.text, CS_SIGNATURE_SWEEP) &&
                              cs_file_read(&scratch, path.text, &table, NULL) == CS_OK
                          ? strstr(table.data, cs_path_of("\n%d,", index).text)
                          : NULL;
    const bool is_listed = row && memmem(row, strcspn(row + 1, "\n") + 1, ",failed,", strlen(",failed,"));
    cs_arena_release(&scratch);
    return is_listed;
}

static bool has_note(const char *folder, int index) {
    const cs_path path = note_path(folder, index);
    return cs_is_plain_file(path.text) &&
           (cs_has_signature(path.text, CS_SIGNATURE_NOTE) || is_listed_as_failed(folder, index));
}

cs_status cs_sweep_claim_note(const cs_guard *guard, const char *folder, int index, cs_error *error) {
    return cs_guard_claim(guard, note_path(folder, index).text, has_note(folder, index), error);
}

static cs_status write_note(const cs_guard *guard, const char *folder, int index, uint64_t stamp,
                            const cs_error *failure, cs_error *error) {
    if (!failure) {
        const bool may_go = cs_sweep_claim_note(guard, folder, index, NULL) == CS_OK;
        return may_go ? cs_remove_file(note_path(folder, index).text, error) : CS_OK;
    }
    CS_TRY(cs_sweep_claim_note(guard, folder, index, error));
    CS_TRY(cs_make_folder(folder, error));
    cs_arena scratch = {0};
    cs_buffer text = {.arena = &scratch};
    cs_buffer_print(&text, CS_NOTE_OPENING "%016" PRIx64 "\n%s", stamp, failure->message);
    const cs_status status = cs_write_shared_file(note_path(folder, index).text, &text, error);
    cs_arena_release(&scratch);
    return status;
}

cs_status cs_sweep_note(const char *folder, int index, const cs_error *failure, cs_error *error) {
    return write_note(NULL, folder, index, NO_STAMP, failure, error);
}

cs_status cs_sweep_note_guarded(cs_sweep *sweep, const char *folder, int index, const cs_error *failure,
                                cs_error *error) {
    uint64_t stamp = NO_STAMP;
    CS_TRY(failure ? cs_sweep_stamp(sweep, index, &stamp, error) : CS_OK);
    return write_note(sweep->guard, folder, index, stamp, failure, error);
}

cs_status cs_sweep_read_note(cs_sweep *sweep, cs_arena *arena, const char *folder, int index,
                             const char **failure, cs_error *error) {
    cs_bytes note;
    *failure = NULL;
    if (!has_note(folder, index) ||
        cs_file_read(arena, note_path(folder, index).text, &note, NULL) != CS_OK) {
        return CS_OK;
    }
    uint64_t then = NO_STAMP, now = NO_STAMP;
    char *message = note.data;
    if (strncmp(message, CS_NOTE_OPENING, strlen(CS_NOTE_OPENING)) == 0) {
        then = strtoull(message + strlen(CS_NOTE_OPENING), &message, 16);
        message += *message == '\n';
    }
    const bool can_tell = then != NO_STAMP && sweep->is_configured;
    CS_TRY(can_tell ? cs_sweep_stamp(sweep, index, &now, error) : CS_OK);
    *failure = !can_tell || then == now ? message : NULL;
    return CS_OK;
}
