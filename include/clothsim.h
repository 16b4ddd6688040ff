/* clothsim: a deterministic cloth simulator.
 *
 * Load a scene, create a world from it, then step the world and read its frames:
 *
 *     cs_scene_load("flag.json", NULL, 0, &scene, &error);
 *     cs_world_create(scene, cs_options_default(), &world, &error);
 *     while (!cs_world_finished(world) && cs_world_step(world, &error) == CS_OK) {
 *         use(cs_world_frame(world));
 *     }
 *
 * Units are SI, angles are degrees, axes are right-handed with Y up, and indices start at 0.
 * The library never prints or exits. A call that can fail returns a status and explains a failure in
 * *error, which may be NULL. Results do not depend on the caller's rounding mode or locale.
 * One object is for one thread at a time; different objects may be used at once. A step needs
 * 128 kB of stack.
 * Every destroy function accepts NULL. */
#ifndef CLOTHSIM_H
#define CLOTHSIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default) /* the library exports nothing else */

#define CS_VERSION "0.1.0"
/* Rises whenever a scene gives other bytes than it did before. */
#define CS_SOLVER_VERSION 7
/* The version of the files in a run's folder. */
#define CS_FORMAT_VERSION 1

typedef enum {
    CS_OK,
    CS_INVALID_INPUT, /* a scene, mesh, option or file that cannot be used */
    CS_OUT_OF_MEMORY,
    CS_DIVERGED, /* the simulation stopped being finite */
    CS_WRITE_FAILED,
    CS_DEVICE_FAILED, /* an OpenCL device, once it had been opened */
    CS_STOPPED        /* only from a recorder that was given to cs_recorder_watch() */
} cs_status;

/* The message is a line that names the place and the cause. A scene with several mistakes gives one each. */
typedef struct {
    char message[4096];
} cs_error;

/* ---- Scenes ---- */

typedef struct cs_scene cs_scene;

/* Reads and validates a scene file. Each override is "PATH=VALUE", such as "cloths.0.material.bend=1e-5",
 * and is applied before validation. Meshes are read later, by cs_world_create().
 * Release *out with cs_scene_destroy(); on failure it is NULL. */
cs_status cs_scene_load(const char *path, const char *const *overrides, int override_count, cs_scene **out,
                        cs_error *error);

/* The same, from JSON text. `path` is not opened: it names the scene in messages, and the files that
 * the scene cites are looked for beside it. */
cs_status cs_scene_parse(const char *text, const char *path, const char *const *overrides, int override_count,
                         cs_scene **out, cs_error *error);

/* The scene that `clothsim drape` runs: cloth 0 is the pattern, and its body stands on a floor. The body is
 * read at once. Paths, in the overrides too, count from the working directory. A recorder saves such a scene
 * in its folder as scene.json, and `folder` names it so in messages. Release *out with cs_scene_destroy(). */
cs_status cs_scene_for_draping(const char *pattern, const char *body, const char *folder,
                               const char *const *overrides, int override_count, cs_scene **out,
                               cs_error *error);

/* The number of the last frame. Frame 0 is the start. */
int cs_scene_frames(const cs_scene *scene);

void cs_scene_destroy(cs_scene *scene);

/* Every key of a scene with its unit, range and default, in Markdown. Release it with free(); NULL when out
 * of memory. */
char *cs_scene_reference(void);
/* The same as a JSON Schema. */
char *cs_scene_schema(void);

/* ---- Worlds ---- */

typedef struct cs_world cs_world;

typedef enum { CS_BACKEND_CPU, CS_BACKEND_OPENCL } cs_backend;

/* How a world is run. Begin with cs_options_default() and change what you need.
 * No option changes the results. */
typedef struct {
    int threads;      /* at most this many; 0 allows every core that the process may run on */
    const char *simd; /* a name from cs_simd_path(); NULL or "auto" takes the widest */
    cs_backend backend;
    int device; /* for OpenCL: an index of cs_opencl_device() */
} cs_options;

cs_options cs_options_default(void);

/* The SIMD paths that this processor can run, narrowest first; NULL past the last. */
const char *cs_simd_path(int index);

typedef struct {
    char name[256];
    const char *flaw; /* why it cannot match the CPU's results; NULL if no reason is known */
} cs_device_info;

