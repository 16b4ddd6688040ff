/* Follows each link through the triangles that it lies on. It goes from node to node, each time along an edge
 * or across one. */
#include "sim/links.h"

#include <string.h>

typedef struct {
    cs_arena *arena;
    cs_surface *surface;
    int link;
} tracer;

/* The corners at which one step of a link starts and ends. */
typedef struct {
    int from, to;
} step;

static void tie(const tracer *t, int a, int b, int end) {
    cs_surface *s = t->surface;
    int *first = &s->first_tie[s->corner_nodes[a]];
    cs_append(t->arena, s->ties, (cs_tie){t->link, {a, b}, end, *first});
    *first = t->arena->failed ? *first : s->ties.count - 1;
}

static int corner_with(const cs_surface *s, int triangle, int node) {
    const int *nodes = cs_triangle_nodes(s, triangle);
    return nodes[0] == node   ? 3 * triangle
           : nodes[1] == node ? 3 * triangle + 1
           : nodes[2] == node ? 3 * triangle + 2
                              : -1;
}

static step step_along(const cs_surface *s, int from, int to) {
    CS_FOR_EACH_CORNER(corner, s->fans, from) {
        if (cs_takes_part(s, corner / 3) && corner_with(s, corner / 3, to) >= 0) {
            return (step){corner, corner_with(s, corner / 3, to)};
        }
    }
    return (step){-1, -1};
}

static step step_across(const tracer *t, int from, int to) {
    const cs_surface *s = t->surface;
    CS_FOR_EACH_CORNER(corner, s->fans, from) {
        const int across = cs_corner_across(s->around, corner);
        if (across >= 0 && s->corner_nodes[across] == to) {
            for (int end = cs_next_corner(corner); end != corner; end = cs_next_corner(end)) {
                tie(t, end, corner_with(s, across / 3, s->corner_nodes[end]), -1);
            }
            return (step){corner, across};
        }
    }
    return (step){-1, -1};
}

static void trace_edge(const tracer *t, const cs_link *link) {
    cs_surface *s = t->surface;
    const step along = step_along(s, link->nodes[0], link->nodes[1]);
    if (along.from >= 0) {
        const int facing =
            cs_next_corner(along.from) == along.to ? cs_next_corner(along.to) : cs_next_corner(along.from);
        CS_FOR_EACH_IN_RING(corner, s->around, facing) {
            s->link_at[corner] = t->link;
        }
    }
}

static void trace_long_link(const tracer *t, const cs_cloth *cloth, const cs_link *link) {
    const cs_surface *s = t->surface;
    for (int i = 1, vertex = link->nodes[0], arrived = -1; i <= link->steps; i++) {
        const int next =
            i == link->steps ? link->nodes[1] : cs_grid_neighbour(cloth, vertex, link->right, link->down);
        const int from = s->node_of[vertex], to = s->node_of[next];
        step taken = link->steps > 1 ? step_along(s, from, to) : (step){-1, -1};
        taken = taken.from < 0 ? step_across(t, from, to) : taken;
        if (taken.from < 0) {
            return;
        }
        tie(t, taken.from, i == 1 ? taken.from : arrived, i == 1 ? 0 : -1);
        if (i == link->steps) {
            tie(t, taken.to, taken.to, 1);
        }
        vertex = next;
        arrived = taken.to;
    }
}

bool cs_links_tie(cs_arena *arena, cs_surface *s, const cs_cloth *cloth) {
    if (!s->link_at) {
        s->link_at = cs_new(arena, int, 3 * s->triangle_count);
        s->first_tie = cs_new(arena, int, s->input_count);
        if (arena->failed) {
            return false;
        }
        memset(s->link_at, -1, 3 * (size_t)s->triangle_count * sizeof *s->link_at);
        memset(s->first_tie, -1, (size_t)s->input_count * sizeof *s->first_tie);
    }
    for (tracer t = {arena, s, cloth->links.first}; t.link < cloth->links.end; t.link++) {
        const cs_link *link = &s->links.items[t.link];
        if (link->is_edge) {
            trace_edge(&t, link);
        } else {
            trace_long_link(&t, cloth, link);
        }
    }
    return !arena->failed;
}
