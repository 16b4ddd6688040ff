/* Free balls. Each is a node with a radius, and each group an entry of state.cloths, after the cloths. */
#ifndef CS_SIM_BALLS_H
#define CS_SIM_BALLS_H

#include "base/vector.h"
#include "clothsim.h"

/* Arrays are by ball, group after group. */
typedef struct {
    int count;
    int *group_of, *slot_of;
    int *first; /* by group */
    cs_vec3 *start;
} cs_balls;

/* Finds where they start, and gives them patches. False when out of memory. */
bool cs_balls_lay_out(cs_world *world);

/* Once the substep is known. */
void cs_balls_place(cs_world *world);

#endif
