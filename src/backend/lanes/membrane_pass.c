/* The membranes of a patch, where most of a garment's time goes. */
#include "backend/lanes/path.h"
#include "backend/lanes/strips.h"

typedef struct {
    yarns f;
    measured_yarns measured;
    membrane_stress stress;
} membrane_work;

CS_KERNEL void measure_batch(corner_ring *offsets, cs_element_kind kind, const cs_group *group, int batch,
                             membrane_work *work) {
    UNROLLED FOR_EACH_PART(at) {
        const batch_part part = {group, batch, at};
        const yarns f =
            with_anchored_yarns(kind,
                                membrane_yarns(load_membrane_shape(kind, part), span_in(offsets, part, 1),
                                               span_in(offsets, part, 2)),
                                part);
        work[at / CS_LANES].f = f;
        work[at / CS_LANES].measured = measure_yarns(multiply_yarns(f));
    }
}

CS_KERNEL void exert_batch(corner_ring *forces, cs_element_kind kind, const cs_group *group, int batch,
                           bool continues, const membrane_work *work) {
    IN_TURN FOR_EACH_PART(at) {
        const batch_part part = {group, batch, at};
        const membrane_work *own = &work[at / CS_LANES];
        const triangle_vectors force = membrane_forces(load_membrane_shape(kind, part), own->f, own->stress);
        keep_forces(forces, kind, part, continues, force.at);
    }
}

/* The arguments are copied because a store to a node could otherwise, for all the compiler knows, change
 * them. */
CS_KERNEL void add_membranes(cs_task task, cs_element_kind kind) {
    const cs_group group = task.patch->groups[kind][task.stage];
    if (!task.body->has[kind] || group.batch_count == 0) {
        return;
    }
    const cs_nodes nodes = task.solver->nodes;
    const cs_body_constants body = *task.body;
    corner_ring offsets, forces;
    for (int first = 0; first < group.batch_count; first += TOGETHER) {
        const int count = cs_min_int(TOGETHER, group.batch_count - first);
        membrane_work work[TOGETHER][PARTS];
        for (int i = 0; i < count; i++) {
            gather_corners(&offsets, nodes.offset, &group, kind, first + i);
            measure_batch(&offsets, kind, &group, first + i, work[i]);
        }
        for (int i = 0; i < count; i++) {
            fetch_ahead(&group, kind, first + i, sizeof(cs_membrane_batch));
            UNROLLED FOR_EACH_PART(at) {
                membrane_work *own = &work[i][at / CS_LANES];
                own->stress = step_stress(kind, own->measured, (batch_part){&group, first + i, at}, &body,
                                          task.solver->tick.knots);
            }
        }
        for (int i = 0; i < count; i++) {
            if (cs_batch_continues(&group, kind, first + i)) {
                exert_batch(&forces, kind, &group, first + i, true, work[i]);
            } else {
                exert_batch(&forces, kind, &group, first + i, false, work[i]);
            }
            scatter_forces(&forces, nodes.force, &group, kind, first + i);
        }
    }
}

void ON_PATH(add_membrane_forces)(cs_task task) {
    add_membranes(task, CS_MEMBRANE);
    add_membranes(task, CS_VARIED_MEMBRANE);
}
