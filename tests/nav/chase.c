#include "tests/nav/chase.h"

#include "tests/map/fixtures.h"

#define RUNNING_SPEED 4.0
#define CIRCLE_RADIUS 40.0

// The middle of the largest town.
static const vec3 town = {1800, -1620, 0};

static vec3 on_ground(vec3 point, double above) {
    return v3(point.x, point.y, synthetic_height(point.x, point.y) + above);
}

// Where a ray from the sky meets the terrain and nothing else, so not inside a building.
static vec3 open_ground_near(const struct map *map, vec3 centre, double radius, struct random *random) {
    for (;; radius *= 1.02) {
        vec3 point = on_ground(v3_add(centre, v3(random_between(random, -radius, radius),
                                                 random_between(random, -radius, radius), 0)),
                               0);
        bool open = true;
        struct map_hit hit;
        for (int corner = 0; corner < 4; corner++) {
            vec3 sky = v3(point.x + (corner % 2 ? 0.7 : -0.7), point.y + (corner < 2 ? 0.7 : -0.7), 500);
            open =
                open && map_ray(map, MAP_EVERYTHING, sky, v3(sky.x, sky.y, -500), &hit) && hit.surface == 9;
        }
        if (open)
            return v3(point.x, point.y, 500 - 1000 * hit.fraction);
    }
}

static vec3 circle_centre(int player) {
    int row = player / 5;
    return v3_add(town, v3(150 * (player % 5 - 2), 150 * row, 0));
}

vec3 chase_runner(int player, double seconds) {
    double angle = seconds * RUNNING_SPEED / CIRCLE_RADIUS;
    return on_ground(v3_add_scaled(circle_centre(player), v3(cos(angle), sin(angle), 0), CIRCLE_RADIUS), 1);
}

vec3 chase_start(const struct map *map, int chaser, struct random *random) {
    return open_ground_near(map, circle_centre(chaser % PLAYERS), 50, random);
}

vec3 chase_errand(const struct map *map, int place, struct random *random, vec3 *to) {
    vec3 centre = v3_add(town, v3(-600 + 80 * place, 400 + 200 * (place % 2), 0));
    *to = open_ground_near(map, v3_add(centre, v3(30, 25, 0)), 8, random);
    return open_ground_near(map, centre, 10, random);
}
