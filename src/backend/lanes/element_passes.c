/* The passes over a patch's elements. */
#include "backend/lanes/elements.h"
#include "backend/lanes/path.h"

/* The forces of a whole batch. */
typedef struct {
    lane3 on[CS_MAX_CORNERS][CS_BATCH / CS_LANES];
} batch_forces;

CS_KERNEL void keep_part(batch_forces *forces, int corners, int at, corner_forces part) {
    UNROLLED for (int c = 0; c < corners; c++) {
        forces->on[c][at / CS_LANES] = part.on[c];
    }
}

/* Every width finishes one corner for all 16 lanes before the next, so every width sums in the same order. */
CS_KERNEL void add_batch(cs_record *sums, const cs_group *group, int corners, int batch,
                         const batch_forces *forces) {
    UNROLLED for (int c = 0; c < corners; c++) {
        const node_refs refs = corner_refs(group, corners, batch, c);
        FOR_EACH_PART(at) {
            add_to_nodes(sums, refs, at, forces->on[c][at / CS_LANES]);
        }
    }
}

/* The arguments are copied because a store to a node could otherwise, for all the compiler knows, change
 * them. */
CS_KERNEL void add_group_forces(cs_task task, cs_element_kind kind, cs_record *sums) {
    const cs_group group = task.patch->groups[kind][task.stage];
    const cs_nodes nodes = task.state->nodes;
    const cs_cloth_constants cloth = *task.cloth;
    for (int batch = 0; cloth.has[kind] && batch < group.batch_count; batch++) {
        batch_forces forces;
        FOR_EACH_PART(at) {
            keep_part(&forces, cs_corner_count(kind), at,
                      step_element(kind, &nodes, (batch_part){&group, batch, at}, &cloth));
        }
        add_batch(sums, &group, cs_corner_count(kind), batch, &forces);
    }
}

/* The same for the membrane, where most of the time goes. One triangle's work is a chain too long for the
 * processor to overlap with the next, so several batches are measured first. */
static void add_membrane_forces(cs_task task) {
    enum { AHEAD = 4 };
    const cs_group group = task.patch->groups[CS_MEMBRANE][task.stage];
    const cs_nodes nodes = task.state->nodes;
    const cs_cloth_constants cloth = *task.cloth;
    for (int first = 0; first < group.batch_count; first += AHEAD) {
        const int count = cs_min_int(AHEAD, group.batch_count - first);
        measured_yarns measured[AHEAD][CS_BATCH / CS_LANES];
        for (int i = 0; i < count; i++) {
            FOR_EACH_PART(at) {
                measured[i][at / CS_LANES] =
                    measure_membrane(nodes.offset, (batch_part){&group, first + i, at});
            }
        }
        for (int i = 0; i < count; i++) {
            batch_forces forces;
            FOR_EACH_PART(at) {
                keep_part(
                    &forces, 3, at,
                    step_membrane(measured[i][at / CS_LANES], (batch_part){&group, first + i, at}, &cloth));
            }
            add_batch(nodes.force, &group, 3, first + i, &forces);
        }
    }
}

void ON_PATH(add_forces)(cs_task task) {
    add_membrane_forces(task);
    add_group_forces(task, CS_SPRING, task.state->nodes.force);
    if (cs_slow_forces_due(task.state, task.cloth, task.substep)) {
        add_group_forces(task, CS_FACE, task.state->nodes.slow_force);
        add_group_forces(task, CS_BENDING, task.state->nodes.slow_force);
        add_group_forces(task, CS_WALL, task.state->nodes.bulge);
    }
}

