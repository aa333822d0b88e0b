// Routes on the radar, in simulated time. The server's gang zones are stood in for here.
#include "client-component/routes/display.h"
#include "common/random.h"
#include "tests/follow/watch.h"
#include "tests/support/check.h"

enum { PLAYERS = 140, ZONE_IDS = 1024, PURPLE = 0x11223344 };

static struct zone {
    bool exists, shown;
    float area[4];
    int colour;
} zones[PLAYERS][ZONE_IDS];
static ARRAY(double) rpc_times;
static int free_ids = ZONE_IDS;
static void (*on_rpc)(void);
static struct host_entity *player;

static void note_rpc(void) {
    array_push(&rpc_times, rig_now());
    if (on_rpc)
        on_rpc();
}

static int32_t create_zone(void *amx, const int32_t *params) {
    (void)amx;
    CHECK_INT(params[0], 20);
    for (int id = 0; id < free_ids; id++) {
        struct zone *zone = &zones[params[1]][id];
        if (!zone->exists) {
            *zone = (struct zone){true};
            memcpy(zone->area, &params[2], sizeof zone->area);
            return id;
        }
    }
    return -1;
}

static int32_t show_zone(void *amx, const int32_t *params) {
    (void)amx;
    struct zone *zone = &zones[params[1]][params[2]];
    CHECK(zone->exists && !zone->shown);
    zone->shown = true;
    zone->colour = params[3];
    note_rpc();
    return true;
}

static int32_t get_zone(void *amx, const int32_t *params) {
    const struct zone *zone = &zones[params[1]][params[2]];
    for (int i = 0; i < 4 && zone->exists; i++)
        *host_script_cell(amx, params[3 + i]) = host_cell(zone->area[i]);
    return zone->exists;
}

static int32_t destroy_zone(void *amx, const int32_t *params) {
    (void)amx;
    CHECK(zones[params[1]][params[2]].exists);
    zones[params[1]][params[2]] = (struct zone){0};
    note_rpc();
    return true;
}

static void tick(void *context) {
    (void)context;
    displays_tick();
}

static void start(struct rig_options options, bool with_zones) {
    rig_start(options);
    if (with_zones) {
        host_add_native(rig.host, "CreatePlayerGangZone", create_zone);
        host_add_native(rig.host, "PlayerGangZoneShow", show_zone);
        host_add_native(rig.host, "PlayerGangZoneGetPos", get_zone);
        host_add_native(rig.host, "PlayerGangZoneDestroy", destroy_zone);
    }
    rig.on_tick = tick;
    player = host_add_player(rig.host, v3_splat(0));
    rig_run(0.2);
}

static void stop(void) {
    displays_stop();
    routes_stop();
    array_free(&rpc_times);
    rig_stop();
}

// With a left turn at each inner point. The first script that the binding sees has the serial 1.
static int add_route(const vec3 *points, size_t count) {
    struct stored_route route = {0};
    for (size_t i = 0; i < count; i++) {
        route.length += i ? v3_distance(points[i - 1], points[i]) : 0;
        array_push(&route.points, (struct stored_point){points[i], route.length});
        if (i > 0 && i + 1 < count)
            array_push(&route.turns, (struct stored_turn){(uint32_t)i, TURN_LEFT});
    }
    return routes_keep(&route, 1);
}

static int add_straight(double length) {
    return add_route((vec3[]){{0, 0, 0}, {length, 0, 0}}, 2);
}

static bool show(int route, double width, int squares) {
    return CALL(rig.script, "A3D_ShowRouteForPlayer", player->id, route, PURPLE, width, squares);
}

static int count_zones(int id) {
    int count = 0;
    for (int i = 0; i < ZONE_IDS; i++)
        count += zones[id][i].shown;
    return count;
}

static void check_square(double x, double y, double side) {
    const float area[] = {x - side / 2, y - side / 2, x + side / 2, y + side / 2};
    for (int i = 0; i < ZONE_IDS; i++) {
        bool same = zones[player->id][i].shown && zones[player->id][i].colour == PURPLE;
        for (int k = 0; k < 4; k++)
            same &= fabsf(zones[player->id][i].area[k] - area[k]) < 1e-3;
        if (same)
            return;
    }
    CHECK_THAT(false, "there is no square of %g at %g, %g", side, x, y);
}

