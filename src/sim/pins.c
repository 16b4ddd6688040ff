/* A pinned node has no inverse mass, so the solver leaves it its step. Once a tick that step is aimed, in
 * double, at where the motion will be: the node never drifts, and the substeps need to know nothing about
 * pins. */
#include "scene/motion.h"
#include "sim/world.h"

#include <stdio.h>

/* Leaves each node to the last pin that selects it. */
static bool settle_overlaps(cs_world *world) {
    cs_arena scratch = {0};
    bool *taken = cs_new(&scratch, bool, world->surface.vertex_count);
    for (int p = world->pins.count - 1; taken && p >= 0; p--) {
        cs_selection *held = &world->pins.items[p].held;
        int kept = 0;
        for (int i = 0; i < held->count; i++) {
            if (!taken[held->items[i].node]) {
                taken[held->items[i].node] = true;
                held->items[kept++] = held->items[i];
            }
        }
        held->count = kept;
    }
    cs_arena_release(&scratch);
    return taken != NULL;
}

static cs_status add_pin(cs_world *world, const cs_cloth *cloth, int index, cs_error *error) {
    const cs_pin_def *def = &cloth->def->pins.items[index];
    char place[sizeof(cs_error) / 2];
    snprintf(place, sizeof place, "%s.pins[%d].select", cloth->place, index);
    cs_pin pin = {.motion = def->motion};
    CS_TRY(cs_select(&world->arena, world->scene, &world->surface, cloth, &def->select, place, &pin.held,
                     error));
    for (int i = 0; i < pin.held.count; i++) {
        if (pin.held.items[i].weight < 1) {
            return cs_refuse(error, "%s: has a weight of %g, and this version has no soft pins", place,
                             pin.held.items[i].weight);
        }
    }
    if (!cs_reserve(&world->arena, world->pins.items, world->pins.count + 1)) {
        return cs_out_of_memory(error);
    }
    world->pins.items[world->pins.count++] = pin;
    return CS_OK;
}

cs_status cs_pins_select(cs_world *world, cs_error *error) {
    for (int c = 0; c < world->surface.cloth_count; c++) {
        for (int p = 0; p < world->surface.cloths[c].def->pins.count; p++) {
            CS_TRY(add_pin(world, &world->surface.cloths[c], p, error));
        }
    }
    return settle_overlaps(world) ? CS_OK : cs_out_of_memory(error);
}

void cs_pins_hold(cs_world *world) {
    cs_nodes *nodes = &world->state.nodes;
    for (int p = 0; p < world->pins.count; p++) {
        const cs_pin *pin = &world->pins.items[p];
        const cs_pose pose = cs_motion_pose(pin->motion, 0);
        world->state.tick.pins_move |= pin->motion != NULL;
        for (int i = 0; i < pin->held.count; i++) {
            const int node = pin->held.items[i].node, slot = world->surface.slot_of[node];
            cs_node_place(nodes, slot, cs_pose_apply(pose, world->surface.rest[node]));
            nodes->offset[slot].w = 0;
            nodes->step[slot] = (cs_record){0, 0, 0, 0};
        }
    }
}

void cs_pins_aim(cs_world *world, double time) {
    cs_nodes *nodes = &world->state.nodes;
    for (int p = 0; p < world->pins.count; p++) {
        const cs_pin *pin = &world->pins.items[p];
        if (!pin->motion) {
            continue;
        }
        const cs_pose pose = cs_motion_pose(pin->motion, time);
        for (int i = 0; i < pin->held.count; i++) {
            const int node = pin->held.items[i].node, slot = world->surface.slot_of[node];
            const cs_vec3 way =
                cs_sub(cs_pose_apply(pose, world->surface.rest[node]), cs_node_position(nodes, slot));
            cs_record_set(&nodes->step[slot], cs_scale(way, 1.0 / world->state.tick.substeps));
        }
    }
}
