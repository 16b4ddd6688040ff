#include "backend/cpu.h"

#include "backend/seams.h"

#include <string.h>

enum { LONGEST_QUEUE = 8 };

/* A worker keeps the same patches all the time, and so keeps them in its cache. It queues passes until it has
 * to wait for the others, and then takes each patch through the whole queue while that patch is at hand. */
typedef struct {
    const cs_cpu *cpu;
    int index;
    int substep;
    bool holds_volumes;
    int queued;
    struct {
        cs_pass *pass;
        int stage, substep;
    } queue[LONGEST_QUEUE];
} worker;

static void flush(worker *self) {
    const cs_state *state = self->cpu->state;
    const int shares = cs_pool_size(self->cpu->pool), workers = cs_pool_at_work(self->cpu->pool);
    const int end = self->cpu->first_patch[(self->index + 1) * shares / workers];
    for (int p = self->cpu->first_patch[self->index * shares / workers]; p < end; p++) {
        cs_patch *patch = &state->patches[p];
        for (int i = 0; i < self->queued && !state->cloths[patch->cloth].is_scenery; i++) {
            self->queue[i].pass((cs_task){state, patch, &state->cloths[patch->cloth], self->queue[i].stage,
                                          self->queue[i].substep});
        }
    }
    self->queued = 0;
}

static void queue_stage(worker *self, cs_pass *pass, int stage) {
    if (self->queued == LONGEST_QUEUE) {
        flush(self);
    }
    self->queue[self->queued].pass = pass;
    self->queue[self->queued].stage = stage;
    self->queue[self->queued++].substep = self->substep;
}

static void meet(worker *self) {
    flush(self);
    cs_pool_barrier(self->cpu->pool);
}

static void on_own_patches(worker *self, cs_pass *pass) {
    queue_stage(self, pass, 0);
}

/* Runs a pass over elements of some kinds, a bit for each, and waits only round the stages that have any. */
static void on_all_stages(worker *self, cs_pass *pass, unsigned kinds) {
    bool crossed_borders = false;
    for (int stage = 0; stage < CS_STAGES; stage++) {
        bool has_work = false;
        for (int kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
            has_work = has_work || (kinds >> kind & 1 && self->cpu->state->stage_has[stage][kind]);
        }
        if (has_work && stage > 0) {
            meet(self);
            crossed_borders = true;
        }
        if (has_work) {
            queue_stage(self, pass, stage);
        }
    }
    if (crossed_borders) {
        meet(self);
    }
}

static unsigned forces_due(const cs_state *state, int substep) {
    const unsigned fast = 1U << CS_MEMBRANE | 1U << CS_SPRING,
                   slow = 1U << CS_BENDING | 1U << CS_FACE | 1U << CS_WALL;
    for (int c = 0; c < state->cloth_count; c++) {
        if (cs_slow_forces_due(state, &state->cloths[c], substep)) {
            return fast | slow;
        }
    }
    return fast;
}

static void add_forces(worker *self) {
    on_own_patches(self, self->cpu->passes->look_ahead);
    on_all_stages(self, self->cpu->passes->add_forces, forces_due(self->cpu->state, self->substep));
}

static void hold_volumes(worker *self) {
    if (self->holds_volumes) {
        on_own_patches(self, self->cpu->passes->sum_swelling);
        meet(self);
        on_own_patches(self, self->cpu->passes->hold_volume);
    }
}

/* Colliders act before the contacts, so that the bottom of a stack is seen at rest, and again after them. */
static void solve_contacts(worker *self) {
    if (self->cpu->state->contact_batch_count + self->cpu->state->stitch_count > 0) {
        meet(self);
        if (self->index == 0) {
            cs_sew(self->cpu->state, self->substep);
            self->cpu->passes->touch(self->cpu->state, self->substep);
        }
        meet(self);
        on_own_patches(self, self->cpu->passes->resettle);
    }
}

static void substep(worker *self) {
    const cs_passes *passes = self->cpu->passes;
    add_forces(self);
    on_own_patches(self, passes->advance);
    hold_volumes(self);
    for (int i = 0; i < self->cpu->state->tick.iterations; i++) {
        on_all_stages(self, passes->project_sticks, 1U << CS_STICK);
    }
    on_own_patches(self, passes->settle);
    solve_contacts(self);
}

