#include "contact/colouring.h"

#include <string.h>

/* The colours that one round hands out. Each has a bit in `colours_at`. */
enum { PALETTE = 64 };

/* Fewer would leave most lanes of a patch's batches empty. */
enum { FEWEST_OWN_CONTACTS = 8 * CS_BATCH };

enum { SHARED = -1 };

typedef struct cs_coloured_point {
    const cs_contact_point *point;
    int patch;     /* that may own it, or SHARED */
    int bin, rank; /* its place there; bin is -1 while it has no colour */
} coloured_point;

static void note_contact_at(cs_solver *solver, int slot) {
    solver->block_watches[slot / CS_BATCH].has_contacts = true;
    solver->patches[solver->block_patch[slot / CS_BATCH]].has_contacts = true;
}

bool cs_colouring_begin(cs_colouring *colouring, cs_solver *solver) {
    const ptrdiff_t slots = (ptrdiff_t)solver->block_count * CS_BATCH;
    solver->contact_batch_count = solver->first_shared_batch = colouring->by_place.count = 0;
    if (!cs_reserve(solver->arena, colouring->colours_at, slots) ||
        !cs_reserve(solver->arena, colouring->is_sewn, slots) ||
        !cs_reserve(solver->arena, colouring->owners, solver->patch_count)) {
        return false;
    }
    memset(colouring->is_sewn, 0, (size_t)slots * sizeof *colouring->is_sewn);
    memset(solver->block_watches, 0, (size_t)solver->block_count * sizeof *solver->block_watches);
    for (int p = 0; p < solver->patch_count; p++) {
        solver->patches[p].has_contacts = false;
        solver->patches[p].own_batch_count = colouring->owners[p] = 0;
    }
    for (int i = 0; i < solver->stitch_count; i++) {
        for (int k = 0; k < cs_stitch_size(solver->stitches[i]); k++) {
            note_contact_at(solver, solver->stitches[i].slots[k]);
            colouring->is_sewn[solver->stitches[i].slots[k]] = true;
        }
    }
    return true;
}

void cs_colouring_enlist(cs_colouring *colouring, cs_solver *solver, const cs_contact_point *point) {
    int owner = SHARED;
    bool is_shared = false;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        const int slot = point->slots[k], patch = solver->block_patch[slot / CS_BATCH];
        colouring->colours_at[slot] = 0;
        note_contact_at(solver, slot);
        if (!solver->bodies[solver->patches[patch].body].is_kinematic) {
            is_shared |= colouring->is_sewn[slot] || (owner != SHARED && patch != owner);
            owner = patch;
        }
    }
    if (!is_shared) {
        colouring->owners[owner]++;
    }
    cs_append(solver->arena, colouring->waiting, (coloured_point){point, is_shared ? SHARED : owner, -1, 0});
}

/* The first colour that none of its nodes has, or -1 if they have all. */
static int take_colour(const cs_colouring *colouring, const cs_record *offsets, const int *slots) {
    uint64_t taken = 0;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        taken |= colouring->colours_at[slots[k]];
    }
    const uint64_t first_free = ~taken & (taken + 1);
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        colouring->colours_at[slots[k]] |= offsets[slots[k]].w > 0 ? first_free : 0;
    }
    return first_free ? __builtin_ctzll(first_free) : -1;
}

/* With no `owner_count`, every point is coloured, and each colour is one bin. */
static void colour_greedily(cs_colouring *colouring, const cs_record *offsets, int owner_count) {
    for (int i = 0; i < colouring->waiting.count; i++) {
        coloured_point *c = &colouring->waiting.items[i];
        const int owner = owner_count == 0 ? 0 : c->patch == SHARED ? SHARED : colouring->owners[c->patch];
        const int colour = owner == SHARED ? -1 : take_colour(colouring, offsets, c->point->slots);
        if (colour >= 0) {
            c->bin = colour * cs_max_int(owner_count, 1) + owner;
            c->rank = colouring->bins[c->bin]++;
        }
    }
}

/* Those that got no colour wait for the next round. */
static void give_lanes(cs_colouring *colouring, cs_arena *arena) {
    int left = 0;
    for (int i = 0; i < colouring->waiting.count; i++) {
        const coloured_point c = colouring->waiting.items[i];
        if (c.bin >= 0) {
            const int batch = colouring->bins[c.bin] + c.rank / CS_BATCH;
            colouring->members[batch][c.rank % CS_BATCH] = c.point;
            if (c.rank % CS_BATCH == 0) {
                cs_append(arena, colouring->by_place, batch);
            }
        } else {
            colouring->waiting.items[left++] = c;
            for (int k = 0; k < CS_CONTACT_NODES; k++) {
                colouring->colours_at[c.point->slots[k]] = 0;
            }
        }
    }
    colouring->waiting.count = left;
}

/* Gives lanes to those that one palette suffices for. */
static bool pack_round(cs_colouring *colouring, cs_solver *solver, int owner_count) {
    const int bins = PALETTE * cs_max_int(owner_count, 1), first = solver->contact_batch_count;
    if (!cs_reserve(solver->arena, colouring->bins, bins + 1)) {
        return false;
    }
    memset(colouring->bins, 0, (size_t)(bins + 1) * sizeof *colouring->bins);
    colour_greedily(colouring, solver->nodes.offset, owner_count);
    int end = first;
    for (int bin = 0; bin <= bins; bin++) {
        const int size = colouring->bins[bin];
        colouring->bins[bin] = end;
        end += (size + CS_BATCH - 1) / CS_BATCH;
    }
    if (!cs_reserve(solver->arena, colouring->members, end)) {
        return false;
    }
    memset(colouring->members + first, 0, (size_t)(end - first) * sizeof *colouring->members);
    give_lanes(colouring, solver->arena);
    solver->contact_batch_count = end;
    return !solver->arena->failed;
}

/* Replaces each patch's count of contacts with its number among those that have enough, or with SHARED. */
static int number_owners(const cs_colouring *colouring, const cs_solver *solver) {
    int count = 0;
    for (int p = 0; p < solver->patch_count; p++) {
        colouring->owners[p] = colouring->owners[p] >= FEWEST_OWN_CONTACTS ? count++ : SHARED;
    }
    return count;
}

static void list_own_batches(const cs_colouring *colouring, cs_solver *solver, int owner_count) {
    int listed = 0;
    for (int p = 0; p < solver->patch_count; p++) {
        solver->patches[p].first_own_batch = listed;
        for (int bin = colouring->owners[p]; bin != SHARED && bin < PALETTE * owner_count;
             bin += owner_count) {
            for (int batch = colouring->bins[bin]; batch < colouring->bins[bin + 1]; batch++) {
                solver->own_batches[listed++] = batch;
            }
        }
        solver->patches[p].own_batch_count = listed - solver->patches[p].first_own_batch;
    }
    solver->first_shared_batch = listed;
}

bool cs_pack_own_contacts(cs_colouring *colouring, cs_solver *solver) {
    const int owner_count = number_owners(colouring, solver);
    if (owner_count > 0 && !solver->arena->failed && pack_round(colouring, solver, owner_count) &&
        cs_reserve(solver->arena, solver->own_batches, solver->contact_batch_count)) {
        list_own_batches(colouring, solver, owner_count);
    }
    return !solver->arena->failed;
}

bool cs_pack_shared_contacts(cs_colouring *colouring, cs_solver *solver) {
    bool packed = !solver->arena->failed;
    while (packed && colouring->waiting.count > 0) {
        packed = pack_round(colouring, solver, 0);
    }
    colouring->waiting.count = 0;
    return packed;
}
