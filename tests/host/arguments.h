// Behind CALL in host.h: turns C values into the arguments of a native.
#pragma once

#include "common/vec.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct host_script;

struct host_argument {
    enum {
        HOST_END,
        HOST_CELL,
        HOST_VECTOR,
        HOST_DOUBLES,
        HOST_CELLS,
        HOST_STRING,
        HOST_TEXT,
    } kind;
    int count;
    union {
        int32_t bits;
        vec3 vector;
        void *pointer;
        const char *string;
    };
};

static inline float host_float(int32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline int32_t host_cell(float number) {
    int32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline struct host_argument host_cells(void *items, int count) {
    return (struct host_argument){HOST_CELLS, count, .pointer = items};
}

static inline struct host_argument host_text(char *buffer, int size) {
    return (struct host_argument){HOST_TEXT, size, .pointer = buffer};
}

static inline struct host_argument host_pass_integer(int64_t value) {
    return (struct host_argument){HOST_CELL, .bits = (int32_t)value};
}

static inline struct host_argument host_pass_number(double value) {
    return (struct host_argument){HOST_CELL, .bits = host_cell((float)value)};
}

static inline struct host_argument host_pass_vector(vec3 value) {
    return (struct host_argument){HOST_VECTOR, .vector = value};
}

static inline struct host_argument host_pass_cell_reference(void *value) {
    return host_cells(value, 1);
}

static inline struct host_argument host_pass_double_reference(double *value) {
    return (struct host_argument){HOST_DOUBLES, 1, .pointer = value};
}

static inline struct host_argument host_pass_vector_reference(vec3 *value) {
    return (struct host_argument){HOST_DOUBLES, 3, .pointer = value};
}

static inline struct host_argument host_pass_string(const char *value) {
    return (struct host_argument){HOST_STRING, .string = value};
}

static inline struct host_argument host_pass_argument(struct host_argument value) {
    return value;
}

// `arguments` ends with one of kind HOST_END.
int32_t host_call(struct host_script *script, const char *name, const struct host_argument *arguments);

// clang-format off
#define HOST_PASS(value) _Generic((value), \
    double: host_pass_number, \
    float: host_pass_number, \
    vec3: host_pass_vector, \
    int *: host_pass_cell_reference, \
    unsigned *: host_pass_cell_reference, \
    float *: host_pass_cell_reference, \
    double *: host_pass_double_reference, \
    vec3 *: host_pass_vector_reference, \
    char *: host_pass_string, \
    const char *: host_pass_string, \
    struct host_argument: host_pass_argument, \
    default: host_pass_integer)(value)

#define HOST_PASS_0(...)
#define HOST_PASS_1(first) HOST_PASS(first),
#define HOST_PASS_2(first, ...) HOST_PASS(first), HOST_PASS_1(__VA_ARGS__)
#define HOST_PASS_3(first, ...) HOST_PASS(first), HOST_PASS_2(__VA_ARGS__)
#define HOST_PASS_4(first, ...) HOST_PASS(first), HOST_PASS_3(__VA_ARGS__)
#define HOST_PASS_5(first, ...) HOST_PASS(first), HOST_PASS_4(__VA_ARGS__)
#define HOST_PASS_6(first, ...) HOST_PASS(first), HOST_PASS_5(__VA_ARGS__)
#define HOST_PASS_7(first, ...) HOST_PASS(first), HOST_PASS_6(__VA_ARGS__)
#define HOST_PASS_8(first, ...) HOST_PASS(first), HOST_PASS_7(__VA_ARGS__)
#define HOST_PASS_9(first, ...) HOST_PASS(first), HOST_PASS_8(__VA_ARGS__)
#define HOST_PASS_10(first, ...) HOST_PASS(first), HOST_PASS_9(__VA_ARGS__)
#define HOST_PASS_11(first, ...) HOST_PASS(first), HOST_PASS_10(__VA_ARGS__)
#define HOST_PASS_12(first, ...) HOST_PASS(first), HOST_PASS_11(__VA_ARGS__)
#define HOST_PASS_13(first, ...) HOST_PASS(first), HOST_PASS_12(__VA_ARGS__)
#define HOST_PASS_14(first, ...) HOST_PASS(first), HOST_PASS_13(__VA_ARGS__)
#define HOST_PASS_15(first, ...) HOST_PASS(first), HOST_PASS_14(__VA_ARGS__)
#define HOST_PASS_16(first, ...) HOST_PASS(first), HOST_PASS_15(__VA_ARGS__)
#define HOST_PASS_17(first, ...) HOST_PASS(first), HOST_PASS_16(__VA_ARGS__)
#define HOST_PASS_18(first, ...) HOST_PASS(first), HOST_PASS_17(__VA_ARGS__)
#define HOST_PASS_19(first, ...) HOST_PASS(first), HOST_PASS_18(__VA_ARGS__)
#define HOST_PASS_20(first, ...) HOST_PASS(first), HOST_PASS_19(__VA_ARGS__)
#define HOST_PASS_21(first, ...) HOST_PASS(first), HOST_PASS_20(__VA_ARGS__)
#define HOST_PASS_22(first, ...) HOST_PASS(first), HOST_PASS_21(__VA_ARGS__)
#define HOST_PASS_23(first, ...) HOST_PASS(first), HOST_PASS_22(__VA_ARGS__)
#define HOST_PASS_24(first, ...) HOST_PASS(first), HOST_PASS_23(__VA_ARGS__)
#define HOST_PICK(name, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, count, ...) \
    HOST_PASS_##count
#define HOST_COUNTED(...) \
    HOST_PICK(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )
#define HOST_CALL(script, name, ...) host_call(script, name, \
    (const struct host_argument[]){HOST_COUNTED(name, ##__VA_ARGS__)(__VA_ARGS__) {HOST_END}})
// clang-format on
