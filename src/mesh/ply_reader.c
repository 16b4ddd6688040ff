/* Binary little-endian PLY with triangles. Properties that a run does not write are skipped. */
#include "base/bytes.h"
#include "base/file.h"
#include "base/text.h"
#include "mesh/mesh.h"

#include <string.h>

enum { VELOCITY = 3, STRAIN = 6, HEALTH, BURN, RADIUS, SOURCE, CLOTH, FACE, COLUMNS, ABSENT = -1 };

static const char *const COLUMN_NAMES[COLUMNS] = {
    "x", "y", "z", "vx", "vy", "vz", "strain", "health", "burn", "radius", "source", "cloth", "face"};

/* Offsets and sizes are in bytes, within one row of an element. */
typedef struct {
    long vertices, faces;
    int vertex_size, face_size;
    int columns[COLUMNS]; /* where each is */
    int corners;          /* where the list of a face's corners is */
    int *current_size;    /* of the element whose properties are being read */
} layout;

static int size_of_type(const char *type) {
    static const struct {
        const char *name;
        int size;
    } types[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2},
                 {"int", 4},  {"uint", 4},  {"float", 4}, {"double", 8}};
    for (int i = 0; i < CS_COUNT(types); i++) {
        if (strcmp(type, types[i].name) == 0) {
            return types[i].size;
        }
    }
    return 0;
}

static cs_status read_element(layout *rows, const char *const *words, cs_error *error) {
    const bool is_vertex = strcmp(words[1], "vertex") == 0 && !rows->current_size;
    const bool is_face = strcmp(words[1], "face") == 0 && rows->current_size == &rows->vertex_size;
    if (!is_vertex && !is_face) {
        return cs_refuse(error, "expected the elements vertex and then face, got \"%.40s\"", words[1]);
    }
    long *count = is_vertex ? &rows->vertices : &rows->faces;
    const int limit = is_vertex ? CS_MAX_VERTICES : CS_MAX_TRIANGLES;
    if (!cs_parse_integer(words[2], count) || *count < 0 || *count > limit) {
        return cs_refuse(error, "expected a count from 0 to %d, got \"%.40s\"", limit, words[2]);
    }
    rows->current_size = is_vertex ? &rows->vertex_size : &rows->face_size;
    return CS_OK;
}

static cs_status read_property(layout *rows, const char *const *words, cs_error *error) {

    int size = size_of_type(words[1]);
    if (rows->current_size == &rows->face_size && rows->corners == ABSENT && strcmp(words[1], "list") == 0 &&
        size_of_type(words[2]) == 1 && strstr(words[3], "int") && size_of_type(words[3]) == 4) {
        rows->corners = rows->face_size;
        size = 1 + 3 * 4;
    }
    if (size == 0 || !rows->current_size || *rows->current_size > 1 << 16) {
        return cs_refuse(error, "cannot read a property of type \"%.40s\" here", words[1]);
    }
    for (int i = 0; i < COLUMNS; i++) {
        if (rows->current_size == (i == FACE ? &rows->face_size : &rows->vertex_size) &&
            strcmp(words[1], i < SOURCE ? "float" : "int") == 0 && strcmp(words[2], COLUMN_NAMES[i]) == 0) {
            rows->columns[i] = *rows->current_size;
        }
    }
    *rows->current_size += size;
    return CS_OK;
}

static cs_status read_header(cs_arena *arena, char *header, layout *rows, cs_ply_extras *extras,
                             cs_error *error) {
    for (cs_lines lines = {.unread = header}; cs_lines_next(&lines);) {
        const char *words[5];
        cs_vec3 swing;
        for (int i = 0; i < CS_COUNT(words); i++) {
            const char *word = cs_lines_word(&lines);
            words[i] = word ? word : "";
        }
        if (strcmp(words[0], "format") == 0 && strcmp(words[1], "binary_little_endian") != 0) {
            return cs_refuse(error, "expected the format binary_little_endian, got \"%.40s\"", words[1]);
        }
        if (strcmp(words[0], "element") == 0) {
            CS_TRY(read_element(rows, words, error));
        } else if (strcmp(words[0], "property") == 0) {
            CS_TRY(read_property(rows, words, error));
        } else if (strcmp(words[1], "swing") == 0 && cs_parse_number(words[2], &swing.x) &&
                   cs_parse_number(words[3], &swing.y) && cs_parse_number(words[4], &swing.z)) {
            cs_append(arena, extras->swings, swing);
        }
    }
    if (rows->columns[0] == ABSENT || rows->columns[1] == ABSENT || rows->columns[2] == ABSENT ||
        (rows->faces > 0 && rows->corners == ABSENT)) {
        return cs_refuse(error, "expected vertices with float x, y and z, and faces with a list of corners");
    }
    return CS_OK;
}

