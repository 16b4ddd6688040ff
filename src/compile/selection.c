#define _GNU_SOURCE /* FNM_CASEFOLD */
#include "compile/selection.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/painted_map.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* It chooses from a cloth, or else from a collider's mesh, all of whose vertices count as nodes. */
typedef struct {
    cs_arena *arena, *scratch;
    const cs_model *model;
    const cs_surface *surface;
    const cs_cloth *cloth;
    cs_mesh mesh; /* of a cloth: its counts, spans, UVs and corners, which start at its first vertex */
    const char *noun;
    cs_selection *chosen;
} chooser;

static int first_vertex(const chooser *c) {
    return c->cloth ? c->cloth->vertices.first : 0;
}

/* `vertex` counts within the cloth. */
static void choose(const chooser *c, int vertex, double weight) {
    const int node = c->cloth ? c->surface->node_of[first_vertex(c) + vertex] : vertex;
    if (node >= 0 && weight > 0 && cs_reserve(c->arena, c->chosen->items, c->chosen->count + 1)) {
        c->chosen->items[c->chosen->count++] = (cs_selected){node, weight};
    }
}

static cs_status choose_index(const chooser *c, long vertex, double weight, cs_error *error) {
    if (vertex < 0 || vertex >= c->mesh.vertex_count) {
        return cs_refuse(error, "there is no vertex %ld; the %s has 0 to %d", vertex, c->noun,
                         c->mesh.vertex_count - 1);
    }
    choose(c, (int)vertex, weight);
    return CS_OK;
}

/* A vertex that is typed to lie on the boundary is inside, whatever a transform did to its last digit. */
static bool lies_within(const cs_selection_def *def, cs_vec3 p) {
    const double slack = 1e-9;
    const cs_vec3 margin = {slack, slack, slack};
    switch (def->kind) {
    case CS_SELECT_BOX:
        return cs_box_contains((cs_box){cs_sub(def->box.min, margin), cs_add(def->box.max, margin)}, p);
    case CS_SELECT_SPHERE:
        return cs_distance(p, def->sphere.center) <= def->sphere.radius + slack;
    default:
        return true;
    }
}

