/* The state as a frame: in the input's order, with nothing of patches or slots. Those that return bool are
 * false when out of memory. */
#ifndef CS_OBSERVE_SNAPSHOT_H
#define CS_OBSERVE_SNAPSHOT_H

#include "contact/contact.h"
#include "state/clock.h"
#include "state/holds.h"
#include "state/surface.h"

typedef struct {
    int triangle, collider;
} cs_penetration;

/* The arrays behind the frame. They are its own, so a failed step leaves the last frame whole. */
typedef struct {
    cs_frame frame;
    cs_cloth_info *cloths;
    cs_vec3 *positions, *ball_positions;
    float *velocities, *strain, *health, *burn, *ball_velocities, *ball_radii;
    int *source, *cloth, *triangles, *face;
    cs_uv *uvs;
    int *face_uvs;
    int slide_count; /* that came before the frame */
    cs_probe *probes;
    cs_hand *hands;
    cs_crossings crossings;
    CS_LIST(cs_penetration) penetrations; /* by collider; a triangle is listed once */
    int *pieces;                          /* see cs_surface_find_pieces() */
    uint8_t *hashed;                      /* scratch */
    int64_t changes;                      /* the surface's, when its topology was last read */
    uint64_t topology_hash;
} cs_snapshot;

bool cs_snapshot_create(cs_snapshot *shot, const cs_surface *surface);

/* Makes room for the vertices that there are now, so that taking it cannot fail. */
bool cs_snapshot_make_room(cs_snapshot *shot, const cs_surface *surface);

/* Fills in the frame. Of its metrics, that gives only the hash. Returns whether the topology has changed
 * since the last. */
bool cs_snapshot_take(cs_snapshot *shot, const cs_holds *holds, const cs_surface *surface,
                      const cs_clock *clock);

#endif
