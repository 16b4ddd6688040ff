/* Finds the few nodes that have marks among the many that have none. */
#ifndef CS_RECOVERY_LOOSE_H
#define CS_RECOVERY_LOOSE_H

#include "contact/excuses.h"
#include "state/surface.h"

/* The first slot from `slot` on that has any mark, or else `end`, which is the end of a block. */
int cs_next_marked(const uint64_t *marks, int slot, int end);

/* The live nodes that these marks make loose from a collider that keeps them out, in rising order. */
cs_indices cs_loose_nodes(cs_arena *scratch, const cs_surface *surface, const uint64_t *marks, int collider);

#endif
