/* Solid meshes: cloth comes out of them, pinches heal, and nothing snags. */
#include "support.h"

#include "contact/crossings.h"
#include "contact/queries.h"
#include "sim/world.h"

#define THIN "'material': {'density': 0.2, 'shear': 50, 'bend': 1e-5, 'stretch': 500, 'thickness': 0.001}"
#define WEIGHTLESS VACUUM ", 'gravity': [0, 0, 0], 'solver': {'damping': 4}"

typedef enum { OUTWARDS, INWARDS, ANY_WAY, HOLED, UNWELDED } flaw;

typedef struct {
    cs_vec3 center, radii;
} ellipsoid;

enum { ROUND = 16, RINGS = 10 };

static cs_vec3 point_on(ellipsoid e, int ring, int column) {
    const double down = CS_PI * ring / RINGS, round = 2 * CS_PI * (column % ROUND) / ROUND;
    const double across = ring % RINGS ? sin(down) : 0;
    return cs_add(e.center,
                  cs_scale_axes((cs_vec3){across * sin(round), cos(down), across * cos(round)}, e.radii));
}

static void write_ellipsoid(FILE *file, ellipsoid e, flaw flawed) {
    const int count = (RINGS + 1) * ROUND;
    for (int v = 0; v < count && flawed != UNWELDED; v++) {
        const cs_vec3 p = point_on(e, v / ROUND, v);
        fprintf(file, "v %.7f %.7f %.7f\n", p.x, p.y, p.z);
    }
    for (int cell = 0; cell < RINGS * ROUND; cell++) {
        const int ring = cell / ROUND, next = ring * ROUND + (cell + 1) % ROUND;
        const int corners[] = {cell, cell + ROUND, next + ROUND, next};
        const int turn = flawed == INWARDS || (flawed == ANY_WAY && cell % 3 == 0) ? 2 : 0;
        for (int k = 0; k < 4 && flawed == UNWELDED; k++) {
            const cs_vec3 p = point_on(e, corners[k] / ROUND, corners[k]);
            fprintf(file, "v %.7f %.7f %.7f\n", p.x, p.y, p.z);
        }
        if (flawed == UNWELDED) {
            fputs("f -4 -3 -2 -1\n", file);
        } else if (flawed != HOLED || (cell != 4 * ROUND + 12 && cell != 3 * ROUND + 1)) {
            fprintf(file, "f %d %d %d %d\n", corners[0] - count, corners[1 + turn] - count,
                    corners[2] - count, corners[3 - turn] - count);
        }
    }
}

/* Each is a group, named by its number. */
static void write_body(const char *path, const ellipsoid *pieces, int count, flaw flawed) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int i = 0; i < count; i++) {
        fprintf(file, "g piece%d\n", i);
        write_ellipsoid(file, pieces[i], flawed);
    }
    fclose(file);
}

static ellipsoid ball(double x, double y, double z, double radius) {
    return (ellipsoid){{x, y, z}, {radius, radius, radius}};
}

/* The polygons of a ball lie up to 3% inside it. */
static int count_inside(const cs_frame *frame, ellipsoid e) {
    int count = 0;
    for (int v = 0; v < frame->vertex_count; v++) {
        const cs_vec3 p = cs_sub(position_of(frame, v), e.center);
        count += cs_length((cs_vec3){p.x / e.radii.x, p.y / e.radii.y, p.z / e.radii.z}) < 0.96;
    }
    return count;
}

typedef struct {
    double speed, strain;
    int crossings, penetrations;
} extremes;

static extremes extremes_over(cs_world *world, int frames) {
    extremes most = {0, 0, 0, 0};
    for (int i = 0; i < frames; i++) {
        const cs_frame *frame = step_frames(world, 1);
        most = (extremes){cs_max(most.speed, frame->metrics.max_speed),
                          cs_max(most.strain, frame->metrics.max_strain),
                          cs_max_int(most.crossings, frame->metrics.crossings),
                          cs_max_int(most.penetrations, frame->penetrations)};
    }
    return most;
}

/* ---- Bodies are solid ---- */

