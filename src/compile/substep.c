#include "compile/substep.h"

#include "compile/inner_steps.h"
#include "compile/stiffness.h"
#include "compile/ties.h"
#include "elements/elements.h"
#include "script/ramps.h"

static const double STICK_STRAIN = 0.01; /* what `auto` allows */

/* The fewest nodes that a cloth ever hangs from, while it hangs from any. */
static int fewest_pinned(const cs_model *model, const cs_cloth *cloth) {
    double last = -INFINITY;
    for (int p = 0; p < cloth->def->pins.count; p++) {
        last = cs_max(last, cs_is_given(cloth->def->pins.items[p].until) ? cloth->def->pins.items[p].until
                                                                         : INFINITY);
    }
    int held = 0;
    for (const cs_pin *pin = model->pins.items; pin < model->pins.items + model->pins.count; pin++) {
        held += &model->cloths[pin->cloth] == cloth && !(pin->def->until < last) && pin->def->weight > 0
                    ? pin->node_count
                    : 0;
    }
    return held;
}

/* One pass leaves a stick too long by about g h^2 for each node that hangs from it. That is a column of the
 * cloth, or a pin's share of all of it, unless tethers carry the weight. The factors are fitted to hanging
 * grids of every weave. */
static double stick_load(const cs_surface *surface, const cs_cloth *cloth) {
    int nodes = 0;
    for (int n = cloth->vertices.first; n < cloth->vertices.end; n++) {
        nodes += cs_is_node(surface, n);
    }
    const int pins = fewest_pinned(surface->model, cloth);
    const double column = cs_distance(cloth->bounds.min, cloth->bounds.max) / cloth->spacing;
    const double share = pins > 0 && !cloth->def->sticks->tethers ? (double)nodes / pins : 0;
    /* With no diagonals, a row between two hooks carries the load as a nearly level rope does. */
    const double rope = cloth->def->sticks->weave == CS_WEAVE_PLAIN ? 20 * (share - column) : 0;
    return cs_max(3 * cs_max(column, share), rope) / cloth->spacing;
}

void cs_bound_cloth(cs_surface *surface, cs_clock *clock, cs_pool *pool, int index) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    cs_surface_deal_mass(surface, cloth);
    if (cloth->def->sticks) {
        clock->limits[index].stick_load = stick_load(surface, cloth);
    } else {
        const double omega = cs_phase_at_load(CS_SAFE_LOAD, cs_greatest_damping(cloth)) / CS_TICK_SECONDS;
        surface->arena->failed |= !cs_bound_vibration(surface, cloth, omega * omega, clock->substeps == 0,
                                                      pool, &clock->limits[index].vibration);
        clock->limits[index].bounded =
            (cs_bounded){cs_materials_hash(cloth), cs_reach_hash(cloth, (cs_reach){.stop = 0}, 0)};
    }
    clock->needs_plan = true;
}

void cs_make_divisible(cs_surface *surface, cs_solver *solver, cs_clock *clock, int index) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    if (surface->is_divisible[index] || (!cs_is_fabric(cloth->def) && !cs_links_tie(surface, cloth))) {
        return;
    }
    surface->is_divisible[index] = true;
    cs_bound_cloth(surface, clock, NULL, index);
    for (int n = cloth->vertices.first; solver->nodes.offset && n < cloth->vertices.end; n++) {
        if (cs_is_node(surface, n)) {
            cs_elements_update_node(surface, solver, n);
        }
    }
}

typedef struct {
    const cs_surface *surface;
    cs_clock *clock;
} bounding;

static void raise_varied_frequencies(void *context) {
    const cs_surface *surface = ((const bounding *)context)->surface;
    for (int c = 0; c < surface->model->cloth_count; c++) {
        const cs_cloth *cloth = &surface->model->cloths[c];
        cs_cloth_limits *limits = &((const bounding *)context)->clock->limits[c];
        if (!cloth->is_varied) {
            continue;
        }
        const cs_bounded now = {cs_materials_hash(cloth), cs_reach_hash(cloth, limits->strains.reach, 0)};
        if (now.materials != limits->bounded.materials || now.reach != limits->bounded.reach) {
            surface->arena->failed |=
                !cs_rebound_varied(surface, cloth, limits->strains.reach,
                                   now.materials != limits->bounded.materials, &limits->vibration);
            limits->bounded = now;
        }
        limits->highest.membrane = cs_max(limits->highest.membrane, sqrt(limits->vibration.membrane));
        limits->highest.bending =
            cs_max(limits->highest.bending,
                   sqrt(limits->vibration.bending_per_rigidity * cs_rigidity_in_bound(cloth)));
    }
}

