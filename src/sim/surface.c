#include "sim/surface.h"

#include "base/order.h"
#include "base/sets.h"

#include "sim/shape.h"

static bool reserve(cs_arena *arena, cs_surface *s, const cs_mesh *mesh) {
    const int vertices = s->vertex_count + mesh->vertex_count,
              corners = 3 * (s->triangle_count + mesh->triangle_count);
    return cs_reserve(arena, s->rest, vertices) && cs_reserve(arena, s->cloth_of, vertices) &&
           cs_reserve(arena, s->node_of, vertices) && cs_reserve(arena, s->corner_vertices, corners) &&
           cs_reserve(arena, s->corner_nodes, corners) && cs_reserve(arena, s->corner_uvs, corners) &&
           cs_reserve(arena, s->uvs, (ptrdiff_t)s->uv_count + mesh->uv_count);
}

/* A vertex has a node only if some triangle with three different nodes has it. */
static void append_mesh(cs_surface *s, int cloth, const cs_mesh *mesh, const int *leaders) {
    const int first_vertex = s->vertex_count, first_corner = 3 * s->triangle_count;
    int *node_of = s->node_of + first_vertex, *corner_nodes = s->corner_nodes + first_corner;
    for (int v = 0; v < mesh->vertex_count; v++) {
        s->rest[first_vertex + v] = mesh->positions[v];
        s->cloth_of[first_vertex + v] = cloth;
        node_of[v] = -1;
    }
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        s->corner_vertices[first_corner + c] = first_vertex + mesh->corners[c];
        s->corner_uvs[first_corner + c] = mesh->corner_uvs[c] < 0 ? -1 : s->uv_count + mesh->corner_uvs[c];
        corner_nodes[c] = first_vertex + leaders[mesh->corners[c]];
    }
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        if (!cs_is_collapsed(&corner_nodes[c - c % 3])) {
            s->node_of[corner_nodes[c]] = corner_nodes[c];
        }
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        node_of[v] = node_of[leaders[v]];
    }
    for (int i = 0; i < mesh->uv_count; i++) {
        s->uvs[s->uv_count++] = mesh->uvs[i];
    }
    s->vertex_count += mesh->vertex_count;
    s->triangle_count += mesh->triangle_count;
}

static bool keep_spans(cs_arena *arena, cs_cloth *cloth, const cs_mesh *mesh) {
    cloth->span_count = mesh->span_count;
    cloth->spans = cs_new(arena, cs_face_span, mesh->span_count);
    for (int i = 0; cloth->spans && i < mesh->span_count; i++) {
        cloth->spans[i] = mesh->spans[i];
        cloth->spans[i].name = cs_arena_format(arena, "%s", mesh->spans[i].name);
    }
    return !arena->failed;
}

static cs_status add_cloth(cs_arena *arena, cs_arena *scratch, const cs_scene *scene, cs_surface *s,
                           int index, cs_warnings *warnings, cs_error *error) {
    cs_cloth *cloth = &s->cloths[index];
    cs_mesh mesh;
    const cs_status status = cs_shape_load(scratch, scene, cloth->def, &mesh, warnings, error);
    if (status != CS_OK) {
        const cs_error cause = error ? *error : (cs_error){""};
        return cs_fail(error, status, "%s.%s", cloth->place, cause.message);
    }
    if (mesh.vertex_count > CS_MAX_VERTICES - s->vertex_count ||
        mesh.triangle_count > CS_MAX_TRIANGLES - s->triangle_count) {
        return cs_refuse(error, "%s: takes the scene past the limit of %d vertices or %d triangles",
                         cloth->place, CS_MAX_VERTICES, CS_MAX_TRIANGLES);
    }
    const bool welds = cloth->def->shape == CS_SHAPE_MESH && cs_is_given(cloth->def->mesh.weld);
    int *leaders = cs_new(scratch, int, mesh.vertex_count);
    if (!leaders || !cs_find_nodes(&mesh, welds ? cloth->def->mesh.weld : -1, leaders) ||
        !reserve(arena, s, &mesh) || !keep_spans(arena, cloth, &mesh)) {
        return cs_out_of_memory(error);
    }
    cloth->vertices = (cs_range){s->vertex_count, s->vertex_count + mesh.vertex_count};
    cloth->triangles = (cs_range){s->triangle_count, s->triangle_count + mesh.triangle_count};
    cloth->columns = mesh.columns;
    cloth->rows = mesh.rows;
    cloth->grain = cs_shape_grain(cloth->def);
    for (int end = 0; cloth->def->mesh.sew && end < mesh.line_ends.count; end++) {
        if (mesh.line_ends.items[end] >= mesh.vertex_count) {
            return cs_refuse(error, "%s.mesh.sew: a line of %s cites vertex %d, but the file has %d",
                             cloth->place, cloth->def->mesh.file, mesh.line_ends.items[end] + 1,
                             mesh.vertex_count);
        }
        cs_append(arena, cloth->line_ends, s->vertex_count + mesh.line_ends.items[end]);
    }
    append_mesh(s, index, &mesh, leaders);
    return arena->failed ? cs_out_of_memory(error) : CS_OK;
}

