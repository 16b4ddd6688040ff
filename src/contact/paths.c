#include "contact/paths.h"

#include "contact/chunks.h"

static void take_origins(cs_contact *contact, cs_chunk *chunk, int first) {
    (void)chunk;
    const cs_nodes *nodes = &contact->solver->nodes;
    memcpy(nodes->origin + first, nodes->offset + first, CS_BATCH * sizeof(cs_record));
}

void cs_contact_expect_paths(cs_contact *contact) {
    const cs_solver *solver = contact->solver;
    const cs_nodes *nodes = &solver->nodes;
    cs_for_each_free_block(contact, take_origins);
    contact->paths =
        (cs_paths){nodes->anchor, nodes->origin, nodes->step, (float)solver->tick.substeps, nodes->rest};
}

static void take_travel(cs_contact *contact, cs_chunk *chunk, int first) {
    const float longest_travel = 1e6f; /* m */
    const cs_nodes *nodes = &contact->solver->nodes;
    const cs_record *offsets = nodes->offset + first, *origins = nodes->origin + first;
    cs_record *travels = nodes->travel + first;
    cs_quad squares = {0};
#pragma GCC unroll 16
    for (int l = 0; l < CS_BATCH; l++) {
        const cs_quad travel = cs_quad_of(&offsets[l]) - cs_quad_of(&origins[l]);
        cs_quad_store(&travels[l], travel);
        squares += travel * travel;
    }
    chunk->has_runaway |= !(squares[0] + squares[1] + squares[2] < longest_travel * longest_travel);
}

bool cs_contact_take_paths(cs_contact *contact) {
    const cs_nodes *nodes = &contact->solver->nodes;
    cs_solver_read(contact->solver);
    cs_for_each_free_block(contact, take_travel);
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
    bool has_runaway = false;
    for (cs_chunk *chunk = contact->chunks; chunk < contact->chunks + CS_CHUNKS; chunk++) {
        has_runaway |= chunk->has_runaway;
        chunk->has_runaway = false;
    }
    return !has_runaway;
}
