#include "compare/files.h"

#include "base/file.h"
#include "base/text.h"
#include "mesh/mesh.h"

#include <cJSON.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A file as it was read: its bytes, and whichever member its kind has. */
typedef struct {
    cs_bytes bytes;
    cs_mesh mesh;
    png_image picture;
    uint8_t *pixels; /* RGBA */
} content;

cs_file_kind cs_kind_of_file(const char *path) {
    static const struct {
        const char *extension;
        cs_file_kind kind;
    } kinds[] = {{"obj", CS_FILE_MESH},
                 {"ply", CS_FILE_MESH},
                 {"png", CS_FILE_PICTURE},
                 {"csv", CS_FILE_TABLE},
                 {"json", CS_FILE_MANIFEST}};
    for (int i = 0; i < CS_COUNT(kinds); i++) {
        if (strcasecmp(cs_path_extension(path), kinds[i].extension) == 0) {
            return kinds[i].kind;
        }
    }
    return CS_FILE_UNKNOWN;
}

bool cs_kind_counts(cs_file_kind kind, cs_diff_options options) {
    return options.tolerance < 0 || kind == CS_FILE_MESH ||
           (kind == CS_FILE_PICTURE && options.pixel_tolerance >= 0);
}

/* ---- Meshes ---- */

static cs_status read_mesh(cs_arena *scratch, const char *path, content *out, cs_error *error) {
    cs_vec3 *velocities;
    return strcasecmp(cs_path_extension(path), "ply") == 0
               ? cs_mesh_read_ply(scratch, path, &out->mesh, &velocities, error)
               : cs_mesh_read_obj(scratch, path, &out->mesh, NULL, error);
}

static void compare_meshes(cs_comparison *c, const content *first, const content *second) {
    const cs_mesh *a = &first->mesh, *b = &second->mesh;
    if (a->vertex_count != b->vertex_count || a->triangle_count != b->triangle_count) {
        cs_differ(c, "%d vertices and %d triangles, against %d and %d", a->vertex_count, a->triangle_count,
                  b->vertex_count, b->triangle_count);
        return;
    }
    for (int corner = 0; corner < 3 * a->triangle_count; corner++) {
        if (a->corners[corner] != b->corners[corner]) {
            cs_differ(c, "triangle %d has other vertices", corner / 3);
            return;
        }
    }
    double furthest = 0;
    int vertex = 0;
    for (int v = 0; v < a->vertex_count; v++) {
        const double apart = cs_distance(a->positions[v], b->positions[v]);
        vertex = apart > furthest ? v : vertex;
        furthest = cs_max(apart, furthest);
    }
    if (furthest > cs_max(c->options.tolerance, 0)) {
        cs_differ(c, "up to %.3g m apart, at vertex %d", furthest, vertex);
    } else if (c->options.tolerance < 0 &&
               (first->bytes.size != second->bytes.size ||
                memcmp(first->bytes.data, second->bytes.data, first->bytes.size) != 0)) {
        cs_differ(
            c, "the positions and faces are the same, but not the rest (velocities, UVs, names or colours)");
    }
}

/* ---- Pictures: by their pixels, since zlib's versions compress differently ---- */

static cs_status read_picture(cs_arena *scratch, const char *path, content *out, cs_error *error) {
    enum { LARGEST_SIDE = 16384 };
    png_image *image = &out->picture;
    image->version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(image, out->bytes.data, out->bytes.size)) {
        image->format = PNG_FORMAT_RGBA;
        const bool fits = image->width <= LARGEST_SIDE && image->height <= LARGEST_SIDE;
        out->pixels = fits ? cs_new(scratch, uint8_t, (ptrdiff_t)4 * image->width * image->height) : NULL;
        if (!out->pixels) {
            png_image_free(image);
            return fits ? cs_out_of_memory(error)
                        : cs_refuse(error, "%s: larger than %d pixels a side", path, LARGEST_SIDE);
        }
        if (png_image_finish_read(image, NULL, out->pixels, 0, NULL)) {
            return CS_OK;
        }
    }
    return cs_refuse(error, "%s: not a whole PNG: %s", path, image->message);
}

