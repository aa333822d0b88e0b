// Expected values come from the slowing rule in closed form, from momentum and from geometry.
#include "common/random.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"

enum { MOVE, DISC, WALL, POCKET };

static struct shard shard;

struct step {
    int disc, kind, time, next, other;
    double x, y, speed;
};

// Tables need no daemon.
static void start(void) {
    shard = shard_start(shard_prepare((struct host_options){.daemon_program = ""}));
}

static int default_table(void) {
    return CALL(shard.script, "A3D_CreateDiscTable", 0.05, 0.3, 0.01, 0.1);
}

// Nothing slows on it for a minute.
static int ice(void) {
    return CALL(shard.script, "A3D_CreateDiscTable", 1e6, 0.0, 0.0, 60.0);
}

static int add_disc(int table, double x, double y, double radius, double bounce) {
    return CALL(shard.script, "A3D_AddDisc", table, x, y, radius, bounce);
}

static int add_wall(int table, double x, double y, double to_x, double to_y) {
    return CALL(shard.script, "A3D_AddDiscWall", table, x, y, to_x, to_y, 0.8, 0.95);
}

static int run(int table, int disc, double x, double y) {
    return CALL(shard.script, "A3D_RunDiscTable", table, disc, x, y, 20.0, 4096);
}

static struct step step_at(int table, int index) {
    struct step s = {0};
    CHECK(CALL(shard.script, "A3D_GetDiscStep", table, index, &s.disc, &s.kind, &s.time, &s.x, &s.y, &s.next,
               &s.other, &s.speed));
    return s;
}

static vec3 place_of(int table, int disc) {
    vec3 place = {0};
    CHECK(CALL(shard.script, "A3D_GetDiscPosition", table, disc, &place.x, &place.y));
    return place;
}

static vec3 velocity_after(int table, int index) {
    struct step from = step_at(table, index), to = step_at(table, from.next);
    return v3_scale(v3(to.x - from.x, to.y - from.y, 0), 1000.0 / (to.time - from.time));
}

TEST(a_free_disc_gives_the_published_figures) {
    const struct {
        double speed, distance;
        int steps, time;
    } cases[] = {{2, 5.262, 84, 8300}, {5, 14.786, 112, 11100}, {0, 0, 1, 0}};
    start();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int table = default_table(), disc = add_disc(table, 1, 2, 0.1, 0.95), count = cases[i].steps;
        CHECK_INT(run(table, disc, 0.6 * cases[i].speed, -0.8 * cases[i].speed), count);
        CHECK_INT(CALL(shard.script, "A3D_GetDiscStepCount", table), count);
        CHECK_VEC(place_of(table, disc), v3(1 + 0.6 * cases[i].distance, 2 - 0.8 * cases[i].distance, 0),
                  6e-4);
        CHECK_INT(step_at(table, count - 1).time, cases[i].time);
        for (int k = 0; k < count; k++) {
            struct step step = step_at(table, k);
            CHECK(step.kind == MOVE && step.other == -1 && step.speed == 0 && step.time == 100 * k);
            CHECK_INT(step.next, k + 1 < count ? k + 1 : -1);
            // s + 1/6 falls by 3% at each slowing.
            if (k + 1 < count)
                CHECK_NEAR(v3_length(velocity_after(table, k)),
                           (cases[i].speed + 1 / 6.0) * pow(0.97, k) - 1 / 6.0, 1e-4);
        }
    }
    host_destroy(shard.host);
}

