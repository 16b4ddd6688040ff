/* Finds the triangles that intersect now. It tests the present positions, and trusts none of the pairs that
 * the mid phase has kept. */
#ifndef CS_CONTACT_CROSSINGS_H
#define CS_CONTACT_CROSSINGS_H

#include "contact/contact.h"

/* m: an edge that reaches no further than this through a face only touches it. */
#define CS_TOUCHING 1e-6

/* With CS_WHERE_EXCUSED it compares two clusters only if either has a node with a mark of excuses.h. With
 * CS_WITH_RIDERS it also finds the pairs that a ride joins. */
enum { CS_WITH_CLOTH = 1, CS_WITH_COLLIDERS = 2, CS_WHERE_EXCUSED = 4, CS_WITH_RIDERS = 8 };

/* It changes nothing that a step reads. The lower facet comes first in each pair, and the pairs are in rising
 * order. */
bool cs_find_crossings(cs_contact *contact, const float *groups, unsigned sought, cs_crossings *out);

/* In such a list; -1 if it is not there. */
int cs_crossing_index(cs_crossings crossings, cs_crossing sought);

/* Whether the line from the first node to `end`, which is at the second or on one of its edges, goes through
 * a facet that could stop them, and that has neither. */
bool cs_is_anything_between(const cs_contact *contact, int first_slot, int second_slot, cs_vec3 end);

#endif
