#include "contact/chunks.h"

typedef struct {
    cs_contact *contact;
    int count, chunks;
    cs_chunk_work *work, *finish;
} shared_work;

static void work_on_chunk(void *context, int index, int worker) {
    (void)worker;
    const shared_work *shared = context;
    cs_chunk *chunk = &shared->contact->chunks[index];
    const int end = chunk->end = (int)((int64_t)(index + 1) * shared->count / shared->chunks);
    chunk->first = (int)((int64_t)index * shared->count / shared->chunks);
    for (int item = chunk->first; item < end; item++) {
        shared->work(shared->contact, chunk, item);
    }
    if (shared->finish) {
        shared->finish(shared->contact, chunk, end);
    }
}

static int chunks_for(int count) {
    enum { ITEMS_WORTH_A_CHUNK = 8 };
    return cs_min_int(CS_CHUNKS, (count + ITEMS_WORTH_A_CHUNK - 1) / ITEMS_WORTH_A_CHUNK);
}

cs_chunk *cs_chunk_of(const cs_contact *contact, int count, int item) {
    return &contact->chunks[((int64_t)(item + 1) * chunks_for(count) - 1) / count];
}

bool cs_for_each_in_chunks(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish) {
    const int chunks = chunks_for(count);
    shared_work shared = {contact, count, chunks, work, finish};
    cs_pool_share(contact->cpu->pool, chunks, work_on_chunk, &shared);
    for (int i = 0; i < chunks; i++) {
        contact->arena->failed |= contact->chunks[i].arena.failed;
    }
    return !contact->arena->failed;
}

enum { BLOCKS_WORTH_A_CHUNK = 128 };

static void work_on_blocks(void *context, int index, int worker) {
    (void)worker;
    const shared_work *shared = context;
    const cs_solver *solver = shared->contact->solver;
    const int end = (int)((int64_t)(index + 1) * shared->count / shared->chunks);
    for (int block = (int)((int64_t)index * shared->count / shared->chunks); block < end; block++) {
        if (!solver->bodies[cs_body_at(solver, block * CS_BATCH)].is_kinematic) {
            shared->work(shared->contact, &shared->contact->chunks[index], block * CS_BATCH);
        }
    }
}

void cs_for_each_free_block(cs_contact *contact, cs_chunk_work *work) {
    const int count = contact->solver->block_count,
              chunks = cs_min_int(CS_CHUNKS, 1 + count / BLOCKS_WORTH_A_CHUNK);
    cs_pool_share(contact->cpu->pool, chunks, work_on_blocks,
                  &(shared_work){contact, count, chunks, work, NULL});
}
