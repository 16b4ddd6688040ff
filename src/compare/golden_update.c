/* Records a golden. The new one is put together in a folder beside the old, and the two then change places,
 * so a full disk or a kill leaves one of them whole. */
#define _GNU_SOURCE /* renameat2() */
#include "base/environment.h"
#include "compare/golden.h"
#include "output/files.h"
#include "output/guard.h"
#include "output/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- What may be replaced ---- */

static bool belongs_in_golden(const cs_entry *entry) {
    return entry->role == CS_ROLE_FRAME || strcmp(entry->name, CS_METRICS_FILE) == 0;
}

/* A golden's own file goes whatever it now holds, since an update is how a damaged golden is mended. */
static bool is_outdated(const cs_entry *entry, bool has_record) {
    return has_record && (entry->is_ours || (entry->is_recorded && belongs_in_golden(entry)));
}

static bool is_needed(const cs_entry *entry, cs_written new) {
    return belongs_in_golden(entry) && cs_entry_is_among(entry, new);
}

static cs_status claim_entries(const cs_guard *guard, const char *golden, bool has_record, cs_inventory found,
                               cs_written new, cs_error *error) {
    for (int i = 0; i < found.count; i++) {
        const cs_entry *entry = &found.items[i];
        if (entry->is_recorded && entry->is_ours && !belongs_in_golden(entry) && !guard->is_forced) {
            return cs_refuse(
                error,
                "%s: holds a run and not a golden, as %s shows; keep the goldens somewhere else, "
                "or use --force to replace the run",
                golden, entry->path);
        }
        if (is_outdated(entry, has_record) || is_needed(entry, new)) {
            CS_TRY(cs_guard_claim(guard, entry->path, is_outdated(entry, has_record), error));
        }
    }
    return CS_OK;
}

static cs_status claim_golden(const cs_guard *outer, const char *golden, cs_written new, cs_error *error) {
    struct stat about;
    if (stat(golden, &about) == 0 && !S_ISDIR(about.st_mode)) {
        return cs_refuse(error, "%s: is a file, and a golden is a folder; keep the goldens somewhere else",
                         golden);
    }
    cs_guard guard = cs_guard_within(outer);
    cs_manifest old;
    cs_inventory found;
    cs_status status = cs_manifest_claim(&guard, golden, &old, error);
    status = status == CS_OK ? cs_take_inventory(&guard.arena, golden, &old, &found, error) : status;
    status = status == CS_OK ? claim_entries(&guard, golden, old.json != NULL, found, new, error) : status;
    cJSON_Delete(old.json);
    cs_guard_release(&guard);
    return status;
}

/* Inputs are left for cs_golden_record_guarded() to object to, since a golden that is the same is not
 * written. */
cs_status cs_guard_check_golden(const cs_guard *guard, const cs_scene *scene, const char *run,
                                const char *golden, bool records, cs_error *error) {
    const cs_guard without_inputs = {.is_forced = guard && guard->is_forced};
    CS_TRY(cs_check_golden_is_apart(run, golden, error));
    return records ? claim_golden(&without_inputs, golden, cs_plan_of(&scene->description), error) : CS_OK;
}

/* ---- Putting the new one together ---- */

static cs_status copy_file(const char *from, const char *to, cs_error *error) {
    cs_arena scratch = {0};
    cs_bytes bytes;
    cs_status status = cs_file_read(&scratch, from, &bytes, error);
    status = status == CS_OK ? cs_write_whole_file(to, &(cs_buffer){&scratch, bytes.data, bytes.size}, error)
                             : status;
    cs_arena_release(&scratch);
    return status;
}

/* run.json goes first, so that it accounts for whatever a kill leaves. */
static cs_status copy_run(const char *run, const char *copy, cs_written written, cs_error *error) {
    CS_TRY(cs_make_folder(copy, error));
    CS_TRY(copy_file(cs_path_of("%s/" CS_MANIFEST_FILE, run).text,
                     cs_path_of("%s/" CS_MANIFEST_FILE, copy).text, error));
    for (int series = 0; series < CS_SERIES_COUNT; series++) {
        for (int frame = 0; cs_has_series(written, series) && frame <= written.last_frame;
             frame = cs_next_written(written, frame)) {
            CS_TRY(cs_make_folder(cs_path_of("%s/%s", copy, cs_series_name(series)).text, error));
            CS_TRY(copy_file(cs_frame_path(run, written, series, frame).text,
                             cs_frame_path(copy, written, series, frame).text, error));
        }
    }
    return copy_file(cs_path_of("%s/" CS_METRICS_FILE, run).text,
                     cs_path_of("%s/" CS_METRICS_FILE, copy).text, error);
}

/* ---- Changing places ---- */

typedef struct {
    cs_path golden, spare, aside;
} places;

static cs_path hidden_beside(const cs_path *golden, const char *ending) {
    const char *name = cs_path_name(golden->text);
    return cs_path_of("%.*s.%.200s.clothsim-%s", (int)(name - golden->text), golden->text, name, ending);
}

