#include "render/shading.h"

#include "render/raster.h"

/* The lights go with the camera, so no view is left in the dark: a key from the upper left, a weak fill from
 * the right, and the sky. */
static double brightness(const cs_stage *stage, cs_vec3 normal) {
    const cs_vec3 key = {-0.58, 0.58, -0.57}, fill = {0.82, 0.05, -0.57};
    const double sky = 0.5 + 0.5 * cs_dot(normal, stage->up);
    return 0.06 + 0.2 * sky + 0.8 * cs_max(cs_dot(normal, key), 0) + 0.2 * cs_max(cs_dot(normal, fill), 0);
}

static double ramp(double value, double from, double to) {
    return cs_clamp((value - from) / (to - from), 0, 1);
}

/* Cloth scorches, glows and is left as char. */
static cs_vec3 shade_cloth(const cs_stage *stage, cs_vec3 color, double lit, double health, double burn) {
    const cs_vec3 sound = {0.02, 0.1, 0.75}, damaged = {0.85, 0.02, 0.02}, char_color = {0.004, 0.004, 0.004},
                  ember = {1.3, 0.3, 0.02};
    if (stage->view == CS_VIEW_HEALTH) {
        return cs_scale(cs_lerp(cs_lerp(damaged, sound, health), char_color, ramp(burn, 0.3, 0.8)), lit);
    }
    const double glow = ramp(burn, 0.35, 0.7) * ramp(burn, 1, 0.75);
    return cs_add_scaled(cs_scale(cs_lerp(color, char_color, ramp(burn, 0, 0.35)), lit), ember, glow * glow);
}

cs_vec3 cs_shade_triangle(const cs_stage *stage, int triangle, cs_vec3 ray) {
    const cs_stage_triangle *t = &stage->triangles.items[triangle];
    const cs_stage_vertex *vertices = stage->vertices.items;
    const cs_vec3 weights = cs_raster_weights(stage, triangle, ray);
    const cs_vec3 face = cs_area_normal(vertices[t->corners[0]].position, vertices[t->corners[1]].position,
                                        vertices[t->corners[2]].position);
    const cs_vec3 seen_side = cs_scale(face, cs_dot(face, ray) > 0 ? -1 : 1);
    cs_vec3 normal = {0, 0, 0};
    double health = 0, burn = 0;
    for (int k = 0; k < 3; k++) {
        health += cs_axis(weights, k) * vertices[t->corners[k]].health;
        burn += cs_axis(weights, k) * vertices[t->corners[k]].burn;
        const cs_vec3 corner = vertices[t->corners[k]].normal;
        normal =
            cs_add_scaled(normal, corner, cs_axis(weights, k) * (cs_dot(corner, seen_side) < 0 ? -1 : 1));
    }
    const cs_finish finish = stage->finishes.items[t->finish];
    const double lit = brightness(stage, cs_normalize(normal));
    return finish.is_solid ? cs_scale(finish.color, lit)
                           : shade_cloth(stage, finish.color, lit, health, burn);
}

/* A square wave of period 2 between -1 and 1, its steps spread over `blur`. */
static double stripes(double x, double blur) {
    const double half = x / 2, triangle_wave = 2 * fabs(half - floor(half) - 0.5) - 0.5;
    return cs_clamp(2 * triangle_wave / blur, -1, 1) * cs_min(1, 1 / (blur * blur));
}

/* A faint checker shows where the plane is and how it moves. It fades into the background with distance. */
static cs_vec3 shade_plane(const cs_stage *stage, const cs_stage_plane *plane, cs_vec3 ray, double depth) {
    int twos;
    frexp(stage->focus_distance / 16, &twos);
    const double square = ldexp(1, twos);
    const cs_vec3 hit = cs_sub(cs_scale(ray, depth), plane->point);
    const double blur = depth / (stage->camera.focal_length * -cs_dot(ray, plane->normal) * square);
    const double checker = stripes(cs_dot(hit, plane->axes[0]) / square + 0.5, blur) *
                           stripes(cs_dot(hit, plane->axes[1]) / square + 0.5, blur);
    const cs_vec3 lit = cs_scale(plane->color, brightness(stage, plane->normal) * (1 + 0.05 * checker));
    const double far = cs_max(depth / stage->focus_distance - 1, 0) / 2;
    return cs_lerp(stage->background, lit, 1 / (1 + far * far));
}

cs_backdrop cs_shade_backdrop(const cs_stage *stage, cs_vec3 ray) {
    const double setback = 1.0002; /* so that cloth of no thickness still shows on it */
    cs_backdrop nearest = {stage->background, 0};
    for (int i = 0; i < stage->planes.count; i++) {
        const cs_stage_plane *plane = &stage->planes.items[i];
        const double height = -cs_dot(plane->point, plane->normal), descent = -cs_dot(ray, plane->normal);
        if (height > 0 && descent > 1e-9 && descent > nearest.nearness * height * setback) {
            nearest =
                (cs_backdrop){shade_plane(stage, plane, ray, height / descent), descent / (height * setback)};
        }
    }
    return nearest;
}
