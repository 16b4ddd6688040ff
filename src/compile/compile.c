#include "compile/compile.h"

#include "backend/layout.h"
#include "compile/balls.h"
#include "compile/cloths.h"
#include "compile/colliders.h"
#include "compile/contact.h"
#include "compile/events.h"
#include "compile/fingerprint.h"
#include "compile/launch.h"
#include "compile/links.h"
#include "compile/mesh_checks.h"
#include "compile/patches.h"
#include "compile/pins.h"
#include "compile/pressure.h"
#include "compile/probes.h"
#include "compile/regions.h"
#include "compile/seams.h"
#include "compile/sewn_edges.h"
#include "compile/skin_fits.h"
#include "compile/substep.h"
#include "compile/tailoring.h"
#include "compile/tuning.h"
#include "compile/winds.h"
#include "elements/elements.h"
#include "elements/fabric.h"
#include "elements/live_numbers.h"
#include "elements/materials.h"
#include "model/events.h"

static void start_state(cs_arena *arena, cs_scene *scene, const cs_model *model, cs_state *state) {
    state->surface = (cs_surface){.arena = arena, .model = model, .solver = &state->solver};
    state->timeline = (cs_timeline){.arena = arena, .scene = &scene->description};
    state->holds.arena = state->solver.arena = state->warnings.arena = state->unmet.messages.arena = arena;
    state->clock.now = 0 - model->def->solver.preroll;
    state->clock.frame = (int)floor(state->clock.now * model->def->fps + 1e-9);
    state->pinches.deepest = INFINITY;
    state->forces.are_measured = model->def->output.formats >> CS_FORMAT_FORCES & 1;
}

static cs_status read_meshes(cs_arena *arena, const cs_scene *scene, cs_ready_meshes ready, cs_model *model,
                             cs_state *state, cs_error *error) {
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
    cs_mistakes_note(
        &found, cs_compile_cloths(scene, ready.garments, model, &state->surface, &state->warnings, &cause),
        &cause);
    if (!(model->collider_meshes = ready.colliders)) {
        cs_mistakes_note(
            &found, cs_collider_meshes_load(arena, scene, &model->collider_meshes, &state->warnings, &cause),
            &cause);
    }
    return found.status;
}

/* All that cites the meshes' vertices. Each reader runs even after a mistake, so that one error lists them
 * all. */
static cs_status read_selections(cs_arena *arena, const cs_scene *scene, cs_model *model, cs_state *state,
                                 cs_error *error) {
    cs_surface *surface = &state->surface;
    cs_mistakes found = cs_mistakes_start(error);
    cs_error cause;
#define READ(status)                                                                                         \
    (cs_mistakes_have_room(&found) ? (void)cs_mistakes_note(&found, status, &cause) : (void)0)
    const cs_status sewn = cs_compile_seams(model, surface, &state->clock, &cause);
    cs_mistakes_note(&found, sewn, &cause);
    for (int c = 0; sewn == CS_OK && c < model->cloth_count; c++) {
        cs_mistakes_note(&found, cs_pressure_check(surface, &model->cloths[c], &cause), &cause);
    }
    READ(cs_compile_regions(model, surface, &cause));
    READ(cs_compile_textures(scene, model, surface, &cause));
    READ(cs_compile_colliders(arena, model, &cause));
    READ(cs_compile_pins(model, &state->holds, surface, &state->clock, &cause));
    READ(cs_compile_events(model, surface, &cause));
    READ(cs_compile_probes(arena, model, &cause));
#undef READ
    return found.status;
}

static bool prepare_cloth(cs_model *model, cs_state *state, cs_pool *pool, int index) {
    cs_surface *surface = &state->surface;
    cs_cloth *cloth = &model->cloths[index];
    const cs_sticks_def *sticks = cloth->def->sticks;
    cloth->has_bending_links = sticks && (sticks->bending > 0 || cs_events_set(model, &sticks->bending));
    if (cs_is_fabric(cloth->def) ? (cloth->sliver_limit = cs_fabric_sliver_limit(surface, cloth)) < 0
                                 : !cs_links_weave(surface, cloth)) {
        return false;
    }
    state->cracks.last_tears[index].last_parted = -INFINITY;
    state->clock.limits[index].written = cs_written_numbers_of(cloth);
    if (cs_material_range_of(cloth).least.tear.strain < INFINITY || cs_events_divide(model, index)) {
        cs_make_divisible(surface, &state->solver, &state->clock, index);
    } else {
        cs_bound_cloth(surface, &state->clock, pool, index);
    }
    cloth->has_quick_bending = cs_bends_quickly(surface, cloth);
    return !surface->arena->failed;
}

