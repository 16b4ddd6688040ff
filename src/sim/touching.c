#include "base/sets.h"
#include "sim/world.h"

#include <stdio.h>
#include <string.h>

static int first_corner_at(const cs_surface *s, int node) {
    int corner = s->fans.first[node];
    while (!cs_takes_part(s, corner / 3)) {
        corner = s->fans.next[corner];
    }
    return corner;
}

cs_facet cs_facet_of(const cs_surface *s, int triangle) {
    cs_facet facet = {.slots = {-1, -1, -1}};
    for (int k = 0, corner = 3 * triangle; k < 3 && cs_takes_part(s, triangle); k++, corner++) {
        facet.slots[k] = s->slot_of[s->corner_nodes[corner]];
        facet.around[k] = s->around[corner];
        facet.owns |= CS_OWNS_FACE |
                      (first_corner_at(s, s->corner_nodes[corner]) == corner ? CS_OWNS_VERTEX << k : 0) |
                      (cs_corner_leads_ring(s->around, corner) ? CS_OWNS_EDGE << k : 0);
    }
    return facet;
}

static bool describe_nodes(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_nodes *nodes = &world->state.nodes;
    cs_arena scratch = {0};
    int *pieces = cs_new(&scratch, int, s->vertex_count), *kin = cs_new(&scratch, int, s->vertex_count);
    const bool allocated = !scratch.failed;
    if (allocated) {
        cs_surface_find_pieces(s, (cs_range){0, s->triangle_count}, pieces);
        cs_sets_reset(kin, s->vertex_count);
    }
    for (int i = 0; allocated && i < world->seams.pairs.count; i++) {
        cs_sets_join(kin, world->seams.pairs.items[i].nodes[0], world->seams.pairs.items[i].nodes[1]);
    }
    for (int n = 0; allocated && n < s->vertex_count; n++) {
        if (cs_is_node(s, n)) {
            nodes->kin[s->slot_of[n]] = (float)cs_sets_leader(kin, n);
            nodes->rest[s->slot_of[n]].w = (float)cs_sets_leader(pieces, n);
            cs_record_set(&nodes->rest[s->slot_of[n]], cs_sub(s->rest[n], cs_cloth_at(s, n)->bounds.min));
        }
    }
    cs_arena_release(&scratch);
    return allocated;
}

static bool needs_facets(const cs_world *world) {
    bool has_props = false, has_meshes = false;
    for (int i = 0; i < world->def->colliders.count; i++) {
        has_props = has_props || world->def->colliders.items[i].type != CS_COLLIDER_PLANE;
        has_meshes = has_meshes || world->def->colliders.items[i].type == CS_COLLIDER_MESH;
    }
    return world->surface.cloth_count > 0
               ? world->def->solver.self_collision || has_props || world->balls.count > 0
               : has_meshes;
}

/* "face 12 of cloths[0]", counted among the triangles of its own mesh. */
static void name_facet(const cs_world *world, int facet, char *text, size_t size) {
    const cs_surface *s = &world->surface;
    if (facet < s->triangle_count) {
        const int cloth = s->cloth_of[s->corner_nodes[3 * facet]];
        snprintf(text, size, "face %d of cloths[%d]", facet - s->cloths[cloth].triangles.first, cloth);
        return;
    }
    const int collider =
        world->contact.clusters.items[world->contact.cluster_of[facet]].body - cs_body_of_collider(world, 0);
    snprintf(text, size, "face %d of colliders[%d]", facet - world->props[collider].first_facet, collider);
}

static void warn_of_crossings(cs_world *world) {
    enum { NAMED = 3 };
    const cs_crossings crossings = world->contact.pardons.crossings;
    char list[NAMED * 112] = "";
    for (int i = 0; i < NAMED && i < crossings.count; i++) {
        char names[2][48];
        const int *facets =
            crossings.items[(int64_t)i * crossings.count / cs_min_int(NAMED, crossings.count)].facets;
        name_facet(world, facets[0], names[0], sizeof names[0]);
        name_facet(world, facets[1], names[1], sizeof names[1]);
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s and %s", i ? "; " : "", names[0],
                 names[1]);
    }
    if (crossings.count > 0) {
        cs_warn(&world->warnings, "%s: %d %s at the start, and will not be kept apart (%s%s)",
                world->scene->path, crossings.count,
                crossings.count == 1 ? "pair of triangles crosses" : "pairs of triangles cross", list,
                crossings.count > NAMED ? "; and more" : "");
    }
}

bool cs_touching_start(cs_world *world) {
    const cs_surface *s = &world->surface;
    cs_contact *contact = &world->contact;
    contact->self_collision = world->def->solver.self_collision;
    world->touching.deepest = INFINITY;
    if (!needs_facets(world)) {
        return true;
    }
    bool added = describe_nodes(world) && cs_reserve(&world->arena, contact->facets.items, s->triangle_count);
    for (int c = 0; added && c < s->cloth_count; c++) {
        for (; contact->facets.count < s->cloths[c].triangles.end; contact->facets.count++) {
            contact->facets.items[contact->facets.count] = cs_facet_of(s, contact->facets.count);
        }
        added = cs_tree_add_body(contact, c, s->cloths[c].triangles.first);
    }
    if (!(added && cs_scenery_add_facets(world) && cs_tree_finish(contact))) {
        return false;
    }
    cs_scenery_aim(world, world->clock.now);
    cs_contact_expect_paths(contact);
    added = cs_tree_refit(contact) && cs_pardons_renew(contact);
    warn_of_crossings(world);
    return added;
}

/* What starts inside a solid is lifted out. What stays inside has nowhere to go. */
static bool is_pinched_by_solids(cs_world *world) {
    const double least_depth = 5e-4, least_seconds = 0.03;
    cs_touching *touching = &world->touching;
    double deepest = 0;
    for (int p = 0; p < world->state.patch_count; p++) {
        deepest = cs_max(world->state.patches[p].depth, deepest);
    }
    if (deepest < least_depth || deepest < touching->deepest - least_depth) {
        touching->sunk_since = world->clock.now;
    }
    touching->deepest = deepest;
    return world->clock.now - touching->sunk_since >= least_seconds;
}

void cs_touching_review(cs_world *world) {
    cs_contact *contact = &world->contact;
    cs_touching *touching = &world->touching;
    if ((contact->pardons.crossings.count > 0 || contact->pardons.any_passing) &&
        !cs_pardons_renew(contact)) {
        world->arena.failed = true;
    }
    if (contact->pins_yielded && !touching->has_warned_of_pins) {
        touching->has_warned_of_pins = true;
        cs_warn(&world->warnings,
                "%s: at %.3g s the pins leave the cloth no room, and yield so that it does not cross itself",
                world->scene->path, world->clock.now);
    }
    if ((is_pinched_by_solids(world) || contact->yielded_body) && !touching->has_warned_of_colliders) {
        char name[32] = "a collider";
        if (contact->yielded_body) {
            snprintf(name, sizeof name, "colliders[%d]",
                     contact->yielded_body - cs_body_of_collider(world, 0));
        }
        touching->has_warned_of_colliders = true;
        cs_warn(&world->warnings,
                "%s: at %.3g s something is pinched with no room to go, and %s yields to it",
                world->scene->path, world->clock.now, name);
    }
}
