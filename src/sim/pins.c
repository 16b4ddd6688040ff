/* A fixed node has no inverse mass, so the solver leaves it its step. Once a tick that step is aimed, in
 * double, at where the motion will be: the node never drifts, and the substeps need to know nothing about it.
 * A soft pin is a spring. */
#include "scene/motion.h"
#include "sim/elements.h"
#include "sim/selection.h"
#include "sim/world.h"

#include <stdio.h>

static void hand_over(cs_surface *s, cs_grip grip, int pin) {
    s->condition[grip.node].pin = pin;
    s->condition[grip.node].is_fixed = pin != CS_NO_PIN && grip.weight == 1;
}

/* The cloth starts where it is, whatever pose the collider starts in. */
static bool follow(cs_arena *scratch, cs_world *world, int collider, cs_pin *pin) {
    pin->motion = world->def->colliders.items[collider].motion;
    pin->figure = world->figures[collider].sample_count > 1 ? &world->figures[collider] : NULL;
    const int count = pin->grips.count;
    cs_vec3 *homes = cs_new(scratch, cs_vec3, count);
    cs_perch *perches = pin->figure ? cs_new(&world->arena, cs_perch, count) : NULL;
    for (int i = 0; homes && i < count; i++) {
        homes[i] = pin->grips.items[i].home =
            cs_pose_undo(cs_motion_pose(pin->motion, 0), pin->grips.items[i].home);
        pin->grips.items[i].perch = perches ? &perches[i] : NULL;
    }
    return homes && (!pin->figure ||
                     (perches && cs_find_perches(pin->figure, world->clock.now, homes, count, perches)));
}

static cs_status add_pin(cs_arena *scratch, cs_world *world, int cloth_index, int index, cs_error *error) {
    cs_surface *s = &world->surface;
    const cs_cloth *cloth = &s->cloths[cloth_index];
    cs_pin pin = {.def = &cloth->def->pins.items[index],
                  .cloth = cloth_index,
                  .motion = cloth->def->pins.items[index].motion};
    char place[sizeof(cs_error) / 2];
    snprintf(place, sizeof place, "%s.pins[%d].select", cloth->place, index);
    cs_selection chosen;
    CS_TRY(cs_select(scratch, world->scene, s, cloth, &pin.def->select, place, &chosen, error));
    for (int i = 0; i < chosen.count && pin.def->weight > 0; i++) {
        const cs_grip grip = {chosen.items[i].node, chosen.items[i].weight * pin.def->weight,
                              cs_start_position(s, chosen.items[i].node), NULL};
        cs_append(&world->arena, pin.grips, grip);
        hand_over(s, grip, world->holds.pins.count);
        pin.is_soft = pin.is_soft || grip.weight < 1;
    }
    if (pin.def->follow) {
        int collider;
        CS_TRY(cs_list_find(world->def->colliders, pin.def->follow, &collider, error));
        world->arena.failed |= !follow(scratch, world, collider, &pin);
    }
    cs_append(&world->arena, world->holds.pins, pin);
    return world->arena.failed ? cs_out_of_memory(error) : CS_OK;
}

static void share_out_mass(cs_world *world, const cs_cloth *cloth, int first_pin) {
    const cs_surface *s = &world->surface;
    double area = 0;
    int pinned = 0;
    for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
        area += s->area[t];
    }
    for (int n = cloth->vertices.first; n < cloth->vertices.end; n++) {
        pinned += s->condition[n].pin != CS_NO_PIN;
    }
    for (int p = first_pin; p < world->holds.pins.count; p++) {
        world->holds.pins.items[p].mass_share = cloth->def->material.density * area / cs_max_int(pinned, 1);
    }
}

cs_status cs_pins_select(cs_world *world, cs_error *error) {
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    for (int c = 0; c < world->surface.cloth_count; c++) {
        const int first_pin = world->holds.pins.count;
        for (int p = 0; p < world->surface.cloths[c].def->pins.count && cs_mistakes_have_room(&found); p++) {
            cs_arena scratch = {0};
            cs_mistakes_note(&found, add_pin(&scratch, world, c, p, &cause), &cause);
            cs_arena_release(&scratch);
        }
        share_out_mass(world, &world->surface.cloths[c], first_pin);
    }
    return found.status;
}

int cs_pins_fewest_held(const cs_world *world, const cs_cloth *cloth) {
    double last = -INFINITY;
    for (int p = 0; p < cloth->def->pins.count; p++) {
        last = cs_max(last, cs_is_given(cloth->def->pins.items[p].until) ? cloth->def->pins.items[p].until
                                                                         : INFINITY);
    }
    int held = 0;
    for (const cs_pin *pin = world->holds.pins.items; pin < world->holds.pins.items + world->holds.pins.count;
         pin++) {
        held +=
            &world->surface.cloths[pin->cloth] == cloth && !(pin->def->until < last) ? pin->grips.count : 0;
    }
    return held;
}

static bool has_grip(const cs_world *world, int pin, cs_grip grip) {
    return world->surface.condition[grip.node].pin == pin && world->surface.mass[grip.node] > 0;
}

/* Where a pin is at some time. */
typedef struct {
    cs_pose pose;
    const cs_figure *figure;
    cs_moment moment;
} stance;

static stance stance_of(const cs_pin *pin, double time) {
    return (stance){cs_motion_pose(pin->motion, time), pin->figure,
                    pin->figure ? cs_figure_moment(pin->figure, time) : (cs_moment){0}};
}