// Gives the RPCs that it cost.
static size_t go(double x, double y) {
    size_t before = rpc_times.count;
    player->position = v3(x, y, 0);
    rig_run(0.45);
    return rpc_times.count - before;
}

TEST(squares_lie_a_width_apart_from_the_end_and_go_as_the_player_passes) {
    start((struct rig_options){0}, true);
    int route = add_route((vec3[]){{0, 0, 0}, {100, 0, 0}, {100, 43, 0}}, 3);
    CHECK(show(route, 8, 128));
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerRoute", player->id), route);
    rig_tick();
    CHECK_INT(count_zones(0), 18);
    for (int slot = 0; slot < 18; slot++)
        check_square(min_of(100, 143 - 8 * slot), max_of(0, 43 - 8 * slot), 8);
    CHECK_INT(go(6, 2), 0);
    CHECK_INT(go(40, 2), 5);
    CHECK_INT(go(30, 2), 2);
    CHECK(CALL(rig.script, "A3D_HideRouteForPlayer", player->id));
    CHECK(!CALL(rig.script, "A3D_HideRouteForPlayer", player->id));
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerRoute", player->id), NO_ROUTE);
    rig_tick();
    CHECK_INT(count_zones(0), 0);
    stop();
}

TEST(a_long_route_is_a_line_near_the_player_and_dots_beyond) {
    const struct {
        int squares, solid, spacing, dots;
        double side;
    } cases[] = {{1, 1},
                 {2, 1, 128, 1, 40},
                 {9, 4, 32, 4, 40},
                 {40, 20, 8, 11, 40},
                 {60, 30, 4, 18, 20},
                 {100, 50, 2, 26, 10},
                 {101, 101}};
    start((struct rig_options){0}, true);
    int route = add_straight(1005);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("%d squares", cases[i].squares);
        CHECK(show(route, 10, cases[i].squares));
        rig_run(0.5);
        CHECK_INT(count_zones(0), cases[i].solid + cases[i].dots);
        for (int k = 0; k < cases[i].solid; k++)
            check_square(5 + 10 * k, 0, 10);
        for (int k = 0; k < cases[i].dots; k++)
            check_square(1005 - 10 * k * cases[i].spacing, 0, cases[i].side);
    }
    CHECK(show(route, 1e-40, INT32_MAX));
    rig_run(4);
    CHECK(count_zones(0) > 256 && count_zones(0) <= 512);
    stop();
}

TEST(a_new_route_to_the_same_place_sends_only_what_differs) {
    start((struct rig_options){0}, true);
    int first = add_straight(200);
    CHECK(show(first, 10, 128));
    CHECK_INT(go(0, 0), 21);
    player->position = v3(150, -30, 0);
    routes_destroy(first);
    int second = add_route((vec3[]){{150, -30, 0}, {150, 0, 0}, {200, 0, 0}}, 3);
    CHECK(second == first && CALL(rig.script, "A3D_GetPlayerRoute", player->id) == NO_ROUTE);
    CHECK(show(second, 10, 128));
    CHECK_INT(go(150, -30), 15 + 3);
    CHECK(CALL(rig.script, "A3D_ShowRouteForPlayer", player->id, second, PURPLE + 1, 10.0, 128));
    CHECK_INT(go(150, -30), 9 + 9);
    routes_destroy(second);
    rig_tick();
    CHECK_INT(count_zones(0), 0);
    stop();
}

// The one callback that a move raises, or none for NULL.
static const struct host_event *expect(double x, double y, const char *name) {
    check_context("at %g, %g", x, y);
    host_events(rig.host)->count = 0;
    go(x, y);
    CHECK_INT(host_events(rig.host)->count, name != NULL);
    const struct host_event *event = name ? host_find_event(rig.host, name, 0) : NULL;
    CHECK(!name || (event && event->args[0] == player->id && event->args[1] == 1));
    return event;
}