START_TEST(cloth_comes_out_gently_however_the_mesh_is_made) {
    const ellipsoid trunk = ball(0, 0, 0, 0.1);
    for (flaw flawed = OUTWARDS; flawed <= UNWELDED; flawed++) {
        write_body("body.obj", &trunk, 1, flawed);
        cs_world *world = world_of(
            "{" WEIGHTLESS ", 'colliders': [{'type': 'mesh', 'file': 'body.obj'}], 'cloths': [{'cylinder': "
            "{'radius': 0.11, 'height': 0.2, 'resolution': [28, 9]}, 'transform': {'translate': [0.03, 0, "
            "0]}, " THIN "}]}");
        ck_assert_int_gt(count_inside(cs_world_frame(world), trunk), 5);
        assert_contains(cs_world_warning(world, 0), "they are lifted out");
        ck_assert_double_lt(extremes_over(world, 15).speed, 1);
        ck_assert_msg(cs_world_frame(world)->penetrations == 0 &&
                          count_inside(cs_world_frame(world), trunk) == 0,
                      "flaw %d", flawed);
        cs_world_destroy(world);
    }
}
END_TEST

/* The faces of each ball that are buried in the other are nearer to some of the cloth than any real surface
 * is. */
START_TEST(overlapping_pieces_are_one_solid) {
    const ellipsoid pieces[] = {ball(-0.04, 0, 0, 0.1), ball(0.04, 0, 0, 0.1), ball(0, 0.05, 0, 0.035)};
    write_body("body.obj", pieces, 3, OUTWARDS);
    cs_world *world =
        world_of("{" WEIGHTLESS
                 ", 'colliders': [{'type': 'mesh', 'file': 'body.obj'}], 'cloths': [{'grid': {'size': 0.4, "
                 "'resolution': 21, 'plane': 'xz'}, 'transform': {'translate': [0, 0.06, 0]}, " THIN "}]}");
    const cs_frame *frame = step_frames(world, 24);
    ck_assert_int_eq(frame->penetrations, 0);
    ck_assert_double_gt(position_of(frame, 220).y, 0.09);
    cs_world_destroy(world);
}
END_TEST

/* The sheet runs through a limb on a slant, so its nodes are nearest to all sides of it. */
START_TEST(cloth_leaves_a_limb_by_one_side) {
    const ellipsoid limb = {{0, 0, 0}, {0.12, 0.03, 0.03}};
    write_body("body.obj", &limb, 1, OUTWARDS);
    cs_world *world =
        world_of("{" WEIGHTLESS
                 ", 'colliders': [{'type': 'mesh', 'file': 'body.obj'}], 'cloths': [{'grid': {'size': 0.36, "
                 "'resolution': 25, 'plane': 'xz'}, 'transform': {'rotate': [0, 10, 5], 'translate': [0, "
                 "0.006, 0]}, " THIN "}]}");
    ck_assert_double_lt(extremes_over(world, 30).strain, 0.25);
    ck_assert_int_eq(cs_world_frame(world)->penetrations, 0);
    cs_world_destroy(world);
}
END_TEST

START_TEST(cloth_that_starts_inside_stays_unless_the_mesh_is_called_solid) {
    const ellipsoid drum = ball(0, 0, 0, 0.1);
    write_body("body.obj", &drum, 1, OUTWARDS);
    const char *const keys[] = {"", ", 'solid': false", ", 'solid': true"};
    for (int i = 0; i < 3; i++) {
        cs_world *world = world_of(
            "{" WEIGHTLESS
            ", 'colliders': [{'type': 'mesh', 'file': 'body.obj'%s}], 'cloths': [{'grid': {'size': 0.06, "
            "'resolution': 5, 'plane': 'xz'}, 'velocity': [0, 0.5, 0], 'transform': {'translate': [0, 0.04, "
            "0]}, " THIN "}]}",
            keys[i]);
        ck_assert_int_eq(cs_world_frame(world)->penetrations, i == 2 ? 32 : 0);
        ck_assert((cs_world_warning(world, 0) != NULL) == (i != 1));
        const cs_frame *frame = step_frames(world, 30);
        ck_assert_int_eq(frame->penetrations, 0);
        ck_assert_msg((cs_length(center_of(frame)) > 0.1) == (i == 2), "case %d", i);
        cs_world_destroy(world);
    }
}
END_TEST

/* ---- Pinches heal, and nothing snags ---- */

/* One piece stays, and the other goes along a path, a point every quarter of a second. */
static const char *moving_body(ellipsoid still, ellipsoid moving, const cs_vec3 *path, int count) {
    for (int i = 0; i < count; i++) {
        moving.center = path[i];
        write_body(json("body_%d.obj", i), (const ellipsoid[]){still, moving}, 2, OUTWARDS);
    }
    return "{'name': 'body', 'type': 'mesh', 'file': 'body_0.obj', 'friction': 0.3, 'animation': {'files': "
           "['body_*.obj'], 'fps': 4}}";
}

