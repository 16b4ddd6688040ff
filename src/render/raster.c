#include "render/raster.h"

static double near_plane(const cs_stage *stage) {
    return 1e-4 * stage->focus_distance;
}

static cs_vec3 corner_of(const cs_stage *stage, int triangle, int corner) {
    return stage->vertices.items[stage->triangles.items[triangle].corners[corner % 3]].position;
}

static cs_vec3 projected(const cs_camera *camera, cs_vec3 p) {
    return (cs_vec3){camera->width / 2 + camera->focal_length * p.x / p.z,
                     camera->height / 2 - camera->focal_length * p.y / p.z, 0};
}

cs_pixel_box cs_raster_bounds(const cs_stage *stage, int triangle) {
    const cs_camera *camera = &stage->camera;
    const double near = near_plane(stage);
    cs_box box = cs_box_empty();
    for (int k = 0; k < 3; k++) {
        const cs_vec3 p = corner_of(stage, triangle, k), next = corner_of(stage, triangle, k + 1);
        if (p.z >= near) {
            box = cs_box_include(box, projected(camera, p));
        }
        if ((p.z >= near) != (next.z >= near)) {
            const cs_vec3 cut = cs_lerp(p, next, (near - p.z) / (next.z - p.z));
            box = cs_box_include(box, projected(camera, (cs_vec3){cut.x, cut.y, near}));
        }
    }
    return (cs_pixel_box){
        (int)cs_clamp(box.min.x, 0, camera->width), (int)cs_clamp(box.min.y, 0, camera->height),
        (int)cs_clamp(box.max.x + 1, 0, camera->width), (int)cs_clamp(box.max.y + 1, 0, camera->height)};
}

void cs_raster_clear(cs_tile *tile) {
    const int side = CS_TILE_PIXELS * tile->grid;
    for (int i = 0; i < side * side; i++) {
        tile->nearness[i] = 0;
        tile->triangle[i] = CS_NOTHING;
    }
}

/* The normals of the planes through the eye and each edge, turned inwards. A ray's dot product with one is in
 * proportion to the opposite corner's weight, and the three sum to `volume` over the depth. Two triangles get
 * exactly opposite values on the edge that they share, so no sample falls between them. */
typedef struct {
    cs_vec3 edges[3];
    double volume;
} edge_planes;

static edge_planes planes_of(const cs_stage *stage, int triangle) {
    edge_planes planes;
    for (int k = 0; k < 3; k++) {
        planes.edges[k] = cs_cross(corner_of(stage, triangle, k + 1), corner_of(stage, triangle, k + 2));
    }
    planes.volume = cs_dot(planes.edges[0], corner_of(stage, triangle, 0));
    if (planes.volume < 0) {
        planes = (edge_planes){
            {cs_scale(planes.edges[0], -1), cs_scale(planes.edges[1], -1), cs_scale(planes.edges[2], -1)},
            -planes.volume};
    }
    return planes;
}

void cs_raster_draw(cs_tile *tile, const cs_stage *stage, int triangle, cs_pixel_box bounds) {
    /* A flat facet of cloth cuts a little into a round solid. Drawing solids this much further away hides
     * that. */
    const double solid_setback = 1.003;
    const edge_planes planes = planes_of(stage, triangle);
    if (!(planes.volume > 0)) {
        return;
    }
    const bool is_solid = stage->finishes.items[stage->triangles.items[triangle].finish].is_solid;
    const double to_nearness = 1 / (planes.volume * (is_solid ? solid_setback : 1)),
                 nearest = 1 / near_plane(stage);
    const cs_pixel_box own = tile->pixels;
    const int grid = tile->grid;
    const int left = (cs_max_int(bounds.left, own.left) - own.left) * grid,
              right = (cs_min_int(bounds.right, own.right) - own.left) * grid;
    const int top = (cs_max_int(bounds.top, own.top) - own.top) * grid,
              bottom = (cs_min_int(bounds.bottom, own.bottom) - own.top) * grid;
    const cs_vec3 first = cs_view_ray(&stage->camera, own.left + 0.5 / grid, own.top + 0.5 / grid);
    const double pitch = 1 / (grid * stage->camera.focal_length);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const cs_vec3 ray = {first.x + x * pitch, first.y - y * pitch, 1};
            const double a = cs_dot(planes.edges[0], ray), b = cs_dot(planes.edges[1], ray),
                         c = cs_dot(planes.edges[2], ray);
            const double nearness = (a + b + c) * to_nearness;
            const int sample = y * CS_TILE_PIXELS * grid + x;
            if (a >= 0 && b >= 0 && c >= 0 && nearness <= nearest &&
                (float)nearness > tile->nearness[sample]) {
                tile->nearness[sample] = (float)nearness;
                tile->triangle[sample] = triangle;
            }
        }
    }
}

cs_vec3 cs_raster_weights(const cs_stage *stage, int triangle, cs_vec3 ray) {
    const edge_planes planes = planes_of(stage, triangle);
    const cs_vec3 weights = {cs_max(cs_dot(planes.edges[0], ray), 0), cs_max(cs_dot(planes.edges[1], ray), 0),
                             cs_max(cs_dot(planes.edges[2], ray), 0)};
    const double sum = weights.x + weights.y + weights.z;
    return sum > 0 ? cs_scale(weights, 1 / sum) : (cs_vec3){1, 0, 0};
}
