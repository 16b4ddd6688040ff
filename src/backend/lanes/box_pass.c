/* Each box of one list against all of another. */
#include "backend/lanes/in_order.h"
#include "backend/lanes/path.h"

enum { PARTS = CS_BATCH / CS_LANES };

typedef struct {
    lane3 low, high, kin;
} box_lanes;

CS_KERNEL unsigned overlap_bits(const box_lanes *many, cs_record low, cs_record high) {
    const lane x = lane_min(high.x - many->low.x, many->high.x - low.x),
               y = lane_min(high.y - many->low.y, many->high.y - low.y),
               z = lane_min(high.z - many->low.z, many->high.z - low.z);
    return ~lane_mask_bits(lane_less(lane_min(lane_min(x, y), z), lane_of(0.0f))) & ((1U << CS_LANES) - 1);
}

/* Kin are below 2^24, so floats tell them apart. */
CS_KERNEL lane apart_from(lane kin, cs_record others) {
    return lane_abs((kin - others.x) * ((kin - others.y) * (kin - others.z)));
}

CS_KERNEL unsigned stranger_bits(const box_lanes *many, cs_record kin) {
    return lane_mask_bits(lane_positive(lane_min(
        lane_min(apart_from(many->kin.x, kin), apart_from(many->kin.y, kin)), apart_from(many->kin.z, kin))));
}

/* Sixteen of the second list stay in registers while the first goes by. Nothing branches on what a test
 * finds. */
int ON_PATH(meet_boxes)(const cs_box_list *a, const cs_box_list *b, uint8_t (*found)[2]) {
    int count = 0;
    for (int first = 0; first < b->count; first += CS_BATCH) {
        box_lanes many[PARTS];
        UNROLLED FOR_EACH_PART(at) {
            many[at / CS_LANES] = (box_lanes){load_in_order(b->boxes[0] + first + at).xyz,
                                              load_in_order(b->boxes[1] + first + at).xyz,
                                              load_in_order(b->boxes[2] + first + at).xyz};
        }
        uint32_t rows[CS_MOST_BOXES + 1]; /* a bit for each lane, and above those the box of the first list */
        int overlapping = 0, meeting = 0;
        for (int i = a == b ? first + 1 : 0; i < a->count; i++) {
            unsigned bits = 0;
            UNROLLED FOR_EACH_PART(at) {
                bits |= overlap_bits(&many[at / CS_LANES], a->boxes[0][i], a->boxes[1][i]) << at;
            }
            bits &= (1U << cs_min_int((a == b ? i : b->count) - first, CS_BATCH)) - 1;
            rows[overlapping] = bits | (uint32_t)i << CS_BATCH;
            overlapping += bits != 0;
        }
        for (int row = 0; row < overlapping; row++) {
            uint32_t kept = ~0U << CS_BATCH;
            UNROLLED FOR_EACH_PART(at) {
                kept |= stranger_bits(&many[at / CS_LANES], a->boxes[2][rows[row] >> CS_BATCH]) << at;
            }
            rows[meeting] = rows[row] & kept;
            meeting += (uint16_t)rows[meeting] != 0;
        }
        for (int row = 0; row < meeting; row++) {
            for (unsigned bits = (uint16_t)rows[row]; bits; bits &= bits - 1) {
                found[count][0] = (uint8_t)(rows[row] >> CS_BATCH);
                found[count++][1] = (uint8_t)(first + __builtin_ctz(bits));
            }
        }
    }
    return count;
}