static void compare_pictures(cs_comparison *c, const content *a, const content *b) {
    const unsigned width = a->picture.width, height = a->picture.height;
    if (width != b->picture.width || height != b->picture.height) {
        cs_differ(c, "%u x %u pixels, against %u x %u", width, height, b->picture.width, b->picture.height);
        return;
    }
    int worst = 0;
    size_t pixel = 0;
    for (size_t i = 0; i < (size_t)4 * width * height; i++) {
        const int apart = abs(a->pixels[i] - b->pixels[i]);
        pixel = apart > worst ? i / 4 : pixel;
        worst = cs_max_int(apart, worst);
    }
    if (worst > cs_max_int(c->options.pixel_tolerance, 0)) {
        cs_differ(c, "up to %d of 255 apart, at pixel [%zu, %zu]", worst, pixel % width, pixel / width);
    }
}

/* ---- Tables: a run's have a header, no quotes, and the frame in the first column ---- */

static cs_status read_text(cs_arena *scratch, const char *path, content *out, cs_error *error) {
    return cs_file_read_text(scratch, path, &out->bytes, error);
}

static void name_differing_cell(cs_comparison *c, char *header, char *row_a, char *row_b) {
    for (;;) {
        const char *name = strsep(&header, ","), *a = strsep(&row_a, ","), *b = strsep(&row_b, ",");
        if (!a || !b || strcmp(a, b) != 0) {
            cs_differ(c, "%.60s is %.60s, against %.60s", name ? name : "a cell", a ? a : "missing",
                      b ? b : "missing");
            return;
        }
    }
}

static void compare_tables(cs_comparison *c, const content *first, const content *second) {
    cs_lines a = {.unread = first->bytes.data}, b = {.unread = second->bytes.data};
    char *header = NULL;
    for (;;) {
        const bool has_a = cs_lines_next(&a), has_b = cs_lines_next(&b);
        if (has_a && has_b && strcmp(a.rest_of_line, b.rest_of_line) == 0) {
            header = header ? header : a.rest_of_line;
            continue;
        }
        if (has_a || has_b) {
            c->frame = (int)cs_clamp(strtod(has_a ? a.rest_of_line : b.rest_of_line, NULL), 0, INT32_MAX);
        }
        if (has_a && has_b) {
            name_differing_cell(c, header, a.rest_of_line, b.rest_of_line);
        } else if (has_a || has_b) {
            cs_differ(c, "%s has no such row", c->paths[has_a]);
        }
        return;
    }
}

/* ---- run.json: how the run ended. The scene's record grows with the program, and is no result. ---- */

static cs_status read_manifest(cs_arena *scratch, const char *path, content *out, cs_error *error) {
    cJSON *manifest = cJSON_Parse(out->bytes.data);
    const char *status = cJSON_GetStringValue(cJSON_GetObjectItem(manifest, "status"));
    const double frames = cJSON_GetNumberValue(cJSON_GetObjectItem(manifest, "frames"));
    out->bytes.data = status ? cs_arena_format(scratch, "%s at frame %.0f", status, frames) : NULL;
    cJSON_Delete(manifest);
    if (scratch->failed) {
        return cs_out_of_memory(error);
    }
    return out->bytes.data ? CS_OK : cs_refuse(error, "%s: not the record of a run", path);
}

static void compare_manifests(cs_comparison *c, const content *a, const content *b) {
    if (strcmp(a->bytes.data, b->bytes.data) != 0) {
        cs_differ(c, "one run is %.100s, the other %.100s", a->bytes.data, b->bytes.data);
    }
}

cs_status cs_compare_files(cs_comparison *c, cs_error *error) {
    static const struct {
        cs_status (*read)(cs_arena *, const char *, content *, cs_error *);
        void (*compare)(cs_comparison *, const content *, const content *);
    } kinds[] = {[CS_FILE_MESH] = {read_mesh, compare_meshes},
                 [CS_FILE_PICTURE] = {read_picture, compare_pictures},
                 [CS_FILE_TABLE] = {read_text, compare_tables},
                 [CS_FILE_MANIFEST] = {read_manifest, compare_manifests}};
    const cs_file_kind kind = cs_kind_of_file(c->paths[0]);
    content sides[2] = {0};
    int damaged = 0;
    c->same = true;
    c->frame = -1;
    for (int side = 0; side < 2; side++) {
        CS_TRY(cs_file_read(c->scratch, c->paths[side], &sides[side].bytes, error));
        const cs_status status = kinds[kind].read(c->scratch, c->paths[side], &sides[side], &c->how);
        if (status != CS_OK && (status != CS_INVALID_INPUT || ++damaged == 2)) {
            return cs_fail(error, status, "%s", c->how.message);
        }
    }
    c->same = damaged == 0;
    if (c->same) {
        kinds[kind].compare(c, &sides[0], &sides[1]);
    }
    return CS_OK;
}
