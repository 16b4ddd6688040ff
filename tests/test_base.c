#include "support.h"

#include "base/elementary.h"
#include "base/order.h"
#include "base/pool.h"
#include "base/rotation.h"
#include "kernels/angle.h"

/* The C library is the reference; both it and ours are good to a few units in the last place. */
START_TEST(elementary_functions_match_the_c_library) {
    for (int i = -2000; i <= 2000; i++) {
        const double degrees = 0.371 * i, radians = degrees * CS_PI / 180;
        ck_assert_double_eq_tol(cs_sin_degrees(degrees), sin(radians), 1e-14);
        ck_assert_double_eq_tol(cs_cos_degrees(degrees), cos(radians), 1e-14);
        const double angle = atan2(3 * sin(radians), cos(radians));
        ck_assert_double_eq_tol(cs_atan2_degrees(3 * sin(radians), cos(radians)), angle * 180 / CS_PI, 1e-12);
        ck_assert_double_eq_tol(lane_atan2((float)(3 * sin(radians)), (float)cos(radians)), angle, 5e-7);
        assert_near(cs_exp(i / 50.0), exp(i / 50.0), 1e-13);
        assert_near(cs_pow(abs(i) / 300.0 + 1e-9, 2.4), pow(abs(i) / 300.0 + 1e-9, 2.4), 1e-13);
    }
    ck_assert(cs_sin_degrees(-180) == 0 && cs_cos_degrees(450) == 0 && cs_sin_degrees(270) == -1 &&
              cs_exp(0) == 1);
}
END_TEST

START_TEST(angles_turn_about_x_then_y_then_z) {
    const cs_vec3 turned = cs_rotate(cs_quat_from_angles((cs_vec3){90, 90, 90}), (cs_vec3){1, 2, 3});
    ck_assert_double_lt(cs_distance(turned, (cs_vec3){3, 2, -1}), 1e-14);
}
END_TEST

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

START_TEST(the_median_is_that_of_a_sort) {
    for (int count = 1; count < 200; count++) {
        double values[200];
        for (int i = 0; i < count; i++) {
            values[i] = floor(drand48() * (count % 2 ? 5 : 500));
        }
        const double median = cs_median(values, count);
        qsort(values, (size_t)count, sizeof *values, compare_doubles);
        ck_assert_double_eq(median, values[count / 2]);
    }
}
END_TEST

START_TEST(a_growing_array_keeps_its_items_and_an_impossible_one_fails) {
    cs_arena arena = {0};
    int *items = NULL;
    for (int i = 0; i < 1000; i++) {
        ck_assert(cs_reserve(&arena, items, i + 1) && items[i] == 0 && (uintptr_t)items % 64 == 0);
        items[i] = i;
    }
    ck_assert(!cs_reserve(&arena, items, PTRDIFF_MAX / 2) && arena.failed);
    ck_assert_int_eq(items[999], 999);
    cs_arena_release(&arena);
}
END_TEST

enum { WORKERS = 7, ROUNDS = 300 };

typedef struct {
    cs_pool *pool;
    int values[WORKERS], mismatches[WORKERS];
} relay;

static void pass_round(void *context, int worker) {
    relay *r = context;
    for (int round = 1; round <= ROUNDS; round++) {
        r->values[worker] = round;
        cs_pool_barrier(r->pool);
        r->mismatches[worker] += r->values[(worker + 1) % WORKERS] != round;
        cs_pool_barrier(r->pool);
    }
}

START_TEST(no_worker_passes_a_barrier_early) {
    relay r = {0};
    cs_error error;
    assert_ok(cs_pool_create(WORKERS, 100, &r.pool, &error));
    cs_pool_run(r.pool, pass_round, &r);
    cs_pool_destroy(r.pool);
    for (int i = 0; i < WORKERS; i++) {
        ck_assert(r.values[i] == ROUNDS && r.mismatches[i] == 0);
    }
}
END_TEST

SUITE(base, elementary_functions_match_the_c_library, angles_turn_about_x_then_y_then_z,
      the_median_is_that_of_a_sort, a_growing_array_keeps_its_items_and_an_impossible_one_fails,
      no_worker_passes_a_barrier_early)
