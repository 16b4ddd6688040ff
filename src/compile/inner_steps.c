#include "compile/inner_steps.h"

#include "base/elementary.h"
#include "compile/stability.h"
#include "compile/stiffness.h"
#include "elements/materials.h"

/* The substep is never longer than this many of those that a cloth would take alone. */
enum { GREATEST_RATIO = 12 };

/* m/s: the shortest waves cross about an edge in a substep, and must outrun a blow. */
static const double SLOWEST_WAVE = 20;

/* Inner steps exaggerate the strain beside a load, as the square of the substep. So a strain above the first
 * of these shortens the substep by SHORTENING, and one below the second lengthens it again. They are far
 * enough apart that a steady load does not do each in turn. */
static const double LOADED = 0.02, UNLOADED = 0.007, SHORTENING = 1.5;

/* A seam's hinges, of frequency omega, are held for a tick T. Leapfrog's limit on omega T is 2. On the stiff
 * cloth's own nodes they work against a spring of 2 m / h^2, and are taken T / 2 ahead, so there the limit is
 * on omega sqrt(T h). */
static const double FASTEST_SEAM = 1.6;

/* The slowed vibrations' squared frequencies are within 1 / RIPPLE of their mean, on either side. */
static const double RIPPLE = 3;

static const double CALMING = 0.1;

/* Of Kelvin-Voigt damping, in s. */
static double time_constant(double zeta, double omega) {
    return omega > 0 ? 2 * zeta / omega : 0;
}

/* Each hinge is as rigid as its softer side. One that is held cannot crease. */
static bool has_slow_seams(const cs_surface *surface, const cs_clock *clock, int index, double h) {
    const cs_model *model = surface->model;
    bool are_slow = true;
    for (int i = 0, last = -1; are_slow && i < model->seams.hinges.count; i++) {
        const int *corners = model->seams.edges.items[model->seams.hinges.items[i].edge].corners;
        const int a = surface->cloth_of[surface->corner_nodes[corners[0]]],
                  b = surface->cloth_of[surface->corner_nodes[corners[1]]], other = a == index ? b : a;
        if ((a == index || b == index) && other != last) {
            const double rigidity =
                cs_min(cs_rigidity_in_bound(&model->cloths[a]), cs_rigidity_in_bound(&model->cloths[b]));
            const double most = cs_max(clock->limits[index].vibration.seams_per_rigidity * h,
                                       clock->limits[other].vibration.seams_per_rigidity * CS_TICK_SECONDS);
            are_slow =
                !model->cloths[other].creases && sqrt(rigidity * most * CS_TICK_SECONDS) <= FASTEST_SEAM;
            last = other;
        }
    }
    return are_slow;
}

/* Curves, creases and tears would take an inner step's strain for a real one. A pressure acts beyond the
 * cloth's own elements. */
static bool may_take_inner_steps(const cs_surface *surface, const cs_clock *clock, int index,
                                 cs_frequencies omega, double h) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    if (surface->model->def->solver.substeps != CS_AUTO || !cs_is_fabric(cloth->def) || cloth->is_nonlinear ||
        cloth->creases || surface->is_divisible[index] || cloth->def->pressure) {
        return false;
    }
    const cs_material_range range = cs_material_range_of(cloth);
    return range.least.damping == range.most.damping &&
           time_constant(range.most.damping, omega.bending) <= CS_TICK_SECONDS &&
           has_slow_seams(surface, clock, index, h);
}

/* In p inner steps, a vibration with z = (omega h)^2 is slowed to
 *
 *     level (1 - T_p(nu - z / alpha) / T_p(nu)),
 *
 * where T_p is Chebyshev's polynomial. T_p(nu) is RIPPLE, alpha takes the highest z to the end of the range
 * in which |T_p| <= 1, and the level leaves a small z as it is. */
typedef struct {
    double nu, alpha, level;
} polynomial;

static polynomial fit_polynomial(int degree, double highest) {
    const double root = sqrt(RIPPLE * RIPPLE - 1), growth = cs_pow(RIPPLE + root, 1.0 / degree);
    const double nu = (growth + 1 / growth) / 2, alpha = highest / (1 + nu);
    return (polynomial){nu, alpha, alpha * (growth - 1 / growth) / 2 * RIPPLE / (degree * root)};
}

/* By the recurrence T_{j+1} = 2 nu T_j - T_{j-1}. */
static void weigh_steps(polynomial p, cs_inner_constants *inner) {
    double before = 0, present = 1, drift = 0;
    for (int j = 0; j < inner->count; j++) {
        const double factor = j == 0 ? 1 : 2, next = factor * p.nu * present - before;
        const double carried = before / next, added = factor * present / (p.alpha * next);
        drift = carried * drift + added;
        inner->steps[j] = (cs_inner_step){(float)carried, (float)(p.level * added), (float)drift};
        before = present;
        present = next;
    }
}

