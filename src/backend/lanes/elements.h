/* Feeds part of a batch to its kernel. Nothing here writes to a node, so any back end may sum the forces. */
#ifndef CS_BACKEND_LANES_ELEMENTS_H
#define CS_BACKEND_LANES_ELEMENTS_H

#include "backend/lanes/access.h"
#include "kernels/pressure.h"

/* The lanes at..at + CS_LANES - 1 of a batch. */
typedef struct {
    const cs_group *group;
    int batch, at;
} batch_part;

CS_KERNEL records read_corner(CS_GLOBAL const cs_record *array, batch_part part, int corners, int corner) {
    return read_nodes(array, corner_refs(part.group, corners, part.batch, corner), part.at);
}

CS_KERNEL lane3 load_corner(CS_GLOBAL const cs_record *array, batch_part part, int corners, int corner) {
    return lanes_from(read_corner(array, part, corners, corner)).xyz;
}

/* From a link's first end to its second. */
CS_KERNEL lane3 load_span(CS_GLOBAL const cs_record *array, batch_part part) {
    return lanes_from(records_sub(read_corner(array, part, 2, 1), read_corner(array, part, 2, 0))).xyz;
}

/* Corners 1 and up, as seen from corner 0. Anchors and offsets are subtracted apart, which keeps the
 * precision. */
CS_KERNEL void load_relative_corners(CS_GLOBAL const cs_record *anchors, CS_GLOBAL const cs_record *offsets,
                                     batch_part part, int corners, lane3 *out) {
    const records anchor = read_corner(anchors, part, corners, 0),
                  offset = read_corner(offsets, part, corners, 0);
    out[0] = lane3_zero();
    UNROLLED for (int c = 1; c < corners; c++) {
        out[c] = lanes_from(records_add(records_sub(read_corner(anchors, part, corners, c), anchor),
                                        records_sub(read_corner(offsets, part, corners, c), offset)))
                     .xyz;
    }
}

/* ---- Membrane ---- */

CS_KERNEL CS_GLOBAL cs_varied_membrane_batch *varied_membrane_of(batch_part part) {
    return (CS_GLOBAL cs_varied_membrane_batch *)part.group->batches + part.batch;
}

CS_KERNEL CS_GLOBAL cs_membrane_batch *membrane_of(cs_element_kind kind, batch_part part) {
    return kind == CS_MEMBRANE ? (CS_GLOBAL cs_membrane_batch *)part.group->batches + part.batch
                               : &varied_membrane_of(part)->plain;
}

CS_KERNEL membrane_shape load_membrane_shape(cs_element_kind kind, batch_part part) {
    CS_GLOBAL const cs_membrane_batch *b = membrane_of(kind, part);
    return (membrane_shape){{load_row(b->warp[0], part.at), load_row(b->warp[1], part.at)},
                            {load_row(b->weft[0], part.at), load_row(b->weft[1], part.at)},
                            load_row(b->area, part.at)};
}

CS_KERNEL yarns load_yarns(cs_element_kind kind, CS_GLOBAL const cs_record *array, batch_part part) {
    const records origin = read_corner(array, part, 3, 0);
    return membrane_yarns(load_membrane_shape(kind, part),
                          lanes_from(records_sub(read_corner(array, part, 3, 1), origin)).xyz,
                          lanes_from(records_sub(read_corner(array, part, 3, 2), origin)).xyz);
}

/* From the yarns of the offsets. */
CS_KERNEL yarns with_anchored_yarns(cs_element_kind kind, yarns moved, batch_part part) {
    CS_GLOBAL const cs_membrane_batch *b = membrane_of(kind, part);
    return (yarns){lane3_add(load_rows((CS_GLOBAL const float *)b->anchored_warp, part.at), moved.warp),
                   lane3_add(load_rows((CS_GLOBAL const float *)b->anchored_weft, part.at), moved.weft)};
}

