/* The sign is a vote of winding numbers along the three axes. The distance comes from handing each cell's
 * nearest point on to its neighbours, as in Danielsson, "Euclidean Distance Mapping" (1980). */
#include "dressing/distance_field.h"

#include "mesh/nearest.h"
#include "mesh/pieces.h"

#include <string.h>

enum { CELLS_ALONG_BODY = 160, MARGIN = 6 };

typedef struct {
    float x, y, z;
} cell_point;

/* Places are in cells. */
typedef struct {
    const cs_distance_field *field;
    int strides[3], count;
    const cs_mesh *body;
    const signed char *outward; /* by triangle */
    signed char *votes;         /* by cell: for being inside */
    cell_point *nearest;        /* by cell, where its distance is finite */
} builder;

static void corners_in_cells(const builder *b, int triangle, cs_vec3 at[3]) {
    for (int k = 0; k < 3; k++) {
        at[k] = cs_scale(cs_sub(b->body->positions[b->body->corners[3 * triangle + k]], b->field->origin),
                         1 / b->field->cell);
    }
}

static cs_box box_of(const cs_vec3 at[3]) {
    return cs_box_include(cs_box_include((cs_box){at[0], at[0]}, at[1]), at[2]);
}

/* Notes, in the first cell beyond a triangle, that each row through it enters the body or leaves it. */
static void note_passages(const builder *b, int triangle, int axis, signed char *entries) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    cs_vec3 at[3];
    corners_in_cells(b, triangle, at);
    const cs_box box = box_of(at);
    for (int i = (int)ceil(cs_axis(box.min, u)); i <= cs_axis(box.max, u); i++) {
        for (int j = (int)ceil(cs_axis(box.min, v)); j <= cs_axis(box.max, v); j++) {
            double sum = 0, size = 0, depth = 0;
            for (int k = 0; k < 3; k++) {
                const cs_vec3 p = at[(k + 1) % 3], q = at[(k + 2) % 3];
                const double weight =
                    (cs_axis(p, u) - i) * (cs_axis(q, v) - j) - (cs_axis(p, v) - j) * (cs_axis(q, u) - i);
                sum += weight;
                size += fabs(weight);
                depth += weight * cs_axis(at[k], axis);
            }
            if (size > 0 && fabs(sum) == size) {
                signed char *entry = &entries[i * b->strides[u] + j * b->strides[v] +
                                              (int)ceil(depth / sum) * b->strides[axis]];
                *entry = (signed char)(*entry + (sum < 0 ? 1 : -1) * b->outward[triangle]);
            }
        }
    }
}

/* A cell must be inside as seen from both ends of its row, so a hole casts no shadow. */
static void vote_along(const builder *b, int axis, signed char *entries) {
    const int stride = b->strides[axis], length = b->field->sides[axis];
    memset(entries, 0, (size_t)b->count);
    for (int t = 0; t < b->body->triangle_count; t++) {
        note_passages(b, t, axis, entries);
    }
    for (int row = 0; row < b->count / length; row++) {
        const int first = row / stride * stride * length + row % stride;
        int total = 0;
        for (int i = 0; i < length; i++) {
            total += entries[first + i * stride];
        }
        for (int i = 0, winding = 0; i < length; i++) {
            winding += entries[first + i * stride];
            b->votes[first + i * stride] =
                (signed char)(b->votes[first + i * stride] + (winding > 0 && winding > total));
        }
    }
}

static bool is_inside(const builder *b, int cell) {
    return b->votes[cell] >= 2;
}

/* The field has squares of distances in cells until it is finished. */
static void offer(const builder *b, int cell, cell_point here, cell_point nearest) {
    const float x = nearest.x - here.x, y = nearest.y - here.y, z = nearest.z - here.z;
    const float squared = x * x + y * y + z * z;
    if (squared < b->field->distances[cell]) {
        b->field->distances[cell] = squared;
        b->nearest[cell] = nearest;
    }
}

