#include "base/heap.h"

static bool comes_first(cs_heap_entry a, cs_heap_entry b) {
    return a.key < b.key || (a.key == b.key && a.item < b.item);
}

void cs_heap_push(cs_arena *arena, cs_heap *heap, double key, int item) {
    if (!cs_reserve(arena, heap->entries, heap->count + 1)) {
        return;
    }
    const cs_heap_entry added = {key, item};
    int place = heap->count++;
    for (; place > 0 && comes_first(added, heap->entries[(place - 1) / 2]); place = (place - 1) / 2) {
        heap->entries[place] = heap->entries[(place - 1) / 2];
    }
    heap->entries[place] = added;
}

cs_heap_entry cs_heap_pop(cs_heap *heap) {
    cs_heap_entry *entries = heap->entries;
    const cs_heap_entry first = entries[0], moved = entries[--heap->count];
    int place = 0;
    for (int child = 1; child < heap->count; place = child, child = 2 * place + 1) {
        child += child + 1 < heap->count && comes_first(entries[child + 1], entries[child]);
        if (!comes_first(entries[child], moved)) {
            break;
        }
        entries[place] = entries[child];
    }
    entries[place] = moved;
    return first;
}
