#include "script/seams.h"

#include "backend/stitch_order.h"
#include "contact/crossings.h"
#include "fracture/separation.h"

#include <stdio.h>

bool cs_stitch_has_cloth(const cs_surface *surface, int stitch) {
    const cs_seam_stitch *sewn = &surface->model->seams.stitches.items[stitch];
    return !surface->is_gone[sewn->corners[0] / 3] && !surface->is_gone[sewn->corners[1] / 3] &&
           !surface->is_gone[sewn->towards / 3];
}

bool cs_stitch_nodes(const cs_sewing *sewing, const cs_surface *surface, int stitch, int nodes[2]) {
    const int *corners = surface->model->seams.stitches.items[stitch].corners;
    nodes[0] = surface->corner_nodes[corners[0]];
    nodes[1] = surface->corner_nodes[corners[1]];
    return sewing->stitches[stitch].stage != CS_STITCH_UNDONE && cs_stitch_has_cloth(surface, stitch);
}

bool cs_pair_is_closed(const cs_sewing *sewing, const cs_surface *surface, int pair) {
    if (pair < 0) {
        return true;
    }
    const cs_range stitches = surface->model->seams.pairs.items[pair].stitches;
    for (int i = stitches.first, nodes[2]; i < stitches.end; i++) {
        if (sewing->stitches[i].stage == CS_STITCH_CLOSED && cs_stitch_nodes(sewing, surface, i, nodes)) {
            return true;
        }
    }
    return false;
}

static int node_towards(const cs_surface *surface, int stitch) {
    return surface->corner_nodes[surface->model->seams.stitches.items[stitch].towards];
}

cs_vec3 cs_stitch_goal(const cs_surface *surface, int stitch) {
    const cs_seams *seams = &surface->model->seams;
    const double along = cs_pair_of_stitch(seams, stitch)->along;
    const cs_vec3 second =
        cs_position_of(surface, surface->corner_nodes[seams->stitches.items[stitch].corners[1]]);
    return along > 0
               ? cs_add_scaled(second, cs_sub(cs_position_of(surface, node_towards(surface, stitch)), second),
                               along)
               : second;
}

/* The share of its gap that a pair is due to have left. It starts and ends gently. */
static double left_at(const cs_seams *seams, const cs_sewn_pair *pair, double time) {
    const double share = cs_clamp((time - seams->began - pair->delay) / pair->duration, 0, 1);
    return 1 - share * share * (3 - 2 * share);
}

/* The unit vector from a line into the triangle of a corner. */
static cs_vec3 into_triangle(const cs_surface *surface, int corner, cs_vec3 point, cs_vec3 along) {
    cs_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        sum = cs_add(sum, cs_sub(cs_position_of(surface, cs_triangle_nodes(surface, corner / 3)[k]), point));
    }
    return cs_normalize(cs_reject(sum, along));
}

cs_vec3 cs_way_off_edge(const cs_surface *surface, const int corners[2], cs_vec3 point, int towards) {
    const cs_vec3 along = cs_normalize(cs_sub(cs_position_of(surface, towards), point));
    return cs_normalize(cs_sub(into_triangle(surface, corners[0], point, along),
                               into_triangle(surface, corners[1], point, along)));
}

double cs_thickness_across(const cs_surface *surface, const int nodes[2]) {
    return cs_max((cs_cloth_at(surface, nodes[0])->def->material.thickness +
                   cs_cloth_at(surface, nodes[1])->def->material.thickness) /
                      2,
                  1e-4);
}

static bool joins_chains(const cs_model *model, int stitch) {
    const int seam = cs_pair_of_stitch(&model->seams, stitch)->seam;
    return seam >= 0 &&
           model->def->seams.items[seam].a.vertices.count != model->def->seams.items[seam].b.vertices.count;
}

/* Twins that ride at one point are welded to each other, so they too must be within `reach`, with nothing in
 * between. They may come to the edge from opposite sides. */
