/* Searches one neighbourhood. A pair is left off its list only if it is more than the skin from touching as
 * the tick starts, and does not touch on its path for CS_LOOK_AHEAD ticks. */
#include "contact/features.h"

typedef struct {
    cs_contact *contact;
    cs_chunk *chunk;
    cs_neighbour *neighbour;
    float thickness, skin;
} searcher;

static void screen_waiting(const searcher *s, cs_pair_kind kind) {
    cs_queue *queue = &s->chunk->queues[kind];
    const cs_pair_batch *b = &queue->batch;
    const int count = queue->count;
    queue->count = 0;
    if (count == 0) {
        return;
    }
    queue->batch.skin = s->skin;
    s->contact->cpu->passes->screen(kind, &s->contact->paths, &queue->batch);
    for (int l = 0; l < count; l++) {
        const cs_pair pair = {{b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]},
                              b->thickness[l],
                              b->distance[l]};
        if (b->least_gap[l] < 0 && !cs_is_pardoned(s->contact, kind, pair.slots)) {
            cs_append(&s->chunk->arena, s->neighbour->pairs, pair);
        }
    }
}

static void add_pairs(const searcher *s, cs_pair_kind kind, const cs_boxed_cluster *a,
                      const cs_boxed_cluster *b) {
    const bool is_face = kind == CS_POINT_FACE;
    if (is_face && s->contact->bodies[b->cluster->body].kind == CS_BODY_SOLID) {
        return;
    }
    cs_feature_pairs met;
    cs_meet_features(s->contact, a, is_face ? CS_VERTICES : CS_EDGES, b, is_face ? CS_FACES : CS_EDGES, &met);
    const int *first = a->cluster->slots, *second = b->cluster->slots;
    for (int i = 0; i < met.count; i++) {
        const uint8_t *p = met.items[i].a.at, *q = met.items[i].b.at;
        const cs_pair pair = {
            {first[p[0]], is_face ? second[q[0]] : first[p[1]], second[q[is_face]], second[q[2]]},
            s->thickness,
            0};
        if (cs_queue_add(&s->chunk->queues[kind], &pair)) {
            screen_waiting(s, kind);
        }
    }
}

void cs_find_candidates(cs_contact *contact, cs_chunk *chunk, const cs_cluster *own,
                        cs_neighbour *neighbour) {
    const cs_cluster *other = &contact->clusters.items[neighbour->cluster];
    const searcher s = {contact, chunk, neighbour,
                        contact->bodies[own->body].radius + contact->bodies[other->body].radius,
                        cs_skin_between(contact, own, other)};
    const cs_view_point view = {own->slots[0], (own->travel.low + own->travel.high) * 0.5f, CS_LOOK_AHEAD};
    const bool is_own = other == own;
    cs_boxed_cluster a, b;
    cs_box_cluster(contact, own, view, (s.thickness + s.skin) / 2, &a);
    if (!is_own) {
        cs_box_cluster(contact, other, view, (s.thickness + s.skin) / 2, &b);
    }
    neighbour->versions = own->version + other->version;
    neighbour->spent = 0;
    neighbour->pairs.count = 0;
    add_pairs(&s, CS_POINT_FACE, &a, is_own ? &a : &b);
    if (!is_own) {
        add_pairs(&s, CS_POINT_FACE, &b, &a);
    }
    screen_waiting(&s, CS_POINT_FACE);
    neighbour->face_pairs = neighbour->pairs.count;
    add_pairs(&s, CS_EDGE_EDGE, &a, is_own ? &a : &b);
    screen_waiting(&s, CS_EDGE_EDGE);
}
