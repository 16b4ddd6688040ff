#include "compile/tuning.h"

#include "base/elementary.h"
#include "compile/holding.h"
#include "compile/inner_steps.h"
#include "compile/substep.h"
#include "elements/filling.h"
#include "elements/live_numbers.h"
#include "elements/materials.h"

/* 1/s^2: cloth that is squeezed thinner presses back with this acceleration for each metre. For a cotton that
 * is about 200 Pa at a tenth of its thickness. */
static const double FIRMNESS = 1e7;

/* Each cloth is warned of once: true the first time that this is asked. */
static bool is_first_warning(cs_clock *clock, int cloth) {
    const bool is_first = !clock->limits[cloth].has_warned;
    clock->limits[cloth].has_warned = true;
    return is_first;
}

/* The frequencies that this substep can carry. Each law may use half of the load, and what the other leaves.
 */
static cs_frequencies stable_frequencies(cs_frequencies wanted, double zeta, double h) {
    if (cs_is_stable(wanted, zeta, h)) {
        return wanted;
    }
    const double membrane = cs_load_of(wanted.membrane, zeta, h),
                 bending = cs_load_of(wanted.bending, zeta, h);
    const double bending_share = cs_max(CS_SAFE_LOAD - membrane, CS_SAFE_LOAD / 2);
    const double membrane_share = CS_SAFE_LOAD - cs_min(bending, bending_share);
    return (cs_frequencies){cs_min(wanted.membrane, cs_phase_at_load(membrane_share, zeta) / h),
                            cs_min(wanted.bending, cs_phase_at_load(bending_share, zeta) / h)};
}

/* With the bending that is held in the place of all of it. */
static cs_frequencies held_frequencies(const cs_clock *clock, int cloth, cs_frequencies omega) {
    return (cs_frequencies){omega.membrane,
                            omega.bending * sqrt(1 - clock->limits[cloth].vibration.unheld_share)};
}

/* The frequency at which the held bending has the material's damping ratio. */
static double damped_bending(const cs_cloth *cloth, cs_frequencies all, cs_frequencies held) {
    return cloth->has_quick_bending ? held.bending : all.bending;
}

/* Kelvin-Voigt damping of time constant tau has the ratio zeta = omega tau / 2. */
static float viscosity(double zeta, double omega, double interval) {
    return omega > 0 ? (float)cs_min(2 * zeta / (omega * interval), 1e6) : 0;
}

/* Stiffness goes as the square of the frequency. */
static double stiffness_kept(double stable, double wanted) {
    return stable < wanted ? stable * stable / (wanted * wanted) : 1;
}

/* From that at the cloth's greatest damping. */
static void set_bending_viscosity(const cs_cloth *cloth, float greatest, cs_bending_constants *bending) {
    const cs_material_range range = cs_material_range_of(cloth);
    bending->viscosity = greatest * (float)cs_share_of_most(cloth->def->material.damping, range.most.damping);
    bending->most_viscosity = range.least.damping < range.most.damping ? greatest : 0;
}

static void list_knots(cs_solver *solver, const cs_cloth *cloth, cs_reach reach,
                       cs_varied_constants *varied) {
    cs_tick *tick = &solver->tick;
    varied->curve_count = cloth->curve_count;
    for (int i = 0; i < cloth->curve_count; i++) {
        const cs_curve *points = cloth->curves[i].points;
        const int count = cs_knots_within(cloth->curves[i], reach);
        const bool has_room = cs_reserve(solver->arena, tick->knots, tick->knot_count + count + 1);
        varied->curves[i] =
            (cs_curve_constants){cloth->curves[i].strain, tick->knot_count, has_room ? count : 0};
        for (int k = 0; has_room && k < count; k++) {
            tick->knots[tick->knot_count++] =
                (cs_knot){(float)points->items[k].strain,
                          (float)(cs_curve_slope(points, k + 1) - cs_curve_slope(points, k))};
        }
    }
}

