/* Distances along a surface. */
#ifndef CS_MESH_GEODESIC_H
#define CS_MESH_GEODESIC_H

#include "mesh/mesh.h"

/* On entry nearest[n] is n for a source, and -1 for every other node. On return it is the nearest source and
 * distance[n] the way to it over the triangles, or -1 and infinity where none can be reached.
 * False when out of memory. */
bool cs_find_nearest_sources(const cs_vec3 *positions, int node_count, const int *corner_nodes,
                             int triangle_count, int *nearest, double *distance);

#endif