static bool can_join_twins(const cs_sewing *sewing, const cs_surface *surface, const cs_contact *contact,
                           int stitch, int node, double reach) {
    const cs_sewn_pair *pair = cs_pair_of_stitch(&surface->model->seams, stitch);
    for (int i = pair->stitches.first, others[2]; pair->along > 0 && i < pair->stitches.end; i++) {
        if (sewing->stitches[i].stage != CS_STITCH_CLOSED || !cs_stitch_nodes(sewing, surface, i, others) ||
            cs_distance(cs_stitch_goal(surface, i), cs_stitch_goal(surface, stitch)) > 0) {
            continue;
        }
        const cs_vec3 twin = cs_position_of(surface, others[0]);
        if (cs_distance(cs_position_of(surface, node), twin) >= reach ||
            cs_is_anything_between(contact, surface->slot_of[node], surface->slot_of[others[0]], twin)) {
            return false;
        }
    }
    return true;
}

cs_vec3 cs_drift_by_pins(const cs_surface *surface, const int nodes[3], double along) {
    const cs_solver *solver = surface->solver;
    const double weights[3] = {1, along - 1, -along};
    cs_vec3 drift = {0, 0, 0};
    for (int k = 0; k < (along > 0 ? 3 : 2); k++) {
        if (!surface->condition[nodes[k]].is_fixed) {
            return (cs_vec3){0, 0, 0};
        }
        drift = cs_add_scaled(drift, cs_record_vector(solver->nodes.step[surface->slot_of[nodes[k]]]),
                              weights[k] * solver->tick.substeps);
    }
    return drift;
}

/* m: how much pins may widen the gap in this tick. A rider that they move at all may be taken through its
 * edge. */
static double widening_by_pins(const cs_surface *surface, int stitch, const int nodes[2], cs_vec3 apart) {
    const double along = cs_pair_of_stitch(&surface->model->seams, stitch)->along;
    const cs_vec3 drift =
        cs_drift_by_pins(surface, (const int[]){nodes[0], nodes[1], node_towards(surface, stitch)}, along);
    return along > 0 ? cs_length(drift)
                     : cs_max(cs_distance(apart, cs_scale(drift, -1)) - cs_length(apart), 0);
}

/* Contact keeps the two sides a thickness apart, so a stitch closes from a little further, if nothing is in
 * between. Gathers fold over on their way, so there it allows for more: nearly the two thicknesses within
 * which sewn vertices count as one. It opens again only if two pins pull it apart. */
static void advance_stage(cs_sewing *sewing, const cs_surface *surface, const cs_contact *contact, int stitch,
                          const int nodes[2], double longest) {
    cs_stitch_state *state = &sewing->stitches[stitch];
    const cs_vec3 goal = cs_stitch_goal(surface, stitch),
                  apart = cs_sub(cs_position_of(surface, nodes[0]), goal);
    const bool are_chains = joins_chains(surface->model, stitch);
    const double thickness = cs_thickness_across(surface, nodes), gap = cs_length(apart),
                 widening = widening_by_pins(surface, stitch, nodes, apart),
                 closes = (are_chains ? 1.8 : 1.25) * thickness, opens = (are_chains ? 2 : 1.75) * thickness;
    if (gap + widening > opens) {
        state->stage = CS_STITCH_OPEN;
        state->side = 0;
    } else if (state->stage == CS_STITCH_OPEN && cs_max(gap, longest) < closes && widening < CS_HAIR &&
               !cs_is_anything_between(contact, surface->slot_of[nodes[0]], surface->slot_of[nodes[1]],
                                       goal) &&
               can_join_twins(sewing, surface, contact, stitch, nodes[0], closes)) {
        state->stage = CS_STITCH_CLOSED;
        state->slack = (float)gap;
    }
    if (state->stage == CS_STITCH_CLOSED && state->side == 0) {
        state->side = cs_dot(apart, cs_normal_at(surface, nodes[0])) < 0 ? -1 : 1;
    }
}

/* With w the weights of its nodes in its span, and m their masses, its mobility is the sum of w^2 / m [1/kg],
 * and each node takes w / m over that. */
