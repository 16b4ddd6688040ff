/* The tests of the mid phase, the narrow phase and CCD on pairs of features. A lane's result never depends on
 * the other lanes. */
#include "backend/lanes/access.h"
#include "backend/lanes/path.h"
#include "kernels/nearest.h"

CS_KERNEL records read_point(const cs_record *array, const cs_pair_batch *batch, int k, int at) {
    return gather_records(array, batch->slots[k] + at);
}

/* As seen from the first of the four. */
CS_KERNEL pair_points load_points(const cs_record *array, const cs_pair_batch *batch, int at) {
    const records origin = read_point(array, batch, 0, at);
    pair_points p = {{lane3_zero()}};
    UNROLLED for (int k = 1; k < CS_CONTACT_NODES; k++) {
        p.at[k] = lanes_from(records_sub(read_point(array, batch, k, at), origin)).xyz;
    }
    return p;
}

CS_KERNEL pair_points load_starts(const cs_paths *paths, const cs_pair_batch *batch, int at) {
    const records anchor = read_point(paths->anchor, batch, 0, at),
                  from = read_point(paths->from, batch, 0, at);
    pair_points p = {{lane3_zero()}};
    UNROLLED for (int k = 1; k < CS_CONTACT_NODES; k++) {
        p.at[k] = lanes_from(records_add(records_sub(read_point(paths->anchor, batch, k, at), anchor),
                                         records_sub(read_point(paths->from, batch, k, at), from)))
                      .xyz;
    }
    return p;
}

CS_KERNEL pair_points load_travel(const cs_paths *paths, const cs_pair_batch *batch, int at) {
    pair_points travel = load_points(paths->travel, batch, at);
    UNROLLED for (int k = 1; k < CS_CONTACT_NODES; k++) {
        travel.at[k] = lane3_scale(travel.at[k], lane_of(paths->scale));
    }
    return travel;
}

CS_KERNEL int points_of_first(cs_pair_kind kind) {
    return kind == CS_POINT_FACE ? 1 : 2;
}

CS_KERNEL void store_plane(cs_pair_batch *batch, int at, nearest n, pair_points anchors, lane gap) {
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        store_row(batch->weight[k], at, n.weight[k]);
    }
    store_rows((float *)batch->normal, at, n.normal);
    store_row(batch->anchored_gap, at, lane3_dot(weighted_sum(n, anchors), n.normal) - gap);
}

CS_KERNEL nearest nearest_of(cs_pair_kind kind, pair_points p) {
    return kind == CS_POINT_FACE ? nearest_point_face(p) : nearest_edge_edge(p);
}

/* Within one piece of cloth, a pair's thickness is at most half its distance at rest, so that it never fights
 * the weave. Some pairs touch at rest: the sides of a cut, and layers that were drawn in one place. Their
 * thickness grows as they separate, so that it holds them apart but does not push them open. */
CS_KERNEL lane thickness_within_piece(lane thickness, lane at_rest, lane now, lane skin) {
    const lane grown = lane_select(lane_less(0.7f * thickness, now), thickness,
                                   lane_at_least(0.5f * now, CS_LEAST_THICKNESS));
    return lane_min(thickness, lane_select(lane_less(at_rest, 0.1f * skin), lane_max(grown, 0.5f * at_rest),
                                           0.5f * at_rest));
}

CS_KERNEL void screen_part(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch, int at) {
    const pair_points from = load_starts(paths, batch, at);
    const nearest n = nearest_of(kind, from);
    lane least = n.distance - load_row(batch->margin, at);
    if (batch->is_fast) {
        const pair_points end = points_at(from, load_travel(paths, batch, at), lane_of(CS_LOOK_AHEAD));
        least = lane_min(least, separation(end, points_of_first(kind), n.normal) - CS_CONTACT_MARGIN);
    }
    lane thickness = load_row(batch->thickness, at);
    const lane skin = load_row(batch->skin, at);
    if (any_lane(lane_positive(skin)) && any_lane(lane_positive(lane_min(thickness - least, skin)))) {
        const lane pieces_apart = lane_abs(lanes_from(records_sub(read_point(paths->rest, batch, 0, at),
                                                                  read_point(paths->rest, batch, 3, at)))
                                               .w);
        const lane_mask is_capped =
            lane_positive(lane_min(lane_min(thickness - least, skin), 0.5f - pieces_apart));
        const lane at_rest = nearest_of(kind, load_points(paths->rest, batch, at)).distance;
        thickness =
            lane_select(is_capped, thickness_within_piece(thickness, at_rest, n.distance, skin), thickness);
        store_row(batch->thickness, at, thickness);
    }
    store_row(batch->distance, at, n.distance);
    store_row(batch->least_gap, at, least - thickness);
}

/* A contact keeps one plane for a whole tick. The plane of the tick's start would trip whatever slides or
 * flies past an edge. So a pair takes that of its closest approach, which its whole path stays in front of,
 * unless it is in for a real blow before then. Newton's method finds the blow, and the secant the closest
 * approach. */
