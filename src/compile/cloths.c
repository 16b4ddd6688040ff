#include "compile/cloths.h"

#include "base/order.h"
#include "compile/flat_rest.h"
#include "compile/shape.h"
#include "compile/start.h"

static bool reserve(cs_surface *surface, const cs_mesh *mesh) {
    cs_arena *arena = surface->arena;
    const int vertices = surface->vertex_count + mesh->vertex_count,
              corners = 3 * (surface->triangle_count + mesh->triangle_count);
    return cs_reserve(arena, surface->rest, vertices) && cs_reserve(arena, surface->cloth_of, vertices) &&
           cs_reserve(arena, surface->node_of, vertices) &&
           cs_reserve(arena, surface->corner_vertices, corners) &&
           cs_reserve(arena, surface->corner_nodes, corners) &&
           cs_reserve(arena, surface->corner_uvs, corners) &&
           cs_reserve(arena, surface->uvs, (ptrdiff_t)surface->uv_count + mesh->uv_count);
}

/* A vertex has a node only if some triangle with three different nodes has it. */
static void append_mesh(cs_surface *surface, int cloth, const cs_mesh *mesh, const int *leaders) {
    const int first_vertex = surface->vertex_count, first_corner = 3 * surface->triangle_count;
    int *node_of = surface->node_of + first_vertex, *corner_nodes = surface->corner_nodes + first_corner;
    for (int v = 0; v < mesh->vertex_count; v++) {
        surface->rest[first_vertex + v] = mesh->positions[v];
        surface->cloth_of[first_vertex + v] = cloth;
        node_of[v] = -1;
    }
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        surface->corner_vertices[first_corner + c] = first_vertex + mesh->corners[c];
        surface->corner_uvs[first_corner + c] =
            mesh->corner_uvs[c] < 0 ? -1 : surface->uv_count + mesh->corner_uvs[c];
        corner_nodes[c] = first_vertex + leaders[mesh->corners[c]];
    }
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        if (!cs_is_collapsed(&corner_nodes[c - c % 3])) {
            surface->node_of[corner_nodes[c]] = corner_nodes[c];
        }
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        node_of[v] = node_of[leaders[v]];
    }
    for (int i = 0; i < mesh->uv_count; i++) {
        surface->uvs[surface->uv_count++] = mesh->uvs[i];
    }
    surface->vertex_count += mesh->vertex_count;
    surface->triangle_count += mesh->triangle_count;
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

static cs_status add_cloth(cs_arena *scratch, const cs_scene *scene, const cs_mesh *garments, cs_model *model,
                           cs_surface *surface, int index, cs_warnings *warnings, cs_error *error) {
    cs_arena *arena = surface->arena;
    cs_cloth *cloth = &model->cloths[index];
    const bool is_ready = garments && garments[index].vertex_count > 0;
    cs_mesh mesh = is_ready ? garments[index] : (cs_mesh){0};
    const cs_status status =
        is_ready ? CS_OK : cs_shape_load(scratch, scene, cloth->def, &mesh, warnings, error);
    if (status != CS_OK) {
        const cs_error cause = error ? *error : (cs_error){""};
        return cs_fail(error, status, "%s.%s", cloth->place, cause.message);
    }
    if (mesh.vertex_count > CS_MAX_VERTICES - surface->vertex_count ||
        mesh.triangle_count > CS_MAX_TRIANGLES - surface->triangle_count) {
        return cs_refuse(error, "%s: takes the scene past the limit of %d vertices or %d triangles",
                         cloth->place, CS_MAX_VERTICES, CS_MAX_TRIANGLES);
    }
    int *leaders = cs_new(scratch, int, mesh.vertex_count);
    if (!leaders || !cs_find_nodes(&mesh, cs_shape_weld(cloth->def), leaders) || !reserve(surface, &mesh) ||
        !keep_spans(arena, cloth, &mesh)) {
        return cs_out_of_memory(error);
    }
    cloth->vertices = (cs_range){surface->vertex_count, surface->vertex_count + mesh.vertex_count};
    cloth->triangles = (cs_range){surface->triangle_count, surface->triangle_count + mesh.triangle_count};
    cloth->columns = mesh.columns;
    cloth->rows = mesh.rows;
    cloth->grain = cs_shape_grain(cloth->def);
    cloth->uv_grain = cs_shape_uv_grain(cloth->def);
    for (int end = 0; cloth->def->mesh.sew && end < mesh.line_ends.count; end++) {
        if (mesh.line_ends.items[end] >= mesh.vertex_count) {
            return cs_refuse(error, "%s.mesh.sew: a line of %s cites vertex %d, but the file has %d",
                             cloth->place, cloth->def->mesh.file, mesh.line_ends.items[end] + 1,
                             mesh.vertex_count);
        }
        cs_append(arena, cloth->line_ends, surface->vertex_count + mesh.line_ends.items[end]);
    }
    append_mesh(surface, index, &mesh, leaders);
    return arena->failed ? cs_out_of_memory(error) : CS_OK;
}