/* The OpenCL devices, GPUs first. False past the last, or if there is no OpenCL library. */
bool cs_opencl_device(int index, cs_device_info *out);

/* What a cloth consists of at the start. */
typedef struct {
    const char *name;
    int first_vertex, vertices; /* unused and welded vertices included */
    int triangles;              /* degenerate ones included */
    int links;                  /* sticks or springs */
    int pinned;
    int pieces;
    int crossings;         /* pairs of triangles, of this cloth and any other; -1 without self-collision */
    bool closed;           /* every edge has exactly two triangles */
    double area, mass;     /* at rest: m^2, kg */
    double added_mass;     /* kg, put on the corners of slivers so that they do not set the substep */
    double spacing;        /* m: the median of the triangles' shortest edges */
    double bending_length; /* m: (bend / (density g))^(1/3), the size of fabric's folds; 0 if it has none */
} cs_cloth_info;

/* One row of metrics.csv; docs/files.md defines each figure. */
typedef struct {
    int vertices, triangles, links, pieces;
    double area, mass, volume;
    double center[3];
    double max_speed;
    double kinetic_energy, potential_energy, elastic_energy;
    double mean_strain, max_strain;
    int contacts, torn, burning;
    int crossings; /* -1 without self-collision */
    int substeps;
    uint64_t hash;
} cs_metrics;

/* Wall time in ms. */
typedef struct {
    double solve_ms; /* the whole step that led to this frame; the next three lines are its stages */
    double script_ms, substeps_ms, fold_ms;
    double topology_ms;                                          /* tearing and fire */
    double search_ms, proximity_ms, response_ms, certificate_ms; /* contact */
    double measure_ms;                                        /* filling in the frame, in cs_world_frame() */
    double upload_bytes, download_bytes, downloads, launches; /* on an OpenCL device, in that step */
} cs_timing;

/* A point that the scene's output.probes follows. */
typedef struct {
    bool is_ball;
    int owner, index; /* the cloth and its vertex, or the group and its ball */
    double position[3];
    float velocity[3], health;
} cs_probe;

/* The state of one of the scene's grab events. It is all zeros while the grab holds nothing. */
typedef struct {
    bool active;
    double position[3]; /* the middle of what it holds, m */
    double force[3];    /* on the cloth, the mean over the last step, N */
} cs_hand;

/* The world at one instant. Vertex i is input vertex i, cloth after cloth; those that tears and cuts have
 * made come after all of them. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the order is released */
    int number;
    double time; /* s */

    int cloth_count;
    const cs_cloth_info *cloths;

    int vertex_count;
    const double *positions; /* x y z of each vertex, m */
    const float *velocities; /* x y z, m/s */
    const float *strain;     /* of the vertex's most stretched edge */
    const float *health;     /* 1 when undamaged, falling to 0 */
    const float *burn;       /* 0 until it catches fire, 1 when it is gone */
    const int *source;       /* the input vertex that each one came from */
    const int *cloth;

    int triangle_count;
    const int *triangles; /* three vertices each, cloth after cloth */
    const int *face;      /* each triangle's number in frame 0 */

    int face_count; /* triangles in frame 0 */
    int uv_count;
    const float *uvs;    /* u v. Cuts and tears add more, and change face_uvs to cite them. */
    const int *face_uvs; /* three indices into uvs for each triangle of frame 0; -1 where it has none */

    int ball_count; /* group after group */
    const double *ball_positions;
    const float *ball_velocities, *ball_radii;
    const int *ball_group;

    int probe_count;
    const cs_probe *probes;

    int grab_count; /* in the order of the scene's events */
    const cs_hand *grabs;

    cs_metrics metrics;
    cs_timing timing;

    /* More columns of metrics.csv. They come last so that the members above keep their places. */
    int penetrations; /* triangles that cross a collider's surface, or lie inside a solid one */
    double seam_gap;  /* m: the widest between two points that a seam holds or is drawing together */
    double pressure;  /* Pa: the greatest in any closed cloth */
} cs_frame;

/* Reads the scene's meshes, and simulates any preroll up to frame 0. Keeps no pointer to scene.
 * Release *out with cs_world_destroy(); on failure it is NULL. */
