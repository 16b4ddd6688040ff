/* The scene's `expect`. Each column is reported once, at the first frame that breaks it. */
#include "sim/world.h"

void cs_check_expectations(cs_world *world) {
    const cs_expect_def *expect = world->def->expect;
    if (!expect || world->clock.frame < 0) {
        return;
    }
    const cs_frame *f = cs_world_frame(world);
#define COLUMN(name, value) {#name, expect->name, value},
    const struct {
        const char *name;
        const cs_bound_def *bound;
        double value;
    } columns[] = {CS_METRIC_COLUMNS(COLUMN)};
    for (int i = 0; i < CS_COUNT(columns); i++) {
        const cs_bound_def *bound = columns[i].bound;
        const double value = columns[i].value;
        if (bound && !(world->unmet_columns >> i & 1) &&
            (isnan(value) || value < bound->min || value > bound->max)) {
            const bool is_low = value < bound->min;
            world->unmet_columns |= 1U << i;
            cs_warn(&world->unmet, "%s: expect.%s: is %.6g in frame %d, %s of %g", world->scene->path,
                    columns[i].name, value, f->number + world->def->output.first_frame,
                    is_low ? "below the min" : "above the max", is_low ? bound->min : bound->max);
        }
    }
}
