#include "recovery/recovery.h"

#include "contact/crossings.h"
#include "recovery/inside.h"
#include "recovery/loose.h"
#include "recovery/overload.h"
#include "recovery/poking.h"
#include "recovery/soft_contacts.h"
#include "recovery/untangle.h"
#include "recovery/ways_out.h"

#include <string.h>

/* A tangle's contours move across the mesh as it comes apart, and are followed in every tick. */
enum { TICKS_BETWEEN_SURVEYS = 2 };

static void finish_with(cs_arena *scratch, const cs_surface *surface) {
    surface->arena->failed |= scratch->failed;
    cs_arena_release(scratch);
}

void cs_recovery_begin(const cs_surface *surface, cs_contact *contact) {
    for (int c = 0; c < surface->model->def->colliders.count; c++) {
        cs_arena scratch = {0};
        cs_indices suspects = {0};
        int *pieces = surface->model->kinematic_bodies[c].is_solid
                          ? cs_new(&scratch, int, surface->vertex_count)
                          : NULL;
        if (pieces) {
            cs_surface_find_pieces(surface, (cs_range){0, surface->triangle_count}, pieces);
            cs_suspect_each_piece(&scratch, surface, pieces, c, &suspects);
        }
        for (int i = 0; i < suspects.count && cs_use_excuses(contact); i++) {
            contact->excuses.marks[surface->slot_of[suspects.items[i]]] |=
                cs_solid_mark(cs_body_of_collider(surface->model, c));
        }
        finish_with(&scratch, surface);
    }
}

/* The recoverable ones whose second facet is of one of these bodies. They stay in the order of their cloths.
 */
static cs_crossings crossings_with(cs_arena *scratch, const cs_contact *contact, cs_crossings all,
                                   cs_range bodies) {
    cs_crossings chosen = {0};
    for (int i = 0; i < all.count; i++) {
        if (cs_range_has(bodies, cs_body_of_facet(contact, all.items[i].facets[1])) &&
            cs_is_recoverable(contact, all.items[i])) {
            cs_append(scratch, chosen, all.items[i]);
        }
    }
    return chosen;
}

static void survey_solid(cs_recovery *recovery, const cs_surface *surface, cs_contact *contact,
                         const uint64_t *old_marks, int collider) {
    const int body = cs_body_of_collider(surface->model, collider);
    cs_arena scratch = {0};
    const cs_crossings crossings =
        crossings_with(&scratch, contact, recovery->crossings, (cs_range){body, body + 1});
    const cs_indices suspects = cs_loose_nodes(&scratch, surface, old_marks, collider);
    for (int first = 0, end = 1; first < crossings.count; end++) {
        if (end == crossings.count || cs_body_of_facet(contact, crossings.items[end].facets[0]) !=
                                          cs_body_of_facet(contact, crossings.items[first].facets[0])) {
            cs_mark_poking(&scratch, surface->model, contact, collider,
                           (cs_crossings){crossings.items + first, end - first});
            first = end;
        }
    }
    if (crossings.count + suspects.count > 0) {
        cs_find_ways_out(&scratch, recovery, surface, contact, collider, crossings, suspects);
    }
    finish_with(&scratch, surface);
}

static bool has_deforming_solids(const cs_model *model) {
    bool found = false;
    for (int c = 0; c < model->def->colliders.count; c++) {
        found |= model->kinematic_bodies[c].is_solid &&
                 cs_animated_mesh_deforms(&model->kinematic_bodies[c].animated);
    }
    return found;
}

/* What a gripper has caught stays loose until it opens. */
static void keep_pinches_loose(cs_contact *contact, const uint64_t *old_marks) {
    for (int i = 0; i < contact->pinches.count; i++) {
        const int slot = contact->pinches.items[i].slot;
        contact->excuses.marks[slot] |= (uint32_t)old_marks[slot];
    }
}

/* An edge comes to pierce a face only when a pair of their features passes through each other, and CCD lets
 * none do so but those that have a marked node. Marks are only added between surveys, and the last one marked
 * every crossing triangle. So every crossing has a marked node. That leaves out those with which
 * the run starts, or that a cut makes, so the first survey of a frame looks everywhere. */
static unsigned crossings_to_seek(const cs_excuses *excuses, bool is_first) {
    return CS_WITH_COLLIDERS | (excuses->is_tangled ? CS_WITH_CLOTH : 0) |
           (is_first || excuses->has_unmarked ? 0 : CS_WHERE_EXCUSED);
}

static void survey(cs_arena *scratch, cs_recovery *recovery, const cs_surface *surface, cs_contact *contact,
                   double time, bool is_first) {
    const cs_model *model = surface->model;
    cs_excuses *excuses = &contact->excuses;
    const cs_overloads overloads =
        has_deforming_solids(model) ? cs_find_overloads(scratch, surface, contact) : (cs_overloads){0};
    recovery->ways_out.count = recovery->passages.count = 0;
    const size_t slots = (size_t)contact->solver->block_count * CS_BATCH;
    uint64_t *old_marks =
        excuses->are_in_use || overloads.count > 0 ? cs_new(scratch, uint64_t, (ptrdiff_t)slots) : NULL;
    if (!old_marks || !cs_use_excuses(contact) ||
        !cs_find_crossings(contact, contact->solver->nodes.collision_group,
                           crossings_to_seek(excuses, is_first), &recovery->crossings)) {
        return;
    }
    excuses->has_unmarked = false;
    memcpy(old_marks, excuses->marks, slots * sizeof *old_marks);
    memset(excuses->marks, 0, slots * sizeof *old_marks);
    for (int c = 0; c < model->def->colliders.count; c++) {
        if (model->kinematic_bodies[c].is_solid) {
            survey_solid(recovery, surface, contact, old_marks, c);
        }
    }
    for (int i = 0; i < overloads.count; i++) {
        excuses->marks[overloads.items[i].slot] |= cs_solid_mark(overloads.items[i].body);
    }
    keep_pinches_loose(contact, old_marks);
    const cs_crossings tangles =
        crossings_with(scratch, contact, recovery->crossings, (cs_range){0, model->cloth_count});
    if ((excuses->is_tangled = tangles.count > 0)) {
        cs_untangle(scratch, recovery, surface, contact, tangles, time);
    }
    excuses->are_in_use = excuses->is_tangled || cs_next_marked(excuses->marks, 0, (int)slots) < (int)slots;
}

void cs_recover(cs_recovery *recovery, const cs_surface *surface, cs_contact *contact, const cs_clock *clock,
                int ticks_done) {
    if (contact->facets.count == 0 || (contact->excuses.are_in_use && !cs_use_excuses(contact))) {
        return;
    }
    cs_solver_read(contact->solver);
    if (ticks_done % TICKS_BETWEEN_SURVEYS == 0 || contact->excuses.is_tangled) {
        cs_arena scratch = {0};
        survey(&scratch, recovery, surface, contact, clock->now, ticks_done == 0);
        finish_with(&scratch, surface);
    }
    if (contact->excuses.are_in_use) {
        cs_make_soft_contacts(recovery, surface, contact);
    }
}
