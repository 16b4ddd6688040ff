/* Finds what touches, once a tick, and hands it to the substeps; then proves that nothing has crossed.
 * docs/contact.md has the plan.
 *
 * Everything that can touch is made of nodes. A body is an entry of state->cloths: the cloths, then the
 * groups of balls, then the colliders. Functions that return bool are false when out of memory. */
#ifndef CS_CONTACT_CONTACT_H
#define CS_CONTACT_CONTACT_H

#include "backend/cpu.h"
#include "base/archive.h"
#include "contact/bounds.h"

#include <stdalign.h>

/* The substeps themselves keep vertices and balls out of a solid, so only its corners and edges count here.
 */
typedef enum { CS_BODY_CLOTH, CS_BODY_BALLS, CS_BODY_SOLID, CS_BODY_MESH } cs_body_kind;

typedef struct {
    cs_body_kind kind;
    float radius; /* half a cloth's thickness, or a sphere's or capsule's own; each ball has its own */
    float skin; /* m, of a cloth: a search looks this much further than it must, and lasts until that is used
                   up */
    float rest_reach; /* m, of a cloth: how far its rest shape is searched for the nearest pair */
    float friction, restitution;
    bool moves;
    cs_vec3 spin; /* of a collider, in radians a substep */
} cs_body;

/* Of the facets at a vertex or an edge, one owns it. Bit k is corner k, and bit 3 + k the edge that faces it.
 */
enum { CS_OWNS_VERTEX = 1, CS_OWNS_EDGE = 1 << 3, CS_OWNS_FACE = 1 << 6 };

/* A triangle. A sphere or a capsule is one with no face. */
typedef struct {
    int slots[3]; /* the first is negative once it is gone */
    int owns;
    int around[3]; /* see cs_find_edge_rings() */
} cs_facet;

/* Four slots, as kernels/nearest.h orders them. */
typedef struct {
    int slots[CS_CONTACT_NODES];
    float thickness; /* m */
    float clear;     /* m: their distance is at least this, less what their neighbourhood has spent */
} cs_pair;

/* Two clusters whose boxes meet, and their pairs that are near. */
typedef struct {
    int cluster;  /* the other, which is no earlier */
    int versions; /* the sum of both, at the search */
    float spent; /* m: no two of their points have come nearer than this much, from the search to this tick */
    float spread;   /* m: the same within the tick */
    float rest_gap; /* m: in the rest shape no pair is nearer; 0 for clusters that are not neighbours there */
    int face_pairs; /* the first so many are CS_POINT_FACE */
    float least_clear; /* m: of its pairs, or less. Each tick finds it anew. */
    CS_LIST(cs_pair) pairs;
} cs_neighbour;

typedef CS_LIST(cs_neighbour) cs_neighbours;

enum { CS_CLUSTER_FACETS = 32, CS_CLUSTER_CORNERS = 3 * CS_CLUSTER_FACETS };

/* A few neighbouring facets of one body: a leaf of the tree. */
typedef struct {
    cs_bounds swept;  /* its paths, and how near anything may come to them */
    cs_bounds travel; /* of its nodes in the tick */
    int landmarks[3]; /* slots that are far apart */
    int version;
    bool is_stale;  /* its facets have changed since its features were listed */
    bool has_moved; /* since it was last searched and certified */
    int slot_count, slots[CS_CLUSTER_CORNERS];
    int first_feature[CS_FEATURE_KINDS + 1];
    cs_feature *features;
    cs_neighbours neighbours;
    int body, facet_count, facets[CS_CLUSTER_FACETS]; /* these never change */
} cs_cluster;

typedef struct {
    cs_bounds swept;
    int children[2]; /* the second is -1 for a leaf */
    int last;        /* of its clusters */
} cs_branch;

typedef struct {
    int slots[CS_CONTACT_NODES];
    float weight[CS_CONTACT_NODES], normal[3];
    float anchored_gap; /* for a hit, the gap is counted from where a repair should leave it */
} cs_touch;

/* Two facets, an edge of one through the other. */
typedef struct {
    int facets[2];
} cs_crossing;

typedef CS_LIST(cs_crossing) cs_crossings;

/* Work is cut into chunks whatever the number of threads, and what they find is read in the chunks' order. */
enum { CS_CHUNKS = 48 };

/* Pairs wait here until there are enough for the lanes. */
typedef struct {
    int count;
    cs_pair *pairs[CS_BATCH];       /* NULL for one that is on no list */
    float spent[CS_BATCH];          /* by its neighbourhood */
    cs_neighbour *owners[CS_BATCH]; /* in a search */
    cs_pair_batch batch;
} cs_queue;

