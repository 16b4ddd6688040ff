#include "contact/crossings.h"

#include "contact/bvh.h"
#include "contact/chunks.h"
#include "contact/mid_phase_cache.h"
#include "contact/rides.h"
#include "mesh/nearest.h"

#include <stdlib.h>

typedef struct {
    cs_mid_phase_cache cache;
    const cs_contact *contact;
    cs_chunk *chunk;
    const cs_cluster *own;
    bool has_places;
    bool needs_excuse; /* of the other cluster */
    cs_vec3 own_places[CS_CLUSTER_CORNERS], other_places[CS_CLUSTER_CORNERS];
} tester;

/* Every facet at the edge crosses the face. */
static void note_crossings(const tester *t, int edge, int face) {
    const cs_facet *facets = t->contact->facets.items;
    int corner = edge;
    do {
        cs_append(&t->chunk->arena, t->chunk->crossings,
                  (cs_crossing){{cs_min_int(corner / 3, face), cs_max_int(corner / 3, face)}});
        corner = facets[corner / 3].around[corner % 3];
    } while (corner != edge);
}

static void find_places(const cs_contact *contact, const cs_cluster *cluster, cs_vec3 *places) {
    for (int i = 0; i < cluster->slot_count; i++) {
        places[i] = cs_node_position(&contact->solver->nodes, cluster->slots[i]);
    }
}

/* Most edges lie wholly on one side of the face's plane, which is quick to see once its normal is known. */
static void find_piercing_edges(const tester *t, const cs_seen_cluster *edges, const cs_seen_cluster *faces) {
    const int *own = edges->cluster->slots, *other = faces->cluster->slots;
    const cs_vec3 *ends = edges->cluster == t->own ? t->own_places : t->other_places,
                  *corners = faces->cluster == t->own ? t->own_places : t->other_places;
    cs_index_pairs met;
    t->contact->cpu->passes->boxes->meet(&edges->list, CS_EDGES, &faces->list, CS_FACES, t->cache.reach,
                                         &met);
    cs_vec3 normals[CS_CLUSTER_FACETS];
    const int first_face = faces->list.first[CS_FACES];
    for (int i = first_face; met.count > 0 && i < faces->list.first[CS_FEATURE_KINDS]; i++) {
        const cs_feature f = cs_listed_feature(faces, i);
        normals[i - first_face] = cs_area_normal(corners[f.at[0]], corners[f.at[1]], corners[f.at[2]]);
    }
    for (int i = 0; i < met.count; i++) {
        const cs_feature e = cs_listed_feature(edges, met.a[i]), f = cs_listed_feature(faces, met.b[i]);
        const cs_vec3 normal = normals[met.b[i] - first_face], from = ends[e.at[0]], to = ends[e.at[1]],
                      corner = corners[f.at[0]];
        if (cs_dot(normal, cs_sub(from, corner)) * cs_dot(normal, cs_sub(to, corner)) < 0 &&
            cs_edge_pierces(from, to, (const cs_vec3[]){corner, corners[f.at[1]], corners[f.at[2]]},
                            CS_TOUCHING) &&
            (t->contact->sought & CS_WITH_RIDERS ||
             !cs_ride_joins(t->contact, (const int[]){own[e.at[0]], own[e.at[1]]}, 2,
                            (const int[]){other[f.at[0]], other[f.at[1]], other[f.at[2]]}, 3))) {
            note_crossings(t, 3 * edges->cluster->facets[e.corner / 3] + e.corner % 3,
                           faces->cluster->facets[f.corner / 3]);
        }
    }
}

static bool has_excuse(const cs_contact *contact, const cs_cluster *cluster) {
    uint64_t marks = 0;
    for (int i = 0; i < cluster->slot_count; i++) {
        marks |= contact->excuses.marks[cluster->slots[i]];
    }
    return marks != 0;
}

static void test_neighbour(void *context, int index) {
    tester *t = context;
    if (index >= t->contact->cloth_clusters &&
        (!(t->contact->sought & CS_WITH_COLLIDERS) ||
         cs_relation_of(t->contact, t->own->body, t->contact->clusters.items[index].body) == CS_UNRELATED)) {
        return;
    }
    if (t->needs_excuse && !has_excuse(t->contact, &t->contact->clusters.items[index])) {
        return;
    }
    cs_seen_cluster *own = &t->cache.own,
                    *other = cs_look_at(t->contact, &t->cache, t->own, &t->contact->clusters.items[index]);
    if (cs_list_features(t->contact, &t->cache, other, 0)) {
        if (!t->has_places) {
            find_places(t->contact, t->own, t->own_places);
        }
        t->has_places = true;
        find_places(t->contact, other->cluster, t->other_places);
        find_piercing_edges(t, own, other);
        if (other != own) {
            find_piercing_edges(t, other, own);
        }
    }
}

