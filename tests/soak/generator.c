/* A new feature joins the soak here, as one more choice. Round numbers and exact alignment are chosen on
 * purpose: they are what people type, and where geometry is degenerate. */
#include "soak.h"

#include "base/random.h"
#include "base/vector.h"

typedef enum { STACKED, EDGE_ON, COINCIDENT, SIDE_BY_SIDE, LAYOUTS } layout;
typedef enum { GRID, TUBE, IRREGULAR, CUSHION } shape;

enum { MOST_CLOTHS = 3 };

typedef struct {
    shape shape;
    int columns, rows;
} cloth;

typedef struct {
    cs_random random;
    soak_scene scene;
    layout layout;
    bool is_aligned, is_planar, may_drive;
    bool is_harsh; /* finer, stiffer and faster */
    bool has_first_pin, has_body, has_label;
    const char *pillow_pressure; /* if the first two cloths are sewn all round */
    int cloth_count;
    cloth cloths[MOST_CLOTHS];
    double seconds;
} generator;

#define PUT(...) cs_buffer_print(&g->scene.json, __VA_ARGS__)

static double between(generator *g, double low, double high) {
    return low + (high - low) * cs_random_fraction(&g->random);
}

static int below(generator *g, int count) {
    return (int)(cs_random_bits(&g->random) % (unsigned)count);
}

static bool chance(generator *g, double share) {
    return cs_random_fraction(&g->random) < share;
}

/* Whether to add something that works on the cloth. */
static bool drives(generator *g, double share) {
    const bool chosen = chance(g, share) && g->may_drive;
    g->scene.is_driven |= chosen;
    return chosen;
}

static double jitter(generator *g, double most) {
    return g->is_aligned ? 0 : between(g, -most, most);
}

/* Each number is drawn in a statement of its own, since C leaves the order of arguments open. */
static void put_vector(generator *g, const char *key, double x, double y, double z, double spread) {
    x += between(g, -spread, spread);
    y += between(g, -spread, spread);
    z += between(g, -spread, spread);
    PUT("\"%s\": [%.4g, %.4g, %.4g], ", key, x, y, g->is_planar ? 0 : z);
}

static void put_number(generator *g, const char *key, double low, double high) {
    PUT("\"%s\": %.3g, ", key, between(g, low, high));
}

static const char *one_of(generator *g, const char *const *words, int count) {
    return words[below(g, count)];
}
#define ONE_OF(...) one_of(g, (const char *[]){__VA_ARGS__}, CS_COUNT(((const char *[]){__VA_ARGS__})))

/* ---- Cloth. Each is at most 0.3 m across, and all lie above y = 0.13. ---- */

static void put_shape(generator *g, cloth *c) {
    const bool is_level = g->layout == STACKED || (g->layout == COINCIDENT && !g->is_planar);
    const bool is_pillow = g->pillow_pressure && c < g->cloths + 2;
    c->shape = g->layout != STACKED || is_pillow || chance(g, 0.6) ? GRID : (shape)(1 + below(g, 3));
    const int most_added = g->is_harsh ? 14 : 8;
    c->columns = 3 + below(g, most_added);
    c->rows =
        g->layout == SIDE_BY_SIDE && c > g->cloths && chance(g, 0.5) ? c[-1].rows : 3 + below(g, most_added);
    if (is_pillow) {
        PUT("\"pressure\": {%s}, ", g->pillow_pressure);
        *c = c > g->cloths && chance(g, 0.5) ? c[-1] : *c;
    }
    if (c->shape == GRID) {
        PUT("\"grid\": {\"size\": %g, ", g->layout == SIDE_BY_SIDE ? 0.2 : 0.1 * (2 + below(g, 2)));
        PUT("\"resolution\": [%d, %d], \"plane\": \"%s\"}, ", c->columns, c->rows, is_level ? "xz" : "xy");
    } else if (c->shape == TUBE) {
        c->columns += 3;
        c->rows = 3;
        /* The narrow end of a cone may bend quickly. */
        PUT("\"cylinder\": {\"radius\": [%g, 0.08], \"height\": 0.06, \"resolution\": [%d, 3]}, ",
            c->columns % 3 == 0 ? 0.004 : 0.08, c->columns);
    } else if (c->shape == IRREGULAR) {
        c->columns = c->rows = SOAK_IRREGULAR_SIDE;
        /* It then starts strained, and the strain of sticks is an energy that no metric counts. */
        const bool rests_as_uvs = below(g, 2);
        g->scene.is_driven |= rests_as_uvs;
        PUT("\"mesh\": {\"file\": \"irregular.obj\", \"rest\": \"%s\"}, ", rests_as_uvs ? "uv" : "positions");
    } else {
        c->columns = 3;
        c->rows = 2;
        PUT("\"mesh\": \"cushion.obj\", ");
        if (drives(g, 0.8)) {
            PUT("\"pressure\": {%s}, ", ONE_OF("\"pascals\": 30", "\"volume\": 1.1"));
        }
    }
}

