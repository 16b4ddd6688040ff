#define _GNU_SOURCE /* program_invocation_name */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The command line's overrides, and then the variation's. */
typedef struct {
    const char **overrides;
    int count;
    file_name folder;
    bool starts_again; /* in place of a run of other values */
} variation;

static cs_status find_variation(cs_sweep *sweep, const arguments *given, const char *folder, int index,
                                variation *out, cs_error *error) {
    const char *const *own;
    cs_status status = given->has[FLAG_FORCE] && *folder
                           ? cs_sweep_is_stale(sweep, folder, index, &out->starts_again, error)
                           : CS_OK;
    status = status == CS_OK ? cs_sweep_variation(sweep, index, &own, &out->count, error) : status;
    if (status != CS_OK) {
        return status;
    }
    free(out->overrides);
    if (!(out->overrides = calloc((size_t)out->count + (size_t)given->override_count, sizeof *own))) {
        *error = (cs_error){"out of memory"};
        return CS_OUT_OF_MEMORY;
    }
    memcpy(out->overrides, given->overrides, (size_t)given->override_count * sizeof *own);
    memcpy(out->overrides + given->override_count, own, (size_t)out->count * sizeof *own);
    out->count += given->override_count;
    snprintf(out->folder.text, sizeof out->folder.text, "%s/%05d", folder, index);
    return CS_OK;
}

/* As one word of a POSIX shell. */
static void print_word(const char *before, const char *word) {
    printf("%s'", before);
    for (; *word; word++) {
        printf(*word == '\'' ? "'\\''" : "%c", *word);
    }
    putchar('\'');
}

static void print_command(const cs_sweep *sweep, const arguments *given, const variation *v) {
    print_word("", program_invocation_name);
    printf(" run%s --quiet%s%s", v->starts_again ? "" : " --resume",
           given->has[FLAG_STRICT] ? " --strict" : "", given->has[FLAG_FORCE] ? " --force" : "");
    if (given->has[FLAG_THREADS]) {
        printf(" --threads %d", given->options.threads);
    }
    if (given->options.simd) {
        print_word(" --simd ", given->options.simd);
    }
    if (given->options.backend == CS_BACKEND_OPENCL) {
        printf(" --backend opencl --device %d", given->options.device);
    }
    print_word(" -o ", v->folder.text);
    for (int i = 0; i < v->count; i++) {
        print_word(" --set ", v->overrides[i]);
    }
    print_word(" -- ", cs_sweep_scene(sweep));
    putchar('\n');
}

static outcome run_variation(const cs_sweep *sweep, const arguments *given, const variation *v) {
    outcome result = {0};
    cs_scene *scene;
    const cs_status status =
        cs_scene_load(cs_sweep_scene(sweep), v->overrides, v->count, &scene, &result.cause);
    result.exit_status = report(status, &result.cause);
    result = status == CS_OK ? run_scene(scene, given, v->folder.text, !v->starts_again, false) : result;
    cs_scene_destroy(scene);
    if (!given->has[FLAG_QUIET] && result.exit_status != EXIT_INTERRUPTED) {
        printf("%s: %s\n", v->folder.text,
               result.exit_status != 0 ? "failed"
               : result.was_finished   ? "finished already"
                                       : "done");
        fflush(stdout);
    }
    return result;
}

static int take_shard(cs_sweep *sweep, const arguments *given, const char *folder) {
    cs_error error;
    cs_status status = given->has[FLAG_LIST]
                           ? CS_OK
                           : cs_sweep_check(sweep, folder, given->shard[0], given->shard[1], &error);
    variation v = {0};
    int worst = 0;
    for (long index = given->shard[0]; status == CS_OK && index < cs_sweep_count(sweep);
         index += given->shard[1]) {
        if (is_interrupted()) {
            worst = EXIT_INTERRUPTED;
            break;
        }
        status = find_variation(sweep, given, folder, (int)index, &v, &error);
        if (status == CS_OK && given->has[FLAG_LIST]) {
            print_command(sweep, given, &v);
        } else if (status == CS_OK) {
            const outcome result = run_variation(sweep, given, &v);
            const bool has_failed =
                result.exit_status > EXIT_DIFFERENT && result.exit_status != EXIT_INTERRUPTED;
            worst = result.exit_status > worst ? result.exit_status : worst;
            status =
                cs_sweep_note_guarded(sweep, folder, (int)index, has_failed ? &result.cause : NULL, &error);
        }
    }
    free(v.overrides);
    status = status == CS_OK && !given->has[FLAG_LIST] ? cs_sweep_summarise(sweep, folder, &error) : status;
    return status == CS_OK ? worst : report(status, &error);
}

/* A mistake that the first few variations all have is the sweep's own, and is refused before anything is
 * made. */
static cs_status try_first_variations(cs_sweep *sweep, const arguments *given, cs_error *error) {
    enum { TRIED = 1000 };
    variation v = {0};
    cs_status status = CS_INVALID_INPUT;
    for (int index = 0; status == CS_INVALID_INPUT && index < cs_sweep_count(sweep) && index < TRIED;
         index++) {
        cs_scene *scene = NULL;
        status = find_variation(sweep, given, "", index, &v, error);
        status = status == CS_OK ? cs_scene_load(cs_sweep_scene(sweep), v.overrides, v.count, &scene, error)
                                 : status;
        cs_scene_destroy(scene);
    }
    free(v.overrides);
    return status;
}

static int sweep(const arguments *given) {
    const file_name by_default = name_by_stem("out", given->operands[0]);
    cs_error error;
    cs_sweep *loaded;
    cs_status status = cs_sweep_load(given->operands[0], &loaded, &error);
    if (status == CS_OK) {
        cs_sweep_configure(loaded, given->guard, given->overrides, given->override_count);
        status = try_first_variations(loaded, given, &error);
    }
    const int exit_status = status == CS_OK
                                ? take_shard(loaded, given, given->output ? given->output : by_default.text)
                                : report(status, &error);
    cs_sweep_destroy(loaded);
    return exit_status;
}

const command sweep_command = {
    .name = "sweep",
    .operands = "SWEEP",
    .fewest_operands = 1,
    .most_operands = 1,
    .flags = SCENE_FLAGS | 1U << FLAG_OUTPUT | 1U << FLAG_SHARD | 1U << FLAG_LIST | 1U << FLAG_FORCE,
    .summary = "Run many variations of one scene.",
    .description =
        "SWEEP is a JSON file that names the scene and the values to vary. Each variation runs in a\n"
        "numbered folder, and sweep.csv lists them all. Finished variations are skipped. After you edit\n"
        "the sweep, --force runs again the variations whose values have changed.\n",
    .examples = "  clothsim sweep scenes/sweeps/fabrics.json --shard 0/4\n",
    .run = sweep};
