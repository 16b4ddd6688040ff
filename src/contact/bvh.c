#include "contact/bvh.h"

#include "base/order.h"
#include "contact/chunks.h"
#include "contact/frames.h"

#include <string.h>

static bool add_cluster(cs_contact *contact, int body, int first, const int *facets, int count) {
    cs_cluster cluster = {.body = body, .facet_count = count, .is_stale = true};
    for (int i = 0; i < count; i++) {
        cluster.facets[i] = first + facets[i];
        contact->cluster_of[first + facets[i]] = contact->clusters.count;
    }
    cs_append(contact->arena, contact->clusters, cluster);
    return !contact->arena->failed;
}

/* By the rest shape, in which layers that start close together are still apart. */
bool cs_bvh_add_body(cs_contact *contact, int body, int first) {
    const int total = contact->facets.count - first;
    cs_arena scratch = {0};
    cs_vec3 *places = cs_new(&scratch, cs_vec3, total);
    int *facets = cs_new(&scratch, int, total), *ends = cs_new(&scratch, int, total), count = 0;
    const cs_bisector by_place = cs_bisector_create(&scratch, places, total);
    bool added = !scratch.failed && cs_reserve(contact->arena, contact->cluster_of, contact->facets.count);
    for (int i = 0; added && i < total; i++) {
        const int *slots = contact->facets.items[first + i].slots;
        if (slots[0] >= 0) {
            cs_box box = cs_box_empty(); /* its middle is the same for both halves of a grid's cell */
            for (int k = 0; k < 3; k++) {
                box = cs_box_include(box, cs_record_vector(contact->solver->nodes.rest[slots[k]]));
            }
            places[i] = cs_add(box.min, box.max);
            facets[count++] = i;
        }
    }
    contact->facts[body].first_cluster = contact->clusters.count;
    if (added) {
        cs_bisect_into_parts(contact->cpu->pool, &by_place, facets, count, CS_CLUSTER_FACETS, ends);
    }
    for (int i = 0; added && i < count; i = ends[i]) {
        added = add_cluster(contact, body, first, facets + i, ends[i] - i);
    }
    contact->facts[body].end_cluster = contact->clusters.count;
    contact->cloth_clusters =
        contact->bodies[body].kind == CS_BODY_CLOTH ? contact->clusters.count : contact->cloth_clusters;
    cs_arena_release(&scratch);
    return added;
}

/* Clusters were made in the order of a walk, so those with near numbers lie near. Cloth and colliders part at
 * once. */
static int add_bvh_node(cs_contact *contact, int first, int end) {
    cs_bvh_node node = {.children = {first, -1}, .last = end - 1};
    if (end - first > 1) {
        const int middle = first < contact->cloth_clusters && contact->cloth_clusters < end
                               ? contact->cloth_clusters
                               : (first + end) / 2;
        node.children[0] = add_bvh_node(contact, first, middle);
        node.children[1] = add_bvh_node(contact, middle, end);
    }
    contact->bvh.items[contact->bvh.count] = node;
    return contact->bvh.count++;
}

bool cs_bvh_finish(cs_contact *contact) {
    contact->bvh.items = cs_new(contact->arena, cs_bvh_node, 2 * contact->clusters.count);
    if (contact->bvh.items && contact->clusters.count > 0) {
        add_bvh_node(contact, 0, contact->clusters.count);
    }
    return contact->bvh.items != NULL;
}

static uint8_t list_slot(cs_cluster *cluster, int slot) {
    int known = 0;
    while (known < cluster->slot_count && cluster->slots[known] != slot) {
        known++;
    }
    cluster->slots[known] = slot;
    cluster->slot_count += known == cluster->slot_count;
    return (uint8_t)known;
}

