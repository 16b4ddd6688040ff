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
#include "kernels/bending.h"
#include "kernels/collider.h"
#include "kernels/membrane.h"
#include "kernels/verlet.h"

#include <stdalign.h>

enum { CS_BATCH = 16, CS_MAX_CORNERS = 6, CS_MAX_PLANES = 6, CS_LONGEST_TICK = 64 };

#define CS_FARTHEST 1e12f /* m. Beyond it, products of lengths overflow. */

/* ---- Nodes ---- */

typedef struct {
    alignas(16) float x;
    float y, z, w;
} cs_record;

/* A node is at anchor + offset. Anchors change only at a fold, so elements keep what they need of them. */
typedef struct {
    cs_record *anchor;
    cs_record *offset; /* w is the inverse mass: 0 for a held node and for an empty slot */
    cs_record *step;   /* the displacement in the last substep */
    cs_record *force;  /* summed in each substep */

    /* Bending and air are slow: they are evaluated every few substeps, and held in between. */
    cs_record *slow_force;
    cs_record *ahead; /* the offset expected halfway through that time */
    cs_record *flow;  /* the air's velocity past the node */

    cs_record *unprojected; /* the offset before the sticks were projected */
    int *mooring;           /* the slot of the pin that a node is tethered to */
    cs_record *tether; /* from the node's anchor to that pin as a tick starts; w is the tether's length */
    cs_record *tether_step; /* that pin's step */
} cs_nodes;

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

typedef enum { CS_MEMBRANE, CS_STICK, CS_FACE, CS_BENDING, CS_ELEMENT_KINDS } cs_element_kind;

/* One value for each element of a batch. An empty lane is all zeros, and so exerts no force. */
typedef float cs_row[CS_BATCH];

typedef struct {
    cs_row anchored_warp[3], anchored_weft[3]; /* the yarns of the anchors alone */
    cs_row warp[2], weft[2], area;
    cs_row previous[3];
} cs_membrane_batch;

typedef struct {
    cs_row anchored_span[3];
    cs_row rest, stiffness;
} cs_stick_batch;

typedef struct {
    cs_row area;
} cs_face_batch;

typedef struct {
    cs_row own[3], coupled[3], rest_angle[3], crush[4];
    cs_row previous[3];
} cs_bending_batch;

static inline int cs_corner_count(cs_element_kind kind) {
    return kind == CS_BENDING ? 6 : kind == CS_STICK ? 2 : 3;
}

static inline size_t cs_batch_size(cs_element_kind kind) {
    static const size_t sizes[CS_ELEMENT_KINDS] = {[CS_MEMBRANE] = sizeof(cs_membrane_batch),
                                                   [CS_STICK] = sizeof(cs_stick_batch),
                                                   [CS_FACE] = sizeof(cs_face_batch),
                                                   [CS_BENDING] = sizeof(cs_bending_batch)};
    return sizes[kind];
}

/* A corner of a batch is a run if its lanes cite 16 consecutive slots, which load without a gather. Lane l of
 * a run cites its first slot plus this: the order in which a 4 x 4 transposition delivers records. */
static inline int cs_run_position(int lane_index) {
    return lane_index % 4 * 4 + lane_index / 4;
}

typedef struct {
    int batch_count;
    int *runs;              /* [batch][corner]: a run's first slot, or -1 */
    int (*slots)[CS_BATCH]; /* [batch][corner][lane] */
    void *batches;
} cs_group;

/* Stage 0 holds the elements that lie within one patch; the others hold those on borders. Two patches' groups
 * in one stage have no node in common, so they can run at once. */
enum { CS_STAGES = 3 };

typedef struct {
    int cloth;
    int block_count;
    int *blocks;
    cs_group groups[CS_ELEMENT_KINDS][CS_STAGES];

    bool diverged; /* found by a fold: some node is not within CS_FARTHEST */

    /* What the last measurement found. */
    double elastic_energy;
    int contacts;
} cs_patch;

typedef struct {
    int patch;
    unsigned stage : 2, index : 30; /* index is batch * CS_BATCH + lane */
} cs_element_place;

/* ---- What the world sets for each tick ---- */

typedef struct {
    bool has[CS_ELEMENT_KINDS]; /* elements of a kind that exert nothing are passed over */
    bool has_tethers;
    int slow_interval; /* substeps */
    cs_membrane_constants membrane;
    cs_bending_constants bending;
    cs_air_constants air;
    cs_contact_constants contact;
} cs_cloth_constants;

/* A collider as one substep starts. Its geometry is in world axes, about an origin at anchor + offset. */
typedef struct {
    cs_float3 anchor, offset;
    int plane_count; /* 0 for a capsule or sphere */
    cs_float3 normals[CS_MAX_PLANES];
    float heights[CS_MAX_PLANES];
    cs_float3 axis;
    float over_axis_squared, radius;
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
    cs_float3 wind;
    bool pins_move;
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
    cs_tick tick;
} cs_state;

static inline bool cs_has_slow_forces(const cs_cloth_constants *cloth) {
    return cloth->has[CS_BENDING] || cloth->has[CS_FACE];
}

static inline bool cs_slow_forces_due(const cs_state *state, const cs_cloth_constants *cloth, int substep) {
    return cs_has_slow_forces(cloth) && (state->tick.first_substep + substep) % cloth->slow_interval == 0;
}

#endif
