// Seeded geometry for tests and benchmarks.
#pragma once

#include "common/random.h"
#include "common/vec.h"

// Draws x, then y, then z: the order of a call's arguments would differ between compilers.
static inline vec3 random_vector(struct random *random, double low, double high) {
    double x = random_between(random, low, high), y = random_between(random, low, high);
    return v3(x, y, random_between(random, low, high));
}
