#include "contact/narrow_phase.h"

#include "contact/ignored_intersections.h"

/* Where two edges of cloth are nearest at an end of one, that end and a face at the other make the same
 * contact. */
static bool is_redundant(const cs_contact *contact, const cs_pair_batch *b, int l) {
    const int first = b->slots[0][l];
    return b->weight[0][l] * b->weight[1][l] * b->weight[2][l] * b->weight[3][l] == 0 &&
           first != b->slots[1][l] && !cs_is_kinematic(contact, b->slots[3][l]);
}

/* Lanes past the waiting ones hold earlier pairs, or slot 0, and are not read. */
static void test_waiting(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind) {
    cs_queue *queue = &chunk->queues[kind];
    const int count = queue->count;
    queue->count = 0;
    if (count == 0 ||
        !cs_reserve(&chunk->arena, chunk->points[kind].items, chunk->points[kind].count + count)) {
        return;
    }
    contact->cpu->passes->linearise(kind, &contact->paths, &queue->batch);
    for (int l = 0; l < count; l++) {
        if (queue->pairs[l]) {
            queue->pairs[l]->clear = queue->batch.distance[l] + queue->spent[l];
        }
        const bool is_with_collider =
            contact->added_margin > 0 && (cs_is_kinematic(contact, queue->batch.slots[0][l]) ||
                                          cs_is_kinematic(contact, queue->batch.slots[3][l]));
        if (queue->batch.least_gap[l] < (is_with_collider ? contact->added_margin : 0) &&
            !(kind == CS_EDGE_EDGE && is_redundant(contact, &queue->batch, l))) {
            chunk->points[kind].items[chunk->points[kind].count++] =
                cs_contact_point_in(&queue->batch, kind, l);
        }
    }
}

void cs_narrow_phase_test(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind, const cs_pair *pair) {
    chunk->queues[kind].pairs[chunk->queues[kind].count] = NULL;
    if (cs_queue_add(&chunk->queues[kind], pair)) {
        test_waiting(contact, chunk, kind);
    }
}

void cs_narrow_phase_finish(cs_contact *contact, cs_chunk *chunk, int item) {
    (void)item;
    test_waiting(contact, chunk, CS_POINT_FACE);
    test_waiting(contact, chunk, CS_EDGE_EDGE);
}

enum { PAIRS_AT_ONCE = 64 };

/* A bit for each pair from `first` on that may be within reach of touching. A branch for each would be a
 * guess. */
static uint64_t pairs_within(cs_neighbour *near, int first, float reach) {
    uint64_t bits = 0;
    float least = near->least_clear;
    for (int i = cs_min_int(near->pairs.count, first + PAIRS_AT_ONCE) - 1; i >= first; i--) {
        const cs_pair *pair = &near->pairs.items[i];
        bits = 2 * bits + (pair->clear - pair->thickness < reach);
        least = pair->clear < least ? pair->clear : least;
    }
    near->least_clear = least;
    return bits;
}

static void fetch_pairs(const cs_cluster *cluster) {
    for (int n = 0; n < cluster->neighbours.count; n++) {
        const cs_neighbour *near = &cluster->neighbours.items[n];
        cs_prefetch(near->pairs.items, (size_t)near->pairs.count * sizeof(cs_pair));
    }
}

static void test_pairs(cs_contact *contact, cs_chunk *chunk, const cs_neighbour *near, int first,
                       uint64_t chosen) {
    for (; chosen; chosen &= chosen - 1) {
        const int i = first + __builtin_ctzll(chosen);
        cs_pair *pair = &near->pairs.items[i];
        const cs_pair_kind kind = i < near->face_pairs ? CS_POINT_FACE : CS_EDGE_EDGE;
        if (cs_is_exempt(contact, kind, pair->slots)) {
            continue;
        }
        cs_queue *queue = &chunk->queues[kind];
        queue->pairs[queue->count] = pair;
        queue->spent[queue->count] = near->spent + near->spread;
        if (cs_queue_add(queue, pair)) {
            test_waiting(contact, chunk, kind);
        }
    }
}

/* The last tick is now spent, and stands in for the next. */
static void test_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    const cs_cluster *own = &contact->clusters.items[index];
    if (index + 3 < chunk->end && own[3].has_pairs) {
        cs_prefetch_neighbours(own + 3);
    }
    if (index + 1 < chunk->end && own[1].has_pairs) {
        fetch_pairs(own + 1);
    }
    for (int n = 0; own->has_pairs && n < own->neighbours.count; n++) {
        cs_neighbour *near = &own->neighbours.items[n];
        near->least_clear = INFINITY;
        const float reach = near->spent + CS_LOOK_AHEAD * near->spread + CS_CONTACT_MARGIN +
                            (near->cluster < contact->cloth_clusters ? 0 : contact->added_margin);
        for (int first = 0; first < near->pairs.count; first += PAIRS_AT_ONCE) {
            test_pairs(contact, chunk, near, first, pairs_within(near, first, reach));
        }
    }
}

bool cs_narrow_phase(cs_contact *contact) {
    return cs_for_each_in_chunks(contact, contact->cloth_clusters, test_cluster, cs_narrow_phase_finish);
}
