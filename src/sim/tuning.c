/* From the scene's SI units to the constants of one substep. What the substep cannot carry is softened. */
#include "base/elementary.h"
#include "sim/world.h"

/* Lower than CS_SAFE_LOAD, since a crushed triangle bends up to four times as stiffly. */
static const double SAFE_SLOW_LOAD = 0.4;

#define WARN_ONCE(world, cloth, ...)                                                                         \
    do {                                                                                                     \
        if (!(world)->limits[cloth].has_warned) {                                                            \
            (world)->limits[cloth].has_warned = true;                                                        \
            cs_warn(&(world)->warnings, __VA_ARGS__);                                                        \
        }                                                                                                    \
    } while (0)

/* Slow forces are held as long as bending and pressure stay stable, and the wind crosses at most half an
 * edge. A volume is held along directions that must be fresh. */
static int slow_interval(const cs_world *world, const cs_cloth *cloth, double bending_omega) {
    const cs_cloth_def *def = cloth->def;
    const double wind_speed = world->def->air.density > 0 ? cs_winds_top_speed(world->def) : 0;
    double rate = cs_max(1 / CS_TICK_SECONDS, 2 * wind_speed / cloth->spacing);
    rate = cs_max(rate, bending_omega / cs_phase_at_load(SAFE_SLOW_LOAD, def->material.damping));
    if (def->pressure) {
        rate = cs_max(
            rate, def->pressure->kind == CS_PRESSURE_VOLUME
                      ? 1 / (4 * world->clock.h)
                      : 3 * sqrt(fabs(def->pressure->pascals) / (def->material.density * cloth->spacing)));
    }
    return (int)cs_clamp(floor(1 / (rate * world->clock.h) + 1e-9), 1, CS_LONGEST_TICK);
}

/* The frequencies that this substep can carry. Each law may use half of the load, and what the other leaves.
 */
static cs_frequencies stable_frequencies(cs_frequencies wanted, double zeta, double h) {
    const double membrane = cs_load_of(wanted.membrane, zeta, h),
                 bending = cs_load_of(wanted.bending, zeta, h);
    if (membrane + bending <= CS_SAFE_LOAD * (1 + 1e-6)) {
        return wanted;
    }
    const double bending_share = cs_max(CS_SAFE_LOAD - membrane, CS_SAFE_LOAD / 2);
    const double membrane_share = CS_SAFE_LOAD - cs_min(bending, bending_share);
    return (cs_frequencies){cs_min(wanted.membrane, cs_phase_at_load(membrane_share, zeta) / h),
                            cs_min(wanted.bending, cs_phase_at_load(bending_share, zeta) / h)};
}

/* Kelvin-Voigt damping of time constant tau has the ratio zeta = omega tau / 2. */
static float viscosity(double zeta, double omega, double interval) {
    return omega > 0 ? (float)cs_min(2 * zeta / (omega * interval), 1e6) : 0;
}

/* Stiffness goes as the square of the frequency. */
static double stiffness_kept(double stable, double wanted) {
    return stable < wanted ? stable * stable / (wanted * wanted) : 1;
}

static void tune_fabric(cs_world *world, int index, cs_cloth_constants *c) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    const cs_material_def *m = &cloth->def->material;
    const double h = world->clock.h;
    const cs_frequencies wanted = cs_clock_frequencies(world, index),
                         stable = stable_frequencies(wanted, m->damping, h);
    const double stretch = stiffness_kept(stable.membrane, wanted.membrane),
                 bend = stiffness_kept(stable.bending, wanted.bending);
    c->has[CS_MEMBRANE] = true;
    c->has[CS_BENDING] = m->bend > 0;
    c->slow_interval = slow_interval(world, cloth, stable.bending);
    c->membrane =
        (cs_membrane_constants){(float)(stretch * m->stretch[0]), (float)(stretch * m->stretch[1]),
                                (float)(stretch * m->shear), viscosity(m->damping, stable.membrane, h)};
    c->bending = (cs_bending_constants){(float)(bend * m->bend),
                                        viscosity(m->damping, stable.bending, c->slow_interval * h)};
    if (stretch < 1 || bend < 1) {
        WARN_ONCE(world, index,
                  "%s: %d substeps are too few for its stiffness, which needs %.0f; to stay stable it has "
                  "%.3g%% of the "
                  "stretch and shear and %.3g%% of the bend asked for",
                  cloth->place, world->clock.substeps, cs_clock_substeps_needed(world, index), 100 * stretch,
                  100 * bend);
    }
}

static void tune_springs(cs_world *world, int index, cs_cloth_constants *c) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    const cs_springs_def *springs = cloth->def->springs;
    const double h = world->clock.h, omega = cs_clock_frequencies(world, index).membrane;
    const double load = cs_load_of(omega, 0, h) +
                        springs->damping * world->limits[index].vibration.membrane_per_stiffness * h / 2;
    const double kept = load <= CS_SAFE_LOAD * (1 + 1e-6) ? 1 : CS_SAFE_LOAD / load;
    c->has[CS_SPRING] = true;
    c->slow_interval = slow_interval(world, cloth, 0);
    c->springs =
        (cs_spring_constants){(float)(kept * springs->stiffness[0]), (float)(kept * springs->stiffness[1]),
                              (float)(kept * springs->damping / h)};
    if (kept < 1) {
        WARN_ONCE(world, index,
                  "%s: %d substeps are too few for its springs, which need %.0f; to stay stable they have "
                  "%.3g%% of the "
                  "stiffness and damping asked for",
                  cloth->place, world->clock.substeps, cs_clock_substeps_needed(world, index), 100 * kept);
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

static void tune_sticks(cs_world *world, int index, cs_cloth_constants *c) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    const cs_sticks_def *sticks = cloth->def->sticks;
    const double h = world->clock.h, needed = cs_clock_substeps_needed(world, index);
    const int passes = world->def->solver.iterations;
    c->has[CS_STICK] = true;
    c->has_tethers = sticks->tethers;
    c->slow_interval = slow_interval(world, cloth, 0);
    c->sticks = (cs_stick_constants){share_per_pass(sticks->stiffness, h, passes),
                                     share_per_pass(sticks->bending, h, passes)};
    if (world->clock.substeps < needed) {
        WARN_ONCE(
            world, index,
            "%s: %d substeps are too few to keep hanging sticks within 1%% of their length; that needs %.0f",
            cloth->place, world->clock.substeps, needed);
    }
}

