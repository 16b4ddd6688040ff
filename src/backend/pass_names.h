/* The passes that a back end runs. */
#ifndef CS_BACKEND_PASS_NAMES_H
#define CS_BACKEND_PASS_NAMES_H

typedef enum {
    /* On nodes, each by itself: */
    CS_PASS_UNLOAD_FIXED, /* only while there are tallies */
    CS_PASS_LOOK_AHEAD,   /* prepares the slow forces, when they are due */
    CS_PASS_ADVANCE,      /* a tile's forces, and the Verlet step */
    CS_PASS_SUM_SWELLING,
    CS_PASS_MARK_OFFSETS, /* before sticks are projected, and after */
    CS_PASS_BANK_MOVES,
    CS_PASS_SETTLE,   /* tethers, pulls, then colliders */
    CS_PASS_RESETTLE, /* takes the steps that contacts changed, then colliders again */
    CS_PASS_PLACE_BODIES,
    CS_PASS_REBASE,
    CS_PASS_FIND_DEPTH,
    CS_PASS_SOLVE_OWN_CONTACTS, /* only on the processor: a device takes all the contacts together */
    /* These read other nodes, and write none of them: */
    CS_PASS_HOLD_VOLUME,
    CS_PASS_ATTRACT,
    CS_PASS_READ_ANCHORS,
    CS_PASS_AIM_TETHERS,
    CS_PASS_FIND_PEAKS,
    CS_PASS_MEASURE,
    CS_PASS_PRIME_TILE,
    /* On elements, stage by stage: */
    CS_PASS_ADD_FORCES,
    CS_PASS_PROJECT_STICKS, /* one way */
    CS_PASS_SWEEP_STICKS_FORTH,
    CS_PASS_SWEEP_STICKS_BACK,
    CS_PASS_FIND_OVERSTRAIN,
    CS_PASS_COUNT
} cs_pass_name;

#endif
