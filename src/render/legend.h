#ifndef CS_RENDER_LEGEND_H
#define CS_RENDER_LEGEND_H

#include "base/picture.h"
#include "render/color.h"

/* Draws the `strain` view's scale, in per cent, in the picture's bottom left corner if there is room. */
void cs_draw_legend(const cs_image *image, const cs_srgb_encoder *encoder, double max_strain);

#endif
