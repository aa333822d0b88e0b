// What the mesh lets a character do must be what it can really do.
#include "common/random.h"
#include "common/rotation.h"
#include "tests/map/fixtures.h"
#include "tests/nav/field_trip.h"
#include "tests/support/check.h"

#define WALKING_SPEED 4.317

// A walled yard from -9 to 9 within one tile's reach of (10, 10), so that a search with no way ends soon.
#define YARD 10.0

static void open_yard(void) {
    trip_open(fixture_flat_map(v3(YARD, YARD, 0), 1, 16), ATLAS_BYTES_LIMIT);
}

static vec3 in_yard(double x, double y, double z) {
    return v3(YARD + x, YARD + y, z);
}

static uint64_t block(double x0, double y0, double z0, double x1, double y1, double z1) {
    return trip_block(in_yard(x0, y0, z0), in_yard(x1, y1, z1));
}

// Walks a new character from one to the other. With no way it must not have moved.
static enum goal_status walk(vec3 from, vec3 to) {
    uint64_t walker = trip_character(from);
    trip_go_to(walker, to, 0.3);
    enum goal_status status = trip_finish(walker, 40);
    vec3 feet = trip_feet(walker);
    if (status == GOAL_ARRIVED)
        CHECK_THAT(flat_distance(feet, to) <= 0.3 && fabs(feet.z - to.z) < 0.7, "it is at %g %g %g", feet.x,
                   feet.y, feet.z);
    if (status == GOAL_NO_WAY)
        CHECK_NEAR(flat_distance(feet, from), 0, 1e-9);
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {walker}});
    return status;
}

TEST(open_ground_is_crossed_in_a_straight_line_at_a_walk) {
    trip_open_flat();
    vec3 from = {-3, 2, 0}, to = {45, 38, 0}, along = v3_normalize(v3_sub(to, from));
    uint64_t walker = trip_character(from);
    trip_go_to(walker, to, 0.5);
    while (trip_body(walker)->goal.status == GOAL_GOING && trip.ticks < 400) {
        trip_tick();
        CHECK_NEAR(v3_cross(v3_sub(trip_feet(walker), from), along).z, 0, 0.05);
    }
    CHECK_INT(trip_body(walker)->goal.status, GOAL_ARRIVED);
    CHECK_NEAR(trip.ticks / 20.0, 59.5 / WALKING_SPEED, 0.4);
    for (int tick = 0; tick < 40; tick++)
        trip_tick();
    CHECK(flat_distance(trip_feet(walker), to) <= 0.5 && !trip_body(walker)->awake);
    trip_close();
}

TEST(a_door_is_taken_if_the_box_fits) {
    static const struct {
        double width, height;
        enum goal_status status;
    } doors[] = {{0.9, 2, GOAL_ARRIVED}, {0.58, 3, GOAL_NO_WAY}, {2, 1.75, GOAL_NO_WAY}};
    for (size_t i = 0; i < COUNT_OF(doors) * 3; i++) {
        double x = 3 + 0.05 * (double)(i % 3), width = doors[i / 3].width;
        check_context("%g by %g at %g", width, doors[i / 3].height, x);
        open_yard();
        block(-9, 0, 0, x, 0.2, 5);
        block(x + width, 0, 0, 9, 0.2, 5);
        block(x, 0, doors[i / 3].height, x + width, 0.2, 5);
        CHECK_INT(walk(in_yard(-4, -3, 0), in_yard(-4, 3, 0)), doors[i / 3].status);
        trip_close();
    }
}

TEST(each_size_has_its_own_mesh) {
    open_yard();
    block(-9, 0, 0, 0, 0.2, 5);
    block(0.7, 0, 0, 5, 0.2, 5);
    block(0, 0, 1, 0.7, 0.2, 5);
    block(6.2, 0, 0, 9, 0.2, 5);
    uint64_t cat = trip_add(trip_character_body(in_yard(0, -3, 0), 0.3, 0.5));
    uint64_t ogre = trip_add(trip_character_body(in_yard(5, -3, 0), 1.4, 2.5));
    trip_go_to(cat, in_yard(0, 3, 0), 0.3);
    trip_go_to(ogre, in_yard(5, 3, 0), 0.3);
    CHECK_INT(trip_finish(cat, 2), GOAL_ARRIVED);
    CHECK_INT(trip_finish(ogre, 2), GOAL_NO_WAY);
    trip_close();
}

