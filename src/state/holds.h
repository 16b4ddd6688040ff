/* What pins and grabs are holding. */
#ifndef CS_STATE_HOLDS_H
#define CS_STATE_HOLDS_H

#include "model/model.h"

typedef struct {
    int node;
    double weight;                   /* of a pin, up to 1; 0 once the node has been pulled out */
    cs_vec3 home;                    /* which the motion takes to where the node should be */
    const cs_attachment *attachment; /* in place of that, on a deforming collider */
    double selected; /* the weight that the selection gave it; 0 once it has been pulled out */
} cs_grip;

/* In rising order of their nodes. */
typedef CS_LIST(cs_grip) cs_grips;

/* The places of a pin's attachments at two times. They follow from the model, and are not saved. */
typedef struct {
    double times[2];    /* s */
    cs_vec3 *places[2]; /* by attachment */
} cs_pin_track;

typedef struct {
    cs_grips grips;
    cs_pin_track track;
    double weight; /* the pin's own, as its grips have it */
    bool has_let_go;
    bool was_reweighed; /* by a `set`, so its fixed nodes may not be in their places yet */
} cs_pin_state;

/* A grab goes from one translation to another at an even speed, or else by a motion. */
typedef struct {
    cs_grips grips;
    const cs_motion_def *motion;
    cs_vec3 middle;               /* of what it took */
    cs_vec3 from, to;             /* m */
    double began, duration, ends; /* s */
    double force;                 /* N; infinity for no cap */
    cs_vec3 impulse;              /* N s, given to the cloth in this frame */
    int event;                    /* its index in the scene; -1 for a program's own */
    bool has_let_go;
} cs_grab;

typedef struct {
    cs_arena *arena;
    CS_LIST(cs_pin_state) pins; /* in the model's order */
    CS_LIST(cs_grab) grabs;
    cs_indices active_grabs;
} cs_holds;

/* The grip on a node, or NULL. */
cs_grip *cs_grip_on(cs_grips grips, int node);

/* Whatever held a node now holds its twin too. Returns whether anything does. */
bool cs_holds_add_twin(cs_holds *holds, int node, int twin);

/* Frees a node of every pin and grab, for good. */
void cs_holds_release(cs_holds *holds, int node);

#endif
