/* What the commands that take a scene have in common. */
#include "cli/cli.h"

#include <stdio.h>

int report(cs_status status, const cs_error *error) {
    static const int exit_statuses[] = {[CS_OK] = 0,
                                        [CS_INVALID_INPUT] = EXIT_BAD_INPUT,
                                        [CS_OUT_OF_MEMORY] = EXIT_SIMULATION_FAILED,
                                        [CS_DIVERGED] = EXIT_SIMULATION_FAILED,
                                        [CS_WRITE_FAILED] = EXIT_WRITE_FAILED};
    if (status != CS_OK) {
        fprintf(stderr, "%s\n", error->message);
    }
    return exit_statuses[status];
}

cs_status load_world(const arguments *given, world_maker *make, cs_world **world, int *frames,
                     cs_error *error) {
    cs_scene *scene;
    *world = NULL;
    cs_status status =
        cs_scene_load(given->operands[0], given->overrides, given->override_count, &scene, error);
    if (status == CS_OK) {
        *frames = cs_scene_frames(scene);
        status = make(scene, given->options, world, error);
    }
    cs_scene_destroy(scene);
    return status;
}

void print_new_warnings(const cs_world *world, int *printed) {
    for (; cs_world_warning(world, *printed); ++*printed) {
        fprintf(stderr, "warning: %s\n", cs_world_warning(world, *printed));
    }
}
