/* Cloth that crosses cloth is drawn apart, the short way or by its layers. */
#include "support.h"

#define CALM VACUUM ", 'gravity': [0, 0, 0], 'solver': {'damping': 5}"
#define MATERIAL "'material': {" FABRIC ", 'stretch': 500}"

/* Returns the top speed. Once it is free it must stay so. */
static double come_free(cs_world *world, int frames) {
    ck_assert_int_gt(cs_world_frame(world)->metrics.crossings, 0);
    assert_contains(cs_world_warning(world, 0), "will be drawn apart");
    double top = 0;
    for (int i = 0, before = 1; i < frames; i++) {
        const cs_metrics *now = &step_frames(world, 1)->metrics;
        ck_assert(before > 0 || now->crossings == 0);
        before = now->crossings;
        top = cs_max(top, now->max_speed);
    }
    ck_assert_int_eq(cs_world_frame(world)->metrics.crossings, 0);
    return top;
}

/* A sheet of n x n vertices. */
static void write_sheet(const char *path, int n, cs_vec3 (*place)(double u, double v)) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            const cs_vec3 p = place(2.0 * column / (n - 1) - 1, 2.0 * row / (n - 1) - 1);
            fprintf(file, "v %.6f %.6f %.6f\n", p.x, p.y, p.z);
        }
    }
    for (int v = 1; v < n * (n - 1); v++) {
        if (v % n != 0) {
            fprintf(file, "f %d %d %d %d\n", v, v + n, v + n + 1, v + 1);
        }
    }
    fclose(file);
}

static cs_vec3 bulge(double u, double v) {
    return (cs_vec3){0.1 * u + 0.003, 0.03 * exp(-6 * (u * u + v * v)) - 0.01, 0.1 * v};
}

/* The pushes are in pairs, so the centre of mass stays. */
START_TEST(a_bulge_goes_back_the_way_it_came) {
    write_sheet("bulge.obj", 15, bulge);
    cs_world *world =
        world_of("{" CALM ", 'cloths': [{'grid': {'size': 0.26, 'resolution': 14, 'plane': 'xz'}, " MATERIAL
                 "}, {'mesh': 'bulge.obj', " MATERIAL "}]}");
    const cs_vec3 start = center_of(cs_world_frame(world));
    ck_assert_double_lt(come_free(world, 30), 1);
    const cs_frame *frame = cs_world_frame(world);
    ck_assert_double_lt(mean_position(frame, 196, 225, 1).y, mean_position(frame, 0, 196, 1).y);
    ck_assert_double_lt(cs_distance(center_of(frame), start), 1e-4);
    cs_world_destroy(world);
}
END_TEST

/* Its end curls over, and dips through its own middle from border to border. */
static cs_vec3 curl(double u, double v) {
    const double angle = cs_max(u, 0) * 4.3, beyond = cs_max(u - 0.9, 0);
    return (cs_vec3){0.15 * cs_min(u, 0) + 0.03 * sin(angle) - 0.2 * beyond,
                     0.03 * (1 - cos(angle)) - 0.55 * beyond, 0.05 * v * (1 - 0.1 * u)};
}

/* It is chaotic: a change of 0.1% in the damping makes it take anything from 11 to 33 frames. */
START_TEST(a_sheet_comes_out_of_itself) {
    write_sheet("curl.obj", 21, curl);
    cs_world *world = world_of("{" CALM ", 'cloths': [{'mesh': 'curl.obj', " MATERIAL "}]}");
    ck_assert_double_lt(come_free(world, 45), 1.5);
    cs_world_destroy(world);
}
END_TEST

static double mean_radius(const cs_frame *frame, int first, int count) {
    const cs_vec3 middle = mean_position(frame, first, count, 1);
    double sum = 0;
    for (int v = first; v < first + count; v++) {
        sum += hypot(position_of(frame, v).x - middle.x, position_of(frame, v).z - middle.z);
    }
    return sum / count;
}

/* Two tubes cut through each other from top to bottom, with a body in them and without. */
START_TEST(the_higher_layer_ends_outside) {
    for (int i = 0; i < 4; i++) {
        cs_world *world = world_of(
            "{" CALM ", 'colliders': [%s], 'cloths': ["
            "{'cylinder': {'radius': 0.1, 'height': 0.1, 'resolution': [28, 5]}, 'layer': %d, 'transform': "
            "{'translate': [-0.005, 0, 0]}, " MATERIAL "},"
            "{'cylinder': {'radius': 0.1, 'height': 0.1, 'resolution': [31, 5]}, 'layer': 0.5, 'transform': "
            "{'translate': [0.005, 0, 0]}, " MATERIAL "}]}",
            i / 2 ? "{'type': 'capsule', 'from': [0, -1, 0], 'to': [0, 1, 0], 'radius': 0.07}" : "", i % 2);
        come_free(world, 25);
        const cs_frame *frame = cs_world_frame(world);
        ck_assert_msg((mean_radius(frame, 0, 140) > mean_radius(frame, 140, 155)) == i % 2, "case %d", i);
        cs_world_destroy(world);
    }
}
END_TEST

/* Left to itself, the bulge's sheet would end below. */
START_TEST(flat_layers_stack_upwards) {
    write_sheet("bulge.obj", 15, bulge);
    cs_world *world =
        world_of("{" CALM ", 'cloths': [{'grid': {'size': 0.26, 'resolution': 14, 'plane': 'xz'}, " MATERIAL
                 "}, {'mesh': 'bulge.obj', 'layer': 1, " MATERIAL "}]}");
    come_free(world, 30);
    ck_assert_double_gt(mean_position(cs_world_frame(world), 196, 225, 1).y,
                        mean_position(cs_world_frame(world), 0, 196, 1).y);
    cs_world_destroy(world);
}
END_TEST

SUITE(tangles, a_bulge_goes_back_the_way_it_came, a_sheet_comes_out_of_itself, the_higher_layer_ends_outside,
      flat_layers_stack_upwards)