CS_KERNEL yarns present_yarns(cs_element_kind kind, CS_GLOBAL const cs_record *offsets, batch_part part) {
    return with_anchored_yarns(kind, load_yarns(kind, offsets, part), part);
}

CS_KERNEL membrane_strain previous_strain(cs_element_kind kind, batch_part part) {
    const lane3 previous = load_rows((CS_GLOBAL const float *)membrane_of(kind, part)->previous, part.at);
    return (membrane_strain){previous.x, previous.y, previous.z};
}

/* Damps the strain, and records it as the previous one. */
CS_KERNEL membrane_strain step_strain(cs_element_kind kind, measured_yarns measured, batch_part part,
                                      lane viscosity) {
    const membrane_strain strain = strain_of(measured), previous = previous_strain(kind, part);
    store_rows((CS_GLOBAL float *)membrane_of(kind, part)->previous, part.at,
               lane3_make(strain.warp, strain.weft, strain.shear));
    return damped_strains(strain, previous, viscosity);
}

CS_KERNEL membrane_stress step_membrane_stress(measured_yarns measured, batch_part part,
                                               cs_membrane_constants c) {
    const membrane_law law = uniform_law(c);
    const membrane_strain damped = step_strain(CS_MEMBRANE, measured, part, law.viscosity);
    return triangle_stress(load_row(membrane_of(CS_MEMBRANE, part)->area, part.at), measured, damped, law,
                           false, damped);
}

/* ---- Varied membrane ---- */

CS_KERNEL membrane_law load_membrane_law(batch_part part, CS_GLOBAL const cs_varied_constants *c) {
    CS_GLOBAL const cs_varied_membrane_batch *b = varied_membrane_of(part);
    return (membrane_law){load_row(b->stiffness[0], part.at),
                          load_row(b->stiffness[1], part.at),
                          load_row(b->stiffness[2], part.at),
                          load_row(b->damping, part.at) * c->viscosity,
                          {load_row(b->buckles[0], part.at), load_row(b->buckles[1], part.at)}};
}

/* What its curves and its limit add at some strains: the tensions, with shear's over its strain. */
typedef struct {
    membrane_strain added;
    lane energy; /* J/m^2 */
} nonlinear_response;

CS_KERNEL nonlinear_response follow_curves(membrane_strain e, batch_part part,
                                           CS_GLOBAL const cs_varied_constants *c,
                                           CS_GLOBAL const cs_knot *knots) {
    CS_GLOBAL const cs_varied_membrane_batch *b = varied_membrane_of(part);
    const lane zero = lane_of(0.0f), limit = load_row(b->strain_limit, part.at);
    const lane stop = lane_select(lane_positive(limit), lane_of(c->stop), zero);
    const lane strains[3] = {e.warp, e.weft, lane_abs(e.shear)};
    const ramp_response none = {zero, zero};
    ramp_response sums[3] = {add_ramp(none, e.warp, limit, stop), add_ramp(none, e.weft, limit, stop), none};
    UNROLLED for (int strain = 0; strain < 3; strain++) {
        for (int i = 0; i < c->curve_count; i++) {
            if (c->curves[i].strain == strain) {
                const ramp_response own =
                    follow_curve(strains[strain], knots + c->curves[i].first_knot, c->curves[i].knot_count);
                const lane share = load_row(b->curve_shares[i], part.at);
                sums[strain].tension += share * own.tension;
                sums[strain].energy += share * own.energy;
            }
        }
    }
    return (nonlinear_response){
        {sums[0].tension, sums[1].tension, sums[2].tension / lane_at_least(strains[2], 1e-12f)},
        sums[0].energy + sums[1].energy + sums[2].energy};
}

