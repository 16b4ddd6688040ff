/* Elements that can form runs do. Triangles then form strips, and the rest are packed for gathering.
 *
 * Forces only add, so their order is free. Sticks move their ends at once, so no two in a batch may share a
 * node, and they go colour by colour: swept in the order of their vertices, one pass a substep explodes. */
#include "backend/batches.h"

#include "backend/strips.h"
#include "base/order.h"

#include <stdlib.h>

/* A gathered batch costs about twice a run, so a run pays from half full. */
enum { FEWEST_IN_RUN = CS_BATCH / 2, COLOURS = 64, EMPTY = -1 };

/* A batch before its memory is laid out. */
typedef struct {
    int members[CS_BATCH];
    int filled; /* lanes, of a batch that is gathered */
    bool is_run;
    const cs_strip_batch *strips; /* NULL unless its lanes are in some */
    int seed;                     /* a run's lowest element */
    int next_open;                /* this batch if it has room, or else a later one to try */
} draft;

struct cs_batcher {
    cs_arena *scratch;
    cs_solver *solver;
    pthread_mutex_t *arena_lock;
    cs_element_kind kind;
    int corners;
    const int *slots;
    uint64_t *colours_at; /* for each slot, the colours in use there */
    int *free_from;       /* for each slot, the batch after the last that has it */
    draft *runs, *drafts;
    int *loose;
    int run_count, draft_count, loose_count;
    bool on_border;
};

cs_batcher *cs_batcher_create(cs_arena *scratch, cs_solver *solver, pthread_mutex_t *arena_lock,
                              cs_element_kind kind, const int *slots) {
    const int stick_slots = kind == CS_STICK ? solver->block_count * CS_BATCH : 0;
    cs_batcher *b = cs_new(scratch, cs_batcher, 1);
    if (b) {
        *b = (cs_batcher){scratch,
                          solver,
                          arena_lock,
                          kind,
                          cs_corner_count(kind),
                          slots,
                          .colours_at = cs_new(scratch, uint64_t, stick_slots),
                          .free_from = cs_new(scratch, int, stick_slots)};
    }
    return scratch->failed ? NULL : b;
}

static const int *slots_of(const cs_batcher *b, int element) {
    return &b->slots[(ptrdiff_t)element * b->corners];
}

static draft empty_draft(void) {
    draft made = {0};
    for (int l = 0; l < CS_BATCH; l++) {
        made.members[l] = EMPTY;
    }
    return made;
}

/* ---- Runs ---- */

static int run_start(const cs_batcher *b, int seed, int corner) {
    return slots_of(b, seed)[corner] - slots_of(b, seed)[0] % CS_BATCH;
}

/* Even a run's empty lanes are read and written, so all of it must lie in its patch. One on a border must be
 * full. */
static bool can_seed_run(const cs_batcher *b, const cs_patch *patch, int seed) {
    const int first = patch->blocks[0] * CS_BATCH, last = first + (patch->block_count - 1) * CS_BATCH;
    for (int c = 0; c < b->corners && !b->on_border; c++) {
        if (run_start(b, seed, c) < first || run_start(b, seed, c) > last) {
            return false;
        }
    }
    return b->kind != CS_STICK || abs(run_start(b, seed, 1) - run_start(b, seed, 0)) >= CS_BATCH;
}

/* The lane that an element would take in the seed's run, or -1. */
static int lane_in_run(const cs_batcher *b, int seed, int element) {
    const int position = slots_of(b, element)[0] % CS_BATCH;
    for (int c = 1; c < b->corners; c++) {
        if (slots_of(b, element)[c] != run_start(b, seed, c) + position) {
            return -1;
        }
    }
    return cs_run_position(position);
}

static int fewest_in_run(const cs_batcher *b) {
    return b->on_border ? CS_BATCH : FEWEST_IN_RUN;
}

