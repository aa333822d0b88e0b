// Many characters at once, and goals that move.
#include "common/random.h"
#include "tests/map/fixtures.h"
#include "tests/nav/buildings.h"
#include "tests/support/check.h"
#include "world/character.h"

struct overlaps {
    int samples, overlapping;
};

// A sample is one character in one tick. It counts if its box is a third of its width into another along both
// x and y.
static void sample(struct overlaps *overlaps, const uint64_t *crowd, int count) {
    for (int i = 0; i < count; i++) {
        bool overlapping = false;
        for (int k = 0; k < count; k++) {
            vec3 apart = v3_abs(v3_sub(trip_feet(crowd[i]), trip_feet(crowd[k])));
            overlapping |= k != i && apart.x < 0.4 && apart.y < 0.4 && apart.z < 1.8;
        }
        overlaps->samples++;
        overlaps->overlapping += overlapping;
    }
}

static int count_status(const uint64_t *crowd, int count, enum goal_status status) {
    int found = 0;
    for (int i = 0; i < count; i++)
        found += trip_body(crowd[i])->goal.status == status;
    return found;
}

static double furthest(const uint64_t *crowd, int count, vec3 from) {
    double most = 0;
    for (int i = 0; i < count; i++)
        most = max_of(most, v3_distance(trip_feet(crowd[i]), from));
    return most;
}

static void check_few_overlaps(struct overlaps overlaps) {
    printf("# %d of %d samples overlap\n", overlaps.overlapping, overlaps.samples);
    CHECK(50 * overlaps.overlapping < overlaps.samples);
}

TEST(fifty_chase_a_runner_round_walls_and_upstairs) {
    enum { CROWD = 50 };
    for (uint64_t seed = 2; seed <= 3; seed++) {
        check_context("building %d", (int)seed);
        trip_open_flat();
        struct building building = building_add(v3(3, 5, 0), seed);
        uint64_t runner = trip_character(building_point(&building, 14, -3, 0)), crowd[CROWD];
        trip_apply((struct command){COMMAND_SET, .set = {runner, PROPERTY_SPEED_FACTOR, 1.2}});
        trip_go_to(runner, building_point(&building, building.length - 4, 3, 1), 0.5);
        for (int i = 0; i < CROWD; i++) {
            int row = i / 10;
            crowd[i] = trip_character(building_point(&building, 16 + i % 10, -5 - row, 0));
            trip_follow(crowd[i], runner, 1.5);
        }
        struct overlaps overlaps = {0};
        while (trip.ticks < 2400 && (trip.ticks < 100 || count_status(crowd, CROWD, GOAL_ARRIVED) < CROWD)) {
            trip_tick();
            sample(&overlaps, crowd, CROWD);
            CHECK_INT(count_status(crowd, CROWD, GOAL_STUCK) + count_status(crowd, CROWD, GOAL_NO_WAY), 0);
        }
        printf("# all arrived after %.1f s, within %.1f m\n", trip.ticks / 20.0,
               furthest(crowd, CROWD, trip_feet(runner)));
        CHECK_INT(trip_body(runner)->goal.status, GOAL_ARRIVED);
        CHECK_INT(count_status(crowd, CROWD, GOAL_ARRIVED), CROWD);
        for (int i = 0; i < CROWD; i++)
            CHECK_NEAR(trip_feet(crowd[i]).z, building.storey, 0.01);
        check_few_overlaps(overlaps);
        trip_close();
    }
}

TEST(a_crowd_sent_to_one_place_gathers_round_it_and_sleeps) {
    enum { CROWD = 40 };
    trip_open_flat();
    uint64_t crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = trip_character(v3(2, 2, 0));
        trip_go_to(crowd[i], v3(16, 12, 0), 0.5);
    }
    for (int tick = 0; tick < 500; tick++)
        trip_tick();
    CHECK_INT(count_status(crowd, CROWD, GOAL_ARRIVED), CROWD);
    // Packed as tightly as their spacing allows, they would fill a half disc of 3.4 m.
    CHECK_THAT(furthest(crowd, CROWD, v3(16, 12, 0)) < 5, "%g", furthest(crowd, CROWD, v3(16, 12, 0)));
    struct overlaps overlaps = {0};
    sample(&overlaps, crowd, CROWD);
    CHECK_INT(overlaps.overlapping, 0);
    CHECK(engine_is_idle(trip.engine) && !navigator_is_busy(trip.navigator));
    trip_close();
}

