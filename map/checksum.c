#include "common/random.h"
#include "common/simd.h"
#include "map/format.h"

typedef uint64_t word2 __attribute__((vector_size(16)));

// The low half of each word times its high half.
static inline word2 multiply_halves(word2 words) {
#ifdef __SSE2__
    return (word2)_mm_mul_epu32((__m128i)words, (__m128i)(words >> 32));
#else
    return (words & UINT32_MAX) * (words >> 32);
#endif
}

// Each word is keyed by its place, so that moving data changes the sum. The word itself is added to the
// neighbouring lane, where a product of zero cannot hide it.
static inline void add_line(word2 sums[4], word2 key, const char *line) {
    for (int i = 0; i < 4; i++) {
        word2 words;
        memcpy(&words, line + i * sizeof words, sizeof words);
        sums[i] += multiply_halves(words ^ key) + __builtin_shufflevector(words, words, 1, 0);
    }
}

uint64_t map_checksum(const void *data, size_t size) {
    const word2 stride = {0x9e3779b97f4a7c15u, 0xc2b2ae3d27d4eb4fu};
    word2 sums[4] = {{0}}, key = stride;
    size_t at = 0;
    for (; size - at >= LINE; at += LINE, key += stride)
        add_line(sums, key, (const char *)data + at);
    char last[LINE] = {0};
    if (at < size)
        memcpy(last, (const char *)data + at, size - at);
    add_line(sums, key, last);

    uint64_t result = size;
    for (int i = 0; i < 4; i++)
        result = mix_bits(mix_bits(result + sums[i][0]) + sums[i][1]);
    return result ? result : 1;
}
