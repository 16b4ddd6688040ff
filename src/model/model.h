/* The model: everything that is worked out from the scene and its files, and that no step changes. compile/
 * fills it in, and every other room takes it as `const`. state/state.h has all that does change. */
#ifndef CS_MODEL_MODEL_H
#define CS_MODEL_MODEL_H

#include "backend/records.h"
#include "model/attachment.h"
#include "model/kinematic_body.h"
#include "model/materials.h"
#include "scene/solid.h"
#include "scene/tailoring.h"
#include "scene/texture.h"

/* Hashes of all that a run depends on, except its length. */
typedef struct {
    uint64_t scene, files;
} cs_fingerprint;

typedef struct {
    const cs_pin_def *def;
    int cloth;
    int node_count;                   /* that it selects */
    const cs_motion_def *motion;      /* its own, or that of the collider that it follows */
    const cs_animated_mesh *animated; /* of that collider, if it deforms */
    cs_attachment *attachments;       /* to that mesh, one for each node */
    cs_indices samples;               /* its vertices that their fits cite */
    double mass_share;                /* kg: the cloth's mass over its pinned nodes */
    bool is_soft;                     /* at some node */
} cs_pin;

typedef struct {
    const cs_event_def *def;
    int index;        /* in the scene */
    int cloth;        /* or CS_ANY_CLOTH */
    cs_indices nodes; /* that it selects, at the start */
} cs_event;

/* Two nodes that a seam draws together. If `along` is not 0, the first is a rider: it is drawn to a point on
 * an edge, that share of the way from the second node to the node `towards`. */
typedef struct {
    int nodes[2];
    int seam;               /* its index in the scene; -1 for a loose edge of a mesh */
    double start_gap;       /* m */
    double duration, until; /* s; NaN if it never lets go */
    double delay;           /* s: from when the seams began, until it starts to close */
    double bend, angle;     /* see cs_sewn_edge */
    int towards;
    double along;  /* at most a half */
    cs_vec3 slide; /* m: the part of its gap at the start that is along the seam, if that joins chains */
    cs_range stitches;
} cs_sewn_pair;

/* A pair is sewn at the corners of the triangles along its seam, so that it follows them when a node splits.
 */
typedef struct {
    int pair;
    int corners[2];
    bool is_face_to_face; /* its sides lie on each other, and do not meet edge to edge */
    int towards;          /* a corner, if its pair has a rider */
} cs_seam_stitch;

/* A node of a rail that no rider meets lies on the edge between two riders, its chord, wherever the seam is
 * straight. It is listed once for each of its corners, so that its twins are followed. */
typedef struct {
    int corner;
    int edge;     /* the corner that faces the chord */
    int pairs[2]; /* that hold the chord's ends */
} cs_seam_chord;

/* A stretch along which a seam joins two edges of the border. Between chains it may be only a part of each.
 */
typedef struct {
    int corners[2]; /* that face the edge on side a, and on side b */
    /* Where the stretch starts and ends on each edge: 0 is at the next corner, and 1 at the previous. */
    double spans[2][2];
    int pairs[2]; /* that hold its ends; -1 where the two sides have one node, as at the tip of a dart */
    double bend;  /* the factor on the fabric's bending */
    double angle; /* degrees, towards the normal of side a */
} cs_sewn_edge;

/* Triangles that wind alike run along their edge in opposite directions. */
static inline bool cs_sides_wind_alike(const cs_sewn_edge *edge) {
    return (edge->spans[0][0] < edge->spans[0][1]) != (edge->spans[1][0] < edge->spans[1][1]);
}

/* The share of one side's edge that the stretch takes. */
static inline double cs_sewn_share(const cs_sewn_edge *edge, int side) {
    return fabs(edge->spans[side][1] - edge->spans[side][0]);
}

/* The triangle on each side of a sewn edge bends against the other, in an element of its own. */
typedef struct {
    int edge, side;
} cs_seam_hinge;

/* A node that is near a seam. See compile/wedges.h. */
typedef struct {
    int node;
    float gap; /* m: from the other layer */
} cs_wedge_node;

/* A shell that is closed only while its seams are. */
typedef struct {
    int shell; /* see cs_model.shell */
    cs_indices triangles, cloths;
    cs_indices edges; /* the sewn edges that close it */
} cs_sewn_shell;

