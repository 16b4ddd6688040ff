/* Most neighbourhoods are a piece of cloth that lies much as it does at rest, and need no search.
 *
 * Let M be a linear map that lengthens nothing by more than |M|. For places x that are X at rest,
 *
 *     |M| |x_p - x_q| >= |M (x_p - x_q)| >= |X_p - X_q| - |(X_p - M x_p) - (X_q - M x_q)|.
 *
 * The misfit X - M x is linear on each triangle and in time, so its boxes over the nodes at both ends of
 * their paths bound the last term. M takes two diagonals across both clusters to their rest, and so forgives
 * an even strain. The same holds with X and M x both projected on the plane of the diagonals, which lets
 * cloth that is nearly flat at rest bend a long way, and fast. */
#include "contact/culling.h"

#include "contact/chunks.h"
#include "contact/frames.h"

/* The slots of two clusters, the second's after the first's, and filled up to a whole batch. */
typedef struct {
    int count, slots[2 * CS_CLUSTER_CORNERS + CS_BATCH];
} joined_slots;

static void join_slots(const cs_cluster *a, const cs_cluster *b, joined_slots *out) {
    enum { COMMON = 2 * CS_BATCH }; /* a copy of a known size has no branch */
    out->count = 0;
    for (int i = 0; i <= (a != b); i++) {
        const cs_cluster *cluster = i ? b : a;
        for (int first = 0; first < cluster->slot_count; first += COMMON) {
            memcpy(out->slots + out->count + first, cluster->slots + first, COMMON * sizeof(int));
        }
        out->count += cluster->slot_count;
    }
    for (int i = 0; i < CS_BATCH; i++) {
        out->slots[out->count + i] = a->slots[0];
    }
}

typedef struct {
    int at[4];
} diagonal_slots;

/* A damaged checkpoint may have any index. */
static diagonal_slots slots_of_diagonals(const joined_slots *both, const uint8_t ends[4]) {
    diagonal_slots slots;
    for (int k = 0; k < 4; k++) {
        slots.at[k] = both->slots[cs_min_int(ends[k], both->count)];
    }
    return slots;
}

CS_KERNEL cs_flat_frame frame_at_rest(const cs_record *rest, diagonal_slots ends) {
    return cs_lay_flat(cs_rest_between(rest, ends.at[0], ends.at[1]),
                       cs_rest_between(rest, ends.at[2], ends.at[3]));
}

/* ---- The rest shape ---- */

/* The second runs from the node that is farthest from the first, to the one that is farthest beyond it. */
static void choose_diagonals(const cs_record *rest, const joined_slots *both, uint8_t ends[4]) {
    const int *slots = both->slots;
    int marks[3];
    cs_choose_landmarks(rest, slots, both->count, marks);
    for (int k = 0; k < 3; k++) {
        ends[k] = (uint8_t)marks[k];
    }
    ends[3] = (uint8_t)cs_farthest_at_rest(rest, slots, both->count, slots[marks[2]],
                                           cs_rest_between(rest, slots[marks[0]], slots[marks[1]]));
}

static cs_bounds bounds_at_rest(const cs_record *rest, const cs_cluster *cluster) {
    cs_bounds all = cs_bounds_empty();
    for (int i = 0; i < cluster->slot_count; i++) {
        const cs_quad place = cs_quad_of(&rest[cluster->slots[i]]);
        all = cs_bounds_join(all, (cs_bounds){place, place});
    }
    return all;
}

/* Two clusters at rest, whose nodes are numbered as join_slots() lists them. */
typedef struct {
    const cs_contact *contact;
    cs_record places[2 * CS_CLUSTER_CORNERS];
    float least; /* m: the gap so far */
} rest_search;

static void measure_waiting(rest_search *s, cs_pair_kind kind, cs_queue *queue) {
    static const cs_record none[2 * CS_CLUSTER_CORNERS];
    s->contact->cpu->passes->screen(kind, &(cs_paths){s->places, none, none, 0, none}, &queue->batch);
    for (; queue->count > 0; queue->count--) {
        s->least = fminf(s->least, queue->batch.distance[queue->count - 1]);
    }
}

static void measure_pairs(rest_search *s, const cs_mid_phase_cache *cache, cs_pair_kind kind,
                          const cs_seen_cluster *a, const cs_seen_cluster *b) {
    const int first = a == &cache->own ? 0 : cache->own.nodes.count,
              second = b == &cache->own ? 0 : cache->own.nodes.count;
    cs_index_pairs met;
    cs_meet_features(s->contact, cache, kind, a, b, &met);
    cs_queue queue = {0};
    for (int i = 0; i < met.count; i++) {
        const cs_feature p = cs_listed_feature(a, met.a[i]), q = cs_listed_feature(b, met.b[i]);
        cs_pair pair = {0};
        cs_nodes_of_pair(kind, &p, &q, pair.slots);
        for (int k = 0; k < CS_CONTACT_NODES; k++) {
            pair.slots[k] += k > (kind == CS_EDGE_EDGE) ? second : first;
        }
        if (cs_queue_add(&queue, &pair) || i == met.count - 1) {
            measure_waiting(s, kind, &queue);
        }
    }
}