cs_status cs_world_create(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error);

/* The same, but it stops before any preroll, so the first frame's number may be negative. */
cs_status cs_world_prepare(const cs_scene *scene, cs_options options, cs_world **out, cs_error *error);

/* Advances one frame; it may go on past the scene's last. After CS_DIVERGED, which names the frame and
 * a vertex, every further step fails in the same way. */
cs_status cs_world_step(cs_world *world, cs_error *error);

/* True once the scene's last frame has been reached, or it is at rest by its solver.stop_below. */
bool cs_world_finished(const cs_world *world);
bool cs_world_at_rest(const cs_world *world);

/* The current frame; after a failed step, the last one that was read. It is filled in by the first call after
 * a step, so frames that are not read cost nothing. It belongs to the world, and holds until the next step.
 */
const cs_frame *cs_world_frame(cs_world *world);

/* About how many bytes it takes to run and record the world, before any tears and contacts. */
size_t cs_world_memory(const cs_world *world);

/* One of the scene's colliders. The strings belong to the world. */
typedef struct {
    const char *name;        /* "" if it has none */
    const char *file;        /* as the scene gives it; NULL unless it is a mesh */
    int vertices, triangles; /* in that file, ignored ones included */
    bool solid;              /* it has an inside, from which cloth is brought out */
} cs_collider_info;

/* False past the last. */
bool cs_world_collider(const cs_world *world, int index, cs_collider_info *out);

/* An animation in a glTF file. The strings belong to the world. */
typedef struct {
    const char *name; /* "" if it has none */
    const char *file; /* the collider's animation.file, or else its own */
    double duration;  /* s, at a speed of 1 */
    bool playing;     /* it is the collider's animation.clip */
} cs_clip_info;

/* The clips that a collider's animation.clip can name, by their indices. False past the last. */
bool cs_world_clip(const cs_world *world, int collider, int index, cs_clip_info *out);

/* A grab is one of the scene's events, and an own grab is from cs_world_grab(). */
typedef enum { CS_FORCE_COLLIDER, CS_FORCE_PIN, CS_FORCE_GRAB, CS_FORCE_OWN_GRAB } cs_force_kind;

/* What cloth and balls exert on one thing, as the mean over the last frame: a row of forces.csv. */
typedef struct {
    cs_force_kind kind;
    int index; /* among the colliders, the pins of all the cloths or the events; or an own grab's number */
    const char *name; /* "" if it has none. It belongs to the world. */
    double force[3];  /* N */
    double torque[3]; /* N m, about the origin */
} cs_force;

/* Measures forces from the next step on, as a scene with "forces" among its output.formats does from the
 * start. That takes time, but changes no other result. */
void cs_world_measure_forces(cs_world *world);

/* Lists the colliders, the pins and the grabs in the scene's order, and then the own grabs that are holding.
 * False past the last, and so at index 0 unless forces are being measured. */
bool cs_world_force(const cs_world *world, int index, cs_force *out);

/* The warnings so far, oldest first; NULL past the last. They belong to the world. */
const char *cs_world_warning(const cs_world *world, int index);

/* Like cs_world_warning(), but a message for each metric that has left the bounds in the scene's `expect`. */
const char *cs_world_unmet(const cs_world *world, int index);

/* The reasons why the cloths that are a `pattern` are not worn in the current frame; NULL past the last, so
 * NULL at index 0 if they all are. A scene that moves a wearer or has events is judged once, as it starts.
 * docs/draping.md has the clauses. The messages belong to the world. */
const char *cs_world_misfit(cs_world *world, int index);

/* Copies the world's state into memory. Release *bytes with free(). */
cs_status cs_world_save(cs_world *world, void **bytes, size_t *size, cs_error *error);

/* Creates a world that goes on exactly as the saved one would have, on any machine and with any options. The
 * scene and its files must be unchanged, except for `frames`. Release *out with cs_world_destroy(). */
cs_status cs_world_restore(const cs_scene *scene, cs_options options, const void *bytes, size_t size,
                           cs_world **out, cs_error *error);

void cs_world_destroy(cs_world *world);

/* ---- Acting between frames ----
 *
 * These do what the scene's events do, from the next step on. Hitting nothing is not a failure. */