cs_inner_constants cs_plan_inner_steps(const cs_surface *surface, const cs_clock *clock, int cloth,
                                       cs_frequencies omega, double h) {
    const double zeta = cs_greatest_damping(&surface->model->cloths[cloth]);
    if (cs_is_stable(omega, zeta, h) || !may_take_inner_steps(surface, clock, cloth, omega, h)) {
        return (cs_inner_constants){0};
    }
    const double bending = omega.bending * omega.bending * h * h,
                 highest = (omega.membrane * omega.membrane * h * h + bending) / CS_SAFE_LOAD;
    const double lead = time_constant(zeta, omega.membrane) / h,
                 bending_lead = omega.bending > 0 ? time_constant(zeta, omega.bending) / h - lead : 0;
    for (int count = 2; count <= CS_MOST_INNER_STEPS; count++) {
        const polynomial p = fit_polynomial(count, highest);
        const double slowed = p.level * (1 + 1 / RIPPLE),
                     damping = lead * slowed + cs_max(bending_lead, 0) * cs_min(slowed, bending) + CALMING;
        if (slowed / 4 + damping / 2 <= CS_SAFE_LOAD) {
            cs_inner_constants inner = {.count = count,
                                        .h_squared = (float)(h * h / p.level),
                                        .lead = (float)lead,
                                        .bending_lead = (float)bending_lead,
                                        .calming = (float)CALMING};
            weigh_steps(p, &inner);
            return inner;
        }
    }
    return (cs_inner_constants){0};
}

double cs_substeps_with_inner_steps(const cs_surface *surface, const cs_clock *clock, int index,
                                    cs_frequencies omega, double alone) {
    const cs_cloth *cloth = &surface->model->cloths[index];
    const double fps = surface->model->def->fps,
                 fewest = ceil(cs_max(cs_max(alone / GREATEST_RATIO, SLOWEST_WAVE / (cloth->spacing * fps)),
                                      clock->limits[index].substeps_for_load));
    return fewest < alone && cs_plan_inner_steps(surface, clock, index, omega, 1 / (fps * fewest)).count > 0
               ? fewest
               : alone;
}

/* In substeps of one node. A substep has about one inner step more than it replaces. */
static double work_at(const cs_model *model, const cs_substep_range *by_cloth, double substeps) {
    double work = substeps * model->balls.count;
    for (int c = 0; c < model->cloth_count; c++) {
        const double nodes = model->cloths[c].vertices.end - model->cloths[c].vertices.first;
        work += nodes * (by_cloth[c].alone <= substeps ? substeps
                                                       : CS_INNER_STEP_COST * (substeps + by_cloth[c].alone));
    }
    return work;
}

double cs_cheapest_substeps(const cs_model *model, const cs_substep_range *by_cloth, double coarsest,
                            double finest) {
    const double worthwhile = 0.7;
    double cheapest = finest, least_work = worthwhile * work_at(model, by_cloth, finest);
    for (int ratio = 2; ratio <= GREATEST_RATIO; ratio++) {
        double substeps = coarsest;
        for (int c = 0; c < model->cloth_count; c++) {
            const bool is_stiff = by_cloth[c].alone * ratio > finest;
            substeps = cs_max(substeps, is_stiff ? by_cloth[c].with_inner_steps : by_cloth[c].alone);
        }
        const double work = work_at(model, by_cloth, substeps);
        if (work < least_work) {
            cheapest = substeps;
            least_work = work;
        }
    }
    return cheapest;
}

/* A cloth that cannot part has the triangles that it began with. */
static double greatest_strain(const cs_surface *surface, const cs_cloth *cloth) {
    const cs_nodes *nodes = &surface->solver->nodes;
    const bool has_shrunk = cs_has_shrunk(cloth);
    double most = 0;
    cs_solver_read(surface->solver);
    for (int c = 3 * cloth->triangles.first; c < 3 * cloth->triangles.end; c++) {
        if (surface->edge_length[c] > 0 && cs_corner_leads_ring(surface->around, c)) {
            const int from = surface->slot_of[surface->corner_nodes[cs_next_corner(c)]],
                      to = surface->slot_of[surface->corner_nodes[cs_previous_corner(c)]];
            const double rest = has_shrunk ? cs_shrunk_edge_length(surface, c) : cs_rest_length(surface, c);
            most = cs_max(
                most,
                fabs(cs_distance(cs_node_position(nodes, from), cs_node_position(nodes, to)) / rest - 1));
        }
    }
    return most;
}

bool cs_find_new_loads(const cs_surface *surface, cs_clock *clock) {
    bool found = false;
    for (int c = 0; c < surface->model->cloth_count; c++) {
        if (surface->solver->bodies[c].inner.count > 0 &&
            greatest_strain(surface, &surface->model->cloths[c]) > LOADED) {
            clock->limits[c].substeps_for_load = (float)(SHORTENING * clock->substeps);
            found = true;
        }
    }
    return found;
}

void cs_find_ended_loads(const cs_surface *surface, cs_clock *clock) {
    for (int c = 0; c < surface->model->cloth_count; c++) {
        float *substeps = &clock->limits[c].substeps_for_load;
        if (*substeps > 0 && !surface->is_divisible[c] &&
            greatest_strain(surface, &surface->model->cloths[c]) < UNLOADED) {
            *substeps = *substeps < (float)clock->ticks ? 0 : *substeps / (float)SHORTENING;
            clock->needs_plan = true;
        }
    }
}
