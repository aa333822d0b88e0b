// Between seeded pairs of points, a character that is given a complete path arrives, no path crosses a solid,
// and none is refused where a way is known.
#include "common/random.h"
#include "common/rotation.h"
#include "tests/map/fixtures.h"
#include "tests/nav/buildings.h"
#include "tests/support/check.h"

#include <glob.h>

struct tally_of_pairs {
    int given, arrived, climbed, refused, wrongly_refused;
};

// Follows a leg over the ground, at waist height, as a path gives no heights between its corners. A link's
// leg is not walked, so those that leave the ground are left to the arrival.
static void check_leg(vec3 from, vec3 to) {
    const double waist = 0.9, reach = 0.75;
    int steps = (int)(flat_distance(from, to) / 0.1) + 1;
    vec3 at = from;
    for (int step = 1; step <= steps; step++) {
        vec3 next = v3_lerp(from, to, (double)step / steps);
        next.z = at.z;
        CHECK_THAT(!trip_is_blocked(v3_add(at, v3(0, 0, waist)), v3_add(next, v3(0, 0, waist))),
                   "a path crosses a solid at %g %g %g", next.x, next.y, next.z);
        next.z = trip_ground(v3_add(next, v3(0, 0, reach)), 2 * reach, at.z);
        at = next;
    }
    CHECK_THAT(fabs(at.z - to.z) < reach, "a leg ends at %g %g %g, and not at height %g", at.x, at.y, at.z,
               to.z);
}

// Whether there is one.
static bool check_path_on_foot(vec3 from, vec3 to) {
    const walk_point_list *points;
    bool found =
        trip_ask(METHOD_WALK_PATH, (struct walk_query){from, to, .world = -1, -1}, &points) == WALK_FOUND;
    for (size_t i = 1; i < points->count; i++)
        check_leg(points->items[i - 1].position, points->items[i].position);
    return found;
}

// By the engine alone: a character holds its move towards the place. As on a path, it may neither fall far
// nor fly over a pit.
static bool can_walk_straight(vec3 from, vec3 to) {
    uint64_t walker = trip_character(v3_add(from, v3(0, 0, 0.2)));
    vec3 feet = from;
    double ground = from.z, pit = INFINITY;
    bool fair = true;
    for (int tick = 0; fair && tick < 6 * flat_distance(from, to) + 10 && flat_distance(feet, to) > 0.3;
         tick++) {
        vec3 input = v3_normalize(flattened(v3_sub(to, feet)));
        trip_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {walker, PROPERTY_INPUT, input}});
        trip_tick();
        feet = trip_feet(walker);
        if (trip_body(walker)->state & STATE_ON_GROUND) {
            fair = feet.z > ground - 3.5 && pit > feet.z - 0.5;
            ground = feet.z;
            pit = INFINITY;
        } else {
            pit = min_of(pit, trip_ground(feet, 30, -INFINITY));
        }
    }
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {walker}});
    return fair && flat_distance(feet, to) <= 0.3 && fabs(ground - to.z) < 0.3;
}

// `joined` says that the scene was built with a way between them.
static void try_pair(vec3 from, vec3 to, bool joined, struct tally_of_pairs *tally) {
    joined |= check_path_on_foot(from, to);
    uint64_t walker = trip_character(v3_add(from, v3(0, 0, 0.2)));
    trip_go_to(walker, to, 0.5);
    bool set_out = false;
    for (int tick = 0; tick < 2400 && trip_body(walker)->goal.status == GOAL_GOING; tick++) {
        const vec3 *corners;
        trip_tick();
        set_out = set_out || trip_path(walker, &corners) > 0;
    }
    vec3 feet = trip_feet(walker);
    enum goal_status status = trip_body(walker)->goal.status;
    bool arrived = status == GOAL_ARRIVED && flat_distance(feet, to) <= 0.5 && fabs(feet.z - to.z) < 1;
    trip_apply((struct command){COMMAND_DESTROY, .destroy = {walker}});
    bool failed = !arrived;
    if (set_out || status != GOAL_NO_WAY) {
        tally->given++;
        tally->arrived += arrived;
        tally->climbed += arrived && to.z > from.z + 2;
    } else {
        failed = joined || can_walk_straight(from, to);
        tally->refused++;
        tally->wrongly_refused += failed;
    }
    if (failed)
        printf("# from %.2f %.2f %.2f to %.2f %.2f %.2f: status %d at %.2f %.2f %.2f\n", from.x, from.y,
               from.z, to.x, to.y, to.z, status, feet.x, feet.y, feet.z);
}

