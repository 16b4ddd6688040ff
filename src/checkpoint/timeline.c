#include "checkpoint/timeline.h"

#include <string.h>

/* A ramp, with its number as a row of the table of live numbers. */
typedef struct {
    int number;
    double from, to, began, duration;
} ramp_row;

typedef struct {
    cs_strings paths;
    CS_LIST(double) values;
    CS_LIST(ramp_row) ramps;
} live_tables;

static void store_tables(cs_store *store, live_tables *t) {
    cs_store_strings(store, "live.path", &t->paths);
    cs_store_length(store, "live.value", &store->scratch, t->values);
    cs_store_items(store, "live.value", t->values.items, t->values.count);
    cs_store_expect(store, "live.value", t->values.count == t->paths.count);
    cs_store_length(store, "ramp.number", &store->scratch, t->ramps);
    cs_store_members(store, "ramp.number", t->ramps.items, t->ramps.count, number);
    cs_store_members(store, "ramp.from", t->ramps.items, t->ramps.count, from);
    cs_store_members(store, "ramp.to", t->ramps.items, t->ramps.count, to);
    cs_store_members(store, "ramp.began", t->ramps.items, t->ramps.count, began);
    cs_store_members(store, "ramp.duration", t->ramps.items, t->ramps.count, duration);
}

static void write_live_numbers(cs_store *store, cs_live_numbers numbers, const cs_timeline *timeline) {
    live_tables t = {0};
    for (int i = 0; i < numbers.count; i++) {
        cs_append(&store->scratch, t.paths, numbers.items[i].path);
        cs_append(&store->scratch, t.values, cs_setting_read(&numbers.items[i].setting, 0));
    }
    for (const cs_ramp *ramp = timeline->ramps.items; ramp < timeline->ramps.items + timeline->ramps.count;
         ramp++) {
        int number = 0;
        while (number < numbers.count &&
               numbers.items[number].setting.first != cs_setting_address(&ramp->setting, ramp->part)) {
            number++;
        }
        cs_append(&store->scratch, t.ramps,
                  (ramp_row){number, ramp->from, ramp->setting.to[ramp->part], ramp->began, ramp->duration});
    }
    store_tables(store, &t);
}

/* The search starts where the last ended, since releases mostly list their numbers in one order. */
static const cs_setting *find_number(cs_live_numbers numbers, const char *path, int *next) {
    for (int tried = 0; tried < numbers.count; tried++) {
        const cs_live_number *number = &numbers.items[*next];
        *next = (*next + 1) % numbers.count;
        if (strcmp(number->path, path) == 0) {
            return &number->setting;
        }
    }
    return NULL;
}

static bool can_hold(const cs_setting *setting, double value) {
    return setting && isfinite(value) &&
           (setting->field->type != CS_FIELD_INTEGER ||
            (value >= setting->field->low && value <= setting->field->high));
}

/* A number that an earlier release had one of may now have a part for each yarn. Returns how many it found.
 */
static int find_parts(cs_arena *scratch, cs_live_numbers numbers, const char *path, int *next,
                      const cs_setting *parts[2]) {
    if ((parts[0] = find_number(numbers, path, next))) {
        return 1;
    }
    for (int i = 0; i < 2; i++) {
        const char *own = cs_arena_format(scratch, "%s.%d", path, i);
        parts[i] = own ? find_number(numbers, own, next) : NULL;
    }
    return parts[0] && parts[1] && parts[0]->field->flags & CS_WAS_ONE ? 2 : 0;
}

/* Numbers are written as if at time 0, which leaves the phase of a swing alone. */
static void read_live_numbers(cs_store *store, cs_live_numbers numbers, cs_timeline *timeline) {
    live_tables t = {0};
    const cs_setting *parts[2];
    int next = 0;
    store_tables(store, &t);
    for (int i = 0; i < t.paths.count && cs_store_is_sound(store); i++) {
        int count = find_parts(&store->scratch, numbers, t.paths.items[i], &next, parts);
        count = cs_store_expect(store, "live.path", count > 0 && can_hold(parts[0], t.values.items[i]))
                    ? count
                    : 0;
        for (int part = 0; part < count; part++) {
            cs_setting_write(parts[part], 0, t.values.items[i], 0);
        }
    }
    for (int i = 0; i < t.ramps.count && cs_store_is_sound(store); i++) {
        const ramp_row row = t.ramps.items[i];
        int count = row.number >= 0 && row.number < t.paths.count
                        ? find_parts(&store->scratch, numbers, t.paths.items[row.number], &next, parts)
                        : 0;
        count = cs_store_expect(store, "ramp.number",
                                count > 0 && can_hold(parts[0], row.from) && can_hold(parts[0], row.to) &&
                                    isfinite(row.began) && isfinite(row.duration) && row.duration >= 0)
                    ? count
                    : 0;
        for (int part = 0; part < count; part++) {
            cs_ramp ramp = {*parts[part], 0, row.from, row.began, row.duration};
            ramp.setting.to[0] = row.to;
            cs_append(timeline->arena, timeline->ramps, ramp);
        }
    }
}

static void store_follower(cs_store *store, cs_timeline *timeline) {
    cs_follower *follower = &timeline->follower;
    cs_store_value(store, "camera.travel", timeline->scene->camera.travel);
    cs_store_length(store, "camera.track", timeline->arena, follower->track);
    cs_store_items(store, "camera.track", follower->track.items, follower->track.count);
    cs_store_value(store, "camera.subject_start", follower->start.centre);
    cs_store_value(store, "camera.leash", follower->start.leash);
    cs_store_value(store, "camera.subject_seen", follower->seen);
    cs_store_value(store, "camera.subject_smoothed", follower->smoothed);
    cs_store_value(store, "camera.subject_velocity", follower->velocity);
}

static void store_camera(cs_store *store, cs_timeline *timeline) {
    cs_camera_def *camera = &timeline->scene->camera;
    cs_store_value(store, "camera.has_been_used", timeline->has_used_camera);
    cs_store_value(store, "camera.position", camera->position);
    cs_store_value(store, "camera.target", camera->target);
    cs_store_value(store, "camera.up", camera->up);
    cs_store_value(store, "camera.fov", camera->fov);
    cs_store_value(store, "camera.orbit", camera->orbit);
    if (camera->follow) {
        store_follower(store, timeline);
    }
}

void cs_store_timeline(cs_store *store, const cs_model *model, cs_timeline *timeline, cs_wind_phases *winds) {
    const cs_live_numbers numbers = cs_list_live_numbers(&store->scratch, timeline->scene);
    if (cs_is_reading(store)) {
        read_live_numbers(store, numbers, timeline);
    } else {
        write_live_numbers(store, numbers, timeline);
    }
    cs_store_value(store, "events_begun", timeline->next_event);
    cs_store_expect(store, "events_begun",
                    timeline->next_event >= 0 && timeline->next_event <= model->events.count);
    /* A run that began before yarns could buckle goes on without, or its cloth would slump in mid-shot. */
    bool *buckling = &timeline->scene->solver.buckling;
    *buckling =
        cs_store_value(store, "solver.buckling", *buckling) ? *buckling : !cs_is_reading(store) && *buckling;
    store_camera(store, timeline);
    cs_store_rows(store, "wind.eddy_phases", (cs_rows){"f8", sizeof winds->eddies, sizeof *winds, winds},
                  model->def->wind.count);
    cs_store_members(store, "wind.ripple_phase", winds, model->def->wind.count, ripple);
}