TEST(callbacks_tell_of_each_mark_of_straying_and_of_arrival) {
    start((struct rig_options){0}, false);
    add_straight(1);
    int route = add_route((vec3[]){{0, 0, 0}, {200, 0, 0}, {200, 300, 0}}, 3);
    player->position = v3(1, -40, 0);
    CHECK(show(route, 8, 128));
    const struct host_event *event = expect(1, -40, "A3D_OnRouteAdvanced");
    CHECK(event->count == 5 && host_float(event->args[2]) == 499 && event->args[3] == TURN_LEFT &&
          host_float(event->args[4]) == 199);
    expect(9, -69, NULL);
    expect(11, -5, "A3D_OnRouteAdvanced");
    expect(12, -34.9, NULL);
    event = expect(50, -36, "A3D_OnRouteLeft");
    CHECK(event->count == 3 && host_float(event->args[2]) == 36);
    expect(70, -50, NULL);
    expect(90, -20.1, NULL);
    expect(110, -19.9, "A3D_OnRouteAdvanced");
    expect(110, -36, "A3D_OnRouteLeft");
    event = expect(200, 284, "A3D_OnRouteAdvanced");
    CHECK(event->args[3] == TURN_NONE && host_float(event->args[4]) == 16);
    expect(231, 286, "A3D_OnRouteLeft");
    CHECK_INT(expect(229, 286, "A3D_OnRouteArrived")->count, 2);
    expect(200, 295, "A3D_OnRouteAdvanced");
    expect(200, 296, NULL);
    CHECK(show(route, 8, 128));
    expect(200, 296, "A3D_OnRouteArrived");
    stop();
}

TEST(bad_arguments_change_nothing) {
    start((struct rig_options){0}, true);
    int route = add_straight(100), other = add_straight(50), npc = host_add_npc(rig.host, v3_splat(0))->id;
    CHECK(show(route, 8, 128));
    CHECK(!show(-1, 8, 128) && !show(9, 8, 128) && !show(other, 0, 128) && !show(other, NAN, 128) &&
          !show(other, INFINITY, 128) && !show(other, 8, 0) && !show(other, 8, -5));
    const int strangers[] = {-1, 1, npc, 1000, 65535};
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        CHECK(!CALL(rig.script, "A3D_ShowRouteForPlayer", strangers[i], other, PURPLE, 8.0, 128));
        CHECK(!CALL(rig.script, "A3D_HideRouteForPlayer", strangers[i]));
        CHECK_INT(CALL(rig.script, "A3D_GetPlayerRoute", strangers[i]), NO_ROUTE);
    }
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerRoute", player->id), route);
    CHECK_INT(go(NAN, 0), 13);
    stop();
}

static int most_in_a_second(void) {
    size_t most = 0;
    for (size_t first = 0, last = 0; last < rpc_times.count; last++) {
        while (rpc_times.items[first] <= rpc_times.items[last] - 1)
            first++;
        most = last + 1 - first > most ? last + 1 - first : most;
    }
    return (int)most;
}

static void flood(void *data) {
    int *acks_limit = data;
    start((struct rig_options){.acks_limit = *acks_limit}, true);
    int route = add_straight(511.5 * 8);
    for (int i = 0; i < 400; i++) {
        CHECK(CALL(rig.script, "A3D_ShowRouteForPlayer", player->id, route, i, 8.0, 512));
        rig_tick();
    }
    CHECK(show(route, 8, 512));
    rig_run(2);
    check_square(4, 0, 8);
    rig_run(6);
    CHECK_INT(count_zones(0), 512);
    *acks_limit = most_in_a_second();
    stop();
}

TEST(a_script_that_redraws_without_end_stays_within_the_players_budget) {
    int usual = 3000, strict = 300;
    rig_apart(flood, &usual, sizeof usual);
    rig_apart(flood, &strict, sizeof strict);
    CHECK(usual > 256 && usual <= 256 + 200);
    CHECK(strict > 50 && strict <= 300 / 3);
}

