#include "mesh/mesh.h"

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
