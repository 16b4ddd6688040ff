/* Packs the elements of one kind into batches, a group at a time. */
#ifndef CS_BACKEND_BATCHES_H
#define CS_BACKEND_BATCHES_H

#include "backend/layout.h"

#include <pthread.h>

typedef struct cs_batcher cs_batcher;

/* `slots` is a cs_element_set's. The batcher lives in `scratch`; NULL when out of memory. Several may fill
 * groups at once, each with a scratch of its own, and one lock for the solver's arena. */
cs_batcher *cs_batcher_create(cs_arena *scratch, cs_solver *solver, pthread_mutex_t *arena_lock,
                              cs_element_kind kind, const int *slots);

/* Makes a patch's group from its members, which are in rising order. False when out of memory. */
bool cs_batcher_fill(cs_batcher *batcher, int patch, int stage, const int *members, int count);

#endif
