// The navigator of a build without Recast.
#include "tests/nav/field_trip.h"
#include "tests/support/check.h"

TEST(characters_head_straight_for_a_goal_and_pass_each_other) {
    trip_open_flat();
    uint64_t east = trip_character(v3(0, 0, 0)), west = trip_character(v3(12, 0, 0));
    trip_go_to(east, v3(12, 0, 1), 0.5);
    trip_go_to(west, v3(0, 0, 0), 0.5);
    while (trip.ticks < 80) {
        trip_tick();
        CHECK(flat_distance(trip_feet(east), trip_feet(west)) > 0.55);
    }
    CHECK(trip_body(east)->goal.status == GOAL_ARRIVED && trip_body(west)->goal.status == GOAL_ARRIVED);
    CHECK_VEC(trip_feet(east), v3(12, 0, 0), 0.5);
    trip_close();
}

TEST(a_wall_or_a_height_gets_them_stuck) {
    trip_open_flat();
    trip_block(v3(3, -5, 0), v3(4, 5, 3));
    uint64_t walled = trip_character(v3(0, 0, 0)), below = trip_character(v3(0, 20, 0));
    trip_go_to(walled, v3(8, 0, 0), 0.5);
    trip_go_to(below, v3(2, 20, 10), 0.5);
    CHECK_INT(trip_finish(walled, 6), GOAL_STUCK);
    CHECK_INT(trip_finish(below, 6), GOAL_STUCK);
    trip_close();
}

TEST(questions_say_that_there_is_no_mesh) {
    trip_open_flat();
    const walk_point_list *points;
    CHECK(!atlas_has_meshes());
    CHECK_INT(trip_ask(METHOD_WALK_NEAREST, (struct walk_query){.radius = 3}, &points), WALK_NO_MESH);
    trip_close();
}
