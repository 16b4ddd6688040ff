/* The world as a frame: in the input's order, with nothing of patches or slots. */
#include "base/bytes.h"
#include "base/elementary.h"
#include "mesh/topology.h"
#include "sim/world.h"

#include <xxhash.h>

/* A vertex's anchor, offset and step. */
enum { HASHED_BYTES = 9 * sizeof(float) };

static int count_pinned(const cs_world *world, const cs_cloth *cloth) {
    const cs_surface *s = &world->surface;
    int pinned = 0;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        pinned += s->node_of[v] >= 0 && world->state.nodes.offset[s->slot_of[s->node_of[v]]].w == 0;
    }
    return pinned;
}

static cs_cloth_info describe_cloth(const cs_world *world, const cs_cloth *cloth, int *scratch) {
    const cs_surface *s = &world->surface;
    const cs_material_def *material = &cloth->def->material;
    const double weight = material->density * cs_length(world->def->gravity);
    cs_cloth_info info = {
        .name = cloth->name,
        .first_vertex = cloth->vertices.first,
        .vertices = cloth->vertices.end - cloth->vertices.first,
        .triangles = cloth->triangles.end - cloth->triangles.first,
        .links = cloth->links.end - cloth->links.first,
        .pinned = count_pinned(world, cloth),
        .pieces = cs_surface_count_pieces(s, cloth->triangles, scratch),
        .closed = true,
        .spacing = cloth->spacing,
        .bending_length = weight > 0 && !cloth->def->sticks ? cs_pow(material->bend / weight, 1.0 / 3) : 0};
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        info.area += s->area[t];
        info.closed = info.closed && (s->shell[t] >= 0 || cs_is_collapsed(cs_triangle_nodes(s, t)));
    }
    info.mass = material->density * info.area;
    double simulated = 0;
    for (int v = cloth->vertices.first; v < cloth->vertices.end; v++) {
        simulated += s->mass[v];
    }
    info.added_mass = simulated > info.mass * (1 + 1e-9) ? simulated - info.mass : 0;
    return info;
}

static void describe_cloths(cs_world *world, int *scratch) {
    cs_metrics *metrics = &world->snapshot.frame.metrics;
    for (int c = 0; c < world->surface.cloth_count; c++) {
        const cs_cloth_info info = world->snapshot.cloths[c] =
            describe_cloth(world, &world->surface.cloths[c], scratch);
        metrics->vertices += info.vertices;
        metrics->triangles += info.triangles;
        metrics->links += info.links;
        metrics->pieces += info.pieces;
        metrics->area += info.area;
        metrics->mass += info.mass;
    }
}

bool cs_snapshot_create(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_arena *arena = &world->arena;
    cs_snapshot *shot = &world->snapshot;
    *shot = (cs_snapshot){.cloths = cs_new(arena, cs_cloth_info, s->cloth_count),
                          .positions = cs_new(arena, cs_vec3, s->vertex_count),
                          .velocities = cs_new(arena, float, 3 * s->vertex_count),
                          .strain = cs_new(arena, float, s->vertex_count),
                          .health = cs_new(arena, float, s->vertex_count),
                          .burn = cs_new(arena, float, s->vertex_count),
                          .source = cs_new(arena, int, s->vertex_count),
                          .face = cs_new(arena, int, s->triangle_count),
                          .hashed = cs_arena_allocate(arena, s->vertex_count, HASHED_BYTES)};
    if (arena->failed) {
        return false;
    }
    shot->frame = (cs_frame){.cloth_count = s->cloth_count,
                             .cloths = shot->cloths,
                             .vertex_count = s->vertex_count,
                             .positions = (const double *)shot->positions,
                             .velocities = shot->velocities,
                             .strain = shot->strain,
                             .health = shot->health,
                             .burn = shot->burn,
                             .source = shot->source,
                             .cloth = s->cloth_of,
                             .triangle_count = s->triangle_count,
                             .triangles = s->corner_vertices,
                             .face = shot->face,
                             .face_count = s->triangle_count,
                             .uv_count = s->uv_count,
                             .uvs = (const float *)s->uvs,
                             .face_uvs = s->corner_uvs};
    describe_cloths(world, shot->source);
    for (int v = 0; v < s->vertex_count; v++) {
        shot->health[v] = 1;
        shot->source[v] = v;
    }
    for (int t = 0; t < s->triangle_count; t++) {
        shot->face[t] = t;
    }
    cs_snapshot_take(world);
    return true;
}

static uint8_t *put_record(uint8_t *at, cs_record record) {
    return cs_put_float(cs_put_float(cs_put_float(at, record.x), record.y), record.z);
}

/* A vertex without a node stays where it started. */
static void read_vertex(const cs_world *world, int vertex) {
    const cs_snapshot *shot = &world->snapshot;
    const cs_nodes *nodes = &world->state.nodes;
    const int node = world->surface.node_of[vertex];
    if (node < 0) {
        shot->positions[vertex] = world->surface.rest[vertex];
        return;
    }
    const int slot = world->surface.slot_of[node];
    const cs_record step = nodes->step[slot];
    const float over_h = world->state.tick.over_h;
    shot->positions[vertex] = cs_node_position(nodes, slot);
    shot->velocities[3 * vertex] = step.x * over_h;
    shot->velocities[3 * vertex + 1] = step.y * over_h;
    shot->velocities[3 * vertex + 2] = step.z * over_h;
    put_record(put_record(put_record(shot->hashed + (size_t)vertex * HASHED_BYTES, nodes->anchor[slot]),
                          nodes->offset[slot]),
               step);
}

void cs_snapshot_take(cs_world *world) {
    cs_frame *frame = &world->snapshot.frame;
    frame->number = world->clock.frame;
    frame->time = cs_frame_time(world, frame->number);
    for (int v = 0; v < frame->vertex_count; v++) {
        read_vertex(world, v);
    }
    frame->metrics.hash = XXH3_64bits(world->snapshot.hashed, (size_t)frame->vertex_count * HASHED_BYTES);
    cs_metrics_measure(world);
}
