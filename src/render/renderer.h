/* Draws frames in software. It sees a frame and the scene's description, never the solver, and gives the same
 * pixels on any thread count and processor. */
#ifndef CS_RENDER_RENDERER_H
#define CS_RENDER_RENDERER_H

#include "scene/figure.h"

typedef struct cs_renderer cs_renderer;

/* Rows from the top, three sRGB bytes a pixel. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} cs_image;

/* The scene must have its camera filled in. It and its figures must outlive the renderer. */
cs_status cs_renderer_create(const cs_description *scene, const cs_figure *figures, int threads,
                             cs_renderer **out, cs_error *error);

/* The image belongs to the renderer, and the next call overwrites it. */
cs_status cs_renderer_draw(cs_renderer *renderer, const cs_frame *frame, cs_image *out, cs_error *error);

void cs_renderer_destroy(cs_renderer *renderer);

#endif