/* `shortest` has room for every triangle. */
static cs_status measure_cloth(cs_surface *surface, cs_cloth *cloth, double *shortest, cs_error *error) {
    int measured = 0;
    cloth->bounds = cs_box_empty();
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        if (!cs_takes_part(surface, t)) {
            continue;
        }
        const cs_vec3 at[3] = {cs_rest_corner(surface, 3 * t), cs_rest_corner(surface, 3 * t + 1),
                               cs_rest_corner(surface, 3 * t + 2)};
        surface->area[t] = cs_length(cs_area_normal(at[0], at[1], at[2])) / 2;
        shortest[measured] = INFINITY;
        for (int k = 0; k < 3; k++) {
            const double length = cs_distance(at[(k + 1) % 3], at[(k + 2) % 3]);
            surface->edge_length[3 * t + k] = (float)length;
            shortest[measured] = cs_min(shortest[measured], length);
            cloth->bounds = cs_box_include(cloth->bounds, surface->rest[surface->corner_nodes[3 * t + k]]);
        }
        measured += surface->area[t] > 1e-9 * shortest[measured] * shortest[measured];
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

static cs_status measure(cs_arena *scratch, cs_model *model, cs_surface *surface, cs_error *error) {
    cs_arena *arena = surface->arena;
    surface->input_count = surface->vertex_count;
    surface->input_uv_count = surface->uv_count;
    surface->source = cs_new(arena, int, surface->vertex_count);
    surface->slot_of = cs_new(arena, int, surface->vertex_count);
    surface->mass = cs_new(arena, double, surface->vertex_count);
    surface->condition = cs_new(arena, cs_condition, surface->vertex_count);
    surface->corner_mass = cs_new(arena, float, 3 * surface->triangle_count);
    surface->bends_quickly = cs_new(arena, bool, surface->triangle_count);
    surface->is_cracked = cs_new(arena, bool, 3 * surface->triangle_count);
    surface->is_gone = cs_new(arena, bool, surface->triangle_count);
    surface->is_opened = cs_new(arena, bool, surface->triangle_count);
    surface->around = cs_new(arena, int, 3 * surface->triangle_count);
    surface->edge_length = cs_new(arena, float, 3 * surface->triangle_count);
    surface->area = cs_new(arena, double, surface->triangle_count);
    model->shell = cs_new(arena, int, surface->triangle_count);
    model->outward = cs_new(arena, signed char, surface->triangle_count);
    double *shortest = cs_new(scratch, double, surface->triangle_count);
    if (arena->failed || !shortest ||
        !cs_find_fans(arena, surface->corner_nodes, surface->triangle_count, surface->vertex_count,
                      &surface->fans) ||
        !cs_find_edge_rings(surface->corner_nodes, surface->triangle_count, surface->vertex_count,
                            surface->around) ||
        !cs_find_closed_shells(surface->rest, surface->corner_nodes, surface->around, surface->triangle_count,
                               model->shell, model->outward)) {
        return cs_out_of_memory(error);
    }
    for (int v = 0; v < surface->vertex_count; v++) {
        surface->source[v] = v;
        surface->condition[v] =
            (cs_condition){.catches = INFINITY, .pin = CS_NO_PIN, .burn_stage = CS_UNBURNT};
    }
    CS_TRY(cs_compile_flat_rests(model, surface, error));
    for (int c = 0; c < model->cloth_count; c++) {
        CS_TRY(measure_cloth(surface, &model->cloths[c], shortest, error));
    }
    return CS_OK;
}

cs_status cs_compile_cloths(const cs_scene *scene, const cs_mesh *garments, cs_model *model,
                            cs_surface *surface, cs_warnings *warnings, cs_error *error) {
    const int count = scene->description.cloths.count;
    cs_arena *arena = surface->arena;
    model->cloth_count = count;
    model->cloths = cs_new(arena, cs_cloth, count);
    surface->is_divisible = cs_new(arena, bool, count);
    if (arena->failed) {
        return cs_out_of_memory(error);
    }
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    cs_arena scratch = {0};
    for (int c = 0; c < count && cs_mistakes_have_room(&found); c++) {
        const cs_cloth_def *def = &scene->description.cloths.items[c];
        model->cloths[c] = (cs_cloth){.def = def,
                                      .name = def->name ? def->name : cs_arena_format(arena, "cloth%d", c),
                                      .place = cs_arena_format(arena, "%s: cloths[%d]", scene->path, c)};
        cs_mistakes_note(&found,
                         arena->failed
                             ? cs_out_of_memory(&cause)
                             : add_cloth(&scratch, scene, garments, model, surface, c, warnings, &cause),
                         &cause);
        cs_arena_release(&scratch);
    }
    cs_status status = found.status;
    status = status == CS_OK ? measure(&scratch, model, surface, error) : status;
    cs_arena_release(&scratch);
    return status == CS_OK ? cs_compile_starts(scene, model, surface, error) : status;
}

cs_status cs_compile_textures(const cs_scene *scene, cs_model *model, const cs_surface *surface,
                              cs_error *error) {
    cs_arena *arena = surface->arena;
    if (!(model->textures = cs_new(arena, cs_texture, cs_texture_count(model->def)))) {
        return cs_out_of_memory(error);
    }
    for (int c = 0; c < model->cloth_count; c++) {
        const cs_cloth *cloth = &model->cloths[c];
        CS_TRY(cs_texture_load(arena, scene, c, -1, scene->path, &model->textures[c], error));
        bool has_uvs = false;
        for (int t = cloth->triangles.first; t < cloth->triangles.end && !has_uvs; t++) {
            has_uvs = surface->corner_uvs[3 * t] >= 0;
        }
        if (cloth->def->material.texture && !has_uvs) {
            return cs_refuse(error, "%s.material.texture: the mesh has no UVs (vt) to lay it on by",
                             cloth->place);
        }
        cs_texture *of_regions = &model->textures[cs_texture_index(model->def, c, 0)];
        for (int r = 0; r < cloth->def->regions.count; r++) {
            CS_TRY(cs_texture_load(arena, scene, c, r, scene->path, &of_regions[r], error));
            if (of_regions[r].file.size > 0 && !has_uvs) {
                return cs_refuse(error,
                                 "%s.regions[%d].material.texture: the mesh has no UVs (vt) to lay it on by",
                                 cloth->place, r);
            }
        }
    }
    return CS_OK;
}
