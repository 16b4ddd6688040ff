/* The figures of metrics.csv that change as cloth moves. Every sum runs in the input's order. */
#include "mesh/topology.h"
#include "sim/world.h"

static void measure_motion(const cs_world *world, cs_metrics *metrics) {
    const cs_surface *s = &world->surface;
    cs_vec3 moment = {0, 0, 0};
    double mass = 0, twice_kinetic = 0, fastest_squared = 0;
    for (int n = 0; n < s->vertex_count; n++) {
        const float *v = &world->snapshot.velocities[3 * n];
        const cs_vec3 velocity = {v[0], v[1], v[2]};
        const double speed_squared = cs_dot(velocity, velocity);
        moment = cs_add_scaled(moment, world->snapshot.positions[n], s->mass[n]);
        mass += s->mass[n];
        twice_kinetic += s->mass[n] * speed_squared;
        fastest_squared = cs_max(fastest_squared, speed_squared);
    }
    for (int axis = 0; axis < 3; axis++) {
        metrics->center[axis] = mass > 0 ? cs_axis(moment, axis) / mass : 0;
    }
    metrics->max_speed = sqrt(fastest_squared);
    metrics->kinetic_energy = twice_kinetic / 2;
    metrics->potential_energy = -cs_dot(world->def->gravity, moment);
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
        if (s->shell[t] >= 0) {
            const int *n = cs_triangle_nodes(s, t);
            volume += s->outward[t] *
                      cs_cone_volume(at[cs_triangle_nodes(s, s->shell[t])[0]], at[n[0]], at[n[1]], at[n[2]]);
        }
    }
    return volume;
}

static void measure_with_kernels(cs_world *world, cs_metrics *metrics) {
    cs_obstacles_pose(world, world->snapshot.frame.time, 1);
    cs_cpu_measure(&world->cpu);
    double energy = 0;
    metrics->contacts = 0;
    for (int p = 0; p < world->state.patch_count; p++) {
        energy += world->state.patches[p].elastic_energy;
        metrics->contacts += world->state.patches[p].contacts;
    }
    metrics->elastic_energy = cs_min(energy, 1e38); /* floats overflow a frame before the positions do */
}

void cs_metrics_measure(cs_world *world) {
    cs_metrics *metrics = &world->snapshot.frame.metrics;
    measure_motion(world, metrics);
    measure_strain(world, metrics);
    measure_with_kernels(world, metrics);
    metrics->volume = enclosed_volume(world);
    metrics->substeps = world->clock.substeps;
}
