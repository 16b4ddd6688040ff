/* What pins and hands have in common. */
#include "sim/elements.h"
#include "sim/world.h"

#include <stdlib.h>

static int compare_nodes(const void *node, const void *grip) {
    return *(const int *)node - ((const cs_grip *)grip)->node;
}

cs_grip *cs_grip_on(cs_grips grips, int node) {
    return grips.count > 0
               ? bsearch(&node, grips.items, (size_t)grips.count, sizeof *grips.items, compare_nodes)
               : NULL;
}

/* Pins, then the hands that are closed. */
static cs_grips *grips_of(cs_holds *holds, int index) {
    return index < holds->pins.count
               ? &holds->pins.items[index].grips
               : &holds->grabs.items[holds->active_grabs.items[index - holds->pins.count]].grips;
}

/* A twin has the highest number so far, so the order is kept. */
void cs_holds_add_twin(cs_world *world, int node, int twin) {
    cs_holds *holds = &world->holds;
    for (int i = 0; i < holds->pins.count + holds->active_grabs.count; i++) {
        const cs_grip *found = cs_grip_on(*grips_of(holds, i), node);
        if (found) {
            const cs_grip added = {twin, found->weight, found->home, found->perch};
            cs_append(&world->arena, *grips_of(holds, i), added);
            holds->goals_are_stale = true;
        }
    }
}

void cs_holds_drop(cs_world *world, int node) {
    cs_holds *holds = &world->holds;
    for (int i = 0; i < holds->pins.count + holds->active_grabs.count; i++) {
        cs_grip *found = cs_grip_on(*grips_of(holds, i), node);
        if (found) {
            found->weight = 0;
        }
    }
    world->surface.condition[node].pin = CS_NO_PIN;
    world->surface.condition[node].is_fixed = false;
    cs_holds_stop_pulling(world, node);
    cs_elements_update_node(world, node);
    cs_tethers_disturb(world, node);
}

void cs_holds_pull(cs_world *world, int node, cs_vec3 from, cs_vec3 to, cs_pull_terms terms) {
    cs_nodes *nodes = &world->state.nodes;
    const int slot = world->surface.slot_of[node];
    cs_vec3 goal = cs_sub(from, cs_record_vector(nodes->anchor[slot])), way = cs_sub(to, from);
    if (world->state.tick.is_planar) {
        goal.z = way.z = 0;
    }
    cs_record_set(&nodes->goal[slot], goal);
    cs_record_set(&nodes->goal_step[slot], cs_scale(way, 1.0 / world->state.tick.substeps));
    cs_record_set(&nodes->pull[slot], (cs_vec3){terms.share, terms.closing, cs_min(terms.most, CS_FARTHEST)});
    cs_state_note(&world->state, &nodes->goal, slot);
    cs_state_note(&world->state, &nodes->goal_step, slot);
    cs_state_note(&world->state, &nodes->pull, slot);
    cs_patch_at(world, node)->is_pulled = true;
}

void cs_holds_stop_pulling(cs_world *world, int node) {
    if (cs_patch_at(world, node)->is_pulled) {
        world->state.nodes.pull[world->surface.slot_of[node]] = (cs_record){0, 0, 0, 0};
        cs_state_note(&world->state, &world->state.nodes.pull, world->surface.slot_of[node]);
        world->holds.goals_are_stale = true;
    }
}

/* A hand takes a node from a soft pin, so it writes last. */
void cs_holds_aim(cs_world *world, double end) {
    cs_holds *holds = &world->holds;
    int kept = 0;
    for (int i = 0; i < holds->active_grabs.count; i++) {
        cs_grab *grab = &holds->grabs.items[holds->active_grabs.items[i]];
        grab->has_let_go |= cs_is_due(grab->ends, world->clock.now);
        for (int g = 0; grab->has_let_go && g < grab->grips.count; g++) {
            cs_holds_stop_pulling(world, grab->grips.items[g].node);
        }
        holds->active_grabs.items[kept] = holds->active_grabs.items[i];
        kept += !grab->has_let_go;
    }
    holds->active_grabs.count = kept;
    cs_pins_aim(world, end);
    cs_grabs_aim(world, end);
    holds->goals_are_stale = false;
}
