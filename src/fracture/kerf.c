/* The move is not made under CCD, so each one is tried first: it must add no intersection, with the other
 * side or with anything else that is near, and it must leave the two sides clear of each other. */
#include "fracture/kerf.h"

#include "contact/bvh.h"
#include "fracture/separation.h"
#include "mesh/nearest.h"

/* A facet as it now lies. */
typedef struct {
    cs_vec3 at[3];
    const int *slots;
    float groups[3];
    bool moves[3], stays[3];
    cs_box box;
    bool has_face;
} placed_facet;

typedef struct {
    cs_arena scratch;
    const cs_surface *surface;
    const cs_contact *contact;
    cs_indices moving, staying;
    double further; /* m: how much more than a kerf a move may be */
    cs_box reach;
    CS_LIST(placed_facet) own; /* at the moving nodes */
    CS_LIST(placed_facet) others;
} neighbourhood;

static bool has_slot(const cs_surface *surface, cs_indices nodes, int slot) {
    bool found = false;
    for (int i = 0; i < nodes.count && !found; i++) {
        found = surface->slot_of[nodes.items[i]] == slot;
    }
    return found;
}

static placed_facet place_facet(const neighbourhood *n, int index) {
    const cs_nodes *nodes = &n->surface->solver->nodes;
    const cs_facet *facet = &n->contact->facets.items[index];
    placed_facet placed = {
        .slots = facet->slots, .box = cs_box_empty(), .has_face = facet->owns & CS_OWNS_FACE};
    for (int k = 0; k < 3; k++) {
        const int slot = facet->slots[k];
        /* A collider has been aimed already, so its offsets are those of the tick's end. */
        placed.at[k] = cs_add(
            cs_record_vector(nodes->anchor[slot]),
            cs_record_vector((index < n->surface->triangle_count ? nodes->offset : nodes->origin)[slot]));
        placed.groups[k] = nodes->collision_group[slot];
        placed.moves[k] = has_slot(n->surface, n->moving, slot);
        placed.stays[k] = has_slot(n->surface, n->staying, slot);
        placed.box = cs_box_include(placed.box, placed.at[k]);
    }
    placed.box = cs_box_grown(placed.box, 4 * CS_HAIR + n->further);
    return placed;
}

static void gather_cluster(void *context, int index) {
    neighbourhood *n = context;
    const cs_cluster *cluster = &n->contact->clusters.items[index];
    for (int i = 0; i < cluster->facet_count; i++) {
        if (n->contact->facets.items[cluster->facets[i]].slots[0] < 0) {
            continue;
        }
        const placed_facet facet = place_facet(n, cluster->facets[i]);
        if (facet.has_face && cs_boxes_meet(facet.box, n->reach) &&
            !(facet.moves[0] || facet.moves[1] || facet.moves[2])) {
            cs_append(&n->scratch, n->others, facet);
        }
    }
}

static void gather(neighbourhood *n) {
    for (int i = 0; i < n->moving.count; i++) {
        CS_FOR_EACH_CORNER(corner, n->surface->fans, n->moving.items[i]) {
            if (cs_takes_part(n->surface, corner / 3)) {
                const placed_facet facet = place_facet(n, corner / 3);
                n->reach = cs_box_include(cs_box_include(n->reach, facet.box.min), facet.box.max);
                cs_append(&n->scratch, n->own, facet);
            }
        }
    }
    const cs_bounds bounds = cs_bounds_around(n->reach);
    cs_bvh_query(n->contact, &bounds, 0, gather_cluster, n);
}

/* A trial: one of the node's own facets, moved, against another. */
typedef struct {
    cs_vec3 at[3];
    const placed_facet *own, *other;
    bool is_parted;
} trial;

static bool are_one_point(const trial *t, int own, int other) {
    return t->own->groups[own] == t->other->groups[other] && !(t->is_parted && t->own->moves[own]);
}

/* Bit k is set if corner k of the one facet is one point with some corner of the other. */
static unsigned shared_corners(const trial *t, bool of_own) {
    unsigned bits = 0;
    for (int k = 0; k < 9; k++) {
        bits |= (unsigned)are_one_point(t, k / 3, k % 3) << (of_own ? k / 3 : k % 3);
    }
    return bits;
}