TEST(a_knock_shares_momentum_by_the_mean_bounce) {
    start();
    // Centres meet 1 m apart, along (0.8, 0.6), after 2.2 m.
    int table = ice(), struck = add_disc(table, 3, 0.6, 0.7, 1), cue = add_disc(table, 0, 0, 0.3, 0.6);
    int idle = add_disc(table, 0, 50, 1, 1), out = add_disc(table, 1, 0, 0.3, 1);
    CHECK(CALL(shard.script, "A3D_SetDiscOnTable", table, out, false));
    CHECK_INT(run(table, cue, 2, 0), 5);
    struct step first = step_at(table, 1), second = step_at(table, 2);
    CHECK(first.disc == cue && first.kind == DISC && first.other == struck && first.time == 1100);
    CHECK(second.disc == struck && second.kind == DISC && second.other == cue && second.time == 1100);
    CHECK_VEC(v3(first.x, first.y, first.speed), v3(2.2, 0, 1.6), 1e-5);
    CHECK_VEC(v3(second.x, second.y, second.speed), v3(3, 0.6, 1.6), 1e-5);
    vec3 given = v3_scale(v3(0.8, 0.6, 0), 1.8 * 1.6 / 2);
    CHECK_VEC(velocity_after(table, 2), given, 1e-5);
    CHECK_VEC(velocity_after(table, 1), v3_sub(v3(2, 0, 0), given), 1e-5);
    CHECK_VEC(place_of(table, idle), v3(0, 50, 0), 0);
    host_destroy(shard.host);
}

TEST(a_wall_has_two_faces_and_two_ends) {
    start();
    for (int side = -1; side <= 1; side += 2) {
        int table = ice(), disc = add_disc(table, 0, 2.5 * side, 0.5, 1);
        CHECK_INT(add_wall(table, 1, 1.5 * side, 1, 1.5 * side), 0);
        CHECK_INT(add_wall(table, -5, 0, 5, 0), 1);
        CHECK_INT(run(table, disc, 1, -side), 3);
        struct step face = step_at(table, 1);
        CHECK(face.kind == WALL && face.other == 1 && face.time == 2000);
        CHECK_VEC(v3(face.x, face.y, face.speed), v3(2, 0.5 * side, 1), 1e-5);
        CHECK_VEC(velocity_after(table, 1), v3(0.95, 0.8 * side, 0), 1e-5);

        // It passes 0.3 m beside the end, whose normal is then (0.6, 0.8).
        CHECK(CALL(shard.script, "A3D_SetDiscPosition", table, disc, 5.3 * side, 2.4));
        CHECK_INT(run(table, disc, 0, -1), 3);
        struct step end = step_at(table, 1);
        CHECK(end.kind == WALL && end.other == 1 && end.time == 2000);
        CHECK_NEAR(end.speed, 0.8, 1e-4);
        vec3 normal = v3(0.6 * side, 0.8, 0), along = v3_add_scaled(v3(0, -1, 0), normal, 0.8);
        CHECK_VEC(velocity_after(table, 1), v3_add_scaled(v3_scale(along, 0.95), normal, 0.8 * 0.8), 1e-4);
    }
    host_destroy(shard.host);
}

TEST(a_pocket_takes_a_disc_that_runs_into_it) {
    start();
    int table = ice(), disc = add_disc(table, 0, 0, 0.25, 1), resting = add_disc(table, 0, 9, 0.25, 1);
    CHECK_INT(CALL(shard.script, "A3D_AddDiscPocket", table, -0.1, 0.0, 0.5), 0);
    CHECK_INT(CALL(shard.script, "A3D_AddDiscPocket", table, 0.0, 9.0, 0.5), 1);
    CHECK_INT(CALL(shard.script, "A3D_AddDiscPocket", table, 4.0, 0.0, 0.75), 2);
    CHECK_INT(run(table, disc, 2, 0), 2);
    struct step step = step_at(table, 1);
    CHECK(step.kind == POCKET && step.other == 2 && step.time == 1500 && step.speed == 0 && step.next == -1);
    CHECK_VEC(place_of(table, disc), v3(3, 0, 0), 1e-6);
    CHECK(CALL(shard.script, "A3D_IsDiscOnTable", table, resting));
    CHECK(CALL(shard.script, "A3D_SetDiscPosition", table, disc, 1.0, 0.0));
    CHECK(!CALL(shard.script, "A3D_IsDiscOnTable", table, disc));
    CHECK_INT(run(table, disc, 1, 0), 0);
    CHECK_INT(CALL(shard.script, "A3D_GetDiscStepCount", table), 2);
    CHECK(CALL(shard.script, "A3D_SetDiscOnTable", table, disc, true));
    CHECK_INT(run(table, disc, 1, 0), 2);
    host_destroy(shard.host);
}

