/* Samples count slowest, then the cases, then the lists in their order. */
#include "base/elementary.h"
#include "base/environment.h"
#include "base/random.h"
#include "base/text.h"
#include "sweep/sweep.h"

#include <ctype.h>

int cs_sweep_count(const cs_sweep *sweep) {
    return sweep->count;
}

const char *cs_sweep_scene(const cs_sweep *sweep) {
    return sweep->scene;
}

/* From 0 to 1. It depends on these alone, so a new path or more samples leave the other draws as they were.
 */
static double draw(int seed, int index, const char *path) {
    cs_random random = cs_random_start(seed, index);
    for (; *path; path++) {
        random.state = cs_random_bits(&random) + (uint64_t)tolower((unsigned char)*path);
    }
    return cs_random_fraction(&random);
}

static double drawn_value(const cs_sweep_axis *axis, double share) {
    const double value = axis->is_logarithmic
                             ? axis->low * cs_pow(axis->high / axis->low, cs_max(share, 0x1p-60))
                             : axis->low + (axis->high - axis->low) * share;
    return cs_clamp(value, axis->low, axis->high);
}

static void list_overrides(cs_sweep *s, int index) {
    cs_arena *arena = &s->variation_arena;
    int combinations = 1;
    for (int i = 0; i < s->axes.count; i++) {
        combinations *= cs_max_int(s->axes.items[i].values.count, 1);
    }
    cs_append(arena, s->overrides,
              cs_arena_format(arena, "seed=%d", (int)(draw(s->seed, index, "seed") * 0x1p31)));
    const cs_texts chosen =
        s->cases.count > 0 ? s->cases.items[index / combinations % s->cases.count] : (cs_texts){0};
    for (int i = 0; i < chosen.count; i++) {
        cs_append(arena, s->overrides, chosen.items[i]);
    }
    for (const cs_sweep_axis *axis = s->axes.items; axis < s->axes.items + s->axes.count; axis++) {
        combinations /= cs_max_int(axis->values.count, 1);
        const cs_number_text drawn = cs_format_number(drawn_value(axis, draw(s->seed, index, axis->path)));
        cs_append(arena, s->overrides,
                  cs_arena_format(arena, "%s=%s", axis->path,
                                  axis->values.count > 0
                                      ? axis->values.items[index / combinations % axis->values.count]
                                      : drawn.text));
    }
}

cs_status cs_sweep_variation(cs_sweep *sweep, int index, const char *const **overrides, int *count,
                             cs_error *error) {
    if (index < 0 || index >= sweep->count) {
        return cs_refuse(error, "the sweep has variations 0 to %d, and no %d", sweep->count - 1, index);
    }
    cs_arena_release(&sweep->variation_arena);
    sweep->overrides = (cs_texts){0};
    const cs_environment callers = cs_environment_enter();
    list_overrides(sweep, index);
    cs_environment_leave(&callers);
    *overrides = sweep->overrides.items;
    *count = sweep->overrides.count;
    return sweep->variation_arena.failed ? cs_out_of_memory(error) : CS_OK;
}
