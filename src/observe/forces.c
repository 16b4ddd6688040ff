/* An impulse here is a mass times a change of step, in kg m, as in kernels/contact.h.
 *
 * A substep damps the step before it corrects it: step' = (1 - loss) (step + push) + correction. Damping is
 * meant to slow only what moves, so the correction counts as one of correction / (1 - loss) that came first.
 * A table then bears the whole weight of the cloth that rests on it, and what damping takes is a force of
 * its own, against the velocity that the substep ends with. */
#include "observe/forces.h"

#include <string.h>

typedef struct {
    cs_forces *forces;
    const cs_surface *surface;
    const cs_solver *solver;
    double h, kept; /* s; and 1 - loss */
} ledger;

static ledger ledger_of(cs_forces *forces, const cs_surface *surface, const cs_clock *clock) {
    return (ledger){forces, surface, surface->solver, clock->h,
                    1 - (double)surface->solver->tick.verlet.loss};
}

static int account_of_pin(const ledger *l, int pin) {
    return l->surface->model->def->colliders.count + pin;
}

static int account_of_grab(const ledger *l, int grab) {
    return account_of_pin(l, l->surface->model->pins.count) + grab;
}

static void enter(const ledger *l, int account, cs_vec3 point, cs_vec3 impulse) {
    cs_impulse *sum = &l->forces->impulses.items[account];
    const double to_newton_seconds = 1 / (l->kept * l->h);
    sum->linear = cs_add_scaled(sum->linear, impulse, to_newton_seconds);
    sum->angular = cs_add_scaled(sum->angular, cs_cross(point, impulse), to_newton_seconds);
}

/* A node of a ball, or one that no pin holds, passes nothing on. */
static void enter_at_pin(const ledger *l, int slot, cs_vec3 point, cs_vec3 impulse) {
    const bool is_cloth = cs_body_at(l->solver, slot) < l->surface->model->cloth_count;
    const int pin = is_cloth ? l->surface->condition[l->surface->node_at[slot]].pin : CS_NO_PIN;
    if (pin != CS_NO_PIN) {
        enter(l, account_of_pin(l, pin), point, impulse);
    }
}

static double mass_at(const ledger *l, int slot) {
    return l->solver->nodes.properties[slot].w;
}

static bool is_fixed(const ledger *l, int slot) {
    return l->solver->nodes.offset[slot].w == 0;
}

/* Where the tick's substeps found the node, on average. */
static cs_vec3 mean_place(const ledger *l, int slot) {
    return cs_add_scaled(cs_node_position(&l->solver->nodes, slot),
                         cs_record_vector(l->solver->nodes.step[slot]),
                         -0.5 * (l->solver->tick.substeps + 1));
}

static cs_vec3 tally_at(const ledger *l, int tally, int slot) {
    return cs_record_vector(cs_node_tally(l->solver->tallies, tally)[slot]);
}

/* On whatever has added that much to the node's steps. */
static cs_vec3 reaction_at(const ledger *l, int tally, int slot) {
    return cs_scale(tally_at(l, tally, slot), -mass_at(l, slot));
}

static bool is_tallied(const cs_record *tally) {
    return tally->x != 0 || tally->y != 0 || tally->z != 0;
}

/* ---- What the substeps have dealt ---- */

static void add_obstacles(const ledger *l) {
    const cs_description *scene = l->surface->model->def;
    for (int collider = 0, tally = CS_TALLY_OBSTACLES; collider < scene->colliders.count; collider++) {
        if (scene->colliders.items[collider].type == CS_COLLIDER_MESH) {
            continue;
        }
        const cs_record *sums = cs_node_tally(l->solver->tallies, tally);
        for (int slot = 0; slot < l->solver->tallies.slot_count; slot++) {
            if (is_tallied(&sums[slot])) {
                enter(l, collider, mean_place(l, slot), reaction_at(l, tally, slot));
            }
        }
        tally++;
    }
}

