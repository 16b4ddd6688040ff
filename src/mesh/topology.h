/* How a mesh hangs together. The functions that return bool are false when out of memory. */
#ifndef CS_MESH_TOPOLOGY_H
#define CS_MESH_TOPOLOGY_H

#include "mesh/mesh.h"

/* Sets node[v] to the lowest vertex that v acts as one with: those within `weld` of each other (none, if it
 * is negative), and the ends of an edge of zero length. */
bool cs_find_nodes(const cs_mesh *mesh, double weld, int *node);

/* A triangle that has one node twice is a line or a point, and takes no part in anything. */
static inline bool cs_is_collapsed(const int *nodes) {
    return nodes[0] == nodes[1] || nodes[1] == nodes[2] || nodes[2] == nodes[0];
}

/* A corner stands for the edge that faces it. Sets around[c] to the next corner that faces the same edge, so
 * that they form a ring: of one on a border, two inside, and more where the mesh branches. The corners of
 * collapsed triangles get -1. */
bool cs_find_edge_rings(const int *corner_nodes, int triangle_count, int node_count, int *around);

#define CS_FOR_EACH_IN_RING(corner, around, first)                                                           \
    for (int(corner) = (first); (corner) >= 0; (corner) = (around)[corner] == (first) ? -1 : (around)[corner])

static inline int cs_ring_size(const int *around, int first) {
    int size = 0;
    CS_FOR_EACH_IN_RING(corner, around, first) {
        size++;
    }
    return size;
}

/* The corner across an edge that has exactly two triangles, or -1. */
static inline int cs_corner_across(const int *around, int corner) {
    const int other = around[corner];
    return other >= 0 && other != corner && around[other] == corner ? other : -1;
}

/* True for one corner of each ring, so that a loop over corners meets each edge once. */
static inline bool cs_corner_leads_ring(const int *around, int corner) {
    return around[corner] >= corner;
}

/* The corners at each node, as linked lists that end in -1. */
typedef struct {
    int *first; /* by node */
    int *next;  /* by corner */
} cs_fans;

#define CS_FOR_EACH_CORNER(corner, fans, node)                                                               \
    for (int(corner) = (fans).first[node]; (corner) >= 0; (corner) = (fans).next[corner])

bool cs_find_fans(cs_arena *arena, const int *corner_nodes, int triangle_count, int node_count, cs_fans *out);

/* A shell is a set of triangles joined by edges. Sets shell[t] to the lowest triangle of t's shell if that
 * shell is closed, and then outward[t] to 1 or -1, by which t's normal points out of it. Else they are -1 and
 * 0. */
bool cs_find_closed_shells(const cs_vec3 *positions, const int *corner_nodes, const int *around,
                           int triangle_count, int *shell, signed char *outward);

#endif
