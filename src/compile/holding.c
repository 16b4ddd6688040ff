#include "compile/holding.h"

#include "compile/stability.h"
#include "state/winds.h"

/* Lower than CS_SAFE_LOAD, since a crushed triangle bends up to four times as stiffly. */
static const double SAFE_SLOW_LOAD = 0.4;

/* Slow forces are held as long as bending and pressure stay stable, the wind crosses at most half an
 * edge, and drag takes only a part of the cloth's speed: in water that is a very short time. A volume is held
 * along directions that must be fresh.
 *
 * Taut cloth vibrates across itself at omega sqrt(strain). Bending that is held for over half of that period
 * feeds the vibration. A garment may be cut to a strain of a quarter, and elastic or a knit may be pulled as
 * far, so there it is held for less. */
int cs_slow_interval(const cs_model *model, const cs_cloth *cloth, cs_frequencies omega, double h) {
    const cs_cloth_def *def = cloth->def;
    const cs_material_range range = cs_material_range_of(cloth);
    const double wind_speed = model->def->air.density > 0 ? cs_winds_top_speed(model->def) : 0;
    double rate = cs_max(1 / CS_TICK_SECONDS, 2 * wind_speed / cloth->spacing);
    rate =
        cs_max(rate, model->def->air.density * range.most.drag * cs_max(wind_speed, 3) / range.least.density);
    const bool is_taut = cs_rests_as_uvs(def) || cloth->is_nonlinear ||
                         cs_min(range.least.shrink[0], range.least.shrink[1]) < 1;
    rate = cs_max(rate, is_taut ? omega.membrane * sqrt(0.25) / CS_PI : 0);
    rate = cs_max(rate, omega.bending / cs_phase_at_load(SAFE_SLOW_LOAD, range.most.damping));
    if (def->pressure) {
        rate = cs_max(rate,
                      def->pressure->kind == CS_PRESSURE_VOLUME
                          ? 1 / (4 * h)
                          : 3 * sqrt(fabs(def->pressure->pascals) / (range.least.density * cloth->spacing)));
    }
    return (int)cs_clamp(floor(1 / (rate * h) + 1e-9), 1, CS_LONGEST_TICK);
}

/* Of a substep, where taking all the bending once is 1. A node is in the stencils of about 1.5 times its
 * share of the triangles. */
static double work_with(double share_of_quick_nodes, int interval) {
    const double air = 0.3, quick = cs_min(1.5 * share_of_quick_nodes, 1);
    return quick + (1 - quick + air) / interval;
}

double cs_quick_bending_limit(const cs_model *model, const cs_cloth *cloth, const double *squared, int count,
                              cs_frequencies omega) {
    const double worthwhile = 0.8;
    const double h = cs_phase_at_load(CS_SAFE_LOAD, cs_greatest_damping(cloth)) /
                     sqrt(omega.membrane * omega.membrane + omega.bending * omega.bending);
    const int longest = cs_slow_interval(model, cloth, (cs_frequencies){omega.membrane, 0}, h);
    int interval = cs_slow_interval(model, cloth, omega, h);
    double limit = INFINITY, least_work = worthwhile * work_with(0, interval);
    for (int quick = 0; interval < longest && 2 * quick < count;) {
        omega.bending *= 0.8;
        interval = cs_slow_interval(model, cloth, omega, h);
        quick = 0;
        for (int n = 0; n < count; n++) {
            quick += squared[n] > omega.bending * omega.bending;
        }
        const double work = work_with((double)quick / count, interval);
        limit = work < least_work ? omega.bending * omega.bending : limit;
        least_work = cs_min(least_work, work);
    }
    return limit;
}
