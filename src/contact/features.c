#include "contact/features.h"

_Static_assert((int)CS_CLUSTER_CORNERS <= (int)CS_MOST_BOXES, "a cluster's edges fit in one list of boxes");

void cs_box_cluster(const cs_contact *contact, const cs_cluster *cluster, cs_view_point view, float grown,
                    cs_boxed_cluster *out) {
    const cs_paths copy = *view.paths, *paths = &copy;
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

void cs_sift_features(cs_boxed_cluster *own, cs_bounds other) {
    const cs_cluster *cluster = own->cluster;
    uint8_t outside[CS_CLUSTER_CORNERS];
    for (int i = 0; i < cluster->slot_count; i++) {
        outside[i] = (uint8_t)cs_sides_missed(own->nodes[i], other);
    }
    const uint8_t *features = (const uint8_t *)cluster->features;
    cs_feature *kept = own->kept;
    for (int kind = 0; kind < CS_FEATURE_KINDS; kind++) {
        own->first_kept[kind] = (int)(kept - own->kept);
        const uint8_t *end = (const uint8_t *)(cluster->features + cluster->first_feature[kind + 1]);
        for (; features < end; features += sizeof *kept) {
            const bool is_kept = !(outside[features[0]] & outside[features[1]] & outside[features[2]]);
            memcpy(kept, features, sizeof *kept);
            kept += is_kept; /* a branch would be a guess */
        }
    }
    own->first_kept[CS_FEATURE_KINDS] = (int)(kept - own->kept);
}

static void list_boxes(const cs_boxed_cluster *own, const cs_feature *features, int count,
                       cs_box_list *list) {
    for (int i = 0; i < count; i++) {
        const cs_feature f = features[i];
        const cs_bounds box =
            cs_bounds_join(cs_bounds_join(own->nodes[f.at[0]], own->nodes[f.at[1]]), own->nodes[f.at[2]]);
        cs_quad_store(&list->boxes[0][i], box.low);
        cs_quad_store(&list->boxes[1][i], box.high);
        cs_quad_store(&list->boxes[2][i],
                      (cs_quad){own->kin[f.at[0]], own->kin[f.at[1]], own->kin[f.at[2]], 0});
    }
    list->count = count;
    for (int part = 0; part < 3; part++) { /* the lanes read past the end */
        memset(&list->boxes[part][count], 0, CS_BATCH * sizeof(cs_record));
    }
}

void cs_meet_features(const cs_contact *contact, const cs_boxed_cluster *a, cs_feature_kind kind_a,
                      const cs_boxed_cluster *b, cs_feature_kind kind_b, cs_feature_pairs *out) {
    const int count_a = a->first_kept[kind_a + 1] - a->first_kept[kind_a],
              count_b = b->first_kept[kind_b + 1] - b->first_kept[kind_b];
    const bool is_one_list = a == b && kind_a == kind_b;
    cs_box_list lists[2];
    out->a = a->kept + a->first_kept[kind_a];
    out->b = b->kept + b->first_kept[kind_b];
    out->count = 0;
    if (count_a > 0 && count_b > 0) {
        list_boxes(a, out->a, count_a, &lists[0]);
        if (!is_one_list) {
            list_boxes(b, out->b, count_b, &lists[1]);
        }
        out->count = contact->cpu->passes->meet_boxes(&lists[0], &lists[!is_one_list], out->items);
    }
}
