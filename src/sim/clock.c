/* The length of a substep, and everything that depends on it.
 *
 * Verlet's method with a damping ratio zeta at the angular frequency omega is stable while
 *
 *     load = (omega h)^2 / 4 + zeta omega h  <  1.
 *
 * The membrane's load and bending's add. */
#include "base/elementary.h"
#include "sim/world.h"

static const double SAFE_LOAD = 0.92;
static const double SAFE_SLOW_LOAD =
    0.4; /* lower, since a crushed triangle bends up to four times as stiffly */
static const double STICK_STRAIN = 0.01; /* what `auto` allows */

/* In rad/s. */
typedef struct {
    double membrane, bending;
} frequencies;

static double load_of(double omega, double zeta, double h) {
    return omega * h * (omega * h / 4 + zeta);
}

/* omega h at a given load. */
static double phase_at_load(double load, double zeta) {
    return 2 * (sqrt(zeta * zeta + load) - zeta);
}

double cs_clock_slow_enough(const cs_material_def *material) {
    const double omega = phase_at_load(SAFE_LOAD, material->damping) / CS_TICK_SECONDS;
    return omega * omega;
}

static frequencies frequencies_of(const cs_world *world, int cloth) {
    const cs_vibration bounds = world->limits[cloth].vibration;
    return (frequencies){sqrt(bounds.membrane),
                         sqrt(bounds.bending_per_rigidity * world->surface.cloths[cloth].def->material.bend)};
}

static double stick_strain(const cs_world *world, int cloth, double h) {
    return world->limits[cloth].stick_load * cs_length(world->def->gravity) * h * h /
           world->def->solver.iterations;
}

/* Substeps a second. */
static double rate_needed(const cs_world *world, int cloth) {
    const cs_cloth_def *def = world->surface.cloths[cloth].def;
    if (def->sticks) {
        return sqrt(stick_strain(world, cloth, 1) / STICK_STRAIN);
    }
    const frequencies omega = frequencies_of(world, cloth);
    const double square = (omega.membrane * omega.membrane + omega.bending * omega.bending) / 4;
    const double linear = def->material.damping * (omega.membrane + omega.bending);
    return (linear + sqrt(linear * linear + 4 * square * SAFE_LOAD)) / (2 * SAFE_LOAD);
}

/* Forgives the last digit, so that 1/60 s is 20 ticks and not 21. */
static double count_in_frame(const cs_world *world, double rate) {
    return cs_max(1, ceil(rate / world->def->fps - 1e-9));
}

/* The frequencies that this substep can carry. Each law may use half of the load, and what the other leaves.
 */
static frequencies stable_frequencies(frequencies wanted, double zeta, double h) {
    const double membrane = load_of(wanted.membrane, zeta, h), bending = load_of(wanted.bending, zeta, h);
    if (membrane + bending <= SAFE_LOAD * (1 + 1e-6)) {
        return wanted;
    }
    const double bending_share = cs_max(SAFE_LOAD - membrane, SAFE_LOAD / 2);
    const double membrane_share = SAFE_LOAD - cs_min(bending, bending_share);
    return (frequencies){cs_min(wanted.membrane, phase_at_load(membrane_share, zeta) / h),
                         cs_min(wanted.bending, phase_at_load(bending_share, zeta) / h)};
}

static cs_vec3 total_wind(const cs_description *def) {
    cs_vec3 wind = {0, 0, 0};
    for (int i = 0; i < def->wind.count; i++) {
        wind = cs_add(wind, def->wind.items[i].velocity);
    }
    return wind;
}

/* Slow forces are held as long as bending stays stable, and the wind crosses at most half an edge. */
static int slow_interval(const cs_world *world, const cs_cloth *cloth, double bending_omega) {
    const double wind_speed = world->def->air.density > 0 ? cs_length(total_wind(world->def)) : 0;
    const double bending_rate = bending_omega / phase_at_load(SAFE_SLOW_LOAD, cloth->def->material.damping);
    const double rate = cs_max(1 / CS_TICK_SECONDS, cs_max(bending_rate, 2 * wind_speed / cloth->spacing));
    return (int)cs_clamp(floor(1 / (rate * world->clock.h) + 1e-9), 1, CS_LONGEST_TICK);
}

/* Kelvin-Voigt damping of time constant tau has the ratio zeta = omega tau / 2. */
static float viscosity(double zeta, double omega, double interval) {
    return omega > 0 ? (float)cs_min(2 * zeta / (omega * interval), 1e6) : 0;
}

/* Stiffness goes as the square of the frequency. */
static double stiffness_kept(double stable, double wanted) {
    return stable < wanted ? stable * stable / (wanted * wanted) : 1;
}

