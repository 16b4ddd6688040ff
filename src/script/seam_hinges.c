#include "script/seam_hinges.h"

#include "elements/elements.h"
#include "elements/filling.h"
#include "elements/seam_bending.h"
#include "script/seams.h"

/* That whose constants the hinge's element takes. */
static const cs_body_constants *owner_of(const cs_surface *surface, int hinge_index) {
    const cs_solver *solver = surface->solver;
    const int patch = solver->places[CS_BENDING][cs_seam_hinge_element(surface, hinge_index)].patch;
    return &solver->bodies[solver->patches[patch].body];
}

static double rigidity_at(const cs_surface *surface, int corner) {
    const int index = surface->cloth_of[surface->corner_nodes[corner]];
    const cs_cloth *cloth = &surface->model->cloths[index];
    const double greatest = surface->solver->bodies[index].bending.rigidity;
    if (!cloth->is_varied || greatest == 0) {
        return greatest;
    }
    const cs_local_material own = cs_material_of_triangle(surface, corner / 3),
                            most = cs_material_range_of(cloth).most;
    return greatest * cs_greater_bend(&own) / cs_greater_bend(&most);
}

/* Two cloths in a row bend as the softer does. The element's rigidity is that of whichever body has its
 * batch. */
static float strength_of(const cs_sewing *sewing, const cs_surface *surface, int hinge_index) {
    const cs_seams *seams = &surface->model->seams;
    const cs_sewn_edge *edge = &seams->edges.items[seams->hinges.items[hinge_index].edge];
    const double given = owner_of(surface, hinge_index)->bending.rigidity;
    for (int k = 0; k < 2; k++) {
        if (given == 0 || !cs_takes_part(surface, edge->corners[k] / 3) ||
            !cs_pair_is_closed(sewing, surface, edge->pairs[k])) {
            return 0;
        }
    }
    const int *nodes = cs_triangle_nodes(surface, cs_seam_hinge_corner(seams, hinge_index) / 3);
    const double unburnt = (cs_strength_at(surface, nodes[0]) + cs_strength_at(surface, nodes[1]) +
                            cs_strength_at(surface, nodes[2])) /
                           3;
    return (float)(unburnt *
                   cs_min(rigidity_at(surface, edge->corners[0]), rigidity_at(surface, edge->corners[1])) /
                   given);
}

static void set_rest_angle(const cs_surface *surface, cs_solver *solver, int hinge_index, float angle) {
    int l;
    cs_bending_batch *batch =
        cs_element_batch(solver, CS_BENDING, cs_seam_hinge_element(surface, hinge_index), &l);
    batch->rest_angle[cs_seam_hinge_corner(&surface->model->seams, hinge_index) % 3][l] = angle;
}

/* The rest angle at which the hinge now has no energy: there its row of Q times the angles is 0. Priming an
 * element leaves its angles in it. */
static float relaxed_angle(const cs_surface *surface, cs_solver *solver, int hinge_index) {
    const double widest_shift = 1; /* radians: in a crumple, a turn of more could go the wrong way round */
    const int element = cs_seam_hinge_element(surface, hinge_index);
    const int i = cs_seam_hinge_corner(&surface->model->seams, hinge_index) % 3, j = (i + 1) % 3,
              k = (i + 2) % 3;
    set_rest_angle(surface, solver, hinge_index, 0);
    cs_element_prime(solver, CS_BENDING, element);
    int l;
    const cs_bending_batch *b = cs_element_batch(solver, CS_BENDING, element, &l);
    const double coupled =
        (double)b->coupled[k][l] * b->previous[j][l] + (double)b->coupled[j][l] * b->previous[k][l];
    const double shift = b->own[i][l] > 0 ? cs_clamp(coupled / b->own[i][l], -widest_shift, widest_shift) : 0;
    return (float)(b->previous[i][l] + shift);
}

/* The seam's own angle, as the hinge's triangle measures it. Cloth can be folded back either way, so a seam
 * that closed more than half folded stays on its side. */
static float last_angle(const cs_seams *seams, int hinge_index, double first_angle) {
    const cs_seam_hinge at = seams->hinges.items[hinge_index];
    const cs_sewn_edge *edge = &seams->edges.items[at.edge];
    if (fabs(edge->angle) == 180 && fabs(first_angle) > CS_PI / 2) {
        return (float)(first_angle > 0 ? CS_PI : -CS_PI);
    }
    return (float)((at.side == 0 || cs_sides_wind_alike(edge) ? 1 : -1) * edge->angle * CS_PI / 180);
}

/* A hinge starts at rest as it lies, so that closing a seam gives the cloth no blow. */
static void engage(cs_hinge_state *state, const cs_surface *surface, cs_solver *solver, int hinge_index) {
    state->rest_angle = relaxed_angle(surface, solver, hinge_index);
    state->last_angle = last_angle(&surface->model->seams, hinge_index, state->rest_angle);
    set_rest_angle(surface, solver, hinge_index, state->rest_angle);
    cs_element_prime(solver, CS_BENDING, cs_seam_hinge_element(surface, hinge_index));
}

/* ---- Beside inner steps ---- */

