// A quick, seeded run of the fuzz target. With A3D_FUZZ_SAMPLE set, it also saves the sample there, as a
// corpus for libFuzzer to start from.
#include "common/random.h"
#include "tests/component/fuzz_component.h"
#include "tests/support/check.h"

TEST(damaged_conversations_harm_nothing) {
    byte_buffer sample = fuzz_sample();
    const char *path = getenv("A3D_FUZZ_SAMPLE");
    if (path) {
        FILE *file = fopen(path, "wb");
        CHECK(file && fwrite(sample.items, 1, sample.count, file) == sample.count && fclose(file) == 0);
    }
    LLVMFuzzerTestOneInput(sample.items, sample.count);
    size_t callbacks = fuzz_callback_count();
    CHECK_THAT(callbacks >= 6, "the sample causes only %zu callbacks", callbacks);

    struct random random = {1};
    for (int run = 0; run < 200; run++) {
        byte_buffer damaged = fuzz_sample();
        for (int i = 0; i <= run % 3; i++)
            damaged.items[random_below(&random, (uint32_t)damaged.count)] ^= 1 << random_below(&random, 8);
        LLVMFuzzerTestOneInput(damaged.items, damaged.count);
        array_free(&damaged);
    }
    LLVMFuzzerTestOneInput(sample.items, sample.count);
    CHECK_INT(fuzz_callback_count(), callbacks);
    array_free(&sample);
}
