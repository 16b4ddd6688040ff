/* Finds the nearest triangle at each sample of a tile.
 *
 * Triangles are tested against the rays through the samples, in the camera's own space (Olano and Greer's
 * homogeneous rasterisation). So one that passes behind the camera needs no cutting up, and weights are right
 * in perspective. */
#ifndef CS_RENDER_RASTER_H
#define CS_RENDER_RASTER_H

#include "render/stage.h"

enum { CS_TILE_PIXELS = 32, CS_NOTHING = -1 };

/* Pixels left..right-1 and top..bottom-1. */
typedef struct {
    int left, top, right, bottom;
} cs_pixel_box;

typedef struct {
    cs_pixel_box pixels;
    int grid;        /* samples along a pixel's side */
    float *nearness; /* 1 / depth, for each sample, row by row */
    int *triangle;   /* or CS_NOTHING */
} cs_tile;

/* The pixels that the part of a triangle in front of the camera may cover; empty if there are none. */
cs_pixel_box cs_raster_bounds(const cs_stage *stage, int triangle);

void cs_raster_clear(cs_tile *tile);

/* Where two triangles are equally near, the one drawn first stays. */
void cs_raster_draw(cs_tile *tile, const cs_stage *stage, int triangle, cs_pixel_box bounds);

/* The weights of a triangle's corners where a ray meets its plane, held within the triangle. */
cs_vec3 cs_raster_weights(const cs_stage *stage, int triangle, cs_vec3 ray);

#endif
