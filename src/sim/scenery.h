/* Colliders as contact sees them: nodes that follow a script, and facets between them. A solid has its
 * corners, or the ends of its axis. */
#ifndef CS_SIM_SCENERY_H
#define CS_SIM_SCENERY_H

#include "scene/figure.h"

typedef struct {
    cs_figure figure; /* a mesh's own, or one made of a solid */
    int *slot_of;     /* by vertex */
    int first_facet;
    bool is_still; /* and its nodes say so */
} cs_prop;

/* These are false when out of memory. */

/* Gives each collider's vertices their slots. */
bool cs_scenery_lay_out(cs_world *world);

/* Once the cloth has its facets. */
bool cs_scenery_add_facets(cs_world *world);

/* Sets the nodes on their way from now to the end of the next tick. */
void cs_scenery_aim(cs_world *world, double end);

/* ---- following.c: pins on a deforming mesh ---- */

/* A place beside a triangle, which moves with it. */
typedef struct {
    int triangle;
    double u, v;    /* of the nearest point, along the edges from corner 0 */
    cs_vec3 offset; /* from there: along the first edge, across it, and along the normal */
} cs_perch;

bool cs_find_perches(const cs_figure *figure, double time, const cs_vec3 *points, int count, cs_perch *out);

/* Before the collider's motion. */
cs_vec3 cs_perch_position(const cs_figure *figure, cs_moment moment, const cs_perch *perch);

#endif
