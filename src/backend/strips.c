#include "backend/strips.h"

#include "mesh/mesh.h"

/* A longer strip would save little more, and would leave fewer of its own length to go with it. */
enum { LONGEST_STRIP = 32 };

enum { FREE = 0, IN_STRIP = -1, IN_BATCH = -2 }; /* or the number of the last trial walk that passed */

/* In here a triangle is its place in `elements`, and its corner k is 3 triangle + k. */
typedef struct {
    int corners[3]; /* in the strip's order */
} posed;

typedef struct {
    int first, length; /* in `walked` */
} strip;

typedef struct {
    int *nodes;  /* by corner: its slot */
    int *across; /* by corner: the one across the edge that it faces, or -1 */
    int *marks;  /* by triangle */
    int trials;
    posed *walked;
    int walked_count;
    strip *strips;
    int strip_count;
} stripper;

/* The two slots of the edge that a corner faces, in either order. */
static uint64_t edge_facing(const stripper *s, int corner) {
    const int a = s->nodes[cs_next_corner(corner)], b = s->nodes[cs_previous_corner(corner)];
    return (uint64_t)cs_min_int(a, b) << 32 | (uint64_t)cs_max_int(a, b);
}

/* Each edge waits in a hash table for its other side. Two bending elements must also be each other's wings.
 */
static bool find_neighbours(cs_arena *scratch, const stripper *s, const int *wings, int corner_count) {
    const int bits = 64 - __builtin_clzll((unsigned)corner_count), mask = (1 << bits) - 1;
    int *waiting = cs_new(scratch, int, mask + 1); /* one more than a corner */
    for (int corner = 0; waiting && corner < corner_count; corner++) {
        const uint64_t edge = edge_facing(s, corner);
        int place = (int)(edge * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
        while (waiting[place] > 0 && edge_facing(s, waiting[place] - 1) != edge) {
            place = (place + 1) & mask;
        }
        const int other = waiting[place] - 1;
        waiting[place] = corner + 1;
        s->across[corner] = -1;
        if (other >= 0 && s->across[other] < 0 &&
            (!wings || (wings[corner] == s->nodes[other] && wings[other] == s->nodes[corner]))) {
            s->across[corner] = other;
            s->across[other] = corner;
        }
    }
    return waiting != NULL;
}

static posed reversed(posed t) {
    return (posed){{t.corners[2], t.corners[1], t.corners[0]}};
}

/* To the next triangle of the zigzag, if that is not taken, and marks it. */
static bool step_on(const stripper *s, posed *t, int mark) {
    const int tip = s->across[t->corners[0]];
    if (tip < 0 || s->marks[tip / 3] < 0 || s->marks[tip / 3] == mark) {
        return false;
    }
    const int a = cs_next_corner(tip), b = cs_next_corner(a);
    *t = s->nodes[a] == s->nodes[t->corners[1]] ? (posed){{a, b, tip}} : (posed){{b, a, tip}};
    s->marks[tip / 3] = mark;
    return true;
}

/* Goes both ways from a triangle. Returns the length, and leaves `t` at one end, facing the other. */
static int try_walk(stripper *s, posed *t) {
    posed other_end = reversed(*t);
    int length = 1;
    s->marks[t->corners[0] / 3] = ++s->trials;
    while (step_on(s, t, s->trials)) {
        length++;
    }
    while (step_on(s, &other_end, s->trials)) {
        length++;
    }
    *t = reversed(*t);
    return length;
}

/* The longest of the three that pass through it. */
static void walk_strip(stripper *s, int triangle) {
    posed best = {{0}};
    int longest = 0;
    for (int corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        posed end = {{corner, cs_next_corner(corner), cs_previous_corner(corner)}};
        const int length = try_walk(s, &end);
        best = length > longest ? end : best;
        longest = cs_max_int(longest, length);
    }
    const int first = s->walked_count;
    s->marks[best.corners[0] / 3] = IN_STRIP;
    do {
        s->walked[s->walked_count++] = best;
    } while (step_on(s, &best, IN_STRIP));
    s->strips[s->strip_count++] = (strip){first, s->walked_count - first};
}

/* Each new strip starts beside an earlier one, so that they lie side by side and leave few gaps. */
static void walk_strips(stripper *s, int count) {
    for (int seed = 0, beside = 0; seed < count; seed++) {
        if (s->marks[seed] >= 0) {
            walk_strip(s, seed);
        }
        for (; beside < 3 * s->walked_count; beside++) {
            const int corner = s->across[s->walked[beside / 3].corners[beside % 3]];
            if (corner >= 0 && s->marks[corner / 3] >= 0) {
                walk_strip(s, corner / 3);
            }
        }
    }
}

static cs_strip_triangle take_triangle(const stripper *s, const int *elements, posed t) {
    s->marks[t.corners[0] / 3] = IN_BATCH;
    return (cs_strip_triangle){elements[t.corners[0] / 3],
                               {.first = (unsigned)t.corners[0] % 3 & 3U,
                                .is_mirrored = t.corners[1] != cs_next_corner(t.corners[0])}};
}

/* Cuts pieces of one length off the strips, for as many whole batches as that fills. */
static bool cut_pieces(cs_arena *scratch, const stripper *s, const int *elements, int length,
                       cs_strip_batches *out) {
    int pieces = 0;
    for (int i = 0; i < s->strip_count; i++) {
        pieces += s->strips[i].length / length;
    }
    pieces -= pieces % CS_BATCH;
    if (pieces > 0 && !cs_reserve(scratch, out->items, out->count + pieces / CS_BATCH * length)) {
        return false;
    }
    strip *from = s->strips;
    for (int piece = 0; piece < pieces; piece++) {
        while (from->length < length) {
            from++;
        }
        for (int step = 0; step < length; step++) {
            cs_strip_batch *batch = &out->items[out->count + piece / CS_BATCH * length + step];
            batch->lanes[piece % CS_BATCH] = take_triangle(s, elements, s->walked[from->first + step]);
            batch->continues = step > 0;
        }
        *from = (strip){from->first + length, from->length - length};
    }
    out->count += pieces / CS_BATCH * length;
    return true;
}

bool cs_find_strips(cs_arena *scratch, cs_element_kind kind, const int *slots, int *elements, int *count,
                    cs_strip_batches *out) {
    const int given = *count, corners = cs_corner_count(kind);
    if (given < 2 * CS_BATCH) {
        return true;
    }
    stripper s = {.nodes = cs_new(scratch, int, 3 * given),
                  .across = cs_new(scratch, int, 3 * given),
                  .marks = cs_new(scratch, int, given),
                  .walked = cs_new(scratch, posed, given),
                  .strips = cs_new(scratch, strip, given)};
    int *wings = cs_is_bending(kind) ? cs_new(scratch, int, 3 * given) : NULL;
    for (int corner = 0; !scratch->failed && corner < 3 * given; corner++) {
        const int *own = &slots[(ptrdiff_t)elements[corner / 3] * corners + corner % 3];
        s.nodes[corner] = own[0];
        if (wings) {
            wings[corner] = own[3];
        }
    }
    if (scratch->failed || !find_neighbours(scratch, &s, wings, 3 * given)) {
        return false;
    }
    walk_strips(&s, given);
    bool cut = true;
    for (int length = LONGEST_STRIP; cut && length > 1; length--) {
        cut = cut_pieces(scratch, &s, elements, length, out);
    }
    *count = 0;
    for (int i = 0; i < given; i++) {
        elements[*count] = elements[i];
        *count += s.marks[i] != IN_BATCH;
    }
    return cut;
}
