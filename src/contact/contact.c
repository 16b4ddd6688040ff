#include "contact/contact.h"

#include "base/environment.h"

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

void cs_contact_change_facet(cs_contact *contact, int index, cs_facet facet) {
    if (contact->facets.count > 0 && memcmp(&contact->facets.items[index], &facet, sizeof facet) != 0) {
        cs_cluster *cluster = &contact->clusters.items[contact->cluster_of[index]];
        contact->facets.items[index] = facet;
        cluster->is_stale = true;
        cluster->version++;
    }
}

typedef struct {
    cs_contact *contact;
    int count, chunks;
    cs_chunk_work *work, *finish;

} shared_work;

static void work_on_chunk(void *context, int index, int worker) {
    (void)worker;
    const shared_work *shared = context;
    cs_chunk *chunk = &shared->contact->chunks[index];
    const int end = (int)((int64_t)(index + 1) * shared->count / shared->chunks);
    for (int item = (int)((int64_t)index * shared->count / shared->chunks); item < end; item++) {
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

bool cs_contact_share(cs_contact *contact, int count, cs_chunk_work *work, cs_chunk_work *finish) {
    const int chunks = chunks_for(count);
    shared_work shared = {contact, count, chunks, work, finish};
    cs_pool_share(contact->cpu->pool, chunks, work_on_chunk, &shared);
    for (int i = 0; i < chunks; i++) {
        contact->arena->failed |= contact->chunks[i].arena.failed;
    }
    return !contact->arena->failed;
}

static bool is_idle(const cs_contact *contact) {
    return contact->tree.count == 0 && contact->balls.count == 0 && contact->state->stitch_count == 0 &&
           !contact->packer;
}

void cs_contact_expect_paths(cs_contact *contact) {
    const cs_state *state = contact->state;
    const cs_nodes *nodes = &state->nodes;
    for (int first = 0; first < state->block_count * CS_BATCH; first += CS_BATCH) {
        if (!state->cloths[cs_body_at(state, first)].is_scenery) {
            memcpy(nodes->origin + first, nodes->offset + first, CS_BATCH * sizeof(cs_record));
        }
    }
    contact->paths =
        (cs_paths){nodes->anchor, nodes->origin, nodes->step, (float)state->tick.substeps, nodes->rest};
}

/* The last tick's search serves this one too. */
bool cs_contact_prepare(cs_contact *contact, cs_timing *timing) {
    if (is_idle(contact)) {
        return true;
    }
    double mark = cs_milliseconds();
    if (contact->tree.count + contact->balls.count > 0) {
        cs_state_read(contact->state);
    }
    cs_contact_expect_paths(contact);
    bool done = (contact->has_ticked || cs_search(contact)) &&
                (contact->balls.count == 0 || cs_balls_search(contact));
    cs_charge(&timing->search_ms, &mark);
    done = done && cs_proximity_find_touches(contact) && cs_balls_find_touches(contact);
    cs_charge(&timing->proximity_ms, &mark);
    done = done && cs_response_prepare(contact);
    cs_charge(&timing->response_ms, &mark);
    return done;
}

/* False if some node has gone so far that the run is about to fail. Everything would then be near everything.
 */
static bool take_paths(cs_contact *contact) {
    const float longest_travel = 1e5f; /* m */
    const cs_state *state = contact->state;
    const cs_nodes *nodes = &state->nodes;
    cs_quad squares = {0};
    cs_state_read(state);
    for (int first = 0; first < state->block_count * CS_BATCH; first += CS_BATCH) {
        for (int slot = first,
                 end = state->cloths[cs_body_at(state, first)].is_scenery ? first : first + CS_BATCH;
             slot < end; slot++) {
            const cs_quad travel = cs_quad_of(&nodes->offset[slot]) - cs_quad_of(&nodes->origin[slot]);
            cs_quad_store(&nodes->travel[slot], travel);
            squares += travel * travel;
        }
    }
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
    return squares[0] + squares[1] + squares[2] <
           longest_travel * longest_travel * (float)(state->block_count * CS_BATCH);
}

bool cs_contact_certify(cs_contact *contact, cs_timing *timing) {
    double mark = cs_milliseconds();
    if (contact->tree.count == 0 || !take_paths(contact)) {
        return true;
    }
    contact->has_ticked = true;
    bool done, has_hits;
    do {
        done = cs_search(contact);
        cs_charge(&timing->search_ms, &mark);
        done = done && cs_certify(contact);
        has_hits = done && cs_repair(contact);
        cs_charge(&timing->certificate_ms, &mark);
    } while (has_hits && !contact->arena->failed);
    cs_repair_finish(contact);
    return !contact->arena->failed;
}

int cs_contact_count(const cs_contact *contact) {
    const cs_state *state = contact->state;
    int count = 0;
    for (const cs_contact_batch *b = state->contacts; b < state->contacts + state->contact_batch_count; b++) {
        count += __builtin_popcount(contact->cpu->passes->find_loaded(b));
    }
    return count;
}

void cs_contact_stop(cs_contact *contact) {
    for (int i = 0; contact->chunks && i < CS_CHUNKS; i++) {
        cs_arena_release(&contact->chunks[i].arena);
    }
}
