/* The figures of metrics.csv. Every sum runs in the input's order. */
#include "base/elementary.h"
#include "sim/world.h"

cs_cloth_info cs_metrics_describe(cs_world *world, const cs_cloth *cloth) {
    const cs_surface *s = &world->surface;
    const cs_material_def *material = &cloth->def->material;
    const double weight = material->density * cs_length(world->def->gravity);
    cs_cloth_info info = {.name = cloth->name,
                          .first_vertex = cloth->vertices.first,
                          .vertices = cloth->vertices.end - cloth->vertices.first,
                          .triangles = cloth->triangles.end - cloth->triangles.first,
                          .links = cloth->links.end - cloth->links.first,
                          .pieces = cs_surface_find_pieces(s, cloth->triangles, world->snapshot.pieces),
                          .closed = true,
                          .spacing = cloth->spacing,
                          .bending_length = weight > 0 && cs_is_fabric(cloth->def)
                                                ? cs_pow(material->bend / weight, 1.0 / 3)
                                                : 0};
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        info.area += s->area[t];
        info.closed = info.closed && (s->shell[t] >= 0 || !cs_takes_part(s, t));
    }
    info.crossings = world->contact.self_collision ? 0 : -1;
    for (int i = 0; world->contact.self_collision && i < world->contact.pardons.crossings.count; i++) {
        const int *facets = world->contact.pardons.crossings.items[i].facets;
        info.crossings += facets[1] < s->triangle_count && (cs_range_has(cloth->triangles, facets[0]) ||
                                                            cs_range_has(cloth->triangles, facets[1]));
    }
    info.mass = material->density * info.area;
    double simulated = 0;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        simulated += s->mass[v];
        info.pinned += s->node_of[v] >= 0 && s->condition[s->node_of[v]].pin != CS_NO_PIN;
    }
    info.added_mass = simulated > info.mass * (1 + 1e-6) ? simulated - info.mass : 0;
    return info;
}

void cs_metrics_count(cs_world *world) {
    const cs_surface *s = &world->surface;
    const cs_frame *frame = &world->snapshot.frame;
    cs_metrics metrics = {
        .vertices = frame->vertex_count,
        .triangles = frame->triangle_count,
        .pieces = cs_surface_find_pieces(s, (cs_range){0, s->triangle_count}, world->snapshot.pieces),
        .torn = s->vertex_count - s->input_count};
    for (const cs_cloth *cloth = s->cloths; cloth < s->cloths + s->cloth_count; cloth++) {
        double area = 0;
        for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
            area += s->is_gone[t] ? 0 : s->area[t];
        }
        metrics.area += area;
        metrics.mass += cloth->def->material.density * area;
    }
    for (int i = 0; i < s->links.count; i++) {
        metrics.links += s->links.items[i].nodes[0] >= 0;
    }
    world->snapshot.frame.metrics = metrics;
}

typedef struct {
    cs_vec3 moment;
    double mass, twice_kinetic, fastest_squared;
} motion_sums;

static void add_body(motion_sums *sums, double mass, cs_vec3 position, const float *velocity) {
    const cs_vec3 v = {velocity[0], velocity[1], velocity[2]};
    sums->moment = cs_add_scaled(sums->moment, position, mass);
    sums->mass += mass;
    sums->twice_kinetic += mass * cs_dot(v, v);
    sums->fastest_squared = cs_max(sums->fastest_squared, cs_dot(v, v));
}

