/* A seam may hold a node on an edge. Whatever has that node then touches whatever has the edge, just as
 * features that share a vertex do, and the two are no pair. */
#ifndef CS_CONTACT_RIDES_H
#define CS_CONTACT_RIDES_H

#include "contact/contact.h"

enum { CS_MOST_CHORDS = 4 };

typedef struct cs_ride {
    int seam;    /* its index plus 1; 0 for a node that rides on nothing */
    int ends[2]; /* slots */
    int chord_count;
    int chords[CS_MOST_CHORDS][2]; /* the ends of other edges that it lies on: see script/chords.h */
} cs_ride;

/* Each feature is so many slots. Layers that two seams hold on one edge are joined there too. */
bool cs_ride_joins(const cs_contact *contact, const int *first, int first_count, const int *second,
                   int second_count);

/* A rider is on its edge only as nearly as one pass of the stitches leaves it, and an impact may knock it
 * off. So after CCD, one that ends the tick too far away for that exemption becomes an impact itself. */
void cs_find_strayed_riders(cs_contact *contact);

#endif
