// The natives and callbacks of goals and of the mesh, with a real daemon.
#include "common/system.h"
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <unistd.h>

// As A3D_GOAL has them.
enum { NONE, GOING, ARRIVED, NO_WAY, STUCK, TARGET_GONE, OVER_LIMIT };

#define UNTOUCHED v3_splat(-777)

static int add_block(struct shard shard, vec3 low, vec3 high, int world) {
    return CALL(shard.script, "A3D_CreateStaticBox", v3_sub(high, low), v3_lerp(low, high, 0.5), v3_splat(0),
                world, ANY);
}

// From 1 to 18 along x and y, with a wall at x = 9 from y = 1 to 7.
static void add_yard(struct shard shard) {
    add_block(shard, v3(1, 1, -1), v3(18, 18, 0), ANY);
    add_block(shard, v3(8.9, 1, 0), v3(9.1, 7, 5), ANY);
}

// At three times a walk, to keep the tests short.
static int add_runner(struct shard shard, double x, double y) {
    int id = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(x, y, 0.9), 0.6, 1.8, ANY, ANY);
    CHECK(CALL(shard.script, "A3D_SetCharacterSpeed", id, 3.0));
    return id;
}

static int status_of(struct shard shard, int id) {
    vec3 place;
    double range;
    return CALL(shard.script, "A3D_GetCharacterGoal", id, &place, &range);
}

static double flat_gap(vec3 a, vec3 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static void await_arrival(struct shard shard, int id, int number, vec3 place, double range) {
    CHECK_THAT(HOST_WAIT(count_events(shard, "A3D_OnCharacterArrived") >= number, PATIENCE), "status %d\n%s",
               status_of(shard, id), host_log(shard.host));
    CHECK_INT(count_events(shard, "A3D_OnCharacterArrived"), number);
    CHECK_INT(host_find_event(shard.host, "A3D_OnCharacterArrived", number - 1)->args[0], id);
    CHECK_INT(status_of(shard, id), ARRIVED);
    CHECK_NEAR(flat_gap(position_of(shard, id), place), 0, range);
}

static void await_block(struct shard shard, int id, int number, int reason) {
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnCharacterBlocked") >= number, PATIENCE));
    const struct host_event *event = host_find_event(shard.host, "A3D_OnCharacterBlocked", number - 1);
    CHECK(event->count == 2 && event->args[0] == id);
    CHECK_INT(event->args[1], reason);
    CHECK_INT(status_of(shard, id), reason);
}

TEST(a_character_goes_round_a_wall_and_says_so_once) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 7, 3);
    CHECK_INT(status_of(shard, id), NONE);
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(11, 3, 1), 0.25));
    vec3 place = {0};
    double range = 0;
    CHECK_INT(CALL(shard.script, "A3D_GetCharacterGoal", id, &place, &range), GOING);
    CHECK(v3_equal(place, v3(11, 3, 1)) && range == 0.25);
    await_arrival(shard, id, 1, place, 0.25);
    CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
    CHECK(CALL(shard.script, "A3D_SetExtra", id, 0, 5));
    simulate(shard, 0.1);
    CHECK_INT(count_events(shard, "A3D_OnCharacterArrived"), 1);

    // It is there already, and says so again.
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(11, 3, 1), 0.5));
    await_arrival(shard, id, 2, place, 0.25);
    CHECK_INT(count_events(shard, "A3D_OnCharacterBlocked"), 0);
    host_destroy(shard.host);
}

