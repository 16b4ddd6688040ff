/* The mid phase's work on a cluster's nodes and features. See cs_box_passes. Nothing branches on what a test
 * finds. */
#include "backend/lanes/choices.h"
#include "backend/lanes/in_order.h"
#include "backend/lanes/path.h"

#define FOR_EACH_OF(i, count) for (int(i) = 0; (i) < (count); (i) += CS_LANES)

/* ---- Boxes, lane by lane ---- */

typedef struct {
    lane3 low, high;
} lane_box;

CS_KERNEL lane3 lane3_min(lane3 a, lane3 b) {
    return lane3_make(lane_min(a.x, b.x), lane_min(a.y, b.y), lane_min(a.z, b.z));
}

CS_KERNEL lane3 lane3_max(lane3 a, lane3 b) {
    return lane3_make(lane_max(a.x, b.x), lane_max(a.y, b.y), lane_max(a.z, b.z));
}

CS_KERNEL lane_box empty_box(void) {
    return (lane_box){lane3_of((cs_float3){INFINITY, INFINITY, INFINITY}),
                      lane3_of((cs_float3){-INFINITY, -INFINITY, -INFINITY})};
}

/* NaN in the second is passed over. */
CS_KERNEL lane_box joined(lane_box box, lane3 low, lane3 high) {
    return (lane_box){lane3_min(low, box.low), lane3_max(high, box.high)};
}

/* The least or the greatest over the lanes, which is the same in any order. */
CS_KERNEL cs_record extreme_of(lane3 values, bool is_greatest) {
#define BETTER(a, b) (is_greatest ? lane_max((a), (b)) : lane_min((a), (b)))
#if CS_LANES == 1
    (void)is_greatest;
    return (cs_record){values.x, values.y, values.z, 0};
#else
    const records all = records_from(values, values.z);
    lane best = BETTER(BETTER(all.r[0], all.r[1]), BETTER(all.r[2], all.r[3]));
#if CS_LANES > 4
    best = BETTER(best, high_halves(best, best));
#endif
#if CS_LANES > 8
    best = BETTER(best, _mm512_shuffle_f32x4(best, best, 0xB1));
#endif
    cs_record first;
    memcpy(&first, &best, sizeof first);
    return first;
#endif
}

CS_KERNEL cs_record_box whole_of(lane_box box) {
    return (cs_record_box){extreme_of(box.low, false), extreme_of(box.high, true)};
}

CS_KERNEL cs_record sides_of(lane_box box) {
    const cs_record_box whole = whole_of(box);
    return (cs_record){whole.high.x - whole.low.x, whole.high.y - whole.low.y, whole.high.z - whole.low.z, 0};
}

/* ---- Nodes ---- */

CS_KERNEL records everywhere(cs_record record) {
    return records_of(record.x, record.y, record.z, 0);
}

CS_KERNEL lane3 turned(const cs_float3 axes[3], lane3 v) {
    return lane3_make(lane3_dot(v, lane3_of(axes[0])), lane3_dot(v, lane3_of(axes[1])),
                      lane3_dot(v, lane3_of(axes[2])));
}

typedef struct {
    lane3 start, end;
} lane_path;

CS_KERNEL records gather_from(const cs_record *array, int origin, const int *slots) {
    return records_sub(gather_records(array, slots), everywhere(array[origin]));
}

CS_KERNEL lane_path path_in_view(const cs_view_point *view, bool is_turned, const int *slots) {
    const cs_paths *paths = view->paths;
    const lane3 start = lanes_from(records_add(gather_from(paths->anchor, view->origin, slots),
                                               gather_from(paths->from, view->origin, slots)))
                            .xyz;
    const lane3 way =
        lane3_scale(lanes_from(gather_records(paths->travel, slots)).xyz, lane_of(paths->scale));
    const lane3 drift = lane3_of((cs_float3){view->drift.x, view->drift.y, view->drift.z});
    const lane3 end = lane3_add_scaled(start, lane3_sub(way, drift), lane_of(view->ticks));
    return is_turned ? (lane_path){turned(view->axes, start), turned(view->axes, end)}
                     : (lane_path){start, end};
}

static void view_nodes(const cs_view_point *view, const int *slots, int count, cs_node_table *out) {
    out->count = count;
    FOR_EACH_OF(i, count) {
        const lane_path path = path_in_view(view, view->is_turned, slots + i);
        store_planes((float *)out->start + i, CS_MOST_BOXES, path.start);
        store_planes((float *)out->end + i, CS_MOST_BOXES, path.end);
    }
}

