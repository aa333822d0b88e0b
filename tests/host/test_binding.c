// The binding's life and scripts, through the probe component.
#include "tests/host/probe_host.h"

TEST(hooks_come_in_the_same_order_whether_scripts_or_ready_come_first) {
    for (int early = 0; early < 2; early++) {
        struct host *host = probe_create((struct host_options){.scripts_before_ready = early});
        host_set_int(host, "network.port", 7001);
        host_set_int(host, "network.acks_limit", 1234);
        host_start(host);
        host_load_filterscript(host);
        struct host_script *gamemode = host_load_gamemode(host);
        CHECK_INT(CALL(gamemode, "Probe_Ticks"), 0);
        host_tick(host);
        host_tick(host);
        CHECK_INT(CALL(gamemode, "Probe_Ticks"), 2);
        host_restart_gamemode(host);
        host_load_gamemode(host);
        host_stop(host);
        CHECK_TEXT(host_log(host), "[Info] [a3d] start, with port 7001 and 1234 acks\n"
                                   "[Info] [a3d] loaded filterscript 1\n"
                                   "[Info] [a3d] loaded gamemode 2\n"
                                   "[Info] [a3d] unloading 2\n"
                                   "[Info] [a3d] reset\n"
                                   "[Info] [a3d] loaded gamemode 3\n"
                                   "[Info] [a3d] stop\n");
        host_destroy(host);
    }
}

static void call_on_exit(struct host_script *script, const struct host_event *event, void *results) {
    (void)event;
    ((int *)results)[0] = CALL(script, "Probe_Ticks");
    ((int *)results)[1] = CALL(script, "Probe_CreateObject", 1, v3(0, 0, 0));
}

TEST(natives_are_inert_in_both_orders_of_shutdown) {
    for (int last = 0; last < 2; last++) {
        struct probe probe = probe_start((struct host_options){.pawn_freed_last = last});
        int results[2] = {0};
        host_add_actor(probe.host, v3(0, 0, 0));
        CHECK_INT(CALL(probe.script, "Probe_CreateObject", 1, v3(0, 0, 0)), 1);
        host_on_public(probe.script, "OnGameModeExit", call_on_exit, results);
        host_stop(probe.host);
        CHECK_INT(results[0], -1);
        CHECK_INT(results[1], 65535);
        CHECK_TEXT(strstr(host_log(probe.host), "stop"), "stop\n");
        host_destroy(probe.host);
    }
}

TEST(natives_work_in_the_exit_callback_of_a_restart) {
    struct probe probe = probe_start((struct host_options){0});
    int results[2] = {-1, -1};
    host_on_public(probe.script, "OnGameModeExit", call_on_exit, results);
    host_restart_gamemode(probe.host);
    CHECK_INT(results[0], 0);
    CHECK_INT(results[1], 1);
}

