/* SplitMix64 (Steele, Lea and Flood, 2014): the same numbers on every platform. */
#ifndef CS_BASE_RANDOM_H
#define CS_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} cs_random;

static inline uint64_t cs_random_bits(cs_random *random) {
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* Each user of a seed takes its own stream, so that adding one leaves the others' numbers alone. */
static inline cs_random cs_random_start(int seed, int stream) {
    cs_random random = {(uint64_t)(uint32_t)seed << 32 | (uint32_t)stream};
    return (cs_random){cs_random_bits(&random)};
}

/* From 0 up to, but not including, 1. */
static inline double cs_random_fraction(cs_random *random) {
    return (double)(cs_random_bits(random) >> 11) * 0x1p-53;
}

#endif
