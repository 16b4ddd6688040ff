/* A sphere or a capsule that is round enough for the cloth's mesh needs no pairs. sagitta.c derives why. */
#ifndef CS_CONTACT_SAGITTA_H
#define CS_CONTACT_SAGITTA_H

#include "contact/mid_phase_cache.h"

/* m: how much spread the two may spend before they need another look. It is negative if they need pairs
 * within CS_LOOK_AHEAD ticks, in each of which they have this `spread`. */
float cs_margin_on_round_solid(const cs_contact *contact, const cs_seen_cluster *cloth,
                               const cs_seen_cluster *solid, float spread);

#endif
