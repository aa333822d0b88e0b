// Answers the requests of protocol/records/queries.def from a space's state.
#pragma once

#include "daemon/query/cast.h"
#include "daemon/space/state.h"

// The most that one request may do; see `struct work`.
enum { QUERY_WORK_LIMIT = 1 << 18 };

// What a hurried query may do, which takes a millisecond or two.
enum { HURRIED_WORK_LIMIT = 10000, HURRIED_REFIT_LIMIT = 2048 };

// What the requests about the history need besides the state.
struct past_setting {
    double now, asked; // By system_now(). `ago` counts from the second.
    size_t bytes_limit;
};

// What a query needs while it runs, and its answer. The memory is kept for the next. All zeros is empty.
struct query_run {
    bool hurried; // Set by the caller. A query that would take long fails, with `gave_up` set.
    bool gave_up;
    // The shape of an overlap or a flight. Only the loop thread may look one up, so a worker is given it,
    // with `has_probe`.
    struct shape probe;
    bool has_probe;
    struct past_setting past; // Set by the caller.

    struct state *state;
    struct query_world world;
    struct work work;
    union {
        struct nothing nothing;
        struct model_info model;
        struct custom_model custom;
        struct hit hit;
        struct identified_hit identified;
        struct past_hit past_hit;
        struct hit_list hit_list;
        struct hit_rows hit_rows;
        struct party_list party_list;
        struct measure measure;
        struct material_info material;
        struct tally tally;
    };
    struct ray_hits ray;
    ARRAY(struct hit_row) rows;
    party_array parties;
    struct error error;
};

bool query_is_method(enum method method);

// `params` is the request's decoded record, with finite numbers. Returns its result record, or NULL with
// `failure` filled in; either is good until `run` is used again.
const void *query_answer(struct query_run *run, struct state *state, enum method method, const void *params,
                         struct failure *failure);
void query_run_free(struct query_run *run);
