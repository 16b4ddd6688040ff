/* The passes over a patch's elements. */
#include "backend/lanes/elements.h"
#include "backend/lanes/path.h"

/* The forces of a whole batch. */
typedef struct {
    records on[CS_MAX_CORNERS][CS_BATCH / CS_LANES];
} batch_forces;

CS_KERNEL void keep_part(batch_forces *forces, int corners, int at, corner_forces part) {
    UNROLLED for (int c = 0; c < corners; c++) {
        forces->on[c][at / CS_LANES] = records_from(part.on[c], lane_of(0.0f));
    }
}

/* A membrane's first force is minus the sum of the others, and need not be transposed too. */
CS_KERNEL void keep_membrane_part(batch_forces *forces, int at, triangle_vectors part) {
    const records second = records_from(part.at[1], lane_of(0.0f)),
                  third = records_from(part.at[2], lane_of(0.0f));
    FOR_EACH_REGISTER(r) {
        forces->on[0][at / CS_LANES].r[r] = -(second.r[r] + third.r[r]);
    }
    forces->on[1][at / CS_LANES] = second;
    forces->on[2][at / CS_LANES] = third;
}

/* Every width finishes one corner for all 16 lanes before the next, so every width sums in the same order. */
CS_KERNEL void add_batch(cs_record *sums, const cs_group *group, int corners, int batch,
                         const batch_forces *forces) {
    UNROLLED for (int c = 0; c < corners; c++) {
        const node_refs refs = corner_refs(group, corners, batch, c);
        UNROLLED FOR_EACH_PART(at) {
            add_records(sums, refs, at, forces->on[c][at / CS_LANES]);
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

typedef struct {
    yarns f;
    yarn_products products;
    measured_yarns measured;
    membrane_stress stress;
} membrane_work;

/* The same for the membrane, where most of the time goes. One triangle's work is a chain too long for the
 * processor to overlap with the next, so several batches go through each link of it together. */
static void add_membrane_forces(cs_task task) {
    enum { PARTS = CS_BATCH / CS_LANES, TOGETHER = 4 };
    const cs_group group = task.patch->groups[CS_MEMBRANE][task.stage];
    const cs_nodes nodes = task.state->nodes;
    const cs_membrane_constants constants = task.cloth->membrane;
    for (int first = 0; first < group.batch_count; first += TOGETHER) {
        const int count = cs_min_int(TOGETHER, group.batch_count - first);
        membrane_work work[TOGETHER * PARTS], *own = work;
        for (int batch = first; batch < first + count; batch++) {
            UNROLLED FOR_EACH_PART(at) {
                own->f = present_yarns(nodes.offset, (batch_part){&group, batch, at});
                own->products = multiply_yarns(own->f);
                own++;
            }
        }
        for (own = work; own < work + count * PARTS; own++) {
            own->measured = measure_yarns(own->products);
        }
        own = work;
        for (int batch = first; batch < first + count; batch++) {
            UNROLLED FOR_EACH_PART(at) {
                own->stress = step_membrane_stress(own->measured, (batch_part){&group, batch, at}, constants);
                own++;
            }
        }
        own = work;
        for (int batch = first; batch < first + count; batch++) {
            batch_forces forces;
            UNROLLED FOR_EACH_PART(at) {
                keep_membrane_part(&forces, at,
                                   membrane_forces(load_membrane_shape((batch_part){&group, batch, at}),
                                                   own->f, own->stress));
                own++;
            }
            add_batch(nodes.force, &group, 3, batch, &forces);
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
            store_rows(span, at, load_span(anchors, part));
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
