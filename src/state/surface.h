/* All the cloths as one mesh, in the input's order, as they now hang together.
 *
 * A vertex is what files have; a node is what is simulated. Vertices that act as one share a node, which has
 * the number of the lowest of them. So arrays by vertex and by node are equally long. A split appends
 * vertices, its twins; triangles and corners keep their numbers for good. */
#ifndef CS_STATE_SURFACE_H
#define CS_STATE_SURFACE_H

#include "backend/solver.h"
#include "mesh/topology.h"
#include "model/model.h"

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

/* A node has gone to another point of the cloth, which was these shares of the way to the other two corners
 * of one of its triangles. See fracture/slide.h. */
typedef struct {
    int node, corner, towards[2];
    double shares[2];
    int vertex_count; /* at the time */
    bool
        follows; /* a twin of the node in the slide before, which stays one point of the rest shape with it */
} cs_slide;

enum { CS_SHAPE_MEASURES = 4 };

/* Of a triangle whose rest shape a slide has changed; zeros for any other. See fracture/narrowing.h. */
typedef struct {
    float first_measures[CS_SHAPE_MEASURES];
    float softening; /* the share of its stiffness that it keeps, so that the substep stays stable */
} cs_reshaping;

/* In m^2. A slide on a curved rest shape cuts a corner, and so changes the area a little. */
typedef struct {
    double first, gained;
} cs_area_account;

typedef struct {
    cs_arena *arena;
    const cs_model *model;
    const cs_solver *solver; /* has the nodes' positions and velocities */

    int vertex_count, input_count;
    cs_vec3 *rest;
    int *cloth_of, *source;
    int *parent;  /* of a twin: the vertex that it parted from */
    int *node_of; /* -1 for a vertex that no triangle holds in place */
    int *slot_of; /* by node */
    int *node_at; /* by slot */
    double *mass; /* by node, kg: that of its corners */
    cs_condition *condition;
    cs_fans fans;

    int triangle_count;
    int *corner_vertices, *corner_nodes;
    int *around;         /* see cs_find_edge_rings() */
    float *corner_mass;  /* kg, with whatever was added */
    bool *is_cracked;    /* by corner: its edge no longer holds its triangles together */
    bool *is_gone;       /* by triangle */
    bool *is_opened;     /* by closed shell */
    bool *is_punctured;  /* by chamber */
    bool *bends_quickly; /* by triangle: see compile/holding.h. That never changes. */
    bool *is_divisible;  /* by cloth: its masses, its substep and its links are ready for it to part */

    /* The rest shape and the UVs, which change where a node slides. */
    cs_vec3 *rest_corners; /* NULL unless some cloth rests as its UVs; see cs_rest_corner() */
    double *area;          /* by triangle, m^2 */
    float *edge_length;    /* by corner, m; 0 for an edge that carries no load and so has no strain */
    int *corner_uvs;
    int uv_count, input_uv_count; /* a slide appends UVs, and changes none */
    cs_uv *uvs;
    CS_LIST(cs_slide) slides;
    cs_reshaping *reshapings;       /* by triangle; NULL until a node slides */
    cs_area_account *area_accounts; /* by cloth; the same */
    bool *is_marked; /* by input node: a seam or a probe cites it. NULL until a node may slide. */

    CS_LIST(cs_link) links;
    int *link_at; /* by corner: the link along its edge, or -1. This and the ties are for divisible cloth. */
    int *first_tie; /* by input node */
    CS_LIST(cs_tie) ties;

    int64_t changes; /* counts splits, slides and vanished triangles */
} cs_surface;

/* Gives each corner of a cloth a third of its triangle's mass. */
void cs_surface_deal_mass(cs_surface *surface, const cs_cloth *cloth);

/* The mass of a node's corners. */
double cs_surface_weigh(const cs_surface *surface, int node);

/* Joins the nodes of the triangles that are left, as base/sets.h does, and counts the sets. `sets` has room
 * for every vertex. */
int cs_surface_find_pieces(const cs_surface *surface, cs_range triangles, int *sets);

/* The number of a new copy of a vertex; -1 when out of memory. It has no corners yet. */
int cs_surface_add_twin(cs_surface *surface, int vertex);

/* There is a hole at this triangle, so its shell has no inside any more. */
void cs_surface_puncture(cs_surface *surface, int triangle);

static inline bool cs_is_node(const cs_surface *surface, int vertex) {
    return surface->node_of[vertex] == vertex;
}

/* The same for a number that comes from a file. */
static inline bool cs_names_node(const cs_surface *surface, int number) {
    return number >= 0 && number < surface->vertex_count && cs_is_node(surface, number);
}

/* Not every triangle at it has burnt away. */
static inline bool cs_is_live_node(const cs_surface *surface, int vertex) {
    return cs_is_node(surface, vertex) && surface->mass[vertex] > 0;
}

static inline const int *cs_triangle_nodes(const cs_surface *surface, int triangle) {
    return &surface->corner_nodes[3 * triangle];
}

/* Where a corner is in the rest shape. The panels of a flat pattern do not fit together in space, so each of
 * their triangles is laid by itself over its place in `rest`. Directions at one node then still compare, but
 * a length is true only within one triangle. */
static inline cs_vec3 cs_rest_corner(const cs_surface *surface, int corner) {
    const cs_vec3 *own = surface->rest_corners;
    return own ? own[corner] : surface->rest[surface->corner_nodes[corner]];
}

/* A corner at rest, seen from the end of its facing edge that has the node `start`: x is along that edge, and
 * y is the altitude. */
