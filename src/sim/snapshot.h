/* The world as a frame: in the input's order, with nothing of patches or slots. */
#ifndef CS_SIM_SNAPSHOT_H
#define CS_SIM_SNAPSHOT_H

#include "contact/contact.h"
#include "sim/surface.h"

/* The arrays behind the frame. They are its own, so a failed step leaves the last frame whole. */
typedef struct {
    cs_frame frame;
    cs_cloth_info *cloths;
    cs_vec3 *positions, *ball_positions;
    float *velocities, *strain, *health, *burn, *ball_velocities, *ball_radii;
    int *source, *cloth, *triangles, *face;
    cs_probe *probes;
    cs_hand *hands;
    int *hand_of; /* by event */
    cs_crossings crossings;
    int *pieces;     /* scratch */
    uint8_t *hashed; /* scratch */
    int64_t changes; /* the surface's, when its topology was last read */
    uint64_t topology_hash;
} cs_snapshot;

/* ---- snapshot.c. Those that return bool are false when out of memory. ---- */

bool cs_snapshot_create(cs_world *world);

/* For the vertices that there are now, so that taking it cannot fail. */
bool cs_snapshot_make_room(cs_world *world);

void cs_snapshot_take(cs_world *world);

/* ---- metrics.c ---- */

/* What a cloth consists of at the start. */
cs_cloth_info cs_metrics_describe(cs_world *world, const cs_cloth *cloth);

/* Those that change only with the topology. */
void cs_metrics_count(cs_world *world);

/* Those that change from frame to frame. The snapshot has its positions and velocities. */
void cs_metrics_measure(cs_world *world);

/* ---- probes.c ---- */

cs_status cs_probes_start(cs_world *world, cs_error *error);
void cs_probes_read(cs_world *world);

#endif