TEST(ledges_are_stepped_on_hopped_on_or_only_jumped_from) {
    static const struct {
        double height;
        enum goal_status up, down;
    } ledges[] = {{0.5, GOAL_ARRIVED, GOAL_ARRIVED}, {0.58, GOAL_ARRIVED, GOAL_ARRIVED},
                  {1.1, GOAL_ARRIVED, GOAL_ARRIVED}, {1.3, GOAL_NO_WAY, GOAL_ARRIVED},
                  {4, GOAL_NO_WAY, GOAL_ARRIVED},    {4.2, GOAL_NO_WAY, GOAL_NO_WAY}};
    for (size_t i = 0; i < COUNT_OF(ledges); i++) {
        check_context("%g m", ledges[i].height);
        open_yard();
        block(0, -2, 0, 5, 2, ledges[i].height);
        CHECK_INT(walk(in_yard(-5, 0, 0), in_yard(2.5, 0, ledges[i].height)), ledges[i].up);
        CHECK_INT(walk(in_yard(2.5, 0, ledges[i].height), in_yard(-5, 0, 0)), ledges[i].down);
        trip_close();
    }
}

TEST(slopes_are_walked_up_to_fifty_degrees) {
    static const double angles[] = {30, 49, 53};
    for (size_t i = 0; i < 2 * COUNT_OF(angles); i++) {
        double angle = angles[i / 2] * RADIANS_PER_DEGREE, run = 5 / tan(angle), turn = i % 2 ? 35 : 0;
        check_context("%g degrees, turned by %g", angles[i / 2], turn);
        open_yard();
        quat yaw = quat_from_euler(v3(0, 0, turn));
        struct body ramp = body_defaults(BODY_STATIC), top = ramp;
        ramp.shape = box_spec(v3(3, 5 / sin(angle), 0.01));
        ramp.rotation = quat_mul(yaw, quat_from_euler(v3(angles[i / 2], 0, 0)));
        ramp.position = v3_add(in_yard(0, 0, 2.5), quat_rotate(yaw, v3(0, 3 - run / 2, 0)));
        top.shape = box_spec(v3(3, 3, 5));
        top.rotation = yaw;
        top.position = v3_add(in_yard(0, 0, 2.5), quat_rotate(yaw, v3(0, 4.5, 0)));
        trip_add(ramp);
        trip_add(top);
        CHECK_INT(walk(in_yard(6, -6, 0), v3_add(top.position, v3(0, 0, 2.5))),
                  angles[i / 2] < 50 ? GOAL_ARRIVED : GOAL_NO_WAY);
        trip_close();
    }
}

TEST(the_inside_of_a_solid_is_no_floor_and_its_top_is) {
    const struct shape_spec shapes[] = {box_spec(v3(6, 6, 6)), cylinder_spec(3, 6), sphere_spec(3)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_context("shape %zu", i);
        open_yard();
        struct body solid = body_defaults(BODY_STATIC);
        solid.shape = shapes[i];
        solid.position = in_yard(0, 0, 1);
        trip_add(solid);
        const walk_point_list *points;
        CHECK_INT(
            trip_ask(METHOD_WALK_NEAREST, (struct walk_query){in_yard(0, 0, 0), .radius = 0.9}, &points),
            WALK_NONE);
        CHECK_INT(
            trip_ask(METHOD_WALK_NEAREST, (struct walk_query){in_yard(0, 0, 4), .radius = 0.9}, &points),
            WALK_FOUND);
        CHECK_INT(walk(in_yard(-6, 0, 0), in_yard(6, 0.1, 0)), GOAL_ARRIVED);
        trip_close();
    }
}

TEST(ladders_are_climbed_both_ways_at_any_angle) {
    for (int turn = 0; turn < 120; turn += 23) {
        check_context("turned by %d", turn);
        open_yard();
        struct body tower = body_defaults(BODY_STATIC), ladder = body_defaults(BODY_ZONE);
        tower.shape = box_spec(v3(4, 4, 7));
        tower.position = in_yard(0, 0, 3.5);
        tower.rotation = ladder.rotation = quat_from_euler(v3(0, 0, turn));
        ladder.shape = box_spec(v3(0.8, 0.3, 7));
        ladder.position = v3_add(tower.position, quat_rotate(tower.rotation, v3(0.5, -2.15, 0)));
        ladder.medium = MEDIUM_LADDER;
        trip_add(tower);
        CHECK_INT(walk(in_yard(6, 6, 0), in_yard(0, 0, 7)), GOAL_NO_WAY);
        trip_add(ladder);
        CHECK_INT(walk(in_yard(6, 6, 0), in_yard(0, 0, 7)), GOAL_ARRIVED);
        CHECK_INT(walk(in_yard(0, 0, 7), in_yard(6, 6, 0)), GOAL_ARRIVED);
        trip_close();
    }
}

