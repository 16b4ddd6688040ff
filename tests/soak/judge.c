#include "soak.h"

#include "base/sets.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

/* Each check returns CS_OK, or puts the broken promise in `error`. */

static cs_vec3 vertex_at(const cs_frame *frame, int vertex) {
    return ((const cs_vec3 *)frame->positions)[vertex];
}

/* ---- Nothing crosses ---- */

static bool is_sewn_at(const soak_scene *scene, const cs_frame *frame, int side, int place, int vertex) {
    return frame->source[vertex] == frame->cloths[side].first_vertex + scene->sewn[side][place];
}

static bool is_on_chain(const soak_scene *scene, const cs_frame *frame, int vertex) {
    bool found = false;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < scene->sewn_counts[side]; i++) {
            found = found || is_sewn_at(scene, frame, side, i, vertex);
        }
    }
    return found;
}

static bool are_sewn(const soak_scene *scene, const cs_frame *frame, int a, int b) {
    bool found = false;
    for (int i = 0; i < scene->sewn_counts[0] && scene->sewn_counts[0] == scene->sewn_counts[1]; i++) {
        found = found || (is_sewn_at(scene, frame, 0, i, a) && is_sewn_at(scene, frame, 1, i, b));
    }
    return found;
}

/* A vertex of a chain that lies on an edge of either chain touches whatever has that edge. */
static bool lies_on_chain(const soak_scene *scene, const cs_frame *frame, int vertex, int from, int to) {
    const cs_vec3 edge = cs_sub(vertex_at(frame, to), vertex_at(frame, from)),
                  way = cs_sub(vertex_at(frame, vertex), vertex_at(frame, from));
    const double along = cs_clamp(cs_dot(way, edge) / cs_dot(edge, edge), 0, 1);
    return scene->sewn_counts[0] != scene->sewn_counts[1] &&
           cs_distance(way, cs_scale(edge, along)) < 2 * scene->thickness &&
           is_on_chain(scene, frame, vertex) && is_on_chain(scene, frame, from) &&
           is_on_chain(scene, frame, to);
}

/* As in the `crossings` column, twins and sewn vertices count as one while they are within two thicknesses.
 */
static void label_vertices(const soak_scene *scene, const cs_frame *frame, int *labels) {
    cs_sets_reset(labels, frame->vertex_count);
    for (int a = 0; a < frame->vertex_count; a++) {
        for (int b = 0; b < frame->vertex_count; b++) {
            if (cs_distance(vertex_at(frame, a), vertex_at(frame, b)) < 2 * scene->thickness &&
                (frame->source[a] == frame->source[b] || are_sewn(scene, frame, a, b))) {
                cs_sets_join(labels, a, b);
            }
        }
    }
}

/* The Moller-Trumbore test. Both ends of the edge must be a micrometre clear of the plane. */
static bool edge_pierces(cs_vec3 from, cs_vec3 to, const cs_vec3 face[3]) {
    const cs_vec3 first = cs_sub(face[1], face[0]), second = cs_sub(face[2], face[0]),
                  normal = cs_normalize(cs_cross(first, second));
    const double before = cs_dot(cs_sub(from, face[0]), normal), after = cs_dot(cs_sub(to, face[0]), normal);
    if (before * after >= 0 || fabs(before) < 1e-6 || fabs(after) < 1e-6) {
        return false;
    }
    const cs_vec3 way = cs_sub(to, from), start = cs_sub(from, face[0]);
    const double volume = cs_dot(first, cs_cross(way, second));
    const double u = cs_dot(start, cs_cross(way, second)) / volume,
                 v = cs_dot(way, cs_cross(start, first)) / volume;
    return u > 0 && v > 0 && u + v < 1;
}

