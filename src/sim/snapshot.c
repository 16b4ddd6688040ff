#include "base/bytes.h"
#include "sim/world.h"

#include <xxhash.h>

/* Of a vertex or a ball: its anchor, offset and step, its health and its burn. */
enum { HASHED_BYTES = 11 * sizeof(float) };

/* Reserving may move an array, but keeps what the frame had in it. */
static void point_frame_at_arrays(cs_snapshot *shot) {
    cs_frame *frame = &shot->frame;
    frame->positions = (const double *)shot->positions;
    frame->velocities = shot->velocities;
    frame->strain = shot->strain;
    frame->health = shot->health;
    frame->burn = shot->burn;
    frame->source = shot->source;
    frame->cloth = shot->cloth;
}

bool cs_snapshot_make_room(cs_world *world) {
    cs_arena *arena = &world->arena;
    cs_snapshot *shot = &world->snapshot;
    const ptrdiff_t count = world->surface.vertex_count;
    const ptrdiff_t hashed = (count + world->balls.count) * HASHED_BYTES,
                    corners = 12 * (ptrdiff_t)world->surface.triangle_count;
    const bool made = cs_reserve(arena, shot->positions, count) &&
                      cs_reserve(arena, shot->velocities, 3 * count) &&
                      cs_reserve(arena, shot->strain, count) && cs_reserve(arena, shot->health, count) &&
                      cs_reserve(arena, shot->burn, count) && cs_reserve(arena, shot->source, count) &&
                      cs_reserve(arena, shot->cloth, count) && cs_reserve(arena, shot->pieces, count) &&
                      cs_reserve(arena, shot->hashed, hashed > corners ? hashed : corners);
    point_frame_at_arrays(shot);
    return made;
}

bool cs_snapshot_create(cs_world *world) {
    const cs_surface *s = &world->surface;
    const int balls = world->balls.count;
    cs_arena *arena = &world->arena;
    cs_snapshot *shot = &world->snapshot;
    shot->cloths = cs_new(arena, cs_cloth_info, s->cloth_count);
    shot->triangles = cs_new(arena, int, 3 * s->triangle_count);
    shot->face = cs_new(arena, int, s->triangle_count);
    shot->ball_positions = cs_new(arena, cs_vec3, balls);
    shot->ball_velocities = cs_new(arena, float, 3 * balls);
    shot->ball_radii = cs_new(arena, float, balls);
    shot->changes = -1;
    shot->frame = (cs_frame){.cloth_count = s->cloth_count,
                             .cloths = shot->cloths,
                             .triangles = shot->triangles,
                             .face = shot->face,
                             .face_count = s->triangle_count,
                             .uv_count = s->uv_count,
                             .uvs = (const float *)s->uvs,
                             .face_uvs = s->corner_uvs,
                             .ball_count = balls,
                             .ball_positions = (const double *)shot->ball_positions,
                             .ball_velocities = shot->ball_velocities,
                             .ball_radii = shot->ball_radii,
                             .ball_group = world->balls.group_of,
                             .probe_count = world->def->output.probes.count,
                             .probes = shot->probes};
    shot->frame.grabs = shot->hands = cs_new(arena, cs_hand, world->def->events.count);
    shot->hand_of = cs_new(arena, int, world->def->events.count);
    if (arena->failed || !cs_snapshot_make_room(world)) {
        return false;
    }
    for (int i = 0; i < world->def->events.count; i++) {
        shot->hand_of[i] = world->def->events.items[i].type == CS_EVENT_GRAB ? shot->frame.grab_count++ : -1;
    }
    for (int c = 0; c < s->cloth_count; c++) {
        shot->cloths[c] = cs_metrics_describe(world, &s->cloths[c]);
    }
    cs_snapshot_take(world);
    return true;
}

static void read_topology(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_snapshot *shot = &world->snapshot;
    cs_frame *frame = &shot->frame;
    for (; frame->vertex_count < s->vertex_count; frame->vertex_count++) {
        shot->source[frame->vertex_count] = s->source[frame->vertex_count];
        shot->cloth[frame->vertex_count] = s->cloth_of[frame->vertex_count];
    }
    uint8_t *hashed = shot->hashed;
    frame->triangle_count = 0;
    for (int t = 0; t < s->triangle_count; t++) {
        for (int k = 0; k < 3 && !s->is_gone[t]; k++) {
            shot->triangles[3 * frame->triangle_count + k] = s->corner_vertices[3 * t + k];
            hashed = cs_put_uint32(hashed, (uint32_t)s->corner_vertices[3 * t + k]);
        }
        if (!s->is_gone[t]) {
            shot->face[frame->triangle_count++] = t;
        }
    }
    shot->topology_hash = XXH3_64bits(shot->hashed, (size_t)(hashed - shot->hashed));
    shot->changes = s->changes;
    cs_metrics_count(world);
}

static uint8_t *put_record(uint8_t *at, cs_record record) {
    return cs_put_float(cs_put_float(cs_put_float(at, record.x), record.y), record.z);
}

/* Returns the byte after what it hashed. */
static uint8_t *read_slot(const cs_world *world, int slot, cs_vec3 *position, float *velocity,
                          uint8_t *hashed) {
    const cs_nodes *nodes = &world->state.nodes;
    const cs_record step = nodes->step[slot];
    const float over_h = world->state.tick.over_h;
    *position = cs_node_position(nodes, slot);
    velocity[0] = step.x * over_h;
    velocity[1] = step.y * over_h;
    velocity[2] = step.z * over_h;
    return put_record(put_record(put_record(hashed, nodes->anchor[slot]), nodes->offset[slot]), step);
}

/* A vertex without a node stays where it started. */
static uint8_t *read_vertex(const cs_world *world, int vertex, uint8_t *hashed) {
    const cs_snapshot *shot = &world->snapshot;
    const cs_surface *s = &world->surface;
    const int node = s->node_of[vertex];
    if (node < 0) {
        shot->positions[vertex] = cs_start_position(s, vertex);
        shot->health[vertex] = 1;
        return hashed;
    }
    hashed =
        read_slot(world, s->slot_of[node], &shot->positions[vertex], &shot->velocities[3 * vertex], hashed);
    shot->burn[vertex] = (float)cs_burn_of(s, node, shot->frame.time);
    shot->health[vertex] = (1 - s->condition[node].damage) * (1 - shot->burn[vertex]);
    return cs_put_float(cs_put_float(hashed, shot->health[vertex]), shot->burn[vertex]);
}

void cs_snapshot_take(cs_world *world) {
    cs_snapshot *shot = &world->snapshot;
    cs_frame *frame = &shot->frame;
    frame->number = world->clock.frame;
    frame->time = world->clock.now;
    if (shot->changes != world->surface.changes) {
        read_topology(world);
    }
    uint8_t *hashed = shot->hashed;
    for (int v = 0; v < frame->vertex_count; v++) {
        hashed = read_vertex(world, v, hashed);
    }
    for (int ball = 0; ball < frame->ball_count; ball++) {
        const int slot = world->balls.slot_of[ball];
        hashed =
            read_slot(world, slot, &shot->ball_positions[ball], &shot->ball_velocities[3 * ball], hashed);
        shot->ball_radii[ball] = world->state.nodes.body[slot].x;
    }
    frame->metrics.hash =
        XXH3_64bits_withSeed(shot->hashed, (size_t)(hashed - shot->hashed), shot->topology_hash);
    cs_metrics_measure(world);
    cs_probes_read(world);
    cs_grabs_read(world);
}
