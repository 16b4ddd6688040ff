/* A PC2 point cache: "POINTCACHE2" and a NUL, its version, its points, two floats for its first frame and its
 * rate, its samples, and then x y z of each point of each sample. Blender ignores the two floats, and so do
 * we. */
#include "base/bytes.h"
#include "base/file.h"
#include "mesh/mesh.h"

enum { HEADER_BYTES = 32, POINT_BYTES = 12 };

cs_status cs_read_pc2(cs_arena *arena, const char *path, cs_point_cache *out, cs_error *error) {
    cs_bytes file;
    CS_TRY(cs_file_read(arena, path, &file, error));
    const uint8_t *bytes = (const uint8_t *)file.data;
    if (file.size < HEADER_BYTES || memcmp(bytes, "POINTCACHE2", 12) != 0 || cs_get_uint32(bytes + 12) != 1) {
        return cs_refuse(error, "%s: is not a PC2 point cache of version 1", path);
    }
    const uint32_t points = cs_get_uint32(bytes + 16), samples = cs_get_uint32(bytes + 28);
    if (points == 0 || points > CS_MAX_VERTICES || samples == 0 ||
        samples > (file.size - HEADER_BYTES) / POINT_BYTES / points) {
        return cs_refuse(
            error, "%s: says that it has %u samples of %u points, and is %zu bytes long; is it cut short?",
            path, samples, points, file.size);
    }
    *out = (cs_point_cache){(int)points, (int)samples, bytes + HEADER_BYTES};
    for (size_t i = 0; i < (size_t)3 * points * samples; i++) {
        if (!isfinite(cs_get_float(out->floats + 4 * i))) {
            return cs_refuse(error, "%s: point %zu of sample %zu is not finite", path, i / 3 % points,
                             i / 3 / points);
        }
    }
    return CS_OK;
}

void cs_pc2_sample(const cs_point_cache *cache, int sample, cs_vec3 *points) {
    const uint8_t *at = cache->floats + (size_t)sample * (size_t)cache->point_count * POINT_BYTES;
    for (int i = 0; i < cache->point_count; i++, at += POINT_BYTES) {
        points[i] = (cs_vec3){cs_get_float(at), cs_get_float(at + 4), cs_get_float(at + 8)};
    }
}
