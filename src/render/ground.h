/* How much sky the planes see. It is found on a lattice over the picture and blurred there, which is cheap
 * and hides that the sky is only a few lights. */
#ifndef CS_RENDER_GROUND_H
#define CS_RENDER_GROUND_H

#include "render/shadows.h"

typedef struct {
    const cs_shadows *shadows;
    int pitch; /* pixels */
    int columns, rows;
    float *seen, *spare;
} cs_ground;

/* False when out of memory. Start from zeros. */
bool cs_ground_survey(cs_ground *ground, const cs_shadows *shadows, cs_pool *pool);

/* At a point of the picture; 1 before any survey. */
double cs_ground_sky_seen(const cs_ground *ground, double x, double y);

#endif
