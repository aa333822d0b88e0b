// ./dev build fuzz tests/map/fuzz_col && build/fuzz/tests/map/fuzz_col -max_total_time=180 CORPUS_FOLDER
#include "tests/map/fuzz_targets.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET "col"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one(FUZZ_TARGET, data, size);
    return 0;
}
