#include "recovery/overload.h"

#include "recovery/strength.h"

/* Impulses on one node, in kg m. */
typedef struct {
    cs_quad net;
    float gross;   /* the sum of their sizes */
    float of_body; /* the same, for those of an animated body */
    int body;
} load;

/* Few nodes have any, so they are not kept by slot. */
typedef struct {
    cs_arena *scratch;
    int *index_of; /* by slot: in `loads`, plus 1 */
    CS_LIST(load) loads;
    cs_indices loaded; /* the slots on which an animated body bears */
} ledger;

/* NULL when out of memory. */
static load *load_on(ledger *all, int slot) {
    if (all->index_of[slot] == 0) {
        cs_append(all->scratch, all->loads, (load){.body = 0});
        all->index_of[slot] = all->loads.count;
    }
    return all->scratch->failed ? NULL : &all->loads.items[all->index_of[slot] - 1];
}

/* A warm start builds up over many substeps, so it shows a lasting load, and not a blow. */
static void add_load(ledger *all, const cs_contact *contact, const cs_contact_batch *batch, int l) {
    const int slots[] = {batch->slots[0][l], batch->slots[1][l], batch->slots[2][l], batch->slots[3][l]};
    const int body = cs_later_body(contact, slots);
    const bool is_of_body = contact->bodies[body].deforms && cs_is_with_solid(contact, slots);
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const cs_quad impulse =
            (cs_quad){batch->warm_start[0][l], batch->warm_start[1][l], batch->warm_start[2][l]} *
            batch->weight[k][l];
        const float size = cs_quad_length(impulse);
        load *on = size > 0 ? load_on(all, slots[k]) : NULL;
        if (!on) {
            continue;
        }
        on->net += impulse;
        on->gross += size;
        if (is_of_body) {
            if (on->body == 0) {
                cs_append(all->scratch, all->loaded, slots[k]);
            }
            on->of_body += size;
            on->body = body;
        }
    }
}

static bool is_overstretched(const cs_surface *surface, int node) {
    const double most_stretch = 1.15;
    bool found = false;
    CS_FOR_EACH_CORNER(corner, surface->fans, node) {
        const int next = cs_next_corner(corner), previous = cs_previous_corner(corner);
        for (int k = 0; k < 2 && cs_takes_part(surface, corner / 3); k++) {
            const double rest = surface->edge_length[k ? previous : next];
            found |=
                rest > 0 && cs_distance(cs_position_of(surface, node),
                                        cs_position_of(surface, surface->corner_nodes[k ? next : previous])) >
                                most_stretch * rest;
        }
    }
    return found;
}

cs_overloads cs_find_overloads(cs_arena *scratch, const cs_surface *surface, const cs_contact *contact) {
    const cs_solver *solver = contact->solver;
    ledger all = {scratch, cs_new(scratch, int, solver->block_count *CS_BATCH), {0}, {0}};
    cs_overloads found = {0};
    for (int b = 0; !scratch->failed && b < solver->contact_batch_count; b++) {
        for (unsigned lanes = contact->cpu->passes->find_loaded(&solver->contacts[b]); lanes;
             lanes &= lanes - 1) {
            add_load(&all, contact, &solver->contacts[b], __builtin_ctz(lanes));
        }
    }
    for (int i = 0; !scratch->failed && i < all.loaded.count; i++) {
        const int slot = all.loaded.items[i], node = surface->node_at[slot];
        const load on = *load_on(&all, slot);
        const double hard = 0.5 * cs_pinch_strength(surface, node) * solver->tick.verlet.h_squared;
        const double opposed = (on.gross - cs_quad_length(on.net)) / 2;
        const bool is_loose = contact->excuses.are_in_use && cs_is_loose(contact, slot, on.body);
        if (is_loose ? on.of_body > 0.2 * hard
                     : on.of_body > hard && (opposed > hard || is_overstretched(surface, node))) {
            cs_append(scratch, found, (cs_overload){slot, on.body});
        }
    }
    return found;
}
