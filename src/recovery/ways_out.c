#include "recovery/ways_out.h"

#include "base/sets.h"
#include "contact/pinches.h"
#include "contact/queries.h"
#include "recovery/inside.h"
#include "recovery/strength.h"

typedef struct {
    cs_vec3 way, lean; /* sums */
    int count;         /* of their terms */
    double depth;      /* m: that of the last neighbour to hand its way on */
    int facet;         /* one that a triangle at it crosses */
    bool crosses, is_queued, is_lifted;
} guide;

static cs_vec3 mean_lean(const guide *g) {
    return cs_scale(g->lean, 1.0 / cs_max_int(g->count, 1));
}

static cs_vec3 heading_of(const guide *g) {
    return cs_normalize(cs_add(cs_normalize(g->way), mean_lean(g)));
}

typedef struct {
    cs_arena *scratch;
    cs_recovery *recovery;
    const cs_surface *surface;
    cs_contact *contact;
    const cs_kinematic_body *solid;
    int collider, body;
    int *guide_of; /* by node: in `guides`, or 0 if it has none yet */
    CS_LIST(guide) guides;
    uint8_t *whereabouts; /* by node */
    cs_indices queue;
    int first_way;          /* in the recovery's ways out, of those that it has found */
    CS_LIST(cs_vec3) rooms; /* for each of those: a point that is just beyond its exit */
} finder;

/* It lasts until the next call. The first of the list stands in when out of memory. */
static guide *guide_at(finder *f, int node) {
    if (f->guide_of[node] == 0) {
        cs_append(f->scratch, f->guides, (guide){.count = 0});
        f->guide_of[node] = f->scratch->failed ? 0 : f->guides.count - 1;
    }
    return &f->guides.items[f->guide_of[node]];
}

/* The cloth's normal, on the side of the facet's poking corners; 0 if it has none. */
static cs_vec3 towards_poking(const finder *f, cs_crossing crossing) {
    const cs_nodes *nodes = &f->contact->solver->nodes;
    const cs_vec3 normal = cs_facet_normal(f->contact, crossing.facets[0]),
                  base = cs_node_position(nodes, f->contact->facets.items[crossing.facets[0]].slots[0]);
    double side = 0;
    for (int k = 0; k < 3; k++) {
        const int slot = f->contact->facets.items[crossing.facets[1]].slots[k];
        side += cs_is_loose(f->contact, slot, f->body)
                    ? cs_dot(cs_sub(cs_node_position(nodes, slot), base), normal)
                    : 0;
    }
    return cs_scale(normal, (side > 0) - (side < 0));
}

static cs_vec3 front_of(const finder *f, int triangle) {
    return cs_scale(cs_facet_normal(f->contact, triangle), f->surface->model->facing[triangle]);
}

/* By crossing: the mean cosine between the cloth's front and the solid's outside, along its whole contour.
 * Its sign is the side to which the contour shrinks (Volino and Magnenat-Thalmann, "Resolving Surface
 * Collisions through Intersection Contour Minimization", 2006). NULL when out of memory. */
static double *find_tilts(const finder *f, cs_crossings crossings) {
    const int count = crossings.count > 0 ? f->surface->vertex_count : 0;
    int *sets = cs_new(f->scratch, int, count), *sizes = cs_new(f->scratch, int, count);
    double *sums = cs_new(f->scratch, double, count), *tilts = cs_new(f->scratch, double, crossings.count);
    if (f->scratch->failed) {
        return NULL;
    }
    cs_sets_reset(sets, count);
    for (int i = 0; i < 2 * crossings.count; i++) {
        const int *nodes = cs_triangle_nodes(f->surface, crossings.items[i / 2].facets[0]);
        cs_sets_join(sets, nodes[2], nodes[i % 2]);
    }
    for (int i = 0; i < 2 * crossings.count; i++) {
        const int *facets = crossings.items[i % crossings.count].facets;
        const int contour = cs_sets_leader(sets, cs_triangle_nodes(f->surface, facets[0])[0]);
        if (i < crossings.count) {
            sums[contour] +=
                cs_dot(front_of(f, facets[0]), cs_outward_normal(f->contact, f->solid, facets[1]));
            sizes[contour]++;
        } else {
            tilts[i - crossings.count] = sums[contour] / sizes[contour];
        }
    }
    return tilts;
}

