/* The data of collision detection. pipeline.h has the order of its stages, and docs/contact.md the methods.
 *
 * Everything that can collide is made of nodes. A body is an entry of solver->bodies: the cloths, then the
 * groups of balls, then the colliders. In this folder, functions that return bool are false when out of
 * memory, unless they say otherwise. */
#ifndef CS_CONTACT_CONTACT_H
#define CS_CONTACT_CONTACT_H

#include "backend/cpu.h"
#include "contact/bounds.h"

#include <stdalign.h>

/* The substeps themselves keep vertices and balls out of a solid, so only its corners and edges count here.
 */
typedef enum { CS_BODY_CLOTH, CS_BODY_BALLS, CS_BODY_SOLID, CS_BODY_MESH } cs_body_kind;

typedef struct {
    cs_body_kind kind;
    float radius; /* half a cloth's thickness, or a sphere's or capsule's own; each ball has its own */
    float skin; /* m, of a cloth: the mid phase looks at least this much further than it must, and its list of
                   pairs lasts until that margin is used up */
    float rest_reach; /* m, of a cloth: how far its rest shape is searched for the nearest pair */
    float offset;     /* m, of a collider: how much further cloth stays away */
    float friction, restitution;
    bool moves, deforms;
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

/* How two clusters lie in the rest shape. */
typedef struct {
    float gap;            /* m: no pair is nearer. It is infinite between two bodies. */
    float flat_gap;       /* m: the same on the plane of the diagonals; negative if culling has no chance */
    uint8_t diagonals[4]; /* the ends of two long lines across both, by their nodes' indices */
} cs_rest_facts;

/* Two clusters whose boxes meet, and their pairs that are near. */
typedef struct {
    int cluster;  /* the other, which is no earlier */
    int versions; /* the sum of both, at the search */
    /* m, as the tick that the broad phase last saw began. It grows by the most that two of their points can
     * have come nearer. A search sets it to the skin less the margin that it has won, so the next is due when
     * it reaches the skin. */
    float spent;
    float spread;      /* m: the same within that tick */
    int culling_pause; /* searches that do not try culling, since it has failed by far */
    cs_rest_facts rest;
    int face_pairs;    /* the first so many are CS_POINT_FACE */
    float least_clear; /* m: of its pairs, or less. Each tick finds it anew. */
    CS_LIST(cs_pair) pairs;
} cs_neighbour;

typedef CS_LIST(cs_neighbour) cs_neighbours;

enum { CS_CLUSTER_FACETS = 32, CS_CLUSTER_CORNERS = 3 * CS_CLUSTER_FACETS };

/* A few neighbouring facets of one body: a leaf of the BVH. What every tick reads comes first. */
typedef struct {
    alignas(64) cs_bounds swept; /* its paths, and how near anything may come to them */
    cs_bounds travel;            /* of its nodes in the tick */
    cs_neighbours neighbours;
    cs_indices candidates; /* the clusters, no earlier, whose fat boxes meet its own */
    cs_feature *features;
    int body; /* never changes */
    int version;
    bool is_stale;    /* its facets have changed since its features were listed */
    bool has_moved;   /* since the broad phase and CCD last saw it */
    bool has_pairs;   /* or may have, with some neighbour */
    int landmarks[3]; /* slots that are far apart */
    int first_feature[CS_FEATURE_KINDS + 1];
    int slot_count, slots[CS_CLUSTER_CORNERS];
    int facet_count, facets[CS_CLUSTER_FACETS]; /* these never change */
    cs_bounds fat;                              /* holds `swept` for some ticks */
} cs_cluster;

typedef struct {
    cs_bounds swept, fat;
    int children[2];  /* the second is -1 for a leaf */
    int last;         /* of its clusters */
    bool has_escaped; /* at the last refit, one of those was outside its fat box */
    bool is_refitted; /* by a chunk, in the refit that is going on */
} cs_bvh_node;

typedef struct {
    int slots[CS_CONTACT_NODES];
    float weight[CS_CONTACT_NODES], normal[3];
    float anchored_gap; /* for an impact, the gap is counted from where its projection should leave it */
    float thickness;    /* m */
    cs_pair_kind kind;
} cs_contact_point;

/* A contact that recovery/ asks for. Its `anchored_gap` is the whole gap as the tick starts. */
typedef struct {
    cs_contact_point point;
    float most;  /* N */
    float speed; /* m/s: at which it parts the two */
    bool slides; /* with no friction */
} cs_soft_contact;

/* What a collider is to a cloth. A wall stops it from both sides, and a solid mesh also lets it come out. */
typedef enum { CS_UNRELATED, CS_WALLED, CS_KEPT_OUT } cs_relation;

/* What no step changes about a body. */
typedef struct {
    int first_cluster, end_cluster;
    const uint8_t *relations; /* of a collider, by cloth */
} cs_body_facts;

/* A point of a collider. Only its own nodes have weights, which sum to 1. */
typedef struct {
    int body, slots[CS_CONTACT_NODES];
    float weights[CS_CONTACT_NODES];
} cs_jaw;

/* A node that is caught between two such points, of which the first has let it through. See
 * script/flypaper.h. */
typedef struct {
    int slot;
    cs_jaw jaws[2];
    cs_vec3 normal;  /* of the first, towards the second */
    cs_vec3 arm;     /* m: from the first to the second, when it was caught */
    cs_vec3 parting; /* m: how that has changed since */
} cs_pinch;

/* What resolving an impact has given to a collider, or else to a fixed node. */
typedef struct {
    int body, slot;  /* the body is -1 for the latter */
    cs_vec3 point;   /* m */
    cs_vec3 impulse; /* kg m: a mass times a change of step */
} cs_blow;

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
    cs_bounds fat;
    int cluster;
} cs_nearby;