void cs_add_thread(const cs_surface *surface, cs_solver *solver, const int nodes[3], double along,
                   cs_stitch thread) {
    const double weights[3] = {1, 1 - along, along};
    double mobility = 0;
    for (int k = 0; k < 3; k++) {
        thread.slots[k] = surface->slot_of[nodes[k]];
        mobility += weights[k] * weights[k] * solver->nodes.offset[thread.slots[k]].w;
    }
    if (mobility == 0 || !cs_reserve(surface->arena, solver->stitches, solver->stitch_count + 1)) {
        return;
    }
    for (int k = 0; k < 3; k++) {
        thread.shares[k] = (float)(weights[k] * solver->nodes.offset[thread.slots[k]].w / mobility);
    }
    thread.along = (float)along;
    thread.most = (float)cs_min(thread.most * mobility, CS_FARTHEST);
    solver->stitches[solver->stitch_count++] = thread;
}

static void add_thread(const cs_surface *surface, cs_solver *solver, int stitch, const int nodes[2],
                       cs_stitch thread) {
    cs_add_thread(surface, solver, (const int[]){nodes[0], nodes[1], node_towards(surface, stitch)},
                  cs_pair_of_stitch(&surface->model->seams, stitch)->along, thread);
}

/* N. The twins of a split share the pull by their masses. The whole of it would stretch a torn scrap to
 * several times its length. */
static double pull_on(const cs_surface *surface, int node) {
    const int first = surface->node_of[surface->source[node]];
    double whole = surface->mass[first];
    for (int v = surface->input_count; v < surface->vertex_count; v++) {
        whole +=
            cs_is_node(surface, v) && surface->node_of[surface->source[v]] == first ? surface->mass[v] : 0;
    }
    return cs_firm_pull(cs_cloth_at(surface, node)) * (whole > 0 ? surface->mass[node] / whole : 1);
}

/* Between chains, the thread spans only the gap across the seam, and its end slides along the seam to its
 * place. On long slack threads the spare length of a gather would swing about, and be sewn in a knot. */
static void draw_in(const cs_surface *surface, cs_solver *solver, const cs_clock *clock, int stitch,
                    const int nodes[2], double end) {
    const double walk = 0.5; /* m/s */
    const cs_seams *seams = &surface->model->seams;
    const cs_sewn_pair *pair = cs_pair_of_stitch(seams, stitch);
    const double left = left_at(seams, pair, clock->now),
                 fall = (left - left_at(seams, pair, end)) / solver->tick.substeps;
    const double across =
        sqrt(cs_max(pair->start_gap * pair->start_gap - cs_dot(pair->slide, pair->slide), 0));
    const double pull = cs_min(pull_on(surface, nodes[0]), pull_on(surface, nodes[1]));
    add_thread(surface, solver, stitch, nodes,
               (cs_stitch){.kind = CS_THREAD,
                           .longest = (float)(across * left),
                           .shortening = (float)(across * fall),
                           .catching_up = (float)(walk * clock->h),
                           .most = (float)(pull * clock->h * clock->h),
                           .slide = cs_float3_of(cs_scale(pair->slide, left)),
                           .sliding = left > 0 ? (float)(fall / left) : 0});
}

/* The stitches of a pair join the same two nodes, until a split parts them. */
static bool repeats_earlier(const cs_sewing *sewing, const cs_surface *surface, int stitch,
                            const int nodes[2], int *earlier) {
    const cs_seam_stitch *all = surface->model->seams.stitches.items;
    for (*earlier = stitch - 1; *earlier >= 0 && all[*earlier].pair == all[stitch].pair; --*earlier) {
        int others[2];
        if (cs_stitch_nodes(sewing, surface, *earlier, others) && others[0] == nodes[0] &&
            others[1] == nodes[1] &&
            (cs_pair_of_stitch(&surface->model->seams, stitch)->along == 0 ||
             node_towards(surface, *earlier) == node_towards(surface, stitch))) {
            return true;
        }
    }
    return false;
}

