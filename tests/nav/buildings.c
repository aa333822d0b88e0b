#include "tests/nav/buildings.h"

#include "common/random.h"
#include "common/rotation.h"

#define WALL 0.2
#define PASSAGE_END 4.0
#define DOOR_HEIGHT 2.1
#define STAIRS_START 2.5

static void add_box(const struct building *building, vec3 low, vec3 high) {
    struct body body = body_defaults(BODY_STATIC);
    body.shape = box_spec(v3_sub(high, low));
    body.position = transform_point(building->place, v3_lerp(low, high, 0.5));
    body.rotation = building->place.rotation;
    trip_add(body);
}

// Along x, with a door from `door` on.
static void add_wall(const struct building *building, double from, double to, double y, double z, double door,
                     double width) {
    double top = z + building->storey;
    add_box(building, v3(from, y, z), v3(door, y + WALL, top));
    add_box(building, v3(door + width, y, z), v3(to, y + WALL, top));
    add_box(building, v3(door, y, z + DOOR_HEIGHT), v3(door + width, y + WALL, top));
}

static void add_rooms(const struct building *building, double z, double door, struct random *random) {
    int rooms = 2 + (int)random_below(random, 3);
    double width = building->length / rooms;
    for (int room = 0; room < rooms; room++) {
        double x = room * width, side = random_between(random, 0.4, 1.2);
        add_wall(building, x, x + width, PASSAGE_END, z, x + random_between(random, 0.3, width - door - 0.3),
                 door);
        if (room > 0)
            add_box(building, v3(x - WALL / 2, PASSAGE_END, z),
                    v3(x + WALL / 2, building->depth, z + building->storey));
        vec3 table = v3(x + random_between(random, 0, width - side),
                        random_between(random, 6.5, building->depth - side), z);
        add_box(building, table, v3_add(table, v3(side, side, random_between(random, 0.3, 2))));
    }
}

// Flights go east and west by turns, each under a well in the floor above.
static void add_flight(const struct building *building, int storey, struct random *random) {
    int steps = (int)ceil(building->storey / random_between(random, 0.16, 0.3));
    double tread = random_between(random, 0.25, 0.33), width = random_between(random, 1.4, 2);
    double z = storey * building->storey, top = z + building->storey, run = steps * tread;
    double west = storey % 2 ? building->length - STAIRS_START - run : STAIRS_START;
    for (int step = 0; step < steps; step++) {
        double x = west + tread * (storey % 2 ? steps - 1 - step : step);
        add_box(building, v3(x, 0, z), v3(x + tread, width, z + building->storey * (step + 1) / steps));
    }
    add_box(building, v3(0, width, top - WALL), v3(building->length, building->depth, top));
    add_box(building, v3(0, 0, top - WALL), v3(west, width, top));
    add_box(building, v3(west + run, 0, top - WALL), v3(building->length, width, top));
}

struct building building_add(vec3 corner, uint64_t seed) {
    struct random random = {seed};
    struct building building = {transform_make(corner, quat_identity())};
    building.length = random_between(&random, 22, 28);
    building.depth = random_between(&random, 10, 14);
    building.storey = random_between(&random, 2.7, 3.4);
    building.storeys = 2 + (int)random_below(&random, 3);
    if (seed % 2)
        building.place.rotation = quat_from_euler(v3(0, 0, random_between(&random, 0, 360)));
    double door = seed % 2 ? 1.3 : 0.9, height = building.storeys * building.storey;
    add_box(&building, v3(0, -WALL, 0), v3(building.length, 0, height));
    add_box(&building, v3(-WALL, -WALL, 0), v3(0, building.depth, height));
    add_box(&building, v3(building.length, -WALL, 0), v3(building.length + WALL, building.depth, height));
    add_wall(&building, -WALL, building.length + WALL, building.depth, 0, 1, door + 0.3);
    add_box(&building, v3(-WALL, building.depth, building.storey),
            v3(building.length + WALL, building.depth + WALL, height));
    for (int storey = 0; storey < building.storeys; storey++) {
        add_rooms(&building, storey * building.storey, door, &random);
        if (storey + 1 < building.storeys)
            add_flight(&building, storey, &random);
    }
    return building;
}

vec3 building_point(const struct building *building, double x, double y, int storey) {
    return transform_point(building->place, v3(x, y, storey * building->storey));
}