TEST(bad_goals_are_refused_and_leave_the_old_one) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 3, 3), ball = add_ball(shard, v3(15, 15, 0.5));
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(3, 7, 0), 0.5));
    const vec3 bad_places[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, 1e6}};
    for (size_t i = 0; i < COUNT_OF(bad_places); i++)
        CHECK(!CALL(shard.script, "A3D_CharacterGoTo", id, bad_places[i], 0.5));
    const double bad_ranges[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad_ranges); i++)
        CHECK(!CALL(shard.script, "A3D_CharacterGoTo", id, v3(5, 5, 0), bad_ranges[i]) &&
              !CALL(shard.script, "A3D_CharacterFollow", id, ball, bad_ranges[i]));
    CHECK(!CALL(shard.script, "A3D_CharacterGoTo", ball, v3(5, 5, 0), 0.5));
    CHECK(!CALL(shard.script, "A3D_CharacterFollow", ball, id, 1.0) &&
          !CALL(shard.script, "A3D_CharacterStop", ball));
    CHECK(!CALL(shard.script, "A3D_CharacterFollow", id, id, 1.0) &&
          !CALL(shard.script, "A3D_CharacterFollow", id, 99, 1.0));
    static const char *const follows[] = {"A3D_CharacterFollowPlayer", "A3D_CharacterFollowVehicle",
                                          "A3D_CharacterFollowActor"};
    for (size_t i = 0; i < COUNT_OF(follows); i++)
        CHECK(!CALL(shard.script, follows[i], id, 7, 1.0) && !CALL(shard.script, follows[i], id, -1, 1.0));
    CHECK(status_of(shard, ball) == NONE && status_of(shard, 99) == NONE);
    await_arrival(shard, id, 1, v3(3, 7, 0), 0.5);

    CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
    vec3 before = position_of(shard, id);
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(40, 3, 0), 0.5));
    await_block(shard, id, 1, NO_WAY);
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(30000, 3, 0), 0.5));
    await_block(shard, id, 2, OVER_LIMIT);
    CHECK_VEC(position_of(shard, id), before, 1e-5);
    host_destroy(shard.host);
}

TEST(stopping_or_a_move_ends_a_goal_with_no_callback) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 3, 2);
    CHECK(CALL(shard.script, "A3D_SetCharacterSpeed", id, 0.5));
    for (int by_input = 0; by_input < 2; by_input++) {
        double start = position_of(shard, id).y;
        CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, v3(3, 17, 0), 0.5));
        CHECK(CALL(shard.script, "A3D_SetCharacterInput", id, 0.0, 0.0, false, false));
        CHECK(HOST_WAIT(position_of(shard, id).y > start + 0.3, PATIENCE));
        if (by_input)
            CHECK(CALL(shard.script, "A3D_SetCharacterInput", id, 1e-9, 0.0, false, false));
        else
            CHECK(CALL(shard.script, "A3D_CharacterStop", id));
        CHECK_INT(status_of(shard, id), NONE);
        CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
        CHECK(position_of(shard, id).y < 12);
    }

    // It arrives in the daemon, but the script stops it before it has heard of that.
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", id, position_of(shard, id), 0.5));
    host_tick(shard.host);
    system_sleep(0.25);
    CHECK(CALL(shard.script, "A3D_CharacterStop", id));
    simulate(shard, 0.1);
    CHECK_INT(count_events(shard, "A3D_OnCharacterArrived") + count_events(shard, "A3D_OnCharacterBlocked"),
              0);
    host_destroy(shard.host);
}

TEST(a_player_is_followed_into_a_car_and_until_they_leave) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 3, 3);
    struct host_entity *player = host_add_player(shard.host, v3(3, 8, 1)),
                       *car = host_add_vehicle(shard.host, 411, v3(13, 4, 0.75));
    CHECK(CALL(shard.script, "A3D_CharacterFollowPlayer", id, player->id, 1.5));
    await_arrival(shard, id, 1, player->position, 1.5);
    player->position = v3(3, 14, 1);
    await_arrival(shard, id, 2, player->position, 1.5);
    host_put_in_vehicle(player, car, true);
    // The car is 2 by 5 m, and the range counts from its side.
    await_arrival(shard, id, 3, car->position, 1.5 + hypot(1, 2.5));
    host_remove_entity(shard.host, player);
    await_block(shard, id, 1, TARGET_GONE);

    struct host_entity *actor = host_add_actor(shard.host, v3(13, 10, 1));
    CHECK(CALL(shard.script, "A3D_CharacterFollowActor", id, actor->id, 1.0));
    await_arrival(shard, id, 4, actor->position, 1);
    CHECK(CALL(shard.script, "A3D_CharacterFollowVehicle", id, car->id, 1.0));
    await_arrival(shard, id, 5, v3(13, 6.5, 0), 1.5);
    host_destroy(shard.host);
}

