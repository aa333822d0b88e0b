// Scenery that changes, worlds and interiors, long ways, and the limits.
#include "tests/map/fixtures.h"
#include "tests/nav/field_trip.h"
#include "tests/support/check.h"

// A wall along y = 10 on a sheet from 1 to 19, with gateways at x = 4 and at x = 16.
static void open_gateways(void) {
    trip_open(fixture_flat_map(v3(10, 10, 0), 1, 18), ATLAS_BYTES_LIMIT);
    trip_block(v3(0, 9.9, 0), v3(3, 10.1, 5));
    trip_block(v3(5, 9.9, 0), v3(15, 10.1, 5));
    trip_block(v3(17, 9.9, 0), v3(20, 10.1, 5));
}

static uint64_t add_gate(double x, double z) {
    return trip_block(v3(x - 1, 9.9, z), v3(x + 1, 10.1, z + 5));
}

// Where its path crosses the wall, or 0.
static double gateway_of(uint64_t walker) {
    const vec3 *corners;
    for (size_t i = trip_path(walker, &corners); i-- > 1;)
        if (corners[i - 1].y < 10 && corners[i].y >= 10)
            return v3_lerp(corners[i - 1], corners[i],
                           (10 - corners[i - 1].y) / (corners[i].y - corners[i - 1].y))
                .x;
    return 0;
}

static void run(double seconds) {
    for (int tick = 0; tick < seconds * 20; tick++)
        trip_tick();
}

static void set(uint64_t handle, enum property property, double value) {
    trip_apply((struct command){COMMAND_SET, .set = {handle, property, value}});
}

static uint64_t send_north(void) {
    uint64_t walker = trip_character(v3(4, 2, 0));
    trip_go_to(walker, v3(4, 18, 0), 0.5);
    return walker;
}

TEST(a_gate_that_closes_gives_a_new_path_within_half_a_second) {
    for (int travels = 0; travels < 2; travels++) {
        open_gateways();
        trip.tiles_a_tick = 1;
        uint64_t gate = add_gate(4, 3), walker = send_north();
        run(0.4);
        CHECK_NEAR(gateway_of(walker), 4, 1);
        if (travels)
            trip_apply((struct command){COMMAND_TRAVEL, .travel = {gate, {4, 10, 2.5}, quat_identity(), 6}});
        else
            trip_apply(
                (struct command){COMMAND_SET_VECTOR, .set_vector = {gate, PROPERTY_POSITION, {4, 10, 2.5}}});
        while (trip_body(gate)->awake)
            trip_tick();
        run(0.5);
        CHECK_NEAR(gateway_of(walker), 16, 1);
        CHECK_INT(trip_finish(walker, 15), GOAL_ARRIVED);
        trip_close();
    }
}

TEST(a_gate_that_opens_is_taken_and_the_last_one_to_close_ends_the_goal) {
    open_gateways();
    uint64_t gate = add_gate(4, 0), walker = send_north();
    set(walker, PROPERTY_SPEED_FACTOR, 0.25);
    run(0.3);
    CHECK_NEAR(gateway_of(walker), 16, 1);
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {gate}});
    run(2.2);
    CHECK_NEAR(gateway_of(walker), 4, 1);
    add_gate(4, 0);
    add_gate(16, 0);
    CHECK_INT(trip_finish(walker, 0.5), GOAL_NO_WAY);
    trip_close();
}

// Also from the callback of the last, whose verdict is then still at hand.
TEST(a_goal_given_just_after_a_gate_opens_waits_for_the_new_tile) {
    for (int pause = 0; pause <= 5; pause += 5) {
        open_gateways();
        add_gate(16, 0);
        uint64_t gate = add_gate(4, 0), walker = send_north();
        CHECK_INT(trip_finish(walker, 1), GOAL_NO_WAY);
        run(pause);
        trip.tiles_a_tick = 0;
        trip_apply((struct command){COMMAND_DESTROY, .destroy = {gate}});
        trip_go_to(walker, v3(4, 18, 0), 0.5);
        CHECK_INT(trip_finish(walker, 5), GOAL_GOING);
        trip.tiles_a_tick = 1;
        CHECK_INT(trip_finish(walker, 5), GOAL_ARRIVED);
        trip_close();
    }
}

