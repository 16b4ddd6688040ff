/* Sorts triangles into tiles, and draws the tiles on all threads. */
#include "render/renderer.h"

#include "base/pool.h"
#include "render/color.h"
#include "render/raster.h"
#include "render/shading.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef CS_LIST(int) bin;

struct cs_renderer {
    cs_arena arena;
    const cs_description *scene;
    cs_pool *pool;
    cs_stage stage;
    cs_image image;
    int tiles_across, tile_count;
    bin *bins;            /* of each tile, its triangles in rising order */
    cs_pixel_box *bounds; /* of each triangle */
    cs_tile *tiles;       /* one for each worker to draw in */
    atomic_int next_tile;
    cs_srgb_encoder encoder;
};

static bool allocate(cs_renderer *r) {
    const int grid = (int)ceil(sqrt(r->scene->render.samples)), side = CS_TILE_PIXELS * grid;
    r->image.pixels = cs_new(&r->arena, uint8_t, (ptrdiff_t)3 * r->image.width * r->image.height);
    r->bins = cs_new(&r->arena, bin, r->tile_count);
    r->tiles = cs_new(&r->arena, cs_tile, cs_pool_size(r->pool));
    for (int i = 0; r->tiles && i < cs_pool_size(r->pool); i++) {
        r->tiles[i] = (cs_tile){.grid = grid,
                                .nearness = cs_new(&r->arena, float, side *side),
                                .triangle = cs_new(&r->arena, int, side *side)};
    }
    return !r->arena.failed;
}

cs_status cs_renderer_create(const cs_description *scene, const cs_figure *figures, int threads,
                             cs_renderer **out, cs_error *error) {
    enum { TILES_WORTH_A_THREAD = 16 };
    *out = NULL;
    cs_renderer *r = calloc(1, sizeof *r);
    if (!r) {
        return cs_out_of_memory(error);
    }
    r->scene = scene;
    r->stage = (cs_stage){.arena = &r->arena, .figures = figures};
    r->image = (cs_image){.width = scene->render.size[0], .height = scene->render.size[1]};
    r->tiles_across = (r->image.width + CS_TILE_PIXELS - 1) / CS_TILE_PIXELS;
    r->tile_count = r->tiles_across * ((r->image.height + CS_TILE_PIXELS - 1) / CS_TILE_PIXELS);
    cs_srgb_encoder_fill(&r->encoder);
    cs_status status = cs_pool_create(threads, r->tile_count / TILES_WORTH_A_THREAD, &r->pool, error);
    if (status == CS_OK && !allocate(r)) {
        status = cs_out_of_memory(error);
    }
    if (status != CS_OK) {
        cs_renderer_destroy(r);
        return status;
    }
    *out = r;
    return CS_OK;
}

static bool sort_into_bins(cs_renderer *r) {
    for (int i = 0; i < r->tile_count; i++) {
        r->bins[i].count = 0;
    }
    if (!cs_reserve(&r->arena, r->bounds, r->stage.triangles.count)) {
        return false;
    }
    for (int t = 0; t < r->stage.triangles.count; t++) {
        const cs_pixel_box box = r->bounds[t] = cs_raster_bounds(&r->stage, t);
        for (int row = box.top / CS_TILE_PIXELS; box.left < box.right && row * CS_TILE_PIXELS < box.bottom;
             row++) {
            for (int column = box.left / CS_TILE_PIXELS; column * CS_TILE_PIXELS < box.right; column++) {
                bin *list = &r->bins[row * r->tiles_across + column];
                if (!cs_reserve(&r->arena, list->items, list->count + 1)) {
                    return false;
                }
                list->items[list->count++] = t;
            }
        }
    }
    return true;
}

/* The mean of a pixel's samples. A triangle is shaded at the pixel's centre, once for a row of samples that
 * see it. */
static cs_vec3 resolve_pixel(const cs_stage *stage, const cs_tile *tile, int x, int y) {
    const cs_vec3 ray = cs_view_ray(&stage->camera, x + 0.5, y + 0.5);
    const cs_backdrop backdrop = cs_shade_backdrop(stage, ray);
    const int grid = tile->grid, stride = CS_TILE_PIXELS * grid;
    const int first = (y - tile->pixels.top) * grid * stride + (x - tile->pixels.left) * grid;
    cs_vec3 sum = {0, 0, 0}, light = backdrop.light;
    int shaded = CS_NOTHING;
    for (int row = 0; row < grid; row++) {
        for (int sample = first + row * stride; sample < first + row * stride + grid; sample++) {
            const int seen = tile->nearness[sample] > backdrop.nearness ? tile->triangle[sample] : CS_NOTHING;
            if (seen != shaded) {
                light = seen == CS_NOTHING ? backdrop.light : cs_shade_triangle(stage, seen, ray);
                shaded = seen;
            }
            sum = cs_add(sum, light);
        }
    }
    return cs_scale(sum, 1.0 / (grid * grid));
}

static void draw_tile(const cs_renderer *r, cs_tile *tile, int index) {
    const int left = index % r->tiles_across * CS_TILE_PIXELS, top = index / r->tiles_across * CS_TILE_PIXELS;
    tile->pixels = (cs_pixel_box){left, top, cs_min_int(left + CS_TILE_PIXELS, r->image.width),
                                  cs_min_int(top + CS_TILE_PIXELS, r->image.height)};
    cs_raster_clear(tile);
    for (int i = 0; i < r->bins[index].count; i++) {
        cs_raster_draw(tile, &r->stage, r->bins[index].items[i], r->bounds[r->bins[index].items[i]]);
    }
    for (int y = top; y < tile->pixels.bottom; y++) {
        uint8_t *pixel = &r->image.pixels[3 * ((ptrdiff_t)y * r->image.width + left)];
        for (int x = left; x < tile->pixels.right; x++) {
            const cs_vec3 light = resolve_pixel(&r->stage, tile, x, y);
            *pixel++ = cs_srgb_encode(&r->encoder, light.x);
            *pixel++ = cs_srgb_encode(&r->encoder, light.y);
            *pixel++ = cs_srgb_encode(&r->encoder, light.z);
        }
    }
}

static void draw_tiles(void *renderer, int worker) {
    cs_renderer *r = renderer;
    cs_tile tile = r->tiles[worker];
    for (int index; (index = atomic_fetch_add(&r->next_tile, 1)) < r->tile_count;) {
        draw_tile(r, &tile, index);
    }
}

cs_status cs_renderer_draw(cs_renderer *r, const cs_frame *frame, cs_image *out, cs_error *error) {
    if (!cs_stage_set(&r->stage, r->scene, frame) || !sort_into_bins(r)) {
        return cs_out_of_memory(error);
    }
    atomic_store(&r->next_tile, 0);
    cs_pool_run(r->pool, draw_tiles, r);
    *out = r->image;
    return CS_OK;
}

void cs_renderer_destroy(cs_renderer *r) {
    if (r) {
        cs_pool_destroy(r->pool);
        cs_arena_release(&r->arena);
        free(r);
    }
}
