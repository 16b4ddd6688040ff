#include "recovery/soft_contacts.h"

#include "contact/bvh.h"
#include "contact/pinches.h"
#include "recovery/loose.h"
#include "recovery/strength.h"

typedef struct {
    int facet;
    cs_nearest foot;
    cs_vec3 normal;
    double gap; /* m */
} touch;

/* m a substep: of a node, as the facet's point sees it. */
static cs_vec3 relative_step(const cs_contact *contact, int slot, touch t) {
    const cs_record *steps = contact->solver->nodes.step;
    cs_vec3 step = cs_record_vector(steps[slot]);
    for (int k = 0; k < 3; k++) {
        step = cs_add_scaled(step, cs_record_vector(steps[contact->facets.items[t.facet].slots[k]]),
                             t.foot.weight[k + 1]);
    }
    return step;
}

/* m/s, on top of the response's own recovery. Cloth gathers speed gently, since a jerk cracks it like a whip,
 * and slows as it arrives. */
static double speed_for(const cs_contact *contact, int slot, touch t) {
    const double slowest = 0.03, fastest = 0.4, own = 0.1; /* m/s */
    const double seconds = 0.15, acceleration = 8;         /* s, m/s^2 */
    const cs_tick *tick = &contact->solver->tick;
    const double parting = cs_max(cs_dot(relative_step(contact, slot, t), t.normal) * tick->over_h, 0);
    const double wanted = cs_min(cs_clamp(-t.gap / seconds, 0, fastest),
                                 parting + acceleration * tick->substeps / tick->over_h);
    return t.gap < 0 ? cs_max(wanted - own, slowest) : 0;
}

static void add_contact(cs_contact *contact, int slot, touch t, double most, double speed, bool slides) {
    const int *corners = contact->facets.items[t.facet].slots;
    const double *w = t.foot.weight;
    cs_append(contact->arena, contact->excuses.contacts,
              (cs_soft_contact){{.slots = {slot, corners[0], corners[1], corners[2]},
                                 .weight = {(float)w[0], (float)w[1], (float)w[2], (float)w[3]},
                                 .normal = {(float)t.normal.x, (float)t.normal.y, (float)t.normal.z},
                                 .anchored_gap = (float)t.gap,
                                 .kind = CS_POINT_FACE},
                                (float)most,
                                (float)speed,
                                slides});
}

/* A gripper's flypaper holds a pinched node where it is. */
static bool can_move(const cs_surface *surface, const cs_contact *contact, int node) {
    return cs_is_live_node(surface, node) && !surface->condition[node].is_fixed &&
           !cs_is_pinched(contact, surface->slot_of[node]);
}

/* ---- Out of solids ---- */

static void follow_way_out(const cs_surface *surface, cs_contact *contact, cs_way_out way) {
    const double lift = 0.002; /* m: the depth that a triangle with no sunken node is taken to have */
    const int body = cs_body_of_facet(contact, way.facet);
    const cs_kinematic_body *solid =
        &surface->model->kinematic_bodies[cs_collider_of_body(surface->model, body)];
    touch t = {way.facet, cs_nearest_on_facet(contact, way.facet, cs_position_of(surface, way.node)),
               way.lean, -lift};
    if (way.is_sunk) {
        const cs_vec3 normal = cs_outward_normal(contact, solid, way.facet);
        t.normal = cs_normalize(cs_add_scaled(normal, way.lean, 0.9));
        t.gap = cs_dot(t.foot.apart, normal) - cs_loose_clearance(surface, contact, way.node, body);
    }
    add_contact(contact, surface->slot_of[way.node], t, way.most,
                way.has_room ? speed_for(contact, surface->slot_of[way.node], t) : 0, way.has_room);
}

/* ---- Off solids ---- */

typedef struct {
    const cs_contact *contact;
    const cs_kinematic_body *solid;
    int body;
    double clearance;
    touch held[2]; /* the nearest, and the nearest that faces another way; `facet` is -1 for none */
} hold_search;

static bool is_poking(const hold_search *s, const int slots[3]) {
    return cs_is_loose(s->contact, slots[0], s->body) && cs_is_loose(s->contact, slots[1], s->body) &&
           cs_is_loose(s->contact, slots[2], s->body);
}

static void keep_if_nearer(hold_search *s, touch t) {
    const double alike = 0.7; /* a cosine */
    const bool is_like_first = s->held[0].facet >= 0 && cs_dot(t.normal, s->held[0].normal) > alike;
    if (t.gap < s->held[0].gap) {
        s->held[1] = is_like_first ? s->held[1] : s->held[0];
        s->held[0] = t;
    } else if (!is_like_first && t.gap < s->held[1].gap) {
        s->held[1] = t;
    }
}

static double try_hold(void *context, int facet, cs_nearest foot) {
    hold_search *s = context;
    const touch t = {facet, foot, cs_normalize(foot.apart), cs_length(foot.apart) - s->clearance};
    if (t.gap < s->held[1].gap && !is_poking(s, s->contact->facets.items[facet].slots) &&
        cs_dot(cs_outward_normal(s->contact, s->solid, facet), t.normal) > 0.1) {
        keep_if_nearer(s, t);
    }
    return s->held[1].gap + s->clearance;
}

static bool may_touch(const cs_contact *contact, int slot, touch t) {
    const cs_vec3 step = relative_step(contact, slot, t);
    const double travel =
        contact->solver->tick.substeps * (CS_PATH_DOUBT * cs_length(step) - cs_dot(step, t.normal));
    return t.gap < cs_max(travel, 0) + 2 * CS_CONTACT_MARGIN;
}

typedef struct {
    const cs_contact *contact;
    int body;
    cs_quad travel;
    float most;
} approach;

