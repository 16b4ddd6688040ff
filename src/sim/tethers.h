/* Each node of a cloth with tethers is moored to the nearest fixed node, over the cloth as it now hangs
 * together. */
#ifndef CS_SIM_TETHERS_H
#define CS_SIM_TETHERS_H

#include "mesh/geodesic.h"
#include "sim/surface.h"

typedef struct {
    cs_way *ways;       /* by node */
    cs_indices changed; /* nodes whose ways must be found again */
    double next_update; /* s */
} cs_tethers;

void cs_tethers_start(cs_world *world);

/* Before a node's fan or pin changes, and for a new twin. */
void cs_tethers_disturb(cs_world *world, int node);

void cs_tethers_update(cs_world *world);

#endif
