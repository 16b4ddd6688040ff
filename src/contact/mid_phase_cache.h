/* The mid phase's boxes round the vertices, edges and faces of a cluster, which are kept while it is compared
 * with one neighbour after another. */
#ifndef CS_CONTACT_MID_PHASE_CACHE_H
#define CS_CONTACT_MID_PHASE_CACHE_H

#include "contact/contact.h"

/* A cluster as seen from near it. Each function fills in more of it. */
typedef struct {
    cs_node_table nodes;
    cs_node_boxes boxes;
    cs_box_list list;

    const cs_cluster *cluster;
    bool has_boxes;
} cs_seen_cluster;

/* One cluster, and how it and those round it are seen: mostly from its own axes. It is kept from one of them
 * to the next. */
typedef struct {
    cs_seen_cluster own, other;
    cs_view_point view;
    bool prefers_turning; /* for the last other one */
    float reach;          /* m: within which the lists were made */
} cs_mid_phase_cache;

/* `view` has the paths, the ticks and the drift. */
static inline void cs_start_cache(cs_mid_phase_cache *cache, cs_view_point view) {
    cache->own.cluster = NULL;
    cache->view = view;
}

/* Returns the other as seen, which is `own` if they are one. */
cs_seen_cluster *cs_look_at(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_cluster *own,
                            const cs_cluster *other);

/* The same from a given view. Start the cache again afterwards. */
cs_seen_cluster *cs_look_from(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_view_point *view,
                              const cs_cluster *own, const cs_cluster *other);

/* Lists at least the features of each whose boxes come within `reach` of one of the other's. False if there
 * can be none. */
bool cs_list_features(const cs_contact *contact, cs_mid_phase_cache *cache, cs_seen_cluster *other,
                      float reach);

/* m: after that, how far apart their whole boxes are at least. */
float cs_gap_between_boxes(const cs_mid_phase_cache *cache, const cs_seen_cluster *other);

/* Of those, the vertices of `a` and the faces of `b`, or the edges of both. */
static inline void cs_meet_features(const cs_contact *contact, const cs_mid_phase_cache *cache,
                                    cs_pair_kind kind, const cs_seen_cluster *a, const cs_seen_cluster *b,
                                    cs_index_pairs *out) {
    const bool is_face = kind == CS_POINT_FACE;
    contact->cpu->passes->boxes->meet(&a->list, is_face ? CS_VERTICES : CS_EDGES, &b->list,
                                      is_face ? CS_FACES : CS_EDGES, cache->reach, out);
}

/* Indices into their clusters' slots, as kernels/nearest.h orders them. */
static inline void cs_nodes_of_pair(cs_pair_kind kind, const cs_feature *a, const cs_feature *b,
                                    int at[CS_CONTACT_NODES]) {
    const bool is_face = kind == CS_POINT_FACE;
    at[0] = a->at[0];
    at[1] = is_face ? b->at[0] : a->at[1];
    at[2] = b->at[is_face];
    at[3] = b->at[2];
}

static inline cs_quad cs_node_in(const float places[3][CS_MOST_BOXES], int index) {
    return (cs_quad){places[0][index], places[1][index], places[2][index]};
}

static inline cs_feature cs_listed_feature(const cs_seen_cluster *seen, int index) {
    return seen->cluster->features[seen->list.features[index]];
}

#endif
