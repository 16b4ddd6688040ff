#include "compile/balls.h"

#include "backend/layout.h"
#include "base/random.h"

/* Splits the box into at least `count` cells, always along the axis on which they are longest. */
static int64_t choose_lattice(cs_vec3 size, int count, int64_t cells[3]) {
    cells[0] = cells[1] = cells[2] = 1;
    while (cells[0] * cells[1] * cells[2] < count) {
        int longest = 0;
        for (int axis = 1; axis < 3; axis++) {
            longest =
                cs_axis(size, axis) * (double)cells[longest] > cs_axis(size, longest) * (double)cells[axis]
                    ? axis
                    : longest;
        }
        cells[longest]++;
    }
    return cells[0] * cells[1] * cells[2];
}

/* Each ball takes a cell at random (Knuth's selection sampling), and a place in it that keeps it from the
 * next. */
static void scatter(const cs_balls_def *def, bool is_planar, cs_random random, cs_vec3 *out) {
    cs_vec3 size = cs_sub(def->box.max, def->box.min);
    const cs_vec3 middle = cs_lerp(def->box.min, def->box.max, 0.5);
    size.z = is_planar ? 0 : size.z;
    int64_t cells[3];
    const int64_t total = choose_lattice(size, def->count, cells);
    for (int64_t cell = 0, placed = 0; placed < def->count; cell++) {
        if (cs_random_fraction(&random) * (double)(total - cell) >= (double)(def->count - placed)) {
            continue;
        }
        const int64_t index[3] = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]};
        double at[3];
        for (int axis = 0; axis < 3; axis++) {
            const double width = cs_axis(size, axis) / (double)cells[axis],
                         radius = cs_each(def->radius, placed);
            const double room = cells[axis] == 1 ? width : cs_max(width - 2 * radius, 0.01 * width);
            at[axis] = ((double)index[axis] + 0.5) * width - cs_axis(size, axis) / 2 +
                       room * (cs_random_fraction(&random) - 0.5);
        }
        out[placed++] = cs_add(middle, (cs_vec3){at[0], at[1], at[2]});
    }
}

static bool lay_out_group(cs_model *model, cs_solver *solver, int group, int *members) {
    const cs_balls_def *def = &model->def->particles.items[group];
    cs_balls *balls = &model->balls;
    const int first = balls->first[group], count = cs_ball_count(def);
    if (def->kind == CS_BALLS_SCATTERED) {
        scatter(def, model->def->solver.dimensions == 2, cs_random_start(model->def->seed, 2 * group + 1),
                balls->start + first);
    }
    for (int i = 0; i < count; i++) {
        balls->start[first + i] =
            def->kind == CS_BALLS_LISTED ? def->positions.items[i] : balls->start[first + i];
        balls->group_of[first + i] = group;
        members[i] = first + i;
    }
    return count == 0 || cs_layout_add_patches(solver, model->cloth_count + group, members, count,
                                               balls->start, (cs_slot_order){0}, balls->slot_of);
}

bool cs_balls_lay_out(cs_model *model, cs_solver *solver) {
    const int groups = model->def->particles.count;
    cs_balls *balls = &model->balls;
    balls->first = cs_new(solver->arena, int, groups);
    for (int group = 0; balls->first && group < groups; group++) {
        balls->first[group] = balls->count;
        balls->count += cs_ball_count(&model->def->particles.items[group]);
    }
    balls->group_of = cs_new(solver->arena, int, balls->count);
    balls->slot_of = cs_new(solver->arena, int, balls->count);
    balls->start = cs_new(solver->arena, cs_vec3, balls->count);
    cs_arena scratch = {0};
    int *members = cs_new(&scratch, int, balls->count);
    bool laid = members && balls->first && !solver->arena->failed;
    for (int group = 0; laid && group < groups; group++) {
        laid = lay_out_group(model, solver, group, members);
    }
    cs_arena_release(&scratch);
    return laid;
}

void cs_balls_place(const cs_model *model, cs_solver *solver, const cs_clock *clock) {
    const cs_balls *balls = &model->balls;
    cs_nodes *nodes = &solver->nodes;
    for (int ball = 0; ball < balls->count; ball++) {
        const cs_balls_def *def = &model->def->particles.items[balls->group_of[ball]];
        const int index = ball - balls->first[balls->group_of[ball]], slot = balls->slot_of[ball];
        cs_node_place(nodes, slot, balls->start[ball]);
        cs_record_set(&nodes->step[slot], cs_scale(cs_each(def->velocity, index), clock->h));
        nodes->offset[slot].w = (float)(1 / cs_each(def->mass, index));
        nodes->properties[slot] =
            (cs_record){(float)cs_each(def->radius, index), 0, 0, (float)cs_each(def->mass, index)};
    }
}