TEST(a_bad_set_up_gets_one_line_and_nothing_else) {
    const struct {
        struct host_options options;
        const char *cause, *remedy;
    } cases[] = {
        {{.version = {1, 4, 0}}, "open.mp 1.4.0", "update it to 1.5.8"},
        {{.version = {1, 5, 7}}, "open.mp 1.5.7", "update it to 1.5.8"},
        {{.without_capi = true}, "$CAPI component is not loaded", "components folder"},
        {{.with_3dandreas = true}, "3DAndreas is loaded as well", "take one of the two out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct probe probe = probe_start(cases[i].options);
        host_tick(probe.host);
        host_restart_gamemode(probe.host);
        host_stop(probe.host);
        CHECK(!host_has_native(probe.host, "Probe_Ticks"));
        CHECK_INT(host_count_log_lines(probe.host, "[a3d]"), 1);
        CHECK_CONTAINS(host_log(probe.host), "[Error]");
        CHECK_CONTAINS(host_log(probe.host), cases[i].cause);
        CHECK_CONTAINS(host_log(probe.host), cases[i].remedy);
    }
}

TEST(newer_servers_are_accepted) {
    CHECK(host_has_native(probe_start((struct host_options){.version = {1, 6, 0}}).host, "Probe_Ticks"));
}

TEST(hosts_in_one_process_share_nothing) {
    struct probe first = probe_start((struct host_options){0}),
                 second = probe_start((struct host_options){0});
    host_pause(second.host, true);
    host_tick_all();
    CHECK_INT(CALL(first.script, "Probe_CreateObject", 1, v3(0, 0, 0)), 1);
    CHECK_INT(CALL(first.script, "Probe_Ticks"), 1);
    CHECK_INT(CALL(second.script, "Probe_Ticks"), 0);
    CHECK_INT(host_count_objects(second.host), 0);
    CHECK_INT(host_timing(first.host)->ticks, 1);
}

TEST(a_script_at_a_reused_address_gets_a_new_serial) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_script *old = host_load_filterscript(probe.host);
    int old_serial = CALL(old, "Probe_Serial");
    CHECK(CALL(probe.script, "Probe_IsLoaded", old_serial));
    host_unload_script(old);
    struct host_script *successor = host_load_filterscript(probe.host);
    CHECK(successor == old);
    CHECK(CALL(successor, "Probe_Serial") > old_serial);
    CHECK(!CALL(probe.script, "Probe_IsLoaded", old_serial));
}

TEST(a_call_with_too_few_arguments_gets_the_failure_value) {
    struct host_script *script = probe_start((struct host_options){0}).script;
    CHECK_INT(CALL(script, "Probe_CountArguments", 1), -1);
    CHECK_INT(CALL(script, "Probe_CountArguments", 1, 2), 2);
    CHECK_INT(CALL(script, "Probe_CountArguments", 1, v3(0, 0, 0)), 4);
}

