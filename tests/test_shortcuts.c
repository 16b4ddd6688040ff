/* Each quick way gives what the plain way does. */
#include "support.h"

#include "contact/broad_phase.h"
#include "contact/paths.h"
#include "mesh/nearest.h"
#include "output/decimal.h"
#include "sim/world.h"

/* ---- Tiles ---- */

/* The first cloth's own mesh, with the UVs that give it its grain. */
static void write_mesh(const char *path, const cs_frame *frame) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int v = 0; v < frame->vertex_count; v++) {
        const cs_vec3 p = position_of(frame, v);
        fprintf(file, "v %.17g %.17g %.17g\n", p.x, p.y, p.z);
    }
    for (int i = 0; i < frame->uv_count; i++) {
        fprintf(file, "vt %.9g %.9g\n", frame->uvs[2 * i], frame->uvs[2 * i + 1]);
    }
    for (int c = 0; c < 3 * frame->triangle_count; c++) {
        fprintf(file, "%s %d/%d%s", c % 3 ? "" : "f", frame->triangles[c] + 1, frame->face_uvs[c] + 1,
                c % 3 < 2 ? "" : "\n");
    }
    fclose(file);
}

static cs_world *swinging(const char *shape, const char *more, const char *events) {
    return world_of(
        "{'solver': {'self_collision': false, 'substeps': 400}, 'wind': [{'velocity': [1, 0, 3]}], "
        "'gravity': [1, -9, 4],"
        "'cloths': [{%s, 'material': {'density': 0.2, 'stretch': [300, 90], 'shear': 20, 'bend': 4e-5},"
        "'pins': [{'select': {'vertices': [0, 1]}}]%s}], 'events': [%s]}",
        shape, more, events);
}

/* The two sum in different orders, and a triangle that leaves a tile is undamped for one evaluation. That
 * makes up to 0.02 mm, while the cloth goes 50. */
static void assert_as_elements(const char *shape, const char *more, const char *events, bool has_tiles) {
    cs_world *grid = swinging(shape, more, events);
    write_mesh("same.obj", cs_world_frame(grid));
    cs_world *mesh = swinging("'mesh': {'file': 'same.obj', 'grain': 'uv'}", more, events);
    ck_assert((grid->state.solver.patches[0].tile.columns > 0) == has_tiles &&
              mesh->state.solver.patches[0].tile.columns == 0);
    const cs_frame *quick = step_frames(grid, 6), *plain = step_frames(mesh, 6);
    ck_assert_int_eq(quick->vertex_count, plain->vertex_count);
    ck_assert_int_eq(quick->triangle_count, plain->triangle_count);
    double furthest = 0;
    for (int c = 0; c < 3 * quick->triangle_count; c++) {
        furthest = cs_max(furthest, cs_distance(position_of(quick, quick->triangles[c]),
                                                position_of(plain, plain->triangles[c])));
    }
    ck_assert_msg(furthest < 5e-5, "%s%s: %g m", shape, more, furthest);
    assert_near(quick->metrics.elastic_energy, plain->metrics.elastic_energy, 2e-3);
    ck_assert(!*events || quick->metrics.torn > 0 || quick->triangle_count < quick->face_count);
    cs_world_destroy(grid);
    cs_world_destroy(mesh);
}

START_TEST(a_tile_of_any_shape_moves_as_its_elements_would) {
    static const int sides[][2] = {{2, 2}, {3, 40}, {17, 5}, {16, 16}, {45, 45}, {67, 70}, {130, 4}};
    for (int i = 0; i < CS_COUNT(sides); i++) {
        assert_as_elements(
            json("'grid': {'resolution': [%d, %d], 'size': [%g, %g]}, 'transform': {'rotate': [20, 35, 10]}",
                 sides[i][0], sides[i][1], 0.013 * sides[i][0], 0.009 * sides[i][1]),
            "", "", true);
    }
    assert_as_elements("'cylinder': {'resolution': [20, 12], 'radius': 0.05, 'height': 0.2}", "", "", true);
    assert_as_elements("'cylinder': {'resolution': [20, 12], 'radius': 0.05, 'height': 0.2}",
                       ", 'flat': true", "", true);
    assert_as_elements("'cylinder': {'resolution': [20, 12], 'radius': [0.05, 0.08], 'height': 0.2}", "", "",
                       false);
}
END_TEST