// The player loses their body in the tick in which their car or character moves off, and later comes back.
static void expect_waiting(struct shard shard, int id, struct host_entity *player, int state) {
    int arrivals = count_events(shard, "A3D_OnCharacterArrived");
    vec3 before = position_of(shard, id);
    player->state = state;
    player->vehicle = 0;
    simulate(shard, 0.3);
    CHECK_VEC(position_of(shard, id), before, 0.01);
    CHECK_INT(status_of(shard, id), GOING);
    player->state = HOST_ON_FOOT;
    player->position = v3(7, 9, 1);
    await_arrival(shard, id, arrivals + 1, player->position, 1.5);
    CHECK_INT(count_events(shard, "A3D_OnCharacterBlocked"), 0);
}

TEST(the_car_of_a_player_who_has_died_or_gone_to_spectate_is_not_followed) {
    for (int dies = 0; dies < 2; dies++) {
        struct shard shard = shard_alone();
        add_yard(shard);
        int id = add_runner(shard, 3, 3);
        struct host_entity *player = host_add_player(shard.host, v3(3, 8, 1)),
                           *car = host_add_vehicle(shard.host, 411, v3(3, 8, 0.75));
        host_put_in_vehicle(player, car, false);
        CHECK(CALL(shard.script, "A3D_CharacterFollowPlayer", id, player->id, 1.5));
        await_arrival(shard, id, 1, car->position, 1.5 + 2.5);
        CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
        car->position.y = 15;
        expect_waiting(shard, id, player, dies ? HOST_DEAD : HOST_SPECTATING);
        host_destroy(shard.host);
    }
}

TEST(the_character_of_a_dead_npc_is_not_followed) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 3, 3), leader = add_runner(shard, 3, 8);
    struct host_entity *npc = host_add_npc(shard.host, v3_splat(0));
    CHECK(CALL(shard.script, "A3D_AttachNPC", leader, npc->id, true));
    CHECK(CALL(shard.script, "A3D_CharacterFollowPlayer", id, npc->id, 1.5));
    await_arrival(shard, id, 1, v3(3, 8, 0), 1.5);
    CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
    CHECK(CALL(shard.script, "A3D_SetPosition", leader, v3(3, 15, 0.9)));
    expect_waiting(shard, id, npc, HOST_DEAD);
    host_destroy(shard.host);
}

TEST(an_npc_on_a_character_and_a_body_are_followed_until_destroyed) {
    struct shard shard = shard_alone();
    add_yard(shard);
    int id = add_runner(shard, 3, 3), leader = add_runner(shard, 3, 8),
        ball = add_ball(shard, v3(6, 12, 0.5));
    struct host_entity *npc = host_add_npc(shard.host, v3_splat(0));
    CHECK(CALL(shard.script, "A3D_AttachNPC", leader, npc->id, true));
    CHECK(!CALL(shard.script, "A3D_CharacterFollowPlayer", leader, npc->id, 1.5));
    CHECK(CALL(shard.script, "A3D_CharacterFollowPlayer", id, npc->id, 1.5));
    await_arrival(shard, id, 1, v3(3, 8, 0), 1.5);
    CHECK(CALL(shard.script, "A3D_CharacterFollow", id, ball, 2.0));
    await_arrival(shard, id, 2, v3(6, 12, 0), 2 + hypot(0.5, 0.5));
    CHECK(CALL(shard.script, "A3D_DestroyObject", ball));
    await_block(shard, id, 1, TARGET_GONE);
    host_destroy(shard.host);
}