static cs_misfit_sides bound_misfit(const cs_view_point *view, const cs_float3 rest_axes[3], const int *slots,
                                    int count) {
    lane_box at_start = empty_box(), at_end = at_start;
    FOR_EACH_OF(i, count) {
        const lane_path path = path_in_view(view, true, slots + i);
        const lane3 rest =
            turned(rest_axes, lanes_from(gather_from(view->paths->rest, view->origin, slots + i)).xyz);
        const lane3 start = lane3_sub(rest, path.start), end = lane3_sub(rest, path.end);
        at_start = joined(at_start, start, start);
        at_end = joined(at_end, end, end);
    }
    return (cs_misfit_sides){sides_of(at_start), sides_of(at_end)};
}

/* By what rounding to floats may have lost. */
CS_KERNEL lane3 moved_out(lane3 p, float sense) {
    return lane3_add_scaled(p, lane3_make(lane_abs(p.x), lane_abs(p.y), lane_abs(p.z)),
                            lane_of(sense * 4e-7f));
}

static void box_nodes(const cs_node_table *nodes, const float *collision_group, cs_node_boxes *out) {
    lane_box whole = empty_box();
    out->count = nodes->count;
    FOR_EACH_OF(i, nodes->count) {
        const lane3 start = load_planes((const float *)nodes->start + i, CS_MOST_BOXES),
                    end = load_planes((const float *)nodes->end + i, CS_MOST_BOXES);
        const lane3 low = moved_out(lane3_min(end, start), -1), high = moved_out(lane3_max(end, start), 1);
        store_planes((float *)out->low + i, CS_MOST_BOXES, low);
        store_planes((float *)out->high + i, CS_MOST_BOXES, high);
        write_in_order(out->lows + i, records_in_order(low, load_row(collision_group, i)));
        write_in_order(out->highs + i, records_in_order(high, load_row(collision_group, i)));
        whole = joined(whole, low, high);
    }
    out->whole = whole_of(whole);
}

/* ---- Features ---- */

/* A feature misses a box if all its nodes are beyond one side. A set of nodes has 32 bits, so in a larger
 * cluster some share one, and more is kept than need be. */
static void sift(const cs_node_boxes *nodes, const cs_record_box *other, const cs_feature *features,
                 const int first[CS_FEATURE_KINDS + 1], cs_box_list *kept) {
    enum { SIDES = 6, SET = 32 };
    const float lows[3] = {other->low.x, other->low.y, other->low.z},
                highs[3] = {other->high.x, other->high.y, other->high.z};
    uint32_t within[SIDES] = {0};
    for (int set = 0; set < nodes->count; set += SET) {
        const uint32_t listed = UINT32_MAX >> (SET - cs_min_int(nodes->count - set, SET));
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            uint32_t below = 0, above = 0;
            UNROLLED FOR_EACH_OF(i, SET) {
                below |= chosen_bits(unless_less(EVERY_LANE, lane_of(highs[axis]),
                                                 load_row(nodes->low[axis], set + i)))
                         << i;
                above |= chosen_bits(unless_less(EVERY_LANE, load_row(nodes->high[axis], set + i),
                                                 lane_of(lows[axis])))
                         << i;
            }
            within[axis] |= below & listed;
            within[3 + axis] |= above & listed;
        }
    }
    int vertices = 0, before_faces = 0, count = 0;
    for (int i = 0, end = first[CS_FEATURE_KINDS]; i < end; i += CS_BATCH) {
        unsigned bits = 0;
        UNROLLED FOR_EACH_PART(at) {
            const lane_word bytes = load_words(features + i + at), none = {0}, one = none + 1;
            const lane_word own = one << (bytes & 31) | one << (bytes >> 8 & 31) | one << (bytes >> 16 & 31);
            choice meets = EVERY_LANE;
            UNROLLED for (int side = 0; side < SIDES; side++) {
                meets = unless_disjoint(meets, own, none + within[side]);
            }
            bits |= chosen_bits(meets) << at;
        }
        list_chosen(kept->features + count, bits, i, CS_BATCH);
        vertices += count_chosen(bits & first_lanes(first[CS_EDGES] - i));
        before_faces += count_chosen(bits & first_lanes(first[CS_FACES] - i));
        count += count_chosen(bits & first_lanes(end - i));
    }
    memcpy(kept->first, (const int[]){0, vertices, before_faces, count}, sizeof kept->first);
}

