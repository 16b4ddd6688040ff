/* A texture in linear light, at every halving of its size, so that it does not shimmer in the distance. */
#ifndef CS_RENDER_MIPMAP_H
#define CS_RENDER_MIPMAP_H

#include "base/picture.h"
#include "base/vector.h"

typedef struct {
    int width, height;
    uint16_t (*texels)[3];
} cs_mipmap_level;

typedef struct {
    int level_count;
    cs_mipmap_level levels[16];
} cs_mipmap;

/* Lays an RGBA image over an sRGB colour. False when out of memory. */
bool cs_mipmap_build(cs_arena *arena, const cs_image *image, cs_vec3 under, cs_mipmap *out);

/* The mean over a pixel that covers `area` of the unit square. v is up, and the texture repeats. */
cs_vec3 cs_mipmap_sample(const cs_mipmap *mipmap, double u, double v, double area);

#endif
