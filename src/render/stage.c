#include "render/stage.h"

#include "render/color.h"

int cs_stage_add_finish(cs_stage *stage, cs_vec3 color, bool is_solid) {
    if (cs_reserve(stage->arena, stage->finishes.items, stage->finishes.count + 1)) {
        stage->finishes.items[stage->finishes.count++] = (cs_finish){cs_color_to_linear(color), is_solid};
    }
    return stage->finishes.count - 1;
}

int cs_stage_add_vertex(cs_stage *stage, cs_vec3 position, cs_vec3 normal) {
    if (cs_reserve(stage->arena, stage->vertices.items, stage->vertices.count + 1)) {
        stage->vertices.items[stage->vertices.count++] = (cs_stage_vertex){
            cs_camera_view(&stage->camera, position), cs_camera_turn(&stage->camera, normal), 1, 0};
    }
    return stage->vertices.count - 1;
}

void cs_stage_add_triangle(cs_stage *stage, int a, int b, int c, int finish) {
    if (cs_reserve(stage->arena, stage->triangles.items, stage->triangles.count + 1)) {
        stage->triangles.items[stage->triangles.count++] = (cs_stage_triangle){{a, b, c}, finish};
    }
}

/* A face's normal is turned to agree with what a vertex has so far, so the mesh's winding does not matter. */
void cs_stage_smooth(cs_stage *stage, int first) {
    cs_stage_vertex *vertices = stage->vertices.items;
    for (int t = first; t < stage->triangles.count && !stage->arena->failed; t++) {
        const int *c = stage->triangles.items[t].corners;
        const cs_vec3 normal =
            cs_area_normal(vertices[c[0]].position, vertices[c[1]].position, vertices[c[2]].position);
        for (int k = 0; k < 3; k++) {
            cs_vec3 *sum = &vertices[c[k]].normal;
            *sum = cs_add_scaled(*sum, normal, cs_dot(*sum, normal) < 0 ? -1 : 1);
        }
    }
    for (int v = 0; v < stage->vertices.count; v++) {
        vertices[v].normal = cs_normalize(vertices[v].normal);
    }
}

/* Positions are rounded to floats, so that a picture depends only on what a PLY frame stores. */
static void add_cloth(cs_stage *stage, const cs_description *scene, const cs_frame *frame) {
    for (int c = 0; c < scene->cloths.count; c++) {
        cs_stage_add_finish(stage, scene->cloths.items[c].material.color, false);
    }
    for (int v = 0; v < frame->vertex_count; v++) {
        const double *p = &frame->positions[3 * v];
        cs_stage_add_vertex(stage, (cs_vec3){(float)p[0], (float)p[1], (float)p[2]}, (cs_vec3){0, 0, 0});
    }
    for (int t = 0; t < frame->triangle_count; t++) {
        const int *c = &frame->triangles[3 * t];
        cs_stage_add_triangle(stage, c[0], c[1], c[2], frame->cloth[c[0]]);
    }
    if (!stage->arena->failed) {
        for (int v = 0; v < frame->vertex_count; v++) {
            stage->vertices.items[v].health = frame->health[v];
            stage->vertices.items[v].burn = frame->burn[v];
        }
        cs_stage_smooth(stage, 0);
    }
}

bool cs_stage_set(cs_stage *stage, const cs_description *scene, const cs_frame *frame) {
    stage->camera = cs_camera_of(&scene->camera, scene->render.size);
    stage->up = cs_camera_turn(&stage->camera, cs_normalize(scene->camera.up));
    stage->view = (cs_view)scene->render.view;
    stage->focus_distance = cs_distance(scene->camera.position, scene->camera.target);
    stage->background = cs_color_to_linear(scene->render.background);
    stage->vertices.count = stage->triangles.count = stage->finishes.count = stage->planes.count = 0;
    add_cloth(stage, scene, frame);
    cs_stage_add_balls(stage, scene, frame);
    for (int i = 0; i < scene->colliders.count; i++) {
        if (scene->colliders.items[i].visible) {
            cs_stage_add_collider(stage, &scene->colliders.items[i], &stage->figures[i], frame->time);
        }
    }
    return !stage->arena->failed;
}