static void add_tethers(const ledger *l) {
    const cs_record *sums = cs_node_tally(l->solver->tallies, CS_TALLY_TETHERED);
    for (int slot = 0; slot < l->solver->tallies.slot_count; slot++) {
        if (is_tallied(&sums[slot])) {
            const int pinned = l->solver->nodes.tether_pin[cs_lane_slot(slot)];
            enter_at_pin(l, pinned, mean_place(l, pinned), reaction_at(l, CS_TALLY_TETHERED, slot));
        }
    }
}

static cs_vec3 in_lane(const cs_row rows[3], int lane_index) {
    return (cs_vec3){rows[0][lane_index], rows[1][lane_index], rows[2][lane_index]};
}

/* A warm start is a force, and so has been damped, except on sticks: see put_warm_starts_aside(). */
static void add_contact(const ledger *l, const cs_contact *contact, int index, int lane_index) {
    const cs_contact_batch *batch = &l->solver->contacts[index];
    const cs_contact_tally *tally = &l->solver->tallies.contacts[index];
    const cs_vec3 warm_start = in_lane(tally->warm_start, lane_index),
                  change = in_lane(tally->change, lane_index);
    const int body =
        cs_later_body(contact, (const int[]){batch->slots[0][lane_index], 0, 0, batch->slots[3][lane_index]});
    const int collider = cs_collider_of_body(l->surface->model, body);
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const int slot = batch->slots[k][lane_index];
        const double weight = batch->weight[k][lane_index]; /* 0 at a collider's own nodes */
        if (weight == 0 || (collider < 0 && !is_fixed(l, slot))) {
            continue;
        }
        const bool has_sticks = l->solver->bodies[cs_body_at(l->solver, slot)].has[CS_STICK];
        const cs_vec3 on_node = cs_scale(cs_add_scaled(change, warm_start, has_sticks ? 1 : l->kept), weight);
        if (collider >= 0) {
            enter(l, collider, mean_place(l, slot), cs_scale(on_node, -1));
        }
        if (is_fixed(l, slot)) {
            enter_at_pin(l, slot, mean_place(l, slot), on_node);
        }
    }
}

/* The damping of a feature's rocking sums to nothing, so its fixed nodes share what the free ones lose. */
static void add_steadying(const ledger *l, int index, int lane_index) {
    const cs_contact_batch *batch = &l->solver->contacts[index];
    const cs_vec3 normal = in_lane(batch->normal, lane_index);
    const int second = batch->is_face[lane_index] > 0 ? 1 : 2, starts[3] = {0, second, CS_CONTACT_NODES};
    for (int feature = 0; feature < 2; feature++) {
        double gain = 0;
        int fixed = 0;
        for (int k = starts[feature]; k < starts[feature + 1]; k++) {
            gain += mass_at(l, batch->slots[k][lane_index]) *
                    l->solver->tallies.contacts[index].steadying[k][lane_index];
            fixed += is_fixed(l, batch->slots[k][lane_index]);
        }
        for (int k = starts[feature]; k < starts[feature + 1] && gain != 0; k++) {
            const int slot = batch->slots[k][lane_index];
            if (is_fixed(l, slot)) {
                enter_at_pin(l, slot, mean_place(l, slot), cs_scale(normal, -gain / fixed));
            }
        }
    }
}

/* A stitch's fixed nodes lose what its free ones gain. */
static void add_stitch(const ledger *l, int index) {
    const cs_stitch *stitch = &l->solver->stitches[index];
    const double weights[3] = {1, 1 - stitch->along, stitch->along};
    double gain = 0, fixed_weight = 0;
    if (stitch->kind == CS_PUSH) {
        if (is_fixed(l, stitch->slots[0])) {
            enter_at_pin(l, stitch->slots[0], mean_place(l, stitch->slots[0]),
                         cs_record_vector(l->solver->tallies.stitches[index]));
        }
        return;
    }
    for (int k = 0; k < cs_stitch_size(*stitch); k++) {
        gain += (k == 0 ? 1 : -1) * (double)stitch->shares[k] * mass_at(l, stitch->slots[k]);
        fixed_weight += is_fixed(l, stitch->slots[k]) ? weights[k] : 0;
    }
    for (int k = 0; k < cs_stitch_size(*stitch) && fixed_weight > 0; k++) {
        if (is_fixed(l, stitch->slots[k])) {
            enter_at_pin(l, stitch->slots[k], mean_place(l, stitch->slots[k]),
                         cs_scale(cs_record_vector(l->solver->tallies.stitches[index]),
                                  -gain * weights[k] / fixed_weight));
        }
    }
}