CS_KERNEL membrane_stress step_varied_stress(measured_yarns measured, batch_part part,
                                             CS_GLOBAL const cs_varied_constants *c,
                                             CS_GLOBAL const cs_knot *knots) {
    const membrane_law law = load_membrane_law(part, c);
    const membrane_strain damped = step_strain(CS_VARIED_MEMBRANE, measured, part, law.viscosity);
    return triangle_stress(load_row(membrane_of(CS_VARIED_MEMBRANE, part)->area, part.at) * c->kept, measured,
                           damped, law, true, follow_curves(damped, part, c, knots).added);
}

typedef struct {
    lane at[CS_PEAKS];
} strain_peaks;

/* Of the strains in the last substep. An empty lane has none. */
CS_KERNEL strain_peaks measure_peaks(batch_part part) {
    CS_GLOBAL const cs_varied_membrane_batch *b = varied_membrane_of(part);
    const membrane_strain e = previous_strain(CS_VARIED_MEMBRANE, part);
    const lane zero = lane_of(0.0f), limit = load_row(b->strain_limit, part.at);
    const lane over_limit = lane_max(e.warp, e.weft) / lane_at_least(limit, 1e-6f);
    return (strain_peaks){
        {e.warp, e.weft, lane_abs(e.shear), lane_select(lane_positive(limit), over_limit, zero)}};
}

/* ---- Bending ---- */

CS_KERNEL CS_GLOBAL cs_bending_batch *bending_of(batch_part part) {
    return (CS_GLOBAL cs_bending_batch *)part.group->batches + part.batch;
}

CS_KERNEL cs_bending_constants bending_constants_of(cs_element_kind kind,
                                                    CS_GLOBAL const cs_body_constants *body) {
    return kind == CS_BENDING ? body->bending : body->quick_bending;
}

/* Inner steps take all their bending ahead, which damps it. */
CS_KERNEL CS_GLOBAL const cs_record *bent_offsets(cs_element_kind kind, const cs_nodes *nodes,
                                                  CS_GLOBAL const cs_body_constants *body) {
    return kind == CS_BENDING || body->inner.count > 0 ? nodes->ahead : nodes->offset;
}

CS_KERNEL bending_shape load_bending_shape(batch_part part, cs_bending_constants c) {
    CS_GLOBAL const cs_bending_batch *b = bending_of(part);
    bending_shape shape;
    UNROLLED for (int i = 0; i < 3; i++) {
        shape.own[i] = load_row(b->own[i], part.at);
        shape.coupled[i] = load_row(b->coupled[i], part.at);
        shape.rest_angle[i] = load_row(b->rest_angle[i], part.at);
        shape.yields_at[i] = lane_of(0.0f);
        if (c.creases) {
            shape.rest_angle[i] += load_row(b->creased[i], part.at);
            shape.yields_at[i] = load_row(b->yields_at[i], part.at);
        }
        shape.crush[i] = load_row(b->crush[i], part.at);
    }
    shape.crush[3] = load_row(b->crush[3], part.at);
    shape.viscosity =
        c.most_viscosity > 0 ? load_row(b->damping, part.at) * c.most_viscosity : lane_of(c.viscosity);
    return shape;
}

CS_KERNEL measured_stencil load_stencil(CS_GLOBAL const cs_record *anchors,
                                        CS_GLOBAL const cs_record *offsets, batch_part part) {
    bending_stencil stencil;
    load_relative_corners(anchors, offsets, part, 6, stencil.at);
    return measure_stencil(stencil);
}

CS_KERNEL bending_response evaluate_bending(const measured_stencil *m, batch_part part,
                                            cs_bending_constants c) {
    const lane3 angles = load_rows((CS_GLOBAL const float *)bending_of(part)->previous, part.at);
    const hinge_values previous = {{angles.x, angles.y, angles.z}};
    return respond_to_bending(load_bending_shape(part, c), m, previous, c);
}

