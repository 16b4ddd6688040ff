/* Wavefront OBJ. Only `v` makes a vertex: a corner's `vt` is kept beside it, and its `vn` is ignored. */
#include "base/file.h"
#include "base/text.h"
#include "mesh/mesh.h"
#include "mesh/triangulate.h"

#include <string.h>
#include <strings.h>

typedef struct {
    int first_corner, corner_count, first_triangle, line;
} face;

/* Faces are triangulated at the end, since one may cite a vertex that comes after it. */
typedef struct {
    cs_arena *arena, *scratch;
    cs_mesh *mesh;
    cs_lines lines;
    face *faces;
    int *face_vertices, *face_uvs;
    int face_count, corner_count;
    int open_object;            /* the span of the current `o`, or -1 */
    int first_group, end_group; /* the spans of the current `g` */
    const char *unknown;        /* the first statement that we do not know */
    int unknown_line, unknown_count;
} reader;

static cs_status read_numbers(reader *r, const char *what, int needed, int wanted, double *values,
                              cs_error *error) {
    for (int i = 0; i < wanted; i++) {
        const char *word = cs_lines_word(&r->lines);
        if (!word) {
            return i >= needed ? CS_OK : cs_refuse(error, "%s needs %d numbers, got %d", what, needed, i);
        }
        if (!cs_parse_number(word, &values[i])) {
            return cs_refuse(error, "%s needs finite numbers, got \"%.40s\"%s", what, word,
                             strchr(word, ',') ? "; the decimal mark is a point, and spaces part numbers"
                                               : "");
        }
    }
    return CS_OK;
}

static cs_status read_vertex(reader *r, cs_error *error) {
    double p[3];
    CS_TRY(read_numbers(r, "a vertex", 3, 3, p, error));
    if (r->mesh->vertex_count == CS_MAX_VERTICES) {
        return cs_refuse(error, "more than the limit of %d vertices", CS_MAX_VERTICES);
    }
    if (!cs_reserve(r->arena, r->mesh->positions, r->mesh->vertex_count + 1)) {
        return cs_out_of_memory(error);
    }
    r->mesh->positions[r->mesh->vertex_count++] = (cs_vec3){p[0], p[1], p[2]};
    return CS_OK;
}

static cs_status read_uv(reader *r, cs_error *error) {
    const double limit = 1e9;
    double uv[2] = {0, 0};
    CS_TRY(read_numbers(r, "a texture coordinate", 1, 2, uv, error));
    if (fabs(uv[0]) > limit || fabs(uv[1]) > limit) {
        return cs_refuse(error, "a texture coordinate is beyond the limit of %g", limit);
    }
    if (r->mesh->uv_count == 3 * CS_MAX_TRIANGLES) {
        return cs_refuse(error, "more than the limit of %d texture coordinates", 3 * CS_MAX_TRIANGLES);
    }
    if (!cs_reserve(r->arena, r->mesh->uvs, r->mesh->uv_count + 1)) {
        return cs_out_of_memory(error);
    }
    r->mesh->uvs[r->mesh->uv_count++] = (cs_uv){(float)uv[0], (float)uv[1]};
    return CS_OK;
}

/* An index counts from 1, or back from the latest of `so_far` when it is negative. Returns -1 if it is
 * neither. */
static int resolve_index(const char *word, int so_far) {
    long index;
    if (!cs_parse_integer(word, &index) || index == 0 || index < -so_far || index > INT32_MAX) {
        return -1;
    }
    return (int)(index < 0 ? so_far + index : index - 1);
}

/* v, v/vt, v//vn or v/vt/vn */
static cs_status read_corner(reader *r, char *word, cs_error *error) {
    const char *vertex_word = strsep(&word, "/"), *uv_word = strsep(&word, "/");
    const int vertex = resolve_index(vertex_word, r->mesh->vertex_count);
    if (vertex < 0) {
        return cs_refuse(error, "\"%.40s\" is not a vertex; they count from 1, or back from -1 to -%d",
                         vertex_word, r->mesh->vertex_count);
    }
    if (!cs_reserve(r->scratch, r->face_vertices, r->corner_count + 1) ||
        !cs_reserve(r->scratch, r->face_uvs, r->corner_count + 1)) {
        return cs_out_of_memory(error);
    }
    r->face_vertices[r->corner_count] = vertex;
    r->face_uvs[r->corner_count++] = uv_word ? resolve_index(uv_word, r->mesh->uv_count) : -1;
    return CS_OK;
}

