/* PC2, NPZ, USDA and GLB as a run writes them, by the positions in each sample. The files are mapped, since
 * they may be larger than memory. */
#define _GNU_SOURCE /* memmem() */
#include "base/bytes.h"
#include "compare/files.h"

#include <cJSON.h>
#include <fcntl.h>
#include <minizip/unzip.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path;
    cs_bytes file;
    cs_bytes faces;
    int points;
    CS_LIST(const char *) samples;
    bool is_text;
    bool is_relative; /* later samples are differences from the first */
} track;

/* False if they would not lie in the file. */
static bool place_samples(cs_arena *scratch, track *t, double start, double stride, double points,
                          double count) {
    const bool fits = start >= 0 && points >= 1 && points <= 1e9 && stride >= 12 * points && count >= 1 &&
                      start + (count - 1) * stride + 12 * points <= (double)t->file.size;
    for (int i = 0; fits && i < count; i++) {
        cs_append(scratch, t->samples, t->file.data + (size_t)(start + i * stride));
    }
    t->points = fits ? (int)points : 0;
    return fits;
}

static bool index_pc2(cs_arena *scratch, track *t) {
    const uint8_t *header = (const uint8_t *)t->file.data;
    const double points = cs_get_uint32(header + 16);
    return place_samples(scratch, t, 32, 12 * points, points, cs_get_uint32(header + 28));
}