/* `waiting` are the elements whose first corners share a block. Those that join the run become EMPTY. */
static bool try_run(cs_batcher *b, int *waiting, int count) {
    draft run = empty_draft();
    int taken[CS_BATCH], taken_count = 0;
    run.is_run = true;
    run.seed = waiting[0];
    for (int i = 0; i < count; i++) {
        const int l = waiting[i] == EMPTY ? -1 : lane_in_run(b, run.seed, waiting[i]);
        if (l >= 0 && run.members[l] == EMPTY) {
            run.members[l] = waiting[i];
            taken[taken_count++] = i;
        }
    }
    if (taken_count < fewest_in_run(b) || !cs_reserve(b->scratch, b->runs, b->run_count + 1)) {
        return false;
    }
    b->runs[b->run_count++] = run;
    for (int i = 0; i < taken_count; i++) {
        waiting[taken[i]] = EMPTY;
    }
    return true;
}

/* A hash of how far an element's slots are from its first, which is the same throughout a run. */
static uint8_t shape_of(const cs_batcher *b, int element) {
    const int *slots = slots_of(b, element);
    uint32_t hash = 0;
    for (int c = 1; c < b->corners; c++) {
        hash = (hash + (uint32_t)(slots[c] - slots[0])) * 0x9E3779B1U;
    }
    return (uint8_t)(hash >> 24);
}

/* An irregular mesh has few elements of any one shape in a block, and counting them spares it the search. */
static void find_runs_in_block(cs_batcher *b, const cs_patch *patch, int *waiting, int count) {
    /* Above any grid's elements a block; it bounds the work at a fan's hub. */
    enum { SEARCHED = 32 * CS_BATCH };
    uint8_t alike[UINT8_MAX + 1] = {0};
    for (int i = 0; i < count; i++) {
        uint8_t *counted = &alike[shape_of(b, waiting[i])];
        *counted = (uint8_t)cs_min_int(*counted + 1, CS_BATCH);
    }
    for (int i = 0; i < count; i++) {
        if (waiting[i] != EMPTY &&
            !(alike[shape_of(b, waiting[i])] >= fewest_in_run(b) && can_seed_run(b, patch, waiting[i]) &&
              try_run(b, waiting + i, cs_min_int(count - i, SEARCHED)))) {
            b->loose[b->loose_count++] = waiting[i];
        }
    }
}

/* Parts the members into runs and loose elements. */
static bool find_runs(cs_arena *scratch, cs_batcher *b, const cs_patch *patch, const int *members,
                      int count) {
    int *blocks = cs_new(scratch, int, count);
    if (!blocks) {
        return false;
    }
    int lowest = INT32_MAX, block_count = 0;
    for (int i = 0; i < count; i++) {
        lowest = cs_min_int(lowest, slots_of(b, members[i])[0] / CS_BATCH);
    }
    for (int i = 0; i < count; i++) {
        blocks[i] = slots_of(b, members[i])[0] / CS_BATCH - lowest;
        block_count = cs_max_int(block_count, blocks[i] + 1);
    }
    cs_buckets by_block;
    if (!cs_buckets_fill(scratch, blocks, count, block_count, &by_block)) {
        return false;
    }
    int *waiting = by_block.items;
    for (int i = 0; i < count; i++) {
        waiting[i] = members[waiting[i]];
    }
    for (int block = 0; block < block_count; block++) {
        find_runs_in_block(b, patch, waiting + by_block.start[block],
                           by_block.start[block + 1] - by_block.start[block]);
    }
    return !b->scratch->failed;
}

/* ---- Order ---- */

static void block_later_batches(const cs_batcher *b, int element, int batch) {
    if (b->kind == CS_STICK && element != EMPTY) {
        b->free_from[slots_of(b, element)[0]] = b->free_from[slots_of(b, element)[1]] = batch + 1;
    }
}

static bool append_draft(cs_batcher *b, draft added) {
    if (!cs_reserve(b->scratch, b->drafts, b->draft_count + 1)) {
        return false;
    }
    added.next_open = b->draft_count + (added.is_run || added.strips);
    for (int l = 0; l < CS_BATCH; l++) {
        block_later_batches(b, added.members[l], b->draft_count);
    }
    b->drafts[b->draft_count++] = added;
    return true;
}

/* The first batch from `earliest` on that has room; draft_count if none has. */
static int first_open(const cs_batcher *b, int earliest) {
    int open = earliest;
    while (open < b->draft_count && b->drafts[open].next_open != open) {
        open = b->drafts[open].next_open;
    }
    for (int passed = earliest; passed < open;) {
        const int next = b->drafts[passed].next_open;
        b->drafts[passed].next_open = open;
        passed = next;
    }
    return open;
}

