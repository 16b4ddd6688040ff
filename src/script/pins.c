#include "script/pins.h"

#include "elements/elements.h"
#include "elements/pulls.h"
#include "scene/motion.h"
#include "script/pin_tracks.h"

void cs_pin_take(cs_surface *surface, cs_grip grip, int pin) {
    surface->condition[grip.node].pin = pin;
    surface->condition[grip.node].is_fixed = pin != CS_NO_PIN && grip.weight == 1;
}

static bool has_grip(const cs_surface *surface, int pin, cs_grip grip) {
    return surface->condition[grip.node].pin == pin && surface->mass[grip.node] > 0;
}

/* Where a pin is at some time. */
typedef struct {
    double time;
    cs_pose pose;
    const cs_attachment *attachments;
    const cs_pin_track *track;
} stance;

static stance stance_of(const cs_pin *pin, const cs_pin_state *state, double time) {
    return (stance){time, cs_motion_pose(pin->motion, time), pin->attachments, &state->track};
}

static cs_vec3 target_of(const cs_surface *surface, cs_grip grip, const stance *at) {
    cs_vec3 target = cs_pose_apply(
        at->pose, grip.attachment ? cs_place_on_track(at->track, grip.attachment - at->attachments, at->time)
                                  : grip.home);
    target.z = surface->solver->tick.is_planar ? surface->solver->nodes.anchor[surface->slot_of[grip.node]].z
                                               : target.z;
    return target;
}

void cs_pins_place(cs_holds *holds, const cs_surface *surface, cs_solver *solver, const cs_clock *clock) {
    cs_nodes *nodes = &solver->nodes;
    for (int p = 0; p < holds->pins.count; p++) {
        const cs_pin *pin = &surface->model->pins.items[p];
        const cs_grips grips = holds->pins.items[p].grips;
        if (pin->animated && !cs_pin_track_update(solver->arena, NULL, pin,
                                                  (cs_stride){.start = clock->now, .end = clock->now},
                                                  &holds->pins.items[p].track)) {
            return;
        }
        const stance start = stance_of(pin, &holds->pins.items[p], clock->now);
        solver->tick.pins_move |= pin->motion || pin->animated;
        for (const cs_grip *grip = grips.items; grip < grips.items + grips.count; grip++) {
            if (has_grip(surface, p, *grip) && grip->weight == 1) {
                cs_node_place(nodes, surface->slot_of[grip->node], target_of(surface, *grip, &start));
                nodes->step[surface->slot_of[grip->node]] = (cs_record){0, 0, 0, 0};
            }
        }
    }
}

/* Tells the solver that a node has changed hands, or is held in another way. */
static void change_hold(cs_tethers *tethers, cs_surface *surface, cs_solver *solver, cs_grip grip, int pin) {
    cs_solver_edit(solver);
    cs_pin_take(surface, grip, pin);
    if (surface->condition[grip.node].is_fixed) {
        solver->nodes.step[surface->slot_of[grip.node]] = (cs_record){0, 0, 0, 0};
    }
    cs_stop_pulling(surface, solver, grip.node);
    cs_elements_update_node(surface, solver, grip.node);
    cs_tethers_disturb(tethers, surface, grip.node);
    solver->goals_are_stale = true;
}

/* An earlier pin that also selects the node takes it over, from where it is. */
static void let_go_of(const cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                      const cs_clock *clock, int pin, cs_grip grip) {
    const cs_pin_state *pins = holds->pins.items;
    for (int heir = pin - 1; heir >= 0; heir--) {
        cs_grip *taken = pins[heir].has_let_go ? NULL : cs_grip_on(pins[heir].grips, grip.node);
        if (taken && taken->weight > 0) {
            taken->home = cs_pose_undo(cs_motion_pose(surface->model->pins.items[heir].motion, clock->now),
                                       cs_position_of(surface, grip.node));
            change_hold(tethers, surface, solver, *taken, heir);
            return;
        }
    }
    change_hold(tethers, surface, solver, grip, CS_NO_PIN);
}

/* The springs k of all the pinned nodes together let the cloth sag by 2 cm (1 - weight) / weight under 1 g,
 * at any resolution, and their dampers c are half of critical. */
static cs_pull_terms spring_terms(const cs_surface *surface, const cs_clock *clock, const cs_pin *pin,
                                  cs_grip grip) {
    const double omega = sqrt(9.81 / 0.02 * grip.weight / (1 - grip.weight)), h = clock->h;
    const double k = pin->mass_share * omega * omega, c = pin->mass_share * omega;
    return (cs_pull_terms){(k * h + c) * h / (surface->mass[grip.node] + (k * h + c) * h),
                           k * h / (k * h + c), INFINITY};
}

/* A pin that has had to yield, or was soft, goes back at a walk. The host knows where a fixed node is without
 * asking a device. */
