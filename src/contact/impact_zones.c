#include "contact/impact_zones.h"

#include "base/sets.h"
#include "contact/blows.h"
#include "contact/ignored_intersections.h"
#include "contact/pinches.h"

enum { PROJECTING_ROUNDS = 8, SWEEPS = 3 };

/* A collider that moves gives way first, since the floor that it presses on must still hold afterwards. */
static bool yields(const cs_contact *contact, int body) {
    return contact->round >= (contact->bodies[body].moves ? 24 : 36);
}

/* An animated body passes through itself all the time, and cloth comes out of it again, so it does not
 * insist. */
static bool yields_readily(const cs_contact *contact, const cs_contact_point *impact) {
    enum { PATIENT_ROUNDS = 3 };
    return contact->round >= PATIENT_ROUNDS &&
           contact->bodies[cs_later_body(contact, impact->slots)].deforms &&
           cs_is_with_solid(contact, impact->slots);
}

/* A zone must not travel towards a collider: normal . travel >= least. */
typedef struct {
    int slot; /* in the zone */
    cs_jaw jaw;
    cs_vec3 normal;
    double least;
} zone_limit;

typedef struct {
    cs_vec3 travel; /* times the weight, while they are summed */
    double weight;
} zone_motion;

struct cs_impact_zones {
    cs_indices moved;
    CS_LIST(cs_contact_point) impacts;
    cs_indices members;   /* slots that are in zones */
    int *member_of;       /* by slot, while it has a zone */
    int *parents;         /* by member */
    cs_vec3 *free_travel; /* by member: before it had a zone */
    zone_motion *motions; /* by member, at the leaders */
    cs_vec3 *gains;       /* the same, kg m: the momentum that the last round gave the zone */
    cs_vec3 gained;       /* kg m: that of the nodes that were moved, since it was last cleared */
    CS_LIST(zone_limit) limits;
};

static cs_vec3 travel_of(const cs_contact *contact, int slot) {
    return cs_record_vector(contact->solver->nodes.travel[slot]);
}

static cs_vec3 normal_of(const cs_contact_point *impact) {
    return (cs_vec3){impact->normal[0], impact->normal[1], impact->normal[2]};
}

static void mark_moved(cs_contact *contact, int slot) {
    if (!contact->is_moved[slot]) {
        contact->is_moved[slot] = true;
        cs_append(contact->arena, contact->zones->moved, slot);
    }
}

/* The velocity changes by as much, so the impact is an inelastic one. */
static void set_own_travel(cs_contact *contact, int slot, cs_vec3 travel) {
    cs_nodes *nodes = &contact->solver->nodes;
    const cs_vec3 change = cs_sub(travel, travel_of(contact, slot));
    cs_record_set(&nodes->travel[slot], travel);
    cs_record_set(&nodes->offset[slot],
                  cs_add(cs_record_vector(nodes->origin[slot]), travel_of(contact, slot)));
    cs_record_set(&nodes->step[slot], cs_add_scaled(cs_record_vector(nodes->step[slot]), change,
                                                    1.0 / contact->solver->tick.substeps));
    contact->zones->gained = cs_add_scaled(
        contact->zones->gained, change, (double)nodes->properties[slot].w / contact->solver->tick.substeps);
    cs_solver_note(contact->solver, &nodes->offset, slot);
    cs_solver_note(contact->solver, &nodes->step, slot);
    mark_moved(contact, slot);
}

/* Those that are welded to the node go with it. */
static void set_travel(cs_contact *contact, int slot, cs_vec3 travel) {
    const cs_vec3 change = cs_sub(travel, travel_of(contact, slot));
    for (int other = cs_next_welded(contact, slot); other != slot; other = cs_next_welded(contact, other)) {
        set_own_travel(contact, other, cs_add(travel_of(contact, other), change));
    }
    set_own_travel(contact, slot, travel);
}

