/* Closed surfaces, whatever the winding of their triangles. */
#include "mesh/topology.h"

typedef struct {
    const int *nodes, *around;
    signed char *sign; /* turns a triangle to wind like the first of its shell; 0 until it is reached */
    int *members;
    int count;
} flood;

/* Neighbours that wind alike run along their edge in opposite directions. Returns whether the shell is closed
 * and has two sides. */
static bool flood_shell(flood *f, int first) {
    bool closed = true;
    f->count = 0;
    f->members[f->count++] = first;
    f->sign[first] = 1;
    for (int i = 0; i < f->count; i++) {
        const int t = f->members[i];
        for (int corner = 3 * t; corner < 3 * t + 3; corner++) {
            const int across = cs_corner_across(f->around, corner);
            if (across < 0) {
                closed = false;
                continue;
            }
            const bool alike = f->nodes[cs_next_corner(corner)] != f->nodes[cs_next_corner(across)];
            const signed char sign = (signed char)(alike ? f->sign[t] : -f->sign[t]);
            if (f->sign[across / 3] == 0) {
                f->sign[across / 3] = sign;
                f->members[f->count++] = across / 3;
            }
            closed = closed && f->sign[across / 3] == sign;
        }
    }
    return closed;
}

static bool encloses_negative_volume(const flood *f, const cs_vec3 *positions) {
    const cs_vec3 origin = positions[f->nodes[3 * f->members[0]]];
    double volume = 0;
    for (int i = 0; i < f->count; i++) {
        const int *n = &f->nodes[3 * f->members[i]];
        volume += f->sign[f->members[i]] *
                  cs_cone_volume(origin, positions[n[0]], positions[n[1]], positions[n[2]]);
    }
    return volume < 0;
}

bool cs_find_closed_shells(const cs_vec3 *positions, const int *corner_nodes, const int *around,
                           int triangle_count, int *shell, signed char *outward) {
    cs_arena scratch = {0};
    flood f = {corner_nodes, around, cs_new(&scratch, signed char, triangle_count),
               cs_new(&scratch, int, triangle_count), 0};
    const bool allocated = !scratch.failed;
    for (int first = 0; allocated && first < triangle_count; first++) {
        if (f.sign[first] == 0) {
            const bool closed = flood_shell(&f, first);
            const int turn = !closed ? 0 : encloses_negative_volume(&f, positions) ? -1 : 1;
            for (int i = 0; i < f.count; i++) {
                shell[f.members[i]] = closed ? first : -1;
                outward[f.members[i]] = (signed char)(turn * f.sign[f.members[i]]);
            }
        }
    }
    cs_arena_release(&scratch);
    return allocated;
}
