/* The world's side of contact: what can touch, and what a person should be told of it. */
#ifndef CS_SIM_TOUCHING_H
#define CS_SIM_TOUCHING_H

#include "contact/contact.h"
#include "sim/surface.h"

typedef struct {
    double deepest;    /* m: that anything was within a solid, at the last fold */
    double sunk_since; /* s: when that last shrank */
    bool has_warned_of_pins, has_warned_of_colliders;
} cs_touching;

/* Once the nodes are placed. False when out of memory. */
bool cs_touching_start(cs_world *world);

/* Facet t is triangle t. */
cs_facet cs_facet_of(const cs_surface *surface, int triangle);

/* After a fold: renews the pardons, and warns of what has had to yield. */
void cs_touching_review(cs_world *world);

#endif
