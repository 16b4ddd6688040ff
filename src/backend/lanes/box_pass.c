/* Each box of one list against all of another. */
#include "backend/lanes/access.h"
#include "backend/lanes/path.h"

typedef struct {
    lane low[3], high[3];
    lane kin[3];
} box_lanes;

/* Kin are below 2^24, so floats tell them apart. */
CS_KERNEL unsigned meet_part(const box_lanes *one, const cs_box_list *list, int at) {
    lane overlap = lane_of(INFINITY);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        overlap = lane_min(overlap, lane_min(one->high[axis] - load_row(list->low[axis], at),
                                             load_row(list->high[axis], at) - one->low[axis]));
    }
    const unsigned meeting = ~lane_mask_bits(lane_less(overlap, lane_of(0.0f))) & ((1U << CS_LANES) - 1);
    if (meeting == 0) {
        return 0;
    }
    lane apart = lane_of(1.0f);
    UNROLLED for (int k = 0; k < 3; k++) {
        const lane kin = load_row(list->kin[k], at);
        apart *= (kin - one->kin[0]) * ((kin - one->kin[1]) * (kin - one->kin[2]));
        apart = lane_at_most(lane_abs(apart), 1.0f);
    }
    return meeting & lane_mask_bits(lane_positive(apart));
}

int ON_PATH(meet_boxes)(const cs_box_list *a, const cs_box_list *b, uint8_t (*found)[2]) {
    int count = 0;
    for (int i = 0; i < a->count; i++) {
        box_lanes one;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            one.low[axis] = lane_of(a->low[axis][i]);
            one.high[axis] = lane_of(a->high[axis][i]);
            one.kin[axis] = lane_of(a->kin[axis][i]);
        }
        const int end = a == b ? i : b->count;
        for (int at = 0; at < end; at += CS_LANES) {
            unsigned bits = meet_part(&one, b, at);
            for (bits &= end - at < CS_LANES ? (1U << (end - at)) - 1 : ~0U; bits; bits &= bits - 1) {
                found[count][0] = (uint8_t)i;
                found[count++][1] = (uint8_t)(at + __builtin_ctz(bits));
            }
        }
    }
    return count;
}
