/* The plain data of a solver, which is the same on the host and on an OpenCL device. See solver.h. */
#ifndef CS_BACKEND_RECORDS_H
#define CS_BACKEND_RECORDS_H

#include "kernels/air.h"
#include "kernels/ball.h"
#include "kernels/bending.h"
#include "kernels/chebyshev.h"
#include "kernels/collider.h"
#include "kernels/contact.h"
#include "kernels/curve.h"
#include "kernels/membrane.h"
#include "kernels/spring.h"
#include "kernels/stick.h"
#include "kernels/verlet.h"
#include "kernels/wind.h"

#include <stdbool.h>

enum {
    CS_BATCH = 16,
    CS_MAX_CORNERS = 6,
    CS_MAX_PLANES = 6,
    CS_MAX_EDGES = 12,
    CS_MAX_GUSTS = 12,
    CS_MAX_CURVES = 12,
    CS_MAX_FILTERS = 127,
    CS_LONGEST_TICK = 64
};

#define CS_FARTHEST 1e12f /* m. Beyond it, products of lengths overflow. */

/* ---- Nodes ---- */

typedef struct {
    float x __attribute__((aligned(16)));
    float y, z, w;
} cs_record;

enum { CS_NODE_ARRAYS = 26 };

/* A node is at anchor + offset. Anchors change only at a rebase, so elements keep what they need of them.
 * An array that no cloth uses is never touched, and takes no memory. */
typedef struct {
    union {
        CS_GLOBAL cs_record *arrays[CS_NODE_ARRAYS];
        struct {
            CS_GLOBAL cs_record *anchor;
            CS_GLOBAL cs_record *offset; /* w is the inverse mass: 0 for a held node and for an empty slot */
            /* The displacement in the last substep. Within a substep, w is above 0 once a contact or a stitch
             * has changed it. */
            CS_GLOBAL cs_record *step;
            CS_GLOBAL cs_record *force; /* summed in each substep */
            /* x is a ball's radius, y the lift of fire in N, and w the mass. z is how much nearer things may
             * come to the node than to the thickest part of its cloth, in m. */
            CS_GLOBAL cs_record *properties;

            /* Bending and air are slow: they are evaluated every few substeps, and held in between. */
            CS_GLOBAL cs_record *slow_force;
            CS_GLOBAL cs_record *ahead; /* the offset expected halfway through that time */
            CS_GLOBAL cs_record *flow;  /* the air's velocity past the node */
            CS_GLOBAL cs_record
                *volume_gradient; /* see kernels/pressure.h; w is the impulse that last held the volume */

            union {
                struct { /* of sticks */
                    CS_GLOBAL cs_record
                        *unprojected; /* the offset before a patch's inner sticks were projected */
                    CS_GLOBAL cs_record
                        *tether; /* from the anchor to the node's pin as a tick starts; w is its length */
                    CS_GLOBAL cs_record *tether_step; /* that pin's step */
                };
                struct { /* of fabric, within its inner steps: see kernels/chebyshev.h */
                    CS_GLOBAL cs_record *outer_offset, *inner_term, *mean_force;
                };
            };

            CS_GLOBAL cs_record *goal, *goal_step; /* see kernels/pull.h; from the anchor, as a tick starts */
            CS_GLOBAL cs_record *pull;             /* its share, closing and most */
            CS_GLOBAL cs_record *pulled;           /* the sum of what that has added to its steps */

            CS_GLOBAL cs_record *start; /* offset less step, with the inverse mass: what contacts read */
            CS_GLOBAL cs_record
                *last_step; /* of a ball, before this substep's forces; of sticks, the warm start's force */
            CS_GLOBAL cs_record *origin, *travel; /* the offset as the tick started, and how it has changed */
            CS_GLOBAL cs_record
                *rest; /* from a corner of its body; w tells its piece of cloth from the others */
            CS_GLOBAL cs_record *midway; /* the offset expected halfway through the tick */
            CS_GLOBAL cs_record *attraction;

            /* Not records, but a structure of that name for each block of a tile. */
            CS_GLOBAL cs_record *cell_strains, *cell_weights, *cell_angles;
        };
    };
    CS_GLOBAL float *collision_group; /* a whole number, shared by nodes that are held at one point */
    CS_GLOBAL int *passing;           /* the body of a collider that lets it through, or 0 */
    CS_GLOBAL int *tether_pin;        /* the slot of the pin that a node is tethered to; see cs_lane_slot() */
    float *friction;                  /* of a node of cloth that has regions */
    float
        *stretch; /* the greatest length over rest length of its edges, if that is past the tear's; else 0 */
} cs_nodes;