/* Also records the angles as the previous ones, and adds to the creases. */
CS_KERNEL hinge_values step_hinge_loads(const measured_stencil *m, batch_part part, cs_bending_constants c) {
    const bending_response r = evaluate_bending(m, part, c);
    store_rows((CS_GLOBAL float *)bending_of(part)->previous, part.at,
               lane3_make(r.bent.at[0], r.bent.at[1], r.bent.at[2]));
    UNROLLED for (int i = 0; i < 3; i++) {
        if (c.creases) {
            CS_GLOBAL float *creased = bending_of(part)->creased[i];
            store_row(creased, part.at, lane_wrap_angle(load_row(creased, part.at) + r.yielded.at[i]));
        }
    }
    return r.loads;
}

/* ---- Air ---- */

/* `corner` is as seen from corner 0. */
CS_KERNEL triangle_vectors evaluate_face(const lane3 corner[3], triangle_vectors flow, batch_part part,
                                         cs_air_constants c) {
    CS_GLOBAL const cs_face_batch *b = (CS_GLOBAL const cs_face_batch *)part.group->batches + part.batch;
    return air_forces(lane3_cross(corner[1], corner[2]), load_row(b->area, part.at),
                      load_row(b->drag, part.at), flow, c);
}

/* ---- Springs ---- */

CS_KERNEL CS_GLOBAL cs_spring_batch *spring_of(batch_part part) {
    return (CS_GLOBAL cs_spring_batch *)part.group->batches + part.batch;
}

CS_KERNEL spring_response evaluate_spring(CS_GLOBAL const cs_record *offsets, batch_part part,
                                          cs_spring_constants c) {
    CS_GLOBAL const cs_spring_batch *b = spring_of(part);
    const spring_shape shape = {load_row(b->rest, part.at), load_row(b->down, part.at),
                                load_row(b->strength, part.at)};
    const lane3 moved = load_span(offsets, part);
    return spring_force(shape,
                        lane3_add(load_rows((CS_GLOBAL const float *)b->anchored_span, part.at), moved),
                        load_row(b->previous, part.at), c);
}

/* ---- Between ticks ---- */

/* Has a membrane or a link keep what it needs of the anchors. */
CS_KERNEL void store_anchored(cs_element_kind kind, CS_GLOBAL const cs_record *anchors, batch_part part) {
    if (cs_is_membrane(kind)) {
        const yarns anchored = load_yarns(kind, anchors, part);
        store_rows((CS_GLOBAL float *)membrane_of(kind, part)->anchored_warp, part.at, anchored.warp);
        store_rows((CS_GLOBAL float *)membrane_of(kind, part)->anchored_weft, part.at, anchored.weft);
    } else if (kind == CS_SPRING) {
        store_rows((CS_GLOBAL float *)spring_of(part)->anchored_span, part.at, load_span(anchors, part));
    } else if (!cs_is_run_of_links(&part.group->runs[2 * part.batch])) {
        store_rows(
            (CS_GLOBAL float *)((CS_GLOBAL cs_stick_batch *)part.group->batches)[part.batch].anchored_span,
            part.at, load_span(anchors, part));
    }
}

/* Of the two edges at each corner of a face, the greater length over rest length. */
typedef struct {
    lane at[3];
} corner_stretches;

CS_KERNEL corner_stretches measure_stretch(const cs_nodes *nodes, batch_part part) {
    CS_GLOBAL const cs_face_batch *faces = (CS_GLOBAL const cs_face_batch *)part.group->batches + part.batch;
    lane3 corner[3];
    lane facing[3];
    load_relative_corners(nodes->anchor, nodes->offset, part, 3, corner);
    UNROLLED for (int k = 0; k < 3; k++) {
        facing[k] = lane3_length(lane3_sub(corner[(k + 1) % 3], corner[(k + 2) % 3])) *
                    load_row(faces->over_length[k], part.at);
    }
    return (corner_stretches){
        {lane_max(facing[1], facing[2]), lane_max(facing[2], facing[0]), lane_max(facing[0], facing[1])}};
}

/* ---- The forces of any kind, as a substep takes them ---- */

typedef struct {
    lane3 on[CS_MAX_CORNERS];
} corner_forces;