/* 1/kg, of a node and all that is welded to it. */
static double inverse_mass_of(const cs_contact *contact, int slot) {
    const cs_record *offsets = contact->solver->nodes.offset;
    double inverse = offsets[slot].w;
    for (int other = cs_next_welded(contact, slot); other != slot && inverse > 0;
         other = cs_next_welded(contact, other)) {
        inverse = inverse * offsets[other].w / (inverse + offsets[other].w);
    }
    return inverse;
}

/* ---- Projection ---- */

static double gap_at_end(const cs_contact *contact, const cs_contact_point *impact) {
    double gap = impact->anchored_gap;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const int slot = impact->slots[k];
        gap += impact->weight[k] *
               cs_dot(normal_of(impact), cs_add(cs_record_vector(contact->solver->nodes.origin[slot]),
                                                travel_of(contact, slot)));
    }
    return gap;
}

static void project(cs_contact *contact, const cs_contact_point *impact) {
    const double gap = gap_at_end(contact, impact);
    double mobility = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        mobility +=
            (double)impact->weight[k] * impact->weight[k] * inverse_mass_of(contact, impact->slots[k]);
    }
    for (int k = 0; k < CS_CONTACT_NODES && gap < 0 && mobility > 0; k++) {
        /* A node with little weight beside fixed ones would be flung far. */
        const double share =
            cs_clamp(impact->weight[k] * inverse_mass_of(contact, impact->slots[k]) / mobility, -2, 2);
        if (share != 0) {
            set_travel(contact, impact->slots[k],
                       cs_add_scaled(travel_of(contact, impact->slots[k]), normal_of(impact), -gap * share));
        }
    }
}

/* A pair whose nearest points end apart, and that is still unproven, turns too fast. Half of its relative
 * motion goes. */
static void calm(cs_contact *contact, const cs_contact_point *impact) {
    zone_motion sum = {{0, 0, 0}, 0};
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const double weight = 1 / cs_max(inverse_mass_of(contact, impact->slots[k]), 1e-9);
        sum = (zone_motion){cs_add_scaled(sum.travel, travel_of(contact, impact->slots[k]), weight),
                            sum.weight + weight};
    }
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        if (inverse_mass_of(contact, impact->slots[k]) > 0) {
            set_travel(
                contact, impact->slots[k],
                cs_lerp(travel_of(contact, impact->slots[k]), cs_scale(sum.travel, 1 / sum.weight), 0.5));
        }
    }
}

static void resolve_with(void (*resolve)(cs_contact *, const cs_contact_point *), cs_contact *contact,
                         const cs_contact_point *impact) {
    contact->zones->gained = (cs_vec3){0, 0, 0};
    resolve(contact, impact);
    cs_list_blow_of_impact(contact, impact, contact->zones->gained);
}

static void project_impacts(cs_contact *contact) {
    const struct cs_impact_zones *r = contact->zones;
    for (int i = 0; i < r->impacts.count; i++) {
        const int *slots = r->impacts.items[i].slots;
        const bool is_untouched = !(contact->is_moved[slots[0]] || contact->is_moved[slots[1]] ||
                                    contact->is_moved[slots[2]] || contact->is_moved[slots[3]]);
        if (is_untouched && gap_at_end(contact, &r->impacts.items[i]) >= 0) {
            resolve_with(calm, contact, &r->impacts.items[i]);
        }
    }
    for (int i = 0; i < SWEEPS * r->impacts.count; i++) {
        resolve_with(project, contact, &r->impacts.items[i % r->impacts.count]);
    }
}

/* ---- Zones ---- */

/* Its number among the members; -1 when out of memory. */
static int enlist(cs_contact *contact, int slot) {
    struct cs_impact_zones *r = contact->zones;
    const int added = r->members.count;
    if (contact->zone[slot] != 0) {
        return r->member_of[slot];
    }
    if (!(cs_reserve(contact->arena, r->members.items, added + 1) &&
          cs_reserve(contact->arena, r->parents, added + 1) &&
          cs_reserve(contact->arena, r->free_travel, added + 1) &&
          cs_reserve(contact->arena, r->gains, added + 1) &&
          cs_reserve(contact->arena, r->motions, added + 1))) {
        return -1;
    }
    r->members.items[r->members.count++] = slot;
    r->free_travel[added] = travel_of(contact, slot);
    contact->zone[slot] = added + 1;
    return r->member_of[slot] = r->parents[added] = added;
}

