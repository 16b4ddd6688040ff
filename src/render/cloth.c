/* Cloth as things to draw: a surface, or dots or lines. */
#include "base/random.h"
#include "render/stage.h"

#include <string.h>

enum { CELL_COLORS = 61 };

static double hashed_fraction(int number, int stream) {
    cs_random random = cs_random_start(number, stream);
    return cs_random_fraction(&random);
}

static void add_finishes(cs_stage *stage) {
    const cs_description *scene = stage->studio.scene;
    for (int c = 0; c < scene->cloths.count; c++) {
        cs_stage_add_finish(stage, scene->cloths.items[c].material.color, c);
        if (!stage->arena->failed && stage->mipmaps[c].level_count > 0 && stage->view == CS_VIEW_SHADED) {
            stage->finishes.items[c].texture = &stage->mipmaps[c];
        }
    }
    for (int i = 0; stage->view == CS_VIEW_CELLS && i < CELL_COLORS * scene->cloths.count; i++) {
        const cs_vec3 tint = {hashed_fraction(i, 1), hashed_fraction(i, 2), hashed_fraction(i, 3)};
        cs_stage_add_finish(stage, cs_add_scaled((cs_vec3){0.25, 0.25, 0.25}, tint, 0.7), i / CELL_COLORS);
    }
}

/* Positions are rounded to floats, so that a picture depends only on what a PLY frame stores. Burn passes 1
 * before the solver takes a triangle away, so the outline that shows is a contour of it. */
static void add_vertices(cs_stage *stage, const cs_frame *frame) {
    if (!cs_reserve(stage->arena, stage->vertices.items, frame->vertex_count)) {
        return;
    }
    for (int v = 0; v < frame->vertex_count; v++) {
        const double *p = &frame->positions[3 * v];
        const double burn =
            frame->burn[v] > 0 ? frame->burn[v] * (1.12 + 0.1 * hashed_fraction(frame->source[v], 0)) : 0;
        stage->vertices.items[stage->vertices.count++] = (cs_stage_vertex){
            .position = cs_camera_view(&stage->camera, (cs_vec3){(float)p[0], (float)p[1], (float)p[2]}),
            .health = frame->health[v],
            .strain = frame->strain[v],
            .burn = (float)burn};
    }
}

/* For each vertex, the first of its mesh at the same place, so that welded seams are smooth. The two sides of
 * a tear soon part. */
static const int *find_alike(cs_stage *stage, const cs_frame *frame) {
    const uint64_t mask = UINT64_MAX >> __builtin_clzll(2 * (uint64_t)frame->vertex_count + 1);
    if (!cs_reserve(stage->arena, stage->alike, frame->vertex_count + (ptrdiff_t)mask + 1)) {
        return NULL;
    }
    int *alike = stage->alike, *table = alike + frame->vertex_count;
    memset(table, -1, (mask + 1) * sizeof *table);
    for (int v = 0; v < frame->vertex_count; v++) {
        alike[v] = v;
        if (stage->studio.scene->cloths.items[frame->cloth[v]].shape == CS_SHAPE_MESH) {
            const cs_vec3 p = stage->vertices.items[v].position;
            const double blend = p.x + 1.7 * p.y + 2.9 * p.z;
            cs_random random;
            memcpy(&random.state, &blend, sizeof blend);
            uint64_t place = cs_random_bits(&random) & mask;
            while (table[place] >= 0 && cs_distance(stage->vertices.items[table[place]].position, p) > 0) {
                place = (place + 1) & mask;
            }
            alike[v] = table[place] = table[place] < 0 ? v : table[place];
        }
    }
    return alike;
}

static void add_surface(cs_stage *stage, const cs_frame *frame, const int *cells) {
    const int *alike = find_alike(stage, frame);
    if (!alike || !cs_reserve(stage->arena, stage->triangles.items, frame->triangle_count)) {
        return;
    }
    for (int t = 0; t < frame->triangle_count; t++) {
        const int cloth = frame->cloth[frame->triangles[3 * t]], face = frame->face[t];
        cs_stage_triangle *added = &stage->triangles.items[stage->triangles.count++];
        added->finish = stage->view != CS_VIEW_CELLS
                            ? cloth
                            : stage->studio.scene->cloths.count + CELL_COLORS * cloth +
                                  (cells ? cells[face] % CELL_COLORS : 0);
        for (int k = 0; k < 3; k++) {
            const int uv = frame->face_uvs[3 * face + k];
            added->corners[k] = alike[frame->triangles[3 * t + k]];
            added->uvs[k] = uv < 0 ? (cs_uv){0, 0} : (cs_uv){frame->uvs[2 * uv], frame->uvs[2 * uv + 1]};
        }
    }
    cs_stage_smooth(stage, 0, 0);
}

/* ---- The burnt outline ---- */

typedef struct {
    int vertex;
    cs_uv uv;
} outline_corner;

static float between(float a, float b, double share) {
    return (float)(a + (b - a) * share);
}

