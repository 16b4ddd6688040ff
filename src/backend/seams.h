#ifndef CS_BACKEND_SEAMS_H
#define CS_BACKEND_SEAMS_H

#include "backend/state.h"

/* Changes the steps of the stitches' nodes, as a contact does. Their patches are touched. */
void cs_sew(const cs_state *state, int substep);

#endif
