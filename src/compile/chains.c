/* The chain with fewer nodes is the rail, and the other's nodes ride on its edges. To tie both to each other
 * would lock the seam straight. */
#include "compile/chains.h"

#include "compile/stitches.h"

/* A rider that would be nearer to an end of its edge is welded to it, since contact could not keep them
 * apart.
 */
static const double LEAST_ALONG = 0.005;

typedef struct {
    const int *nodes;
    int count;
    double length;  /* m, at rest */
    double *shares; /* by node of the chain: rising from 0 to 1 */
    int *pairs;     /* the same: that which sews it, or -1 */
} chain;

typedef struct {
    cs_seams *seams;
    const cs_surface *surface;
    cs_sewn_pair pattern;
} sewer;

/* The corner that faces the edge from a corner to a node; -1 if its triangle has no such edge. */
static int corner_facing(const cs_surface *surface, int corner, int node) {
    const int next = cs_next_corner(corner), previous = cs_previous_corner(corner);
    if (!cs_takes_part(surface, corner / 3)) {
        return -1;
    }
    return surface->corner_nodes[next] == node       ? previous
           : surface->corner_nodes[previous] == node ? next
                                                     : -1;
}

/* A corner at `node`: beside its edge to `other`, if it has one. */
static int corner_beside(const cs_surface *surface, int node, int other) {
    int found = -1;
    CS_FOR_EACH_CORNER(corner, surface->fans, node) {
        if (corner_facing(surface, corner, other) >= 0) {
            return corner;
        }
        found = found < 0 && cs_takes_part(surface, corner / 3) ? corner : found;
    }
    return found;
}

static bool is_on_border(const cs_surface *surface, int facing) {
    return facing >= 0 && surface->around[facing] == facing;
}

/* ---- Shares ---- */

static chain measure_chain(cs_arena *scratch, const cs_surface *surface, cs_indices nodes) {
    chain c = {nodes.items, nodes.count, 0, cs_new(scratch, double, nodes.count),
               cs_new(scratch, int, nodes.count)};
    for (int i = 1; !scratch->failed && i < c.count; i++) {
        const int from = c.nodes[i - 1], to = c.nodes[i],
                  edge = corner_facing(surface, corner_beside(surface, from, to), to);
        const double length =
            edge >= 0 ? surface->edge_length[edge] : cs_distance(surface->rest[from], surface->rest[to]);
        c.shares[i] = c.length += cs_max(length, 1e-3 * cs_cloth_at(surface, to)->spacing);
    }
    for (int i = 0; !scratch->failed && i < c.count; i++) {
        c.shares[i] /= c.length;
        c.pairs[i] = -1;
    }
    return c;
}

/* The first node of the edge that has a share. */
static int edge_at(const chain *c, double share) {
    int low = 0;
    for (int high = c->count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(c->shares[middle] <= share ? &low : &high) = middle;
    }
    return low;
}

static int nearest_to(const chain *c, double share) {
    const int edge = edge_at(c, share);
    return edge + (c->shares[edge + 1] - share < share - c->shares[edge]);
}

/* A rider exactly on each of the rail's nodes leaves no crack, however the seam bends. So the nearest is
 * moved there, and those in between are spread out again, unless that would stretch the riders' chain by over
 * 2%. A chain that gathers has length to spare. */
static void align_riders(const chain *riders, const chain *rail) {
    const double spare = cs_max(riders->length / rail->length - 1, 0) + 0.02;
    int last = 0;
    double last_share = 0; /* before it was moved */
    for (int i = 1, next = 0; i < rail->count; i++) {
        const double share = rail->shares[i];
        while (next + 1 < riders->count && (next == last || fabs(riders->shares[next + 1] - share) <
                                                                fabs(riders->shares[next] - share))) {
            next++;
        }
        const bool is_end = i == rail->count - 1;
        const double own = riders->shares[next];
        if (!is_end && (next == riders->count - 1 ||
                        fabs(own - share) >
                            spare / 2 * cs_min(share - rail->shares[i - 1], rail->shares[i + 1] - share))) {
            continue;
        }
        const double from = riders->shares[last], scale = (share - from) / (own - last_share);
        for (int j = last + 1; j < next; j++) {
            riders->shares[j] = from + (riders->shares[j] - last_share) * scale;
        }
        riders->shares[next] = share;
        last = next;
        last_share = own;
    }
}

/* Real gathers are pleats that are finer than the mesh, and take hardly any force. So the edges of the longer
 * chain are weakened until they push back as at a strain of 1%. Otherwise they would stretch the shorter one.
 */
