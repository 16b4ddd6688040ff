#include "checkpoint/fabric.h"

#include "backend/layout.h"
#include "elements/materials.h"

static bool can_crease(const cs_surface *surface, int corner) {
    return cs_cloth_at(surface, surface->corner_vertices[corner])->creases;
}

/* Radians, of the hinge that faces each corner. */
static void store_creases(cs_store *store, const cs_surface *surface, cs_solver *solver) {
    const int count = 3 * surface->triangle_count;
    float *angles = cs_new(&store->scratch, float, count);
    for (int c = 0; angles && c < count; c++) {
        int l = 0;
        const cs_bending_batch *batch =
            can_crease(surface, c) ? cs_element_values(solver, cs_bending_kind(surface, c / 3), c / 3, &l)
                                   : NULL;
        if (batch) {
            const cs_element_place place = solver->places[cs_bending_kind(surface, c / 3)][c / 3];
            angles[c] = cs_placed_angle(place, batch->creased[cs_placed_corner(place, c % 3)][l]);
        }
    }
    const bool is_read =
        angles && cs_store_items(store, "corner.crease", angles, count) && cs_is_reading(store);
    for (int c = 0; is_read && c < count; c++) {
        int l = 0;
        cs_bending_batch *batch = can_crease(surface, c)
                                      ? cs_element_batch(solver, cs_bending_kind(surface, c / 3), c / 3, &l)
                                      : NULL;
        if (batch && cs_store_expect(store, "corner.crease", fabsf(angles[c]) <= 2 * CS_PI)) {
            const cs_element_place place = solver->places[cs_bending_kind(surface, c / 3)][c / 3];
            batch->creased[cs_placed_corner(place, c % 3)][l] = cs_placed_angle(place, angles[c]);
        }
    }
}

void cs_store_fabric(cs_store *store, const cs_surface *surface, cs_solver *solver, cs_clock *clock) {
    const cs_model *model = surface->model;
    bool creases = false;
    cs_store_members(store, "cloth.warp_reach", clock->limits, model->cloth_count, strains.expected[CS_WARP]);
    cs_store_members(store, "cloth.weft_reach", clock->limits, model->cloth_count, strains.expected[CS_WEFT]);
    cs_store_members(store, "cloth.shear_reach", clock->limits, model->cloth_count,
                     strains.expected[CS_SHEAR]);
    cs_store_members(store, "cloth.stop_stiffness", clock->limits, model->cloth_count, strains.reach.stop);
    cs_store_members(store, "cloth.substeps_for_load", clock->limits, model->cloth_count, substeps_for_load);
    for (int c = 0; c < model->cloth_count; c++) {
        const double stop = clock->limits[c].strains.reach.stop;
        cs_store_expect(store, "cloth.stop_stiffness", stop >= 0 && stop < 1e20);
        for (int strain = 0; cs_is_reading(store) && strain < CS_STRAINS; strain++) {
            clock->limits[c].strains.reach.strain[strain] = clock->limits[c].strains.expected[strain];
        }
        creases |= model->cloths[c].creases;
    }
    if (creases) {
        store_creases(store, surface, solver);
    }
}
