#include "script/welds.h"

#include "base/sets.h"
#include "contact/ignored_intersections.h"
#include "fracture/kerf.h"
#include "fracture/separation.h"
#include "script/chords.h"
#include "script/riders.h"
#include "script/seams.h"

#include <stdlib.h>
#include <string.h>

/* Only the entries of this tick's members are valid. */
struct cs_weld_scratch {
    bool is_listed;
    int size, root;  /* of a set, at its leader. The root is a fixed node, if the set has one. */
    double mass;     /* kg, at a set's leader: of the nodes that have been welded so far */
    int group;       /* the collision group that it has had so far, which is named after a member */
    bool has_broken; /* at that member: the group is no longer one set */
    cs_vec3 way;     /* to the side that an undone stitch came from; else 0 */
};

typedef struct {
    cs_indices members;
    struct cs_weld_scratch *at;
    int *sets; /* by node; see base/sets.h */
    const cs_sewing *sewing;
    const cs_surface *surface;
    cs_solver *solver;
    cs_contact *contact;
} welder;

static bool holds(const welder *w, int stitch, int nodes[2]) {
    return w->sewing->stitches[stitch].stage == CS_STITCH_CLOSED &&
           cs_stitch_nodes(w->sewing, w->surface, stitch, nodes);
}

static int stitch_count(const welder *w) {
    return w->surface->model->seams.stitches.count;
}

/* Lists each node once, and makes it a set of its own. */
static void list_members(welder *w) {
    for (int i = 0, nodes[2]; i < stitch_count(w); i++) {
        for (int side = 0; side < 2 && holds(w, i, nodes); side++) {
            cs_append(w->surface->arena, w->members, nodes[side]);
        }
    }
    int kept = 0;
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[kept] = w->members.items[i];
        kept += !w->at[node].is_listed;
        w->at[node] = (struct cs_weld_scratch){
            .is_listed = true,
            .root = node,
            .group = (int)w->solver->nodes.collision_group[w->surface->slot_of[node]]};
        w->sets[node] = node;
    }
    w->members.count = kept;
}

/* The twins of a rider that are held at one point of its edge. */
static void join_twin_riders(const welder *w, int stitch, int node) {
    const int first = cs_pair_of_stitch(&w->surface->model->seams, stitch)->stitches.first;
    for (int i = first, nodes[2]; i < stitch; i++) {
        if (holds(w, i, nodes) && nodes[0] != node &&
            cs_distance(cs_stitch_goal(w->surface, i), cs_stitch_goal(w->surface, stitch)) == 0) {
            cs_sets_join(w->sets, node, nodes[0]);
        }
    }
}

static void join_stitches(const welder *w) {
    for (int i = 0, nodes[2]; i < stitch_count(w); i++) {
        const cs_sewn_pair *pair = cs_pair_of_stitch(&w->surface->model->seams, i);
        if (!holds(w, i, nodes)) {
            continue;
        }
        if (pair->along == 0) {
            cs_sets_join(w->sets, nodes[0], nodes[1]);
        } else {
            join_twin_riders(w, i, nodes[0]);
        }
    }
}

static struct cs_weld_scratch *set_of(const welder *w, int node) {
    return &w->at[cs_sets_leader(w->sets, node)];
}

static bool is_fixed(const welder *w, int node) {
    return w->surface->condition[node].is_fixed;
}

static void measure_sets(const welder *w) {
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i];
        struct cs_weld_scratch *set = set_of(w, node);
        set->size++;
        set->root = is_fixed(w, node) && (!is_fixed(w, set->root) || node < set->root) ? node : set->root;
    }
}

/* ---- Welds ---- */

static void add_weld(const welder *w, int root, int node, double share_of_root, double h) {
    cs_solver *solver = w->solver;
    if (cs_reserve(solver->arena, solver->stitches, solver->stitch_count + 1)) {
        solver->stitches[solver->stitch_count++] =
            (cs_stitch){.slots = {w->surface->slot_of[root], w->surface->slot_of[node]},
                        .shares = {(float)share_of_root, (float)(1 - share_of_root)},
                        .kind = CS_WELD,
                        .catching_up = (float)(cs_closing_speed(cs_cloth_at(w->surface, node)) * h)};
    }
}

/* The root takes in one node after another, and so ends with the motion of their centre of mass. Where there
 * are more than two, it then hands that back to the others. */
static void add_welds(const welder *w, double h) {
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < w->members.count; i++) {
            const int node = w->members.items[i];
            struct cs_weld_scratch *set = set_of(w, node);
            const double mass = w->surface->mass[node];
            if (node == set->root || is_fixed(w, node) || mass == 0 || (pass == 1 && set->size == 2)) {
                continue;
            }
            set->mass += mass;
            add_weld(w, set->root, node,
                     pass == 1 || is_fixed(w, set->root) ? 0
                                                         : mass / (set->mass + w->surface->mass[set->root]),
                     h);
        }
    }
}

