/* A small stiff cloth beside a large soft one must move as it does at a substep of its own. */
#include "support.h"

enum { SIDE = 5, LABEL = SIDE * SIDE };

#define BY_ITS_TOP "'pins': [{'select': {'side': 'top'}}]"

/* Leather of 2 cm, with more keys; and a sheet of jersey at y = -0.01. */
static const char *scene_with(const char *label, const char *more, const char *substeps) {
    return json("{'frames': 100, 'solver': {'substeps': %s, 'damping': 0}, " VACUUM ", %s 'cloths': ["
                "{'grid': {'size': 0.02, 'resolution': %d, 'plane': 'xz'}, 'material': 'leather', %s},"
                "{'grid': {'size': 0.15, 'resolution': 20, 'plane': 'xz'}, 'material': 'jersey',"
                " 'transform': {'translate': [0.003, -0.01, 0.002]}, 'pins': [{'select': {'side': 'top'}},"
                " {'select': {'side': 'bottom'}}]}]}",
                substeps, more, SIDE, label);
}

/* The first takes inner steps. The second has enough substeps without them. */
static void make_both(const char *label, const char *more, cs_world *worlds[2]) {
    worlds[0] = world_with(cs_options_default(), scene_with(label, more, "'auto'"));
    worlds[1] = world_with(cs_options_default(), scene_with(label, more, "800"));
    ck_assert_int_le(cs_world_frame(worlds[0])->metrics.substeps, 140);
    ck_assert_ptr_null(cs_world_warning(worlds[0], 0));
    ck_assert_ptr_null(cs_world_warning(worlds[1], 0));
}

static void destroy_both(cs_world *worlds[2]) {
    cs_world_destroy(worlds[0]);
    cs_world_destroy(worlds[1]);
}

/* It swings through about a centimetre. Verlet's start lags by half a substep, which at
 * 0.3 m/s is 0.02 mm. A mean of forces is a force, so the pin bears the same. */
START_TEST(label_swings_as_at_its_own_substep) {
    cs_world *worlds[2];
    make_both("'transform': {'translate': [0, 0.1, 0], 'rotate': [10, 20, 5]}, "
              "'pins': [{'select': {'vertices': [1]}}]",
              "", worlds);
    cs_force pins[2];
    for (int i = 0; i < 2; i++) {
        cs_world_measure_forces(worlds[i]);
        step_frames(worlds[i], 4);
        ck_assert(cs_world_force(worlds[i], 0, &pins[i]));
    }
    for (int v = 0; v < LABEL; v++) {
        ck_assert_double_lt(
            cs_distance(position_of(cs_world_frame(worlds[0]), v), position_of(cs_world_frame(worlds[1]), v)),
            1e-4);
    }
    assert_near(pins[0].force[1], pins[1].force[1], 0.01);
    destroy_both(worlds);
}
END_TEST

/* Equilibrium does not depend on the inner steps at all; the tolerance is for what still moves. */
START_TEST(clamped_label_sags_as_far) {
    cs_world *worlds[2];
    make_both("'transform': {'translate': [0, 0.1, 0]}, "
              "'pins': [{'select': {'vertices': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}}]",
              "'events': [{'type': 'set', 'time': 0, 'path': 'solver.damping', 'value': 500}],", worlds);
    const double sag = 0.1 - position_of(step_frames(worlds[1], 3), LABEL - 1).y;
    ck_assert_double_gt(sag, 1e-5);
    assert_near(0.1 - position_of(step_frames(worlds[0], 3), LABEL - 1).y, sag, 0.01);
    destroy_both(worlds);
}
END_TEST

START_TEST(label_comes_to_rest_on_a_sheet) {
    cs_world *world = world_with(
        cs_options_default(),
        scene_with("'transform': {'translate': [0, -0.007, 0], 'rotate': [3, 20, 2]}",
                   "'events': [{'type': 'set', 'time': 0, 'path': 'solver.damping', 'value': 40}],",
                   "'auto'"));
    const cs_frame *frame = step_frames(world, 25);
    ck_assert_int_le(frame->metrics.substeps, 140);
    ck_assert_int_eq(frame->metrics.crossings, 0);
    ck_assert_double_gt(mean_position(frame, 0, LABEL, 1).y, -0.02);
    ck_assert_double_lt(frame->metrics.max_speed, 2e-3);
    cs_world_destroy(world);
}
END_TEST

/* The label carries on from the free edge of a clamped strip of card, and only the seam's hinges hold it up.
 */
START_TEST(sewn_label_droops_as_at_its_own_substep) {
    const char *const substeps[] = {"'auto'", "720"};
    double droops[2];
    for (int i = 0; i < 2; i++) {
        cs_world *world =
            world_of("{'solver': {'substeps': %s, 'damping': 0}, " VACUUM ", 'cloths': ["
                     "{'grid': {'size': 0.02, 'resolution': 5, 'plane': 'xz'}, 'material': 'leather'},"
                     "{'grid': {'size': 0.2, 'resolution': 21, 'plane': 'xz'}, 'material': {'preset': "
                     "'jersey', 'bend': 2e-5},"
                     " 'transform': {'translate': [0, 0, -0.11]}, 'pins': [{'select': 'all'}]}], 'seams': "
                     "[{'duration': 0.001, "
                     "'a': {'vertices': [0, 1, 2, 3, 4]}, 'b': {'cloth': 1, 'vertices': [429, 430, 431]}}]}",
                     substeps[i]);
        const cs_frame *frame = step_frames(world, 4);
        droops[i] = -position_of(frame, LABEL - 1).y;
        ck_assert(i == 1 || frame->metrics.substeps <= 140);
        cs_world_destroy(world);
    }
    ck_assert_double_lt(droops[1], 0.017); /* on a free hinge it would hang nearly straight down by now */
    assert_near(droops[0], droops[1], 0.02);
}
END_TEST

