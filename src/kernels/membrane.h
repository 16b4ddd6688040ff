/* Stretch and shear of a triangle of woven cloth: a linear finite element, with the yarn strains of Baraff
 * and Witkin, "Large Steps in Cloth Simulation" (1998), and the cosine between the yarns for shear.
 *
 * The warp and the weft are unit vectors at rest, which the deformation takes to Fu and Fv. With
 *
 *     e_u = |Fu| - 1,   e_v = |Fv| - 1,   c = Fu . Fv / (|Fu| |Fv|),
 *
 * the energy is  A (K_u e_u^2 + K_v e_v^2 + G c^2) / 2  [J], for stiffnesses in N/m and the rest area A. A
 * yarn that is pushed buckles, and curve.h has what a measured fabric adds. */
#ifndef CS_KERNELS_MEMBRANE_H
#define CS_KERNELS_MEMBRANE_H

#include "kernels/lane3.h"

#include <stdbool.h>

typedef struct {
    float warp, weft, shear; /* N/m */
    float viscosity;         /* the damping's time constant over the substep */
    float buckles[2];        /* the strains, below 0, at which the warp and the weft do */
} cs_membrane_constants;

/* The same for each triangle by itself. */
typedef struct {
    lane warp, weft, shear, viscosity, buckles[2];
} membrane_law;

CS_KERNEL membrane_law uniform_law(cs_membrane_constants c) {
    const membrane_law law = {lane_of(c.warp),
                              lane_of(c.weft),
                              lane_of(c.shear),
                              lane_of(c.viscosity),
                              {lane_of(c.buckles[0]), lane_of(c.buckles[1])}};
    return law;
}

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