CS_KERNEL membrane_stress step_stress(cs_element_kind kind, measured_yarns measured, batch_part part,
                                      CS_GLOBAL const cs_body_constants *body,
                                      CS_GLOBAL const cs_knot *knots) {
    return kind == CS_MEMBRANE ? step_membrane_stress(measured, part, body->membrane)
                               : step_varied_stress(measured, part, &body->varied, knots);
}

CS_KERNEL corner_forces step_membrane(cs_element_kind kind, const cs_nodes *nodes, batch_part part,
                                      CS_GLOBAL const cs_body_constants *body,
                                      CS_GLOBAL const cs_knot *knots) {
    const yarns f = present_yarns(kind, nodes->offset, part);
    const triangle_vectors force =
        membrane_forces(load_membrane_shape(kind, part), f,
                        step_stress(kind, measure_yarns(multiply_yarns(f)), part, body, knots));
    return (corner_forces){{force.at[0], force.at[1], force.at[2]}};
}

CS_KERNEL corner_forces step_bending(cs_element_kind kind, const cs_nodes *nodes, batch_part part,
                                     CS_GLOBAL const cs_body_constants *body) {
    const measured_stencil m = load_stencil(nodes->anchor, bent_offsets(kind, nodes, body), part);
    const stencil_forces f = bending_forces(&m, step_hinge_loads(&m, part, bending_constants_of(kind, body)));
    return (corner_forces){{f.on[0], f.on[1], f.on[2], f.on[3], f.on[4], f.on[5]}};
}

CS_KERNEL corner_forces step_face(const cs_nodes *nodes, batch_part part,
                                  CS_GLOBAL const cs_body_constants *body) {
    lane3 corner[3];
    load_relative_corners(nodes->anchor, nodes->ahead, part, 3, corner);
    const triangle_vectors flow = {{load_corner(nodes->flow, part, 3, 0),
                                    load_corner(nodes->flow, part, 3, 1),
                                    load_corner(nodes->flow, part, 3, 2)}};
    const triangle_vectors f = evaluate_face(corner, flow, part, body->air);
    return (corner_forces){{f.at[0], f.at[1], f.at[2]}};
}

CS_KERNEL corner_forces step_spring(const cs_nodes *nodes, batch_part part,
                                    CS_GLOBAL const cs_body_constants *body) {
    const spring_response r = evaluate_spring(nodes->offset, part, body->springs);
    store_row(spring_of(part)->previous, part.at, r.length);
    return (corner_forces){{r.on_first, lane3_negate(r.on_first)}};
}

/* A wall's "forces" are for a pressure of 1 Pa. */
CS_KERNEL corner_forces step_wall(const cs_nodes *nodes, batch_part part) {
    CS_GLOBAL const cs_wall_batch *b = (CS_GLOBAL const cs_wall_batch *)part.group->batches + part.batch;
    lane3 corner[3];
    load_relative_corners(nodes->anchor, nodes->ahead, part, 3, corner);
    const lane3 volume_gradient =
        wall_volume_gradient(lane3_cross(corner[1], corner[2]), load_row(b->outward, part.at));
    return (corner_forces){{volume_gradient, volume_gradient, volume_gradient}};
}

/* Also records the element's strain as the previous one. */
CS_KERNEL corner_forces step_element(cs_element_kind kind, const cs_nodes *nodes, batch_part part,
                                     CS_GLOBAL const cs_body_constants *body,
                                     CS_GLOBAL const cs_knot *knots) {
    switch (kind) {
    case CS_VARIED_MEMBRANE:
    case CS_MEMBRANE:
        return step_membrane(kind, nodes, part, body, knots);
    case CS_SPRING:
        return step_spring(nodes, part, body);
    case CS_BENDING:
    case CS_QUICK_BENDING:
        return step_bending(kind, nodes, part, body);
    case CS_WALL:
        return step_wall(nodes, part);
    default:
        return step_face(nodes, part, body);
    }
}

#endif