/* The whole of a contour leans to one side of the cloth, so that it slips off a limb and is not stretched
 * round it. */
static void note_crossing(finder *f, cs_crossing crossing, double tilt, cs_indices *rim) {
    const cs_vec3 way = cs_outward_normal(f->contact, f->solid, crossing.facets[1]),
                  poking = towards_poking(f, crossing);
    const cs_vec3 lean =
        cs_length(poking) > 0 ? poking : cs_scale(front_of(f, crossing.facets[0]), cs_clamp(6 * tilt, -1, 1));
    for (int k = 0; k < 3; k++) {
        const int node = cs_triangle_nodes(f->surface, crossing.facets[0])[k];
        guide *g = guide_at(f, node);
        if (!g->crosses) {
            cs_append(f->scratch, *rim, node);
        }
        *g = (guide){cs_add(g->way, way), cs_add(g->lean, lean), g->count + 1, .facet = crossing.facets[1],
                     .crosses = true};
    }
}

typedef struct {
    const finder *f;
    cs_vec3 way; /* of unit length, or 0 for any */
    int facet;
    cs_vec3 apart;
} exit_search;

static double try_exit(void *context, int facet, cs_nearest foot) {
    const double least_agreement = 0.2; /* a cosine */
    exit_search *s = context;
    const cs_vec3 normal = cs_outward_normal(s->f->contact, s->f->solid, facet);
    if (cs_dot(normal, foot.apart) >= 0 ||
        cs_dot(normal, s->way) < least_agreement * cs_dot(s->way, s->way)) {
        return INFINITY;
    }
    s->facet = facet;
    s->apart = foot.apart;
    return cs_length(foot.apart);
}

/* A node is no deeper than its neighbour and an edge, unless it is in another piece. */
static exit_search find_exit(finder *f, int node) {
    const guide *g = guide_at(f, node);
    exit_search s = {f, heading_of(g), -1, {0, 0, 0}};
    double reach = g->depth + cs_cloth_at(f->surface, node)->spacing;
    for (int round = 0; round < 12 && s.facet < 0; round++) {
        cs_find_near(f->contact, f->body, cs_position_of(f->surface, node), reach, try_exit, &s);
        s.way = round < 2 ? s.way : (cs_vec3){0, 0, 0};
        reach *= 2.5;
    }
    return s;
}

static void enqueue(finder *f, int node) {
    if (f->whereabouts[node] == CS_SUNK && !guide_at(f, node)->is_queued) {
        guide_at(f, node)->is_queued = true;
        cs_append(f->scratch, f->queue, node);
    }
}

static void hand_on(finder *f, int node, cs_vec3 way, double depth) {
    const cs_vec3 lean = mean_lean(guide_at(f, node));
    CS_FOR_EACH_CORNER(corner, f->surface->fans, node) {
        for (int k = 0; k < 2 && cs_takes_part(f->surface, corner / 3); k++) {
            const int next =
                f->surface->corner_nodes[k ? cs_next_corner(corner) : cs_previous_corner(corner)];
            guide *g = guide_at(f, next);
            if (!g->crosses) {
                *g = (guide){cs_add(g->way, way), cs_add(g->lean, lean), g->count + 1, depth,
                             .is_queued = g->is_queued};
                enqueue(f, next);
            }
        }
    }
}

static bool is_in_any_solid(const finder *f, int node, cs_vec3 point) {
    const cs_model *model = f->surface->model;
    bool found = false;
    for (int c = 0; c < model->def->colliders.count && !found; c++) {
        const cs_kinematic_body *body = &model->kinematic_bodies[c];
        found = body->is_solid && body->relations[f->surface->cloth_of[node]] == CS_KEPT_OUT &&
                cs_is_inside(model, f->contact, c, point);
    }
    return found;
}

