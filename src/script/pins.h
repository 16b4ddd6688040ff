/* Pins. A fixed node has no inverse mass, so the solver leaves it its step. Once a tick that step is aimed,
 * in double, at where the motion will be: the node never drifts, and the substeps need to know nothing about
 * it. A soft pin is a spring. */
#ifndef CS_SCRIPT_PINS_H
#define CS_SCRIPT_PINS_H

#include "base/pool.h"
#include "script/stride.h"
#include "state/holds.h"
#include "state/tethers.h"

/* Gives a grip's node to a pin, or to CS_NO_PIN. */
void cs_pin_take(cs_surface *surface, cs_grip grip, int pin);

/* Puts the fixed nodes where their motions start. */
void cs_pins_place(cs_holds *holds, const cs_surface *surface, cs_solver *solver, const cs_clock *clock);

/* Lets go of the pins whose `until` has come. */
void cs_pins_release_due(cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                         const cs_clock *clock);

/* Brings the grips up to the pins' weights, which are live. */
void cs_pins_follow_weights(cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                            const cs_clock *clock);

/* Finds where meshes that deform carry their pins in this stride. */
void cs_pins_follow_meshes(cs_holds *holds, const cs_model *model, cs_pool *pool, cs_stride stride);

/* Sets the pinned nodes on their way from now to `end`. Once contact has made any yield, all are led back. */
void cs_pins_aim(const cs_holds *holds, const cs_surface *surface, cs_solver *solver, const cs_clock *clock,
                 bool have_yielded, double end);

#endif
