#ifndef CS_SIM_LINKS_H
#define CS_SIM_LINKS_H

#include "sim/surface.h"

/* These are false when out of memory. */

/* Appends a cloth's links to the surface: those of the weave, then the bending links if it has any. */
bool cs_links_weave(cs_arena *arena, cs_surface *surface, cs_cloth *cloth);

/* ties.c: notes which edges and corners each link of a cloth depends on. The cloth has not parted yet. */
bool cs_links_tie(cs_arena *arena, cs_surface *surface, const cs_cloth *cloth);

/* The vertex so many columns and rows from another of a grid or a cylinder; -1 if that is off the cloth. */
static inline int cs_grid_neighbour(const cs_cloth *cloth, int vertex, int right, int down) {
    const int index = vertex - cloth->vertices.first, row = index / cloth->columns + down;
    int column = index % cloth->columns + right;
    if (cloth->def->shape == CS_SHAPE_CYLINDER) {
        column = (column + 2 * cloth->columns) % cloth->columns;
    }
    const bool exists = row < cloth->rows && column >= 0 && column < cloth->columns;
    return exists ? cloth->vertices.first + row * cloth->columns + column : -1;
}

#endif
