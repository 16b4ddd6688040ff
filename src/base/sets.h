/* Disjoint sets of 0..count-1. A set's leader is its lowest member, whatever the order of the joins. */
#ifndef CS_BASE_SETS_H
#define CS_BASE_SETS_H

static inline void cs_sets_reset(int *parent, int count) {
    for (int i = 0; i < count; i++) {
        parent[i] = i;
    }
}

static inline int cs_sets_leader(int *parent, int member) {
    while (parent[member] != member) {
        parent[member] = parent[parent[member]];
        member = parent[member];
    }
    return member;
}

static inline void cs_sets_join(int *parent, int a, int b) {
    a = cs_sets_leader(parent, a);
    b = cs_sets_leader(parent, b);
    parent[a > b ? a : b] = a > b ? b : a;
}

#endif
