/* Blades. They only crack edges, so a cut follows the mesh and loses no cloth. Those that return bool say
 * whether they cut anything. */
#ifndef CS_SIM_CUTS_H
#define CS_SIM_CUTS_H

#include "sim/aim.h"

typedef struct {
    cs_aim from, to;
    double began, duration; /* s */
    double done;            /* the share of its sweep */
    int event;              /* for a warning */
    bool has_cut;
    signed char *side; /* of each triangle that it has been near: -1 or 1, for good */
} cs_blade;

typedef struct {
    CS_LIST(cs_blade) moving;
    CS_LIST(signed char *) spare_sides;
    struct cs_bearing *bearings; /* scratch, by node */
} cs_blades;

/* Parts the triangles that a ray touches from the rest. */
bool cs_cut_punch(cs_world *world, cs_aim aim);

/* Cracks the edges between the nodes, and all those at a node that has no such edge. */
bool cs_cut_along(cs_world *world, cs_indices nodes);

/* A whole sweep at once. */
bool cs_cut_across(cs_world *world, cs_aim from, cs_aim to);

void cs_blades_start(cs_world *world, cs_aim from, cs_aim to, double duration, int event);

/* Takes the moving blades to where they are at `time`. */
void cs_blades_sweep(cs_world *world, double time);

#endif