typedef struct {
    cs_pair pair;
    cs_neighbour *owner;
} cs_owned_pair;

typedef struct {
    cs_bounds swept;
    int cluster;
} cs_nearby;

typedef struct {
    alignas(64) cs_arena arena;
    cs_queue queues[CS_PAIR_KINDS];
    CS_LIST(cs_touch) touches[CS_PAIR_KINDS];
    CS_LIST(cs_touch) hits;
    cs_crossings crossings;
    CS_LIST(cs_owned_pair) edge_pairs; /* that wait until their neighbourhoods have all their face pairs */
    CS_LIST(cs_nearby) nearby;         /* clusters that may meet any of those before `nearby_end` */
    int nearby_end;
    cs_indices met;
    cs_neighbours merged, spare; /* scratch; and those whose memory waits to be used again */
} cs_chunk;

/* Pairs that are left alone, since their triangles cross already. */
typedef struct {
    cs_crossings crossings;
    uint64_t *keys; /* a hash set */
    uint64_t mask;
    bool any_passing; /* see cs_nodes.passing */
} cs_pardons;

typedef struct {
    cs_arena *arena;
    cs_state *state;
    cs_cpu *cpu;
    cs_body *bodies;
    bool self_collision;

    CS_LIST(cs_facet) facets; /* none if nothing can touch them */
    int *cluster_of;          /* by facet */
    CS_LIST(cs_cluster) clusters;
    int cloth_clusters;      /* the first so many */
    CS_LIST(cs_branch) tree; /* children come before their parent */
    cs_indices balls;        /* slots */
    cs_pardons pardons;

    cs_paths paths;
    bool has_ticked, tests_colliders;
    int round;                 /* of repair in this tick; 0 before any */
    bool *is_moved;            /* by slot: by the last round */
    cs_indices moved_clusters; /* the same */
    int *zone; /* by slot: 0, or one more than the leader of the nodes that move as one with it */

    /* What had to give way, so far. */
    bool pins_yielded;
    int yielded_body; /* a collider's, or 0 */

    cs_chunk *chunks;
    struct cs_ball_grid *grid;
    struct cs_packer *packer;
    struct cs_repairs *repairs;
} cs_contact;

static inline int cs_body_at(const cs_state *state, int slot) {
    return state->patches[state->block_patch[slot / CS_BATCH]].cloth;
}

static inline bool cs_is_scenery(const cs_contact *contact, int slot) {
    return contact->bodies[cs_body_at(contact->state, slot)].kind >= CS_BODY_SOLID;
}

/* The first is cloth. */
static inline float cs_skin_between(const cs_contact *contact, const cs_cluster *a, const cs_cluster *b) {
    const float own = contact->bodies[a->body].skin, other = contact->bodies[b->body].skin;
    return other > 0 && other < own ? other : own;
}

/* ---- contact.c ---- */

bool cs_contact_start(cs_contact *contact, cs_cpu *cpu);

/* After a split, or with a negative first slot once the facet is gone. */
void cs_contact_change_facet(cs_contact *contact, int index, cs_facet facet);

/* Has each node go on from where it is, at its present speed. */
void cs_contact_expect_paths(cs_contact *contact);

/* Before a tick, once its pins and colliders are aimed, and after it. They add their times to `timing`. */
bool cs_contact_prepare(cs_contact *contact, cs_timing *timing);
bool cs_contact_certify(cs_contact *contact, cs_timing *timing);

/* How many contacts bore a load in the last substep. */
int cs_contact_count(const cs_contact *contact);

void cs_contact_stop(cs_contact *contact);

/* Calls `work` for items 0..count-1 on all threads, each chunk in order, and then `finish` on each chunk. */
typedef void cs_chunk_work(cs_contact *contact, cs_chunk *chunk, int item);
bool cs_contact_share(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish);

/* The one that takes an item then. */
cs_chunk *cs_chunk_of(const cs_contact *contact, int count, int item);

/* Returns whether the queue is now full. */
static inline bool cs_queue_add(cs_queue *queue, const cs_pair *pair) {
    const int l = queue->count++;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        queue->batch.slots[k][l] = pair->slots[k];
    }
    queue->batch.thickness[l] = pair->thickness;
    return l == CS_BATCH - 1;
}

static inline cs_touch cs_touch_in(const cs_pair_batch *b, int l) {
    return (cs_touch){{b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]},
                      {b->weight[0][l], b->weight[1][l], b->weight[2][l], b->weight[3][l]},
                      {b->normal[0][l], b->normal[1][l], b->normal[2][l]},
                      b->anchored_gap[l]};
}

