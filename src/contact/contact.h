/* Finds what touches, once a tick, and hands it to the substeps. docs/architecture.md has the plan.
 *
 * Everything that can touch is made of nodes. A body is an entry of state->cloths. Functions that return bool
 * are false when out of memory. */
#ifndef CS_CONTACT_CONTACT_H
#define CS_CONTACT_CONTACT_H

#include "backend/cpu.h"
#include "contact/bounds.h"

/* m: pairs that are expected to come this near to touching become contacts. */
#define CS_CONTACT_MARGIN 3e-4f

typedef struct {
    float radius; /* half a cloth's thickness; a ball has its own */
    float friction, restitution;
} cs_body;

typedef struct {
    int slots[3]; /* the first is negative once it is gone */
    int cluster;
} cs_facet;

enum { CS_CLUSTER_FACETS = 32 };

/* A few neighbouring facets of one body: a leaf of the tree. */
typedef struct {
    int body;
    int facet_count, facets[CS_CLUSTER_FACETS];
    bool is_stale; /* its facets have changed since its slots were listed */
    int slot_count, slots[3 * CS_CLUSTER_FACETS];
    cs_bounds swept; /* its paths, and how near anything may come to them */
} cs_cluster;

typedef struct {
    cs_bounds swept;
    int children[2]; /* the second is -1 for a leaf, and the first is then its cluster */
} cs_branch;

/* Four slots, as kernels/nearest.h orders them. */
typedef struct {
    int slots[CS_CONTACT_NODES];
    float thickness; /* m */
} cs_pair;

typedef struct {
    int slots[CS_CONTACT_NODES];
    float weight[CS_CONTACT_NODES], normal[3], anchored_gap;
} cs_touch;

/* Work is cut into chunks whatever the number of threads, and what they find is read in the chunks' order. */
enum { CS_CHUNKS = 32 };

typedef struct {
    alignas(64) cs_arena arena;
    int waiting[CS_PAIR_KINDS];
    cs_pair_batch batches[CS_PAIR_KINDS];
    CS_LIST(cs_touch) touches[CS_PAIR_KINDS];
} cs_chunk;

typedef struct {
    cs_arena *arena;
    cs_state *state;
    cs_cpu *cpu;
    cs_body *bodies;

    cs_facet *facets; /* NULL if nothing can touch them */
    CS_LIST(cs_cluster) clusters;
    CS_LIST(cs_branch) tree; /* children come before their parent */
    cs_indices balls;        /* slots */

    cs_paths paths;
    cs_chunk *chunks;
    struct cs_ball_grid *grid;
    struct cs_packer *packer;
} cs_contact;

static inline int cs_body_at(const cs_state *state, int slot) {
    return state->patches[state->block_patch[slot / CS_BATCH]].cloth;
}

/* ---- contact.c ---- */

bool cs_contact_start(cs_contact *contact, cs_cpu *cpu);

/* After a split, or with a negative first slot once the facet is gone. */
void cs_contact_move_facet(cs_contact *contact, int facet, const int slots[3]);

/* Before a tick, once its pins are aimed. Adds its times to `timing`. */
bool cs_contact_prepare(cs_contact *contact, cs_timing *timing);

/* How many contacts bore a load in the last substep. */
int cs_contact_count(const cs_contact *contact);

void cs_contact_stop(cs_contact *contact);

/* Calls `work` for items 0..count-1 on all threads, each chunk in order, and then `finish` on each chunk. */
typedef void cs_chunk_work(cs_contact *contact, cs_chunk *chunk, int item);
bool cs_contact_share(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish);

/* ---- tree.c ---- */

/* Puts facets first..end-1, which have their slots, into clusters by where they lie. */
bool cs_tree_add_body(cs_contact *contact, int body, int first, int end);

/* After the last body. */
bool cs_tree_finish(cs_contact *contact);

/* Bounds the paths. */
void cs_tree_refit(cs_contact *contact);

/* ---- balls.c ---- */

bool cs_balls_search(cs_contact *contact);
bool cs_balls_find_touches(cs_contact *contact);

/* ---- proximity.c ---- */

/* Adds the pair to the chunk's touches, if it may touch in this tick. The chunk must then be finished. */
void cs_proximity_test(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind, const cs_pair *pair);
cs_chunk_work cs_proximity_finish;

/* ---- response.c ---- */

/* Makes the chunks' touches the state's contacts. */
bool cs_response_prepare(cs_contact *contact);

#endif