TEST(scenery_that_never_stops_changing_holds_nobody_up) {
    open_gateways();
    uint64_t crate = trip_block(v3(10, 3, 0), v3(11, 4, 1)), walker = send_north();
    while (trip_body(walker)->goal.status == GOAL_GOING && trip.ticks < 200) {
        trip_apply((struct command){
            COMMAND_SET_VECTOR, .set_vector = {crate, PROPERTY_POSITION, {10, 3 + trip.ticks * 0.01, 0.5}}});
        trip_tick();
    }
    CHECK_INT(trip_body(walker)->goal.status, GOAL_ARRIVED);
    CHECK_NEAR(trip.ticks / 20.0, 15.5 / 4.317, 0.5);
    CHECK(trip.tiles_built < trip.ticks / 2);
    trip_close();
}

TEST(a_write_that_changes_no_scenery_builds_no_tile) {
    open_gateways();
    uint64_t gate = add_gate(16, 0), walker = send_north();
    run(1);
    int built = trip.tiles_built;
    set(gate, PROPERTY_FRICTION, 0.9);
    trip_zone(v3(3, 9, 0), v3(5, 11, 2), MEDIUM_NONE);
    CHECK_INT(trip_finish(walker, 5), GOAL_ARRIVED);
    CHECK_INT(trip.tiles_built, built);
    trip_close();
}

TEST(each_world_and_interior_has_its_own_statics) {
    static const enum property layers[] = {PROPERTY_WORLD, PROPERTY_INTERIOR};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        open_gateways();
        set(add_gate(4, 0), layers[i], 7);
        uint64_t inside = send_north(), outside = send_north();
        set(inside, layers[i], 7);
        set(outside, layers[i], 8);
        run(0.3);
        CHECK_NEAR(gateway_of(inside), 16, 1);
        CHECK_NEAR(gateway_of(outside), 4, 1);
        set(inside, layers[i], 8);
        run(0.2);
        CHECK_NEAR(gateway_of(inside), 4, 1);
        set(inside, layers[i], 7);
        trip_follow(inside, outside, 1);
        CHECK_INT(trip_finish(inside, 0.2), GOAL_NO_WAY);
        trip_close();
    }
}

TEST(a_removed_building_leaves_the_mesh_of_its_world) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, 1, 1, 18, 0);
    fixture_add_box_mesh(builder, 2, aabb_make(v3(-10, -1, 0), v3(10, 1, 5)), 0);
    fixture_place(builder, 1, v3(10, 10, 0), quat_identity());
    fixture_place(builder, 2, v3(10, 10, 0), quat_identity());
    trip_open(fixture_bake(builder), ATLAS_BYTES_LIMIT);
    for (int removed = 0; removed < 2; removed++) {
        for (int world = 1; world <= 2; world++) {
            uint64_t walker = send_north();
            set(walker, PROPERTY_WORLD, world);
            CHECK_INT(trip_finish(walker, 6), removed && world == 2 ? GOAL_ARRIVED : GOAL_NO_WAY);
        }
        trip_apply(
            (struct command){COMMAND_BUILDING, .building = {BUILDING_REMOVE, 1, 2, {10, 10, 0}, 1, 2, -1}});
    }
    trip_close();
}

TEST(what_the_mesh_does_not_know_of_gets_a_character_stuck) {
    open_gateways();
    uint64_t gate = add_gate(4, 0), walker = send_north();
    trip_apply((struct command){COMMAND_TRAVEL, .travel = {gate, {4, 10, 2}, quat_identity(), 0.001}});
    CHECK_INT(trip_finish(walker, 4.4), GOAL_GOING);
    CHECK_INT(trip_finish(walker, 3), GOAL_STUCK);
    run(2);
    CHECK(!trip_body(walker)->awake || trip_body(walker)->state & STATE_ON_GROUND);
    CHECK(v3_equal(engine_body(trip.engine, walker)->input, v3_splat(0)));
    trip_close();
}

TEST(a_character_that_is_knocked_or_put_off_its_path_finds_another) {
    open_gateways();
    uint64_t walker = send_north();
    run(1);
    trip_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {walker, PROPERTY_VELOCITY, {14, 0, 8}}});
    run(1);
    trip_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {walker, PROPERTY_POSITION, {18, 8, 3}}});
    run(0.65);
    CHECK_NEAR(gateway_of(walker), 16, 1);
    CHECK_INT(trip_finish(walker, 8), GOAL_ARRIVED);
    trip_close();
}