static cs_status read_face(reader *r, cs_error *error) {
    face added = {r->corner_count, 0, r->mesh->triangle_count, r->lines.number};
    for (char *word; (word = cs_lines_word(&r->lines));) {
        if (++added.corner_count > CS_MAX_FACE_CORNERS) {
            return cs_refuse(error, "a face has more than the limit of %d corners", CS_MAX_FACE_CORNERS);
        }
        CS_TRY(read_corner(r, word, error));
    }
    if (added.corner_count < 3) {
        return cs_refuse(error, "a face needs 3 corners or more, got %d", added.corner_count);
    }
    r->mesh->triangle_count += added.corner_count - 2;
    if (r->mesh->triangle_count > CS_MAX_TRIANGLES) {
        return cs_refuse(error, "more than the limit of %d triangles", CS_MAX_TRIANGLES);
    }
    if (!cs_reserve(r->scratch, r->faces, r->face_count + 1)) {
        return cs_out_of_memory(error);
    }
    r->faces[r->face_count++] = added;
    return CS_OK;
}

/* Lines matter only as seams, so a stray one that cites no vertex is no reason to refuse the file. */
static cs_status read_line(reader *r, cs_error *error) {
    int last = -1;
    for (char *word; (word = cs_lines_word(&r->lines));) {
        const int vertex = resolve_index(strsep(&word, "/"), r->mesh->vertex_count);
        if (last >= 0 && vertex >= 0) {
            cs_append(r->arena, r->mesh->line_ends, last);
            cs_append(r->arena, r->mesh->line_ends, vertex);
        }
        last = vertex;
    }
    return r->arena->failed ? cs_out_of_memory(error) : CS_OK;
}

static void close_spans(reader *r, int first, int end) {
    for (int span = cs_max_int(first, 0); span < end; span++) {
        r->mesh->spans[span].end = r->mesh->triangle_count;
    }
}

static cs_status open_span(reader *r, const char *name, cs_error *error) {
    cs_mesh *mesh = r->mesh;
    const char *copy = cs_arena_format(r->arena, "%s", name);
    if (!copy || !cs_reserve(r->arena, mesh->spans, mesh->span_count + 1)) {
        return cs_out_of_memory(error);
    }
    mesh->spans[mesh->span_count++] = (cs_face_span){copy, mesh->triangle_count, mesh->triangle_count};
    return CS_OK;
}

/* What is left of the line, without the blanks round it. */
static const char *trimmed_rest(const reader *r) {
    char *rest = r->lines.rest_of_line + strspn(r->lines.rest_of_line, " \t");
    for (char *end = rest + strlen(rest); end > rest && (end[-1] == ' ' || end[-1] == '\t');) {
        *--end = '\0';
    }
    return rest;
}

static cs_status read_object(reader *r, cs_error *error) {
    close_spans(r, r->open_object, r->open_object + 1);
    close_spans(r, r->first_group, r->end_group);
    r->open_object = r->mesh->span_count;
    r->first_group = r->end_group = 0;
    return open_span(r, trimmed_rest(r), error);
}

/* `g a b` names two groups by the format, and one with a space in it by some exporters. Both readings work.
 */
static cs_status read_group(reader *r, cs_error *error) {
    close_spans(r, r->first_group, r->end_group);
    r->first_group = r->mesh->span_count;
    const char *whole = trimmed_rest(r);
    if (strpbrk(whole, " \t")) {
        CS_TRY(open_span(r, whole, error));
    }
    for (const char *name; (name = cs_lines_word(&r->lines));) {
        CS_TRY(open_span(r, name, error));
    }
    r->end_group = r->mesh->span_count;
    return CS_OK;
}

static cs_status skip_statement(reader *r, const char *keyword) {
    static const char *const harmless[] = {"vn", "s", "usemtl", "mtllib", "p"};
    for (int i = 0; i < CS_COUNT(harmless); i++) {
        if (strcmp(keyword, harmless[i]) == 0) {
            return CS_OK;
        }
    }
    if (r->unknown_count++ == 0) {
        r->unknown = keyword;
        r->unknown_line = r->lines.number;
    }
    return CS_OK;
}

