// Four floats at a time: SSE2 on x86, and the compiler's generic vectors elsewhere.
#pragma once

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

ALWAYS_INLINE float4 f4_splat(float value) {
    return (float4){value, value, value, value};
}

ALWAYS_INLINE float4 f4_load(const void *address) {
    float4 result;
    memcpy(&result, address, sizeof result);
    return result;
}

// Each lane of `mask` is all ones or all zeros.
ALWAYS_INLINE float4 f4_select(int4 mask, float4 yes, float4 no) {
    return (float4)((mask & (int4)yes) | (~mask & (int4)no));
}

ALWAYS_INLINE float4 f4_abs(float4 a) {
    return (float4)((int4)a & INT32_MAX);
}

// A whole number below 2^23, put into the low bits of this float, is added to it with no conversion.
#define GRID_BIAS 0x1p23f

#ifdef __SSE2__

ALWAYS_INLINE float4 f4_min(float4 a, float4 b) {
    return _mm_min_ps(a, b);
}
ALWAYS_INLINE float4 f4_max(float4 a, float4 b) {
    return _mm_max_ps(a, b);
}

// One bit for each lane that is set.
ALWAYS_INLINE unsigned mask_bits(int4 mask) {
    return (unsigned)_mm_movemask_ps((float4)mask);
}

// Four 16-bit numbers, each plus GRID_BIAS.
ALWAYS_INLINE float4 f4_from_grid(const void *four) {
    return (float4)_mm_unpacklo_epi16(_mm_loadl_epi64(four), _mm_set1_epi16(0x4b00));
}

#else

ALWAYS_INLINE float4 f4_min(float4 a, float4 b) {
    return f4_select(a < b, a, b);
}
ALWAYS_INLINE float4 f4_max(float4 a, float4 b) {
    return f4_select(a > b, a, b);
}
ALWAYS_INLINE unsigned mask_bits(int4 mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
ALWAYS_INLINE float4 f4_from_grid(const void *four) {
    const uint16_t *grid = four;
    return (float4){grid[0], grid[1], grid[2], grid[3]} + GRID_BIAS;
}

#endif

// Turns four points (x, y, z, anything) into their four x, four y and four z.
ALWAYS_INLINE void f4_transpose(float4 a, float4 b, float4 c, float4 d, float4 axes[3]) {
    float4 ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    float4 cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    float4 ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    float4 cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    axes[0] = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    axes[1] = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    axes[2] = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
}
