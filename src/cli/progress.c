#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

progress progress_start(int first, int frames, bool quiet) {
    return (progress){.first = first,
                      .frames = frames,
                      .quiet = quiet,
                      .is_terminal = isatty(STDERR_FILENO),
                      .started = now()};
}

double progress_seconds(const progress *p) {
    return now() - p->started;
}

void progress_show(progress *p, int frame) {
    enum { BAR_WIDTH = 30 };
    if (p->quiet || frame == p->first) {
        return;
    }
    const double done = (double)(frame - p->first) / (p->frames - p->first), seconds = progress_seconds(p);
    const long left = (long)(seconds * (1 - done) / done + 0.5);
    char line[96];
    snprintf(line, sizeof line, "frame %d/%d, %ld:%02ld:%02ld left", frame, p->frames, left / 3600,
             left / 60 % 60, left % 60);
    if (p->is_terminal && (!p->bar_is_showing || seconds - p->last_shown >= 0.1)) {
        const int filled = (int)(done * BAR_WIDTH);
        fprintf(stderr, "\r[%.*s%*s] %s\033[K", filled, "##############################", BAR_WIDTH - filled,
                "", line);
        p->bar_is_showing = true;
        p->last_shown = seconds;
    } else if (!p->is_terminal && (int)(10 * done) > p->tenths_shown) {
        fprintf(stderr, "%s\n", line);
        p->tenths_shown = (int)(10 * done);
    }
}

void progress_clear(progress *p) {
    if (p->bar_is_showing) {
        fputs("\r\033[K", stderr);
        p->bar_is_showing = false;
    }
}