static void put_place(generator *g, int index) {
    const double shift = 0.05 * (below(g, 3) - 1) + jitter(g, 0.03);
    PUT("\"transform\": {");
    if (g->scene.starts_tangled) {
        put_vector(g, "rotate", 20 * index, jitter(g, 180), 0, g->is_aligned ? 0 : 30);
        put_vector(g, "translate", shift, 0.25, 0, g->is_aligned ? 0 : 0.01);
    } else if (g->layout == STACKED) {
        put_vector(g, "rotate", 0, jitter(g, 180), 0, g->is_aligned ? 0 : 5);
        put_vector(g, "translate", shift, 0.18 + 0.1 * index, 0, 0);
    } else if (g->layout == EDGE_ON) {
        put_vector(g, "translate", shift, 0.3 + 0.32 * index, 0, 0);
    } else if (g->layout == COINCIDENT) {
        put_vector(g, "translate", shift, 0.3, 0, 0);
    } else {
        put_vector(g, "translate", (chance(g, 0.5) ? 0.25 : 0.26) * (index - 0.5), 0.3, jitter(g, 0.03), 0);
    }
    PUT("}, ");
}

/* Cloth that shrinks or folds by itself starts with an energy that sticks do not measure. */
static void put_departures(generator *g) {
    if (chance(g, 0.12)) {
        PUT("\"curves\": {\"%s\": [[0.005, 0.1], [0.03, 3], [0.1, 50]]}, ", ONE_OF("warp", "weft", "shear"));
    }
    if (chance(g, 0.1)) {
        PUT("\"strain_limit\": %s, ", ONE_OF("0.02", "0.1"));
    }
    if (chance(g, 0.1)) {
        PUT("\"bend\": %s, ", ONE_OF("[2e-5, 2e-6]", "[0, 1e-5]", "[1e-4, 3e-4]"));
    }
    if (chance(g, 0.1)) {
        PUT("\"crease\": %s, ", ONE_OF("3", "50"));
    }
    if (drives(g, 0.1)) {
        PUT("\"shrink\": %s, ", ONE_OF("0.97", "[1.02, 0.95]"));
    }
}

static void put_regions(generator *g, const cloth *c) {
    PUT("\"regions\": [");
    for (int count = 1 + below(g, 2); count > 0; count--) {
        PUT("{\"select\": {\"vertices\": [");
        for (int v = below(g, c->columns * c->rows), left = 2 * c->columns; v >= 0 && left > 0; v--, left--) {
            PUT("%d, ", v);
        }
        PUT("]}, \"material\": {%s",
            ONE_OF("", "\"density\": 0.5, \"friction\": 0, ", "\"stretch\": 2000, \"damping\": 0.6, ",
                   "\"thickness\": 0.0003, \"drag\": 0.1, "));
        put_departures(g);
        PUT("}, %s", ONE_OF("", "", "\"tear\": {\"strain\": 0.005, \"time\": 0.005}, ",
                            "\"burn\": {\"speed\": 0.2, \"downwind\": 4}, "));
        if (drives(g, 0.2)) {
            put_number(g, "fold", -60, 60);
        }
        PUT("}, ");
    }
    PUT("], ");
}

