// The C tests. Each TEST in a program runs in a process of its own, and the results come out as TAP.
// An argument runs only the tests whose name holds it; with A3D_NO_FORK set they share the process,
// which suits a debugger.
#pragma once

#include "common/error.h"
#include "common/vec.h"

#include <stdint.h>

#define TEST(name)                                                   \
    static void test_##name(void);                                   \
    __attribute__((constructor)) static void register_##name(void) { \
        check_register(#name, test_##name);                          \
    }                                                                \
    static void test_##name(void)

// A failed check ends its test.
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)
#define CHECK_THAT(condition, ...) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_INT(actual, expected) \
    check_int(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_NEAR(actual, expected, tolerance) \
    check_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_VEC(actual, expected, tolerance) \
    check_vec(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, #actual, actual, expected, true)
#define CHECK_CONTAINS(actual, part) check_text(__FILE__, __LINE__, #actual, actual, part, false)

// Names the case that a loop is on. A failure prints the latest.
PRINTF_LIKE(1, 2) void check_context(const char *format, ...);

__attribute__((noreturn)) void check_skip(const char *reason);

// The path of a file under ../shared/data, valid until the next call. Skips the test if that folder is
// absent.
const char *check_shared_data(const char *name);

// Behind the macros.
void check_register(const char *name, void (*run)(void));
__attribute__((noreturn))
PRINTF_LIKE(3, 4) void check_fail(const char *file, int line, const char *format, ...);
void check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected);
void check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance);
void check_vec(const char *file, int line, const char *what, vec3 actual, vec3 expected, double tolerance);
void check_text(const char *file, int line, const char *what, const char *actual, const char *expected,
                bool whole);
