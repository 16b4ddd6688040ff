#include "script/chords.h"

#include "backend/stitch_order.h"
#include "fracture/kerf.h"
#include "fracture/separation.h"
#include "script/seams.h"

/* In thicknesses. A ride begins a little further out than contact would keep the node. The thread is shorter
 * than the two thicknesses within which the `crossings` column takes them to touch. */
static const double BEGINS = 1.05, ENDS = 1.15, THREAD = 1.3, OVERLOADED = 1.8;

typedef struct {
    int nodes[3]; /* the rail's, and then the chord's ends */
    bool has_cloth;
} chord_nodes;

static chord_nodes nodes_of(const cs_surface *surface, int index) {
    const cs_seam_chord *chord = &surface->model->seams.chords.items[index];
    const int *nodes = surface->corner_nodes;
    return (chord_nodes){
        {nodes[chord->corner], nodes[cs_next_corner(chord->edge)], nodes[cs_previous_corner(chord->edge)]},
        !surface->is_gone[chord->corner / 3] && !surface->is_gone[chord->edge / 3]};
}

/* The corners of a node are one, until a split parts them. -1 for the first of them. */
static int find_earlier(const cs_surface *surface, int index) {
    const cs_seam_chord *all = surface->model->seams.chords.items;
    for (int i = index - 1; i >= 0 && all[i].edge == all[index].edge; i--) {
        if (surface->corner_nodes[all[i].corner] == surface->corner_nodes[all[index].corner] &&
            !surface->is_gone[all[i].corner / 3]) {
            return i;
        }
    }
    return -1;
}

static bool is_riding(const cs_sewing *sewing, const cs_surface *surface, int index) {
    return sewing->is_on_chord[index] && nodes_of(surface, index).has_cloth &&
           find_earlier(surface, index) < 0;
}

/* The point of the chord that is nearest to the node. */
typedef struct {
    double along;
    cs_vec3 point, way; /* the latter from the node */
} chord_foot;

static chord_foot foot_of(const cs_surface *surface, const int nodes[3]) {
    const cs_vec3 at = cs_position_of(surface, nodes[0]), from = cs_position_of(surface, nodes[1]),
                  span = cs_sub(cs_position_of(surface, nodes[2]), from);
    const double along = cs_clamp(cs_dot(cs_sub(at, from), span) / cs_max(cs_dot(span, span), 1e-20), 0, 1);
    const cs_vec3 point = cs_add_scaled(from, span, along);
    return (chord_foot){along, point, cs_sub(point, at)};
}

/* m. No thread holds what pins have fixed, so the ride must end before they take the node too far. */
static double drift_of(const cs_surface *surface, const int nodes[3], chord_foot foot) {
    return cs_length(cs_drift_by_pins(surface, nodes, foot.along));
}

static bool is_sewn(const cs_sewing *sewing, const cs_surface *surface, const cs_seam_chord *chord) {
    return (chord->pairs[0] >= 0 && cs_pair_is_closed(sewing, surface, chord->pairs[0])) ||
           (chord->pairs[1] >= 0 && cs_pair_is_closed(sewing, surface, chord->pairs[1]));
}

/* False if there is no room yet. */
static bool part_from_chord(const cs_surface *surface, cs_solver *solver, cs_contact *contact,
                            const cs_seam_chord *chord, const int nodes[3], chord_foot foot) {
    const int *slot_of = surface->slot_of;
    cs_ride after = contact->rides[slot_of[nodes[0]]];
    for (int i = after.chord_count - 1; i >= 0; i--) {
        if (after.chords[i][0] == slot_of[nodes[1]] && after.chords[i][1] == slot_of[nodes[2]]) {
            after.chord_count--;
            after.chords[i][0] = after.chords[after.chord_count][0];
            after.chords[i][1] = after.chords[after.chord_count][1];
        }
    }
    return cs_open_riders_kerf(surface, solver, contact, nodes[0], after,
                               cs_length(foot.way) + drift_of(surface, nodes, foot) >
                                   OVERLOADED * cs_thickness_across(surface, nodes),
                               foot.way,
                               cs_way_off_edge(surface, (const int[]){chord->corner, chord->edge}, foot.point,
                                               nodes[foot.along < 0.5 ? 2 : 1]));
}

bool cs_chords_update(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, cs_contact *contact) {
    const cs_seams *seams = &surface->model->seams;
    bool has_parted = false;
    for (int i = 0; i < seams->chords.count; i++) {
        const cs_seam_chord *chord = &seams->chords.items[i];
        const chord_nodes at = nodes_of(surface, i);
        const int earlier = find_earlier(surface, i);
        if (earlier >= 0 || !at.has_cloth) {
            sewing->is_on_chord[i] = earlier >= 0 && sewing->is_on_chord[earlier];
            continue;
        }
        const chord_foot foot = foot_of(surface, at.nodes);
        const double reach =
            (sewing->is_on_chord[i] ? ENDS : BEGINS) * cs_thickness_across(surface, at.nodes);
        const double drift = drift_of(surface, at.nodes, foot);
        const bool is_near = cs_length(foot.way) + drift < reach &&
                             (sewing->is_on_chord[i] || drift < CS_HAIR) && is_sewn(sewing, surface, chord);
        if (is_near != sewing->is_on_chord[i] &&
            (is_near || part_from_chord(surface, solver, contact, chord, at.nodes, foot))) {
            sewing->is_on_chord[i] = is_near;
            has_parted |= !is_near;
            cs_search_again_round(surface, contact, at.nodes[0]);
        }
    }
    return has_parted;
}

void cs_chords_list(const cs_sewing *sewing, const cs_surface *surface, cs_contact *contact) {
    for (int i = 0; i < surface->model->seams.chords.count; i++) {
        const chord_nodes at = nodes_of(surface, i);
        cs_ride *ride = is_riding(sewing, surface, i) ? &contact->rides[surface->slot_of[at.nodes[0]]] : NULL;
        if (ride && ride->chord_count < CS_MOST_CHORDS) {
            ride->chords[ride->chord_count][0] = surface->slot_of[at.nodes[1]];
            ride->chords[ride->chord_count++][1] = surface->slot_of[at.nodes[2]];
        }
    }
}

void cs_chords_hold(const cs_sewing *sewing, const cs_surface *surface, cs_solver *solver) {
    const int first = solver->stitch_count;
    for (int i = 0; i < surface->model->seams.chords.count; i++) {
        if (is_riding(sewing, surface, i)) {
            const chord_nodes at = nodes_of(surface, i);
            cs_add_thread(surface, solver, at.nodes, foot_of(surface, at.nodes).along,
                          (cs_stitch){.kind = CS_RIDER,
                                      .longest = (float)(THREAD * cs_thickness_across(surface, at.nodes)),
                                      .catching_up = CS_FARTHEST,
                                      .most = CS_FARTHEST});
        }
    }
    cs_colour_stitches(solver, first);
}
