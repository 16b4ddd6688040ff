/* The proximity tests. A lane's result never depends on the other lanes. */
#include "backend/lanes/access.h"
#include "backend/lanes/path.h"
#include "kernels/nearest.h"

/* As seen from the first of the four. */
CS_KERNEL pair_points load_points(const cs_record *array, const cs_pair_batch *batch, int at) {
    const lane3 origin = load_nodes(array, (node_refs){-1, batch->slots[0]}, at).xyz;
    pair_points p = {{lane3_zero()}};
    UNROLLED for (int k = 1; k < CS_CONTACT_NODES; k++) {
        p.at[k] = lane3_sub(load_nodes(array, (node_refs){-1, batch->slots[k]}, at).xyz, origin);
    }
    return p;
}

CS_KERNEL pair_points load_travel(const cs_paths *paths, const cs_pair_batch *batch, int at) {
    const pair_points none = {{lane3_zero()}};
    return points_at(none, load_points(paths->travel, batch, at), lane_of(paths->scale));
}

CS_KERNEL nearest nearest_of(cs_pair_kind kind, pair_points p) {
    return kind == CS_POINT_FACE ? nearest_point_face(p) : nearest_edge_edge(p);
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
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        store_row(batch->weight[k], at, n.weight[k]);
    }
    store_rows((float *)batch->normal, at, n.normal);
    store_row(batch->anchored_gap, at, lane3_dot(weighted_sum(n, anchors), n.normal) - thickness);
    const lane3 relative = weighted_sum(n, travel);
    store_row(batch->least_gap, at,
              lane3_dot(weighted_sum(n, from), n.normal) - thickness +
                  lane_at_most(lane3_dot(relative, n.normal), 0.0f) - CS_PATH_DOUBT * lane3_length(relative));
}

void ON_PATH(linearise)(cs_pair_kind kind, const cs_paths *paths, cs_pair_batch *batch) {
    FOR_EACH_PART(at) {
        if (kind == CS_POINT_FACE) {
            linearise_part(CS_POINT_FACE, paths, batch, at);
        } else {
            linearise_part(CS_EDGE_EDGE, paths, batch, at);
        }
    }
}
