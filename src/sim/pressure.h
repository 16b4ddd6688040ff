/* The inside of closed cloth. Each piece is a chamber of its own. */
#ifndef CS_SIM_PRESSURE_H
#define CS_SIM_PRESSURE_H

#include "sim/surface.h"

typedef struct {
    int cloth;
    cs_indices triangles; /* listed only where the volume is held */
    double rest_volume;   /* m^3 */
    bool is_open;
} cs_vessel;

/* Refuses a cloth with pressure that is not closed. */
cs_status cs_pressure_check(const cs_surface *surface, const cs_cloth *cloth, cs_error *error);

/* Makes the patches from `first_patch` on a chamber. False when out of memory. */
bool cs_pressure_add_chamber(cs_world *world, int cloth, int first_patch);

/* Once every node has its slot. */
void cs_pressure_start(cs_world *world);

/* Before a tick of this length. */
void cs_pressure_aim(cs_world *world, double seconds);

/* There is a hole at this triangle: its shell has no inside any more. */
void cs_pressure_open(cs_world *world, int triangle);

#endif
