/* An animation as samples of every vertex: from a file for each, or from a point cache. */
#define _GNU_SOURCE /* strverscmp() */
#include "base/file.h"
#include "scene/mesh_loader.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static cs_status add_sample(const cs_mesh_loader *l, const char *path, cs_vec3 *points, int count,
                            cs_error *error) {
    cs_animated_mesh *animated = l->animated;
    if (count != animated->mesh.vertex_count) {
        return cs_refuse(error, "%s: has %d vertices, and %s has %d", path, count, l->def->file,
                         animated->mesh.vertex_count);
    }
    CS_TRY(cs_transform_points(&l->def->transform, points, count, error));
    float *shifts = animated->shifts + (ptrdiff_t)3 * count * animated->sample_count++;
    for (int i = 0; i < 3 * count; i++) {
        shifts[i] = (float)cs_axis(cs_sub(points[i / 3], animated->mesh.positions[i / 3]), i % 3);
    }
    return CS_OK;
}

static bool make_room(const cs_mesh_loader *l, int samples) {
    return (l->animated->shifts =
                cs_new(l->arena, float, (ptrdiff_t)3 * l->animated->mesh.vertex_count * samples)) != NULL;
}

static cs_status read_cache(cs_arena *scratch, const cs_mesh_loader *l, cs_error *error) {
    const char *path = cs_path_beside(scratch, l->scene->path, l->def->animation->cache);
    cs_point_cache cache;
    CS_TRY(path ? cs_read_pc2(scratch, path, &cache, error) : cs_out_of_memory(error));
    cs_vec3 *points = cs_new(scratch, cs_vec3, cache.point_count);
    if (!points ||
        (cache.point_count == l->animated->mesh.vertex_count && !make_room(l, cache.sample_count))) {
        return cs_out_of_memory(error);
    }
    for (int sample = 0; sample < cache.sample_count; sample++) {
        cs_pc2_sample(&cache, sample, points);
        CS_TRY(add_sample(l, path, points, cache.point_count, error));
    }
    return CS_OK;
}

static int compare_numbered(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Appends a path to a pattern, in which only the `wild` characters keep their meaning. */
static char *escape_into(char *at, const char *path, size_t length, const char *wild) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("*?[\\", path[i]) && !strchr(wild, path[i])) {
            *at++ = '\\';
        }
        *at++ = path[i];
    }
    return at;
}

static cs_status list_matches(cs_arena *scratch, const char *path, const char *typed, cs_texts *paths,
                              cs_error *error) {
    const size_t folder = strlen(path) - strlen(typed);
    char *pattern = cs_new(scratch, char, 2 * (ptrdiff_t)strlen(path) + 1);
    if (!pattern) {
        return cs_out_of_memory(error);
    }
    escape_into(escape_into(pattern, path, folder, ""), typed, strlen(typed), "*");
    glob_t found = {0};
    const int result = glob(pattern, GLOB_NOSORT, NULL, &found);
    if (result == 0) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_numbered);
    }
    for (size_t i = 0; result == 0 && i < found.gl_pathc; i++) {
        const char *copy = cs_arena_format(scratch, "%s", found.gl_pathv[i]);
        cs_append(scratch, *paths, copy);
    }
    globfree(&found);
    return result == 0              ? CS_OK
           : result == GLOB_NOMATCH ? cs_refuse(error, "%s: no file matches", path)
                                    : cs_out_of_memory(error);
}

static cs_status read_files(cs_arena *scratch, const cs_mesh_loader *l, cs_error *error) {
    const cs_texts files = l->def->animation->files;
    cs_texts paths = {0};
    for (int i = 0; i < files.count; i++) {
        const char *path = cs_path_beside(scratch, l->scene->path, files.items[i]);
        if (path && strchr(files.items[i], '*')) {
            CS_TRY(list_matches(scratch, path, files.items[i], &paths, error));
        } else {
            cs_append(scratch, paths, path);
        }
    }
    cs_status status = !scratch->failed && make_room(l, paths.count) ? CS_OK : cs_out_of_memory(error);
    for (int i = 0; status == CS_OK && i < paths.count; i++) {
        cs_arena one = {0};
        cs_mesh sample;
        status = cs_mesh_read(&one, paths.items[i], &sample, NULL, error);
        status = status == CS_OK ? add_sample(l, paths.items[i], sample.positions, sample.vertex_count, error)
                                 : status;
        cs_arena_release(&one);
    }
    return status;
}

cs_status cs_load_samples(const cs_mesh_loader *l, cs_error *error) {
    const cs_animation_def *def = l->def->animation;
    cs_animated_mesh *animated = l->animated;
    cs_arena scratch = {0};
    const cs_status status = def->cache ? read_cache(&scratch, l, error) : read_files(&scratch, l, error);
    cs_arena_release(&scratch);
    animated->fps = cs_is_given(def->fps) ? def->fps : l->scene->description.fps;
    animated->playback.duration = cs_max_int(animated->sample_count - 1, 0) / animated->fps;
    CS_TRY_AT(status, error, "animation");
    return CS_OK;
}