typedef struct {
    CS_LIST(cs_sewn_pair) pairs;
    CS_LIST(cs_seam_stitch) stitches; /* pair after pair */
    CS_LIST(cs_seam_chord) chords;
    CS_LIST(cs_wedge_node) wedges;
    CS_LIST(cs_sewn_edge) edges;
    CS_LIST(cs_seam_hinge) hinges;
    CS_LIST(cs_sewn_shell) shells;
    bool has_riders;
    float *ease;  /* by input node: the share of its stiffness that a gathered edge keeps there, or 0. May be
                     NULL. */
    double began; /* s */
    double ends;  /* s: when the last has closed or let go */
} cs_seams;

/* The index of the sewn shell that has this name in cs_model.shell, or -1. */
static inline int cs_find_sewn_shell(const cs_seams *seams, int shell) {
    for (int i = 0; i < seams->shells.count; i++) {
        if (seams->shells.items[i].shell == shell) {
            return i;
        }
    }
    return -1;
}

/* One closed piece of a cloth with pressure, or the panels of a sewn shell. Shell i encloses the solver's
 * chamber i. */
typedef struct {
    int cloth;
    int sewn;             /* the index of its sewn shell, or -1 */
    cs_indices triangles; /* listed only where the volume is held */
    double rest_volume;   /* m^3 */
} cs_pressure_shell;

/* Free balls. Each is a node with a radius, and each group is a body. Arrays are by ball, group after group.
 */
typedef struct {
    int count;
    int *group_of, *slot_of;
    int *first; /* by group */
    cs_vec3 *start;
} cs_balls;

/* One plane wave of a wind's turbulence. */
typedef struct {
    cs_vec3 waves; /* cycles a metre */
    cs_vec3 peak;  /* for gusts of 1 m/s, root mean square */
    double drift;  /* its own speed through the air, over the wind's */
} cs_eddy;

typedef struct {
    cs_eddy eddies[CS_MAX_GUSTS];
} cs_turbulence;

typedef struct {
    /* The scene. Its live numbers are the one exception here: a `set` changes them through the timeline. */
    const cs_description *def;
    const char *path;
    cs_fingerprint fingerprint;

    int cloth_count;
    cs_cloth *cloths;
    cs_texture *textures;            /* by cloth */
    cs_vec3 *start, *start_velocity; /* by input vertex; NULL if every cloth starts in its rest shape */

    /* By triangle. Triangles keep their numbers however the cloth tears. */
    int *shell; /* see cs_find_closed_shells(); sewn shells count as closed */
    signed char *outward;
    signed char *facing; /* see cs_pieces.outward. NULL if recovery/ can have nothing to do. */

    cs_tailoring tailoring;

    CS_LIST(cs_pin) pins;
    cs_seams seams;
    CS_LIST(cs_pressure_shell) pressure_shells;
    cs_balls balls;
    cs_solid *solids; /* by collider, as are the next two */
    cs_animated_mesh *collider_meshes;
    cs_kinematic_body *kinematic_bodies;
    cs_turbulence *turbulence; /* by wind */

    CS_LIST(cs_event) events; /* by time, then by index */
    int grab_count;           /* of those */
    int *grab_of_event;       /* by an event's index: its number among the grabs, or -1 */
    cs_probe *probes;         /* which points they are */
} cs_model;

static inline double cs_frame_time(const cs_model *model, int frame) {
    return frame / model->def->fps;
}

/* The bodies are the cloths, then the groups of balls, then the colliders. */
static inline int cs_body_of_collider(const cs_model *model, int collider) {
    return model->cloth_count + model->def->particles.count + collider;
}

/* -1 for a body that is no collider. */
static inline int cs_collider_of_body(const cs_model *model, int body) {
    return cs_max_int(body - cs_body_of_collider(model, 0), -1);
}

/* Whether it has an inside, which cloth is brought out of. */
static inline bool cs_collider_is_solid(const cs_model *model, int collider) {
    return model->def->colliders.items[collider].type != CS_COLLIDER_MESH ||
           model->kinematic_bodies[collider].is_solid;
}

/* Only one that moves can close on cloth. */
static inline bool cs_colliders_can_pinch(const cs_description *scene) {
    bool found = false;
    for (int i = 0; i < scene->colliders.count; i++) {
        found |= scene->colliders.items[i].motion || scene->colliders.items[i].animation;
    }
    return found;
}

#endif
