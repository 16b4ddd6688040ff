#include "contact/pipeline.h"

#include "base/environment.h"
#include "contact/ball_grid.h"
#include "contact/broad_phase.h"
#include "contact/ccd.h"
#include "contact/chunks.h"
#include "contact/impact_zones.h"
#include "contact/narrow_phase.h"
#include "contact/response.h"
#include "contact/rides.h"

static bool is_idle(const cs_contact *contact) {
    return contact->bvh.count == 0 && contact->balls.count == 0 && contact->solver->stitch_count == 0 &&
           !contact->packer;
}

/* The last tick's broad phase serves this one too, unless the cloth has parted or been sewn since. */
bool cs_contact_update_pairs(cs_contact *contact) {
    cs_contact_expect_paths(contact);
    return contact->has_current_pairs || cs_broad_phase(contact);
}

bool cs_contact_detect(cs_contact *contact, cs_timing *timing) {
    if (is_idle(contact)) {
        return true;
    }
    double mark = cs_milliseconds();
    if (contact->bvh.count + contact->balls.count > 0) {
        cs_solver_read(contact->solver);
    }
    bool done =
        cs_contact_update_pairs(contact) && (contact->balls.count == 0 || cs_ball_grid_update(contact));
    cs_charge(&timing->search_ms, &mark);
    done = done && cs_narrow_phase(contact) && cs_ball_grid_find_contacts(contact);
    cs_charge(&timing->proximity_ms, &mark);
    done = done && cs_response_prepare(contact);
    cs_charge(&timing->response_ms, &mark);
    return done;
}

static void take_travel(cs_contact *contact, cs_chunk *chunk, int first) {
    const float longest_travel = 1e6f; /* m */
    const cs_nodes *nodes = &contact->solver->nodes;
    const cs_record *offsets = nodes->offset + first, *origins = nodes->origin + first;
    cs_record *travels = nodes->travel + first;
    cs_quad squares = {0};
#pragma GCC unroll 16
    for (int l = 0; l < CS_BATCH; l++) {
        const cs_quad travel = cs_quad_of(&offsets[l]) - cs_quad_of(&origins[l]);
        cs_quad_store(&travels[l], travel);
        squares += travel * travel;
    }
    chunk->has_runaway |= !(squares[0] + squares[1] + squares[2] < longest_travel * longest_travel);
}

/* False if some node has gone so far that the run is about to fail. Everything would then be near everything.
 */
static bool take_paths(cs_contact *contact) {
    const cs_nodes *nodes = &contact->solver->nodes;
    cs_solver_read(contact->solver);
    cs_for_each_free_block(contact, take_travel);
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
    bool has_runaway = false;
    for (cs_chunk *chunk = contact->chunks; chunk < contact->chunks + CS_CHUNKS; chunk++) {
        has_runaway |= chunk->has_runaway;
        chunk->has_runaway = false;
    }
    return !has_runaway;
}

bool cs_contact_prevent_crossing(cs_contact *contact, cs_timing *timing) {
    double mark = cs_milliseconds();
    if (contact->bvh.count == 0 || !take_paths(contact)) {
        return true;
    }
    contact->has_ticked = true;
    bool done, has_impacts;
    do {
        done = cs_broad_phase(contact);
        cs_charge(&timing->search_ms, &mark);
        done = done && cs_ccd(contact);
        cs_find_strayed_riders(contact);
        has_impacts = done && cs_resolve_impacts(contact);
        cs_charge(&timing->certificate_ms, &mark);
    } while (has_impacts && !contact->arena->failed);
    cs_impacts_finish(contact);
    return !contact->arena->failed;
}
