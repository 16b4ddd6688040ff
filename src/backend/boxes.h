/* Clusters of nodes and boxes round their features, as the mid phase hands them to the lanes. */
#ifndef CS_BACKEND_BOXES_H
#define CS_BACKEND_BOXES_H

#include "backend/pairs.h"

/* Of a cluster: its nodes, which its edges never outnumber; and all its features, which a byte can number. */
enum { CS_MOST_BOXES = 96, CS_MOST_FEATURES = 224 };

typedef struct {
    cs_record low, high;
} cs_record_box;

/* Places are counted from `origin`, a slot, and paths are followed for `ticks` while the frame moves by
 * `drift` a tick. */
typedef struct {
    const cs_paths *paths;
    int origin;
    cs_record drift;
    float ticks;
    bool is_turned; /* to these axes; else they are the world's */
    cs_float3 axes[3];
} cs_view_point;

/* Nodes as seen from there, axis by axis. The first is repeated to fill the last batch. */
typedef struct {
    _Alignas(64) float start[3][CS_MOST_BOXES];
    float end[3][CS_MOST_BOXES];
    int count;
} cs_node_table;

typedef struct {
    _Alignas(64) float low[3][CS_MOST_BOXES];
    float high[3][CS_MOST_BOXES];
    cs_record lows[CS_MOST_BOXES], highs[CS_MOST_BOXES]; /* the same again; w is the node's collision group */
    cs_record_box whole;
    int count;
} cs_node_boxes;

/* Of the boxes round the misfits of some nodes, at their start and at their end. */
typedef struct {
    cs_record start, end;
} cs_misfit_sides;

typedef enum { CS_VERTICES, CS_EDGES, CS_FACES, CS_FEATURE_KINDS } cs_feature_kind;

/* Indices into a cluster's slots. A vertex repeats its one, and an edge its second. */
typedef struct {
    uint8_t at[3];
    uint8_t corner; /* within the cluster: its own, the one that faces it, or its first */
} cs_feature;

/* Boxes round some of a cluster's features, kind by kind. The lanes read and write up to a batch past the
 * last, and make nothing of it. */
typedef struct {
    _Alignas(64) cs_record lows[CS_MOST_FEATURES + CS_BATCH]; /* w is the least of its nodes' groups, */
    cs_record highs[CS_MOST_FEATURES + CS_BATCH];             /* and the greatest */
    float third_group[CS_MOST_FEATURES + CS_BATCH];           /* of a face */
    uint8_t features[CS_MOST_FEATURES + CS_BATCH];            /* indices into the cluster's */
    int first[CS_FEATURE_KINDS + 1];
} cs_box_list;

/* Indices into two such lists. */
typedef struct {
    int count;
    uint8_t a[CS_MOST_BOXES * CS_MOST_BOXES + CS_BATCH], b[CS_MOST_BOXES * CS_MOST_BOXES + CS_BATCH];
} cs_index_pairs;

/* Lists of slots are filled up to whole batches, and those of features can be read for a batch past their
 * ends. */
typedef struct {
    void (*view_nodes)(const cs_view_point *view, const int *slots, int count, cs_node_table *out);
    /* A node's misfit is its place at rest along `rest_axes`, less its place in a turned view. */
    cs_misfit_sides (*bound_misfit)(const cs_view_point *view, const cs_float3 rest_axes[3], const int *slots,
                                    int count);
    void (*box_nodes)(const cs_node_table *nodes, const float *collision_group, cs_node_boxes *out);
    /* Lists, as yet without boxes, at least the features whose boxes meet another. The kinds start at
     * `first`. */
    void (*sift)(const cs_node_boxes *nodes, const cs_record_box *other, const cs_feature *features,
                 const int first[CS_FEATURE_KINDS + 1], cs_box_list *kept);
    /* Lists those of two kinds whose boxes come within `reach` and that have no collision group in common.
     * The kinds are vertices and faces, edges and edges, or edges and faces. If the two lists and the two
     * kinds are one, each pair comes once. */
    void (*meet)(const cs_box_list *a, cs_feature_kind kind_a, const cs_box_list *b, cs_feature_kind kind_b,
                 float reach, cs_index_pairs *found);
} cs_box_passes;

#endif
