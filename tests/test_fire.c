#include "support.h"

/* Held all over, and lit at its middle. */
static cs_world *lit(const char *shape, const char *events) {
    return world_of("{'fps': 20, 'cloths': [{%s, 'sticks': {}, 'pins': [{'select': 'all'}], 'burn': "
                    "{'speed': 0.5, 'upward': 2, 'duration': 1}}], 'solver': {'substeps': 10},"
                    "'events': [{'type': 'ignite', 'time': 0, 'select': {'vertices': [%d]}}%s]}",
                    shape, 41 * 41 / 2, events);
}

/* A vertex caught at (1 - burn) s before now. Marching over triangles is late by up to 0.4 of a cell, and
 * a few percent of the way. */
START_TEST(a_level_front_is_round_on_any_mesh) {
    write_irregular_sheet("sheet.obj", 41, 0.3);
    const char *const shapes[] = {"'grid': {'resolution': 41, 'plane': 'xz'}", "'mesh': 'sheet.obj'"};
    for (int i = 0; i < 2; i++) {
        cs_world *world = lit(shapes[i], "");
        const cs_frame *frame = step_frames(world, 20);
        for (int v = 0; v < frame->vertex_count; v++) {
            const double distance = cs_distance(position_of(frame, v), position_of(frame, 41 * 41 / 2));
            ck_assert_double_eq_tol(0.5 * (1 - frame->burn[v]), cs_min(distance, 0.5),
                                    0.01 + 0.05 * distance);
        }
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(fire_climbs_faster_and_descends_slower) {
    cs_world *world = lit("'grid': {'resolution': 41}", "");
    const cs_frame *frame = step_frames(world, 20);
    assert_near(1 - frame->burn[41 * 12 + 20], 0.2 / (0.5 * 2), 0.01);
    assert_near(1 - frame->burn[41 * 20 + 28], 0.2 / 0.5, 0.01);
    assert_near(1 - frame->burn[41 * 28 + 20], 0.2 / (0.5 / 2), 0.01);
    ck_assert_double_eq_tol(frame->health[41 * 20 + 28], 0.4, 0.01);
    cs_world_destroy(world);
}
END_TEST

START_TEST(fire_stops_at_a_cut_and_leaves_nothing_of_its_own_side) {
    cs_world *world = lit(
        "'grid': {'resolution': 41, 'plane': 'xz'}",
        ", {'type': 'cut', 'time': 0.45, 'select': {'box': {'min': [0.25, -1, -1], 'max': [0.25, 1, 1]}}}");
    const cs_frame *frame = step_frames(world, 60);
    assert_near(frame->metrics.area, 0.25, 1e-9);
    ck_assert(frame->metrics.burning == 0 && frame->burn[0] == 1 && frame->burn[40] == 0);
    ck_assert_int_eq(frame->face[0], 60);
    cs_world_destroy(world);
}
END_TEST

START_TEST(burning_cloth_is_lifted) {
    cs_world *world = world_of("{" VACUUM ", 'cloths': [{'grid': {'resolution': 5}, 'burn': {'lift': 15}}], "
                               "'events': [{'type': 'ignite', 'time': 0, 'select': 'all'}]}");
    assert_near(center_of(step_frames(world, 30)).y, (15 - G) * 0.5 * 0.5 / 2, 0.015);
    cs_world_destroy(world);
}
END_TEST

SUITE(fire, a_level_front_is_round_on_any_mesh, fire_climbs_faster_and_descends_slower,
      fire_stops_at_a_cut_and_leaves_nothing_of_its_own_side, burning_cloth_is_lifted)