/* ---- Elements ---- */

/* A varied membrane has a material of its own, which need not be linear. A face meets the air and is watched
 * for tearing; a wall holds pressure. Quick bending is too stiff to be held, and is taken in every substep.
 */
typedef enum {
    CS_MEMBRANE,
    CS_VARIED_MEMBRANE,
    CS_STICK,
    CS_SPRING,
    CS_FACE,
    CS_WALL,
    CS_BENDING,
    CS_QUICK_BENDING,
    CS_ELEMENT_KINDS
} cs_element_kind;

static inline bool cs_is_link(cs_element_kind kind) {
    return kind == CS_STICK || kind == CS_SPRING;
}

static inline bool cs_is_membrane(cs_element_kind kind) {
    return kind == CS_MEMBRANE || kind == CS_VARIED_MEMBRANE;
}

static inline bool cs_is_bending(cs_element_kind kind) {
    return kind == CS_BENDING || kind == CS_QUICK_BENDING;
}

/* One value for each element of a batch. An empty lane is all zeros, and so exerts no force. */
typedef float cs_row[CS_BATCH];

typedef struct {
    cs_row anchored_warp[3], anchored_weft[3]; /* the yarns of the anchors alone */
    cs_row warp[2], weft[2], area;
    cs_row previous[3];
} cs_membrane_batch;

typedef struct {
    cs_membrane_batch plain;
    cs_row stiffness[3], buckles[2]; /* see cs_membrane_constants */
    cs_row damping;                  /* as a share of the cloth's greatest */
    cs_row strain_limit;             /* 0 for none */
    cs_row curve_shares[CS_MAX_CURVES];
} cs_varied_membrane_batch;

typedef struct {
    cs_row anchored_span[3]; /* kept only by a gathered batch; a run reads the anchors */
    cs_row rest, strength;   /* see stick_share() */
} cs_stick_batch;

typedef struct {
    cs_row anchored_span[3];
    cs_row rest, down, strength;
    cs_row previous;
} cs_spring_batch;

typedef struct {
    cs_row area;           /* m^2, times its density over the cloth's */
    cs_row drag;           /* as a share of the cloth's greatest */
    cs_row over_length[3]; /* of the edge that faces each corner, at rest; 0 if it bears no load */
} cs_face_batch;

typedef struct {
    cs_row outward;
} cs_wall_batch;

typedef struct {
    cs_row own[3], coupled[3], rest_angle[3], crush[4];
    cs_row previous[3];
    cs_row damping;                  /* as a share of the cloth's greatest; read only where that varies */
    cs_row yields_at[3], creased[3]; /* radians; read only in cloth that creases */
} cs_bending_batch;

static inline int cs_corner_count(cs_element_kind kind) {
    return cs_is_bending(kind) ? 6 : cs_is_link(kind) ? 2 : 3;
}

/* A corner of a batch is a run if its lanes cite 16 consecutive slots, which load without a gather. Lane l of
 * a run cites its first slot plus this: the order in which a 4 x 4 transposition delivers records. */
static inline int cs_run_position(int lane_index) {
    return lane_index % 4 * 4 + lane_index / 4;
}

/* Triangles can also lie in strips, one to a lane, which go on from batch to batch. A batch that continues
 * the one before it has this in the place of its first corner's run. Its corners 0 and 1 are that batch's 1
 * and 2, so only one corner is gathered. Forces are handed on in the same way, and a node gets their sum
 * when it leaves the strip. */
enum { CS_CONTINUES = -2 };

/* The corner of the batch before that has the same nodes, or -1. A bending element has a wing before it in
 * the strip, and one after it. */
static inline int cs_earlier_corner(cs_element_kind kind, int corner) {
    return corner < (cs_is_bending(kind) ? 3 : 2) ? corner + 1 : corner == 5 ? 0 : -1;
}

/* Whether a continuing batch takes over this corner of the one before. */
static inline bool cs_is_handed_on(cs_element_kind kind, int corner) {
    return cs_is_bending(kind) ? corner < 4 : corner > 0;
}

static inline bool cs_is_run_of_links(CS_GLOBAL const int *runs) {
    return runs[0] >= 0 && runs[1] >= 0;
}

/* Where a node is in an array whose blocks are in the order of their lanes. */
static inline int cs_lane_slot(int slot) {
    return slot - slot % CS_BATCH + cs_run_position(slot % CS_BATCH);
}

