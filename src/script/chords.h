/* Where a seam between chains is straight, a node of the rail that no rider meets lies on its chord, and
 * contact must pass over the two. Where the seam bends, the chord cuts the corner. So the node rides on the
 * chord only while it is near, and collides with it otherwise. If it could leave only by going through the
 * other cloth, a short thread keeps it near. */
#ifndef CS_SCRIPT_CHORDS_H
#define CS_SCRIPT_CHORDS_H

#include "contact/contact.h"
#include "state/sewing.h"
#include "state/surface.h"

/* Begins and ends the rides. Returns whether any has ended. */
bool cs_chords_update(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, cs_contact *contact);

/* Adds them to contact's list of rides. */
void cs_chords_list(const cs_sewing *sewing, const cs_surface *surface, cs_contact *contact);

/* Gives the solver their threads. */
void cs_chords_hold(const cs_sewing *sewing, const cs_surface *surface, cs_solver *solver);

#endif