static cs_status read_vectors(const uint8_t *body, const layout *rows, const int *columns, cs_vec3 *out,
                              cs_error *error) {
    for (long i = 0; i < rows->vertices; i++, body += rows->vertex_size) {
        out[i] = (cs_vec3){cs_get_float(body + columns[0]), cs_get_float(body + columns[1]),
                           cs_get_float(body + columns[2])};
        if (!isfinite(out[i].x + out[i].y + out[i].z)) {
            return cs_refuse(error, "vertex %ld is not finite", i);
        }
    }
    return CS_OK;
}

static cs_status read_faces(const uint8_t *body, const layout *rows, int *corners, cs_error *error) {
    for (long i = 0; i < rows->faces; i++, body += rows->face_size) {
        const uint8_t *list = body + rows->corners;
        for (long k = 0; k < 3; k++) {
            const uint32_t vertex = cs_get_uint32(list + 1 + 4 * k);
            if (list[0] != 3 || vertex >= rows->vertices) {
                return cs_refuse(error, "face %ld is not a triangle of the file's vertices", i);
            }
            corners[3 * i + k] = (int)vertex;
        }
    }
    return CS_OK;
}

/* Of four-byte values; NULL if the column is absent. */
static void *read_column(cs_arena *arena, const uint8_t *body, long count, int row_size, int column) {
    uint32_t *values = column == ABSENT ? NULL : cs_new(arena, uint32_t, count);
    for (long i = 0; values && i < count; i++) {
        const uint32_t bits = cs_get_uint32(body + i * row_size + column);
        memcpy(&values[i], &bits, sizeof bits);
    }
    return values;
}

static void read_extras(cs_arena *arena, const uint8_t *body, const layout *rows, cs_ply_extras *extras) {
    extras->strain = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[STRAIN]);
    extras->health = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[HEALTH]);
    extras->burn = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[BURN]);
    extras->radius = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[RADIUS]);
    extras->source = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[SOURCE]);
    extras->cloth = read_column(arena, body, rows->vertices, rows->vertex_size, rows->columns[CLOTH]);
    extras->face = read_column(arena, body + rows->vertices * rows->vertex_size, rows->faces, rows->face_size,
                               rows->columns[FACE]);
}

static cs_status read_mesh(cs_arena *arena, cs_bytes file, cs_mesh *out, cs_ply_extras *extras,
                           cs_error *error) {
    static const char terminator[] = "\nend_header\n";
    char *end = strstr(file.data, terminator);
    if (strncmp(file.data, "ply", 3) != 0 || !end) {
        return cs_refuse(error, "has no PLY header");
    }
    *end = '\0';
    layout rows = {.corners = ABSENT};
    for (int i = 0; i < COLUMNS; i++) {
        rows.columns[i] = ABSENT;
    }
    *extras = (cs_ply_extras){0};
    CS_TRY(read_header(arena, file.data, &rows, extras, error));
    const uint8_t *body = (const uint8_t *)end + strlen(terminator);
    const long promised = rows.vertices * rows.vertex_size + rows.faces * rows.face_size;
    const long present = (const uint8_t *)file.data + file.size - body;
    if (present != promised) {
        return cs_refuse(error, "its header promises %ld bytes of triangles and vertices, but %ld follow",
                         promised, present);
    }
    const bool moves = rows.columns[3] != ABSENT && rows.columns[4] != ABSENT && rows.columns[5] != ABSENT;
    *out = (cs_mesh){.vertex_count = (int)rows.vertices,
                     .triangle_count = (int)rows.faces,
                     .positions = cs_new(arena, cs_vec3, rows.vertices),
                     .corners = cs_new(arena, int, 3 * rows.faces)};
    extras->velocities = moves ? cs_new(arena, cs_vec3, rows.vertices) : NULL;
    read_extras(arena, body, &rows, extras);
    if (arena->failed) {
        return cs_out_of_memory(error);
    }
    CS_TRY(read_vectors(body, &rows, rows.columns, out->positions, error));
    if (moves) {
        CS_TRY(read_vectors(body, &rows, rows.columns + VELOCITY, extras->velocities, error));
    }
    return read_faces(body + rows.vertices * rows.vertex_size, &rows, out->corners, error);
}

cs_status cs_mesh_read_ply(cs_arena *arena, const char *path, cs_mesh *out, cs_ply_extras *extras,
                           cs_error *error) {
    cs_arena scratch = {0};
    cs_bytes file;
    cs_status status = cs_file_read(&scratch, path, &file, error);
    if (status == CS_OK && (status = read_mesh(arena, file, out, extras, error)) != CS_OK) {
        cs_error_prefix(error, "%s", path);
    }
    cs_arena_release(&scratch);
    return status;
}
