#include "contact/features.h"

_Static_assert((int)CS_CLUSTER_CORNERS <= (int)CS_MOST_BOXES, "a cluster's edges fit in one list of boxes");

void cs_box_cluster(const cs_contact *contact, const cs_cluster *cluster, cs_view_point view, float grown,
                    cs_boxed_cluster *out) {
    const cs_paths *paths = &contact->paths;
    const cs_quad origin = cs_quad_of(&paths->anchor[view.origin]);
    cs_bounds whole = cs_bounds_empty();
    for (int i = 0; i < cluster->slot_count; i++) {
        const int slot = cluster->slots[i];
        const cs_quad start = (cs_quad_of(&paths->anchor[slot]) - origin) + cs_quad_of(&paths->from[slot]);
        out->nodes[i] = cs_bounds_grown(
            cs_bounds_between(start, start + (cs_path_travel(paths, slot) - view.drift) * view.ticks), grown);
        out->kin[i] = contact->state->nodes.kin[slot];
        whole = cs_bounds_join(whole, out->nodes[i]);
    }
    out->cluster = cluster;
    out->whole = whole;
}

/* Those that meet the other cluster's box. */
static void list_boxes(const cs_boxed_cluster *own, cs_feature_kind kind, cs_bounds other,
                       cs_feature *features, cs_box_list *list) {
    const cs_cluster *cluster = own->cluster;
    int count = 0;
    for (int i = cluster->first_feature[kind]; i < cluster->first_feature[kind + 1]; i++) {
        const cs_feature f = cluster->features[i];
        const cs_bounds box =
            cs_bounds_join(cs_bounds_join(own->nodes[f.at[0]], own->nodes[f.at[1]]), own->nodes[f.at[2]]);
        if (cs_bounds_meet(box, other)) {
            for (int axis = 0; axis < 3; axis++) {
                list->low[axis][count] = box.low[axis];
                list->high[axis][count] = box.high[axis];
                list->kin[axis][count] = own->kin[f.at[axis]];
            }
            features[count++] = f;
        }
    }
    list->count = count;
    for (int axis = 0; axis < 3; axis++) { /* the lanes read past the end */
        memset(&list->low[axis][count], 0, sizeof(cs_row));
        memset(&list->high[axis][count], 0, sizeof(cs_row));
        memset(&list->kin[axis][count], 0, sizeof(cs_row));
    }
}

void cs_meet_features(const cs_contact *contact, const cs_boxed_cluster *a, cs_feature_kind kind_a,
                      const cs_boxed_cluster *b, cs_feature_kind kind_b, cs_feature_pairs *out) {
    cs_feature features[2][CS_CLUSTER_CORNERS];
    cs_box_list lists[2];
    const bool is_one_list = a->cluster == b->cluster && kind_a == kind_b;
    out->count = 0;
    list_boxes(a, kind_a, b->whole, features[0], &lists[0]);
    if (lists[0].count == 0) {
        return;
    }
    if (!is_one_list) {
        list_boxes(b, kind_b, a->whole, features[1], &lists[1]);
    }
    uint8_t found[CS_MOST_BOXES * CS_MOST_BOXES][2];
    out->count = contact->cpu->passes->meet_boxes(&lists[0], &lists[!is_one_list], found);
    for (int i = 0; i < out->count; i++) {
        out->items[i].a = features[0][found[i][0]];
        out->items[i].b = features[!is_one_list][found[i][1]];
    }
}
