/* PNG, through libpng's simplified interface, which keeps its longjmp to itself. */
#include "output/formats.h"

#include <png.h>

cs_status cs_encode_png(const cs_frame_view *view, cs_buffer *out, cs_error *error) {
    /* The default compression takes four times as long as drawing the picture. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)view->picture.width,
                       .height = (png_uint_32)view->picture.height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *at = cs_buffer_room(out, size);
    if (!at) {
        return cs_out_of_memory(error);
    }
    if (!png_image_write_to_memory(&image, at, &size, 0, view->picture.pixels, 0, NULL)) {
        return cs_fail(error, CS_OUT_OF_MEMORY, "cannot encode a PNG: %s", image.message);
    }
    out->size += size;
    return CS_OK;
}