/* The solver's own threads are counted from its patches, which come later. A count that is out of range is
 * refused then. */
static bool prepare_cloths(cs_model *model, cs_state *state, int threads) {
    enum { TRIANGLES_WORTH_A_THREAD = 4096 };
    cs_pool *pool;
    bool prepared =
        cs_pool_create(threads < 0 || threads > CS_MAX_THREADS ? 1 : threads,
                       state->surface.triangle_count / TRIANGLES_WORTH_A_THREAD, &pool, NULL) == CS_OK;
    for (int c = 0; prepared && c < model->cloth_count; c++) {
        prepared = prepare_cloth(model, state, pool, c);
    }
    cs_pool_destroy(pool);
    return prepared;
}

/* Gives every node its slot. False when out of memory. */
static bool lay_out(cs_arena *arena, cs_model *model, cs_state *state, int threads) {
    cs_solver *solver = &state->solver;
    state->clock.limits = cs_new(arena, cs_cloth_limits, model->cloth_count);
    state->cracks.last_tears = cs_new(arena, cs_last_tear, model->cloth_count);
    solver->body_count = cs_body_of_collider(model, model->def->colliders.count);
    solver->bodies = cs_new(arena, cs_body_constants, solver->body_count);
    state->sewing.stitches = cs_new(arena, cs_stitch_state, model->seams.stitches.count);
    cs_list_seam_hinges(arena, model, &state->surface);
    state->sewing.changes = -1;
    state->sewing.is_on_chord = cs_new(arena, bool, model->seams.chords.count);
    state->sewing.hinges = cs_new(arena, cs_hinge_state, model->seams.hinges.count);
    state->sewing.seals = cs_new(arena, cs_seal, model->seams.shells.count);
    return !arena->failed && prepare_cloths(model, state, threads) &&
           cs_cloths_lay_out(model, &state->surface, solver) && cs_balls_lay_out(model, solver) &&
           cs_kinematic_bodies_lay_out(model, solver) &&
           cs_layout_reserve_nodes(solver, solver->block_count) &&
           cs_reserve(arena, state->surface.node_at, solver->block_count * CS_BATCH) &&
           cs_compile_winds(model, &state->wind_phases, solver);
}

cs_status cs_compile(cs_arena *arena, cs_scene *scene, cs_ready_meshes ready, cs_options options,
                     cs_model *model, cs_state *state, cs_cpu *cpu, cs_error *error) {
    cs_surface *surface = &state->surface;
    cs_solver *solver = &state->solver;
    model->def = &scene->description;
    model->path = scene->path;
    start_state(arena, scene, model, state);
    CS_TRY(read_meshes(arena, scene, ready, model, state, error));
    CS_TRY(read_selections(arena, scene, model, state, error));
    if (!cs_compile_tailoring(arena, model, surface) || !lay_out(arena, model, state, options.threads)) {
        return cs_out_of_memory(error);
    }
    CS_TRY(cs_cpu_start(cpu, solver, options, error));
    if (!cs_elements_create(surface, solver, cpu->pool) || !cs_contact_start(&state->contact, cpu)) {
        return cs_out_of_memory(error);
    }
    CS_TRY(cs_choose_substep(&state->timeline, surface, solver, &state->clock, error));
    cs_tune_constants(surface, solver, &state->contact, &state->clock, &state->warnings);
    cs_place_at_start(model, state);
    cs_pressure_measure_shells(model, surface);
    if (arena->failed || !cs_compile_contact(model, surface, solver, &state->contact, &state->clock) ||
        !cs_fit_pins_to_skins(model, &state->holds, state->clock.now) || !cs_launch(model, state, cpu)) {
        return cs_out_of_memory(error);
    }
    cs_check_meshes(surface, &state->contact, &state->clock, &state->warnings);
    cs_warn_of_crossings(surface, &state->contact, &state->warnings);
    model->fingerprint = cs_take_fingerprint(scene, surface, &state->holds);
    model->fingerprint.files ^= ready.hash;
    return arena->failed ? cs_out_of_memory(error) : CS_OK;
}
