/* Pairs of things that may touch, sixteen at a time, as collision detection hands them to the lanes. */
#ifndef CS_BACKEND_PAIRS_H
#define CS_BACKEND_PAIRS_H

#include "backend/solver.h"
#include "kernels/nearest.h"

/* See kernels/nearest.h. */
typedef enum { CS_POINT_FACE, CS_EDGE_EDGE, CS_PAIR_KINDS } cs_pair_kind;

/* How far a pair may stray from its expected path, for each metre of that. */
#define CS_PATH_DOUBT 0.25f

/* A search serves the tick that it has seen and the next, with that doubt. */
#define CS_LOOK_AHEAD (2 + CS_PATH_DOUBT)

/* m: pairs that are expected to come this near to touching become contacts. */
#define CS_CONTACT_MARGIN 3e-4f

/* m: the thickness of a pair that has only just parted. */
#define CS_LEAST_THICKNESS 3e-5f

/* In a tick, each node goes in a straight line from anchor + from, by `scale` times `travel`. */
typedef struct {
    const cs_record *anchor, *from, *travel;
    float scale;
    const cs_record *rest;
} cs_paths;

typedef struct {
    int slots[CS_CONTACT_NODES][CS_BATCH];
    cs_row thickness; /* m: the distance at which they touch */

    cs_row distance; /* as the tick starts */
    cs_row weight[CS_CONTACT_NODES], normal[3], anchored_gap;
    cs_row least_gap; /* negative for a pair that the pass picks out */
    cs_row skin;      /* m: of the cloth; 0 if the pair is too far apart at rest to be made thinner */
    cs_row margin;    /* m: the mid phase keeps a pair that is this near to touching */
    bool is_fast;     /* some pair may outrun its margin within CS_LOOK_AHEAD ticks */
} cs_pair_batch;

typedef void cs_pair_pass(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch);

#endif
