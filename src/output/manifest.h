/* run.json, and the names of the files that it accounts for. */
#ifndef CS_OUTPUT_MANIFEST_H
#define CS_OUTPUT_MANIFEST_H

#include "base/buffer.h"
#include "scene/description.h"

#define CS_MANIFEST_FILE "run.json"
#define CS_METRICS_FILE "metrics.csv"
#define CS_TIMING_FILE "timing.csv"
#define CS_PROBES_FILE "probes.csv"
#define CS_BALLS_FOLDER "particles"
#define CS_FINAL_FILE "final.obj"

/* Which frames a run has written. While it is running, which it may have. */
typedef struct {
    unsigned formats;
    int every, last_frame;
    bool has_balls, has_probes;
} cs_written;

static inline bool cs_is_written(cs_written written, int frame) {
    return frame <= written.last_frame && (frame % written.every == 0 || frame == written.last_frame);
}

/* "frame_0012.obj" */
typedef struct {
    char text[48];
} cs_frame_name;
cs_frame_name cs_name_frame(int frame, const char *extension);

/* The number in a name that cs_name_frame() gives, or -1 for any other name. */
int cs_frame_in_name(const char *name);

void cs_encode_manifest(cs_world *world, cs_run_status status, int frames_done, cs_written written,
                        cs_buffer *out);

/* Removes the files that the folder's run.json accounts for. Refuses a run.json that no run wrote. */
cs_status cs_remove_earlier_run(const char *folder, cs_error *error);

#endif
