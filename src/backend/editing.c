/* Changes to a solver between ticks. Each costs what it changes. */
#include "backend/layout.h"

#include "backend/lanes/elements.h"

#include <string.h>

static cs_group *group_of(const cs_solver *solver, cs_element_kind kind, cs_element_place place) {
    return &solver->patches[place.patch].groups[kind][place.stage];
}

int cs_layout_add_twin(cs_solver *solver, int slot) {
    cs_solver_edit(solver);
    const int owner = solver->block_patch[slot / CS_BATCH];
    cs_patch *patch = &solver->patches[owner];
    if (patch->spare_slots == 0) {
        if (!cs_reserve(solver->arena, patch->blocks, patch->block_count + 1) ||
            !cs_reserve(solver->arena, solver->block_patch, solver->block_count + 1) ||
            !cs_layout_reserve_nodes(solver, solver->block_count + 1)) {
            return -1;
        }
        solver->block_patch[solver->block_count] = owner;
        patch->blocks[patch->block_count++] = solver->block_count++;
        patch->spare_slots = CS_BATCH;
    }
    const int twin = (patch->blocks[patch->block_count - 1] + 1) * CS_BATCH - patch->spare_slots--;
    for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        solver->nodes.arrays[i][twin] = solver->nodes.arrays[i][slot];
    }
    solver->nodes.tether_pin[cs_lane_slot(twin)] = solver->nodes.tether_pin[cs_lane_slot(slot)];
    solver->nodes.collision_group[twin] = solver->nodes.collision_group[slot];
    solver->nodes.passing[twin] = solver->nodes.passing[slot];
    return twin;
}

/* A run of sticks has none, and is gathered once it is edited. */
static void keep_anchored_spans(const cs_record *anchors, const cs_group *group, int batch) {
    for (int l = 0; l < CS_BATCH; l++) {
        store_anchored(CS_STICK, anchors, (batch_part){group, batch, l});
    }
}

/* Before a batch. */
static void break_strips(const cs_group *group, cs_element_kind kind, int batch) {
    if (cs_batch_continues(group, kind, batch)) {
        group->runs[batch * cs_corner_count(kind)] = -1;
    }
}

void cs_element_set_slot(cs_solver *solver, cs_element_kind kind, int element, int corner, int slot) {
    cs_solver_edit(solver);
    const cs_element_place place = solver->places[kind][element];
    if (place.patch < 0) {
        return;
    }
    const cs_group *group = group_of(solver, kind, place);
    const int batch = (int)place.index / CS_BATCH,
              row = batch * cs_corner_count(kind) + cs_placed_corner(place, corner);
    if (group->slots[row][place.index % CS_BATCH] != slot) {
        group->slots[row][place.index % CS_BATCH] = slot;
        group->runs[row] = -1;
        break_strips(group, kind, batch);
        break_strips(group, kind, batch + 1);
        if (kind == CS_STICK) {
            keep_anchored_spans(solver->nodes.anchor, group, batch);
            solver->patches[place.patch].stick_plan.is_current = false;
        }
    }
}

void cs_element_remove(cs_solver *solver, cs_element_kind kind, int element) {
    int l;
    cs_row *rows = cs_element_batch(solver, kind, element, &l);
    for (size_t i = 0; rows && i < cs_batch_size(kind) / sizeof *rows; i++) {
        rows[i][l] = 0;
    }
    solver->places[kind][element].patch = -1;
}

static bool batch_has_slot(const cs_group *group, int batch, const int slots[2]) {
    const int *cited = group->slots[2 * batch];
    for (int i = 0; i < 2 * CS_BATCH; i++) {
        if (cited[i] == slots[0] || cited[i] == slots[1]) {
            return true;
        }
    }
    return false;
}

/* Its empty lanes cite the slots of its first element, as in any gathered batch. */
static bool append_batch(cs_solver *solver, cs_element_kind kind, cs_group *group, const int *slots) {
    const int batch = group->batch_count, corners = cs_corner_count(kind);
    if (!cs_reserve(solver->arena, group->waves, batch + 1) ||
        !cs_reserve(solver->arena, group->runs, corners * (batch + 1)) ||
        !cs_reserve(solver->arena, group->slots, corners * (batch + 1)) ||
        !cs_arena_reserve(solver->arena, &group->batches, batch + 1, cs_batch_size(kind))) {
        return false;
    }
    for (int i = 0; i < corners * CS_BATCH; i++) {
        group->runs[corners * batch + i / CS_BATCH] = -1;
        group->slots[corners * batch + i / CS_BATCH][i % CS_BATCH] = slots[i / CS_BATCH];
    }
    memmove(group->spare_lanes + 1, group->spare_lanes, sizeof group->spare_lanes - 1);
    group->spare_lanes[0] = CS_BATCH;
    group->waves[batch] = 1;
    group->batch_count++;
    return true;
}

/* Two sticks in one batch must not share a node, so several batches are kept open. One that has the
 * original's node may be about to have its twin. */
