#include "contact/rides.h"

#include "contact/chunks.h"

static bool has_group_of(const cs_contact *contact, const int *slots, int count, int slot) {
    const float *groups = contact->solver->nodes.collision_group;
    bool found = false;
    for (int k = 0; k < count; k++) {
        found = found || groups[slots[k]] == groups[slot];
    }
    return found;
}

static bool has_edge(const cs_contact *contact, const int *slots, int count, const int ends[2]) {
    return has_group_of(contact, slots, count, ends[0]) && has_group_of(contact, slots, count, ends[1]);
}

static bool rides_on(const cs_contact *contact, const cs_ride *ride, const int *slots, int count) {
    bool found = ride->seam != 0 && has_edge(contact, slots, count, ride->ends);
    for (int i = 0; i < ride->chord_count && !found; i++) {
        found = has_edge(contact, slots, count, ride->chords[i]);
    }
    for (int k = 0; ride->seam != 0 && k < count && !found; k++) {
        const cs_ride *other = &contact->rides[slots[k]];
        found =
            other->seam != 0 && other->seam != ride->seam && has_edge(contact, other->ends, 2, ride->ends);
    }
    return found;
}

static bool any_rides_on(const cs_contact *contact, const int *riders, int rider_count, const int *slots,
                         int count) {
    bool found = false;
    for (int k = 0; k < rider_count && !found; k++) {
        found = rides_on(contact, &contact->rides[riders[k]], slots, count);
    }
    return found;
}

bool cs_ride_joins(const cs_contact *contact, const int *first, int first_count, const int *second,
                   int second_count) {
    return contact->rides && (any_rides_on(contact, first, first_count, second, second_count) ||
                              any_rides_on(contact, second, second_count, first, first_count));
}

/* Of the nodes' records, as the rider is seen from its point of the edge. */
static cs_vec3 span_of(const cs_record *records, const cs_contact_point *ride) {
    cs_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        sum = cs_add_scaled(sum, cs_record_vector(records[ride->slots[k]]), ride->weight[k]);
    }
    return sum;
}

static void check_rider(cs_contact *contact, const cs_stitch *stitch) {
    /* In thicknesses: short of the two within which a seam's sides count as touching. */
    const double farthest = 1.9, returned_to = 1.5;
    const cs_nodes *nodes = &contact->solver->nodes;
    const int *slots = stitch->slots, *zone = contact->zone;
    cs_contact_point ride = {.slots = {slots[0], slots[1], slots[2], slots[2]},
                             .weight = {1, stitch->along - 1, -stitch->along, 0},
                             .kind = CS_POINT_FACE};
    const double thickness = cs_thickness_between(contact, cs_body_at(contact->solver, slots[0]),
                                                  cs_body_at(contact->solver, slots[1]));
    const cs_vec3 anchored = span_of(nodes->anchor, &ride),
                  start = cs_add(anchored, span_of(nodes->origin, &ride)),
                  end = cs_add(start, span_of(nodes->travel, &ride));
    if (cs_length(end) <= cs_max(farthest * thickness, cs_length(start)) ||
        (contact->round > 0 && zone[slots[0]] != 0 && zone[slots[0]] == zone[slots[1]] &&
         zone[slots[0]] == zone[slots[2]])) {
        return;
    }
    const cs_vec3 back = cs_scale(cs_normalize(end), -1);
    ride.normal[0] = (float)back.x;
    ride.normal[1] = (float)back.y;
    ride.normal[2] = (float)back.z;
    ride.anchored_gap = (float)(returned_to * thickness + cs_dot(back, anchored));
    cs_append(&contact->chunks[0].arena, contact->chunks[0].impacts, ride);
}

void cs_find_strayed_riders(cs_contact *contact) {
    const cs_solver *solver = contact->solver;
    for (int i = 0; contact->rides && contact->self_collision && i < solver->stitch_count; i++) {
        if (solver->stitches[i].kind == CS_RIDER) {
            check_rider(contact, &solver->stitches[i]);
        }
    }
}
