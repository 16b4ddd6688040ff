#include "mesh/mesh.h"

#include "base/elementary.h"

#include <string.h>

bool cs_mesh_grid(cs_arena *arena, int columns, int rows, cs_vec3 across, cs_vec3 down, cs_mesh *out) {
    const int vertices = columns * rows, triangles = 2 * (columns - 1) * (rows - 1);
    *out = (cs_mesh){.vertex_count = vertices,
                     .triangle_count = triangles,
                     .uv_count = vertices,
                     .positions = cs_new(arena, cs_vec3, vertices),
                     .corners = cs_new(arena, int, 3 * triangles),
                     .uvs = cs_new(arena, cs_uv, vertices),
                     .columns = columns,
                     .rows = rows};
    if (arena->failed) {
        return false;
    }
    out->corner_uvs = out->corners;
    int *corners = out->corners;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const int here = row * columns + column, below = here + columns;
            const double right = (double)column / (columns - 1), lower = (double)row / (rows - 1);
            out->positions[here] = cs_add(cs_scale(across, right - 0.5), cs_scale(down, lower - 0.5));
            out->uvs[here] = (cs_uv){(float)right, (float)(1 - lower)};
            if (row + 1 < rows && column + 1 < columns) {
                const int cell[6] = {here, below, below + 1, here, below + 1, here + 1};
                memcpy(corners, cell, sizeof cell);
                corners += 6;
            }
        }
    }
    return true;
}

/* A grid with one column more, whose last vertices are then replaced by its first. So the UVs keep their
 * seam. */
bool cs_mesh_cylinder(cs_arena *arena, int columns, int rows, const double radius[2], double height,
                      cs_mesh *out) {
    if (!cs_mesh_grid(arena, columns + 1, rows, (cs_vec3){0, 0, 0}, (cs_vec3){0, 0, 0}, out) ||
        !(out->corners = cs_new(arena, int, 3 * out->triangle_count))) {
        return false;
    }
    out->columns = columns;
    out->vertex_count = columns * rows;
    for (int c = 0; c < 3 * out->triangle_count; c++) {
        out->corners[c] =
            out->corner_uvs[c] / (columns + 1) * columns + out->corner_uvs[c] % (columns + 1) % columns;
    }
    for (int v = 0; v < out->vertex_count; v++) {
        const int row = v / columns;
        const double lower = (double)row / (rows - 1), degrees = 360.0 * (v % columns) / columns;
        const double r = radius[0] + (radius[1] - radius[0]) * lower;
        out->positions[v] =
            (cs_vec3){r * cs_sin_degrees(degrees), height * (0.5 - lower), r * cs_cos_degrees(degrees)};
    }
    return true;
}
