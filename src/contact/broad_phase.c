#include "contact/broad_phase.h"

#include "contact/bvh.h"
#include "contact/chunks.h"
#include "contact/mid_phase.h"

typedef struct {
    const cs_contact *contact;
    cs_chunk *chunk;
} gatherer;

static void note_nearby(void *context, int index) {
    const gatherer *g = context;
    cs_append(&g->chunk->arena, g->chunk->nearby, (cs_nearby){g->contact->clusters.items[index].fat, index});
}

/* Clusters with near numbers lie near, so a few share one walk of the BVH. */
static void find_nearby(const cs_contact *contact, cs_chunk *chunk, int first) {
    enum { TOGETHER = 8 };
    cs_bounds all = cs_bounds_empty();
    chunk->nearby_end = cs_min_int((first / TOGETHER + 1) * TOGETHER, contact->cloth_clusters);
    chunk->nearby.count = 0;
    for (int i = first; i < chunk->nearby_end; i++) {
        all = cs_bounds_join(all, contact->clusters.items[i].fat);
    }
    cs_bvh_query_fat(contact, &all, contact->self_collision ? first : contact->cloth_clusters, note_nearby,
                     &(gatherer){contact, chunk});
}

static void drop_unrelated(const cs_contact *contact, cs_indices *met, int cloth) {
    int kept = 0;
    for (int i = 0; i < met->count; i++) {
        met->items[kept] = met->items[i];
        kept += cs_relation_of(contact, cloth, contact->clusters.items[met->items[i]].body) != CS_UNRELATED;
    }
    met->count = kept;
}

static void list_candidates(cs_contact *contact, cs_chunk *chunk, int index) {
    cs_cluster *own = &contact->clusters.items[index];
    if (index >= chunk->nearby_end) {
        find_nearby(contact, chunk, index);
    }
    own->candidates.count = 0;
    if (!cs_reserve(&chunk->arena, chunk->met.items, chunk->nearby.count + 1) ||
        !cs_reserve(&chunk->arena, chunk->candidates.items,
                    chunk->candidates.count + chunk->nearby.count + 1)) {
        return;
    }
    const cs_bounds fat = own->fat;
    cs_indices met = {chunk->candidates.items + chunk->candidates.count, 0};
    for (const cs_nearby *other = chunk->nearby.items, *end = other + chunk->nearby.count; other < end;
         other++) {
        met.items[met.count] = other->cluster;
        met.count += cs_bounds_meet(fat, other->fat) & (other->cluster >= index);
    }
    if (contact->has_filters) {
        drop_unrelated(contact, &met, own->body);
    }
    own->candidates.count = met.count;
    chunk->candidates.count += met.count;
}

/* The chunk's list has stopped growing, and so stays where it is. */
static void hand_out_candidates(cs_contact *contact, cs_chunk *chunk, int end) {
    for (int i = end - 1, left = chunk->candidates.count; i >= chunk->first && !chunk->arena.failed; i--) {
        left -= contact->clusters.items[i].candidates.count;
        contact->clusters.items[i].candidates.items = chunk->candidates.items + left;
    }
    chunk->nearby_end = chunk->candidates.count = 0;
}

/* The BVH is walked only when some cluster has left its fat box. */
static bool renew_candidates(cs_contact *contact) {
    if (!contact->has_candidates) {
        cs_bvh_fatten(contact);
        contact->has_candidates =
            cs_for_each_in_chunks(contact, contact->cloth_clusters, list_candidates, hand_out_candidates);
    }
    return contact->has_candidates;
}

/* The chunk has had room for them since they were listed. */
static void list_met(const cs_contact *contact, cs_chunk *chunk, const cs_cluster *own) {
    const cs_cluster *clusters = contact->clusters.items;
    const cs_bounds swept = own->swept;
    int *met = chunk->met.items, count = 0;
    for (const int *other = own->candidates.items, *end = other + own->candidates.count; other < end;
         other++) {
        met[count] = *other;
        count += cs_bounds_meet(swept, clusters[*other].swept);
    }
    chunk->met.count = count;
}

static bool are_the_same(cs_neighbours old, cs_indices met) {
    int differences = old.count ^ met.count;
    for (int i = 0; old.count == met.count && i < met.count; i++) {
        differences |= old.items[i].cluster ^ met.items[i];
    }
    return differences == 0;
}

/* Both lists rise. Those that are gone leave their memory to those that come. */
static void merge_neighbours(cs_chunk *chunk, cs_neighbours *own) {
    const cs_indices met = chunk->met;
    if (!cs_reserve(&chunk->arena, chunk->merged.items, met.count + 1) ||
        !cs_reserve(&chunk->arena, own->items, met.count + 1)) {
        return;
    }
    for (int i = 0, old = 0; i <= met.count; i++) {
        const int cluster = i < met.count ? met.items[i] : INT32_MAX;
        for (; old < own->count && own->items[old].cluster < cluster; old++) {
            if (own->items[old].pairs.items) {
                cs_append(&chunk->arena, chunk->spare, own->items[old]);
            }
        }
        const bool is_old = old < own->count && own->items[old].cluster == cluster;
        chunk->merged.items[i] =
            is_old ? own->items[old++] : (cs_neighbour){.cluster = cluster, .versions = -1};
        if (!is_old && i < met.count && chunk->spare.count > 0) {
            chunk->merged.items[i].pairs.items = chunk->spare.items[--chunk->spare.count].pairs.items;
        }
    }
    own->count = met.count;
    memcpy(own->items, chunk->merged.items, (size_t)met.count * sizeof *own->items);
}

/* A round of resolving impacts moves few clusters, and leaves the rest as they were found. */
static bool is_undisturbed(const cs_contact *contact, const cs_cluster *own) {
    enum { MOST_MOVED = 32 };
    bool is_calm = contact->round > 0 && !own->has_moved && contact->moved_clusters.count <= MOST_MOVED;
    for (int i = 0; is_calm && i < contact->moved_clusters.count; i++) {
        is_calm =
            !cs_bounds_meet(own->swept, contact->clusters.items[contact->moved_clusters.items[i]].swept);
    }
    for (int n = 0; is_calm && n < own->neighbours.count; n++) {
        is_calm = !contact->clusters.items[own->neighbours.items[n].cluster].has_moved;
    }
    return is_calm;
}

static void search_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    cs_cluster *own = &contact->clusters.items[index];
    if (is_undisturbed(contact, own)) {
        return;
    }
    if (index + 2 < chunk->end) {
        cs_prefetch_neighbours(own + 2);
    }
    list_met(contact, chunk, own);
    if (!are_the_same(own->neighbours, chunk->met)) {
        merge_neighbours(chunk, &own->neighbours);
    }
    cs_mid_phase(contact, chunk, own);
}

bool cs_broad_phase(cs_contact *contact) {
    if (!cs_bvh_refit(contact) || !renew_candidates(contact)) {
        return false;
    }
    contact->groups = contact->solver->nodes.collision_group;
    contact->has_current_pairs = true;
    contact->moved_clusters.count = 0;
    for (int i = 0; contact->round > 0 && i < contact->clusters.count; i++) {
        if (contact->clusters.items[i].has_moved) {
            cs_append(contact->arena, contact->moved_clusters, i);
        }
    }
    return cs_for_each_in_chunks(contact, contact->cloth_clusters, search_cluster, cs_mid_phase_finish);
}
