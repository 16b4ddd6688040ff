/* Changes of topology, between ticks. Each costs what it changes. */
#ifndef CS_SIM_PARTING_H
#define CS_SIM_PARTING_H

#include "sim/surface.h"

typedef struct {
    double last_parted; /* s */
    double last_strain; /* of the node that parted then */
} cs_rip;

typedef struct {
    cs_indices loosened; /* nodes at edges that have cracked */
    cs_indices fan;      /* scratch: corners */
    cs_indices spent;    /* scratch: overstrained nodes with no health left */
    cs_rip *rips;        /* of each cloth */
} cs_parting;

/* ---- parting.c ---- */

/* Readies a cloth, which has not parted yet, to part. It may then need more substeps. */
void cs_make_divisible(cs_world *world, int cloth);

/* Cracks the edge that faces a corner; false if it held nothing together. Its nodes wait for the next split.
 */
bool cs_crack(cs_world *world, int corner);

/* Splits each waiting node whose fan has come apart, in the order of the cracks. */
void cs_split_loosened(cs_world *world);

void cs_remove_triangle(cs_world *world, int triangle);

/* Once fire has changed a node's strength. */
void cs_update_around(cs_world *world, int node);

/* ---- tearing.c ---- */

/* After a tick of this length: takes health from what is overstrained, and parts what has none. */
void cs_tear(cs_world *world, double seconds);

#endif
