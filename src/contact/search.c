/* Keeps each cluster's list of neighbours, and has a neighbourhood searched again only when its skin is used
 * up. Only relative motion uses it up, so layers that fall or fly together cost no more than those at rest.
 */
#include "contact/contact.h"

typedef struct {
    cs_contact *contact;
    cs_chunk *chunk;
    cs_cluster *own;
    int next_old;
} merger;

static void drop_before(merger *m, int cluster) {
    const cs_neighbours *old = &m->own->neighbours;
    for (; m->next_old < old->count && old->items[m->next_old].cluster < cluster; m->next_old++) {
        if (old->items[m->next_old].pairs.items) {
            cs_append(&m->chunk->arena, m->chunk->spare, old->items[m->next_old]);
        }
    }
}

/* The most that a point of one travels, as seen from a point of the other. */
static float spread_between(const cs_cluster *a, const cs_cluster *b) {
    return cs_quad_length(cs_quad_max(a->travel.high - b->travel.low, b->travel.high - a->travel.low));
}

static void meet_neighbour(void *context, int index) {
    merger *m = context;
    const cs_contact *contact = m->contact;
    const cs_cluster *own = m->own, *other = &contact->clusters.items[index];
    cs_neighbour neighbour = {.cluster = index, .versions = -1};
    drop_before(m, index);
    if (m->next_old < own->neighbours.count && own->neighbours.items[m->next_old].cluster == index) {
        neighbour = own->neighbours.items[m->next_old++];
    } else if (m->chunk->spare.count > 0) {
        neighbour.pairs.items = m->chunk->spare.items[--m->chunk->spare.count].pairs.items;
    }
    if (own->has_moved || other->has_moved) {
        neighbour.spread = spread_between(own, other);
        if (neighbour.versions != own->version + other->version ||
            !(neighbour.spent + CS_LOOK_AHEAD * neighbour.spread <= cs_skin_between(contact, own, other))) {
            cs_find_candidates(m->contact, m->chunk, own, &neighbour);
        }
    }
    cs_append(&m->chunk->arena, m->chunk->merged, neighbour);
}

static void search_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    cs_cluster *own = &contact->clusters.items[index];
    merger m = {contact, chunk, own, 0};
    chunk->merged.count = 0;
    cs_tree_query(contact, &own->swept, contact->self_collision ? index : contact->cloth_clusters,
                  meet_neighbour, &m);
    drop_before(&m, contact->clusters.count);
    const int count = chunk->merged.count;
    if (count > own->neighbours.count && !cs_reserve(&chunk->arena, own->neighbours.items, count)) {
        return;
    }
    own->neighbours.count = count;
    for (int i = 0; i < count; i++) {
        own->neighbours.items[i] = chunk->merged.items[i];
    }
}

bool cs_search(cs_contact *contact) {
    return cs_tree_refit(contact) && cs_contact_share(contact, contact->cloth_clusters, search_cluster, NULL);
}