TEST(a_ladder_needs_a_wall_and_must_reach_the_top) {
    open_yard();
    uint64_t tower = block(0, -2, 0, 4, 2, 7);
    trip_zone(in_yard(-0.3, -0.4, 0), in_yard(0, 0.4, 6), MEDIUM_LADDER);
    CHECK_INT(walk(in_yard(-6, 0, 0), in_yard(2, 0, 7)), GOAL_NO_WAY);
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {tower}});
    block(0, -2, 6.8, 4, 2, 7);
    trip_zone(in_yard(-0.3, -0.4, 0), in_yard(0, 0.4, 7), MEDIUM_LADDER);
    CHECK_INT(walk(in_yard(-6, 0, 0), in_yard(2, 0, 7)), GOAL_NO_WAY);
    trip_close();
}

TEST(water_is_swum_where_the_far_bank_can_be_climbed) {
    static const struct {
        double bank;
        enum goal_status status;
    } banks[] = {{-0.3, GOAL_ARRIVED}, {-0.1, GOAL_ARRIVED}, {0, GOAL_ARRIVED}, {0.5, GOAL_NO_WAY}};
    for (size_t i = 0; i < 2 * COUNT_OF(banks); i++) {
        double top = 5 + banks[i / 2].bank;
        check_context("a bank %g m over the water, rules %zu", banks[i / 2].bank, i % 2);
        open_yard();
        block(-8, -8, 0, -3, 8, 6);
        block(3, -8, 0, 8, 8, top);
        trip_zone(in_yard(-3, -8, 0), in_yard(3, 8, 5), MEDIUM_WATER);
        struct body body = trip_character_body(in_yard(-6, 0, 6), 0.6, 1.8);
        body.rules = (enum rules)(i % 2);
        uint64_t swimmer = trip_add(body);
        trip_go_to(swimmer, in_yard(6, 2, top), 0.3);
        CHECK_INT(trip_finish(swimmer, 20), banks[i / 2].status);
        trip_close();
    }
}

TEST(a_pond_and_lava_are_walked_round) {
    for (enum medium medium = MEDIUM_WATER; medium <= MEDIUM_LAVA; medium++) {
        open_yard();
        trip_zone(in_yard(-3, -2, 0), in_yard(3, 2, 0.9), medium);
        uint64_t walker = trip_character(in_yard(-6, 0, 0));
        trip_go_to(walker, in_yard(6, 0, 0), 0.3);
        while (trip_body(walker)->goal.status == GOAL_GOING && trip.ticks < 200) {
            trip_tick();
            vec3 feet = v3_sub(trip_feet(walker), in_yard(0, 0, 0));
            CHECK(fabs(feet.x) > 2.9 || fabs(feet.y) > 1.9);
            CHECK(!(trip_body(walker)->state & STATE_IN_LAVA));
        }
        CHECK_INT(trip_body(walker)->goal.status, GOAL_ARRIVED);
        trip_close();
    }
}

// The way round is at most 15.5 m. Straight on, at least 3.6 of the 12 m are swum, and count 2.2 times.
TEST(any_small_pond_is_walked_round) {
    struct random random = {1};
    for (int pond = 0; pond < 24; pond++) {
        check_context("pond %d", pond);
        open_yard();
        vec3 along = v3(pond % 2, 1 - pond % 2, 0), across = v3(along.y, along.x, 0);
        vec3 middle = v3_add_scaled(in_yard(0, 0, 0), across, random_between(&random, -3, 3));
        vec3 half = v3_add_scaled(v3_scale(along, random_between(&random, 1.5, 4)), across,
                                  random_between(&random, 1, 2.5));
        trip_zone(v3_sub(middle, half), v3_add(middle, v3(half.x, half.y, 0.9)), MEDIUM_WATER);
        uint64_t walker = trip_character(v3_add_scaled(middle, along, -6));
        trip_go_to(walker, v3_add_scaled(middle, along, 6), 0.3);
        while (trip_body(walker)->goal.status == GOAL_GOING && trip.ticks < 200) {
            trip_tick();
            vec3 off = v3_abs(v3_sub(trip_feet(walker), middle));
            CHECK(off.x > half.x - 0.1 || off.y > half.y - 0.1);
        }
        CHECK_INT(trip_body(walker)->goal.status, GOAL_ARRIVED);
        trip_close();
    }
}