CS_KERNEL nearest follow_paths(cs_pair_kind kind, pair_points from, pair_points travel, nearest start,
                               lane thickness, lane_mask follows) {
    const lane touching = lane_min(thickness, start.distance),
               blow = touching - lane_at_most(0.2f * touching, 4e-4f);
    const lane zero = lane_of(0.0f);
    nearest n = start;
    lane early = zero, early_closing = -lane3_dot(weighted_sum(n, travel), n.normal),
         early_distance = n.distance;
    lane late = zero, late_closing = zero; /* known once that is negative */
    for (int round = 0; round < 3; round++) {
        const lane newton = early + (early_distance - blow) / lane_at_least(early_closing, 1e-15f);
        const lane secant =
            early + (late - early) * early_closing / lane_at_least(early_closing - late_closing, 1e-15f);
        const lane time = lane_unit_clamp(lane_select(lane_less(late_closing, zero), secant, newton));
        const nearest next = nearest_of(kind, points_at(from, travel, time));
        const lane closing = -lane3_dot(weighted_sum(next, travel), next.normal);
        /* A plane that the start is well behind would push to the wrong side. */
        n = nearest_select(lane_less(0.9f * blow, lane3_dot(weighted_sum(next, from), next.normal)), next, n);
        const lane_mask is_past = lane_less(closing, zero);
        late = lane_select(is_past, time, late);
        late_closing = lane_select(is_past, closing, late_closing);
        early = lane_select(is_past, early, time);
        early_closing = lane_select(is_past, early_closing, closing);
        early_distance = lane_select(is_past, early_distance, next.distance);
    }
    return nearest_select(follows, n, start);
}

CS_KERNEL void linearise_part(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch, int at) {
    const pair_points anchors = load_points(paths->anchor, batch, at), travel = load_travel(paths, batch, at);
    const pair_points from = points_at(anchors, load_points(paths->from, batch, at), lane_of(1.0f));
    const lane thickness = load_row(batch->thickness, at);
    nearest n = nearest_of(kind, from);
    store_row(batch->distance, at, n.distance);

    /* The plane matters if the path runs into it, and goes far enough sideways to turn it by a hundredth. */
    const lane3 way = weighted_sum(n, travel);
    const lane closing = -lane3_dot(way, n.normal),
               sideways_squared = lane3_dot(way, way) - closing * closing;
    const lane_mask follows = lane_positive(lane_min(closing - lane_at_least(n.distance - thickness, 0.0f),
                                                     sideways_squared - 1e-4f * n.distance * n.distance));
    if (any_lane(follows)) {
        n = follow_paths(kind, from, travel, n, thickness, follows);
    }
    store_plane(batch, at, n, anchors, thickness);
    const lane3 relative = weighted_sum(n, travel);
    store_row(batch->least_gap, at,
              lane3_dot(weighted_sum(n, from), n.normal) - thickness +
                  lane_at_most(lane3_dot(relative, n.normal), 0.0f) - CS_PATH_DOUBT * lane3_length(relative) -
                  lane_at_most(0.25f * thickness, CS_CONTACT_MARGIN));
}

/* CCD by conservative advancement (Mirtich 1996). A direction that keeps the pair apart at two times does so
 * in between. Where the nearest points' direction fails before the end, the pair is advanced to just before
 * that, and a new one is taken. This clears most pairs, and contact/impact.c decides on the rest. */
CS_KERNEL void ccd_part(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch, int at) {
    enum { MOST_DIRECTIONS = 8 };
    const pair_points from = load_starts(paths, batch, at), travel = load_travel(paths, batch, at),
                      end = points_at(from, travel, lane_of(1.0f));
    const lane thickness = load_row(batch->thickness, at), zero = lane_of(0.0f), one = lane_of(1.0f);
    nearest n = nearest_of(kind, from);
    const lane gap = lane_at_most(0.25f * thickness, CS_LEAST_GAP);
    lane time = zero, is_open = one, is_hit = zero;
    for (int round = 1;; round++) {
        const lane share =
            share_kept_apart(points_at(from, travel, time), end, points_of_first(kind), n.normal, gap);
        is_open = lane_select(lane_less(one, share), zero, is_open);
        is_hit = lane_select(lane_less(share, lane_of(round < MOST_DIRECTIONS ? 0.002f : 2.0f)),
                             is_hit + is_open, is_hit);
        is_open = lane_select(lane_positive(is_hit), zero, is_open);
        if (!any_lane(lane_positive(is_open))) {
            break;
        }
        time += is_open * 0.9f * share * (1.0f - time);
        n = nearest_select(lane_positive(is_open), nearest_of(kind, points_at(from, travel, time)), n);
    }
    store_row(batch->least_gap, at, -is_hit);
}

/* Each kind gets its own copy of the code. */
#define DEFINE_PAIR_PASS(name)                                                                               \
    void ON_PATH(name)(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch) {                     \
        FOR_EACH_PART(at) {                                                                                  \
            if (kind == CS_POINT_FACE) {                                                                     \
                name##_part(CS_POINT_FACE, paths, batch, at);                                                \
            } else {                                                                                         \
                name##_part(CS_EDGE_EDGE, paths, batch, at);                                                 \
            }                                                                                                \
        }                                                                                                    \
    }

DEFINE_PAIR_PASS(screen)
DEFINE_PAIR_PASS(linearise)
DEFINE_PAIR_PASS(ccd)