static bool triangles_cross(const soak_scene *scene, const cs_frame *frame, int *labels, const int *a,
                            const int *b) {
    cs_vec3 corners[2][3];
    for (int k = 0; k < 9; k++) {
        if (cs_sets_leader(labels, a[k / 3]) == cs_sets_leader(labels, b[k % 3])) {
            return false;
        }
        corners[0][k % 3] = vertex_at(frame, a[k % 3]);
        corners[1][k % 3] = vertex_at(frame, b[k % 3]);
    }
    bool cross = false;
    for (int k = 0; k < 6 && !cross; k++) {
        const int *own = k < 3 ? a : b, *face = k < 3 ? b : a, ends[2] = {own[k % 3], own[(k + 1) % 3]};
        cross = edge_pierces(corners[k / 3][k % 3], corners[k / 3][(k + 1) % 3], corners[1 - k / 3]);
        for (int i = 0; i < 6 && cross; i++) {
            cross = !lies_on_chain(scene, frame, ends[i / 3], face[i % 3], face[(i + 1) % 3]) &&
                    !lies_on_chain(scene, frame, face[i % 3], ends[0], ends[1]);
        }
    }
    return cross;
}

static cs_status check_crossings(cs_arena *scratch, const soak_scene *scene, const cs_frame *frame,
                                 cs_error *error) {
    int *labels = cs_new(scratch, int, frame->vertex_count);
    cs_box *boxes = cs_new(scratch, cs_box, frame->triangle_count);
    if (!labels || !boxes) {
        return cs_out_of_memory(error);
    }
    label_vertices(scene, frame, labels);
    for (int t = 0; t < frame->triangle_count; t++) {
        boxes[t] = cs_box_empty();
        for (int k = 0; k < 3; k++) {
            boxes[t] = cs_box_include(boxes[t], vertex_at(frame, frame->triangles[3 * t + k]));
        }
        for (int other = 0; other < t; other++) {
            if (cs_boxes_meet(boxes[t], boxes[other]) &&
                triangles_cross(scene, frame, labels, &frame->triangles[3 * t],
                                &frame->triangles[3 * other])) {
                return cs_refuse(error, "crossing: triangles %d and %d", frame->face[other], frame->face[t]);
            }
        }
    }
    return frame->metrics.crossings == 0
               ? CS_OK
               : cs_refuse(error, "crossing: the metric counts %d", frame->metrics.crossings);
}

/* ---- Nothing gains energy ---- */

typedef struct {
    cs_metrics first;
    double fallen; /* J: the most that gravity has given up so far */
} ledger;

/* A tenth is allowed for what is not measured, such as the energy in a pin's spring. Contact may also part
 * layers that overlap, at 0.1 m/s a layer. Fire takes mass away with its energy, so there the lowest point
 * counts. Where something drives the cloth, the bound is on its speed: silk that a seam has stretched by a
 * third snaps back at 50 m/s. */
static cs_status check_energy(const soak_scene *scene, const cs_frame *frame, ledger *book, cs_error *error) {
    const double fastest_driven = 60, parting_speed = 0.3; /* m/s */
    const cs_metrics *now = &frame->metrics, *first = &book->first;
    if (!isfinite(now->kinetic_energy + now->potential_energy + now->elastic_energy)) {
        return cs_refuse(error, "not finite");
    }
    if (scene->is_driven) {
        return now->max_speed < fastest_driven ? CS_OK : cs_refuse(error, "speed: %.3g m/s", now->max_speed);
    }
    book->fallen = cs_max(book->fallen, first->potential_energy - now->potential_energy);
    for (int v = 0; scene->burns && v < frame->vertex_count; v++) {
        book->fallen =
            cs_max(book->fallen, first->potential_energy - first->mass * 9.81 * vertex_at(frame, v).y);
    }
    const double given = first->kinetic_energy + first->elastic_energy + book->fallen;
    const double allowed =
        1.1 * given + first->mass * (parting_speed * parting_speed / 2 + 9.81 * 3 * scene->thickness);
    const double held = now->kinetic_energy + now->elastic_energy;
    return held <= allowed ? CS_OK
                           : cs_refuse(error, "energy: %.3g J from %.3g J, at up to %.3g m/s", held, given,
                                       now->max_speed);
}

