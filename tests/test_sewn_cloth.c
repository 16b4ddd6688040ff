/* Closed seams are cloth: they gather, bend, hold pressure, and are welded in the files. */
#include "support.h"

#include "base/bytes.h"
#include "base/file.h"

#define STILL VACUUM ", 'gravity': [0, 0, 0]"
#define MATERIAL "'material': {" FABRIC ", 'stretch': 200}"
#define CARD "'material': {'density': 0.2, 'stretch': 100, 'shear': 50, 'bend': 3e-3, 'thickness': 0.001}"

static const char *row(int first, int count) {
    return count == 1 ? json("%d", first) : json("%d, %s", first, row(first + 1, count - 1));
}

/* ---- Closing ---- */

/* The lower panel hangs from the seam while that waits. */
START_TEST(a_seam_holds_its_gap_until_it_starts) {
    cs_world *world = world_of(
        "{" VACUUM ", 'solver': {'damping': 5}, 'cloths': ["
        "{'grid': {'size': 0.2, 'resolution': 3}, " MATERIAL ", 'pins': [{'select': 'all'}]},"
        "{'grid': {'size': 0.2, 'resolution': 3}, " MATERIAL ", 'transform': {'translate': [0, -0.25, 0]}}],"
        "'seams': [{'a': {'vertices': [6, 7, 8]}, 'b': {'cloth': 1, 'vertices': [0, 1, 2]}, 'start': 0.5, "
        "'duration': 0.2}]}");
    assert_near(step_frames(world, 30)->seam_gap, 0.05, 1e-4);
    assert_near(step_frames(world, 6)->seam_gap, 0.025, 1e-3);
    ck_assert_double_lt(step_frames(world, 10)->seam_gap, 1e-6);
    ck_assert_ptr_null(cs_world_warning(world, 0));
    cs_world_destroy(world);
}
END_TEST

static double distance_from_chain(const cs_frame *frame, int vertex, int first, int count) {
    double least = INFINITY;
    for (int v = first; v + 1 < first + count; v++) {
        const cs_vec3 edge = cs_sub(position_of(frame, v + 1), position_of(frame, v)),
                      to = cs_sub(position_of(frame, vertex), position_of(frame, v));
        least = cs_min(
            least, cs_distance(to, cs_scale(edge, cs_clamp(cs_dot(to, edge) / cs_dot(edge, edge), 0, 1))));
    }
    return least;
}

/* The band hangs free, so it would show if the frill stretched it or kept it moving. */
START_TEST(a_long_edge_gathers_with_no_crack_and_comes_to_rest) {
    cs_world *world = world_of(
        "{" VACUUM ", 'solver': {'damping': 12}, 'cloths': ["
        "{'grid': {'size': [0.2, 0.1], 'resolution': [5, 3]}, " MATERIAL
        ", 'pins': [{'select': {'side': 'top'}}]},"
        "{'grid': {'size': [0.35, 0.1], 'resolution': [14, 4]}, " MATERIAL
        ", 'transform': {'translate': [0, -0.11, 0.01]}}],"
        "'seams': [{'a': {'vertices': [%s]}, 'b': {'cloth': 1, 'vertices': [%s]}, 'duration': 0.3}]}",
        row(10, 5), row(0, 14));
    const cs_frame *frame = step_frames(world, 150);
    for (int i = 0; i < 14; i++) {
        ck_assert_double_lt(distance_from_chain(frame, 15 + i, 10, 5), 1e-4);
        ck_assert_double_lt(distance_from_chain(frame, 10 + i % 5, 15, 14), 1e-4);
        ck_assert_double_eq_tol(position_of(frame, 15 + i).x, 0.2 * i / 13 - 0.1, 0.6 * 0.2 / 13);
    }
    const double band = cs_distance(position_of(frame, 10), position_of(frame, 14));
    ck_assert(band < 1.02 * 0.2 && band > 0.95 * 0.2); /* where the frill draws it in, its yarns buckle */
    ck_assert_double_lt(frame->metrics.max_speed, 0.005);
    ck_assert(frame->metrics.crossings == 0 && !cs_world_warning(world, 0));
    cs_world_destroy(world);
}
END_TEST

