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

/* The law comes in four steps, so that a back end can work on other triangles while it waits for each. */
typedef struct {
    lane warp, weft, both; /* Fu . Fu, Fv . Fv and Fu . Fv */
} yarn_products;

typedef struct {
    lane warp_length, weft_length;
    lane over_both; /* 1 / (their product) */
    lane cosine;
} measured_yarns;

typedef struct {
    lane warp, weft, shear;
} membrane_strain;

/* Minus the energy's derivative by Fu is warp Fu + across Fv, and by Fv is weft Fv + across Fu [J]. */
typedef struct {
    lane warp, weft, across;
} membrane_stress;

/* Linear in the edges, so the yarns of the anchors and of the offsets can be added. */
CS_KERNEL yarns membrane_yarns(membrane_shape shape, lane3 edge_0, lane3 edge_1) {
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

CS_KERNEL yarn_products multiply_yarns(yarns f) {
    const yarn_products products = {lane3_dot(f.warp, f.warp), lane3_dot(f.weft, f.weft),
                                    lane3_dot(f.warp, f.weft)};
    return products;
}

CS_KERNEL measured_yarns measure_yarns(yarn_products products) {
    measured_yarns m;
    m.warp_length = lane_sqrt(products.warp);
    m.weft_length = lane_sqrt(products.weft);
    m.over_both = 1.0f / lane_at_least(m.warp_length * m.weft_length, 1e-12f);
    m.cosine = products.both * m.over_both;
    return m;
}

CS_KERNEL membrane_strain strain_of(measured_yarns m) {
    const membrane_strain strain = {m.warp_length - 1.0f, m.weft_length - 1.0f, m.cosine};
    return strain;
}

CS_KERNEL lane membrane_energy(lane area, membrane_strain e, cs_membrane_constants c) {
    return 0.5f * area * (c.warp * e.warp * e.warp + c.weft * e.weft * e.weft + c.shear * e.shear * e.shear);
}

CS_KERNEL membrane_stress stress_of(lane area, measured_yarns m, membrane_strain previous,
                                    cs_membrane_constants c) {
    const membrane_strain e = strain_of(m);
    const lane over_warp = m.weft_length * m.over_both, over_weft = m.warp_length * m.over_both;

    /* The cosine's gradient grows as a yarn shortens. Fading shear below 1 / sqrt 2 of its length keeps a
     * crushed triangle within twice its rest stiffness. */
    const lane shorter = lane_min(m.warp_length, m.weft_length);
    const lane fade = lane_at_most(2.0f * shorter * shorter, 1.0f);
    const lane warp = (c.warp * area) * damped_strain(e.warp, previous.warp, c.viscosity);
    const lane weft = (c.weft * area) * damped_strain(e.weft, previous.weft, c.viscosity);
    const lane shear = (c.shear * area * fade) * (e.shear + (e.shear - previous.shear) * c.viscosity);
    const lane along = shear * e.shear;
    const membrane_stress stress = {(along * over_warp - warp) * over_warp,
                                    (along * over_weft - weft) * over_weft, -shear * m.over_both};
    return stress;
}

/* In N. */
CS_KERNEL triangle_vectors membrane_forces(membrane_shape shape, yarns f, membrane_stress stress) {
    const lane3 by_warp = lane3_combine(f.warp, stress.warp, f.weft, stress.across);
    const lane3 by_weft = lane3_combine(f.weft, stress.weft, f.warp, stress.across);
    triangle_vectors force;
    force.at[1] = lane3_combine(by_warp, shape.warp[0], by_weft, shape.weft[0]);
    force.at[2] = lane3_combine(by_warp, shape.warp[1], by_weft, shape.weft[1]);
    force.at[0] = lane3_negate(lane3_add(force.at[1], force.at[2]));
    return force;
}

#endif
