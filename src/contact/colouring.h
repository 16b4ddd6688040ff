/* Deals the tick's contacts to the lanes of batches.
 *
 * Contacts of one colour share no node that can move, and the batches follow colour by colour. So a device
 * can take a whole colour at once, and there are about as many colours as the busiest node has contacts.
 *
 * A contact whose cloth is all in one patch, and has no stitch, is that patch's own. Those come first, in
 * batches that each have one patch's, so that threads can solve them side by side. A failure shows in the
 * solver's arena. */
#ifndef CS_CONTACT_COLOURING_H
#define CS_CONTACT_COLOURING_H

#include "contact/contact.h"

/* Start from zeros. */
typedef struct {
    const cs_contact_point *(*members)[CS_BATCH]; /* by batch; NULL in an empty lane */
    cs_indices
        by_place; /* the batches in the order of their first points, so that neighbours are filled together */

    CS_LIST(struct cs_coloured_point) waiting;
    uint64_t *colours_at; /* by slot: those of this round that its contacts have */
    bool *is_sewn;        /* by slot */
    int *owners;          /* by patch: see number_owners() */
    int *bins;            /* by colour and owner: how many points, and then where their batches start */
} cs_colouring;

/* Forgets the last tick's batches. */
bool cs_colouring_begin(cs_colouring *colouring, cs_solver *solver);

void cs_colouring_enlist(cs_colouring *colouring, cs_solver *solver, const cs_contact_point *point);

/* The first takes those of the enlisted that are a patch's own, once in a tick. The second takes all that are
 * left. */
bool cs_pack_own_contacts(cs_colouring *colouring, cs_solver *solver);
bool cs_pack_shared_contacts(cs_colouring *colouring, cs_solver *solver);

#endif
