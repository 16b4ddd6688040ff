/* PNG and animated PNG, by their pixels, since versions of zlib compress differently. */
#include "base/picture.h"
#include "compare/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cs_bytes file, header;
    CS_LIST(cs_png_chunk) controls; /* one for each frame of an animation */
} film;

static cs_status open_film(cs_arena *scratch, const char *path, film *out, cs_error *error) {
    CS_TRY(cs_file_read(scratch, path, &out->file, error));
    cs_png_chunk chunk = {0};
    while (cs_png_next_chunk(out->file, &chunk)) {
        out->header = out->header.data ? out->header : chunk.content;
        if (strcmp(chunk.type, "fcTL") == 0) {
            cs_append(scratch, out->controls, chunk);
        }
    }
    return strcmp(chunk.type, "IEND") == 0 ? CS_OK : cs_refuse(error, "%s: not a whole PNG", path);
}

/* A later frame is made into a PNG of its own. */
static cs_status decode_frame(cs_arena *arena, const film *f, int frame, cs_image *out, cs_error *error) {
    if (frame == 0) {
        return cs_png_decode(arena, f->file, out, error);
    }
    cs_buffer still = {.arena = arena};
    cs_buffer_add(&still, CS_PNG_SIGNATURE, strlen(CS_PNG_SIGNATURE));
    cs_png_add_chunk(&still, "IHDR", NULL, 0, f->header);
    for (cs_png_chunk chunk = f->controls.items[frame];
         cs_png_next_chunk(f->file, &chunk) && strcmp(chunk.type, "fdAT") == 0 && chunk.content.size >= 4;) {
        cs_png_add_chunk(&still, "IDAT", NULL, 0, (cs_bytes){chunk.content.data + 4, chunk.content.size - 4});
    }
    cs_png_add_chunk(&still, "IEND", NULL, 0, (cs_bytes){"", 0});
    return arena->failed ? cs_out_of_memory(error)
                         : cs_png_decode(arena, (cs_bytes){still.data, still.size}, out, error);
}

static int channel_at(const cs_image *image, ptrdiff_t index) {
    return image->is_deep ? image->pixels[2 * index] << 8 | image->pixels[2 * index + 1]
                          : image->pixels[index];
}

static void compare_images(cs_comparison *c, const cs_image *a, const cs_image *b) {
    if (a->width != b->width || a->height != b->height || a->is_deep != b->is_deep) {
        cs_differ(c, "%d x %d pixels of %d bits, against %d x %d of %d", a->width, a->height, 8 << a->is_deep,
                  b->width, b->height, 8 << b->is_deep);
        return;
    }
    int worst = 0;
    ptrdiff_t pixel = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)4 * a->width * a->height; i++) {
        const int apart = abs(channel_at(a, i) - channel_at(b, i));
        pixel = apart > worst ? i / 4 : pixel;
        worst = cs_max_int(apart, worst);
    }
    if (worst > cs_max_int(c->options.pixel_tolerance, 0)) {
        cs_differ(c, "up to %d of %d apart, at pixel [%td, %td]", worst, a->is_deep ? UINT16_MAX : UINT8_MAX,
                  pixel % a->width, pixel / a->width);
    }
}

static void compare_frames(cs_comparison *c, const film films[2], int frame) {
    cs_arena arena = {0};
    cs_image images[2];
    for (int side = 0; side < 2; side++) {
        const cs_status status = decode_frame(&arena, &films[side], frame, &images[side], &c->how);
        cs_note_reading(c, status);
        if (status != CS_OK) {
            cs_error_prefix(&c->how, "%s", c->paths[side]);
        }
    }
    if (c->same) {
        compare_images(c, &images[0], &images[1]);
    }
    cs_arena_release(&arena);
    if (films[0].controls.count > 0) {
        const cs_bytes a = films[0].controls.items[frame].content, b = films[1].controls.items[frame].content;
        if (c->same && (a.size != b.size || a.size < 4 ||
                        memcmp(a.data + 4, b.data + 4, a.size - 4) != 0)) { /* after its number */
            cs_differ(c, "it is shown for another time");
        }
        if (!c->same) {
            cs_error_prefix(&c->how, "sample %d", frame);
        }
    }
}

void cs_compare_pictures(cs_comparison *c) {
    film films[2] = {0};
    for (int side = 0; side < 2; side++) {
        cs_note_reading(c, open_film(c->scratch, c->paths[side], &films[side], &c->how));
    }
    if (c->same && films[0].controls.count != films[1].controls.count) {
        cs_differ(c, "%d samples, against %d", films[0].controls.count, films[1].controls.count);
    }
    for (int frame = 0; c->same && frame < cs_max_int(films[0].controls.count, 1); frame++) {
        compare_frames(c, films, frame);
    }
}
