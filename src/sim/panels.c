#include "sim/panels.h"

#include "backend/layout.h"
#include "sim/links.h"

static cs_vec3 edge_from(const cs_surface *s, const cs_cloth *cloth, int vertex, int right, int down) {
    return cs_sub(s->rest[cs_grid_neighbour(cloth, vertex, right, down)], s->rest[vertex]);
}

static bool is_rectangle(const cs_surface *s, const cs_cloth *cloth, int vertex, const double cell[2]) {
    const double tolerance = 1e-6 * cs_min(cell[0], cell[1]);
    const cs_vec3 top = edge_from(s, cloth, vertex, 1, 0), left = edge_from(s, cloth, vertex, 0, 1);
    return fabs(cs_length(top) - cell[0]) < tolerance && fabs(cs_length(left) - cell[1]) < tolerance &&
           fabs(cs_dot(top, left)) < 1e-6 * cell[0] * cell[1] &&
           cs_distance(cs_add(top, left), edge_from(s, cloth, vertex, 1, 1)) < tolerance;
}

bool cs_is_lattice(const cs_surface *s, const cs_cloth *cloth, double cell[2]) {
    const double most_oblong = 1e3;
    if (cloth->columns == 0 || !cs_is_fabric(cloth->def)) {
        return false;
    }
    cell[0] = cs_length(edge_from(s, cloth, cloth->vertices.first, 1, 0));
    cell[1] = cs_length(edge_from(s, cloth, cloth->vertices.first, 0, 1));
    bool is_lattice = cs_max(cell[0], cell[1]) < most_oblong * cs_min(cell[0], cell[1]);
    for (int v = cloth->vertices.first; is_lattice && v < cloth->vertices.end; v++) {
        is_lattice =
            cs_is_node(s, v) && (cs_grid_neighbour(cloth, v, 1, 1) < 0 || is_rectangle(s, cloth, v, cell));
    }
    return is_lattice;
}

float *cs_woven_area(const cs_state *state, const cs_surface *s, int triangle) {
    const int *nodes = cs_triangle_nodes(s, triangle);
    if (cs_cloth_at(s, nodes[0])->columns == 0) {
        return NULL;
    }
    return cs_panel_area(state,
                         (const int[]){s->slot_of[s->source[nodes[0]]], s->slot_of[s->source[nodes[1]]],
                                       s->slot_of[s->source[nodes[2]]]});
}

bool cs_unweave(cs_state *state, const cs_surface *s, int triangle) {
    const int *nodes = cs_triangle_nodes(s, triangle);
    const bool has_twin = cs_max_int(nodes[0], cs_max_int(nodes[1], nodes[2])) >= s->input_count;
    float *area = cs_woven_area(state, s, triangle);
    if (!area || state->places[CS_MEMBRANE][triangle].patch >= 0 ||
        (cs_takes_part(s, triangle) && !has_twin)) {
        return false;
    }
    cs_state_edit(state);
    *area = 0;
    return cs_takes_part(s, triangle) &&
           cs_element_add_membrane(
               state, triangle,
               (const int[]){s->slot_of[nodes[0]], s->slot_of[nodes[1]], s->slot_of[nodes[2]]});
}
