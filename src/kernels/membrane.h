/* Stretch and shear of a triangle of woven cloth.
 *
 * The warp and the weft are unit vectors at rest, which the deformation takes to Fu and Fv. With
 *
 *     e_u = |Fu| - 1,   e_v = |Fv| - 1,   c = Fu . Fv / (|Fu| |Fv|),
 *
 * the energy is  A (K_u e_u^2 + K_v e_v^2 + G c^2) / 2  [J], for stiffnesses in N/m and the rest area A. */
#ifndef CS_KERNELS_MEMBRANE_H
#define CS_KERNELS_MEMBRANE_H

#include "kernels/lane3.h"

typedef struct {
    float warp, weft, shear; /* N/m */
    float viscosity;         /* the damping's time constant over the substep */
} cs_membrane_constants;

/* Fu = warp[0] edge_0 + warp[1] edge_1, for the edges from corner 0 to corners 1 and 2; Fv likewise. */
typedef struct {
    lane warp[2], weft[2]; /* 1/m */
    lane area;             /* m^2 */
} membrane_shape;

typedef struct {
    lane3 warp, weft;
} yarns;

/* The roots and the division come apart from the forces, so that a back end can work on other triangles while
 * it waits for them. */
typedef struct {
    yarns f;
    lane warp_length, weft_length;
    lane over_both; /* 1 / (their product) */
} measured_yarns;

typedef struct {
    lane warp, weft, shear;
} membrane_strain;

typedef struct {
    lane3 force[3]; /* N */
    membrane_strain strain;
    lane energy;
} membrane_response;

/* Linear in the edges, so the yarns of the anchors and of the offsets can be added. */
CS_KERNEL yarns membrane_yarns(membrane_shape shape, lane3 corner_0, lane3 corner_1, lane3 corner_2) {
    const lane3 edge_0 = lane3_sub(corner_1, corner_0), edge_1 = lane3_sub(corner_2, corner_0);
    const yarns result = {lane3_combine(edge_0, shape.warp[0], edge_1, shape.warp[1]),
                          lane3_combine(edge_0, shape.weft[0], edge_1, shape.weft[1])};
    return result;
}

/* Kelvin-Voigt: stress = K (e + tau de/dt). Strain is blind to rigid motion, so its rate is too.
 *
 * The change in one substep is capped far above that of any sound triangle. A sliver's yarn can pass through
 * zero length between two substeps; its rate then has the wrong sign, and would pump energy without limit. */
CS_KERNEL lane damped_strain(lane strain, lane previous, float viscosity) {
    return strain + lane_at_most(lane_at_least(strain - previous, -0.125f), 0.125f) * viscosity;
}

CS_KERNEL measured_yarns measure_yarns(yarns f) {
    measured_yarns m;
    m.f = f;
    m.warp_length = lane3_length(f.warp);
    m.weft_length = lane3_length(f.weft);
    m.over_both = 1.0f / lane_at_least(m.warp_length * m.weft_length, 1e-12f);
    return m;
}

CS_KERNEL membrane_strain strain_of(measured_yarns m) {
    const membrane_strain strain = {m.warp_length - 1.0f, m.weft_length - 1.0f,
                                    lane3_dot(m.f.warp, m.f.weft) * m.over_both};
    return strain;
}

CS_KERNEL membrane_response membrane_forces(membrane_shape shape, measured_yarns m, membrane_strain previous,
                                            cs_membrane_constants c) {
    const yarns f = m.f;
    const lane over_both = m.over_both, over_warp = m.weft_length * over_both,
               over_weft = m.warp_length * over_both;

    membrane_response r;
    r.strain = strain_of(m);
    r.energy = 0.5f * shape.area *
               (c.warp * r.strain.warp * r.strain.warp + c.weft * r.strain.weft * r.strain.weft +
                c.shear * r.strain.shear * r.strain.shear);

    /* The cosine's gradient grows as a yarn shortens. Fading shear below 1 / sqrt 2 of its length keeps a
     * crushed triangle within twice its rest stiffness. */
    const lane shorter = lane_min(m.warp_length, m.weft_length);
    const lane fade = lane_at_most(2.0f * shorter * shorter, 1.0f);
    const lane warp_stress = c.warp * damped_strain(r.strain.warp, previous.warp, c.viscosity) * shape.area;
    const lane weft_stress = c.weft * damped_strain(r.strain.weft, previous.weft, c.viscosity) * shape.area;
    const lane shear_stress =
        c.shear * (r.strain.shear + (r.strain.shear - previous.shear) * c.viscosity) * shape.area * fade;

    /* Minus the energy's derivatives by Fu and by Fv. */
    const lane along = shear_stress * r.strain.shear, across = -shear_stress * over_both;
    const lane3 by_warp =
        lane3_combine(f.warp, (along * over_warp - warp_stress) * over_warp, f.weft, across);
    const lane3 by_weft =
        lane3_combine(f.weft, (along * over_weft - weft_stress) * over_weft, f.warp, across);
    r.force[1] = lane3_combine(by_warp, shape.warp[0], by_weft, shape.weft[0]);
    r.force[2] = lane3_combine(by_warp, shape.warp[1], by_weft, shape.weft[1]);
    r.force[0] = lane3_negate(lane3_add(r.force[1], r.force[2]));
    return r;
}

#endif