TEST(goals_survive_the_daemon_being_killed) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard shard = shard_join(daemon, "north");
    add_yard(shard);
    int walker = add_runner(shard, 7, 2), chaser = add_runner(shard, 3, 17), done = add_runner(shard, 16, 16);
    struct host_entity *player = host_add_player(shard.host, v3(16, 10, 1));
    CHECK(CALL(shard.script, "A3D_CharacterGoTo", done, v3(16, 16, 0), 0.5));
    await_arrival(shard, done, 1, v3(16, 16, 0), 0.5);
    CHECK(CALL(shard.script, "A3D_SetCharacterSpeed", walker, 0.3) &&
          CALL(shard.script, "A3D_CharacterGoTo", walker, v3(11, 2, 0), 0.5));
    CHECK(CALL(shard.script, "A3D_SetCharacterSpeed", chaser, 0.3) &&
          CALL(shard.script, "A3D_CharacterFollowPlayer", chaser, player->id, 1.5));
    CHECK(HOST_WAIT(position_of(shard, walker).y > 2.3 && position_of(shard, chaser).x > 3.3, PATIENCE));
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    CHECK(!CALL(shard.script, "A3D_IsWalkMeshLoaded"));
    CHECK(CALL(shard.script, "A3D_SetCharacterSpeed", walker, 3.0) &&
          CALL(shard.script, "A3D_SetCharacterSpeed", chaser, 3.0));
    CHECK(status_of(shard, walker) == GOING && status_of(shard, chaser) == GOING);
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnCharacterArrived") >= 3, PATIENCE));
    CHECK(flat_gap(position_of(shard, walker), v3(11, 2, 0)) <= 0.5 &&
          flat_gap(position_of(shard, chaser), player->position) <= 1.5);
    simulate(shard, 0.2);
    CHECK(count_events(shard, "A3D_OnCharacterArrived") == 3 &&
          count_events(shard, "A3D_OnCharacterBlocked") == 0);
    host_destroy(shard.host);
    CHECK(host_daemon_stop(daemon));
    host_daemon_destroy(daemon);
}

TEST(another_server_may_send_a_character_and_its_owner_is_told) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard north = shard_join(daemon, "north"), south = shard_join(daemon, "south");
    add_yard(south);
    CHECK(probe_down(south, 3, 3, ANY).hit);
    int id = add_runner(north, 7, 5), foreign;
    CHECK(CALL(north.script, "A3D_SetExtra", id, 0, 77));
    CHECK(HOST_WAIT((foreign = find_tagged(south, 77, 8)) != NO_ID, PATIENCE));
    struct host_entity *player = host_add_player(south.host, v3(12, 5, 1));
    CHECK(CALL(south.script, "A3D_CharacterFollowPlayer", foreign, player->id, 1.0));
    await_arrival(north, id, 1, player->position, 1);
    CHECK(HOST_WAIT(status_of(south, foreign) == ARRIVED, PATIENCE));
    host_remove_entity(south.host, player);
    await_block(north, id, 1, TARGET_GONE);
    CHECK_INT(count_events(south, "A3D_OnCharacterArrived") + count_events(south, "A3D_OnCharacterBlocked"),
              0);

    // The space closes while tiles are being built.
    CHECK(CALL(north.script, "A3D_CharacterGoTo", id, v3(300, 300, 0), 0.5));
    host_run(0.06);
    host_destroy(south.host);
    host_destroy(north.host);
    CHECK(host_daemon_stop(daemon));
    host_daemon_destroy(daemon);
}

// North's character, which south has sent after its own player.
struct loan {
    struct host_daemon *daemon;
    struct shard north, south;
    struct host_entity *player;
    int id, foreign; // In the north, and in the south.
};

