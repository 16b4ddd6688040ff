#include "sim/world.h"

static void add_pair(cs_world *world, int a, int b, double duration, double until) {
    const cs_surface *s = &world->surface;
    cs_seams *seams = &world->seams;
    if (a != b) {
        cs_append(
            &world->arena, seams->pairs,
            (cs_sewn_pair){
                {a, b}, cs_distance(cs_start_position(s, a), cs_start_position(s, b)), duration, until});
        seams->ends = cs_max(cs_is_given(until) ? until : seams->began + duration, seams->ends);
    }
}

/* A message starts at a key of the side. */
static cs_status find_node(const cs_world *world, const cs_seam_side_def *side, int index, int *node,
                           cs_error *error) {
    int cloth;
    if (cs_list_find(world->def->cloths, side->cloth, &cloth, error) != CS_OK) {
        cs_error_prefix(error, "cloth");
        return CS_INVALID_INPUT;
    }
    const cs_range vertices = world->surface.cloths[cloth].vertices;
    const int vertex = side->vertices.items[index];
    if (vertex >= vertices.end - vertices.first) {
        return cs_refuse(error, "vertices: there is no vertex %d; the cloth has 0 to %d", vertex,
                         vertices.end - vertices.first - 1);
    }
    *node = world->surface.node_of[vertices.first + vertex];
    return *node >= 0 ? CS_OK : cs_refuse(error, "vertices: vertex %d is in no triangle", vertex);
}

static cs_status add_seam(cs_world *world, int index, cs_error *error) {
    const cs_seam_def *def = &world->def->seams.items[index];
    for (int i = 0; i < def->a.vertices.count; i++) {
        int nodes[2];
        cs_error cause;
        for (int side = 0; side < 2; side++) {
            if (find_node(world, side ? &def->b : &def->a, i, &nodes[side], &cause) != CS_OK) {
                return cs_refuse(error, "%s: seams[%d].%c.%s", world->scene->path, index, "ab"[side],
                                 cause.message);
            }
        }
        add_pair(world, nodes[0], nodes[1], def->duration, def->until);
    }
    return CS_OK;
}

static bool share_an_edge(const cs_surface *s, int a, int b) {
    CS_FOR_EACH_CORNER(corner, s->fans, a) {
        if (s->corner_nodes[cs_next_corner(corner)] == b ||
            s->corner_nodes[cs_previous_corner(corner)] == b) {
            return true;
        }
    }
    return false;
}

static cs_status sew_lines(cs_world *world, const cs_cloth *cloth, cs_error *error) {
    const double duration = 1;
    const cs_surface *s = &world->surface;
    const int before = world->seams.pairs.count;
    for (int i = 0; i < cloth->line_ends.count; i += 2) {
        const int a = s->node_of[cloth->line_ends.items[i]], b = s->node_of[cloth->line_ends.items[i + 1]];
        if (a >= 0 && b >= 0 && !share_an_edge(s, a, b)) {
            add_pair(world, a, b, duration, NAN);
        }
    }
    if (cloth->def->mesh.sew && world->seams.pairs.count == before && !world->arena.failed) {
        return cs_refuse(error,
                         "%s.mesh.sew: %s has no loose edges (lines that start with l) between its faces",
                         cloth->place, cloth->def->mesh.file);
    }
    return CS_OK;
}

cs_status cs_seams_start(cs_world *world, cs_error *error) {
    world->seams.began = world->seams.ends = world->clock.now;
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    for (int i = 0; i < world->def->seams.count; i++) {
        cs_mistakes_note(&found, add_seam(world, i, &cause), &cause);
    }
    for (int c = 0; c < world->surface.cloth_count; c++) {
        cs_mistakes_note(&found, sew_lines(world, &world->surface.cloths[c], &cause), &cause);
    }
    return found.status;
}

/* It closes smoothly to half a thickness, which leaves room for the give that a load takes. */
static double longest_at(const cs_world *world, const cs_sewn_pair *pair, double time) {
    const cs_surface *s = &world->surface;
    const double thinner = cs_min(cs_cloth_at(s, pair->nodes[0])->def->material.thickness,
                                  cs_cloth_at(s, pair->nodes[1])->def->material.thickness);
    const double share = cs_clamp((time - world->seams.began) / pair->duration, 0, 1);
    return thinner / 2 + cs_max(pair->start_gap - thinner / 2, 0) * (1 - share * share * (3 - 2 * share));
}

void cs_seams_aim(cs_world *world, double end) {
    const cs_surface *s = &world->surface;
    cs_state *state = &world->state;
    const int count = world->seams.pairs.count;
    state->stitch_count = 0;
    for (int i = 0; i < count && cs_reserve(&world->arena, state->stitches, count); i++) {
        const cs_sewn_pair *pair = &world->seams.pairs.items[i];
        const double longest = longest_at(world, pair, world->clock.now);
        if (!cs_is_due(pair->until, world->clock.now) && s->mass[pair->nodes[0]] > 0 &&
            s->mass[pair->nodes[1]] > 0) {
            state->stitches[state->stitch_count++] =
                (cs_stitch){{s->slot_of[pair->nodes[0]], s->slot_of[pair->nodes[1]]},
                            (float)longest,
                            (float)((longest - longest_at(world, pair, end)) / state->tick.substeps)};
        }
    }
}