TEST(those_who_cross_a_circle_pass_each_other) {
    for (int count = 2; count <= 16; count += 14) {
        check_context("%d", count);
        trip_open_flat();
        uint64_t crowd[16];
        vec3 centre = {9.6, 9.6, 0};
        for (int i = 0; i < count; i++) {
            vec3 out = v3_scale(v3(cos(2 * PI * i / count), sin(2 * PI * i / count), 0), 7);
            crowd[i] = trip_character(v3_add(centre, out));
            trip_go_to(crowd[i], v3_sub(centre, out), 0.5);
        }
        struct overlaps overlaps = {0};
        while (trip.ticks < 300 && count_status(crowd, count, GOAL_GOING) > 0) {
            trip_tick();
            sample(&overlaps, crowd, count);
        }
        printf("# %d crossed in %.1f s\n", count, trip.ticks / 20.0);
        CHECK_INT(count_status(crowd, count, GOAL_ARRIVED), count);
        check_few_overlaps(overlaps);
        trip_close();
    }
}

TEST(two_who_meet_where_there_is_no_room_still_get_by) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    trip_block(v3(1, 4, -1), v3(18, 5, 0));
    trip_block(v3(1, 3, 0), v3(18, 4, 5));
    trip_block(v3(1, 5, 0), v3(18, 6, 5));
    uint64_t east = trip_character(v3(3, 4.5, 0)), west = trip_character(v3(16, 4.5, 0));
    trip_go_to(east, v3(16, 4.5, 0), 0.5);
    trip_go_to(west, v3(3, 4.5, 0), 0.5);
    CHECK_INT(trip_finish(east, 10), GOAL_ARRIVED);
    CHECK_INT(trip_finish(west, 10), GOAL_ARRIVED);
    trip_close();
}

TEST(a_crowd_climbs_a_ladder_and_jumps_down_again) {
    enum { CROWD = 12 };
    trip_open(fixture_flat_map(v3(10, 10, 0), 1, 18), ATLAS_BYTES_LIMIT);
    trip_block(v3(10, 6, 0), v3(17, 14, 3.5));
    trip_zone(v3(9.7, 9.5, 0), v3(10, 10.5, 3.5), MEDIUM_LADDER);
    uint64_t bait = trip_character(v3(14, 10, 3.5)), crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = trip_character(v3(3, 4 + i, 0));
        trip_follow(crowd[i], bait, 1.5);
    }
    for (int up = 1; up >= 0; up--) {
        for (int tick = 0; tick < 500; tick++)
            trip_tick();
        CHECK_INT(count_status(crowd, CROWD, GOAL_ARRIVED), CROWD);
        for (int i = 0; i < CROWD; i++)
            CHECK_NEAR(trip_feet(crowd[i]).z, 3.5 * up, 0.01);
        trip_apply(
            (struct command){COMMAND_SET_VECTOR, .set_vector = {bait, PROPERTY_POSITION, {4, 4, 0.9}}});
    }
    trip_close();
}

TEST(followers_wait_under_a_roof_and_go_on_when_the_target_comes_down) {
    enum { CROWD = 8 };
    trip_open(fixture_flat_map(v3(10, 10, 0), 1, 18), ATLAS_BYTES_LIMIT);
    trip_block(v3(12, 8, 0), v3(16, 12, 5));
    uint64_t bait = trip_character(v3(13, 10, 5)), crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = trip_character(v3(3, 6 + i, 0));
        trip_follow(crowd[i], bait, 1.5);
    }
    for (int tick = 0; tick < 160; tick++)
        trip_tick();
    CHECK_INT(count_status(crowd, CROWD, GOAL_NO_WAY), CROWD);
    CHECK_THAT(furthest(crowd, CROWD, v3(13, 10, 0)) < 5, "%g", furthest(crowd, CROWD, v3(13, 10, 0)));
    trip_go_to(bait, v3(3, 3, 0), 0.5);
    CHECK_INT(trip_finish(bait, 1), GOAL_NO_WAY);
    trip_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {bait, PROPERTY_INPUT, {0, -1, 0}}});
    for (int tick = 0; tick < 30; tick++)
        trip_tick();
    trip_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {bait, PROPERTY_INPUT}});
    for (int tick = 0; tick < 120; tick++)
        trip_tick();
    CHECK_INT(count_status(crowd, CROWD, GOAL_ARRIVED), CROWD);
    trip_close();
}

