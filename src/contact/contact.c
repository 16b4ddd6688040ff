#include "contact/contact.h"

#include "base/environment.h"

#include <stdatomic.h>
#include <string.h>

bool cs_contact_start(cs_contact *contact, cs_cpu *cpu) {
    cs_arena *arena = cpu->state->arena;
    *contact = (cs_contact){.arena = arena,
                            .state = cpu->state,
                            .cpu = cpu,
                            .bodies = cs_new(arena, cs_body, cpu->state->cloth_count),

                            .chunks = cs_new(arena, cs_chunk, CS_CHUNKS)};
    return !arena->failed;
}

void cs_contact_move_facet(cs_contact *contact, int index, const int slots[3]) {
    cs_facet *facet = contact->facets ? &contact->facets[index] : NULL;
    if (facet && memcmp(facet->slots, slots, sizeof facet->slots) != 0) {
        memcpy(facet->slots, slots, sizeof facet->slots);
        contact->clusters.items[facet->cluster].is_stale = true;
    }
}

typedef struct {
    cs_contact *contact;
    int count, chunks;
    cs_chunk_work *work, *finish;
    atomic_int next;
} shared_work;

static void take_chunks(void *context, int worker) {
    (void)worker;
    shared_work *shared = context;
    for (int64_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->chunks;) {
        cs_chunk *chunk = &shared->contact->chunks[index];
        const int end = (int)((index + 1) * shared->count / shared->chunks);
        for (int item = (int)(index * shared->count / shared->chunks); item < end; item++) {
            shared->work(shared->contact, chunk, item);
        }
        if (shared->finish) {
            shared->finish(shared->contact, chunk, end);
        }
    }
}

bool cs_contact_share(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish) {
    enum { ITEMS_WORTH_A_CHUNK = 8 };
    const int chunks = cs_min_int(CS_CHUNKS, (count + ITEMS_WORTH_A_CHUNK - 1) / ITEMS_WORTH_A_CHUNK);
    shared_work shared = {contact, count, chunks, work, finish, 0};
    if (chunks > 1) {
        cs_pool_run(contact->cpu->pool, take_chunks, &shared);
    } else {
        take_chunks(&shared, 0);
    }
    for (int i = 0; i < chunks; i++) {
        contact->arena->failed |= contact->chunks[i].arena.failed;
    }
    return !contact->arena->failed;
}

bool cs_contact_prepare(cs_contact *contact, cs_timing *timing) {
    if (contact->balls.count == 0) {
        return true;
    }
    const cs_nodes *nodes = &contact->state->nodes;
    double mark = cs_milliseconds();
    contact->paths =
        (cs_paths){nodes->anchor, nodes->offset, nodes->step, (float)contact->state->tick.substeps};
    cs_tree_refit(contact);
    bool done = cs_balls_search(contact);
    cs_charge(&timing->search_ms, &mark);
    done = done && cs_balls_find_touches(contact);
    cs_charge(&timing->proximity_ms, &mark);
    done = done && cs_response_prepare(contact);
    cs_charge(&timing->response_ms, &mark);
    return done;
}

int cs_contact_count(const cs_contact *contact) {
    const cs_state *state = contact->state;
    int count = 0;
    for (const cs_contact_batch *b = state->contacts; b < state->contacts + state->contact_batch_count; b++) {
        for (int l = 0; l < CS_BATCH; l++) {
            count += b->carried[0][l] != 0 || b->carried[1][l] != 0 || b->carried[2][l] != 0;
        }
    }
    return count;
}

void cs_contact_stop(cs_contact *contact) {
    for (int i = 0; contact->chunks && i < CS_CHUNKS; i++) {
        cs_arena_release(&contact->chunks[i].arena);
    }
}
