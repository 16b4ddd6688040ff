#define _GNU_SOURCE /* asprintf() */
#include "cli/junit.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    test_case *cases;
    int count;
    bool has_folder;
} suite;

static bool add_case(suite *s, const char *folder, const char *name) {
    test_case *grown = realloc(s->cases, ((size_t)s->count + 1) * sizeof *grown);
    s->cases = grown ? grown : s->cases;
    if (!grown || asprintf(&grown[s->count].scene, "%s%s%s", folder,
                           *folder && folder[strlen(folder) - 1] != '/' ? "/" : "", name) < 0) {
        perror("clothsim");
        return false;
    }
    test_case *added = &s->cases[s->count++];
    added->result = (outcome){.exit_status = EXIT_INTERRUPTED, .cause = {"not run"}};
    snprintf(added->stem, sizeof added->stem, "%.*s", NAME_MAX, name_by_stem(NULL, name).text);
    for (const test_case *earlier = s->cases; earlier < added; earlier++) {
        if (strcmp(earlier->stem, added->stem) == 0) {
            fprintf(stderr, "%s and %s: would share one golden, since they have the same stem\n",
                    earlier->scene, added->scene);
            return false;
        }
    }
    return true;
}

static int is_scene(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR && dot && strcasecmp(dot, ".json") == 0;
}

