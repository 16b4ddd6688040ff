/* Feeds a block's nodes and one obstacle to the collider kernels. */
#ifndef CS_BACKEND_LANES_OBSTACLES_H
#define CS_BACKEND_LANES_OBSTACLES_H

#include "backend/lanes/access.h"

CS_KERNEL lane3 seen_from_obstacle(const cs_obstacle *obstacle, lane3 anchor, lane3 offset) {
    return lane3_add(lane3_sub(anchor, lane3_of(obstacle->anchor)),
                     lane3_sub(offset, lane3_of(obstacle->offset)));
}

CS_KERNEL surface_probe probe_obstacle(const cs_obstacle *obstacle, lane3 point) {
    if (obstacle->plane_count == 0) {
        return probe_capsule(point, obstacle->axis, obstacle->over_axis_squared, obstacle->radius);
    }
    surface_probe probe = probe_plane(point, obstacle->normals[0], obstacle->heights[0]);
    for (int i = 1; i < obstacle->plane_count; i++) {
        probe = probe_intersection(probe, probe_plane(point, obstacle->normals[i], obstacle->heights[i]));
    }
    return probe;
}

/* A node's step, less that of the obstacle at the same point. */
CS_KERNEL lane3 slip_over_obstacle(const cs_obstacle *obstacle, lane3 point, lane3 step) {
    if (!obstacle->moves) {
        return step;
    }
    const lane3 turned = lane3_add_scaled(
        lane3_combine(lane3_of(obstacle->turn[0]), point.x, lane3_of(obstacle->turn[1]), point.y),
        lane3_of(obstacle->turn[2]), point.z);
    return lane3_sub(step, lane3_add(lane3_of(obstacle->step), turned));
}

#endif