/* NFS cannot exchange two names, so there the old golden steps aside for a moment. */
static bool exchange(const places *p) {
    if (access(p->golden.text, F_OK) != 0) {
        return rename(p->spare.text, p->golden.text) == 0;
    }
    if (renameat2(AT_FDCWD, p->spare.text, AT_FDCWD, p->golden.text, RENAME_EXCHANGE) == 0) {
        return true;
    }
    return (errno == EINVAL || errno == ENOSYS) && rename(p->golden.text, p->aside.text) == 0 &&
           rename(p->spare.text, p->golden.text) == 0;
}

/* What cannot be moved, or whose name is taken, stays where it is. */
static void move_contents(const char *from, const char *to) {
    DIR *listing = opendir(from);
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        cs_arena scratch = {0};
        const char *old = cs_arena_format(&scratch, "%s/%s", from, file->d_name),
                   *new = cs_arena_format(&scratch, "%s/%s", to, file->d_name);
        struct stat about;
        if (!scratch.failed && strcmp(file->d_name, ".") != 0 && strcmp(file->d_name, "..") != 0) {
            if (lstat(new, &about) != 0) {
                rename(old, new);
            } else if (lstat(old, &about) == 0 && S_ISDIR(about.st_mode)) {
                move_contents(old, new);
            }
        }
        cs_arena_release(&scratch);
    }
    if (listing) {
        closedir(listing);
    }
    rmdir(from);
}

/* Removes the golden that is in a spare folder, and returns to the real one whatever else was kept with it.
 */
static cs_status discard(const char *spare, const char *golden, cs_written new, cs_error *error) {
    cs_arena scratch = {0};
    cs_manifest old;
    cs_inventory found = {0};
    cs_manifest_read(spare, &old, NULL);
    cs_status status = cs_take_inventory(&scratch, spare, &old, &found, error);
    for (int i = 0; status == CS_OK && i < found.count; i++) {
        const cs_entry *entry = &found.items[i];
        status = is_outdated(entry, old.json != NULL) || is_needed(entry, new)
                     ? cs_remove_file(entry->path, error)
                     : CS_OK;
    }
    cJSON_Delete(old.json);
    cs_arena_release(&scratch);
    CS_TRY(status);
    cs_remove_empty_series(spare, old.written);
    CS_TRY(cs_remove_file(cs_path_of("%s/" CS_UNFINISHED_FILE, spare).text, error));
    CS_TRY(cs_remove_file(cs_path_of("%s/" CS_MANIFEST_FILE, spare).text, error));
    move_contents(spare, golden);
    return CS_OK;
}

/* After this update, or after an earlier one that was killed. */
static cs_status tidy_up(const places *p, cs_written new, cs_error *error) {
    if (access(p->golden.text, F_OK) != 0 && access(p->aside.text, F_OK) == 0 &&
        rename(p->aside.text, p->golden.text) != 0) {
        return cs_fail(error, CS_WRITE_FAILED, "%s: cannot move the golden back from %s", p->golden.text,
                       p->aside.text);
    }
    CS_TRY(access(p->aside.text, F_OK) == 0 ? discard(p->aside.text, p->golden.text, new, error) : CS_OK);
    return access(p->spare.text, F_OK) == 0 ? discard(p->spare.text, p->golden.text, new, error) : CS_OK;
}

static cs_status replace_golden(const cs_guard *guard, const char *run, const char *golden, cs_written new,
                                cs_error *error) {
    places p = {.golden = cs_path_resolved(golden)};
    p.spare = hidden_beside(&p.golden, "new");
    p.aside = hidden_beside(&p.golden, "old");
    CS_TRY(cs_check_golden_is_apart(run, golden, error));
    CS_TRY(tidy_up(&p, new, error));
    CS_TRY(claim_golden(guard, golden, new, error));
    cs_status status = copy_run(run, p.spare.text, new, error);
    if (status == CS_OK && !exchange(&p)) {
        status = cs_fail(error, CS_WRITE_FAILED, "%s: cannot replace: %s", golden, strerror(errno));
    }
    const cs_status tidied = tidy_up(&p, new, status == CS_OK ? error : NULL);
    return status == CS_OK ? tidied : status;
}

cs_status cs_golden_record_guarded(const cs_guard *guard, const char *run, const char *golden,
                                   cs_error *error) {
    cs_manifest made;
    const cs_environment callers = cs_environment_enter();
    cs_status status = cs_manifest_require(run, &made, error);
    status = status == CS_OK ? replace_golden(guard, run, golden, made.written, error) : status;
    cs_environment_leave(&callers);
    cJSON_Delete(made.json);
    return status;
}

cs_status cs_golden_record(const char *run, const char *golden, cs_error *error) {
    return cs_golden_record_guarded(NULL, run, golden, error);
}
