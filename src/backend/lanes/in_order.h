/* Loads and stores of CS_LANES consecutive records, with lane l for record l. A run's lanes are in another
 * order, which is quicker to make, but does not shift by one node when its address does. */
#ifndef CS_BACKEND_LANES_IN_ORDER_H
#define CS_BACKEND_LANES_IN_ORDER_H

#include "backend/lanes/access.h"

#if CS_LANES == 16

#define low_halves(a, b) _mm512_shuffle_f32x4((a), (b), 0x44)
#define high_halves(a, b) _mm512_shuffle_f32x4((a), (b), 0xEE)
#define pick(a, b, indices) _mm512_permutex2var_ps((a), (__m512i)(indices), (b))

CS_KERNEL records read_in_order(const cs_record *first) {
    return read_run(first, 0);
}

CS_KERNEL void write_in_order(cs_record *first, records out) {
    write_run(first, 0, out);
}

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

#else

#define lanes_in_order lanes_from
#define records_in_order records_from

CS_KERNEL records read_in_order(const cs_record *first) {
    static const int counting[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return gather_records(first, counting);
}

CS_KERNEL void write_in_order(cs_record *first, records out) {
#if CS_LANES == 1
    write_run(first, 0, out);
#else
    UNROLLED for (int q = 0; q < CS_LANES / 4; q++) {
        FOR_EACH_REGISTER(r) {
            const quad record = quad_of(out.r[r], q);
            memcpy(&first[4 * q + r], &record, sizeof record);
        }
    }
#endif
}

#endif

CS_KERNEL lane4 load_in_order(const cs_record *first) {
    return lanes_in_order(read_in_order(first));
}

#endif
