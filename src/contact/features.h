/* Which vertices, edges and faces of two clusters have boxes that meet. */
#ifndef CS_CONTACT_FEATURES_H
#define CS_CONTACT_FEATURES_H

#include "contact/contact.h"

/* A cluster with a box round each of its nodes, in some frame near it. */
typedef struct {
    const cs_cluster *cluster;
    cs_bounds whole, nodes[CS_CLUSTER_CORNERS];
    float kin[CS_CLUSTER_CORNERS];
    int first_kept[CS_FEATURE_KINDS + 1];
    cs_feature kept[2 * CS_CLUSTER_CORNERS + CS_CLUSTER_FACETS + 1];
} cs_boxed_cluster;

/* Places are counted from `origin`'s anchor, and paths are followed for `ticks` while the frame moves by
 * `drift` a tick. */
typedef struct {
    const cs_paths *paths;
    int origin;
    cs_quad drift;
    float ticks;
} cs_view_point;

void cs_box_cluster(const cs_contact *contact, const cs_cluster *cluster, cs_view_point view, float grown,
                    cs_boxed_cluster *out);

/* Keeps the features whose boxes meet another box. */
void cs_sift_features(cs_boxed_cluster *own, cs_bounds other);

typedef struct {
    const cs_feature *a, *b;
    int count;
    uint8_t items[CS_CLUSTER_CORNERS * CS_CLUSTER_CORNERS][2]; /* indices into those */
} cs_feature_pairs;

/* Of those that were kept. Leaves out those that have a node in common, or kin. If the two are one list, each
 * pair comes once. */
void cs_meet_features(const cs_contact *contact, const cs_boxed_cluster *a, cs_feature_kind kind_a,
                      const cs_boxed_cluster *b, cs_feature_kind kind_b, cs_feature_pairs *out);

#endif
