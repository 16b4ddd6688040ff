#include "dressing/tiers.h"

#include "base/sets.h"

typedef struct {
    cs_vec3 sum;
    double weight;
} mean;

static void add_to(mean *m, cs_vec3 value, double weight) {
    *m = (mean){cs_add_scaled(m->sum, value, weight), m->weight + weight};
}

static cs_vec3 value_of(mean m) {
    return cs_scale(m.sum, m.weight > 0 ? 1 / m.weight : 0);
}

/* What a panel covers, seen along its normal. */
typedef struct {
    mean centroid;    /* by area */
    mean core;        /* of the deepest points of the body behind it; the weight is the area that has any */
    double depth;     /* m: the mean depth of those points */
    double low, high; /* m along `up` */
} cover;

static double covered_share(const cover *c) {
    return c->core.weight / c->centroid.weight;
}

/* Of the points within an arm's length of a place, on a line through it. */
static cs_vec3 core_behind(const cs_distance_field *field, cs_vec3 place, cs_vec3 normal) {
    const double reach = 0.3 * field->size;
    return cs_deepest_along(field, cs_add_scaled(place, normal, -reach), normal, 2 * reach);
}

static cover survey_panel(const cs_mesh *mesh, const cs_wearer *wearer, int panel) {
    cover c = {.low = INFINITY, .high = -INFINITY};
    for (int t = mesh->spans[panel].first; t < mesh->spans[panel].end; t++) {
        const cs_vec3 a = mesh->positions[mesh->corners[3 * t]],
                      b = mesh->positions[mesh->corners[3 * t + 1]],
                      d = mesh->positions[mesh->corners[3 * t + 2]];
        const cs_vec3 middle = cs_scale(cs_add(cs_add(a, b), d), 1.0 / 3), normal = cs_area_normal(a, b, d);
        const cs_vec3 core = core_behind(wearer->field, middle, cs_normalize(normal));
        const double area = cs_length(normal) / 2, depth = -cs_distance_at(wearer->field, core);
        add_to(&c.centroid, middle, area);
        add_to(&c.core, core, depth > 0 ? area : 0);
        c.depth += area * cs_max(depth, 0);
        c.low = cs_min(c.low, cs_dot(middle, wearer->up));
        c.high = cs_max(c.high, cs_dot(middle, wearer->up));
    }
    c.depth /= cs_max(c.core.weight, 1e-30);
    return c;
}

typedef struct {
    const cs_pattern_mesh *mesh;
    const cs_wearer *wearer;
    int count; /* of panels */
    cover *covers;
    cs_tier *tiers;
} survey;

static double height_of(const survey *s, int panel) {
    return cs_dot(value_of(s->covers[panel].centroid), s->wearer->up);
}

/* The mean depth behind a panel, or 0 if most of it has nothing behind it. A neck or an arm has about half
 * the depth of a trunk. */
static double trunk_depth(const survey *s, int panel) {
    return covered_share(&s->covers[panel]) >= 0.5 ? s->covers[panel].depth : 0;
}

static cs_vec3 mark_root(const survey *s) {
    double deepest = 0;
    for (int p = 0; p < s->count; p++) {
        deepest = cs_max(deepest, trunk_depth(s, p));
    }
    int highest = -1;
    for (int p = 0; p < s->count; p++) {
        const bool covers_trunk = trunk_depth(s, p) >= 0.75 * deepest;
        highest = covers_trunk && (highest < 0 || height_of(s, p) > height_of(s, highest)) ? p : highest;
    }
    const cover *top = &s->covers[highest];
    mean centre = {0};
    for (int p = 0; p < s->count; p++) {
        const cover *c = &s->covers[p];
        const bool is_level = height_of(s, p) > top->low && height_of(s, p) < top->high;
        const bool is_root = p == highest || (c->depth >= 0.7 * top->depth &&
                                              covered_share(c) >= 0.6 * covered_share(top) && is_level);
        s->tiers[p].depth = is_root ? 0 : -1;
        add_to(&centre, value_of(deepest > 0 ? c->core : c->centroid), is_root ? c->centroid.weight : 0);
    }
    return value_of(centre);
}

/* Breadth first. Panels that nothing joins to the root, as a second garment's, are roots too. */
static void count_depths(const survey *s) {
    const cs_meshed_stitch *stitches = s->mesh->stitches;
    for (int depth = 0, reached = 1; reached > 0; depth++) {
        reached = 0;
        for (int i = 0; i < 2 * s->mesh->pattern.stitches.count; i++) {
            const int *panels = stitches[i / 2].panels;
            if (s->tiers[panels[i % 2]].depth == depth && s->tiers[panels[1 - i % 2]].depth < 0) {
                s->tiers[panels[1 - i % 2]].depth = depth + 1;
                reached++;
            }
        }
    }
    for (int p = 0; p < s->count; p++) {
        s->tiers[p].depth = cs_max_int(s->tiers[p].depth, 0);
    }
}

/* The way across its growth from the middle of a tier's far half to that of the limb behind it. The near half
 * may lie over the trunk. */