static void enlist_welded(cs_contact *contact, int slot) {
    struct cs_impact_zones *r = contact->zones;
    for (int other = cs_next_welded(contact, slot); other != slot && enlist(contact, other) >= 0;
         other = cs_next_welded(contact, other)) {
        cs_sets_join(r->parents, r->member_of[slot], r->member_of[other]);
    }
}

static void merge(cs_contact *contact, const cs_contact_point *impact) {
    struct cs_impact_zones *r = contact->zones;
    zone_limit limit = {.slot = -1, .jaw = cs_jaw_of(contact, impact)};
    double collider_weight = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const int slot = impact->slots[k];
        if (cs_is_kinematic(contact, slot)) {
            collider_weight += impact->weight[k];
            limit.least -= impact->weight[k] * cs_dot(normal_of(impact), travel_of(contact, slot));
        } else if (enlist(contact, slot) >= 0) {
            limit.slot = limit.slot < 0 ? slot : limit.slot;
            cs_sets_join(r->parents, r->member_of[limit.slot], r->member_of[slot]);
            enlist_welded(contact, slot);
        }
    }
    if (collider_weight != 0 && limit.slot >= 0) {
        limit.normal = cs_scale(normal_of(impact), collider_weight > 0 ? -1 : 1);
        limit.least += 0.1 * CS_LEAST_GAP;
        cs_append(contact->arena, r->limits, limit);
    }
}

/* Where pins disagree, the faster gives way, as a moving collider does to a still one. Otherwise the heavier
 * would drag the other from its neighbours without limit. */
static void follow_slowest_pins(const cs_contact *contact) {
    const struct cs_impact_zones *r = contact->zones;
    for (int i = 0; i < r->members.count; i++) {
        cs_vec3 *travel = &r->motions[cs_sets_leader(r->parents, i)].travel;
        if (contact->solver->nodes.offset[r->members.items[i]].w == 0 &&
            cs_length(r->free_travel[i]) < cs_length(*travel)) {
            *travel = r->free_travel[i];
        }
    }
}

/* Each zone travels with its momentum, in which a fixed node counts for far more than its mass. */
static void move_zones(cs_contact *contact) {
    const double weight_of_fixed = 1e4;
    struct cs_impact_zones *r = contact->zones;
    cs_nodes *nodes = &contact->solver->nodes;
    for (int i = 0; i < r->members.count; i++) {
        const int slot = r->members.items[i];
        const double weight = nodes->properties[slot].w * (nodes->offset[slot].w > 0 ? 1 : weight_of_fixed);
        r->motions[i] = (zone_motion){{0, 0, 0}, 0};
        r->gains[i] = (cs_vec3){0, 0, 0};
        zone_motion *sum = &r->motions[cs_sets_leader(r->parents, i)];
        *sum = (zone_motion){cs_add_scaled(sum->travel, r->free_travel[i], weight), sum->weight + weight};
    }
    for (int i = 0; i < r->members.count; i++) {
        r->motions[i].travel =
            cs_scale(r->motions[i].travel, r->motions[i].weight > 0 ? 1 / r->motions[i].weight : 0);
    }
    follow_slowest_pins(contact);
    for (int i = 0; i < SWEEPS * r->limits.count; i++) {
        const zone_limit limit = r->limits.items[i % r->limits.count];
        cs_vec3 *travel = &r->motions[cs_sets_leader(r->parents, r->member_of[limit.slot])].travel;
        if (!yields(contact, limit.jaw.body)) {
            *travel =
                cs_add_scaled(*travel, limit.normal, cs_max(limit.least - cs_dot(limit.normal, *travel), 0));
        }
    }
    for (int i = 0; i < r->members.count; i++) {
        const int slot = r->members.items[i], leader = cs_sets_leader(r->parents, i);
        cs_record travel = {0, 0, 0, 0};
        cs_record_set(&travel, r->motions[leader].travel);
        contact->zone[slot] = leader + 1;
        if (cs_distance(cs_record_vector(travel), travel_of(contact, slot)) > 0) {
            const cs_vec3 step_before = cs_record_vector(nodes->step[slot]);
            set_own_travel(contact, slot, cs_record_vector(travel));
            cs_record_set(&nodes->step[slot],
                          cs_scale(cs_record_vector(travel), 1.0 / contact->solver->tick.substeps));
            r->gains[leader] =
                cs_add_scaled(r->gains[leader], cs_sub(cs_record_vector(nodes->step[slot]), step_before),
                              nodes->properties[slot].w);
            contact->pins_yielded |= nodes->offset[slot].w == 0;
        }
    }
}

