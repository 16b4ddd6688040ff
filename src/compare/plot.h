/* Line plots of a CSV file's columns against its frames, as SVG. */
#ifndef CS_COMPARE_PLOT_H
#define CS_COMPARE_PLOT_H

#include "base/buffer.h"

enum { CS_MOST_CURVES = 3 };

typedef struct {
    const char *title, *file;
    double scale;
    const char *columns[CS_MOST_CURVES]; /* NULL after the last */
} cs_plot;

/* Appends a <figure>, unless the folder lacks the file. */
void cs_draw_plot(const char *folder, const cs_plot *plot, cs_buffer *out);

#endif