static void put_law(generator *g, const cloth *c) {
    const bool is_woven = c->shape == GRID || c->shape == TUBE;
    PUT("\"material\": {\"preset\": \"%s\", \"thickness\": %g, ",
        g->is_harsh ? ONE_OF("cotton", "denim", "nylon", "silk")
                    : ONE_OF("jersey", "jersey", "cotton", "silk", "wool"),
        g->scene.thickness);
    put_number(g, "friction", 0, 1);
    put_departures(g);
    PUT("}, ");
    if (chance(g, 0.25)) {
        put_regions(g, c);
    }
    if (chance(g, 0.2)) {
        PUT("\"sticks\": {\"weave\": \"%s\", ",
            is_woven ? ONE_OF("triangles", "crossed", "interwoven") : "triangles");
        PUT("\"tethers\": %s, ", ONE_OF("true", "false"));
        PUT("\"bending\": %s}, ", ONE_OF("0", "0.1"));
    } else if (chance(g, 0.12)) {
        PUT("\"springs\": {\"weave\": \"%s\"}, ", is_woven ? ONE_OF("triangles", "crossed") : "triangles");
    }
    if (chance(g, 0.3)) {
        PUT("\"tear\": {\"strain\": %s, \"time\": 0.005}, ", ONE_OF("0.002", "0.01", "0.05", "0.2"));
    }
    PUT("\"burn\": {\"speed\": 1, \"duration\": 0.08, \"lift\": %d}, ", g->may_drive ? 6 : 0);
}

static void put_motion(generator *g, double reach) {
    PUT("\"motion\": {");
    if (chance(g, 0.6)) {
        PUT("\"ease\": \"smooth\", \"keys\": [{\"time\": %g, ", g->seconds);
        put_vector(g, "translate", 0, reach / 2, 0, reach / 2);
        PUT("}]");
    } else {
        PUT("\"spin\": {\"axis\": %s, \"rate\": 120}", g->is_planar ? "[0, 0, 1]" : "[0, 1, 0]");
    }
    PUT("}, ");
}

static void put_pins(generator *g, const cloth *c) {
    if (g->layout == COINCIDENT ? c > g->cloths : chance(g, 0.45)) {
        return;
    }
    g->has_first_pin |= c == g->cloths;
    PUT("\"pins\": [{\"select\": {\"vertices\": [0");
    for (int v = c->columns - 1, step = chance(g, 0.5) ? 1 : c->columns; v > 0; v -= step) {
        PUT(", %d", v);
    }
    PUT("]}, ");
    if (chance(g, 0.2)) {
        put_number(g, "until", 0, g->seconds);
    }
    if (chance(g, 0.15)) {
        PUT("\"weight\": 0.6, ");
    }
    if (g->has_body && chance(g, 0.3)) {
        PUT("\"follow\": \"body\", ");
    } else if (g->layout != SIDE_BY_SIDE && drives(g, 0.3)) {
        put_motion(g, 0.1);
    }
    PUT("}], ");
}

/* A stiff scrap that falls on the rest. It is fine enough to take inner steps. */
static void put_label(generator *g) {
    PUT("  {\"grid\": {\"size\": %s, \"resolution\": [3, %d], ", ONE_OF("0.012", "0.02"), 2 + g->is_aligned);
    PUT("\"plane\": \"%s\"}, \"transform\": {", g->is_planar ? "xy" : "xz");
    put_vector(g, "translate", 0, g->layout == EDGE_ON ? 1.12 : 0.485, 0, g->is_aligned ? 0 : 0.002);
    PUT("}, \"material\": {\"preset\": \"%s\", ", ONE_OF("leather", "canvas"));
    PUT("\"damping\": %s, \"thickness\": %g}, ", ONE_OF("0.02", "0.3"), g->scene.thickness);
    if (chance(g, 0.2)) {
        PUT("\"pins\": [{\"select\": {\"vertices\": [0]}}], ");
    }
    PUT("},\n");
}

static void put_cloths(generator *g) {
    PUT("\"cloths\": [\n");
    for (int i = 0; i < g->cloth_count; i++) {
        PUT("  {");
        put_shape(g, &g->cloths[i]);
        put_place(g, i);
        put_law(g, &g->cloths[i]);
        put_pins(g, &g->cloths[i]);
        PUT("\"layer\": %d, ", below(g, 2));
        if (g->layout != COINCIDENT && chance(g, 0.3)) {
            put_vector(g, "velocity", 0, g->is_harsh ? -5 : -1, 0, g->is_aligned ? 0 : 1);
        }
        PUT("},\n");
    }
    if (g->has_label) {
        put_label(g);
    }
    PUT("],\n");
}

