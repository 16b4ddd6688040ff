/* Bending of a triangle, from the angles at which its three neighbours leave its plane.
 *
 * The three angles give a whole curvature tensor S, where one hinge gives only the curvature across it. So
 * the rigidity B is the same in every direction, on any mesh. With d the angles less their rest values,
 *
 *     energy = B A |S - S_rest|^2 / 2 = B d . Q d / 2      [J]
 *
 * sim/fabric.c derives Q. Hinge i is the edge that faces corner i, and its wing is the neighbour's far
 * corner. */
#ifndef CS_KERNELS_BENDING_H
#define CS_KERNELS_BENDING_H

#include "kernels/angle.h"
#include "kernels/lane3.h"

typedef struct {
    float rigidity;  /* N m */
    float viscosity; /* the damping's time constant over the time between evaluations */
} cs_bending_constants;

typedef struct {
    lane own[3];     /* Q_ii */
    lane coupled[3]; /* Q_jk, for the two hinges other than i */
    lane rest_angle[3];
    lane crush[4]; /* 1 / (rest area)^2 of each wing, then of the triangle itself */
} bending_shape;

/* The corners, then the wings, from any common origin. */
typedef struct {
    lane3 at[6];
} bending_stencil;

typedef struct {
    lane angle[3];
} hinge_angles;

typedef struct {
    lane3 force[6]; /* N */
    hinge_angles bent;
    lane energy;
} bending_response;

typedef struct {
    lane angle;        /* positive when the wing rises towards the triangle's normal */
    lane length;       /* of the hinge */
    lane3 wing_normal; /* as long as twice the wing's area */
    lane wing_squared;
    lane wing_foot, corner_foot; /* where their altitudes meet the hinge: 0 at `from`, 1 at `to` */
} hinge;

CS_KERNEL hinge measure_hinge(lane3 corner, lane3 from, lane3 to, lane3 wing, lane3 normal) {
    const lane3 edge = lane3_sub(to, from), spar = lane3_sub(wing, from);
    const lane edge_squared = lane3_dot(edge, edge);
    const lane over_edge_squared = 1.0f / lane_at_least(edge_squared, CS_TINY);
    hinge h;
    h.length = lane_sqrt(edge_squared);
    h.wing_normal = lane3_cross(spar, edge);
    h.wing_squared = lane3_dot(h.wing_normal, h.wing_normal);
    h.angle = lane_atan2(lane3_dot(spar, normal) * h.length, lane3_dot(normal, h.wing_normal));
    h.wing_foot = lane3_dot(spar, edge) * over_edge_squared;
    h.corner_foot = lane3_dot(lane3_sub(corner, from), edge) * over_edge_squared;
    return h;
}

CS_KERNEL bending_response bending_forces(bending_shape shape, bending_stencil s, hinge_angles previous,
                                          cs_bending_constants c) {
    const lane3 normal = lane3_cross(lane3_sub(s.at[1], s.at[0]), lane3_sub(s.at[2], s.at[0]));
    const lane normal_squared = lane3_dot(normal, normal);
    bending_response r;
    hinge hinges[3];
    lane damped[3];
    /* An angle's gradient is 1 / altitude. Fading the moments once any of the four triangles is under half
     * its rest area bounds the force, and the stiffness to four times that at rest. */
    lane fade = lane_at_most(normal_squared * shape.crush[3], 1.0f);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        hinges[i] = measure_hinge(s.at[i], s.at[(i + 1) % 3], s.at[(i + 2) % 3], s.at[3 + i], normal);
        r.bent.angle[i] = lane_wrap_angle(hinges[i].angle - shape.rest_angle[i]);
        damped[i] = r.bent.angle[i] + lane_wrap_angle(r.bent.angle[i] - previous.angle[i]) * c.viscosity;
        fade = lane_min(fade, hinges[i].wing_squared * shape.crush[i]);
        r.force[i] = lane3_zero();
    }

    /* A moment M pushes each of the hinge's two tips along its normal with M / altitude. The ends of the
     * hinge take the reactions by the lever rule, so force and torque both sum to zero. */
    const lane3 over_altitude = lane3_scale(normal, 1.0f / lane_at_least(normal_squared, CS_TINY));
    r.energy = lane_of(0.0f);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        const hinge h = hinges[i];
        const lane moment =
            shape.own[i] * damped[i] + shape.coupled[to] * damped[from] + shape.coupled[from] * damped[to];
        const lane push = -c.rigidity * moment * fade * h.length;
        const lane3 on_corner = lane3_scale(over_altitude, push);
        const lane3 on_wing = lane3_scale(h.wing_normal, push / lane_at_least(h.wing_squared, CS_TINY));
        const lane3 off_to = lane3_combine(on_corner, h.corner_foot, on_wing, h.wing_foot);
        r.force[3 + i] = on_wing;
        r.force[i] = lane3_add(r.force[i], on_corner);
        r.force[to] = lane3_sub(r.force[to], off_to);
        r.force[from] = lane3_add(r.force[from], lane3_sub(off_to, lane3_add(on_corner, on_wing)));
        r.energy += c.rigidity * (0.5f * shape.own[i] * r.bent.angle[i] * r.bent.angle[i] +
                                  shape.coupled[i] * r.bent.angle[from] * r.bent.angle[to]);
    }
    return r;
}

#endif
