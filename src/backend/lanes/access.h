/* Loads and stores between memory and lanes, at the width that this file is compiled for.
 *
 * A batch is taken CS_LANES at a time; `at` is the first lane of such a part. Nodes are records in memory,
 * and four registers of records are transposed into x, y, z and w.
 *
 * Whatever in this folder says CS_GLOBAL is OpenCL C too: see opencl/prelude.cl. */
#ifndef CS_BACKEND_LANES_ACCESS_H
#define CS_BACKEND_LANES_ACCESS_H

#include "backend/solver.h"

#include <string.h>

#ifndef __OPENCL_C_VERSION__
#define FOR_EACH_PART(at) for (int(at) = 0; (at) < CS_BATCH; (at) += CS_LANES)
#define UNROLLED _Pragma("GCC unroll 6")
#endif

typedef struct {
    lane3 xyz;
    lane w;
} lane4;

/* Where one corner of a batch finds its nodes. */
typedef struct {
    int run; /* the first slot, or -1 */
    CS_GLOBAL const int *slots;
} node_refs;

CS_KERNEL node_refs corner_refs(const cs_group *group, int corners, int batch, int corner) {
    return (node_refs){group->runs[batch * corners + corner], group->slots[batch * corners + corner]};
}

/* Not memcpy(), which gcc splits into halves that a later load cannot be forwarded from. */
typedef lane stored_lane __attribute__((aligned(4), may_alias));

CS_KERNEL lane load_row(CS_GLOBAL const float *row, int at) {
    return *(CS_GLOBAL const stored_lane *)(row + at);
}

CS_KERNEL void store_row(CS_GLOBAL float *row, int at, lane values) {
    *(CS_GLOBAL stored_lane *)(row + at) = values;
}

/* Vectors whose components lie `apart` floats from each other. */
CS_KERNEL lane3 load_planes(CS_GLOBAL const float *x, int apart) {
    return lane3_make(load_row(x, 0), load_row(x, apart), load_row(x, 2 * apart));
}

CS_KERNEL void store_planes(CS_GLOBAL float *x, int apart, lane3 values) {
    store_row(x, 0, values.x);
    store_row(x, apart, values.y);
    store_row(x, 2 * apart, values.z);
}

CS_KERNEL lane3 load_rows(CS_GLOBAL const float *x, int at) {
    return load_planes(x + at, CS_BATCH);
}

CS_KERNEL void store_rows(CS_GLOBAL float *x, int at, lane3 values) {
    store_planes(x + at, CS_BATCH, values);
}

/* Sums are kept lane by lane and joined at the end, which is the same order at every width. */
CS_KERNEL float row_total(CS_GLOBAL const float *sums) {
    float sum = 0;
    for (int l = 0; l < CS_BATCH; l++) {
        sum += sums[l];
    }
    return sum;
}

/* Records as they lie in memory. Whatever treats x, y and z alike needs no transposition, and can work on
 * these. */
typedef struct {
    lane r[4];
} records;

#define FOR_EACH_REGISTER(r) UNROLLED for (int(r) = 0; (r) < 4; (r)++)

#if CS_LANES == 1

/* Register r is component r. */
#define lane_mask_bits(mask) ((unsigned)(mask))
#define transpose(in) (in)

CS_KERNEL records records_of(float x, float y, float z, float w) {
    return (records){{x, y, z, w}};
}

CS_KERNEL lane spread_w(records in, int r) {
    (void)r;
    return in.r[3];
}

CS_KERNEL records read_run(CS_GLOBAL const cs_record *first, int at) {
    const cs_record record = first[cs_run_position(at)];
    return records_of(record.x, record.y, record.z, record.w);
}

CS_KERNEL void write_run(CS_GLOBAL cs_record *first, int at, records out) {
    first[cs_run_position(at)] = (cs_record){out.r[0], out.r[1], out.r[2], out.r[3]};
}

CS_KERNEL records gather_records(CS_GLOBAL const cs_record *array, CS_GLOBAL const int *slots) {
    return read_run(&array[*slots], 0);
}

CS_KERNEL void scatter_add(CS_GLOBAL cs_record *array, CS_GLOBAL const int *slots, records added) {
    CS_GLOBAL cs_record *node = &array[*slots];
    *node =
        (cs_record){node->x + added.r[0], node->y + added.r[1], node->z + added.r[2], node->w + added.r[3]};
}