void cs_bound_varied_cloths(cs_timeline *timeline, const cs_surface *surface, cs_clock *clock) {
    const cs_model *model = surface->model;
    bounding context = {surface, clock};
    bool has_varied = false;
    for (int c = 0; c < model->cloth_count; c++) {
        clock->limits[c].highest = (cs_frequencies){0, 0};
        has_varied |= model->cloths[c].is_varied;
    }
    raise_varied_frequencies(&context);
    if (has_varied) {
        cs_ramps_preview(model, timeline, clock, cs_frame_time(model, clock->frame + 1),
                         raise_varied_frequencies, &context);
    }
}

cs_frequencies cs_cloth_frequencies(const cs_surface *surface, cs_clock *clock, int index) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    if (cloth->is_varied) {
        return clock->limits[index].highest;
    }
    cs_vibration *bounds = &clock->limits[index].vibration;
    double membrane = 0;
    surface->arena->failed |= !cs_rebound_membrane(surface, cloth, bounds, &membrane);
    return (cs_frequencies){sqrt(membrane), sqrt(bounds->bending_per_rigidity * cs_rigidity_in_bound(cloth))};
}

/* A pressure p loads the sticks of a ball about as a gravity of p / (8 density) loads hanging ones. */
static double stick_rate(const cs_model *model, const cs_clock *clock, int index) {
    const cs_cloth_def *def = model->cloths[index].def;
    const double swelling = def->pressure ? fabs(def->pressure->pascals) / (8 * def->material.density) : 0;
    const double acceleration = cs_length(model->def->gravity) + swelling;
    return sqrt(clock->limits[index].stick_load * acceleration /
                (model->def->solver.iterations * STICK_STRAIN));
}

/* The 1 / h at which the load, square h^2 + linear h, is safe. */
static double stable_rate(const cs_surface *surface, cs_clock *clock, int index) {
    const cs_cloth_def *def = surface->model->cloths[index].def;
    const cs_frequencies omega = cs_cloth_frequencies(surface, clock, index);
    const double square = (omega.membrane * omega.membrane + omega.bending * omega.bending) / 4;
    const double linear =
        def->springs ? def->springs->damping * clock->limits[index].vibration.membrane_per_stiffness / 2
                     : cs_greatest_damping(&surface->model->cloths[index]) * (omega.membrane + omega.bending);
    return (linear + sqrt(linear * linear + 4 * square * CS_SAFE_LOAD)) / (2 * CS_SAFE_LOAD);
}

/* Forgives the last digit, so that 1/60 s is 20 ticks and not 21. */
static double count_in_frame(const cs_model *model, double rate) {
    return cs_max(1, ceil(rate / model->def->fps - 1e-9));
}

double cs_substeps_needed(const cs_surface *surface, cs_clock *clock, int cloth) {
    const cs_model *model = surface->model;
    return count_in_frame(model, model->cloths[cloth].def->sticks ? stick_rate(model, clock, cloth)
                                                                  : stable_rate(surface, clock, cloth));
}

/* The most substeps that any cloth has needed, and which. */
typedef struct {
    const cs_surface *surface;
    cs_clock *clock;
    double substeps;
    int cloth;
    cs_substep_range *by_cloth;
} demand;

/* The bound on the frequency is exact for a lone triangle, so a shred has no slack, and the contacts along
 * its lips can tip it over the limit. */
static double margin_for_shreds(const cs_surface *surface, int cloth) {
    const cs_model *model = surface->model;
    const bool has_lips = surface->is_divisible[cloth] && model->def->solver.self_collision;
    return has_lips && cs_is_fabric(model->cloths[cloth].def) ? 1.08 : 1;
}

static void raise_demand(void *context) {
    demand *most = context;
    for (int c = 0; c < most->surface->model->cloth_count; c++) {
        const double needed =
            floor(margin_for_shreds(most->surface, c) * cs_substeps_needed(most->surface, most->clock, c));
        cs_substep_range *range = &most->by_cloth[c];
        range->alone = cs_max(range->alone, needed);
        const double fewest =
            cs_is_fabric(most->surface->model->cloths[c].def)
                ? cs_substeps_with_inner_steps(most->surface, most->clock, c,
                                               cs_cloth_frequencies(most->surface, most->clock, c), needed)
                : needed;
        range->with_inner_steps = cs_max(range->with_inner_steps, fewest);
        if (!(needed <= most->substeps)) {
            most->substeps = needed;
            most->cloth = c;
        }
    }
}

