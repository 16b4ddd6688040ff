#include "sim/elements.h"
#include "sim/links.h"
#include "sim/world.h"

enum { KEPT = -1 }; /* stands in for a corner's node while its fan is walked */

void cs_make_divisible(cs_world *world, int index) {
    cs_surface *s = &world->surface;
    cs_cloth *cloth = &s->cloths[index];
    if (cloth->is_divisible || (!cs_is_fabric(cloth->def) && !cs_links_tie(&world->arena, s, cloth))) {
        return;
    }
    cloth->is_divisible = true;
    cs_clock_bound_cloth(world, index);
    for (int n = cloth->vertices.first; world->state.nodes.offset && n < cloth->vertices.end; n++) {
        if (cs_is_node(s, n)) {
            cs_elements_update_node(world, n);
        }
    }
}

bool cs_crack(cs_world *world, int corner) {
    cs_surface *s = &world->surface;
    if (s->is_cracked[corner] || s->around[corner] < 0 || s->around[corner] == corner) {
        return false;
    }
    CS_FOR_EACH_IN_RING(member, s->around, corner) {
        s->is_cracked[member] = true;
    }
    cs_append(&world->arena, world->parting.loosened, s->corner_nodes[cs_next_corner(corner)]);
    cs_append(&world->arena, world->parting.loosened, s->corner_nodes[cs_previous_corner(corner)]);
    return true;
}

/* ---- Links ---- */

static int link_along(const cs_surface *s, int corner) {
    return s->link_at ? s->link_at[corner] : -1;
}

/* Each long link at a node follows its corner, or is removed if it now spans a gap. */
static void follow_ties(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    for (int i = s->first_tie ? s->first_tie[s->node_of[s->source[node]]] : -1; i >= 0;
         i = s->ties.items[i].next) {
        const cs_tie tie = s->ties.items[i];
        cs_link *link = &s->links.items[tie.link];
        if (link->nodes[0] < 0) {
            continue;
        }
        if (s->is_gone[tie.corners[0] / 3] || s->is_gone[tie.corners[1] / 3] ||
            s->corner_nodes[tie.corners[0]] != s->corner_nodes[tie.corners[1]]) {
            cs_elements_remove_link(world, tie.link);
        } else if (tie.end >= 0) {
            link->nodes[tie.end] = s->corner_nodes[tie.corners[0]];
            cs_elements_update_link(world, tie.link);
        }
    }
}

/* The ring at `corner` has left one of `size` corners, and takes a link of its own. */
static void copy_link(cs_world *world, int corner, int size, int node, int twin) {
    cs_surface *s = &world->surface;
    const int original = link_along(s, corner), copy = s->links.count;
    if (original < 0 || !cs_reserve(&world->arena, s->links.items, copy + 1)) {
        return;
    }
    const int *ends = s->links.items[original].nodes;
    const int slots[2] = {s->slot_of[ends[0] == node ? twin : ends[0]],
                          s->slot_of[ends[1] == node ? twin : ends[1]]};
    if (!cs_element_copy_link(&world->state, cs_link_kind(cs_cloth_at(s, node)), original, copy, slots)) {
        return;
    }
    cs_link *links = s->links.items;
    links[s->links.count++] = links[original];
    links[copy].portion *= (float)cs_ring_size(s->around, corner) / (float)size;
    links[original].portion -= links[copy].portion;
    CS_FOR_EACH_IN_RING(member, s->around, corner) {
        s->link_at[member] = copy;
    }
    cs_elements_update_link(world, original);
}

/* ---- Splitting ---- */

static bool edge_has_node(const cs_surface *s, int corner, int node) {
    return s->corner_nodes[cs_next_corner(corner)] == node ||
           s->corner_nodes[cs_previous_corner(corner)] == node;
}

/* Parts a ring into the corners whose edge has the twin, as `first` has, and the rest. Both keep their order.
 */
static void part_edge(cs_world *world, int first, int node, int twin) {
    cs_surface *s = &world->surface;
    const int size = cs_ring_size(s->around, first);
    int heads[2] = {-1, -1}, tails[2] = {-1, -1};
    for (int i = 0, corner = first, next; i < size; i++, corner = next) {
        const int side = edge_has_node(s, corner, twin);
        next = s->around[corner];
        *(heads[side] < 0 ? &heads[side] : &s->around[tails[side]]) = corner;
        tails[side] = corner;
        s->around[corner] = heads[side];
    }
    if (heads[0] >= 0) {
        copy_link(world, first, size, node, twin);
    }
    const int link = link_along(s, first);
    if (link >= 0) {
        int *ends = s->links.items[link].nodes;
        ends[0] = ends[0] == node ? twin : ends[0];
        ends[1] = ends[1] == node ? twin : ends[1];
        cs_elements_update_link(world, link);
    }
}