static inline cs_vec3 cs_place_over_edge(const cs_surface *surface, int corner, int start) {
    const bool is_next = surface->corner_nodes[cs_next_corner(corner)] == start;
    const cs_vec3 from =
                      cs_rest_corner(surface, is_next ? cs_next_corner(corner) : cs_previous_corner(corner)),
                  to = cs_rest_corner(surface, is_next ? cs_previous_corner(corner) : cs_next_corner(corner));
    const cs_vec3 axis = cs_normalize(cs_sub(to, from)), tip = cs_sub(cs_rest_corner(surface, corner), from);
    return (cs_vec3){cs_dot(tip, axis), cs_length(cs_reject(tip, axis)), 0};
}

/* The distance between the tips of two triangles, once their hinge is opened flat. */
static inline double cs_unfolded_length(const cs_surface *surface, int corner, int across) {
    const int start = surface->corner_nodes[cs_next_corner(corner)];
    const cs_vec3 a = cs_place_over_edge(surface, corner, start),
                  b = cs_place_over_edge(surface, across, start);
    return cs_length((cs_vec3){a.x - b.x, a.y + b.y, 0});
}

/* m, of the edge that faces a corner. Where a pattern gathers a long edge onto a short one, it is the short.
 */
static inline float cs_rest_length(const cs_surface *surface, int corner) {
    const float *lengths = surface->edge_length;
    const int across = surface->rest_corners ? cs_corner_across(surface->around, corner) : -1;
    return across >= 0 && lengths[across] < lengths[corner] ? lengths[across] : lengths[corner];
}

/* It is neither collapsed nor gone. */
static inline bool cs_takes_part(const cs_surface *surface, int triangle) {
    return surface->around[3 * triangle] >= 0;
}

/* Some edge at it has a triangle on one side only. A node that has a twin is always on one. */
static inline bool cs_is_on_border(const cs_surface *surface, int node) {
    CS_FOR_EACH_CORNER(corner, surface->fans, node) {
        if (surface->around[cs_next_corner(corner)] == cs_next_corner(corner) ||
            surface->around[cs_previous_corner(corner)] == cs_previous_corner(corner)) {
            return true;
        }
    }
    return false;
}

static inline const cs_cloth *cs_cloth_at(const cs_surface *surface, int vertex) {
    return &surface->model->cloths[surface->cloth_of[vertex]];
}

/* At the middle of one, two or three vertices of one cloth. */
static inline cs_local_material cs_material_of(const cs_surface *surface, const int *vertices, int count) {
    int sources[3];
    for (int k = 0; k < count; k++) {
        sources[k] = surface->source[vertices[k]];
    }
    return cs_material_amid(cs_cloth_at(surface, vertices[0]), sources, count);
}

static inline cs_local_material cs_material_at(const cs_surface *surface, int vertex) {
    return cs_material_of(surface, &vertex, 1);
}

static inline cs_local_material cs_material_of_triangle(const cs_surface *surface, int triangle) {
    return cs_material_of(surface, &surface->corner_vertices[3 * triangle], 3);
}

/* Of the edge that faces a corner. */
static inline cs_local_material cs_material_of_edge(const cs_surface *surface, int corner) {
    const int *vertices = surface->corner_vertices;
    return cs_material_of(
        surface, (const int[]){vertices[cs_next_corner(corner)], vertices[cs_previous_corner(corner)]}, 2);
}

/* kg/m^2 */
static inline double cs_density_of(const cs_surface *surface, const cs_cloth *cloth, int triangle) {
    return cloth->covers ? cs_material_of_triangle(surface, triangle).density : cloth->def->material.density;
}

static inline cs_vec3 cs_start_position(const cs_surface *surface, int vertex) {
    return surface->model->start ? surface->model->start[surface->source[vertex]] : surface->rest[vertex];
}

static inline bool cs_is_reshaped(const cs_surface *surface, int triangle) {
    return surface->reshapings && surface->reshapings[triangle].softening > 0;
}

static inline double cs_softening_of(const cs_surface *surface, int triangle) {
    return cs_is_reshaped(surface, triangle) ? surface->reshapings[triangle].softening : 1;
}

/* The share of its stiffness that fire has left a node. */
static inline double cs_strength_at(const cs_surface *surface, int node) {
    return 1 - 0.9 * cs_max_int(surface->condition[node].burn_stage, 0) / CS_BURN_STAGES;
}

/* The share of its stiffness that the cloth between two nodes keeps: less than 1 where a seam gathers it. */
static inline double cs_ease_between(const cs_surface *surface, int a, int b) {
    const float *ease = surface->model->seams.ease;
    if (!ease) {
        return 1;
    }
    const double first = ease[surface->node_of[surface->source[a]]],
                 second = ease[surface->node_of[surface->source[b]]];
    return first > 0 && second > 0 ? cs_max(first, second) : 1;
}

static inline bool cs_is_divisible(const cs_surface *surface, const cs_cloth *cloth) {
    return surface->is_divisible[cloth - surface->model->cloths];
}

/* Where a node is now. */
static inline cs_vec3 cs_position_of(const cs_surface *surface, int node) {
    cs_solver_read(surface->solver);
    return cs_node_position(&surface->solver->nodes, surface->slot_of[node]);
}

/* The index of the patch that has a node. */
static inline int cs_patch_of(const cs_surface *surface, int node) {
    return surface->solver->block_patch[surface->slot_of[node] / CS_BATCH];
}

#endif
