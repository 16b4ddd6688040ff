#include "compare/files.h"

#include "mesh/mesh.h"

#include <cJSON.h>
#include <string.h>

cs_file_kind cs_kind_of_file(const char *path) {
    static const struct {
        const char *extension;
        cs_file_kind kind;
    } kinds[] = {{"obj", CS_FILE_MESH},      {"ply", CS_FILE_MESH},       {"pc2", CS_FILE_ANIMATION},
                 {"npz", CS_FILE_ANIMATION}, {"usda", CS_FILE_ANIMATION}, {"glb", CS_FILE_ANIMATION},
                 {"png", CS_FILE_PICTURE},   {"csv", CS_FILE_TABLE},      {"json", CS_FILE_MANIFEST},
                 {"bin", CS_FILE_PROPS}};
    for (int i = 0; i < CS_COUNT(kinds); i++) {
        if (cs_path_is_a(path, kinds[i].extension)) {
            return kinds[i].kind;
        }
    }
    return CS_FILE_UNKNOWN;
}

bool cs_kind_counts(cs_file_kind kind, cs_diff_options options) {
    return options.tolerance < 0 || kind == CS_FILE_MESH || kind == CS_FILE_ANIMATION ||
           (kind == CS_FILE_PICTURE && options.pixel_tolerance >= 0);
}

static bool have_same_bytes(cs_comparison *c) {
    cs_bytes files[2];
    for (int side = 0; side < 2; side++) {
        cs_note_reading(c, cs_file_read(c->scratch, c->paths[side], &files[side], &c->how));
    }
    return !c->same ||
           (files[0].size == files[1].size && memcmp(files[0].data, files[1].data, files[0].size) == 0);
}

static void compare_shapes(cs_comparison *c, const cs_mesh *a, const cs_mesh *b) {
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
    const cs_gap gap = cs_widest_gap(a->positions, b->positions, a->vertex_count);
    if (!(gap.distance <= cs_max(c->options.tolerance, 0))) {
        cs_differ(c, "up to %.3g m apart, at vertex %d", gap.distance, gap.vertex);
    }
}

static void compare_meshes(cs_comparison *c) {
    cs_mesh meshes[2];
    for (int side = 0; side < 2; side++) {
        cs_ply_extras extras;
        cs_note_reading(c, cs_path_is_a(c->paths[side], "ply")
                               ? cs_mesh_read_ply(c->scratch, c->paths[side], &meshes[side], &extras, &c->how)
                               : cs_mesh_read_obj(c->scratch, c->paths[side], &meshes[side], NULL, &c->how));
    }
    if (c->same) {
        compare_shapes(c, &meshes[0], &meshes[1]);
    }
    if (c->same && c->options.tolerance < 0 && !have_same_bytes(c)) {
        cs_differ(
            c, "the positions and faces are the same, but not the rest (velocities, UVs, names or colours)");
    }
}

/* How the run ended. The scene's record grows with the program, and is no result. */
static cs_status read_ending(cs_arena *scratch, const char *path, const char **ending, cs_error *error) {
    cs_bytes text;
    CS_TRY(cs_file_read(scratch, path, &text, error));
    cJSON *manifest = cJSON_Parse(text.data);
    const char *status = cJSON_GetStringValue(cJSON_GetObjectItem(manifest, "status"));
    const double frames = cJSON_GetNumberValue(cJSON_GetObjectItem(manifest, "frames"));
    *ending = status ? cs_arena_format(scratch, "%s at frame %.0f", status, frames) : NULL;
    cJSON_Delete(manifest);
    return *ending ? CS_OK : cs_refuse(error, "%s: not the record of a run", path);
}

static void compare_manifests(cs_comparison *c) {
    const char *endings[2] = {"", ""};
    for (int side = 0; side < 2; side++) {
        cs_note_reading(c, read_ending(c->scratch, c->paths[side], &endings[side], &c->how));
    }
    if (c->same && endings[0] && endings[1] && strcmp(endings[0], endings[1]) != 0) {
        cs_differ(c, "one run is %.100s, the other %.100s", endings[0], endings[1]);
    }
}

static void compare_props(cs_comparison *c) {
    if (!have_same_bytes(c)) {
        cs_differ(c, "other UVs, textures or mesh colliders");
    }
}

cs_status cs_compare_files(cs_comparison *c, cs_error *error) {
    static void (*const comparers[])(cs_comparison *) = {
        [CS_FILE_MESH] = compare_meshes,         [CS_FILE_ANIMATION] = cs_compare_animations,
        [CS_FILE_PICTURE] = cs_compare_pictures, [CS_FILE_TABLE] = cs_compare_tables,
        [CS_FILE_MANIFEST] = compare_manifests,  [CS_FILE_PROPS] = compare_props};
    c->same = true;
    c->frame = -1;
    c->damaged = 0;
    comparers[cs_kind_of_file(c->paths[0])](c);
    return c->scratch->failed ? cs_out_of_memory(error)
           : c->damaged >= 2  ? cs_refuse(error, "%s", c->how.message)
                              : CS_OK;
}
