#include "fracture/slide.h"

#include "contact/bvh.h"
#include "elements/elements.h"
#include "elements/fabric.h"
#include "elements/materials.h"
#include "fracture/clearance.h"
#include "fracture/links.h"
#include "fracture/separation.h"

/* ---- The rest shape ---- */

static bool open_accounts(cs_surface *surface) {
    surface->area_accounts = cs_new(surface->arena, cs_area_account, surface->model->cloth_count);
    for (int t = 0; surface->area_accounts && t < surface->triangle_count; t++) {
        surface->area_accounts[surface->cloth_of[surface->corner_vertices[3 * t]]].first += surface->area[t];
    }
    return surface->area_accounts != NULL;
}

static bool make_room(cs_surface *surface, const cs_star *star) {
    return (surface->area_accounts || open_accounts(surface)) &&
           cs_reserve(surface->arena, surface->reshapings, surface->triangle_count) &&
           cs_reserve(surface->arena, surface->uvs, (ptrdiff_t)surface->uv_count + star->count);
}

/* Other nodes may cite the old UV, so each island gets a new one. */
static void move_uv(cs_surface *surface, const cs_star *star, const cs_slide_plan *plan, int index) {
    int first = 0;
    while (!cs_share_uv(&star->sectors[first], 0, &star->sectors[index], 0)) {
        first++;
    }
    surface->uvs[surface->uv_count] = plan->uvs[index];
    surface->corner_uvs[star->sectors[index].corner] =
        first == index ? surface->uv_count++ : surface->corner_uvs[star->sectors[first].corner];
}

static void move_rest_corner(cs_surface *surface, int corner, cs_vec3 rest, cs_vec3 own) {
    int vertex = surface->corner_vertices[corner];
    for (; vertex >= surface->input_count; vertex = surface->parent[vertex]) {
        surface->rest[vertex] = rest;
    }
    surface->rest[vertex] = surface->rest[surface->corner_nodes[corner]] = rest;
    if (surface->rest_corners) {
        surface->rest_corners[corner] = own;
    }
}

/* A spring's stiffness does not go by area, so only the mass of fabric does. */
static void measure_again(cs_surface *surface, const cs_star *star, const cs_slide_plan *plan, int index) {
    const cs_sector *sector = &star->sectors[index];
    const int triangle = sector->corner / 3;
    const double area = cs_length(plan->shapes[index].normal) / 2;
    const double growth = cs_is_fabric(star->cloth->def) ? area / surface->area[triangle] : 1;
    cs_vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = cs_rest_corner(surface, 3 * triangle + k);
    }
    for (int k = 0, corner = 3 * triangle; k < 3; k++, corner++) {
        surface->corner_mass[corner] = (float)(surface->corner_mass[corner] * growth * plan->mass_factor);
        if (surface->edge_length[corner] > 0) {
            surface->edge_length[corner] = (float)cs_distance(corners[(k + 1) % 3], corners[(k + 2) % 3]);
        }
    }
    surface->area[triangle] = area;
    cs_reshaping *reshaping = &surface->reshapings[triangle];
    for (int i = 0; i < CS_SHAPE_MEASURES; i++) { /* a triangle that is made lighter is faster too */
        reshaping->first_measures[i] = (float)(cs_first_measures_of(sector)[i] * plan->mass_factor);
    }
    const cs_rest_triangle shape = cs_rest_triangle_of(corners, cs_yarn_axes_of(surface, triangle).warp);
    reshaping->softening = (float)cs_max(cs_softening_for(reshaping->first_measures, &shape), 1e-6);
}

static void reshape(cs_surface *surface, const cs_star *star, const cs_slide_plan *plan) {
    for (int i = 0; i < star->count; i++) {
        move_rest_corner(surface, star->sectors[i].corner, plan->rest, plan->rest_corners[i]);
        if (star->sectors[i].has_uvs) {
            move_uv(surface, star, plan, i);
        }
    }
    for (int i = 0; i < star->count; i++) {
        measure_again(surface, star, plan, i);
    }
    surface->area_accounts[surface->cloth_of[star->twins[0]]].gained += plan->area_gain;
    surface->changes++;
}