/* The layers meet in a wedge at the seam. A whole thickness between them there would strain the label by 5%.
 */
START_TEST(label_that_is_sewn_all_round_lies_still) {
    cs_world *world = world_of("{'solver': {'damping': 60}, " VACUUM ", 'cloths': ["
                               "{'grid': {'size': 0.02, 'resolution': 7}, 'material': 'leather', "
                               "'transform': {'translate': [0, 0, 0.0015]}},"
                               "{'grid': {'size': 0.2, 'resolution': 21}, 'material': 'jersey', 'pins': "
                               "[{'select': {'side': 'top'}}]}],"
                               "'seams': [{'duration': 0.02, 'a': {'vertices': [0, 1, 2, 3, 4, 5, 6, 13, 20, "
                               "27, 34, 41, 48, 47, 46, 45, 44, "
                               "43, 42, 35, 28, 21, 14, 7, 0]}, 'b': {'cloth': 1, 'vertices': [198, 199, "
                               "200, 221, 242, 241, 240, 219, 198]}}]}");
    const cs_frame *frame = step_frames(world, 15);
    ck_assert_int_le(frame->metrics.substeps, 140);
    ck_assert(frame->metrics.crossings == 0 && frame->metrics.contacts > 0 && frame->seam_gap < 1e-5);
    for (int v = 0; v < 49; v++) {
        const cs_vec3 sheet = velocity_of(frame, 49 + 220); /* which is still sagging */
        ck_assert_double_lt(cs_distance(velocity_of(frame, v), sheet), 2e-3);
    }
    cs_world_destroy(world);
}
END_TEST

/* A pull of 15 N/m strains it by 0.3%. At the sheet's substep, inner steps would make that over 2%. */
START_TEST(lightly_loaded_label_keeps_some_of_the_gain) {
    cs_world *world = world_with(
        cs_options_default(),
        scene_with(
            "'transform': {'translate': [0, 0.1, 0]}, " BY_ITS_TOP,
            "'gravity': [0, 0, 0], 'events': [{'type': 'grab', 'time': 0, 'cloth': 0, 'duration': 0.1, "
            "'select': {'side': 'bottom'}, 'move': [0, 0, 0.02], 'force': 0.3}],",
            "'auto'"));
    const int unloaded = cs_world_frame(world)->metrics.substeps;
    const cs_frame *frame = step_frames(world, 4);
    ck_assert(frame->metrics.substeps > unloaded && frame->metrics.substeps < 400);
    ck_assert_double_lt(frame->metrics.max_strain, 0.02);
    cs_world_destroy(world);
}
END_TEST

/* Inner steps would make its strain several times too great. They end within the frame, and begin again once
 * it has been let go. */
START_TEST(loaded_label_sets_the_substep_again) {
    cs_world *worlds[2];
    make_both("'transform': {'translate': [0, 0.1, 0]}, " BY_ITS_TOP,
              "'gravity': [0, 0, 0], 'events': [{'type': 'grab', 'time': 0, 'cloth': 0, 'duration': 0.02, "
              "'select': {'side': 'bottom'}, 'move': [0, 0, 0.0005], 'force': 100}],",
              worlds);
    const cs_frame *loaded = step_frames(worlds[0], 1);
    ck_assert_int_gt(loaded->metrics.substeps, 600);
    const double strain = step_frames(worlds[1], 1)->metrics.max_strain;
    assert_near(loaded->metrics.max_strain, strain, 0.02);
    ck_assert_int_le(step_frames(worlds[0], 5)->metrics.substeps, 140);
    destroy_both(worlds);
}
END_TEST

/* Neither a tear nor a crease may see an inner step's strain. */
START_TEST(label_that_can_be_damaged_takes_none) {
    const char *const labels[] = {"'tear': {'strain': 0.2}", "'regions': [{'select': {'side': 'top'}, "
                                                             "'material': {'crease': 50}}]"};
    for (int i = 0; i < CS_COUNT(labels); i++) {
        cs_world *world = world_with(cs_options_default(), scene_with(labels[i], "", "'auto'"));
        ck_assert_int_gt(cs_world_frame(world)->metrics.substeps, 600);
        cs_world_destroy(world);
    }
}
END_TEST

SUITE(inner_steps, label_swings_as_at_its_own_substep, clamped_label_sags_as_far,
      label_comes_to_rest_on_a_sheet, sewn_label_droops_as_at_its_own_substep,
      label_that_is_sewn_all_round_lies_still, lightly_loaded_label_keeps_some_of_the_gain,
      loaded_label_sets_the_substep_again, label_that_can_be_damaged_takes_none)
