/* Gathers the corners of batch after batch of triangles, and scatters their forces. Where the batches form
 * strips, what one has in common with the next is kept at hand: see CS_CONTINUES in records.h.
 *
 * One triangle's work is a chain too long for the processor to overlap with the next. So the passes that use
 * this take several batches through each link of the chain together. */
#ifndef CS_BACKEND_LANES_STRIPS_H
#define CS_BACKEND_LANES_STRIPS_H

#include "backend/lanes/elements.h"

/* For a loop whose rounds would not fit in the registers together. */
#define IN_TURN _Pragma("GCC unroll 1")

enum { PARTS = CS_BATCH / CS_LANES, TOGETHER = 4, RING = 8 };

/* A vector for each corner of a batch. The corners along the strip lie in a ring, which turns by one place
 * for each batch. The wing beside the strip has a place of its own. */
typedef struct {
    lane3 at[RING + 1][PARTS];
} corner_ring;

CS_KERNEL lane3 *in_ring(corner_ring *ring, int batch, int corner, int at) {
    return &ring->at[corner == 4 ? RING : (batch + (corner == 5 ? -1 : corner)) & (RING - 1)][at / CS_LANES];
}

CS_KERNEL void gather_corner(corner_ring *ring, const cs_record *array, const cs_group *group,
                             cs_element_kind kind, int batch, int corner) {
    const node_refs refs = corner_refs(group, cs_corner_count(kind), batch, corner);
    UNROLLED FOR_EACH_PART(at) {
        *in_ring(ring, batch, corner, at) = load_nodes(array, refs, at).xyz;
    }
}

/* The batches must come in their order. */
CS_KERNEL void gather_corners(corner_ring *ring, const cs_record *array, const cs_group *group,
                              cs_element_kind kind, int batch) {
    const bool continues = cs_batch_continues(group, kind, batch);
    UNROLLED for (int c = 0; c < cs_corner_count(kind); c++) {
        if (cs_earlier_corner(kind, c) < 0 || !continues) {
            gather_corner(ring, array, group, kind, batch, c);
        }
    }
}

/* From corner 0 to another. */
CS_KERNEL lane3 span_in(corner_ring *ring, batch_part part, int corner) {
    return lane3_sub(*in_ring(ring, part.batch, corner, part.at), *in_ring(ring, part.batch, 0, part.at));
}

/* As load_relative_corners() gives them. */
CS_KERNEL void relative_corners_in(corner_ring *anchors, corner_ring *offsets, batch_part part, int corners,
                                   lane3 *out) {
    out[0] = lane3_zero();
    UNROLLED for (int c = 1; c < corners; c++) {
        out[c] = lane3_add(span_in(anchors, part, c), span_in(offsets, part, c));
    }
}

/* Adds a part's forces to those that were handed on to it. */
CS_KERNEL void keep_forces(corner_ring *ring, cs_element_kind kind, batch_part part, bool continues,
                           const lane3 *forces) {
    UNROLLED for (int c = 0; c < cs_corner_count(kind); c++) {
        lane3 *sum = in_ring(ring, part.batch, c, part.at);
        *sum = continues && cs_earlier_corner(kind, c) >= 0 ? lane3_add(*sum, forces[c]) : forces[c];
    }
}

/* Those that leave the strip. Every width finishes one corner for all 16 lanes before the next, so every
 * width sums in the same order. */
CS_KERNEL void scatter_forces(corner_ring *ring, cs_record *sums, const cs_group *group, cs_element_kind kind,
                              int batch) {
    const bool is_continued = cs_batch_continues(group, kind, batch + 1);
    UNROLLED for (int c = 0; c < cs_corner_count(kind); c++) {
        if (!cs_is_handed_on(kind, c) || !is_continued) {
            const node_refs refs = corner_refs(group, cs_corner_count(kind), batch, c);
            UNROLLED FOR_EACH_PART(at) {
                add_to_nodes(sums, refs, at, *in_ring(ring, batch, c, at));
            }
        }
    }
}

/* A garment's batches outgrow the second-level cache. This asks for the first `size` bytes of one that is
 * soon due, and for its slots. */
CS_KERNEL void fetch_ahead(const cs_group *group, cs_element_kind kind, int batch, size_t size) {
    const size_t ahead = (size_t)cs_min_int(batch + TOGETHER, group->batch_count - 1);
    _Pragma("GCC unroll 16") for (size_t at = 0; at < size; at += sizeof(cs_row)) {
        __builtin_prefetch((const char *)group->batches + ahead * cs_batch_size(kind) + at);
    }
    UNROLLED for (size_t c = 0; c < (size_t)cs_corner_count(kind); c++) {
        __builtin_prefetch(group->slots[ahead * (size_t)cs_corner_count(kind) + c]);
    }
}

#endif
