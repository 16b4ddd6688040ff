#include "contact/mid_phase.h"

#include "contact/culling.h"
#include "contact/ignored_intersections.h"
#include "contact/mid_phase_cache.h"
#include "contact/rides.h"
#include "contact/sagitta.h"

typedef struct {
    cs_contact *contact;
    cs_chunk *chunk;
    cs_neighbour *neighbour;
    float thickness, skin, margin; /* m */
} searcher;

/* One feature has a sewn node, and the other, on this side of the pair, may lie beside that seam. */
static float thickness_in_wedge(const cs_contact *contact, cs_pair_kind kind, const cs_pair *pair, int side) {
    float thickness = pair->thickness;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const float gap = contact->wedge_gaps[pair->slots[k]];
        if ((k > (kind == CS_EDGE_EDGE)) == side && gap > 0) {
            thickness = fminf(thickness, fmaxf(gap, CS_LEAST_THICKNESS));
        }
    }
    return thickness;
}

/* Where the two sides of a seam meet they are one cloth, so they must be as thin there as the finer weave
 * would make them. Features that are sewn at every node coincide, and are thinner still. So are those at
 * riders, which gathering crowds together. */
static float thickness_at_seams(const cs_contact *contact, cs_pair_kind kind, const cs_pair *pair) {
    int sewn[2] = {0, 0};
    bool has_rider = false;
    for (int k = 0; contact->is_sewn && k < CS_CONTACT_NODES; k++) {
        sewn[k > (kind == CS_EDGE_EDGE)] += contact->is_sewn[pair->slots[k]];
        has_rider = has_rider || (contact->rides && contact->rides[pair->slots[k]].seam != 0);
    }
    if (sewn[0] == 0 || sewn[1] == 0) {
        return sewn[0] + sewn[1] > 0 && contact->wedge_gaps
                   ? thickness_in_wedge(contact, kind, pair, sewn[0] > 0)
                   : pair->thickness;
    }
    const float skin = fminf(contact->bodies[cs_body_at(contact->solver, pair->slots[0])].skin,
                             contact->bodies[cs_body_at(contact->solver, pair->slots[3])].skin);
    const float most = sewn[0] + sewn[1] == CS_CONTACT_NODES ? CS_LEAST_THICKNESS
                       : has_rider                           ? fmaxf(0.1f * skin, CS_LEAST_THICKNESS)
                                                             : skin;
    return most < pair->thickness ? most : pair->thickness;
}

/* The rest shape may have made the pair thinner still. */
static float thickness_in_regions(const cs_contact *contact, cs_pair_kind kind, const cs_pair *pair) {
    const cs_solver *solver = contact->solver;
    const int count = kind == CS_EDGE_EDGE ? 2 : 1;
    const float thinning = cs_thinning_of(solver, pair->slots, count) +
                           cs_thinning_of(solver, pair->slots + count, CS_CONTACT_NODES - count);
    if (thinning == 0) {
        return pair->thickness;
    }
    const int a = cs_body_at(solver, pair->slots[0]), b = cs_body_at(solver, pair->slots[3]);
    return fminf(pair->thickness,
                 cs_thickness_between(contact, cs_min_int(a, b), cs_max_int(a, b)) - thinning);
}

static bool is_joined_by_ride(const cs_contact *contact, cs_pair_kind kind,
                              const int slots[CS_CONTACT_NODES]) {
    const int count = kind == CS_EDGE_EDGE ? 2 : 1;
    return contact->rides && cs_ride_joins(contact, slots, count, slots + count, CS_CONTACT_NODES - count);
}

CS_KERNEL void keep_pair(const searcher *s, cs_pair_kind kind, cs_neighbour *owner, cs_pair *pair) {
    if (cs_is_ignored(s->contact, kind, pair->slots) || is_joined_by_ride(s->contact, kind, pair->slots)) {
        return;
    }
    pair->thickness = thickness_in_regions(s->contact, kind, pair);
    pair->thickness = thickness_at_seams(s->contact, kind, pair);
    pair->clear += owner->spent;
    if (kind == CS_POINT_FACE) {
        cs_append(&s->chunk->arena, owner->pairs, *pair);
        owner->face_pairs = owner->pairs.count;
    } else {
        cs_append(&s->chunk->arena, s->chunk->edge_pairs, (cs_owned_pair){*pair, owner});
    }
}

