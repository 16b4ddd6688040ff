/* Loads and stores of CS_LANES consecutive records, with lane l for record l. A run's lanes are in another
 * order, which is quicker to make, but does not shift by one node when its address does. */
#ifndef CS_BACKEND_LANES_IN_ORDER_H
#define CS_BACKEND_LANES_IN_ORDER_H

#include "backend/lanes/access.h"

#if CS_LANES == 16

#define low_halves(a, b) _mm512_shuffle_f32x4((a), (b), 0x44)
#define high_halves(a, b) _mm512_shuffle_f32x4((a), (b), 0xEE)
#define pick(a, b, indices) _mm512_permutex2var_ps((a), (__m512i)(indices), (b))

#define shift_in(earlier, later) ((lane)_mm512_alignr_epi32((__m512i)(later), (__m512i)(earlier), 15))

CS_KERNEL lane4 lanes_in_order(records in) {
    const lane_bits xy = {0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29}, zw = xy + 2;
    const lane early_xy = pick(in.r[0], in.r[1], xy), late_xy = pick(in.r[2], in.r[3], xy);
    const lane early_zw = pick(in.r[0], in.r[1], zw), late_zw = pick(in.r[2], in.r[3], zw);
    return (lane4){
        {low_halves(early_xy, late_xy), high_halves(early_xy, late_xy), low_halves(early_zw, late_zw)},
        high_halves(early_zw, late_zw)};
}

CS_KERNEL records records_in_order(lane3 xyz, lane w) {
    const lane_bits even = {0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27}, odd = even + 4;
    const lane early_xy = low_halves(xyz.x, xyz.y), late_xy = high_halves(xyz.x, xyz.y);
    const lane early_zw = low_halves(xyz.z, w), late_zw = high_halves(xyz.z, w);
    return (records){{pick(early_xy, early_zw, even), pick(early_xy, early_zw, odd),
                      pick(late_xy, late_zw, even), pick(late_xy, late_zw, odd)}};
}

#elif CS_LANES == 8

#define low_halves(a, b) _mm256_permute2f128_ps((a), (b), 0x20)
#define high_halves(a, b) _mm256_permute2f128_ps((a), (b), 0x31)
#define shift_in(earlier, later)                                                                             \
    ((lane)_mm256_alignr_epi8((__m256i)(later), (__m256i)_mm256_permute2f128_ps((earlier), (later), 0x21),   \
                              12))

CS_KERNEL lane4 lanes_in_order(records in) {
    return lanes_from((records){{low_halves(in.r[0], in.r[2]), high_halves(in.r[0], in.r[2]),
                                 low_halves(in.r[1], in.r[3]), high_halves(in.r[1], in.r[3])}});
}

CS_KERNEL records records_in_order(lane3 xyz, lane w) {
    const records out = records_from(xyz, w);
    return (records){{low_halves(out.r[0], out.r[1]), low_halves(out.r[2], out.r[3]),
                      high_halves(out.r[0], out.r[1]), high_halves(out.r[2], out.r[3])}};
}

#else

#define lanes_in_order lanes_from
#define records_in_order records_from
#if CS_LANES == 4
#define shift_in(earlier, later) ((lane){(earlier)[3], (later)[0], (later)[1], (later)[2]})
#else
#define shift_in(earlier, later) (earlier)
#endif

#endif

CS_KERNEL records read_in_order(const cs_record *first) {
    records in;
    FOR_EACH_REGISTER(r) {
        in.r[r] = load_row((const float *)first, CS_LANES * r);
    }
    return in;
}

CS_KERNEL void write_in_order(cs_record *first, records out) {
    FOR_EACH_REGISTER(r) {
        store_row((float *)first, CS_LANES * r, out.r[r]);
    }
}

/* Each lane takes the value of the one before it, and the first that of the earlier vector's last. */
CS_KERNEL lane3 shifted_by_one(lane3 earlier, lane3 later) {
    (void)later;
    return lane3_make(shift_in(earlier.x, later.x), shift_in(earlier.y, later.y),
                      shift_in(earlier.z, later.z));
}

CS_KERNEL lane4 load_in_order(const cs_record *first) {
    return lanes_in_order(read_in_order(first));
}

#endif
