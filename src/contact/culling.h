/* Self-collision culling: a lower bound on the distance between two nearby clusters of one cloth, from their
 * distance at rest. culling.c derives it. */
#ifndef CS_CONTACT_CULLING_H
#define CS_CONTACT_CULLING_H

#include "contact/mid_phase_cache.h"

/* Searches the rest shape. The cache is too large for the stack to have two, so it is borrowed, and left
 * empty. */
cs_rest_facts cs_find_rest_facts(const cs_contact *contact, cs_mid_phase_cache *cache, const cs_cluster *a,
                                 const cs_cluster *b);

/* m: no two of their features are nearer, as their paths start and all along them. */
typedef struct {
    float at_start, throughout;
} cs_least_gaps;

/* `view` has the paths, the ticks and the drift. */
cs_least_gaps cs_gaps_from_rest(const cs_contact *contact, const cs_view_point *view, const cs_cluster *a,
                                const cs_cluster *b, const cs_rest_facts *rest);

#endif
