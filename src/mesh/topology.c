#include "mesh/topology.h"

#include "base/order.h"
#include "base/sets.h"

typedef struct {
    int64_t x, y, z;
} cell;

static cell cell_of(cs_vec3 p, double width) {
    const double limit = 0x1p60;
    return (cell){(int64_t)cs_clamp(floor(p.x / width), -limit, limit),
                  (int64_t)cs_clamp(floor(p.y / width), -limit, limit),
                  (int64_t)cs_clamp(floor(p.z / width), -limit, limit)};
}

static int bucket_of(cell c, int bucket_count) {
    const uint64_t mixed = (uint64_t)c.x * 0x9E3779B97F4A7C15U + (uint64_t)c.y * 0xC2B2AE3D27D4EB4FU +
                           (uint64_t)c.z * 0x165667B19E3779F9U;
    return (int)((mixed >> 32) % (uint64_t)bucket_count);
}

/* Cells are twice as wide as the weld, so whatever is near a vertex lies in the 8 cells nearest to it. */
static bool join_near_vertices(cs_arena *scratch, const cs_mesh *mesh, double weld, int *parent) {
    const int count = mesh->vertex_count;
    const double width = cs_max(2 * weld, 1e-9);
    int *keys = cs_new(scratch, int, count);
    if (!keys) {
        return false;
    }
    for (int v = 0; v < count; v++) {
        keys[v] = bucket_of(cell_of(mesh->positions[v], width), count);
    }
    cs_buckets buckets;
    if (!cs_buckets_fill(scratch, keys, count, count, &buckets)) {
        return false;
    }
    for (int v = 0; v < count; v++) {
        const cell low = cell_of(cs_sub(mesh->positions[v], (cs_vec3){weld, weld, weld}), width);
        for (int k = 0; k < 8; k++) {
            const int bucket = bucket_of((cell){low.x + k % 2, low.y + k / 2 % 2, low.z + k / 4}, count);
            for (int i = buckets.start[bucket]; i < buckets.start[bucket + 1] && buckets.items[i] < v; i++) {
                if (cs_distance(mesh->positions[v], mesh->positions[buckets.items[i]]) <= weld) {
                    cs_sets_join(parent, v, buckets.items[i]);
                }
            }
        }
    }
    return true;
}

bool cs_find_nodes(const cs_mesh *mesh, double weld, int *node) {
    /* Shorter than this, in metres, an edge is rounding noise, and its length would vanish in a float. */
    const double zero_length = 1e-9;
    cs_sets_reset(node, mesh->vertex_count);
    for (int corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const int a = mesh->corners[corner], b = mesh->corners[cs_next_corner(corner)];
        if (cs_distance(mesh->positions[a], mesh->positions[b]) < zero_length) {
            cs_sets_join(node, a, b);
        }
    }
    cs_arena scratch = {0};
    const bool joined = weld < 0 || join_near_vertices(&scratch, mesh, weld, node);
    cs_arena_release(&scratch);
    for (int v = 0; v < mesh->vertex_count; v++) {
        node[v] = cs_sets_leader(node, v);
    }
    return joined;
}

/* Edges are bucketed by their lower node. Within a bucket, ring_at[higher node] is the ring's first corner,
 * which always points at the latest; every other corner points at the one before it. */
static bool link_rings(cs_arena *scratch, const int *nodes, int corner_count, int node_count, int *around) {
    int *lower = cs_new(scratch, int, corner_count), *ring_at = cs_new(scratch, int, node_count);
    if (scratch->failed) {
        return false;
    }
    for (int c = 0; c < corner_count; c++) {
        around[c] = -1;
        lower[c] = cs_is_collapsed(&nodes[c - c % 3])
                       ? -1
                       : cs_min_int(nodes[cs_next_corner(c)], nodes[cs_previous_corner(c)]);
    }
    cs_buckets buckets;
    if (!cs_buckets_fill(scratch, lower, corner_count, node_count, &buckets)) {
        return false;
    }
    for (int n = 0; n < node_count; n++) {
        ring_at[n] = -1;
    }
    for (int i = 0; i < buckets.start[node_count]; i++) {
        const int c = buckets.items[i];
        int *first = &ring_at[cs_max_int(nodes[cs_next_corner(c)], nodes[cs_previous_corner(c)])];
        if (*first < 0 || lower[*first] != lower[c]) {
            *first = around[c] = c;
        } else {
            around[c] = around[*first];
            around[*first] = c;
        }
    }
    return true;
}

bool cs_find_edge_rings(const int *corner_nodes, int triangle_count, int node_count, int *around) {
    cs_arena scratch = {0};
    const bool linked = link_rings(&scratch, corner_nodes, 3 * triangle_count, node_count, around);
    cs_arena_release(&scratch);
    return linked;
}

bool cs_find_fans(cs_arena *arena, const int *corner_nodes, int triangle_count, int node_count,
                  cs_fans *out) {
    *out = (cs_fans){cs_new(arena, int, node_count), cs_new(arena, int, 3 * triangle_count)};
    if (arena->failed) {
        return false;
    }
    for (int n = 0; n < node_count; n++) {
        out->first[n] = -1;
    }
    for (int c = 3 * triangle_count - 1; c >= 0; c--) {
        out->next[c] = out->first[corner_nodes[c]];
        out->first[corner_nodes[c]] = c;
    }
    return true;
}
