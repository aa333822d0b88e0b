// The rows that `./dev bench --json` prints.
#include "tests/support/bench.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

static bool row_holds(double value, enum bench_goal kind, const char *expected) {
    char text[256] = "";
    FILE *real = stdout;
    stdout = fmemopen(text, sizeof text, "w");
    bench_row("row", value, "x", kind, 2, "%s", "");
    fclose(stdout);
    stdout = real;
    return strstr(text, expected) != NULL;
}

TEST(only_a_row_with_a_goal_can_miss_it) {
    CHECK(row_holds(3, BENCH_NO_GOAL, "\"goal\": null, \"met\": null"));
    CHECK(row_holds(3, BENCH_AT_MOST, "\"met\": false") && row_holds(2, BENCH_AT_MOST, "\"met\": true"));
    CHECK(row_holds(1, BENCH_AT_LEAST, "\"met\": false") && row_holds(2, BENCH_AT_LEAST, "\"met\": true"));
}