bool cs_bvh_pad_cluster(cs_arena *arena, cs_cluster *cluster) {
    for (int i = cluster->slot_count; i % CS_BATCH != 0; i++) {
        cluster->slots[i] = cluster->slots[0];
    }
    return cs_reserve(arena, cluster->features, cluster->first_feature[CS_FEATURE_KINDS] + CS_BATCH);
}

static void list_features(const cs_contact *contact, cs_chunk *chunk, cs_cluster *cluster) {
    cs_feature lists[CS_FEATURE_KINDS][CS_CLUSTER_CORNERS];
    int counts[CS_FEATURE_KINDS] = {0};
    cluster->slot_count = 0;
    for (int i = 0; i < cluster->facet_count; i++) {
        const cs_facet facet = contact->facets.items[cluster->facets[i]];
        if (facet.slots[0] < 0) {
            continue;
        }
        uint8_t at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = list_slot(cluster, facet.slots[k]);
        }
        for (int k = 0; k < 3; k++) {
            if (facet.owns & CS_OWNS_VERTEX << k) {
                lists[CS_VERTICES][counts[CS_VERTICES]++] =
                    (cs_feature){{at[k], at[k], at[k]}, (uint8_t)(3 * i + k)};
            }
            if (facet.owns & CS_OWNS_EDGE << k) {
                lists[CS_EDGES][counts[CS_EDGES]++] =
                    (cs_feature){{at[(k + 1) % 3], at[(k + 2) % 3], at[(k + 2) % 3]}, (uint8_t)(3 * i + k)};
            }
        }
        if (facet.owns & CS_OWNS_FACE) {
            lists[CS_FACES][counts[CS_FACES]++] = (cs_feature){{at[0], at[1], at[2]}, (uint8_t)(3 * i)};
        }
    }
    for (int kind = 0; kind < CS_FEATURE_KINDS; kind++) {
        cluster->first_feature[kind + 1] = cluster->first_feature[kind] + counts[kind];
    }
    if (!cs_bvh_pad_cluster(&chunk->arena, cluster)) {
        return;
    }
    for (int kind = 0; kind < CS_FEATURE_KINDS; kind++) {
        memcpy(cluster->features + cluster->first_feature[kind], lists[kind],
               (size_t)counts[kind] * sizeof(cs_feature));
    }
    cs_choose_landmarks(contact->solver->nodes.rest, cluster->slots, cluster->slot_count, cluster->landmarks);
    for (int k = 0; k < 3; k++) {
        cluster->landmarks[k] = cluster->slots[cluster->landmarks[k]];
    }
    cluster->is_stale = false;
}

static bool is_still(const cs_contact *contact, int cluster) {
    return cluster >= contact->clusters.count - contact->still_clusters;
}

static void relist_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    if (!is_still(contact, index) && contact->clusters.items[index].is_stale) {
        list_features(contact, chunk, &contact->clusters.items[index]);
    }
}

bool cs_bvh_relist(cs_contact *contact) {
    return cs_for_each_in_chunks(contact, contact->clusters.count, relist_cluster, NULL);
}

static bool has_moved(const cs_contact *contact, const cs_cluster *cluster) {
    bool moved = contact->round == 0;
    const int count = contact->bodies[cluster->body].kind == CS_BODY_CLOTH ? cluster->slot_count : 0;
    for (int i = 0; !moved && i < count; i++) {
        moved = contact->is_moved[cluster->slots[i]];
    }
    return moved;
}

/* The slots are padded, so four can be taken at a time. */
static void bound_paths(const cs_paths *paths, float reach, cs_cluster *cluster) {
    cs_bounds starts = cs_bounds_empty(), ways = starts;
    for (const int *slots = cluster->slots; slots < cluster->slots + cluster->slot_count; slots += 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const cs_quad start = cs_path_start(paths, slots[i]), way = cs_quad_of(&paths->travel[slots[i]]);
            starts = cs_bounds_join(starts, (cs_bounds){start, start});
            ways = cs_bounds_join(ways, (cs_bounds){way, way});
        }
    }
    const cs_bounds travel = {ways.low * paths->scale, ways.high * paths->scale},
                    ends = {starts.low + CS_LOOK_AHEAD * travel.low,
                            starts.high + CS_LOOK_AHEAD * travel.high};
    cluster->swept = cs_bounds_grown(cs_bounds_join(starts, ends), reach);
    cluster->travel = travel;
}

