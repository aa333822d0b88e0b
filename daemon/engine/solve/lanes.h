// Arithmetic on several floats at once: eight with KERNEL_AVX2, else four on any processor. Only exactly
// rounded operations are used, so both widths give the same numbers.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef KERNEL_AVX2
#define LANES 8
#else
#define LANES 4
#endif

// Under a sanitizer, inlining all of it takes minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LANES_INLINE static inline
#else
#define LANES_INLINE static inline __attribute__((always_inline))
#endif

typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_mask __attribute__((vector_size(4 * LANES)));

typedef struct {
    lanes x, y, z;
} lanes3;

LANES_INLINE lanes splat(float value) {
    return value - (lanes){0};
}

LANES_INLINE lanes blend(lane_mask mask, lanes yes, lanes no) {
    return (lanes)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}

LANES_INLINE lanes masked(lane_mask mask, lanes value) {
    return (lanes)(mask & (lane_mask)value);
}

LANES_INLINE lanes vabs(lanes value) {
    return (lanes)((lane_mask)value & INT32_MAX);
}

#if defined(KERNEL_AVX2)
#define vmin(a, b) _mm256_min_ps(a, b)
#define vmax(a, b) _mm256_max_ps(a, b)
#define vsqrt(a) _mm256_sqrt_ps(a)
#define any(mask) (_mm256_movemask_ps((lanes)(mask)) != 0)
#elif defined(__SSE2__)
#define vmin(a, b) _mm_min_ps(a, b)
#define vmax(a, b) _mm_max_ps(a, b)
#define vsqrt(a) _mm_sqrt_ps(a)
#define any(mask) (_mm_movemask_ps((lanes)(mask)) != 0)
#else
LANES_INLINE lanes vmin(lanes a, lanes b) {
    return blend(a < b, a, b);
}
LANES_INLINE lanes vmax(lanes a, lanes b) {
    return blend(a > b, a, b);
}
LANES_INLINE lanes vsqrt(lanes a) {
    return (lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
LANES_INLINE int any(lane_mask mask) {
    return mask[0] | mask[1] | mask[2] | mask[3];
}
#endif

LANES_INLINE lanes3 add3(lanes3 a, lanes3 b) {
    return (lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}
LANES_INLINE lanes3 sub3(lanes3 a, lanes3 b) {
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}
LANES_INLINE lanes3 scale3(lanes3 a, lanes s) {
    return (lanes3){a.x * s, a.y * s, a.z * s};
}
LANES_INLINE lanes dot3(lanes3 a, lanes3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
LANES_INLINE lanes3 cross3(lanes3 a, lanes3 b) {
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Transposes each square of four by four.
LANES_INLINE void transpose(lanes *a, lanes *b, lanes *c, lanes *d) {
#if defined(KERNEL_AVX2)
    lanes p = _mm256_unpacklo_ps(*a, *b), q = _mm256_unpackhi_ps(*a, *b);
    lanes r = _mm256_unpacklo_ps(*c, *d), s = _mm256_unpackhi_ps(*c, *d);
    *a = _mm256_shuffle_ps(p, r, 0x44);
    *b = _mm256_shuffle_ps(p, r, 0xee);
    *c = _mm256_shuffle_ps(q, s, 0x44);
    *d = _mm256_shuffle_ps(q, s, 0xee);
#else
    lanes p = __builtin_shufflevector(*a, *b, 0, 4, 1, 5), q = __builtin_shufflevector(*a, *b, 2, 6, 3, 7);
    lanes r = __builtin_shufflevector(*c, *d, 0, 4, 1, 5), s = __builtin_shufflevector(*c, *d, 2, 6, 3, 7);
    *a = __builtin_shufflevector(p, r, 0, 1, 4, 5);
    *b = __builtin_shufflevector(p, r, 2, 3, 6, 7);
    *c = __builtin_shufflevector(q, s, 0, 1, 4, 5);
    *d = __builtin_shufflevector(q, s, 2, 3, 6, 7);
#endif
}

// Eight floats of each lane's own struct.
typedef struct {
    lanes at[8];
} block;

LANES_INLINE lanes3 three(const block *from, int first) {
    return (lanes3){from->at[first], from->at[first + 1], from->at[first + 2]};
}

LANES_INLINE lanes load_row(char *const places[LANES], int lane, size_t offset) {
#ifdef KERNEL_AVX2
    return _mm256_loadu2_m128((const float *)(places[lane + 4] + offset),
                              (const float *)(places[lane] + offset));
#else
    lanes row;
    memcpy(&row, places[lane] + offset, sizeof row);
    return row;
#endif
}

LANES_INLINE void store_row(char *const places[LANES], int lane, size_t offset, lanes row) {
#ifdef KERNEL_AVX2
    _mm256_storeu2_m128((float *)(places[lane + 4] + offset), (float *)(places[lane] + offset), row);
#else
    memcpy(places[lane] + offset, &row, sizeof row);
#endif
}

LANES_INLINE block gather(char *const places[LANES], size_t offset) {
    block out = {{load_row(places, 0, offset), load_row(places, 1, offset), load_row(places, 2, offset),
                  load_row(places, 3, offset), load_row(places, 0, offset + 16),
                  load_row(places, 1, offset + 16), load_row(places, 2, offset + 16),
                  load_row(places, 3, offset + 16)}};
    transpose(&out.at[0], &out.at[1], &out.at[2], &out.at[3]);
    transpose(&out.at[4], &out.at[5], &out.at[6], &out.at[7]);
    return out;
}

LANES_INLINE void scatter(char *const places[LANES], size_t offset, block in) {
    transpose(&in.at[0], &in.at[1], &in.at[2], &in.at[3]);
    transpose(&in.at[4], &in.at[5], &in.at[6], &in.at[7]);
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        store_row(places, lane, offset, in.at[lane]);
        store_row(places, lane, offset + 16, in.at[lane + 4]);
    }
}
