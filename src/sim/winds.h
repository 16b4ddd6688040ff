/* Winds as the substeps see them. Turbulence is a sum of plane waves that the wind carries along. */
#ifndef CS_SIM_WINDS_H
#define CS_SIM_WINDS_H

#include "backend/state.h"
#include "scene/description.h"

typedef struct {
    cs_vec3 waves; /* cycles a metre */
    cs_vec3 peak;  /* for gusts of 1 m/s, root mean square */
    double drift;  /* its own speed through the air, over the wind's */
    double phase;  /* cycles */
} cs_eddy;

typedef struct {
    cs_eddy eddies[CS_MAX_GUSTS];
    double ripple_phase; /* cycles */
} cs_eddies;

/* False when out of memory. */
bool cs_winds_start(cs_world *world);

/* Fills in the winds of the next tick, of this length. */
void cs_winds_blow(cs_world *world, double seconds);

/* What the air is unlikely to exceed anywhere, m/s. */
double cs_winds_top_speed(const cs_description *scene);

#endif