/* The BVH's boxes hold the last tick's paths, and so the present positions. */
static void test_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    const cs_cluster *cluster = &contact->clusters.items[index];
    tester t;
    t.contact = contact;
    t.chunk = chunk;
    t.own = cluster;
    cs_start_cache(&t.cache, (cs_view_point){.paths = &contact->paths});
    t.has_places = false;
    t.needs_excuse = contact->sought & CS_WHERE_EXCUSED && !has_excuse(contact, cluster);
    const int first =
        contact->self_collision && contact->sought & CS_WITH_CLOTH ? index : contact->cloth_clusters;
    if (!contact->has_candidates) {
        cs_bvh_query(contact, &cluster->swept, first, test_neighbour, &t);
        return;
    }
    for (int i = 0; i < cluster->candidates.count; i++) {
        const int other = cluster->candidates.items[i];
        if (other >= first && cs_bounds_meet(cluster->swept, contact->clusters.items[other].swept)) {
            test_neighbour(&t, other);
        }
    }
}

static int compare_crossings(const void *first, const void *second) {
    const int *a = ((const cs_crossing *)first)->facets, *b = ((const cs_crossing *)second)->facets;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

int cs_crossing_index(cs_crossings crossings, cs_crossing sought) {
    const cs_crossing *found =
        bsearch(&sought, crossings.items, (size_t)crossings.count, sizeof sought, compare_crossings);
    return found ? (int)(found - crossings.items) : -1;
}

bool cs_find_crossings(cs_contact *contact, const float *groups, unsigned sought, cs_crossings *out) {
    const cs_nodes *nodes = &contact->solver->nodes;
    contact->paths = (cs_paths){nodes->anchor, nodes->offset, nodes->step, 0, nodes->rest};
    contact->sought = sought;
    contact->groups = groups;
    out->count = 0;
    if (!cs_bvh_relist(contact) ||
        !cs_for_each_in_chunks(contact, contact->cloth_clusters, test_cluster, NULL)) {
        return false;
    }
    for (cs_chunk *chunk = contact->chunks; chunk < contact->chunks + CS_CHUNKS; chunk++) {
        for (; chunk->crossings.count > 0; chunk->crossings.count--) {
            cs_append(contact->arena, *out, chunk->crossings.items[chunk->crossings.count - 1]);
        }
    }
    int kept = out->count > 0;
    if (out->count > 0) {
        qsort(out->items, (size_t)out->count, sizeof *out->items, compare_crossings);
    }
    for (int i = 1; i < out->count; i++) {
        out->items[kept] = out->items[i];
        kept += compare_crossings(&out->items[kept - 1], &out->items[i]) != 0;
    }
    out->count = kept;
    return !contact->arena->failed;
}

typedef struct {
    const cs_contact *contact;
    int slots[2];
    cs_vec3 ends[2];
    bool is_blocked;
} line_query;

static void test_line(void *context, int index) {
    line_query *q = context;
    const cs_nodes *nodes = &q->contact->solver->nodes;
    const cs_cluster *cluster = &q->contact->clusters.items[index];
    const bool is_related = cs_relation_of(q->contact, cs_body_at(q->contact->solver, q->slots[0]),
                                           cluster->body) != CS_UNRELATED;
    for (int i = 0; is_related && i < cluster->facet_count && !q->is_blocked; i++) {
        const cs_facet *facet = &q->contact->facets.items[cluster->facets[i]];
        cs_vec3 face[3];
        bool counts = facet->slots[0] >= 0 && facet->owns & CS_OWNS_FACE;
        for (int k = 0; k < 3 && counts; k++) {
            const float group = nodes->collision_group[facet->slots[k]];
            counts =
                group != nodes->collision_group[q->slots[0]] && group != nodes->collision_group[q->slots[1]];
            face[k] = cs_node_position(nodes, facet->slots[k]);
        }
        q->is_blocked = counts && cs_edge_pierces(q->ends[0], q->ends[1], face, 0);
    }
}

bool cs_is_anything_between(const cs_contact *contact, int first_slot, int second_slot, cs_vec3 end) {
    const cs_nodes *nodes = &contact->solver->nodes;
    line_query q = {contact, {first_slot, second_slot}, {cs_node_position(nodes, first_slot), end}, false};
    const cs_bounds box =
        cs_bounds_around(cs_box_include(cs_box_include(cs_box_empty(), q.ends[0]), q.ends[1]));
    cs_bvh_query(contact, &box, contact->self_collision ? 0 : contact->cloth_clusters, test_line, &q);
    return q.is_blocked;
}