/* Stitches and hinges are internal forces. The moving panel has a third of the mass. */
START_TEST(chains_of_one_length_are_sewn_without_strain_and_keep_the_momentum) {
    cs_world *world = world_of(
        "{" STILL ", 'cloths': ["
        "{'grid': {'size': [0.2, 0.1], 'resolution': [6, 3]}, " MATERIAL ", 'velocity': [0, 0.003, 0]},"
        "{'grid': {'size': 0.2, 'resolution': 5}, " MATERIAL ", 'transform': {'translate': [0, -0.15, 0]}}],"
        "'seams': [{'a': {'vertices': [%s]}, 'b': {'cloth': 1, 'vertices': [%s]}, 'duration': 0.01}]}",
        row(12, 6), row(0, 5));
    const double start = cs_world_frame(world)->metrics.center[1];
    const cs_frame *frame = step_frames(world, 60);
    assert_near(frame->metrics.center[1] - start, 0.001, 0.01);
    ck_assert(frame->metrics.max_strain < 1e-3 && frame->seam_gap < 1e-6);
    cs_world_destroy(world);
}
END_TEST

/* Both riders lie on the rail, but its middle node is a centimetre through the triangle between them. */
START_TEST(a_crossing_beside_riders_is_counted) {
    const char *const sides[] = {"0.1 -0.05", "0.1 0.05"};
    write_text("riders.obj", "v 0 0 0\nv 0.1 0.02 0.01333\nv 0.2 0.02 0.01333\nv 0.3 0 0\n"
                             "v 0.15 0.2 0.01333\nf 1 2 5\nf 2 3 5\nf 3 4 5\n");
    for (int i = 0; i < 2; i++) {
        write_text("rail.obj",
                   json("v 0 0 0\nv 0.15 0.03 0.02\nv 0.3 0 0\nv 0.15 %s\nf 1 2 4\nf 2 3 4\n", sides[i]));
        cs_world *world = world_of(
            "{" STILL ", 'solver': {'untangle': false}, 'cloths': ["
            "{'mesh': {'file': 'rail.obj'}, " MATERIAL ", 'pins': [{'select': 'all'}]},"
            "{'mesh': {'file': 'riders.obj'}, " MATERIAL ", 'pins': [{'select': 'all'}]}], 'seams': ["
            "{'a': {'vertices': [0, 1, 2]}, 'b': {'cloth': 1, 'vertices': [0, 1, 2, 3]}, 'duration': "
            "0.01}]}");
        ck_assert_int_eq(step_frames(world, 2)->metrics.crossings > 0, i == 0);
        cs_world_destroy(world);
    }
}
END_TEST

/* Two layers fold over a bar at the middle of their seam. The riders are outside, and their chord would cut
 * the corner through the rail's layer. */
START_TEST(a_chord_does_not_cut_through_the_other_layer) {
    cs_world *world =
        world_of("{" VACUUM ", 'solver': {'damping': 5}, 'colliders': [{'type': 'capsule', 'radius': 0.01, "
                 "'from': [0, -0.03, -1], 'to': [0, -0.03, 1]}], 'cloths': ["
                 "{'grid': {'size': 0.2, 'resolution': [5, 3], 'plane': 'xz'}, " MATERIAL "},"
                 "{'grid': {'size': 0.2, 'resolution': [6, 3], 'plane': 'xz'}, " MATERIAL
                 ", 'transform': {'translate': [0, 0.003, 0]}}], 'seams': [{'a': {'vertices': [%s]}, "
                 "'b': {'cloth': 1, 'vertices': [%s]}, 'duration': 0.01, 'bend': 0}]}",
                 row(0, 5), row(0, 6));
    for (int i = 0; i < 30; i++) {
        ck_assert_int_eq(step_frames(world, 1)->metrics.crossings, 0);
    }
    const cs_frame *frame = cs_world_frame(world);
    ck_assert_double_lt(frame->seam_gap, 0.001);
    ck_assert_double_lt(position_of(frame, 0).y, position_of(frame, 2).y - 0.01);
    cs_world_destroy(world);
}
END_TEST

/* The heavy panel's pins drive it at the face of the light one, whose own pins stand still. */
START_TEST(a_moving_pin_gives_way_to_a_still_one) {
    cs_world *world =
        world_of("{" STILL ", 'cloths': [{'grid': {'size': 0.1, 'resolution': 4}, " MATERIAL
                 ", 'pins': [{'select': 'all'}]}, {'grid': {'size': 0.3, 'resolution': 2}, " MATERIAL
                 ", 'transform': {'translate': [0.01, 0, 0.01]}, 'pins': [{'select': 'all', 'motion': "
                 "{'keys': [{'time': 0.1, 'translate': [0, 0, -0.05]}]}}]}]}");
    const cs_frame *frame = step_frames(world, 6);
    ck_assert_int_eq(frame->metrics.crossings, 0);
    ck_assert_double_lt(fabs(mean_position(frame, 0, 16, 1).z), 1e-4);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_chain_needs_some_length) {
    const char *scene = "{'cloths': [{'grid': {'resolution': 3}}], 'seams': [{'a': {'vertices': [%s]}, 'b': "
                        "{'vertices': [6, 7, 8]}}]}";
    assert_contains(refusal_of(json(scene, "0")), "at least 2 each");
    assert_contains(refusal_of(json(scene, "0, 0")), "seams[0].a.vertices: they are all one point");
}
END_TEST

