/* Building a solver: first each cloth's patches, then the node arrays, then all the elements.
 * Each function is false when out of memory. */
#ifndef CS_BACKEND_LAYOUT_H
#define CS_BACKEND_LAYOUT_H

#include "backend/solver.h"
#include "base/archive.h"
#include "base/pool.h"

/* How a patch's nodes take their slots. */
typedef struct {
    /* If not NULL, it has the measures of a grid's cells as its own rows run, and the patches are tiles. */
    const cs_tile *tile;
    /* Neighbours share a block, so that most blocks are far from any collider or contact. Otherwise the nodes
     * are dealt out so that a regular mesh's elements form runs. */
    bool is_compact;
} cs_slot_order;

/* Cuts a cloth's nodes into patches by where they lie, and sets slot_of[node] for each. `nodes` is in rising
 * order, and is reordered. A grid's places should be its columns and rows, which makes its elements runs. */
bool cs_layout_add_patches(cs_solver *solver, int body, int *nodes, int count, const cs_vec3 *place_of,
                           cs_slot_order order, int *slot_of);

/* Gives the node arrays room for so many blocks. What they held is kept. */
bool cs_layout_reserve_nodes(cs_solver *solver, int blocks);

typedef struct {
    int count;
    int on_seams; /* the last so many, which may join two bodies */
    int *slots;   /* [element][corner]; an element whose first slot is negative is left out */
} cs_element_set;

/* Sorts the elements into groups and batches, whose values start as zeros. */
bool cs_layout_add_elements(cs_solver *solver, const cs_element_set sets[CS_ELEMENT_KINDS], cs_pool *pool);

/* The batch that holds an element, and its lane there; NULL for one that was left out. */
void *cs_element_batch(const cs_solver *solver, cs_element_kind kind, int element, int *lane_index);

/* The same for one who only reads it, which a device need not hear of. */
const void *cs_element_values(const cs_solver *solver, cs_element_kind kind, int element, int *lane_index);

/* Where a tile has the weight of the membrane or the bending of the triangle of these slots. NULL if that is
 * no half of a tile's cell. */
float *cs_tile_weight(const cs_solver *solver, cs_element_kind kind, const int slots[3]);

/* saving.c: the layout depends on history, so it is stored with the values. */
void cs_solver_archive(cs_solver *solver, cs_archive *archive);

/* ---- editing.c: changes between ticks ----
 *
 * A twin lives in its original's patch, and is cited only by elements that cited the original. So no element
 * ever has to change its stage. */

/* The slot of a new copy of a node; -1 when out of memory. */
int cs_layout_add_twin(cs_solver *solver, int slot);

/* Has a corner cite a twin of its node, or a node that the element cites elsewhere. */
void cs_element_set_slot(cs_solver *solver, cs_element_kind kind, int element, int corner, int slot);

/* Empties its lane, and leaves it out from then on. */
void cs_element_remove(cs_solver *solver, cs_element_kind kind, int element);

/* Makes the new element `copy` the same as a link, but between these slots: its own, or their twins. */
bool cs_element_copy_link(cs_solver *solver, cs_element_kind kind, int original, int copy,
                          const int slots[2]);

/* Gives a membrane or a bending element that leaves its tile a lane, of zeros. */
bool cs_element_add(cs_solver *solver, cs_element_kind kind, int element, const int *slots);

/* After a membrane's rest shape has changed. */
void cs_element_read_anchors(cs_solver *solver, cs_element_kind kind, int element);

/* N: the forces of the first lane of a batch that is in no group, without damping. Each node is taken `lead`
 * substeps ahead. */
void cs_bending_forces_apart(const cs_solver *solver, cs_bending_batch *batch,
                             const int slots[CS_MAX_CORNERS], float rigidity, float lead,
                             cs_vec3 forces[CS_MAX_CORNERS]);

/* Once an added element is filled: does for it what cs_cpu_prime() does for all. */
void cs_element_prime(cs_solver *solver, cs_element_kind kind, int element);

#endif
