// The fuzz target: the whole component, in a fresh life for each input, reads that input as all that a daemon
// sends. Its socket, clock and random source are replaced, so that the same input does the same.
#pragma once

#include "protocol/codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A conversation that reaches every list of a frame, to start from.
byte_buffer fuzz_sample(void);

// How many callbacks the last input caused.
size_t fuzz_callback_count(void);
