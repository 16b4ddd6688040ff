/* One hash on every thread count and SIMD path, and in the order that a GPU would sum. */
#include "support.h"

#include "backend/lanes/elements.h"
#include "opencl/levels.h"
#include "scene/fingerprint.h"
#include "sim/world.h"

#include <fenv.h>

/* Every kernel, on cloths large enough to have borders between patches and junctions between borders. */
static const char *busy_scene(void) {
    write_irregular_sheet("sheet.obj", 70, 0.3);
    return json(
        "{'wind': [{'velocity': [1, 2, 3], 'turbulence': 0.5}, {'type': 'fan', 'position': [0, -1, 0], "
        "'direction': [0, 1, 0]}],"
        "'fps': 120, 'solver': {'substeps': 12, 'iterations': 2, 'damping': 0.5}, 'attraction': 0.1, "
        "'cloths': ["
        "{'grid': {'resolution': [67, 70], 'plane': 'xz'}, 'transform': {'rotate': [7, 20, 0]}, 'material': "
        "'jersey', 'tear': {'strain': 0.01, 'time': 0.001},"
        " 'pins': [{'select': {'side': 'top', 'count': 3}, 'motion': {'spin': {'rate': 100}}}, {'select': "
        "{'side': 'bottom'}, 'weight': 0.5}]},"
        "{'mesh': 'sheet.obj', 'transform': {'translate': [0, 0.3, 0]}, 'velocity': [0, -1, 0], 'material': "
        "'jersey', 'burn': {'speed': 3, 'duration': 0.01}},"
        "{'mesh': 'sheet.obj', 'transform': {'translate': [0, 0.29, 0]}, 'sticks': {'bending': 0.3}},"
        "{'cylinder': {'resolution': [60, 40]}, 'transform': {'translate': [2, 0, 0]}, 'springs': "
        "{'stiffness': [9, 3]}},"
        "{'mesh': '%s', 'transform': {'translate': [-3, 0, 0]}, 'pressure': {'volume': 1.1}},"
        "{'grid': {'resolution': [70, 61], 'plane': 'xz'}, 'transform': {'translate': [0, 0.5, 0]}, "
        "'sticks': {'weave': 'interwoven', 'tethers': true},"
        " 'pins': [{'select': {'side': 'left'}, 'motion': {'keys': [{'time': 1, 'translate': [0, 1, "
        "0]}]}}]},"
        "{'grid': {'resolution': [7, 3]}, 'transform': {'translate': [0, 0.5, 3]}, 'material': 'jersey'},"
        "{'grid': {'resolution': [5, 4]}, 'transform': {'translate': [0, -0.5, 3]}, 'material': 'wool'}],"
        "'seams': [{'a': {'cloth': 6, 'vertices': [14, 15, 16, 17, 18, 19, 20]}, 'b': {'cloth': 7, "
        "'vertices': [0, 1, 2, 3, 4]}, 'duration': 0.001, 'angle': 40}],"
        "'particles': [{'box': {'min': [-0.4, 0.53, -0.4], 'max': [0.4, 0.6, 0.4]}, 'count': 40, 'radius': "
        "0.02, 'velocity': [0, -1, 0]}],"
        "'events': [{'type': 'ignite', 'time': 0, 'cloth': 1, 'select': {'vertices': [1000]}},"
        "{'type': 'grab', 'time': 0, 'cloth': 3, 'select': {'side': 'top'}, 'move': [1, 0, 0], 'force': 5},"
        "{'type': 'cut', 'time': 0, 'duration': 0.01, 'ray': {'origin': [-1, 2, 0], 'direction': [0, -1, "
        "0]}, 'to': {'ray': {'origin': [3, 2, 0.2], 'direction': [0, -1, 0]}}}],"
        "'colliders': [{'type': 'sphere', 'center': [0.1, -0.2, 0.1], 'radius': 0.2},"
        "{'type': 'box', 'center': [-0.3, -0.1, 0], 'size': 0.2, 'motion': {'spin': {'rate': 200}}}]}",
        repository("scenes/meshes/ball.obj"));
}

static cs_metrics metrics_after_frames(cs_world *world) {
    const cs_metrics metrics = step_frames(world, 2)->metrics;
    cs_world_destroy(world);
    return metrics;
}