/* Pairs of several neighbourhoods wait in a queue together. */
static void screen_waiting(const searcher *s, cs_pair_kind kind) {
    cs_queue *queue = &s->chunk->queues[kind];
    const cs_pair_batch *b = &queue->batch;
    if (queue->count == 0) {
        return;
    }
    s->contact->cpu->passes->screen(kind, &s->contact->paths, &queue->batch);
    queue->batch.is_fast = false;
    for (unsigned near = cs_queue_take(queue); near; near &= near - 1) {
        const int l = __builtin_ctz(near);
        keep_pair(s, kind, queue->owners[l],
                  &(cs_pair){{b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]},
                             b->thickness[l],
                             b->distance[l]});
    }
}

/* Returns how many there were. */
CS_KERNEL int add_pairs(const searcher *s, cs_pair_kind kind, const cs_mid_phase_cache *cache,
                        const cs_seen_cluster *a, const cs_seen_cluster *b) {
    const bool is_face = kind == CS_POINT_FACE;
    if (is_face && s->contact->bodies[b->cluster->body].kind == CS_BODY_SOLID) {
        return 0;
    }
    cs_index_pairs met;
    cs_meet_features(s->contact, cache, kind, a, b, &met);
    const int *first = a->cluster->slots, *second = b->cluster->slots;
    const cs_feature *of_first = a->cluster->features, *of_second = b->cluster->features;
    cs_neighbour *owner = s->neighbour;
    const float thickness = s->thickness, margin = s->margin,
                skin = owner->rest.gap < 2 * thickness + 0.1f * s->skin ? s->skin : 0;
    const bool is_fast = !(CS_LOOK_AHEAD * owner->spread + CS_CONTACT_MARGIN <= margin);
    cs_queue *queue = &s->chunk->queues[kind];
    for (int i = 0, count = met.count; i < count;) {
        const int end = cs_min_int(queue->count + count - i, CS_BATCH);
        for (ptrdiff_t l = queue->count; l < end; l++, i++) {
            int at[CS_CONTACT_NODES];
            cs_nodes_of_pair(kind, &of_first[a->list.features[met.a[i]]],
                             &of_second[b->list.features[met.b[i]]], at);
#pragma GCC unroll 4
            for (int k = 0; k < CS_CONTACT_NODES; k++) {
                queue->batch.slots[k][l] = (k > !is_face ? second : first)[at[k]];
            }
            queue->owners[l] = owner;
            queue->batch.thickness[l] = thickness;
            queue->batch.skin[l] = skin;
            queue->batch.margin[l] = margin;
        }
        queue->count = end;
        queue->batch.is_fast |= is_fast;
        if (end == CS_BATCH) {
            screen_waiting(s, kind);
        }
    }
    return met.count;
}

/* Of the features that are listed. Returns how many there were. */
static int queue_pairs(const searcher *s, const cs_mid_phase_cache *cache, const cs_seen_cluster *other) {
    const cs_seen_cluster *own = &cache->own;
    int count = add_pairs(s, CS_POINT_FACE, cache, own, other);
    if (other != own) {
        count += add_pairs(s, CS_POINT_FACE, cache, other, own);
    }
    return count + add_pairs(s, CS_EDGE_EDGE, cache, own, other);
}

/* m: the margin that a proof wins without a search; negative if there is none. */
static float proven_margin(const searcher *s, cs_mid_phase_cache *cache, const cs_cluster *own,
                           const cs_cluster *other) {
    const cs_body *body = &s->contact->bodies[other->body];
    if (body->kind == CS_BODY_SOLID && body->radius > 0) {
        return cs_margin_on_round_solid(s->contact, &cache->own, cs_look_at(s->contact, cache, own, other),
                                        s->neighbour->spread);
    }
    const float least = s->thickness + CS_CONTACT_MARGIN;
    cs_neighbour *neighbour = s->neighbour;
    if (neighbour->rest.flat_gap < 0 || neighbour->rest.gap <= least) {
        return -1;
    }
    if (neighbour->culling_pause > 0) {
        neighbour->culling_pause--;
        return -1;
    }
    const cs_least_gaps gaps = cs_gaps_from_rest(s->contact, &cache->view, own, other, &neighbour->rest);
    neighbour->culling_pause = gaps.throughout < -least ? 3 : 0;
    return gaps.throughout > least ? gaps.at_start - least : -1;
}