TEST(fast_and_slow_characters_keep_to_a_narrow_way) {
    static const double factors[] = {0.2, 2, 4};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        check_context("%g", factors[i]);
        trip_open(map_empty(), ATLAS_BYTES_LIMIT);
        trip_block(v3(2, 2, -1), v3(12, 3, 0));
        trip_block(v3(11, 2, -1), v3(12, 8, 0));
        trip_block(v3(5, 7, -1), v3(12, 8, 0));
        uint64_t walker = trip_character(v3(3, 2.5, 0));
        set(walker, PROPERTY_SPEED_FACTOR, factors[i]);
        trip_go_to(walker, v3(5.5, 7.5, 0), 0.2);
        CHECK_INT(trip_finish(walker, 1.25 * 19 / 4.317 / factors[i] + 0.5), GOAL_ARRIVED);
        run(1);
        CHECK_VEC(trip_feet(walker), v3(5.5, 7.5, 0), 0.2);
        trip_close();
    }
}

// A causeway leads 75 m out and back, through tiles that the straight line never touches.
TEST(a_long_way_round_is_found_through_tiles_that_are_not_yet_built) {
    for (int length = 75; length <= 135; length += 60) {
        trip_open(map_empty(), ATLAS_BYTES_LIMIT);
        trip_block(v3(2, 2, -1), v3(length, 4, 0));
        trip_block(v3(2, 12, -1), v3(length, 14, 0));
        trip_block(v3(length - 2, 2, -1), v3(length, 14, 0));
        uint64_t walker = trip_character(v3(3, 3, 0));
        trip_go_to(walker, v3(3, 13, 0), 0.5);
        CHECK_INT(trip_finish(walker, 45), length < 100 ? GOAL_ARRIVED : GOAL_NO_WAY);
        trip_close();
    }
}

// The cache has room for the mesh and some 12 tiles of the causeway.
TEST(a_walk_longer_than_the_cache_holds_goes_on) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    const walk_point_list *points;
    trip_block(v3(0, 8, -1), v3(1000, 11, 0));
    trip_ask(METHOD_WALK_NEAREST, (struct walk_query){{9, 9, 0}, .radius = 1}, &points);
    size_t one = atlas_memory(trip.atlas);
    trip_ask(METHOD_WALK_NEAREST, (struct walk_query){{29, 9, 0}, .radius = 1}, &points);
    size_t tile = atlas_memory(trip.atlas) - one, limit = one + 12 * tile;
    trip_close();

    trip_open(map_empty(), limit);
    trip_block(v3(0, 8, -1), v3(1000, 11, 0));
    uint64_t walker = trip_character(v3(2, 9, 0));
    set(walker, PROPERTY_SPEED_FACTOR, 3);
    for (int x = 60; x <= 600; x += 60) {
        trip_go_to(walker, v3(x, 9, 0), 0.5);
        CHECK_INT(trip_finish(walker, 10), GOAL_ARRIVED);
        CHECK(atlas_memory(trip.atlas) < limit + 6 * tile);
    }
    trip_go_to(walker, v3(2, 9, 0), 0.5);
    CHECK_INT(trip_finish(walker, 60), GOAL_OVER_LIMIT);
    trip_close();
}

TEST(a_far_goal_is_set_out_for_before_all_tiles_are_there) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    trip_block(v3(0, 8, -1), v3(500, 11, 0));
    trip.tiles_a_tick = 1;
    uint64_t walker = trip_character(v3(2, 9, 0));
    set(walker, PROPERTY_SPEED_FACTOR, 4);
    trip_go_to(walker, v3(490, 10, 0), 0.5);
    run(0.5);
    CHECK(trip_feet(walker).x > 4);
    CHECK_INT(trip_finish(walker, 30), GOAL_ARRIVED);
    trip_close();
}

TEST(limits_end_the_goal_and_move_nobody) {
    open_gateways();
    uint64_t wide = trip_add(trip_character_body(v3(10, 4, 0), 3.1, 2)), far = trip_character(v3(4, 2, 0));
    trip_go_to(wide, v3(12, 4, 0), 0.5);
    trip_go_to(far, v3(20001, 0, 0), 0.5);
    CHECK_INT(trip_finish(wide, 0.1), GOAL_OVER_LIMIT);
    CHECK_INT(trip_finish(far, 0.1), GOAL_OVER_LIMIT);
    CHECK_VEC(trip_feet(far), v3(4, 2, 0), 0.01);

    trip.tiles_a_tick = 0;
    uint64_t last = 0;
    for (int world = 0; world <= ATLAS_MESHES_LIMIT; world++) {
        set(last = send_north(), PROPERTY_WORLD, world);
        CHECK_INT(trip_finish(last, 0.05), world < ATLAS_MESHES_LIMIT ? GOAL_GOING : GOAL_OVER_LIMIT);
    }
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {last - 1}});
    trip_tick();
    trip_go_to(last, v3(4, 18, 0), 0.5);
    CHECK_INT(trip_finish(last, 0.2), GOAL_GOING);
    trip_close();
}

