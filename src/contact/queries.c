#include "contact/queries.h"

enum { DEEPEST = 64 };

/* A walk of the part of the BVH that has one body's clusters. */
typedef struct {
    const cs_contact *contact;
    cs_body_facts body;
    int count, waiting[DEEPEST];
} walk;

static void start_walk(walk *w, const cs_contact *contact, int body) {
    w->contact = contact;
    w->body = contact->facts[body];
    w->count = w->body.end_cluster > w->body.first_cluster;
    w->waiting[0] = contact->bvh.count - 1;
}

/* For a node whose box is of interest. Returns its cluster if it is a leaf, and else queues its children. */
static const cs_cluster *open_node(walk *w, const cs_bvh_node *node) {
    if (node->children[1] < 0) {
        return &w->contact->clusters.items[node->last];
    }
    const int last_of_first = w->contact->bvh.items[node->children[0]].last;
    w->waiting[w->count] = node->children[1];
    w->count += last_of_first + 1 < w->body.end_cluster;
    w->waiting[w->count] = node->children[0];
    w->count += last_of_first >= w->body.first_cluster;
    return NULL;
}

static cs_quad quad_of(cs_vec3 v) {
    return (cs_quad){(float)v.x, (float)v.y, (float)v.z, 0};
}

/* In floats, which is enough to tell that a facet is far away. */
static cs_bounds bounds_of_facet(const cs_nodes *nodes, const int slots[3]) {
    cs_quad at[3];
    for (int k = 0; k < 3; k++) {
        at[k] = cs_quad_of(&nodes->anchor[slots[k]]) + cs_quad_of(&nodes->offset[slots[k]]);
    }
    return cs_bounds_grown(cs_bounds_join(cs_bounds_between(at[0], at[1]), (cs_bounds){at[2], at[2]}), 1e-6f);
}

/* ---- Rays ---- */

typedef struct {
    cs_quad origin, over_direction;
    float length;
} slab_ray;

static bool ray_meets(slab_ray ray, cs_bounds box) {
    const cs_bounds along = cs_bounds_between((box.low - ray.origin) * ray.over_direction,
                                              (box.high - ray.origin) * ray.over_direction);
    const cs_quad enters = cs_quad_max(along.low, (cs_quad){0}),
                  leaves = 1.00001f * cs_quad_min(along.high, (cs_quad){ray.length, ray.length, ray.length});
    return cs_quad_mask((enters <= leaves) & (enters <= (cs_quad){leaves[1], leaves[2], leaves[0]}) &
                        (enters <= (cs_quad){leaves[2], leaves[0], leaves[1]})) == 7;
}

/* A ray in axes of its own, in which it runs along z from 0 to `reach`. */
typedef struct {
    cs_quad origin, columns[3], reach;
} ray_frame;

static ray_frame frame_of_ray(cs_vec3 origin, cs_vec3 direction, double length) {
    const cs_vec3 z = cs_normalize(direction),
                  x = cs_normalize(cs_cross(z, fabs(z.x) < 0.5 ? (cs_vec3){1, 0, 0} : (cs_vec3){0, 1, 0})),
                  y = cs_cross(z, x);
    return (ray_frame){quad_of(origin),
                       {quad_of((cs_vec3){x.x, y.x, z.x}), quad_of((cs_vec3){x.y, y.y, z.y}),
                        quad_of((cs_vec3){x.z, y.z, z.z})},
                       {0, 0, (float)(length * cs_length(direction))}};
}

/* The outcodes of Cohen and Sutherland: for each node, a bit for each side of the ray on which it lies by
 * more than rounding. The ray misses a facet whose nodes have one in common. */
static void find_outcodes(const cs_nodes *nodes, const cs_cluster *cluster, const ray_frame *ray,
                          uint8_t *codes) {
    const float rounding = 2e-6f * (cs_quad_length(ray->origin) +
                                    cs_quad_length(cs_quad_max(cluster->swept.high, -cluster->swept.low)));
    for (int i = 0; i < cluster->slot_count; i++) {
        const int slot = cluster->slots[i];
        const cs_quad p = cs_quad_of(&nodes->anchor[slot]) + cs_quad_of(&nodes->offset[slot]) - ray->origin,
                      seen = p[0] * ray->columns[0] + p[1] * ray->columns[1] + p[2] * ray->columns[2];
        codes[i] =
            (uint8_t)(cs_quad_mask(seen > ray->reach + rounding) | cs_quad_mask(seen < -rounding) << 3);
    }
}

