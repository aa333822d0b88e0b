// The model of a player's game, and the measures taken from it, against figures worked out by hand.
#include "tests/follow/gauge.h"
#include "tests/support/check.h"

static struct drawn look(double latency, struct host_rpc *rpcs, size_t count, double time) {
    struct screen *screen = screen_create(latency);
    screen_advance(screen, &(host_rpc_list){rpcs, count, count}, time);
    struct drawn drawn;
    CHECK(screen_look(screen, false, 1, &drawn));
    free(screen);
    return drawn;
}

static double heading(struct drawn drawn) {
    return atan2(drawn.attitude.m[1][0], drawn.attitude.m[0][0]) * 180 / PI;
}

static struct host_rpc trip[] = {
    {0, HOST_RPC_CREATE, 1, .angles = {0, 0, 350}},
    {1, HOST_RPC_MOVE, 1, .target = {4, 0, 0}, .angles = {0, 0, 30}, .speed = 2},
    {2.5, HOST_RPC_STOP, 1},
    {2.5, HOST_RPC_MOVE, 1, .target = {3, 1, 0}, .angles = {0, 0, 20}, .speed = 1},
};

TEST(an_object_travels_at_its_speed_and_turns_by_the_shortest_arc) {
    struct drawn halfway = look(0, trip, 2, 2);
    CHECK_VEC(halfway.position, v3(2, 0, 0), 1e-9);
    CHECK_NEAR(heading(halfway), 10, 1e-9);
    CHECK_VEC(look(0, trip, 2, 9).position, v3(4, 0, 0), 1e-9);
}

TEST(a_second_move_starts_where_the_first_was_stopped) {
    CHECK_VEC(look(0, trip, 4, 3).position, v3(3, 0.5, 0), 1e-9);
}

TEST(latency_delays_everything) {
    CHECK_VEC(look(0.1, trip, 4, 2).position, v3(1.8, 0, 0), 1e-9);
}

TEST(an_object_that_does_not_travel_does_not_turn) {
    struct host_rpc rpcs[] = {{0, HOST_RPC_CREATE, 1},
                              {1, HOST_RPC_MOVE, 1, .angles = {0, 0, 90}, .speed = 1}};
    CHECK_NEAR(heading(look(0, rpcs, 2, 5)), 0, 1e-9);
}

TEST(angles_apply_y_then_x_then_z) {
    // The x axis goes to -z about y, then to y about x, then to -x about z.
    struct attitude attitude = attitude_of_angles(v3(90, 90, 90));
    CHECK_VEC(v3(attitude.m[0][0], attitude.m[1][0], attitude.m[2][0]), v3(-1, 0, 0), 1e-9);
}

TEST(a_turn_is_found_again_even_near_half_a_turn) {
    struct attitude start = attitude_of_angles(v3(10, 20, 30));
    for (int tenths = 1; tenths <= 31; tenths++) {
        vec3 turn = v3_scale(v3(-0.6, 0, 0.8), tenths / 10.0);
        CHECK_VEC(attitude_turn(start, attitude_turned(start, turn)), turn, 1e-9);
    }
}

TEST(depth_in_a_block) {
    aabb block = aabb_make(v3(1, -5, -5), v3(3, 5, 5));
    struct shape_spec ball = sphere_spec(0.5), cube = box_spec(v3_splat(1));
    struct drawn drawn = {v3(0.7, 0, 0), attitude_of_angles(v3(0, 0, 45))};
    CHECK_NEAR(depth_in_block(&ball, drawn, block), 0.2, 1e-9);
    CHECK_NEAR(depth_in_block(&cube, drawn, block), sqrt(0.5) - 0.3, 1e-9);
    drawn.position = v3(0.6, 5.4, 0);
    CHECK_NEAR(depth_in_block(&ball, drawn, block), 0, 1e-9);
}

TEST(traffic_counts_a_stop_with_its_move) {
    struct traffic traffic = count_traffic(&(host_rpc_list){trip, 4, 4}, 0.5, 4.5);
    CHECK_NEAR(traffic.updates, 0.5, 1e-9);
    CHECK_NEAR(traffic.rpcs, 0.75, 1e-9);
    CHECK_INT(traffic.most_updates, 2);
    CHECK_INT(traffic.most_rpcs, 2);
}
