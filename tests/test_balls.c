#include "support.h"

#include "base/random.h"
#include "sim/world.h"

static cs_vec3 ball_at(const cs_frame *frame, int ball) {
    const double *p = &frame->ball_positions[3 * ball];
    return (cs_vec3){p[0], p[1], p[2]};
}

START_TEST(a_ball_rebounds_by_its_restitution_and_comes_to_rest) {
    cs_world *world =
        world_of("{" VACUUM ", 'fps': 240, 'colliders': [{'type': 'box', 'center': [0, -1, 0], 'size': 2}], "
                 "'particles': [{'positions': [[0, 1.05, 0]], 'restitution': 0.6}]}");
    double highest = 0;
    step_frames(world, 120);
    for (int frame = 0; frame < 100; frame++) {
        highest = cs_max(highest, ball_at(step_frames(world, 1), 0).y - 0.05);
    }
    assert_near(highest, 0.36, 0.015);
    ck_assert_double_lt(step_frames(world, 400)->metrics.max_speed, 1e-6);
    cs_world_destroy(world);
}
END_TEST

/* Momentum is kept, and they part at the mean restitution times the speed at which they met. */
START_TEST(unequal_balls_collide_by_newtons_law) {
    cs_world *world =
        world_of("{" VACUUM ", 'gravity': [0, 0, 0], 'particles': [{'positions': [[0, 0, 0]], 'velocity': "
                 "[40, 0, 0], 'mass': 1, 'radius': 0.004, 'restitution': 1},"
                 "{'positions': [[1, 0, 0]], 'mass': 3, 'radius': 0.3, 'restitution': 0}]}");
    const float *v = step_frames(world, 3)->ball_velocities;
    assert_near(v[0] + 3 * v[3], 40, 1e-5);
    assert_near(v[3] - v[0], 20, 0.01);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_light_ball_orbits_a_heavy_one_by_keplers_law) {
    cs_world *world = world_of(
        "{" VACUUM
        ", 'gravity': [0, 0, 0], 'attraction': 0.004, 'particles': [{'positions': [[0, 0, 0], [1, 0, 0]],"
        "'velocity': [[0, 0, 0], [0, 2, 0]], 'mass': [1000, 1e-6]}]}");
    ck_assert_double_lt(cs_distance(ball_at(step_frames(world, 120), 1), (cs_vec3){cos(4), sin(4), 0}),
                        0.003);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_ball_reaches_terminal_speed) {
    cs_world *world =
        world_of("{'particles': [{'positions': [[0, 0, 0]], 'radius': 0.1, 'mass': 0.002, 'drag': 0.5}]}");
    assert_near(step_frames(world, 90)->metrics.max_speed, sqrt(0.002 * G / (1.225 * 0.5 * CS_PI * 0.01 / 2)),
                1e-3);
    cs_world_destroy(world);
}
END_TEST

START_TEST(scattered_balls_start_apart_and_stay_apart_in_a_heap) {
    cs_world *world = world_of("{'particles': [{'box': {'min': [-0.1, 0.03, -0.1], 'max': [0.1, 0.8, 0.1]}, "
                               "'count': 150, 'radius': 0.025, 'restitution': 0.2}], 'colliders': ["
                               "{'type': 'plane', 'normal': [1, 1, 0], 'point': [0, -0.1, 0]}, {'type': "
                               "'plane', 'normal': [-1, 1, 1], 'point': [0, -0.2, 0]},"
                               "{'type': 'plane', 'normal': [-1, 1, -1], 'point': [0, -0.2, 0]}]}");
    for (int frames = 0; frames <= 150; frames += 150) {
        const cs_frame *frame = step_frames(world, frames);
        double nearest = INFINITY;
        for (int i = 0; i < 150 * 150; i++) {
            nearest = i / 150 < i % 150
                          ? cs_min(nearest, cs_distance(ball_at(frame, i / 150), ball_at(frame, i % 150)))
                          : nearest;
        }
        ck_assert_double_gt(nearest, 0.05 * 0.99);
    }
    ck_assert_double_lt(cs_world_frame(world)->metrics.max_speed, 0.3);
    cs_world_destroy(world);
}
END_TEST

