/* The type that every law of motion is written on: CS_LANES floats side by side.
 *
 * The kernels in this folder are both GCC vector C and OpenCL C 1.2. They take and return values, use a
 * mask only through lane_select() and lane_where(), and build everything from + - * / and sqrt, which IEEE
 * 754 rounds the same way everywhere. This is the only file here that knows about instruction sets. */
#ifndef CS_KERNELS_LANE_H
#define CS_KERNELS_LANE_H

#ifndef CS_LANES
#define CS_LANES 1
#endif

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define CS_GLOBAL __global /* memory that the work-items share */
typedef long int64_t;
#define CS_KERNEL static inline
#else
#include <math.h>
#include <stdint.h>
#define CS_GLOBAL
#define CS_KERNEL static inline __attribute__((always_inline))
#endif

#if CS_LANES == 1

typedef float lane;
typedef int lane_mask;

CS_KERNEL lane lane_of(float value) {
    return value;
}

CS_KERNEL lane_mask lane_less(lane a, lane b) {
    return a < b;
}

CS_KERNEL lane lane_select(lane_mask mask, lane if_true, lane if_false) {
    return mask ? if_true : if_false;
}

#ifdef __OPENCL_C_VERSION__
#define lane_sqrt sqrt
#define lane_abs fabs
#define lane_with_sign copysign
#else
#define lane_sqrt sqrtf
#define lane_abs fabsf
#define lane_with_sign copysignf
#endif

#else

typedef float lane __attribute__((vector_size(4 * CS_LANES)));
typedef int32_t lane_bits __attribute__((vector_size(4 * CS_LANES)));

CS_KERNEL lane lane_of(float value) {
    return value - (lane){0};
}

CS_KERNEL lane lane_abs(lane a) {
    return (lane)((lane_bits)a & INT32_MAX);
}

/* For a size whose own sign is +. */
CS_KERNEL lane lane_with_sign(lane size, lane sign) {
    return (lane)((lane_bits)size | ((lane_bits)sign & INT32_MIN));
}

#if CS_LANES == 16
#include <immintrin.h>
typedef __mmask16 lane_mask;
#define lane_less(a, b) _mm512_cmp_ps_mask((a), (b), _CMP_LT_OQ)
#define lane_select(mask, if_true, if_false) _mm512_mask_blend_ps((mask), (if_false), (if_true))
#define lane_sqrt _mm512_sqrt_ps
#define lane_min _mm512_min_ps
#define lane_max _mm512_max_ps
#elif CS_LANES == 8
#include <immintrin.h>
typedef lane lane_mask;
#define lane_less(a, b) _mm256_cmp_ps((a), (b), _CMP_LT_OQ)
#define lane_select(mask, if_true, if_false) _mm256_blendv_ps((if_false), (if_true), (mask))
#define lane_where _mm256_and_ps
#define lane_sqrt _mm256_sqrt_ps
#define lane_min _mm256_min_ps
#define lane_max _mm256_max_ps
#else
typedef lane_bits lane_mask;

CS_KERNEL lane_mask lane_less(lane a, lane b) {
    return a < b;
}

CS_KERNEL lane lane_select(lane_mask mask, lane if_true, lane if_false) {
    return (lane)((mask & (lane_bits)if_true) | (~mask & (lane_bits)if_false));
}

#if defined(__SSE2__)
#include <emmintrin.h>
#define lane_sqrt _mm_sqrt_ps
#define lane_min _mm_min_ps
#define lane_max _mm_max_ps
#elif defined(__aarch64__)
#include <arm_neon.h>
#define lane_sqrt vsqrtq_f32
#else
CS_KERNEL lane lane_sqrt(lane a) {
    return (lane){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
#endif
#endif
#endif

/* Compare and select. x86's instructions are exactly that; Arm's and OpenCL's differ from it at zeros and
 * NaN. */
#ifndef lane_min
CS_KERNEL lane lane_min(lane a, lane b) {
    return lane_select(lane_less(a, b), a, b);
}

CS_KERNEL lane lane_max(lane a, lane b) {
    return lane_select(lane_less(b, a), a, b);
}
#endif

/* The value, or 0 outside the mask. With AVX2 that costs a third of a selection. */
#ifndef lane_where
CS_KERNEL lane lane_where(lane_mask mask, lane value) {
    return lane_select(mask, value, lane_of(0.0f));
}
#endif

CS_KERNEL lane lane_at_least(lane a, float low) {
    return lane_max(lane_of(low), a);
}

CS_KERNEL lane lane_at_most(lane a, float high) {
    return lane_min(lane_of(high), a);
}

CS_KERNEL lane_mask lane_positive(lane a) {
    return lane_less(lane_of(0.0f), a);
}

#endif
