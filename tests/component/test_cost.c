#include "tests/component/accessors.h"
#include "tests/component/meter.h"
#include "tests/component/mock.h"
#include "tests/support/check.h"

#include <unistd.h>

static void call_and_allocate(void *context) {
    getppid();
    *(void **)context = malloc(1);
}

static void call_all(void *context) {
    const struct accessors *accessors = context;
    for (int round = 0; round < 1000; round++)
        accessors_call(accessors, 0, accessors->count);
}

TEST(getters_and_setters_make_no_system_call_and_no_allocation) {
    struct reading reading;
    void *memory = malloc(1);
    free(memory);
    if (!meter_run(call_and_allocate, &memory, &reading))
        check_skip("this system has no seccomp filters");
    CHECK(reading.system_calls >= 1 && reading.allocations == 1);

    struct mock *mock = mock_start(NULL);
    struct accessors accessors;
    accessors_prepare(&accessors, mock->shard);
    CHECK(meter_run(call_all, &accessors, &reading));
    CHECK_INT(reading.system_calls, 0);
    CHECK_INT(reading.allocations, 0);

    // The calls were real ones.
    accessors_call(&accessors, 0, accessors.count);
    mock_catch_up(mock);
    CHECK(mock->commands.count >= accessors.count - accessors.getters);
    mock_stop(mock);
}
