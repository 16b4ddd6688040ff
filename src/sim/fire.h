/* Fire. Each node has a time at which it catches, so the front's speed depends on neither the mesh nor the
 * step. */
#ifndef CS_SIM_FIRE_H
#define CS_SIM_FIRE_H

#include "base/heap.h"
#include "sim/surface.h"

typedef struct {
    cs_heap due; /* nodes, by the time of their next stage; an entry is void if that time has changed */
} cs_fire;

/* Against gravity, or +y where there is none. */
static inline cs_vec3 cs_up_of(const cs_description *scene) {
    return cs_length(scene->gravity) > 0 ? cs_normalize(cs_scale(scene->gravity, -1)) : (cs_vec3){0, 1, 0};
}

void cs_fire_light(cs_world *world, cs_indices nodes);

/* Takes every stage that is due by now. */
void cs_fire_advance(cs_world *world);

/* After a split: a node is reached only through the triangles that it has kept. */
void cs_fire_reconsider(cs_world *world, int node);

/* 0 until the node catches, and 1 once it is gone. */
double cs_burn_of(const cs_surface *surface, int node, double time);

#endif
