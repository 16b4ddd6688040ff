/* Rays and nearest points against one body's facets as they lie now, through the BVH. They are for use
 * between ticks, before the colliders are aimed, and change nothing. */
#ifndef CS_CONTACT_QUERIES_H
#define CS_CONTACT_QUERIES_H

#include "contact/contact.h"
#include "mesh/nearest.h"

static inline void cs_facet_corners(const cs_contact *contact, int facet, cs_vec3 corners[3]) {
    for (int k = 0; k < 3; k++) {
        corners[k] = cs_node_position(&contact->solver->nodes, contact->facets.items[facet].slots[k]);
    }
}

/* Of unit length, by the facet's own winding. */
static inline cs_vec3 cs_facet_normal(const cs_contact *contact, int facet) {
    cs_vec3 corners[3];
    cs_facet_corners(contact, facet, corners);
    return cs_normalize(cs_area_normal(corners[0], corners[1], corners[2]));
}

static inline cs_nearest cs_nearest_on_facet(const cs_contact *contact, int facet, cs_vec3 point) {
    cs_vec3 points[4] = {point};
    cs_facet_corners(contact, facet, points + 1);
    return cs_nearest_point_face(points);
}

/* `along` is in lengths of the ray's direction. `side` is 1 if the ray goes the way of the facet's normal,
 * else -1. */
typedef void cs_hit_visitor(void *context, int facet, double along, int side);

/* Visits, in no order of distance, each facet that the ray passes through before `length`. A cloth's
 * features must have been listed since it last parted, as a search for crossings leaves them. */
void cs_cast_ray(const cs_contact *contact, int body, cs_vec3 origin, cs_vec3 direction, double length,
                 cs_hit_visitor *visit, void *context);

/* Returns the distance within which facets are still of interest. */
typedef double cs_near_visitor(void *context, int facet, cs_nearest foot);

/* Visits each facet within `reach` of a point. */
void cs_find_near(const cs_contact *contact, int body, cs_vec3 point, double reach, cs_near_visitor *visit,
                  void *context);

#endif