/* Only cells outside are seeded, so a face that is buried in another piece counts for nothing. */
static void seed_round(const builder *b, int triangle) {
    cs_vec3 at[4];
    corners_in_cells(b, triangle, at + 1);
    const cs_box box = cs_box_grown(box_of(at + 1), 1);
    for (int z = (int)ceil(box.min.z); z <= box.max.z; z++) {
        for (int y = (int)ceil(box.min.y); y <= box.max.y; y++) {
            for (int x = (int)ceil(box.min.x); x <= box.max.x; x++) {
                const int cell = x + y * b->strides[1] + z * b->strides[2];
                if (!is_inside(b, cell)) {
                    at[0] = (cs_vec3){x, y, z};
                    const cs_vec3 foot = cs_sub(at[0], cs_nearest_point_face(at).apart);
                    offer(b, cell, (cell_point){(float)x, (float)y, (float)z},
                          (cell_point){(float)foot.x, (float)foot.y, (float)foot.z});
                }
            }
        }
    }
}

/* Each cell hears from the 13 neighbours that come before it. `way` is 1 or -1. The grid's sides are far from
 * the body, so it does no harm that the cells there also hear from the far ends of other rows. */
static void sweep(const builder *b, int way) {
    enum { NEIGHBOURS = 13 };
    const int *sides = b->field->sides;
    int steps[NEIGHBOURS];
    for (int k = 0; k < NEIGHBOURS; k++) {
        steps[k] = way * (k % 3 - 1 + (k / 3 % 3 - 1) * b->strides[1] + (k / 9 - 1) * b->strides[2]);
    }
    for (int n = 0; n < b->count; n++) {
        const int cell = way > 0 ? n : b->count - 1 - n, row = cell / sides[0], z = row / sides[1];
        const cell_point here = {(float)(cell % sides[0]), (float)(row % sides[1]), (float)z};
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int other = cell + steps[k];
            if (other >= 0 && other < b->count && b->field->distances[other] < INFINITY) {
                offer(b, cell, here, b->nearest[other]);
            }
        }
    }
}

static const signed char *find_outward(cs_arena *scratch, const cs_mesh *body) {
    const int corners = 3 * body->triangle_count;
    int *nodes = cs_new(scratch, int, body->vertex_count), *corner_nodes = cs_new(scratch, int, corners),
        *around = cs_new(scratch, int, corners);
    if (scratch->failed || !cs_find_nodes(body, 0, nodes)) {
        return NULL;
    }
    for (int c = 0; c < corners; c++) {
        corner_nodes[c] = nodes[body->corners[c]];
    }
    cs_pieces pieces;
    return cs_find_edge_rings(corner_nodes, body->triangle_count, body->vertex_count, around) &&
                   cs_find_pieces(scratch, body->positions, body->vertex_count, corner_nodes, around,
                                  body->triangle_count, &pieces)
               ? pieces.outward
               : NULL;
}

/* The grid is set off by odd fractions, so that no row runs exactly through an edge of a modelled mesh. */
static cs_distance_field frame_for(const cs_mesh *body) {
    cs_box box = cs_box_empty();
    for (int c = 0; c < 3 * body->triangle_count; c++) {
        box = cs_box_include(box, body->positions[body->corners[c]]);
    }
    const cs_vec3 sides = cs_sub(box.max, box.min);
    cs_distance_field field = {.size = cs_max(cs_max(sides.x, sides.y), cs_max(sides.z, 1e-3))};
    field.cell = field.size / CELLS_ALONG_BODY;
    field.origin =
        cs_add_scaled(box.min, (cs_vec3){MARGIN + 0.137, MARGIN + 0.291, MARGIN + 0.413}, -field.cell);
    for (int axis = 0; axis < 3; axis++) {
        field.sides[axis] = (int)(cs_axis(sides, axis) / field.cell) + 2 * MARGIN + 2;
    }
    return field;
}

