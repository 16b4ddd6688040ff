/* The grid has levels, each with cells twice as wide as the last. A ball is filed by the low corner of its
 * box, on the first level whose cells are wider than that. It looks for others on its own level and those
 * above, so one large ball among many small ones costs no more than they do. */
#include "contact/ball_grid.h"

#include "contact/bvh.h"
#include "contact/narrow_phase.h"

#include <string.h>

enum { LEVELS = 64, FINEST = -20 };

typedef struct {
    int32_t at[3];
    int level;
} cell;

typedef struct {
    cs_bounds box;
    cs_quad sphere; /* the centre as the tick starts, and the radius */
    cell home;
} filed_ball;

struct cs_ball_grid {
    filed_ball *balls;
    filed_ball *sorted;   /* bucket by bucket, and in their own order within each */
    int *ball_at;         /* by place in `sorted` */
    int *place_of;        /* by ball */
    int *start;           /* by bucket: its first place */
    int bucket_count;     /* a power of two */
    uint64_t levels;      /* a bit for each that is in use */
    float widest[LEVELS]; /* of the boxes on each */
    float over_width[LEVELS];
};

/* Neighbours along x are neighbours in memory. */
static int bucket_of(const struct cs_ball_grid *grid, cell c) {
    const uint32_t row =
        (uint32_t)c.at[1] * 0x9E3779B1U + (uint32_t)c.at[2] * 0x85EBCA77U + (uint32_t)c.level * 0xC2B2AE3DU;
    return (int)(((row ^ row >> 15) + (uint32_t)c.at[0]) & (uint32_t)(grid->bucket_count - 1));
}

static cell cell_at(const struct cs_ball_grid *grid, cs_quad point, float less, int level) {
    cell c = {.level = level};
    for (int axis = 0; axis < 3; axis++) {
        c.at[axis] =
            (int32_t)(cs_clamp(((double)point[axis] - less) * grid->over_width[level], -1e9, 1e9) + 1e9);
    }
    return c;
}

static bool create_grid(cs_contact *contact) {
    struct cs_ball_grid *grid = contact->grid = cs_new(contact->arena, struct cs_ball_grid, 1);
    if (grid) {
        const int count = contact->balls.count;
        grid->bucket_count = 1 << (32 - __builtin_clz(2U * (uint32_t)count));
        grid->balls = cs_new(contact->arena, filed_ball, count);
        grid->sorted = cs_new(contact->arena, filed_ball, count);
        grid->ball_at = cs_new(contact->arena, int, count);
        grid->place_of = cs_new(contact->arena, int, count);
        grid->start = cs_new(contact->arena, int, grid->bucket_count + 1);
        for (int level = 0; level < LEVELS; level++) {
            grid->over_width[level] = ldexpf(1, -FINEST - level);
        }
    }
    return !contact->arena->failed;
}

static void bound_ball(cs_contact *contact, cs_chunk *chunk, int index) {
    (void)chunk;
    const int slot = contact->balls.items[index];
    const cs_bounds path = cs_path_bounds(&contact->paths, slot);
    filed_ball *ball = &contact->grid->balls[index];
    ball->box = cs_bounds_grown(path, contact->solver->nodes.properties[slot].x + CS_CONTACT_MARGIN +
                                          CS_PATH_DOUBT * cs_quad_length(path.high - path.low));
    ball->sphere = cs_path_start(&contact->paths, slot);
    ball->sphere[3] = contact->solver->nodes.properties[slot].x;
    float width = 0;
    for (int axis = 0; axis < 3; axis++) {
        width = (float)cs_max(ball->box.high[axis] - ball->box.low[axis], width);
    }
    ball->box.low[3] = width;
    int twos;
    frexp(cs_clamp(width, 1e-6, 1e12), &twos);
    ball->home = cell_at(contact->grid, ball->box.low, 0, twos - FINEST);
}

