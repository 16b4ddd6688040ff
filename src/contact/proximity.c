/* From pairs that may be near to those that may touch, a batch at a time. */
#include "contact/contact.h"

/* Lanes past the waiting ones hold earlier pairs, or slot 0, and are not read. */
static void test_waiting(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind) {
    cs_pair_batch *batch = &chunk->batches[kind];
    const int waiting = chunk->waiting[kind];
    chunk->waiting[kind] = 0;
    if (waiting == 0 ||
        !cs_reserve(&chunk->arena, chunk->touches[kind].items, chunk->touches[kind].count + waiting)) {
        return;
    }
    contact->cpu->passes->linearise(kind, &contact->paths, batch);
    for (int l = 0; l < waiting; l++) {
        if (batch->least_gap[l] < CS_CONTACT_MARGIN) {
            chunk->touches[kind].items[chunk->touches[kind].count++] = (cs_touch){
                {batch->slots[0][l], batch->slots[1][l], batch->slots[2][l], batch->slots[3][l]},
                {batch->weight[0][l], batch->weight[1][l], batch->weight[2][l], batch->weight[3][l]},
                {batch->normal[0][l], batch->normal[1][l], batch->normal[2][l]},
                batch->anchored_gap[l]};
        }
    }
}

void cs_proximity_test(cs_contact *contact, cs_chunk *chunk, cs_pair_kind kind, const cs_pair *pair) {
    cs_pair_batch *batch = &chunk->batches[kind];
    const int l = chunk->waiting[kind]++;
    for (int k = 0; k < CS_CONTACT_NODES; k++) {
        batch->slots[k][l] = pair->slots[k];
    }
    batch->thickness[l] = pair->thickness;
    if (l == CS_BATCH - 1) {
        test_waiting(contact, chunk, kind);
    }
}

void cs_proximity_finish(cs_contact *contact, cs_chunk *chunk, int item) {
    (void)item;
    test_waiting(contact, chunk, CS_POINT_FACE);
    test_waiting(contact, chunk, CS_EDGE_EDGE);
}
