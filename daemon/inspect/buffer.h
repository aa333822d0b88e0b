// Appending to a byte_buffer, in programs that stop when memory runs out.
#pragma once

#include "protocol/codec.h"

void buffer_append(byte_buffer *buffer, const void *data, size_t size);

// Adds no NUL.
PRINTF_LIKE(2, 3) void buffer_print(byte_buffer *buffer, const char *format, ...);
