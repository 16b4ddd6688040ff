/* What a scene says, with every default filled in. Each member is described once, in fields.c.
 *
 * An optional object that is absent is NULL, as is absent text. An absent number or vector is NaN.
 * Every item of a list begins with its name. */
#ifndef CS_SCENE_DESCRIPTION_H
#define CS_SCENE_DESCRIPTION_H

#include "base/vector.h"

#define CS_LIST(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }

enum { CS_SCENE_VERSION = 1, CS_AUTO = 0, CS_MAX_SUBSTEPS = 1000000 };

static inline bool cs_is_given(double value) {
    return !isnan(value);
}

typedef struct {
    cs_vec3 scale, rotate, translate;
} cs_transform_def;

/* ---- Motions ---- */

typedef enum { CS_EASE_LINEAR, CS_EASE_SMOOTH } cs_ease;

typedef struct {
    const char *name;
    double time;
    cs_vec3 translate, rotate;
    int ease; /* -1 follows the motion's */
} cs_key_def;

typedef struct {
    const char *name;
    cs_vec3 axis;
    double amplitude, frequency, phase;
} cs_swing_def;

typedef struct {
    cs_vec3 axis;
    double rate;
} cs_spin_def;

typedef struct {
    cs_vec3 pivot;
    CS_LIST(cs_key_def) keys;
    int ease;
    CS_LIST(cs_swing_def) swing;
    cs_spin_def *spin;
} cs_motion_def;

/* ---- Cloth ---- */

typedef enum {
    CS_SELECT_ALL,
    CS_SELECT_VERTICES,
    CS_SELECT_BOX,
    CS_SELECT_SPHERE,
    CS_SELECT_GROUP,
    CS_SELECT_FILE,
    CS_SELECT_SIDE
} cs_selection_kind;

typedef enum { CS_SIDE_TOP, CS_SIDE_BOTTOM, CS_SIDE_LEFT, CS_SIDE_RIGHT } cs_side;

typedef struct {
    cs_vec3 center;
    double radius;
} cs_sphere_def;

typedef struct {
    int kind;
    CS_LIST(int) vertices;
    cs_box box;
    cs_sphere_def sphere;
    const char *group, *file;
    int side, depth;
    int count; /* -1 takes the whole side */
} cs_selection_def;

typedef struct {
    const char *name;
    cs_selection_def select;
    cs_motion_def *motion;
} cs_pin_def;

typedef enum { CS_PLANE_XY, CS_PLANE_XZ } cs_grid_plane;

typedef struct {
    double size[2];
    int resolution[2];
    int plane;
} cs_grid_def;

typedef struct {
    const char *file;
    double weld;
    cs_vec3 grain; /* zero follows the UVs */
} cs_mesh_def;

typedef struct {
    int preset;
    double density, stretch[2], shear, bend, damping, thickness, friction, drag;
    cs_vec3 color;
} cs_material_def;

typedef enum { CS_WEAVE_PLAIN, CS_WEAVE_TRIANGLES, CS_WEAVE_CROSSED, CS_WEAVE_INTERWOVEN } cs_weave;

typedef struct {
    int weave;
    double stiffness, bending;
    bool tethers;
} cs_sticks_def;

typedef enum { CS_SHAPE_GRID, CS_SHAPE_MESH } cs_shape;

typedef struct {
    const char *name;
    int shape;
    cs_grid_def grid;
    cs_mesh_def mesh;
    cs_transform_def transform;
    bool flat;
    cs_vec3 velocity;
    cs_material_def material;
    cs_sticks_def *sticks;
    CS_LIST(cs_pin_def) pins;
} cs_cloth_def;

/* ---- Surroundings ---- */

typedef enum {
    CS_COLLIDER_PLANE,
    CS_COLLIDER_SPHERE,
    CS_COLLIDER_CAPSULE,
    CS_COLLIDER_BOX,
    CS_COLLIDER_PYRAMID
} cs_collider_type;

typedef struct {
    const char *name;
    int type;
    cs_vec3 point, normal;
    cs_vec3 center, from, to;
    double radius;
    cs_vec3 size, rotate;
    cs_vec3 apex;
    CS_LIST(cs_vec3) base;
    double friction;
    cs_motion_def *motion;
    cs_vec3 color;
    bool visible;
} cs_collider_def;

typedef enum { CS_WIND_UNIFORM } cs_wind_type;

typedef struct {
    const char *name;
    int type;
    cs_vec3 velocity;
} cs_wind_def;

typedef struct {
    double density;
} cs_air_def;

/* ---- The run ---- */

typedef struct {
    int substeps; /* or CS_AUTO */
    int iterations;
    double damping;
    bool self_collision;
} cs_solver_def;

typedef struct {
    cs_vec3 position, target, up;
    double fov;
} cs_camera_def;

typedef struct {
    int size[2];
    int samples;
    cs_vec3 background;
} cs_render_def;

typedef enum { CS_FORMAT_OBJ, CS_FORMAT_PLY, CS_FORMAT_PNG, CS_FORMAT_COUNT } cs_format;

typedef struct {
    unsigned formats; /* bit f is format f */
    int every;
} cs_output_def;

typedef struct {
    int version, frames;
    double fps;
    cs_vec3 gravity;
    cs_air_def air;
    cs_solver_def solver;
    CS_LIST(cs_cloth_def) cloths;
    CS_LIST(cs_collider_def) colliders;
    CS_LIST(cs_wind_def) wind;
    cs_camera_def camera;
    cs_render_def render;
    cs_output_def output;
} cs_description;

#endif