static void ease_chain(const sewer *s, const chain *longer, double shorter_length) {
    const double allowed_strain = 0.01, strain = 1 - shorter_length / longer->length;
    if (strain > allowed_strain && cs_reserve(s->surface->arena, s->seams->ease, s->surface->input_count)) {
        for (int i = 0; i < longer->count; i++) {
            s->seams->ease[longer->nodes[i]] = (float)(allowed_strain / strain);
        }
    }
}

/* ---- Pairs and stitches ---- */

/* At the corners beside the edge to `neighbour`, or at all if there is none. `towards` is the far end of the
 * edge that it is sewn to there. A rider is held at all, since a twin that came free would lie on the edge
 * with no kerf. */
static void stitch_beside(const sewer *s, int pair, int neighbour, int towards) {
    const cs_surface *surface = s->surface;
    const int *nodes = s->seams->pairs.items[pair].nodes;
    const int held = corner_beside(surface, nodes[1], towards),
              held_edge = corner_facing(surface, held, towards);
    const int far_end = held_edge < 0                       ? corner_beside(surface, towards, nodes[1])
                        : held_edge == cs_next_corner(held) ? cs_previous_corner(held)
                                                            : cs_next_corner(held);
    const bool has_edge = corner_facing(surface, corner_beside(surface, nodes[0], neighbour), neighbour) >= 0;
    CS_FOR_EACH_CORNER(corner, surface->fans, nodes[0]) {
        const int edge = corner_facing(surface, corner, neighbour);
        if (has_edge ? edge >= 0 : cs_takes_part(surface, corner / 3)) {
            cs_add_stitch(s->seams, surface,
                          (cs_seam_stitch){pair,
                                           {corner, held},
                                           !is_on_border(surface, edge) || !is_on_border(surface, held_edge),
                                           far_end});
        }
    }
}

static void sew_node(const sewer *s, const chain *own, int index, const chain *other) {
    const double share = own->shares[index];
    const int nearest = nearest_to(other, share), edge = edge_at(other, share),
              towards = nearest == edge ? edge + 1 : edge;
    cs_sewn_pair pair = s->pattern;
    pair.nodes[0] = own->nodes[index];
    pair.nodes[1] = other->nodes[nearest];
    pair.towards = other->nodes[towards];
    pair.along = fabs((share - other->shares[nearest]) / (other->shares[towards] - other->shares[nearest]));
    pair.along = pair.along < LEAST_ALONG ? 0 : pair.along;
    const cs_vec3 end = cs_start_position(s->surface, pair.nodes[1]),
                  span = cs_sub(cs_start_position(s->surface, pair.towards), end);
    const cs_vec3 gap =
        cs_sub(cs_start_position(s->surface, pair.nodes[0]), cs_add_scaled(end, span, pair.along));
    pair.slide = cs_sub(gap, cs_reject(gap, cs_normalize(span)));
    s->seams->has_riders |= pair.along > 0;
    if (pair.nodes[0] == pair.towards && pair.along > 0) {
        return;
    }
    own->pairs[index] = cs_add_sewn_pair(s->seams, s->surface, pair);
    if (own->pairs[index] >= 0 && pair.along > 0) {
        stitch_beside(s, own->pairs[index], -1, pair.towards);
    }
    for (int way = -1; own->pairs[index] >= 0 && pair.along == 0 && way <= 1; way += 2) {
        if (index + way >= 0 && index + way < own->count) {
            stitch_beside(s, own->pairs[index], own->nodes[index + way],
                          other->nodes[cs_max_int(cs_min_int(nearest + way, other->count - 1), 0)]);
        }
    }
}

/* ---- Chords ---- */

static void add_chord(cs_seams *seams, const cs_surface *surface, int node, cs_seam_chord chord) {
    const int *nodes = cs_triangle_nodes(surface, chord.edge / 3);
    if (node == nodes[0] || node == nodes[1] || node == nodes[2]) {
        return;
    }
    CS_FOR_EACH_CORNER(corner, surface->fans, node) {
        chord.corner = corner;
        cs_append(surface->arena, seams->chords, chord);
    }
}

