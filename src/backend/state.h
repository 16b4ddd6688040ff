/* Everything that a substep reads and writes, laid out for SIMD and threads. docs/architecture.md has the
 * plan.
 *
 * A node is a simulated point, and its slot is its place in the node arrays. Sixteen slots are a block, and a
 * patch owns whole blocks. An element joins a few nodes; sixteen elements of a kind are a batch. The layout
 * comes from the input alone, and fixes the order of every sum: by stage, then batch, corner and lane. */
#ifndef CS_BACKEND_STATE_H
#define CS_BACKEND_STATE_H

#include "base/arena.h"
#include "base/vector.h"
#include "kernels/air.h"
#include "kernels/ball.h"
#include "kernels/bending.h"
#include "kernels/collider.h"
#include "kernels/contact.h"
#include "kernels/membrane.h"
#include "kernels/spring.h"
#include "kernels/stick.h"
#include "kernels/verlet.h"
#include "kernels/wind.h"

#include <stdalign.h>

enum {
    CS_BATCH = 16,
    CS_MAX_CORNERS = 6,
    CS_MAX_PLANES = 6,
    CS_MAX_EDGES = 12,
    CS_MAX_GUSTS = 12,
    CS_LONGEST_TICK = 64
};

#define CS_FARTHEST 1e12f /* m. Beyond it, products of lengths overflow. */

/* ---- Nodes ---- */

typedef struct {
    alignas(16) float x;
    float y, z, w;
} cs_record;

enum { CS_NODE_ARRAYS = 23 };

/* A node is at anchor + offset. Anchors change only at a fold, so elements keep what they need of them.
 * An array that no cloth uses is never touched, and takes no memory. */
typedef struct {
    union {
        cs_record *arrays[CS_NODE_ARRAYS];
        struct {
            cs_record *anchor;
            cs_record *offset; /* w is the inverse mass: 0 for a held node and for an empty slot */
            cs_record *step;   /* the displacement in the last substep */
            cs_record *force;  /* summed in each substep */
            cs_record *body;   /* x is a ball's radius, y the lift of fire in N, and w the mass */

            /* Bending and air are slow: they are evaluated every few substeps, and held in between. */
            cs_record *slow_force;
            cs_record *ahead; /* the offset expected halfway through that time */
            cs_record *flow;  /* the air's velocity past the node */
            cs_record *bulge; /* see kernels/pressure.h */

            cs_record *unprojected; /* the offset before the sticks were projected */
            cs_record *tether;      /* from the anchor to the node's pin as a tick starts; w is its length */
            cs_record *tether_step; /* that pin's step */

            cs_record *goal, *goal_step; /* see kernels/pull.h; from the anchor, as a tick starts */
            cs_record *pull;             /* its share, closing and most */
            cs_record *pulled;           /* the sum of what that has added to its steps */

            cs_record *start;           /* offset less step, with the inverse mass: what contacts read */
            cs_record *last_step;       /* of a ball, before this substep's forces */
            cs_record *origin, *travel; /* the offset as the tick started, and how it has changed */
            cs_record *rest;   /* from a corner of its body; w tells its piece of cloth from the others */
            cs_record *midway; /* the offset expected halfway through the tick */
            cs_record *attraction;
        };
    };
    float *kin;   /* a whole number, which twins and sewn nodes share: they never touch */
    int *passing; /* the body of a collider that lets it through, or 0 */
    int *mooring; /* the slot of the pin that a node is tethered to */
    float
        *stretch; /* the greatest length over rest length of its edges, if that is past the tear's; else 0 */
} cs_nodes;

_Static_assert(offsetof(cs_nodes, attraction) == offsetof(cs_nodes, arrays[CS_NODE_ARRAYS - 1]),
               "CS_NODE_ARRAYS counts the arrays of records");

static inline cs_vec3 cs_record_vector(cs_record record) {
    return (cs_vec3){record.x, record.y, record.z};
}

static inline void cs_record_set(cs_record *record, cs_vec3 v) {
    *record = (cs_record){(float)v.x, (float)v.y, (float)v.z, record->w};
}

static inline cs_float3 cs_float3_of(cs_vec3 v) {
    return (cs_float3){(float)v.x, (float)v.y, (float)v.z};
}

static inline cs_vec3 cs_node_position(const cs_nodes *nodes, int slot) {
    return cs_add(cs_record_vector(nodes->anchor[slot]), cs_record_vector(nodes->offset[slot]));
}

static inline void cs_node_place(cs_nodes *nodes, int slot, cs_vec3 position) {
    cs_record_set(&nodes->anchor[slot], position);
    cs_record_set(&nodes->offset[slot], cs_sub(position, cs_record_vector(nodes->anchor[slot])));
}

/* ---- Elements ---- */

/* A face meets the air and is watched for tearing; a wall holds pressure. */
typedef enum {
    CS_MEMBRANE,
    CS_STICK,
    CS_SPRING,
    CS_FACE,
    CS_WALL,
    CS_BENDING,
    CS_ELEMENT_KINDS
} cs_element_kind;

static inline bool cs_is_link(cs_element_kind kind) {
    return kind == CS_STICK || kind == CS_SPRING;
}

/* One value for each element of a batch. An empty lane is all zeros, and so exerts no force. */
typedef float cs_row[CS_BATCH];

typedef struct {
    cs_row anchored_warp[3], anchored_weft[3]; /* the yarns of the anchors alone */
    cs_row warp[2], weft[2], area;
    cs_row previous[3];
} cs_membrane_batch;

typedef struct {
    cs_row anchored_span[3];
    cs_row rest, strength; /* see stick_share() */
} cs_stick_batch;

