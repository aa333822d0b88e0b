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
