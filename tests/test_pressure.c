#include "support.h"

static cs_world *ball_with(const char *pressure, const char *more) {
    return world_of("{" VACUUM ", 'cloths': [{'mesh': '%s', 'transform': {'scale': 0.2}, 'material': "
                    "{'density': 0.2, 'stretch': 300, 'shear': 150}, 'pressure': {%s}}], %s}",
                    repository("scenes/meshes/ball.obj"), pressure, more);
}

/* A sphere stretches by s, where p R / K = 2 (s - 1) / s^2. */
START_TEST(a_balloon_swells_by_laplaces_law_until_it_is_cut) {
    const double s = 1.05;
    cs_world *world =
        ball_with("'pascals': 0", json("'gravity': [0, 0, 0], 'solver': {'damping': 60}, 'events': [{'type': "
                                       "'set', 'time': 0, 'duration': 0.1,"
                                       "'path': 'cloths.0.pressure.pascals', 'value': %g}, {'type': 'cut', "
                                       "'time': 0.5, 'ray': {'origin': [0, 0, 0], 'direction': [1, 2, 3]}}]",
                                       2 * (s - 1) / (s * s) * 300 / 0.2));
    const double rest = cs_world_frame(world)->metrics.volume;
    assert_near(cbrt(step_frames(world, 30)->metrics.volume / rest) - 1, s - 1, 0.02);
    const cs_metrics opened = step_frames(world, 30)->metrics;
    ck_assert(opened.volume == 0 && opened.mean_strain < 0.002);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_soft_body_keeps_its_volume_through_a_landing) {
    cs_world *world = ball_with("'volume': 1", "'colliders': [{'type': 'plane', 'point': [0, -0.4, 0]}]");
    const double rest = cs_world_frame(world)->metrics.volume;
    for (int frame = 0; frame < 25; frame++) {
        assert_near(step_frames(world, 1)->metrics.volume, rest, 0.02);
    }
    cs_world_destroy(world);
}
END_TEST

START_TEST(each_piece_holds_its_own_volume_whatever_its_winding) {
    write_text("two.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 4 3 2\n"
                          "v 5 0 0\nv 7 0 0\nv 5 2 0\nv 5 0 2\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n");
    cs_world *world =
        world_of("{'gravity': [0, 0, 0], 'cloths': [{'mesh': 'two.obj', 'pressure': {'volume': 1.2}}]}");
    const cs_frame *f = step_frames(world, 30);
    assert_near(f->metrics.volume, 1.2 * 9 / 6, 1e-3);
    assert_near(cs_cone_volume(position_of(f, 0), position_of(f, 1), position_of(f, 2), position_of(f, 3)),
                1.2 / 6, 1e-3);
    cs_world_destroy(world);
}
END_TEST

START_TEST(an_open_mesh_is_refused_with_its_open_edges) {
    assert_contains(
        refusal_of(json("{'cloths': [{'cylinder': {'resolution': [9, 4]}, 'pressure': {'pascals': 5}}]}")),
        "has 18 open edges");
}
END_TEST

SUITE(pressure, a_balloon_swells_by_laplaces_law_until_it_is_cut,
      a_soft_body_keeps_its_volume_through_a_landing, each_piece_holds_its_own_volume_whatever_its_winding,
      an_open_mesh_is_refused_with_its_open_edges)