/* Side by side, two cloths are sewn edge to edge. In a stack, their first rows are sewn to each other. */
/* Its top row, the column beside the other cloth, or its whole rim. */
static void list_sewn(generator *g, int side, int count) {
    const cloth *c = &g->cloths[side];
    const int across = c->columns - 1, down = c->rows - 1;
    int *sewn = g->scene.sewn[side];
    g->scene.sewn_counts[side] = g->pillow_pressure          ? 2 * (across + down) + 1
                                 : g->layout == SIDE_BY_SIDE ? c->rows
                                                             : count;
    for (int i = 0; i < g->scene.sewn_counts[side]; i++) {
        if (g->pillow_pressure && i > 0) {
            sewn[i] = sewn[i - 1] + (i <= across              ? 1
                                     : i <= across + down     ? c->columns
                                     : i <= 2 * across + down ? -1
                                                              : -c->columns);
        } else {
            sewn[i] = g->layout == SIDE_BY_SIDE ? i * c->columns + (side ? 0 : across) : i;
        }
    }
}

static void put_seam(generator *g) {
    const cloth *c = g->cloths;
    if (g->cloth_count < 2 ||
        !(g->layout == SIDE_BY_SIDE || g->pillow_pressure || (g->layout == STACKED && drives(g, 0.3)))) {
        return;
    }
    const bool gathers = chance(g, 0.4);
    g->scene.is_driven = true;
    PUT("\"seams\": [{");
    for (int side = 0; side < 2; side++) {
        list_sewn(g, side, gathers ? c[side].columns : cs_min_int(c[0].columns, c[1].columns));
        PUT("\"%c\": {\"cloth\": %d, \"vertices\": [", "ab"[side], side);
        for (int i = 0; i < g->scene.sewn_counts[side]; i++) {
            PUT("%d, ", g->scene.sewn[side][i]);
        }
        PUT("]}, ");
    }
    put_number(g, "duration", 0.3 * g->seconds, 0.6 * g->seconds);
    if (chance(g, 0.3)) {
        put_number(g, "start", 0, 0.3 * g->seconds);
    }
    if (chance(g, 0.3)) {
        put_number(g, "until", 0.4 * g->seconds, g->seconds);
    }
    PUT("\"bend\": %s, ", ONE_OF("1", "1", "0", "30"));
    PUT("\"angle\": %s}],\n", ONE_OF("0", "0", "-70", "180"));
}

/* ---- Surroundings. Colliders lie below y = 0.12. ---- */

/* Cloth may start within an offset, and is then lifted out. */
static void put_reach(generator *g) {
    if (drives(g, 0.15)) {
        put_number(g, "offset", 0, 0.01);
    }
    if (chance(g, 0.1)) {
        PUT("\"cloths\": [%d], ", below(g, g->cloth_count));
    }
}

/* It stands among the cloths, so some start inside it, and its limbs pinch them. */
static void put_body(generator *g) {
    PUT("{\"name\": \"body\", \"type\": \"mesh\", \"transform\": {");
    put_vector(g, "translate", 0, 0.15, 0, g->is_aligned ? 0 : 0.04);
    if (chance(g, 0.5)) {
        PUT("}, \"file\": \"limbs_0.obj\", \"animation\": {\"files\": [\"limbs_*.obj\"], \"fps\": 5, ");
    } else {
        PUT("}, \"file\": \"limbs.gltf\", \"animation\": {\"clip\": \"Pinch\", \"start\": 0.05, \"blend\": "
            "0.05, ");
    }
    PUT("%s}, ", ONE_OF("", "", "\"speed\": 2"));
    PUT("\"solid\": %s, ", ONE_OF("\"auto\"", "\"auto\"", "\"auto\"", "true", "false"));
    if (chance(g, 0.1)) {
        PUT("\"ignore\": {\"group\": \"upper\"}, ");
    }
    put_reach(g);
    put_number(g, "friction", 0, 1);
    PUT("},\n");
}

static void put_collider(generator *g) {
    const double x = 0.1 * (below(g, 3) - 1) + jitter(g, 0.03), z = g->is_planar ? 0 : jitter(g, 0.05);
    const int kind = below(g, 5);
    if (kind == 0) {
        PUT("{\"type\": \"sphere\", \"radius\": 0.05, \"center\": [%.4g, 0.06, %.4g], ", x, z);
    } else if (kind == 1) {
        PUT("{\"type\": \"capsule\", \"radius\": 0.01, \"from\": [%.4g, 0.1, -0.3], \"to\": [%.4g, 0.1, "
            "0.3], ",
            x, x + z);
    } else if (kind == 2) {
        PUT("{\"type\": \"box\", \"size\": 0.1, \"center\": [%.4g, 0.05, %.4g], \"rotate\": [0, %.3g, 0], ",
            x, z, jitter(g, 45));
    } else if (kind == 3) {
        PUT("{\"type\": \"pyramid\", \"apex\": [%.4g, 0.11, %.4g], \"base\": [[-0.1, 0, -0.1], [0.1, 0, "
            "-0.1], [0.1, 0, 0.1], [-0.1, 0, 0.1]], ",
            x / 2, z);
    } else {
        PUT("{\"type\": \"mesh\", \"file\": \"%s\", \"transform\": {\"translate\": [%.4g, 0.08, %.4g]}, ",
            g->is_planar ? "cushion.obj" : ONE_OF("cushion.obj", "irregular.obj"), x, z);
    }
    put_number(g, "friction", 0, 1);
    put_reach(g);
    if (drives(g, 0.3)) {
        put_motion(g, 0.1);
    }
    PUT("},\n");
}

