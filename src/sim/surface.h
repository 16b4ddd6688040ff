/* All the cloths of a world as one mesh, in the input's order, at rest.
 *
 * A vertex is what files have; a node is what is simulated. Vertices that act as one share a node, which has
 * the number of the lowest of them. So arrays by vertex and by node are equally long. A split appends
 * vertices, its twins; triangles and corners keep their numbers for good. */
#ifndef CS_SIM_SURFACE_H
#define CS_SIM_SURFACE_H

#include "mesh/topology.h"
#include "scene/scene.h"

/* Indices first..end-1. */
typedef struct {
    int first, end;
} cs_range;

static inline bool cs_range_has(cs_range range, int index) {
    return index >= range.first && index < range.end;
}

typedef struct {
    const cs_cloth_def *def;
    const char *name;
    const char *place;                   /* "scene.json: cloths[2]", for messages */
    cs_range vertices, triangles, links; /* at the start */
    int columns, rows;                   /* 0 for a mesh */
    int span_count;
    cs_face_span *spans;  /* in the cloth's own triangle numbers */
    cs_indices line_ends; /* vertices; kept only if they are to be sewn */
    cs_vec3 grain;        /* the warp's direction in the world; zero follows the UVs */
    cs_box bounds;        /* at rest */
    double spacing;       /* m: the median of the triangles' shortest edges */
    double sliver_limit;  /* see cs_fabric_sliver_limit() */
    bool has_bending_links;
    bool is_divisible; /* its masses, its substep and its links are ready for it to part */
} cs_cloth;

/* A stick or a spring. */
typedef struct {
    int nodes[2];  /* the first is negative once it is gone */
    float rest;    /* m */
    float portion; /* of a whole spring: one along an edge is shared out when the edge parts */
    bool is_edge, is_bending;
    signed char right, down, steps; /* on a grid it goes `steps` times this way */
} cs_link;

/* A link that is not an edge lasts while two corners have one node. If `end` is 0 or 1, that node is its end.
 */
typedef struct {
    int link, corners[2], end;
    int next; /* at the same input node, or -1 */
} cs_tie;

enum { CS_NO_PIN = -1, CS_UNBURNT = -1, CS_BURN_STAGES = 4 };

typedef struct {
    double catches;     /* s: when it caught fire or is due to; infinity if it is not */
    double last_harmed; /* s */
    float damage;       /* by overstrain: at 1 its health is gone */
    float fresh_damage; /* the same, since its cloth last tore anywhere */
    int pin;            /* the one that has it */
    short burn_stage;
    bool is_fixed; /* by a pin that does not yield */
} cs_condition;

typedef struct {
    int cloth_count;
    cs_cloth *cloths;

    int vertex_count, input_count;
    cs_vec3 *rest;
    cs_vec3 *start, *start_velocity; /* by input vertex; NULL if every cloth starts at rest */
    int *cloth_of, *source;
    int *parent;  /* of a twin: the vertex that it parted from */
    int *node_of; /* -1 for a vertex that no triangle holds in place */
    int *slot_of; /* by node */
    int *node_at; /* by slot */
    double *mass; /* by node, kg: that of its corners */
    cs_condition *condition;
    cs_fans fans;

    int triangle_count;
    int *corner_vertices, *corner_nodes, *corner_uvs;
    int *around;        /* see cs_find_edge_rings() */
    float *edge_length; /* by corner, m; 0 for an edge that carries no load and so has no strain */
    float *corner_mass; /* kg, with whatever was added */
    bool *is_cracked;   /* by corner: its edge no longer holds its triangles together */
    double *area;       /* m^2 */
    bool *is_gone;
    int *shell; /* see cs_find_closed_shells() */
    signed char *outward;
    bool *is_opened; /* by shell */

    int uv_count;
    cs_uv *uvs;

    CS_LIST(cs_link) links;
    int *link_at; /* by corner: the link along its edge, or -1. This and the ties are for divisible cloth. */
    int *first_tie; /* by input node */
    CS_LIST(cs_tie) ties;

    int64_t changes; /* counts splits and vanished triangles */
} cs_surface;

/* Reads or generates every cloth. Links and slots come later. */
cs_status cs_surface_build(cs_arena *arena, const cs_scene *scene, cs_surface *surface, cs_warnings *warnings,
                           cs_error *error);

/* start.c: reads the cloths' `start` files. */
cs_status cs_surface_read_starts(cs_arena *arena, const cs_scene *scene, cs_surface *surface,
                                 cs_error *error);

/* Gives each corner of a cloth a third of its triangle's mass. */
void cs_surface_deal_mass(cs_surface *surface, const cs_cloth *cloth);

/* The mass of a node's corners. */
double cs_surface_weigh(const cs_surface *surface, int node);

/* Joins the nodes of the triangles that are left, as base/sets.h does, and counts the sets. `sets` has room
 * for every vertex. */
int cs_surface_find_pieces(const cs_surface *surface, cs_range triangles, int *sets);

/* The number of a new copy of a vertex; -1 when out of memory. It has no corners yet. */
int cs_surface_add_twin(cs_arena *arena, cs_surface *surface, int vertex);

static inline bool cs_is_node(const cs_surface *surface, int vertex) {
    return surface->node_of[vertex] == vertex;
}

/* Not every triangle at it has burnt away. */
static inline bool cs_is_live_node(const cs_surface *surface, int vertex) {
    return cs_is_node(surface, vertex) && surface->mass[vertex] > 0;
}

static inline const int *cs_triangle_nodes(const cs_surface *surface, int triangle) {
    return &surface->corner_nodes[3 * triangle];
}

/* It is neither collapsed nor gone. */
static inline bool cs_takes_part(const cs_surface *surface, int triangle) {
    return surface->around[3 * triangle] >= 0;
}

static inline const cs_cloth *cs_cloth_at(const cs_surface *surface, int vertex) {
    return &surface->cloths[surface->cloth_of[vertex]];
}

static inline cs_vec3 cs_start_position(const cs_surface *surface, int vertex) {
    return surface->start ? surface->start[surface->source[vertex]] : surface->rest[vertex];
}

/* The share of its stiffness that fire has left a node. */
static inline double cs_strength_at(const cs_surface *surface, int node) {
    return 1 - 0.9 * cs_max_int(surface->condition[node].burn_stage, 0) / CS_BURN_STAGES;
}

#endif