/* Over n substeps, the pin makes up whatever the node's own motion does not account for:
 *
 *     (1 - loss) (h^2 sum(f) + n m g h^2 + m (step_before - step)) - n m loss step + projected      [kg m] */
static cs_vec3 impulse_of_fixed(const ledger *l, int slot) {
    const cs_tick *tick = &l->solver->tick;
    const double mass = mass_at(l, slot);
    const cs_vec3 fall = {tick->verlet.fall.x, tick->verlet.fall.y, tick->verlet.fall.z};
    const cs_vec3 step = cs_record_vector(l->solver->nodes.step[slot]),
                  slowing = cs_sub(cs_record_vector(l->forces->pinned_steps[slot]), step);
    const cs_vec3 pushes = cs_add_scaled(cs_scale(tally_at(l, CS_TALLY_FORCE, slot), tick->verlet.h_squared),
                                         cs_add_scaled(slowing, fall, tick->substeps), mass);
    const cs_vec3 damped =
        cs_add_scaled(cs_scale(pushes, l->kept), step, -tick->substeps * mass * (1 - l->kept));
    return cs_add(damped, tally_at(l, CS_TALLY_PROJECTED, slot));
}

/* A node has one goal, so the first to take its pull leaves none for the others. */
static cs_vec3 take_pull(const ledger *l, int slot) {
    const cs_vec3 reaction = reaction_at(l, CS_TALLY_PULLED, slot);
    cs_node_tally(l->solver->tallies, CS_TALLY_PULLED)[slot] = (cs_record){0, 0, 0, 0};
    return reaction;
}

static void add_grabs(const ledger *l, const cs_holds *holds) {
    for (int i = holds->active_grabs.count - 1; i >= 0; i--) {
        const cs_grips grips = holds->grabs.items[holds->active_grabs.items[i]].grips;
        for (const cs_grip *grip = grips.items; grip < grips.items + grips.count; grip++) {
            const int slot = l->surface->slot_of[grip->node];
            if (grip->weight > 0) {
                enter(l, account_of_grab(l, holds->active_grabs.items[i]), mean_place(l, slot),
                      take_pull(l, slot));
            }
        }
    }
}

/* The jaws share the pull as they do the friction. */
static void add_pinches(const ledger *l, const cs_contact *contact) {
    for (const cs_pinch *pinch = contact->pinches.items;
         pinch < contact->pinches.items + contact->pinches.count; pinch++) {
        const cs_vec3 pull = take_pull(l, pinch->slot);
        const double both = (double)contact->bodies[pinch->jaws[0].body].friction +
                            contact->bodies[pinch->jaws[1].body].friction;
        for (const cs_jaw *jaw = pinch->jaws; jaw < pinch->jaws + 2; jaw++) {
            enter(l, cs_collider_of_body(l->surface->model, jaw->body), mean_place(l, pinch->slot),
                  cs_scale(pull, both > 0 ? contact->bodies[jaw->body].friction / both : 0.5));
        }
    }
}

static void add_pins(const ledger *l, const cs_holds *holds) {
    for (int p = 0; p < holds->pins.count; p++) {
        const cs_grips grips = holds->pins.items[p].grips;
        for (const cs_grip *grip = grips.items; grip < grips.items + grips.count; grip++) {
            const int slot = l->surface->slot_of[grip->node];
            if (l->surface->condition[grip->node].pin == p && mass_at(l, slot) > 0) {
                enter(l, account_of_pin(l, p), mean_place(l, slot),
                      is_fixed(l, slot) ? impulse_of_fixed(l, slot) : take_pull(l, slot));
            }
        }
    }
}

