// Bursts of events, from a real daemon through the component to a script.
#include "tests/host/host.h"
#include "tests/host/script_words.h"
#include "tests/support/check.h"

static void count(struct host_script *script, const struct host_event *event, void *counter) {
    (void)script, (void)event;
    ++*(int *)counter;
}

TEST(a_server_that_keeps_reading_hears_of_2000_bodies_entering_and_leaving_40_zones) {
    enum { ZONES = 40, BODIES = 2000, COLUMNS = 50 };
    struct host *host = host_create(&(struct host_options){0});
    host_set_int(host, "3dandreas.timeout", 20000);
    host_start(host);
    struct host_script *script = host_load_gamemode(host);
    int entered = 0, left = 0, zones[ZONES];
    host_on_public(script, "A3D_OnEntered", count, &entered);
    host_on_public(script, "A3D_OnLeft", count, &left);
    for (int index = 0; index < BODIES; index++) {
        int row = index / COLUMNS;
        int ball =
            CALL(script, "A3D_CreateSphere", -1, 0.5, v3(index % COLUMNS * 2, row * 2, 0), 1.0, ANY, ANY);
        CHECK(CALL(script, "A3D_SetGravity", ball, 0.0));
    }
    for (int index = 0; index < ZONES; index++)
        zones[index] = CALL(script, "A3D_CreateZone", v3_splat(400), v3(0, 0, 0), v3(0, 0, 0), ANY, ANY);
    CHECK_THAT(HOST_WAIT(entered >= ZONES * BODIES, PATIENCE), "%d entered", entered);
    for (int index = 0; index < ZONES; index++)
        CHECK(CALL(script, "A3D_SetPosition", zones[index], v3(0, 0, 1000)));
    CHECK_THAT(HOST_WAIT(left >= ZONES * BODIES, PATIENCE), "%d left", left);
    CHECK_INT(entered, ZONES * BODIES);
    CHECK_INT(left, ZONES * BODIES);
    CHECK_INT(host_count_log_lines(host, "events"), 0);
    host_destroy(host);
}
