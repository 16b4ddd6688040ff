/* Gershgorin's circle theorem: with K the stiffness matrix, m the masses and any positive weights w,
 *
 *     omega^2 <= max over bearers i of (|K| w)_i / (m_i w_i).
 *
 * A bearer is a node. In divisible cloth it is a corner, since a split can leave a node with any one of them.
 */
#ifndef CS_COMPILE_BOUNDER_H
#define CS_COMPILE_BOUNDER_H

#include "base/pool.h"
#include "state/clock.h"
#include "state/surface.h"

/* |K_ii| for each corner, then |K_jk| for the two corners other than i. */
typedef struct {
    float own[3], coupled[3];
} cs_triangle_stiffness;

/* What a triangle's three hinges add to the rows of its corners and wings. */
typedef struct {
    int bearers[6]; /* -1 for none of this cloth's */
    double terms[3][6];
} cs_bending_terms;

/* Threads take triangles by the chunk. Bending's terms are summed in order after each round of chunks. */
enum { CS_BOUND_CHUNK = 256, CS_BOUND_ROUND = 32 * CS_BOUND_CHUNK };

typedef struct {
    cs_pool *pool; /* may be NULL */
    const cs_surface *surface;
    const cs_cloth *cloth;
    bool is_divisible;
    cs_stiffness stiffness; /* of cloth that is not varied */
    cs_reach reach;         /* of cloth that is */
    double rigidity;        /* the cloth's greatest */
    bool leaves_out_quick;
    cs_triangle_stiffness *triangles;
    cs_bending_terms *round;
    int count; /* of bearers, by which the rest go */
    double *mass;
    double *long_springs; /* k (x_a - x_b)^2 is at most 2 k x_a^2 + 2 k x_b^2: the sum of such 2 k */
    double *membrane_rows, *bending_rows; /* |K| 1, and the latter per unit rigidity */
    double *weights, *product;
    double seams_per_rigidity;
} cs_bounder;

static inline int cs_bearer_of(const cs_bounder *b, int corner) {
    return b->is_divisible ? corner - 3 * b->cloth->triangles.first
                           : b->surface->corner_nodes[corner] - b->cloth->vertices.first;
}

void cs_reset_weights(const cs_bounder *b);

typedef struct {
    const cs_bounder *bounder;
    cs_range triangles;
    void (*work)(const cs_bounder *b, int triangle, int place); /* its place in the range */
} cs_shared_range;

/* Does the work for each triangle that takes part. */
void cs_share_range(cs_shared_range s);

#endif
