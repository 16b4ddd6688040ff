/* Cuts and tears. */
#include "support.h"

#include "base/sets.h"
#include "elements/elements.h"
#include "sim/world.h"

#define RAY "{'origin': [%g, %g, 2], 'direction': [0, 0, -1]}"

static const char *const MODELS[] = {"'material': {" FABRIC ", 'stretch': 500}",
                                     "'sticks': {'weave': 'interwoven', 'bending': 0.2, 'tethers': true}",
                                     "'sticks': {'bending': 0.2}", "'springs': {'weave': 'crossed'}"};

static int slot_cited(const cs_world *world, cs_element_kind kind, int element, int corner) {
    const cs_element_place place = world->state.solver.places[kind][element];
    const cs_group *group = &world->state.solver.patches[place.patch].groups[kind][place.stage];
    return group->slots[(int)place.index / CS_BATCH * cs_corner_count(kind) + cs_placed_corner(place, corner)]
                       [place.index % CS_BATCH];
}

/* What was edited bit by bit is what would be built afresh, and nothing joins two pieces. */
static void assert_consistent(cs_world *world) {
    const cs_surface *s = &world->state.surface;
    int *nodes = cs_new(&world->arena, int, 3 * s->triangle_count),
        *around = cs_new(&world->arena, int, 3 * s->triangle_count);
    int *pieces = cs_new(&world->arena, int, s->vertex_count), faults = 0;
    for (int c = 0; c < 3 * s->triangle_count; c++) {
        nodes[c] = s->is_gone[c / 3] ? 0 : s->corner_nodes[c];
    }
    ck_assert(cs_find_edge_rings(nodes, s->triangle_count, s->vertex_count, around));
    cs_surface_find_pieces(s, (cs_range){0, s->triangle_count}, pieces);
    for (int c = 0; c < 3 * s->triangle_count; c++) {
        faults += around[c] != s->around[c];
        if (around[c] >= 0) {
            const int across = cs_corner_across(around, c);
            faults += slot_cited(world, CS_FACE, c / 3, c % 3) != s->slot_of[nodes[c]] ||
                      s->node_of[s->corner_vertices[c]] != nodes[c];
            if (cs_is_fabric(s->model->cloths[0].def) &&
                world->state.solver.places[CS_BENDING][c / 3].patch >= 0) {
                const int wing = s->node_at[slot_cited(world, CS_BENDING, c / 3, 3 + c % 3)];
                faults += wing != nodes[c] && (across < 0 || wing != nodes[across]);
            }
        }
    }
    for (int i = 0; i < s->links.count; i++) {
        const int *ends = s->links.items[i].nodes;
        for (int end = 0; end < 2 && ends[0] >= 0; end++) {
            faults +=
                slot_cited(world, cs_link_kind(&s->model->cloths[0]), i, end) != s->slot_of[ends[end]] ||
                s->mass[ends[end]] == 0 || cs_sets_leader(pieces, ends[0]) != cs_sets_leader(pieces, ends[1]);
        }
    }
    ck_assert_int_eq(faults, 0);
}

static double simulated_mass(const cs_world *world) {
    double mass = 0;
    for (int slot = 0; slot < world->state.solver.block_count * CS_BATCH; slot++) {
        mass += world->state.solver.nodes.properties[slot].w;
    }
    return mass;
}