/* The limbs leave room again at 0.9 s. */
START_TEST(two_layers_are_calm_in_a_pinch_and_come_out_of_it) {
    const cs_vec3 path[] = {{0, 0, 0.08}, {0, 0, 0.03}, {0.02, 0, 0.03}, {0.02, 0, 0.03}, {0.02, 0, 0.08}};
    cs_world *world = world_of(
        "{" VACUUM ", 'solver': {'damping': 8}, 'colliders': [%s], 'cloths': ["
        "{'grid': {'size': 0.24, 'resolution': 17}, 'pins': [{'select': {'side': 'top'}}], " THIN "},"
        "{'grid': {'size': 0.24, 'resolution': 15}, 'pins': [{'select': {'side': 'top'}}], 'transform': "
        "{'translate': [0, 0, 0.004]}, " THIN "}]}",
        moving_body(ball(0, 0, -0.065, 0.06), ball(0, 0, 0, 0.06), path, 5));
    const extremes pinching = extremes_over(world, 42), held = extremes_over(world, 3),
                   healing = extremes_over(world, 24);
    ck_assert_int_gt(held.penetrations, 20);
    ck_assert_double_lt(rms_speed(cs_world_frame(world)), 0.1);
    ck_assert_double_lt(cs_max(pinching.speed, healing.speed), 2);
    ck_assert_double_lt(cs_max(pinching.strain, healing.strain), 0.15);
    ck_assert_int_eq(pinching.crossings + held.crossings + healing.crossings, 0);
    ck_assert_int_eq(cs_world_frame(world)->penetrations, 0);
    ck_assert_ptr_null(cs_world_warning(world, 0));
    cs_world_destroy(world);
}
END_TEST

/* A finger goes through cloth that lies on a hip, travels inside the hip, and comes out elsewhere. */
START_TEST(cloth_stays_on_a_hip_that_a_finger_sinks_into) {
    const cs_vec3 path[] = {{0, 0.3, 0}, {0, 0.06, 0}, {0.04, 0.05, 0}, {0.04, 0.3, 0}};
    cs_world *world = world_of(
        "{" VACUUM
        ", 'solver': {'damping': 4}, 'colliders': [%s], 'cloths': [{'grid': {'size': 0.3, 'resolution': 17, "
        "'plane': 'xz'}, 'pins': [{'select': {'side': 'left', 'count': 1}}, {'select': {'side': 'right', "
        "'count': 1}}], "
        "'transform': {'translate': [0, 0.005, 0]}, " THIN "}]}",
        moving_body(ball(0, -0.2, 0, 0.2), (ellipsoid){{0, 0, 0}, {0.01, 0.1, 0.01}}, path, 4));
    for (int i = 0; i < 55; i++) {
        const cs_frame *frame = step_frames(world, 1);
        ck_assert_double_lt(frame->metrics.max_strain, 0.2);
        for (int v = 0; v < frame->vertex_count; v++) {
            ck_assert_double_lt(position_of(frame, v).y, 0.03);
            ck_assert_double_gt(cs_distance(position_of(frame, v), (cs_vec3){0, -0.2, 0}), 0.18);
        }
    }
    ck_assert_int_eq(cs_world_frame(world)->penetrations, 0);
    cs_world_destroy(world);
}
END_TEST

/* The cloth is pinned all round, so the finger must go through it or stretch it to twice its length. */
START_TEST(a_finger_goes_through_taut_cloth_and_withdraws_freely) {
    const cs_vec3 path[] = {{0.003, 0.16, 0}, {0.003, 0.05, 0}, {0.003, 0.05, 0}, {0.003, 0.17, 0}};
    cs_world *world = world_of(
        "{" WEIGHTLESS
        ", 'colliders': [%s], 'cloths': [{'grid': {'size': 0.12, 'resolution': 9, 'plane': 'xz'}, 'pins': ["
        "{'select': {'side': 'left'}}, {'select': {'side': 'right'}}, {'select': {'side': 'top'}}, "
        "{'select': {'side': 'bottom'}}], " THIN "}]}",
        moving_body(ball(0, 1, 0, 0.1), (ellipsoid){{0, 0, 0}, {0.01, 0.15, 0.01}}, path, 4));
    const extremes most = extremes_over(world, 55);
    ck_assert_int_gt(most.penetrations, 0);
    ck_assert_double_lt(most.strain, 0.35);
    ck_assert_int_eq(cs_world_frame(world)->penetrations, 0);
    cs_world_destroy(world);
}
END_TEST