/* ---- Grid tiles ---- */

/* A tile is a patch that is a rectangle of a grid of fabric, with its nodes row after row. Its yarns lie
 * along the edges, so the two triangles at an edge share a yarn, and need no elements. Node i has a yarn to
 * the next node and one to the node below, and the cell between those. The cell's diagonal starts at it. */
typedef struct {
    int columns; /* 0 for a patch that is no tile */
    int first_slot, count;
    float cell[2];        /* m, in the rest shape: a yarn to the next node, and one to the node below */
    float over_length[2]; /* 1/m, of the same once they have shrunk */
    int warp;             /* which of those two it is */
    /* See bending_shape. The hinges are those two yarns, then the diagonal. `crush` is 0 if elements do all
     * the bending. */
    float own[3], coupled[3], crush;
} cs_tile;

enum { CS_WIDEST_TILE = 47 };

/* Lane l of these is node l of the block. A cell's first triangle has the next node, and its second the one
 * below. */
typedef struct {
    cs_row yarn[2], shear[2]; /* in the last substep */
} cs_cell_strains;

typedef struct {
    cs_row area[2];    /* m^2, times the strength; 0 for a triangle that is not in the tile */
    cs_row bending[2]; /* the strength; 0 unless its three neighbours are in the tile too */
} cs_cell_weights;

typedef struct {
    cs_row hinge[3], unused; /* at the last evaluation */
} cs_cell_angles;

static inline CS_GLOBAL cs_cell_strains *cs_cell_strains_at(const cs_nodes *nodes, cs_tile tile, int cell) {
    return (CS_GLOBAL cs_cell_strains *)(nodes->cell_strains + tile.first_slot) + (unsigned)cell / CS_BATCH;
}

static inline CS_GLOBAL cs_cell_weights *cs_cell_weights_at(const cs_nodes *nodes, cs_tile tile, int cell) {
    return (CS_GLOBAL cs_cell_weights *)(nodes->cell_weights + tile.first_slot) + (unsigned)cell / CS_BATCH;
}

static inline CS_GLOBAL cs_cell_angles *cs_cell_angles_at(const cs_nodes *nodes, cs_tile tile, int cell) {
    return (CS_GLOBAL cs_cell_angles *)(nodes->cell_angles + tile.first_slot) + (unsigned)cell / CS_BATCH;
}

/* ---- What the world sets for each tick ---- */

/* A stretch of the tick's knots. */
typedef struct {
    int strain; /* 0 for the warp, 1 for the weft and 2 for shear */
    int first_knot, knot_count;
} cs_curve_constants;

/* What a cloth's varied membranes have in common. */
typedef struct {
    float kept;      /* the share of their stiffness that the substep can carry */
    float viscosity; /* at the cloth's greatest damping */
    float stop;      /* N/m: the steepening at a strain limit */
    int curve_count;
    cs_curve_constants curves[CS_MAX_CURVES];
} cs_varied_constants;

/* The greatest strain of the warp, the weft and shear, and then the greatest of a yarn over its limit. */
enum { CS_PEAK_OVER_LIMIT = 3, CS_PEAKS };

/* A body is a cloth, a group of balls or a collider. Only cloth has elements. */
typedef struct {
    bool has[CS_ELEMENT_KINDS]; /* elements of a kind that exert nothing are passed over */
    bool has_tethers, has_lift, is_balls;
    bool has_regions, is_nonlinear;
    bool is_kinematic;     /* a collider's nodes, which no pass visits */
    float tearing_stretch; /* 1 + tear.strain; 0 if it never tears */
    int slow_interval;     /* substeps */
    cs_membrane_constants membrane;
    cs_varied_constants varied;
    cs_bending_constants bending, quick_bending;
    cs_inner_constants inner;
    cs_stick_constants sticks;
    cs_spring_constants springs;
    cs_air_constants air;
    cs_ball_constants ball;
    cs_contact_constants contact;
    bool passes_filter[CS_MAX_FILTERS + 1]; /* it does not meet the obstacle that has this `filter` */
} cs_body_constants;

/* The inside of one piece of a cloth with pressure. It has its own patches. If it is sewn from several
 * pieces, others may lie between them. */
typedef struct {
    int first_patch, end_patch;
    float pressure; /* Pa */
    bool holds_volume;
    float swelling; /* m^3 that each substep is to add */
} cs_chamber;

typedef struct {
    cs_float3 velocity;
    bool is_jet;
    cs_jet jet;
    int gust_count;
    cs_gust gusts[CS_MAX_GUSTS];
} cs_wind;