/* In a vacuum the lower part falls freely once the blade is through: in 0.5 s, by 1.2 m or more. */
START_TEST(a_cut_frees_the_part_below_it) {
    for (int i = 0; i < CS_COUNT(MODELS); i++) {
        cs_world *world =
            world_of("{" VACUUM
                     ", 'cloths': [{'grid': {'resolution': 15}, 'pins': [{'select': {'side': 'top'}}], %s}],"
                     "'events': [{'type': 'cut', 'time': 0, 'duration': 0.1, 'ray': " RAY
                     ", 'to': {'ray': " RAY "}}]}",
                     MODELS[i], -0.6, 0.2, 0.6, -0.1);
        const double mass = simulated_mass(world);
        const cs_frame *frame = step_frames(world, 37);
        ck_assert_int_eq(frame->metrics.pieces, 2);
        ck_assert_double_lt(mean_position(frame, 14 * 15, 15, 1).y, -0.5 - 1.2);
        ck_assert_double_gt(mean_position(frame, 2 * 15, 15, 1).y, 0.3);
        assert_near(simulated_mass(world), mass, 1e-6);
        for (int v = 15 * 15; v < frame->vertex_count; v++) {
            ck_assert_double_eq_tol(world->state.surface.rest[frame->source[v]].y,
                                    0.05 - world->state.surface.rest[v].x / 4, 1.0 / 14);
        }
        assert_consistent(world);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(random_blades_and_flames_leave_everything_consistent) {
    write_irregular_sheet("sheet.obj", 50, 0.45);
    srand48(1);
    for (int i = 0; i < 2 * CS_COUNT(MODELS); i++) {
        const bool is_mesh = i == 4 || i == 6;
        cs_world *world = world_of("{'fps': 240, 'solver': {'self_collision': false}, 'cloths': [{%s, %s, "
                                   "'tear': {'strain': 0.1, 'time': 0.001}, "
                                   "'burn': {'speed': 1, 'duration': 0.02},"
                                   "'pins': [{'select': {'vertices': [0, 9]}}]}]}",
                                   is_mesh ? "'mesh': 'sheet.obj', 'transform': {'rotate': [90, 0, 0]}"
                                   : i < 4 ? "'grid': {'resolution': [50, 45]}"
                                           : "'cylinder': {'resolution': [24, 20]}",
                                   MODELS[i % 4]);
        for (int frame = 0; frame < 16; frame++) {
            const cs_ray from = {{drand48() - 0.5, drand48() - 0.5, 2}, {0, 0, -1}},
                         to = {{drand48() - 0.5, drand48() - 0.5, 2}, {0.1, 0, -1}};
            bool hit;
            cs_error error;
            assert_ok(frame % 4 == 3 ? cs_world_ignite(world, from, 0.05, &hit, &error)
                                     : cs_world_cut(world, from, frame % 4 ? &to : NULL, 0.02, &hit, &error));
            step_frames(world, 1);
            assert_consistent(world);
        }
        const cs_frame *frame = cs_world_frame(world);
        ck_assert(frame->metrics.torn > 50 && frame->triangle_count < frame->face_count);
        ck_assert_double_lt(frame->metrics.max_speed, 20);
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ray_punches_every_layer_and_a_selection_cuts_along_itself) {
    cs_world *world = world_of("{'cloths': [{'cylinder': {'resolution': [24, 11]}}], 'events': [{'type': "
                               "'cut', 'time': 0, 'radius': 0.05, 'ray': " RAY "}]}",
                               0.01, 0.02);
    ck_assert_int_eq(step_frames(world, 1)->metrics.pieces, 3);
    cs_world_destroy(world);
    world = world_of("{'cloths': [{'grid': {'resolution': 9}}], 'events': [{'type': 'cut', 'time': 0, "
                     "'select': {'box': {'min': [0, -1, -1], 'max': [0, 1, 1]}}}]}");
    const cs_metrics metrics = step_frames(world, 1)->metrics;
    ck_assert(metrics.pieces == 2 && metrics.torn == 9);
    cs_world_destroy(world);
}
END_TEST

static cs_world *pulled(double stretch, double time, const char *more) {
    return world_of("{" VACUUM ", 'gravity': [0, 0, 0], 'cloths': [{'grid': {'resolution': 21}, %s, 'tear': "
                    "{'strain': 0.1, 'time': %g}, 'pins': [{'select': {'side': 'top'}},"
                    "{'select': {'side': 'bottom'}, 'motion': {'keys': [{'time': 0.2, 'translate': [0, %g, "
                    "0]}], 'ease': 'smooth'}}]}], %s}",
                    MODELS[0], time, -stretch, more);
}

/* At twice the limit, health lasts `time`. The pull, from 0.1 to 0.2 s, does 0.0625 s of harm. */
START_TEST(health_falls_at_its_rate_whatever_the_substep) {
    for (int substeps = 60; substeps <= 120; substeps *= 2) {
        cs_world *world = pulled(0.2, 1, json("'solver': {'substeps': %d, 'damping': 5}", substeps));
        const cs_frame *frame = step_frames(world, 42);
        ck_assert_double_eq_tol(frame->health[10 * 21 + 10], 1 - 0.5625, 0.02);
        ck_assert_int_eq(frame->metrics.torn, 0);
        frame = step_frames(world, 45);
        ck_assert_int_eq(frame->metrics.pieces, 2);
        ck_assert_int_le(frame->metrics.torn, 2 * 21); /* one rip, or two */
        cs_world_destroy(world);
    }
}
END_TEST

START_TEST(a_tear_runs_on_from_a_notch_where_sound_cloth_holds) {
    cs_world *world = pulled(0.085, 0.02, "'solver': {'damping': 5}");
    ck_assert_int_eq(step_frames(world, 60)->metrics.torn, 0);
    cs_world_destroy(world);
    world = pulled(0.085, 0.02,
                   json("'solver': {'damping': 5}, 'events': [{'type': 'cut', 'time': 0, 'ray': " RAY
                        ", 'to': {'ray': " RAY "}}]",
                        -0.6, 0.0, -0.3, 0.0));
    const cs_frame *frame = step_frames(world, 90);
    ck_assert_int_eq(frame->metrics.pieces, 2);
    for (int v = 21 * 21; v < frame->vertex_count; v++) {
        ck_assert_double_lt(fabs(world->state.surface.rest[v].y), 0.2);
    }
    cs_world_destroy(world);
}
END_TEST

SUITE(fracture, a_cut_frees_the_part_below_it, random_blades_and_flames_leave_everything_consistent,
      a_ray_punches_every_layer_and_a_selection_cuts_along_itself,
      health_falls_at_its_rate_whatever_the_substep, a_tear_runs_on_from_a_notch_where_sound_cloth_holds)