void cs_surface_deal_mass(cs_surface *s, const cs_cloth *cloth) {
    /* A node whose triangles have no area would take any force without limit. */
    const double least_area = 1e-3 * cloth->spacing * cloth->spacing;
    for (int c = 3 * cloth->triangles.first; c < 3 * cloth->triangles.end; c++) {
        s->corner_mass[c] =
            cs_takes_part(s, c / 3)
                ? (float)(cloth->def->material.density * cs_max(s->area[c / 3], least_area) / 3)
                : 0;
    }
}

double cs_surface_weigh(const cs_surface *s, int node) {
    double mass = 0;
    CS_FOR_EACH_CORNER(corner, s->fans, node) {
        mass += s->corner_mass[corner];
    }
    return mass;
}

/* `shortest` has room for every triangle. */
static cs_status measure_cloth(cs_surface *s, cs_cloth *cloth, double *shortest, cs_error *error) {
    int measured = 0;
    cloth->bounds = cs_box_empty();
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        const int *n = cs_triangle_nodes(s, t);
        if (!cs_takes_part(s, t)) {
            continue;
        }
        s->area[t] = cs_length(cs_area_normal(s->rest[n[0]], s->rest[n[1]], s->rest[n[2]])) / 2;
        shortest[measured] = INFINITY;
        for (int k = 0; k < 3; k++) {
            const double length = cs_distance(s->rest[n[(k + 1) % 3]], s->rest[n[(k + 2) % 3]]);
            s->edge_length[3 * t + k] = (float)length;
            shortest[measured] = cs_min(shortest[measured], length);
            cloth->bounds = cs_box_include(cloth->bounds, s->rest[n[k]]);
        }
        measured += s->area[t] > 1e-9 * shortest[measured] * shortest[measured];
    }
    if (measured == 0) {
        return cs_refuse(error, "%s: has no triangle with any area%s", cloth->place,
                         cloth->def->mesh.weld > 0 ? "; is mesh.weld too large?" : "");
    }
    cloth->spacing = cs_median(shortest, measured);
    if (cloth->spacing < 1e-6 || cloth->spacing > 1e6) {
        return cs_refuse(error, "%s: its edges are about %.3g m long; expected 1e-6 to 1e6 m", cloth->place,
                         cloth->spacing);
    }
    return CS_OK;
}

