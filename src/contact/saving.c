/* What the search has found is stored too, since the order of contacts depends on when it last looked. */
#include "contact/contact.h"

static void archive_neighbours(cs_archive *a, cs_arena *arena, cs_neighbours *neighbours) {
    cs_archive_room(a, arena, *neighbours);
    for (int i = 0; i < neighbours->count; i++) {
        cs_neighbour *n = &neighbours->items[i];
        cs_archive_bytes(a, n, offsetof(cs_neighbour, face_pairs) + sizeof n->face_pairs);
        cs_archive_room(a, arena, n->pairs);
        if (n->pairs.count > 0) {
            cs_archive_bytes(a, n->pairs.items, (size_t)n->pairs.count * sizeof(cs_pair));
        }
    }
}

/* Each list goes into the arena of the chunk that will grow it. */
void cs_contact_archive(cs_contact *contact, cs_archive *a) {
    cs_arena *arena = contact->arena;
    cs_archive_array(a, arena, contact->bodies);
    cs_archive_list(a, arena, contact->facets);
    cs_archive_list(a, arena, contact->tree);
    for (int i = 0; i < contact->clusters.count; i++) {
        cs_cluster *cluster = &contact->clusters.items[i];
        cs_archive_bytes(a, cluster, offsetof(cs_cluster, features));
        cs_archive_array(a, &cs_chunk_of(contact, contact->clusters.count, i)->arena, cluster->features);
        if (i < contact->cloth_clusters) {
            archive_neighbours(a, &cs_chunk_of(contact, contact->cloth_clusters, i)->arena,
                               &cluster->neighbours);
        }
    }
    for (int i = 0; i < CS_CHUNKS; i++) {
        arena->failed |= contact->chunks[i].arena.failed;
    }
    cs_archive_list(a, arena, contact->pardons.crossings);
    cs_archive_array(a, arena, contact->pardons.keys);
    cs_archive_value(a, contact->pardons.mask);
    cs_archive_value(a, contact->pardons.any_passing);
    cs_archive_value(a, contact->has_ticked);
    cs_archive_value(a, contact->pins_yielded);
    cs_archive_value(a, contact->yielded_body);
    const cs_nodes *nodes = &contact->state->nodes;
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
}
