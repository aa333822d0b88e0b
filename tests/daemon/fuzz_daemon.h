// Plays one input to a fresh daemon on libuv's default loop. To fuzz for ten minutes:
//
//     ./dev build fuzz tests/daemon/fuzz_daemon
//     build/fuzz/tests/daemon/fuzz_daemon -max_total_time=600 -malloc_limit_mb=256 -len_control=0
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
