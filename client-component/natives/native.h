// How to define a native, read its arguments and write its outputs. The includes in client-pawn/ say
// what each native does.
#pragma once

#include "client-component/follow/sending.h"
#include "client-component/link/link.h"
#include "client-component/mirror/writes.h"
#include "client-component/omp/server.h"
#include "common/rotation.h"

// Heads the function of a native, whose parameter is `call`, and offers it to scripts as the library loads.
// See struct server_native. What it changes for players is sent once it has returned.
#define NATIVE(name, min_args, failure)                                                      \
    static cell run_##name(const struct server_call *call);                                  \
    static cell enter_##name(const struct server_call *call) {                               \
        cell result = run_##name(call);                                                      \
        sending_flush();                                                                     \
        return result;                                                                       \
    }                                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                              \
        static const struct server_native native = {#name, enter_##name, min_args, failure}; \
        server_add_natives(&native, 1);                                                      \
    }                                                                                        \
    static cell run_##name(__attribute__((unused)) const struct server_call *call)

// The same for one expression, so that a family of natives reads as a table.
#define NATIVE_ROW(name, min_args, failure, result) \
    NATIVE(name, min_args, failure) {               \
        return result;                              \
    }                                               \
    struct server_native

// Arguments count from 0. Read one past `min_args` only with an `_or` form, since a script built with an
// older include does not pass it.

static inline cell arg_int(const struct server_call *call, int index) {
    return call->args[index];
}

static inline cell arg_int_or(const struct server_call *call, int index, cell fallback) {
    return index < call->count ? call->args[index] : fallback;
}

// May be NaN or infinite.
static inline double arg_float(const struct server_call *call, int index) {
    return cell_to_float(call->args[index]);
}

static inline double arg_float_or(const struct server_call *call, int index, double fallback) {
    return index < call->count ? arg_float(call, index) : fallback;
}

// Three floats in a row.
static inline vec3 arg_vec3(const struct server_call *call, int index) {
    return v3(arg_float(call, index), arg_float(call, index + 1), arg_float(call, index + 2));
}

static inline vec3 arg_vec3_or(const struct server_call *call, int index, vec3 fallback) {
    return index + 2 < call->count ? arg_vec3(call, index) : fallback;
}

// The body with that id, or NULL.
static inline struct mirror_body *arg_body(const struct server_call *call, int index) {
    return mirror_by_id(call->args[index]);
}

// An array of `count` cells. NULL if `count` is not positive or runs past the script's memory.
static inline cell *arg_array(const struct server_call *call, int index, cell count) {
    return server_script_array(call->script, call->args[index], count);
}

// The first argument's body, for a native that writes to it; or NULL.
static inline struct mirror_body *body_to_write(const struct server_call *call) {
    link_make_room();
    return arg_body(call, 0);
}

enum { SIGHT_FLAGS = COLLIDE_MAP | COLLIDE_STATIC };

// `worldid`, `flags` and `interiorid` in a row.
static inline struct query_filter arg_filter(const struct server_call *call, int index, uint32_t flags) {
    return (struct query_filter){.world = arg_int_or(call, index, -1),
                                 .flags = (uint32_t)arg_int_or(call, index + 1, (cell)flags),
                                 .interior = arg_int_or(call, index + 2, -1)};
}

// For a question whose arguments allow no answer but "nothing".
static inline cell answer_nothing(void) {
    link_set_query_failed(false);
    return 0;
}

enum { OUTPUTS_LIMIT = 16 }; // Of one native.

// Writes through `count` references in a row. False, with nothing written, if one is missing or is not the
// script's. With no `values`, it only checks them.
static inline bool put_cells(const struct server_call *call, int index, const cell *values, int count) {
    cell *refs[OUTPUTS_LIMIT];
    for (int i = 0; i < count; i++)
        if (index + i >= call->count || !(refs[i] = server_script_ref(call->script, call->args[index + i])))
            return false;
    for (int i = 0; values && i < count; i++)
        *refs[i] = values[i];
    return true;
}

// The same for a list of cells. Floats go in through cell_from_float() or VECTOR_CELLS().
#define PUT(call, index, ...) \
    put_cells(call, index, (cell[]){__VA_ARGS__}, sizeof((cell[]){__VA_ARGS__}) / sizeof(cell))

static inline bool put_float(const struct server_call *call, int index, double value) {
    return PUT(call, index, cell_from_float(value));
}

static inline bool put_vec3(const struct server_call *call, int index, vec3 value) {
    return PUT(call, index, VECTOR_CELLS(value));
}