/* The two facets at an edge get volumes for it that are exactly opposite, so no ray slips between them. */
static void test_ray(const cs_contact *contact, int facet, cs_vec3 origin, cs_vec3 direction, double length,
                     cs_hit_visitor *visit, void *context) {
    cs_vec3 at[3];
    cs_facet_corners(contact, facet, at);
    for (int k = 0; k < 3; k++) {
        at[k] = cs_sub(at[k], origin);
    }
    const cs_vec3 wall = cs_cross(at[0], at[1]);
    const double u = cs_dot(wall, direction), v = cs_dot(cs_cross(at[1], at[2]), direction),
                 w = cs_dot(cs_cross(at[2], at[0]), direction);
    if (((u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0)) && u + v + w != 0) {
        const double along = cs_dot(wall, at[2]) / (u + v + w);
        if (along > 0 && along < length) {
            visit(context, facet, along, u + v + w > 0 ? 1 : -1);
        }
    }
}

static double away_from_zero(double value) {
    return fabs(value) < 1e-20 ? 1e-20 : value;
}

void cs_cast_ray(const cs_contact *contact, int body, cs_vec3 origin, cs_vec3 direction, double length,
                 cs_hit_visitor *visit, void *context) {
    const slab_ray ray = {quad_of(origin),
                          quad_of((cs_vec3){1 / away_from_zero(direction.x), 1 / away_from_zero(direction.y),
                                            1 / away_from_zero(direction.z)}),
                          (float)length};
    const ray_frame frame = frame_of_ray(origin, direction, length);
    uint8_t codes[CS_CLUSTER_CORNERS];
    walk w;
    for (start_walk(&w, contact, body); w.count > 0;) {
        const cs_bvh_node *node = &contact->bvh.items[w.waiting[--w.count]];
        const cs_cluster *cluster = ray_meets(ray, node->swept) ? open_node(&w, node) : NULL;
        if (!cluster) {
            continue;
        }
        find_outcodes(&contact->solver->nodes, cluster, &frame, codes);
        for (int i = cluster->first_feature[CS_FACES]; i < cluster->first_feature[CS_FACES + 1]; i++) {
            const cs_feature face = cluster->features[i];
            if ((codes[face.at[0]] & codes[face.at[1]] & codes[face.at[2]]) == 0) {
                test_ray(contact, cluster->facets[face.corner / 3], origin, direction, length, visit,
                         context);
            }
        }
    }
}

/* ---- Nearest points ---- */

static bool is_within(cs_quad point, cs_bounds box, double reach) {
    const cs_quad outside = cs_quad_max(cs_quad_max(box.low - point, point - box.high), (cs_quad){0});
    return cs_quad_dot(outside, outside) <= reach * reach;
}

void cs_find_near(const cs_contact *contact, int body, cs_vec3 point, double reach, cs_near_visitor *visit,
                  void *context) {
    const cs_quad at = quad_of(point);
    walk w;
    for (start_walk(&w, contact, body); w.count > 0;) {
        const cs_bvh_node *node = &contact->bvh.items[w.waiting[--w.count]];
        const cs_cluster *cluster = is_within(at, node->swept, reach) ? open_node(&w, node) : NULL;
        for (int i = 0; cluster && i < cluster->facet_count; i++) {
            const int *slots = contact->facets.items[cluster->facets[i]].slots;
            if (slots[0] >= 0 && is_within(at, bounds_of_facet(&contact->solver->nodes, slots), reach)) {
                const cs_nearest foot = cs_nearest_on_facet(contact, cluster->facets[i], point);
                if (cs_dot(foot.apart, foot.apart) <= reach * reach) {
                    reach = cs_min(reach, visit(context, cluster->facets[i], foot));
                }
            }
        }
    }
}