static cs_vec3 target_of(const cs_world *world, cs_grip grip, const stance *at) {
    cs_vec3 target = cs_pose_apply(at->pose, grip.perch && at->figure
                                                 ? cs_perch_position(at->figure, at->moment, grip.perch)
                                                 : grip.home);
    target.z = world->state.tick.is_planar ? world->state.nodes.anchor[world->surface.slot_of[grip.node]].z
                                           : target.z;
    return target;
}

void cs_pins_place(cs_world *world) {
    cs_nodes *nodes = &world->state.nodes;
    for (int p = 0; p < world->holds.pins.count; p++) {
        const cs_pin *pin = &world->holds.pins.items[p];
        const stance start = stance_of(pin, world->clock.now);
        world->state.tick.pins_move |= pin->motion || pin->figure;
        for (const cs_grip *grip = pin->grips.items; grip < pin->grips.items + pin->grips.count; grip++) {
            if (has_grip(world, p, *grip) && grip->weight == 1) {
                cs_node_place(nodes, world->surface.slot_of[grip->node], target_of(world, *grip, &start));
                nodes->step[world->surface.slot_of[grip->node]] = (cs_record){0, 0, 0, 0};
            }
        }
    }
}

/* An earlier pin that also selects the node takes it over, from where it is. */
static void let_go_of(cs_world *world, int pin, cs_grip grip) {
    cs_state_edit(&world->state);
    cs_pin *pins = world->holds.pins.items;
    int heir = pin - 1;
    cs_grip *taken = NULL;
    for (; heir >= 0; heir--) {
        taken = pins[heir].has_let_go ? NULL : cs_grip_on(pins[heir].grips, grip.node);
        if (taken) {
            taken->home = cs_pose_undo(cs_motion_pose(pins[heir].motion, world->clock.now),
                                       cs_position_of(world, grip.node));
            break;
        }
    }
    hand_over(&world->surface, taken ? *taken : grip, taken ? heir : CS_NO_PIN);
    if (world->surface.condition[grip.node].is_fixed) {
        world->state.nodes.step[world->surface.slot_of[grip.node]] = (cs_record){0, 0, 0, 0};
    }
    cs_holds_stop_pulling(world, grip.node);
    cs_elements_update_node(world, grip.node);
    cs_tethers_disturb(world, grip.node);
    world->holds.goals_are_stale = true;
}

/* The springs k of all the pinned nodes together let the cloth sag by 2 cm (1 - weight) / weight under 1 g,
 * at any resolution, and their dampers c are half of critical. */
static cs_pull_terms spring_terms(const cs_world *world, const cs_pin *pin, cs_grip grip) {
    const double omega = sqrt(9.81 / 0.02 * grip.weight / (1 - grip.weight)), h = world->clock.h;
    const double k = pin->mass_share * omega * omega, c = pin->mass_share * omega;
    return (cs_pull_terms){(k * h + c) * h / (world->surface.mass[grip.node] + (k * h + c) * h),
                           k * h / (k * h + c), INFINITY};
}

/* A pin that has had to yield goes back at a walk. The host knows where a fixed node is without asking a
 * device. */
static cs_vec3 way_of_fixed(const cs_world *world, cs_grip grip, const stance *from, const stance *to,
                            double seconds) {
    const double walk = 0.5; /* m/s */
    const cs_vec3 here = cs_node_position(&world->state.nodes, world->surface.slot_of[grip.node]),
                  target = target_of(world, grip, to);
    const cs_vec3 lag =
        world->contact.pins_yielded ? cs_sub(target_of(world, grip, from), here) : (cs_vec3){0, 0, 0};
    return cs_add_scaled(cs_sub(target, here), cs_normalize(lag),
                         -cs_max(cs_length(lag) - walk * seconds, 0));
}

static void aim_pin(cs_world *world, int index, double end) {
    const cs_pin *pin = &world->holds.pins.items[index];
    const stance from = stance_of(pin, world->clock.now), to = stance_of(pin, end);
    for (const cs_grip *grip = pin->grips.items; grip < pin->grips.items + pin->grips.count; grip++) {
        if (has_grip(world, index, *grip) && grip->weight < 1) {
            cs_holds_pull(world, grip->node, target_of(world, *grip, &from), target_of(world, *grip, &to),
                          spring_terms(world, pin, *grip));
        } else if (has_grip(world, index, *grip)) {
            cs_record_set(&world->state.nodes.step[world->surface.slot_of[grip->node]],
                          cs_scale(way_of_fixed(world, *grip, &from, &to, end - world->clock.now),
                                   1.0 / world->state.tick.substeps));
            cs_state_note(&world->state, &world->state.nodes.step, world->surface.slot_of[grip->node]);
        }
    }
}

void cs_pins_aim(cs_world *world, double end) {
    world->state.tick.pins_move |= world->contact.pins_yielded;
    cs_holds *holds = &world->holds;
    for (int p = holds->pins.count - 1; p >= 0; p--) {
        cs_pin *pin = &holds->pins.items[p];
        const bool lets_go = !pin->has_let_go && cs_is_due(pin->def->until, world->clock.now);
        pin->has_let_go |= lets_go;
        for (int i = 0; lets_go && i < pin->grips.count; i++) {
            if (has_grip(world, p, pin->grips.items[i])) {
                let_go_of(world, p, pin->grips.items[i]);
            }
        }
    }
    for (int p = 0; p < holds->pins.count; p++) {
        const cs_pin *pin = &holds->pins.items[p];
        if (!pin->has_let_go && (pin->motion || pin->figure || world->contact.pins_yielded ||
                                 (pin->is_soft && holds->goals_are_stale))) {
            aim_pin(world, p, end);
        }
    }
}