/* The cut comes before anything has moved, since rounding decides on which side a node on the blade is. */
START_TEST(triangles_leave_a_tile_as_they_are_cut_or_burn) {
    const char *sheet = "'grid': {'resolution': [21, 26], 'size': [0.3, 0.25]}";
    assert_as_elements(
        sheet, "",
        "{'type': 'cut', 'time': 0, 'ray': {'origin': [-1, -0.0712, 1], 'direction': [0, 0, -1]},"
        "'to': {'ray': {'origin': [0.05, 0.0313, 1], 'direction': [0, 0, -1]}}}",
        true);
    assert_as_elements(sheet, ", 'burn': {'speed': 0.6, 'duration': 0.04}",
                       "{'type': 'ignite', 'time': 0, 'select': {'vertices': [300]}}", true);
}
END_TEST

/* ---- Strips ---- */

/* The corners that a batch takes over are the ones that it cites. Returns how many are gathered. */
static int count_gathered(const cs_solver *solver, cs_element_kind kind) {
    const int corners = cs_corner_count(kind);
    int gathered = 0, faults = 0;
    for (int i = 0; i < solver->patch_count * CS_STAGES; i++) {
        const cs_group *group = &solver->patches[i / CS_STAGES].groups[kind][i % CS_STAGES];
        for (int row = 0; row < group->batch_count * corners; row++) {
            const int batch = row / corners, earlier = cs_earlier_corner(kind, row % corners);
            if (earlier >= 0 && cs_batch_continues(group, kind, batch)) {
                faults += memcmp(group->slots[row], group->slots[(batch - 1) * corners + earlier],
                                 sizeof *group->slots) != 0;
            } else {
                gathered += CS_BATCH;
            }
        }
    }
    ck_assert_int_eq(faults, 0);
    return gathered;
}

/* The mesh's diagonals and windings are random. */
START_TEST(strips_save_half_of_the_gathers_and_break_where_they_are_cut) {
    write_irregular_sheet("sheet.obj", 50, 0.3);
    cs_world *world = world_of("{'fps': 600, 'solver': {'self_collision': false}, 'cloths': [{'mesh': "
                               "'sheet.obj'}], 'events': [{'type': 'cut', "
                               "'time': 0, 'ray': {'origin': [-1, 1, 0.1], 'direction': [0, -1, 0]}, 'to': "
                               "{'ray': {'origin': [-0.4, 1, 0.1], "
                               "'direction': [0, -1, 0]}}}]}");
    const cs_solver *solver = &world->state.solver;
    const int triangles = cs_world_frame(world)->triangle_count,
              stretching = count_gathered(solver, CS_MEMBRANE), bending = count_gathered(solver, CS_BENDING);
    ck_assert_int_lt(stretching, 3 * triangles / 2);
    ck_assert_int_lt(bending, 6 * triangles / 2);
    step_frames(world, 1);
    ck_assert_int_gt(count_gathered(solver, CS_MEMBRANE), stretching);
    ck_assert_int_gt(count_gathered(solver, CS_BENDING), bending);
    cs_world_destroy(world);
}
END_TEST

/* ---- Quick bending ---- */

/* Its cells grow from 2 mm at the clamp to 2 cm. */
static void write_graded_strip(const char *path) {
    enum { COLUMNS = 22, ROWS = 3 };
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    double x = 0;
    for (int column = 0; column < COLUMNS; column++) {
        for (int row = 0; row < ROWS; row++) {
            fprintf(file, "v %.6f 0 %g\n", x, 0.015 * row);
        }
        x += cs_min(0.002 * pow(1.7, column), 0.02);
    }
    for (int first = 1; first <= (COLUMNS - 1) * ROWS; first++) {
        if (first % ROWS != 0) {
            fprintf(file, "f %d %d %d %d\n", first, first + 1, first + 1 + ROWS, first + ROWS);
        }
    }
    fclose(file);
}

