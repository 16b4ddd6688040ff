/* Moves the colliders' nodes, which contact sees, as their motions and animations say. */
#ifndef CS_SCRIPT_KINEMATIC_BODIES_H
#define CS_SCRIPT_KINEMATIC_BODIES_H

#include "contact/contact.h"
#include "model/model.h"
#include "script/stride.h"

/* Puts every collider where it is now. */
void cs_kinematic_bodies_place(const cs_model *model, cs_solver *solver, cs_contact *contact,
                               const cs_clock *clock);

/* Sets those that move on their way from now to `end`, which is within the stride. */
void cs_kinematic_bodies_aim(const cs_model *model, cs_solver *solver, cs_contact *contact,
                             const cs_clock *clock, cs_stride stride, double end);

#endif
