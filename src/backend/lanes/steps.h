/* Feeds records to Verlet's kernel, which treats x, y and z alike. */
#ifndef CS_BACKEND_LANES_STEPS_H
#define CS_BACKEND_LANES_STEPS_H

#include "backend/lanes/access.h"

CS_KERNEL records next_steps(records offset, records step, records force, bool has_force,
                             cs_verlet_constants c) {
    const records fall = records_of(c.fall.x, c.fall.y, c.fall.z, 0);
    records next;
    FOR_EACH_REGISTER(r) {
        next.r[r] =
            step.r[r] + (has_force ? verlet_push(force.r[r], fall.r[r], spread_w(offset, r), c) : fall.r[r]);
    }
    if (c.loss != 0) {
        FOR_EACH_REGISTER(r) {
            next.r[r] = verlet_damped(next.r[r], c);
        }
    }
    FOR_EACH_REGISTER(r) {
        next.r[r] = verlet_unless_held(next.r[r], step.r[r], spread_w(offset, r));
    }
    return next;
}

#endif
