#include "contact/pipeline.h"

#include "base/environment.h"
#include "contact/ball_grid.h"
#include "contact/broad_phase.h"
#include "contact/ccd.h"
#include "contact/impact_zones.h"
#include "contact/narrow_phase.h"
#include "contact/paths.h"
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

bool cs_contact_prevent_crossing(cs_contact *contact, cs_timing *timing) {
    double mark = cs_milliseconds();
    if (contact->bvh.count == 0 || !cs_contact_take_paths(contact)) {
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