typedef struct {
    double origin[3], direction[3];
} cs_ray;

/* The camera's ray through a point of the picture, counted in pixels from its top left corner. A camera that
 * orbits or follows is where the current frame has it. */
cs_ray cs_world_pixel_ray(const cs_world *world, double x, double y);

/* Takes the vertices within `radius` of the ray, on the first layer hit, and holds them still with at most
 * `force` newtons, which may be INFINITY. *grab identifies the grab, or is -1 if the ray hit nothing. */
cs_status cs_world_grab(cs_world *world, cs_ray ray, double radius, double force, int *grab, cs_error *error);

/* During the next frame, moves the grabbed vertices at a constant speed until they are `move` metres from
 * where they were first grabbed. */
cs_status cs_world_move_grab(cs_world *world, int grab, const double move[3], cs_error *error);

cs_status cs_world_release_grab(cs_world *world, int grab, cs_error *error);

/* Sweeps a blade from `ray` to `to`; if that is NULL, punches out what the ray touches. */
cs_status cs_world_cut(cs_world *world, cs_ray ray, const cs_ray *to, double radius, bool *hit,
                       cs_error *error);

cs_status cs_world_ignite(cs_world *world, cs_ray ray, double radius, bool *hit, cs_error *error);

/* Ramps the number or vector at a path, such as "wind.0.velocity", to the `count` numbers in `value` over
 * `duration` seconds. The scene reference must mark it as live. */
cs_status cs_world_set(cs_world *world, const char *path, const double *value, int count, double duration,
                       cs_error *error);

/* ---- Guarding files ----
 *
 * Every call that writes obeys one rule: it replaces or removes only what clothsim wrote, and never loses an
 * input of the work in hand. Otherwise it returns CS_INVALID_INPUT, with the file's name, before it has
 * written anything. A guard lets a program name more inputs, check several outputs before it starts on the
 * first, or lift the rule. Wherever a guard is taken as const it may be NULL, which applies the rule as it
 * stands. */

typedef struct cs_guard cs_guard;

/* With `force`, any file that is in the way is replaced. Release *out with cs_guard_destroy(); on failure it
 * is NULL. */
cs_status cs_guard_create(bool force, cs_guard **out, cs_error *error);

/* Counts the scene's file, and those that it cites, among the inputs. Keeps no pointer to scene. */
cs_status cs_guard_add_scene(cs_guard *guard, const cs_scene *scene, cs_error *error);

/* Refuses if a new run of the scene in this folder would break the rule. Writes nothing. */
cs_status cs_guard_check_run(const cs_guard *guard, const cs_scene *scene, const char *folder,
                             cs_error *error);

/* Refuses if the run and its golden would be one folder, or if it `records` and the golden's folder holds a
 * run or someone else's files in its place. The scene is from cs_golden_load_scene(). Writes nothing. */
cs_status cs_guard_check_golden(const cs_guard *guard, const cs_scene *scene, const char *run,
                                const char *golden, bool records, cs_error *error);

/* For a file of the program's own, such as a report, that always begins with the text `opening`. Refuses an
 * input, and a file that is neither empty nor begins so. If `opening` is NULL, refuses any that exists. */
cs_status cs_guard_check_file(const cs_guard *guard, const char *path, const char *opening, cs_error *error);

/* Makes the same check, and writes the file whole or not at all. A device or a symbolic link is written
 * through. */
cs_status cs_guard_write_file(const cs_guard *guard, const char *path, const char *opening, const void *bytes,
                              size_t size, cs_error *error);

void cs_guard_destroy(cs_guard *guard);

/* ---- Writing a run's folder ---- */

typedef struct cs_recorder cs_recorder;

typedef enum {
    CS_RUN_RUNNING,
    CS_RUN_COMPLETE,
    CS_RUN_INTERRUPTED,
    CS_RUN_FAILED,
    CS_RUN_AT_REST
} cs_run_status;

/* Refuses a world whose `output` no recorder could write, such as a GLB that would pass 4 GiB. */
cs_status cs_recorder_check(const cs_world *world, cs_error *error);

