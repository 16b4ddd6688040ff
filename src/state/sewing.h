/* How far the seams have closed, and which nodes are held at one point. */
#ifndef CS_STATE_SEWING_H
#define CS_STATE_SEWING_H

#include "base/arena.h"

#include <stdint.h>

/* An open stitch draws its nodes together, and they collide as any others do. A closed one welds them, or
 * holds its rider on the edge. */
enum { CS_STITCH_OPEN, CS_STITCH_CLOSED, CS_STITCH_UNDONE };

typedef struct {
    signed char stage;
    signed char side; /* 1 if its first node came from the side that its own normal points to, else -1; 0
                         while open */
    bool has_warned;
    bool is_riding; /* contact knows that its rider lies on the edge */
    float slack;    /* m: how far a rider that has just closed may still be from its edge */
} cs_stitch_state;

typedef struct {
    float strength;   /* that its element has; 0 while the seam is open */
    float rest_angle; /* radians: it turns from where the seam closed to the seam's own angle */
    float last_angle; /* radians: where that ends */
} cs_hinge_state;

/* Of a sewn shell. Flat panels have no inside until they have closed, so the rest is found when they first
 * do. */
typedef struct {
    bool is_closed;
    signed char sense;     /* 1 if the model's outward sides are the outside, -1 if they are the inside, and 0
                              until then */
    double time, volume;   /* s and m^3, then */
    double expected, leak; /* m^3, for a volume that is held: see cs_pressure_aim() */
} cs_seal;

typedef struct {
    cs_stitch_state *stitches; /* in the model's order */
    bool *is_on_chord;         /* the same: contact knows that the node lies on it */
    cs_hinge_state *hinges;    /* the same */
    cs_seal *seals;            /* the same */
    int64_t changes;           /* the surface's, when the hinges last followed it; else -1 */
    bool was_drawing; /* some stitch was still being drawn in, or some hinge turned, during this frame */
} cs_sewing;

/* Nodes are held at one point by a seam, or because they are twins that one pin has fixed, or that there has
 * been no room to part. */
typedef struct {
    cs_indices members;              /* nodes that share a collision group; one may be listed twice */
    struct cs_weld_scratch *scratch; /* by node */
    int *sets;                       /* scratch, by node */
} cs_welds;

#endif
