#include "sim/selection.h"
#include "sim/world.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_events(const void *first, const void *second) {
    const cs_event *a = first, *b = second;
    return a->def->time != b->def->time ? (a->def->time > b->def->time) - (a->def->time < b->def->time)
                                        : a->index - b->index;
}

static cs_status select_nodes(cs_world *world, cs_event *event, cs_error *error) {
    char place[sizeof(cs_error) / 2];
    snprintf(place, sizeof place, "%s: events[%d].select", world->scene->path, event->index);
    event->cloth = cs_max_int(event->cloth, 0);
    cs_arena scratch = {0};
    cs_selection chosen;
    const cs_status status =
        cs_select(&scratch, world->scene, &world->surface, &world->surface.cloths[event->cloth],
                  event->def->select, place, &chosen, error);
    for (int i = 0; status == CS_OK && i < chosen.count; i++) {
        cs_append(&world->arena, event->nodes, chosen.items[i].node);
    }
    cs_arena_release(&scratch);
    return status;
}

cs_status cs_timeline_start(cs_world *world, cs_error *error) {
    cs_timeline *timeline = &world->timeline;
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    for (int i = 0; i < world->def->events.count && cs_mistakes_have_room(&found); i++) {
        cs_event event = {.def = &world->def->events.items[i], .index = i, .cloth = CS_ANY_CLOTH};
        if (event.def->cloth) {
            CS_TRY(cs_list_find(world->def->cloths, event.def->cloth, &event.cloth, error));
        }
        if (event.def->select) {
            cs_mistakes_note(&found, select_nodes(world, &event, &cause), &cause);
        }
        cs_append(&world->arena, timeline->events, event);
    }
    if (timeline->events.count > 0) {
        qsort(timeline->events.items, (size_t)timeline->events.count, sizeof(cs_event), compare_events);
    }
    return world->arena.failed ? cs_out_of_memory(error) : found.status;
}

bool cs_timeline_divides(const cs_world *world, int cloth) {
    for (int i = 0; i < world->timeline.events.count; i++) {
        const cs_event *event = &world->timeline.events.items[i];
        if ((event->def->type == CS_EVENT_CUT || event->def->type == CS_EVENT_IGNITE) &&
            (event->cloth == CS_ANY_CLOTH || event->cloth == cloth)) {
            return true;
        }
    }
    return false;
}

/* The scene's check has found every path and value valid. */
static bool find_setting(const cs_world *world, const cs_event_def *event, cs_setting *out) {
    return event->type == CS_EVENT_SET &&
           cs_setting_find(world->def, event->path, event->value, out, NULL) == CS_OK;
}

bool cs_timeline_sets(const cs_world *world, const double *number) {
    cs_setting setting;
    for (int i = 0; i < world->def->events.count; i++) {
        if (find_setting(world, &world->def->events.items[i], &setting) && setting.first == number) {
            return true;
        }
    }
    return false;
}

static const void *number_of(const cs_ramp *ramp) {
    return (const double *)ramp->setting.first + ramp->part;
}

/* A new ramp takes a number over from an earlier one. */
void cs_timeline_start_ramp(cs_world *world, const cs_setting *setting, double duration) {
    cs_timeline *timeline = &world->timeline;
    for (int part = 0; part < setting->count; part++) {
        const cs_ramp ramp = {*setting, part, cs_setting_read(setting, part), world->clock.now, duration};
        int kept = 0;
        for (int i = 0; i < timeline->ramps.count; i++) {
            timeline->ramps.items[kept] = timeline->ramps.items[i];
            kept += number_of(&timeline->ramps.items[i]) != number_of(&ramp);
        }
        timeline->ramps.count = kept;
        cs_append(&world->arena, timeline->ramps, ramp);
        if (duration == 0) {
            cs_setting_write(setting, part, setting->to[part], world->clock.now);
        }
    }
}

static bool has_arrived(const cs_ramp *ramp, double time) {
    return time >= ramp->began + ramp->duration;
}

static double value_at(const cs_ramp *ramp, double time) {
    const double to = ramp->setting.to[ramp->part];
    return has_arrived(ramp, time)
               ? to
               : ramp->from + (to - ramp->from) * cs_max(time - ramp->began, 0) / ramp->duration;
}

void cs_timeline_advance(cs_world *world, double seconds) {
    cs_timeline *timeline = &world->timeline;
    const double now = world->clock.now;
    while (timeline->next < timeline->events.count &&
           cs_is_due(timeline->events.items[timeline->next].def->time, now)) {
        cs_event_begin(world, &timeline->events.items[timeline->next++]);
    }
    int kept = 0;
    for (int i = 0; i < timeline->ramps.count; i++) {
        const cs_ramp ramp = timeline->ramps.items[i];
        cs_setting_write(&ramp.setting, ramp.part, value_at(&ramp, now + seconds / 2), now);
        world->clock.needs_tuning = world->clock.needs_plan = true;
        timeline->ramps.items[kept] = ramp;
        kept += !has_arrived(&ramp, now + seconds / 2);
    }
    timeline->ramps.count = kept;
}

bool cs_timeline_changes_numbers(const cs_world *world, double until) {
    const cs_timeline *timeline = &world->timeline;
    bool changes = timeline->ramps.count > 0;
    for (int i = timeline->next; i < timeline->events.count && timeline->events.items[i].def->time < until;
         i++) {
        changes = changes || timeline->events.items[i].def->type == CS_EVENT_SET;
    }
    return changes;
}

/* Written as if at time 0, which leaves the phase of a swing alone. */
static void try_out(cs_ramp ramp, double until, cs_arena *scratch, cs_ramp **undoing, int *count) {
    if (cs_reserve(scratch, *undoing, *count + 1)) {
        const double value = value_at(&ramp, until);
        ramp.from = cs_setting_read(&ramp.setting, ramp.part);
        (*undoing)[(*count)++] = ramp;
        cs_setting_write(&ramp.setting, ramp.part, value, 0);
    }
}

void cs_timeline_preview(cs_world *world, double until, cs_visitor *visit, void *context) {
    const cs_timeline *timeline = &world->timeline;
    cs_arena scratch = {0};
    cs_ramp *undoing = NULL;
    int count = 0;
    for (int i = 0; i < timeline->ramps.count; i++) {
        try_out(timeline->ramps.items[i], until, &scratch, &undoing, &count);
        visit(world, context);
    }
    for (int i = timeline->next;
         i < timeline->events.count && !cs_is_due(until, timeline->events.items[i].def->time); i++) {
        const cs_event_def *event = timeline->events.items[i].def;
        cs_setting setting;
        for (int part = 0; find_setting(world, event, &setting) && part < setting.count; part++) {
            const double began = cs_max(event->time, world->clock.now);
            try_out((cs_ramp){setting, part, cs_setting_read(&setting, part), began, event->duration}, until,
                    &scratch, &undoing, &count);
            visit(world, context);
        }
    }
    while (count-- > 0) {
        cs_setting_write(&undoing[count].setting, undoing[count].part, undoing[count].from, 0);
    }
    world->arena.failed |= scratch.failed;
    cs_arena_release(&scratch);
}

void cs_timeline_warn_of_miss(cs_world *world, int event) {
    static const char *const misses[] = {[CS_EVENT_GRAB] = "the grab hits nothing",
                                         [CS_EVENT_CUT] = "the cut hits nothing that it can part",
                                         [CS_EVENT_IGNITE] = "the flame hits nothing"};
    const cs_event_def *def = &world->def->events.items[event];
    cs_warn(&world->warnings, "%s: events[%d]: at %g s %s", world->scene->path, event, def->time,
            misses[def->type]);
}