static void tune_fabric(const cs_surface *surface, cs_clock *clock, cs_warnings *warnings, int index,
                        cs_body_constants *c) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    const cs_local_material own = cs_own_material(cloth), most = cs_material_range_of(cloth).most;
    const double h = clock->h;
    const cs_frequencies wanted = cs_cloth_frequencies(surface, clock, index);
    c->inner = cs_plan_inner_steps(surface, clock, index, wanted, h);
    const bool is_inner = c->inner.count > 0; /* then it is stable, and damped, by those */
    const cs_frequencies stable = is_inner ? wanted : stable_frequencies(wanted, most.damping, h);
    const double own_damping = is_inner ? 0 : own.damping, most_damping = is_inner ? 0 : most.damping;
    const double stretch = stiffness_kept(stable.membrane, wanted.membrane),
                 bend = stiffness_kept(stable.bending, wanted.bending);
    const cs_frequencies held = held_frequencies(clock, index, stable);
    c->has[CS_MEMBRANE] = true;
    c->has[CS_VARIED_MEMBRANE] = cloth->is_varied;
    c->has[CS_BENDING] = cs_greater_bend(&most) > 0;
    c->has[CS_QUICK_BENDING] = c->has[CS_BENDING] && cloth->has_quick_bending;
    c->is_nonlinear = cloth->is_nonlinear;
    c->slow_interval = is_inner ? 1 : cs_slow_interval(surface->model, cloth, held, h);
    c->membrane = cs_membrane_constants_of(surface->model, cloth, &own, stretch);
    c->membrane.viscosity = viscosity(own_damping, stable.membrane, h);
    c->varied.kept = (float)stretch;
    c->varied.viscosity = viscosity(most_damping, stable.membrane, h);
    c->varied.stop = (float)clock->limits[index].strains.reach.stop;
    c->bending = c->quick_bending =
        (cs_bending_constants){.rigidity = (float)(bend * cs_greater_bend(&most)), .creases = cloth->creases};
    set_bending_viscosity(cloth,
                          viscosity(most_damping, damped_bending(cloth, stable, held), c->slow_interval * h),
                          &c->bending);
    set_bending_viscosity(cloth, viscosity(most_damping, stable.bending, h), &c->quick_bending);
    if ((stretch < 1 || bend < 1) && is_first_warning(clock, index)) {
        cs_warn(warnings,
                "%s: %d substeps are too few for its stiffness, which needs %.0f; to stay stable it has "
                "%.3g%% of the "
                "stretch and shear and %.3g%% of the bend asked for",
                cloth->place, clock->substeps, cs_substeps_needed(surface, clock, index), 100 * stretch,
                100 * bend);
    }
}

/* A seam's hinge reads and pushes the nodes of two cloths. So the cloths that have such hinges take their
 * slow forces together, and damp their bending alike. See script/seam_hinges.c for one with inner steps. */
typedef struct {
    int slow_interval;
    float viscosity;
} sewn_bending;

static sewn_bending find_sewn_bending(const cs_surface *surface, cs_clock *clock) {
    const cs_model *model = surface->model;
    int interval = CS_LONGEST_TICK;
    double least = 1e6; /* of the viscosities, for an interval of one substep */
    for (int c = 0; c < model->cloth_count; c++) {
        const cs_cloth *cloth = &model->cloths[c];
        if (cloth->has_seam_hinges &&
            cs_plan_inner_steps(surface, clock, c, cs_cloth_frequencies(surface, clock, c), clock->h).count ==
                0) {
            const double zeta = cs_greatest_damping(cloth);
            const cs_frequencies omega = held_frequencies(
                clock, c, stable_frequencies(cs_cloth_frequencies(surface, clock, c), zeta, clock->h));
            interval = cs_min_int(interval, cs_slow_interval(model, cloth, omega, clock->h));
            least = omega.bending > 0 ? cs_min(least, viscosity(zeta, omega.bending, clock->h)) : least;
        }
    }
    return (sewn_bending){interval, (float)(least / interval)};
}

static void tune_springs(const cs_surface *surface, cs_clock *clock, cs_warnings *warnings, int index,
                         cs_body_constants *c) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    const cs_springs_def *springs = cloth->def->springs;
    const double h = clock->h, omega = cs_cloth_frequencies(surface, clock, index).membrane;
    const double load = cs_load_of(omega, 0, h) +
                        springs->damping * clock->limits[index].vibration.membrane_per_stiffness * h / 2;
    const double kept = load <= CS_SAFE_LOAD * (1 + 1e-6) ? 1 : CS_SAFE_LOAD / load;
    c->has[CS_SPRING] = true;
    c->slow_interval = cs_slow_interval(surface->model, cloth, (cs_frequencies){0}, h);
    c->springs =
        (cs_spring_constants){(float)(kept * springs->stiffness[0]), (float)(kept * springs->stiffness[1]),
                              (float)(kept * springs->damping / h)};
    if (kept < 1 && is_first_warning(clock, index)) {
        cs_warn(warnings,
                "%s: %d substeps are too few for its springs, which need %.0f; to stay stable they have "
                "%.3g%% of the "
                "stiffness and damping asked for",
                cloth->place, clock->substeps, cs_substeps_needed(surface, clock, index), 100 * kept);
    }
}

