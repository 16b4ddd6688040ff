/* Which group each element is in. Elements of every kind share the rule, so all the kinds of one stage can
 * run between the same two barriers. */
#include "backend/batches.h"
#include "base/order.h"
#include "base/sets.h"

enum { UNCLAIMED = -1, LEFT_OUT = -1, DEFERRED = -2 };

typedef struct {
    cs_solver *solver;
    const cs_element_set *sets;
    int *group_of[CS_ELEMENT_KINDS]; /* patch * CS_STAGES + stage */
    int *claimed_by;                 /* for each slot, the patch whose stage 1 has it */
    int *junction;                   /* slots joined by deferred elements */
} sorter;

static int patch_of(const sorter *sort, int slot) {
    return sort->solver->block_patch[slot / CS_BATCH];
}

/* An element on a border goes to stage 1 of one of its patches, if no other patch has claimed any of its
 * nodes there. That fails only where borders meet. */
static int choose_group(const sorter *sort, const int *slots, int corners) {
    int lowest = patch_of(sort, slots[0]), highest = lowest;
    for (int c = 1; c < corners; c++) {
        lowest = cs_min_int(lowest, patch_of(sort, slots[c]));
        highest = cs_max_int(highest, patch_of(sort, slots[c]));
    }
    if (lowest == highest) {
        return lowest * CS_STAGES;
    }
    const int patch = lowest % 2 ? highest : lowest; /* always the lowest would load the first thread most */
    for (int c = 0; c < corners; c++) {
        if (sort->claimed_by[slots[c]] != UNCLAIMED && sort->claimed_by[slots[c]] != patch) {
            for (int other = 1; other < corners; other++) {
                cs_sets_join(sort->junction, slots[0], slots[other]);
            }
            return DEFERRED;
        }
    }
    for (int c = 0; c < corners; c++) {
        sort->claimed_by[slots[c]] = patch;
    }
    return patch * CS_STAGES + 1;
}

static void choose_groups(const sorter *sort) {
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        const int corners = cs_corner_count(kind);
        for (int e = 0; e < sort->sets[kind].count - sort->sets[kind].on_seams; e++) {
            const int *slots = &sort->sets[kind].slots[(ptrdiff_t)e * corners];
            sort->group_of[kind][e] = slots[0] < 0 ? LEFT_OUT : choose_group(sort, slots, corners);
        }
    }
    /* Deferred elements that touch go to one patch's stage 2 together, so nothing is left over. */
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        for (int e = 0; e < sort->sets[kind].count; e++) {
            if (sort->group_of[kind][e] == DEFERRED) {
                const int slot = sort->sets[kind].slots[(ptrdiff_t)e * cs_corner_count(kind)];
                sort->group_of[kind][e] =
                    patch_of(sort, cs_sets_leader(sort->junction, slot)) * CS_STAGES + 2;
            }
        }
    }
}

/* An element takes its constants from its patch's body. Those on seams have a stage of their own, so that
 * they never draw another element into the patch of a different body. Those that touch go to one patch. */
static void choose_seam_groups(const sorter *sort, cs_element_kind kind) {
    const cs_element_set set = sort->sets[kind];
    const int corners = cs_corner_count(kind), first = set.count - set.on_seams;
    for (ptrdiff_t i = (ptrdiff_t)first * corners; i < (ptrdiff_t)set.count * corners; i++) {
        cs_sets_join(sort->junction, set.slots[i], set.slots[i - i % corners]);
    }
    for (int e = first; e < set.count; e++) {
        sort->group_of[kind][e] =
            patch_of(sort, cs_sets_leader(sort->junction, set.slots[(ptrdiff_t)e * corners])) * CS_STAGES +
            CS_SEAM_STAGE;
    }
}

typedef struct {
    cs_arena scratch;
    cs_batcher *batcher; /* NULL until it is needed */
} filler;

/* The groups of one kind, which threads take one at a time. */
typedef struct {
    const sorter *sort;
    cs_element_kind kind;
    cs_buckets members;
    filler *fillers; /* by worker */
    pthread_mutex_t arena_lock;
} shared_groups;

