/* What is inside a solid mesh, without history.
 *
 * The generalised winding number (Jacobson, Kavan and Sorkine-Hornung, "Robust Inside-Outside Segmentation",
 * 2013) is the mean, over all directions, of how many more times a ray leaves the mesh than enters it. That
 * gives the union of pieces that overlap, and it tolerates holes. A closed mesh gives the same count in every
 * direction, so one ray is enough; with holes, rays vote. */
#ifndef CS_RECOVERY_INSIDE_H
#define CS_RECOVERY_INSIDE_H

#include "contact/contact.h"
#include "state/surface.h"

bool cs_is_inside(const cs_model *model, const cs_contact *contact, int collider, cs_vec3 point);

typedef enum { CS_UNTESTED, CS_OUTSIDE, CS_SUNK } cs_whereabouts;

/* Tests the suspects, and then the neighbours of each node that is inside, and so on. `whereabouts` is by
 * node, and starts as zeros. Returns the sunk nodes, in the order in which they were found. */
cs_indices cs_find_sunk(cs_arena *scratch, const cs_surface *surface, const cs_contact *contact, int collider,
                        cs_indices suspects, uint8_t *whereabouts);

/* Appends a node of each piece of cloth that the collider keeps out. A piece that crosses nothing is all on
 * that node's side. `pieces` is from cs_surface_find_pieces(). */
void cs_suspect_each_piece(cs_arena *scratch, const cs_surface *surface, const int *pieces, int collider,
                           cs_indices *suspects);

#endif
