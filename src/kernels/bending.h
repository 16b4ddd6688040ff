/* Bending of a triangle, from the angles at which its three neighbours leave its plane. It is a
 * triangle-averaged shape operator, as in Grinspun, Gingold, Reisman and Zorin, "Computing Discrete Shape
 * Operators on General Meshes" (2006).
 *
 * The three angles give a whole curvature tensor S, where one hinge gives only the curvature across it. So
 * the rigidity B is what was asked for in every direction, on any mesh. With d the angles less their rest
 * values,
 *
 *     energy = B A |S - S_rest|^2 / 2 = B d . Q d / 2      [J]
 *
 * elements/fabric.c derives Q. Hinge i is the edge that faces corner i, and its wing is the neighbour's far
 * corner. */
#ifndef CS_KERNELS_BENDING_H
#define CS_KERNELS_BENDING_H

#include "kernels/angle.h"
#include "kernels/lane3.h"

typedef struct {
    float rigidity;  /* N m */
    float viscosity; /* the damping's time constant over the time between evaluations */
    /* Above 0 where damping varies over the cloth. An element then takes its share of this viscosity. */
    float most_viscosity;
    int creases;
} cs_bending_constants;

typedef struct {
    lane own[3];     /* Q_ii */
    lane coupled[3]; /* Q_jk, for the two hinges other than i */
    lane rest_angle[3];
    lane crush[4]; /* 1 / (rest area)^2 of each wing, then of the triangle itself */
    lane viscosity;
    lane yields_at[3]; /* radians; 0 for a hinge that never does */
} bending_shape;

/* The corners, then the wings, from any common origin. */
typedef struct {
    lane3 at[6];
} bending_stencil;

/* An angle or a moment for each hinge. */
typedef struct {
    lane at[3];
} hinge_values;

/* On each corner, then on each wing [N]. */
typedef struct {
    lane3 on[6];
} stencil_forces;

/* ---- The parts of the law. Triangles that have a hinge or a neighbour in common can share its part. ---- */

/* The sine and the cosine of a hinge's angle, times one factor. */
typedef struct {
    lane rise, run;
} hinge_slope;

/* It rises with the wing, towards the triangle's normal. `spar` runs from the hinge to the wing's tip, and
 * each normal is as long as twice its triangle's area. */
CS_KERNEL hinge_slope slope_of_hinge(lane length, lane3 normal, lane3 spar, lane3 wing_normal) {
    const hinge_slope slope = {lane3_dot(spar, normal) * length, lane3_dot(normal, wing_normal)};
    return slope;
}

CS_KERNEL lane hinge_angle(hinge_slope slope) {
    return lane_atan2(slope.rise, slope.run);
}

CS_KERNEL lane damped_angle(lane angle, lane previous, lane viscosity) {
    return angle + lane_wrap_angle(angle - previous) * viscosity;
}

/* A crease is perfect plasticity: a hinge bends elastically up to an angle, and the rest stays for good. */
CS_KERNEL lane elastic_angle(lane bent, lane yields_at) {
    return lane_select(lane_positive(yields_at), lane_min(lane_max(bent, -yields_at), yields_at), bent);
}

/* An angle's gradient is 1 / altitude. Fading the moments once any of the four triangles is under half its
 * rest area bounds the force, and the stiffness to four times that at rest. `least` is the least of their
 * normals squared, each over its rest area squared. In N m. */
CS_KERNEL hinge_values hinge_moments(bending_shape shape, hinge_values damped, lane least, lane rigidity) {
    const lane faded = -rigidity * lane_at_most(least, 1.0f);
    hinge_values moments;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        moments.at[i] = faded * (shape.own[i] * damped.at[i] + shape.coupled[to] * damped.at[from] +
                                 shape.coupled[from] * damped.at[to]);
    }
    return moments;
}

CS_KERNEL lane bending_energy(bending_shape shape, hinge_values bent, lane rigidity) {
    lane sum = lane_of(0.0f);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        sum += 0.5f * shape.own[i] * bent.at[i] * bent.at[i] +
               shape.coupled[i] * bent.at[(i + 1) % 3] * bent.at[(i + 2) % 3];
    }
    return rigidity * sum;
}

CS_KERNEL lane over_hinge_length(lane length) {
    return 1.0f / lane_at_least(length, 1e-15f);
}

/* Moments M at a triangle's edges e, which run round it, add up to the torque T = sum M e / |e|. The corner
 * that faces e is then pushed by
 *
 *     f = n (T . e) / |n|^2      [N],
 *
 * so the forces sum to zero, and their torque cancels that on the neighbours. These are the factors on n. */
typedef struct {
    lane facing_first, facing_second, third;
} corner_pushes;