/* Minus the energy's derivative by Fu is across Fv - warp Fu, and by Fv is across Fu - weft Fv [J]. */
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
CS_KERNEL lane damped_strain(lane strain, lane previous, lane viscosity) {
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

/* Real cloth wrinkles where it is pushed, in folds that may be finer than the mesh. A triangle that resisted
 * would lock, and look like crumpled paper (Choi and Ko, "Stable but Responsive Cloth", 2002). So past the
 * strain at which it buckles, a yarn keeps only a small share of its stiffness. Once wrinkles have taken up
 * CS_WRINKLE_DEPTH of its length it is stiff again, or loads would crush triangles to nothing.
 *
 *     tension = K (e + (1 - share) wrinkled)      [N/m] */
#define CS_WRINKLED_SHARE 0.01f
#define CS_WRINKLE_DEPTH 0.15f

CS_KERNEL lane wrinkled_length(lane strain, lane buckles) {
    return lane_at_most(lane_at_least(buckles - strain, 0.0f), CS_WRINKLE_DEPTH);
}

/* A wrinkled yarn keeps all its damping, or cloth that has been let go would go on rippling. */
CS_KERNEL lane yarn_tension(lane strain, lane damped, lane stiffness, lane buckles) {
    return stiffness * (damped + (1.0f - CS_WRINKLED_SHARE) * wrinkled_length(strain, buckles));
}

/* The integral of that, in J/m^2. */
CS_KERNEL lane yarn_energy(lane strain, lane stiffness, lane buckles) {
    const lane wrinkled = wrinkled_length(strain, buckles);
    return stiffness * (0.5f * strain * strain -
                        (1.0f - CS_WRINKLED_SHARE) * wrinkled * (buckles - strain - 0.5f * wrinkled));
}

CS_KERNEL lane membrane_energy(lane area, membrane_strain e, membrane_law law) {
    return area * (yarn_energy(e.warp, law.warp, law.buckles[0]) +
                   yarn_energy(e.weft, law.weft, law.buckles[1]) + 0.5f * law.shear * e.shear * e.shear);
}

/* What a triangle needs of each of its yarns. Two triangles that have a yarn in common can share it. The
 * vector that stands for a yarn may be any multiple of F u, if the pull is in proportion. */
typedef struct {
    lane over_length; /* of that vector */
    lane pull;        /* N/m, for F u itself */
    lane squared;     /* of its stretch */
} loaded_yarn;

CS_KERNEL loaded_yarn load_yarn(lane stretch, lane over_length, lane tension) {
    const loaded_yarn yarn = {over_length, tension, stretch * stretch};
    return yarn;
}

/* Shear is a cosine, so it cannot change by much, and needs no cap on its rate. */
CS_KERNEL lane damped_cosine(lane cosine, lane previous, lane viscosity) {
    return cosine + (cosine - previous) * viscosity;
}

/* The cosine's gradient grows as a yarn shortens. Fading shear below 1 / sqrt 2 of its length keeps a crushed
 * triangle within twice its rest stiffness. */
CS_KERNEL membrane_stress stress_of(lane area, lane shear_stiffness, loaded_yarn warp, loaded_yarn weft,
                                    lane over_both, lane cosine, lane damped) {
    const lane shear =
        area * (-2.0f * shear_stiffness) * lane_at_most(lane_min(warp.squared, weft.squared), 0.5f) * damped;
    const lane along = shear * cosine;
    const membrane_stress stress = {(along * warp.over_length + area * warp.pull) * warp.over_length,
                                    (along * weft.over_length + area * weft.pull) * weft.over_length,
                                    shear * over_both};
    return stress;
}

CS_KERNEL membrane_strain damped_strains(membrane_strain now, membrane_strain previous, lane viscosity) {
    const membrane_strain damped = {damped_strain(now.warp, previous.warp, viscosity),
                                    damped_strain(now.weft, previous.weft, viscosity),
                                    damped_cosine(now.shear, previous.shear, viscosity)};
    return damped;
}

/* Of a triangle by itself. `added` is more tension in each yarn, and more stiffness in shear, in N/m. */
CS_KERNEL membrane_stress triangle_stress(lane area, measured_yarns m, membrane_strain damped,
                                          membrane_law law, bool has_added, membrane_strain added) {
    lane warp = yarn_tension(m.warp_length - 1.0f, damped.warp, law.warp, law.buckles[0]),
         weft = yarn_tension(m.weft_length - 1.0f, damped.weft, law.weft, law.buckles[1]), shear = law.shear;
    if (has_added) {
        warp += added.warp;
        weft += added.weft;
        shear += added.shear;
    }
    return stress_of(area, shear, load_yarn(m.warp_length, m.weft_length * m.over_both, warp),
                     load_yarn(m.weft_length, m.warp_length * m.over_both, weft), m.over_both, m.cosine,
                     damped.shear);
}

/* Minus the energy's derivative by each yarn. */
CS_KERNEL yarns yarn_forces(yarns f, membrane_stress stress) {
    const yarns by = {lane3_sub(lane3_scale(f.weft, stress.across), lane3_scale(f.warp, stress.warp)),
                      lane3_sub(lane3_scale(f.warp, stress.across), lane3_scale(f.weft, stress.weft))};
    return by;
}

/* Those two, weighted by a corner's gradient along each yarn [N]. The factors are summed first, which saves
 * work. */
CS_KERNEL lane3 corner_force(yarns f, membrane_stress stress, lane by_warp, lane by_weft) {
    return lane3_combine(f.warp, by_weft * stress.across - by_warp * stress.warp, f.weft,
                         by_warp * stress.across - by_weft * stress.weft);
}

CS_KERNEL triangle_vectors membrane_forces(membrane_shape shape, yarns f, membrane_stress stress) {
    triangle_vectors force;
    force.at[1] = corner_force(f, stress, shape.warp[0], shape.weft[0]);
    force.at[2] = corner_force(f, stress, shape.warp[1], shape.weft[1]);
    force.at[0] = lane3_negate(lane3_add(force.at[1], force.at[2]));
    return force;
}

#endif