/* Two jaws close on the first cloth, to a thickness or less, and then pull. */
static void put_gripper(generator *g) {
    const double gap = 0.5 * g->scene.thickness * (below(g, 4) - 1);
    for (int side = -1; side <= 1; side += 2) {
        const double shut = -side * (0.01 - gap / 2);
        PUT("{\"type\": \"box\", \"size\": 0.04, \"center\": [0, 0.25, %g], \"motion\": {\"keys\": [",
            side * 0.03);
        PUT("{\"time\": 0.05, \"translate\": [0, 0, %g]}, {\"time\": 0.6, \"translate\": [0.1, 0, %g]}]}},\n",
            shut, shut);
    }
}

static void put_surroundings(generator *g) {
    PUT("\"air\": {\"density\": %s},\n\"colliders\": [", ONE_OF("0", "0", "1.225", "1.225", "1.225", "1000"));
    if (chance(g, 0.75)) {
        PUT("{\"type\": \"plane\"},\n");
    }
    for (int count = below(g, 3); count > 0; count--) {
        put_collider(g);
    }
    if (g->has_body) {
        put_body(g);
    }
    if (g->layout == EDGE_ON && !g->is_planar && drives(g, 0.3)) {
        put_gripper(g);
    }
    PUT("],\n");
    if (drives(g, 0.3)) {
        PUT("\"wind\": [{\"turbulence\": 0.3, ");
        put_vector(g, "velocity", 0, 0, 0, 2);
        PUT("}],\n");
    }
    if (chance(g, 0.2)) {
        PUT("\"particles\": [{\"box\": {\"min\": [-0.1, %g, -0.1], \"max\": [0.1, %g, 0.1]}, ",
            g->layout == EDGE_ON ? 1.15 : 0.5, g->layout == EDGE_ON ? 1.25 : 0.6);
        PUT("\"radius\": 0.012, \"velocity\": [0, -1, 0], \"count\": %d, ", 1 + below(g, 8));
        PUT("\"mass\": %s}],\n", ONE_OF("0.001", "0.01"));
        if (drives(g, 0.2)) {
            PUT("\"attraction\": 0.5,\n");
        }
    }
}

/* ---- Events ---- */

static void put_selection(generator *g, int count, bool is_line) {
    const int index = below(g, g->cloth_count);
    const cloth *c = &g->cloths[index];
    const int vertices = c->columns * c->rows, step = chance(g, 0.5) ? 1 : c->columns;
    PUT("\"cloth\": %d, \"select\": {\"vertices\": [", index);
    for (int i = 0, v = below(g, vertices); i < count;
         i++, v = is_line ? (v + step) % vertices : below(g, vertices)) {
        PUT("%d, ", v);
    }
    PUT("]}, ");
}

static void put_blade(generator *g) {
    const bool looks_down = g->layout == STACKED || (g->layout == COINCIDENT && !g->is_planar);
    const bool is_punch = chance(g, 0.15);
    const double slant = chance(g, 0.5) ? between(g, -0.6, 0.6) : 0;
    for (int end = 0; end < 2 - is_punch; end++) {
        const double x = is_punch ? 0
                         : end    ? between(g, 0, 0.4)
                                  : -0.4,
                     across = between(g, -0.08, 0.08) + slant * x;
        PUT("%s\"ray\": {\"origin\": [%.3g, %.3g, %.3g], \"direction\": %s}%s, ", end ? "\"to\": {" : "", x,
            looks_down ? 2 : 0.25 + across, looks_down ? across : 2, looks_down ? "[0, -1, 0]" : "[0, 0, -1]",
            end ? "}" : "");
    }
    PUT("\"%s\": %s, ", is_punch ? "radius" : "duration", ONE_OF("0", "0.1"));
}