TEST(events_at_one_moment_keep_their_order) {
    start();
    // The disc reaches a pocket, a wall and a disc, all at the first slowing, which takes nothing off.
    int table = CALL(shard.script, "A3D_CreateDiscTable", 0.0, 0.0, 0.0, 1.0),
        cue = add_disc(table, 0, 0, 1, 1);
    CALL(shard.script, "A3D_AddDiscPocket", table, 3.0, 0.0, 1.0);
    add_wall(table, 2, -0.5, 2, 0.5);
    int other = add_disc(table, 3, 0, 1, -1);
    CHECK(run(table, cue, 1, 0) > 5);
    const int kinds[] = {MOVE, MOVE, DISC, DISC, WALL}, discs[] = {cue, cue, cue, other, cue};
    for (int i = 1; i < 5; i++) {
        struct step step = step_at(table, i);
        CHECK(step.time == 1000 && step.kind == kinds[i] && step.disc == discs[i]);
    }
    host_destroy(shard.host);
}

TEST(a_run_ends_at_its_time_or_its_steps) {
    start();
    int table = default_table(), disc = add_disc(table, 0, 0, 0.1, 1);
    add_disc(table, 0, 9, 0.1, 1);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", table, disc, 2.0, 0.0, 0.25, 4096), 5);
    CHECK(step_at(table, 3).time == 300 && step_at(table, 4).time == 300);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", table, disc, 2.0, 0.0, 20.0, 20), 15);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", table, disc, 2.0, 0.0, 20.0, 8), 3);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", table, disc, 2.0, 0.0, 20.0, 7), 0);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", table, disc, 2.0, 0.0, 0.0, 4096), 0);
    CHECK_INT(CALL(shard.script, "A3D_GetDiscStepCount", table), 3);
    host_destroy(shard.host);
}

TEST(a_break_keeps_every_disc_on_the_cloth_and_apart) {
    const double radius = 0.04;
    start();
    struct random random = {20};
    for (int round = 0; round < 20; round++) {
        check_context("round %d", round);
        int table = default_table(), cue = add_disc(table, -0.6, 0, radius, 0.95);
        for (int side = -1; side <= 1; side += 2) {
            add_wall(table, -1.1, 0.55 * side, 1.1, 0.55 * side);
            add_wall(table, 1.1 * side, -0.55, 1.1 * side, 0.55);
        }
        for (int row = 0; row < 5; row++)
            for (int i = 0; i <= row; i++)
                add_disc(table, 0.5 + row * 0.07, (2 * i - row) * 0.0405, radius, 0.95);
        int count = run(table, cue, random_between(&random, 2, 8), random_between(&random, -0.2, 0.2)),
            knocks = 0;
        CHECK(count > 100 && count < 4096 - 3 * 16);
        for (int i = 0, time = 0; i < count; i++) {
            struct step step = step_at(table, i);
            CHECK(step.time >= time && fabs(step.x) < 1.1 - radius + 1e-4 &&
                  fabs(step.y) < 0.55 - radius + 1e-4);
            CHECK(step.next == -1 || (step.next > i && step_at(table, step.next).disc == step.disc));
            time = step.time;
            knocks += step.kind == DISC;
        }
        CHECK(knocks > 20);
        for (int a = 0; a < 16; a++)
            for (int b = 0; b < a; b++)
                CHECK(v3_distance(place_of(table, a), place_of(table, b)) > 2 * radius - 1e-4);
    }
    host_destroy(shard.host);
}