static void fill_group(void *context, int group, int worker) {
    shared_groups *s = context;
    filler *own = &s->fillers[worker];
    const int first = s->members.start[group], count = s->members.start[group + 1] - first;
    if (count == 0 || own->scratch.failed) {
        return;
    }
    if (!own->batcher) {
        own->batcher = cs_batcher_create(&own->scratch, s->sort->solver, &s->arena_lock, s->kind,
                                         s->sort->sets[s->kind].slots);
    }
    if (!own->batcher || !cs_batcher_fill(own->batcher, group / CS_STAGES, group % CS_STAGES,
                                          s->members.items + first, count)) {
        own->scratch.failed = true;
    }
}

static bool fill_groups(cs_arena *scratch, const sorter *sort, cs_element_kind kind, cs_pool *pool) {
    cs_solver *solver = sort->solver;
    const cs_element_set set = sort->sets[kind];
    const int groups = solver->patch_count * CS_STAGES;
    shared_groups shared = {sort, kind, .fillers = cs_new(scratch, filler, cs_pool_size(pool)),
                            .arena_lock = PTHREAD_MUTEX_INITIALIZER};
    solver->places[kind] = cs_new(solver->arena, cs_element_place, set.count);
    if (!shared.fillers || !solver->places[kind] ||
        !cs_buckets_fill(scratch, sort->group_of[kind], set.count, groups, &shared.members)) {
        return false;
    }
    for (int e = 0; e < set.count; e++) {
        solver->places[kind][e].patch = -1;
    }
    for (int group = 0; group < groups; group++) {
        solver->stage_has[group % CS_STAGES][kind] |=
            shared.members.start[group + 1] > shared.members.start[group];
    }
    cs_pool_share(pool, set.count > 0 ? groups : 0, fill_group, &shared);
    bool filled = true;
    for (int i = 0; i < cs_pool_size(pool); i++) {
        filled = filled && !shared.fillers[i].scratch.failed;
        cs_arena_release(&shared.fillers[i].scratch);
    }
    pthread_mutex_destroy(&shared.arena_lock);
    return filled;
}

static bool add_elements(cs_arena *scratch, cs_solver *solver, const cs_element_set *sets, cs_pool *pool) {
    const int slots = solver->block_count * CS_BATCH;
    sorter sort = {solver, sets, {NULL}, cs_new(scratch, int, slots), cs_new(scratch, int, slots)};
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        sort.group_of[kind] = cs_new(scratch, int, sets[kind].count);
    }
    if (scratch->failed) {
        return false;
    }
    cs_sets_reset(sort.junction, slots);
    for (int slot = 0; slot < slots; slot++) {
        sort.claimed_by[slot] = UNCLAIMED;
    }
    choose_groups(&sort);
    cs_sets_reset(sort.junction, slots);
    choose_seam_groups(&sort, CS_BENDING);
    for (cs_element_kind kind = 0; kind < CS_ELEMENT_KINDS; kind++) {
        if (!fill_groups(scratch, &sort, kind, pool)) {
            return false;
        }
    }
    return true;
}

bool cs_layout_add_elements(cs_solver *solver, const cs_element_set sets[CS_ELEMENT_KINDS], cs_pool *pool) {
    cs_arena scratch = {0};
    const bool added = add_elements(&scratch, solver, sets, pool);
    cs_arena_release(&scratch);
    return added;
}

static char *batch_at(const cs_solver *solver, cs_element_kind kind, cs_element_place place,
                      int *lane_index) {
    *lane_index = (int)place.index % CS_BATCH;
    if (place.patch < 0) {
        return NULL;
    }
    char *batches = solver->patches[place.patch].groups[kind][place.stage].batches;
    return batches + (size_t)place.index / CS_BATCH * cs_batch_size(kind);
}

void *cs_element_batch(const cs_solver *solver, cs_element_kind kind, int element, int *lane_index) {
    cs_solver_edit(solver);
    const cs_element_place place = solver->places[kind][element];
    if (kind == CS_STICK && place.patch >= 0) {
        solver->patches[place.patch].stick_plan.is_current = false;
    }
    return batch_at(solver, kind, place, lane_index);
}

const void *cs_element_values(const cs_solver *solver, cs_element_kind kind, int element, int *lane_index) {
    cs_solver_read_all(solver);
    return batch_at(solver, kind, solver->places[kind][element], lane_index);
}
