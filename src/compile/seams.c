#include "compile/seams.h"

#include "compile/chains.h"
#include "compile/sewn_edges.h"
#include "compile/sewn_shells.h"
#include "compile/stitches.h"
#include "compile/wedges.h"

/* A message starts at a key of the side. */
static cs_status find_node(const cs_surface *surface, const cs_seam_side_def *side, int index, int *node,
                           cs_error *error) {
    int cloth;
    if (cs_list_find(surface->model->def->cloths, side->cloth, &cloth, error) != CS_OK) {
        cs_error_prefix(error, "cloth");
        return CS_INVALID_INPUT;
    }
    const cs_range vertices = surface->model->cloths[cloth].vertices;
    const int vertex = side->vertices.items[index];
    if (vertex >= vertices.end - vertices.first) {
        return cs_refuse(error, "vertices: there is no vertex %d; the cloth has 0 to %d", vertex,
                         vertices.end - vertices.first - 1);
    }
    *node = surface->node_of[vertices.first + vertex];
    return *node >= 0 ? CS_OK : cs_refuse(error, "vertices: vertex %d is in no triangle", vertex);
}

/* A chain leaves out a node that is listed twice in a row. */
static cs_status find_side(cs_arena *scratch, const cs_surface *surface, const cs_seam_side_def *side,
                           bool is_chain, cs_indices *nodes, cs_error *error) {
    for (int i = 0, node = -1; i < side->vertices.count; i++) {
        const int last = node;
        CS_TRY(find_node(surface, side, i, &node, error));
        if (!is_chain || node != last) {
            cs_append(scratch, *nodes, node);
        }
    }
    return is_chain && nodes->count < 2 && !scratch->failed
               ? cs_refuse(error, "vertices: they are all one point, and a chain needs some length")
               : CS_OK;
}

static cs_status add_seam(cs_arena *scratch, cs_model *model, const cs_surface *surface, int index,
                          cs_error *error) {
    const cs_seam_def *def = &model->def->seams.items[index];
    const bool are_chains = def->a.vertices.count != def->b.vertices.count;
    cs_indices sides[2] = {{0}};
    for (int side = 0; side < 2; side++) {
        cs_error cause;
        if (find_side(scratch, surface, side ? &def->b : &def->a, are_chains, &sides[side], &cause) !=
            CS_OK) {
            return cs_refuse(error, "%s: seams[%d].%c.%s", model->path, index, "ab"[side], cause.message);
        }
    }
    if (scratch->failed) {
        return cs_out_of_memory(error);
    }
    cs_sewn_pair pair = {.seam = index,
                         .duration = def->duration,
                         .until = def->until,
                         .bend = def->bend,
                         .angle = def->angle,
                         .delay = cs_is_given(def->start) ? cs_max(def->start - model->seams.began, 0) : 0};
    if (are_chains) {
        cs_sew_chains(&model->seams, surface, sides, pair);
    }
    for (int i = 0; !are_chains && i < cs_min_int(sides[0].count, sides[1].count); i++) {
        pair.nodes[0] = sides[0].items[i];
        pair.nodes[1] = sides[1].items[i];
        cs_add_sewn_pair(&model->seams, surface, pair);
    }
    return CS_OK;
}

static bool share_an_edge(const cs_surface *surface, int a, int b) {
    CS_FOR_EACH_CORNER(corner, surface->fans, a) {
        if (surface->corner_nodes[cs_next_corner(corner)] == b ||
            surface->corner_nodes[cs_previous_corner(corner)] == b) {
            return true;
        }
    }
    return false;
}

static cs_status sew_lines(cs_model *model, const cs_surface *surface, const cs_cloth *cloth,
                           cs_error *error) {
    const int before = model->seams.pairs.count;
    for (int i = 0; i < cloth->line_ends.count; i += 2) {
        const int a = surface->node_of[cloth->line_ends.items[i]],
                  b = surface->node_of[cloth->line_ends.items[i + 1]];
        if (a >= 0 && b >= 0 && !share_an_edge(surface, a, b)) {
            cs_add_sewn_pair(
                &model->seams, surface,
                (cs_sewn_pair){.nodes = {a, b}, .seam = -1, .duration = 1, .until = NAN, .bend = 1});
        }
    }
    if (cloth->def->mesh.sew && model->seams.pairs.count == before && !surface->arena->failed) {
        return cs_refuse(error,
                         "%s.mesh.sew: %s has no loose edges (lines that start with l) between its faces",
                         cloth->place, cloth->def->mesh.file);
    }
    return CS_OK;
}

cs_status cs_compile_seams(cs_model *model, const cs_surface *surface, const cs_clock *clock,
                           cs_error *error) {
    model->seams.began = model->seams.ends = clock->now;
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    for (int i = 0; i < model->def->seams.count; i++) {
        cs_arena scratch = {0};
        cs_mistakes_note(&found, add_seam(&scratch, model, surface, i, &cause), &cause);
        cs_arena_release(&scratch);
    }
    for (int c = 0; c < model->cloth_count; c++) {
        cs_mistakes_note(&found, sew_lines(model, surface, &model->cloths[c], &cause), &cause);
    }
    CS_TRY(found.status);
    cs_share_chords(&model->seams, surface);
    return cs_find_sewn_edges(&model->seams, surface) && cs_find_stitches(model, surface) &&
                   cs_find_wedges(&model->seams, surface) && cs_find_sewn_shells(model, surface)
               ? CS_OK
               : cs_out_of_memory(error);
}
