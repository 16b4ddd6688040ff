/* The world's parts, and the stages that build and step them. Each stage's comment names its file. */
#ifndef CS_SIM_WORLD_H
#define CS_SIM_WORLD_H

#include "backend/cpu.h"
#include "scene/solid.h"
#include "sim/selection.h"
#include "sim/stiffness.h"

/* No tick is longer, and with `auto` no substep. It bounds the error in time, however soft the cloth. */
#define CS_TICK_SECONDS (1.0 / 1200)

/* A frame is a whole number of ticks, and a tick of substeps. Scripts act, and topology changes, between
 * ticks. */
typedef struct {
    int frame;
    int substeps, ticks; /* in a frame */
    double h;            /* the substep, s */
} cs_clock;

/* What was found out about a cloth at the start. */
typedef struct {
    double sliver_limit;
    cs_vibration vibration;
    double stick_load; /* 1/m: a hanging stick's strain is this times g h^2 */
} cs_cloth_limits;

typedef struct {
    const cs_motion_def *motion;
    cs_selection held;
} cs_pin;

/* The arrays behind the frame, and what measuring it needs. */
typedef struct {
    cs_frame frame;
    cs_cloth_info *cloths;
    cs_vec3 *positions;
    float *velocities, *strain, *health, *burn;
    int *source, *face;
    uint8_t *hashed;
} cs_snapshot;

struct cs_world {
    cs_arena arena;
    cs_scene *scene; /* a copy of its own */
    cs_description *def;
    cs_options options; /* without `simd`, which is the caller's text */
    cs_warnings warnings;

    cs_surface surface;
    cs_cloth_limits *limits;
    CS_LIST(cs_pin) pins;
    cs_solid *solids; /* of each collider */

    cs_state state;
    cs_cpu cpu;
    cs_clock clock;

    cs_timing timing;
    cs_snapshot snapshot;
    cs_status status; /* CS_OK, or how a step failed */
    cs_error failure;
};

/* assemble.c: from the scene to a state that is ready to step. */
cs_status cs_world_assemble(cs_world *world, cs_options options, cs_error *error);

/* pins.c */
cs_status cs_pins_select(cs_world *world, cs_error *error);
void cs_pins_hold(cs_world *world);
/* Gives moving pins the step that takes them to where they should be at `time`, in the tick's substeps. */
void cs_pins_aim(cs_world *world, double time);

/* sticks.c. The first is false when out of memory. */
bool cs_sticks_prepare(cs_world *world);
void cs_sticks_set_stiffness(cs_world *world, const cs_cloth *cloth);

/* obstacles.c: fills in the tick's obstacles for `substeps` substeps from `time` on. */
void cs_obstacles_pose(cs_world *world, double time, int substeps);

/* clock.c: chooses the substep, and sets every constant that depends on it. */
cs_status cs_clock_plan(cs_world *world, cs_error *error);
/* The omega^2 that needs no more substeps than CS_TICK_SECONDS gives anyway. */
double cs_clock_slow_enough(const cs_material_def *material);

/* snapshot.c. The first is false when out of memory. */
bool cs_snapshot_create(cs_world *world);
void cs_snapshot_take(cs_world *world);

/* metrics.c: those that change from frame to frame. The snapshot has its positions and velocities. */
void cs_metrics_measure(cs_world *world);

/* framing.c: fills in what the scene leaves out of its camera. */
void cs_camera_frame_scene(cs_world *world);

static inline double cs_frame_time(const cs_world *world, int frame) {
    return frame / world->def->fps;
}

#endif