static int count_piercing_edges(const cs_contact *contact, const trial *t) {
    int count = 0;
    for (int side = 0; side < 2; side++) {
        const cs_vec3 *edges = side ? t->other->at : t->at, *face = side ? t->at : t->other->at;
        const int *ends = (side ? t->other : t->own)->slots, *corners = (side ? t->own : t->other)->slots;
        const unsigned shared = shared_corners(t, side == 0);
        for (int k = 0; k < 3; k++) {
            count += !(shared >> k & 1) && !(shared >> (k + 1) % 3 & 1) &&
                     cs_edge_pierces(edges[k], edges[(k + 1) % 3], face, 0) &&
                     !cs_ride_joins(contact, (const int[]){ends[k], ends[(k + 1) % 3]}, 2, corners, 3);
        }
    }
    return count;
}

/* Facets in one plane overlap with no edge piercing a face. Their edges meet instead. */
static int count_meeting_edges(const cs_contact *contact, const trial *t) {
    const cs_vec3 *a = t->at, *b = t->other->at;
    int count = 0;
    for (int k = 0; k < 9; k++) {
        const int i = k / 3, j = k % 3, u = (i + 1) % 3, v = (j + 1) % 3;
        count += (t->own->moves[i] || t->own->moves[u]) && !are_one_point(t, i, j) &&
                 !are_one_point(t, i, v) && !are_one_point(t, u, j) && !are_one_point(t, u, v) &&
                 cs_length(cs_nearest_edge_edge((const cs_vec3[]){a[i], a[u], b[j], b[v]}).apart) <
                     CS_HAIR / 256 &&
                 !cs_ride_joins(contact, (const int[]){t->own->slots[i], t->own->slots[u]}, 2,
                                (const int[]){t->other->slots[j], t->other->slots[v]}, 2);
    }
    return count;
}

/* The least distance between the features that touched, since one had a moving node and the other a staying
 * one. */
static double clearance_of(const trial *t) {
    const cs_vec3 *a = t->at, *b = t->other->at;
    double least = INFINITY;
    for (int k = 0; k < 9; k++) {
        const int i = k / 3, j = k % 3;
        if (!t->own->moves[i] || !t->other->stays[j]) {
            continue;
        }
        least =
            cs_min(least, cs_length(cs_nearest_point_face((const cs_vec3[]){a[i], b[0], b[1], b[2]}).apart));
        least =
            cs_min(least, cs_length(cs_nearest_point_face((const cs_vec3[]){b[j], a[0], a[1], a[2]}).apart));
        for (int ends = 0; ends < 4; ends++) {
            const int u = (i + 1 + ends / 2) % 3, v = (j + 1 + ends % 2) % 3;
            if (!are_one_point(t, u, v)) {
                least = cs_min(
                    least, cs_length(cs_nearest_edge_edge((const cs_vec3[]){a[i], a[u], b[j], b[v]}).apart));
            }
        }
    }
    return least;
}

typedef struct {
    int piercings;
    double clearance; /* m */
} outcome;

static outcome try_move(const neighbourhood *n, cs_vec3 move, bool is_parted) {
    outcome result = {0, INFINITY};
    for (const placed_facet *own = n->own.items; own < n->own.items + n->own.count; own++) {
        trial t = {.own = own, .is_parted = is_parted};
        for (int k = 0; k < 3; k++) {
            t.at[k] = own->moves[k] ? cs_add(own->at[k], move) : own->at[k];
        }
        for (t.other = n->others.items; t.other < n->others.items + n->others.count; t.other++) {
            if (cs_boxes_meet(own->box, t.other->box)) {
                result.piercings +=
                    count_piercing_edges(n->contact, &t) + count_meeting_edges(n->contact, &t);
                result.clearance = is_parted ? cs_min(result.clearance, clearance_of(&t)) : 0;
            }
        }
    }
    return result;
}

/* The wanted way comes first, then that bent towards each of the 26 neighbours of a cell, and then those
 * alone. */
static cs_vec3 direction_to_try(cs_vec3 way, int index, bool is_planar) {
    const int cell = index % 27, layer = cell / 9, row = cell / 3 % 3;
    const cs_vec3 aside = cs_normalize((cs_vec3){(cell + 1) % 3 - 1, (row + 1) % 3 - 1, (layer + 1) % 3 - 1});
    cs_vec3 direction = index < 27 ? cs_add(way, aside) : aside;
    direction.z = is_planar ? 0 : direction.z;
    return direction;
}

