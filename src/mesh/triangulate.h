#ifndef CS_MESH_TRIANGULATE_H
#define CS_MESH_TRIANGULATE_H

#include "base/vector.h"

/* Ear clipping is quadratic in the corners. */
enum { CS_MAX_FACE_CORNERS = 4096 };

/* Covers a polygon, concave or not, with count - 2 triangles that keep its winding, and writes three of
 * its corners (0..count-1) for each. A convex polygon gives the fan about corner 0. */
void cs_triangulate(const cs_vec3 *corners, int count, int *triangles);

#endif
