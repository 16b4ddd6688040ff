/* A tree of boxes over clusters of facets. Its shape is fixed at the start; only the boxes change. */
#include "base/order.h"
#include "contact/contact.h"

static bool add_clusters(cs_contact *contact, const cs_bisector *by_place, int body, int first, int *facets,
                         int count) {
    if (count > CS_CLUSTER_FACETS) {
        const int half = cs_bisect(by_place, facets, count);
        return add_clusters(contact, by_place, body, first, facets, half) &&
               add_clusters(contact, by_place, body, first, facets + half, count - half);
    }
    if (!cs_reserve(contact->arena, contact->clusters.items, contact->clusters.count + 1)) {
        return false;
    }
    cs_cluster *cluster = &contact->clusters.items[contact->clusters.count];
    *cluster = (cs_cluster){.body = body, .facet_count = count, .is_stale = true};
    for (int i = 0; i < count; i++) {
        cluster->facets[i] = first + facets[i];
        contact->facets[first + facets[i]].cluster = contact->clusters.count;
    }
    contact->clusters.count++;
    return true;
}

bool cs_tree_add_body(cs_contact *contact, int body, int first, int end) {
    cs_arena scratch = {0};
    cs_vec3 *places = cs_new(&scratch, cs_vec3, end - first);
    int *facets = cs_new(&scratch, int, end - first), count = 0;
    const cs_bisector by_place = cs_bisector_create(&scratch, places, end - first);
    for (int i = 0; !scratch.failed && i < end - first; i++) {
        const int *slots = contact->facets[first + i].slots;
        contact->facets[first + i].cluster = -1;
        if (slots[0] >= 0) {
            cs_box box = cs_box_empty(); /* its middle is the same for both halves of a grid's cell */
            for (int k = 0; k < 3; k++) {
                box = cs_box_include(box, cs_node_position(&contact->state->nodes, slots[k]));
            }
            places[i] = cs_add(box.min, box.max);
            facets[count++] = i;
        }
    }
    const bool added = !scratch.failed && add_clusters(contact, &by_place, body, first, facets, count);
    cs_arena_release(&scratch);
    return added;
}

/* Clusters were made in the order of a walk, so those with near numbers lie near. */
static int add_branch(cs_contact *contact, int first, int end) {
    cs_branch branch = {.children = {first, -1}};
    if (end - first > 1) {
        branch.children[0] = add_branch(contact, first, (first + end) / 2);
        branch.children[1] = add_branch(contact, (first + end) / 2, end);
    }
    contact->tree.items[contact->tree.count] = branch;
    return contact->tree.count++;
}

bool cs_tree_finish(cs_contact *contact) {
    contact->tree.items = cs_new(contact->arena, cs_branch, 2 * contact->clusters.count);
    if (contact->tree.items && contact->clusters.count > 0) {
        add_branch(contact, 0, contact->clusters.count);
    }
    return contact->tree.items != NULL;
}

static void list_slots(const cs_contact *contact, cs_cluster *cluster) {
    cluster->slot_count = 0;
    for (int i = 0; i < cluster->facet_count; i++) {
        const int *slots = contact->facets[cluster->facets[i]].slots;
        for (int k = 0; k < 3 && slots[0] >= 0; k++) {
            int known = 0;
            while (known < cluster->slot_count && cluster->slots[known] != slots[k]) {
                known++;
            }
            cluster->slots[known] = slots[k];
            cluster->slot_count += known == cluster->slot_count;
        }
    }
    cluster->is_stale = false;
}

static void bound_cluster(cs_contact *contact, cs_chunk *chunk, int index) {
    (void)chunk;
    cs_cluster *cluster = &contact->clusters.items[index];
    if (cluster->is_stale) {
        list_slots(contact, cluster);
    }
    cs_bounds swept = cs_bounds_empty();
    for (int i = 0; i < cluster->slot_count; i++) {
        swept = cs_bounds_join(swept, cs_path_bounds(&contact->paths, cluster->slots[i]));
    }
    cluster->swept = cs_bounds_grown(swept, contact->bodies[cluster->body].radius + CS_CONTACT_MARGIN);
}

void cs_tree_refit(cs_contact *contact) {
    cs_contact_share(contact, contact->clusters.count, bound_cluster, NULL);
    cs_branch *tree = contact->tree.items;
    for (cs_branch *branch = tree; branch < tree + contact->tree.count; branch++) {
        const int *children = branch->children;
        branch->swept = children[1] < 0
                            ? contact->clusters.items[children[0]].swept
                            : cs_bounds_join(cs_bounds_join(cs_bounds_empty(), tree[children[0]].swept),
                                             tree[children[1]].swept);
    }
}
