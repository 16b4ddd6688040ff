/* sweep.csv. It is made from the variations' folders, so any shard can write all of it. */
#include "base/csv.h"
#include "base/environment.h"
#include "output/files.h"
#include "output/formats.h"
#include "output/manifest.h"
#include "sweep/sweep.h"

#include <string.h>
#include <unistd.h>

static cs_path note_path(const char *folder, int index) {
    return cs_path_of("%s/%05d.error", folder, index);
}

cs_status cs_sweep_note(const char *folder, int index, const cs_error *failure, cs_error *error) {
    if (!failure) {
        return cs_remove_file(note_path(folder, index).text, error);
    }
    CS_TRY(cs_make_folder(folder, error));
    return cs_write_shared_file(
        note_path(folder, index).text,
        &(cs_buffer){&(cs_arena){0}, (char *)failure->message, strlen(failure->message)}, error);
}

/* A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
static void put_cell(cs_buffer *out, const char *text) {
    double number;
    const bool is_formula = *text && strchr("=+-@\t\r", *text) && !cs_parse_number(text, &number);
    const char *quote = text[strcspn(text, ",\"\r\n")] ? "\"" : "";
    cs_buffer_print(out, ",%s%s", quote, is_formula ? "'" : "");
    for (; *text; text++) {
        cs_buffer_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    }
    cs_buffer_print(out, "%s", quote);
}

/* The last override of the path wins. Text is shown without JSON's quotes. */
static void put_parameter(const cs_sweep *s, const char *path, cs_buffer *out) {
    const char *value = "";
    for (int i = 0; i < s->overrides.count; i++) {
        const char *assignment = s->overrides.items[i];
        value = strncmp(assignment, path, strlen(path)) == 0 && assignment[strlen(path)] == '='
                    ? assignment + strlen(path) + 1
                    : value;
    }
    cJSON *text = *value == '"' ? cJSON_Parse(value) : NULL;
    put_cell(out, text ? text->valuestring : value);
    cJSON_Delete(text);
}

static void put_outcome(cs_arena *scratch, const char *folder, int index, const char *columns,
                        cs_buffer *out) {
    const cs_path run = cs_path_of("%s/%05d", folder, index);
    cs_manifest manifest;
    cs_bytes note = {"", 0};
    const bool has_failed = access(note_path(folder, index).text, F_OK) == 0 &&
                            cs_file_read(scratch, note_path(folder, index).text, &note, NULL) == CS_OK;
    const bool has_run = cs_manifest_read(run.text, &manifest, NULL) == CS_OK && manifest.json;
    const char *unmet =
        cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_GetObjectItem(manifest.json, "unmet"), 0));
    put_cell(out, has_failed ? "failed"
                  : unmet    ? "unmet"
                  : has_run  ? cs_run_status_names[manifest.status]
                             : "pending");
    put_cell(out, has_failed ? note.data : unmet ? unmet : "");
    cJSON_Delete(manifest.json);
    cs_table metrics = {0};
    if (has_run &&
        cs_table_open(scratch, cs_path_of("%s/" CS_METRICS_FILE, run.text).text, &metrics, NULL) == CS_OK) {
        while (cs_table_next(&metrics)) {
        }
    }
    for (char *rest = cs_arena_format(scratch, "%s", columns); rest;) {
        put_cell(out, cs_table_cell(&metrics, cs_table_column(&metrics, strsep(&rest, ","))));
    }
}

static cs_status write_rows(cs_sweep *s, const char *folder, cs_draft *draft, cs_error *error) {
    cs_buffer *out = &draft->pending, columns = {.arena = &draft->arena};
    cs_encode_metrics(NULL, &columns);
    if (draft->arena.failed) {
        return cs_out_of_memory(error);
    }
    columns.data[columns.size - 1] = '\0';
    cs_buffer_print(out, "variation");
    for (int i = 0; i < s->paths.count; i++) {
        put_cell(out, s->paths.items[i]);
    }
    cs_buffer_print(out, ",status,error,%s\n", columns.data);
    for (int index = 0; index < s->count; index++) {
        const char *const *overrides;
        int count;
        CS_TRY(cs_sweep_variation(s, index, &overrides, &count, error));
        cs_buffer_print(out, "%d", index);
        for (int i = 0; i < s->paths.count; i++) {
            put_parameter(s, s->paths.items[i], out);
        }
        put_outcome(&s->variation_arena, folder, index, columns.data, out);
        draft->arena.failed |= s->variation_arena.failed;
        cs_buffer_print(out, "\n");
        cs_draft_flush(draft);
    }
    return CS_OK;
}

/* Shards take turns, so the last one to write has seen them all. */
cs_status cs_sweep_summarise(cs_sweep *sweep, const char *folder, cs_error *error) {
    int lock;
    CS_TRY(cs_make_folder(folder, error));
    CS_TRY(cs_lock_folder(folder, true, &lock, error));
    const cs_path path = cs_path_of("%s/sweep.csv", folder);
    const cs_environment callers = cs_environment_enter();
    cs_draft draft;
    cs_draft_open_shared(&draft, path.text);
    const cs_status status = cs_draft_close(&draft, write_rows(sweep, folder, &draft, error), error);
    cs_environment_leave(&callers);
    close(lock);
    return status;
}
