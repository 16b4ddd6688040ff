#include "support.h"

static const char *const WEAVES[] = {"plain", "triangles", "crossed", "interwoven"};

/* A 6 x 4 grid has 38 links along its axes and 30 diagonals; at two steps, 28 and 16; at four, 8 and 0. It
 * has 37 inner edges. */
START_TEST(each_weave_has_its_links) {
    const int woven[] = {38, 53, 68, 112}, bending[] = {28, 37, 44, 8};
    for (int i = 0; i < 8; i++) {
        cs_world *world = world_of(
            "{'cloths': [{'grid': {'resolution': [6, 4]}, 'sticks': {'weave': '%s', 'bending': %g}}]}",
            WEAVES[i % 4], i < 4 ? 0 : 0.5);
        ck_assert_int_eq(cs_world_frame(world)->metrics.links, woven[i % 4] + (i < 4 ? 0 : bending[i % 4]));
        cs_world_destroy(world);
    }
}
END_TEST

/* The period is 4 pi / 2.40483 sqrt(L / g). Gravity is tilted, so the chain swings about its new rest. */
START_TEST(a_chain_swings_with_bernoullis_period) {
    cs_world *world = world_of(
        "{" VACUUM
        ", 'gravity': [0, -9.81, 0.2], 'cloths': [{'grid': {'size': [0.03, 1], 'resolution': [2, 31]},"
        "'sticks': {'weave': 'plain'}, 'pins': [{'select': {'side': 'top'}}]}]}");
    double before = -1, first = 0, last = 0;
    int crossings = 0;
    for (int frame = 1; frame <= 480; frame++) {
        const double z = center_of(step_frames(world, 1)).z - 0.2 / G / 2;
        if (before < 0 && z >= 0) {
            last = (frame - z / (z - before)) / 60;
            first = crossings++ ? first : last;
        }
        before = z;
    }
    ck_assert_int_eq(crossings, 5);
    assert_near((last - first) / 4, 4 * CS_PI / 2.40483 * sqrt(1 / G), 0.01);
    cs_world_destroy(world);
}
END_TEST

START_TEST(auto_substeps_keep_hanging_sticks_within_a_percent) {
    for (int i = 0; i < 8; i++) {
        cs_world *world = world_of(
            "{" VACUUM
            ", 'solver': {'damping': 8}, 'cloths': [{'grid': {'resolution': 24}, 'sticks': {'weave': '%s'},"
            "'pins': [{'select': {'side': 'top', 'count': %d}}]}]}",
            WEAVES[i % 4], i < 4 ? 24 : 3);
        ck_assert_double_lt(step_frames(world, 60)->metrics.max_strain, 0.01);
        ck_assert_ptr_null(cs_world_warning(world, 0));
        cs_world_destroy(world);
    }
}
END_TEST

static double hanging_length(const char *scene_keys, const char *sticks, const char *motion, int frames) {
    cs_world *world = world_of(
        "{" VACUUM ", %s, 'cloths': [{'grid': {'size': [0.1, 1], 'resolution': [4, 30]}, 'sticks': {%s},"
        "'pins': [{'select': {'side': 'top'}, 'motion': {%s}}]}]}",
        scene_keys, sticks, motion);
    const cs_frame *frame = step_frames(world, frames);
    const double length = cs_distance(mean_position(frame, 0, 4, 1), mean_position(frame, 116, 4, 1));
    cs_world_destroy(world);
    return length;
}

START_TEST(tethers_stop_the_stretch_also_when_the_pins_move) {
    const char *starved = "'solver': {'substeps': 2, 'damping': 5}",
               *rising = "'keys': [{'time': 2, 'translate': [0, 3, 0]}]";
    ck_assert_double_gt(hanging_length(starved, "'tethers': false", rising, 60), 1.1);
    ck_assert_double_eq_tol(hanging_length(starved, "'tethers': true", "", 60), 1, 1e-4);
    ck_assert_double_eq_tol(hanging_length(starved, "'tethers': true", rising, 60), 1, 1e-4);
}
END_TEST

START_TEST(more_iterations_stretch_less) {
    const double once = hanging_length("'solver': {'substeps': 5, 'damping': 10}", "", "", 90) - 1;
    ck_assert_double_lt(
        hanging_length("'solver': {'substeps': 5, 'damping': 10, 'iterations': 4}", "", "", 90) - 1,
        once / 2);
}
END_TEST

START_TEST(a_soft_stick_is_as_soft_at_any_substep) {
    const double coarse =
        hanging_length("'solver': {'substeps': 40, 'damping': 20}", "'stiffness': 0.05", "", 90) - 1;
    ck_assert_double_gt(coarse, 0.02);
    assert_near(hanging_length("'solver': {'substeps': 160, 'damping': 20}", "'stiffness': 0.05", "", 90) - 1,
                coarse, 0.02);
}
END_TEST

START_TEST(bending_links_hold_a_strip_out) {
    double drop[2];
    for (int i = 0; i < 2; i++) {
        cs_world *world = world_of(
            "{'solver': {'damping': 10}, 'cloths': [{'grid': {'size': 0.2, 'resolution': 6, 'plane': 'xz'},"
            "'sticks': {'bending': %d}, 'pins': [{'select': {'side': 'top', 'depth': 2}}]}]}",
            i);
        drop[i] = -position_of(step_frames(world, 90), 33).y;
        cs_world_destroy(world);
    }
    ck_assert_double_lt(drop[1], 0.7 * drop[0]);
}
END_TEST

SUITE(sticks, each_weave_has_its_links, a_chain_swings_with_bernoullis_period,
      auto_substeps_keep_hanging_sticks_within_a_percent, tethers_stop_the_stretch_also_when_the_pins_move,
      more_iterations_stretch_less, a_soft_stick_is_as_soft_at_any_substep, bending_links_hold_a_strip_out)
