/* Everything that a substep reads and writes, laid out for SIMD and threads. docs/architecture.md has the
 * plan.
 *
 * A node is a simulated point, and its slot is its place in the node arrays. Sixteen slots are a block, and a
 * patch owns whole blocks. An element joins a few nodes; sixteen elements of a kind are a batch. The layout
 * comes from the input alone, and fixes the order of every sum: by stage, then batch, corner and lane. */
#ifndef CS_BACKEND_SOLVER_H
#define CS_BACKEND_SOLVER_H

#include "backend/tallies.h"
#include "base/arena.h"
#include "base/vector.h"
_Static_assert(offsetof(cs_nodes, cell_angles) == offsetof(cs_nodes, arrays[CS_NODE_ARRAYS - 1]),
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

static inline size_t cs_batch_size(cs_element_kind kind) {
    static const size_t sizes[CS_ELEMENT_KINDS] = {
        [CS_MEMBRANE] = sizeof(cs_membrane_batch), [CS_VARIED_MEMBRANE] = sizeof(cs_varied_membrane_batch),
        [CS_STICK] = sizeof(cs_stick_batch),       [CS_SPRING] = sizeof(cs_spring_batch),
        [CS_FACE] = sizeof(cs_face_batch),         [CS_WALL] = sizeof(cs_wall_batch),
        [CS_BENDING] = sizeof(cs_bending_batch),   [CS_QUICK_BENDING] = sizeof(cs_bending_batch)};
    return sizes[kind];
}

enum { CS_OPEN_BATCHES = 4, CS_LONGEST_WAVE = 12 };

typedef struct {
    int batch_count;
    uint8_t spare_lanes[CS_OPEN_BATCHES]; /* for added elements, in the last batch and those before it */
    int *runs;                            /* [batch][corner]: a run's first slot, or -1 or CS_CONTINUES */
    int (*slots)[CS_BATCH];               /* [batch][corner][lane] */
    void *batches;
    uint8_t *waves; /* of links: from the first batch on, how many in a row share no node, and then the same
                       again */
} cs_group;

static inline bool cs_batch_continues(const cs_group *group, cs_element_kind kind, int batch) {
    return batch < group->batch_count && group->runs[batch * cs_corner_count(kind)] == CS_CONTINUES;
}

/* A plan is a patch's inner sticks again, in a form that runs sooner. See stick_plan.c. */
typedef struct {
    cs_row rest, yields[2]; /* in the order of the slots */
} cs_stick_rows;

typedef struct {
    int16_t ends[2]; /* the first node of each run, counted within the patch */
    uint16_t rows;
} cs_stick_step;

/* A step's nodes move this many steps after they are read. A plan ends with at least so many idle steps, and
 * is a whole number of rounds. */
enum { CS_STICK_LAG = 3, CS_STICK_ROUND };

typedef struct {
    bool is_current;              /* false once any of the patch's sticks or masses is edited */
    cs_stick_constants shares;    /* that it was made with */
    CS_LIST(cs_stick_step) steps; /* none if they would not pay */
    CS_LIST(cs_stick_rows) rows;
} cs_stick_plan;

static inline bool cs_plan_holds(const cs_stick_plan *plan, cs_stick_constants shares) {
    return plan->is_current && plan->shares.woven == shares.woven && plan->shares.bending == shares.bending &&
           plan->shares.goes_both_ways == shares.goes_both_ways;
}

/* Stage 0 holds the elements that lie within one patch; the next two hold those on borders, and the last
 * those on seams. Two patches' groups in one stage have no node in common, so they can run at once. */
enum { CS_SEAM_STAGE = 3, CS_STAGES };

/* In nodes, before any twins. One record a node of such a patch is 32 kB, a first-level cache. Larger patches
 * have less border, which costs gathers; smaller ones feed more threads. */
enum { CS_LARGEST_PATCH = 2048 };

typedef struct {
    int body, chamber;
    int block_count;
    int *blocks;
    int spare_slots; /* for twins, at the end of the last block */
    cs_group groups[CS_ELEMENT_KINDS][CS_STAGES];
    cs_stick_plan stick_plan;
    cs_tile tile;
    int grid_row;                         /* a tile's first row in its grid; else 0 */
    int first_own_batch, own_batch_count; /* in the solver's `own_batches` */

    bool is_pulled, has_contacts; /* in this tick, some node has a goal, or a contact */
    bool diverged;                /* found by a rebase: some node is not within CS_FARTHEST */
    bool overstrained;            /* some face was, at the end of the tick */

    float peaks[CS_PEAKS]; /* of its varied membranes at the end of the tick, if its cloth is not linear */
    float depth;           /* m, found by a rebase: the deepest that a free node is within a collider */

    /* Sums of volume_terms. Substeps alternate between two, since other patches may still read the last. */
    float swelling[2], mobility[2];

    /* What the last measurement found. */
    double elastic_energy;
    int contacts;
} cs_patch;

/* To lie in a strip, a triangle may be turned or mirrored. The batch's corner 0 is then the triangle's corner
 * `first`, and the others follow it forwards or backwards. */
typedef struct {
    int patch;
    unsigned stage : 2, first : 2, is_mirrored : 1;
    unsigned index : 27; /* batch * CS_BATCH + lane */
} cs_element_place;

#define CS_PLACE_INDEX(index) ((unsigned)(index)&0x7FFFFFFU)

/* The batch's corner that has an element's own corner or wing. It also numbers the edge that faces it. */
static inline int cs_placed_corner(cs_element_place place, int corner) {
    const int ahead = (corner + 3 - (int)place.first) % 3;
    return corner / 3 * 3 + (place.is_mirrored ? (3 - ahead) % 3 : ahead);
}

/* A mirrored triangle has the opposite normal, so its hinges' angles change sign. */
static inline float cs_placed_angle(cs_element_place place, float angle) {
    return place.is_mirrored ? -angle : angle;
}

/* What lets the processor pass over a block in this tick's substeps. It changes no result. */
typedef struct {
    float room;        /* m: its nodes can go so far without touching an obstacle */
    bool has_contacts; /* or stitches */
} cs_block_watch;

/* ---- The solver, and its copy on a device ---- */

typedef struct {
    int array, slot;
} cs_note;

/* How the host's state stands to the device's. */
typedef struct cs_mirror {
    bool lacks_motion, lacks_the_rest, is_edited;
    CS_LIST(cs_note) notes; /* since the last tick */
    void (*fetch)(struct cs_mirror *mirror, bool everything);
} cs_mirror;

typedef struct {
    cs_arena *arena;
    cs_nodes nodes;
    int block_count;
    int *block_patch;
    cs_block_watch *block_watches;
    int patch_count;
    cs_patch *patches;
    cs_element_place *places[CS_ELEMENT_KINDS]; /* of each element; patch is -1 for one left out */
    bool stage_has[CS_STAGES][CS_ELEMENT_KINDS];
    int body_count;
    cs_body_constants *bodies;
    int chamber_count;
    cs_chamber *chambers;
    cs_contact_batch *contacts;
    int contact_batch_count;
    /* The batches before this one each belong to a patch, whose thread solves them. The rest are shared. */
    int first_shared_batch;
    int *own_batches; /* patch by patch */
    int stitch_count;
    cs_stitch *stitches;
    cs_tick tick;
    cs_tallies tallies;
    bool goals_are_stale; /* the goals of soft pins must be written again, even if those pins are still */
    cs_mirror *mirror;    /* NULL unless a device takes the substeps */
} cs_solver;

/* In records. */
static inline int cs_node_tallies_length(const cs_solver *solver) {
    return (CS_TALLY_OBSTACLES + solver->tick.obstacle_count) * solver->tallies.slot_count;
}

static inline bool cs_can_tear(const cs_solver *solver) {
    bool can_tear = false;
    for (int c = 0; c < solver->body_count; c++) {
        can_tear |= solver->bodies[c].tearing_stretch > 0;
    }
    return can_tear;
}

static inline bool cs_has_nonlinear_cloth(const cs_solver *solver) {
    bool found = false;
    for (int c = 0; c < solver->body_count; c++) {
        found |= solver->bodies[c].is_nonlinear;
    }
    return found;
}

/* Before the host reads any node's offset or step, or the contacts. */
static inline void cs_solver_read(const cs_solver *solver) {
    if (solver->mirror && solver->mirror->lacks_motion) {
        solver->mirror->fetch(solver->mirror, false);
    }
}

/* Before it reads anything else that substeps change. */
static inline void cs_solver_read_all(const cs_solver *solver) {
    if (solver->mirror && solver->mirror->lacks_the_rest) {
        solver->mirror->fetch(solver->mirror, true);
    }
}

/* Before it changes any nodes or elements. All of them are then sent again. */
static inline void cs_solver_edit(const cs_solver *solver) {
    cs_solver_read_all(solver);
    if (solver->mirror) {
        solver->mirror->is_edited = true;
    }
}

/* In place of that, once it has replaced one record. */
static inline void cs_solver_note(const cs_solver *solver, cs_record *const *array, int slot) {
    if (solver->mirror) {
        cs_append(solver->arena, solver->mirror->notes, (cs_note){(int)(array - solver->nodes.arrays), slot});
    }
}

#endif