/* From T . e for two of the edges. */
CS_KERNEL corner_pushes pushes_from(lane along_first, lane along_second, lane normal_squared) {
    const lane over = 1.0f / lane_at_least(normal_squared, CS_TINY);
    const lane a = along_first * over, b = along_second * over;
    const corner_pushes pushes = {a, b, -a - b};
    return pushes;
}

CS_KERNEL corner_pushes pushes_of(lane3 torque, lane3 first, lane3 second, lane normal_squared) {
    return pushes_from(lane3_dot(torque, first), lane3_dot(torque, second), normal_squared);
}

/* From M / |e| at two edges and at the third, which is minus their sum. */
CS_KERNEL lane3 torque_of(lane3 first, lane3 second, lane at_first, lane at_second, lane at_third) {
    return lane3_combine(first, at_first - at_third, second, at_second - at_third);
}

/* ---- One triangle by itself ----
 *
 * It comes in three steps, so that a back end can work on other triangles while it waits for each. */

typedef struct {
    lane3 edge, wing_normal;
    lane length, wing_squared;
    lane foot; /* m^2: the edge times the spar, both from one end */
    hinge_slope slope;
} hinge;

typedef struct {
    hinge hinges[3];
    lane3 normal;
    lane normal_squared;
} measured_stencil;

CS_KERNEL hinge measure_hinge(lane3 from, lane3 to, lane3 wing, lane3 normal) {
    const lane3 spar = lane3_sub(wing, from);
    hinge h;
    h.edge = lane3_sub(to, from);
    h.wing_normal = lane3_cross(spar, h.edge);
    h.length = lane3_length(h.edge);
    h.wing_squared = lane3_dot(h.wing_normal, h.wing_normal);
    h.foot = lane3_dot(h.edge, spar);
    h.slope = slope_of_hinge(h.length, normal, spar, h.wing_normal);
    return h;
}

CS_KERNEL measured_stencil measure_stencil(bending_stencil s) {
    measured_stencil m;
    m.normal = lane3_cross(lane3_sub(s.at[1], s.at[0]), lane3_sub(s.at[2], s.at[0]));
    m.normal_squared = lane3_dot(m.normal, m.normal);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        m.hinges[i] = measure_hinge(s.at[(i + 1) % 3], s.at[(i + 2) % 3], s.at[3 + i], m.normal);
    }
    return m;
}

typedef struct {
    hinge_values bent;
    hinge_values yielded; /* radians: what is to be added to the rest angles */
    hinge_values loads;   /* N: each moment over its hinge's length */
} bending_response;

CS_KERNEL bending_response respond_to_bending(bending_shape shape, const measured_stencil *m,
                                              hinge_values previous, cs_bending_constants c) {
    bending_response r;
    hinge_values damped;
    lane least = m->normal_squared * shape.crush[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const lane bent = lane_wrap_angle(hinge_angle(m->hinges[i].slope) - shape.rest_angle[i]);
        r.bent.at[i] = c.creases ? elastic_angle(bent, shape.yields_at[i]) : bent;
        r.yielded.at[i] = bent - r.bent.at[i];
        damped.at[i] = damped_angle(r.bent.at[i], previous.at[i], shape.viscosity);
        least = lane_min(least, m->hinges[i].wing_squared * shape.crush[i]);
    }
    r.loads = hinge_moments(shape, damped, least, lane_of(c.rigidity));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        r.loads.at[i] *= over_hinge_length(m->hinges[i].length);
    }
    return r;
}

CS_KERNEL stencil_forces bending_forces(const measured_stencil *m, hinge_values loads) {
    const lane3 first = m->hinges[0].edge, second = m->hinges[1].edge;
    const corner_pushes own = pushes_of(torque_of(first, second, loads.at[0], loads.at[1], loads.at[2]),
                                        first, second, m->normal_squared);
    stencil_forces f;
    f.on[0] = lane3_scale(m->normal, own.facing_first);
    f.on[1] = lane3_scale(m->normal, own.facing_second);
    f.on[2] = lane3_scale(m->normal, own.third);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const hinge *h = &m->hinges[i];
        const corner_pushes wing =
            pushes_from(loads.at[i] * (h->length * h->length), -loads.at[i] * h->foot, h->wing_squared);
        f.on[3 + i] = lane3_scale(h->wing_normal, wing.facing_first);
        f.on[(i + 2) % 3] = lane3_add_scaled(f.on[(i + 2) % 3], h->wing_normal, wing.facing_second);
        f.on[(i + 1) % 3] = lane3_add_scaled(f.on[(i + 1) % 3], h->wing_normal, wing.third);
    }
    return f;
}

#endif
