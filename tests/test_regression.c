/* Goldens, expectations, diff and sweeps, from outside. */
#include "support.h"

#include <sys/stat.h>
#include <unistd.h>

#define SWING                                                                                                \
    "'frames': 6, 'render': {'size': [32, 24]}, 'cloths': [{'grid': {'resolution': 5, 'plane': 'xz'}, "      \
    "'pins': [{'select': {'side': 'top'}}]}]"

START_TEST(a_golden_is_recorded_only_when_asked_and_explains_a_difference) {
    mkdir("scenes", 0777);
    write_text("scenes/a&b.json", json("{" SWING "}"));
    ck_assert(clothsim("test scenes") == 1 && !exists("golden"));
    ck_assert(clothsim("test scenes --update") == 0 && clothsim("test scenes") == 0);
    ck_assert_int_eq(clothsim("test scenes --set gravity.1=-9 --junit report.xml"), 1);
    const char *const said[] = {"first differs at frame 1", "m apart, at vertex", "solver_version is still"};
    for (int i = 0; i < CS_COUNT(said); i++) {
        assert_contains(read_text("stdout"), said[i]);
        assert_contains(read_text("report.xml"), said[i]);
    }
    assert_contains(read_text("report.xml"), "name=\"a&#38;b\"");
    ck_assert(exists("out/test/a&b/difference.png"));
    ck_assert(rename("scenes/a&b.json", "scenes/c.json") == 0 && clothsim("test scenes --update") == 0);
    assert_contains(read_text("stderr"), "golden/a&b: this golden has no scene");
}
END_TEST

START_TEST(a_broken_bound_or_a_strict_warning_exits_1) {
    write_text("s.json", json("{" SWING ", 'expect': {'max_speed': {'max': 0.5}}}"));
    ck_assert_int_eq(clothsim("run s.json --frames 2"), 0);
    ck_assert_int_eq(clothsim("run s.json"), 1);
    assert_contains(read_text("stderr"), "expect.max_speed: is 0.6");
    ck_assert(exists("out/s/obj/frame_0006.obj"));
    ck_assert_int_eq(clothsim("run s.json --frames 1 --set solver.substeps=1"), 0);
    ck_assert_int_eq(clothsim("run s.json --frames 1 --set solver.substeps=1 --strict"), 1);
}
END_TEST

START_TEST(diff_reads_every_format_by_content) {
    write_text("s.json",
               json("{" SWING ", 'output': {'formats': ['ply', 'mask', 'apng', 'pc2', 'npz', 'usda', "
                    "'glb']}, 'camera': {'position': [1, 1, 1], 'target': [0, 0, 0]}}"));
    ck_assert(clothsim("run s.json -o a") == 0 &&
              clothsim("run s.json -o zipped --set output.gzip=true") == 0 &&
              clothsim("run s.json -o b --set gravity.1=-5") == 0);
    ck_assert_int_eq(clothsim("diff a zipped"), 0);
    const char *const caches[] = {"pc2", "npz", "usda", "glb"};
    for (int i = 0; i < CS_COUNT(caches); i++) {
        ck_assert_int_eq(clothsim(json("diff a/cloth.%s b/cloth.%s --tolerance 0.02", caches[i], caches[i])),
                         1);
        assert_contains(read_text("stdout"), "sample 6: up to 0.02"); /* 4.81 t^2 / 2, less drag */
        ck_assert_int_eq(clothsim(json("diff a/cloth.%s b/cloth.%s --tolerance 0.03", caches[i], caches[i])),
                         0);
        ck_assert_int_eq(truncate(json("b/cloth.%s", caches[i]), 700), 0);
        ck_assert_int_eq(clothsim(json("diff a/cloth.%s b/cloth.%s --tolerance 0.03", caches[i], caches[i])),
                         1);
    }
    ck_assert_int_eq(clothsim("diff a/animation.png b/animation.png"), 1);
    write_text("nan.csv", "frame,x\n0,nan\n");
    ck_assert_int_eq(clothsim("diff nan.csv nan.csv"), 1);
}
END_TEST

START_TEST(a_sweep_is_the_same_in_shards_and_goes_on_past_a_failure) {
    write_text("s.json", json("{" SWING "}"));
    write_text("sweep.json",
               json("{'scene': 's.json', 'samples': 2, 'cases': [{'cloths.0.name': '=a,b'}], 'vary': {'fps': "
                    "[30, 0, 60], 'cloths.0.material.bend': {'log_uniform': [1e-6, 1e-4]}}}"));
    ck_assert_int_eq(clothsim("sweep sweep.json -o whole"), 2);
    ck_assert(clothsim("sweep sweep.json -o parts --shard 2/3") == 0 &&
              clothsim("sweep sweep.json -o parts --shard 0/3") == 0);
    assert_contains(read_text("parts/sweep.csv"), ",pending,");
    ck_assert_int_eq(clothsim("sweep sweep.json -o parts"), 2);
    assert_contains(read_text("stdout"), "00005: finished already");
    ck_assert_str_eq(read_text("whole/sweep.csv"), read_text("parts/sweep.csv"));
    assert_contains(read_text("whole/sweep.csv"), ",\"'=a,b\",");
    ck_assert(clothsim("diff whole/00005 parts/00005") == 0 && clothsim("diff whole/00002 whole/00005") == 1);
}
END_TEST

SUITE(regression, a_golden_is_recorded_only_when_asked_and_explains_a_difference,
      a_broken_bound_or_a_strict_warning_exits_1, diff_reads_every_format_by_content,
      a_sweep_is_the_same_in_shards_and_goes_on_past_a_failure)