static struct loan open_loan(const char *config) {
    struct loan loan = {host_daemon_create(&(struct host_daemon_options){.config = config})};
    loan.north = shard_join(loan.daemon, "north");
    loan.south = shard_join(loan.daemon, "south");
    add_yard(loan.north);
    loan.id = add_runner(loan.north, 3, 3);
    CHECK(CALL(loan.north.script, "A3D_SetExtra", loan.id, 0, 77));
    CHECK(HOST_WAIT((loan.foreign = find_tagged(loan.south, 77, 8)) != NO_ID, PATIENCE));
    loan.player = host_add_player(loan.south.host, v3(3, 6, 1));
    CHECK(CALL(loan.south.script, "A3D_CharacterFollowPlayer", loan.foreign, loan.player->id, 1.0));
    await_arrival(loan.north, loan.id, 1, loan.player->position, 1);
    return loan;
}

// The goal ends, and nothing else has blocked it. South is gone already.
static void expect_end_of_loan(struct loan loan) {
    await_block(loan.north, loan.id, 1, TARGET_GONE);
    host_destroy(loan.north.host);
    CHECK(host_daemon_stop(loan.daemon));
    host_daemon_destroy(loan.daemon);
}

TEST(a_goal_ends_when_the_server_of_its_target_leaves) {
    for (int dead = 0; dead < 2; dead++) {
        struct loan loan = open_loan(NULL);
        if (dead) {
            loan.player->state = HOST_DEAD;
            CHECK(HOST_WAIT(status_of(loan.north, loan.id) == GOING, PATIENCE));
        }
        host_destroy(loan.south.host);
        expect_end_of_loan(loan);
    }
}

TEST(a_goal_ends_with_its_target_though_the_server_that_gave_it_has_left) {
    struct loan loan = open_loan(NULL);
    int ball = add_ball(loan.north, v3(7, 9, 0.5)), foreign;
    CHECK(CALL(loan.north.script, "A3D_SetExtra", ball, 0, 78));
    CHECK(HOST_WAIT((foreign = find_tagged(loan.south, 78, 8)) != NO_ID, PATIENCE));
    CHECK(CALL(loan.south.script, "A3D_CharacterFollow", loan.foreign, foreign, 1.0));
    await_arrival(loan.north, loan.id, 2, v3(7, 9, 0), 1 + hypot(0.5, 0.5));
    host_destroy(loan.south.host);
    simulate(loan.north, 0.2);
    CHECK_INT(status_of(loan.north, loan.id), ARRIVED);
    CHECK(CALL(loan.north.script, "A3D_DestroyObject", ball));
    expect_end_of_loan(loan);
}

TEST(a_goal_waits_for_a_server_that_is_late_after_the_daemon_was_killed) {
    struct loan loan = open_loan("{\"rebuild_wait\": 0.1}");
    for (int round = 0; round < 2; round++) {
        struct shard late = round ? loan.north : loan.south, early = round ? loan.south : loan.north;
        host_daemon_kill(loan.daemon);
        CHECK(HOST_WAIT(!is_connected(late) && !is_connected(early), PATIENCE));
        host_pause(late.host, true);
        host_daemon_start(loan.daemon);
        CHECK(HOST_WAIT(is_connected(early), PATIENCE));
        simulate(early, 0.3);
        host_pause(late.host, false);
        loan.player->position.y += 4;
        await_arrival(loan.north, loan.id, 2 + round, loan.player->position, 1);
    }
    CHECK_INT(count_events(loan.north, "A3D_OnCharacterBlocked"), 0);
    host_destroy(loan.south.host);
    host_destroy(loan.north.host);
    host_daemon_destroy(loan.daemon);
}

TEST(a_goal_ends_if_the_server_of_its_target_never_returns_to_a_new_daemon) {
    struct loan loan = open_loan("{\"rebuild_wait\": 0.1, \"grace\": 0.3}");
    host_daemon_kill(loan.daemon);
    host_destroy(loan.south.host);
    host_daemon_start(loan.daemon);
    expect_end_of_loan(loan);
}