/* A stick may join any batch after the last that has either of its ends: the result is that of the colours'
 * order, with fewer empty lanes. */
static bool place_loose(cs_batcher *b, int element) {
    const int *slots = slots_of(b, element);
    const int batch =
        first_open(b, b->kind == CS_STICK ? cs_max_int(b->free_from[slots[0]], b->free_from[slots[1]]) : 0);
    if (batch == b->draft_count && !append_draft(b, empty_draft())) {
        return false;
    }
    draft *joined = &b->drafts[batch];
    joined->members[joined->filled++] = element;
    joined->next_open = batch + (joined->filled == CS_BATCH);
    block_later_batches(b, element, batch);
    return true;
}

/* Gives some sticks the lowest colour that is free at all their ends. Those at a node with more than 64 share
 * the last colour, and place_loose() keeps them apart. */
static int take_colour(const cs_batcher *b, const int *sticks, int count) {
    uint64_t used = 0;
    for (int i = 0; i < count; i++) {
        if (sticks[i] != EMPTY) {
            used |= b->colours_at[slots_of(b, sticks[i])[0]] | b->colours_at[slots_of(b, sticks[i])[1]];
        }
    }
    const int colour = ~used ? __builtin_ctzll(~used) : COLOURS - 1;
    for (int i = 0; i < count; i++) {
        for (int end = 0; end < 2 && sticks[i] != EMPTY; end++) {
            b->colours_at[slots_of(b, sticks[i])[end]] |= (uint64_t)1 << colour;
        }
    }
    return colour;
}

static int compare_seeds(const void *a, const void *b) {
    return ((const draft *)a)->seed - ((const draft *)b)->seed;
}

