#include "contact/ccd.h"

#include "contact/chunks.h"
#include "contact/ignored_intersections.h"
#include "contact/impact.h"

static void test_waiting(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind) {
    cs_queue *queue = &chunk->queues[kind];
    const int count = queue->count;
    if (count == 0) {
        return;
    }
    for (int l = count; l < CS_BATCH; l++) { /* an earlier pair left here could keep the lanes going */
        for (int k = 0; k < CS_CONTACT_NODES; k++) {
            queue->batch.slots[k][l] = 0;
        }
    }
    contact->cpu->passes->ccd(kind, &contact->paths, &queue->batch);
    for (unsigned hits = cs_queue_take(queue); hits; hits &= hits - 1) {
        const int l = __builtin_ctz(hits);
        const cs_pair_batch *b = &queue->batch;
        const cs_pair pair = {
            {b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]}, b->thickness[l], 0};
        cs_contact_point impact;
        if (cs_find_impact(&contact->paths, kind, &pair, &impact)) {
            cs_append(&chunk->arena, chunk->impacts, impact);
        }
    }
}

static bool moves_as_one(const int *zone, const int *slots) {
    const int first = zone[slots[0]];
    return first != 0 && zone[slots[1]] == first && zone[slots[2]] == first && zone[slots[3]] == first;
}

static bool needs_test(const cs_contact *contact, cs_pair_kind kind, const int *slots) {
    const bool *is_moved = contact->is_moved;
    if (cs_is_exempt(contact, kind, slots)) {
        return false;
    }
    return contact->round == 0 ||
           ((is_moved[slots[0]] || is_moved[slots[1]] || is_moved[slots[2]] || is_moved[slots[3]]) &&
            !moves_as_one(contact->zone, slots));
}

static void test_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    const cs_cluster *own = &contact->clusters.items[index];
    for (int n = 0; own->has_pairs && n < own->neighbours.count; n++) {
        const cs_neighbour *near = &own->neighbours.items[n];
        const float reach = near->spent + near->spread + CS_LEAST_GAP;
        const bool is_in_doubt = near->least_clear < reach && near->pairs.count > 0 &&
                                 (own->has_moved || contact->clusters.items[near->cluster].has_moved);
        for (int i = 0; is_in_doubt && i < near->pairs.count; i++) {
            const cs_pair *pair = &near->pairs.items[i];
            const cs_pair_kind kind = i < near->face_pairs ? CS_POINT_FACE : CS_EDGE_EDGE;
            if (pair->clear < reach && needs_test(contact, kind, pair->slots) &&
                cs_queue_add(&chunk->queues[kind], pair)) {
                test_waiting(contact, chunk, kind);
            }
        }
    }
}

static void finish(cs_contact *contact, cs_chunk *chunk, int item) {
    (void)item;
    test_waiting(contact, chunk, CS_POINT_FACE);
    test_waiting(contact, chunk, CS_EDGE_EDGE);
}

bool cs_ccd(cs_contact *contact) {
    return cs_for_each_in_chunks(contact, contact->cloth_clusters, test_cluster, finish);
}