static void bring_out(finder *f, int node) {
    const exit_search found = find_exit(f, node);
    if (found.facet < 0) {
        return;
    }
    const cs_vec3 normal = cs_outward_normal(f->contact, f->solid, found.facet);
    const double room = CS_ROOM * cs_loose_clearance(f->surface, f->contact, node, f->body);
    cs_append(f->scratch, f->rooms,
              cs_add_scaled(cs_sub(cs_position_of(f->surface, node), found.apart), normal, room));
    cs_append(f->surface->arena, f->recovery->ways_out,
              (cs_way_out){node, found.facet, mean_lean(guide_at(f, node)), .is_sunk = true});
    hand_on(f, node, normal, cs_length(found.apart));
}

/* Where another part of the body, or another body, covers the exit, there is no room yet. The node is only
 * kept leaning that way. */
static void look_for_room(void *context, int index, int worker) {
    (void)worker;
    const finder *f = context;
    cs_way_out *way = &f->recovery->ways_out.items[f->first_way + index];
    way->has_room = !is_in_any_solid(f, way->node, f->rooms.items[index]);
    way->most = (float)cs_soft_strength(f->surface, way->node, f->solid, way->facet, !way->has_room);
}

/* A corner or a ridge of the solid can come through a triangle whose nodes are all outside. */
static void lift_if_unsunk(finder *f, int triangle) {
    const int *nodes = cs_triangle_nodes(f->surface, triangle);
    bool is_sunk = false; /* or held in a gripper */
    for (int k = 0; k < 3; k++) {
        is_sunk |=
            f->whereabouts[nodes[k]] == CS_SUNK || cs_is_pinched(f->contact, f->surface->slot_of[nodes[k]]);
    }
    for (int k = 0; k < 3 && !is_sunk; k++) {
        guide *g = guide_at(f, nodes[k]);
        if (!g->is_lifted) {
            g->is_lifted = true;
            cs_append(f->surface->arena, f->recovery->ways_out,
                      (cs_way_out){nodes[k], g->facet, heading_of(g),
                                   (float)cs_soft_strength(f->surface, nodes[k], f->solid, g->facet, true),
                                   true, false});
        }
    }
}

static void loosen(const finder *f, cs_indices nodes) {
    for (int i = 0; i < nodes.count; i++) {
        f->contact->excuses.marks[f->surface->slot_of[nodes.items[i]]] |= cs_solid_mark(f->body);
    }
}

void cs_find_ways_out(cs_arena *scratch, cs_recovery *recovery, const cs_surface *surface,
                      cs_contact *contact, int collider, cs_crossings crossings, cs_indices suspects) {
    finder f = {scratch,
                recovery,
                surface,
                contact,
                &surface->model->kinematic_bodies[collider],
                collider,
                cs_body_of_collider(surface->model, collider),
                cs_new(scratch, int, surface->vertex_count),
                .whereabouts = cs_new(scratch, uint8_t, surface->vertex_count),
                .first_way = recovery->ways_out.count};
    cs_append(scratch, f.guides, (guide){.count = 0});
    const double *tilts = find_tilts(&f, crossings);
    if (!tilts) {
        return;
    }
    cs_indices rim = {0};
    for (int i = 0; i < crossings.count; i++) {
        note_crossing(&f, crossings.items[i], tilts[i], &rim);
    }
    const cs_indices sunk = cs_find_sunk(scratch, surface, contact, collider, rim, f.whereabouts),
                     swallowed = cs_find_sunk(scratch, surface, contact, collider, suspects, f.whereabouts);
    loosen(&f, rim);
    loosen(&f, sunk);
    loosen(&f, swallowed);
    for (int i = 0; i < rim.count; i++) {
        enqueue(&f, rim.items[i]);
    }
    for (int done = 0, next = 0; done < f.queue.count || next < swallowed.count;) {
        if (done < f.queue.count) {
            bring_out(&f, f.queue.items[done++]);
        } else {
            enqueue(&f, swallowed.items[next++]);
        }
    }
    cs_pool_share(contact->cpu->pool, cs_min_int(f.rooms.count, recovery->ways_out.count - f.first_way),
                  look_for_room, &f);
    for (int i = 0; i < crossings.count; i++) {
        lift_if_unsunk(&f, crossings.items[i].facets[0]);
    }
}