typedef struct {
    alignas(64) cs_arena arena;
    bool has_runaway; /* some node of it has gone absurdly far */
    int first, end;   /* of its items in the present work */
    cs_queue queues[CS_PAIR_KINDS];
    CS_LIST(cs_contact_point) points[CS_PAIR_KINDS];
    CS_LIST(cs_contact_point) impacts; /* what CCD has found */
    cs_crossings crossings;
    CS_LIST(cs_owned_pair) edge_pairs; /* that wait until their neighbourhoods have all their face pairs */
    CS_LIST(cs_nearby) nearby;         /* clusters that may meet any of those before `nearby_end` */
    int nearby_end;
    cs_indices candidates; /* of its clusters, one list after another */
    cs_indices met;
    cs_neighbours merged, spare; /* scratch; and those whose memory waits to be used again */
} cs_chunk;

/* Pairs that contact ignores, because their triangles intersect already. */
typedef struct {
    cs_crossings crossings;
    uint64_t *keys; /* a hash set */
    uint64_t mask;
    bool any_passing; /* see cs_nodes.passing */
    bool any_kept;    /* some of the crossings are in the set; recovery/ sees to the others */
} cs_ignored_intersections;

/* Where cloth is recovering, soft contacts stand in for the exact ones. See excuses.h. */
typedef struct {
    uint64_t *marks;   /* by slot */
    bool *is_solid;    /* by slot of a collider: it is on a solid piece of a mesh */
    bool are_in_use;   /* something may be marked, or may cross */
    bool is_tangled;   /* cloth may cross cloth */
    bool has_unmarked; /* crossings have been found since the last survey, within this frame or before the
                          first */
    CS_LIST(cs_soft_contact) contacts; /* for the next tick */
} cs_excuses;

