/* Pairs of nodes that are drawn together. */
#ifndef CS_SIM_SEAMS_H
#define CS_SIM_SEAMS_H

#include "sim/surface.h"

typedef struct {
    int nodes[2];
    double start_gap;       /* m */
    double duration, until; /* s; NaN if it never lets go */
} cs_sewn_pair;

typedef struct {
    CS_LIST(cs_sewn_pair) pairs;
    double began; /* s */
    double ends;  /* s: when the last has closed or let go */
} cs_seams;

cs_status cs_seams_start(cs_world *world, cs_error *error);

/* Fills in the stitches of the next tick. */
void cs_seams_aim(cs_world *world, double end);

#endif
