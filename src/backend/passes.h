/* The work that a thread does on one patch. lanes/ is compiled once for each SIMD width, to one such table.
 */
#ifndef CS_BACKEND_PASSES_H
#define CS_BACKEND_PASSES_H

#include "backend/pairs.h"

typedef struct {
    const cs_state *state;
    cs_patch *patch;
    const cs_cloth_constants *cloth; /* the patch's */
    int stage;
    int substep; /* within the tick */
} cs_task;

typedef void cs_pass(cs_task task);

typedef struct {
    /* On one stage of the patch's elements: */
    cs_pass *add_forces;
    cs_pass *project_sticks;
    cs_pass *find_overstrain;

    /* On the patch's own nodes: */
    cs_pass *look_ahead; /* prepares the slow forces, when they are due */
    cs_pass *advance;    /* the Verlet step */
    cs_pass *sum_swelling;
    cs_pass *settle;   /* tethers, pulls, then colliders */
    cs_pass *resettle; /* takes the steps that contacts changed, then colliders again */
    cs_pass *place_bodies;
    cs_pass *fold;
    cs_pass *find_depth;

    /* These read other patches, and write none of them: */
    cs_pass *hold_volume;
    cs_pass *attract;
    cs_pass *read_anchors;
    cs_pass *aim_tethers;
    cs_pass *measure;

    /* On the contacts, by one thread. */
    void (*touch)(const cs_state *state, int substep);

    cs_box_pass *meet_boxes;
    cs_pair_pass
        *screen; /* picks out those within the skin or on their way there, and caps their thickness */
    cs_pair_pass *linearise; /* picks out those that may touch, and finds their planes */
    cs_pair_pass *certify;   /* picks out those that may meet, and finds their planes */
} cs_passes;

/* By a name from cs_simd_path(), or NULL or "auto" for the widest. */
cs_status cs_passes_find(const char *name, const cs_passes **out, cs_error *error);

#endif
