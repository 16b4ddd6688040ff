/* Sets the straight paths along which collision detection follows the nodes for one tick. */
#ifndef CS_CONTACT_PATHS_H
#define CS_CONTACT_PATHS_H

#include "contact/contact.h"

/* Predicts the next tick's paths: each node goes on from where it is, at its present speed. */
void cs_contact_expect_paths(cs_contact *contact);

/* Takes those of the tick that has just run. False if some node has gone so far that the run is about to
 * fail. Everything would then be near everything. */
bool cs_contact_take_paths(cs_contact *contact);

#endif