/* Moves are added, not stored, so that an empty lane cannot undo another's. */
void ON_PATH(project_sticks)(cs_task task) {
    const cs_group group = task.patch->groups[CS_STICK][task.stage];
    const cs_stick_constants shares = task.cloth->sticks;
    cs_record *offsets = task.state->nodes.offset;
    for (int batch = 0; batch < group.batch_count; batch++) {
        const cs_stick_batch *sticks = (const cs_stick_batch *)group.batches + batch;
        const node_refs refs_a = corner_refs(&group, 2, batch, 0), refs_b = corner_refs(&group, 2, batch, 1);
        FOR_EACH_PART(at) {
            const lane4 a = load_nodes(offsets, refs_a, at), b = load_nodes(offsets, refs_b, at);
            const lane3 span =
                lane3_add(load_rows((const float *)sticks->anchored_span, at), lane3_sub(b.xyz, a.xyz));
            const stick_moves moves =
                stick_correction(span, load_row(sticks->rest, at),
                                 stick_share(load_row(sticks->strength, at), shares), a.w, b.w);
            add_to_nodes(offsets, refs_a, at, moves.a);
            add_to_nodes(offsets, refs_b, at, moves.b);
        }
    }
}

static void read_membrane_anchors(const cs_record *anchors, const cs_group *group) {
    for (int batch = 0; batch < group->batch_count; batch++) {
        FOR_EACH_PART(at) {
            const batch_part part = {group, batch, at};
            const yarns anchored = load_yarns(anchors, part);
            store_rows((float *)membrane_of(part)->anchored_warp, at, anchored.warp);
            store_rows((float *)membrane_of(part)->anchored_weft, at, anchored.weft);
        }
    }
}

/* Both kinds of link begin with their anchored span. */
static void read_link_anchors(const cs_record *anchors, const cs_group *group, cs_element_kind kind) {
    for (int batch = 0; batch < group->batch_count; batch++) {
        float *span = (float *)group->batches + (size_t)batch * cs_batch_size(kind) / sizeof(float);
        FOR_EACH_PART(at) {
            const batch_part part = {group, batch, at};
            store_rows(span, at,
                       lane3_sub(load_corner(anchors, part, 2, 1), load_corner(anchors, part, 2, 0)));
        }
    }
}

void ON_PATH(read_anchors)(cs_task task) {
    for (int stage = 0; stage < CS_STAGES; stage++) {
        read_membrane_anchors(task.state->nodes.anchor, &task.patch->groups[CS_MEMBRANE][stage]);
        read_link_anchors(task.state->nodes.anchor, &task.patch->groups[CS_STICK][stage], CS_STICK);
        read_link_anchors(task.state->nodes.anchor, &task.patch->groups[CS_SPRING][stage], CS_SPRING);
    }
}

/* Of the edges that face each corner: length over rest length. False if none is past the limit. */
CS_KERNEL bool measure_stretch(const cs_nodes *nodes, batch_part part, float limit, cs_row stretch[3]) {
    const cs_face_batch *faces = (const cs_face_batch *)part.group->batches + part.batch;
    lane3 corner[3];
    load_relative_corners(nodes->anchor, nodes->offset, part, 3, corner);
    lane most = lane_of(0.0f);
    UNROLLED for (int k = 0; k < 3; k++) {
        const lane edge = lane3_length(lane3_sub(corner[(k + 1) % 3], corner[(k + 2) % 3])) *
                          load_row(faces->over_length[k], part.at);
        store_row(stretch[k], part.at, edge);
        most = lane_max(most, edge);
    }
    return any_lane(lane_less(lane_of(limit), most));
}

/* A maximum is the same in any order. */
void ON_PATH(find_overstrain)(cs_task task) {
    const cs_group group = task.patch->groups[CS_FACE][task.stage];
    const cs_nodes nodes = task.state->nodes;
    const float limit = task.cloth->tearing_stretch;
    for (int batch = 0; limit > 0 && batch < group.batch_count; batch++) {
        cs_row stretch[3];
        bool is_over = false;
        FOR_EACH_PART(at) {
            is_over |= measure_stretch(&nodes, (batch_part){&group, batch, at}, limit, stretch);
        }
        for (int k = 0; is_over && k < 3; k++) {
            for (int l = 0; l < CS_BATCH; l++) {
                const float a = stretch[(k + 1) % 3][l], b = stretch[(k + 2) % 3][l], most = a > b ? a : b;
                float *noted = &nodes.stretch[group.slots[3 * batch + k][l]];
                *noted = most > limit && most > *noted ? most : *noted;
            }
        }
        task.patch->overstrained |= is_over;
    }
}