/* `stiffness` is the share of the error that a substep of CS_TICK_SECONDS removes. That makes a stick a
 * spring of compliance (1 - stiffness) / stiffness in those units, and the same spring at any other substep
 * removes
 *
 *     share = stiffness h^2 / (stiffness h^2 + (1 - stiffness) CS_TICK_SECONDS^2),
 *
 * spread over the passes. So a soft stick is as soft at any frame rate. */
static float share_per_pass(double stiffness, double h, int passes) {
    const double ratio = h / CS_TICK_SECONDS, spring = stiffness * ratio * ratio;
    const double share = spring / (spring + (1 - stiffness));
    return (float)(passes == 1 ? share : 1 - cs_pow(1 - share, 1.0 / passes));
}

/* Of all the cloths of sticks, since they share their passes. */
static bool have_enough_substeps(const cs_surface *surface, cs_clock *clock) {
    bool have_enough = true;
    for (int c = 0; c < surface->model->cloth_count; c++) {
        have_enough = have_enough && (!surface->model->cloths[c].def->sticks ||
                                      clock->substeps >= cs_substeps_needed(surface, clock, c));
    }
    return have_enough;
}

static void tune_sticks(const cs_surface *surface, cs_clock *clock, cs_warnings *warnings, int index,
                        cs_body_constants *c) {
    const cs_model *model = surface->model;
    const cs_cloth *cloth = &model->cloths[index];
    const cs_sticks_def *sticks = cloth->def->sticks;
    const double h = clock->h, needed = cs_substeps_needed(surface, clock, index);
    const bool goes_both_ways = have_enough_substeps(surface, clock);
    const int passes = model->def->solver.iterations * (goes_both_ways ? 2 : 1);
    c->has[CS_STICK] = true;
    c->has_tethers = sticks->tethers;
    c->slow_interval = cs_slow_interval(model, cloth, (cs_frequencies){0}, h);
    c->sticks = (cs_stick_constants){share_per_pass(sticks->stiffness, h, passes),
                                     share_per_pass(sticks->bending, h, passes), goes_both_ways};
    if (clock->substeps < needed && is_first_warning(clock, index)) {
        cs_warn(
            warnings,
            "%s: %d substeps are too few to keep hanging sticks within 1%% of their length; that needs %.0f",
            cloth->place, clock->substeps, needed);
    }
}

static cs_contact_constants collider_constants(double clearance, double h) {
    /* An overlap with a collider fades in this time, and no faster than this speed. */
    const double recovery_seconds = 0.005, fastest_recovery = 0.5;
    return (cs_contact_constants){(float)clearance, (float)(1 - cs_exp(-h / recovery_seconds)),
                                  (float)(fastest_recovery * h), (float)(FIRMNESS * h * h)};
}

/* The share of the cloth's speed through the air that drag may take in a substep. All of it may go in one
 * interval, but half of that share counts towards Verlet's load, where the weave has left room for only so
 * much. */
static double most_drag(const cs_surface *surface, cs_clock *clock, int index, int interval) {
    const cs_cloth_def *def = surface->model->cloths[index].def;
    const cs_frequencies omega =
        def->sticks ? (cs_frequencies){0, 0} : cs_cloth_frequencies(surface, clock, index);
    const double zeta = cs_greatest_damping(&surface->model->cloths[index]);
    const double load =
        def->springs ? CS_SAFE_LOAD
                     : cs_load_of(omega.membrane, zeta, clock->h) + cs_load_of(omega.bending, zeta, clock->h);
    return cs_min(1.0 / interval, 2 * (1 - cs_min(load, CS_SAFE_LOAD)));
}

static void tune_cloth(const cs_surface *surface, cs_solver *solver, cs_contact *contact, cs_clock *clock,
                       cs_warnings *warnings, int index, sewn_bending sewn) {
    const cs_model *model = surface->model;
    const cs_cloth *cloth = &model->cloths[index];
    const cs_cloth_def *def = cloth->def;
    const cs_material_range range = cs_material_range_of(cloth);
    const double h = clock->h, air = model->def->air.density * range.most.drag / 2;
    cs_body_constants *c = &solver->bodies[index];
    const cs_body_constants before = *c;
    (def->sticks    ? tune_sticks
     : def->springs ? tune_springs
                    : tune_fabric)(surface, clock, warnings, index, c);
    if (cloth->has_seam_hinges && c->inner.count == 0) {
        c->slow_interval = sewn.slow_interval;
        set_bending_viscosity(cloth, sewn.viscosity, &c->bending);
    }
    list_knots(solver, cloth, clock->limits[index].strains.reach, &c->varied);
    cs_elements_refill(surface, solver, cloth, &clock->limits[index].written);
    c->has_regions = cloth->covers != NULL;
    c->has[CS_FACE] = air > 0;
    c->has[CS_WALL] = def->pressure != NULL;
    c->tearing_stretch = range.least.tear.strain < INFINITY ? (float)(1 + range.least.tear.strain) : 0;
    c->air = (cs_air_constants){
        (float)air, (float)(def->material.density * most_drag(surface, clock, index, c->slow_interval) / h)};
    c->contact = collider_constants(cloth->greatest_thickness / 2, h);
    contact->bodies[index] = (cs_body){.kind = CS_BODY_CLOTH,
                                       .radius = (float)cs_contact_radius(cloth->greatest_thickness),
                                       .skin = (float)(0.2 * model->cloths[index].spacing),
                                       .rest_reach = (float)(0.7 * model->cloths[index].spacing),
                                       .friction = (float)def->material.friction,
                                       .moves = true};
    if (c->slow_interval != before.slow_interval || cs_has_slow_forces(c) != cs_has_slow_forces(&before)) {
        solver->tick.first_substep = 0; /* the held forces are due at once */
    }
}

