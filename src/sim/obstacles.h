/* Solid colliders as the substeps see them. */
#ifndef CS_SIM_OBSTACLES_H
#define CS_SIM_OBSTACLES_H

#include "clothsim.h"
#include "scene/solid.h"

/* False when out of memory. */
bool cs_obstacles_start(cs_world *world);

/* Fills in the tick's obstacles for `substeps` substeps from now on. */
void cs_obstacles_pose(cs_world *world, int substeps);

#endif
