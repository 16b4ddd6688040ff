/* A run's progress on standard error: a bar on a terminal, and a plain line for every tenth elsewhere. */
#ifndef CS_CLI_PROGRESS_H
#define CS_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct {
    int first, frames;
    bool quiet, is_terminal, bar_is_showing;
    double started, last_shown; /* s */
    int tenths_shown;
} progress;

progress progress_start(int first, int frames, bool quiet);
void progress_show(progress *p, int frame);

/* Takes the bar off its line, before anything else is printed. */
void progress_clear(progress *p);

double progress_seconds(const progress *p);

#endif
