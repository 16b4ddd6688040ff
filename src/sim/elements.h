/* Keeps the state's nodes and elements the same as the surface.
 *
 * Element t of each kind but the links is triangle t's. Link i is stick i or spring i, and is left out of the
 * other kind. */
#ifndef CS_SIM_ELEMENTS_H
#define CS_SIM_ELEMENTS_H

#include "backend/layout.h"
#include "sim/surface.h"

static inline cs_element_kind cs_link_kind(const cs_cloth *cloth) {
    return cloth->def->sticks ? CS_STICK : CS_SPRING;
}

/* Lays out and fills every element. False when out of memory. */
bool cs_elements_create(cs_world *world);

/* These write what the surface says now. */
void cs_elements_update_node(cs_world *world, int node);
void cs_elements_update_triangle(cs_world *world, int triangle);
void cs_elements_update_link(cs_world *world, int link);

void cs_elements_remove_link(cs_world *world, int link);

#endif
