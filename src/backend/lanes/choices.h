/* Choosing lanes by several tests in a row, and listing those that are left. */
#ifndef CS_BACKEND_LANES_CHOICES_H
#define CS_BACKEND_LANES_CHOICES_H

#include "backend/lanes/access.h"

#if CS_LANES == 1
typedef uint32_t lane_word;
#else
typedef uint32_t lane_word __attribute__((vector_size(4 * CS_LANES)));
#endif

CS_KERNEL lane_word load_words(const void *first) {
    lane_word words;
    memcpy(&words, first, sizeof words);
    return words;
}

#if CS_LANES == 16

typedef __mmask16 choice;
#define EVERY_LANE 0xFFFF
#define unless_less(chosen, a, b) _mm512_mask_cmp_ps_mask((chosen), (a), (b), _CMP_NLT_UQ)
#define unless_equal(chosen, a, b) _mm512_mask_cmp_ps_mask((chosen), (a), (b), _CMP_NEQ_UQ)
#define unless_disjoint(chosen, a, b) _mm512_mask_test_epi32_mask((chosen), (__m512i)(a), (__m512i)(b))
#define chosen_bits(chosen) ((unsigned)(chosen))

#else

typedef lane_word choice;
#define EVERY_LANE (~(choice){0})
#define unless_less(chosen, a, b) ((chosen) & ((choice)((a) < (b)) ^ EVERY_LANE))
#define unless_equal(chosen, a, b) ((chosen) & ((choice)((a) == (b)) ^ EVERY_LANE))
#define unless_disjoint(chosen, a, b) ((chosen) & ((choice)(((a) & (b)) == 0) ^ EVERY_LANE))
#if CS_LANES == 1
#define chosen_bits(chosen) ((chosen)&1)
#else
#define chosen_bits(chosen) lane_mask_bits((lane_mask)(chosen))
#endif

#endif

/* A bit for each of the first so many lanes of a batch, which may be more than there are, or negative. */
CS_KERNEL unsigned first_lanes(int count) {
    return (1U << cs_min_int(cs_max_int(count, 0), CS_BATCH)) - 1;
}

/* For each byte: how many of its bits are set, and their places, a byte each. A loop over the bits would end
 * on a guess. */
#define PLACE_OF(bits, k) ((uint64_t)((bits) >> (k)&1) * (k) << 8 * __builtin_popcount((bits) % (1 << (k))))
#define PLACES_OF(bits)                                                                                      \
    (PLACE_OF(bits, 1) | PLACE_OF(bits, 2) | PLACE_OF(bits, 3) | PLACE_OF(bits, 4) | PLACE_OF(bits, 5) |     \
     PLACE_OF(bits, 6) | PLACE_OF(bits, 7))
#define FOR_4(f, first) f(first), f((first) + 1), f((first) + 2), f((first) + 3)
#define FOR_16(f, first) FOR_4(f, first), FOR_4(f, (first) + 4), FOR_4(f, (first) + 8), FOR_4(f, (first) + 12)
#define FOR_64(f, first)                                                                                     \
    FOR_16(f, first), FOR_16(f, (first) + 16), FOR_16(f, (first) + 32), FOR_16(f, (first) + 48)
#define FOR_EACH_BYTE(f) FOR_64(f, 0), FOR_64(f, 64), FOR_64(f, 128), FOR_64(f, 192)
static const uint8_t BIT_COUNTS[256] = {FOR_EACH_BYTE(__builtin_popcount)};
static const uint64_t BIT_PLACES[256] = {FOR_EACH_BYTE(PLACES_OF)};

CS_KERNEL int count_chosen(unsigned bits) {
    return BIT_COUNTS[bits & 255] + BIT_COUNTS[bits >> 8];
}

/* Lists the chosen of `width` lanes, which are numbered from `first`. It may write a whole batch. */
CS_KERNEL void list_chosen(uint8_t *list, unsigned bits, int first, int width) {
    UNROLLED for (int at = 0; at < width; at += 8) {
        const uint64_t numbers = BIT_PLACES[bits >> at & 255] + (uint64_t)(first + at) * 0x0101010101010101U;
        memcpy(list, &numbers, sizeof numbers);
        list += BIT_COUNTS[bits >> at & 255];
    }
}

#endif