static void assert_same(cs_metrics a, cs_metrics b) {
    ck_assert_uint_eq(a.hash, b.hash);
    ck_assert(a.elastic_energy == b.elastic_energy && a.contacts == b.contacts && a.contacts > 0);
}

/* The same while forces are measured, with a hash of those. */
static cs_metrics metrics_and_forces(cs_world *world, uint64_t *forces) {
    cs_world_measure_forces(world);
    const cs_metrics metrics = step_frames(world, 2)->metrics;
    cs_force row;
    *forces = 0;
    for (int i = 0; cs_world_force(world, i, &row); i++) {
        *forces =
            cs_hash_more(cs_hash_more(*forces, row.force, 3, sizeof(double)), row.torque, 3, sizeof(double));
    }
    cs_world_destroy(world);
    return metrics;
}

START_TEST(threads_and_simd_change_no_byte) {
    const char *scene = busy_scene();
    uint64_t forces[2];
    const cs_metrics first =
        metrics_and_forces(world_with((cs_options){.threads = 1, .simd = "portable"}, scene), &forces[0]);
    for (int i = 0; cs_simd_path(i); i++) {
        assert_same(first, metrics_after_frames(
                               world_with((cs_options){.threads = 2 + i, .simd = cs_simd_path(i)}, scene)));
    }
    assert_same(
        first, metrics_and_forces(world_with((cs_options){.threads = 7, .simd = "auto"}, scene), &forces[1]));
    ck_assert_uint_eq(forces[0], forces[1]);
}
END_TEST

START_TEST(the_callers_rounding_mode_changes_no_byte_and_is_kept) {
    const char *scene = json("{'cloths': [{'grid': {'resolution': 9, 'size': 0.7}, 'transform': {'rotate': "
                             "[33, 0, 0]}, 'pins': [{'select': {'side': 'top'}}]}]}");
    const uint64_t nearest = metrics_after_frames(world_with(cs_options_default(), scene)).hash;
    fesetround(FE_UPWARD);
    ck_assert_uint_eq(metrics_after_frames(world_with(cs_options_default(), scene)).hash, nearest);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
}
END_TEST

/* ---- OpenCL ---- */

static const cs_options ON_DEVICE = {.backend = CS_BACKEND_OPENCL};

static bool has_device(void) {
    cs_device_info device;
    const bool is_there = cs_opencl_device(0, &device) && !device.flaw;
    if (!is_there) {
        printf("Skipped for want of an OpenCL device: %s\n", tcase_name());
        fflush(stdout);
    }
    return is_there;
}

START_TEST(opencl_changes_no_byte) {
    if (has_device()) {
        const char *scene = busy_scene();
        uint64_t forces[2];
        assert_same(metrics_and_forces(world_with(ON_DEVICE, scene), &forces[0]),
                    metrics_and_forces(world_with(cs_options_default(), scene), &forces[1]));
        ck_assert_uint_eq(forces[0], forces[1]);
    }
}
END_TEST

START_TEST(inner_steps_and_quick_bending_are_the_same_on_a_device) {
    static const char *const paths[] = {"tests/miniatures/label.json", "tests/miniatures/cone.json"};
    for (int i = 0; i < CS_COUNT(paths) && has_device(); i++) {
        const char *scene = read_text(repository(paths[i]));
        ck_assert_uint_eq(metrics_after_frames(world_with(ON_DEVICE, scene)).hash,
                          metrics_after_frames(world_with(cs_options_default(), scene)).hash);
    }
}
END_TEST

/* Without contact the host seldom sees the device's state, so each change between frames must find its way.
 */