/* Riders must find the ends of their edges welded, and leave them so. */
static void add_riders(const welder *w, cs_sewing *sewing, const cs_clock *clock, int first_weld) {
    cs_solver *solver = w->solver;
    const int welds = solver->stitch_count - first_weld;
    cs_seams_hold_riders(sewing, w->surface, solver, clock);
    cs_chords_hold(sewing, w->surface, solver);
    for (int i = 0; i < welds && cs_reserve(solver->arena, solver->stitches, solver->stitch_count + 1); i++) {
        solver->stitches[solver->stitch_count++] = solver->stitches[first_weld + i];
    }
}

static void link_welded_slots(const welder *w) {
    int *next = w->contact->welded_to;
    const int *slot_of = w->surface->slot_of;
    for (int i = 0; i < w->members.count; i++) {
        next[slot_of[w->members.items[i]]] = 0;
    }
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i], root = slot_of[set_of(w, node)->root];
        if (slot_of[node] != root) {
            next[slot_of[node]] = cs_next_welded(w->contact, root) + 1;
            next[root] = slot_of[node] + 1;
        }
    }
}

/* ---- Collision groups ---- */

/* Twins that parted while their pin was soft are not one point until it has brought them together again. */
static void join_fixed_twins(const welder *w) {
    const cs_surface *surface = w->surface;
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i];
        for (int twin = node; twin >= surface->input_count && is_fixed(w, node);) {
            twin = surface->node_of[surface->parent[twin]];
            if (w->at[twin].is_listed && is_fixed(w, twin) &&
                surface->condition[twin].pin == surface->condition[node].pin &&
                cs_distance(cs_position_of(surface, node), cs_position_of(surface, twin)) <
                    cs_thickness_across(surface, (const int[]){node, twin})) {
                cs_sets_join(w->sets, node, twin);
            }
        }
    }
}

/* Layers that were sewn face to face go back to the sides that they came from. */
static void note_sides_of_undone_stitches(const welder *w) {
    const cs_seam_stitch *stitches = w->surface->model->seams.stitches.items;
    for (int i = 0, nodes[2]; i < stitch_count(w); i++) {
        cs_stitch_nodes(w->sewing, w->surface, i, nodes);
        if (stitches[i].is_face_to_face && w->sewing->stitches[i].stage == CS_STITCH_UNDONE &&
            w->at[nodes[0]].is_listed && w->at[nodes[1]].is_listed) {
            w->at[nodes[0]].way = cs_scale(cs_normal_at(w->surface, nodes[0]), w->sewing->stitches[i].side);
            w->at[nodes[1]].way = cs_scale(w->at[nodes[0]].way, -1);
        }
    }
}

/* Towards their own triangles. */
static cs_vec3 way_of(const welder *w, cs_indices nodes) {
    cs_vec3 sum = {0, 0, 0};
    for (int i = 0; i < nodes.count; i++) {
        sum = cs_add(sum, cs_add(w->at[nodes.items[i]].way, cs_inward_at(w->surface, nodes.items[i])));
    }
    return cs_scale(sum, 1.0 / nodes.count);
}

typedef struct {
    int group, node;
} grouped_node;

static int compare_grouped(const void *first, const void *second) {
    const grouped_node *a = first, *b = second;
    return a->group != b->group ? a->group - b->group : a->node - b->node;
}

/* Takes one new set after another out of an old group, and leaves a fixed one until last. A set that cannot
 * be taken out yet stays in the group, welded to it, and is tried again in the next tick. */
static void break_up(const welder *w, cs_indices staying, int *room) {
    int last = cs_sets_leader(w->sets, staying.items[0]);
    for (int i = 0; i < staying.count; i++) {
        last = is_fixed(w, staying.items[i]) ? cs_sets_leader(w->sets, staying.items[i]) : last;
    }
    for (int i = 0; i < staying.count; i++) {
        const int leaving = cs_sets_leader(w->sets, staying.items[i]);
        if (leaving == cs_sets_leader(w->sets, last)) {
            continue;
        }
        cs_indices moving = {room, 0}, rest = {room + staying.count, 0};
        for (int j = 0; j < staying.count; j++) {
            cs_indices *side = cs_sets_leader(w->sets, staying.items[j]) == leaving ? &moving : &rest;
            side->items[side->count++] = staying.items[j];
        }
        if (cs_open_kerf(w->surface, w->solver, w->contact, moving, rest,
                         cs_scale(cs_sub(way_of(w, moving), way_of(w, rest)), 0.5))) {
            memcpy(staying.items, rest.items, (size_t)rest.count * sizeof *rest.items);
            staying.count = rest.count;
            i = -1;
        } else {
            cs_sets_join(w->sets, leaving, last);
        }
    }
}

