#include "script/kinematic_bodies.h"

#include "backend/stitch.h"
#include "scene/motion.h"

/* A collider's move in one tick, or in one stride if it deforms. */
typedef struct {
    const cs_kinematic_body *body;
    const cs_nodes *nodes;
    cs_moment after;
    cs_pose from, to;
    bool has_motion;
    bool is_in_place; /* Posing is dear, and the last tick has left a mesh that deforms where this one starts.
                       */
    float over_substeps;
    float tick_share; /* of the move, that the next tick takes */
} move;

enum { NODES_AT_ONCE = 256, GLIDING_AT_ONCE = 2048 };

static cs_quad quad_of(cs_vec3 v) {
    return (cs_quad){(float)v.x, (float)v.y, (float)v.z, 0};
}

/* What the anchor cannot take of the last offset becomes the origin. */
static void rebase_node(const cs_nodes *nodes, int slot) {
    const split_position rebased =
        rebase_offset((split_position){lanes_of(nodes->anchor[slot]), lanes_of(nodes->offset[slot])});
    nodes->anchor[slot] = (cs_record){rebased.anchor.x, rebased.anchor.y, rebased.anchor.z, 0};
    nodes->origin[slot] = (cs_record){rebased.offset.x, rebased.offset.y, rebased.offset.z, 0};
}

static void set_path(const cs_nodes *nodes, int slot, cs_quad origin, cs_quad end) {
    cs_quad_store(&nodes->offset[slot], end);
    cs_quad_store(&nodes->travel[slot], end - origin);
}

static void aim_nodes(void *context, int run, int worker) {
    (void)worker;
    const move *m = context;
    const cs_kinematic_body *body = m->body;
    cs_nodes nodes = *m->nodes;
    const int *vertices = body->nodes.items + (ptrdiff_t)run * NODES_AT_ONCE;
    const int count = cs_min_int(NODES_AT_ONCE, body->nodes.count - run * NODES_AT_ONCE);
    cs_vec3 ends[NODES_AT_ONCE];
    for (int n = 0; n < count; n++) {
        ends[n] = cs_animated_mesh_vertex(&body->animated, m->after, vertices[n]);
    }
    for (int n = 0; !m->is_in_place && n < count; n++) {
        cs_node_place(&nodes, body->slot_of[vertices[n]], cs_pose_apply(m->from, ends[n]));
    }
    for (int n = 0; m->has_motion && n < count; n++) {
        ends[n] = cs_pose_apply(m->to, ends[n]);
    }
    for (int n = 0; n < count; n++) {
        const int slot = body->slot_of[vertices[n]];
        rebase_node(&nodes, slot);
        const cs_quad origin = cs_quad_of(&nodes.origin[slot]),
                      end = quad_of(cs_sub(ends[n], cs_record_vector(nodes.anchor[slot]))),
                      way = end - origin;
        set_path(&nodes, slot, origin, m->tick_share < 1 ? origin + way * m->tick_share : end);
        cs_quad_store(&nodes.step[slot], way * m->over_substeps);
    }
}

typedef struct {
    const cs_kinematic_body *body;
    const cs_solver *solver;
} glide;

/* They keep their steps for another tick. */
static void glide_nodes(void *context, int run, int worker) {
    (void)worker;
    const glide *g = context;
    const cs_nodes nodes = g->solver->nodes;
    const int *vertices = g->body->nodes.items, *slot_of = g->body->slot_of;
    const float substeps = (float)g->solver->tick.substeps;
    for (int n = run * GLIDING_AT_ONCE, end = cs_min_int(n + GLIDING_AT_ONCE, g->body->nodes.count); n < end;
         n++) {
        const int slot = slot_of[vertices[n]];
        const cs_quad origin = cs_quad_of(&nodes.offset[slot]);
        cs_quad_store(&nodes.origin[slot], origin);
        set_path(&nodes, slot, origin, origin + cs_quad_of(&nodes.step[slot]) * substeps);
    }
}

static void aim_body(const cs_model *model, cs_solver *solver, cs_contact *contact, const cs_clock *clock,
                     int index, double end, int substeps) {
    const cs_motion_def *motion = model->def->colliders.items[index].motion;
    const cs_kinematic_body *body = &model->kinematic_bodies[index];
    const double over_substeps = 1.0 / cs_max_int(substeps, 1);
    cs_arena scratch = {0};
    move m = {body,
              &solver->nodes,
              cs_animated_mesh_moment(&scratch, &body->animated, end),
              .from = cs_motion_pose(motion, clock->now),
              .to = cs_motion_pose(motion, end),
              .has_motion = motion != NULL,
              .is_in_place = end > clock->now && cs_animated_mesh_deforms(&body->animated),
              .over_substeps = (float)over_substeps,
              .tick_share =
                  substeps > solver->tick.substeps ? (float)(solver->tick.substeps * over_substeps) : 1};
    cs_pool_share(contact->cpu->pool, (body->nodes.count + NODES_AT_ONCE - 1) / NODES_AT_ONCE, aim_nodes, &m);
    solver->arena->failed |= scratch.failed;
    cs_arena_release(&scratch);
    contact->bodies[cs_body_of_collider(model, index)].spin =
        cs_scale(cs_quat_then(cs_quat_inverse(m.from.rotation), m.to.rotation).v, 2 * over_substeps);
}

static bool moves(const cs_model *model, int collider) {
    return model->def->colliders.items[collider].motion ||
           cs_animated_mesh_deforms(&model->kinematic_bodies[collider].animated);
}

void cs_kinematic_bodies_place(const cs_model *model, cs_solver *solver, cs_contact *contact,
                               const cs_clock *clock) {
    for (int i = 0; i < model->def->colliders.count; i++) {
        aim_body(model, solver, contact, clock, i, clock->now, solver->tick.substeps);
        contact->bodies[cs_body_of_collider(model, i)].moves = moves(model, i);
    }
}

void cs_kinematic_bodies_aim(const cs_model *model, cs_solver *solver, cs_contact *contact,
                             const cs_clock *clock, cs_stride stride, double end) {
    for (int i = 0; contact->facets.count > 0 && i < model->def->colliders.count; i++) {
        const cs_kinematic_body *body = &model->kinematic_bodies[i];
        const bool deforms = cs_animated_mesh_deforms(&body->animated);
        if (deforms && clock->now > stride.start) {
            cs_pool_share(contact->cpu->pool, (body->nodes.count + GLIDING_AT_ONCE - 1) / GLIDING_AT_ONCE,
                          glide_nodes, &(glide){body, solver});
        } else if (deforms) {
            aim_body(model, solver, contact, clock, i, stride.end, stride.substeps);
        } else if (moves(model, i)) {
            aim_body(model, solver, contact, clock, i, end, solver->tick.substeps);
        }
    }
}
