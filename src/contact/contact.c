#include "contact/contact.h"

#include <string.h>

bool cs_contact_start(cs_contact *contact, cs_cpu *cpu) {
    cs_arena *arena = cpu->solver->arena;
    *contact = (cs_contact){.arena = arena,
                            .solver = cpu->solver,
                            .cpu = cpu,
                            .bodies = cs_new(arena, cs_body, cpu->solver->body_count),
                            .facts = cs_new(arena, cs_body_facts, cpu->solver->body_count),
                            .chunks = cs_new(arena, cs_chunk, CS_CHUNKS)};
    return !arena->failed;
}

void cs_contact_change_facet(cs_contact *contact, int index, cs_facet facet) {
    if (contact->facets.count > 0 && memcmp(&contact->facets.items[index], &facet, sizeof facet) != 0) {
        contact->facets.items[index] = facet;
        contact->clusters.items[contact->cluster_of[index]].is_stale = true;
        cs_contact_disturb_facet(contact, index);
    }
}

void cs_contact_disturb_facet(cs_contact *contact, int index) {
    contact->clusters.items[contact->cluster_of[index]].version++;
    contact->has_current_pairs = false;
}

int cs_contact_count(const cs_contact *contact) {
    const cs_solver *solver = contact->solver;
    int count = 0;
    for (const cs_contact_batch *b = solver->contacts; b < solver->contacts + solver->contact_batch_count;
         b++) {
        count += __builtin_popcount(contact->cpu->passes->find_loaded(b));
    }
    return count;
}

void cs_contact_stop(cs_contact *contact) {
    for (int i = 0; contact->chunks && i < CS_CHUNKS; i++) {
        cs_arena_release(&contact->chunks[i].arena);
    }
}
