/* The points that probes.csv follows. */
#include "sim/world.h"

static cs_status find_probe(const cs_world *world, const cs_probe_def *def, cs_probe *probe,
                            cs_error *error) {
    const bool is_ball = def->kind == CS_PROBE_BALL;
    *probe = (cs_probe){.is_ball = is_ball, .index = is_ball ? def->index : def->vertex};
    if ((is_ball ? cs_list_find(world->def->particles, def->particles, &probe->owner, error)
                 : cs_list_find(world->def->cloths, def->cloth, &probe->owner, error)) != CS_OK) {
        cs_error_prefix(error, is_ball ? "particles" : "cloth");
        return CS_INVALID_INPUT;
    }
    const int count = is_ball ? cs_ball_count(&world->def->particles.items[probe->owner])
                              : world->surface.cloths[probe->owner].vertices.end -
                                    world->surface.cloths[probe->owner].vertices.first;
    if (probe->index >= count) {
        return cs_refuse(error,
                         is_ball ? "index: there is no ball %d in a group of %d"
                                 : "vertex: there is no vertex %d in a cloth of %d",
                         probe->index, count);
    }
    return CS_OK;
}

cs_status cs_probes_start(cs_world *world, cs_error *error) {
    const int count = world->def->output.probes.count;
    cs_probe *probes = world->snapshot.probes = cs_new(&world->arena, cs_probe, count);
    if (!probes) {
        return cs_out_of_memory(error);
    }
    cs_mistakes found = cs_mistakes_start(error);
    for (int i = 0; i < count; i++) {
        cs_error cause, placed;
        if (find_probe(world, &world->def->output.probes.items[i], &probes[i], &cause) != CS_OK) {
            cs_mistakes_note(
                &found, cs_refuse(&placed, "%s: output.probes[%d].%s", world->scene->path, i, cause.message),
                &placed);
        }
    }
    return found.status;
}

void cs_probes_read(cs_world *world) {
    const cs_frame *frame = &world->snapshot.frame;
    for (cs_probe *probe = world->snapshot.probes; probe < world->snapshot.probes + frame->probe_count;
         probe++) {
        const int at = probe->index + (probe->is_ball ? world->balls.first[probe->owner]
                                                      : frame->cloths[probe->owner].first_vertex);
        for (int axis = 0; axis < 3; axis++) {
            probe->position[axis] =
                (probe->is_ball ? frame->ball_positions : frame->positions)[3 * at + axis];
            probe->velocity[axis] =
                (probe->is_ball ? frame->ball_velocities : frame->velocities)[3 * at + axis];
        }
        probe->health = probe->is_ball ? 1 : frame->health[at];
    }
}