/* ---- The solver ---- */

/* Damping must not take the change of a strain for a rate, so the elements start afresh. */
static void refill_triangle(const cs_fracture *fracture, int triangle) {
    cs_elements_update_triangle(fracture->surface, fracture->solver, triangle);
    if (cs_is_fabric(cs_cloth_at(fracture->surface, fracture->surface->corner_nodes[3 * triangle])->def)) {
        cs_element_prime(fracture->solver,
                         cs_is_varied(fracture->surface, triangle) ? CS_VARIED_MEMBRANE : CS_MEMBRANE,
                         triangle);
        cs_element_prime(fracture->solver, cs_bending_kind(fracture->surface, triangle), triangle);
    }
}

static void update_solver(const cs_fracture *fracture, const cs_star *star) {
    cs_surface *surface = fracture->surface;
    for (const cs_sector *s = star->sectors; s < star->sectors + star->count; s++) {
        const int across = cs_corner_across(surface->around, s->corner);
        refill_triangle(fracture, s->corner / 3);
        if (across >= 0) {
            refill_triangle(fracture, across / 3);
        }
        for (int k = 0; k < 3; k++) {
            cs_elements_update_node(surface, fracture->solver, s->nodes[k]);
        }
    }
    for (int i = 0; i < star->twin_count; i++) {
        const int node = star->twins[i];
        cs_measure_links_at(surface, fracture->solver, node);
        cs_tethers_disturb(fracture->tethers, surface, node);
        cs_record_set(&fracture->solver->nodes.rest[surface->slot_of[node]],
                      cs_sub(surface->rest[node], star->cloth->bounds.min));
        cs_search_again_round(surface, fracture->contact, node);
    }
    fracture->solver->goals_are_stale = true;
}

/* ---- The motion ---- */

static cs_record *step_of(const cs_fracture *fracture, int node) {
    return &fracture->solver->nodes.step[fracture->surface->slot_of[node]];
}

/* The free nodes of one twin's triangles, each once. */
typedef struct {
    int count, nodes[3 * CS_MOST_SECTORS];
} ring;

static ring ring_of(const cs_star *star, int twin) {
    ring r = {0};
    for (int i = 0; i < 3 * star->count; i++) {
        const int node = star->sectors[i / 3].nodes[i % 3];
        bool is_new =
            cs_twin_of(star, &star->sectors[i / 3]) == twin && !star->surface->condition[node].is_fixed;
        for (int j = 0; j < r.count; j++) {
            is_new = is_new && r.nodes[j] != node;
        }
        r.nodes[r.count] = node;
        r.count += is_new;
    }
    return r;
}

/* The step of its centre of mass. */
static cs_vec3 mean_step(const cs_fracture *fracture, const ring *r) {
    cs_vec3 sum = {0, 0, 0};
    double mass = 0;
    for (int i = 0; i < r->count; i++) {
        const double own = fracture->surface->mass[r->nodes[i]];
        sum = cs_add_scaled(sum, cs_record_vector(*step_of(fracture, r->nodes[i])), own);
        mass += own;
    }
    return cs_scale(sum, 1 / mass);
}

static void add_step(const cs_fracture *fracture, const ring *r, cs_vec3 step) {
    for (int i = 0; i < r->count; i++) {
        cs_record *own = step_of(fracture, r->nodes[i]);
        cs_record_set(own, cs_add(cs_record_vector(*own), step));
    }
}

/* Its tether is let out by as much, until that is measured again. */
static void move_twin(const cs_fracture *fracture, const cs_sector *sector, cs_spot spot, cs_vec3 position) {
    cs_surface *surface = fracture->surface;
    const int *nodes = sector->nodes;
    const cs_vec3 move = cs_sub(position, sector->now[0]),
                  steps[3] = {cs_record_vector(*step_of(fracture, nodes[0])),
                              cs_record_vector(*step_of(fracture, nodes[1])),
                              cs_record_vector(*step_of(fracture, nodes[2]))};
    cs_nudge_node(surface, fracture->solver, fracture->contact, nodes[0], move);
    CS_FOR_EACH_CORNER(corner, surface->fans, nodes[0]) {
        if (fracture->contact->facets.count > 0 && cs_takes_part(surface, corner / 3)) {
            cs_bvh_include(fracture->contact, corner / 3, position);
        }
    }
    cs_record_set(step_of(fracture, nodes[0]), cs_value_at(steps, spot.shares));
    fracture->solver->nodes.tether[surface->slot_of[nodes[0]]].w += (float)cs_length(move);
}