static void bound_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    if (is_still(contact, index)) {
        return;
    }
    cs_cluster *cluster = &contact->clusters.items[index];
    const cs_body *body = &contact->bodies[cluster->body];
    if (index + 3 < chunk->end) {
        cs_prefetch(cluster + 3, offsetof(cs_cluster, slots[CS_CLUSTER_CORNERS / 4]));
    }
    cluster->has_moved = cluster->is_stale || (body->moves && has_moved(contact, cluster));
    relist_cluster(contact, chunk, index);
    if (cluster->has_moved) {
        bound_paths(&contact->paths, body->radius + body->offset + CS_CONTACT_MARGIN, cluster);
    }
}

/* Either may be NaN, as that of a cluster with no facets is. */
static cs_bounds box_round(cs_bounds a, cs_bounds b) {
    return cs_bounds_join(cs_bounds_join(cs_bounds_empty(), a), b);
}

static cs_bvh_node *child_of(const cs_contact *contact, const cs_bvh_node *node, int which) {
    return &contact->bvh.items[node->children[which]];
}

static void join_children(const cs_contact *contact, cs_bvh_node *node) {
    const cs_bvh_node *a = child_of(contact, node, 0), *b = child_of(contact, node, 1);
    node->swept = box_round(a->swept, b->swept);
    node->has_escaped = a->has_escaped || b->has_escaped;
}

/* In these, `first` is the node's first cluster. Nodes lie just after all those that are below them. */
static void refit_subtree(const cs_contact *contact, cs_bvh_node *root, int first) {
    for (cs_bvh_node *node = root - 2 * (root->last - first); node <= root; node++) {
        if (node->children[1] < 0) {
            node->swept = contact->clusters.items[node->last].swept;
            node->has_escaped = !is_still(contact, node->last) && cs_bounds_escape(node->swept, node->fat);
        } else {
            join_children(contact, node);
        }
    }
}

/* Refits the subtrees that have only the chunk's clusters. */
static void refit_within(const cs_contact *contact, const cs_chunk *chunk, cs_bvh_node *node, int first) {
    if (first >= chunk->end || node->last < chunk->first || is_still(contact, first)) {
        return;
    }
    if (first >= chunk->first && node->last < chunk->end) {
        refit_subtree(contact, node, first);
        node->is_refitted = true;
    } else {
        refit_within(contact, chunk, child_of(contact, node, 0), first);
        refit_within(contact, chunk, child_of(contact, node, 1), child_of(contact, node, 0)->last + 1);
    }
}

static void refit_chunk(cs_contact *contact, cs_chunk *chunk, int end) {
    (void)end;
    refit_within(contact, chunk, &contact->bvh.items[contact->bvh.count - 1], 0);
}

/* The few nodes above those. */
static void refit_top(const cs_contact *contact, cs_bvh_node *node, int first) {
    if (is_still(contact, first)) {
        node->has_escaped = false;
    } else if (!node->is_refitted) {
        refit_top(contact, child_of(contact, node, 0), first);
        refit_top(contact, child_of(contact, node, 1), child_of(contact, node, 0)->last + 1);
        join_children(contact, node);
    }
    node->is_refitted = false;
}

