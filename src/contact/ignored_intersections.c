#include "contact/ignored_intersections.h"

#include "base/sets.h"
#include "contact/crossings.h"

#include <string.h>

static uint64_t mixed(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15U;
    return (value ^ value >> 29) * 0xBF58476D1CE4E5B9U;
}

/* The same in any order of the two features and of their nodes, and for any node of a collision group. */
static uint64_t key_of(const cs_contact *contact, cs_pair_kind kind, const int slots[CS_CONTACT_NODES]) {
    uint64_t features[2] = {0, 0};
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        features[k > (kind == CS_EDGE_EDGE)] +=
            mixed((uint64_t)(int64_t)contact->solver->nodes.collision_group[slots[k]] + 0x51ED27);
    }
    return (mixed(features[0]) + mixed(features[1])) | 1;
}

static uint64_t *find(const cs_ignored_intersections *ignored, uint64_t key) {
    uint64_t place = key >> 32 & ignored->mask;
    while (ignored->keys[place] != 0 && ignored->keys[place] != key) {
        place = (place + 1) & ignored->mask;
    }
    return &ignored->keys[place];
}

bool cs_is_ignored(const cs_contact *contact, cs_pair_kind kind, const int slots[CS_CONTACT_NODES]) {
    return contact->ignored.any_kept && *find(&contact->ignored, key_of(contact, kind, slots)) != 0;
}

static void ignore_pair(cs_contact *contact, cs_pair_kind kind, const int slots[CS_CONTACT_NODES]) {
    const uint64_t key = key_of(contact, kind, slots);
    *find(&contact->ignored, key) = key;
}

static void ignore_triangles(cs_contact *contact, const int *a, const int *b) {
    for (int i = 0; i < 3; i++) {
        ignore_pair(contact, CS_POINT_FACE, (const int[]){a[i], b[0], b[1], b[2]});
        ignore_pair(contact, CS_POINT_FACE, (const int[]){b[i], a[0], a[1], a[2]});
        for (int j = 0; j < 3; j++) {
            ignore_pair(contact, CS_EDGE_EDGE, (const int[]){a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3]});
        }
    }
}

/* A feature of a crossing triangle may be owned in any cluster that has one of its nodes. */
static void mark_nodes(const cs_contact *contact, bool *marks) {
    const cs_crossings crossings = contact->ignored.crossings;
    for (int i = 0; i < crossings.count; i++) {
        const int *slots = contact->facets.items[crossings.items[i].facets[0]].slots;
        for (int k = 0; k < 3 && slots[0] >= 0 && !cs_is_recoverable(contact, crossings.items[i]); k++) {
            marks[slots[k]] = true;
        }
    }
}

static void have_searched_again(cs_contact *contact, const bool *marks) {
    for (cs_cluster *cluster = contact->clusters.items;
         cluster < contact->clusters.items + contact->cloth_clusters; cluster++) {
        bool is_marked = false;
        for (int i = 0; i < cluster->slot_count; i++) {
            is_marked = is_marked || marks[cluster->slots[i]];
        }
        cluster->version += is_marked;
    }
}

/* A patch of nodes that a collider lets through is held by it again once none of its triangles crosses a
 * collider, and none of it is pinched. All of it is then on the side of the cloth round it. */
static void end_passing(cs_contact *contact, int *patches, bool *is_crossed) {
    const int slots = contact->solver->block_count * CS_BATCH;
    int *passing = contact->solver->nodes.passing;
    cs_sets_reset(patches, slots);
    for (int c = 0; c < 3 * contact->facets.count; c++) {
        const int *at = contact->facets.items[c / 3].slots;
        if (at[0] >= 0 && passing[at[c % 3]] != 0 && passing[at[(c + 1) % 3]] != 0) {
            cs_sets_join(patches, at[c % 3], at[(c + 1) % 3]);
        }
    }
    for (int i = 0; i < contact->ignored.crossings.count; i++) {
        const int *facets = contact->ignored.crossings.items[i].facets;
        for (int k = 0; k < 3 && contact->cluster_of[facets[1]] >= contact->cloth_clusters &&
                        !cs_is_recoverable(contact, contact->ignored.crossings.items[i]);
             k++) {
            is_crossed[cs_sets_leader(patches, contact->facets.items[facets[0]].slots[k])] = true;
        }
    }
    for (int i = 0; i < contact->pinches.count; i++) {
        is_crossed[cs_sets_leader(patches, contact->pinches.items[i].slot)] = true;
    }
    contact->ignored.any_passing = false;
    for (int slot = 0; slot < slots; slot++) {
        passing[slot] = is_crossed[cs_sets_leader(patches, slot)] ? passing[slot] : 0;
        contact->ignored.any_passing |= passing[slot] != 0;
    }
}

static bool renew(cs_contact *contact, cs_arena *scratch) {
    const int slots = contact->solver->block_count * CS_BATCH;
    cs_ignored_intersections *ignored = &contact->ignored;
    bool *marks = cs_new(scratch, bool, slots), *is_crossed = cs_new(scratch, bool, slots);
    int *patches = cs_new(scratch, int, slots);
    if (scratch->failed) {
        return false;
    }
    mark_nodes(contact, marks);
    ignored->any_kept = false;
    const bool found = cs_find_crossings(contact, contact->solver->nodes.collision_group,
                                         CS_WITH_CLOTH | CS_WITH_COLLIDERS, &ignored->crossings);
    ignored->mask = UINT64_MAX >> __builtin_clzll(2 * 15 * (uint64_t)ignored->crossings.count + 1);
    if (!found || !cs_reserve(contact->arena, ignored->keys, (ptrdiff_t)ignored->mask + 1)) {
        ignored->crossings.count = 0;
        return false;
    }
    memset(ignored->keys, 0, (ignored->mask + 1) * sizeof *ignored->keys);
    for (int i = 0; i < ignored->crossings.count; i++) {
        const int *facets = ignored->crossings.items[i].facets;
        if (cs_is_recoverable(contact, ignored->crossings.items[i])) {
            contact->excuses.has_unmarked = true;
            contact->excuses.is_tangled |=
                cs_use_excuses(contact) && contact->cluster_of[facets[1]] < contact->cloth_clusters;
        } else {
            ignored->any_kept = true;
            ignore_triangles(contact, contact->facets.items[facets[0]].slots,
                             contact->facets.items[facets[1]].slots);
        }
    }
    mark_nodes(contact, marks);
    have_searched_again(contact, marks);
    if (ignored->any_passing) {
        end_passing(contact, patches, is_crossed);
    }
    return !contact->arena->failed;
}

bool cs_update_ignored_intersections(cs_contact *contact) {
    cs_arena scratch = {0};
    const bool renewed = renew(contact, &scratch);
    cs_arena_release(&scratch);
    return renewed;
}
