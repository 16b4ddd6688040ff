#include "render/ground.h"

#include "render/raster.h"

static void survey_row(void *context, int row, int worker) {
    (void)worker;
    const cs_ground *ground = context;
    const cs_stage *stage = ground->shadows->stage;
    for (int column = 0; column < ground->columns; column++) {
        const cs_vec3 ray = cs_view_ray(&stage->camera, column * ground->pitch, row * ground->pitch);
        double nearest = INFINITY, seen = 1;
        for (int i = 0; i < stage->planes.count; i++) {
            const cs_vec3 point = cs_raster_hit(stage, cs_plane_seen(i), ray).position;
            if (point.z > 0 && point.z < nearest) {
                nearest = point.z;
                seen = cs_sky_seen(ground->shadows, point, stage->planes.items[i].normal);
            }
        }
        ground->seen[row * ground->columns + column] = (float)seen;
    }
}

/* Along rows, into columns. */
static void blur_and_turn(const float *from, float *to, int columns, int rows) {
    for (int row = 0; row < rows; row++) {
        const float *line = &from[row * columns];
        for (int x = 0; x < columns; x++) {
            to[x * rows + row] =
                (line[cs_max_int(x - 1, 0)] + line[x] + line[cs_min_int(x + 1, columns - 1)]) / 3;
        }
    }
}

bool cs_ground_survey(cs_ground *ground, const cs_shadows *shadows, cs_pool *pool) {
    const cs_stage *stage = shadows->stage;
    ground->shadows = shadows;
    ground->pitch = 1 + (int)((stage->camera.width + stage->camera.height) / 400);
    ground->columns = (int)stage->camera.width / ground->pitch + 2;
    ground->rows = (int)stage->camera.height / ground->pitch + 2;
    if (!cs_reserve(stage->arena, ground->seen, ground->columns * ground->rows) ||
        !cs_reserve(stage->arena, ground->spare, ground->columns * ground->rows)) {
        return false;
    }
    cs_pool_share(pool, ground->rows, survey_row, ground);
    for (int pass = 0; pass < 4; pass++) {
        blur_and_turn(ground->seen, ground->spare, ground->columns, ground->rows);
        blur_and_turn(ground->spare, ground->seen, ground->rows, ground->columns);
    }
    return true;
}

double cs_ground_sky_seen(const cs_ground *ground, double x, double y) {
    if (!ground->seen) {
        return 1;
    }
    const double across = x / ground->pitch, down = y / ground->pitch;
    const int left = (int)across, top = (int)down;
    const float *above = &ground->seen[top * ground->columns + left], *below = above + ground->columns;
    const double upper = above[0] + (above[1] - above[0]) * (across - left),
                 lower = below[0] + (below[1] - below[0]) * (across - left);
    return upper + (lower - upper) * (down - top);
}