bool cs_bvh_refit(cs_contact *contact) {
    if (contact->bvh.count == 0) {
        return !contact->arena->failed;
    }
    const bool bounded = cs_for_each_in_chunks(contact, contact->clusters.count, bound_cluster, refit_chunk);
    refit_top(contact, &contact->bvh.items[contact->bvh.count - 1], 0);
    contact->has_candidates &= !contact->bvh.items[contact->bvh.count - 1].has_escaped;
    for (int i = contact->clusters.count - contact->still_clusters - 1;
         i >= contact->cloth_clusters && contact->has_ticked && !contact->clusters.items[i].has_moved &&
         !contact->bodies[contact->clusters.items[i].body].moves;
         i--) {
        contact->still_clusters++;
    }
    return bounded;
}

/* It reaches ahead of the cluster, though never so far that it meets many more, and a little to every side.
 */
static cs_bounds fat_box(const cs_contact *contact, const cs_cluster *cluster) {
    const float most_ticks = 12;
    const cs_bounds swept = cluster->swept, travel = cluster->travel;
    const float speed = cs_quad_length(cs_quad_max(travel.high, -travel.low)),
                furthest = 0.5f * cs_quad_length(swept.high - swept.low);
    const float ticks = most_ticks * speed > furthest ? furthest / speed : most_ticks;
    const cs_bounds later = {swept.low + ticks * travel.low, swept.high + ticks * travel.high};
    return cs_bounds_grown(cs_bounds_join(swept, later),
                           0.3f * ticks * speed +
                               2 * (contact->bodies[cluster->body].skin + CS_CONTACT_MARGIN));
}

void cs_bvh_fatten(cs_contact *contact) {
    cs_bvh_node *bvh = contact->bvh.items;
    for (int i = 0; i < contact->bvh.count; i++) {
        const int *children = bvh[i].children;
        if (children[1] < 0) {
            cs_cluster *cluster = &contact->clusters.items[children[0]];
            bvh[i].fat = cluster->fat = fat_box(contact, cluster);
        } else {
            bvh[i].fat = box_round(bvh[children[0]].fat, bvh[children[1]].fat);
        }
    }
}

void cs_bvh_include(cs_contact *contact, int facet, cs_vec3 point) {
    const int index = contact->cluster_of[facet];
    cs_cluster *cluster = &contact->clusters.items[index];
    cluster->swept = cs_bounds_join(
        cluster->swept, cs_bounds_grown(cs_bounds_around((cs_box){point, point}),
                                        contact->bodies[cluster->body].radius + CS_CONTACT_MARGIN));
    contact->has_candidates &= !cs_bounds_escape(cluster->swept, cluster->fat);
    cs_bvh_node *bvh = contact->bvh.items;
    for (cs_bvh_node *node = &bvh[contact->bvh.count - 1]; node;) {
        node->swept = cs_bounds_join(node->swept, cluster->swept);
        node = node->children[1] < 0 ? NULL : &bvh[node->children[index > bvh[node->children[0]].last]];
    }
}

CS_KERNEL void walk(const cs_contact *contact, const cs_bounds *box, bool is_fat, int first,
                    cs_cluster_visitor *visit, void *context) {
    enum { DEEPEST = 64 };
    const cs_bvh_node *bvh = contact->bvh.items;
    const cs_bounds sought = *box;
    int waiting[DEEPEST] = {contact->bvh.count - 1};
    for (int count = contact->bvh.count > 0; count > 0;) {
        const cs_bvh_node *node = &bvh[waiting[--count]];
        if (node->last < first || !cs_bounds_meet(sought, is_fat ? node->fat : node->swept)) {
            continue;
        }
        if (node->children[1] < 0) {
            visit(context, node->last);
        } else {
            waiting[count++] = node->children[1];
            waiting[count++] = node->children[0];
        }
    }
}

void cs_bvh_query(const cs_contact *contact, const cs_bounds *box, int first, cs_cluster_visitor *visit,
                  void *context) {
    walk(contact, box, false, first, visit, context);
}

void cs_bvh_query_fat(const cs_contact *contact, const cs_bounds *box, int first, cs_cluster_visitor *visit,
                      void *context) {
    walk(contact, box, true, first, visit, context);
}