/* A counting sort. */
static void sort_balls(struct cs_ball_grid *grid, int count) {
    memset(grid->start, 0, ((size_t)grid->bucket_count + 1) * sizeof *grid->start);
    for (int i = 0; i < count; i++) {
        grid->start[bucket_of(grid, grid->balls[i].home)]++;
    }
    for (int bucket = 0, sum = 0; bucket <= grid->bucket_count; bucket++) {
        grid->start[bucket] = sum += grid->start[bucket];
    }
    for (int i = count - 1; i >= 0; i--) {
        const int place = grid->place_of[i] = --grid->start[bucket_of(grid, grid->balls[i].home)];
        grid->sorted[place] = grid->balls[i];
        grid->ball_at[place] = i;
    }
}

bool cs_ball_grid_update(cs_contact *contact) {
    if ((!contact->grid && !create_grid(contact)) ||
        !cs_for_each_in_chunks(contact, contact->balls.count, bound_ball, NULL)) {
        return false;
    }
    struct cs_ball_grid *grid = contact->grid;
    memset(grid->widest, 0, sizeof grid->widest);
    grid->levels = 0;
    for (const filed_ball *ball = grid->balls; ball < grid->balls + contact->balls.count; ball++) {
        const int level = ball->home.level;
        grid->levels |= (uint64_t)1 << level;
        grid->widest[level] =
            (float)cs_min(cs_max(ball->box.low[3], grid->widest[level]), 1 / grid->over_width[level]);
    }
    sort_balls(grid, contact->balls.count);
    return true;
}

static void test_balls(cs_contact *contact, cs_chunk *chunk, int index, int other) {
    const cs_record *body = contact->solver->nodes.properties;
    const int a = contact->balls.items[cs_min_int(index, other)],
              b = contact->balls.items[cs_max_int(index, other)];
    cs_narrow_phase_test(contact, chunk, CS_EDGE_EDGE, &(cs_pair){{a, a, b, b}, body[a].x + body[b].x, 0});
}

/* Lists in the chunk the balls at some places that are in a row of cells, and whose boxes meet this ball's.
 * Of two on one level, the one at the earlier place finds the other. A branch for each would be a guess. */
static inline void meet_in_row(const struct cs_ball_grid *grid, cs_chunk *chunk, int index, cell row,
                               int first, int end) {
    first = row.level == grid->balls[index].home.level ? cs_max_int(first, grid->place_of[index] + 1) : first;
    if (first >= end || !cs_reserve(&chunk->arena, chunk->met.items, chunk->met.count + end - first)) {
        return;
    }
    const cs_bounds box = grid->balls[index].box;
    int *met = chunk->met.items, count = chunk->met.count;
    for (int place = first; place < end; place++) {
        const filed_ball *other = &grid->sorted[place];
        const int apart = (other->home.at[1] ^ row.at[1]) | (other->home.at[2] ^ row.at[2]) |
                          (other->home.level ^ row.level);
        met[count] = grid->ball_at[place];
        count += (int)cs_bounds_meet(box, other->box) & (apart == 0);
    }
    chunk->met.count = count;
}

/* By more than a tenth, which no load on a pile makes them. */
static bool overlap_deeply(const struct cs_ball_grid *grid, int index, int other) {
    const cs_quad a = grid->balls[index].sphere, b = grid->balls[other].sphere;
    const float deep = 0.9f * (a[3] + b[3]);
    return cs_quad_dot(a - b, a - b) < deep * deep;
}

/* Balls that start in one another would have contacts by the square of their number. So a ball that is deep
 * in more than a few keeps about that few, chosen by lot. The lots do not change, so the contacts last, and
 * those that were left out come in as the crowd thins. Returns whether there is a crowd. */
static bool thin_out_crowd(const struct cs_ball_grid *grid, cs_indices *met, int index) {
    enum { FEW = 4 };
    int deep = 0, kept = 0;
    for (int i = 0; met->count > FEW && i < met->count; i++) {
        deep += overlap_deeply(grid, index, met->items[i]);
    }
    if (deep <= FEW) {
        return false;
    }
    for (int i = 0; i < met->count; i++) {
        const uint32_t mixed = (uint32_t)cs_min_int(index, met->items[i]) * 0x9E3779B1U +
                               (uint32_t)cs_max_int(index, met->items[i]) * 0x85EBCA77U,
                       lot = (mixed ^ mixed >> 15) * 0xC2B2AE3DU;
        met->items[kept] = met->items[i];
        kept += (uint64_t)lot * (uint64_t)deep >> 32 < FEW;
    }
    met->count = kept;
    return true;
}

