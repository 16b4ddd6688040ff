/* The fabric against textbook answers. */
#include "support.h"

/* Verlet from rest falls g h^2 n (n + 1) / 2 in n substeps: 0.08% over g t^2 / 2 at the longest substep. */
START_TEST(cloth_falls_freely_anywhere_and_keeps_its_shape) {
    const double heights[] = {0, 1e4};
    for (int i = 0; i < 2; i++) {
        cs_world *world =
            world_of("{" VACUUM ", 'cloths': [{'grid': {'resolution': [9, 14]}, 'material': {'damping': 1},"
                     "'transform': {'rotate': [50, 20, 0], 'translate': [3, %g, 0]}}]}",
                     heights[i]);
        const double start = center_of(cs_world_frame(world)).y;
        const cs_frame *frame = step_frames(world, 60);
        assert_near(start - center_of(frame).y, G / 2, 1e-3);
        ck_assert_double_lt(frame->metrics.max_strain, 1e-5);
        cs_world_destroy(world);
    }
}
END_TEST

/* rho g L^2 / 2K, which linear elements give exactly. The tolerance is for what has not died away. */
START_TEST(a_strip_stretches_by_its_weight_at_any_resolution_and_frame_rate) {
    const int cases[][2] = {{8, 60}, {30, 24}, {50, 100}};
    for (int i = 0; i < CS_COUNT(cases); i++) {
        const int rows = cases[i][0], fps = cases[i][1];
        cs_world *world = world_of(
            "{" VACUUM ", 'fps': %d, 'solver': {'damping': 60}, 'cloths': [{'grid': {'size': [0.2, 1],"
            "'resolution': [4, %d]}, 'material': {" FABRIC ", 'stretch': [100, 300]},"
            "'pins': [{'select': {'side': 'top'}}]}]}",
            fps, rows);
        assert_near(-0.5 - mean_position(step_frames(world, fps), 4 * (rows - 1), 4, 1).y, 0.2 * G / 200,
                    0.005);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(the_grain_chooses_between_warp_and_weft_on_an_irregular_mesh) {
    enum { N = 14 };
    write_irregular_sheet("sheet.obj", N, 0.3);
    const char *const grains[] = {"[0, 0, 1]", "[1, 0, 0]"};
    const double stiffness[] = {100, 300};
    for (int i = 0; i < 2; i++) {
        cs_world *world = world_of(
            "{" VACUUM ", 'gravity': [0, 0, 9.81], 'solver': {'damping': 80}, 'cloths': [{"
            "'mesh': {'file': 'sheet.obj', 'grain': %s}, 'material': {" FABRIC ", 'stretch': [100, 300]},"
            "'pins': [{'select': {'box': {'min': [-1, -1, -1], 'max': [1, 1, -0.5]}}}]}]}",
            grains[i]);
        /* Up to 1% of mass may be added at slivers. */
        assert_near(mean_position(step_frames(world, 60), N * (N - 1), N, 1).z - 0.5,
                    0.2 * G / (2 * stiffness[i]), 0.02);
        cs_world_destroy(world);
    }
}
END_TEST

/* Clamped along both sides, a long band slips by rho g W^2 / 8G in its middle. */
START_TEST(a_band_shears_by_its_weight) {
    cs_world *world = world_of(
        "{" VACUUM
        ", 'solver': {'damping': 300}, 'cloths': [{'grid': {'size': [0.2, 1.6], 'resolution': [9, 33]},"
        "'material': {" FABRIC
        ", 'stretch': 400}, 'pins': [{'select': {'side': 'left'}}, {'select': {'side': 'right'}}]}]}");
    assert_near(-position_of(step_frames(world, 15), 16 * 9 + 4).y, 0.2 * G * 0.04 / (8 * 50), 0.01);
    cs_world_destroy(world);
}
END_TEST

/* A stiff cantilever's tip drops by rho g L^4 / 8B, here L / 16, where the linear theory is good to 0.4%. The
 * clamp acts midway between the two held rows. Both directions of the grid must agree. */
START_TEST(a_cantilever_gives_back_its_rigidity) {
    enum { LINKS = 16 };
    const double step = 0.01, length = (LINKS + 0.5) * step, bend = 2 * 0.2 * G * pow(length, 3);
    for (int across = 0; across < 2; across++) {
        const int columns = across ? LINKS + 2 : 5, rows = across ? 5 : LINKS + 2;
        cs_world *world = world_of(
            "{" VACUUM
            ", 'solver': {'damping': 60}, 'cloths': [{'grid': {'size': [%g, %g], 'resolution': [%d, %d],"
            "'plane': 'xz'}, 'material': {'density': 0.2, 'stretch': 1000, 'shear': 500, 'bend': %g},"
            "'pins': [{'select': {'side': '%s', 'depth': 2}}]}]}",
            (columns - 1) * step, (rows - 1) * step, columns, rows, bend, across ? "left" : "top");
        const cs_frame *frame = step_frames(world, 20);
        const cs_vec3 tip = across ? mean_position(frame, columns - 1, 5, columns)
                                   : mean_position(frame, 5 * (rows - 1), 5, 1);
        assert_near(-tip.y, length / 16, 0.05);
        cs_world_destroy(world);
    }
}
END_TEST

/* A strip along an arc of one radian, with a radius of 0.1 m. */
static void write_arc(void) {
    FILE *file = fopen("arc.obj", "w");
    for (int i = 0; i <= 10; i++) {
        fprintf(file, "v %.9f %.9f 0\nv %.9f %.9f 0.01\n", 0.1 * sin(i / 10.0), 0.1 * cos(i / 10.0),
                0.1 * sin(i / 10.0), 0.1 * cos(i / 10.0));
    }
    for (int i = 0; i < 10; i++) {
        fprintf(file, "f %d %d %d %d\n", 2 * i + 1, 2 * i + 2, 2 * i + 4, 2 * i + 3);
    }
    fclose(file);
}

START_TEST(a_curved_rest_shape_stays_unless_it_would_rather_lie_flat) {
    write_arc();
    for (int flat = 0; flat < 2; flat++) {
        cs_world *world = world_of(
            "{" VACUUM ", 'gravity': [0, 0, 0], 'solver': {'damping': 30}, 'cloths': [{'mesh': 'arc.obj',"
            "'flat': %s, 'material': {'bend': 1e-3}}]}",
            flat ? "true" : "false");
        const cs_frame *frame = step_frames(world, 60);
        assert_near(cs_distance(position_of(frame, 0), position_of(frame, 20)),
                    flat ? 2 * sin(0.05) : 0.2 * sin(0.5), 1e-3);
        cs_world_destroy(world);
    }
}
END_TEST

static double total_energy(const cs_frame *frame) {
    return frame->metrics.kinetic_energy + frame->metrics.potential_energy + frame->metrics.elastic_energy;
}

/* Forces that are not the energy's gradient would show as a drift. The sheet gives up 1 J as it swings down;
 * velocities lag positions by half a substep, which is worth a few mJ. */
START_TEST(undamped_cloth_keeps_its_energy_and_damped_cloth_loses_it) {
    for (int damping = 0; damping < 2; damping++) {
        cs_world *world = world_of(
            "{" VACUUM
            ", 'solver': {'substeps': 100}, 'cloths': [{'grid': {'resolution': [12, 10], 'plane': 'xz'},"
            "'material': {'density': 0.2, 'stretch': 50, 'shear': 20, 'bend': 1e-3, 'damping': %d},"
            "'pins': [{'select': {'vertices': [0, 7]}}]}]}",
            damping);
        const double change = total_energy(step_frames(world, 90));
        ck_assert_msg(damping ? change < -0.05 : fabs(change) < 0.01, "damping %d: %g J", damping, change);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(global_damping_is_an_exponential) {
    cs_world *world = world_of("{" VACUUM ", 'gravity': [0, 0, 0], 'fps': 24, 'solver': {'damping': 1.5},"
                               "'cloths': [{'grid': {'resolution': 5}, 'velocity': [2, 0, 0]}]}");
    assert_near(step_frames(world, 24)->metrics.max_speed, 2 * exp(-1.5), 1e-4);
    cs_world_destroy(world);
}
END_TEST

START_TEST(too_few_substeps_soften_the_cloth_and_warn) {
    cs_world *world =
        world_of("{'solver': {'substeps': 3}, 'cloths': [{'grid': {'resolution': 20, 'plane': 'xz'},"
                 "'material': {'stretch': 5000, 'bend': 1}, 'pins': [{'select': {'side': 'top'}}]}]}");
    assert_contains(cs_world_warning(world, 0), "3 substeps are too few");
    ck_assert_double_lt(step_frames(world, 120)->metrics.max_speed, 10);
    cs_world_destroy(world);
}
END_TEST

/* Beside a good sheet: a needle, a triangle with no area, an edge of no length, a repeated face, a third face
 * on one edge, and an unused vertex. */
START_TEST(a_dirty_mesh_lands_in_one_piece_without_costing_many_substeps) {
    const char *scene = "{'solver': {'damping': 3}, 'colliders': [{'type': 'plane', 'point': [0, -0.7, 0]}],"
                        "'cloths': [{'mesh': 'sheet.obj', 'transform': {'rotate': [60, 0, 10]}}]}";
    write_irregular_sheet("sheet.obj", 16, 0.2);
    cs_world *clean = world_of("%s", scene);
    write_text("sheet.obj",
               json("%sv -0.46 0 -0.5000001\nv -0.4 0 -0.5\nv -0.3 0 -0.5\nv -0.4 0.05 -0.45\nv 9 9 9\n"
                    "f 1 2 257\nf 2 3 258\nf 4 259 5\nf 1 2 17\nf 2 18 260\n",
                    read_text("sheet.obj")));
    cs_world *dirty = world_of("%s", scene);
    const cs_frame *frame = step_frames(dirty, 180);
    ck_assert_int_lt(frame->metrics.substeps, 3 * cs_world_frame(clean)->metrics.substeps);
    ck_assert_double_le(frame->cloths[0].added_mass, 0.0101 * frame->cloths[0].mass);
    ck_assert_double_lt(rms_speed(frame), 0.02);
    ck_assert_double_lt(cs_distance(position_of(frame, 257), mean_position(frame, 1, 2, 1)), 1e-3);
    ck_assert_double_eq(cs_distance(position_of(frame, 258), position_of(frame, 3)), 0);
    ck_assert_double_gt(cs_length(position_of(frame, 260)), 15);
    cs_world_destroy(clean);
    cs_world_destroy(dirty);
}
END_TEST

SUITE(fabric, cloth_falls_freely_anywhere_and_keeps_its_shape,
      a_strip_stretches_by_its_weight_at_any_resolution_and_frame_rate,
      the_grain_chooses_between_warp_and_weft_on_an_irregular_mesh, a_band_shears_by_its_weight,
      a_cantilever_gives_back_its_rigidity, a_curved_rest_shape_stays_unless_it_would_rather_lie_flat,
      undamped_cloth_keeps_its_energy_and_damped_cloth_loses_it, global_damping_is_an_exponential,
      too_few_substeps_soften_the_cloth_and_warn,
      a_dirty_mesh_lands_in_one_piece_without_costing_many_substeps)