TEST(bad_numbers_change_nothing) {
    start();
    const double bad[] = {NAN, INFINITY, -1};
    int table = default_table(), disc = add_disc(table, 0, 0, 0.1, 1);
    CHECK_INT(run(table, disc, 0, 0), 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        for (int k = 0; k < 4; k++)
            CHECK_INT(CALL(shard.script, "A3D_CreateDiscTable", k == 0 ? bad[i] : 1, k == 1 ? bad[i] : 1,
                           k == 2 ? bad[i] : 1, k == 3 ? bad[i] : 1),
                      -1);
        CHECK_INT(add_disc(table, 0, 0, bad[i], 1), -1);
        CHECK_INT(CALL(shard.script, "A3D_AddDiscPocket", table, 0.0, 0.0, bad[i]), -1);
    }
    CHECK_INT(CALL(shard.script, "A3D_CreateDiscTable", 0.0, 0.0, 0.0, 0.0), -1);
    CHECK(add_disc(table, 0, 0, 0, 1) == -1 && add_disc(table, 0, 0, 1, NAN) == -1 &&
          add_disc(7, 0, 0, 1, 1) == -1);
    CHECK(add_wall(table, 0, 0, 1, NAN) == -1 && add_wall(-1, 0, 0, 1, 1) == -1);
    CHECK(!CALL(shard.script, "A3D_SetDiscPosition", table, disc, 1.0, NAN));
    CHECK(!CALL(shard.script, "A3D_SetDiscPosition", table, -1, 1.0, 1.0));
    CHECK(run(table, disc, NAN, 0) == 0 && run(table, 1, 1, 0) == 0 && run(table, disc, 1e30, 0) == 0);
    CHECK_INT(host_count_log_lines(shard.host, "too large for a float"), 1);
    int kept = 7;
    for (int step = -1; step <= 1; step += 2)
        CHECK(!CALL(shard.script, "A3D_GetDiscStep", table, step, &kept, &kept, &kept, &kept, &kept, &kept,
                    &kept, &kept));
    CHECK(kept == 7 && CALL(shard.script, "A3D_GetDiscStepCount", table) == 1);
    CHECK_VEC(place_of(table, disc), v3_splat(0), 0);
    host_destroy(shard.host);
}

TEST(tables_go_with_their_script_and_ids_come_back) {
    start();
    struct host_script *other = host_load_filterscript(shard.host);
    int mine = default_table(), theirs = CALL(other, "A3D_CreateDiscTable", 0.0, 0.0, 0.0, 1.0);
    CHECK(mine == 0 && theirs == 1 && add_disc(theirs, 0, 0, 1, 1) == 0);
    host_unload_script(other);
    CHECK(CALL(shard.script, "A3D_IsValidDiscTable", mine) &&
          !CALL(shard.script, "A3D_IsValidDiscTable", theirs));
    CHECK(CALL(shard.script, "A3D_DestroyDiscTable", mine) &&
          !CALL(shard.script, "A3D_DestroyDiscTable", mine));
    CHECK(default_table() == mine && default_table() == theirs && add_disc(theirs, 0, 0, 1, 1) == 0);
    host_destroy(shard.host);
}

TEST(each_limit_refuses_and_says_so_once) {
    start();
    for (int i = 0; i < 1026; i++)
        CHECK_INT(CALL(shard.script, "A3D_CreateDiscTable", 0.0, 0.0, 0.0, 0.001), i < 1024 ? i : -1);
    for (int i = 0; i < 4098; i++) {
        CHECK_INT(add_wall(0, i, 5, i + 1, 5), i < 4096 ? i : -1);
        CHECK_INT(add_disc(0, i, -5, 0.1, 1), i < 1024 ? i : -1);
        CHECK_INT(CALL(shard.script, "A3D_AddDiscPocket", 0, (double)i, 9.0, 0.1), i < 1024 ? i : -1);
    }
    CHECK_INT(host_count_log_lines(shard.host, "there can be no more than"), 4);
    // An event costs 6,144 tests, and the launch and the end each add a step.
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", 0, 0, -1.0, 0.0, 1e9, INT32_MAX), (1 << 24) / 6144 + 2);
    add_disc(1, 0, 0, 1, 1);
    CHECK_INT(CALL(shard.script, "A3D_RunDiscTable", 1, 0, 1.0, 0.0, 1e9, INT32_MAX), 65536 - 2);
    CHECK_INT(host_count_log_lines(shard.host, "ended a run early"), 1);
    host_destroy(shard.host);
}
