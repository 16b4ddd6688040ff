#include "support.h"

/* As stiff as card, so that it stays face-on. Its deceleration is DRAG v^2. */
#define CARD "'material': {'density': 0.15, 'drag': 1.17, 'bend': 1e-2}"
static const double DRAG = 1.225 * 1.17 / (2 * 0.15);

START_TEST(fabric_and_sticks_reach_terminal_speed) {
    const char *const models[] = {"", ", 'sticks': {'bending': 1}"};
    for (int i = 0; i < 2; i++) {
        cs_world *world = world_of(
            "{'fps': %d, 'cloths': [{'grid': {'size': 0.5, 'resolution': 7, 'plane': 'xz'}, " CARD "%s}]}",
            24 + 96 * i, models[i]);
        assert_near(rms_speed(step_frames(world, 24 + 96 * i)), sqrt(G / DRAG), 0.002);
        cs_world_destroy(world);
    }
}
END_TEST

/* From rest in a wind w, the speed is w - w / (1 + DRAG w t). */
START_TEST(winds_add_up_and_carry_a_sheet) {
    cs_world *world =
        world_of("{'gravity': [0, 0, 0], 'wind': [{'velocity': [0, 0, 5]}, {'velocity': [0, 0, -1]}],"
                 "'cloths': [{'grid': {'size': 0.5, 'resolution': 7}, " CARD "}]}");
    assert_near(center_of(step_frames(world, 30)).z, 2 - log(1 + DRAG * 2) / DRAG, 0.005);
    cs_world_destroy(world);
}
END_TEST

START_TEST(light_cloth_survives_a_gale) {
    cs_world *world =
        world_of("{'wind': [{'velocity': [100, 0, 20]}], 'cloths': [{'grid': {'size': [1.5, 1], "
                 "'resolution': [18, 12]},"
                 "'material': {'density': 0.03, 'stretch': 3000}, 'pins': [{'select': {'side': 'left'}}]}]}");
    const cs_frame *frame = step_frames(world, 30);
    ck_assert_double_lt(frame->metrics.mean_strain, 0.3);
    ck_assert_double_lt(frame->metrics.max_speed, 300);
    cs_world_destroy(world);
}
END_TEST

SUITE(air, fabric_and_sticks_reach_terminal_speed, winds_add_up_and_carry_a_sheet,
      light_cloth_survives_a_gale)
