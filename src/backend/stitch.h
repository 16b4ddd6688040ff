/* Seams are few, and join any two patches, so they are taken one at a time, on scalar lanes. */
#ifndef CS_BACKEND_STITCH_H
#define CS_BACKEND_STITCH_H

#include "backend/tallies.h"

CS_KERNEL lane3 lanes_of(cs_record record) {
    return lane3_make(record.x, record.y, record.z);
}

CS_KERNEL void add_to_record(CS_GLOBAL cs_record *record, lane3 change) {
    *record = (cs_record){record->x + change.x, record->y + change.y, record->z + change.z, record->w};
}

CS_KERNEL void share_out(CS_GLOBAL cs_record *array, cs_stitch stitch, lane3 closing) {
    add_to_record(&array[stitch.slots[0]], lane3_scale(closing, stitch.shares[0]));
    add_to_record(&array[stitch.slots[1]], lane3_scale(closing, -stitch.shares[1]));
    if (stitch.along > 0) {
        add_to_record(&array[stitch.slots[2]], lane3_scale(closing, -stitch.shares[2]));
    }
}

/* `tally` may be NULL. */
CS_KERNEL void change_steps(const cs_nodes *nodes, cs_stitch stitch, CS_GLOBAL cs_record *tally,
                            lane3 closing) {
    share_out(nodes->step, stitch, closing);
    for (int k = 0; k < cs_stitch_size(stitch); k++) {
        nodes->step[stitch.slots[k]].w = 1.0f;
    }
    if (tally) {
        add_to_record(tally, closing);
    }
}

CS_KERNEL lane3 across(CS_GLOBAL const cs_record *array, cs_stitch stitch) {
    const lane3 second = lanes_of(array[stitch.slots[1]]),
                span = lane3_sub(second, lanes_of(array[stitch.slots[0]]));
    if (stitch.along > 0) {
        return lane3_add_scaled(span, lane3_sub(lanes_of(array[stitch.slots[2]]), second), stitch.along);
    }
    return span;
}

CS_KERNEL lane3 at_most(lane3 v, lane longest) {
    return lane3_sub(v, tether_correction(v, longest));
}

/* A thread that is being drawn in. It keeps to its schedule as far as its force allows. If it has been held
 * up, it closes at a walk, so that it does not snap shut when the way is clear. */
CS_KERNEL void draw_stitch(const cs_nodes *nodes, cs_stitch stitch, CS_GLOBAL cs_record *tally, int substep) {
    const lane3 slide = lane3_of(stitch.slide);
    const lane3 start =
        lane3_add_scaled(lane3_add(across(nodes->anchor, stitch), across(nodes->start, stitch)), slide,
                         1.0f - stitch.sliding * (float)substep);
    const lane3 step = lane3_add_scaled(across(nodes->step, stitch), slide, -stitch.sliding);
    const lane longest =
        lane_max(lane_at_least(stitch.longest - stitch.shortening * (float)(substep + 1), 0.0f),
                 lane3_length(start) - stitch.shortening - stitch.catching_up);
    change_steps(nodes, stitch, tally,
                 at_most(tether_correction(lane3_add(start, step), longest), stitch.most));
}

/* Gives both nodes the step of their centre of mass, which is how one node with both masses would move. What
 * is left of the gap is closed without giving them any speed. */
CS_KERNEL void weld_stitch(const cs_nodes *nodes, cs_stitch stitch, CS_GLOBAL cs_record *tally) {
    change_steps(nodes, stitch, tally, across(nodes->step, stitch));
    share_out(
        nodes->start, stitch,
        at_most(lane3_add(across(nodes->anchor, stitch), across(nodes->start, stitch)), stitch.catching_up));
}

/* Each stitch acts before the contacts, and welds and riders act again after them. Their patches count as
 * having contacts.
 *
 * A rider is a thread of no length. Riders share nodes, so one pass leaves each a little off its edge. Were
 * that closed as a weld's gap is, without speed, a loaded seam would keep a step that never ends. */
CS_KERNEL void sew_stitch(const cs_nodes *nodes, cs_stitch stitch, CS_GLOBAL cs_record *tally, int substep,
                          bool is_after_contacts) {
    if (stitch.kind == CS_WELD) {
        weld_stitch(nodes, stitch, tally);
    } else if (stitch.kind == CS_PUSH && !is_after_contacts) {
        change_steps(nodes, stitch, tally, lane3_of(stitch.slide));
    } else if (stitch.kind == CS_RIDER || !is_after_contacts) {
        draw_stitch(nodes, stitch, tally, substep);
    }
}

#endif
