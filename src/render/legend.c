#include "render/legend.h"

#include "render/shading.h"

#include <stdio.h>
#include <string.h>

/* In dots, each of which is a square of pixels. */
enum { WIDTH = 100, HEIGHT = 18, MARGIN = 3, GLYPH_ADVANCE = 4 };

typedef struct {
    const cs_image *image;
    int dot, top; /* pixels */
} panel;

static void paint(panel p, int x, int y, const uint8_t color[4]) {
    for (int i = 0; i < p.dot * p.dot; i++) {
        const ptrdiff_t row = p.top + y * p.dot + i / p.dot, column = (MARGIN + x) * p.dot + i % p.dot;
        memcpy(&p.image->pixels[(row * p.image->width + column) * p.image->channels], color,
               (size_t)p.image->channels);
    }
}

/* A glyph is five rows of three dots, an octal digit a row. */
static void write_label(panel p, int x, const char *text) {
    static const char letters[] = "0123456789.%";
    static const int glyphs[] = {075557, 026227, 071747, 071717, 055711, 074717,
                                 074757, 071122, 075757, 075717, 000002, 051245};
    for (; *text; text++, x += GLYPH_ADVANCE) {
        for (int dot = 0; dot < 15; dot++) {
            if (glyphs[strchr(letters, *text) - letters] >> (14 - dot) & 1) {
                paint(p, x + dot % 3, 11 + dot / 3, (const uint8_t[]){30, 30, 30, 255});
            }
        }
    }
}

void cs_draw_legend(const cs_image *image, const cs_srgb_encoder *encoder, double max_strain) {
    const int dot = cs_max_int(cs_min_int(image->height / 220, image->width / 300), 1);
    const panel p = {image, dot, image->height - (HEIGHT + MARGIN) * dot};
    if (p.top < HEIGHT || image->width < (WIDTH + 2 * MARGIN) * dot) {
        return;
    }
    for (int x = 0; x < WIDTH; x++) {
        const cs_vec3 light = cs_strain_color((double)(x - MARGIN) / (WIDTH - 2 * MARGIN - 1));
        const uint8_t color[] = {cs_srgb_encode(encoder, light.x), cs_srgb_encode(encoder, light.y),
                                 cs_srgb_encode(encoder, light.z), 255};
        for (int y = 0; y < HEIGHT; y++) {
            const bool is_bar = x >= MARGIN && x < WIDTH - MARGIN && y >= MARGIN && y < 9;
            paint(p, x, y, is_bar ? color : (const uint8_t[]){250, 250, 250, 255});
        }
    }
    for (int half = 0; half <= 2; half++) {
        char label[16];
        const double percent = 50 * half * max_strain;
        snprintf(label, sizeof label, percent < 1000 ? "%.3g%%" : "%.0f%%", percent);
        write_label(p, MARGIN + half * (WIDTH - 2 * MARGIN + 1 - GLYPH_ADVANCE * (int)strlen(label)) / 2,
                    label);
    }
}