static void find_chord(const sewer *s, const chain *rail, int index, const chain *riders) {
    const int first = edge_at(riders, rail->shares[index]), to = riders->nodes[first + 1];
    const cs_seam_chord chord = {
        .edge = corner_facing(s->surface, corner_beside(s->surface, riders->nodes[first], to), to),
        .pairs = {riders->pairs[first], riders->pairs[first + 1]}};
    for (int end = 0; end < 2; end++) {
        const cs_sewn_pair *pair = chord.pairs[end] >= 0 ? &s->seams->pairs.items[chord.pairs[end]] : NULL;
        if (pair && pair->along == 0 && pair->nodes[1] == rail->nodes[index]) {
            return;
        }
    }
    if (chord.edge >= 0) {
        add_chord(s->seams, s->surface, rail->nodes[index], chord);
    }
}

void cs_share_chords(cs_seams *seams, const cs_surface *surface) {
    for (int i = 0, count = seams->chords.count; i < count; i++) {
        const cs_seam_chord chord = seams->chords.items[i];
        const int node = surface->corner_nodes[chord.corner];
        if (i > 0 && seams->chords.items[i - 1].edge == chord.edge &&
            surface->corner_nodes[seams->chords.items[i - 1].corner] == node) {
            continue;
        }
        for (int p = 0; p < seams->pairs.count; p++) {
            const int *nodes = seams->pairs.items[p].nodes;
            if (seams->pairs.items[p].along == 0 && (nodes[0] == node || nodes[1] == node)) {
                add_chord(seams, surface, nodes[nodes[0] == node], chord);
            }
        }
    }
}

/* ---- Sewn edges ---- */

/* Puts a stretch of shares on one of a chain's edges. False unless that is an edge of the border. */
static bool place_stretch(const cs_surface *surface, const chain *c, int index, const double shares[2],
                          int side, cs_sewn_edge *edge) {
    const int from = c->nodes[index], to = c->nodes[index + 1],
              corner = corner_facing(surface, corner_beside(surface, from, to), to);
    if (!is_on_border(surface, corner)) {
        return false;
    }
    edge->corners[side] = corner;
    for (int end = 0; end < 2; end++) {
        const double along = (shares[end] - c->shares[index]) / (c->shares[index + 1] - c->shares[index]);
        edge->spans[side][end] = surface->corner_nodes[cs_next_corner(corner)] == from ? along : 1 - along;
    }
    return true;
}

/* One for each overlap of an edge of side a with one of side b. */
static void add_sewn_edges(const sewer *s, const chain sides[2], int riding_side) {
    for (int at[2] = {0, 0}; at[0] + 1 < sides[0].count && at[1] + 1 < sides[1].count;) {
        const double ends[2] = {sides[0].shares[at[0] + 1], sides[1].shares[at[1] + 1]};
        const double shares[2] = {cs_max(sides[0].shares[at[0]], sides[1].shares[at[1]]),
                                  cs_min(ends[0], ends[1])};
        const int *pairs = &sides[riding_side].pairs[at[riding_side]];
        cs_sewn_edge edge = {
            .pairs = {pairs[0], pairs[1]}, .bend = s->pattern.bend, .angle = s->pattern.angle};
        if (place_stretch(s->surface, &sides[0], at[0], shares, 0, &edge) &&
            place_stretch(s->surface, &sides[1], at[1], shares, 1, &edge) &&
            edge.corners[0] / 3 != edge.corners[1] / 3) {
            cs_append(s->surface->arena, s->seams->edges, edge);
        }
        at[0] += ends[0] <= ends[1];
        at[1] += ends[1] <= ends[0];
    }
}

void cs_sew_chains(cs_seams *seams, const cs_surface *surface, const cs_indices chains[2],
                   cs_sewn_pair pattern) {
    cs_arena scratch = {0};
    const sewer s = {seams, surface, pattern};
    const chain sides[2] = {measure_chain(&scratch, surface, chains[0]),
                            measure_chain(&scratch, surface, chains[1])};
    const chain *riders = &sides[sides[1].count > sides[0].count], *rail = &sides[riders == sides];
    if (!scratch.failed) {
        ease_chain(&s, riders, rail->length);
        ease_chain(&s, rail, riders->length);
        align_riders(riders, rail);
        for (int i = 0; i < riders->count; i++) {
            sew_node(&s, riders, i, rail);
        }
        /* Where the rail is the finer of the two, a node of it may have no rider near. It rides in its turn.
         */
        for (int i = 0; i < rail->count; i++) {
            if (nearest_to(rail, riders->shares[nearest_to(riders, rail->shares[i])]) != i) {
                sew_node(&s, rail, i, riders);
            } else {
                find_chord(&s, rail, i, riders);
            }
        }
        add_sewn_edges(&s, sides, riders != sides);
    }
    surface->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
}