static cs_status measure(cs_arena *arena, cs_arena *scratch, cs_surface *s, cs_error *error) {
    s->input_count = s->vertex_count;
    s->source = cs_new(arena, int, s->vertex_count);
    s->slot_of = cs_new(arena, int, s->vertex_count);
    s->mass = cs_new(arena, double, s->vertex_count);
    s->condition = cs_new(arena, cs_condition, s->vertex_count);
    s->corner_mass = cs_new(arena, float, 3 * s->triangle_count);
    s->is_cracked = cs_new(arena, bool, 3 * s->triangle_count);
    s->is_gone = cs_new(arena, bool, s->triangle_count);
    s->is_opened = cs_new(arena, bool, s->triangle_count);
    s->around = cs_new(arena, int, 3 * s->triangle_count);
    s->edge_length = cs_new(arena, float, 3 * s->triangle_count);
    s->area = cs_new(arena, double, s->triangle_count);
    s->shell = cs_new(arena, int, s->triangle_count);
    s->outward = cs_new(arena, signed char, s->triangle_count);
    double *shortest = cs_new(scratch, double, s->triangle_count);
    if (arena->failed || !shortest ||
        !cs_find_fans(arena, s->corner_nodes, s->triangle_count, s->vertex_count, &s->fans) ||
        !cs_find_edge_rings(s->corner_nodes, s->triangle_count, s->vertex_count, s->around) ||
        !cs_find_closed_shells(s->rest, s->corner_nodes, s->around, s->triangle_count, s->shell,
                               s->outward)) {
        return cs_out_of_memory(error);
    }
    for (int v = 0; v < s->vertex_count; v++) {
        s->source[v] = v;
        s->condition[v] = (cs_condition){.catches = INFINITY, .pin = CS_NO_PIN, .burn_stage = CS_UNBURNT};
    }
    for (int c = 0; c < s->cloth_count; c++) {
        CS_TRY(measure_cloth(s, &s->cloths[c], shortest, error));
    }
    return CS_OK;
}

cs_status cs_surface_build(cs_arena *arena, const cs_scene *scene, cs_surface *surface, cs_warnings *warnings,
                           cs_error *error) {
    const int count = scene->description.cloths.count;
    *surface = (cs_surface){.cloth_count = count, .cloths = cs_new(arena, cs_cloth, count)};
    if (!surface->cloths) {
        return cs_out_of_memory(error);
    }
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    cs_arena scratch = {0};
    for (int c = 0; c < count && cs_mistakes_have_room(&found); c++) {
        const cs_cloth_def *def = &scene->description.cloths.items[c];
        surface->cloths[c] = (cs_cloth){.def = def,
                                        .name = def->name ? def->name : cs_arena_format(arena, "cloth%d", c),
                                        .place = cs_arena_format(arena, "%s: cloths[%d]", scene->path, c)};
        cs_mistakes_note(&found,
                         arena->failed ? cs_out_of_memory(&cause)
                                       : add_cloth(arena, &scratch, scene, surface, c, warnings, &cause),
                         &cause);
        cs_arena_release(&scratch);
    }
    cs_status status = found.status;
    status = status == CS_OK ? measure(arena, &scratch, surface, error) : status;
    cs_arena_release(&scratch);
    return status == CS_OK ? cs_surface_read_starts(arena, scene, surface, error) : status;
}

int cs_surface_find_pieces(const cs_surface *s, cs_range triangles, int *sets) {
    const int *nodes = s->corner_nodes;
    for (int c = 3 * triangles.first; c < 3 * triangles.end; c++) {
        sets[nodes[c]] = -1;
    }
    int pieces = 0;
    for (int c = 3 * triangles.first; c < 3 * triangles.end; c++) {
        if (s->is_gone[c / 3]) {
            continue;
        }
        if (sets[nodes[c]] < 0) {
            sets[nodes[c]] = nodes[c];
            pieces++;
        }
        if (c % 3 > 0 && cs_sets_leader(sets, nodes[c]) != cs_sets_leader(sets, nodes[c - 1])) {
            cs_sets_join(sets, nodes[c], nodes[c - 1]);
            pieces--;
        }
    }
    return pieces;
}

int cs_surface_add_twin(cs_arena *arena, cs_surface *s, int vertex) {
    const int twin = s->vertex_count, count = twin + 1;
    if (!(cs_reserve(arena, s->rest, count) && cs_reserve(arena, s->cloth_of, count) &&
          cs_reserve(arena, s->source, count) && cs_reserve(arena, s->parent, count) &&
          cs_reserve(arena, s->node_of, count) && cs_reserve(arena, s->slot_of, count) &&
          cs_reserve(arena, s->mass, count) && cs_reserve(arena, s->condition, count) &&
          cs_reserve(arena, s->fans.first, count))) {
        return -1;
    }
    s->rest[twin] = s->rest[vertex];
    s->cloth_of[twin] = s->cloth_of[vertex];
    s->source[twin] = s->source[vertex];
    s->parent[twin] = vertex;
    s->condition[twin] = s->condition[vertex];
    s->node_of[twin] = twin;
    s->fans.first[twin] = -1;
    return s->vertex_count++;
}