/* ---- The same bytes ---- */

static cs_status restore_with(const cs_scene *scene, cs_options options, cs_world **world, cs_error *error) {
    void *bytes;
    size_t size;
    CS_TRY(cs_world_save(*world, &bytes, &size, error));
    cs_world_destroy(*world);
    const cs_status status = cs_world_restore(scene, options, bytes, size, world, error);
    free(bytes);
    return status;
}

static bool have_same_forces(cs_world *const worlds[2]) {
    bool are_same = true;
    cs_force a, b;
    for (int i = 0; cs_world_force(worlds[0], i, &a) && cs_world_force(worlds[1], i, &b); i++) {
        for (int axis = 0; axis < 3; axis++) {
            are_same = are_same && a.force[axis] == b.force[axis] && a.torque[axis] == b.torque[axis];
        }
    }
    return are_same;
}

/* The second world starts on the narrowest SIMD path, and goes on from a checkpoint with more threads.
 * Neither, one or both measure forces. */
static cs_status run_both(const soak_scene *made, const cs_scene *scene, int seed, cs_backend backend,
                          cs_world *worlds[2], cs_error *error) {
    CS_TRY(cs_world_create(scene, (cs_options){.threads = 1}, &worlds[0], error));
    CS_TRY(cs_world_create(scene, (cs_options){.threads = 1, .simd = "portable"}, &worlds[1], error));
    for (int i = 0; i < seed % 3; i++) {
        cs_world_measure_forces(worlds[i]);
    }
    ledger book = {cs_world_frame(worlds[0])->metrics, 0};
    /* Once it has come free, it must stay so. Sheets that start through each other exactly along their edges
     * only touch in frame 0. */
    for (bool is_tangled = made->starts_tangled;;) {
        const cs_frame *frame = cs_world_frame(worlds[0]);
        is_tangled = is_tangled && (frame->number == 0 || frame->metrics.crossings > 0);
        cs_arena scratch = {0};
        const cs_status status =
            made->has_self_collision && !is_tangled ? check_crossings(&scratch, made, frame, error) : CS_OK;
        cs_arena_release(&scratch);
        CS_TRY(status);
        CS_TRY(check_energy(made, frame, &book, error));
        if (cs_world_frame(worlds[1])->metrics.hash != frame->metrics.hash || !have_same_forces(worlds)) {
            return cs_refuse(error, "bytes: the two runs differ");
        }
        if (cs_world_finished(worlds[0])) {
            return CS_OK;
        }
        if (frame->number == seed % cs_scene_frames(scene)) {
            CS_TRY(restore_with(scene, (cs_options){.threads = 2 + seed % 2, .backend = backend}, &worlds[1],
                                error));
        }
        CS_TRY(cs_world_step(worlds[0], error));
        CS_TRY(cs_world_step(worlds[1], error));
    }
}

static cs_status check_warnings(const cs_world *world, cs_error *error) {
    for (int i = 0; cs_world_warning(world, i); i++) {
        if (strstr(cs_world_warning(world, i), "gains energy")) {
            return cs_refuse(error, "warning: %s", cs_world_warning(world, i));
        }
    }
    return CS_OK;
}

bool soak_judge(const soak_scene *made, int seed, cs_backend backend, cs_error *fault) {
    cs_scene *scene;
    cs_world *worlds[2] = {NULL, NULL};
    cs_status status = cs_scene_parse(made->json.data, "soak.json", NULL, 0, &scene, fault);
    status = status == CS_OK ? run_both(made, scene, seed, backend, worlds, fault) : status;
    status = status == CS_OK ? check_warnings(worlds[0], fault) : status;
    if (status != CS_OK && worlds[0]) {
        cs_error_prefix(fault, "frame %d", cs_world_frame(worlds[0])->number);
    }
    cs_world_destroy(worlds[0]);
    cs_world_destroy(worlds[1]);
    cs_scene_destroy(scene);
    return status == CS_OK;
}