static void tune_balls(const cs_model *model, cs_solver *solver, cs_contact *contact, const cs_clock *clock,
                       int group) {
    const cs_balls_def *def = &model->def->particles.items[group];
    const int body = model->cloth_count + group;
    const double h = clock->h;
    const int interval = (int)cs_clamp(floor(CS_TICK_SECONDS / h + 1e-9), 1, CS_LONGEST_TICK);
    solver->bodies[body] = (cs_body_constants){
        .is_balls = true,
        .slow_interval = interval,
        .ball = {(float)def->restitution, (float)(model->def->air.density * def->drag * CS_PI / 2),
                 (float)(1 / (interval * h))},
        .contact = collider_constants(0, h)};
    contact->bodies[body] = (cs_body){.kind = CS_BODY_BALLS, .restitution = (float)def->restitution};
}

/* Overlaps between bodies fade gently, since a stack adds up its layers' speeds. A bounce that gravity would
 * end within a few substeps is none. A new contact may carry twice gravity at once, and in time what a tight
 * cuff presses a wrist with. But a pinch winds a warm start up to its limit, and launches the cloth when it
 * lets go. */
static cs_response_constants response_constants(double gravity, bool can_pinch, double h) {
    const double recovery_seconds = 0.01, fastest_recovery = 0.1,
                 recovery = 1 - cs_exp(-h / recovery_seconds);
    return (cs_response_constants){.recovery = (float)recovery,
                                   .fastest_recovery = (float)(fastest_recovery * h),
                                   .softness = (float)(2 * recovery * cs_max(1, 1 / (FIRMNESS * h * h))),
                                   .least_bounce = (float)((3 * gravity * h + 1e-3) * h),
                                   .first_warm_start = (float)(cs_max(20, 2 * gravity) * h * h),
                                   .max_warm_start = (float)((can_pinch ? 1e4 : 3e5) * h * h)};
}

void cs_tune_constants(const cs_surface *surface, cs_solver *solver, cs_contact *contact, cs_clock *clock,
                       cs_warnings *warnings) {
    const cs_model *model = surface->model;
    const cs_description *def = model->def;
    const double h = clock->h, gravity = cs_length(def->gravity);
    cs_tick *tick = &solver->tick;
    tick->iterations = def->solver.iterations;
    tick->over_h = (float)(1 / h);
    tick->verlet = (cs_verlet_constants){cs_float3_of(cs_scale(def->gravity, h * h)), (float)(h * h),
                                         (float)(1 - cs_exp(-def->solver.damping * h))};
    tick->response = response_constants(gravity, cs_colliders_can_pinch(def), h);
    tick->up = cs_float3_of(cs_up_of(def));
    tick->attraction = model->balls.count > 0 ? (float)def->attraction : 0;
    tick->is_planar = def->solver.dimensions == 2;
    tick->knot_count = 0;
    const sewn_bending sewn = find_sewn_bending(surface, clock);
    for (int c = 0; c < model->cloth_count; c++) {
        tune_cloth(surface, solver, contact, clock, warnings, c, sewn);
    }
    for (int group = 0; group < def->particles.count; group++) {
        tune_balls(model, solver, contact, clock, group);
    }
    for (int i = 0; i < def->colliders.count; i++) {
        cs_body *body = &contact->bodies[cs_body_of_collider(model, i)];
        body->kind = def->colliders.items[i].type == CS_COLLIDER_MESH ? CS_BODY_MESH : CS_BODY_SOLID;
        body->radius = (float)model->solids[i].radius;
        body->offset = (float)def->colliders.items[i].offset;
        body->deforms = cs_animated_mesh_deforms(&model->kinematic_bodies[i].animated);
        body->friction = (float)def->colliders.items[i].friction;
    }
    solver->goals_are_stale = true;
    clock->needs_tuning = false;
}