static uint64_t hash_after_actions(cs_options options) {
    cs_error error;
    int hand;
    bool hit;
    cs_world *world =
        world_with(options, json("{'solver': {'self_collision': false}, 'air': {'density': 0}, 'cloths': ["
                                 "{'grid': {'resolution': 9}, 'pins': [{'select': {'side': 'top'}, 'motion': "
                                 "{'spin': {'rate': 90}}, 'until': 0.09}]},"
                                 "{'grid': {'resolution': 9}, 'transform': {'translate': [2, 0, 0]}, "
                                 "'sticks': {'tethers': true}, 'pins': ["
                                 "{'select': {'side': 'left'}, 'weight': 0.5}, {'select': {'vertices': [8]}, "
                                 "'motion': {'spin': {'rate': 50}}}]}]}"));
    step_frames(world, 1);
    assert_ok(cs_world_grab(world, (cs_ray){{0.2, -0.3, 1}, {0, 0, -1}}, 0.1, 3, &hand, &error));
    assert_ok(cs_world_move_grab(world, hand, (const double[]){0, 0, 0.1}, &error));
    assert_ok(cs_world_set(world, "air.density", (const double[]){1}, 1, 0.02, &error));
    step_frames(world, 1);
    assert_ok(cs_world_set(world, "cloths.0.material.stretch", (const double[]){9000}, 1, 0, &error));
    assert_ok(cs_world_set(world, "cloths.1.pins.0.weight", (const double[]){1}, 1, 0.01, &error));
    assert_ok(cs_world_set(world, "cloths.1.pins.1.weight", (const double[]){0}, 1, 0.03, &error));
    assert_ok(cs_world_release_grab(world, hand, &error));
    step_frames(world, 1);
    assert_ok(cs_world_cut(world, (cs_ray){{-1, 0, 1}, {0, 0, -1}}, &(cs_ray){{2, 0.1, 1}, {0, 0, -1}}, 0,
                           &hit, &error));
    assert_ok(cs_world_ignite(world, (cs_ray){{0, 0.3, 1}, {0, 0, -1}}, 0.1, &hit, &error));
    step_frames(world, 2);
    return metrics_after_frames(world).hash;
}

START_TEST(a_programs_actions_reach_the_device) {
    ck_assert(!has_device() || hash_after_actions(ON_DEVICE) == hash_after_actions(cs_options_default()));
}
END_TEST

/* On a device, the row above the wide tile's first reaches back into the narrow one. */
START_TEST(a_tile_takes_no_bending_from_the_one_before_it) {
    if (has_device()) {
        const char *scene = json("{'fps': 200, 'solver': {'self_collision': false}, 'cloths': ["
                                 "{'grid': {'resolution': [6, 8], 'plane': 'xz'}, 'velocity': [0, 1, 0], "
                                 "'pins': [{'select': {'side': 'bottom'}}]},"
                                 "{'grid': {'resolution': [15, 16], 'plane': 'xz'}}]}");
        ck_assert_uint_eq(metrics_after_frames(world_with(ON_DEVICE, scene)).hash,
                          metrics_after_frames(world_with(cs_options_default(), scene)).hash);
    }
}
END_TEST

START_TEST(a_frame_without_contact_has_one_download) {
    if (has_device()) {
        cs_world *world = world_with(
            ON_DEVICE, json("{'solver': {'self_collision': false}, 'colliders': [{'type': 'plane', 'point': "
                            "[0, -0.5, 0]}],"
                            "'wind': [{'velocity': [0, 0, 2]}], 'cloths': [{'grid': {'resolution': 32}, "
                            "'pins': [{'select': {'side': 'top'}, 'motion': {'spin': {'rate': 90}}}]}]}"));
        const cs_frame *frame = step_frames(world, 2);
        ck_assert_double_eq(frame->timing.downloads, 1);
        ck_assert_double_eq(frame->timing.download_bytes,
                            32 * frame->vertex_count); /* an offset and a step */
        ck_assert_double_lt(frame->timing.launches, 2 * frame->metrics.substeps + 250);
        cs_world_destroy(world);
    }
}
END_TEST

/* Two sheets that lie on each other, turned so that every vertex has many contacts. */
static const char *stacked_sheets(int resolution) {
    return json("{'fps': 4000, 'colliders': [{'type': 'plane'}], 'cloths': ["
                "{'grid': {'size': 0.3, 'resolution': %d, 'plane': 'xz'}, 'material': {" FABRIC "}, "
                "'transform': {'translate': [0, 0.001, 0]}},"
                "{'grid': {'size': 0.3, 'resolution': %d, 'plane': 'xz'}, 'material': {" FABRIC "}, "
                "'transform': {'rotate': [0, 17, 0], 'translate': [0, 0.003, 0]}}]}",
                resolution, resolution);
}

