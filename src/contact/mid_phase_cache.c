#include "contact/mid_phase_cache.h"

#include "contact/chunks.h"
#include "contact/frames.h"

_Static_assert((int)CS_CLUSTER_CORNERS == (int)CS_MOST_BOXES && CS_MOST_BOXES % CS_BATCH == 0 &&
                   CS_MOST_FEATURES == 2 * CS_CLUSTER_CORNERS + CS_CLUSTER_FACETS,
               "a cluster's features fill one list of boxes");

static void see(const cs_contact *contact, const cs_view_point *view, const cs_cluster *cluster,
                cs_seen_cluster *out) {
    contact->cpu->passes->boxes->view_nodes(view, cluster->slots, cluster->slot_count, &out->nodes);
    out->cluster = cluster;
    out->has_boxes = false;
}

static float size_of(const cs_cluster *cluster) {
    return cs_quad_length(cluster->swept.high - cluster->swept.low);
}

static cs_seen_cluster *see_other(const cs_contact *contact, cs_mid_phase_cache *cache,
                                  const cs_cluster *other) {
    if (other == cache->own.cluster) {
        return &cache->own;
    }
    see(contact, &cache->view, other, &cache->other);
    return &cache->other;
}

/* On a grid the first axis runs along a yarn, so that the boxes of its features are as tight as they can be.
 */
static void turn_view(const cs_cluster *cluster, cs_view_point *view) {
    const int *marks = cluster->landmarks;
    const cs_flat_frame frame = cs_lay_flat(cs_start_between(view->paths, marks[0], marks[2]),
                                            cs_start_between(view->paths, marks[0], marks[1]));
    view->is_turned = frame.height > 0;
    cs_set_axes(view->axes, frame.axes);
}

/* Triangles that are far larger than the cloth's are most often square to the world. */
cs_seen_cluster *cs_look_at(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_cluster *own,
                            const cs_cluster *other) {
    const bool prefers_turning = own->body == other->body || size_of(other) < 8 * size_of(own);
    if (!cache->own.cluster || cache->prefers_turning != prefers_turning) {
        cache->prefers_turning = prefers_turning;
        cache->view.origin = own->landmarks[0];
        cache->view.is_turned = false;
        if (prefers_turning) {
            turn_view(own, &cache->view);
        }
        see(contact, &cache->view, own, &cache->own);
    }
    return see_other(contact, cache, other);
}

cs_seen_cluster *cs_look_from(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_view_point *view,
                              const cs_cluster *own, const cs_cluster *other) {
    cache->view = *view;
    see(contact, view, own, &cache->own);
    return see_other(contact, cache, other);
}

static void box_cluster(const cs_contact *contact, cs_seen_cluster *seen) {
    const cs_cluster *cluster = seen->cluster;
    if (seen->has_boxes) {
        return;
    }
    cs_prefetch(cluster->features, (size_t)cluster->first_feature[CS_FEATURE_KINDS] * sizeof(cs_feature));
    float collision_group[CS_CLUSTER_CORNERS];
    for (int first = 0; first < cluster->slot_count; first += CS_BATCH) {
#pragma GCC unroll 16
        for (int i = 0; i < CS_BATCH; i++) {
            collision_group[first + i] = contact->groups[cluster->slots[first + i]];
        }
    }
    contact->cpu->passes->boxes->box_nodes(&seen->nodes, collision_group, &seen->boxes);
    seen->has_boxes = true;
}

CS_KERNEL cs_bounds box_of_node(const cs_node_boxes *nodes, uint8_t index) {
    return (cs_bounds){cs_quad_of(&nodes->lows[index]), cs_quad_of(&nodes->highs[index])};
}

/* Lists those within `reach` of a box, and returns the box round them. */
static cs_bounds list_features(const cs_contact *contact, cs_seen_cluster *seen, cs_bounds other,
                               float reach) {
    const cs_feature *features = seen->cluster->features;
    cs_box_list *list = &seen->list;
    cs_record_box sought;
    cs_quad_store(&sought.low, other.low - reach);
    cs_quad_store(&sought.high, other.high + reach);
    contact->cpu->passes->boxes->sift(&seen->boxes, &sought, features, seen->cluster->first_feature, list);
    cs_bounds all = cs_bounds_empty();
    for (ptrdiff_t i = 0, count = list->first[CS_FEATURE_KINDS]; i < count; i++) {
        const uint8_t *at = features[list->features[i]].at;
        const cs_bounds two = cs_bounds_join(box_of_node(&seen->boxes, at[0]),
                                             box_of_node(&seen->boxes, at[1])),
                        last = box_of_node(&seen->boxes, at[2]), box = cs_bounds_join(two, last);
        list->third_group[i] = cs_quad_min(cs_quad_max(last.low, two.low), two.high)[3];
        cs_quad_store(&list->lows[i], box.low);
        cs_quad_store(&list->highs[i], box.high);
        all = cs_bounds_join(all, box);
    }
    return all;
}

/* m: turning rounds a place by a share of its whole length. */
static float rounding_of(const cs_mid_phase_cache *cache) {
    return cache->view.is_turned ? 2e-5f * size_of(cache->own.cluster) : 0;
}

bool cs_list_features(const cs_contact *contact, cs_mid_phase_cache *cache, cs_seen_cluster *other,
                      float reach) {
    cs_seen_cluster *own = &cache->own;
    box_cluster(contact, own);
    box_cluster(contact, other);
    cache->reach = 1.000001f * reach + rounding_of(cache);
    const cs_bounds whole = cs_bounds_of(&own->boxes.whole);
    if (!cs_bounds_meet(cs_bounds_grown(whole, cache->reach), cs_bounds_of(&other->boxes.whole))) {
        return false;
    }
    const cs_bounds near = list_features(contact, other, whole, cache->reach);
    if (other->list.first[CS_FEATURE_KINDS] > 0 && other != own) {
        list_features(contact, own, near, cache->reach);
    }
    return other->list.first[CS_FEATURE_KINDS] > 0 && own->list.first[CS_FEATURE_KINDS] > 0;
}

float cs_gap_between_boxes(const cs_mid_phase_cache *cache, const cs_seen_cluster *other) {
    const cs_bounds a = cs_bounds_of(&cache->own.boxes.whole), b = cs_bounds_of(&other->boxes.whole);
    const cs_quad gaps = cs_quad_max((cs_quad){0}, cs_quad_max(a.low - b.high, b.low - a.high));
    return 0.999f * cs_quad_length(gaps) - rounding_of(cache);
}
