// Growable bytes. The functions stop the program when memory runs out, so they are not for the component.
#pragma once

#include "common/array.h"
#include "common/error.h"

#include <stdint.h>

// All zeros is empty; free it with array_free.
typedef ARRAY(uint8_t) byte_buffer;

void buffer_append(byte_buffer *buffer, const void *data, size_t size);

// Adds no NUL.
PRINTF_LIKE(2, 3) void buffer_print(byte_buffer *buffer, const char *format, ...);