TEST(an_array_must_lie_in_the_memory_of_the_script) {
    enum { MEMORY_CELLS = 1 << 20, TOP = 4 * MEMORY_CELLS };
    struct host_script *script = probe_start((struct host_options){0}).script;
    int cells[10] = {0};
    CHECK(CALL(script, "Probe_IsArray", host_cells(cells, 10), 10));
    CHECK(!CALL(script, "Probe_IsArray", host_cells(cells, 10), 11));
    const int sizes[] = {0, -1, INT32_MIN, INT32_MAX, 1 << 30, (1 << 30) + 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        CHECK(!CALL(script, "Probe_IsArray", host_cells(cells, 10), sizes[i]));

    CHECK(CALL(script, "Probe_IsArray", TOP - 8, 2));
    CHECK(!CALL(script, "Probe_IsArray", TOP - 8, 3));
    CHECK(!CALL(script, "Probe_IsArray", TOP - 2, 1));
    CHECK(!CALL(script, "Probe_IsArray", -4, 2));
    // From the data to the stack: both ends are good, and the middle is not.
    CHECK(!CALL(script, "Probe_IsArray", 0, MEMORY_CELLS));
}

TEST(strings_are_read_and_written_within_bounds) {
    struct host_script *script = probe_start((struct host_options){0}).script;
    char text[8];
    CHECK(CALL(script, "Probe_CopyString", "caf\xe9", 5, host_text(text, 8), 8));
    CHECK_TEXT(text, "caf\xe9");
    CHECK(!CALL(script, "Probe_CopyString", "caf\xe9", 4, host_text(text, 8), 8));
    CHECK(CALL(script, "Probe_CopyString", "longer than eight", 64, host_text(text, 8), 8));
    CHECK_TEXT(text, "longer ");
    CHECK(!CALL(script, "Probe_CopyString", "x", 64, host_text(text, 8), 9));

    int packed[] = {0x61626364, 0x65000000}, endless[] = {'a', 'b'};
    CHECK(CALL(script, "Probe_CopyString", host_cells(packed, 2), 64, host_text(text, 8), 8));
    CHECK_TEXT(text, "abcde");
    CHECK(!CALL(script, "Probe_CopyString", host_cells(endless, 2), 64, 0, 8));
}

static void unload_self(struct host_script *script, const struct host_event *event, void *context) {
    (void)event, (void)context;
    host_unload_script(script);
}

TEST(publics_get_their_arguments_in_order) {
    struct probe probe = probe_start((struct host_options){0});
    CHECK_INT(CALL(probe.script, "Probe_CallPublic", "A3D_OnProbe", 7, 8, 2.5), 1);
    const struct host_event *event = host_find_event(probe.host, "A3D_OnProbe", 0);
    CHECK(event && event->count == 3 && event->args[0] == 7 && event->args[1] == 8);
    CHECK_NEAR(host_float(event->args[2]), 2.5, 0);
    CHECK_INT(CALL(probe.script, "Probe_CallPublic", "Absent", 0, 0, 0), -1);

    struct host_script *doomed = host_load_filterscript(probe.host);
    host_on_public(doomed, "Leave", unload_self, NULL);
    CHECK_INT(CALL(doomed, "Probe_CallPublic", "Leave", 0, 0, 0), 1);
}

TEST(another_plugin_is_called_by_name) {
    struct probe probe = probe_start((struct host_options){.streamer = true});
    int32_t args[4] = {host_create_dynamic_object(probe.host, 1220, v3(1, 2, 3), v3(0, 0, 0))};
    CHECK(CALL(probe.script, "Probe_CallNative", "GetDynamicObjectPos", host_cells(args, 4), 4, 0xe));
    CHECK_INT(args[0], 1);
    CHECK_VEC(v3(host_float(args[1]), host_float(args[2]), host_float(args[3])), v3(1, 2, 3), 0);
    CHECK(!CALL(probe.script, "Probe_CallNative", "NoSuchNative", host_cells(args, 4), 1, 0));
}

TEST(settings_are_typed) {
    enum { FOUND, ABSENT, WRONG_TYPE, TOO_LONG };
    struct probe probe = probe_start((struct host_options){0});
    host_set_int(probe.host, "a.int", -100);
    host_set_float(probe.host, "a.half", 0.5);
    host_set_float(probe.host, "a.whole", 60);
    host_set_float(probe.host, "a.huge", 1e12);
    host_set_bool(probe.host, "a.bool", true);
    host_set_string(probe.host, "a.text", "pitch");
    int integer = 5;
    double number = 0;
    char text[6];

    CHECK_INT(CALL(probe.script, "Probe_ConfigInt", "a.none", &integer), ABSENT);
    CHECK_INT(CALL(probe.script, "Probe_ConfigInt", "a.half", &integer), WRONG_TYPE);
    CHECK_INT(CALL(probe.script, "Probe_ConfigInt", "a.huge", &integer), WRONG_TYPE);
    CHECK_INT(CALL(probe.script, "Probe_ConfigBool", "a.text", &integer), WRONG_TYPE);
    CHECK_INT(integer, 5);
    CHECK(CALL(probe.script, "Probe_ConfigInt", "a.whole", &integer) == FOUND && integer == 60);
    CHECK(CALL(probe.script, "Probe_ConfigBool", "a.bool", &integer) == FOUND && integer == 1);
    CHECK(CALL(probe.script, "Probe_ConfigFloat", "a.int", &number) == FOUND && number == -100);
    CHECK(CALL(probe.script, "Probe_ConfigFloat", "a.half", &number) == FOUND && number == 0.5);
    CHECK_INT(CALL(probe.script, "Probe_ConfigString", "a.int", host_text(text, 6), 6), WRONG_TYPE);
    CHECK_INT(CALL(probe.script, "Probe_ConfigString", "a.text", host_text(text, 5), 5), TOO_LONG);
    CHECK_INT(CALL(probe.script, "Probe_ConfigString", "a.text", host_text(text, 6), 6), FOUND);
    CHECK_TEXT(text, "pitch");
}
