/* The variations of a scene. */
#ifndef CS_SWEEP_SWEEP_H
#define CS_SWEEP_SWEEP_H

#include "scene/scene.h"

enum { CS_MAX_VARIATIONS = 100000000 };

/* One path of `vary`. */
typedef struct {
    const char *path;
    cs_texts values; /* JSON; none for a draw */
    double low, high;
    bool is_logarithmic;
} cs_sweep_axis;

struct cs_sweep {
    cs_arena arena;
    const char *scene;
    int seed, count;
    CS_LIST(cs_sweep_axis) axes;
    CS_LIST(cs_texts) cases; /* each is overrides */
    cs_texts paths;          /* all that any variation sets */

    cs_arena variation_arena;
    cs_texts overrides; /* of the last variation that was asked for */
};

#endif