/* m: no more than `reach`. The rest shape serves as both anchor and offset, so the axes are halved. */
static float gap_at_rest(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_cluster *a,
                         const cs_cluster *b, const cs_quad axes[3], float reach) {
    const cs_record *rest = contact->paths.rest;
    cs_view_point view = {&(cs_paths){rest, rest, rest, 0, rest}, a->slots[0], .is_turned = true};
    cs_set_axes(view.axes, (const cs_quad[]){axes[0] / 2, axes[1] / 2, axes[2] / 2});
    cs_seen_cluster *own = &cache->own, *other = cs_look_from(contact, cache, &view, a, b);
    rest_search s = {.contact = contact, .least = reach};
    cs_record *place = s.places;
    for (int k = 0; k <= (own != other); k++) {
        const cs_seen_cluster *seen = k ? other : own;
        for (int i = 0; i < seen->nodes.count; i++) {
            cs_quad_store(place++, cs_node_in(seen->nodes.start, i));
        }
    }
    if (cs_list_features(contact, cache, other, reach)) {
        measure_pairs(&s, cache, CS_POINT_FACE, own, other);
        if (other != own) {
            measure_pairs(&s, cache, CS_POINT_FACE, other, own);
        }
        measure_pairs(&s, cache, CS_EDGE_EDGE, own, other);
    }
    return s.least;
}

static bool is_flat_at_rest(const cs_record *rest, const joined_slots *both, cs_quad normal, float depth) {
    bool is_flat = true;
    for (int i = 0; i < both->count; i++) {
        is_flat &= fabsf(cs_quad_dot(cs_rest_between(rest, both->slots[0], both->slots[i]), normal)) < depth;
    }
    return is_flat;
}

/* The flat gap is never the greater, so it may stand for both. */
cs_rest_facts cs_find_rest_facts(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_cluster *a,
                                 const cs_cluster *b) {
    const cs_record *rest = contact->paths.rest;
    const float reach = contact->bodies[a->body].rest_reach;
    cs_rest_facts facts = {reach, -1, {0}};
    const cs_bounds box = bounds_at_rest(rest, a);
    if (!cs_bounds_meet(cs_bounds_grown(box, reach), bounds_at_rest(rest, b))) {
        return facts;
    }
    const cs_view_point view = cache->view;
    joined_slots both;
    join_slots(a, b, &both);
    choose_diagonals(rest, &both, facts.diagonals);
    const cs_flat_frame frame = frame_at_rest(rest, slots_of_diagonals(&both, facts.diagonals));
    const float rounding = 2e-5f * (frame.length + cs_quad_length(box.high - box.low));
    if (frame.height > 0) {
        const cs_quad in_plane[3] = {frame.axes[0], frame.axes[1], {0}};
        facts.gap = facts.flat_gap = fmaxf(gap_at_rest(contact, cache, a, b, in_plane, reach) - rounding, 0);
    }
    if (frame.height == 0 || !is_flat_at_rest(rest, &both, frame.axes[2], 0.05f * facts.flat_gap)) {
        facts.gap = gap_at_rest(contact, cache, a, b, frame.axes, reach) - rounding;
    }
    cs_start_cache(cache, view);
    return facts;
}

/* ---- The bound ---- */

/* In the plane, M takes x and y to (along x + skew y) and (across y). */
typedef struct {
    float along, skew, across;
} flat_map;

/* The greater singular value, or 1 for the normal. */
static float norm_of(flat_map m) {
    const float norm = (cs_quad_length((cs_quad){m.along + m.across, m.skew}) +
                        cs_quad_length((cs_quad){m.along - m.across, m.skew})) /
                       2;
    return norm > 1 ? norm : 1;
}

/* Both bounds are concave in time, but the greater of them is not. So each must hold at both ends. */
cs_least_gaps cs_gaps_from_rest(const cs_contact *contact, const cs_view_point *view, const cs_cluster *a,
                                const cs_cluster *b, const cs_rest_facts *rest) {
    joined_slots both;
    join_slots(a, b, &both);
    const int *slots = both.slots;
    const diagonal_slots ends = slots_of_diagonals(&both, rest->diagonals);
    const cs_flat_frame then = frame_at_rest(view->paths->rest, ends),
                        now = cs_lay_flat(cs_start_between(view->paths, ends.at[0], ends.at[1]),
                                          cs_start_between(view->paths, ends.at[2], ends.at[3]));
    if (!(now.height > 0 && then.height > 0)) {
        return (cs_least_gaps){0, 0};
    }
    const float along = then.length / now.length;
    const flat_map m = {along, (then.foot - along * now.foot) / now.height, then.height / now.height};
    cs_view_point mapped = {view->paths, slots[0], view->drift, view->ticks, .is_turned = true};
    cs_float3 rest_axes[3];
    cs_set_axes(rest_axes, then.axes);
    cs_set_axes(mapped.axes, (const cs_quad[]){m.along * now.axes[0] + m.skew * now.axes[1],
                                               m.across * now.axes[1], now.axes[2]});
    const cs_misfit_sides sides =
        contact->cpu->passes->boxes->bound_misfit(&mapped, rest_axes, slots, both.count);

    const float norm = norm_of(m), rounding = 2e-5f * norm * (then.length + now.length);
    const cs_quad start = cs_quad_of(&sides.start), end = cs_quad_of(&sides.end), in_plane = {1, 1, 0, 0};
    const float flat = rest->flat_gap - cs_quad_length(start * in_plane),
                whole = rest->gap - cs_quad_length(start);
    const double throughout = cs_max(cs_min(flat, rest->flat_gap - cs_quad_length(end * in_plane)),
                                     cs_min(whole, rest->gap - cs_quad_length(end)));
    return (cs_least_gaps){((float)cs_max(flat, whole) - rounding) / norm,
                           ((float)throughout - rounding) / norm};
}