/* Marks as KEPT the corners at a node that hold on to its first. Returns whether there are any others. */
static bool mark_first_fan(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    cs_indices *kept = &world->parting.fan;
    int corners = 0;
    kept->count = 0;
    CS_FOR_EACH_CORNER(corner, s->fans, node) {
        if (cs_takes_part(s, corner / 3) && corners++ == 0) {
            cs_append(&world->arena, *kept, corner);
            s->corner_nodes[corner] = KEPT;
        }
    }
    for (int i = 0; i < kept->count; i++) {
        for (int edge = cs_next_corner(kept->items[i]); edge != kept->items[i]; edge = cs_next_corner(edge)) {
            CS_FOR_EACH_IN_RING(member, s->around, edge) {
                const int next = cs_next_corner(member),
                          beside = s->corner_nodes[next] == node ? next : cs_previous_corner(member);
                if (!s->is_cracked[edge] && s->corner_nodes[beside] == node) {
                    cs_append(&world->arena, *kept, beside);
                    s->corner_nodes[beside] = KEPT;
                }
            }
        }
    }
    return kept->count < corners;
}

/* A triangle with no area between two nodes would span the gap, and is no loss. */
static void remove_collapsed(cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    for (int corner = s->fans.first[node]; corner >= 0;) {
        const bool is_collapsed = !cs_takes_part(s, corner / 3);
        if (is_collapsed) {
            cs_remove_triangle(world, corner / 3);
        }
        corner = is_collapsed ? s->fans.first[node] : s->fans.next[corner];
    }
}

/* Corners that had one vertex keep one: each welded vertex gets its own twin. `twin` is the first. */
static int twin_vertex(cs_world *world, int vertex, int twin) {
    cs_surface *s = &world->surface;
    for (int made = twin; made < s->vertex_count; made++) {
        if (s->source[made] == s->source[vertex]) {
            return made;
        }
    }
    const int made = cs_surface_add_twin(&world->arena, s, vertex);
    if (made >= 0) {
        s->node_of[made] = twin;
    }
    return made < 0 ? twin : made;
}

/* Gives the twin every corner that is not KEPT. */
static void deal_corners(cs_world *world, int node, int twin) {
    cs_surface *s = &world->surface;
    int *tails[2] = {&s->fans.first[twin], &s->fans.first[node]};
    for (int corner = s->fans.first[node]; corner >= 0; corner = s->fans.next[corner]) {
        const bool is_kept = s->corner_nodes[corner] == KEPT;
        s->corner_nodes[corner] = is_kept ? node : twin;
        *tails[is_kept] = corner;
        tails[is_kept] = &s->fans.next[corner];
    }
    *tails[0] = *tails[1] = -1;
    CS_FOR_EACH_CORNER(corner, s->fans, twin) {
        s->corner_vertices[corner] = twin_vertex(world, s->corner_vertices[corner], twin);
    }
}

/* The new node, with a slot and no corners; -1 when out of memory. */
static int add_twin(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    int first_moved = s->fans.first[node];
    while (s->corner_nodes[first_moved] == KEPT) {
        first_moved = s->fans.next[first_moved];
    }
    const int slot = world->arena.failed ? -1 : cs_layout_add_twin(&world->state, s->slot_of[node]);
    if (slot < 0 || !cs_reserve(&world->arena, s->node_at, world->state.block_count * CS_BATCH)) {
        return -1;
    }
    const int twin = cs_surface_add_twin(&world->arena, s, s->corner_vertices[first_moved]);
    if (twin >= 0) {
        s->rest[twin] = s->rest[node];
        s->condition[twin] = s->condition[node];
        s->slot_of[twin] = slot;
        s->node_at[slot] = twin;
    }
    return twin;
}

static void unmark_fan(cs_surface *s, int node) {
    CS_FOR_EACH_CORNER(corner, s->fans, node) {
        s->corner_nodes[corner] = node;
    }
}