/* No order can have fewer levels than the busiest node has contacts. */
START_TEST(contacts_take_few_levels_and_none_shares_a_node) {
    cs_world *world = world_with(cs_options_default(), stacked_sheets(40));
    const cs_solver *solver = &world->state.solver;
    cs_contact_plan plan = {0};
    step_frames(world, 1);
    cs_plan_contacts(solver, &plan);
    int *free_from = cs_new(&world->arena, int, solver->block_count *CS_BATCH);
    int *contacts = cs_new(&world->arena, int, solver->block_count *CS_BATCH), busiest = 0, clashes = 0,
        next = 0;
    for (int level = 0; level < plan.levels.count; level++) {
        ck_assert_int_eq(plan.levels.items[level].first, next);
        for (; next < plan.levels.items[level].end; next++) {
            const cs_contact_batch *batch = &solver->contacts[next / CS_BATCH];
            for (int k = 0; k < CS_CONTACT_NODES && batch->mass[next % CS_BATCH] > 0; k++) {
                const int slot = batch->slots[k][next % CS_BATCH];
                clashes += free_from[slot] > level;
                free_from[slot] = level + 1;
                busiest = cs_max_int(busiest, ++contacts[slot]);
            }
        }
    }
    ck_assert(clashes == 0 && next == solver->contact_batch_count * CS_BATCH && next > 5000);
    ck_assert_int_le(plan.levels.count, 2 * busiest);
    cs_world_destroy(world);
}
END_TEST

/* In the order of the seam, each of its riders would need a level. */
START_TEST(a_gathered_seam_takes_few_levels) {
    char band[512] = "60", frill[512] = "0";
    for (int i = 1; i < 101; i++) {
        snprintf(frill + strlen(frill), 8, ",%d", i);
    }
    for (int i = 61; i < 120; i++) {
        snprintf(band + strlen(band), 8, ",%d", i);
    }
    cs_world *world = world_of(
        "{'solver': {'self_collision': false}, 'cloths': [{'grid': {'size': [1, 0.02], 'resolution': [60, "
        "2]}},"
        "{'grid': {'size': [1, 0.02], 'resolution': [101, 2]}, 'transform': {'translate': [0, -0.02, 0]}}],"
        "'seams': [{'a': {'vertices': [%s]}, 'b': {'cloth': 1, 'vertices': [%s]}, 'duration': 0.001}]}",
        band, frill);
    cs_contact_plan plan = {0};
    step_frames(world, 1);
    cs_plan_contacts(&world->state.solver, &plan);
    ck_assert_int_gt(plan.stitches.count, 100);
    ck_assert_int_le(plan.levels.count, 10);
    cs_world_destroy(world);
}
END_TEST

/* Each frame is one tick. A wide colour has a launch of its own, which a substep's other four do not explain.
 */
START_TEST(wide_colours_are_spread_out_and_only_warm_starts_come_back) {
    if (has_device()) {
        cs_world *world = world_with(ON_DEVICE, stacked_sheets(64));
        const cs_frame *frame = step_frames(world, 2);
        const cs_solver *solver = &world->state.solver;
        ck_assert_double_eq(frame->timing.download_bytes,
                            CS_BATCH * (32 * solver->block_count + 12 * solver->contact_batch_count));
        ck_assert_double_gt(frame->timing.launches, 15 * frame->metrics.substeps);
        assert_same(frame->metrics,
                    metrics_after_frames(world_with(cs_options_default(), stacked_sheets(64))));
        cs_world_destroy(world);
    }
}
END_TEST