/* ---- The stages ---- */

void cs_forces_begin_frame(cs_forces *forces) {
    forces->seconds = 0;
    for (int i = 0; i < forces->impulses.count; i++) {
        forces->impulses.items[i] = (cs_impulse){{0, 0, 0}, {0, 0, 0}};
    }
}

void cs_forces_begin_tick(cs_forces *forces, const cs_holds *holds, const cs_surface *surface) {
    const cs_solver *solver = surface->solver;
    const int accounts = surface->model->def->colliders.count + holds->pins.count + holds->grabs.count;
    if (!forces->are_measured || !cs_reserve(surface->arena, forces->impulses.items, accounts) ||
        !cs_reserve(surface->arena, forces->pinned_steps, solver->block_count * CS_BATCH)) {
        return;
    }
    forces->impulses.count = accounts;
    cs_solver_read(solver);
    memcpy(forces->pinned_steps, solver->nodes.step,
           (size_t)solver->block_count * CS_BATCH * sizeof(cs_record));
}

cs_status cs_forces_clear_tallies(const cs_forces *forces, cs_solver *solver, cs_error *error) {
    cs_tallies *tallies = &solver->tallies;
    if (!forces->are_measured) {
        return CS_OK;
    }
    tallies->slot_count = solver->block_count * CS_BATCH;
    if ((int64_t)tallies->slot_count * (CS_TALLY_OBSTACLES + solver->tick.obstacle_count) > CS_MOST_TALLIES) {
        return cs_refuse(error,
                         "forces: the vertices and balls, times %d more than the colliders that are not "
                         "meshes, pass the limit of %d",
                         CS_TALLY_OBSTACLES, CS_MOST_TALLIES);
    }
    if (!cs_reserve(solver->arena, tallies->nodes, cs_node_tallies_length(solver) + 1) ||
        !cs_reserve(solver->arena, tallies->stitches, solver->stitch_count + 1) ||
        !cs_reserve(solver->arena, tallies->contacts, solver->contact_batch_count + 1)) {
        return cs_out_of_memory(error);
    }
    memset(tallies->nodes, 0, (size_t)cs_node_tallies_length(solver) * sizeof *tallies->nodes);
    memset(tallies->stitches, 0, (size_t)solver->stitch_count * sizeof *tallies->stitches);
    memset(tallies->contacts, 0, (size_t)solver->contact_batch_count * sizeof *tallies->contacts);
    return CS_OK;
}

void cs_forces_add_substeps(cs_forces *forces, const cs_holds *holds, const cs_surface *surface,
                            const cs_contact *contact, const cs_clock *clock) {
    if (!forces->are_measured) {
        return;
    }
    const ledger l = ledger_of(forces, surface, clock);
    cs_solver_read(l.solver);
    forces->seconds += l.solver->tick.substeps * clock->h;
    add_obstacles(&l);
    add_tethers(&l);
    for (int i = 0; i < l.solver->contact_batch_count * CS_BATCH; i++) {
        add_contact(&l, contact, i / CS_BATCH, i % CS_BATCH);
        add_steadying(&l, i / CS_BATCH, i % CS_BATCH);
    }
    for (int i = 0; i < l.solver->stitch_count; i++) {
        add_stitch(&l, i);
    }
    add_grabs(&l, holds);
    add_pinches(&l, contact);
    add_pins(&l, holds);
}

void cs_forces_add_blows(cs_forces *forces, const cs_surface *surface, cs_contact *contact,
                         const cs_clock *clock) {
    const ledger l = ledger_of(forces, surface, clock);
    for (const cs_blow *blow = contact->blows.items; blow < contact->blows.items + contact->blows.count;
         blow++) {
        if (blow->body >= 0) {
            enter(&l, cs_collider_of_body(surface->model, blow->body), blow->point, blow->impulse);
        } else {
            enter_at_pin(&l, blow->slot, blow->point, blow->impulse);
        }
    }
    contact->blows.count = 0;
}
