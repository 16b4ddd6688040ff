/* The mid phase: the vertex-face and edge-edge pairs of two neighbouring clusters that are candidates for
 * contact. A pair is left off the list only if it is more than the skin from touching as the tick starts, and
 * does not touch on its path for CS_LOOK_AHEAD ticks. */
#ifndef CS_CONTACT_MID_PHASE_H
#define CS_CONTACT_MID_PHASE_H

#include "contact/chunks.h"

/* Searches those of a cluster's neighbourhoods whose skin is used up. The chunk must then be finished. */
void cs_mid_phase(cs_contact *contact, cs_chunk *chunk, cs_cluster *own);
cs_chunk_work cs_mid_phase_finish;

#endif