bool cs_element_copy_link(cs_solver *solver, cs_element_kind kind, int original, int copy,
                          const int slots[2]) {
    cs_solver_edit(solver);
    if (!cs_reserve(solver->arena, solver->places[kind], copy + 1)) {
        return false;
    }
    cs_element_place place = solver->places[kind][original];
    cs_group *group = group_of(solver, kind, place);
    const int row = 2 * ((int)place.index / CS_BATCH);
    const int old[2] = {group->slots[row][place.index % CS_BATCH],
                        group->slots[row + 1][place.index % CS_BATCH]};
    int back = CS_OPEN_BATCHES - 1;
    while (back >= 0 &&
           (group->spare_lanes[back] == 0 || batch_has_slot(group, group->batch_count - 1 - back, slots) ||
            batch_has_slot(group, group->batch_count - 1 - back, old))) {
        back--;
    }
    if (back < 0 && !append_batch(solver, kind, group, slots)) {
        return false;
    }
    back = cs_max_int(back, 0);
    place.index = CS_PLACE_INDEX((group->batch_count - back) * CS_BATCH - group->spare_lanes[back]--);
    solver->places[kind][copy] = place;
    int from, to;
    cs_row *source = cs_element_batch(solver, kind, original, &from),
           *target = cs_element_batch(solver, kind, copy, &to);
    for (size_t i = 0; i < cs_batch_size(kind) / sizeof *source; i++) {
        target[i][to] = source[i][from];
    }
    cs_element_set_slot(solver, kind, copy, 0, slots[0]);
    cs_element_set_slot(solver, kind, copy, 1, slots[1]);
    if (kind == CS_STICK) {
        keep_anchored_spans(solver->nodes.anchor, group, (int)place.index / CS_BATCH);
    }
    return true;
}

bool cs_element_add(cs_solver *solver, cs_element_kind kind, int element, const int *slots) {
    const int patch = solver->block_patch[slots[0] / CS_BATCH];
    cs_group *group = &solver->patches[patch].groups[kind][0];
    if (group->spare_lanes[0] == 0 && !append_batch(solver, kind, group, slots)) {
        return false;
    }
    solver->places[kind][element] = (cs_element_place){
        patch, .index = CS_PLACE_INDEX(group->batch_count * CS_BATCH - group->spare_lanes[0]--)};
    for (int corner = 0; corner < cs_corner_count(kind); corner++) {
        cs_element_set_slot(solver, kind, element, corner, slots[corner]);
    }
    return true;
}

static batch_part part_of(const cs_solver *solver, cs_element_kind kind, int element) {
    const cs_element_place place = solver->places[kind][element];
    return (batch_part){group_of(solver, kind, place), (int)place.index / CS_BATCH,
                        (int)place.index % CS_BATCH};
}

void cs_element_read_anchors(cs_solver *solver, cs_element_kind kind, int element) {
    if (solver->places[kind][element].patch >= 0) {
        store_anchored(kind, solver->nodes.anchor, part_of(solver, kind, element));
    }
}

void cs_bending_forces_apart(const cs_solver *solver, cs_bending_batch *batch,
                             const int slots[CS_MAX_CORNERS], float rigidity, float lead,
                             cs_vec3 forces[CS_MAX_CORNERS]) {
    cs_record anchors[CS_MAX_CORNERS], ahead[CS_MAX_CORNERS] = {{0}};
    int runs[CS_MAX_CORNERS], corners[CS_MAX_CORNERS][CS_BATCH];
    for (int k = 0; k < CS_MAX_CORNERS; k++) {
        runs[k] = -1;
        corners[k][0] = k;
        anchors[k] = solver->nodes.anchor[slots[k]];
        cs_record_set(&ahead[k], cs_add_scaled(cs_record_vector(solver->nodes.offset[slots[k]]),
                                               cs_record_vector(solver->nodes.step[slots[k]]), lead));
    }
    const cs_group group = {.batch_count = 1, .runs = runs, .slots = corners, .batches = batch};
    const corner_forces found =
        step_bending(CS_BENDING, &(cs_nodes){.anchor = anchors, .ahead = ahead}, (batch_part){&group, 0, 0},
                     &(cs_body_constants){.bending.rigidity = rigidity});
    for (int k = 0; k < CS_MAX_CORNERS; k++) {
        forces[k] = (cs_vec3){found.on[k].x, found.on[k].y, found.on[k].z};
    }
}

void cs_element_prime(cs_solver *solver, cs_element_kind kind, int element) {
    if (solver->places[kind][element].patch < 0) {
        return;
    }
    const cs_body_constants *body =
        &solver->bodies[solver->patches[solver->places[kind][element].patch].body];
    cs_nodes present = solver->nodes;
    present.ahead = present.offset;
    if (cs_is_membrane(kind)) {
        cs_element_read_anchors(solver, kind, element);
    }
    step_element(kind, &present, part_of(solver, kind, element), body, solver->tick.knots);
}