static cs_vec3 way_to_limb(const survey *s, int *sets, int leader, cs_vec3 middle, cs_tier tier) {
    const cs_mesh *mesh = &s->mesh->mesh;
    mean all = {0}, covering = {0};
    for (int v = 0; v < mesh->vertex_count; v++) {
        const int panel = s->mesh->panel_of[v];
        const int *first = &mesh->corners[3 * mesh->spans[panel].first];
        if (cs_sets_leader(sets, panel) == leader &&
            cs_dot(cs_sub(mesh->positions[v], middle), tier.growth) > 0) {
            const cs_vec3 normal = cs_normalize(cs_area_normal(
                mesh->positions[first[0]], mesh->positions[first[1]], mesh->positions[first[2]]));
            const cs_vec3 at = cs_add(mesh->positions[v], tier.shift), seen = cs_reject(at, normal);
            add_to(&all, seen, 1);
            add_to(&covering, seen,
                   cs_distance_at(s->wearer->field, core_behind(s->wearer->field, at, normal)) < 0);
        }
    }
    return covering.weight > 0 ? cs_reject(cs_sub(value_of(covering), value_of(all)), tier.growth)
                               : (cs_vec3){0, 0, 0};
}

/* A tube runs along its own seams, in whichever sense leads `away`. Zero for a tier that has none. */
static cs_vec3 along_seams(const survey *s, int *sets, int leader, cs_vec3 away) {
    const cs_vec3 *positions = s->mesh->mesh.positions;
    cs_vec3 sum = {0, 0, 0};
    for (int i = 0; i < s->mesh->pattern.stitches.count; i++) {
        const cs_meshed_stitch *stitch = &s->mesh->stitches[i];
        if (stitch->panels[0] != stitch->panels[1] && cs_sets_leader(sets, stitch->panels[0]) == leader &&
            cs_sets_leader(sets, stitch->panels[1]) == leader) {
            const cs_vec3 chord =
                cs_sub(positions[stitch->chains[0][stitch->count - 1]], positions[stitch->chains[0][0]]);
            sum = cs_add_scaled(sum, chord, cs_dot(chord, away) < 0 ? -1 : 1);
        }
    }
    return cs_normalize(sum);
}

static cs_tier describe_tier(const survey *s, int *sets, int leader, cs_vec3 centre) {
    mean centroid = {0}, seam = {0},
         socket = {0}; /* the last two are the sides of the seams that it hangs by */
    double covered = 0, top = -INFINITY;
    bool hangs_from_flounce = false;
    for (int p = 0; p < s->count; p++) {
        if (cs_sets_leader(sets, p) == leader) {
            add_to(&centroid, value_of(s->covers[p].centroid), s->covers[p].centroid.weight);
            covered += s->covers[p].core.weight;
            top = cs_max(top, s->covers[p].high);
        }
    }
    for (int i = 0; i < 2 * s->mesh->pattern.stitches.count; i++) {
        const cs_meshed_stitch *stitch = &s->mesh->stitches[i / 2];
        const cs_tier *other = &s->tiers[stitch->panels[1 - i % 2]];
        if (cs_sets_leader(sets, stitch->panels[i % 2]) == leader && other->depth < s->tiers[leader].depth) {
            hangs_from_flounce |= other->is_flounce;
            for (int k = 0; k < stitch->count; k++) {
                add_to(&seam, s->mesh->mesh.positions[stitch->chains[i % 2][k]], 1);
                add_to(&socket, s->mesh->mesh.positions[stitch->chains[1 - i % 2][k]], 1);
            }
        }
    }
    const cs_vec3 up = s->wearer->up, from_centre = cs_sub(value_of(socket), centre);
    const double near_axis = 0.05 * s->wearer->field->size;
    const bool hangs_round_trunk =
        cs_dot(from_centre, up) < 0 && cs_length(cs_reject(from_centre, up)) < near_axis;
    const bool is_spread_out =
        covered < 0.35 * centroid.weight || top > cs_dot(value_of(seam), up) + 0.03 * s->wearer->field->size;
    const bool is_flounce = hangs_from_flounce || (hangs_round_trunk && is_spread_out);
    cs_tier tier = {s->tiers[leader].depth, cs_scale(up, -1), .is_flounce = is_flounce};
    if (is_flounce || hangs_round_trunk) {
        return tier;
    }
    const cs_vec3 away = cs_normalize(cs_sub(value_of(centroid), value_of(seam))),
                  along = along_seams(s, sets, leader, away);
    const bool is_on_limb = cs_length(along) > 0 && cs_length(cs_reject(from_centre, up)) >= near_axis;
    tier.growth = is_on_limb ? along : away;
    for (int round = 0; is_on_limb && round < 3; round++) {
        tier.shift = cs_add(tier.shift, way_to_limb(s, sets, leader, value_of(centroid), tier));
    }
    return tier;
}

bool cs_find_tiers(cs_arena *arena, const cs_pattern_mesh *mesh, const cs_wearer *wearer, cs_tiers *out) {
    const int count = mesh->pattern.panels.count;
    const survey s = {mesh, wearer, count, cs_new(arena, cover, count), cs_new(arena, cs_tier, count)};
    int *sets = cs_new(arena, int, count);
    if (arena->failed) {
        return false;
    }
    for (int p = 0; p < count; p++) {
        s.covers[p] = survey_panel(&mesh->mesh, wearer, p);
        s.tiers[p].growth = cs_scale(wearer->up, -1);
    }
    *out = (cs_tiers){s.tiers, mark_root(&s)};
    count_depths(&s);
    cs_sets_reset(sets, count);
    for (int i = 0; i < mesh->pattern.stitches.count; i++) {
        const int *panels = mesh->stitches[i].panels;
        if (s.tiers[panels[0]].depth == s.tiers[panels[1]].depth) {
            cs_sets_join(sets, panels[0], panels[1]);
        }
    }
    for (int depth = 1; depth < count; depth++) {
        for (int p = 0; p < count; p++) {
            const int leader = cs_sets_leader(sets, p);
            if (s.tiers[p].depth == depth) {
                s.tiers[p] = p == leader ? describe_tier(&s, sets, p, out->centre) : s.tiers[leader];
            }
        }
    }
    return true;
}
