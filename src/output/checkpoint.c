#include "output/recorder.h"

#include <errno.h>
#include <unistd.h>

/* What it counts on reaches the disk before it does, in case the machine itself stops. */
cs_status cs_checkpoint_write(cs_recorder *r, cs_error *error) {
    const cs_path path = cs_recorder_path(r, CS_CHECKPOINT_FILE);
    cs_draft draft;
    cs_draft_open(&draft, path.text);
    cs_archive archive = cs_archive_begin(&draft.pending, "checkpoint", CS_CHECKPOINT_VERSION);
    cs_archive_value(&archive,
                     *(r->mark.last_recorded == r->world->clock.frame ? &r->mark_before : &r->mark));
    const cs_status status = cs_world_archive(r->world, &archive, error);
    cs_archive_seal(&archive);
    cs_draft_flush(&draft);
    for (int i = 0; i <= CS_LOG_COUNT; i++) {
        const int descriptor = i < CS_LOG_COUNT ? r->logs[i].descriptor : draft.descriptor;
        if (descriptor >= 0 && draft.cause == 0 && fdatasync(descriptor) != 0) {
            draft.cause = errno;
        }
    }
    return cs_draft_close(&draft, status, error);
}

static cs_status restore(cs_recorder *r, cs_bytes file, cs_error *error) {
    cs_archive archive;
    CS_TRY(cs_archive_open(file, "checkpoint", CS_CHECKPOINT_VERSION, &archive, error));
    cs_archive_value(&archive, r->mark);
    CS_TRY(cs_world_archive(r->world, &archive, error));
    if (r->world->clock.frame > r->world->def->frames) {
        return cs_refuse(error, "is at frame %d, past the scene's last, %d", r->world->clock.frame,
                         r->world->def->frames);
    }
    return CS_OK;
}

cs_status cs_checkpoint_read(cs_recorder *r, cs_error *error) {
    const cs_path path = cs_recorder_path(r, CS_CHECKPOINT_FILE);
    cs_arena scratch = {0};
    cs_bytes file;
    cs_status status = cs_file_read(&scratch, path.text, &file, error);
    if (status == CS_OK && (status = restore(r, file, error)) != CS_OK) {
        cs_error_prefix(error, "%s", path.text);
    }
    cs_arena_release(&scratch);
    return status;
}