static void record_slide(cs_surface *surface, const cs_sector *sector, cs_spot spot, bool follows) {
    cs_append(surface->arena, surface->slides,
              (cs_slide){sector->nodes[0],
                         sector->corner,
                         {sector->nodes[1], sector->nodes[2]},
                         {spot.shares[0], spot.shares[1]},
                         surface->vertex_count,
                         follows});
}

/* Interpolation keeps the momentum of an even flow. What it misses of any other is shared by the ring. */
static void slide(const cs_fracture *fracture, const cs_star *star, const cs_slide_plan *plan) {
    ring rings[CS_MOST_TWINS];
    cs_vec3 before[CS_MOST_TWINS];
    cs_solver_edit(fracture->solver);
    for (int i = 0; i < star->twin_count; i++) {
        rings[i] = ring_of(star, i);
        before[i] = mean_step(fracture, &rings[i]);
    }
    const int leader = cs_twin_of(star, &star->sectors[plan->spot.sector]);
    for (int i = 0; i < star->twin_count; i++) {
        const int twin = (leader + i) % star->twin_count;
        const cs_spot spot = plan->twin_spots[twin];
        move_twin(fracture, &star->sectors[spot.sector], spot, plan->positions[twin]);
        record_slide(fracture->surface, &star->sectors[spot.sector], spot, i > 0);
    }
    reshape(fracture->surface, star, plan);
    update_solver(fracture, star);
    for (int i = 0; i < star->twin_count; i++) {
        add_step(fracture, &rings[i], cs_sub(before[i], mean_step(fracture, &rings[i])));
    }
}

/* Half of the way from the new place to where the node's own place would put it, along the normal. On a curve
 * that is about how far the new triangles cut in below the old. */
static cs_vec3 bulge_of(const cs_fracture *fracture, const cs_star *star, const cs_slide_plan *plan,
                        int twin) {
    const cs_vec3 normal = cs_normal_at(fracture->surface, star->twins[twin]);
    const cs_vec3 back = cs_sub(star->sectors[plan->twin_spots[twin].sector].now[0], plan->positions[twin]);
    return cs_scale(normal, cs_dot(back, normal) / 2);
}

/* Cloth that lies on something curved may need lifting, to stay off it. */
bool cs_try_slide(const cs_fracture *fracture, const cs_star *star, const cs_slide_plan *plan) {
    enum { MOST_LIFTS = 4 };
    cs_slide_plan lifted = *plan;
    for (int lifts = 0; lifts <= MOST_LIFTS && cs_slide_is_gentle(star, &lifted); lifts++) {
        if (cs_slide_is_clear(star, fracture->contact, lifted.positions)) {
            const bool has_room = make_room(fracture->surface, star);
            if (has_room) {
                slide(fracture, star, &lifted);
            }
            return has_room;
        }
        for (int i = 0; i < star->twin_count; i++) {
            lifted.positions[i] = cs_add(lifted.positions[i], bulge_of(fracture, star, plan, i));
        }
    }
    return false;
}

bool cs_repeat_slide(const cs_fracture *fracture, cs_slide record) {
    cs_surface *surface = fracture->surface;
    cs_star star;
    cs_slide_plan plan;
    cs_spot spot = {0, {record.shares[0], record.shares[1]}};
    if (!cs_takes_part(surface, record.corner / 3) ||
        !cs_find_star(surface, surface->corner_nodes[record.corner], &star) ||
        !cs_is_divisible(surface, star.cloth)) {
        return false;
    }
    while (star.sectors[spot.sector].corner != record.corner) {
        spot.sector++;
    }
    if (!cs_plan_slide(&star, spot, &plan) || !make_room(surface, &star)) {
        return false;
    }
    reshape(surface, &star, &plan);
    update_solver(fracture, &star);
    return true;
}
