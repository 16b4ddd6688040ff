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

/* Drag this great takes a ball to the air's speed at once. */
static cs_world *weather_vanes(const char *wind, int seed) {
    return world_of("{'gravity': [0, 0, 0], 'seed': %d, 'wind': [%s], 'particles': [{'box': {'min': [-50, "
                    "-50, -50], 'max': [50, 50, 50]},"
                    "'count': 2000, 'mass': 1e-6, 'drag': 1e6}, {'positions': [[200, 0, 1], [200, 0.6, 1], "
                    "[200, 0, -1]], 'mass': 1e-6, 'drag': 1e6}]}",
                    seed, wind);
}

START_TEST(gusts_are_their_fraction_of_the_wind_and_follow_the_seed) {
    float first[2];
    for (int seed = 0; seed < 2; seed++) {
        cs_world *world = weather_vanes("{'velocity': [4, 0, 0], 'turbulence': 0.5}", seed);
        const float *v = step_frames(world, 1)->ball_velocities;
        double squares = 0;
        for (int i = 0; i < 3 * 2000; i++) {
            squares += pow(v[i] - (i % 3 ? 0 : 4), 2);
        }
        assert_near(sqrt(squares / 2000), 2, 0.05);
        first[seed] = v[3 * 2000];
        cs_world_destroy(world);
    }
    ck_assert(first[0] != first[1]);
}
END_TEST

START_TEST(a_fan_blows_only_in_its_jet) {
    cs_world *world = weather_vanes(
        "{'type': 'fan', 'position': [200, 0, 0], 'direction': [0, 0, 3], 'speed': 6, 'radius': 0.5}", 0);
    const float *v = step_frames(world, 1)->ball_velocities + 3 * 2000;
    assert_near(v[2], 6, 0.01);
    ck_assert(v[5] == 0 && v[8] == 0);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_flag_flies_and_flutters_in_a_steady_wind) {
    cs_world *world = world_of("{'wind': [{'velocity': [7, 0, 0]}], 'cloths': [{'grid': {'size': [0.9, 0.6], "
                               "'resolution': [24, 16]}, 'pins': [{'select': {'side': 'left'}}]}]}");
    double reach = 0, squares = 0;
    step_frames(world, 120);
    for (int i = 0; i < 60; i++) {
        const cs_frame *frame = step_frames(world, 1);
        reach += position_of(frame, 24 * 8 - 1).x / 60;
        squares += pow(velocity_of(frame, 24 * 8 - 1).z, 2) / 60;
    }
    ck_assert(reach > 0.25 && sqrt(squares) > 0.5);
    cs_world_destroy(world);
}
END_TEST

SUITE(air, fabric_and_sticks_reach_terminal_speed, winds_add_up_and_carry_a_sheet,
      light_cloth_survives_a_gale, gusts_are_their_fraction_of_the_wind_and_follow_the_seed,
      a_fan_blows_only_in_its_jet, a_flag_flies_and_flutters_in_a_steady_wind)