static int compare_elements(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* A wall's force depends on its winding, and a seam's hinge is edited by its own corners. */
static bool draft_strips(cs_arena *scratch, cs_batcher *b, int stage) {
    if (cs_is_link(b->kind) || b->kind == CS_WALL || stage == CS_SEAM_STAGE) {
        return true;
    }
    cs_strip_batches found = {0};
    bool drafted = cs_find_strips(scratch, b->kind, b->slots, b->loose, &b->loose_count, &found);
    for (int i = 0; drafted && i < found.count; i++) {
        draft made = {.filled = CS_BATCH, .strips = &found.items[i]};
        for (int l = 0; l < CS_BATCH; l++) {
            made.members[l] = found.items[i].lanes[l].element;
        }
        drafted = append_draft(b, made);
    }
    return drafted;
}

/* Units are the runs, then the loose elements. */
static bool draft_unit(cs_batcher *b, int unit) {
    return unit < b->run_count ? append_draft(b, b->runs[unit])
                               : place_loose(b, b->loose[unit - b->run_count]);
}

static bool draft_in_order(cs_arena *scratch, cs_batcher *b) {
    const int units = b->run_count + b->loose_count;
    if (b->kind != CS_STICK) {
        bool drafted = true;
        for (int u = 0; drafted && u < units; u++) {
            drafted = draft_unit(b, u);
        }
        return drafted;
    }
    int *colours = cs_new(scratch, int, units);
    if (!colours) {
        return false;
    }
    /* Sticks are numbered direction by direction, and colouring them so takes two colours a direction. */
    if (b->run_count > 0) {
        qsort(b->runs, (size_t)b->run_count, sizeof *b->runs, compare_seeds);
    }
    qsort(b->loose, (size_t)b->loose_count, sizeof *b->loose, compare_elements);
    for (int u = 0; u < units; u++) {
        colours[u] = u < b->run_count ? take_colour(b, b->runs[u].members, CS_BATCH)
                                      : take_colour(b, &b->loose[u - b->run_count], 1);
    }
    cs_buckets by_colour;
    bool drafted = cs_buckets_fill(scratch, colours, units, COLOURS, &by_colour);
    for (int i = 0; drafted && i < units; i++) {
        drafted = draft_unit(b, by_colour.items[i]);
    }
    return drafted;
}

/* ---- Memory ---- */

/* But for its patch, stage and index. */
static cs_element_place pose_of(const draft *batch, int l) {
    return batch->strips ? batch->strips->lanes[l].pose : (cs_element_place){0};
}

/* A gathered batch's empty lanes repeat its first element's slots, to which they add zero. */
static void write_batch(const cs_batcher *b, const draft *batch, int *runs, int (*slots)[CS_BATCH]) {
    for (int c = 0; c < b->corners; c++) {
        runs[c] = batch->is_run ? run_start(b, batch->seed, c) : -1;
        for (int l = 0; l < CS_BATCH; l++) {
            slots[cs_placed_corner(pose_of(batch, l), c)][l] =
                batch->is_run ? runs[c] + cs_run_position(l)
                              : slots_of(b, batch->members[l < batch->filled ? l : 0])[c];
        }
    }
    if (batch->strips && batch->strips->continues) {
        runs[0] = CS_CONTINUES;
    }
}

static void find_waves(const cs_batcher *b, uint8_t *waves) {
    for (int i = 0; i < b->draft_count * CS_BATCH; i++) {
        block_later_batches(b, b->drafts[i / CS_BATCH].members[i % CS_BATCH], -1);
    }
    for (int i = 0, first = 0; i < b->draft_count; i++) {
        const int *members = b->drafts[i].members;
        bool must_wait = i - first == CS_LONGEST_WAVE;
        for (int end = 0; end < 2 * CS_BATCH; end++) {
            must_wait = must_wait || (members[end / 2] != EMPTY &&
                                      b->free_from[slots_of(b, members[end / 2])[end % 2]] > first);
        }
        first = must_wait ? i : first;
        waves[first]++;
        for (int l = 0; l < CS_BATCH; l++) {
            block_later_batches(b, members[l], i);
        }
    }
}

static bool write_group(const cs_batcher *b, int patch, int stage) {
    cs_solver *solver = b->solver;
    cs_group *group = &solver->patches[patch].groups[b->kind][stage];
    const ptrdiff_t corners = b->corners;
    pthread_mutex_lock(b->arena_lock);
    *group = (cs_group){b->draft_count,
                        {0},
                        cs_new(solver->arena, int, b->draft_count *corners),
                        cs_arena_allocate(solver->arena, b->draft_count * corners, sizeof *group->slots),
                        cs_arena_allocate(solver->arena, b->draft_count, cs_batch_size(b->kind)),
                        cs_is_link(b->kind) ? cs_new(solver->arena, uint8_t, b->draft_count) : NULL};
    const bool failed = solver->arena->failed;
    pthread_mutex_unlock(b->arena_lock);
    if (failed) {
        return false;
    }
    if (b->kind == CS_STICK) {
        find_waves(b, group->waves);
    }
    for (int i = 0; i < b->draft_count; i++) {
        write_batch(b, &b->drafts[i], group->runs + i * corners, group->slots + i * corners);
        for (int l = 0; l < CS_BATCH; l++) {
            if (b->drafts[i].members[l] != EMPTY) {
                cs_element_place place = pose_of(&b->drafts[i], l);
                place.patch = patch;
                place.stage = (unsigned)stage & 3U;
                place.index = CS_PLACE_INDEX(i * CS_BATCH + l);
                solver->places[b->kind][b->drafts[i].members[l]] = place;
            }
        }
    }
    return true;
}

bool cs_batcher_fill(cs_batcher *b, int patch, int stage, const int *members, int count) {
    b->run_count = b->draft_count = b->loose_count = 0;
    b->on_border = stage > 0;
    if (!cs_reserve(b->scratch, b->loose, count)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        for (int end = 0; end < 2 && b->kind == CS_STICK; end++) {
            b->colours_at[slots_of(b, members[i])[end]] = 0;
            b->free_from[slots_of(b, members[i])[end]] = 0;
        }
    }
    cs_arena scratch = {0};
    const bool filled = find_runs(&scratch, b, &b->solver->patches[patch], members, count) &&
                        draft_strips(&scratch, b, stage) && draft_in_order(&scratch, b) &&
                        write_group(b, patch, stage);
    cs_arena_release(&scratch);
    return filled;
}
