#include "compile/contact.h"

#include "base/sets.h"
#include "compile/colliders.h"
#include "compile/solids.h"
#include "contact/bvh.h"
#include "contact/ignored_intersections.h"
#include "contact/paths.h"
#include "elements/facets.h"
#include "mesh/pieces.h"
#include "script/kinematic_bodies.h"

static bool describe_nodes(const cs_surface *surface, cs_solver *solver) {
    cs_nodes *nodes = &solver->nodes;
    cs_arena scratch = {0};
    int *pieces = cs_new(&scratch, int, surface->vertex_count);
    const bool allocated = !scratch.failed;
    if (allocated) {
        cs_surface_find_pieces(surface, (cs_range){0, surface->triangle_count}, pieces);
    }
    for (int n = 0; allocated && n < surface->vertex_count; n++) {
        if (cs_is_node(surface, n)) {
            nodes->collision_group[surface->slot_of[n]] = (float)n;
            nodes->rest[surface->slot_of[n]].w = (float)cs_sets_leader(pieces, n);
            cs_record_set(&nodes->rest[surface->slot_of[n]],
                          cs_sub(surface->rest[n], cs_cloth_at(surface, n)->bounds.min));
        }
    }
    cs_arena_release(&scratch);
    return allocated;
}

static bool needs_facets(const cs_model *model) {
    bool has_bodies = false, has_meshes = false;
    for (int i = 0; i < model->def->colliders.count; i++) {
        has_bodies = has_bodies || model->def->colliders.items[i].type != CS_COLLIDER_PLANE;
        has_meshes = has_meshes || model->def->colliders.items[i].type == CS_COLLIDER_MESH;
    }
    return model->cloth_count > 0 ? model->def->solver.self_collision || has_bodies || model->balls.count > 0
                                  : has_meshes;
}

static bool find_facing(cs_model *model, const cs_surface *surface) {
    cs_pieces pieces;
    if (!cs_find_pieces(surface->arena, surface->rest, surface->vertex_count, surface->corner_nodes,
                        surface->around, surface->triangle_count, &pieces)) {
        return false;
    }
    model->facing = pieces.outward;
    for (cs_cloth *cloth = model->cloths; cloth < model->cloths + model->cloth_count; cloth++) {
        for (int t = cloth->triangles.first; t < cloth->triangles.end; t++) {
            const cs_piece *piece = pieces.piece_of[t] >= 0 ? &pieces.items[pieces.piece_of[t]] : NULL;
            cloth->bulges |= piece && piece->volume > 1e-3 * piece->area * sqrt(piece->area);
        }
    }
    return true;
}

static bool may_recover(const cs_model *model, const cs_contact *contact) {
    bool has_solids = false;
    for (int i = 0; i < model->def->colliders.count; i++) {
        has_solids |= model->kinematic_bodies[i].is_solid;
    }
    return contact->untangles || has_solids;
}

static void relate_colliders(const cs_model *model, cs_contact *contact) {
    for (int i = 0; i < model->def->colliders.count; i++) {
        contact->facts[cs_body_of_collider(model, i)].relations = model->kinematic_bodies[i].relations;
        contact->has_filters |= model->def->colliders.items[i].cloths.count > 0;
    }
}

static bool fit_to_start(const cs_model *model, cs_solver *solver, cs_contact *contact,
                         const cs_clock *clock) {
    cs_kinematic_bodies_place(model, solver, contact, clock);
    cs_contact_expect_paths(contact);
    return cs_bvh_refit(contact);
}

bool cs_compile_contact(cs_model *model, const cs_surface *surface, cs_solver *solver, cs_contact *contact,
                        const cs_clock *clock) {
    relate_colliders(model, contact);
    contact->untangles = model->def->solver.self_collision && model->def->solver.untangle;
    contact->widest_margin = cs_colliders_can_pinch(model->def) ? 0 : 0.002f;
    /* A cut garment is taut over a smooth body, and rolls on that rather than on one corner of its mesh. */
    contact->rolling_radius = surface->rest_corners ? 0.01f : 0;
    contact->self_collision = model->def->solver.self_collision;
    contact->balls = (cs_indices){model->balls.slot_of, model->balls.count};
    if (!needs_facets(model)) {
        return true;
    }
    bool added = describe_nodes(surface, solver) &&
                 cs_reserve(surface->arena, contact->facets.items, surface->triangle_count);
    for (int c = 0; added && c < model->cloth_count; c++) {
        for (; contact->facets.count < model->cloths[c].triangles.end; contact->facets.count++) {
            contact->facets.items[contact->facets.count] = cs_facet_of(surface, contact->facets.count);
        }
        added = cs_bvh_add_body(contact, c, model->cloths[c].triangles.first);
    }
    return added && cs_kinematic_bodies_add_facets(model, solver, contact) && cs_bvh_finish(contact) &&
           (!may_recover(model, contact) || find_facing(model, surface)) &&
           fit_to_start(model, solver, contact, clock) && cs_compile_solids(model, surface, contact);
}

bool cs_contact_begin(const cs_model *model, cs_solver *solver, cs_contact *contact, const cs_clock *clock) {
    return !needs_facets(model) ||
           (fit_to_start(model, solver, contact, clock) && cs_update_ignored_intersections(contact));
}