/* A gale in air that has no mass has all the bending taken in every substep. The swing is a hundred times as
 * slow as the hold, and the two differ only in how they damp the shortest waves. */
START_TEST(a_graded_mesh_swings_as_if_no_bending_were_held) {
    const char *scene =
        "{'solver': {'self_collision': false}, 'air': {'density': 1e-20}, 'wind': [{'velocity': [%g, 0, 0]}],"
        "'cloths': [{'mesh': 'strip.obj', 'material': {'density': 0.2, 'stretch': 300, 'shear': 20, 'bend': "
        "1e-4},"
        "'pins': [{'select': {'vertices': [0, 1, 2, 3, 4, 5]}}]}]}";
    write_graded_strip("strip.obj");
    cs_world *held = world_with(cs_options_default(), json(scene, 0.0)),
             *plain = world_with(cs_options_default(), json(scene, 1e4));
    const cs_body_constants *split = held->state.solver.bodies, *whole = plain->state.solver.bodies;
    ck_assert(split->has[CS_QUICK_BENDING] && split->slow_interval >= 4);
    ck_assert(!whole->has[CS_QUICK_BENDING] && whole->slow_interval == 1);
    const cs_frame *a = step_frames(held, 10), *b = step_frames(plain, 10);
    ck_assert_double_lt(cs_distance(center_of(a), center_of(b)), 1e-3 * fabs(center_of(b).y));
    assert_near(a->metrics.elastic_energy, b->metrics.elastic_energy, 0.02);
    cs_world_destroy(held);
    cs_world_destroy(plain);
}
END_TEST

/* ---- Watched blocks ---- */

static cs_pass *settle;

static void settle_every_block(cs_task task) {
    for (int b = 0; b < task.patch->block_count; b++) {
        task.solver->block_watches[task.patch->blocks[b]] = (cs_block_watch){0, true};
    }
    settle(task);
}

/* It strikes a box's corner and a ball, and goes 3 cm in a tick. */
static uint64_t hash_of_thrown_sheet(bool visits_every_block) {
    cs_world *world = world_of("{'fps': 100, 'cloths': [{'mesh': 'sheet.obj', 'velocity': [3, -35, 0], "
                               "'transform': {'translate': [0, 0.4, 0], "
                               "'rotate': [10, 0, 20]}}], 'colliders': [{'type': 'sphere', 'radius': 0.1}, "
                               "{'type': 'box', 'size': [0.2, 0.2, 0.2], "
                               "'center': [0.3, 0, 0.2]}, {'type': 'plane', 'point': [0, -0.1, 0]}]}");
    cs_passes passes = *world->cpu.passes;
    settle = passes.on_patch[CS_PASS_SETTLE];
    passes.on_patch[CS_PASS_SETTLE] = visits_every_block ? settle_every_block : settle;
    world->cpu.passes = &passes;
    const cs_metrics metrics = step_frames(world, 2)->metrics;
    ck_assert_int_gt(metrics.contacts, 0);
    cs_world_destroy(world);
    return metrics.hash;
}

START_TEST(passing_over_blocks_changes_no_byte) {
    write_irregular_sheet("sheet.obj", 16, 0.3);
    ck_assert_uint_eq(hash_of_thrown_sheet(false), hash_of_thrown_sheet(true));
}
END_TEST

/* ---- Plans of sticks ---- */