static cs_contact_constants collider_constants(double clearance, double h) {
    /* An overlap with a collider fades in this time, and no faster than this speed. */
    const double recovery_seconds = 0.005, fastest_recovery = 0.5;
    return (cs_contact_constants){(float)clearance, (float)(1 - cs_exp(-h / recovery_seconds)),
                                  (float)(fastest_recovery * h)};
}

static void tune_cloth(cs_world *world, int index) {
    const cs_cloth_def *def = world->surface.cloths[index].def;
    const double h = world->clock.h, air = world->def->air.density * def->material.drag / 2;
    cs_cloth_constants *c = &world->state.cloths[index];
    const cs_cloth_constants before = *c;
    (def->sticks ? tune_sticks : def->springs ? tune_springs : tune_fabric)(world, index, c);
    c->has[CS_FACE] = air > 0;
    c->has[CS_WALL] = def->pressure != NULL;
    c->tearing_stretch = def->tear ? (float)(1 + def->tear->strain) : 0;
    c->air = (cs_air_constants){(float)air, (float)(def->material.density / (c->slow_interval * h))};
    c->contact = collider_constants(def->material.thickness / 2, h);
    world->contact.bodies[index] =
        (cs_body){.kind = CS_BODY_CLOTH,
                  .radius = (float)cs_max(def->material.thickness / 2, 2.5 * CS_LEAST_GAP),
                  .skin = (float)(0.2 * world->surface.cloths[index].spacing),
                  .rest_reach = (float)(0.7 * world->surface.cloths[index].spacing),
                  .friction = (float)def->material.friction,
                  .moves = true};
    if (c->slow_interval != before.slow_interval || cs_has_slow_forces(c) != cs_has_slow_forces(&before)) {
        world->state.tick.first_substep = 0; /* the held forces are due at once */
    }
}

static void tune_balls(cs_world *world, int group) {
    const cs_balls_def *def = &world->def->particles.items[group];
    const int body = world->surface.cloth_count + group;
    const double h = world->clock.h;
    const int interval = (int)cs_clamp(floor(CS_TICK_SECONDS / h + 1e-9), 1, CS_LONGEST_TICK);
    world->state.cloths[body] = (cs_cloth_constants){
        .is_balls = true,
        .slow_interval = interval,
        .ball = {(float)def->restitution, (float)(world->def->air.density * def->drag * CS_PI / 2),
                 (float)(1 / (interval * h))},
        .contact = collider_constants(0, h)};
    world->contact.bodies[body] = (cs_body){.kind = CS_BODY_BALLS, .restitution = (float)def->restitution};
}

/* Overlaps between bodies fade gently, since a stack adds up its layers' speeds. A bounce that gravity would
 * end within a few substeps is none. A new contact may carry twice gravity at once. */
static cs_touch_constants touch_constants(double gravity, double h) {
    const double recovery_seconds = 0.01, fastest_recovery = 0.1;
    return (cs_touch_constants){.recovery = (float)(1 - cs_exp(-h / recovery_seconds)),
                                .fastest_recovery = (float)(fastest_recovery * h),
                                .least_bounce = (float)((3 * gravity * h + 1e-3) * h),
                                .first_carry = (float)(cs_max(20, 2 * gravity) * h * h),
                                .most_carry = (float)(1e4 * h * h)};
}

void cs_tune_constants(cs_world *world) {
    const cs_description *def = world->def;
    const double h = world->clock.h, gravity = cs_length(def->gravity);
    cs_tick *tick = &world->state.tick;
    tick->iterations = def->solver.iterations;
    tick->over_h = (float)(1 / h);
    tick->verlet = (cs_verlet_constants){cs_float3_of(cs_scale(def->gravity, h * h)), (float)(h * h),
                                         (float)(1 - cs_exp(-def->solver.damping * h))};
    tick->touch = touch_constants(gravity, h);
    tick->up = cs_float3_of(cs_up_of(def));
    tick->attraction = world->balls.count > 0 ? (float)def->attraction : 0;
    tick->is_planar = def->solver.dimensions == 2;
    for (int c = 0; c < world->surface.cloth_count; c++) {
        tune_cloth(world, c);
    }
    for (int group = 0; group < def->particles.count; group++) {
        tune_balls(world, group);
    }
    for (int i = 0; i < def->colliders.count; i++) {
        cs_body *body = &world->contact.bodies[cs_body_of_collider(world, i)];
        body->kind = def->colliders.items[i].type == CS_COLLIDER_MESH ? CS_BODY_MESH : CS_BODY_SOLID;
        body->radius = (float)world->solids[i].radius;
        body->friction = (float)def->colliders.items[i].friction;
    }
    world->holds.goals_are_stale = true;
    world->clock.needs_tuning = false;
}
