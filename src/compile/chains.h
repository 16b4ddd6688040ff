/* Sews two chains of nodes, with unequal counts, by their share of length. */
#ifndef CS_COMPILE_CHAINS_H
#define CS_COMPILE_CHAINS_H

#include "state/surface.h"

/* Adds the pairs, their stitches and the sewn edges. Each pair is like `pattern`, but for its nodes and its
 * gap. No chain has a node twice in a row, and each has two or more. A failure of memory shows in the
 * surface's arena. */
void cs_sew_chains(cs_seams *seams, const cs_surface *surface, const cs_indices chains[2],
                   cs_sewn_pair pattern);

/* Once every seam has been sewn: whatever is welded to a node lies on its chords too. */
void cs_share_chords(cs_seams *seams, const cs_surface *surface);

#endif
