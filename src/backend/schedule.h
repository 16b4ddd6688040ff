/* The order of the passes, which every back end follows. */
#ifndef CS_BACKEND_SCHEDULE_H
#define CS_BACKEND_SCHEDULE_H

#include "backend/pass_names.h"
#include "backend/solver.h"

/* A back end may put passes off, and run them together, until the next meeting. */
typedef struct cs_runner cs_runner;
struct cs_runner {
    const cs_solver *solver;
    int substep;
    int inner_steps_left; /* passes are only for the bodies for which cs_is_stepping() */
    void (*on_nodes)(cs_runner *self, cs_pass_name pass);
    void (*on_elements)(cs_runner *self, cs_pass_name pass, unsigned kinds); /* a bit for each */
    void (*meet)(cs_runner *self);           /* all that went before is done, everywhere */
    void (*solve_contacts)(cs_runner *self); /* and the stitches; it meets as it needs to */
    void (*on_stage)(cs_runner *self, cs_pass_name pass, int stage); /* of the sticks; the caller meets */
};

/* Each may leave passes put off. */
void cs_schedule_forces(cs_runner *runner);
void cs_schedule_tick(cs_runner *runner);
void cs_schedule_rebase(cs_runner *runner);

#endif
