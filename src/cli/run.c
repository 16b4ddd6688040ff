#include "cli/cli.h"
#include "cli/progress.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

/* The first signal lets the frame finish and run.json say so. A second ends the run at once. */
static void watch_for_signals(void) {
    const struct sigaction action = {.sa_handler = catch_signal,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    const int numbers[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

/* out/<stem>. A stem of dots alone would lead out of out/. */
static void name_default_folder(const char *scene, char *folder, size_t size) {
    const char *slash = strrchr(scene, '/'), *name = slash ? slash + 1 : scene, *dot = strrchr(name, '.');
    const bool has_stem = dot && dot > name + strspn(name, ".");
    snprintf(folder, size, "out/%.*s", (int)(has_stem ? (size_t)(dot - name) : strlen(name)), name);
}

static cs_status record_frames(cs_world *world, cs_recorder *recorder, progress *bar, cs_error *error) {
    int warnings = 0;
    for (;;) {
        if (cs_world_warning(world, warnings)) {
            progress_clear(bar);
            print_new_warnings(world, &warnings);
        }
        cs_status status = cs_recorder_write(recorder, error);
        if (status != CS_OK) {
            return status;
        }
        progress_show(bar, cs_world_frame(world)->number);
        if (cs_world_finished(world) || caught_signal || (status = cs_world_step(world, error)) != CS_OK) {
            return status;
        }
    }
}

static cs_status record_run(cs_world *world, const char *folder, progress *bar, cs_error *error) {
    cs_recorder *recorder;
    cs_status status = cs_recorder_create(world, folder, &recorder, error);
    if (status != CS_OK) {
        return status;
    }
    status = record_frames(world, recorder, bar, error);
    progress_clear(bar);
    if (status == CS_OK) {
        status = cs_recorder_finish(recorder,
                                    cs_world_at_rest(world)    ? CS_RUN_AT_REST
                                    : cs_world_finished(world) ? CS_RUN_COMPLETE
                                                               : CS_RUN_INTERRUPTED,
                                    error);
    } else {
        cs_recorder_finish(recorder, CS_RUN_FAILED, NULL);
    }
    cs_recorder_destroy(recorder);
    return status;
}

static int run(const arguments *given) {
    char default_folder[PATH_MAX];
    name_default_folder(given->operands[0], default_folder, sizeof default_folder);
    const char *folder = given->output ? given->output : default_folder;
    cs_error error;
    cs_world *world;
    int frames;
    cs_status status = load_world(given, cs_world_create, &world, &frames, &error);
    if (status != CS_OK) {
        return report(status, &error);
    }
    watch_for_signals();
    progress bar = progress_start(frames, given->quiet);
    status = record_run(world, folder, &bar, &error);
    const cs_frame *last = cs_world_frame(world);
    if (status == CS_OK && !cs_world_finished(world)) {
        fprintf(stderr, "interrupted after frame %d; the frames so far are in %s\n", last->number, folder);
        raise(caught_signal);
    } else if (status == CS_OK && !given->quiet) {
        printf("%s: %d frames of %d vertices in %.1f s%s\n", folder, last->number, last->vertex_count,
               progress_seconds(&bar), cs_world_at_rest(world) ? ", and then at rest" : "");
    }
    cs_world_destroy(world);
    return report(status, &error);
}

const command run_command = {
    .name = "run",
    .operands = "SCENE",
    .fewest_operands = 1,
    .most_operands = 1,
    .flags = 1U << FLAG_OUTPUT | 1U << FLAG_FRAMES | 1U << FLAG_SET | 1U << FLAG_THREADS | 1U << FLAG_SIMD |
             1U << FLAG_QUIET,
    .summary = "Simulate a scene, and write its frames and metrics.",
    .examples = "  clothsim run scenes/drape.json\n"
                "  clothsim run scenes/drape.json -o out/silk --frames 60 --set cloths.0.material=silk\n",
    .run = run};