static cs_status choose_region(const chooser *c, const cs_selection_def *def, cs_error *error) {
    cs_box bounds = cs_box_empty();
    for (int v = 0; v < c->mesh.vertex_count; v++) {
        const cs_vec3 p =
            c->cloth ? cs_start_position(c->surface, first_vertex(c) + v) : c->mesh.positions[v];
        bounds = cs_box_include(bounds, p);
        if (lies_within(def, p)) {
            choose(c, v, 1);
        }
    }
    if (c->chosen->count == 0) {
        return cs_refuse(error, "selects nothing; the %s lies between [%g, %g, %g] and [%g, %g, %g]", c->noun,
                         bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
    }
    return CS_OK;
}

/* 0 if what was typed is the name, or the name less a namespace such as "mixamorig:", or a pattern for it. */
static int compare_loosely(const char *name, const char *typed) {
    const char *colon = strrchr(name, ':');
    return strcasecmp(name, typed) != 0 && (!colon || strcasecmp(colon + 1, typed) != 0) &&
           (!strchr(typed, '*') || fnmatch(typed, name, FNM_CASEFOLD | FNM_NOESCAPE) != 0);
}

/* A name in the same letter case wins, since a file may have both. */
static cs_status choose_group(const chooser *c, const char *name, cs_error *error) {
    const cs_face_span *spans = c->mesh.spans;
    int (*compare)(const char *, const char *) = compare_loosely;
    for (int i = 0; i < c->mesh.span_count; i++) {
        compare = strcmp(spans[i].name, name) == 0 ? strcmp : compare;
    }
    cs_suggestion suggestion = {.typed = name};
    bool found = false;
    for (int i = 0; i < c->mesh.span_count; i++) {
        if (compare(spans[i].name, name) != 0) {
            cs_suggestion_offer(&suggestion, spans[i].name);
            continue;
        }
        found = true;
        for (int corner = 3 * spans[i].first; corner < 3 * spans[i].end; corner++) {
            choose(c, c->mesh.corners[corner] - first_vertex(c), 1);
        }
    }
    char problem[120];
    snprintf(problem, sizeof problem, "the %s has no group \"%.60s\"", c->noun, name);
    return found ? CS_OK : cs_suggestion_refuse(&suggestion, problem, error);
}

/* NumPy writes every number as a float, and spreadsheets put commas between them. */
static cs_status choose_line(const chooser *c, cs_lines *lines, cs_error *error) {
    char *line = lines->rest_of_line, *separator = line + strcspn(line, ",;#");
    if (*separator == ',' || *separator == ';') {
        const char *before = line + strspn(line, " \t");
        const char *gap = before + strcspn(before, " \t,;");
        if (gap + strspn(gap, " \t") == separator) { /* a later comma would be a decimal mark */
            *separator = ' ';
        }
    }
    const char *index_word = cs_lines_word(lines), *weight_word = cs_lines_word(lines);
    double index, weight = 1;
    if (!index_word) {
        return CS_OK;
    }
    if (!cs_parse_number(index_word, &index) || index != floor(index) || fabs(index) > 1e15) {
        return cs_refuse(error, "expected a vertex's index, got \"%.40s\"", index_word);
    }
    if (weight_word &&
        (!cs_parse_number(weight_word, &weight) || weight < 0 || weight > 1 || cs_lines_word(lines))) {
        return cs_refuse(error, "expected one weight from 0 to 1 after the index, got \"%.40s\"",
                         weight_word);
    }
    return choose_index(c, (long)index, weight, error);
}

static cs_status choose_from_file(const chooser *c, const char *file, cs_error *error) {
    const char *path = cs_path_beside(c->scratch, c->model->path, file);
    cs_bytes text;
    CS_TRY(path ? cs_file_read_text(c->scratch, path, &text, error) : cs_out_of_memory(error));
    for (cs_lines lines = {.unread = text.data}; cs_lines_next(&lines);) {
        if (choose_line(c, &lines, error) != CS_OK) {
            cs_error_prefix(error, "%s:%d", path, lines.number);
            return CS_INVALID_INPUT;
        }
    }
    return CS_OK;
}

/* A vertex on a seam of the UVs has several, and keeps the greatest weight. */
static cs_status choose_painted(const chooser *c, const char *file, cs_error *error) {
    const cs_mesh *mesh = &c->mesh;
    const char *path = cs_path_beside(c->scratch, c->model->path, file);
    double *weights = cs_new(c->scratch, double, mesh->vertex_count);
    cs_image map;
    CS_TRY(path && weights ? cs_painted_map_read(c->scratch, path, &map, error) : cs_out_of_memory(error));
    bool has_uvs = false;
    for (int corner = 0; mesh->corner_uvs && corner < 3 * mesh->triangle_count; corner++) {
        if (mesh->corner_uvs[corner] >= 0) {
            double *weight = &weights[mesh->corners[corner] - first_vertex(c)];
            *weight = cs_max(*weight, cs_painted_weight(&map, mesh->uvs[mesh->corner_uvs[corner]]));
            has_uvs = true;
        }
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        choose(c, v, weights[v]);
    }
    if (!has_uvs) {
        return cs_refuse(error, "the %s has no UVs to lay %s on; unwrap it, or select in another way",
                         c->noun, path);
    }
    return c->chosen->count > 0
               ? CS_OK
               : cs_refuse(error, "selects nothing; %s is black or transparent under every vertex", path);
}

static cs_status choose_side(const chooser *c, const cs_selection_def *def, cs_error *error) {
    const int columns = c->mesh.columns, rows = c->mesh.rows;
    if (columns == 0) {
        return cs_refuse(error, "a mesh has no sides; select by box, sphere, group, vertices, file or image");
    }
    const bool is_level = def->side == CS_SIDE_TOP || def->side == CS_SIDE_BOTTOM;
    const int length = is_level ? columns : rows, deepest = is_level ? rows : columns;
    if (def->depth > deepest) {
        return cs_refuse(error, "depth is %d, but the cloth is %d vertices deep", def->depth, deepest);
    }
    if (def->count > length) {
        return cs_refuse(error, "count is %d, but that side has %d vertices", def->count, length);
    }
    const int hooks = def->count < 0 ? length : def->count;
    for (int hook = 0; hook < hooks; hook++) {
        const double share = hooks == 1 ? 0.5 : (double)hook / (hooks - 1);
        const int along = (int)floor(share * (length - 1) + 0.5);
        for (int depth = 0; depth < def->depth; depth++) {
            const int inward =
                def->side == CS_SIDE_TOP || def->side == CS_SIDE_LEFT ? depth : deepest - 1 - depth;
            choose(c, is_level ? inward * columns + along : along * columns + inward, 1);
        }
    }
    return CS_OK;
}

static cs_status choose_all(const chooser *c, const cs_selection_def *def, cs_error *error) {
    switch (def->kind) {
    case CS_SELECT_VERTICES:
        for (int i = 0; i < def->vertices.count; i++) {
            CS_TRY(choose_index(c, def->vertices.items[i], 1, error));
        }
        return CS_OK;
    case CS_SELECT_GROUP:
        return choose_group(c, def->group, error);
    case CS_SELECT_FILE:
        return choose_from_file(c, def->file, error);
    case CS_SELECT_IMAGE:
        return choose_painted(c, def->image, error);
    case CS_SELECT_SIDE:
        return choose_side(c, def, error);
    default:
        return choose_region(c, def, error);
    }
}

static int compare_nodes(const void *a, const void *b) {
    return ((const cs_selected *)a)->node - ((const cs_selected *)b)->node;
}

/* A node that was chosen twice keeps its greater weight. */
static void drop_repeats(cs_selection *chosen) {
    qsort(chosen->items, (size_t)chosen->count, sizeof *chosen->items, compare_nodes);
    int last = 0;
    for (int i = 1; i < chosen->count; i++) {
        if (chosen->items[i].node == chosen->items[last].node) {
            chosen->items[last].weight = cs_max(chosen->items[last].weight, chosen->items[i].weight);
        } else {
            chosen->items[++last] = chosen->items[i];
        }
    }
    chosen->count = last + 1;
}

static cs_status select_with(chooser c, const cs_selection_def *def, const char *place, cs_error *error) {
    cs_selection *out = c.chosen;
    *out = (cs_selection){0};
    cs_arena scratch = {0};
    c.scratch = &scratch;
    cs_status status = choose_all(&c, def, error);
    cs_arena_release(&scratch);
    if (c.arena->failed) {
        return cs_out_of_memory(error);
    }
    if (status == CS_OK && out->count == 0) {
        status = cs_refuse(error, "selects nothing that is in a triangle");
    }
    if (status != CS_OK) {
        cs_error_prefix(error, "%s", place);
        return status;
    }
    drop_repeats(out);
    return CS_OK;
}

cs_status cs_select(cs_arena *arena, const cs_surface *surface, const cs_cloth *cloth,
                    const cs_selection_def *def, const char *place, cs_selection *out, cs_error *error) {
    const cs_mesh mesh = {.vertex_count = cloth->vertices.end - cloth->vertices.first,
                          .triangle_count = cloth->triangles.end - cloth->triangles.first,
                          .span_count = cloth->span_count,
                          .uvs = surface->uvs,
                          .corner_uvs = &surface->corner_uvs[3 * cloth->triangles.first],
                          .corners = &surface->corner_vertices[3 * cloth->triangles.first],
                          .spans = cloth->spans,
                          .columns = cloth->columns,
                          .rows = cloth->rows};
    return select_with((chooser){arena, NULL, surface->model, surface, cloth, mesh, "cloth", out}, def, place,
                       error);
}

cs_status cs_select_of_mesh(cs_arena *arena, const cs_model *model, const cs_mesh *mesh,
                            const cs_selection_def *def, const char *place, cs_selection *out,
                            cs_error *error) {
    return select_with((chooser){arena, NULL, model, NULL, NULL, *mesh, "mesh", out}, def, place, error);
}
