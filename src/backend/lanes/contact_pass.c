/* One pass over the tick's contacts, in their order. No two in a batch share a node that can move. */
#include "backend/lanes/contacts.h"
#include "backend/lanes/path.h"

CS_KERNEL void add_record(cs_record *sum, const cs_record *added) {
    typedef float whole_record __attribute__((vector_size(sizeof(cs_record)), may_alias));
    *(whole_record *)sum += *(const whole_record *)added;
}

/* Most contacts are only near, and a colour mixes them with those that press. So only those `lanes` are
 * scattered. A node that cannot move is left alone, since other threads may be reading it. */
CS_KERNEL void deal_impulses(const cs_nodes *nodes, const cs_tick *tick, const cs_contact_batch *batch,
                             int substep, const contact_work *work, unsigned lanes) {
    const bool hands_on = hands_on_warm_starts(tick, substep);
    _Alignas(sizeof(cs_row)) cs_record changes[CS_CONTACT_NODES][CS_BATCH],
        forces[CS_CONTACT_NODES][CS_BATCH];
    uint64_t due = 0; /* a bit for each node and lane */
    UNROLLED for (int k = 0; k < CS_CONTACT_NODES; k++) {
        unsigned movable = 0;
        FOR_EACH_PART(at) {
            const contact_work *own = &work[at / CS_LANES];
            movable |= lane_mask_bits(lane_positive(own->inverse_mass.at[k])) << at;
            write_run(changes[k], at, change_of_step(batch, at, k, own));
            store_run(forces[k], at, warm_start_force(tick->over_h, batch, at, k, own->impulses.warm_start),
                      lane_of(0.0f));
        }
        due |= (uint64_t)(lanes & movable) << k * CS_BATCH;
    }
    for (; due; due &= due - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(due), k = bit / CS_BATCH, l = bit % CS_BATCH;
        const int slot = batch->slots[k][l], place = cs_run_position((int)l);
        add_record(&nodes->step[slot], &changes[k][place]);
        if (hands_on) {
            add_record(&nodes->force[slot], &forces[k][place]);
        }
    }
}

/* Which lanes press cannot be predicted, so the processor does not run ahead to the next batch by itself. */
CS_KERNEL void fetch_batch(const cs_contact_batch *batch) {
    _Pragma("GCC unroll 32") for (size_t i = 0; i < sizeof *batch / sizeof(cs_row); i++) {
        __builtin_prefetch((const cs_row *)batch + i);
    }
}

/* The batches at these places of a list, or with no list those that have these numbers. */
static void solve_batches(const cs_solver *solver, const int *list, int first, int end, int substep) {
    const cs_nodes nodes = solver->nodes;
    const cs_tick tick = solver->tick;
    for (int i = first; i < end; i++) {
        const int index = list ? list[i] : i;
        cs_contact_batch *batch = &solver->contacts[index];
        contact_work work[CS_BATCH / CS_LANES];
        cs_contact_tally *tally = solver->tallies.contacts ? &solver->tallies.contacts[index] : NULL;
        unsigned pressing = 0;
        for (int at = 0; tally && at < CS_BATCH; at += CS_LANES) {
            tally_warm_start(tally, batch, at);
        }
        FOR_EACH_PART(at) {
            pressing |=
                lane_mask_bits(respond(&nodes, batch, at, substep, tick.response, &work[at / CS_LANES]))
                << at;
        }
        for (int at = 0; tally && at < CS_BATCH; at += CS_LANES) {
            tally_response(tally, at, &work[at / CS_LANES]);
        }
        if (i + 2 < end) {
            fetch_batch(&solver->contacts[list ? list[i + 2] : i + 2]);
        }
        if (pressing) {
            deal_impulses(&nodes, &tick, batch, substep, work, pressing);
        }
    }
}

void ON_PATH(solve_own_contacts)(cs_task task) {
    const int first = task.patch->first_own_batch;
    solve_batches(task.solver, task.solver->own_batches, first, first + task.patch->own_batch_count,
                  task.substep);
}

void ON_PATH(solve_shared_contacts)(const cs_solver *solver, int substep) {
    solve_batches(solver, NULL, solver->first_shared_batch, solver->contact_batch_count, substep);
}

unsigned ON_PATH(find_loaded)(const cs_contact_batch *batch) {
    unsigned lanes = 0;
    FOR_EACH_PART(at) {
        lanes |= lane_mask_bits(lane_positive(sum_of_sizes(load_rows((const float *)batch->warm_start, at))))
                 << at;
    }
    return lanes;
}

void ON_PATH(apply_warm_start)(const cs_solver *solver) {
    const cs_nodes nodes = solver->nodes;
    for (const cs_contact_batch *batch = solver->contacts;
         batch < solver->contacts + solver->contact_batch_count; batch++) {
        for (int k = 0, count = ON_PATH(find_loaded)(batch) ? CS_CONTACT_NODES : 0; k < count; k++) {
            FOR_EACH_PART(at) {
                add_warm_start_force(&nodes, solver->tick.over_h, batch, at, k,
                                     load_rows((const float *)batch->warm_start, at));
            }
        }
    }
}