typedef struct {
    lane4 low, high;
    lane third_group;
} listed_boxes;

CS_KERNEL unsigned meeting_bits(const cs_record *low, const cs_record *high, cs_feature_kind kind,
                                const listed_boxes *many, cs_feature_kind their_kind) {
    const lane collision_group[3] = {many->low.w, many->high.w, many->third_group};
    choice meets = unless_less(unless_less(EVERY_LANE, lane_of(high->x), many->low.xyz.x), many->high.xyz.x,
                               lane_of(low->x));
    meets =
        unless_less(unless_less(meets, lane_of(high->y), many->low.xyz.y), many->high.xyz.y, lane_of(low->y));
    meets =
        unless_less(unless_less(meets, lane_of(high->z), many->low.xyz.z), many->high.xyz.z, lane_of(low->z));
    UNROLLED for (int k = 0; k <= (int)their_kind; k++) {
        meets = unless_equal(meets, collision_group[k], lane_of(low->w));
        meets = kind == CS_VERTICES ? meets : unless_equal(meets, collision_group[k], lane_of(high->w));
    }
    return chosen_bits(meets);
}

/* So many of the second list, from `first` on, stay in registers while the first list goes by. */
CS_KERNEL void meet_some(const cs_box_list *a, cs_feature_kind kind_a, const cs_box_list *b,
                         cs_feature_kind kind_b, bool are_one, float reach, int first, int width,
                         cs_index_pairs *found) {
    const lane3 grown = lane3_of((cs_float3){reach, reach, reach});
    listed_boxes many[CS_BATCH / CS_LANES];
    UNROLLED FOR_EACH_OF(at, width) {
        const lane4 low = load_in_order(b->lows + first + at), high = load_in_order(b->highs + first + at);
        many[at / CS_LANES] = (listed_boxes){{lane3_sub(low.xyz, grown), low.w},
                                             {lane3_add(high.xyz, grown), high.w},
                                             load_row(b->third_group, first + at)};
    }
    const unsigned listed = first_lanes(b->first[kind_b + 1] - first);
    int count = found->count;
    for (int i = are_one ? first + 1 : a->first[kind_a], end = a->first[kind_a + 1]; i < end; i++) {
        unsigned bits = 0;
        UNROLLED FOR_EACH_OF(at, width) {
            bits |= meeting_bits(&a->lows[i], &a->highs[i], kind_a, &many[at / CS_LANES], kind_b) << at;
        }
        bits &= are_one ? first_lanes(i - first) : listed;
        memset(found->a + count, i, (size_t)width);
        list_chosen(found->b + count, bits, first, width);
        count += width > 8 ? count_chosen(bits) : BIT_COUNTS[bits];
    }
    found->count = count;
}

CS_KERNEL void meet_kinds(const cs_box_list *a, cs_feature_kind kind_a, const cs_box_list *b,
                          cs_feature_kind kind_b, bool are_one, float reach, cs_index_pairs *found) {
    for (int first = b->first[kind_b], end = b->first[kind_b + 1]; first < end; first += CS_BATCH) {
        if (end - first > CS_BATCH / 2) {
            meet_some(a, kind_a, b, kind_b, are_one, reach, first, CS_BATCH, found);
        } else {
            meet_some(a, kind_a, b, kind_b, are_one, reach, first, CS_BATCH / 2, found);
        }
    }
}

static void meet(const cs_box_list *a, cs_feature_kind kind_a, const cs_box_list *b, cs_feature_kind kind_b,
                 float reach, cs_index_pairs *found) {
    found->count = 0;
    if (a->first[kind_a] == a->first[kind_a + 1]) {
        return;
    }
    if (kind_a == CS_VERTICES) {
        meet_kinds(a, CS_VERTICES, b, CS_FACES, false, reach, found);
    } else if (kind_b == CS_FACES) {
        meet_kinds(a, CS_EDGES, b, CS_FACES, false, reach, found);
    } else if (a == b) {
        meet_kinds(a, CS_EDGES, b, CS_EDGES, true, reach, found);
    } else {
        meet_kinds(a, CS_EDGES, b, CS_EDGES, false, reach, found);
    }
}

const cs_box_passes ON_PATH(box_passes) = {view_nodes, bound_misfit, box_nodes, sift, meet};