typedef struct {
    cs_row anchored_span[3];
    cs_row rest, down, strength;
    cs_row previous;
} cs_spring_batch;

typedef struct {
    cs_row area;
    cs_row over_length[3]; /* of the edge that faces each corner, at rest; 0 if it bears no load */
} cs_face_batch;

typedef struct {
    cs_row outward;
} cs_wall_batch;

typedef struct {
    cs_row own[3], coupled[3], rest_angle[3], crush[4];
    cs_row previous[3];
} cs_bending_batch;

static inline int cs_corner_count(cs_element_kind kind) {
    return kind == CS_BENDING ? 6 : cs_is_link(kind) ? 2 : 3;
}

static inline size_t cs_batch_size(cs_element_kind kind) {
    static const size_t sizes[CS_ELEMENT_KINDS] = {
        [CS_MEMBRANE] = sizeof(cs_membrane_batch), [CS_STICK] = sizeof(cs_stick_batch),
        [CS_SPRING] = sizeof(cs_spring_batch),     [CS_FACE] = sizeof(cs_face_batch),
        [CS_WALL] = sizeof(cs_wall_batch),         [CS_BENDING] = sizeof(cs_bending_batch)};
    return sizes[kind];
}

/* A corner of a batch is a run if its lanes cite 16 consecutive slots, which load without a gather. Lane l of
 * a run cites its first slot plus this: the order in which a 4 x 4 transposition delivers records. */
static inline int cs_run_position(int lane_index) {
    return lane_index % 4 * 4 + lane_index / 4;
}

enum { CS_OPEN_BATCHES = 4, CS_LONGEST_WAVE = 12 };

typedef struct {
    int batch_count;
    uint8_t spare_lanes[CS_OPEN_BATCHES]; /* for added links, in the last batch and those before it */
    int *runs;                            /* [batch][corner]: a run's first slot, or -1 */
    int (*slots)[CS_BATCH];               /* [batch][corner][lane] */
    void *batches;
    uint8_t *waves; /* of links: from the first batch on, how many in a row share no node, and then the same
                       again */
} cs_group;

/* Stage 0 holds the elements that lie within one patch; the others hold those on borders. Two patches' groups
 * in one stage have no node in common, so they can run at once. */
enum { CS_STAGES = 3 };

typedef struct {
    int cloth, chamber;
    int block_count;
    int *blocks;
    int spare_slots; /* for twins, at the end of the last block */
    cs_group groups[CS_ELEMENT_KINDS][CS_STAGES];

    bool is_pulled, is_touched; /* in this tick, some node has a goal, or a contact */
    bool diverged;              /* found by a fold: some node is not within CS_FARTHEST */
    bool overstrained;          /* some face was, at the end of the tick */

    float depth; /* m, found by a fold: the deepest that a free node is within a collider */

    /* Sums of volume_terms. Substeps alternate between two, since other patches may still read the last. */
    float swelling[2], mobility[2];

    /* What the last measurement found. */
    double elastic_energy;
    int contacts;
} cs_patch;

typedef struct {
    int patch;
    unsigned stage : 2, index : 30; /* index is batch * CS_BATCH + lane */
} cs_element_place;

/* ---- What the world sets for each tick ---- */

/* A group of balls, or a collider, counts as a cloth with no elements. */
typedef struct {
    bool has[CS_ELEMENT_KINDS]; /* elements of a kind that exert nothing are passed over */
    bool has_tethers, has_lift, is_balls;
    bool is_scenery;       /* a collider's nodes, which no pass visits */
    float tearing_stretch; /* 1 + tear.strain; 0 if it never tears */
    int slow_interval;     /* substeps */
    cs_membrane_constants membrane;
    cs_bending_constants bending;
    cs_stick_constants sticks;
    cs_spring_constants springs;
    cs_air_constants air;
    cs_ball_constants ball;
    cs_contact_constants contact;
} cs_cloth_constants;

/* The inside of one piece of a cloth with pressure. It has its own patches. */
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
    cs_row carried[3];
    cs_row drift[3]; /* what a collider adds to the relative step; its nodes have no weight here */
} cs_contact_batch;

/* Two nodes that are sewn together. */
typedef struct {
    int slots[2];
    float longest, shortening; /* m, as the tick starts; and in each substep */
} cs_stitch;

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
    cs_touch_constants touch;
    cs_float3 up;
    float attraction; /* N m^2/kg^2 */
    bool is_planar;
    bool pins_move, tethers_changed;
    int wind_count;
    cs_wind *winds;
    int obstacle_count;
    cs_obstacle *obstacles; /* [substep][obstacle] */
} cs_tick;

typedef struct {
    cs_arena *arena;
    cs_nodes nodes;
    int block_count;
    int *block_patch;
    int patch_count;
    cs_patch *patches;
    cs_element_place *places[CS_ELEMENT_KINDS]; /* of each element; patch is -1 for one left out */
    bool stage_has[CS_STAGES][CS_ELEMENT_KINDS];
    int cloth_count;
    cs_cloth_constants *cloths;
    int chamber_count;
    cs_chamber *chambers;
    int contact_batch_count;
    cs_contact_batch *contacts;
    int stitch_count;
    cs_stitch *stitches;
    cs_tick tick;
} cs_state;

static inline bool cs_has_slow_forces(const cs_cloth_constants *cloth) {
    return cloth->has[CS_BENDING] || cloth->has[CS_FACE] || cloth->has[CS_WALL] ||
           cloth->ball.half_density_drag > 0;
}

static inline bool cs_slow_forces_due(const cs_state *state, const cs_cloth_constants *cloth, int substep) {
    return cs_has_slow_forces(cloth) && (state->tick.first_substep + substep) % cloth->slow_interval == 0;
}

#endif
