// Small helpers that the tests share, for looking at what a rig sent.
#pragma once

#include "tests/follow/gauge.h"
#include "tests/support/check.h"

// A test whose body runs once for each `number` below `count`, each time in a process of its own.
#define TEST_CASES(name, count)                            \
    static void case_of_##name(int number);                \
    static void run_##name(void *number) {                 \
        check_context("case %d", *(int *)number);          \
        case_of_##name(*(int *)number);                    \
    }                                                      \
    TEST(name) {                                           \
        for (int number = 0; number < (count); number++)   \
            rig_apart(run_##name, &number, sizeof number); \
    }                                                      \
    static void case_of_##name(int number)

// Forgets the moves that were planned so far, and gives the number of RPCs so far, for the next two.
size_t watch_mark(void);
int count_since(size_t mark, enum host_rpc_kind kind);

// The `number`th of that kind since the mark, from 0; or, if negative, from the end. Fails the test without
// it.
const struct host_rpc *rpc_since(size_t mark, enum host_rpc_kind kind, int number);

double rpc_duration(const struct host_rpc *move);

// What a player with no latency sees now. Fails the test if there is no such object.
struct drawn seen_now(bool dynamic, int object);

// Checks that the object is within a millimetre and a tenth of a degree of the body, on the screen and on the
// server, and that the server has finished moving it.
void check_rests_on(bool dynamic, int object, int id);

// Checks every bound that holds with no latency and room in the budget.
void check_quality(const struct reading *reading, double sync_error);

// A body that nothing but a blow will speed up or slow down.
struct body weightless(struct body body);
