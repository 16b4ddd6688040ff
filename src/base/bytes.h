/* Little-endian numbers in files and hashes. A put returns the byte after what it wrote. */
#ifndef CS_BASE_BYTES_H
#define CS_BASE_BYTES_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint8_t *cs_put_uint32(uint8_t *at, uint32_t value) {
    value = htole32(value);
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

/* Adding zero turns -0 into 0: the sign of a zero is no part of a result. */
static inline uint8_t *cs_put_float(uint8_t *at, float value) {
    uint32_t bits;
    value += 0.0f;
    memcpy(&bits, &value, sizeof bits);
    return cs_put_uint32(at, bits);
}

static inline uint32_t cs_get_uint32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

static inline float cs_get_float(const uint8_t *at) {
    const uint32_t bits = cs_get_uint32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