/* The centre is the cloth's alone. */
static void measure_motion(const cs_world *world, cs_metrics *metrics) {
    const cs_snapshot *shot = &world->snapshot;
    motion_sums sums = {{0, 0, 0}, 0, 0, 0};
    metrics->burning = 0;
    for (int n = 0; n < world->surface.vertex_count; n++) {
        add_body(&sums, world->surface.mass[n], shot->positions[n], &shot->velocities[3 * n]);
        metrics->burning += shot->burn[n] > 0 && shot->burn[n] < 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        metrics->center[axis] = sums.mass > 0 ? cs_axis(sums.moment, axis) / sums.mass : 0;
    }
    for (int ball = 0; ball < world->balls.count; ball++) {
        add_body(&sums, world->state.nodes.body[world->balls.slot_of[ball]].w, shot->ball_positions[ball],
                 &shot->ball_velocities[3 * ball]);
    }
    metrics->max_speed = sqrt(sums.fastest_squared);
    metrics->kinetic_energy = sums.twice_kinetic / 2;
    metrics->potential_energy = -cs_dot(world->def->gravity, sums.moment);
}

static void measure_strain(const cs_world *world, cs_metrics *metrics) {
    const cs_surface *s = &world->surface;
    const cs_vec3 *at = world->snapshot.positions;
    float *by_vertex = world->snapshot.strain;
    for (int v = 0; v < s->vertex_count; v++) {
        by_vertex[v] = 0;
    }
    double sum = 0, most = 0;
    int edges = 0;
    for (int c = 0; c < 3 * s->triangle_count; c++) {
        if (s->edge_length[c] > 0 && cs_corner_leads_ring(s->around, c)) {
            const int a = s->corner_nodes[cs_next_corner(c)], b = s->corner_nodes[cs_previous_corner(c)];
            const float strain = (float)cs_distance(at[a], at[b]) / s->edge_length[c] - 1;
            by_vertex[a] = strain > by_vertex[a] ? strain : by_vertex[a];
            by_vertex[b] = strain > by_vertex[b] ? strain : by_vertex[b];
            sum += fabsf(strain);
            most = cs_max(most, strain);
            edges++;
        }
    }
    for (int v = 0; v < s->vertex_count; v++) {
        by_vertex[v] = s->node_of[v] < 0 ? 0 : by_vertex[s->node_of[v]];
    }
    metrics->mean_strain = edges > 0 ? sum / edges : 0;
    metrics->max_strain = most;
}

/* Cones stand on a node of their own shell, so the sum is as exact far from the origin as near it. */
static double enclosed_volume(const cs_world *world) {
    const cs_surface *s = &world->surface;
    const cs_vec3 *at = world->snapshot.positions;
    double volume = 0;
    for (int t = 0; t < s->triangle_count; t++) {
        if (s->shell[t] >= 0 && !s->is_opened[s->shell[t]]) {
            const int *n = cs_triangle_nodes(s, t);
            volume += s->outward[t] *
                      cs_cone_volume(at[cs_triangle_nodes(s, s->shell[t])[0]], at[n[0]], at[n[1]], at[n[2]]);
        }
    }
    return volume;
}

static void measure_with_kernels(cs_world *world, cs_metrics *metrics) {
    cs_obstacles_pose(world, 1);
    cs_cpu_measure(&world->cpu);
    double energy = 0;
    metrics->contacts = cs_contact_count(&world->contact);
    for (int p = 0; p < world->state.patch_count; p++) {
        energy += world->state.patches[p].elastic_energy;
        metrics->contacts += world->state.patches[p].contacts;
    }
    metrics->elastic_energy = cs_min(energy, 1e38); /* floats overflow a frame before the positions do */
}

/* Before the first tick they have just been found, for the pardons. */
static int count_crossings(cs_world *world) {
    cs_contact *contact = &world->contact;
    if (contact->self_collision && !contact->has_ticked && contact->pardons.crossings.count == 0) {
        return 0;
    }
    return contact->self_collision && cs_find_crossings(contact, false, &world->snapshot.crossings)
               ? world->snapshot.crossings.count
               : -1;
}

void cs_metrics_measure(cs_world *world) {
    cs_metrics *metrics = &world->snapshot.frame.metrics;
    measure_motion(world, metrics);
    measure_strain(world, metrics);
    measure_with_kernels(world, metrics);
    metrics->crossings = count_crossings(world);
    metrics->volume = enclosed_volume(world);
    metrics->substeps = world->clock.substeps;
}