static cs_status read_statement(reader *r, cs_error *error) {
    static const struct {
        const char *keyword;
        cs_status (*read)(reader *, cs_error *);
    } statements[] = {{"v", read_vertex}, {"f", read_face},   {"vt", read_uv},
                      {"g", read_group},  {"o", read_object}, {"l", read_line}};
    const char *keyword = cs_lines_word(&r->lines);
    if (!keyword) {
        return CS_OK;
    }
    for (int i = 0; i < CS_COUNT(statements); i++) {
        if (strcasecmp(keyword, statements[i].keyword) == 0) {
            return statements[i].read(r, error);
        }
    }
    return skip_statement(r, keyword);
}

/* A face keeps its UVs only if every corner has one. */
static cs_status add_triangles(const reader *r, face polygon, cs_vec3 *points, int *picks, cs_error *error) {
    cs_mesh *mesh = r->mesh;
    const int *vertices = &r->face_vertices[polygon.first_corner], *uvs = &r->face_uvs[polygon.first_corner];
    bool has_uvs = true;
    for (int i = 0; i < polygon.corner_count; i++) {
        if (vertices[i] >= mesh->vertex_count) {
            return cs_refuse(error, "a face cites vertex %d, but the file has %d", vertices[i] + 1,
                             mesh->vertex_count);
        }
        has_uvs = has_uvs && uvs[i] >= 0 && uvs[i] < mesh->uv_count;
    }
    const int *order = (const int[]){0, 1, 2};
    if (polygon.corner_count > 3) {
        for (int i = 0; i < polygon.corner_count; i++) {
            points[i] = mesh->positions[vertices[i]];
        }
        cs_triangulate(points, polygon.corner_count, picks);
        order = picks;
    }
    for (int i = 0; i < 3 * (polygon.corner_count - 2); i++) {
        mesh->corners[3 * polygon.first_triangle + i] = vertices[order[i]];
        mesh->corner_uvs[3 * polygon.first_triangle + i] = has_uvs ? uvs[order[i]] : -1;
    }
    return CS_OK;
}

/* On failure, r->lines.number is the line at fault. */
static cs_status read_mesh(reader *r, cs_error *error) {
    while (cs_lines_next(&r->lines)) {
        CS_TRY(read_statement(r, error));
    }
    close_spans(r, r->open_object, r->open_object + 1);
    close_spans(r, r->first_group, r->end_group);
    r->mesh->corners = cs_new(r->arena, int, 3 * r->mesh->triangle_count);
    r->mesh->corner_uvs = cs_new(r->arena, int, 3 * r->mesh->triangle_count);
    cs_vec3 *points = cs_new(r->scratch, cs_vec3, CS_MAX_FACE_CORNERS);
    int *picks = cs_new(r->scratch, int, 3 * CS_MAX_FACE_CORNERS);
    if (r->arena->failed || r->scratch->failed) {
        return cs_out_of_memory(error);
    }
    for (int i = 0; i < r->face_count; i++) {
        r->lines.number = r->faces[i].line;
        CS_TRY(add_triangles(r, r->faces[i], points, picks, error));
    }
    return CS_OK;
}

cs_status cs_mesh_read_obj(cs_arena *arena, const char *path, cs_mesh *out, cs_warnings *warnings,
                           cs_error *error) {
    *out = (cs_mesh){0};
    cs_arena scratch = {0};
    cs_bytes text;
    cs_status status = cs_file_read_text(&scratch, path, &text, error);
    if (status == CS_OK) {
        reader r = {
            .arena = arena, .scratch = &scratch, .mesh = out, .lines.unread = text.data, .open_object = -1};
        status = read_mesh(&r, error);
        if (status != CS_OK) {
            cs_error_prefix(error, "%s:%d", path, r.lines.number);
        } else if (r.unknown && warnings) {
            cs_warn(warnings, "%s:%d: skipped the unknown statement \"%.20s\" (%d such lines in all)", path,
                    r.unknown_line, r.unknown, r.unknown_count);
        }
    }
    cs_arena_release(&scratch);
    return status;
}
