#include "output/folder.h"

#include "output/files.h"
#include "scene/fields.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *cs_series_name(int series) {
    return series == CS_BALLS_SERIES ? "particles" : cs_format_names[series];
}

cs_path cs_frame_path(const char *folder, cs_written written, int series, int frame) {
    const bool is_mesh = series == CS_FORMAT_OBJ || series == CS_FORMAT_PLY || series == CS_BALLS_SERIES;
    return cs_path_of("%s/%s/frame_%04d.%s%s", folder, cs_series_name(series), frame + written.first_frame,
                      series == CS_FORMAT_OBJ ? "obj"
                      : is_mesh               ? "ply"
                                              : "png",
                      is_mesh && written.gzip ? ".gz" : "");
}

int cs_frame_in_name(const char *name) {
    const char *digits = strchr(name, '_');
    const long frame = digits ? strtol(digits + 1, NULL, 10) : -1;
    const cs_path start = cs_path_of("frame_%04ld.", frame);
    const size_t length = strlen(start.text);
    const bool is_ours = frame >= 0 && frame <= INT32_MAX && strncmp(name, start.text, length) == 0 &&
                         cs_path_length_unzipped(name) == length + 3;
    return is_ours ? (int)frame : -1;
}

const char *cs_animation_name(cs_format format) {
    static const char *const names[] = {[CS_FORMAT_APNG] = "animation.png",
                                        [CS_FORMAT_PC2] = "cloth.pc2",
                                        [CS_FORMAT_NPZ] = "cloth.npz",
                                        [CS_FORMAT_USDA] = "cloth.usda",
                                        [CS_FORMAT_GLB] = "cloth.glb"};
    return names[format];
}

static cs_status remove_within(const char *folder, const char *name, cs_error *error) {
    return cs_remove_file(cs_path_of("%s/%s", folder, name).text, error);
}

/* The folder is listed, since a run that was killed may have planned far more frames than it wrote. */
static cs_status remove_series(const char *folder, cs_written written, int series, int first,
                               cs_error *error) {
    const cs_path path = cs_path_of("%s/%s", folder, cs_series_name(series));
    DIR *listing = opendir(path.text);
    if (!listing) {
        return CS_OK;
    }
    cs_status status = remove_within(path.text, CS_UNFINISHED_FILE, error);
    for (const struct dirent *entry; status == CS_OK && (entry = readdir(listing));) {
        const int frame = cs_frame_in_name(entry->d_name) - written.first_frame;
        if (frame >= first && cs_is_written(written, frame)) {
            status = cs_remove_file(cs_frame_path(folder, written, series, frame).text, error);
        }
    }
    closedir(listing);
    rmdir(path.text); /* fails, as it should, unless it is empty */
    return status;
}

cs_status cs_remove_frames(const char *folder, cs_written written, int first, cs_error *error) {
    for (int series = 0; series < CS_SERIES_COUNT; series++) {
        CS_TRY(cs_has_series(written, series) ? remove_series(folder, written, series, first, error) : CS_OK);
    }
    for (int f = CS_FRAME_FORMATS; f < CS_FORMAT_COUNT; f++) {
        CS_TRY(written.formats >> f & 1 ? remove_within(folder, cs_animation_name((cs_format)f), error)
                                        : CS_OK);
    }
    return cs_has_series(written, CS_FORMAT_OBJ) ? remove_within(folder, CS_FINAL_FILE, error) : CS_OK;
}

/* The checkpoint goes first, so that a kill halfway leaves nothing to resume from. */
cs_status cs_remove_run(const char *folder, cs_written written, cs_error *error) {
    const char *const names[] = {CS_CHECKPOINT_FILE,
                                 CS_SPOOL_FILE,
                                 CS_METRICS_FILE,
                                 CS_TIMING_FILE,
                                 written.has_probes ? CS_PROBES_FILE : NULL,
                                 cs_has_series(written, CS_FORMAT_PLY) ? CS_PROPS_FILE : NULL};
    for (int i = 0; i < CS_COUNT(names); i++) {
        CS_TRY(names[i] ? remove_within(folder, names[i], error) : CS_OK);
    }
    return cs_remove_frames(folder, written, 0, error);
}
