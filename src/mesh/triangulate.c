/* Ear clipping, seen along the polygon's mean normal. */
#include "mesh/triangulate.h"

typedef struct {
    const cs_vec3 *at;
    cs_vec3 normal;
    short next[CS_MAX_FACE_CORNERS], previous[CS_MAX_FACE_CORNERS];
} ring;

/* Positive when a, b, c turn the way the polygon winds. */
static double turn(const ring *polygon, int a, int b, int c) {
    return cs_dot(cs_area_normal(polygon->at[a], polygon->at[b], polygon->at[c]), polygon->normal);
}

static bool coincide(const ring *polygon, int a, int b) {
    const cs_vec3 between = cs_sub(polygon->at[a], polygon->at[b]);
    return cs_dot(between, between) == 0;
}

/* An ear is a convex corner whose triangle holds no other corner. A polygon with a hole visits the ends of
 * its bridge twice, and those second visits do not count. */
static bool is_ear(const ring *polygon, int tip) {
    const int a = polygon->previous[tip], c = polygon->next[tip];
    if (turn(polygon, a, tip, c) <= 0) {
        return false;
    }
    for (int other = polygon->next[c]; other != a; other = polygon->next[other]) {
        if (turn(polygon, c, a, other) >= 0 && turn(polygon, a, tip, other) >= 0 &&
            turn(polygon, tip, c, other) >= 0 && !coincide(polygon, other, a) &&
            !coincide(polygon, other, tip) && !coincide(polygon, other, c)) {
            return false;
        }
    }
    return true;
}

/* Returns -1 if there is none: the polygon has no area left, or crosses itself. */
static int find_ear(const ring *polygon, int first) {
    int tip = first;
    do {
        if (is_ear(polygon, tip)) {
            return tip;
        }
        tip = polygon->next[tip];
    } while (tip != first);
    return -1;
}

void cs_triangulate(const cs_vec3 *corners, int count, int *triangles) {
    ring polygon;
    polygon.at = corners;
    polygon.normal = (cs_vec3){0, 0, 0};
    for (int i = 0; i < count; i++) {
        polygon.next[i] = (short)((i + 1) % count);
        polygon.previous[i] = (short)((i + count - 1) % count);
        polygon.normal =
            cs_add(polygon.normal, cs_area_normal(corners[0], corners[i], corners[(i + 1) % count]));
    }
    bool has_ears = true;
    for (int left = count, tip = 1; left >= 3; left--, triangles += 3) {
        const int ear = has_ears && left > 3 ? find_ear(&polygon, tip) : -1;
        has_ears = ear >= 0;
        tip = has_ears ? ear : tip;
        const short before = polygon.previous[tip], after = polygon.next[tip];
        triangles[0] = before;
        triangles[1] = tip;
        triangles[2] = after;
        polygon.next[before] = after;
        polygon.previous[after] = before;
        tip = after;
    }
}