/* Once for each seam, and once for all the loose edges. */
static void warn_of_blocked(cs_sewing *sewing, const cs_surface *surface, const cs_clock *clock,
                            cs_warnings *warnings, int stitch, const int nodes[2]) {
    const cs_model *model = surface->model;
    const cs_seams *seams = &model->seams;
    const int seam = seams->pairs.items[seams->stitches.items[stitch].pair].seam;
    for (int i = 0; i < seams->stitches.count; i++) {
        sewing->stitches[i].has_warned |= seams->pairs.items[seams->stitches.items[i].pair].seam == seam;
    }
    const cs_cloth *first = cs_cloth_at(surface, nodes[0]), *second = cs_cloth_at(surface, nodes[1]);
    char place[sizeof(cs_error) / 2];
    snprintf(place, sizeof place, seam < 0 ? "%s.mesh.sew" : "%s: seams[%d]",
             seam < 0 ? first->place : model->path, seam);
    cs_warn(warnings,
            "%s: the seam has not closed by frame %d: vertex %d of %.200s is still %.3g mm from vertex %d of "
            "%.200s; "
            "something lies between them, or pins or tight cloth hold them apart",
            place, clock->frame + 1 + model->def->output.first_frame,
            surface->source[nodes[0]] - first->vertices.first, first->name,
            1000 * cs_distance(cs_position_of(surface, nodes[0]), cs_stitch_goal(surface, stitch)),
            surface->source[nodes[1]] - second->vertices.first, second->name);
}

void cs_seams_aim(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver, const cs_contact *contact,
                  const cs_clock *clock, cs_warnings *warnings, double end) {
    const cs_seams *seams = &surface->model->seams;
    const double grace_seconds = 0.25;
    solver->stitch_count = 0;
    for (int i = 0; i < seams->stitches.count; i++) {
        const cs_sewn_pair *pair = &seams->pairs.items[seams->stitches.items[i].pair];
        cs_stitch_state *state = &sewing->stitches[i];
        int nodes[2], earlier;
        state->stage = cs_is_due(pair->until, clock->now) ? CS_STITCH_UNDONE : state->stage;
        if (!cs_stitch_nodes(sewing, surface, i, nodes)) {
            continue;
        }
        if (repeats_earlier(sewing, surface, i, nodes, &earlier)) {
            *state = sewing->stitches[earlier];
            continue;
        }
        advance_stage(sewing, surface, contact, i, nodes, pair->start_gap * left_at(seams, pair, clock->now));
        if (state->stage != CS_STITCH_CLOSED) {
            sewing->was_drawing = true;
            draw_in(surface, solver, clock, i, nodes, end);
        }
        if (!state->has_warned && state->stage == CS_STITCH_OPEN &&
            clock->now > seams->began + pair->delay + pair->duration + grace_seconds) {
            warn_of_blocked(sewing, surface, clock, warnings, i, nodes);
        }
    }
}

void cs_seams_hold_riders(cs_sewing *sewing, const cs_surface *surface, cs_solver *solver,
                          const cs_clock *clock) {
    const cs_seams *seams = &surface->model->seams;
    const int first = solver->stitch_count;
    for (int i = 0, nodes[2], earlier; i < seams->stitches.count; i++) {
        cs_stitch_state *state = &sewing->stitches[i];
        const bool is_stuck =
            state->is_riding && state->stage == CS_STITCH_UNDONE && cs_stitch_has_cloth(surface, i);
        const bool is_live = cs_stitch_nodes(sewing, surface, i, nodes);
        if (!is_stuck && (cs_pair_of_stitch(seams, i)->along == 0 || state->stage != CS_STITCH_CLOSED ||
                          !is_live || repeats_earlier(sewing, surface, i, nodes, &earlier))) {
            continue;
        }
        const double slack = state->slack, closed = cs_closing_speed(cs_cloth_at(surface, nodes[0])) *
                                                    clock->h * solver->tick.substeps;
        state->slack = (float)cs_max(slack - closed, 0);
        sewing->was_drawing |= slack > 0;
        add_thread(surface, solver, i, nodes,
                   (cs_stitch){.kind = CS_RIDER,
                               .longest = (float)slack,
                               .shortening = (float)((slack - state->slack) / solver->tick.substeps),
                               .catching_up = CS_FARTHEST,
                               .most = CS_FARTHEST});
    }
    cs_colour_stitches(solver, first);
}
