/* The bending and the air on a patch's triangles. */
#include "backend/lanes/path.h"
#include "backend/lanes/strips.h"

typedef struct {
    measured_stencil measured;
    hinge_values loads;
} bending_work;

/* Both kinds have the same corners and batches. */
void ON_PATH(add_bending_forces)(cs_task task, cs_element_kind kind, cs_record *sums) {
    const cs_group group = task.patch->groups[kind][task.stage];
    const cs_record *anchor = task.solver->nodes.anchor,
                    *offset = bent_offsets(kind, &task.solver->nodes, task.body);
    const cs_bending_constants constants = bending_constants_of(kind, task.body);
    corner_ring anchors, offsets, forces;
    for (int first = 0; task.body->has[kind] && first < group.batch_count; first += TOGETHER) {
        const int end = cs_min_int(first + TOGETHER, group.batch_count);
        bending_work work[TOGETHER * PARTS], *own = work;
        for (int batch = first; batch < end; batch++) {
            gather_corners(&anchors, anchor, &group, CS_BENDING, batch);
            gather_corners(&offsets, offset, &group, CS_BENDING, batch);
            IN_TURN FOR_EACH_PART(at) {
                bending_stencil stencil;
                relative_corners_in(&anchors, &offsets, (batch_part){&group, batch, at}, 6, stencil.at);
                (own++)->measured = measure_stencil(stencil);
            }
        }
        own = work;
        for (int batch = first; batch < end; batch++) {
            fetch_ahead(&group, CS_BENDING, batch, offsetof(cs_bending_batch, damping));
            IN_TURN FOR_EACH_PART(at) {
                own->loads = step_hinge_loads(&own->measured, (batch_part){&group, batch, at}, constants);
                own++;
            }
        }
        own = work;
        for (int batch = first; batch < end; batch++) {
            const bool continues = cs_batch_continues(&group, CS_BENDING, batch);
            IN_TURN FOR_EACH_PART(at) {
                const stencil_forces f = bending_forces(&own->measured, own->loads);
                keep_forces(&forces, CS_BENDING, (batch_part){&group, batch, at}, continues, f.on);
                own++;
            }
            scatter_forces(&forces, sums, &group, CS_BENDING, batch);
        }
    }
}

void ON_PATH(add_air_forces)(cs_task task) {
    const cs_group group = task.patch->groups[CS_FACE][task.stage];
    const cs_nodes nodes = task.solver->nodes;
    const cs_air_constants constants = task.body->air;
    corner_ring anchors, offsets, flows, forces;
    for (int batch = 0; task.body->has[CS_FACE] && batch < group.batch_count; batch++) {
        fetch_ahead(&group, CS_FACE, batch, offsetof(cs_face_batch, over_length));
        gather_corners(&anchors, nodes.anchor, &group, CS_FACE, batch);
        gather_corners(&offsets, nodes.ahead, &group, CS_FACE, batch);
        gather_corners(&flows, nodes.flow, &group, CS_FACE, batch);
        const bool continues = cs_batch_continues(&group, CS_FACE, batch);
        IN_TURN FOR_EACH_PART(at) {
            const batch_part part = {&group, batch, at};
            const triangle_vectors flow = {{*in_ring(&flows, batch, 0, at), *in_ring(&flows, batch, 1, at),
                                            *in_ring(&flows, batch, 2, at)}};
            lane3 corner[3];
            relative_corners_in(&anchors, &offsets, part, 3, corner);
            const triangle_vectors force = evaluate_face(corner, flow, part, constants);
            keep_forces(&forces, CS_FACE, part, continues, force.at);
        }
        scatter_forces(&forces, nodes.slow_force, &group, CS_FACE, batch);
    }
}