/* Half of the band is nearest to each piece, and they slide 2 cm past each other: the length of its edges. */
START_TEST(a_waistband_keeps_its_shape_on_pieces_that_slide) {
    const cs_vec3 path[] = {{0.02, 0, 0}, {0.02, 0, 0.02}};
    const ellipsoid piece = {{-0.02, 0, 0}, {0.06, 0.8, 0.06}};
    cs_world *world = world_of("{" WEIGHTLESS ", 'colliders': [%s], 'cloths': [{'cylinder': {'radius': 0.1, "
                               "'height': 0.02, 'resolution': [32, 2]}, "
                               "'pins': [{'select': 'all', 'follow': 'body'}], " THIN "}]}",
                               moving_body(piece, piece, path, 2));
    ck_assert_double_lt(extremes_over(world, 16).strain, 0.1);
    ck_assert_double_eq_tol(center_of(cs_world_frame(world)).z, 0.01, 0.003);
    cs_world_destroy(world);
}
END_TEST

SUITE(bodies, cloth_comes_out_gently_however_the_mesh_is_made, overlapping_pieces_are_one_solid,
      cloth_leaves_a_limb_by_one_side, cloth_that_starts_inside_stays_unless_the_mesh_is_called_solid,
      two_layers_are_calm_in_a_pinch_and_come_out_of_it, cloth_stays_on_a_hip_that_a_finger_sinks_into,
      a_finger_goes_through_taut_cloth_and_withdraws_freely, a_waistband_keeps_its_shape_on_pieces_that_slide)

/* ---- Offsets and filters ---- */

#define SCRAP(name, x)                                                                                       \
    "{'name': '" name                                                                                        \
    "', 'grid': {'size': 0.1, 'resolution': 4, 'plane': 'xz'}, 'transform': {'translate': [" #x              \
    ", 0.03, 0]}, " THIN "}"