// They rise all over the yard, and the runner is a player, who goes where they like and ends on the border of
// two tiles.
TEST(a_scattered_horde_all_comes_up_to_a_terrace) {
    enum { CROWD = 50 };
    static const vec3 way[] = {{-15, -10, 1}, {-2, 9, 1}, {4, 9, 1}, {4, 0, 1},
                               {8, 0, 1},     {14, 0, 4}, {21, 0, 4}};
    for (uint64_t seed = 1; seed <= 2; seed++) {
        check_context("seed %d", (int)seed);
        trip_open(map_empty(), ATLAS_BYTES_LIMIT);
        trip_block(v3(-30, -20, -2), v3(30, 20, 0));
        trip_block(v3(0.8, -20, 0), v3(1.2, 6, 5));
        trip_stairs(v3(8, 0, 0), v3(1, 0, 0), 2.5, 15, 0.2, 0.4);
        trip_block(v3(14, -6, 0), v3(26, 6, 3));
        struct body runner = body_defaults(BODY_PLAYER);
        runner.position = way[0];
        uint64_t player = trip_add(runner), crowd[CROWD];
        struct random random = {seed};
        for (int i = 0; i < CROWD; i++) {
            const walk_point_list *points;
            CHECK_INT(trip_ask(METHOD_WALK_RANDOM,
                               (struct walk_query){way[0], .radius = 25, .seed = random_next(&random)},
                               &points),
                      WALK_FOUND);
            crowd[i] = trip_character(points->items->position);
            trip_apply((struct command){
                COMMAND_SET, .set = {crowd[i], PROPERTY_SPEED_FACTOR, random_between(&random, 0.8, 1.1)}});
            trip_follow(crowd[i], player, 1);
        }
        struct overlaps overlaps = {0};
        for (size_t leg = 1; trip.ticks < 1200 &&
                             (leg < COUNT_OF(way) || count_status(crowd, CROWD, GOAL_ARRIVED) < CROWD);) {
            if (leg < COUNT_OF(way)) {
                runner.position = v3_add(runner.position, v3_limit(v3_sub(way[leg], runner.position), 0.28));
                leg += v3_distance(runner.position, way[leg]) < 0.01;
                trip_apply(
                    (struct command){COMMAND_POSE, .pose = {player, runner.position, quat_identity()}});
            }
            trip_tick();
            sample(&overlaps, crowd, CROWD);
        }
        CHECK_INT(count_status(crowd, CROWD, GOAL_ARRIVED), CROWD);
        for (int i = 0; i < CROWD; i++)
            CHECK_NEAR(trip_feet(crowd[i]).z, 3, 0.01);
        check_few_overlaps(overlaps);
        trip_close();
    }
}

TEST(a_follower_that_cannot_come_within_its_range_arrives_beside_the_target) {
    for (int solid = 0; solid < 2; solid++) {
        for (int wide = 0; wide < 2; wide++) {
            check_context("solid %d, wide %d", solid, wide);
            trip_open(fixture_flat_map(v3(10, 10, 0), 1, 18), ATLAS_BYTES_LIMIT);
            double width = wide ? 2 : 0.6, touch = (width + 0.6) / 2;
            uint64_t follower = trip_add(trip_character_body(v3(5, 5, 0), width, 1.8)),
                     target = trip_character(v3(12, 12, 0));
            if (solid)
                trip_apply((struct command){COMMAND_SET,
                                            .set = {follower, PROPERTY_OBSTACLES, OBSTACLE_CHARACTERS}});
            else
                trip_go_to(target, v3(12, 12, 0), 0.5);
            trip_follow(follower, target, 0.2);
            CHECK_INT(trip_finish(follower, 3.5), GOAL_ARRIVED);
            for (int tick = 0; tick < 100; tick++) {
                trip_tick();
                CHECK_INT(trip_body(follower)->goal.status, GOAL_ARRIVED);
            }
            CHECK_NEAR(flat_distance(trip_feet(follower), trip_feet(target)), 1.25 * touch,
                       0.25 * touch + 0.01);
            trip_close();
        }
    }
}

TEST(one_who_is_stunned_or_much_slower_is_overtaken) {
    for (int stunned = 0; stunned < 2; stunned++) {
        trip_open(fixture_flat_map(v3(10, 10, 0), 1, 18), ATLAS_BYTES_LIMIT);
        uint64_t prey = trip_character(v3(16, 10, 0)), slow = trip_character(v3(6, 10, 0)),
                 fast = trip_character(v3(3, 10, 0));
        trip_apply((struct command){COMMAND_SET, .set = {slow, PROPERTY_SPEED_FACTOR, stunned ? 0 : 0.2}});
        trip_follow(slow, prey, 1.5);
        trip_follow(fast, prey, 1.5);
        CHECK_INT(trip_finish(fast, 11.5 / 4.317 + 1), GOAL_ARRIVED);
        trip_close();
    }
}