static void set_fabric_constants(cs_world *world, int index) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    const cs_material_def *m = &cloth->def->material;
    const double h = world->clock.h;
    const frequencies wanted = frequencies_of(world, index),
                      stable = stable_frequencies(wanted, m->damping, h);
    const double stretch = stiffness_kept(stable.membrane, wanted.membrane),
                 bend = stiffness_kept(stable.bending, wanted.bending);
    cs_cloth_constants *c = &world->state.cloths[index];
    c->has[CS_MEMBRANE] = true;
    c->has[CS_BENDING] = m->bend > 0;
    c->slow_interval = slow_interval(world, cloth, stable.bending);
    c->membrane =
        (cs_membrane_constants){(float)(stretch * m->stretch[0]), (float)(stretch * m->stretch[1]),
                                (float)(stretch * m->shear), viscosity(m->damping, stable.membrane, h)};
    c->bending = (cs_bending_constants){(float)(bend * m->bend),
                                        viscosity(m->damping, stable.bending, c->slow_interval * h)};
    if (stretch < 1 || bend < 1) {
        cs_warn(&world->warnings,
                "%s: %d substeps are too few for its stiffness, which needs %.0f; to stay stable it has "
                "%.3g%% of the "
                "stretch and shear and %.3g%% of the bend asked for",
                cloth->place, world->clock.substeps, count_in_frame(world, rate_needed(world, index)),
                100 * stretch, 100 * bend);
    }
}

static void set_stick_constants(cs_world *world, int index) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    const double needed = count_in_frame(world, rate_needed(world, index));
    world->state.cloths[index].has[CS_STICK] = true;
    world->state.cloths[index].slow_interval = slow_interval(world, cloth, 0);
    cs_sticks_set_stiffness(world, cloth);
    if (world->clock.substeps < needed) {
        cs_warn(
            &world->warnings,
            "%s: %d substeps are too few to keep hanging sticks within 1%% of their length; that needs %.0f",
            cloth->place, world->clock.substeps, needed);
    }
}

static void set_cloth_constants(cs_world *world, int index) {
    /* An overlap with a collider fades in this time, and no faster than this speed. */
    const double recovery_seconds = 0.005, fastest_recovery = 0.5;
    const cs_cloth_def *def = world->surface.cloths[index].def;
    const double h = world->clock.h, air = world->def->air.density * def->material.drag / 2;
    if (def->sticks) {
        set_stick_constants(world, index);
    } else {
        set_fabric_constants(world, index);
    }
    cs_cloth_constants *c = &world->state.cloths[index];
    c->has[CS_FACE] = air > 0;
    c->air = (cs_air_constants){(float)air, (float)(def->material.density / (c->slow_interval * h))};
    c->contact =
        (cs_contact_constants){(float)(def->material.thickness / 2),
                               (float)(1 - cs_exp(-h / recovery_seconds)), (float)(fastest_recovery * h)};
}

static cs_status choose_substeps(const cs_world *world, int *substeps, cs_error *error) {
    *substeps = world->def->solver.substeps;
    if (*substeps != CS_AUTO) {
        return CS_OK;
    }
    double most = count_in_frame(world, 1 / CS_TICK_SECONDS);
    for (int c = 0; c < world->surface.cloth_count; c++) {
        most = cs_max(most, count_in_frame(world, rate_needed(world, c)));
        if (!(most <= CS_MAX_SUBSTEPS)) {
            return cs_refuse(
                error,
                "%s: needs %.3g substeps a frame, above the limit of %d; check its units, make it softer or "
                "coarser, or set solver.substeps",
                world->surface.cloths[c].place, most, CS_MAX_SUBSTEPS);
        }
    }
    *substeps = (int)most;
    return CS_OK;
}

cs_status cs_clock_plan(cs_world *world, cs_error *error) {
    const cs_description *def = world->def;
    cs_clock *clock = &world->clock;
    CS_TRY(choose_substeps(world, &clock->substeps, error));
    const int fewest_ticks = (clock->substeps + CS_LONGEST_TICK - 1) / CS_LONGEST_TICK;
    clock->ticks = (int)cs_clamp(count_in_frame(world, 1 / CS_TICK_SECONDS), fewest_ticks, clock->substeps);
    const double h = clock->h = 1 / (def->fps * clock->substeps);

    cs_tick *tick = &world->state.tick;
    tick->iterations = def->solver.iterations;
    tick->over_h = (float)(1 / h);
    tick->verlet = (cs_verlet_constants){cs_float3_of(cs_scale(def->gravity, h * h)), (float)(h * h),
                                         (float)(1 - cs_exp(-def->solver.damping * h))};
    tick->wind = cs_float3_of(total_wind(def));
    for (int c = 0; c < world->surface.cloth_count; c++) {
        set_cloth_constants(world, c);
    }
    return CS_OK;
}