// Piles cut the ground and the water into many strips.
TEST(water_among_piles_stays_apart_from_the_land) {
    open_yard();
    trip_zone(in_yard(-3, -2, 0), in_yard(3, 2, 0.9), MEDIUM_WATER);
    for (int x = -6; x <= 6; x += 2)
        for (int y = -7; y <= 7; y += 2)
            block(x, y, 0, x + 0.1, y + 0.1, 5);
    for (int y = -6; y <= 6; y += 2) {
        const walk_point_list *points;
        struct walk_query ray = {in_yard(-7, y, 0), in_yard(7, y, 0), .world = -1, -1};
        check_context("y = %d", y);
        CHECK_INT(trip_ask(METHOD_WALK_RAY, ray, &points), abs(y) <= 2 ? WALK_FOUND : WALK_NONE);
        // Its box is wet 0.3 m before its middle is.
        if (y == 0)
            CHECK_NEAR(points->items->position.x, YARD - 3.3, 0.2);
    }
    trip_close();
}

TEST(a_tunnel_under_the_sea_is_dry_and_the_sea_bed_is_not) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    fixture_add_grid(builder, 1, 1, 16, 0);
    fixture_place(builder, 1, in_yard(0, 0, -6), quat_identity());
    fixture_place(builder, 1, in_yard(0, 0, -12), quat_identity());
    const vec3 sea[4] = {{-50, -50, 0}, {50, -50, 0}, {-50, 50, 0}, {50, 50, 0}};
    CHECK(map_builder_add_water(builder, sea, 4, &error));
    trip_open(fixture_bake(builder), ATLAS_BYTES_LIMIT);
    const walk_point_list *points;
    CHECK_INT(trip_ask(METHOD_WALK_NEAREST, (struct walk_query){in_yard(0, 0, -6), .radius = 1}, &points),
              WALK_NONE);
    CHECK_INT(walk(in_yard(-5, 0, -12), in_yard(5, 0, -12)), GOAL_ARRIVED);
    CHECK_INT(walk(in_yard(-5, 0, -3), in_yard(5, 0, -0.5)), GOAL_ARRIVED);
    trip_close();
}

TEST(floors_a_kilometre_apart_and_far_from_the_origin_all_count) {
    trip_open(map_empty(), ATLAS_BYTES_LIMIT);
    static const double heights[] = {-40, 1000, 2500.5};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        trip_block(v3(-19020, 18995, heights[i] - 1), v3(-18990, 19005, heights[i]));
        trip_block(v3(-19006, 18995, heights[i]), v3(-19005, 19002, heights[i] + 5));
    }
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        CHECK_INT(walk(v3(-19018, 18997, heights[i]), v3(-18992, 18997, heights[i])), GOAL_ARRIVED);
    CHECK_INT(trip.tiles_cut, 0);
    trip_close();
}

TEST(a_ray_and_a_walk_along_the_border_of_two_tiles_are_straight) {
    trip_open_flat();
    for (int axis = 0; axis < 2; axis++) {
        for (int tile = -1; tile <= 5; tile += 3) {
            double border = tile == 2 ? 0 : tile * TILE_SIZE;
            vec3 from = axis ? v3(border, 12, 0) : v3(12, border, 0),
                 to = v3_add(from, v3(axis ? 0 : 10, axis ? 10 : 0, 0));
            check_context("from %g %g", from.x, from.y);
            const walk_point_list *points;
            CHECK_INT(trip_ask(METHOD_WALK_RAY, (struct walk_query){from, to, .world = -1, -1}, &points),
                      WALK_NONE);
            int start = trip.ticks;
            CHECK_INT(walk(from, to), GOAL_ARRIVED);
            CHECK_NEAR((trip.ticks - start) / 20.0, 9.7 / WALKING_SPEED, 0.3);
        }
    }
    trip_close();
}