TEST(the_mesh_answers_about_what_the_script_has_just_made) {
    struct shard shard = shard_alone();
    add_yard(shard);
    CHECK(CALL(shard.script, "A3D_IsWalkMeshLoaded"));
    vec3 point = UNTOUCHED;
    CHECK(!CALL(shard.script, "A3D_GetNearestWalkPoint", v3(25, 5, 0), &point, 3.0));
    CHECK(!CALL(shard.script, "A3D_GetNearestWalkPoint", v3(5, 5, 6.5), &point, 3.0));
    CHECK(!CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(15, 9, 50), &point));
    CHECK(v3_equal(point, UNTOUCHED) && !CALL(shard.script, "A3D_DidQueryFail"));
    CHECK(CALL(shard.script, "A3D_GetNearestWalkPoint", v3(5, 5, 5.5), &point, 3.0));
    CHECK_VEC(point, v3(5, 5, 0), 1e-4);
    CHECK(CALL(shard.script, "A3D_GetNearestWalkPoint", v3(45, 5, 0), &point, 1e9));
    CHECK_VEC(point, v3(17.7, 5, 0), 0.2);

    // A character's middle stops 0.3 m short of a wall, and the mesh up to a cell sooner.
    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(3, 4, 1), v3(15, 4, 1), &point));
    CHECK_VEC(point, v3(8.525, 4, 0), 0.08);
    int gate = add_block(shard, v3(8.9, 7, 0), v3(9.1, 18, 5), 3);
    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(15, 9, 1), &point));
    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(15, 9, 1), &point, 3, ANY));
    CHECK(!CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(15, 9, 1), &point, 4, ANY));

    // The yard is cut in two, and each part is about as likely as it is large.
    int north = 0;
    for (int i = 0; i < 200; i++) {
        CHECK(CALL(shard.script, "A3D_GetRandomWalkPoint", v3(7, 9, 1), 5.0, &point));
        CHECK(flat_gap(point, v3(7, 9, 0)) <= 5.001 && point.x < 8.7 && fabs(point.z) < 1e-4);
        north += point.y > 9;
    }
    CHECK_NEAR(north, 100, 35);
    CHECK(CALL(shard.script, "A3D_DestroyObject", gate));
    CHECK(!CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(15, 9, 1), &point));

    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(30, 9, 1), v3(35, 9, 1), &point));
    CHECK_VEC(point, v3(30, 9, 1), 0);
    point = UNTOUCHED;
    CHECK(!CALL(shard.script, "A3D_GetRandomWalkPoint", v3(30, 9, 1), 5.0, &point));
    const double bad[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(!CALL(shard.script, "A3D_GetRandomWalkPoint", v3(7, 9, 1), bad[i], &point) &&
              !CALL(shard.script, "A3D_GetNearestWalkPoint", v3(7, 9, 0), &point, bad[i]));
    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(NAN, 9, 1), v3(15, 9, 1), &point));
    CHECK(v3_equal(point, UNTOUCHED) && !CALL(shard.script, "A3D_DidQueryFail"));
    CHECK(CALL(shard.script, "A3D_WalkRayCast", v3(3, 9, 1), v3(1500, 9, 1), &point) &&
          CALL(shard.script, "A3D_DidQueryFail"));
    CHECK_CONTAINS(host_log(shard.host), "at most 1000 m apart");
    host_destroy(shard.host);
}

