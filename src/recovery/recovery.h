/* Brings cloth out of solid meshes, and out of other cloth. docs/contact.md has the whole story.
 *
 * Exact contact keeps each pair on the side where it is, which is no help where that side is wrong. Every few
 * ticks a survey finds such places from the present positions alone, and excuses them from exact contact.
 * Until the next survey, soft contacts push them the right way. Where nothing is wrong, none of this runs. */
#ifndef CS_RECOVERY_RECOVERY_H
#define CS_RECOVERY_RECOVERY_H

#include "contact/excuses.h"
#include "state/clock.h"
#include "state/recovery.h"
#include "state/surface.h"

/* Has the first survey look for pieces of cloth that are wholly inside a solid. */
void cs_recovery_begin(const cs_surface *surface, cs_contact *contact);

/* At the start of a tick, before the colliders are aimed. `ticks_done` are those of this frame. */
void cs_recover(cs_recovery *recovery, const cs_surface *surface, cs_contact *contact, const cs_clock *clock,
                int ticks_done);

#endif
