/* The scene's events, and the numbers that they are changing. */
#ifndef CS_SIM_TIMELINE_H
#define CS_SIM_TIMELINE_H

#include "scene/setting.h"
#include "sim/surface.h"

typedef struct {
    const cs_event_def *def;
    int index;        /* in the scene */
    int cloth;        /* or CS_ANY_CLOTH */
    cs_indices nodes; /* that it selects, at the start */
} cs_event;

/* One number on its way. */
typedef struct {
    cs_setting setting;
    int part; /* of the setting */
    double from, began, duration;
} cs_ramp;

typedef struct {
    CS_LIST(cs_event) events; /* by time, then by index */
    int next;
    CS_LIST(cs_ramp) ramps;
    bool has_used_camera;
    double calm_since; /* s: see solver.stop_below */
    bool is_at_rest;
} cs_timeline;

/* Forgives the last digits of a time that was typed. NaN is never due. */
static inline bool cs_is_due(double time, double now) {
    return time <= now + 1e-9;
}

/* ---- timeline.c ---- */

/* Sorts the events, and finds what they select. */
cs_status cs_timeline_start(cs_world *world, cs_error *error);

/* Whether some event can cut or burn a cloth, or turn on its bending links. */
bool cs_timeline_divides(const cs_world *world, int cloth);
bool cs_timeline_sets(const cs_world *world, const double *number);

/* Begins what is due, and gives each ramp its value for a tick of this length. */
void cs_timeline_advance(cs_world *world, double seconds);

void cs_timeline_start_ramp(cs_world *world, const cs_setting *setting, double duration);

/* Whether any number changes before `until`. */
bool cs_timeline_changes_numbers(const cs_world *world, double until);

/* Calls `visit` with the scene as each change before `until` will leave it, and then puts it back. */
typedef void cs_visitor(cs_world *world, void *context);
void cs_timeline_preview(cs_world *world, double until, cs_visitor *visit, void *context);

void cs_timeline_warn_of_miss(cs_world *world, int event);

/* ---- events.c ---- */

void cs_event_begin(cs_world *world, const cs_event *event);

/* How long a grab carries what it holds, s. */
double cs_grab_duration(const cs_event_def *grab);

/* ---- resting.c ---- */

/* After a frame: notes whether the run has come to rest. */
void cs_watch_for_rest(cs_world *world);

#endif
