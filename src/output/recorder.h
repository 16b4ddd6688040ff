/* A run's folder while it is written. recorder.c writes the frames, and checkpoint.c saves and resumes. */
#ifndef CS_OUTPUT_RECORDER_H
#define CS_OUTPUT_RECORDER_H

#include "output/files.h"
#include "output/formats.h"
#include "output/manifest.h"
#include "render/renderer.h"

enum { CS_METRICS_LOG, CS_TIMING_LOG, CS_PROBES_LOG, CS_SPOOL_LOG, CS_LOG_COUNT };

/* How far the files have got. */
typedef struct {
    int64_t log_sizes[CS_LOG_COUNT];
    int last_recorded, last_with_files; /* frames; -1 for none */
    int spooled;                        /* how many */
} cs_bookmark;

struct cs_recorder {
    cs_arena arena;
    cs_world *world;
    cs_path folder;
    int lock;              /* a descriptor, or -1 */
    cs_renderer *renderer; /* NULL if no format needs pictures */
    cs_workings workings;
    cs_buffer buffer, picture;
    cs_obj_faces obj_faces;
    cs_log logs[CS_LOG_COUNT];
    cs_written planned;
    cs_bookmark mark;
    /* Before the last frame that was recorded. A resumed run records that one again, since it may now be the
     * last of the run, or no longer be. */
    cs_bookmark mark_before;
    uint64_t spooled_topology;
};

static inline cs_path cs_recorder_path(const cs_recorder *r, const char *name) {
    return cs_path_of("%s/%s", r->folder.text, name);
}

cs_status cs_checkpoint_write(cs_recorder *recorder, cs_error *error);

/* Restores the world and the bookmark. */
cs_status cs_checkpoint_read(cs_recorder *recorder, cs_error *error);

/* workings.c: what the scene's view needs of the solver. A failure shows in the arena. */
void cs_list_workings(cs_arena *arena, const cs_world *world, cs_workings *workings);

#endif