/* Nodes that are apart already need no move. Where other cloth is close, a shorter move may fit. */
static bool find_move(const neighbourhood *n, cs_vec3 way, bool may_move, cs_vec3 *move) {
    enum { DIRECTIONS = 54, LENGTHS = 3 };
    const cs_vec3 none = {0, 0, 0};
    const int before = try_move(n, none, false).piercings;
    const outcome unmoved = try_move(n, none, true);
    *move = none;
    if (unmoved.piercings <= before && unmoved.clearance > CS_HAIR / 4) {
        return true;
    }
    for (int i = 0; may_move && i < LENGTHS * DIRECTIONS; i++) {
        const double length = 1.5 * CS_HAIR / (1 << 2 * (i / DIRECTIONS));
        *move = cs_scale(direction_to_try(way, i % DIRECTIONS, n->surface->solver->tick.is_planar), length);
        const outcome moved = try_move(n, *move, true);
        if (moved.piercings <= before && moved.clearance > length / 8) {
            return true;
        }
    }
    return false;
}

static void name_group(const cs_surface *surface, cs_solver *solver, cs_contact *contact, cs_indices nodes) {
    for (int i = 0; i < nodes.count; i++) {
        solver->nodes.collision_group[surface->slot_of[nodes.items[i]]] = (float)nodes.items[0];
        cs_search_again_round(surface, contact, nodes.items[i]);
    }
}

bool cs_open_kerf(const cs_surface *surface, cs_solver *solver, cs_contact *contact, cs_indices moving,
                  cs_indices staying, cs_vec3 way) {
    neighbourhood n = {.surface = surface,
                       .contact = contact,
                       .moving = moving,
                       .staying = staying,
                       .reach = cs_box_empty()};
    bool may_move = true;
    for (int i = 0; i < moving.count; i++) {
        may_move = may_move && !surface->condition[moving.items[i]].is_fixed;
    }
    cs_solver_read(solver);
    gather(&n);
    cs_vec3 move;
    const bool opens = !n.scratch.failed && find_move(&n, way, may_move, &move);
    for (int i = 0; opens && i < moving.count; i++) {
        cs_nudge_node(surface, solver, contact, moving.items[i], move);
    }
    if (opens) {
        name_group(surface, solver, contact, moving);
        name_group(surface, solver, contact, staying);
    }
    surface->arena->failed |= n.scratch.failed;
    cs_arena_release(&n.scratch);
    return opens;
}

static bool find_riders_move(const neighbourhood *n, int before, cs_vec3 way_back, cs_vec3 way, bool may_move,
                             cs_vec3 *move) {
    enum { DIRECTIONS = 27, LENGTHS = 3 };
    *move = (cs_vec3){0, 0, 0};
    if ((cs_dot(way_back, way) < -CS_HAIR || cs_length(way_back) > 10 * CS_HAIR) &&
        try_move(n, *move, false).piercings <= before) {
        return true;
    }
    for (int i = 0; may_move && i < LENGTHS * DIRECTIONS; i++) {
        const cs_vec3 direction =
            direction_to_try(cs_scale(way, 1.5), i % DIRECTIONS, n->surface->solver->tick.is_planar);
        *move = cs_add_scaled(way_back, direction, CS_HAIR / (1 << i / DIRECTIONS));
        if (try_move(n, *move, false).piercings <= before) {
            return true;
        }
    }
    return false;
}

bool cs_open_riders_kerf(const cs_surface *surface, cs_solver *solver, cs_contact *contact, int node,
                         cs_ride after, bool is_overloaded, cs_vec3 way_back, cs_vec3 way) {
    const bool is_fixed = surface->condition[node].is_fixed;
    const bool may_move = is_overloaded || (!is_fixed && cs_length(way_back) < 10 * CS_HAIR);
    neighbourhood n = {.surface = surface,
                       .contact = contact,
                       .moving = {&node, 1},
                       .further = may_move ? cs_length(way_back) : 0,
                       .reach = cs_box_empty()};
    cs_ride *ride = &contact->rides[surface->slot_of[node]];
    const cs_ride kept = *ride;
    cs_solver_read(solver);
    gather(&n);
    const int before = try_move(&n, (cs_vec3){0, 0, 0}, false).piercings;
    cs_vec3 move;
    *ride = after;
    const bool opens = !n.scratch.failed && find_riders_move(&n, before, way_back, way, may_move, &move);
    if (opens) {
        cs_nudge_node(surface, solver, contact, node, move);
        contact->pins_yielded |= is_fixed && cs_length(move) > 0;
    } else {
        *ride = kept;
    }
    surface->arena->failed |= n.scratch.failed;
    cs_arena_release(&n.scratch);
    return opens;
}