/* ---- Bending ---- */

/* A strip that is clamped at one end, and sewn a third of the way along to a part with so many columns. */
static cs_world *cantilever(int columns, const char *seam, const char *more) {
    return world_of("{" VACUUM ", 'solver': {'damping': 40}, 'cloths': ["
                    "{'grid': {'size': [0.06, 0.06], 'resolution': 4, 'plane': 'xz'}, " CARD
                    ", 'pins': [{'select': {'side': 'top', 'depth': 2}}]},"
                    "{'grid': {'size': [0.06, 0.08], 'resolution': [%d, 5], 'plane': 'xz'}, " CARD
                    ", 'transform': {'translate': [0, 0, 0.07]}}],"
                    "'seams': [{'a': {'vertices': [12, 13, 14, 15]}, 'b': {'cloth': 1, 'vertices': [%s]}, "
                    "'duration': 0.01, %s}], %s}",
                    columns, row(0, columns), seam, more);
}

static double droop_of(cs_world *world, int first, int columns) {
    const double droop = -mean_position(step_frames(world, 40), first, columns, 1).y;
    cs_world_destroy(world);
    return droop;
}

/* With equal counts the energy is that of the whole strip, term for term. Another mesh has another error. */
START_TEST(a_sewn_strip_droops_as_a_whole_one) {
    const double whole =
        droop_of(world_of("{" VACUUM ", 'solver': {'damping': 40}, 'cloths': [{'grid': {'size': [0.06, "
                          "0.14], 'resolution': [4, 8], 'plane': 'xz'}, " CARD
                          ", 'pins': [{'select': {'side': 'top', 'depth': 2}}]}]}"),
                 28, 4);
    assert_near(droop_of(cantilever(4, "", ""), 32, 4), whole, 0.005);
    assert_near(droop_of(cantilever(6, "", ""), 40, 6), whole, 0.05);
    ck_assert_double_gt(droop_of(cantilever(4, "'bend': 0", ""), 32, 4), 0.07);
    ck_assert_double_lt(droop_of(cantilever(4, "'bend': 20", ""), 32, 4), 0.95 * whole);
}
END_TEST

/* Side a faces up. The hinge has no energy as it engages, and only follows its turning rest angle. */
START_TEST(a_seam_turns_to_its_angle_without_a_blow) {
    for (int degrees = -60; degrees <= 90; degrees += 150) {
        cs_world *world = cantilever(4, json("'angle': %d", degrees), "'gravity': [0, 0, 0]");
        const double fold_energy = 3e-3 * 0.06 / 0.02 * (degrees * CS_PI / 180) * (degrees * CS_PI / 180) / 2;
        ck_assert_double_lt(step_frames(world, 1)->metrics.elastic_energy, 0.02 * fold_energy);
        const cs_frame *frame = step_frames(world, 50);
        const cs_vec3 flap = cs_sub(mean_position(frame, 32, 4, 1), mean_position(frame, 16, 4, 1));
        ck_assert_double_eq_tol(atan2(flap.y, flap.z) * 180 / CS_PI, degrees, 1);
        ck_assert_ptr_null(cs_world_warning(world, 0));
        cs_world_destroy(world);
    }
}
END_TEST

