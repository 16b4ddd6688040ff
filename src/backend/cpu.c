#define _GNU_SOURCE /* qsort_r() */
#include "backend/cpu.h"

#include "backend/schedule.h"
#include "backend/stick_plan.h"
#include "backend/stitch.h"

#include <stdlib.h>

#include <string.h>

enum { LONGEST_QUEUE = 8 };

/* A worker keeps the same patches all the time, and so keeps them in its cache. It queues passes until it has
 * to wait for the others, and then takes each patch through the whole queue while that patch is at hand. */
typedef struct {
    cs_runner runner;
    const cs_cpu *cpu;
    int index;
    int inner_steps[CS_STAGES][CS_ELEMENT_KINDS]; /* the most that any cloth with such elements takes */
    bool shares_stiff_cloth; /* some cloth's inner steps are split between workers, who must wait within them
                              */
    int queued;
    struct {
        cs_pass *pass;
        int stage, substep, inner_steps_left;
    } queue[LONGEST_QUEUE];
} worker;

static void flush(worker *self) {
    const cs_solver *solver = self->cpu->solver;
    const int shares = cs_pool_size(self->cpu->pool), workers = cs_pool_at_work(self->cpu->pool);
    const int end = self->cpu->first_patch[(self->index + 1) * shares / workers];
    for (int p = self->cpu->first_patch[self->index * shares / workers]; p < end; p++) {
        cs_patch *patch = &solver->patches[self->cpu->order[p]];
        const cs_body_constants *body = &solver->bodies[patch->body];
        for (int i = 0; i < self->queued && !body->is_kinematic; i++) {
            if (cs_is_stepping(body, self->queue[i].inner_steps_left)) {
                self->queue[i].pass((cs_task){solver, patch, body, self->queue[i].stage,
                                              self->queue[i].substep, self->queue[i].inner_steps_left});
            }
        }
    }
    self->queued = 0;
}

static void queue_stage(worker *self, cs_pass_name pass, int stage) {
    if (self->queued == LONGEST_QUEUE) {
        flush(self);
    }
    self->queue[self->queued].pass = self->cpu->passes->on_patch[pass];
    self->queue[self->queued].stage = stage;
    self->queue[self->queued].inner_steps_left = self->runner.inner_steps_left;
    self->queue[self->queued++].substep = self->runner.substep;
}

static void meet(cs_runner *runner) {
    worker *self = (worker *)runner;
    flush(self);
    cs_pool_barrier(self->cpu->pool);
}

static void on_own_patches(cs_runner *runner, cs_pass_name pass) {
    queue_stage((worker *)runner, pass, 0);
}

static void on_one_stage(cs_runner *runner, cs_pass_name pass, int stage) {
    queue_stage((worker *)runner, pass, stage);
}

static bool stage_has(const worker *self, int stage, int kind) {
    const int left = self->runner.inner_steps_left;
    return left == 0 || stage == 0 ? self->runner.solver->stage_has[stage][kind]
                                   : left < self->inner_steps[stage][kind];
}

static void finish_stage(worker *self) {
    if (self->runner.inner_steps_left == 0 || self->shares_stiff_cloth) {
        meet(&self->runner);
    } else {
        flush(self);
    }
}

/* It waits only round the stages that have any such elements. */
static void on_all_stages(cs_runner *runner, cs_pass_name pass, unsigned kinds) {
    worker *self = (worker *)runner;
    bool crossed_borders = false;
    for (int stage = 0; stage < CS_STAGES; stage++) {
        bool has_work = false;
        for (int kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
            has_work = has_work || (kinds >> kind & 1 && stage_has(self, stage, kind));
        }
        if (has_work && stage > 0) {
            finish_stage(self);
            crossed_borders = true;
        }
        if (has_work) {
            queue_stage(self, pass, stage);
        }
    }
    if (crossed_borders) {
        finish_stage(self);
    }
}