START_TEST(every_collider_keeps_its_offset_from_its_own_cloths_alone) {
    write_text("floor.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    const char *const shapes[] = {"'plane'", "'box', 'size': 2, 'center': [0, -1, 0]",
                                  "'sphere', 'radius': 100, 'center': [0, -100, 0]",
                                  "'mesh', 'file': 'floor.obj'"};
    for (int i = 0; i < 4; i++) {
        cs_world *world = world_of(
            "{" VACUUM ", 'colliders': [{'type': %s, 'offset': 0.01, 'cloths': ['held']}], 'cloths': [" SCRAP(
                "free", 0.2) ", " SCRAP("held", 0) "], 'particles': [{'positions': [[-0.2, 0.03, 0]], "
                                                   "'radius': 0.02, 'restitution': 0}]}",
            shapes[i]);
        const cs_frame *frame = step_frames(world, 20);
        ck_assert_double_lt(position_of(frame, 5).y, -0.4);
        ck_assert_double_eq_tol(position_of(frame, 16 + 5).y, 0.0105, 1e-4);
        ck_assert_double_eq_tol(frame->ball_positions[1], 0.02, 5e-4);
        ck_assert_int_eq(frame->penetrations, 0);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(an_ignored_part_touches_nothing) {
    const ellipsoid pieces[] = {{{0, -0.05, 0}, {0.12, 0.05, 0.12}}, {{0.3, -0.05, 0}, {0.12, 0.05, 0.12}}};
    write_body("body.obj", pieces, 2, OUTWARDS);
    const char *scene =
        "{" VACUUM ", 'colliders': [{'type': 'mesh', 'file': 'body.obj', 'ignore': %s}], 'cloths': [" SCRAP(
            "a", 0) ", " SCRAP("b", 0.3) "]}";
    const char *const selections[] = {"{'group': 'piece1'}",
                                      "{'sphere': {'center': [0.3, 0, 0], 'radius': 0.17}}"};
    for (int i = 0; i < 2; i++) {
        cs_world *world = world_of(scene, selections[i]);
        ck_assert_int_eq(extremes_over(world, 20).penetrations, 0);
        ck_assert_double_gt(position_of(cs_world_frame(world), 5).y, -0.01);
        ck_assert_double_lt(position_of(cs_world_frame(world), 16 + 5).y, -0.4);
        cs_world_destroy(world);
    }
    assert_contains(refusal_of(json(scene, "{'group': 'peice1'}")),
                    "colliders[0].ignore: the mesh has no group \"peice1\"; did you mean \"piece1\"?");
    assert_contains(refusal_of(json(scene, "{'vertices': [20]}")), "all three vertices of no triangle");
}
END_TEST

SUITE(filters, every_collider_keeps_its_offset_from_its_own_cloths_alone, an_ignored_part_touches_nothing)

/* ---- Each quick way gives what the plain way does ---- */

static void count_hit(void *context, int facet, double along, int side) {
    (void)along, (void)side;
    ((int *)context)[facet]++;
}

/* Far from the origin, floats are coarse beside the facets. */
START_TEST(a_ray_meets_every_facet_that_it_goes_through) {
    int total = 0;
    for (int far = 0; far <= 1000; far += 1000) {
        write_body("body.obj", (const ellipsoid[]){ball(far, 0, 0, 0.1), ball(far, 0.05, 0.1, 0.07)}, 2,
                   OUTWARDS);
        cs_world *world =
            world_of("{'colliders': [{'type': 'mesh', 'file': 'body.obj'}], 'cloths': [{'grid': "
                     "{'resolution': 2}, 'transform': {'translate': [0, 5, 0]}}]}");
        const cs_contact *contact = &world->state.contact;
        for (int ray = 0; ray < 200; ray++) {
            const cs_vec3 from = {far + 0.2 * drand48() - 0.1, 0.2 * drand48() - 0.1, 0.2 * drand48() - 0.1},
                          way = {drand48() - 0.5, ray % 4 ? drand48() - 0.5 : 0,
                                 ray % 8 ? drand48() - 0.5 : 0};
            int hits[2 + 4 * RINGS * ROUND] = {0}, wrong = 0;
            cs_cast_ray(contact, cs_body_of_collider(&world->model, 0), from, way, 0.4, count_hit, hits);
            for (int facet = 2; facet < contact->facets.count; facet++) {
                cs_vec3 face[3];
                if (contact->facets.items[facet].slots[0] >= 0) {
                    cs_facet_corners(contact, facet, face);
                    wrong += hits[facet] != cs_edge_pierces(from, cs_add_scaled(from, way, 0.4), face, 0);
                    total += hits[facet];
                }
            }
            ck_assert_int_eq(wrong, 0);
        }
        cs_world_destroy(world);
    }
    ck_assert_int_gt(total, 200);
}
END_TEST

/* A ball sinks through the cloth into another, and slides. */
static cs_world *pinching_world(const char *more) {
    const cs_vec3 path[] = {{0, 0, 0.065}, {0, 0, 0.01}, {0.06, 0.02, 0.02}};
    return world_of("{" VACUUM
                    ", %s, 'colliders': [%s], 'cloths': [{'grid': {'size': 0.24, 'resolution': 15}, "
                    "'pins': [{'select': {'side': 'top'}, 'follow': 'body'}], " THIN "}]}",
                    more, moving_body(ball(0, 0, -0.065, 0.06), ball(0, 0, 0, 0.06), path, 3));
}

START_TEST(cloth_crosses_a_solid_only_where_it_is_excused) {
    cs_world *world = pinching_world("'fps': 200");
    cs_contact *contact = &world->state.contact;
    cs_crossings all = {0}, excused = {0};
    int total = 0;
    for (int frame = 0; frame < 70; frame++) {
        cs_error error;
        assert_ok(cs_world_step(world, &error));
        const float *groups = contact->solver->nodes.collision_group;
        ck_assert(cs_find_crossings(contact, groups, CS_WITH_COLLIDERS, &all));
        ck_assert(!contact->excuses.are_in_use ||
                  cs_find_crossings(contact, groups, CS_WITH_COLLIDERS | CS_WHERE_EXCUSED, &excused));
        ck_assert_int_eq(contact->excuses.are_in_use ? excused.count : 0, all.count);
        total += all.count;
    }
    ck_assert_int_gt(total, 100);
    cs_world_destroy(world);
}
END_TEST

/* Neither the ticks nor the substeps share out evenly among the strides. Floats hold a body of this size to
 * 1e-8 m. */
START_TEST(every_frame_has_the_true_pose_of_a_body) {
    cs_world *world = pinching_world("'fps': 23, 'solver': {'substeps': 251}");
    const cs_kinematic_body *body = &world->model.kinematic_bodies[0];
    for (int frame = 0; frame < 2; frame++) {
        const double time = step_frames(world, 1)->time;
        const cs_mesh posed = cs_animated_mesh_posed(&world->arena, &body->animated, NULL, time);
        double most = 0;
        for (const int *v = body->nodes.items; v < body->nodes.items + body->nodes.count; v++) {
            most = cs_max(most, cs_distance(cs_node_position(&world->state.solver.nodes, body->slot_of[*v]),
                                            posed.positions[*v]));
        }
        ck_assert_double_lt(most, 1e-7);
    }
    cs_world_destroy(world);
}
END_TEST

SUITE(body_shortcuts, a_ray_meets_every_facet_that_it_goes_through,
      cloth_crosses_a_solid_only_where_it_is_excused, every_frame_has_the_true_pose_of_a_body)
