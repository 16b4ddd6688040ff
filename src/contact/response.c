#include "contact/response.h"

#include "contact/chunks.h"
#include "contact/colouring.h"

#include <float.h>
#include <string.h>

typedef struct {
    uint64_t key; /* 0 where the table is free */
    float warm_start[3];
} cached_impulse;

struct cs_packer {
    cached_impulse *table;
    uint64_t mask;
    cs_colouring colouring;
    int exact_batches; /* the first so many; the rest are soft */
};

static uint64_t key_of(const int *slots, ptrdiff_t stride) {
    uint64_t key = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        key = (key ^ key >> 29 ^ (uint64_t)slots[k * stride]) * 0x9E3779B97F4A7C15U;
    }
    return key | 1;
}

static cached_impulse *find(const struct cs_packer *packer, uint64_t key) {
    uint64_t place = key >> 32 & packer->mask;
    while (packer->table[place].key != 0 && packer->table[place].key != key) {
        place = (place + 1) & packer->mask;
    }
    return &packer->table[place];
}

static bool remember_impulses(cs_contact *contact) {
    struct cs_packer *packer = contact->packer;
    const cs_solver *solver = contact->solver;
    packer->mask = UINT64_MAX >> __builtin_clzll(2 * (uint64_t)cs_contact_count(contact) + 1);
    if (!cs_reserve(contact->arena, packer->table, (ptrdiff_t)packer->mask + 1)) {
        return false;
    }
    memset(packer->table, 0, (packer->mask + 1) * sizeof *packer->table);
    for (const cs_contact_batch *b = solver->contacts; b < solver->contacts + solver->contact_batch_count;
         b++) {
        for (unsigned lanes = contact->cpu->passes->find_loaded(b); lanes; lanes &= lanes - 1) {
            const int l = __builtin_ctz(lanes);
            const uint64_t key = key_of((const int *)b->slots + l, CS_BATCH);
            *find(packer, key) =
                (cached_impulse){key, {b->warm_start[0][l], b->warm_start[1][l], b->warm_start[2][l]}};
        }
    }
    return true;
}

/* At the point of the feature that has the contact's nodes from `first` until `end`. */
static float friction_of(const cs_contact *contact, const cs_contact_point *found, int first, int end) {
    const cs_solver *solver = contact->solver;
    const int body = cs_body_at(solver, found->slots[end - 1]);
    float sum = 0, weights = 0;
    for (int k = first; solver->bodies[body].has_regions && k < end; k++) {
        sum += fabsf(found->weight[k]) * solver->nodes.friction[found->slots[k]];
        weights += fabsf(found->weight[k]);
    }
    return weights > 0 ? sum / weights : contact->bodies[body].friction;
}

/* Of two kinds of body, the friction is that of the one that ranks higher here; of two alike, the mean. Balls
 * have none of their own, and bounce off anything. */
static void set_material(const cs_contact *contact, const cs_contact_point *found, cs_contact_batch *batch,
                         int l) {
    const cs_body *a = &contact->bodies[cs_body_at(contact->solver, found->slots[0])],
                  *b = &contact->bodies[cs_body_at(contact->solver, found->slots[3])];
    const int count = found->kind == CS_EDGE_EDGE ? 2 : 1;
    const float first = friction_of(contact, found, 0, count),
                second = friction_of(contact, found, count, CS_CONTACT_NODES);
    static const int ranks[] = {
        [CS_BODY_BALLS] = 0, [CS_BODY_CLOTH] = 1, [CS_BODY_SOLID] = 2, [CS_BODY_MESH] = 2};
    const bool are_alike = a->kind == b->kind;
    batch->friction[l] = are_alike ? (first + second) / 2 : ranks[a->kind] > ranks[b->kind] ? first : second;
    batch->restitution[l] = (a->restitution + b->restitution) / (are_alike ? 2.0f : 1.0f);
}

/* A collider's motion is known for the whole tick, so its nodes need not be read again. The surface of a
 * sphere or a capsule also turns about its centre or axis. */
