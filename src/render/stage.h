/* What one picture shows, in the camera's axes: x right, y up, z the depth. */
#ifndef CS_RENDER_STAGE_H
#define CS_RENDER_STAGE_H

#include "base/arena.h"
#include "scene/camera.h"
#include "scene/figure.h"

typedef struct {
    cs_vec3 position, normal;
    float health, burn;
} cs_stage_vertex;

typedef struct {
    cs_vec3 color; /* linear light */
    bool is_solid;
} cs_finish;

typedef struct {
    int corners[3];
    int finish;
} cs_stage_triangle;

/* An endless plane, with a checker along two axes. */
typedef struct {
    cs_vec3 point, normal, axes[2];
    cs_vec3 color;
} cs_stage_plane;

typedef struct {
    cs_arena *arena;
    const cs_figure *figures; /* of each collider */
    cs_camera camera;
    cs_vec3 up;            /* the world's */
    double focus_distance; /* to the camera's target, m */
    cs_vec3 background;
    cs_view view;
    CS_LIST(cs_stage_vertex) vertices;
    CS_LIST(cs_stage_triangle) triangles;
    CS_LIST(cs_finish) finishes;
    CS_LIST(cs_stage_plane) planes;
} cs_stage;

/* Empties the stage and sets it for a frame. False when out of memory. */
bool cs_stage_set(cs_stage *stage, const cs_description *scene, const cs_frame *frame);

/* For the files that put things on the stage. These take world coordinates and sRGB colours, and return an
 * index. On failure they do nothing, and the arena says so. */
int cs_stage_add_finish(cs_stage *stage, cs_vec3 color, bool is_solid);
int cs_stage_add_vertex(cs_stage *stage, cs_vec3 position, cs_vec3 normal);
void cs_stage_add_triangle(cs_stage *stage, int a, int b, int c, int finish);

/* Gives the vertices of the triangles from `first` on their mean normals. */
void cs_stage_smooth(cs_stage *stage, int first);

/* props.c */
void cs_stage_add_collider(cs_stage *stage, const cs_collider_def *collider, const cs_figure *figure,
                           double time);
void cs_stage_add_balls(cs_stage *stage, const cs_description *scene, const cs_frame *frame);

#endif
