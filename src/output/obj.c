/* Wavefront OBJ: an `o` for each cloth, with its vertices, UVs and triangles. */
#include "output/formats.h"

#include <string.h>

enum { DECIMALS = 7, LONGEST_LINE = 96 };

/* printf would cost more than the solver. */
static char *put_digits(char *at, uint64_t value, int at_least) {
    char digits[20];
    int count = 0;
    for (; value > 0 || count < at_least; value /= 10) {
        digits[sizeof digits - (size_t)++count] = (char)('0' + value % 10);
    }
    memcpy(at, digits + sizeof digits - count, (size_t)count);
    return at + count;
}

/* A space, then the number to 0.1 micrometre without trailing zeros. |value| is within CS_FARTHEST. */
static char *put_decimal(char *at, double value) {
    const uint64_t unit = 10000000, scaled = (uint64_t)(fabs(value) * (double)unit + 0.5);
    *at++ = ' ';
    if (value < 0 && scaled > 0) {
        *at++ = '-';
    }
    at = put_digits(at, scaled / unit, 1);
    if (scaled % unit > 0) {
        *at++ = '.';
        for (at = put_digits(at, scaled % unit, DECIMALS); at[-1] == '0';) {
            at--;
        }
    }
    return at;
}

static char *start_line(cs_buffer *out, const char *keyword) {
    char *at = cs_buffer_room(out, LONGEST_LINE);
    return at ? stpcpy(at, keyword) : NULL;
}

static void end_line(cs_buffer *out, char *at) {
    *at++ = '\n';
    out->size = (size_t)(at - out->data);
}

static void put_vertex(cs_buffer *out, const double *position) {
    char *at = start_line(out, "v");
    if (at) {
        end_line(out, put_decimal(put_decimal(put_decimal(at, position[0]), position[1]), position[2]));
    }
}

static void put_uv(cs_buffer *out, const float *uv) {
    char *at = start_line(out, "vt");
    if (at) {
        end_line(out, put_decimal(put_decimal(at, uv[0]), uv[1]));
    }
}

static void put_face(cs_buffer *out, const int *vertices, const int *uvs) {
    char *at = start_line(out, "f");
    if (!at) {
        return;
    }
    for (int k = 0; k < 3; k++) {
        *at++ = ' ';
        at = put_digits(at, (uint64_t)vertices[k] + 1, 1);
        if (uvs[k] >= 0) {
            *at++ = '/';
            at = put_digits(at, (uint64_t)uvs[k] + 1, 1);
        }
    }
    end_line(out, at);
}

/* A # would start a comment, and a backslash could join the next line to the name. */
static void put_name(cs_buffer *out, const char *name) {
    const size_t start = out->size;
    cs_buffer_print(out, "o %s\n", name);
    for (size_t i = start; i < out->size; i++) {
        if (out->data[i] == '#' || out->data[i] == '\\') {
            out->data[i] = '_';
        }
    }
}

/* How much of the frame has been written. */
typedef struct {
    int vertices, uvs, triangles;
} progress;

/* Vertices keep their order, and each is written before the first face that cites it. */
static void put_cloth(cs_buffer *out, const cs_frame *frame, int cloth, progress *done) {
    const bool is_last = cloth == frame->cloth_count - 1;
    progress end = {is_last ? frame->vertex_count : frame->cloths[cloth + 1].first_vertex, done->uvs,
                    done->triangles};
    for (;
         end.triangles < frame->triangle_count && frame->cloth[frame->triangles[3 * end.triangles]] == cloth;
         end.triangles++) {
        for (int k = 0; k < 3; k++) {
            end.vertices = cs_max_int(end.vertices, frame->triangles[3 * end.triangles + k] + 1);
            end.uvs = cs_max_int(end.uvs, frame->face_uvs[3 * frame->face[end.triangles] + k] + 1);
        }
    }
    put_name(out, frame->cloths[cloth].name);
    for (; done->vertices < end.vertices; done->vertices++) {
        put_vertex(out, &frame->positions[3 * done->vertices]);
    }
    for (; done->uvs < end.uvs; done->uvs++) {
        put_uv(out, &frame->uvs[2 * done->uvs]);
    }
    for (; done->triangles < end.triangles; done->triangles++) {
        put_face(out, &frame->triangles[3 * done->triangles],
                 &frame->face_uvs[3 * frame->face[done->triangles]]);
    }
}

cs_status cs_encode_obj(const cs_frame_view *view, cs_buffer *out, cs_error *error) {
    progress done = {0, 0, 0};
    cs_buffer_print(out, "# clothsim: metres, Y up\n");
    for (int cloth = 0; cloth < view->frame->cloth_count; cloth++) {
        put_cloth(out, view->frame, cloth, &done);
    }
    return out->arena->failed ? cs_out_of_memory(error) : CS_OK;
}
