/* Closes seams over time. */
#ifndef CS_SCRIPT_SEAMS_H
#define CS_SCRIPT_SEAMS_H

#include "base/warnings.h"
#include "contact/contact.h"
#include "state/clock.h"
#include "state/sewing.h"
#include "state/surface.h"

/* None of its triangles has burnt away. */
bool cs_stitch_has_cloth(const cs_surface *surface, int stitch);

/* The two nodes that a stitch now joins. False if it has come undone, or its cloth has burnt away. */
bool cs_stitch_nodes(const cs_sewing *sewing, const cs_surface *surface, int stitch, int nodes[2]);

static inline const cs_sewn_pair *cs_pair_of_stitch(const cs_seams *seams, int stitch) {
    return &seams->pairs.items[seams->stitches.items[stitch].pair];
}

/* Some stitch of the pair is closed, and still has its cloth. True for a pair of -1. */
bool cs_pair_is_closed(const cs_sewing *sewing, const cs_surface *surface, int pair);

/* Where the stitch draws its first node to. */
cs_vec3 cs_stitch_goal(const cs_surface *surface, int stitch);

/* m: how far apart contact keeps the two sides. */
double cs_thickness_across(const cs_surface *surface, const int nodes[2]);

/* The unit vector that takes the first corner's node off an edge of the second's triangle: towards its own
 * triangle, and away from the other. The edge runs through `point` to the node `towards`. */
cs_vec3 cs_way_off_edge(const cs_surface *surface, const int corners[2], cs_vec3 point, int towards);

/* Gives the solver a thread from the first node to the point that is `along` the way from the second to the
 * third. Its `most` is in kg m. */
void cs_add_thread(const cs_surface *surface, cs_solver *solver, const int nodes[3], double along,
                   cs_stitch thread);

/* m: how the first node will move from that point in this tick, if pins fix all of them; else 0. */
cs_vec3 cs_drift_by_pins(const cs_surface *surface, const int nodes[3], double along);

/* Takes each stitch to its next stage, and gives the solver those that are still being drawn in, for the tick
 * from now to `end`. Warns of a seam that cannot close. */
void cs_seams_aim(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, const cs_contact *contact,
                  const cs_clock *clock, cs_warnings *warnings, double end);

/* Gives the solver the riders of closed stitches, and those that there has been no room to let go. */
void cs_seams_hold_riders(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver,
                          const cs_clock *clock);

/* m/s: at which a stitch closes the last of its gap. */
static inline double cs_closing_speed(const cs_cloth *cloth) {
    return cs_max(0.05, cloth->def->material.thickness / 0.02);
}

#endif