static void tick_job(void *cpu, int index) {
    worker self = {.cpu = cpu, .index = index};
    const cs_state *state = self.cpu->state;
    const cs_passes *passes = self.cpu->passes;
    bool has_tethers = false, can_tear = false;
    for (int c = 0; c < state->cloth_count; c++) {
        has_tethers |= state->cloths[c].has_tethers;
        can_tear |= state->cloths[c].tearing_stretch > 0;
    }
    for (int c = 0; c < state->chamber_count; c++) {
        self.holds_volumes |= state->chambers[c].holds_volume;
    }
    if (has_tethers && (state->tick.pins_move || state->tick.tethers_changed)) {
        on_own_patches(&self, passes->aim_tethers);
        meet(&self);
    }
    if (state->tick.attraction != 0) {
        on_own_patches(&self, passes->place_bodies);
        meet(&self);
        on_own_patches(&self, passes->attract);
    }
    for (; self.substep < state->tick.substeps; self.substep++) {
        substep(&self);
    }
    if (can_tear) {
        on_all_stages(&self, passes->find_overstrain, 1U << CS_FACE);
    }
    flush(&self);
}

static void fold_job(void *cpu, int index) {
    worker self = {.cpu = cpu, .index = index};
    on_own_patches(&self, self.cpu->passes->fold);
    on_own_patches(&self, self.cpu->passes->find_depth);
    meet(&self);
    on_own_patches(&self, self.cpu->passes->read_anchors);
    on_own_patches(&self, self.cpu->passes->aim_tethers);
    flush(&self);
}

static void prime_job(void *cpu, int index) {
    worker self = {.cpu = cpu, .index = index};
    add_forces(&self);
    flush(&self);
}

static void measure_job(void *cpu, int index) {
    worker self = {.cpu = cpu, .index = index};
    on_own_patches(&self, self.cpu->passes->measure);
    flush(&self);
}

static int blocks_of_work(const cs_state *state, int patch) {
    return state->cloths[state->patches[patch].cloth].is_scenery ? 0 : state->patches[patch].block_count;
}

/* Neighbouring patches go to one worker, in shares of about equal size. */
static void share_patches(cs_cpu *cpu, int blocks) {
    const cs_state *state = cpu->state;
    const int workers = cs_pool_size(cpu->pool);
    int64_t blocks_before = 0;
    for (int p = 0; p < state->patch_count; p++) {
        const int64_t middle = blocks_before + blocks_of_work(state, p) / 2;
        for (int64_t later = middle * workers / (blocks + 1) + 1; later <= workers; later++) {
            cpu->first_patch[later] = p + 1;
        }
        blocks_before += blocks_of_work(state, p);
    }
}

cs_status cs_cpu_start(cs_cpu *cpu, cs_state *state, cs_options options, cs_error *error) {
    enum { BLOCKS_WORTH_A_THREAD = 48 };
    cpu->state = state;
    CS_TRY(cs_passes_find(options.simd, &cpu->passes, error));
    int blocks = 0, patches = 0;
    for (int p = 0; p < state->patch_count; p++) {
        blocks += blocks_of_work(state, p);
        patches += blocks_of_work(state, p) > 0;
    }
    const int tasks = cs_min_int(patches, blocks / BLOCKS_WORTH_A_THREAD);
    CS_TRY(cs_pool_create(options.threads, tasks, &cpu->pool, error));
    cpu->first_patch = cs_new(state->arena, int, cs_pool_size(cpu->pool) + 1);
    if (!cpu->first_patch) {
        return cs_out_of_memory(error);
    }
    share_patches(cpu, blocks);
    return CS_OK;
}

void cs_cpu_prime(cs_cpu *cpu) {
    cs_cpu_fold(cpu);
    cs_pool_run(cpu->pool, prime_job, cpu);
    memset(cpu->state->nodes.force, 0, (size_t)cpu->state->block_count * CS_BATCH * sizeof(cs_record));
}

void cs_cpu_tick(cs_cpu *cpu) {
    cs_pool_run(cpu->pool, tick_job, cpu);
}

void cs_cpu_fold(cs_cpu *cpu) {
    cs_pool_run(cpu->pool, fold_job, cpu);
}

void cs_cpu_measure(cs_cpu *cpu) {
    cs_pool_run(cpu->pool, measure_job, cpu);
}

void cs_cpu_stop(cs_cpu *cpu) {
    cs_pool_destroy(cpu->pool);
    cpu->pool = NULL;
}