enum { CS_CONTACT_NODES = 4 };

/* See kernels/contact.h. The gap is the anchored one plus the normal times the weighted sum of offsets. */
typedef struct {
    int slots[CS_CONTACT_NODES][CS_BATCH];
    cs_row weight[CS_CONTACT_NODES], normal[3];
    cs_row anchored_gap, mass, friction, restitution;
    cs_row most;       /* kg m: the greatest impulse along the normal */
    cs_row rocking[2]; /* 1/m, of the first feature and of the second: see rocking_changes() */
    cs_row is_face;    /* 1 if the first feature is a point and the second a face; 0 for two edges */
    cs_row warm_start[3];
    cs_row drift[3]; /* what a collider adds to the relative step; its nodes have no weight here */
} cs_contact_batch;

/* A thread draws nodes together. A weld holds two at one point, and a rider is held on an edge. A push gives
 * its first node the impulse `slide`, in kg m, in each substep. */
enum { CS_THREAD, CS_WELD, CS_RIDER, CS_PUSH };

/* It joins the first node to the second, or to the point that is `along` the way from the second to the
 * third. See stitch.h. */
typedef struct {
    int slots[3];
    float shares[3]; /* of a correction, that each node takes */
    float along;
    int kind;
    float longest, shortening; /* m, as the tick starts; and in each substep */
    float catching_up;         /* m a substep: how fast it makes up for being late, or a weld closes */
    float most;                /* m: what its greatest force adds to the relative step */
    cs_float3 slide;           /* m: from that point to where the thread is tied, as the tick starts */
    float sliding;             /* the share of that which goes in each substep */
} cs_stitch;

static inline int cs_stitch_size(cs_stitch stitch) {
    return stitch.along > 0 ? 3 : 2;
}

/* Whatever is within some radius of it is a capsule, or a sphere. */
typedef struct {
    cs_float3 from, axis;
    float over_axis_squared;
} cs_segment;

/* A collider as one substep starts. Its geometry is in world axes, about an origin at anchor + offset. */
typedef struct {
    cs_float3 anchor, offset;
    int plane_count; /* 0 for a capsule or sphere */
    cs_float3 normals[CS_MAX_PLANES];
    float heights[CS_MAX_PLANES];
    int edge_count; /* given only where there are balls. A capsule's axis is the first, and always given. */
    cs_segment edges[CS_MAX_EDGES];
    float radius;
    float friction;
    float stand_off; /* m: how much further cloth stays away */
    int filter;      /* 0 if it meets every cloth; else a number of its own */
    bool moves;
    cs_float3 step,
        turn[3]; /* in this substep, the point p moves by step + p.x turn[0] + p.y turn[1] + p.z turn[2] */
} cs_obstacle;

typedef struct {
    int substeps;          /* at most CS_LONGEST_TICK */
    int64_t first_substep; /* counted from the start of the run */
    int iterations;
    float over_h; /* 1/s */
    cs_verlet_constants verlet;
    cs_response_constants response;
    cs_float3 up;
    float attraction; /* N m^2/kg^2 */
    bool is_planar;
    bool pins_move, tethers_changed;
    int wind_count;
    CS_GLOBAL cs_wind *winds;
    int obstacle_count;
    CS_GLOBAL cs_obstacle *obstacles; /* [substep][obstacle] */
    int knot_count;
    CS_GLOBAL cs_knot *knots; /* of every cloth's curves */
} cs_tick;

static inline bool cs_has_slow_forces(CS_GLOBAL const cs_body_constants *body) {
    return body->has[CS_BENDING] || body->has[CS_FACE] || body->has[CS_WALL] ||
           body->ball.half_density_drag > 0;
}

/* Inner steps are counted down. Every body takes its forces in the last, which is the substep's own. */
static inline bool cs_is_stepping(CS_GLOBAL const cs_body_constants *body, int inner_steps_left) {
    return inner_steps_left == 0 || inner_steps_left < body->inner.count;
}

static inline bool cs_tile_bends(cs_tile tile, CS_GLOBAL const cs_body_constants *body) {
    return tile.columns > 0 && tile.crush > 0 && body->has[CS_BENDING];
}

static inline bool cs_slow_forces_due(const cs_tick *tick, CS_GLOBAL const cs_body_constants *body,
                                      int substep) {
    return cs_has_slow_forces(body) && (tick->first_substep + substep) % body->slow_interval == 0;
}

#endif