static const cs_body_constants *side_of(const cs_surface *surface, int hinge_index, int side) {
    const cs_seams *seams = &surface->model->seams;
    const int corner = seams->edges.items[seams->hinges.items[hinge_index].edge].corners[side];
    return &surface->solver->bodies[surface->cloth_of[surface->corner_nodes[corner]]];
}

/* An element would see the trial positions of inner steps, which only one of its cloths takes. So it is left
 * empty, and the hinge's forces are found here, and held for the tick as any slow force is. */
static bool acts_by_pushes(const cs_surface *surface, int hinge_index) {
    return side_of(surface, hinge_index, 0)->inner.count > 0 ||
           side_of(surface, hinge_index, 1)->inner.count > 0 ||
           owner_of(surface, hinge_index)->inner.count > 0;
}

/* The time constant of its damping in bending, in substeps. */
static float damping_lead(const cs_body_constants *body) {
    return body->inner.lead + body->inner.bending_lead + body->bending.viscosity * (float)body->slow_interval;
}

/* Hinges that are listed near each other share most of their nodes, and so their pushes. */
static void add_push(cs_solver *solver, int slot, cs_vec3 impulse) {
    enum { RECENT = 24 };
    for (int i = solver->stitch_count - 1; i >= cs_max_int(solver->stitch_count - RECENT, 0); i--) {
        cs_stitch *push = &solver->stitches[i];
        if (push->kind == CS_PUSH && push->slots[0] == slot) {
            push->slide =
                cs_float3_of(cs_add((cs_vec3){push->slide.x, push->slide.y, push->slide.z}, impulse));
            return;
        }
    }
    if (cs_reserve(solver->arena, solver->stitches, solver->stitch_count + 1)) {
        solver->stitches[solver->stitch_count++] = (cs_stitch){.slots = {slot, slot},
                                                               .shares = {solver->nodes.offset[slot].w},
                                                               .kind = CS_PUSH,
                                                               .slide = cs_float3_of(impulse)};
    }
}

static void add_pushes(const cs_hinge_state *state, const cs_surface *surface, cs_solver *solver,
                       int hinge_index) {
    const float lead =
        0.5f * (float)(solver->tick.substeps - 1) +
        fmaxf(damping_lead(side_of(surface, hinge_index, 0)), damping_lead(side_of(surface, hinge_index, 1)));
    cs_bending_batch batch = {0};
    int slots[CS_MAX_CORNERS];
    cs_vec3 forces[CS_MAX_CORNERS];
    cs_write_seam_hinge(surface, solver, hinge_index, state->strength, &batch, (cs_element_place){0});
    batch.rest_angle[cs_seam_hinge_corner(&surface->model->seams, hinge_index) % 3][0] = state->rest_angle;
    cs_seam_hinge_slots(surface, hinge_index, slots);
    cs_solver_read(solver);
    cs_bending_forces_apart(solver, &batch, slots, owner_of(surface, hinge_index)->bending.rigidity, lead,
                            forces);
    for (int k = 0; k < CS_MAX_CORNERS; k++) {
        add_push(solver, slots[k], cs_scale(forces[k], solver->tick.verlet.h_squared));
    }
}

/* ---- Each tick ---- */

void cs_seam_hinges_aim(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, double seconds) {
    const double turn = 2 * CS_PI * seconds; /* radians: half a second opens a fold */
    for (int i = 0; i < surface->model->seams.hinges.count; i++) {
        cs_hinge_state *state = &sewing->hinges[i];
        const float strength = strength_of(sewing, surface, i);
        const bool is_stale =
            strength != state->strength || (strength > 0 && sewing->changes != surface->changes);
        if (is_stale) {
            cs_elements_update_seam_hinge(surface, solver, i, strength);
        }
        if (strength > 0 && state->strength == 0) {
            engage(state, surface, solver, i);
        }
        state->strength = strength;
        if (strength > 0 && state->rest_angle != state->last_angle) {
            state->rest_angle =
                (float)cs_clamp(state->last_angle, state->rest_angle - turn, state->rest_angle + turn);
            set_rest_angle(surface, solver, i, state->rest_angle);
            sewing->was_drawing = true;
        }
        if (strength > 0 && acts_by_pushes(surface, i)) {
            if (is_stale) {
                cs_elements_update_seam_hinge(surface, solver, i, 0);
            }
            add_pushes(state, surface, solver, i);
        }
    }
    sewing->changes = surface->changes;
}

void cs_seam_hinges_restore(const cs_sewing *sewing, const cs_surface *surface, cs_solver *solver) {
    const cs_seams *seams = &surface->model->seams;
    for (int i = 0; i < seams->hinges.count; i++) {
        const int *corners = seams->edges.items[seams->hinges.items[i].edge].corners;
        const cs_hinge_state *state = &sewing->hinges[i];
        if (state->strength > 0 && cs_takes_part(surface, corners[0] / 3) &&
            cs_takes_part(surface, corners[1] / 3)) {
            cs_elements_update_seam_hinge(surface, solver, i, state->strength);
            set_rest_angle(surface, solver, i, state->rest_angle);
        }
    }
}