/* Balls of very different sizes touch in pairs, which lie far from each other. The
 * grid must find each pair once, whatever cells and levels the two are in. */
START_TEST(every_pair_that_touches_is_one_contact) {
    enum { PAIRS = 200 };
    static char scene[PAIRS * 200], radii[PAIRS * 40];
    char *at = scene + sprintf(scene, "{'gravity': [0, 0, 0], 'particles': [{'positions': ["),
         *radius = radii;
    cs_random random = cs_random_start(1, 0);
    for (int i = 0; i < PAIRS; i++) {
        double drawn[8];
        for (int k = 0; k < 8; k++) {
            drawn[k] = cs_random_fraction(&random);
        }
        const double r[2] = {0.005 * pow(8, drawn[0]), 0.005 * pow(8, drawn[1])};
        const cs_vec3 a = {i % 6 + 0.5 * drawn[2], floor(i % 36 / 6.0) + 0.5 * drawn[3],
                           floor(i / 36.0) + 0.5 * drawn[4]},
                      way = cs_normalize((cs_vec3){drawn[5] - 0.5, drawn[6] - 0.5, drawn[7] - 0.5}),
                      b = cs_add_scaled(a, way, r[0] + r[1]);
        at += sprintf(at, "%s[%f, %f, %f], [%f, %f, %f]", i ? "," : "", a.x, a.y, a.z, b.x, b.y, b.z);
        radius += sprintf(radius, "%s%f, %f", i ? "," : "", r[0], r[1]);
    }
    sprintf(at, "], 'radius': [%s]}]}", radii);
    cs_world *world = world_of("%s", scene);
    step_frames(world, 1);
    const cs_solver *solver = &world->state.solver;
    int contacts = 0;
    for (int i = 0; i < solver->contact_batch_count * CS_BATCH; i++) {
        contacts += solver->contacts[i / CS_BATCH].mass[i % CS_BATCH] > 0;
    }
    ck_assert_int_eq(contacts, PAIRS);
    cs_world_destroy(world);
}
END_TEST

/* All 4,950 pairs overlap at first. */
START_TEST(a_crowd_of_balls_parts_with_few_contacts) {
    cs_world *world = world_of(
        "{'gravity': [0, 0, 0], 'particles': [{'box': {'min': [0, 0, 0], 'max': [0.01, 0.01, 0.01]}, "
        "'count': 100, 'radius': 0.01}]}");
    step_frames(world, 1);
    ck_assert_int_lt(world->state.solver.contact_batch_count * CS_BATCH, 2000);
    const cs_frame *frame = step_frames(world, 60);
    for (int i = 0; i < 100 * 100; i++) {
        if (i / 100 < i % 100 && cs_distance(ball_at(frame, i / 100), ball_at(frame, i % 100)) < 0.0199) {
            ck_abort_msg("balls %d and %d still overlap", i / 100, i % 100);
        }
    }
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_fast_ball_shares_its_momentum_with_loose_cloth) {
    cs_world *world = world_of(
        "{" VACUUM
        ", 'gravity': [0, 0, 0], 'cloths': [{'grid': {'size': 0.5, 'resolution': 9}, 'material': {" FABRIC
        "}}],"
        "'particles': [{'positions': [[0.01, 0.02, -0.3]], 'velocity': [0, 0, 10], 'radius': 0.01, 'mass': "
        "0.05}]}");
    const cs_frame *frame = step_frames(world, 6);
    assert_near(center_of(frame).z + ball_at(frame, 0).z, 0.7, 0.005); /* the two weigh the same */
    ck_assert_double_gt(center_of(frame).z, 0.2);
    cs_world_destroy(world);
}
END_TEST

SUITE(balls, every_pair_that_touches_is_one_contact, a_crowd_of_balls_parts_with_few_contacts,
      a_ball_rebounds_by_its_restitution_and_comes_to_rest, unequal_balls_collide_by_newtons_law,
      a_light_ball_orbits_a_heavy_one_by_keplers_law, a_ball_reaches_terminal_speed,
      scattered_balls_start_apart_and_stay_apart_in_a_heap, a_fast_ball_shares_its_momentum_with_loose_cloth)