/* ---- saving.c ---- */

/* Between ticks, and after the state. */
void cs_contact_archive(cs_contact *contact, cs_archive *archive);

/* ---- tree.c ---- */

/* Puts the facets from `first` on into clusters by where they lie. Cloths come first. */
bool cs_tree_add_body(cs_contact *contact, int body, int first);

/* After the last body. */
bool cs_tree_finish(cs_contact *contact);

/* Fills a cluster's lists up as the lanes need them. False when out of memory. */
bool cs_tree_pad_cluster(cs_arena *arena, cs_cluster *cluster);

/* Lists the features of the clusters that are stale. */
bool cs_tree_relist(cs_contact *contact);

/* Bounds the paths for CS_LOOK_AHEAD ticks. */
bool cs_tree_refit(cs_contact *contact);

/* Calls `visit` for each cluster from `first` on whose box meets this one, in their order. */
typedef void cs_cluster_visitor(void *context, int cluster);
void cs_tree_query(const cs_contact *contact, const cs_bounds *box, int first, cs_cluster_visitor *visit,
                   void *context);

/* ---- likeness.c ---- */

void cs_choose_landmarks(const cs_contact *contact, cs_cluster *cluster);
/* Turns a view to the axes of the cluster's landmarks, if those span a plane; its origin must be the first.
 * Gives the map that then takes them to where they are at rest. */
cs_flat_map cs_turn_view(const cs_cluster *cluster, cs_view_point *view);

/* m: no two of their features are nearer, as their paths start and all along them. */
typedef struct {
    float at_start, throughout;
} cs_least_gaps;

/* From tables that were seen so, and the least gap at rest. */
cs_least_gaps cs_gaps_from_rest(const cs_contact *contact, const cs_node_table *a, const cs_node_table *b,
                                cs_flat_map map, float rest_gap);

/* ---- search.c and candidates.c ---- */

/* Brings every neighbourhood up to date with the paths. */
bool cs_search(cs_contact *contact);

/* Searches those of a cluster's neighbourhoods whose skin is used up. The chunk must then be finished. */
void cs_find_candidates(cs_contact *contact, cs_chunk *chunk, const cs_cluster *own);
cs_chunk_work cs_candidates_finish;

/* ---- balls.c ---- */

bool cs_balls_search(cs_contact *contact);
bool cs_balls_find_touches(cs_contact *contact);

/* ---- proximity.c ---- */

/* Adds the pair to the chunk's touches, if it may touch in this tick. The chunk must then be finished. */
void cs_proximity_test(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind, const cs_pair *pair);
cs_chunk_work cs_proximity_finish;

/* The same for every candidate. */
bool cs_proximity_find_touches(cs_contact *contact);

/* ---- response.c ---- */

/* Makes the chunks' touches the state's contacts. */
bool cs_response_prepare(cs_contact *contact);

/* ---- certificate.c and repair.c ---- */

/* Lists in the chunks the pairs that cannot be shown to stay apart on their paths. */
bool cs_certify(cs_contact *contact);

/* Changes where the hits' nodes end the tick. Returns whether there were any. */
bool cs_repair(cs_contact *contact);

/* After a tick's last round. */
void cs_repair_finish(cs_contact *contact);

/* ---- crossings.c and pardons.c ---- */

/* Tests the nodes as they are now, and changes nothing that a step reads. Cloth comes first in each. */
bool cs_find_crossings(cs_contact *contact, bool with_colliders, cs_crossings *out);

/* Pardons the pairs of the triangles that cross now, and no others. */
bool cs_pardons_renew(cs_contact *contact);

bool cs_is_pardoned(const cs_contact *contact, cs_pair_kind kind, const int slots[CS_CONTACT_NODES]);

/* The later of a pair's two bodies: a collider, if either is. */
static inline int cs_later_body(const cs_contact *contact, const int slots[CS_CONTACT_NODES]) {
    return cs_max_int(cs_body_at(contact->state, slots[0]), cs_body_at(contact->state, slots[3]));
}

/* In cs_nodes.passing: more than one collider lets the node through. */
enum { CS_PASSES_ALL = -1 };

/* The pair is with a collider that lets one of its nodes through. */
static inline bool cs_is_passing(const cs_contact *contact, const int slots[CS_CONTACT_NODES]) {
    const int *passing = contact->state->nodes.passing, body = cs_later_body(contact, slots);
    bool passes = false;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        passes = passes || passing[slots[k]] == body || passing[slots[k]] == CS_PASSES_ALL;
    }
    return passes && contact->bodies[body].kind != CS_BODY_CLOTH;
}

#endif