/* A hinge that was left behind would hold the flap up, or shake the stump. */
/* A restored world fills its hinges afresh, so it would differ from one whose hinges were out of date. */
START_TEST(a_seam_bends_as_its_cloth_does_after_shrinking) {
    const char *text =
        json("{" VACUUM ", 'cloths': [{'grid': {'size': 0.06, 'resolution': 4, 'plane': 'xz'}, " CARD
             ", 'pins': [{'select': {'side': 'top', 'depth': 2}}]}, {'grid': {'size': 0.06, 'resolution': 4, "
             "'plane': 'xz'}, " CARD
             ", 'transform': {'translate': [0, 0, 0.06]}}], 'seams': [{'a': {'vertices': [%s]}, "
             "'b': {'cloth': 1, 'vertices': [%s]}, 'duration': 0.01}], "
             "'events': [{'type': 'set', 'time': 0.02, 'path': 'cloths.1.material.shrink', 'value': 0.9}]}",
             row(12, 4), row(0, 4));
    cs_world *worlds[2] = {world_with(cs_options_default(), text)};
    cs_scene *scene;
    void *bytes;
    size_t size;
    cs_error error;
    step_frames(worlds[0], 3);
    assert_ok(cs_scene_parse(text, "scene.json", NULL, 0, &scene, &error));
    assert_ok(cs_world_save(worlds[0], &bytes, &size, &error));
    assert_ok(cs_world_restore(scene, cs_options_default(), bytes, size, &worlds[1], &error));
    ck_assert(step_frames(worlds[0], 2)->metrics.hash == step_frames(worlds[1], 2)->metrics.hash);
    free(bytes);
    cs_scene_destroy(scene);
    cs_world_destroy(worlds[1]);
    cs_world_destroy(worlds[0]);
}
END_TEST

START_TEST(a_seam_that_lets_go_bends_no_more) {
    cs_world *world = cantilever(4, "'until': 0.2", "");
    const cs_frame *frame = step_frames(world, 40);
    assert_near(velocity_of(frame, 34).y, -G / 40, 0.03);
    ck_assert_double_lt(cs_length(velocity_of(frame, 14)), 1e-3);
    cs_world_destroy(world);
}
END_TEST

/* Three stiff layers start face to face, and their seams want them flat. They can gain no more than the
 * energy of those folds: B (pi^2 / 2) width / height each, at most times the factor. */
START_TEST(three_panels_at_one_seam_stay_calm) {
    const char *panel =
        "{'grid': {'size': 0.06, 'resolution': 4}, " CARD ", 'transform': {'translate': [0, 0, %g]}}";
    const char *seam = "{'a': {'vertices': [0, 1, 2, 3]}, 'b': {'cloth': %d, 'vertices': [0, 1, 2, 3]}, "
                       "'duration': 0.05, 'bend': 10}";
    cs_world *world = world_of("{" STILL ", 'cloths': [%s, %s, %s], 'seams': [%s, %s]}", json(panel, 0.0),
                               json(panel, 0.003), json(panel, -0.003), json(seam, 1), json(seam, 2));
    for (int frame = 0; frame < 45; frame++) {
        const cs_metrics m = step_frames(world, 1)->metrics;
        ck_assert(m.kinetic_energy < 0.01 * 3e-3 * 5 * 3 && m.crossings == 0);
    }
    ck_assert_ptr_null(cs_world_warning(world, 0));
    cs_world_destroy(world);
}
END_TEST

/* ---- Pressure ---- */

/* Two panels that wind the same way, with the second in front of the first or behind it. */
static cs_world *cushion(double z, const char *pressure, const char *seam, const char *more) {
    const char *rim = "[0, 1, 2, 3, 4, 9, 14, 19, 24, 23, 22, 21, 20, 15, 10, 5]";
    return world_of(
        "{" STILL ", 'solver': {'damping': 20}, 'cloths': ["
        "{'grid': {'size': 0.2, 'resolution': 5}, " MATERIAL ", 'pressure': {%s}},"
        "{'grid': {'size': 0.2, 'resolution': 5}, " MATERIAL
        ", 'pressure': {%s}, 'transform': {'translate': [0, 0, %g]}}],"
        "'seams': [{'a': {'vertices': %s}, 'b': {'cloth': 1, 'vertices': %s}, 'duration': 0.1, %s}], %s}",
        pressure, pressure, z, rim, rim, seam, more);
}

