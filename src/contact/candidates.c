/* Searches one neighbourhood. A pair is left off its list only if it is more than the skin from touching as
 * the tick starts, and does not touch on its path for CS_LOOK_AHEAD ticks. */
#include "contact/features.h"

typedef struct {
    cs_contact *contact;
    cs_chunk *chunk;
    cs_neighbour *neighbour;
    const cs_paths *paths;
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
    s->contact->cpu->passes->screen(kind, s->paths, &queue->batch);
    for (int l = 0; l < count; l++) {
        const cs_pair pair = {{b->slots[0][l], b->slots[1][l], b->slots[2][l], b->slots[3][l]},
                              b->thickness[l],
                              b->distance[l]};
        if (b->least_gap[l] < 0 &&
            (s->paths != &s->contact->paths || !cs_is_pardoned(s->contact, kind, pair.slots))) {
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
        const uint8_t *p = met.a[met.items[i][0]].at, *q = met.b[met.items[i][1]].at;
        const cs_pair pair = {
            {first[p[0]], is_face ? second[q[0]] : first[p[1]], second[q[is_face]], second[q[2]]},
            s->thickness,
            0};
        if (cs_queue_add(&s->chunk->queues[kind], &pair)) {
            screen_waiting(s, kind);
        }
    }
}

/* False if their boxes are apart. */
static bool list_pairs(const searcher *s, const cs_cluster *own, const cs_cluster *other,
                       cs_view_point view) {
    const bool is_own = other == own;
    cs_boxed_cluster a, b;
    s->neighbour->pairs.count = s->neighbour->face_pairs = 0;
    cs_box_cluster(s->contact, own, view, (s->thickness + s->skin) / 2, &a);
    if (!is_own) {
        cs_box_cluster(s->contact, other, view, (s->thickness + s->skin) / 2, &b);
        if (!cs_bounds_meet(a.whole, b.whole)) {
            return false;
        }
        cs_sift_features(&b, a.whole);
    }
    cs_sift_features(&a, is_own ? a.whole : b.whole);
    add_pairs(s, CS_POINT_FACE, &a, is_own ? &a : &b);
    if (!is_own) {
        add_pairs(s, CS_POINT_FACE, &b, &a);
    }
    screen_waiting(s, CS_POINT_FACE);
    s->neighbour->face_pairs = s->neighbour->pairs.count;
    add_pairs(s, CS_EDGE_EDGE, &a, is_own ? &a : &b);
    screen_waiting(s, CS_EDGE_EDGE);
    return true;
}

/* By a search of the rest shape. That serves as both anchor and offset, so it is seen at twice its size. */
static float find_rest_gap(searcher s, const cs_cluster *own, const cs_cluster *other) {
    const cs_record *rest = s.paths->rest;
    s.paths = &(cs_paths){rest, rest, rest, 0, rest};
    s.thickness = 0;
    s.skin = 2 * s.contact->bodies[own->body].rest_reach;
    if (own->body != other->body ||
        !list_pairs(&s, own, other, (cs_view_point){.paths = s.paths, .origin = own->slots[0]})) {
        return 0;
    }
    float gap = s.skin;
    for (int i = 0; i < s.neighbour->pairs.count; i++) {
        gap = s.neighbour->pairs.items[i].clear < gap ? s.neighbour->pairs.items[i].clear : gap;
    }
    return gap / 2;
}

void cs_find_candidates(cs_contact *contact, cs_chunk *chunk, const cs_cluster *own,
                        cs_neighbour *neighbour) {
    const cs_cluster *other = &contact->clusters.items[neighbour->cluster];
    const searcher s = {contact,
                        chunk,
                        neighbour,
                        &contact->paths,
                        contact->bodies[own->body].radius + contact->bodies[other->body].radius,
                        cs_skin_between(contact, own, other)};
    if (neighbour->versions != own->version + other->version) {
        neighbour->versions = own->version + other->version;
        neighbour->rest_gap = find_rest_gap(s, own, other);
    }
    const float needed = CS_LOOK_AHEAD * neighbour->spread + CS_CONTACT_MARGIN;
    float room = neighbour->rest_gap - s.thickness;
    room -= room > needed ? cs_shortfall_from_rest(s.paths, own, other) : 0;
    if (room > needed) {
        neighbour->pairs.count = neighbour->face_pairs = 0;
        neighbour->spent = s.skin - room;
    } else {
        neighbour->spent = 0;
        list_pairs(&s, own, other,
                   (cs_view_point){s.paths, own->slots[0], (own->travel.low + own->travel.high) * 0.5f,
                                   CS_LOOK_AHEAD});
    }
}