/* Creates the folder, and removes what an earlier run wrote there with the pictures and report made of it. If
 * the scene reads that run's final.obj or last frame, a copy is kept in inputs/. The world must outlive the
 * recorder. Release *out with cs_recorder_destroy(); on failure it is NULL. */
cs_status cs_recorder_create(cs_world *world, const char *folder, cs_recorder **out, cs_error *error);

/* Like cs_world_prepare(), for a world that cs_recorder_resume() will be given. A `pattern` is not dressed
 * again, but starts as it did in the folder's checkpoint, which a later release would not reproduce. */
cs_status cs_world_prepare_to_resume(const cs_scene *scene, cs_options options, const char *folder,
                                     cs_world **out, cs_error *error);

/* Like cs_recorder_create(), but continues the run in the folder. The world must be fresh from
 * cs_world_prepare(), and is restored from the checkpoint; if there is none, the run starts again. If the run
 * has already finished, *out is NULL, and the world receives only that run's warnings, unmet expectations and
 * misfits. After a failure the world can only be destroyed. */
cs_status cs_recorder_resume(cs_world *world, const char *folder, cs_recorder **out, cs_error *error);

/* Either of those two, under a guard, to which it keeps no pointer. */
cs_status cs_recorder_open(cs_world *world, const cs_guard *guard, const char *folder, bool resumes,
                           cs_recorder **out, cs_error *error);

/* While it makes a picture, the recorder will call must_stop() often and from any of its threads. Once that
 * has returned true it must go on doing so. cs_recorder_write() then returns CS_STOPPED with nothing of the
 * frame written. Finish the run as CS_RUN_INTERRUPTED, and it will record that frame when it is resumed. */
void cs_recorder_watch(cs_recorder *recorder, bool (*must_stop)(void *context), void *context);

/* Records the world's current frame as the scene's `output` asks. Call it for every frame, from 0.
 * A failure leaves no partial file and no partial row. */
cs_status cs_recorder_write(cs_recorder *recorder, cs_error *error);

/* Writes final.obj and the whole-animation formats, or a checkpoint for a run that is interrupted, and says
 * in run.json how the run ended. */
cs_status cs_recorder_finish(cs_recorder *recorder, cs_run_status status, cs_error *error);

void cs_recorder_destroy(cs_recorder *recorder);

/* ---- Drawing a run again ---- */

typedef struct cs_replay cs_replay;

/* Opens a run that has PLY frames. Overrides may change its camera, render, colours and textures. With `fit`,
 * the camera moves along its line of sight to take in every frame. Release *out with cs_replay_destroy(). */
cs_status cs_replay_open(const char *folder, const char *const *overrides, int override_count, bool fit,
                         int threads, cs_replay **out, cs_error *error);

/* The first stored frame at or after `number`, as the files are numbered; -1 if there is none. */
int cs_replay_next(const cs_replay *replay, int number);

/* Checks at once that the frames from `first` to `last` may be written to the folder. If those are all of the
 * run's, removes the pictures that an earlier drawing left beyond or between them. Without this call, each
 * frame is checked as it is written. */
cs_status cs_replay_claim(cs_replay *replay, const cs_guard *guard, const char *folder, int first, int last,
                          cs_error *error);

/* Draws a frame into png/ within a folder, and into depth/ and mask/ if those are among the formats. */
cs_status cs_replay_write(cs_replay *replay, int number, const char *folder, cs_error *error);

void cs_replay_destroy(cs_replay *replay);

/* Writes one HTML page about a run, with its pictures and plots inside it. */
cs_status cs_report(const char *folder, const char *page, cs_error *error);
cs_status cs_report_guarded(const cs_guard *guard, const char *folder, const char *page, cs_error *error);

/* ---- Comparing results ---- */

/* Begin with cs_diff_options_default(), which is exact. */
typedef struct {
    double tolerance;    /* m; when 0 or more, only positions and faces count */
    int pixel_tolerance; /* when 0 or more, how far a channel of a pixel may differ, out of 255 */
} cs_diff_options;

cs_diff_options cs_diff_options_default(void);

typedef struct {
    bool same;
    int frame;              /* the first that differs; -1 if none does, or the files are not frames */
    int files;              /* pairs compared */
    char description[1024]; /* the first difference */
} cs_difference;