static void take_in_collider(const cs_contact *contact, const cs_contact_point *found,
                             cs_contact_batch *batch, int l) {
    const cs_nodes *nodes = &contact->solver->nodes;
    const cs_body *body = &contact->bodies[cs_later_body(contact, found->slots)];
    const cs_vec3 normal = {found->normal[0], found->normal[1], found->normal[2]};
    cs_vec3 start = {0, 0, 0}, drift = cs_scale(cs_cross(body->spin, normal), -body->radius);
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        if (cs_is_kinematic(contact, found->slots[k])) {
            start = cs_add_scaled(start, cs_record_vector(nodes->origin[found->slots[k]]), found->weight[k]);
            drift = cs_add_scaled(drift, cs_record_vector(nodes->step[found->slots[k]]), found->weight[k]);
            batch->weight[k][l] = 0;
        }
    }
    batch->anchored_gap[l] += (float)cs_dot(start, normal);
    for (int axis = 0; axis < 3; axis++) {
        batch->drift[axis][l] = (float)cs_axis(drift, axis);
    }
}

/* 1/kg; 0 for a contact point that is too near a fixed node to be moved by the others. */
static float mobility_of(const cs_record *offsets, const cs_contact_point *found) {
    float mobility = 0, freest = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const float inverse_mass = offsets[found->slots[k]].w;
        mobility += found->weight[k] * found->weight[k] * inverse_mass;
        freest = inverse_mass > freest ? inverse_mass : freest;
    }
    return mobility > 0.01f * freest ? mobility : 0;
}

/* ---- Filling the batches ---- */

/* 1/m^2: the square of a feature's tilt is at most this times the sum of the squares of its nodes' heights.
 */
static float tilt_of_edge(const cs_contact *contact, const int slots[2]) {
    if (slots[0] == slots[1] || cs_is_kinematic(contact, slots[0])) {
        return 0;
    }
    const cs_quad edge = cs_start_between(&contact->paths, slots[0], slots[1]);
    const float squared = cs_quad_dot(edge, edge);
    return squared > 1e-12f ? 4 / squared : 0;
}

static float tilt_of_face(const cs_contact *contact, const int slots[3]) {
    const cs_quad first = cs_start_between(&contact->paths, slots[0], slots[1]),
                  second = cs_start_between(&contact->paths, slots[0], slots[2]);
    const cs_quad normal = cs_quad_cross(first, second);
    const float sides =
        cs_quad_dot(first, first) + cs_quad_dot(second, second) + cs_quad_dot(second - first, second - first);
    const float squared = cs_quad_dot(normal, normal);
    return squared > 1e-24f && !cs_is_kinematic(contact, slots[0]) ? sides / squared : 0;
}

static void set_rocking(const cs_contact *contact, const cs_contact_point *found, cs_contact_batch *batch,
                        int l) {
    const bool is_on_collider =
        cs_is_kinematic(contact, found->slots[0]) || cs_is_kinematic(contact, found->slots[3]);
    const float lag = 0.5f * (found->thickness + (is_on_collider ? contact->rolling_radius : 0)) *
                      (float)contact->solver->tick.substeps;
    const bool is_face = found->kind == CS_POINT_FACE;
    batch->is_face[l] = is_face;
    batch->rocking[0][l] = is_face ? 0 : lag * tilt_of_edge(contact, found->slots);
    batch->rocking[1][l] =
        lag * (is_face ? tilt_of_face(contact, found->slots + 1) : tilt_of_edge(contact, found->slots + 2));
}

/* A bounce reverses the step that this substep's forces have made, and on stiff cloth those would pay for it.
 * So a ball bounces off cloth only if it was already coming at some speed as the tick began. */
static bool arrives_at_speed(const cs_solver *solver, const cs_contact_point *found) {
    const float least_speed = 0.25f; /* m/s: that of a fall of 3 mm */
    const cs_quad normal = {found->normal[0], found->normal[1], found->normal[2]};
    float closing = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        closing -= found->weight[k] * cs_quad_dot(normal, cs_quad_of(&solver->nodes.step[found->slots[k]]));
    }
    return closing * solver->tick.over_h > least_speed;
}

static void fill_lane(const cs_contact *contact, const cs_contact_point *found, cs_contact_batch *batch,
                      int l) {
    const cs_solver *solver = contact->solver;
    const cached_impulse *last = find(contact->packer, key_of(found->slots, 1));
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        batch->weight[k][l] = found->weight[k];
    }
    for (int axis = 0; axis < 3; axis++) {
        batch->normal[axis][l] = found->normal[axis];
        batch->warm_start[axis][l] = last->warm_start[axis];
    }
    batch->anchored_gap[l] = found->anchored_gap;
    batch->most[l] = FLT_MAX;
    batch->mass[l] = 1 / mobility_of(solver->nodes.offset, found);
    const cs_body *first = &contact->bodies[cs_body_at(solver, found->slots[0])],
                  *second = &contact->bodies[cs_body_at(solver, found->slots[3])];
    set_material(contact, found, batch, l);
    if (batch->restitution[l] > 0 && second->kind == CS_BODY_CLOTH && !arrives_at_speed(solver, found)) {
        batch->restitution[l] = 0;
    }
    set_rocking(contact, found, batch, l);
    if (first->kind >= CS_BODY_SOLID || second->kind >= CS_BODY_SOLID) {
        take_in_collider(contact, found, batch, l);
    }
}

