/* What the mid phase has found is stored too, since the order of contacts depends on when it last looked. */
#include "contact/saving.h"

#include "contact/bvh.h"
#include "contact/chunks.h"

static void archive_neighbours(cs_archive *a, const cs_contact *contact, cs_arena *arena,
                               cs_neighbours *neighbours) {
    cs_archive_room(a, arena, *neighbours);
    for (int i = 0; i < neighbours->count; i++) {
        cs_neighbour *n = &neighbours->items[i];
        cs_archive_bytes(a, n, offsetof(cs_neighbour, face_pairs) + sizeof n->face_pairs);
        cs_archive_room(a, arena, n->pairs);
        if (n->pairs.count > 0) {
            cs_archive_bytes(a, n->pairs.items, (size_t)n->pairs.count * sizeof(cs_pair));
        }
        cs_archive_within(a, n->cluster, 0, contact->clusters.count);
        for (int p = 0; p < n->pairs.count; p++) {
            cs_archive_indices(a, n->pairs.items[p].slots, CS_CONTACT_NODES, 1, 0,
                               contact->solver->block_count * CS_BATCH);
        }
    }
}

static void check_cluster(cs_archive *a, const cs_contact *contact, const cs_cluster *cluster) {
    const int slots = contact->solver->block_count * CS_BATCH, *first = cluster->first_feature;
    cs_archive_within(a, cluster->slot_count, 0, CS_CLUSTER_CORNERS + 1);
    cs_archive_indices(a, cluster->slots, CS_CLUSTER_CORNERS, 1, 0, slots);
    cs_archive_indices(a, cluster->landmarks, 3, 1, 0, slots);
    cs_archive_expect(a, first[0] == 0);
    for (int kind = 0; kind < CS_FEATURE_KINDS && !a->failed; kind++) {
        cs_archive_within(a, first[kind + 1], first[kind],
                          first[kind] + (kind == CS_FACES ? CS_CLUSTER_FACETS : CS_CLUSTER_CORNERS) + 1);
    }
    for (int i = 0;
         cs_archive_holds(a, cluster->features, first[CS_FEATURE_KINDS]) && i < first[CS_FEATURE_KINDS];
         i++) {
        const cs_feature f = cluster->features[i];
        cs_archive_expect(a, cs_max_int(cs_max_int(f.at[0], f.at[1]), f.at[2]) < cluster->slot_count &&
                                 f.corner < 3 * cluster->facet_count &&
                                 contact->facets.items[cluster->facets[f.corner / 3]].slots[0] >=
                                     -(int)cluster->is_stale);
    }
}

/* Each ring of corners must close, so no two may lead to the same. */
static void check_facets(cs_archive *a, const cs_contact *contact) {
    const cs_facet *facets = contact->facets.items;
    const int corners = 3 * contact->facets.count;
    cs_arena scratch = {0};
    bool *is_reached = cs_new(&scratch, bool, corners);
    for (int c = 0; is_reached && c < corners && !a->failed; c++) {
        const int next = facets[c / 3].around[c % 3];
        if (facets[c / 3].slots[0] != -1 &&
            cs_archive_within(a, facets[c / 3].slots[c % 3], 0, contact->solver->block_count * CS_BATCH) &&
            cs_archive_within(a, next, 0, corners)) {
            cs_archive_expect(a, !is_reached[next] && facets[next / 3].slots[0] != -1);
            is_reached[next] = true;
        }
    }
    contact->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
}

/* Each list goes into the arena of the chunk that will grow it. */
void cs_contact_archive(cs_contact *contact, cs_archive *a) {
    cs_arena *arena = contact->arena;
    cs_archive_array(a, arena, contact->bodies);
    cs_archive_array(a, arena, contact->facets.items);
    check_facets(a, contact);
    for (int i = 0; i < contact->bvh.count; i++) {
        cs_archive_value(a, contact->bvh.items[i].swept);
    }
    for (int i = 0; i < contact->clusters.count && !a->failed; i++) {
        cs_cluster *cluster = &contact->clusters.items[i];
        cs_archive_value(a, cluster->swept);
        cs_archive_value(a, cluster->travel);
        cs_archive_bytes(a, &cluster->version,
                         offsetof(cs_cluster, facet_count) - offsetof(cs_cluster, version));
        cs_archive_array(a, &cs_chunk_of(contact, contact->clusters.count, i)->arena, cluster->features);
        check_cluster(a, contact, cluster);
        if (!a->out && !a->failed) {
            cs_bvh_pad_cluster(&cs_chunk_of(contact, contact->clusters.count, i)->arena, cluster);
        }
        if (i < contact->cloth_clusters) {
            archive_neighbours(a, contact, &cs_chunk_of(contact, contact->cloth_clusters, i)->arena,
                               &cluster->neighbours);
        }
    }
    for (int i = 0; i < CS_CHUNKS; i++) {
        arena->failed |= contact->chunks[i].arena.failed;
    }
    cs_archive_list(a, arena, contact->ignored.crossings);
    cs_archive_array(a, arena, contact->ignored.keys);
    cs_archive_value(a, contact->ignored.mask);
    const cs_crossings crossings = contact->ignored.crossings;
    cs_archive_expect(a, crossings.count == 0 ||
                             contact->ignored.mask <
                                 cs_arena_capacity(contact->ignored.keys) / sizeof(uint64_t));
    cs_archive_indices(a, (const int *)crossings.items, 2 * (ptrdiff_t)crossings.count, 1, 0,
                       contact->facets.count);
    cs_archive_value(a, contact->ignored.any_passing);
    cs_archive_value(a, contact->ignored.any_kept);
    cs_archive_expect(a, !contact->ignored.any_kept || crossings.count > 0);
    cs_archive_value(a, contact->excuses.are_in_use);
    cs_archive_value(a, contact->excuses.is_tangled);
    cs_archive_array(a, arena, contact->excuses.marks);
    cs_archive_list(a, arena, contact->pinches);
    for (int i = 0; !a->failed && i < 2 * contact->pinches.count; i++) {
        const cs_pinch *pinch = &contact->pinches.items[i / 2];
        cs_archive_within(a, pinch->slot, 0, contact->solver->block_count * CS_BATCH);
        cs_archive_within(a, pinch->jaws[i % 2].body, 0, contact->solver->body_count);
        cs_archive_indices(a, pinch->jaws[i % 2].slots, CS_CONTACT_NODES, 1, 0,
                           contact->solver->block_count * CS_BATCH);
    }
    cs_archive_value(a, contact->added_margin);
    cs_archive_value(a, contact->has_ticked);
    cs_archive_value(a, contact->has_current_pairs);
    contact->has_candidates = contact->has_candidates && a->out;

    const cs_nodes *nodes = &contact->solver->nodes;
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
}