static void note_approach(void *context, int index) {
    approach *a = context;
    const cs_cluster *cluster = &a->contact->clusters.items[index];
    const float most =
        cs_quad_length(cs_quad_max(a->travel - cluster->travel.low, cluster->travel.high - a->travel));
    a->most = cluster->body == a->body && most > a->most ? most : a->most;
}

/* m: the furthest that the node can travel in this tick, as the facets round it see it. */
static double most_approach(const cs_contact *contact, int body, int slot, double clearance) {
    const cs_nodes *nodes = &contact->solver->nodes;
    const cs_quad start = cs_quad_of(&nodes->anchor[slot]) + cs_quad_of(&nodes->offset[slot]);
    approach a = {contact, body, cs_quad_of(&nodes->step[slot]) * (float)contact->solver->tick.substeps, 0};
    const cs_bounds path = cs_bounds_grown(cs_bounds_between(start, start + a.travel), (float)clearance);
    cs_bvh_query(contact, &path, contact->facts[body].first_cluster, note_approach, &a);
    return (1 + CS_PATH_DOUBT) * a.most;
}

/* Loose nodes, and the facets that hold each off one solid. */
typedef struct {
    const cs_surface *surface;
    const cs_contact *contact;
    int collider;
    cs_indices nodes;
    hold_search *searches;
} holding;

enum { NODES_AT_ONCE = 8 };

static void find_holds(void *context, int run, int worker) {
    (void)worker;
    const holding *h = context;
    const int body = cs_body_of_collider(h->surface->model, h->collider);
    const touch none = {.facet = -1, .gap = INFINITY};
    for (int i = run * NODES_AT_ONCE; i < cs_min_int((run + 1) * NODES_AT_ONCE, h->nodes.count); i++) {
        const int node = h->nodes.items[i];
        hold_search s = {h->contact,
                         &h->surface->model->kinematic_bodies[h->collider],
                         body,
                         cs_loose_clearance(h->surface, h->contact, node, body),
                         {none, none}};
        if (can_move(h->surface, h->contact, node)) {
            cs_find_near(h->contact, body, cs_position_of(h->surface, node),
                         CS_ROOM * s.clearance +
                             most_approach(h->contact, body, h->surface->slot_of[node], s.clearance),
                         try_hold, &s);
        }
        h->searches[i] = s;
    }
}

/* A node that is in one part of the body and up against another is pinched, like one that is between two. */
static void hold_off(const cs_surface *surface, cs_contact *contact, int node, const hold_search *s,
                     bool is_sunk) {
    const int slot = surface->slot_of[node];
    const bool is_pinched =
        is_sunk || (s->held[1].facet >= 0 && cs_dot(s->held[0].normal, s->held[1].normal) < -0.3);
    for (int i = 0; i < 2 && s->held[i].facet >= 0; i++) {
        if (may_touch(contact, slot, s->held[i])) {
            add_contact(contact, slot, s->held[i],
                        cs_soft_strength(surface, node, s->solid, s->held[i].facet, is_pinched), 0, false);
        }
    }
}

static void hold_all_off(cs_arena *scratch, const cs_surface *surface, cs_contact *contact, int collider,
                         const bool *is_sunk) {
    holding h = {surface, contact, collider,
                 cs_loose_nodes(scratch, surface, contact->excuses.marks, collider), NULL};
    if (!(h.searches = cs_new(scratch, hold_search, h.nodes.count))) {
        return;
    }
    cs_pool_share(contact->cpu->pool, (h.nodes.count + NODES_AT_ONCE - 1) / NODES_AT_ONCE, find_holds, &h);
    for (int i = 0; i < h.nodes.count; i++) {
        hold_off(surface, contact, h.nodes.items[i], &h.searches[i], is_sunk[h.nodes.items[i]]);
    }
}

/* ---- Through cloth ---- */

static void follow_passage(const cs_surface *surface, cs_contact *contact, cs_passage passage) {
    touch t = {passage.facet,
               cs_nearest_on_facet(contact, passage.facet, cs_position_of(surface, passage.node)),
               cs_scale(cs_facet_normal(contact, passage.facet), passage.side), 0};
    t.gap = cs_dot(t.foot.apart, t.normal) -
            cs_loose_clearance(surface, contact, passage.node, cs_body_of_facet(contact, passage.facet));
    if (passage.side == 0) {
        t.normal = passage.way;
        t.gap = -0.001;
    }
    add_contact(contact, surface->slot_of[passage.node], t, cs_pinch_strength(surface, passage.node),
                speed_for(contact, surface->slot_of[passage.node], t), true);
}

void cs_make_soft_contacts(const cs_recovery *recovery, const cs_surface *surface, cs_contact *contact) {
    const cs_model *model = surface->model;
    for (int i = 0; i < recovery->passages.count; i++) {
        const cs_passage passage = recovery->passages.items[i];
        if (cs_is_live_node(surface, passage.node) && cs_takes_part(surface, passage.facet)) {
            follow_passage(surface, contact, passage);
        }
    }
    cs_arena scratch = {0};
    bool *is_sunk = cs_new(&scratch, bool, surface->vertex_count);
    for (int i = 0; is_sunk && i < recovery->ways_out.count; i++) {
        const cs_way_out way = recovery->ways_out.items[i];
        is_sunk[way.node] |= way.is_sunk;
        if (can_move(surface, contact, way.node)) {
            follow_way_out(surface, contact, way);
        }
    }
    for (int c = 0; is_sunk && c < model->def->colliders.count; c++) {
        if (model->kinematic_bodies[c].is_solid) {
            hold_all_off(&scratch, surface, contact, c, is_sunk);
        }
    }
    surface->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
}
