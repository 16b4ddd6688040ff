#define _GNU_SOURCE /* memmem() */
#include "output/signatures.h"

#include "base/picture.h"
#include "base/vector.h"

#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define PLY_OPENING "ply\nformat binary_little_endian 1.0\n"

static const struct {
    cs_signature signature;
    const char *opening, *soon_after;
} rows[] = {{CS_SIGNATURE_OBJ, CS_OBJ_OPENING, ""},
            {CS_SIGNATURE_PLY, PLY_OPENING "element vertex ", "property float z\nproperty float vx\n"},
            {CS_SIGNATURE_PLY, PLY_OPENING "comment swing ", ""},
            {CS_SIGNATURE_PLY, PLY_OPENING "comment camera_travel ", ""},
            {CS_SIGNATURE_PLY, PLY_OPENING "comment air ", ""},
            {CS_SIGNATURE_PLY, PLY_OPENING "comment moved_uv ", ""},
            {CS_SIGNATURE_COLLIDERS, CS_COLLIDERS_OPENING, ""},
            {CS_SIGNATURE_PC2, "POINTCACHE2", ""},
            {CS_SIGNATURE_PC2_MESH, CS_PC2_MESH_OPENING, ""},
            {CS_SIGNATURE_NPZ, "PK\3\4", "positions.npy"},
            {CS_SIGNATURE_USDA, "#usda 1.0\n(\n    defaultPrim = \"cloth\"\n    metersPerUnit", ""},
            {CS_SIGNATURE_GLB, "glTF", "\"generator\":\"clothsim\""},
            {CS_SIGNATURE_METRICS, "frame,time,vertices,", ""},
            {CS_SIGNATURE_TIMING, "frame,solve_ms,", ""},
            {CS_SIGNATURE_PROBES, "frame,time,cloth,vertex,", ""},
            {CS_SIGNATURE_FORCES, "frame,time,kind,name,", ""},
            {CS_SIGNATURE_PROPS, "clothsim props\n", ""},
            {CS_SIGNATURE_CHECKPOINT, "clothsim checkpoint\n", ""},
            {CS_SIGNATURE_CAMERA, "{\n\t\"intrinsics\":\t[[", "\n\t\"world_to_camera\":\t[["},
            {CS_SIGNATURE_SWEEP, "variation,", ",status,error,frame,time,"},
            {CS_SIGNATURE_NOTE, CS_NOTE_OPENING, ""},
            {CS_SIGNATURE_REPORT, CS_REPORT_OPENING, ""}};

enum { HEAD_BYTES = 1 << 14 };

/* Uncompressed, and empty if the file cannot be read. */
static cs_bytes read_head(const char *path, char room[HEAD_BYTES]) {
    gzFile stream = gzopen(path, "rbe");
    const int size = stream ? gzread(stream, room, HEAD_BYTES) : 0;
    if (stream) {
        gzclose(stream);
    }
    return (cs_bytes){room, (size_t)cs_max_int(size, 0)};
}

static bool begins_with(cs_bytes head, const char *opening) {
    return head.size >= strlen(opening) && memcmp(head.data, opening, strlen(opening)) == 0;
}

bool cs_is_plain_file(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool cs_has_signature(const char *path, cs_signature signature) {
    if (!cs_is_plain_file(path)) {
        return false;
    }
    char room[HEAD_BYTES];
    const cs_bytes head = read_head(path, room);
    if (signature == CS_SIGNATURE_SHADED_PNG || signature == CS_SIGNATURE_GREY_PNG) {
        return cs_png_has_our_encoding(head, signature == CS_SIGNATURE_GREY_PNG);
    }
    for (int i = 0; i < CS_COUNT(rows); i++) {
        if (rows[i].signature == signature && begins_with(head, rows[i].opening) &&
            memmem(head.data, head.size, rows[i].soon_after, strlen(rows[i].soon_after))) {
            return true;
        }
    }
    return false;
}

bool cs_file_begins_with(const char *path, const char *opening) {
    char room[HEAD_BYTES];
    return begins_with(read_head(path, room), opening);
}