typedef struct {
    int substeps;
    bool may_be_refined; /* between ticks, which must then be equally long */
} choice;

static bool has_nonlinear_cloth(const cs_model *model) {
    bool is_nonlinear = false;
    for (int c = 0; c < model->cloth_count; c++) {
        is_nonlinear |= model->cloths[c].is_nonlinear;
    }
    return is_nonlinear;
}

static cs_status choose_substeps(cs_timeline *timeline, const cs_surface *surface, cs_clock *clock,
                                 choice *chosen, cs_error *error) {
    const cs_model *model = surface->model;
    *chosen = (choice){model->def->solver.substeps, false};
    if (chosen->substeps != CS_AUTO) {
        return CS_OK;
    }
    const double coarsest = count_in_frame(model, 1 / CS_TICK_SECONDS);
    cs_arena scratch = {0};
    demand most = {surface, clock, coarsest, 0, cs_new(&scratch, cs_substep_range, model->cloth_count + 1)};
    double cheapest = coarsest;
    if (most.by_cloth) {
        raise_demand(&most);
        cs_ramps_preview(model, timeline, clock, cs_frame_time(model, clock->frame + 1), raise_demand, &most);
        cheapest = cs_cheapest_substeps(model, most.by_cloth, coarsest, most.substeps);
    }
    surface->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
    if (!(most.substeps <= CS_MAX_SUBSTEPS) && clock->substeps == 0) {
        return cs_refuse(
            error,
            "%s: needs %.3g substeps a frame, above the limit of %d; check its units, make it softer or "
            "coarser, or set solver.substeps",
            model->cloths[most.cloth].place, most.substeps, CS_MAX_SUBSTEPS);
    }
    chosen->substeps = (int)cs_min(cheapest, CS_MAX_SUBSTEPS);
    chosen->may_be_refined = chosen->substeps < most.substeps || has_nonlinear_cloth(model);
    return CS_OK;
}

static void rescale_steps(cs_solver *solver, double factor) {
    cs_solver_edit(solver);
    for (int slot = 0; slot < solver->block_count * CS_BATCH; slot++) {
        cs_record_set(&solver->nodes.step[slot],
                      cs_scale(cs_record_vector(solver->nodes.step[slot]), factor));
    }
}

static int divide_rounding_up(int count, int by) {
    return (count + by - 1) / by;
}

static void set_substeps(const cs_model *model, cs_solver *solver, cs_clock *clock, choice chosen,
                         int ticks) {
    const int substeps =
        chosen.may_be_refined ? divide_rounding_up(chosen.substeps, ticks) * ticks : chosen.substeps;
    if (clock->substeps != 0 && clock->substeps != substeps) {
        rescale_steps(solver, (double)clock->substeps / substeps);
    }
    clock->substeps = substeps;
    clock->ticks = ticks;
    clock->h = 1 / (model->def->fps * substeps);
    clock->needs_tuning = true;
}

cs_status cs_choose_substep(cs_timeline *timeline, const cs_surface *surface, cs_solver *solver,
                            cs_clock *clock, cs_error *error) {
    const cs_model *model = surface->model;
    choice chosen;
    cs_bound_varied_cloths(timeline, surface, clock);
    CS_TRY(choose_substeps(timeline, surface, clock, &chosen, error));
    set_substeps(model, solver, clock, chosen,
                 (int)cs_clamp(count_in_frame(model, 1 / CS_TICK_SECONDS),
                               divide_rounding_up(chosen.substeps, CS_LONGEST_TICK), chosen.substeps));
    clock->needs_plan = false;
    return surface->arena->failed ? cs_out_of_memory(error) : CS_OK;
}

int cs_refine_substep(cs_timeline *timeline, const cs_surface *surface, cs_solver *solver, cs_clock *clock) {
    choice chosen;
    (void)choose_substeps(timeline, surface, clock, &chosen, NULL); /* which refuses only a run's first */
    chosen = (choice){cs_max_int(chosen.substeps, clock->substeps),
                      surface->model->def->solver.substeps == CS_AUTO};
    const int parts = divide_rounding_up(chosen.substeps, CS_LONGEST_TICK * clock->ticks);
    set_substeps(surface->model, solver, clock, chosen, parts * clock->ticks);
    clock->needs_plan = true;
    return parts;
}