/* Both triangles at an edge get the same point. */
static outline_corner cut_edge(cs_stage *stage, const cs_stage_triangle *t, int kept, int lost) {
    const cs_stage_vertex a = stage->vertices.items[t->corners[kept]],
                          b = stage->vertices.items[t->corners[lost]];
    const double share = (1.0 - a.burn) / (b.burn - a.burn);
    const cs_vec3 far_normal = cs_scale(b.normal, cs_dot(a.normal, b.normal) < 0 ? -1 : 1);
    cs_append(stage->arena, stage->vertices,
              (cs_stage_vertex){cs_lerp(a.position, b.position, share),
                                cs_normalize(cs_lerp(a.normal, far_normal, share)),
                                between(a.health, b.health, share), between(a.strain, b.strain, share), 1});
    return (outline_corner){
        stage->vertices.count - 1,
        {between(t->uvs[kept].u, t->uvs[lost].u, share), between(t->uvs[kept].v, t->uvs[lost].v, share)}};
}

static void trim_burnt(cs_stage *stage) {
    for (int index = 0, count = stage->triangles.count; index < count && !stage->arena->failed; index++) {
        const cs_stage_triangle t = stage->triangles.items[index];
        outline_corner left[4];
        int corners = 0;
        for (int k = 0; k < 3; k++) {
            const int next = (k + 1) % 3;
            const bool stays = stage->vertices.items[t.corners[k]].burn < 1;
            if (stays) {
                left[corners++] = (outline_corner){t.corners[k], t.uvs[k]};
            }
            if (stays != (stage->vertices.items[t.corners[next]].burn < 1)) {
                left[corners++] = cut_edge(stage, &t, stays ? k : next, stays ? next : k);
            }
        }
        for (int k = 0; k < 3; k++) { /* with nothing left, it shrinks to a point */
            stage->triangles.items[index].corners[k] = corners >= 3 ? left[k].vertex : t.corners[0];
            stage->triangles.items[index].uvs[k] = corners >= 3 ? left[k].uv : t.uvs[0];
        }
        if (corners == 4) {
            cs_append(stage->arena, stage->triangles,
                      (cs_stage_triangle){{left[0].vertex, left[2].vertex, left[3].vertex},
                                          t.finish,
                                          {left[0].uv, left[2].uv, left[3].uv}});
        }
    }
}

/* ---- Dots and lines, which face the camera ---- */

/* `outward` is a unit vector in the picture's plane. The normal leans that way, so that the mark looks round.
 */
static int add_rim_point(cs_stage *stage, int vertex, cs_vec3 outward, double radius) {
    cs_stage_vertex added = stage->vertices.items[vertex];
    const double pixels = radius * cs_max(stage->camera.height / 540, 0.6);
    added.position =
        cs_add_scaled(added.position, outward, pixels * added.position.z / stage->camera.focal_length);
    added.normal = cs_normalize(cs_sub(outward, (cs_vec3){0, 0, 1}));
    cs_append(stage->arena, stage->vertices, added);
    return stage->vertices.count - 1;
}

static void add_dots(cs_stage *stage, const cs_frame *frame) {
    static const cs_vec3 hexagon[6] = {{1, 0, 0},  {0.5, 0.866, 0},   {-0.5, 0.866, 0},
                                       {-1, 0, 0}, {-0.5, -0.866, 0}, {0.5, -0.866, 0}};
    const double radius = cs_clamp(100 / sqrt(frame->vertex_count + 1), 1, 4);
    for (int v = 0; v < frame->vertex_count; v++) {
        const int first = stage->vertices.count;
        for (int k = 0; k < 6 && frame->burn[v] < 1; k++) {
            add_rim_point(stage, v, hexagon[k], radius);
            if (k >= 2) {
                cs_stage_add_triangle(stage, first, first + k - 1, first + k, frame->cloth[v]);
            }
        }
    }
}

static void add_lines(cs_stage *stage, const cs_frame *frame, cs_indices ends) {
    for (int i = 0; i < ends.count; i += 2) {
        const int first = stage->vertices.count, *link = &ends.items[i];
        const cs_vec3 side =
            cs_cross(stage->vertices.items[link[0]].position, stage->vertices.items[link[1]].position);
        for (int k = 0; k < 4; k++) {
            add_rim_point(stage, link[k / 2], cs_scale(cs_normalize(side), k % 2 ? 1 : -1), 0.55);
        }
        cs_stage_add_triangle(stage, first, first + 1, first + 2, frame->cloth[link[0]]);
        cs_stage_add_triangle(stage, first + 1, first + 3, first + 2, frame->cloth[link[0]]);
    }
}

void cs_stage_add_cloth(cs_stage *stage, const cs_frame *frame, cs_workings workings) {
    add_finishes(stage);
    add_vertices(stage, frame);
    if (stage->arena->failed) {
        return;
    }
    if (stage->view == CS_VIEW_PARTICLES) {
        add_dots(stage, frame);
    } else if (stage->view == CS_VIEW_LINKS) {
        add_lines(stage, frame, workings.links);
    } else {
        add_surface(stage, frame, workings.cells);
        trim_burnt(stage);
    }
}
