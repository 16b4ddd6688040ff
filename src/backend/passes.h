/* The work that a thread does on one patch. lanes/ is compiled once for each SIMD width, to one such table.
 */
#ifndef CS_BACKEND_PASSES_H
#define CS_BACKEND_PASSES_H

#include "backend/boxes.h"
#include "backend/pass_names.h"

typedef struct {
    const cs_solver *solver;
    cs_patch *patch;
    const cs_body_constants *body; /* the patch's */
    int stage;
    int substep; /* within the tick */
    int inner_steps_left;
} cs_task;

typedef void cs_pass(cs_task task);

typedef struct {
    cs_pass *on_patch[CS_PASS_COUNT];
    /* On the contacts, by one thread. */
    void (*solve_shared_contacts)(const cs_solver *solver, int substep);
    void (*apply_warm_start)(
        const cs_solver *solver); /* gives a tick's first substep the warm-start impulses as forces */
    unsigned (*find_loaded)(const cs_contact_batch *batch); /* a bit for each lane that carries any */

    const cs_box_passes *boxes;
    cs_pair_pass
        *screen; /* picks out those within the skin or on their way there, and caps their thickness */
    cs_pair_pass *linearise; /* picks out those that may touch, and finds their planes */
    cs_pair_pass *ccd;       /* picks out those that may meet, and finds their planes */
} cs_passes;

/* By a name from cs_simd_path(), or NULL or "auto" for the widest. */
cs_status cs_passes_find(const char *name, const cs_passes **out, cs_error *error);

#endif
