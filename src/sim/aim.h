/* What a ray meets. */
#ifndef CS_SIM_AIM_H
#define CS_SIM_AIM_H

#include "sim/surface.h"

enum { CS_ANY_CLOTH = -1 };

typedef struct {
    cs_vec3 origin, direction; /* a unit vector */
    double radius;
    int cloth; /* or CS_ANY_CLOTH */
} cs_aim;

static inline bool cs_aim_allows(cs_aim aim, const cs_surface *surface, int node) {
    return aim.cloth == CS_ANY_CLOTH || aim.cloth == surface->cloth_of[node];
}

/* The ray through a point of the picture. */
cs_ray_def cs_pixel_ray(const cs_world *world, const double pixel[2]);

/* Whether a triangle that takes part comes within the radius of the ray. */
bool cs_aim_touches(const cs_world *world, cs_aim aim, int triangle);

/* These append nodes in rising order. Where the ray hits a triangle with no corner within the radius, its
 * nearest corner counts. */
void cs_aim_every_layer(const cs_world *world, cs_aim aim, cs_arena *arena, cs_indices *nodes);
void cs_aim_first_layer(const cs_world *world, cs_aim aim, cs_arena *arena, cs_indices *nodes);

#endif
