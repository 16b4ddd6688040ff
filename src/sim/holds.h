/* Pins and hands: what carries nodes along. */
#ifndef CS_SIM_HOLDS_H
#define CS_SIM_HOLDS_H

#include "base/rotation.h"
#include "sim/scenery.h"
#include "sim/surface.h"

typedef struct {
    int node;
    double weight;         /* of a pin, up to 1; 0 once the node has been pulled out */
    cs_vec3 home;          /* which the motion takes to where the node should be */
    const cs_perch *perch; /* in place of that, on a deforming collider */
} cs_grip;

/* In rising order of their nodes. */
typedef CS_LIST(cs_grip) cs_grips;

typedef struct {
    const cs_pin_def *def;
    int cloth;
    const cs_motion_def *motion; /* its own, or that of the collider that it follows */
    const cs_figure *figure;     /* of that collider, if it deforms */
    cs_grips grips;
    double mass_share; /* kg: the cloth's mass over its pinned nodes */
    bool is_soft;      /* at some node */
    bool has_let_go;
} cs_pin;

/* It goes from one translation to another at an even speed, or else by a motion. */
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
    CS_LIST(cs_pin) pins;
    CS_LIST(cs_grab) grabs;
    cs_indices active_grabs;
    bool goals_are_stale; /* those of still, soft pins too must be written again */
} cs_holds;

/* ---- holds.c ---- */

/* The grip on a node, or NULL. */
cs_grip *cs_grip_on(cs_grips grips, int node);

/* Whatever held a node holds its twin too. */
void cs_holds_add_twin(cs_world *world, int node, int twin);

/* Frees a node of every pin and hand, for good. */
void cs_holds_drop(cs_world *world, int node);

/* See kernels/pull.h. */
typedef struct {
    double share, closing, most;
} cs_pull_terms;

/* Draws a node after a goal that goes from one point to another in the next tick. */
void cs_holds_pull(cs_world *world, int node, cs_vec3 from, cs_vec3 to, cs_pull_terms terms);
void cs_holds_stop_pulling(cs_world *world, int node);

/* Sets everything that is held on its way from now to the end of the next tick. */
void cs_holds_aim(cs_world *world, double end);

/* ---- pins.c ---- */

cs_status cs_pins_select(cs_world *world, cs_error *error);

/* Puts the fixed nodes where their motions start. */
void cs_pins_place(cs_world *world);
void cs_pins_aim(cs_world *world, double end);

/* The fewest nodes that a cloth ever hangs from, while it hangs from any. */
int cs_pins_fewest_held(const cs_world *world, const cs_cloth *cloth);

/* ---- grabs.c ---- */

/* Takes some nodes, which are in rising order, and holds them still. The caller may then set its way. NULL
 * when out of memory. */
cs_grab *cs_grab_start(cs_world *world, cs_indices nodes, double force);

cs_pose cs_grab_pose(const cs_grab *grab, double time);
void cs_grabs_aim(cs_world *world, double end);

/* After a tick: adds to each hand's impulse. */
void cs_grabs_weigh(cs_world *world);

/* Fills in the snapshot's hands. */
void cs_grabs_read(cs_world *world);

#endif