/* Returns whether it may have found pairs. */
static bool search_neighbourhood(const searcher *s, cs_mid_phase_cache *cache, const cs_cluster *own,
                                 const cs_cluster *other) {
    cs_neighbour *neighbour = s->neighbour;
    if (neighbour->versions != own->version + other->version) {
        neighbour->rest = own->body == other->body ? cs_find_rest_facts(s->contact, cache, own, other)
                                                   : (cs_rest_facts){INFINITY, -1, {0}};
    }
    neighbour->versions = own->version + other->version;
    cs_prefetch(neighbour->pairs.items, (size_t)neighbour->pairs.count * sizeof(cs_pair));
    neighbour->pairs.count = neighbour->face_pairs = 0;
    neighbour->least_clear = -INFINITY;
    const float proven = proven_margin(s, cache, own, other);
    neighbour->spent = s->skin - (proven >= 0 ? proven : s->margin);
    if (proven >= 0) {
        return false;
    }
    cs_seen_cluster *seen = cs_look_at(s->contact, cache, own, other);
    if (cs_list_features(s->contact, cache, seen, s->thickness + s->margin)) {
        return queue_pairs(s, cache, seen) > 0;
    }
    neighbour->spent = s->skin - (float)cs_max(s->margin, cs_gap_between_boxes(cache, seen) - s->thickness);
    return false;
}

/* The most that a point of one travels, as seen from a point of the other. */
static float spread_between(const cs_cluster *a, const cs_cluster *b) {
    return cs_quad_length(cs_quad_max(a->travel.high - b->travel.low, b->travel.high - a->travel.low));
}

/* m: enough for some ticks. A wider margin costs little until it takes in the weave's own pairs, at about
 * half the spacing, or lengthens a list that is long already and is read in every tick. Clusters that would
 * use that up at once are searched in every tick anyway, along their paths, and need only the narrow phase's
 * own margin. Before the first tick it is the skin, so that fracture/separation.c reads true distances. */
static float margin_for(const cs_contact *contact, const cs_neighbour *neighbour, float skin) {
    const float ticks = 12, long_list = 32, spread = neighbour->spread;
    if (!contact->has_ticked) {
        return skin;
    }
    if (spread > 0.6f * skin) {
        return (float)cs_min(skin, CS_CONTACT_MARGIN + contact->added_margin + CS_PATH_DOUBT * spread);
    }
    const float more = 1.5f * long_list / (long_list + (float)neighbour->pairs.count);
    return (float)cs_clamp(ticks * spread, skin, (1 + more) * skin);
}

void cs_mid_phase(cs_contact *contact, cs_chunk *chunk, cs_cluster *own) {
    cs_mid_phase_cache cache;
    bool has_cache = false, has_pairs = false;
    for (int n = 0; n < own->neighbours.count; n++) {
        cs_neighbour *neighbour = &own->neighbours.items[n];
        const cs_cluster *other = &contact->clusters.items[neighbour->cluster];
        const float skin = cs_skin_between(contact, own, other);
        bool is_due = false;
        if (own->has_moved || other->has_moved) {
            neighbour->spent += contact->round == 0 ? neighbour->spread : 0;
            neighbour->spread = spread_between(own, other);
            is_due = neighbour->versions != own->version + other->version ||
                     !(neighbour->spent + CS_LOOK_AHEAD * neighbour->spread <= skin);
        }
        if (!is_due) {
            has_pairs |= neighbour->pairs.count > 0;
            continue;
        }
        if (!has_cache) {
            cs_start_cache(&cache, (cs_view_point){.paths = &contact->paths, .ticks = CS_LOOK_AHEAD});
            cs_quad_store(&cache.view.drift, (own->travel.low + own->travel.high) * 0.5f);
        }
        has_cache = true;
        const float thickness = cs_thickness_between(contact, own->body, other->body);
        const searcher s = {contact, chunk, neighbour, thickness, skin, margin_for(contact, neighbour, skin)};
        has_pairs |= search_neighbourhood(&s, &cache, own, other);
    }
    own->has_pairs = has_pairs;
}

void cs_mid_phase_finish(cs_contact *contact, cs_chunk *chunk, int item) {
    (void)item;
    const searcher s = {.contact = contact, .chunk = chunk};
    screen_waiting(&s, CS_POINT_FACE);
    screen_waiting(&s, CS_EDGE_EDGE);
    for (int i = 0; i < chunk->edge_pairs.count; i++) {
        cs_append(&chunk->arena, chunk->edge_pairs.items[i].owner->pairs, chunk->edge_pairs.items[i].pair);
    }
    chunk->edge_pairs.count = 0;
}