/* In a very full bucket, the next few may be crowd enough, and then there is no need to look at the rest. */
static bool meet_crowd(const struct cs_ball_grid *grid, cs_chunk *chunk, int index) {
    enum { LOOKED_AT = 16 };
    const cell home = grid->balls[index].home;
    const int next = grid->place_of[index] + 1;
    chunk->met.count = 0;
    if (next + LOOKED_AT <= grid->start[bucket_of(grid, home) + 1]) {
        meet_in_row(grid, chunk, index, home, next, next + LOOKED_AT);
    }
    return thin_out_crowd(grid, &chunk->met, index);
}

/* A row's buckets may run over the table's end, and on from its start. */
static void meet_on_level(const struct cs_ball_grid *grid, cs_chunk *chunk, int index, int level) {
    const cs_bounds box = grid->balls[index].box;
    const cell low = cell_at(grid, box.low, grid->widest[level], level),
               high = cell_at(grid, box.high, 0, level);
    const int cells = cs_min_int(high.at[0] - low.at[0], 2) + 1;
    chunk->met.count = 0;
    for (int32_t z = low.at[2]; z <= cs_min_int(high.at[2], low.at[2] + 2); z++) {
        for (int32_t y = low.at[1]; y <= cs_min_int(high.at[1], low.at[1] + 2); y++) {
            const cell row = {{low.at[0], y, z}, level};
            const int first = bucket_of(grid, row), over = cs_max_int(first + cells - grid->bucket_count, 0);
            meet_in_row(grid, chunk, index, row, grid->start[first], grid->start[first + cells - over]);
            meet_in_row(grid, chunk, index, row, 0, grid->start[over]);
        }
    }
    thin_out_crowd(grid, &chunk->met, index);
}

static void meet_balls(cs_contact *contact, cs_chunk *chunk, int index) {
    const struct cs_ball_grid *grid = contact->grid;
    const int own = grid->balls[index].home.level;
    for (uint64_t levels = grid->levels >> own << own; levels; levels &= levels - 1) {
        const int level = __builtin_ctzll(levels);
        if (level != own || !meet_crowd(grid, chunk, index)) {
            meet_on_level(grid, chunk, index, level);
        }
        for (int i = 0; i < chunk->met.count; i++) {
            test_balls(contact, chunk, index, chunk->met.items[i]);
        }
    }
}

typedef struct {
    cs_contact *contact;
    cs_chunk *chunk;
    int ball;
} seeker;

static void meet_cluster(void *context, int index) {
    const seeker *s = context;
    cs_contact *contact = s->contact;
    const cs_cluster *cluster = &contact->clusters.items[index];
    const cs_body *body = &contact->bodies[cluster->body];
    const int slot = contact->balls.items[s->ball];
    const cs_bounds reach = cs_bounds_grown(contact->grid->balls[s->ball].box, body->radius);
    for (int i = 0; i < cluster->facet_count && body->kind != CS_BODY_SOLID; i++) {
        const int *corners = contact->facets.items[cluster->facets[i]].slots;
        cs_bounds swept = cs_bounds_empty();
        for (int k = 0; k < 3 && corners[0] >= 0; k++) {
            swept = cs_bounds_join(swept, cs_path_bounds(&contact->paths, corners[k]));
        }
        if (cs_bounds_meet(reach, swept)) {
            cs_narrow_phase_test(contact, s->chunk, CS_POINT_FACE,
                                 &(cs_pair){{slot, corners[0], corners[1], corners[2]},
                                            contact->solver->nodes.properties[slot].x + body->radius -
                                                cs_thinning_of(contact->solver, corners, 3),
                                            0});
        }
    }
}

static void meet_everything(cs_contact *contact, cs_chunk *chunk, int index) {
    meet_balls(contact, chunk, index);
    cs_bvh_query(contact, &contact->grid->balls[index].box, 0, meet_cluster,
                 &(seeker){contact, chunk, index});
}

bool cs_ball_grid_find_contacts(cs_contact *contact) {
    return cs_for_each_in_chunks(contact, contact->balls.count, meet_everything, cs_narrow_phase_finish);
}
