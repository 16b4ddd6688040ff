#include "recovery/inside.h"

#include "base/sets.h"
#include "contact/queries.h"

typedef struct {
    const cs_kinematic_body *body;
    int exits; /* less the entries */
} winding;

static void count_hit(void *context, int facet, double along, int side) {
    (void)along;
    winding *w = context;
    w->exits += side * w->body->outward[facet - w->body->first_facet];
}

bool cs_is_inside(const cs_model *model, const cs_contact *contact, int collider, cs_vec3 point) {
    /* Spread over the sphere, and square to nothing that a modeller would draw. */
    static const cs_vec3 ways[] = {
        {0.2317, 0.1129, 0.9662},   {-0.1871, -0.0937, -0.9779}, {0.9413, 0.2971, -0.1603},
        {-0.9227, 0.3319, 0.1961},  {0.1543, -0.9587, 0.2389},   {-0.1237, 0.9431, -0.3087},
        {0.6173, -0.5281, -0.5831}, {-0.6521, -0.5689, 0.5011},  {0.5347, 0.6779, 0.5045}};
    const cs_kinematic_body *body = &model->kinematic_bodies[collider];
    const int winning_lead = body->openness == 0 ? 1 : body->openness < 0.02 ? 2 : 3;
    int lead = 0;
    for (int i = 0; i < CS_COUNT(ways) && -winning_lead < lead && lead < winning_lead; i++) {
        winding w = {body, 0};
        cs_cast_ray(contact, cs_body_of_collider(model, collider), point, ways[i], CS_FARTHEST, count_hit,
                    &w);
        lead += w.exits > 0 ? 1 : -1;
    }
    return lead > 0;
}

typedef struct {
    cs_arena *scratch;
    const cs_surface *surface;
    const cs_contact *contact;
    int collider;
    uint8_t *whereabouts;
    cs_indices wave; /* the nodes that wait for their test */
    cs_indices sunk;
} search;

enum { NODES_AT_ONCE = 4 };

static void add_to_wave(search *s, int node) {
    if (s->whereabouts[node] == CS_UNTESTED) {
        s->whereabouts[node] = CS_OUTSIDE;
        cs_append(s->scratch, s->wave, node);
    }
}

static void test_run(void *context, int run, int worker) {
    (void)worker;
    const search *s = context;
    for (int i = run * NODES_AT_ONCE; i < cs_min_int((run + 1) * NODES_AT_ONCE, s->wave.count); i++) {
        const int node = s->wave.items[i];
        if (cs_is_inside(s->surface->model, s->contact, s->collider, cs_position_of(s->surface, node))) {
            s->whereabouts[node] = CS_SUNK;
        }
    }
}

static void test_wave(search *s) {
    cs_pool_share(s->contact->cpu->pool, (s->wave.count + NODES_AT_ONCE - 1) / NODES_AT_ONCE, test_run, s);
    for (int i = 0; i < s->wave.count; i++) {
        if (s->whereabouts[s->wave.items[i]] == CS_SUNK) {
            cs_append(s->scratch, s->sunk, s->wave.items[i]);
        }
    }
    s->wave.count = 0;
}

cs_indices cs_find_sunk(cs_arena *scratch, const cs_surface *surface, const cs_contact *contact, int collider,
                        cs_indices suspects, uint8_t *whereabouts) {
    search s = {scratch, surface, contact, collider, whereabouts, {0}, {0}};
    for (int i = 0; i < suspects.count; i++) {
        add_to_wave(&s, suspects.items[i]);
    }
    for (int i = 0; s.wave.count > 0;) {
        for (test_wave(&s); i < s.sunk.count; i++) {
            CS_FOR_EACH_CORNER(corner, surface->fans, s.sunk.items[i]) {
                if (cs_takes_part(surface, corner / 3)) {
                    add_to_wave(&s, surface->corner_nodes[cs_next_corner(corner)]);
                    add_to_wave(&s, surface->corner_nodes[cs_previous_corner(corner)]);
                }
            }
        }
    }
    return s.sunk;
}

void cs_suspect_each_piece(cs_arena *scratch, const cs_surface *surface, const int *pieces, int collider,
                           cs_indices *suspects) {
    const uint8_t *relations = surface->model->kinematic_bodies[collider].relations;
    for (int n = 0; n < surface->vertex_count; n++) {
        if (pieces[n] == n && cs_is_live_node(surface, n) && relations[surface->cloth_of[n]] == CS_KEPT_OUT) {
            cs_append(scratch, *suspects, n);
        }
    }
}
