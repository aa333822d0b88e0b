// The arguments of a native, by index from 0. The binding has already checked the native's `min_args`. Read
// a later one only with an `_or` form, since a script built with an older include does not pass it.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"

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

// Finds `count` references in a row. False if one is missing or is not the script's, so that a native can
// check all its outputs before it writes any.
static inline bool arg_refs(const struct server_call *call, int index, int count, cell **refs) {
    for (int i = 0; i < count; i++) {
        refs[i] = index + i < call->count ? server_script_ref(call->script, call->args[index + i]) : NULL;
        if (!refs[i])
            return false;
    }
    return true;
}

static inline cell float_result(double value) {
    return cell_from_float((float)value);
}

// Each writes through references, and gives false with nothing written for a bad one.

static inline bool put_int(const struct server_call *call, int index, cell value) {
    cell *ref;
    if (!arg_refs(call, index, 1, &ref))
        return false;
    *ref = value;
    return true;
}

static inline bool put_float(const struct server_call *call, int index, double value) {
    return put_int(call, index, float_result(value));
}

static inline bool put_vec3(const struct server_call *call, int index, vec3 value) {
    cell *refs[3];
    if (!arg_refs(call, index, 3, refs))
        return false;
    for (int axis = 0; axis < 3; axis++)
        *refs[axis] = float_result(v3_get(value, axis));
    return true;
}
