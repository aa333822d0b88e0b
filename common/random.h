// Seeded random numbers (SplitMix64): the same on every machine, and no good for secrets.
#pragma once

#include <stdint.h>

struct random {
    uint64_t state; // Start it at any seed.
};

// Every bit of the result depends on every bit of `x`.
static inline uint64_t mix_bits(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

static inline uint64_t random_next(struct random *random) {
    return mix_bits(random->state += 0x9e3779b97f4a7c15u);
}

// From 0 to count - 1.
static inline uint32_t random_below(struct random *random, uint32_t count) {
    return (uint32_t)(((random_next(random) >> 32) * count) >> 32);
}

static inline double random_between(struct random *random, double low, double high) {
    return low + (high - low) * ((double)(random_next(random) >> 11) * 0x1p-53);
}
