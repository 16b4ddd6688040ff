/* Chooses the substep. */
#include "sim/elements.h"
#include "sim/world.h"

static const double STICK_STRAIN = 0.01; /* what `auto` allows */

/* One pass leaves a stick too long by about g h^2 for each node that hangs from it. That is a column of the
 * cloth, or a pin's share of all of it, unless tethers carry the weight. The factors are fitted to hanging
 * grids of every weave. */
static double stick_load(const cs_world *world, const cs_cloth *cloth) {
    const cs_surface *s = &world->surface;
    int nodes = 0;
    for (int n = cloth->vertices.first; n < cloth->vertices.end; n++) {
        nodes += cs_is_node(s, n);
    }
    const int pins = cs_pins_fewest_held(world, cloth);
    const double column = cs_distance(cloth->bounds.min, cloth->bounds.max) / cloth->spacing;
    const double share = pins > 0 && !cloth->def->sticks->tethers ? (double)nodes / pins : 0;
    /* With no diagonals, a row between two hooks carries the load as a nearly level rope does. */
    const double rope = cloth->def->sticks->weave == CS_WEAVE_PLAIN ? 20 * (share - column) : 0;
    return cs_max(3 * cs_max(column, share), rope) / cloth->spacing;
}

void cs_clock_bound_cloth(cs_world *world, int index) {
    cs_surface *s = &world->surface;
    const cs_cloth *cloth = &s->cloths[index];
    cs_surface_deal_mass(s, cloth);
    if (cloth->def->sticks) {
        world->limits[index].stick_load = stick_load(world, cloth);
    } else {
        const double omega = cs_phase_at_load(CS_SAFE_LOAD, cloth->def->material.damping) / CS_TICK_SECONDS;
        world->arena.failed |= !cs_bound_vibration(s, cloth, omega * omega, &world->limits[index].vibration);
    }
    world->clock.needs_plan = true;
}

cs_frequencies cs_clock_frequencies(cs_world *world, int index) {
    const cs_cloth *cloth = &world->surface.cloths[index];
    cs_vibration *bounds = &world->limits[index].vibration;
    double membrane = 0;
    world->arena.failed |= !cs_rebound_membrane(&world->surface, cloth, bounds, &membrane);
    return (cs_frequencies){sqrt(membrane), sqrt(bounds->bending_per_rigidity * cloth->def->material.bend)};
}

/* A pressure p loads the sticks of a ball about as a gravity of p / (8 density) loads hanging ones. */
static double stick_rate(const cs_world *world, int index) {
    const cs_cloth_def *def = world->surface.cloths[index].def;
    const double swelling = def->pressure ? fabs(def->pressure->pascals) / (8 * def->material.density) : 0;
    const double acceleration = cs_length(world->def->gravity) + swelling;
    return sqrt(world->limits[index].stick_load * acceleration /
                (world->def->solver.iterations * STICK_STRAIN));
}

/* The 1 / h at which the load, square h^2 + linear h, is safe. */
static double stable_rate(cs_world *world, int index) {
    const cs_cloth_def *def = world->surface.cloths[index].def;
    const cs_frequencies omega = cs_clock_frequencies(world, index);
    const double square = (omega.membrane * omega.membrane + omega.bending * omega.bending) / 4;
    const double linear =
        def->springs ? def->springs->damping * world->limits[index].vibration.membrane_per_stiffness / 2
                     : def->material.damping * (omega.membrane + omega.bending);
    return (linear + sqrt(linear * linear + 4 * square * CS_SAFE_LOAD)) / (2 * CS_SAFE_LOAD);
}

/* Forgives the last digit, so that 1/60 s is 20 ticks and not 21. */
static double count_in_frame(const cs_world *world, double rate) {
    return cs_max(1, ceil(rate / world->def->fps - 1e-9));
}

double cs_clock_substeps_needed(cs_world *world, int cloth) {
    return count_in_frame(world, world->surface.cloths[cloth].def->sticks ? stick_rate(world, cloth)
                                                                          : stable_rate(world, cloth));
}

/* The most substeps that any cloth has needed, and which. */
typedef struct {
    double substeps;
    int cloth;
} demand;

static void raise_demand(cs_world *world, void *context) {
    demand *most = context;
    for (int c = 0; c < world->surface.cloth_count; c++) {
        const double needed = cs_clock_substeps_needed(world, c);
        *most = needed <= most->substeps ? *most : (demand){needed, c};
    }
}

static cs_status choose_substeps(cs_world *world, int *substeps, cs_error *error) {
    *substeps = world->def->solver.substeps;
    if (*substeps != CS_AUTO) {
        return CS_OK;
    }
    demand most = {count_in_frame(world, 1 / CS_TICK_SECONDS), 0};
    raise_demand(world, &most);
    cs_timeline_preview(world, cs_frame_time(world, world->clock.frame + 1), raise_demand, &most);
    if (!(most.substeps <= CS_MAX_SUBSTEPS) && world->clock.substeps == 0) {
        return cs_refuse(
            error,
            "%s: needs %.3g substeps a frame, above the limit of %d; check its units, make it softer or "
            "coarser, or set solver.substeps",
            world->surface.cloths[most.cloth].place, most.substeps, CS_MAX_SUBSTEPS);
    }
    *substeps = (int)cs_min(most.substeps, CS_MAX_SUBSTEPS);
    return CS_OK;
}

static void rescale_steps(cs_state *state, double factor) {
    cs_state_edit(state);
    for (int slot = 0; slot < state->block_count * CS_BATCH; slot++) {
        cs_record_set(&state->nodes.step[slot], cs_scale(cs_record_vector(state->nodes.step[slot]), factor));
    }
}

cs_status cs_clock_plan(cs_world *world, cs_error *error) {
    cs_clock *clock = &world->clock;
    int substeps;
    CS_TRY(choose_substeps(world, &substeps, error));
    if (clock->substeps != 0 && clock->substeps != substeps) {
        rescale_steps(&world->state, (double)clock->substeps / substeps);
    }
    const int fewest_ticks = (substeps + CS_LONGEST_TICK - 1) / CS_LONGEST_TICK;
    clock->substeps = substeps;
    clock->ticks = (int)cs_clamp(count_in_frame(world, 1 / CS_TICK_SECONDS), fewest_ticks, substeps);
    clock->h = 1 / (world->def->fps * substeps);
    clock->needs_plan = false;
    cs_tune_constants(world);
    return world->arena.failed ? cs_out_of_memory(error) : CS_OK;
}
