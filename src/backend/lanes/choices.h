/* Choosing lanes by several tests in a row, and listing the values of those that are left. */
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

/* Lists the chosen of a batch of values, each plus `added`, and counts them. It may write a whole batch. */
CS_KERNEL int list_chosen(void *list, unsigned bits, const void *values, uint32_t added) {
    _mm512_storeu_si512(list,
                        _mm512_maskz_compress_epi32((choice)bits, (__m512i)(load_words(values) + added)));
    return __builtin_popcount(bits);
}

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

CS_KERNEL int list_chosen(void *list, unsigned bits, const void *values, uint32_t added) {
    int count = 0;
    for (; bits; bits &= bits - 1) {
        uint32_t value;
        memcpy(&value, (const char *)values + sizeof value * (size_t)__builtin_ctz(bits), sizeof value);
        value += added;
        memcpy((char *)list + sizeof value * (size_t)count++, &value, sizeof value);
    }
    return count;
}

#endif

/* A bit for each of the first so many lanes of a batch, which may be more than there are. */
CS_KERNEL unsigned first_lanes(int count) {
    return (1U << cs_min_int(count, CS_BATCH)) - 1;
}

#endif
