#include "contact/pipeline.h"

#include "base/environment.h"
#include "contact/ball_grid.h"
#include "contact/broad_phase.h"
#include "contact/ccd.h"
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
    if (contact->has_current_pairs) {
        return true;
    }
    for (int i = 0; i < contact->cloth_clusters; i++) {
        const cs_neighbours neighbours = contact->clusters.items[i].neighbours;
        for (int n = 0; n < neighbours.count; n++) {
            neighbours.items[n].spent +=
                neighbours.items[n].spread; /* before the search forgets the last tick */
        }
    }
    return cs_broad_phase(contact);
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

/* False if some node has gone so far that the run is about to fail. Everything would then be near everything.
 */
static bool take_paths(cs_contact *contact) {
    const float longest_travel = 1e5f; /* m */
    const cs_solver *solver = contact->solver;
    const cs_nodes *nodes = &solver->nodes;
    cs_quad squares = {0};
    cs_solver_read(solver);
    for (int first = 0; first < solver->block_count * CS_BATCH; first += CS_BATCH) {
        for (int slot = first,
                 end = solver->bodies[cs_body_at(solver, first)].is_kinematic ? first : first + CS_BATCH;
             slot < end; slot++) {
            const cs_quad travel = cs_quad_of(&nodes->offset[slot]) - cs_quad_of(&nodes->origin[slot]);
            cs_quad_store(&nodes->travel[slot], travel);
            squares += travel * travel;
        }
    }
    contact->paths = (cs_paths){nodes->anchor, nodes->origin, nodes->travel, 1, nodes->rest};
    return squares[0] + squares[1] + squares[2] <
           longest_travel * longest_travel * (float)(solver->block_count * CS_BATCH);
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
