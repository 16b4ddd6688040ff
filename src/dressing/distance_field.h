/* A body as a signed distance on a grid. It is the union of the mesh's pieces, however they are wound. */
#ifndef CS_DRESSING_DISTANCE_FIELD_H
#define CS_DRESSING_DISTANCE_FIELD_H

#include "mesh/mesh.h"

typedef struct {
    cs_vec3 origin;
    double cell; /* m */
    int sides[3];
    float *distances; /* m, negative inside; x runs fastest */
    double size;      /* m: the longest side of the body's box */
} cs_distance_field;

/* False when out of memory. */
bool cs_distance_field_create(cs_arena *arena, const cs_mesh *body, cs_distance_field *out);

double cs_distance_at(const cs_distance_field *field, cs_vec3 point);

/* The direction in which that grows. */
cs_vec3 cs_outward_at(const cs_distance_field *field, cs_vec3 point);

/* The point of a segment that is deepest in the body, or nearest to it. `way` is of unit length. */
cs_vec3 cs_deepest_along(const cs_distance_field *field, cs_vec3 from, cs_vec3 way, double length);

#endif
