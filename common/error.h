// Why a call failed, in words for the user.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

// One line, lower case, with no full stop. Longer text is cut.
struct error {
    char text[1024];
};

// Sets the text. The arguments may include the old text, to put a context before it.
PRINTF_LIKE(2, 3) void error_set(struct error *error, const char *format, ...);

// Sets the text and gives false, for `return fail(error, ...)`.
#define fail(...) (error_set(__VA_ARGS__), false)