/* A plan is made again only as a frame ends. */
static uint64_t hash_of_sticks(bool has_plans) {
    cs_world *world = world_of(
        "{'solver': {'self_collision': false, 'iterations': 2}, 'cloths': [{'grid': {'resolution': [53, 47], "
        "'plane': 'xz'}, 'sticks': {'bending': 0.3},"
        "'pins': [{'select': {'side': 'top', 'count': 3}, 'until': 0.04}, {'select': {'side': 'left'}}]}],"
        "'events': [{'type': 'set', 'time': 0.06, 'path': 'cloths.0.sticks.bending', 'value': 0.1},"
        "{'type': 'ignite', 'time': 0.09, 'select': {'vertices': [1500]}}]}");
    int planned = 0;
    for (int frame = 0; frame < 12; frame++) {
        for (cs_patch *patch = world->state.solver.patches;
             patch < world->state.solver.patches + world->state.solver.patch_count; patch++) {
            planned += patch->stick_plan.steps.count > 0;
            patch->stick_plan.is_current &= has_plans;
        }
        step_frames(world, 1);
    }
    ck_assert_int_gt(planned, 12);
    const uint64_t hash = cs_world_frame(world)->metrics.hash;
    cs_world_destroy(world);
    return hash;
}

START_TEST(a_plan_of_sticks_changes_no_byte) {
    ck_assert_uint_eq(hash_of_sticks(true), hash_of_sticks(false));
}
END_TEST

/* ---- The search ---- */

static double up_to(double most) {
    return most * (2 * drand48() - 1);
}

/* Sheared, squeezed, rolled and crumpled by random amounts, and on its way to another such shape. */
static void distort(cs_world *world, bool is_only_squeezed) {
    const cs_surface *s = &world->state.surface;
    const double rest = !is_only_squeezed, squeeze = 1 - 0.9 * pow(drand48(), is_only_squeezed ? 0.3 : 2),
                 shear = rest * 5 * pow(up_to(1), 3), roll = 1 + rest * 150 * pow(drand48(), 6),
                 noise = rest * 0.008 * pow(drand48(), 8), pace = rest * 0.6 * pow(drand48(), 4);
    for (int n = 0; n < s->vertex_count; n++) {
        const double x = squeeze * s->rest[n].x + shear * s->rest[n].y, y = s->rest[n].y;
        const cs_vec3 place = {sin(roll * x) / roll + up_to(noise), y + up_to(noise),
                               cos(roll * x) / roll + up_to(noise)};
        const cs_vec3 travel = {-pace * place.x + 0.01, pace * (place.x - y), up_to(pace * noise) + pace * y};
        cs_node_place(&world->state.solver.nodes, s->slot_of[n], place);
        cs_record_set(&world->state.solver.nodes.step[s->slot_of[n]],
                      cs_scale(travel, 1.0 / world->state.solver.tick.substeps));
    }
}

