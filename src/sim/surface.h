/* All the cloths of a world as one mesh, in the input's order, at rest.
 *
 * A vertex is what files have; a node is what is simulated. Vertices that act as one share a node, which has
 * the number of the lowest of them. So arrays by vertex and by node are equally long. */
#ifndef CS_SIM_SURFACE_H
#define CS_SIM_SURFACE_H

#include "mesh/mesh.h"
#include "scene/scene.h"

/* Indices first..end-1. */
typedef struct {
    int first, end;
} cs_range;

typedef struct {
    const cs_cloth_def *def;
    const char *name;
    const char *place; /* "scene.json: cloths[2]", for messages */
    cs_range vertices, triangles, links;
    int columns, rows; /* 0 for a mesh */
    int span_count;
    cs_face_span *spans; /* in the cloth's own triangle numbers */
    cs_vec3 grain;       /* the warp's direction in the world; zero follows the UVs */
    double spacing;      /* m: the median of the triangles' shortest edges */
} cs_cloth;

typedef struct {
    int nodes[2];
    double rest; /* m */
    bool is_bending;
} cs_link;

typedef struct {
    int cloth_count;
    cs_cloth *cloths;

    int vertex_count;
    cs_vec3 *rest;
    int *cloth_of;
    int *node_of; /* -1 for a vertex that no triangle holds in place */
    int *slot_of; /* by node */
    double *mass; /* by node, kg, with whatever was added */

    int triangle_count;
    int *corner_vertices, *corner_nodes, *corner_uvs;
    int *around;        /* see cs_find_edge_rings() */
    float *edge_length; /* by corner, m; 0 for an edge that carries no load and so has no strain */
    double *area;       /* m^2 */
    int *shell;         /* see cs_find_closed_shells() */
    signed char *outward;

    int uv_count;
    cs_uv *uvs;

    int link_count;
    cs_link *links;
} cs_surface;

/* Reads or generates every cloth. Links and slots come later. */
cs_status cs_surface_build(cs_arena *arena, const cs_scene *scene, cs_surface *surface, cs_warnings *warnings,
                           cs_error *error);

/* How many sets of triangles are joined by nodes. `scratch` has room for every vertex. */
int cs_surface_count_pieces(const cs_surface *surface, cs_range triangles, int *scratch);

static inline bool cs_is_node(const cs_surface *surface, int vertex) {
    return surface->node_of[vertex] == vertex;
}

static inline const int *cs_triangle_nodes(const cs_surface *surface, int triangle) {
    return &surface->corner_nodes[3 * triangle];
}

#endif
