/* Folds a towel in a closed loop: each hand steers for where the far corner now lies.
 *
 *     cc fold_towel.c $(pkg-config --cflags --libs clothsim) -lm
 */
#include <clothsim.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 20, FRAMES = 90, SETTLING_FRAMES = 30 };

static const char SCENE[] = "{\"colliders\": [{\"type\": \"plane\"}], \"cloths\": [{"
                            "\"grid\": {\"size\": 0.5, \"resolution\": 20, \"plane\": \"xz\"},"
                            "\"transform\": {\"translate\": [0, 0.001, 0]}}]}";

typedef struct {
    int corner, goal; /* vertices */
    int grab;
    double start[3];
} hand;

static cs_error error;

static void check(cs_status status) {
    if (status != CS_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static const double *position_of(cs_world *world, int vertex) {
    return &cs_world_frame(world)->positions[3 * vertex];
}

static hand take_hold(cs_world *world, int corner, int goal) {
    const double radius = 0.01, newtons = 5, *p = position_of(world, corner);
    hand taken = {corner, goal, -1, {p[0], p[1], p[2]}};
    check(cs_world_grab(world, (cs_ray){{p[0], p[1] + 1, p[2]}, {0, -1, 0}}, radius, newtons, &taken.grab,
                        &error));
    return taken;
}

/* Along an arch, which ends a centimetre above the goal. */
static void steer(cs_world *world, hand h, double share) {
    const double *goal = position_of(world, h.goal), lift = 0.6 * share * (1 - share) + 0.01 * share;
    const double move[3] = {share * (goal[0] - h.start[0]), share * (goal[1] - h.start[1]) + lift,
                            share * (goal[2] - h.start[2])};
    check(cs_world_move_grab(world, h.grab, move, &error));
}

static double gap_of(cs_world *world, hand h) {
    const double *a = position_of(world, h.corner), *b = position_of(world, h.goal);
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

int main(void) {
    cs_scene *scene;
    cs_world *world;
    check(cs_scene_parse(SCENE, "towel", NULL, 0, &scene, &error));
    check(cs_world_create(scene, cs_options_default(), &world, &error));
    cs_scene_destroy(scene);
    const hand hands[2] = {take_hold(world, 0, SIDE - 1),
                           take_hold(world, SIDE * (SIDE - 1), SIDE * SIDE - 1)};
    for (int frame = 1; frame <= FRAMES + SETTLING_FRAMES; frame++) {
        for (int i = 0; i < 2 && frame <= FRAMES; i++) {
            steer(world, hands[i], (1 - cos(acos(-1) * frame / FRAMES)) / 2);
        }
        for (int i = 0; i < 2 && frame == FRAMES + 1; i++) {
            check(cs_world_release_grab(world, hands[i].grab, &error));
        }
        check(cs_world_step(world, &error));
    }
    printf("the corners are %.0f mm apart\n", 1000 * fmax(gap_of(world, hands[0]), gap_of(world, hands[1])));
    cs_world_destroy(world);
    return EXIT_SUCCESS;
}
