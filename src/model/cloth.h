/* What is constant about one cloth. */
#ifndef CS_MODEL_CLOTH_H
#define CS_MODEL_CLOTH_H

#include "backend/records.h"
#include "mesh/mesh.h"
#include "scene/description.h"

/* Indices first..end-1. */
typedef struct {
    int first, end;
} cs_range;

static inline bool cs_range_has(cs_range range, int index) {
    return index >= range.first && index < range.end;
}

enum { CS_ANY_CLOTH = -1 };

/* A region covers a vertex. */
typedef struct {
    int region;
    float weight;
} cs_cover;

typedef struct {
    const cs_curve *points;
    int strain; /* CS_WARP, CS_WEFT or CS_SHEAR */
} cs_cloth_curve;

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
    cs_vec3 uv_grain;     /* its direction in u and v then */
    cs_box bounds;        /* at rest */
    double spacing;       /* m: the median of the triangles' shortest edges */
    double sliver_limit;  /* see cs_fabric_sliver_limit() */
    bool has_bending_links, has_seam_hinges, has_quick_bending;
    bool bulges; /* its rest shape is curved enough to have an outside: see cs_model.facing */

    /* See materials.h. Each vertex's covers are in the order of the regions. */
    int *first_cover; /* by vertex within the cloth, and one more; NULL with no regions */
    cs_cover *covers;
    int curve_count;
    cs_cloth_curve curves[CS_MAX_CURVES];
    int (*curve_of_layer)[CS_STRAINS]; /* for its own material and then each region: an index, or -1 */
    bool is_varied, is_all_varied;     /* some triangles have a varied membrane, or all */
    bool is_nonlinear;                 /* it has a curve or a strain limit somewhere */
    bool creases;
    double greatest_thickness; /* m */
} cs_cloth;

/* The vertex so many columns and rows from another of a grid or a cylinder; -1 if that is off the cloth. */
static inline int cs_grid_neighbour(const cs_cloth *cloth, int vertex, int right, int down) {
    const int index = vertex - cloth->vertices.first, row = index / cloth->columns + down;
    int column = index % cloth->columns + right;
    if (cloth->def->shape == CS_SHAPE_CYLINDER) {
        column = (column + 2 * cloth->columns) % cloth->columns;
    }
    const bool exists = row < cloth->rows && column >= 0 && column < cloth->columns;
    return exists ? cloth->vertices.first + row * cloth->columns + column : -1;
}

#endif