TEST(the_next_holder_of_an_id_is_neither_followed_nor_dragged_along) {
    static const char *const natives[] = {"A3D_CharacterFollowPlayer", "A3D_CharacterFollowVehicle",
                                          "A3D_CharacterFollowActor", "A3D_AttachActor"};
    struct shard shard = shard_alone();
    add_floor(shard);
    for (int kind = 0; kind < 4; kind++) {
        check_context("%s", natives[kind]);
        int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 0.9), 0.6, 1.8, ANY, ANY),
            id = 0;
        struct host_entity *entity = NULL;
        for (int holder = 0; holder < 2; holder++) {
            vec3 place = v3(holder ? -30 : 30, 0, 1);
            if (entity)
                host_remove_entity(shard.host, entity);
            entity = kind == 0   ? host_add_player(shard.host, place)
                     : kind == 1 ? host_add_vehicle(shard.host, 411, place)
                                 : host_add_actor(shard.host, place);
            id = holder ? id : entity->id;
            CHECK_INT(entity->id, id);
            if (kind == 3)
                CHECK(CALL(shard.script, "A3D_SetCharacterInput", walker, 1.0, 0.0, false, false));
            if (!holder)
                CHECK(CALL(shard.script, natives[kind], walker, id, 1.0) &&
                      HOST_WAIT(position_of(shard, walker).x > 0.2, PATIENCE));
        }
        simulate(shard, 0.15);
        if (kind < 3)
            CHECK_INT(count_events(shard, "A3D_OnCharacterBlocked"), kind + 1);
        CHECK_NEAR(entity->position.x, -30, 0);
        CHECK(CALL(shard.script, "A3D_DestroyObject", walker));
    }
    host_destroy(shard.host);
}

// A sheet from 1 to 19, with or without a wall all across it at y = 10.
static const char *save_yard(bool walled) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 1, 18, 0);
    fixture_add_box_mesh(builder, 2, aabb_make(v3(-10, -0.2, 0), v3(10, 0.2, 5)), 0);
    for (int model = 1; model <= 1 + walled; model++)
        fixture_place(builder, model, v3(10, 10, 0), quat_identity());
    struct map *map = fixture_bake(builder);
    fixture_require(map_save(map, scratch_path("yard.a3dmap"), &error), &error);
    map_close(map);
    return scratch_path("yard.a3dmap");
}

TEST(a_follower_goes_on_through_a_reload_and_walks_on_the_new_map) {
    struct shard shard = shard_start(shard_prepare((struct host_options){.database = save_yard(true)}));
    int id = add_runner(shard, 5, 7);
    struct host_entity *player = host_add_player(shard.host, v3(5, 14, 1));
    CHECK(CALL(shard.script, "A3D_CharacterFollowPlayer", id, player->id, 1.0));
    await_block(shard, id, 1, NO_WAY);
    save_yard(false);
    CHECK(CALL(shard.script, "A3D_Reload"));
    await_arrival(shard, id, 1, player->position, 1);
    vec3 point;
    CHECK(!CALL(shard.script, "A3D_WalkRayCast", v3(5, 7, 1), v3(5, 14, 1), &point));
    host_destroy(shard.host);
}

TEST(with_the_released_daemon_goals_fail_and_characters_still_walk) {
    char path[4096];
    snprintf(path, sizeof path, "%s/build/released/daemon/a3dd", getenv("A3D_SOURCE"));
    if (access(path, X_OK) != 0)
        check_skip("the last release is not built, which takes git's history");
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.program = path});
    struct shard shard = shard_join(daemon, "new");
    add_yard(shard);
    int id = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(3, 3, 0.9), 0.6, 1.8, ANY, ANY);
    CHECK(!CALL(shard.script, "A3D_CharacterGoTo", id, v3(3, 7, 0), 0.5));
    CHECK(!CALL(shard.script, "A3D_CharacterFollow", id, add_ball(shard, v3(6, 6, 0.5)), 1.0));
    CHECK_INT(status_of(shard, id), NONE);
    CHECK_INT(host_count_log_lines(shard.host, "of an older release"), 1);
    vec3 point = UNTOUCHED;
    CHECK(!CALL(shard.script, "A3D_IsWalkMeshLoaded"));
    CHECK(!CALL(shard.script, "A3D_GetNearestWalkPoint", v3(5, 5, 0), &point, 3.0) &&
          v3_equal(point, UNTOUCHED));
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", id, 0.0, 1.0, false, false));
    CHECK(HOST_WAIT(position_of(shard, id).y > 4, PATIENCE));
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}
