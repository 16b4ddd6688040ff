/* Where a mesh that deforms carries the points of a pin that follows it. */
#ifndef CS_SCRIPT_PIN_TRACKS_H
#define CS_SCRIPT_PIN_TRACKS_H

#include "base/pool.h"
#include "script/stride.h"
#include "state/holds.h"

/* Finds their places at both ends of a stride, unless it has them. `pool` may be NULL. False when out of
 * memory. */
bool cs_pin_track_update(cs_arena *arena, cs_pool *pool, const cs_pin *pin, cs_stride stride,
                         cs_pin_track *track);

/* At a time within that stride, before the collider's motion is applied. */
static inline cs_vec3 cs_place_on_track(const cs_pin_track *track, ptrdiff_t attachment, double time) {
    return time < track->times[1] ? cs_lerp(track->places[0][attachment], track->places[1][attachment],
                                            (time - track->times[0]) / (track->times[1] - track->times[0]))
                                  : track->places[1][attachment];
}

#endif