/* A square bag of side s that cannot stretch holds 0.2 s^3. This one is coarse, and stretches. */
START_TEST(a_cushion_has_pressure_only_while_it_is_closed) {
    const char *cut =
        "'events': [{'type': 'cut', 'time': 0.5, 'cloth': 1, 'select': {'vertices': [7, 12, 17]}}]";
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        cs_world *world =
            cushion(is_cut ? 0.02 : -0.02, "'pascals': 100", is_cut ? "" : "'until': 0.5", is_cut ? cut : "");
        const cs_frame *frame = step_frames(world, 3);
        ck_assert(frame->pressure == 0 && frame->metrics.volume == 0);
        frame = step_frames(world, 25);
        ck_assert_double_eq(frame->pressure, 100);
        assert_near(frame->metrics.volume, 0.2 * 0.008, 0.3);
        ck_assert_double_eq_tol(frame->metrics.center[2], is_cut ? 0.01 : -0.01, 1e-4);
        frame = step_frames(world, 4);
        ck_assert(frame->pressure == 0 && frame->metrics.volume == 0);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(a_cushion_holds_a_multiple_of_the_volume_that_it_closed_with) {
    for (int side = -1; side <= 1; side += 2) {
        double volumes[2];
        for (int i = 0; i < 2; i++) {
            cs_world *world = cushion(side * 0.01, json("'volume': %d", 3 * (i + 1)), "", "");
            volumes[i] = step_frames(world, 30)->metrics.volume;
            ck_assert(cs_world_frame(world)->pressure > 0 && !cs_world_warning(world, 0));
            cs_world_destroy(world);
        }
        assert_near(volumes[1], 2 * volumes[0], 0.01);
    }
}
END_TEST

START_TEST(pressure_needs_every_panel_and_every_edge) {
    const char *scene = "{'cloths': [{'grid': {'resolution': 2}, 'pressure': {'pascals': 5}}, {'grid': "
                        "{'resolution': 2}, %s}],"
                        "'seams': [{'a': {'vertices': [%s]}, 'b': {'cloth': 1, 'vertices': [%s]}}]}";
    assert_contains(refusal_of(json(scene, "", "0, 1, 3, 2", "0, 1, 3, 2")),
                    "cloths[1], which must have the same");
    assert_contains(refusal_of(json(scene, "'pressure': {'pascals': 5}", "0, 1, 3", "0, 1, 3")),
                    "2 open edges that no seam joins");
}
END_TEST

/* ---- Files ---- */

static int count_lines(const char *path, const char *start) {
    int count = 0;
    for (const char *at = read_text(path); (at = strstr(at + 1, start));) {
        count++;
    }
    return count;
}

/* Of the 8 vertices, two pairs are sewn. The second cloth keeps its lower two, which become 5 and 6. */
START_TEST(welded_files_share_the_vertices_of_closed_seams) {
    enum { PC2_POINTS_AT = 16 };
    write_text(
        "scene.json",
        json("{" STILL
             ", 'frames': 12, 'output': {'formats': ['obj', 'pc2'], 'every': 12, 'weld': true}, 'cloths': ["
             "{'grid': {'resolution': 2}}, {'grid': {'resolution': 2}, 'transform': {'translate': [0, -1.01, "
             "0]}}],"
             "'seams': [{'a': {'vertices': [2, 3]}, 'b': {'cloth': 1, 'vertices': [0, 1]}, 'duration': "
             "0.1}]}"));
    ck_assert_int_eq(clothsim("run scene.json -o out"), 0);
    ck_assert_int_eq(count_lines("out/obj/frame_0000.obj", "\nv "), 8);
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "out/cloth.obj" : "out/final.obj";
        ck_assert(count_lines(path, "\nv ") == 6 && count_lines(path, "\nf ") == 4);
        ck_assert_int_eq(count_lines(path, " 3/") + count_lines(path, " 4/"), 6);
        ck_assert_int_eq(count_lines(path, " 5/") + count_lines(path, " 6/"), 3);
    }
    cs_arena arena = {0};
    cs_bytes cache;
    cs_error error;
    assert_ok(cs_file_read(&arena, "out/cloth.pc2", &cache, &error));
    ck_assert_int_eq(cs_get_uint32((const uint8_t *)cache.data + PC2_POINTS_AT), 6);
    cs_arena_release(&arena);
    ck_assert_int_eq(clothsim("run scene.json -o undone --set seams.0.until=0.15"), 0);
    ck_assert_int_eq(count_lines("undone/final.obj", "\nv "), 8);
}
END_TEST

SUITE(sewn_cloth, a_seam_holds_its_gap_until_it_starts, a_long_edge_gathers_with_no_crack_and_comes_to_rest,
      chains_of_one_length_are_sewn_without_strain_and_keep_the_momentum, a_chain_needs_some_length,
      a_crossing_beside_riders_is_counted, a_chord_does_not_cut_through_the_other_layer,
      a_moving_pin_gives_way_to_a_still_one, a_seam_bends_as_its_cloth_does_after_shrinking,
      a_sewn_strip_droops_as_a_whole_one, a_seam_turns_to_its_angle_without_a_blow,
      a_seam_that_lets_go_bends_no_more, three_panels_at_one_seam_stay_calm,
      a_cushion_has_pressure_only_while_it_is_closed,
      a_cushion_holds_a_multiple_of_the_volume_that_it_closed_with, pressure_needs_every_panel_and_every_edge,
      welded_files_share_the_vertices_of_closed_seams)
