#include "tests/support/bench.h"

int main(void) {
    bench_skip("Rays and ground heights, in batches", "Jolt is not installed");
    return 0;
}