static bool fill(cs_arena *scratch, const cs_mesh *body, const cs_distance_field *field, int count) {
    const builder b = {field,
                       {1, field->sides[0], field->sides[0] * field->sides[1]},
                       count,
                       body,
                       find_outward(scratch, body),
                       cs_new(scratch, signed char, count),
                       cs_new(scratch, cell_point, count)};
    signed char *entries = cs_new(scratch, signed char, count);
    if (scratch->failed || !b.outward) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        vote_along(&b, axis, entries);
    }
    for (int cell = 0; cell < count; cell++) {
        field->distances[cell] = INFINITY;
    }
    for (int t = 0; t < body->triangle_count; t++) {
        seed_round(&b, t);
    }
    sweep(&b, 1);
    sweep(&b, -1);
    for (int cell = 0; cell < count; cell++) {
        field->distances[cell] = (float)((is_inside(&b, cell) ? -1 : 1) * field->cell *
                                         cs_min(sqrt(field->distances[cell]), 2 * CELLS_ALONG_BODY));
    }
    return true;
}

bool cs_distance_field_create(cs_arena *arena, const cs_mesh *body, cs_distance_field *out) {
    *out = frame_for(body);
    const int count = out->sides[0] * out->sides[1] * out->sides[2];
    cs_arena scratch = {0};
    const bool done = (out->distances = cs_new(arena, float, count)) && fill(&scratch, body, out, count);
    cs_arena_release(&scratch);
    return done;
}

static double mix(double a, double b, double share) {
    return a + (b - a) * share;
}

/* The distances at the corners of the cell that has a point, with x running fastest. */
typedef struct {
    double corners[8];
    cs_vec3 share;
    double beyond; /* m: from the grid's side to the point */
} cell_sample;

static inline cell_sample sample_cell(const cs_distance_field *field, cs_vec3 point) {
    const int *sides = field->sides;
    const cs_vec3 place = cs_scale(cs_sub(point, field->origin), 1 / field->cell),
                  within = {cs_clamp(place.x, 0, sides[0] - 1.001), cs_clamp(place.y, 0, sides[1] - 1.001),
                            cs_clamp(place.z, 0, sides[2] - 1.001)};
    const int x = (int)within.x, y = (int)within.y, z = (int)within.z, row = sides[0];
    const float *near = field->distances + x + row * (y + sides[1] * z), *far = near + row * sides[1];
    return (cell_sample){{near[0], near[1], near[row], near[row + 1], far[0], far[1], far[row], far[row + 1]},
                         {within.x - x, within.y - y, within.z - z},
                         field->cell * cs_distance(place, within)};
}

static double bilinear(double a, double b, double c, double d, double first, double second) {
    return mix(mix(a, b, first), mix(c, d, first), second);
}

/* Trilinear. Beyond the grid, the way to its side is added. */
double cs_distance_at(const cs_distance_field *field, cs_vec3 point) {
    const cell_sample s = sample_cell(field, point);
    const double *c = s.corners;
    return s.beyond + mix(bilinear(c[0], c[1], c[2], c[3], s.share.x, s.share.y),
                          bilinear(c[4], c[5], c[6], c[7], s.share.x, s.share.y), s.share.z);
}

cs_vec3 cs_outward_at(const cs_distance_field *field, cs_vec3 point) {
    const cell_sample s = sample_cell(field, point);
    const double *c = s.corners;
    return cs_normalize(
        (cs_vec3){bilinear(c[1] - c[0], c[3] - c[2], c[5] - c[4], c[7] - c[6], s.share.y, s.share.z),
                  bilinear(c[2] - c[0], c[3] - c[1], c[6] - c[4], c[7] - c[5], s.share.x, s.share.z),
                  bilinear(c[4] - c[0], c[5] - c[1], c[6] - c[2], c[7] - c[3], s.share.x, s.share.y)});
}

cs_vec3 cs_deepest_along(const cs_distance_field *field, cs_vec3 from, cs_vec3 way, double length) {
    cs_vec3 deepest = from;
    for (double along = 0, least = INFINITY; along < length;) {
        const cs_vec3 at = cs_add_scaled(from, way, along);
        const double distance = cs_distance_at(field, at);
        deepest = distance < least ? at : deepest;
        least = cs_min(least, distance);
        along += cs_max(0.5 * distance, field->cell);
    }
    return deepest;
}
