#include "checkpoint/cache.h"

#include "backend/layout.h"
#include "contact/saving.h"

/* Raise it with any change to what the functions below store, or to the structures that they store whole. A
 * cache in another layout, or from another solver_version, is passed over. */
enum { CACHE_LAYOUT = 7 };

_Static_assert(sizeof(cs_cloth_limits) + sizeof(cs_link) + sizeof(cs_tie) + sizeof(cs_way) +
                       sizeof(cs_nodes) + sizeof(cs_body_constants) + sizeof(cs_tick) +
                       sizeof(cs_contact_batch) + sizeof(cs_patch) + sizeof(cs_body) + sizeof(cs_cluster) +
                       sizeof(cs_neighbour) + sizeof(cs_pinch) + sizeof(cs_energy_watch) +
                       sizeof(cs_stitch_state) + sizeof(cs_hinge_state) ==
                   5576,
               "a structure in the cache has changed: raise CACHE_LAYOUT, and then correct this sum");

static void archive_substep(cs_archive *a, cs_arena *arena, cs_clock *clock) {
    cs_archive_value(a, clock->substeps);
    cs_archive_value(a, clock->ticks);
    cs_archive_value(a, clock->h);
    cs_archive_value(a, clock->needs_plan);
    cs_archive_value(a, clock->needs_tuning);
    cs_archive_array(a, arena, clock->limits);
    cs_archive_within(a, clock->ticks, 1, clock->substeps + (int64_t)1);
}

static void archive_surface(cs_archive *a, cs_surface *s) {
    cs_archive_array(a, s->arena, s->slot_of);
    cs_archive_array(a, s->arena, s->node_at);
    cs_archive_array(a, s->arena, s->corner_mass);
    cs_archive_array(a, s->arena, s->link_at);
    cs_archive_array(a, s->arena, s->first_tie);
    cs_archive_list(a, s->arena, s->links);
    cs_archive_list(a, s->arena, s->ties);
    for (int n = 0; !a->out && n < s->vertex_count; n++) {
        s->mass[n] = cs_is_node(s, n) ? cs_surface_weigh(s, n) : 0;
    }
}

/* Once the solver has been read too. */
static void check_surface(cs_archive *a, const cs_surface *s) {
    const int slots = s->solver->block_count * CS_BATCH;
    cs_archive_cites(a, s->slot_of, s->vertex_count, 0, slots);
    cs_archive_cites(a, s->node_at, slots, 0, cs_max_int(s->vertex_count, 1));
    cs_archive_cites(a, s->link_at, s->link_at ? 3 * s->triangle_count : 0, -1, s->links.count);
    cs_archive_cites(a, s->first_tie, s->first_tie ? s->input_count : 0, -1, s->ties.count);
    for (int i = 0; !a->failed && i < s->links.count; i++) {
        cs_archive_indices(a, s->links.items[i].nodes, 2, 1, -1, s->vertex_count);
    }
}

static void archive_queues(cs_archive *a, cs_arena *arena, cs_tethers *tethers, cs_fire *fire) {
    cs_archive_array(a, arena, tethers->ways);
    cs_archive_list(a, arena, tethers->changed);
    cs_archive_value(a, tethers->next_update);
    cs_archive_value(a, fire->due.count);
    cs_archive_array(a, arena, fire->due.entries);
    cs_archive_holds(a, fire->due.entries, fire->due.count);
}

static void archive_cache(cs_archive *a, void *context) {
    cs_state *state = context;
    archive_substep(a, state->surface.arena, &state->clock);
    archive_surface(a, &state->surface);
    archive_queues(a, state->surface.arena, &state->tethers, &state->fire);
    cs_archive_array(a, state->surface.arena, state->sewing.stitches);
    cs_archive_array(a, state->surface.arena, state->sewing.is_on_chord);
    cs_archive_holds(a, state->sewing.is_on_chord, state->surface.model->seams.chords.count);
    cs_archive_array(a, state->surface.arena, state->sewing.hinges);
    cs_archive_holds(a, state->sewing.hinges, state->surface.model->seams.hinges.count);
    cs_archive_list(a, state->surface.arena, state->welds.members);
    cs_archive_indices(a, state->welds.members.items, state->welds.members.count, 1, 0,
                       state->surface.vertex_count);
    cs_archive_value(a, state->energy);
    cs_archive_value(a, state->solver.goals_are_stale);
    cs_solver_archive(&state->solver, a);
    if (!a->failed) {
        check_surface(a, &state->surface);
        cs_contact_archive(&state->contact, a);
    }
}

bool cs_store_cache(cs_store *store, cs_state *state) {
    int layout = CACHE_LAYOUT;
    return cs_store_value(store, "cache.layout", layout) && layout == CACHE_LAYOUT &&
           cs_store_archive(store, "cache.memory", archive_cache, state);
}
