/* Shares contact work among threads, in chunks whose order does not depend on the number of threads. */
#ifndef CS_CONTACT_CHUNKS_H
#define CS_CONTACT_CHUNKS_H

#include "contact/contact.h"

/* Calls `work` for items 0..count-1 on all threads, each chunk in order, and then `finish` on each chunk. */
typedef void cs_chunk_work(cs_contact *contact, cs_chunk *chunk, int item);
bool cs_for_each_in_chunks(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish);

/* Calls `work` with the first slot of each block of nodes that are not a collider's, on all threads. */
void cs_for_each_free_block(cs_contact *contact, cs_chunk_work *work);

/* The chunk that takes an item when `count` items are shared out. */
cs_chunk *cs_chunk_of(const cs_contact *contact, int count, int item);

/* Returns whether the queue is now full. */
static inline bool cs_queue_add(cs_queue *queue, const cs_pair *pair) {
    const int l = queue->count++;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        queue->batch.slots[k][l] = pair->slots[k];
    }
    queue->batch.thickness[l] = pair->thickness;
    return l == CS_BATCH - 1;
}

/* Empties the queue, and returns a bit for each pair that the pass has picked out. A branch for each would be
 * a guess. */
static inline unsigned cs_queue_take(cs_queue *queue) {
    unsigned picked = 0;
#pragma GCC unroll 16
    for (int l = 0; l < CS_BATCH; l++) {
        picked |= (unsigned)(queue->batch.least_gap[l] < 0) << l;
    }
    picked &= (1U << queue->count) - 1;
    queue->count = 0;
    return picked;
}

/* The lists are short and lie anywhere, so the processor cannot foresee them, and the substeps have pushed
 * them out of its cache. Without the empty statement, gcc drops every call as having no effect. */
static inline void cs_prefetch(const void *list, size_t bytes) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < bytes; at += CACHE_LINE) {
        __builtin_prefetch((const char *)list + at);
        __asm__ volatile("");
    }
}

/* Prefetch only within a chunk: the clusters of the next may be changing. */
static inline void cs_prefetch_neighbours(const cs_cluster *cluster) {
    cs_prefetch(cluster->neighbours.items, (size_t)cluster->neighbours.count * sizeof(cs_neighbour));
}

static inline cs_contact_point cs_contact_point_in(const cs_pair_batch *b, cs_pair_kind kind, int l) {
    return (cs_contact_point){{b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]},
                              {b->weight[0][l], b->weight[1][l], b->weight[2][l], b->weight[3][l]},
                              {b->normal[0][l], b->normal[1][l], b->normal[2][l]},
                              b->anchored_gap[l],
                              b->thickness[l],
                              kind};
}

#endif