#else

typedef float quad __attribute__((vector_size(16)));

CS_KERNEL quad load_quad(const cs_record *record) {
    quad values;
    memcpy(&values, record, sizeof values);
    return values;
}

/* Each shuffle works within every four lanes. */
#if CS_LANES == 16
#define zip_low _mm512_unpacklo_ps
#define zip_high _mm512_unpackhi_ps
#define join_low(a, b) _mm512_shuffle_ps((a), (b), 0x44)
#define join_high(a, b) _mm512_shuffle_ps((a), (b), 0xEE)
#define lane_mask_bits(mask) ((unsigned)(mask))
#define last_of_quads(a) _mm512_permute_ps((a), 0xFF)
#define repeat_quad _mm512_broadcast_f32x4

CS_KERNEL lane gather_quads(const cs_record *array, const int *slots) {
    lane quads = _mm512_castps128_ps512(load_quad(&array[slots[0]]));
    quads = _mm512_insertf32x4(quads, load_quad(&array[slots[4]]), 1);
    quads = _mm512_insertf32x4(quads, load_quad(&array[slots[8]]), 2);
    return _mm512_insertf32x4(quads, load_quad(&array[slots[12]]), 3);
}

#define quad_of(quads, index)                                                                                \
    ((index) == 0   ? _mm512_castps512_ps128(quads)                                                          \
     : (index) == 1 ? _mm512_extractf32x4_ps((quads), 1)                                                     \
     : (index) == 2 ? _mm512_extractf32x4_ps((quads), 2)                                                     \
                    : _mm512_extractf32x4_ps((quads), 3))
#elif CS_LANES == 8
#define zip_low _mm256_unpacklo_ps
#define zip_high _mm256_unpackhi_ps
#define join_low(a, b) _mm256_shuffle_ps((a), (b), 0x44)
#define join_high(a, b) _mm256_shuffle_ps((a), (b), 0xEE)
#define lane_mask_bits(mask) ((unsigned)_mm256_movemask_ps(mask))
#define last_of_quads(a) _mm256_permute_ps((a), 0xFF)
#define repeat_quad(q) _mm256_set_m128((q), (q))
#define gather_quads(array, slots)                                                                           \
    _mm256_set_m128(load_quad(&(array)[(slots)[4]]), load_quad(&(array)[(slots)[0]]))
#define quad_of(quads, index)                                                                                \
    ((index) == 0 ? _mm256_castps256_ps128(quads) : _mm256_extractf128_ps((quads), 1))
#else
#define zip_low(a, b) ((lane){(a)[0], (b)[0], (a)[1], (b)[1]})
#define zip_high(a, b) ((lane){(a)[2], (b)[2], (a)[3], (b)[3]})
#define join_low(a, b) ((lane){(a)[0], (a)[1], (b)[0], (b)[1]})
#define join_high(a, b) ((lane){(a)[2], (a)[3], (b)[2], (b)[3]})
#define gather_quads(array, slots) load_quad(&(array)[(slots)[0]])
#define quad_of(quads, index) (quads)
#define last_of_quads(a) ((lane){(a)[3], (a)[3], (a)[3], (a)[3]})
#define repeat_quad(q) (q)

