// What the tests' helpers need of tests/support/check.h, for programs that have a main() of their own.
#include "tests/support/check.h"

#include <stdarg.h>
#include <stdlib.h>

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected) {
    if (actual != expected)
        check_fail(file, line, "%s is %lld, not %lld", what, (long long)actual, (long long)expected);
}