/* The first frame sends the whole state. */
START_TEST(an_edit_sends_only_what_changed_and_saving_is_no_edit) {
    if (has_device()) {
        write_irregular_sheet("sheet.obj", 30, 0.3);
        cs_world *world = world_with(
            ON_DEVICE,
            json("{'fps': 4000, 'solver': {'self_collision': false}, 'cloths': [{'mesh': 'sheet.obj', "
                 "'material': {" FABRIC ", 'crease': 50}, 'pins': [{'select': {'vertices': [3]}, 'until': "
                 "0.0009}]}]}"));
        const double whole = step_frames(world, 1)->timing.upload_bytes,
                     usual = step_frames(world, 1)->timing.upload_bytes;
        cs_error error;
        void *bytes;
        size_t size;
        assert_ok(cs_world_save(world, &bytes, &size, &error));
        free(bytes);
        ck_assert(!world->state.solver.mirror->is_edited);
        double most = 0;
        for (int i = 0; i < 4; i++) {
            most = cs_max(most, step_frames(world, 1)->timing.upload_bytes);
        }
        ck_assert(most > usual && most < whole / 10);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(a_checkpoint_moves_between_back_ends) {
    if (has_device()) {
        const char *run = json("run %s --quiet", repository("tests/miniatures/fabric.json"));
        ck_assert_int_eq(clothsim(json("%s -o whole", run)), 0);
        ck_assert_int_eq(clothsim(json("%s -o moved --frames 2", run)), 0);
        ck_assert_int_eq(clothsim(json("%s -o moved --frames 5 --resume --backend opencl", run)), 0);
        ck_assert_int_eq(clothsim(json("%s -o moved --resume", run)), 0);
        ck_assert_int_eq(clothsim("diff whole moved"), 0);
    }
}
END_TEST

START_TEST(a_device_that_is_missing_or_inexact_is_refused) {
    write_text("scene.json", json("{'cloths': [{'grid': {'resolution': 4}}]}"));
    ck_assert_int_eq(clothsim("run scene.json --backend opencl --device 999"), 2);
    assert_contains(read_text("stderr"), "OpenCL: there is no");
    cs_device_info device;
    if (cs_opencl_device(0, &device) && strstr(device.name, "Portable Computing Language")) {
        setenv("POCL_EXTRA_BUILD_FLAGS", "-cl-denorms-are-zero", 1);
        ck_assert_int_eq(clothsim("run scene.json --backend opencl"), 2);
        assert_contains(read_text("stderr"), "fails the self-test");
    }
    ck_assert(!exists("out"));
}
END_TEST

/* ---- A scalar back end in the shape of a GPU's: elements only write their own forces, and each node
 * gathers. ---- */

extern const cs_passes cs_passes_scalar;
cs_pass cs_add_tile_bending_scalar;

typedef CS_LIST(lane3) force_list;

static struct {
    cs_arena arena;
    force_list *fast, *slow,
        *volume_gradients; /* by slot: what its elements wrote, in the order of the layout */
} inbox;

static void post_group(cs_task task, cs_element_kind kind, force_list *lists) {
    const cs_group *group = &task.patch->groups[kind][task.stage];
    const int corners = cs_corner_count(kind);
    corner_forces written[CS_BATCH], before[CS_BATCH];
    for (int batch = 0; task.body->has[kind] && batch < group->batch_count; batch++) {
        memcpy(before, written, sizeof before);
        for (int l = CS_BATCH - 1; l >= 0; l--) { /* the order of evaluation must not matter */
            written[l] = step_element(kind, &task.solver->nodes, (batch_part){group, batch, l}, task.body,
                                      task.solver->tick.knots);
        }
        for (int i = 0; i < corners * CS_BATCH; i++) {
            const int corner = i / CS_BATCH, earlier = cs_earlier_corner(kind, corner);
            lane3 force = written[i % CS_BATCH].on[corner];
            if (earlier >= 0 && cs_batch_continues(group, kind, batch)) {
                written[i % CS_BATCH].on[corner] = force = lane3_add(before[i % CS_BATCH].on[earlier], force);
            }
            if (cs_is_handed_on(kind, corner) && cs_batch_continues(group, kind, batch + 1)) {
                continue;
            }
            force_list *list = &lists[group->slots[batch * corners + i / CS_BATCH][i % CS_BATCH]];
            const bool is_zero = force.x == 0 && force.y == 0 && force.z == 0; /* a GPU has no empty lanes */
            if (!is_zero && cs_reserve(&inbox.arena, list->items, list->count + 1)) {
                list->items[list->count++] = force;
            }
        }
    }
}

static void post_forces(cs_task task) {
    post_group(task, CS_MEMBRANE, inbox.fast);
    post_group(task, CS_VARIED_MEMBRANE, inbox.fast);
    post_group(task, CS_SPRING, inbox.fast);
    post_group(task, CS_QUICK_BENDING, inbox.fast);
    if (cs_slow_forces_due(&task.solver->tick, task.body, task.substep)) {
        if (task.stage == 0) {
            cs_add_tile_bending_scalar(task);
        }
        post_group(task, CS_FACE, inbox.slow);
        post_group(task, CS_BENDING, inbox.slow);
        post_group(task, CS_WALL, inbox.volume_gradients);
    }
}

static void gather(force_list *list, cs_record *sum) {
    for (int i = 0; i < list->count; i++) {
        *sum =
            (cs_record){sum->x + list->items[i].x, sum->y + list->items[i].y, sum->z + list->items[i].z, 0};
    }
    list->count = 0;
}

static void gather_and_advance(cs_task task) {
    for (int i = 0; i < task.patch->block_count * CS_BATCH; i++) {
        const int slot = task.patch->blocks[i / CS_BATCH] * CS_BATCH + i % CS_BATCH;
        gather(&inbox.fast[slot], &task.solver->nodes.force[slot]);
        gather(&inbox.slow[slot], &task.solver->nodes.slow_force[slot]);
        gather(&inbox.volume_gradients[slot], &task.solver->nodes.volume_gradient[slot]);
    }
    cs_passes_scalar.on_patch[CS_PASS_ADVANCE](task);
}

START_TEST(a_scalar_gather_by_vertex_gives_the_same_bytes) {
    const char *scene = busy_scene();
    cs_world *gathering = world_with((cs_options){.threads = 1, .simd = NULL}, scene);
    cs_passes passes = cs_passes_scalar;
    passes.on_patch[CS_PASS_ADD_FORCES] = post_forces;
    passes.on_patch[CS_PASS_ADVANCE] = gather_and_advance;
    gathering->cpu.passes = &passes;
    const int slots = 2 * gathering->state.solver.block_count * CS_BATCH; /* with room for twins */
    inbox.fast = cs_new(&inbox.arena, force_list, slots);
    inbox.slow = cs_new(&inbox.arena, force_list, slots);
    inbox.volume_gradients = cs_new(&inbox.arena, force_list, slots);
    assert_same(metrics_after_frames(gathering),
                metrics_after_frames(world_with(cs_options_default(), scene)));
    cs_arena_release(&inbox.arena);
}
END_TEST

/* A race would show in the hash only now and then. This shows that there can be none. */
START_TEST(no_two_patches_touch_one_node_in_one_stage) {
    cs_world *world = world_with(cs_options_default(), busy_scene());
    const cs_solver *solver = &world->state.solver;
    ck_assert_int_gt(step_frames(world, 2)->metrics.torn, 0);
    for (int stage = 0; stage < CS_STAGES; stage++) {
        int *toucher = cs_new(&world->arena, int, solver->block_count *CS_BATCH), clashes = 0, points = 0;
        for (int i = 0; i < solver->patch_count * CS_ELEMENT_KINDS; i++) {
            const int patch = i / CS_ELEMENT_KINDS, kind = i % CS_ELEMENT_KINDS;
            const cs_group *group = &solver->patches[patch].groups[kind][stage];
            for (int j = 0; j < group->batch_count * cs_corner_count(kind) * CS_BATCH; j++, points++) {
                const int slot = group->slots[j / CS_BATCH][j % CS_BATCH];
                clashes += (toucher[slot] && toucher[slot] != patch + 1) ||
                           (stage == 0 && solver->block_patch[slot / CS_BATCH] != patch);
                toucher[slot] = patch + 1;
            }
        }
        ck_assert(points > 0 && clashes == 0);
    }
    cs_world_destroy(world);
}
END_TEST

SUITE(same_bytes, threads_and_simd_change_no_byte, the_callers_rounding_mode_changes_no_byte_and_is_kept,
      a_scalar_gather_by_vertex_gives_the_same_bytes, no_two_patches_touch_one_node_in_one_stage,
      contacts_take_few_levels_and_none_shares_a_node, a_gathered_seam_takes_few_levels)

SUITE(opencl, opencl_changes_no_byte, inner_steps_and_quick_bending_are_the_same_on_a_device,
      a_programs_actions_reach_the_device, a_tile_takes_no_bending_from_the_one_before_it,
      a_frame_without_contact_has_one_download, wide_colours_are_spread_out_and_only_warm_starts_come_back,
      an_edit_sends_only_what_changed_and_saving_is_no_edit, a_checkpoint_moves_between_back_ends,
      a_device_that_is_missing_or_inexact_is_refused)