CS_KERNEL unsigned lane_mask_bits(lane_mask mask) {
    const lane_mask bits = mask & (lane_mask){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}
#endif

/* Quad q of register r is the record of lane 4 q + r. */
CS_KERNEL records transpose(records in) {
    const lane low_01 = zip_low(in.r[0], in.r[1]), high_01 = zip_high(in.r[0], in.r[1]);
    const lane low_23 = zip_low(in.r[2], in.r[3]), high_23 = zip_high(in.r[2], in.r[3]);
    return (records){{join_low(low_01, low_23), join_high(low_01, low_23), join_low(high_01, high_23),
                      join_high(high_01, high_23)}};
}

CS_KERNEL records records_of(float x, float y, float z, float w) {
    const quad one = {x, y, z, w};
    return (records){{repeat_quad(one), repeat_quad(one), repeat_quad(one), repeat_quad(one)}};
}

CS_KERNEL lane spread_w(records in, int r) {
    return last_of_quads(in.r[r]);
}

CS_KERNEL records read_run(const cs_record *first, int at) {
    records in;
    FOR_EACH_REGISTER(r) {
        in.r[r] = load_row((const float *)first + at, CS_BATCH * r);
    }
    return in;
}

CS_KERNEL void write_run(cs_record *first, int at, records out) {
    FOR_EACH_REGISTER(r) {
        store_row((float *)first + at, CS_BATCH * r, out.r[r]);
    }
}

CS_KERNEL records gather_records(const cs_record *array, const int *slots) {
    records in;
    FOR_EACH_REGISTER(r) {
        in.r[r] = gather_quads(array, slots + r);
    }
    return in;
}

/* In the order of the lanes, since two may cite one node. */
CS_KERNEL void scatter_add(cs_record *array, const int *slots, records added) {
    UNROLLED for (int q = 0; q < CS_LANES / 4; q++) {
        FOR_EACH_REGISTER(r) {
            cs_record *node = &array[slots[4 * q + r]];
            const quad sum = load_quad(node) + quad_of(added.r[r], q);
            memcpy(node, &sum, sizeof sum);
        }
    }
}

#endif

#define any_lane(mask) (lane_mask_bits(mask) != 0)

CS_KERNEL lane sum_of_sizes(lane3 v) {
    return lane_abs(v.x) + lane_abs(v.y) + lane_abs(v.z);
}

CS_KERNEL records records_add(records a, records b) {
    FOR_EACH_REGISTER(r) {
        a.r[r] += b.r[r];
    }
    return a;
}

CS_KERNEL records records_sub(records a, records b) {
    FOR_EACH_REGISTER(r) {
        a.r[r] -= b.r[r];
    }
    return a;
}

CS_KERNEL records records_multiply(records a, records b) {
    FOR_EACH_REGISTER(r) {
        a.r[r] *= b.r[r];
    }
    return a;
}

CS_KERNEL lane4 lanes_from(records in) {
    const records out = transpose(in);
    return (lane4){{out.r[0], out.r[1], out.r[2]}, out.r[3]};
}

CS_KERNEL records records_from(lane3 xyz, lane w) {
    const records in = {{xyz.x, xyz.y, xyz.z, w}};
    return transpose(in);
}

CS_KERNEL lane4 load_run(CS_GLOBAL const cs_record *first, int at) {
    return lanes_from(read_run(first, at));
}

CS_KERNEL void store_run(CS_GLOBAL cs_record *first, int at, lane3 xyz, lane w) {
    write_run(first, at, records_from(xyz, w));
}

CS_KERNEL records read_nodes(CS_GLOBAL const cs_record *array, node_refs refs, int at) {
    return refs.run >= 0 ? read_run(&array[refs.run], at) : gather_records(array, refs.slots + at);
}

CS_KERNEL lane4 load_nodes(CS_GLOBAL const cs_record *array, node_refs refs, int at) {
    return lanes_from(read_nodes(array, refs, at));
}

CS_KERNEL void add_records(CS_GLOBAL cs_record *array, node_refs refs, int at, records added) {
    if (refs.run >= 0) {
        write_run(&array[refs.run], at, records_add(read_run(&array[refs.run], at), added));
    } else {
        scatter_add(array, refs.slots + at, added);
    }
}

/* The step gains what a projection changed. Taking it afresh from two offsets would lose gravity to rounding.
 */
CS_KERNEL records step_after_move(records step, records before, records after) {
    return records_add(step, records_sub(after, before));
}

CS_KERNEL void add_to_nodes(CS_GLOBAL cs_record *array, node_refs refs, int at, lane3 added) {
    add_records(array, refs, at, records_from(added, lane_of(0.0f)));
}

/* To one of the tallies of a block's nodes, if there are any. */
CS_KERNEL void add_to_tally(const cs_solver *solver, int tally, int slot, int at, lane3 added) {
    if (solver->tallies.nodes) {
        CS_GLOBAL cs_record *sums = cs_node_tally(solver->tallies, tally) + slot;
        write_run(sums, at, records_add(read_run(sums, at), records_from(added, lane_of(0.0f))));
    }
}

#endif
