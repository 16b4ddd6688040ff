/* Fails each allocation and each write of a run in turn. The linker sends the library's calls here. */
#include "pattern_support.h"
#include "support.h"

#include "base/file.h"
#include "output/files.h"
#include "output/formats.h"
#include "sim/world.h"

#include <cJSON.h>
#include <errno.h>
#include <glob.h>
#include <unistd.h>

typedef enum { ALLOCATION, WRITE } fault_kind;

static struct {
    fault_kind kind;
    long calls_left; /* negative when none is to fail */
} fault = {ALLOCATION, -1};

static bool fails(fault_kind kind) {
    if (fault.calls_left < 0 || kind != fault.kind || fault.calls_left-- > 0) {
        return false;
    }
    errno = kind == ALLOCATION ? ENOMEM : ENOSPC;
    return true;
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
ssize_t __real_write(int descriptor, const void *bytes, size_t size);
int __real_rename(const char *from, const char *to);

void *__wrap_malloc(size_t size) {
    return fails(ALLOCATION) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails(ALLOCATION) ? NULL : __real_calloc(count, size);
}

/* A disk fills up halfway through. */
ssize_t __wrap_write(int descriptor, const void *bytes, size_t size) {
    if (fails(WRITE)) {
        __real_write(descriptor, bytes, size / 2);
        return -1;
    }
    return __real_write(descriptor, bytes, size);
}

int __wrap_rename(const char *from, const char *to) {
    return fails(WRITE) ? -1 : __real_rename(from, to);
}

/* No test can cut the power, so none waits for the disk. */
int __wrap_fdatasync(int descriptor) {
    (void)descriptor;
    return fails(WRITE) ? -1 : 0;
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

static void write_scene(void) {
    write_irregular_sheet("sheet.obj", 3, 0.2);
    write_text("scene.json",
               json("{'frames': 2, 'fps': 600, 'render': {'size': [8, 6], 'shadows': false, 'samples': 1, "
                    "'flames': false},"
                    "'output': {'formats': ['obj', 'ply', 'png', 'apng', 'pc2', 'npz', 'usda', 'glb'], "
                    "'checkpoint_every': 1, 'probes': [{'vertex': 0}]},"
                    "'cloths': [{'mesh': 'sheet.obj', 'sticks': {'tethers': true}, 'burn': {'duration': "
                    "0.001, 'speed': 99}, 'pins': [{'select': {'vertices': [0]}}]}],"
                    "'colliders': [{'type': 'box', 'size': 0.5, 'center': [0, -0.2504, 0]}], 'particles': "
                    "[{'positions': [[0.2, 0.05, 0]]}],"
                    "'events': [{'type': 'cut', 'time': 0, 'select': {'vertices': [3, 4]}}, {'type': "
                    "'ignite', 'time': 0, 'select': {'vertices': [5, 7, 8]}}]}"));
}

static cs_status record(const char *folder, cs_error *error) {
    cs_scene *scene;
    cs_world *world = NULL;
    cs_recorder *recorder = NULL;
    cs_status status = cs_scene_load("scene.json", NULL, 0, &scene, error);
    status = status == CS_OK ? cs_world_prepare(scene, (cs_options){.threads = 1}, &world, error) : status;
    status = status == CS_OK ? cs_recorder_resume(world, folder, &recorder, error) : status;
    while (recorder && status == CS_OK && (status = cs_recorder_write(recorder, error)) == CS_OK &&
           !cs_world_finished(world)) {
        status = cs_world_step(world, error);
    }
    if (recorder && status == CS_OK) {
        status = cs_recorder_finish(recorder, CS_RUN_COMPLETE, error);
    } else if (recorder) {
        cs_recorder_finish(recorder, CS_RUN_FAILED, NULL);
    }
    cs_recorder_destroy(recorder);
    cs_world_destroy(world);
    cs_scene_destroy(scene);
    return status;
}

static void assert_no_part_is_left(void) {
    glob_t found;
    ck_assert_int_eq(glob("run/{,*/}.clothsim*", GLOB_BRACE, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    const char *rows = exists("run/metrics.csv") ? read_text("run/metrics.csv") : "";
    ck_assert(!*rows || rows[strlen(rows) - 1] == '\n');
}

/* Returns how many calls were failed. Each failure is named, and the run then resumes to the same bytes. */
static long fail_in_turn(fault_kind kind, long stride) {
    cs_error error;
    write_scene();
    assert_ok(record("whole", &error));
    for (long call = 0;; call += stride) {
        remove_tree("run");
        fault.kind = kind;
        fault.calls_left = call;
        const cs_status status = record("run", &error);
        const bool has_failed = fault.calls_left < 0;
        fault.calls_left = -1;
        if (!has_failed) {
            return call / stride;
        }
        ck_assert_msg(status == CS_OK ||
                          (status == (kind == WRITE ? CS_WRITE_FAILED : CS_OUT_OF_MEMORY) &&
                           strstr(error.message, kind == WRITE ? "No space left" : "out of memory")),
                      "call %ld: %s", call, error.message);
        assert_no_part_is_left();
        assert_ok(record("run", &error));
        cs_difference difference;
        assert_ok(cs_diff("whole", "run", cs_diff_options_default(), &difference, &error));
        ck_assert_msg(difference.same, "call %ld: %s", call, difference.description);
    }
}

START_TEST(each_failed_write_is_named_and_can_be_resumed) {
    ck_assert_int_gt(fail_in_turn(WRITE, 1), 50);
}
END_TEST

START_TEST(each_failed_allocation_is_named_and_can_be_resumed) {
    ck_assert_int_gt(fail_in_turn(ALLOCATION, 1), 300);
}
END_TEST

/* cJSON allocates every number and key, thousands of them alike, so this takes a sample. */
START_TEST(so_is_one_within_json) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, free});
    ck_assert_int_gt(fail_in_turn(ALLOCATION, 67), 40);
}
END_TEST

static cs_status mesh_pattern(cs_arena *arena, cs_error *error) {
    cs_pattern pattern;
    cs_pattern_mesh mesh;
    CS_TRY(cs_pattern_read(arena, "pattern.json", &pattern, error));
    CS_TRY(cs_pattern_make_mesh(arena, &pattern, 0.06, &mesh, error));
    return cs_pattern_locate(arena, &mesh, &mesh) ? CS_OK : CS_OUT_OF_MEMORY;
}

START_TEST(so_is_one_in_meshing_a_pattern) {
    write_text("pattern.json", random_pattern(3));
    long call = 0;
    for (bool has_failed = true; has_failed; call++) {
        cs_arena arena = {0};
        fault.calls_left = call;
        const cs_status status = mesh_pattern(&arena, &(cs_error){""});
        has_failed = fault.calls_left < 0;
        fault.calls_left = -1;
        ck_assert_int_eq(status, has_failed ? CS_OUT_OF_MEMORY : CS_OK);
        cs_arena_release(&arena);
    }
    ck_assert_int_gt(call, 100);
}
END_TEST

/* Flames take long to draw, so the run above has none. */
START_TEST(so_is_one_in_drawing_a_fire) {
    cs_world *world = world_of(
        "{'render': {'size': [8, 6], 'samples': 1}, 'cloths': [{'grid': {'size': 0.1, 'resolution': 3}}],"
        "'events': [{'type': 'ignite', 'time': 0, 'select': {'vertices': [7]}}]}");
    const cs_frame *frame = step_frames(world, 12);
    long call = 0;
    for (bool has_failed = true; has_failed; call++) {
        cs_renderer *renderer = NULL;
        cs_pictures pictures;
        fault.calls_left = call;
        cs_status status =
            cs_renderer_create(cs_studio_of(&world->model), 1U << CS_FORMAT_PNG, 1, &renderer, NULL);
        status =
            status == CS_OK ? cs_renderer_draw(renderer, frame, (cs_workings){0}, &pictures, NULL) : status;
        has_failed = fault.calls_left < 0;
        fault.calls_left = -1;
        ck_assert_int_eq(status, has_failed ? CS_OUT_OF_MEMORY : CS_OK);
        cs_renderer_destroy(renderer);
    }
    ck_assert_int_gt(call, 20);
    cs_world_destroy(world);
}
END_TEST

static bool matches_golden(const char *run) {
    cs_error error;
    cs_difference difference;
    assert_ok(cs_golden_compare(run, "golden/s", &difference, &error));
    return difference.same;
}

START_TEST(each_failed_write_of_an_update_leaves_the_old_golden_whole) {
    write_text("s.json",
               json("{'frames': 3, 'render': {'size': [8, 6]}, 'cloths': [{'grid': {'resolution': 2}}]}"));
    ck_assert(clothsim("test s.json -o old --update") == 0 && clothsim("test s.json -o new --frames 4") == 1);
    long call = 0;
    for (;; call++) {
        fault.kind = WRITE;
        fault.calls_left = call;
        const cs_status status = cs_golden_record("new/s", "golden/s", NULL);
        fault.calls_left = -1;
        ck_assert(!exists("golden/.s.clothsim-new"));
        if (status == CS_OK) {
            break;
        }
        ck_assert(status == CS_WRITE_FAILED && matches_golden("old/s"));
    }
    ck_assert(call >= 10 && matches_golden("new/s"));
}
END_TEST

SUITE(faults, each_failed_write_of_an_update_leaves_the_old_golden_whole,
      each_failed_write_is_named_and_can_be_resumed, each_failed_allocation_is_named_and_can_be_resumed,
      so_is_one_within_json, so_is_one_in_meshing_a_pattern, so_is_one_in_drawing_a_fire)