static bool is_listed(const cs_contact *contact, cs_pair_kind kind, const int slots[4]) {
    for (const cs_cluster *own = contact->clusters.items;
         own < contact->clusters.items + contact->cloth_clusters; own++) {
        for (const cs_neighbour *near = own->neighbours.items;
             near < own->neighbours.items + own->neighbours.count; near++) {
            for (int i = kind == CS_POINT_FACE ? 0 : near->face_pairs;
                 i < (kind == CS_POINT_FACE ? near->face_pairs : near->pairs.count); i++) {
                const int *listed = near->pairs.items[i].slots;
                int shared = 0;
                for (int k = 0; k < 16; k++) {
                    shared += listed[k / 4] == slots[k % 4];
                }
                if (shared == 4) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* m: the margin that the search claims to have won between two facets, so that it need not look again. */
static float margin_between(const cs_contact *contact, int a, int b) {
    const int first = cs_min_int(contact->cluster_of[a], contact->cluster_of[b]),
              second = cs_max_int(contact->cluster_of[a], contact->cluster_of[b]);
    const cs_neighbours neighbours = contact->clusters.items[first].neighbours;
    for (int n = 0; n < neighbours.count; n++) {
        if (neighbours.items[n].cluster == second) {
            return 0.999f * (contact->bodies[0].skin - neighbours.items[n].spent);
        }
    }
    return 0;
}

/* Whether it is within the margin of touching now, or touches after one tick or two. If so, it must be
 * listed. */
static bool check_pair(const cs_contact *contact, cs_pair_kind kind, const int slots[4], float thickness,
                       float margin) {
    bool points = false;
    for (int k = 0; k < 16; k++) {
        if (k / 4 != k % 4 && slots[k / 4] == slots[k % 4]) {
            return false;
        }
    }
    for (int ticks = 0; ticks <= 2; ticks++) {
        pair_points p;
        for (int k = 0; k < 4; k++) {
            const cs_quad at = cs_path_start(&contact->paths, slots[k]) +
                               (float)ticks * cs_path_travel(&contact->paths, slots[k]);
            p.at[k] = lane3_make(at[0], at[1], at[2]);
        }
        points |= (kind == CS_POINT_FACE ? nearest_point_face(p) : nearest_edge_edge(p)).distance <
                  thickness + (ticks ? 0 : margin);
    }
    if (points && !is_listed(contact, kind, slots)) {
        ck_abort_msg("slots %d %d %d %d touch, and are on no list", slots[0], slots[1], slots[2], slots[3]);
    }
    return points;
}

static int check_every_pair(const cs_contact *contact, float thickness) {
    const cs_facet *facets = contact->facets.items;
    int touching = 0;
    for (int c = 0; c < 3 * contact->facets.count; c++) {
        const int *own = facets[c / 3].slots, owns = facets[c / 3].owns >> c % 3;
        for (int d = 0; d < 3 * contact->facets.count; d++) {
            const int *other = facets[d / 3].slots;
            const float margin = margin_between(contact, c / 3, d / 3);
            touching +=
                owns & CS_OWNS_VERTEX && d % 3 == 0 &&
                check_pair(contact, CS_POINT_FACE, (const int[]){own[c % 3], other[0], other[1], other[2]},
                           thickness, margin);
            touching += owns & facets[d / 3].owns >> d % 3 & CS_OWNS_EDGE && c < d &&
                        check_pair(contact, CS_EDGE_EDGE,
                                   (const int[]){own[(c + 1) % 3], own[(c + 2) % 3], other[(d + 1) % 3],
                                                 other[(d + 2) % 3]},
                                   thickness, margin);
        }
    }
    return touching;
}

START_TEST(the_search_misses_no_pair_that_touches) {
    int touching = 0, spared = 0;
    for (int seed = 0; seed < 80; seed++) {
        cs_world *world = world_of(
            "{'cloths': [{'grid': {'resolution': [9, 9], 'size': 0.08}, 'material': {'thickness': 0.003}}]}");
        cs_contact *contact = &world->state.contact;
        srand48(seed);
        world->state.solver.tick.substeps = 1;
        contact->has_ticked = seed % 2; /* which lets the margin widen */
        distort(world, seed % 8 == 0);
        cs_contact_expect_paths(contact);
        ck_assert(cs_broad_phase(contact));
        touching += check_every_pair(contact, 0.003f);
        spared += contact->clusters.items[0].neighbours.items[0].spent != 0 && !contact->has_ticked;
        cs_world_destroy(world);
    }
    ck_assert_msg(touching > 500 && spared > 2, "%d pairs touched, and %d searches were spared", touching,
                  spared);
}
END_TEST

/* A tube is far from flat at rest. It is squashed and bent, by ever more, and goes on so. */
START_TEST(the_search_misses_no_pair_of_cloth_that_is_curved_at_rest) {
    int touching = 0, spared = 0;
    for (int seed = 0; seed < 16; seed++) {
        cs_world *world =
            world_of("{'cloths': [{'cylinder': {'resolution': [14, 6], 'radius': 0.022, 'height': "
                     "0.05}, 'material': {'thickness': 0.002}}]}");
        const cs_surface *s = &world->state.surface;
        cs_contact *contact = &world->state.contact;
        srand48(seed);
        world->state.solver.tick.substeps = 1;
        const double amount = seed / 16.0, bend = up_to(40 * amount);
        for (int n = 0; n < s->vertex_count; n++) {
            const cs_vec3 x = s->rest[n], change = {-amount * x.x, bend * x.y * x.z, up_to(0.002 * amount)};
            cs_node_place(&world->state.solver.nodes, s->slot_of[n], cs_add(x, change));
            cs_record_set(&world->state.solver.nodes.step[s->slot_of[n]], cs_scale(change, 0.1));
        }
        cs_contact_expect_paths(contact);
        ck_assert(cs_broad_phase(contact));
        touching += check_every_pair(contact, 0.002f);
        spared += contact->clusters.items[0].neighbours.items[0].spent != 0;
        cs_world_destroy(world);
    }
    ck_assert_msg(touching > 100 && spared > 2, "%d pairs touched, and %d searches were spared", touching,
                  spared);
}
END_TEST

/* With edges of up to 14 mm, a face sags by up to 0.17 mm on the large ball, and by 1.1 mm on the small one.
 * The clearance is 1 mm, of which a third may go. */
START_TEST(only_a_ball_that_is_small_for_the_mesh_needs_contacts) {
    for (int is_small = 0; is_small < 2; is_small++) {
        const double radius = is_small ? 0.03 : 0.2;
        cs_world *world = world_of("{'solver': {'damping': 10, 'self_collision': false}, 'cloths': [{'grid': "
                                   "{'resolution': 8, 'size': 0.07, 'plane': 'xz'},"
                                   "'material': {'thickness': 0.002, 'bend': 1e-8}}], 'colliders': [{'type': "
                                   "'sphere', 'radius': %g, "
                                   "'center': [0.001, %g, 0.002], 'friction': 1}]}",
                                   radius, -radius - 0.0011);
        const cs_frame *frame = step_frames(world, 8);
        double least = INFINITY;
        for (int c = 0; c < 3 * frame->triangle_count; c += 3) {
            const cs_vec3 points[4] = {{0.001, -radius - 0.0011, 0.002},
                                       position_of(frame, frame->triangles[c]),
                                       position_of(frame, frame->triangles[c + 1]),
                                       position_of(frame, frame->triangles[c + 2])};
            least = cs_min(least, cs_length(cs_nearest_point_face(points).apart) - radius);
        }
        ck_assert_msg(least > 0.00067 && least < 0.00105, "%g m from a ball of %g m", least, radius);
        ck_assert_int_eq(cs_contact_count(&world->state.contact) > 0, is_small);
        cs_world_destroy(world);
    }
}
END_TEST

/* ---- Text ---- */

START_TEST(a_decimal_has_the_digits_of_printf) {
    for (int i = 0; i < 100000; i++) {
        const long value = i < 1000 ? 9999500 + i : lrand48() >> i % 31;
        char own[CS_LONGEST_DECIMAL + 1], right[CS_LONGEST_DECIMAL + 1];
        *cs_put_decimal(own, (double)value * 1e-7) = '\0';
        int length = snprintf(right, sizeof right, "%.7f", (double)value * 1e-7);
        while (right[length - 1] == '0') {
            length--;
        }
        right[length - (right[length - 1] == '.')] = '\0';
        if (strcmp(own, right) != 0) {
            ck_abort_msg("%s is not %s", own, right);
        }
    }
}
END_TEST

SUITE(shortcuts, a_tile_of_any_shape_moves_as_its_elements_would,
      triangles_leave_a_tile_as_they_are_cut_or_burn,
      strips_save_half_of_the_gathers_and_break_where_they_are_cut,
      a_graded_mesh_swings_as_if_no_bending_were_held, passing_over_blocks_changes_no_byte,
      a_plan_of_sticks_changes_no_byte, the_search_misses_no_pair_that_touches,
      the_search_misses_no_pair_of_cloth_that_is_curved_at_rest,
      only_a_ball_that_is_small_for_the_mesh_needs_contacts, a_decimal_has_the_digits_of_printf)
