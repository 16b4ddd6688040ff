/* Axes that lie in a piece of cloth, from nodes of it that are far apart. */
#ifndef CS_CONTACT_FRAMES_H
#define CS_CONTACT_FRAMES_H

#include "contact/bounds.h"

/* Two vectors laid flat, as (length, 0) and (foot, height). The third axis is their normal. */
typedef struct {
    cs_quad axes[3];
    float length, foot, height; /* the last is 0 if they span no plane */
} cs_flat_frame;

CS_KERNEL cs_flat_frame cs_lay_flat(cs_quad along, cs_quad aside) {
    const cs_quad square = cs_quad_cross(along, aside);
    const float length = cs_quad_length(along), area = cs_quad_length(square);
    if (!(area > 0.05f * (length * length + cs_quad_dot(aside, aside)) && area > 1e-15f && area < 1e15f)) {
        return (cs_flat_frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0, 0, 0};
    }
    const cs_quad x = along / length, z = square / area;
    return (cs_flat_frame){{x, cs_quad_cross(z, x), z}, length, cs_quad_dot(aside, x), area / length};
}

static inline void cs_set_axes(cs_float3 out[3], const cs_quad axes[3]) {
    for (int k = 0; k < 3; k++) {
        out[k] = (cs_float3){axes[k][0], axes[k][1], axes[k][2]};
    }
}

/* Of the slots, in the rest shape: the index of the one that is farthest from a point; or, if there is a
 * direction, from the line through it. */
static inline int cs_farthest_at_rest(const cs_record *rest, const int *slots, int count, int origin,
                                      cs_quad direction) {
    const bool is_line = cs_quad_dot(direction, direction) > 0;
    int best = 0;
    float most = 0;
    for (int i = 0; i < count; i++) {
        const cs_quad away = cs_quad_of(&rest[slots[i]]) - cs_quad_of(&rest[origin]),
                      measured = is_line ? cs_quad_cross(away, direction) : away;
        const float squared = cs_quad_dot(measured, measured);
        best = squared > most ? i : best;
        most = squared > most ? squared : most;
    }
    return best;
}

static inline cs_quad cs_rest_between(const cs_record *rest, int from, int to) {
    return cs_quad_of(&rest[to]) - cs_quad_of(&rest[from]);
}

/* The indices of the corners of a large triangle. Its first side is the longest. */
static inline void cs_choose_landmarks(const cs_record *rest, const int *slots, int count, int marks[3]) {
    marks[0] = cs_farthest_at_rest(rest, slots, count, slots[0], (cs_quad){0});
    marks[1] = cs_farthest_at_rest(rest, slots, count, slots[marks[0]], (cs_quad){0});
    marks[2] = cs_farthest_at_rest(rest, slots, count, slots[marks[0]],
                                   cs_rest_between(rest, slots[marks[0]], slots[marks[1]]));
}

#endif