static bool find_walkable(vec3 near, vec3 *point) {
    const walk_point_list *points;
    if (trip_ask(METHOD_WALK_NEAREST, (struct walk_query){near, .radius = 1, -1, -1}, &points) != WALK_FOUND)
        return false;
    *point = points->items->position;
    return true;
}

static int scale(void) {
    const char *text = getenv("A3D_NAV_SCALE");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

static void check_tally(struct tally_of_pairs tally, int least_given, int least_climbed) {
    printf("# %d of %d arrived, and %d of those went up more than 2 m\n", tally.arrived, tally.given,
           tally.climbed);
    printf("# %d were refused, and %d of those wrongly\n", tally.refused, tally.wrongly_refused);
    CHECK_INT(tally.wrongly_refused, 0);
    CHECK(tally.given >= least_given && tally.climbed >= least_climbed);
    CHECK(100 * tally.arrived >= 99 * tally.given);
}

// And not on furniture. Doors and stairs join all floors.
static bool is_on_a_floor(const struct building *building, vec3 point) {
    return fabs(remainder(point.z, building->storey)) < 0.2;
}

TEST(pairs_in_generated_buildings) {
    struct tally_of_pairs tally = {0};
    for (uint64_t seed = 1; seed <= 4 * (uint64_t)scale(); seed++) {
        check_context("building %d", (int)seed);
        trip_open(fixture_flat_map(v3(3, 5, 0), 1, 70), ATLAS_BYTES_LIMIT);
        struct building building = building_add(v3(3, 5, 0), seed);
        struct random random = {seed};
        for (int pair = 0; pair < 28; pair++) {
            vec3 ends[2];
            for (int end = 0; end < 2;) {
                double x = random_between(&random, 0, building.length),
                       y = random_between(&random, 0, building.depth + 2);
                end += find_walkable(
                    building_point(&building, x, y, (int)random_below(&random, (uint32_t)building.storeys)),
                    &ends[end]);
            }
            try_pair(ends[0], ends[1], is_on_a_floor(&building, ends[0]) && is_on_a_floor(&building, ends[1]),
                     &tally);
        }
        trip_close();
    }
    check_tally(tally, 100, 20);
}

// The pieces are a kit with no stairs to the ground. They stand close together, turned at random, and every
// other one is sunk until its stairs or battlements can be walked on to.
static struct map *castle_map(struct random *random, vec3 half) {
    glob_t files;
    CHECK(glob(check_shared_data("wild-west/castles/a/*.col"), 0, NULL, &files) == 0);
    struct map_builder *builder = map_builder_create();
    for (int piece = 0; piece < (int)files.gl_pathc; piece++) {
        fixture_add_file(builder, piece + 1, files.gl_pathv[piece]);
        double top = map_builder_find_model(builder, piece + 1)->bounds.max.z;
        int row = piece / 5;
        vec3 position = v3(half.x * (piece % 5 - 2) / 2.7, half.y * (row - 1.5) / 2.2, 0);
        if (random_below(random, 3) > 0)
            position.z = min_of(random_between(random, 2, 6) - top, 0);
        fixture_place(builder, piece + 1, position,
                      quat_from_euler(v3(0, 0, 15.0 * random_below(random, 24))));
    }
    globfree(&files);
    fixture_add_grid(builder, FIXTURE_MODEL, 1, 2 * half.x, 0);
    fixture_place(builder, FIXTURE_MODEL, v3_splat(0), quat_identity());
    return fixture_bake(builder);
}

TEST(pairs_on_the_castle) {
    struct tally_of_pairs tally = {0};
    const vec3 half = {34, 30, 0};
    for (uint64_t seed = 1; seed <= (uint64_t)scale(); seed++) {
        check_context("castle %d", (int)seed);
        struct random random = {seed};
        trip_open(castle_map(&random, half), ATLAS_BYTES_LIMIT);
        for (int pair = 0; pair < 320; pair++) {
            vec3 ends[2];
            for (int end = 0; end < 2;) {
                vec3 point = v3(random_between(&random, -1, 1), random_between(&random, -1, 1), 0);
                point = end ? v3_add_scaled(ends[0], point, 20) : v3_mul(point, half);
                point.z = trip_ground(v3(point.x, point.y, random_between(&random, 0, 25)), 30, 0);
                end +=
                    find_walkable(point, &ends[end]) && (ends[end].z > 0.5 || random_below(&random, 4) == 0);
            }
            try_pair(ends[0], ends[1], false, &tally);
        }
        CHECK_INT(trip.tiles_cut, 0);
        trip_close();
    }
    check_tally(tally, 100, 3);
}