static void put_event(generator *g) {
    const int kind = below(g, 6);
    PUT("  {\"time\": %.3g, ", chance(g, 0.2) ? 0 : between(g, 0, 0.7 * g->seconds));
    if (kind == 0 && drives(g, 1)) {
        PUT("\"type\": \"grab\", \"duration\": 0.2, \"force\": %s, ", ONE_OF("0.5", "5"));
        put_selection(g, 1, false);
        put_vector(g, "move", 0, 0.05, 0, 0.2);
    } else if (kind == 1 && drives(g, 1)) {
        PUT("\"type\": \"set\", \"path\": \"gravity\", \"duration\": 0.1, ");
        put_vector(g, "value", 0, -5, 0, 8);
    } else if (kind == 2) {
        g->scene.burns = true;
        g->scene.is_driven |= g->may_drive;
        PUT("\"type\": \"ignite\", ");
        put_selection(g, 1, false);
    } else if (kind < 5) {
        PUT("\"type\": \"cut\", ");
        put_blade(g);
    } else {
        PUT("\"type\": \"cut\", ");
        const int count = 2 + below(g, 8);
        put_selection(g, count, chance(g, 0.7));
    }
    PUT("},\n");
}

static void put_change_of_weight(generator *g, double time, const char *weight) {
    PUT("  {\"type\": \"set\", \"path\": \"cloths.0.pins.0.weight\", \"time\": %g, \"value\": %s, ", time,
        weight);
    PUT("\"duration\": %s},\n", ONE_OF("0", "0.1"));
}

soak_scene soak_generate(cs_arena *arena, int seed) {
    generator made = {.random = cs_random_start(seed, 0), .scene.json.arena = arena}, *g = &made;
    g->layout = chance(g, 0.4) ? STACKED : (layout)below(g, LAYOUTS);
    g->is_aligned = chance(g, 0.4);
    g->is_planar = (g->layout == EDGE_ON || g->layout == SIDE_BY_SIDE) && chance(g, 0.25);
    g->may_drive = chance(g, 0.5);
    g->is_harsh = chance(g, 0.25);
    g->cloth_count = g->layout == SIDE_BY_SIDE ? 2 : 1 + below(g, MOST_CLOTHS);
    g->scene.has_self_collision = chance(g, 0.95);
    g->has_body = !g->is_planar && drives(g, 0.4);
    g->scene.starts_tangled = g->layout == STACKED && g->cloth_count > 1 && drives(g, 0.4);
    if (g->layout == STACKED && g->cloth_count > 1 && g->is_aligned && !g->scene.starts_tangled &&
        drives(g, 0.8)) {
        g->pillow_pressure = ONE_OF("\"pascals\": 30", "\"volume\": 1.1");
    }
    g->scene.thickness = 0.0005 * (1 << below(g, 3));
    g->has_label = seed % 7 == 6;
    g->seconds = 0.6;
    const int fps = chance(g, 0.5) ? 30 : 60;
    PUT("// Soak scene %d\n{\"fps\": %d, \"frames\": %d, \"seed\": %d, \"output\": {\"formats\": "
        "[\"ply\"]},\n",
        seed, fps, (int)(g->seconds * fps + 0.5), seed);
    PUT("\"solver\": {\"dimensions\": %d, \"self_collision\": %s, ", g->is_planar ? 2 : 3,
        g->scene.has_self_collision ? "true" : "false");
    PUT("\"iterations\": %s, ", ONE_OF("1", "1", "1", "2"));
    PUT("\"damping\": %s},\n", ONE_OF("0", "0", "1"));
    put_cloths(g);
    put_seam(g);
    put_surroundings(g);
    PUT("\"events\": [\n");
    for (int count = below(g, 4); count > 0; count--) {
        put_event(g);
    }
    if (drives(g, 0.1)) {
        PUT("  {\"type\": \"set\", \"path\": \"cloths.0.material.shrink\", \"time\": 0.1, \"duration\": "
            "0.2, ");
        PUT("\"value\": %s},\n", ONE_OF("0.9", "[1, 0.8]", "1.1"));
    }
    if (g->has_first_pin && drives(g, 0.3)) {
        put_change_of_weight(g, 0.1, ONE_OF("0", "0.3"));
        put_change_of_weight(g, 0.25, "1");
    }
    PUT("]}\n");
    return g->scene;
}
