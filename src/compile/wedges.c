#include "compile/wedges.h"

/* In thicknesses. The gap grows as the square of the distance from the seam, as between two leaves that are
 * clamped together, so that the contacts furthest out bear the load. Those beside the seam would fight it. */
static const double WIDTH = 10;

typedef struct {
    const cs_surface *surface;
    cs_arena *scratch;
    float *gaps;  /* m, by node; 0 for one that is not in a wedge */
    int *reached; /* by node: the last sewn node from which it was, plus 1 */
    cs_indices front;
} spreader;

static void spread_from(spreader *s, int sewn) {
    const cs_surface *surface = s->surface;
    const double thickness = cs_max(cs_cloth_at(surface, sewn)->def->material.thickness, 1e-6);
    s->reached[sewn] = sewn + 1;
    cs_append(s->scratch, s->front, sewn);
    while (s->front.count > 0) {
        const int from = s->front.items[--s->front.count];
        CS_FOR_EACH_CORNER(corner, surface->fans, from) {
            for (int other = cs_next_corner(corner); other != corner; other = cs_next_corner(other)) {
                const int node = surface->corner_nodes[other];
                const double share =
                    cs_distance(surface->rest[node], surface->rest[sewn]) / (WIDTH * thickness);
                const float gap = (float)(thickness * share * share);
                if (s->reached[node] != sewn + 1 && share < 1) {
                    s->reached[node] = sewn + 1;
                    s->gaps[node] = s->gaps[node] > 0 ? fminf(s->gaps[node], gap) : gap;
                    cs_append(s->scratch, s->front, node);
                }
            }
        }
    }
}

bool cs_find_wedges(cs_seams *seams, const cs_surface *surface) {
    if (seams->stitches.count == 0) {
        return true;
    }
    cs_arena scratch = {0};
    spreader s = {surface,
                  &scratch,
                  cs_new(&scratch, float, surface->input_count),
                  cs_new(&scratch, int, surface->input_count),
                  {0}};
    for (int i = 0, last = -1; !scratch.failed && i < seams->stitches.count; i++) {
        const cs_seam_stitch *stitch = &seams->stitches.items[i];
        if (stitch->is_face_to_face && stitch->pair != last) {
            last = stitch->pair;
            spread_from(&s, seams->pairs.items[last].nodes[0]);
            spread_from(&s, seams->pairs.items[last].nodes[1]);
        }
    }
    for (int n = 0; !scratch.failed && n < surface->input_count; n++) {
        if (s.gaps[n] > 0) {
            cs_append(surface->arena, seams->wedges, (cs_wedge_node){n, s.gaps[n]});
        }
    }
    const bool found = !scratch.failed && !surface->arena->failed;
    cs_arena_release(&scratch);
    return found;
}