/* The seams' stage has nothing in inner steps: see script/seam_hinges.c. */
static void survey_inner_steps(worker *self) {
    const cs_cpu *cpu = self->cpu;
    const cs_solver *solver = cpu->solver;
    for (int p = 0; p < solver->patch_count; p++) {
        const cs_patch *patch = &solver->patches[cpu->order[p]];
        const int count = solver->bodies[patch->body].inner.count;
        for (int i = 0; count > 0 && i < CS_SEAM_STAGE * CS_ELEMENT_KINDS; i++) {
            const int stage = i / CS_ELEMENT_KINDS, kind = i % CS_ELEMENT_KINDS;
            if (patch->groups[kind][stage].batch_count > 0) {
                self->inner_steps[stage][kind] = cs_max_int(self->inner_steps[stage][kind], count);
            }
        }
        for (int w = 1; count > 0 && p > 0 && w < cs_pool_size(cpu->pool); w++) {
            self->shares_stiff_cloth |=
                cpu->first_patch[w] == p && solver->patches[cpu->order[p - 1]].body == patch->body;
        }
    }
}

static void sew(const cs_solver *solver, int substep, bool is_after_contacts) {
    for (int i = 0; i < solver->stitch_count; i++) {
        sew_stitch(&solver->nodes, solver->stitches[i], cs_stitch_tally(solver->tallies, i), substep,
                   is_after_contacts);
    }
}

/* A patch's own contacts have no node in common with a stitch, so either may come first. */
static void solve_contacts(cs_runner *runner) {
    const worker *self = (worker *)runner;
    const cs_solver *solver = runner->solver;
    on_own_patches(runner, CS_PASS_SOLVE_OWN_CONTACTS);
    if (solver->stitch_count == 0 && solver->first_shared_batch == solver->contact_batch_count) {
        return;
    }
    meet(runner);
    if (self->index == 0) {
        sew(solver, runner->substep, false);
        self->cpu->passes->solve_shared_contacts(solver, runner->substep);
        if (solver->contact_batch_count > 0) {
            sew(solver, runner->substep, true);
        }
    }
    meet(runner);
}

typedef struct {
    const cs_cpu *cpu;
    void (*schedule)(cs_runner *runner);
} job;

static void follow_schedule(void *context, int index) {
    const job *given = context;
    worker self = {
        {given->cpu->solver, 0, 0, on_own_patches, on_all_stages, meet, solve_contacts, on_one_stage},
        .cpu = given->cpu,
        .index = index};
    survey_inner_steps(&self);
    given->schedule(&self.runner);
    flush(&self);
}

static void run(const cs_cpu *cpu, void (*schedule)(cs_runner *runner)) {
    cs_pool_run(cpu->pool, follow_schedule, &(job){cpu, schedule});
}

static void schedule_measuring(cs_runner *runner) {
    on_own_patches(runner, CS_PASS_MEASURE);
}

static void schedule_priming(cs_runner *runner) {
    cs_schedule_forces(runner);
    on_own_patches(runner, CS_PASS_PRIME_TILE);
}

static int blocks_of_work(const cs_solver *solver, int patch) {
    const cs_body_constants *body = &solver->bodies[solver->patches[patch].body];
    return body->is_kinematic
               ? 0
               : solver->patches[patch].block_count * (1 + CS_INNER_STEP_COST * body->inner.count);
}

static int compare_grid_rows(const void *first, const void *second, void *context) {
    const int i = *(const int *)first, j = *(const int *)second;
    const cs_patch *a = (const cs_patch *)context + i, *b = (const cs_patch *)context + j;
    return a->body != b->body           ? a->body - b->body
           : a->grid_row != b->grid_row ? a->grid_row - b->grid_row
                                        : i - j;
}

/* Two workers pass the nodes on their border back and forth. Along a tile's rows, four share a line of the
 * cache. */
