#include "script/riders.h"

#include "contact/ignored_intersections.h"
#include "contact/rides.h"
#include "fracture/kerf.h"
#include "fracture/separation.h"
#include "script/chords.h"
#include "script/seams.h"

#include <string.h>

static int slot_at(const cs_surface *surface, int corner) {
    return surface->slot_of[surface->corner_nodes[corner]];
}

/* The rider and its edge may outlast the triangles at which they were stitched. */
static bool has_nodes(const cs_surface *surface, const cs_seam_stitch *stitch) {
    return cs_is_live_node(surface, surface->corner_nodes[stitch->corners[0]]) &&
           cs_is_live_node(surface, surface->corner_nodes[stitch->corners[1]]) &&
           cs_is_live_node(surface, surface->corner_nodes[stitch->towards]);
}

void cs_riders_list(const cs_sewing *sewing, const cs_surface *surface, cs_contact *contact) {
    const cs_seams *seams = &surface->model->seams;
    const int slots = surface->solver->block_count * CS_BATCH;
    if (!seams->has_riders || !cs_reserve(surface->arena, contact->rides, slots)) {
        return;
    }
    memset(contact->rides, 0, (size_t)slots * sizeof *contact->rides);
    for (int i = 0; i < seams->stitches.count; i++) {
        const cs_seam_stitch *stitch = &seams->stitches.items[i];
        if (sewing->stitches[i].is_riding && has_nodes(surface, stitch)) {
            contact->rides[slot_at(surface, stitch->corners[0])] =
                (cs_ride){.seam = cs_pair_of_stitch(seams, i)->seam + 1,
                          .ends = {slot_at(surface, stitch->corners[1]), slot_at(surface, stitch->towards)}};
        }
    }
    cs_chords_list(sewing, surface, contact);
}

/* False if there is no room yet. */
static bool part_from_edge(const cs_surface *surface, cs_solver *solver, cs_contact *contact, int index,
                           bool is_overloaded) {
    const cs_seam_stitch *stitch = &surface->model->seams.stitches.items[index];
    const int node = surface->corner_nodes[stitch->corners[0]];
    const cs_vec3 goal = cs_stitch_goal(surface, index);
    cs_ride after = contact->rides[surface->slot_of[node]];
    after.seam = 0;
    return cs_open_riders_kerf(
        surface, solver, contact, node, after, is_overloaded, cs_sub(goal, cs_position_of(surface, node)),
        cs_way_off_edge(surface, stitch->corners, goal, surface->corner_nodes[stitch->towards]));
}

void cs_riders_update(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, cs_contact *contact) {
    const cs_seams *seams = &surface->model->seams;
    bool has_parted = false;
    if (!seams->has_riders || !contact->self_collision || contact->facets.count == 0) {
        return;
    }
    for (int i = 0; i < seams->stitches.count; i++) {
        const cs_seam_stitch *stitch = &seams->stitches.items[i];
        cs_stitch_state *state = &sewing->stitches[i];
        const bool has_cloth = cs_stitch_has_cloth(surface, i),
                   holds = has_cloth && state->stage == CS_STITCH_CLOSED &&
                           cs_pair_of_stitch(seams, i)->along > 0;
        if (!has_cloth && state->is_riding &&
            (!has_nodes(surface, stitch) || cs_pair_is_closed(sewing, surface, stitch->pair))) {
            state->is_riding = false; /* there is nothing to part, or another stitch holds it */
        }
        if (holds != state->is_riding &&
            (holds ||
             part_from_edge(surface, solver, contact, i, !has_cloth || state->stage == CS_STITCH_OPEN))) {
            state->is_riding = holds;
            has_parted |= !holds;
            cs_search_again_round(surface, contact, surface->corner_nodes[stitch->corners[0]]);
        }
    }
    has_parted |= cs_chords_update(sewing, surface, solver, contact) && contact->ignored.crossings.count > 0;
    cs_riders_list(sewing, surface, contact);
    if (has_parted && !cs_update_ignored_intersections(contact)) {
        contact->arena->failed = true;
    }
}
