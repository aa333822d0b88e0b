#include "tests/map/fixtures.h"
#include "tests/support/check.h"

static void add_rectangle(struct map_builder *builder, double x0, double x1, double z0, double z1) {
    struct error error;
    CHECK(map_builder_add_water(
        builder, (vec3[]){{x0, -100, z0}, {x1, -100, z1}, {x0, 100, z0}, {x1, 100, z1}}, 4, &error));
}

// From west to east: a bay, dry land with a pool high above it, a car park below sea level, a sloping river.
static struct map *make_coast(void) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    add_rectangle(builder, -300, -100, 0, 0);
    add_rectangle(builder, -150, 0, 1082.75, 1082.75);
    add_rectangle(builder, 200, 300, 10, 20);
    fixture_add_grid(builder, 1, 1, 200, 0);
    CHECK(map_builder_place(builder, 1, transform_make(v3(-70, 0, 1080), quat_identity()), -1, 5, &error));
    fixture_place(builder, 1, v3(100, 0, -8), quat_identity());
    return fixture_bake(builder);
}

TEST(the_level_is_that_of_the_highest_water_or_of_the_open_sea) {
    struct map *map = make_coast();
    double level = 7;
    CHECK(!map_water_level(map, 100, 0, &level) && level == 7);
    CHECK(!map_water_level(map, NAN, 0, &level));
    CHECK(map_water_level(map, -200, 3, &level) && level == 0);
    CHECK(map_water_level(map, -120, 3, &level) && level == 1082.75);
    CHECK(map_water_level(map, 225, 3, &level));
    CHECK_NEAR(level, 12.5, 1e-9);
    CHECK(map_water_level(map, 100, 5000, &level) && level == 0);
    CHECK(map_water_level(map, -300, -100, &level) && level == 0);
    map_close(map);
}

TEST(dry_land_under_a_pool_and_below_sea_level_is_dry) {
    struct map *map = make_coast();
    struct map_filter outdoors = {0, 0, NULL};
    double depth;
    CHECK(!map_point_in_water(map, outdoors, v3(-50, 0, 96), &depth));
    CHECK(!map_point_in_water(map, outdoors, v3(100, 0, -7), &depth));
    CHECK(!map_point_in_water(map, outdoors, v3(-200, 0, 0.01), &depth));
    CHECK(map_point_in_water(map, outdoors, v3(-50, 0, 1081), &depth) && depth == 1.75);
    CHECK(map_point_in_water(map, outdoors, v3(-120, 0, -2), &depth) && depth == 2);
    CHECK(map_point_in_water(map, outdoors, v3(-200, 0, 0), &depth) && depth == 0);
    CHECK(map_point_in_water(map, outdoors, v3(9000, 0, -30), &depth) && depth == 30);
    map_close(map);
}

TEST(a_ray_crosses_water_from_either_side_and_the_sea_only_outside) {
    struct map *map = make_coast();
    double fraction;
    CHECK(map_water_ray(map, v3(-200, 0, 10), v3(-210, 5, -30), &fraction) && fraction == 0.25);
    CHECK(map_water_ray(map, v3(-210, 5, -30), v3(-200, 0, 10), &fraction) && fraction == 0.75);
    CHECK(map_water_ray(map, v3(0, 900, 10), v3(0, 950, -10), &fraction) && fraction == 0.5);
    CHECK(map_water_ray(map, v3(200, 0, 15), v3(300, 0, 15), &fraction));
    CHECK_NEAR(fraction, 0.5, 1e-12);
    CHECK(!map_water_ray(map, v3(100, 0, 10), v3(100, 0, -10), &fraction));
    CHECK(!map_water_ray(map, v3(0, 900, 10), v3(0, 950, 1), &fraction));
    CHECK(!map_water_ray(map, v3(0, 900, 0), v3(0, 950, 0), &fraction));
    map_close(map);
}

TEST(a_map_without_water_has_no_sea) {
    struct map *map = fixture_flat_map(v3(0, 0, 0), 1, 1);
    double out;
    CHECK(!map_water_level(map, 9000, 0, &out) && !map_water_level(map_empty(), 9000, 0, &out));
    CHECK(!map_water_ray(map, v3(9000, 0, 1), v3(9000, 0, -1), &out));
    CHECK(!map_point_in_water(map, MAP_EVERYTHING, v3(9000, 0, -1), &out));
    map_close(map);
}
