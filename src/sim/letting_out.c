#include "sim/letting_out.h"

#include "base/buffer.h"
#include "base/elementary.h"
#include "compile/compile.h"
#include "sim/step.h"

typedef struct {
    const cs_fitting *fitting;
    cs_arena arena;
    cs_scene *scene;
    cs_model model;
    cs_state state;
    cs_cpu cpu;
} fitting_room;

static const cs_cloth_def *true_cloth(const cs_fitting *f, int index) {
    return &f->scene->description.cloths.items[f->worn.items[index]];
}

/* The body stands still on a floor, in a vacuum. The numbers are filled in afterwards. */
static cs_status describe_room(fitting_room *room, cs_error *error) {
    const cs_fitting *f = room->fitting;
    cs_buffer json = {.arena = &room->arena};
    cs_buffer_print(&json,
                    "{\"air\": {\"density\": 0}, \"colliders\": [{\"type\": \"mesh\", \"file\": \"body\", "
                    "\"solid\": true}, {\"type\": \"plane\"}], \"cloths\": [");
    for (int i = 0; i < f->worn.count; i++) {
        cs_buffer_print(&json, "{\"pattern\": \"garment\"},");
    }
    cs_buffer_print(&json, "]}");
    CS_TRY(room->arena.failed ? cs_out_of_memory(error)
                              : cs_scene_parse(json.data, f->scene->path, NULL, 0, &room->scene, error));
    cs_collider_def *body = &room->scene->description.colliders.items[0], *floor = body + 1;
    body->offset = f->scene->description.colliders.items[f->collider].offset;
    floor->friction = 0;
    room->scene->description.solver.buckling = f->scene->description.solver.buckling;
    floor->normal = f->wearer->up;
    floor->point = cs_scale(f->wearer->up, f->wearer->floor);
    for (int i = 0; i < f->worn.count; i++) {
        cs_cloth_def *cloth = &room->scene->description.cloths.items[i];
        cloth->layer = true_cloth(f, i)->layer;
        cloth->material.density = true_cloth(f, i)->material.density;
        cloth->material.thickness = true_cloth(f, i)->material.thickness;
        cloth->material.friction = 0.3;
    }
    return CS_OK;
}

static double between(double from, double to, double share) {
    return share <= 0 || from <= 0 || to <= 0 ? (share < 1 ? from : to)
                                              : from * cs_pow(to / from, cs_min(share, 1));
}

/* A rough body keeps a waist where it was put while the cloth is soft. Cloth that ends on the point of
 * slipping would be shaken by any drop in friction as the run starts, so the drop comes before that, as far
 * as is safe.
 */
static double body_friction(const cs_fitting *f, double progress) {
    const double firm = 0.8; /* of the progress */
    return progress < firm ? 1
                           : cs_clamp(f->scene->description.colliders.items[f->collider].friction, 0.8, 1);
}

/* Cloth that is a third of its size would burst out, and crumple at the scale of the mesh. So it begins very
 * soft to stretch and stiff to bend, which gives slow, wide folds. Gravity rises as the cloth can bear it. */
static void set_stage(fitting_room *room, double progress) {
    const double softest = 6, bearing = 300; /* m^2/s^2: stiffness over density */
    const double fold = 0.012;               /* m: the root of bending over stretch */
    cs_description *scene = &room->scene->description;
    double least = INFINITY;
    for (int i = 0; i < scene->cloths.count; i++) {
        const cs_local_material own = cs_own_material(&(cs_cloth){.def = true_cloth(room->fitting, i)}),
                                *real = &own;
        cs_material_def *m = &scene->cloths.items[i].material;
        const double first = softest * real->density;
        m->stretch[0] = between(first, real->stiffness[CS_WARP], progress);
        m->stretch[1] = between(first, real->stiffness[CS_WEFT], progress);
        m->shear = cs_min(m->stretch[0] / 2, between(first / 2, real->stiffness[CS_SHEAR], 2 * progress));
        for (int yarn = CS_WARP; yarn <= CS_WEFT; yarn++) {
            m->bend[yarn] =
                between(cs_max(first * fold * fold, real->bend[yarn]), real->bend[yarn], 2 * progress - 1);
        }
        least = cs_min(least, cs_min(m->stretch[0], m->stretch[1]) / real->density);
    }
    scene->gravity =
        cs_scale(room->fitting->wearer->up, -cs_length(room->fitting->scene->description.gravity) *
                                                cs_min(cs_max(least / bearing, progress), 1));
    scene->solver.damping = between(20, 6, progress); /* 1/s */
    scene->colliders.items[0].friction = body_friction(room->fitting, progress);
    room->state.clock.needs_plan = room->state.clock.needs_tuning = true;
}

static cs_status simulate(fitting_room *room, cs_options options, cs_error *error) {
    const cs_fitting *f = room->fitting;
    cs_mesh *garments = cs_new(&room->arena, cs_mesh, f->worn.count);
    cs_animated_mesh *colliders = cs_new(&room->arena, cs_animated_mesh, 2);
    CS_TRY(room->arena.failed ? cs_out_of_memory(error) : describe_room(room, error));
    for (int i = 0; i < f->worn.count; i++) {
        garments[i] = f->garments[f->worn.items[i]];
    }
    colliders[0].mesh = *f->body;
    set_stage(room, 0);
    CS_TRY(cs_compile(&room->arena, room->scene, (cs_ready_meshes){garments, colliders, 0}, options,
                      &room->model, &room->state, &room->cpu, error));
    enum { RISING_FRAMES = 60, FRAMES = 80 }; /* of 1/60 s */
    for (int frame = 0; frame < FRAMES; frame++) {
        set_stage(room, (double)frame / RISING_FRAMES);
        CS_TRY(
            cs_step_frame(&room->model, &room->state, (cs_engine){&room->cpu, NULL, &(cs_timing){0}}, error));
    }
    const cs_surface *surface = &room->state.surface;
    for (int v = 0; v < surface->vertex_count; v++) {
        const int cloth = surface->cloth_of[v];
        if (surface->node_of[v] >= 0) {
            garments[cloth].positions[v - room->model.cloths[cloth].vertices.first] =
                cs_position_of(surface, surface->node_of[v]);
        }
    }
    return CS_OK;
}

cs_status cs_let_out(const cs_fitting *fitting, cs_options options, cs_error *error) {
    fitting_room room = {.fitting = fitting};
    const cs_status status = simulate(&room, options, error);
    cs_contact_stop(&room.state.contact);
    cs_cpu_stop(&room.cpu);
    cs_scene_destroy(room.scene);
    cs_arena_release(&room.arena);
    return status;
}