/* A zone's gain came from the collider that faces most nearly that way, or else from one of its fixed nodes.
 */
static void list_blows_of_zones(cs_contact *contact) {
    const struct cs_impact_zones *r = contact->zones;
    for (int i = 0; i < r->members.count; i++) {
        const zone_limit *best = NULL;
        for (int l = 0; l < r->limits.count && cs_length(r->gains[i]) > 0; l++) {
            const zone_limit *limit = &r->limits.items[l];
            if (contact->zone[limit->slot] == i + 1 &&
                (!best || cs_dot(cs_sub(limit->normal, best->normal), r->gains[i]) > 0)) {
                best = limit;
            }
        }
        if (best) {
            cs_list_blow_at_node(contact, best->jaw.body, best->slot, r->gains[i]);
            r->gains[i] = (cs_vec3){0, 0, 0};
        }
    }
    for (const int *slot = r->members.items; slot < r->members.items + r->members.count; slot++) {
        if (contact->solver->nodes.offset[*slot].w == 0) {
            cs_list_blow_at_node(contact, -1, *slot, r->gains[contact->zone[*slot] - 1]);
            r->gains[contact->zone[*slot] - 1] = (cs_vec3){0, 0, 0};
        }
    }
}

static bool is_all_fixed(const cs_contact *contact, const cs_contact_point *impact) {
    bool is_fixed = true;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        is_fixed =
            is_fixed && (inverse_mass_of(contact, impact->slots[k]) == 0 || fabsf(impact->weight[k]) < 0.01f);
    }
    return is_fixed;
}

/* Looks for a collider that presses on the same zone from the other side. */
static void note_pinch(cs_contact *contact, const cs_contact_point *impact) {
    struct cs_impact_zones *r = contact->zones;
    const bool is_cloth_first = !cs_is_kinematic(contact, impact->slots[0]);
    const int zone = contact->zone[impact->slots[is_cloth_first ? 0 : 3]];
    const cs_vec3 normal = cs_scale(normal_of(impact), is_cloth_first ? 1 : -1);
    const zone_limit *opposite = NULL;
    for (const zone_limit *limit = r->limits.items; limit < r->limits.items + r->limits.count; limit++) {
        if (contact->zone[limit->slot] == zone &&
            cs_dot(limit->normal, normal) < (opposite ? cs_dot(opposite->normal, normal) : -0.5)) {
            opposite = limit;
        }
    }
    if (opposite) {
        cs_add_pinches(contact, impact, normal, &opposite->jaw);
    }
}

static void mark_passing(cs_contact *contact, const int slots[CS_CONTACT_NODES], int body) {
    int *passing = contact->solver->nodes.passing;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        if (!cs_is_kinematic(contact, slots[k])) {
            passing[slots[k]] = passing[slots[k]] == 0 || passing[slots[k]] == body ? body : CS_PASSES_ALL;
        }
    }
    contact->ignored.any_passing = true;
}

