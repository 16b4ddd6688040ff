/* Numbers as text, where printf would cost more than the solver. Each returns the byte after what it wrote.
 */
#ifndef CS_OUTPUT_DECIMAL_H
#define CS_OUTPUT_DECIMAL_H

#include "base/vector.h"

#include <stdint.h>
#include <string.h>

enum { CS_LONGEST_DECIMAL = 24 };

static inline char *cs_put_digits(char *at, uint64_t value, int at_least) {
    int count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        count++;
    }
    count = cs_max_int(count, at_least);
    for (int i = count - 1; i >= 0; i--, value /= 10) {
        at[i] = (char)('0' + value % 10);
    }
    return at + count;
}

/* Below 10^7, without its trailing zeros. In fixed point, each product by ten brings one more digit over the
 * point. */
static inline char *cs_put_fraction(char *at, uint64_t value) {
    const int point = 56;
    uint64_t rest = value * (((uint64_t)1 << point) / 10000000 + 1);
    int length = 0;
#pragma GCC unroll 7
    for (int i = 0; i < 7; i++) {
        rest = (rest & (((uint64_t)1 << point) - 1)) * 10;
        at[i] = (char)('0' + (rest >> point));
        length = rest >> point ? i + 1 : length;
    }
    return at + length;
}

/* To seven places without trailing zeros, and held within 1e12. */
static inline char *cs_put_decimal(char *at, double value) {
    const uint64_t unit = 10000000, scaled = (uint64_t)(cs_clamp(fabs(value), 0, 1e12) * (double)unit + 0.5);
    if (value < 0 && scaled > 0) {
        *at++ = '-';
    }
    at = cs_put_digits(at, scaled / unit, 1);
    if (scaled % unit > 0) {
        *at++ = '.';
        at = cs_put_fraction(at, scaled % unit);
    }
    return at;
}

#endif
