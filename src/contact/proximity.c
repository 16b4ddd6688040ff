/* From pairs that may be near to those that may touch, a batch at a time. */
#include "contact/contact.h"

/* Where two edges of cloth are nearest at an end of one, that end and a face at the other make the same
 * contact. */
static bool is_redundant(const cs_contact *contact, const cs_pair_batch *b, int l) {
    const int first = b->slots[0][l];
    return b->weight[0][l] * b->weight[1][l] * b->weight[2][l] * b->weight[3][l] == 0 &&
           first != b->slots[1][l] && !cs_is_scenery(contact, b->slots[3][l]);
}

/* Lanes past the waiting ones hold earlier pairs, or slot 0, and are not read. */
static void test_waiting(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind) {
    cs_queue *queue = &chunk->queues[kind];
    const int count = queue->count;
    queue->count = 0;
    if (count == 0 ||
        !cs_reserve(&chunk->arena, chunk->touches[kind].items, chunk->touches[kind].count + count)) {
        return;
    }
    contact->cpu->passes->linearise(kind, &contact->paths, &queue->batch);
    for (int l = 0; l < count; l++) {
        if (queue->pairs[l]) {
            queue->pairs[l]->clear = queue->batch.distance[l] + queue->spent[l];
        }
        if (queue->batch.least_gap[l] < 0 &&
            !(kind == CS_EDGE_EDGE && is_redundant(contact, &queue->batch, l))) {
            chunk->touches[kind].items[chunk->touches[kind].count++] = cs_touch_in(&queue->batch, l);
        }
    }
}

void cs_proximity_test(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind, const cs_pair *pair) {
    chunk->queues[kind].pairs[chunk->queues[kind].count] = NULL;
    if (cs_queue_add(&chunk->queues[kind], pair)) {
        test_waiting(contact, chunk, kind);
    }
}

void cs_proximity_finish(cs_contact *contact, cs_chunk *chunk, int item) {
    (void)item;
    test_waiting(contact, chunk, CS_POINT_FACE);
    test_waiting(contact, chunk, CS_EDGE_EDGE);
}

/* The last tick is now spent, and stands in for the next. */
static void test_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    const cs_neighbours neighbours = contact->clusters.items[index].neighbours;
    for (int n = 0; n < neighbours.count; n++) {
        cs_neighbour *near = &neighbours.items[n];
        near->spent += near->spread;
        const float reach = near->spent + (CS_LOOK_AHEAD - 1) * near->spread + CS_CONTACT_MARGIN;
        for (int i = 0; i < near->pairs.count; i++) {
            cs_pair *pair = &near->pairs.items[i];
            if (pair->clear - pair->thickness >= reach ||
                (contact->pardons.any_passing && cs_is_passing(contact, pair->slots))) {
                continue;
            }
            const cs_pair_kind kind = i < near->face_pairs ? CS_POINT_FACE : CS_EDGE_EDGE;
            cs_queue *queue = &chunk->queues[kind];
            queue->pairs[queue->count] = pair;
            queue->spent[queue->count] = near->spent;
            if (cs_queue_add(queue, pair)) {
                test_waiting(contact, chunk, kind);
            }
        }
    }
}

bool cs_proximity_find_touches(cs_contact *contact) {
    return cs_contact_share(contact, contact->cloth_clusters, test_cluster, cs_proximity_finish);
}