TEST(one_character_more_than_the_limit_is_refused) {
    trip_open_flat();
    trip.tiles_a_tick = 0;
    uint64_t last = 0;
    for (int i = 0; i <= STEERED_LIMIT; i++) {
        int row = i / 64;
        trip_go_to(last = trip_character(v3(i % 64, row, 0)), v3(0, 80, 0), 0.5);
    }
    trip_tick();
    CHECK_INT(trip_body(last - 1)->goal.status, GOAL_GOING);
    CHECK_INT(trip_body(last)->goal.status, GOAL_OVER_LIMIT);
    trip_close();
}

// Pillars 1.5 m apart on 8 storeys.
TEST(a_tile_with_too_many_polygons_keeps_its_lower_storeys) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    for (int storey = 0; storey < 8; storey++)
        trip_block(v3(3, 3, 3 * storey - 0.2), v3(16, 16, 3 * storey));
    for (int i = 0; i < 64; i++) {
        int row = i / 8;
        vec3 foot = v3(4.2 + 1.5 * (i % 8), 4.2 + 1.5 * row, 0);
        trip_block(foot, v3_add(foot, v3(0.1, 0.1, 30)));
    }
    uint64_t walker = trip_character(v3(3.5, 3.5, 0));
    trip_go_to(walker, v3(15.5, 15.5, 0), 0.5);
    CHECK_INT(trip_finish(walker, 12), GOAL_ARRIVED);
    CHECK_INT(trip.tiles_cut, 1);
    trip_close();
}

TEST(a_goal_on_a_roof_or_in_a_locked_room_is_given_up_after_few_tiles) {
    for (int roof = 0; roof < 2; roof++) {
        trip_open_flat();
        trip_block(v3(10, 10, 3), v3(30, 25, 5));
        for (int side = 0; side < 4; side++)
            trip_block(v3(side == 1 ? 29 : 10, side == 2 ? 24 : 10, 0),
                       v3(side == 0 ? 11 : 30, side == 3 ? 11 : 25, 3));
        uint64_t walker = send_north();
        trip_go_to(walker, v3(25, 15, 5 * roof), 0.5);
        CHECK_INT(trip_finish(walker, 2), GOAL_NO_WAY);
        CHECK_THAT(trip.tiles_built <= 25, "%d", trip.tiles_built);
        trip_close();
    }
}

// The pit is shut in but for a jump down, from a ledge that is reached by a long way round.
TEST(a_goal_that_only_a_jump_leads_to_is_not_taken_for_shut_in) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    trip_block(v3(2, 2, -1), v3(65, 4, 0));
    trip_block(v3(19.5, 12, -1), v3(65, 14, 0));
    trip_block(v3(63, 2, -1), v3(65, 14, 0));
    trip_block(v3(10, 11, -4), v3(19.5, 15, -3));
    uint64_t walker = trip_character(v3(3, 3, 0));
    trip_go_to(walker, v3(12, 13, -3), 0.5);
    CHECK_INT(trip_finish(walker, 45), GOAL_ARRIVED);
    trip_close();
}

TEST(a_large_target_is_reached_at_its_side) {
    open_gateways();
    uint64_t shed = trip_block(v3(8, 13, -2), v3(14, 18, 4)), walker = trip_character(v3(4, 2, 0));
    trip_follow(walker, shed, 0);
    CHECK_INT(trip_finish(walker, 10), GOAL_ARRIVED);
    CHECK_VEC(trip_feet(walker), v3(7.6, 12.7, 0), 0.5);
    trip_close();
}

// Scripts give it from the callback, and so before the navigator has seen the old one end.
TEST(a_goal_that_is_given_as_the_last_one_fails_starts_afresh) {
    open_gateways();
    uint64_t gate = add_gate(4, 0), walker = send_north();
    trip_apply((struct command){COMMAND_TRAVEL, .travel = {gate, {4, 10, 2}, quat_identity(), 0.001}});
    CHECK_INT(trip_finish(walker, 8), GOAL_STUCK);
    trip_go_to(walker, v3(4, 2, 0), 0.5);
    CHECK_INT(trip_finish(walker, 3), GOAL_ARRIVED);
    trip_close();
}

TEST(a_follower_that_is_stuck_is_not_so_on_its_way_to_another_goal) {
    open_gateways();
    uint64_t gate = add_gate(4, 0), walker = trip_character(v3(4, 8, 0));
    trip_apply((struct command){COMMAND_TRAVEL, .travel = {gate, {4, 10, 2}, quat_identity(), 0.001}});
    trip_follow(walker, trip_character(v3(4, 18, 0)), 1);
    CHECK_INT(trip_finish(walker, 5), GOAL_STUCK);
    run(1);
    trip_go_to(walker, v3(4, 2, 0), 0.5);
    CHECK_INT(trip_finish(walker, 3), GOAL_ARRIVED);
    trip_close();
}