static void order_patches(cs_cpu *cpu) {
    for (int p = 0; p < cpu->solver->patch_count; p++) {
        cpu->order[p] = p;
    }
    qsort_r(cpu->order, (size_t)cpu->solver->patch_count, sizeof *cpu->order, compare_grid_rows,
            cpu->solver->patches);
}

/* The end of the patches, in their order, that go to one worker with the first. A cloth with inner steps
 * stays whole if it has at most so many blocks of work, since it then takes them without waiting. */
static int end_of_lot(const cs_cpu *cpu, int first, int64_t most) {
    const cs_solver *solver = cpu->solver;
    const int body = solver->patches[cpu->order[first]].body;
    int end = first;
    while (solver->bodies[body].inner.count > 0 && end < solver->patch_count &&
           solver->patches[cpu->order[end]].body == body) {
        most -= blocks_of_work(solver, cpu->order[end++]);
    }
    return end > first && most >= 0 ? end : first + 1;
}

/* Neighbouring patches go to one worker, in shares of about equal size. */
static void share_patches(cs_cpu *cpu) {
    const cs_solver *solver = cpu->solver;
    const int workers = cs_pool_size(cpu->pool);
    int64_t blocks = 0, blocks_before = 0;
    for (int p = 0; p < solver->patch_count; p++) {
        blocks += blocks_of_work(solver, p);
    }
    memset(cpu->first_patch, 0, (size_t)workers * sizeof *cpu->first_patch);
    for (int first = 0, end; first < solver->patch_count; first = end) {
        int64_t lot = 0;
        end = end_of_lot(cpu, first, blocks / workers);
        for (int p = first; p < end; p++) {
            lot += blocks_of_work(solver, cpu->order[p]);
        }
        for (int64_t later = (blocks_before + lot / 2) * workers / (blocks + 1) + 1; later <= workers;
             later++) {
            cpu->first_patch[later] = end;
        }
        blocks_before += lot;
    }
}

cs_status cs_cpu_start(cs_cpu *cpu, cs_solver *solver, cs_options options, cs_error *error) {
    enum { BLOCKS_WORTH_A_THREAD = 48 };
    cpu->solver = solver;
    CS_TRY(cs_passes_find(options.simd, &cpu->passes, error));
    int blocks = 0, patches = 0;
    for (int p = 0; p < solver->patch_count; p++) {
        blocks += blocks_of_work(solver, p);
        patches += blocks_of_work(solver, p) > 0;
    }
    const int tasks = cs_min_int(patches, blocks / BLOCKS_WORTH_A_THREAD);
    CS_TRY(cs_pool_create(options.threads, tasks, &cpu->pool, error));
    cpu->first_patch = cs_new(solver->arena, int, cs_pool_size(cpu->pool) + 1);
    cpu->order = cs_new(solver->arena, int, solver->patch_count);
    if (!cpu->first_patch || !cpu->order) {
        return cs_out_of_memory(error);
    }
    order_patches(cpu);
    share_patches(cpu);
    return CS_OK;
}

void cs_cpu_prime(cs_cpu *cpu) {
    cs_cpu_rebase(cpu);
    run(cpu, schedule_priming);
    memset(cpu->solver->nodes.force, 0, (size_t)cpu->solver->block_count * CS_BATCH * sizeof(cs_record));
}

void cs_cpu_tick(cs_cpu *cpu) {
    run(cpu, cs_schedule_tick);
}

void cs_cpu_rebase(cs_cpu *cpu) {
    share_patches(cpu); /* since inner steps come and go */
    run(cpu, cs_schedule_rebase);
    for (int p = 0; p < cpu->solver->patch_count; p++) {
        cs_plan_sticks(cpu->solver, &cpu->solver->patches[p]);
    }
}

void cs_cpu_measure(cs_cpu *cpu) {
    run(cpu, schedule_measuring);
}

void cs_cpu_stop(cs_cpu *cpu) {
    cs_pool_destroy(cpu->pool);
    cpu->pool = NULL;
}
