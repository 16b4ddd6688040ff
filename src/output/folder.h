/* The names of the files in a run's folder, and clearing them away. */
#ifndef CS_OUTPUT_FOLDER_H
#define CS_OUTPUT_FOLDER_H

#include "base/file.h"
#include "scene/description.h"

#define CS_MANIFEST_FILE "run.json"
#define CS_METRICS_FILE "metrics.csv"
#define CS_TIMING_FILE "timing.csv"
#define CS_PROBES_FILE "probes.csv"
#define CS_FINAL_FILE "final.obj"
#define CS_PROPS_FILE "props.bin"
#define CS_CHECKPOINT_FILE "checkpoint"
#define CS_SPOOL_FILE "checkpoint.spool"
#define CS_DIFFERENCE_FILE "difference.png"

/* A series is a folder with a file for each frame: that of a format, or the balls'. */
enum { CS_BALLS_SERIES = CS_FRAME_FORMATS, CS_SERIES_COUNT };

/* What a run has written. While it is running, what it may have. Frames count from 0 here. */
typedef struct {
    unsigned formats;
    int every, last_frame, first_frame;
    bool gzip, has_balls, has_probes;
} cs_written;

static inline bool cs_is_written(cs_written written, int frame) {
    return frame >= 0 && frame <= written.last_frame &&
           (frame % written.every == 0 || frame == written.last_frame);
}

/* The next one that is written; past the last, any greater number. */
static inline int cs_next_written(cs_written written, int frame) {
    return frame >= written.last_frame
               ? frame + 1
               : cs_min_int(frame - frame % written.every + written.every, written.last_frame);
}

static inline bool cs_has_series(cs_written written, int series) {
    return series == CS_BALLS_SERIES ? written.has_balls : written.formats >> series & 1;
}

const char *cs_series_name(int series);

/* Such as "folder/obj/frame_0012.obj". */
cs_path cs_frame_path(const char *folder, cs_written written, int series, int frame);

/* The number in a name such as that, or -1 for any other name. */
int cs_frame_in_name(const char *name);

/* Of a format that holds the whole animation. */
const char *cs_animation_name(cs_format format);

/* Removes the frames from `first` on, and all that is made of the last. */
cs_status cs_remove_frames(const char *folder, cs_written written, int first, cs_error *error);

/* Removes everything else too, but for run.json. */
cs_status cs_remove_run(const char *folder, cs_written written, cs_error *error);

#endif