static struct tile_order *order_tile(void) {
    struct query_world world = state_world(trip.state, NULL);
    return atlas_next_order(trip.atlas, &world);
}

static void take_tile(struct tile_order *order) {
    tile_order_build(order);
    CHECK(atlas_take_order(trip.atlas, order, &(vec3){0}));
}

// As in the daemon, a tile takes time, and is out of date again when it comes.
TEST(a_walker_keeps_its_pace_on_a_tile_that_is_never_up_to_date) {
    open_gateways();
    uint64_t crate = trip_block(v3(10, 3, 0), v3(11, 4, 1)), walker = send_north();
    trip_tick();
    trip_tick();
    trip.tiles_a_tick = 0;
    struct tile_order *order = NULL;
    while (trip_body(walker)->goal.status == GOAL_GOING && trip.ticks < 400) {
        if (order)
            take_tile(order);
        order = order_tile();
        trip_apply((struct command){
            COMMAND_SET_VECTOR, .set_vector = {crate, PROPERTY_POSITION, {10, 3 + trip.ticks * 0.01, 0.5}}});
        trip_tick();
    }
    if (order)
        tile_order_free(order);
    CHECK_INT(trip_body(walker)->goal.status, GOAL_ARRIVED);
    CHECK_NEAR(trip.ticks / 20.0, 15.5 / 4.317, 0.5);
    trip_close();
}

TEST(one_whose_speed_is_zero_waits_quietly_even_at_a_hop) {
    for (int late = 0; late < 2; late++) {
        trip_open(map_empty(), ATLAS_BYTES_LIMIT);
        trip_block(v3(2, 4, -1), v3(10, 5, 0));
        trip_block(v3(10, 4, -1), v3(16, 5, 1));
        uint64_t walker = trip_character(v3(late ? 6 : 9.5, 4.5, 0));
        trip_go_to(walker, v3(14, 4.5, 1), 0.5);
        while (late && trip_feet(walker).z < 0.1)
            trip_tick();
        set(walker, PROPERTY_SPEED_FACTOR, 0);
        run(1);
        vec3 feet = trip_feet(walker);
        for (int tick = 0; tick < 400; tick++) {
            trip_tick();
            CHECK_INT(trip_body(walker)->goal.status, GOAL_GOING);
            CHECK_VEC(trip_feet(walker), feet, 0.01);
        }
        set(walker, PROPERTY_SPEED_FACTOR, 1);
        CHECK_INT(trip_finish(walker, 4), GOAL_ARRIVED);
        trip_close();
    }
}

TEST(a_gate_that_opens_just_after_another_closes_keeps_the_goal) {
    open_gateways();
    uint64_t gate = add_gate(16, 0), walker = send_north();
    run(0.3);
    add_gate(4, 0);
    trip.tiles_a_tick = 0;
    trip_tick();
    struct tile_order *order = order_tile();
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {gate}});
    take_tile(order);
    CHECK_INT(trip_finish(walker, 0.3), GOAL_GOING);
    trip.tiles_a_tick = 1;
    CHECK_INT(trip_finish(walker, 10), GOAL_ARRIVED);
    trip_close();
}

// A wood of more polygons than a search looks at is built already. The path out of it is not.
TEST(a_goal_just_beyond_a_large_mesh_is_found) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    trip_block(v3(0, 0, -1), v3(95, 95, 0));
    trip_block(v3(95, 45, -1), v3(180, 50, 0));
    for (int x = 0; x < 52; x++)
        for (int y = 0; y < 52; y++)
            trip_block(v3(1.5 + 1.7 * x, 2 + 1.7 * y, 0), v3(1.6 + 1.7 * x, 2.1 + 1.7 * y, 5));
    const walk_point_list *points;
    for (int x = 9; x < 95; x += 19)
        for (int y = 9; y < 95; y += 19)
            trip_ask(METHOD_WALK_NEAREST, (struct walk_query){{x, y, 0}, .radius = 1, -1, -1}, &points);
    trip.tiles_a_tick = 1;
    uint64_t walker = trip_character(v3(92, 47, 0));
    trip_go_to(walker, v3(170, 47, 0), 0.5);
    CHECK_INT(trip_finish(walker, 25), GOAL_ARRIVED);
    trip_close();
}