/* The twin, which may have to split again; -1 if the fan is whole. */
static int split(cs_world *world, int node) {
    cs_surface *s = &world->surface;
    const bool is_apart = mark_first_fan(world, node);
    unmark_fan(s, node);
    if (!is_apart) {
        return -1;
    }
    remove_collapsed(world, node);
    cs_tethers_disturb(world, node);
    mark_first_fan(world, node);
    const int twin = add_twin(world, node);
    if (twin < 0) {
        unmark_fan(s, node);
        return -1;
    }
    deal_corners(world, node, twin);
    CS_FOR_EACH_CORNER(corner, s->fans, twin) {
        part_edge(world, cs_next_corner(corner), node, twin);
        part_edge(world, cs_previous_corner(corner), node, twin);
    }
    CS_FOR_EACH_CORNER(corner, s->fans, twin) {
        const int across = cs_corner_across(s->around, corner);
        cs_elements_update_triangle(world, across < 0 ? corner / 3 : across / 3);
        cs_pressure_open(world, corner / 3);
    }
    cs_update_around(world, node);
    cs_update_around(world, twin);
    cs_holds_add_twin(world, node, twin);
    cs_tethers_disturb(world, twin);
    cs_fire_reconsider(world, node);
    cs_fire_reconsider(world, twin);
    s->changes++;
    return twin;
}

void cs_split_loosened(cs_world *world) {
    cs_indices *loosened = &world->parting.loosened;
    for (int i = 0; i < loosened->count; i++) {
        for (int node = loosened->items[i]; node >= 0 && !world->arena.failed;) {
            node = split(world, node);
        }
    }
    loosened->count = 0;
}

void cs_update_around(cs_world *world, int node) {
    const cs_surface *s = &world->surface;
    cs_elements_update_node(world, node);
    CS_FOR_EACH_CORNER(corner, s->fans, node) {
        if (!cs_takes_part(s, corner / 3)) {
            continue;
        }
        cs_elements_update_triangle(world, corner / 3);
        for (int edge = cs_next_corner(corner); edge != corner; edge = cs_next_corner(edge)) {
            if (link_along(s, edge) >= 0) {
                cs_elements_update_link(world, link_along(s, edge));
            }
        }
    }
    follow_ties(world, node);
}

/* ---- Vanishing ---- */

static void leave_fan(cs_surface *s, int corner) {
    int *link = &s->fans.first[s->corner_nodes[corner]];
    while (*link != corner) {
        link = &s->fans.next[*link];
    }
    *link = s->fans.next[corner];
}

/* Returns another corner of the ring, or -1. */
static int leave_ring(cs_world *world, int corner) {
    cs_surface *s = &world->surface;
    const int size = cs_ring_size(s->around, corner), link = link_along(s, corner);
    int before = corner;
    while (s->around[before] != corner) {
        before = s->around[before];
    }
    s->around[before] = s->around[corner];
    s->around[corner] = -1;
    if (link >= 0 && size == 1) {
        cs_elements_remove_link(world, link);
    } else if (link >= 0) {
        s->links.items[link].portion *= (float)(size - 1) / (float)size;
        cs_elements_update_link(world, link);
    }
    return size > 1 ? before : -1;
}

void cs_remove_triangle(cs_world *world, int triangle) {
    cs_surface *s = &world->surface;
    const int *nodes = cs_triangle_nodes(s, triangle);
    const bool took_part = cs_takes_part(s, triangle);
    int neighbours[3] = {-1, -1, -1};
    s->is_gone[triangle] = true;
    s->changes++;
    for (int k = 0; k < 3 && took_part; k++) {
        cs_tethers_disturb(world, nodes[k]);
    }
    for (int k = 0; k < 3; k++) {
        leave_fan(s, 3 * triangle + k);
        neighbours[k] = took_part ? leave_ring(world, 3 * triangle + k) : -1;
    }
    if (!took_part) {
        return;
    }
    cs_pressure_open(world, triangle);
    cs_elements_update_triangle(world, triangle);
    for (int k = 0; k < 3; k++) {
        cs_elements_update_node(world, nodes[k]);
        follow_ties(world, nodes[k]);
        CS_FOR_EACH_CORNER(corner, s->fans, nodes[k]) { /* some other now owns the node */
            cs_contact_change_facet(&world->contact, corner / 3, cs_facet_of(s, corner / 3));
        }
        CS_FOR_EACH_IN_RING(neighbour, s->around, neighbours[k]) {
            cs_elements_update_triangle(world, neighbour / 3);
        }
    }
}
