#ifndef CS_BACKEND_STICK_PLAN_H
#define CS_BACKEND_STICK_PLAN_H

#include "backend/state.h"

/* Brings the patch's plan up to date. A lack of memory shows in the state's arena. */
void cs_plan_sticks(cs_state *state, cs_patch *patch);

#endif
