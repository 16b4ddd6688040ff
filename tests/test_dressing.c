/* A pattern starts as one welded garment on its body, and is then a cloth like any other. */
#include "support.h"

#include "dressing/distance_field.h"

#define DRESS "{'name': 'dress', 'pattern': {'file': '%s', 'spacing': 0.05}"
#define DANCER "{'name': 'body', 'type': 'mesh', 'file': '%s'"
#define FILES repository("scenes/patterns/dress.json"), repository("scenes/meshes/dancer/dancer_small.glb")

static cs_box bounds_of(const cs_frame *frame, int first, int count) {
    cs_box box = cs_box_empty();
    for (int v = first; v < first + count; v++) {
        box = cs_box_include(box, position_of(frame, v));
    }
    return box;
}

/* Two cubes overlap by half, and one is wound inwards. Their buried faces must not count. */
START_TEST(the_distance_field_is_that_of_the_union) {
    static const int quads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    cs_vec3 positions[16];
    int corners[72];
    for (int v = 0; v < 16; v++) {
        positions[v] = cs_box_corner((cs_box){{0.5 * (v >= 8), 0, 0}, {1 + 0.5 * (v >= 8), 0.4, 0.4}}, v % 8);
    }
    for (int c = 0; c < 72; c++) {
        const int k = c < 36 ? c % 3 : 2 - c % 3;
        corners[c] = 8 * (c / 36) + quads[c / 6 % 6][k ? k + c / 3 % 2 : 0];
    }
    cs_arena arena = {0};
    cs_distance_field field;
    ck_assert(cs_distance_field_create(&arena, &(cs_mesh){16, 24, .positions = positions, .corners = corners},
                                       &field));
    const cs_vec3 outward = cs_outward_at(&field, (cs_vec3){0.52, 0.3, 0.2});
    ck_assert_double_eq_tol(cs_distance_at(&field, (cs_vec3){0.52, 0.3, 0.2}), -0.1, 0.002);
    ck_assert_double_gt(outward.y, 0.99);
    ck_assert_double_eq_tol(cs_distance_at(&field, (cs_vec3){1.4, 0.2, 0.2}), -0.1, 0.002);
    ck_assert_double_eq_tol(cs_distance_at(&field, (cs_vec3){1, 0.2, 0.9}), 0.5, 0.002);
    cs_arena_release(&arena);
}
END_TEST

/* It then dances, is cut and burns; and a copy that is restored with other threads keeps the same bytes. */
START_TEST(a_dress_starts_on_its_body_and_is_ordinary_cloth) {
    const char *text = json(
        "{'cloths': [" DRESS "}], 'colliders': [" DANCER
        ", 'animation': {'clip': 'Dance', 'start': 0.3, 'blend': 0.3}}], 'events': ["
        "{'type': 'cut', 'time': 0, 'ray': {'origin': [-1, 0.8, 2], 'direction': [0, 0, -1]}, 'duration': 0, "
        "'to': {'ray': {'origin': [0, 0.8, 2], 'direction': [0, 0, -1]}}}, "
        "{'type': 'ignite', 'time': 0, 'select': {'group': 'skirt_back'}}]}",
        FILES);
    cs_world *world = world_with((cs_options){.threads = 1}, text), *copy;
    const cs_frame *frame = cs_world_frame(world);
    const int vertices = frame->vertex_count;
    const cs_box box = bounds_of(frame, 0, vertices);
    ck_assert_int_eq(frame->metrics.pieces, 1);
    ck_assert_int_eq(frame->metrics.crossings + frame->penetrations, 0);
    ck_assert_double_lt(frame->metrics.mean_strain, 0.04);
    ck_assert_double_gt(box.max.y, 1.35);                     /* on the shoulders */
    ck_assert_double_gt(cs_min(box.max.x, -box.min.x), 0.25); /* out along both arms */
    step_frames(world, 2);

    cs_error error;
    cs_scene *scene;
    void *bytes;
    size_t size;
    assert_ok(cs_world_save(world, &bytes, &size, &error));
    assert_ok(cs_scene_parse(text, "scene.json", NULL, 0, &scene, &error));
    assert_ok(cs_world_restore(scene, (cs_options){.threads = 2}, bytes, size, &copy, &error));
    frame = step_frames(world, 6);
    ck_assert_uint_eq(step_frames(copy, 6)->metrics.hash, frame->metrics.hash);
    ck_assert_int_gt(frame->vertex_count, vertices);
    ck_assert_int_eq(frame->metrics.crossings, 0);
    free(bytes);
    cs_scene_destroy(scene);
    cs_world_destroy(copy);
    cs_world_destroy(world);
}
END_TEST

START_TEST(a_pattern_needs_one_body) {
    assert_contains(refusal_of(json("{'cloths': [{'pattern': 'dress.json'}]}")),
                    "cloths[0].pattern: needs a body");
    assert_contains(
        refusal_of(
            json("{'cloths': [{'pattern': 'dress.json'}], 'colliders': [{'type': 'mesh', 'file': 'a.obj'}, "
                 "{'type': 'mesh', 'file': 'b.obj'}]}")),
        "pattern.body: missing; the scene has 2 mesh colliders");
    assert_contains(refusal_of(json("{'cloths': [{'pattern': {'file': 'dress.json', 'body': 0}}], "
                                    "'colliders': [{'type': 'plane'}]}")),
                    "colliders[0] is not a mesh");
    assert_contains(refusal_of(json("{'cloths': [" DRESS
                                    ", 'transform': {'scale': [1, 2, 1]}}], 'colliders': [" DANCER "}]}",
                                    FILES)),
                    "one positive factor");
}
END_TEST

SUITE(dressing, the_distance_field_is_that_of_the_union, a_dress_starts_on_its_body_and_is_ordinary_cloth,
      a_pattern_needs_one_body)