static void break_up_groups(const welder *w) {
    cs_arena scratch = {0};
    CS_LIST(grouped_node) broken = {0};
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i];
        w->at[w->at[node].group].has_broken |= set_of(w, node) != set_of(w, w->at[node].group);
    }
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i];
        if (w->at[w->at[node].group].has_broken && cs_is_live_node(w->surface, node)) {
            cs_append(&scratch, broken, (grouped_node){w->at[node].group, node});
        }
    }
    int *room = broken.count > 0 ? cs_new(&scratch, int, 3 * broken.count) : NULL;
    if (room) {
        qsort(broken.items, (size_t)broken.count, sizeof *broken.items, compare_grouped);
        note_sides_of_undone_stitches(w);
    }
    for (int first = 0, count; room && first < broken.count; first += count) {
        for (count = 0;
             first + count < broken.count && broken.items[first + count].group == broken.items[first].group;
             count++) {
            room[count] = broken.items[first + count].node;
        }
        break_up(w, (cs_indices){room, count}, room + count);
    }
    w->surface->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
}

/* Returns whether any has changed. */
static bool name_groups(const welder *w) {
    bool has_changed = false;
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[i];
        const int leader = cs_sets_leader(w->sets, node);
        w->solver->nodes.collision_group[w->surface->slot_of[node]] = (float)leader;
        if (w->at[node].group != leader) {
            has_changed = true;
            cs_search_again_round(w->surface, w->contact, node);
        }
    }
    return has_changed;
}

static void mark_sewn_slots(const welder *w) {
    memset(w->contact->is_sewn, 0, (size_t)w->solver->block_count * CS_BATCH * sizeof *w->contact->is_sewn);
    for (int i = 0, nodes[2]; i < stitch_count(w); i++) {
        for (int side = 0; side < 2 && holds(w, i, nodes); side++) {
            w->contact->is_sewn[w->surface->slot_of[nodes[side]]] = true;
        }
    }
}

static void mark_wedges(const welder *w) {
    const cs_seams *seams = &w->surface->model->seams;
    const int slots = w->solver->block_count * CS_BATCH;
    for (int i = 0; i < seams->wedges.count && cs_reserve(w->surface->arena, w->contact->wedge_gaps, slots);
         i++) {
        w->contact->wedge_gaps[w->surface->slot_of[seams->wedges.items[i].node]] = seams->wedges.items[i].gap;
    }
}

static void regroup(const welder *w) {
    cs_contact *contact = w->contact;
    join_fixed_twins(w);
    if (contact->self_collision) {
        break_up_groups(w);
    }
    /* Ignored intersections are known by their groups. */
    if (name_groups(w) && contact->ignored.crossings.count > 0 && !cs_update_ignored_intersections(contact)) {
        contact->arena->failed = true;
    }
}

static void keep_shared_members(welder *w) {
    int kept = 0;
    for (int i = 0; i < w->members.count; i++) {
        const int node = w->members.items[kept] = w->members.items[i];
        w->at[node].is_listed = false;
        kept += set_of(w, node)->size > 1;
    }
    w->members.count = kept;
}

void cs_welds_update(cs_welds *welds, cs_sewing *sewing, const cs_surface *surface, cs_solver *solver,
                     cs_contact *contact, const cs_clock *clock) {
    const int slots = solver->block_count * CS_BATCH;
    cs_arena *arena = surface->arena;
    const bool has_riders = surface->model->seams.has_riders;
    const bool has_seams = surface->model->seams.stitches.count > 0;
    if ((!has_seams && welds->members.count == 0) || !cs_reserve(arena, contact->welded_to, slots) ||
        !cs_reserve(arena, welds->scratch, surface->vertex_count) ||
        !cs_reserve(arena, welds->sets, surface->vertex_count) ||
        (has_seams && !cs_reserve(arena, contact->is_sewn, slots))) {
        return;
    }
    welder w = {welds->members, welds->scratch, welds->sets, sewing, surface, solver, contact};
    const int first_weld = solver->stitch_count;
    list_members(&w);
    join_stitches(&w);
    if (contact->facets.count > 0) {
        regroup(&w);
    }
    if (has_riders) {
        cs_riders_update(sewing, surface, solver, contact);
    }
    measure_sets(&w);
    add_welds(&w, clock->h);
    if (has_riders) {
        add_riders(&w, sewing, clock, first_weld);
    }
    link_welded_slots(&w);
    if (has_seams) {
        mark_sewn_slots(&w);
        mark_wedges(&w);
    }
    keep_shared_members(&w);
    welds->members = w.members;
}