typedef struct {
    cs_arena *arena;
    cs_solver *solver;
    cs_cpu *cpu;
    cs_body *bodies;
    cs_body_facts *facts; /* by body */
    bool self_collision, untangles;
    bool has_filters; /* some collider is unrelated to some cloth */

    CS_LIST(cs_facet) facets; /* none if nothing can touch them */
    int *cluster_of;          /* by facet */
    CS_LIST(cs_cluster) clusters;
    int cloth_clusters;       /* the first so many */
    int still_clusters;       /* the last so many, which have their boxes and never move */
    CS_LIST(cs_bvh_node) bvh; /* children come before their parent */
    cs_indices balls;         /* slots */
    cs_ignored_intersections ignored;
    cs_excuses excuses;

    cs_paths paths;
    float rolling_radius; /* m: added to D in rocking_changes(), for contacts with a collider */
    float widest_margin;  /* m: what the next may be; 0 where colliders can pinch */
    float added_margin;   /* m, for pairs with a collider. It halves in about 35 ticks. */
    bool has_ticked;
    bool has_candidates;    /* they are listed, and no cluster has left its fat box since */
    bool has_current_pairs; /* the last broad phase saw the facets and collision groups as they are */
    unsigned sought;        /* by the present search for crossings */
    const float *groups;    /* by slot: features that share one are no pair, in the present search */
    bool *is_sewn;          /* by slot: a seam has brought it to its partner. NULL until one has. */
    float *wedge_gaps;      /* m, by slot: how near sewn features may come to it, or 0. May be NULL. */
    int *welded_to; /* by slot: the next in a ring of welded nodes, plus 1; 0 for a node that is alone */
    struct cs_ride *rides;     /* by slot; NULL if no seam has riders */
    int round;                 /* of resolving impacts in this tick; 0 before any */
    bool *is_moved;            /* by slot: by the last round */
    cs_indices moved_clusters; /* the same */
    int *zone;                 /* by slot: 0, or one more than the leader of its impact zone */

    /* What had to give way, so far. */
    CS_LIST(cs_pinch) pinches;
    bool pins_yielded;
    int yielded_body; /* a collider's, or 0 */

    CS_LIST(cs_blow) blows; /* in this tick, while the solver has tallies */

    cs_chunk *chunks;
    struct cs_ball_grid *grid;
    struct cs_packer *packer;
    struct cs_impact_zones *zones;
} cs_contact;

static inline int cs_body_at(const cs_solver *solver, int slot) {
    return solver->patches[solver->block_patch[slot / CS_BATCH]].body;
}

static inline bool cs_is_kinematic(const cs_contact *contact, int slot) {
    return contact->bodies[cs_body_at(contact->solver, slot)].kind >= CS_BODY_SOLID;
}

/* The first is a cloth, and the second a cloth or a collider. */
static inline cs_relation cs_relation_of(const cs_contact *contact, int cloth, int other) {
    return contact->facts[other].relations ? (cs_relation)contact->facts[other].relations[cloth] : CS_WALLED;
}

/* m: the distance at which they touch. The first is a cloth. */
static inline float cs_thickness_between(const cs_contact *contact, int cloth, int other) {
    return contact->bodies[cloth].radius + contact->bodies[other].radius + contact->bodies[other].offset;
}

/* m: how much nearer things may come to a feature of these nodes than to the thickest part of its cloth. */
static inline float cs_thinning_of(const cs_solver *solver, const int *slots, int count) {
    if (!solver->bodies[cs_body_at(solver, slots[0])].has_regions) {
        return 0;
    }
    float sum = 0;
    for (int k = 0; k < count; k++) {
        sum += solver->nodes.properties[slots[k]].z;
    }
    return sum / (float)count;
}

static inline int cs_body_of_facet(const cs_contact *contact, int facet) {
    return contact->clusters.items[contact->cluster_of[facet]].body;
}

/* The first is cloth. */
static inline float cs_skin_between(const cs_contact *contact, const cs_cluster *a, const cs_cluster *b) {
    const float own = contact->bodies[a->body].skin, other = contact->bodies[b->body].skin;
    return other > 0 && other < own ? other : own;
}

/* The later of a pair's two bodies: a collider, if either is. */
static inline int cs_later_body(const cs_contact *contact, const int slots[CS_CONTACT_NODES]) {
    return cs_max_int(cs_body_at(contact->solver, slots[0]), cs_body_at(contact->solver, slots[3]));
}

bool cs_contact_start(cs_contact *contact, cs_cpu *cpu);

/* Call it after a split, or with a negative first slot once the facet is gone. */
void cs_contact_change_facet(cs_contact *contact, int index, cs_facet facet);

/* Has the next broad phase search again round a facet, one of whose nodes has changed its collision group. */
void cs_contact_disturb_facet(cs_contact *contact, int index);

/* The next node that is welded to this one, round a ring. */
static inline int cs_next_welded(const cs_contact *contact, int slot) {
    return contact->welded_to && contact->welded_to[slot] ? contact->welded_to[slot] - 1 : slot;
}

/* How many contacts bore a load in the last substep. */
int cs_contact_count(const cs_contact *contact);

void cs_contact_stop(cs_contact *contact);

#endif