static void soften_lane(const cs_contact *contact, const cs_soft_contact *soft, cs_contact_batch *batch,
                        int l) {
    const cs_solver *solver = contact->solver;
    const cs_contact_point *point = &soft->point;
    const cs_quad normal = {point->normal[0], point->normal[1], point->normal[2]};
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        batch->anchored_gap[l] -=
            point->weight[k] * cs_quad_dot(normal, cs_quad_of(&solver->nodes.origin[point->slots[k]]));
    }
    for (int axis = 0; axis < 3; axis++) {
        batch->drift[axis][l] -= normal[axis] * soft->speed / solver->tick.over_h;
    }
    batch->most[l] = soft->most * solver->tick.verlet.h_squared;
    batch->friction[l] = soft->slides ? 0 : batch->friction[l];
}

/* Empty lanes repeat the first one's slots, to which they add zero. */
static void fill_batch(cs_contact *contact, cs_chunk *chunk, int turn) {
    (void)chunk;
    const int index = contact->packer->colouring.by_place.items[turn];
    const cs_contact_point *const *members = contact->packer->colouring.members[index];
    cs_contact_batch *batch = &contact->solver->contacts[index];
    for (int l = 0; l < CS_BATCH && members[l]; l++) {
        __builtin_prefetch(
            &contact->packer->table[key_of(members[l]->slots, 1) >> 32 & contact->packer->mask]);
    }
    memset(batch, 0, sizeof *batch);
    for (int l = 0; l < CS_BATCH; l++) {
        for (int k = 0; k < CS_CONTACT_NODES; k++) {
            batch->slots[k][l] = members[members[l] ? l : 0]->slots[k];
        }
        if (members[l]) {
            fill_lane(contact, members[l], batch, l);
        }
        if (members[l] && index >= contact->packer->exact_batches) {
            soften_lane(contact, (const cs_soft_contact *)members[l], batch, l);
        }
    }
}

static void enlist(cs_contact *contact, const cs_contact_point *found) {
    if (mobility_of(contact->solver->nodes.offset, found) > 0) {
        cs_colouring_enlist(&contact->packer->colouring, contact->solver, found);
    }
}

static bool choose_exact_lanes(cs_contact *contact) {
    cs_colouring *colouring = &contact->packer->colouring;
    for (int i = 0; i < CS_CHUNKS * CS_PAIR_KINDS; i++) {
        cs_chunk *chunk = &contact->chunks[i % CS_CHUNKS];
        for (int t = 0; t < chunk->points[i / CS_CHUNKS].count; t++) {
            enlist(contact, &chunk->points[i / CS_CHUNKS].items[t]);
        }
        chunk->points[i / CS_CHUNKS].count = 0;
    }
    return cs_pack_own_contacts(colouring, contact->solver) &&
           cs_pack_shared_contacts(colouring, contact->solver);
}

static bool choose_soft_lanes(cs_contact *contact) {
    cs_excuses *excuses = &contact->excuses;
    contact->packer->exact_batches = contact->solver->contact_batch_count;
    for (int i = 0; i < excuses->contacts.count; i++) {
        enlist(contact, &excuses->contacts.items[i].point);
    }
    excuses->contacts.count = 0;
    return cs_pack_shared_contacts(&contact->packer->colouring, contact->solver);
}

bool cs_response_prepare(cs_contact *contact) {
    cs_solver *solver = contact->solver;
    struct cs_packer *packer = contact->packer =
        contact->packer ? contact->packer : cs_new(contact->arena, struct cs_packer, 1);
    bool packed = packer && remember_impulses(contact) && cs_colouring_begin(&packer->colouring, solver) &&
                  choose_exact_lanes(contact) && choose_soft_lanes(contact);
    if (!packed || (solver->contact_batch_count > 0 &&
                    !cs_reserve(contact->arena, solver->contacts, solver->contact_batch_count))) {
        solver->contact_batch_count = 0;
        return false;
    }
    packed = cs_for_each_in_chunks(contact, solver->contact_batch_count, fill_batch, NULL);
    contact->cpu->passes->apply_warm_start(solver);
    return packed;
}
