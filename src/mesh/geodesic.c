/* Dijkstra's search, in which a way may also cross a triangle. Along edges alone, a grid's distances are up
 * to 41% too long. */
#include "mesh/geodesic.h"

#include "base/order.h"
#include "mesh/topology.h"

typedef struct {
    double distance;
    int node;
} entry;

typedef struct {
    cs_arena *scratch;
    const cs_vec3 *at;
    int *nearest;
    double *distance;
    entry *heap;
    int queued;
} search;

static bool comes_first(entry a, entry b) {
    return a.distance < b.distance || (a.distance == b.distance && a.node < b.node);
}

static void push(search *s, entry added) {
    if (!cs_reserve(s->scratch, s->heap, s->queued + 1)) {
        return;
    }
    int place = s->queued++;
    for (; place > 0 && comes_first(added, s->heap[(place - 1) / 2]); place = (place - 1) / 2) {
        s->heap[place] = s->heap[(place - 1) / 2];
    }
    s->heap[place] = added;
}

static entry pop(search *s) {
    const entry first = s->heap[0], moved = s->heap[--s->queued];
    int place = 0;
    for (int child = 1; child < s->queued; place = child, child = 2 * place + 1) {
        child += child + 1 < s->queued && comes_first(s->heap[child + 1], s->heap[child]);
        if (!comes_first(s->heap[child], moved)) {
            break;
        }
        s->heap[place] = s->heap[child];
    }
    s->heap[place] = moved;
    return first;
}

/* Lays the triangle flat with a at the origin and b on the x axis, and puts the source behind that edge, at
 * its known distances from both. The straight way from there to c counts if it passes between a and b. */
static double distance_across(const search *s, int a, int b, int c) {
    const cs_vec3 edge = cs_sub(s->at[b], s->at[a]), side = cs_sub(s->at[c], s->at[a]);
    const double length = cs_length(edge), from_a = s->distance[a], from_b = s->distance[b];
    const double x = cs_dot(side, edge) / length, y = cs_length(cs_cross(side, edge)) / length;
    const double source_x = (from_a * from_a - from_b * from_b + length * length) / (2 * length);
    const double depth = sqrt(cs_max(from_a * from_a - source_x * source_x, 0));
    const double crossing = source_x + (x - source_x) * depth / (depth + y);
    if (!(depth > 0 && crossing >= 0 && crossing <= length)) {
        return INFINITY;
    }
    return cs_length((cs_vec3){x - source_x, y + depth, 0});
}

static void relax(search *s, int from, int beside, int to) {
    double way = s->distance[from] + cs_distance(s->at[from], s->at[to]);
    if (s->nearest[beside] == s->nearest[from]) {
        way = cs_min(way, distance_across(s, from, beside, to));
    }
    if (way < s->distance[to] * (1 - 1e-6)) { /* smaller gains would only keep the search going */
        s->distance[to] = way;
        s->nearest[to] = s->nearest[from];
        push(s, (entry){way, to});
    }
}

static void spread(search *s, const int *nodes, cs_buckets corners_at) {
    while (s->queued > 0) {
        const entry reached = pop(s);
        if (reached.distance > s->distance[reached.node]) {
            continue;
        }
        for (int i = corners_at.start[reached.node]; i < corners_at.start[reached.node + 1]; i++) {
            const int corner = corners_at.items[i];
            const int next = nodes[cs_next_corner(corner)], previous = nodes[cs_previous_corner(corner)];
            if (!cs_is_collapsed(&nodes[corner - corner % 3])) {
                relax(s, reached.node, next, previous);
                relax(s, reached.node, previous, next);
            }
        }
    }
}

bool cs_find_nearest_sources(const cs_vec3 *positions, int node_count, const int *corner_nodes,
                             int triangle_count, int *nearest, double *distance) {
    cs_arena scratch = {0};
    search s = {.scratch = &scratch, .at = positions, .nearest = nearest, .distance = distance};
    for (int node = 0; node < node_count; node++) {
        distance[node] = nearest[node] < 0 ? INFINITY : 0;
        if (nearest[node] >= 0) {
            push(&s, (entry){0, node});
        }
    }
    cs_buckets corners_at;
    if (cs_buckets_fill(&scratch, corner_nodes, 3 * triangle_count, node_count, &corners_at)) {
        spread(&s, corner_nodes, corners_at);
    }
    const bool failed = scratch.failed;
    cs_arena_release(&scratch);
    return !failed;
}