/* Returns whether the impact is with a collider, which now lets its nodes through. */
static bool let_through(cs_contact *contact, const cs_contact_point *impact) {
    const int body = cs_later_body(contact, impact->slots);
    if (contact->bodies[body].kind == CS_BODY_CLOTH) {
        return false;
    }
    if (cs_is_with_solid(contact, impact->slots)) {
        cs_loosen_pair(contact, impact->slots);
        if (contact->bodies[body].deforms) {
            return true;
        }
    } else {
        mark_passing(contact, impact->slots, body);
    }
    note_pinch(contact, impact);
    contact->yielded_body = body;
    return true;
}

/* Cloth that is taut round a collider gains speed so fast that its path cannot be foreseen. A pair that was
 * passed over then meets, and the blow of resolving that makes the next one meet. So after such an impact
 * the narrow phase looks further for a while. */
static void widen_margin(cs_contact *contact, const cs_contact_point *impact) {
    if (contact->bodies[cs_later_body(contact, impact->slots)].kind != CS_BODY_CLOTH) {
        contact->added_margin = contact->widest_margin;
    }
}

/* Takes the chunks' impacts, but for those that a collider gives way to: those of pins at once, and all in
 * the end. */
static void gather_impacts(cs_contact *contact) {
    struct cs_impact_zones *r = contact->zones;
    r->impacts.count = 0;
    for (cs_chunk *chunk = contact->chunks; chunk < contact->chunks + CS_CHUNKS; chunk++) {
        for (int i = 0; i < chunk->impacts.count; i++) {
            const cs_contact_point *impact = &chunk->impacts.items[i];
            widen_margin(contact, impact);
            if (!((yields(contact, cs_later_body(contact, impact->slots)) ||
                   yields_readily(contact, impact) || is_all_fixed(contact, impact)) &&
                  let_through(contact, impact))) {
                cs_append(contact->arena, r->impacts, *impact);
            }
        }
        chunk->impacts.count = 0;
    }
}

static void forget_moves(cs_contact *contact) {
    cs_indices *moved = &contact->zones->moved;
    for (; moved->count > 0; moved->count--) {
        contact->is_moved[moved->items[moved->count - 1]] = false;
    }
}

bool cs_resolve_impacts(cs_contact *contact) {
    const int slots = contact->solver->block_count * CS_BATCH;
    struct cs_impact_zones *r = contact->zones =
        contact->zones ? contact->zones : cs_new(contact->arena, struct cs_impact_zones, 1);
    if (!r || !cs_reserve(contact->arena, r->member_of, slots) ||
        !cs_reserve(contact->arena, contact->zone, slots) ||
        !cs_reserve(contact->arena, contact->is_moved, slots)) {
        return false;
    }
    forget_moves(contact);
    gather_impacts(contact);
    if (r->impacts.count == 0) {
        return false;
    }
    if (contact->round < PROJECTING_ROUNDS) {
        project_impacts(contact);
    } else {
        for (int i = 0; i < r->impacts.count; i++) {
            merge(contact, &r->impacts.items[i]);
        }
        move_zones(contact);
        if (contact->solver->tallies.nodes) {
            list_blows_of_zones(contact);
        }
    }
    for (int i = 0; i < CS_CONTACT_NODES * r->impacts.count; i++) { /* so that each is tested again */
        const int slot = r->impacts.items[i / CS_CONTACT_NODES].slots[i % CS_CONTACT_NODES];
        if (!cs_is_kinematic(contact, slot)) {
            mark_moved(contact, slot);
        }
    }
    contact->round++;
    return true;
}

void cs_impacts_finish(cs_contact *contact) {
    struct cs_impact_zones *r = contact->zones;
    for (; r && r->members.count > 0; r->members.count--) {
        contact->zone[r->members.items[r->members.count - 1]] = 0;
    }
    if (r) {
        r->limits.count = 0;
    }
    contact->round = 0;
    contact->added_margin = contact->added_margin > 1e-5f ? 0.98f * contact->added_margin : 0;
}