static cs_bytes find_array(const track *t, const char *name) {
    unzFile zip = unzOpen64(t->path);
    unz_file_info64 about;
    cs_bytes found = {0};
    if (unzLocateFile(zip, name, 1) == UNZ_OK &&
        unzGetCurrentFileInfo64(zip, &about, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK &&
        about.compression_method == 0 && unzOpenCurrentFile(zip) == UNZ_OK) {
        const uint64_t start = unzGetCurrentFileZStreamPos64(zip);
        found = start < t->file.size && about.uncompressed_size <= t->file.size - start
                    ? (cs_bytes){t->file.data + start, about.uncompressed_size}
                    : found;
    }
    unzClose(zip);
    return found;
}

static bool index_npz(cs_arena *scratch, track *t) {
    enum { HEADER_BYTES = 128 };
    const cs_bytes positions = find_array(t, "positions.npy");
    char header[HEADER_BYTES + 1] = "";
    memcpy(header, positions.size >= HEADER_BYTES ? positions.data : "",
           positions.size >= HEADER_BYTES ? HEADER_BYTES : 0);
    char *shape = memchr(header, '(', HEADER_BYTES);
    if (!shape) {
        return false;
    }
    const double frames = strtod(shape + 1, &shape), points = *shape ? strtod(shape + 1, NULL) : 0;
    t->faces = find_array(t, "faces.npy");
    return t->faces.data && place_samples(scratch, t, (double)(positions.data - t->file.data) + HEADER_BYTES,
                                          12 * points, points, frames);
}

static double number_in(const cJSON *json, const char *list, int index, const char *key) {
    return cJSON_GetNumberValue(
        cJSON_GetObjectItem(cJSON_GetArrayItem(cJSON_GetObjectItem(json, list), index), key));
}

/* The first accessor is the first sample's, and the first view holds the faces. */
static bool index_glb(cs_arena *scratch, track *t) {
    const size_t json_bytes = cs_get_uint32((const uint8_t *)t->file.data + 12), buffer = 28 + json_bytes;
    cJSON *json = buffer <= t->file.size ? cJSON_ParseWithLength(t->file.data + 20, json_bytes) : NULL;
    const int view = (int)cs_clamp(number_in(json, "accessors", 0, "bufferView"), 0, 1e6);
    const double points = number_in(json, "accessors", 0, "count"),
                 face_bytes = number_in(json, "bufferViews", 0, "byteLength");
    const double start = (double)buffer + number_in(json, "bufferViews", view, "byteOffset"),
                 length = number_in(json, "bufferViews", view, "byteLength");
    cJSON_Delete(json);
    t->is_relative = true;
    if (!(face_bytes >= 0 && (double)buffer + face_bytes <= (double)t->file.size)) {
        return false;
    }
    t->faces = (cs_bytes){t->file.data + buffer, (size_t)face_bytes};
    return place_samples(scratch, t, start, 24 * points, points, length / (24 * points));
}

/* Between the braces of an attribute's samples. */
static cs_bytes find_samples(cs_bytes file, const char *attribute) {
    char *start = memmem(file.data, file.size, attribute, strlen(attribute));
    const char *end = start ? memchr(start, '}', file.size - (size_t)(start - file.data)) : NULL;
    return end ? (cs_bytes){start, (size_t)(end - start)} : (cs_bytes){0};
}

static bool index_usda(cs_arena *scratch, track *t) {
    const cs_bytes points = find_samples(t->file, " points.timeSamples");
    t->faces = find_samples(t->file, " faceVertexIndices.timeSamples");
    t->is_text = true;
    for (size_t i = 0; i < points.size; i++) {
        if (points.data[i] == '[') {
            cs_append(scratch, t->samples, points.data + i);
        }
        t->points += t->samples.count == 1 && points.data[i] == '(';
    }
    return t->faces.data && t->points > 0 && memcmp(t->file.data + t->file.size - 8, "    }\n}\n", 8) == 0;
}

static cs_status open_track(cs_arena *scratch, track *t, cs_error *error) {
    const int descriptor = open(t->path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    void *bytes = descriptor >= 0 && fstat(descriptor, &about) == 0 && about.st_size >= 32
                      ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    if (descriptor >= 0) {
        close(descriptor);
    }
    t->file = bytes == MAP_FAILED ? (cs_bytes){0} : (cs_bytes){bytes, (size_t)about.st_size};
    const bool is_whole = t->file.data && (cs_path_is_a(t->path, "pc2")   ? index_pc2
                                           : cs_path_is_a(t->path, "npz") ? index_npz
                                           : cs_path_is_a(t->path, "glb") ? index_glb
                                                                          : index_usda)(scratch, t);
    return scratch->failed ? cs_out_of_memory(error)
           : is_whole      ? CS_OK
                           : cs_refuse(error, "%s: is damaged, or no run wrote it", t->path);
}

/* In text, whatever is not a number ends the sample, and leaves the rest NaN. */
static void read_sample(const track *t, int sample, cs_vec3 *points) {
    const char *at = t->samples.items[sample];
    double *values = (double *)points;
    for (ptrdiff_t i = 0; i < 3 * (ptrdiff_t)t->points; i++) {
        if (t->is_text) {
            char *end;
            at += strspn(at, "[(,) ");
            values[i] = strtod(at, &end);
            values[i] = end == at ? NAN : values[i];
            at = end;
        } else {
            values[i] = cs_get_float((const uint8_t *)at + 4 * i);
            values[i] +=
                t->is_relative && sample > 0 ? cs_get_float((const uint8_t *)t->samples.items[0] + 4 * i) : 0;
        }
    }
}

static bool are_equal(cs_bytes a, cs_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static void compare_tracks(cs_comparison *c, const track *a, const track *b) {
    if (a->points != b->points || a->samples.count != b->samples.count) {
        cs_differ(c, "%d samples of %d vertices, against %d of %d", a->samples.count, a->points,
                  b->samples.count, b->points);
        return;
    }
    cs_vec3 *first = cs_new(c->scratch, cs_vec3, a->points), *second = cs_new(c->scratch, cs_vec3, a->points);
    for (int sample = 0; c->same && first && second && sample < a->samples.count; sample++) {
        read_sample(a, sample, first);
        read_sample(b, sample, second);
        const cs_gap gap = cs_widest_gap(first, second, a->points);
        if (!(gap.distance <= cs_max(c->options.tolerance, 0))) {
            cs_differ(c, "sample %d: up to %.3g m apart, at vertex %d", sample, gap.distance, gap.vertex);
        }
    }
    if (c->same && !are_equal(a->faces, b->faces)) {
        cs_differ(c, "the faces differ");
    }
    if (c->same && c->options.tolerance < 0 && !are_equal(a->file, b->file)) {
        cs_differ(c, "the positions and faces are the same, but not the rest");
    }
}

void cs_compare_animations(cs_comparison *c) {
    track tracks[2] = {{.path = c->paths[0]}, {.path = c->paths[1]}};
    for (int side = 0; side < 2; side++) {
        cs_note_reading(c, open_track(c->scratch, &tracks[side], &c->how));
    }
    if (c->same) {
        compare_tracks(c, &tracks[0], &tracks[1]);
    }
    for (int side = 0; side < 2; side++) {
        if (tracks[side].file.data) {
            munmap(tracks[side].file.data, tracks[side].file.size);
        }
    }
}