static bool add_operand(suite *s, const char *operand) {
    struct dirent **entries;
    const int count = scandir(operand, &entries, is_scene, alphasort);
    if (count < 0) {
        return add_case(s, "", operand);
    }
    bool added = count > 0;
    if (!added) {
        fprintf(stderr, "%s: has no scenes (*.json) directly in it\n", operand);
    }
    for (int i = 0; i < count; i++) {
        added = added && add_case(s, operand, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    s->has_folder = true;
    return added;
}

typedef cs_status case_check(const test_case *c, const cs_scene *scene, const arguments *given,
                             const char *results, cs_error *error);

static cs_status note_inputs(const test_case *c, const cs_scene *scene, const arguments *given,
                             const char *results, cs_error *error) {
    (void)c, (void)results;
    return cs_guard_add_scene(given->guard, scene, error);
}

static cs_status check_folders(const test_case *c, const cs_scene *scene, const arguments *given,
                               const char *results, cs_error *error) {
    const file_name run = name_by_stem(results, c->scene), golden = name_by_stem(given->golden, c->scene);
    const cs_status status =
        cs_guard_check_golden(given->guard, scene, run.text, golden.text, given->has[FLAG_UPDATE], error);
    return status == CS_OK ? cs_guard_check_run(given->guard, scene, run.text, error) : status;
}

/* A scene that cannot be loaded is passed over, and reported when its turn comes. */
static cs_status check_each(const suite *s, case_check *check, const arguments *given, const char *results,
                            cs_error *error) {
    cs_status status = CS_OK;
    for (const test_case *c = s->cases; status == CS_OK && c < s->cases + s->count; c++) {
        cs_scene *scene;
        if (cs_golden_load_scene(c->scene, given->overrides, given->override_count, &scene, NULL) == CS_OK) {
            status = check(c, scene, given, results, error);
        }
        cs_scene_destroy(scene);
    }
    return status;
}

/* One scene's input may lie where another writes, so all of the inputs are known first. */
static cs_status check_outputs(const suite *s, const arguments *given, const char *results, cs_error *error) {
    cs_status status = check_each(s, note_inputs, given, results, error);
    status = status == CS_OK ? check_each(s, check_folders, given, results, error) : status;
    return status == CS_OK && given->junit ? check_junit(given->guard, given->junit, error) : status;
}

/* Returns a word for what happened. A run that breaks its `expect` is not recorded. */
static const char *run_case(test_case *c, const arguments *given, const char *results) {
    const file_name run = name_by_stem(results, c->scene), golden = name_by_stem(given->golden, c->scene);
    outcome *result = &c->result;
    cs_scene *scene;
    cs_status status =
        cs_golden_load_scene(c->scene, given->overrides, given->override_count, &scene, &result->cause);
    if (status != CS_OK) {
        result->exit_status = report(status, &result->cause);
        return "ERROR";
    }
    *result = run_scene(scene, given, run.text, false, false);
    cs_scene_destroy(scene);
    if (result->exit_status != 0) {
        return result->exit_status == EXIT_DIFFERENT ? "FAILED" : "ERROR";
    }
    cs_difference difference;
    status = cs_golden_compare(run.text, golden.text, &difference, &result->cause);
    const bool records = status == CS_OK && !difference.same && given->has[FLAG_UPDATE];
    status = records ? cs_golden_record_guarded(given->guard, run.text, golden.text, &result->cause) : status;
    result->exit_status = report(status, &result->cause);
    if (status != CS_OK || records || difference.same) {
        return status != CS_OK ? "ERROR" : records ? "recorded" : "ok";
    }
    result->exit_status = EXIT_DIFFERENT;
    snprintf(result->cause.message, sizeof result->cause.message, "%.800sthe run is in %.200s",
             difference.description, run.text);
    return "FAILED";
}

static void print_case(const test_case *c, const char *verdict) {
    printf("%-8s %s\n", verdict, c->stem);
    for (const char *line = c->result.cause.message; c->result.exit_status == EXIT_DIFFERENT && *line;) {
        const size_t length = strcspn(line, "\n");
        printf("         %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    fflush(stdout);
}

/* Only a whole folder of scenes can show that one is gone. */
static int report_orphans(const suite *s, const char *golden) {
    struct dirent **entries;
    const int count = s->has_folder ? scandir(golden, &entries, NULL, alphasort) : -1;
    int orphans = 0;
    for (int i = 0; i < count; i++) {
        file_name manifest;
        snprintf(manifest.text, sizeof manifest.text, "%s/%s/run.json", golden, entries[i]->d_name);
        bool is_orphan = entries[i]->d_name[0] != '.' && access(manifest.text, F_OK) == 0;
        for (int c = 0; is_orphan && c < s->count; c++) {
            is_orphan = strcmp(s->cases[c].stem, entries[i]->d_name) != 0;
        }
        if (is_orphan) {
            fprintf(stderr, "warning: %s/%s: this golden has no scene\n", golden, entries[i]->d_name);
        }
        orphans += is_orphan;
        free(entries[i]);
    }
    if (count >= 0) {
        free(entries);
    }
    return orphans;
}

static int run_suite(const suite *s, const arguments *given) {
    const char *results = given->output ? given->output : "out/test";
    cs_error error;
    cs_status status = check_outputs(s, given, results, &error);
    if (status != CS_OK) {
        return report(status, &error);
    }
    int worst = 0, passed = 0;
    for (test_case *c = s->cases; c < s->cases + s->count && !is_interrupted(); c++) {
        const char *verdict = run_case(c, given, results);
        if (!given->has[FLAG_QUIET] || c->result.exit_status != 0) {
            print_case(c, verdict);
        }
    }
    for (int i = 0; i < s->count; i++) {
        passed += s->cases[i].result.exit_status == 0;
        worst = s->cases[i].result.exit_status > worst ? s->cases[i].result.exit_status : worst;
    }
    if (report_orphans(s, given->golden) > 0 && given->has[FLAG_STRICT] && worst == 0) {
        worst = EXIT_DIFFERENT;
    }
    if (!given->has[FLAG_QUIET]) {
        printf("%d of %d passed\n", passed, s->count);
    }
    status = given->junit ? write_junit(given->guard, given->junit, s->cases, s->count, &error) : CS_OK;
    return status == CS_OK ? worst : report(status, &error);
}

static int test(const arguments *given) {
    suite s = {0};
    bool listed = true;
    for (int i = 0; listed && i < given->operand_count; i++) {
        listed = add_operand(&s, given->operands[i]);
    }
    const int status = listed ? run_suite(&s, given) : EXIT_BAD_INPUT;
    for (int i = 0; i < s.count; i++) {
        free(s.cases[i].scene);
    }
    free(s.cases);
    return status;
}

const command test_command = {
    .name = "test",
    .operands = "SCENE|DIR...",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .flags = SCENE_FLAGS | 1U << FLAG_OUTPUT | 1U << FLAG_GOLDEN | 1U << FLAG_UPDATE | 1U << FLAG_JUNIT |
             1U << FLAG_FORCE,
    .summary = "Run scenes, and compare the results with stored ones.",
    .description =
        "A scene's stored result is called its golden, and --update records it. A folder stands for\n"
        "all of the scenes directly in it. The new runs go to out/test, unless you give -o.\n",
    .examples = "  clothsim test scenes/small --junit report.xml\n",
    .run = test};