static cs_vec3 way_of_fixed(const cs_surface *surface, cs_grip grip, const stance *from, const stance *to,
                            bool has_yielded, double seconds) {
    const double walk = 0.5; /* m/s */
    const cs_vec3 here = cs_node_position(&surface->solver->nodes, surface->slot_of[grip.node]),
                  target = target_of(surface, grip, to);
    const cs_vec3 lag = has_yielded ? cs_sub(target_of(surface, grip, from), here) : (cs_vec3){0, 0, 0};
    return cs_add_scaled(cs_sub(target, here), cs_normalize(lag),
                         -cs_max(cs_length(lag) - walk * seconds, 0));
}

static void aim_pin(const cs_holds *holds, const cs_surface *surface, cs_solver *solver,
                    const cs_clock *clock, int index, bool has_yielded, double end) {
    const cs_pin *pin = &surface->model->pins.items[index];
    const cs_grips grips = holds->pins.items[index].grips;
    const stance from = stance_of(pin, &holds->pins.items[index], clock->now),
                 to = stance_of(pin, &holds->pins.items[index], end);
    for (const cs_grip *grip = grips.items; grip < grips.items + grips.count; grip++) {
        if (has_grip(surface, index, *grip) && grip->weight < 1) {
            cs_pull_node(surface, solver, grip->node, target_of(surface, *grip, &from),
                         target_of(surface, *grip, &to), spring_terms(surface, clock, pin, *grip));
        } else if (has_grip(surface, index, *grip)) {
            cs_record_set(&solver->nodes.step[surface->slot_of[grip->node]],
                          cs_scale(way_of_fixed(surface, *grip, &from, &to, has_yielded, end - clock->now),
                                   1.0 / solver->tick.substeps));
            cs_solver_note(solver, &solver->nodes.step, surface->slot_of[grip->node]);
        }
    }
}

/* The last pin goes first, so that a node passes only to one that stays. */
void cs_pins_release_due(cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                         const cs_clock *clock) {
    for (int p = holds->pins.count - 1; p >= 0; p--) {
        cs_pin_state *pin = &holds->pins.items[p];
        const bool lets_go =
            !pin->has_let_go && cs_is_due(surface->model->pins.items[p].def->until, clock->now);
        pin->has_let_go |= lets_go;
        for (int i = 0; lets_go && i < pin->grips.count; i++) {
            if (has_grip(surface, p, pin->grips.items[i])) {
                let_go_of(holds, tethers, surface, solver, clock, p, pin->grips.items[i]);
            }
        }
    }
}

/* At a weight of 0 a pin lets go, and above it takes its nodes back from any earlier pin. */
static void reweigh(const cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                    const cs_clock *clock, int pin, cs_grip *grip) {
    const cs_condition condition = surface->condition[grip->node];
    grip->weight = grip->selected * holds->pins.items[pin].weight;
    if (has_grip(surface, pin, *grip) && grip->weight == 0) {
        let_go_of(holds, tethers, surface, solver, clock, pin, *grip);
    } else if (grip->weight > 0 && surface->mass[grip->node] > 0 &&
               (condition.pin < pin || (condition.pin == pin && condition.is_fixed != (grip->weight == 1)))) {
        change_hold(tethers, surface, solver, *grip, pin);
    }
}

void cs_pins_follow_weights(cs_holds *holds, cs_tethers *tethers, cs_surface *surface, cs_solver *solver,
                            const cs_clock *clock) {
    for (int p = 0; p < holds->pins.count; p++) {
        cs_pin_state *pin = &holds->pins.items[p];
        const double weight = surface->model->pins.items[p].def->weight;
        if (weight != pin->weight && !pin->has_let_go) {
            pin->weight = weight;
            pin->was_reweighed = true;
            for (int i = 0; i < pin->grips.count; i++) {
                reweigh(holds, tethers, surface, solver, clock, p, &pin->grips.items[i]);
            }
        }
    }
}

void cs_pins_follow_meshes(cs_holds *holds, const cs_model *model, cs_pool *pool, cs_stride stride) {
    for (int p = 0; p < holds->pins.count; p++) {
        if (model->pins.items[p].animated && !holds->pins.items[p].has_let_go) {
            cs_pin_track_update(holds->arena, pool, &model->pins.items[p], stride,
                                &holds->pins.items[p].track);
        }
    }
}

void cs_pins_aim(const cs_holds *holds, const cs_surface *surface, cs_solver *solver, const cs_clock *clock,
                 bool have_yielded, double end) {
    for (int p = 0; p < holds->pins.count && !holds->arena->failed; p++) {
        const cs_pin *pin = &surface->model->pins.items[p];
        const bool may_lag = have_yielded || holds->pins.items[p].was_reweighed;
        solver->tick.pins_move |= may_lag;
        if (!holds->pins.items[p].has_let_go && holds->pins.items[p].weight > 0 &&
            (pin->motion || pin->animated || may_lag || (pin->is_soft && solver->goals_are_stale))) {
            aim_pin(holds, surface, solver, clock, p, may_lag, end);
        }
    }
}
