#include "render/mipmap.h"

#include "render/color.h"

static void fill_first_level(const cs_image *image, cs_vec3 under, const cs_mipmap_level *level) {
    const int bytes = image->is_deep ? 2 : 1;
    const cs_vec3 ground = cs_color_to_linear(under);
    double light[256];
    for (int i = 0; i < 256; i++) {
        light[i] = cs_color_to_linear((cs_vec3){i / 255.0, 0, 0}).x;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)image->width * image->height; i++) {
        const uint8_t *pixel = &image->pixels[4 * i * bytes];
        const double alpha = pixel[3 * bytes] / 255.0;
        for (int k = 0; k < 3; k++) {
            level->texels[i][k] =
                (uint16_t)(65535 * (alpha * light[pixel[k * bytes]] + (1 - alpha) * cs_axis(ground, k)));
        }
    }
}

static const uint16_t *texel_at(const cs_mipmap_level *level, int x, int y) {
    return level->texels[(ptrdiff_t)cs_min_int(y, level->height - 1) * level->width +
                         cs_min_int(x, level->width - 1)];
}

static void halve(const cs_mipmap_level *from, const cs_mipmap_level *to) {
    for (int i = 0; i < to->width * to->height; i++) {
        const int x = 2 * (i % to->width), y = 2 * (i / to->width);
        for (int k = 0; k < 3; k++) {
            to->texels[i][k] =
                (uint16_t)((texel_at(from, x, y)[k] + texel_at(from, x + 1, y)[k] +
                            texel_at(from, x, y + 1)[k] + texel_at(from, x + 1, y + 1)[k] + 2) /
                           4);
        }
    }
}

bool cs_mipmap_build(cs_arena *arena, const cs_image *image, cs_vec3 under, cs_mipmap *out) {
    *out = (cs_mipmap){0};
    for (int width = image->width, height = image->height;;
         width = (width + 1) / 2, height = (height + 1) / 2) {
        cs_mipmap_level *level = &out->levels[out->level_count++];
        *level = (cs_mipmap_level){
            width, height, cs_arena_allocate(arena, (ptrdiff_t)width * height, sizeof *level->texels)};
        if (!level->texels) {
            return false;
        }
        if (out->level_count == 1) {
            fill_first_level(image, under, level);
        } else {
            halve(level - 1, level);
        }
        if (width * height == 1) {
            return true;
        }
    }
}

/* Bilinear. It stops at the border, so that one side's colour does not bleed onto the other's hem. */
static cs_vec3 sample_level(const cs_mipmap_level *level, double right, double down) {
    const double x = cs_clamp(right * level->width - 0.5, 0, level->width),
                 y = cs_clamp(down * level->height - 0.5, 0, level->height);
    const int left = (int)x, top = (int)y;
    cs_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 4; k++) {
        const uint16_t *texel = texel_at(level, left + k % 2, top + k / 2);
        const double weight = (k % 2 ? x - left : 1 - (x - left)) * (k / 2 ? y - top : 1 - (y - top));
        sum = cs_add_scaled(sum, (cs_vec3){texel[0], texel[1], texel[2]}, weight / 65535);
    }
    return sum;
}

static double wrapped(double coordinate) {
    return coordinate > -1e-6 && coordinate < 1 + 1e-6 ? coordinate : coordinate - floor(coordinate);
}

cs_vec3 cs_mipmap_sample(const cs_mipmap *mipmap, double u, double v, double area) {
    double texels = cs_max(sqrt(area * mipmap->levels[0].width * mipmap->levels[0].height), 1);
    int level = 0;
    for (; texels >= 2 && level + 1 < mipmap->level_count; level++) {
        texels /= 2;
    }
    const double right = wrapped(u), down = 1 - wrapped(v);
    const cs_vec3 finer = sample_level(&mipmap->levels[level], right, down);
    return texels > 1 && level + 1 < mipmap->level_count
               ? cs_lerp(finer, sample_level(&mipmap->levels[level + 1], right, down), texels - 1)
               : finer;
}