/* Compares two run folders, or two files of a kind that a run writes. A difference is not a failure:
 * the status is CS_OK whenever both sides could be read. */
cs_status cs_diff(const char *path_a, const char *path_b, cs_diff_options options, cs_difference *out,
                  cs_error *error);

/* As cs_scene_load(), but the scene writes what a golden needs, in place of its own formats. */
cs_status cs_golden_load_scene(const char *path, const char *const *overrides, int override_count,
                               cs_scene **out, cs_error *error);

/* Compares a run of such a scene with its golden. The description has a line for each finding, and the run's
 * folder gets difference.png. A golden that is missing or damaged differs. */
cs_status cs_golden_compare(const char *run, const char *golden, cs_difference *out, cs_error *error);

/* Stores the run in the folder `run` as the golden. An earlier golden is replaced whole or not at all. */
cs_status cs_golden_record(const char *run, const char *golden, cs_error *error);
cs_status cs_golden_record_guarded(const cs_guard *guard, const char *run, const char *golden,
                                   cs_error *error);

/* ---- Sweeps ---- */

typedef struct cs_sweep cs_sweep;

/* Release *out with cs_sweep_destroy(); on failure it is NULL. */
cs_status cs_sweep_load(const char *path, cs_sweep **out, cs_error *error);

int cs_sweep_count(const cs_sweep *sweep);

/* The path of the scene that it varies. */
const char *cs_sweep_scene(const cs_sweep *sweep);

/* Gives the overrides that turn that scene into variation `index`. They are valid until the next call that is
 * given the sweep. */
cs_status cs_sweep_variation(cs_sweep *sweep, int index, const char *const **overrides, int *count,
                             cs_error *error);

/* Gives the sweep a guard, and the overrides that the program applies before each variation's own. Both must
 * outlive the sweep. Only after this call can it tell results of other values from present ones. */
void cs_sweep_configure(cs_sweep *sweep, const cs_guard *guard, const char *const *overrides,
                        int override_count);

/* Refuses if someone else's files are in the way of sweep.csv, or of every step-th variation from `first`.
 * Writes nothing. */
cs_status cs_sweep_check(cs_sweep *sweep, const char *folder, int first, int step, cs_error *error);

/* Whether the variation's folder holds a run of other values or files, which cannot be resumed. */
cs_status cs_sweep_is_stale(cs_sweep *sweep, const char *folder, int index, bool *out, cs_error *error);

/* Records why a variation failed, for sweep.csv. A NULL `failure` records that it did not fail. */
cs_status cs_sweep_note(const char *folder, int index, const cs_error *failure, cs_error *error);

/* The same under the sweep's guard. The note lapses when the variation's values change. */
cs_status cs_sweep_note_guarded(cs_sweep *sweep, const char *folder, int index, const cs_error *failure,
                                cs_error *error);

/* Writes the folder's sweep.csv, from whichever variations are in it by now. */
cs_status cs_sweep_summarise(cs_sweep *sweep, const char *folder, cs_error *error);

void cs_sweep_destroy(cs_sweep *sweep);

/* ---- Swatches ---- */

typedef struct cs_swatch cs_swatch;

/* Takes a material through a textile laboratory's tests, by simulating them, which takes a few seconds.
 * `material` is a preset's name, a material in JSON, or the path of a file that holds one or is U3M.
 * Release *out with cs_swatch_destroy(); on failure it is NULL. */
cs_status cs_swatch_create(const char *material, cs_options options, cs_swatch **out, cs_error *error);

/* The results as JSON, whose keys docs/swatches.md gives, and as a few lines for people. Both belong to the
 * swatch. */
const char *cs_swatch_json(const cs_swatch *swatch);
const char *cs_swatch_summary(const cs_swatch *swatch);

/* Refuses if someone else's file is in the way of a swatch's page in this folder. Writes nothing. */
cs_status cs_guard_check_swatch(const cs_guard *guard, const char *folder, cs_error *error);

/* Creates the folder, and writes swatch.html in it: one page with the curves, the drape and the figures. */
cs_status cs_swatch_write(const cs_swatch *swatch, const cs_guard *guard, const char *folder,
                          cs_error *error);

void cs_swatch_destroy(cs_swatch *swatch);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
