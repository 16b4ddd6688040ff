/* The light that comes along a ray, in linear units. */
#ifndef CS_RENDER_SHADING_H
#define CS_RENDER_SHADING_H

#include "render/stage.h"

/* From a triangle, seen from either side. */
cs_vec3 cs_shade_triangle(const cs_stage *stage, int triangle, cs_vec3 ray);

typedef struct {
    cs_vec3 light;
    double nearness; /* 1 / depth; 0 for the background */
} cs_backdrop;

/* From the nearest plane that faces the camera, or else the background. */
cs_backdrop cs_shade_backdrop(const cs_stage *stage, cs_vec3 ray);

#endif