TEST(it_makes_do_with_the_free_ids_and_leaves_a_scripts_zones_alone) {
    start((struct rig_options){0}, true);
    free_ids = 5;
    CHECK(show(add_straight(100), 10, 128));
    CHECK_INT(go(0, 0), 5);
    check_square(0, 0, 10);
    check_square(40, 0, 10);
    free_ids = ZONE_IDS;
    CHECK_INT(go(0, 0), 6);
    zones[0][2].area[0] = 77;
    zones[0][3] = (struct zone){0};
    CHECK(CALL(rig.script, "A3D_HideRouteForPlayer", player->id));
    CHECK_INT(go(0, 0), 9);
    CHECK(count_zones(0) == 1 && zones[0][2].shown);
    stop();
}

TEST(a_restart_draws_it_again_and_the_next_player_with_the_id_gets_nothing) {
    start((struct rig_options){0}, true);
    int route = add_straight(100);
    CHECK(show(route, 10, 128));
    CHECK_INT(go(0, 0), 11);
    memset(zones[0], 0, sizeof zones[0]);
    displays_reset();
    CHECK_INT(go(0, 0), 11);
    for (int shows = 0; shows < 2; shows++) {
        CHECK(show(route, 10, 128));
        go(0, 0);
        host_remove_entity(rig.host, player);
        memset(zones[0], 0, sizeof zones[0]);
        player = host_add_player(rig.host, v3_splat(0));
        CHECK_INT(CALL(rig.script, "A3D_GetPlayerRoute", player->id), NO_ROUTE);
        CHECK(!shows || show(route, 10, 128));
        CHECK_INT(go(0, 0), shows ? 11 : 0);
    }
    stop();
}

TEST(too_many_squares_in_all_are_shared_out) {
    start((struct rig_options){0}, true);
    int route = add_straight(127.5 * 8);
    for (int id = 0; id < 129; id++) {
        if (id == 128) {
            rig_run(0.3);
            CHECK(count_zones(0) == 128 && count_zones(127) == 128);
            CHECK_INT(host_count_log_lines(rig.host, "squares"), 0);
        }
        player = id ? host_add_player(rig.host, v3_splat(0)) : player;
        CHECK(show(route, 8, 128));
    }
    rig_run(0.5);
    // Half of 64 are the line, and 96 slots are left for a dot in every fourth.
    CHECK(count_zones(0) == 32 + 24 && count_zones(128) == 32 + 24);
    CHECK_INT(host_count_log_lines(rig.host, "squares"), 1);
    stop();
}

static struct random dice = {8};

static void meddle(void) {
    int who = (int)random_below(&dice, 4), route = (int)random_below(&dice, 4),
        what = (int)random_below(&dice, 40);
    if (what < 3)
        CALL(rig.script, "A3D_ShowRouteForPlayer", who, route, what, 8.0, 1 + (int)random_below(&dice, 600));
    else if (what == 3)
        CALL(rig.script, "A3D_HideRouteForPlayer", who);
    else if (what == 4 && routes_destroy(route))
        add_straight(random_between(&dice, 0, 3000));
}

static void meddle_in_callback(struct host_script *script, const struct host_event *event, void *context) {
    (void)script, (void)event, (void)context;
    for (int i = 0; i < 10; i++)
        meddle();
}

TEST(scripts_may_do_anything_inside_a_callback_or_a_send) {
    start((struct rig_options){0}, true);
    for (int i = 0; i < 4; i++) {
        add_straight(500);
        host_add_player(rig.host, v3_splat(0));
    }
    on_rpc = meddle;
    host_on_public(rig.script, "A3D_OnRouteAdvanced", meddle_in_callback, NULL);
    for (int i = 0; i < 1500; i++) {
        meddle();
        rig_tick();
    }
    CHECK(rpc_times.count > 1000 && host_count_events(rig.host, "A3D_OnRouteAdvanced") > 20);
    on_rpc = NULL;
    routes_script_unloading(1);
    rig_run(3);
    for (int id = 0; id < 4; id++)
        CHECK_INT(count_zones(id), 0);
    stop();
}
