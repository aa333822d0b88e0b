// A made-up map with the bulk of San Andreas: rolling terrain, round buildings and props, three towns.
#include "common/random.h"
#include "common/rotation.h"
#include "map/format.h"
#include "tests/map/fixtures.h"

enum { TILE_CELLS = 16, MOST_SIDES = 24, MOST_RINGS = 12, TOWNS = 3 };

#define TILE_SIZE 200.0

struct family {
    double models, more_placements; // At scale 1.
    double radius[2], height[2];
    uint32_t sides[2], rings[2];
    uint8_t surface;
};

static const struct family families[] = {
    {4100, 3900, {4, 20}, {5, 40}, {8, MOST_SIDES}, {4, MOST_RINGS}, 4},
    {3000, 33100, {0.3, 2}, {1, 8}, {4, 10}, {2, 6}, 43},
};

double synthetic_height(double x, double y) {
    return 20 + 15 * sin(x / 310) * cos(y / 270) + 4 * sin(x / 67 + 1) * sin(y / 83);
}

static void add_tile(struct map_builder *builder, int32_t model, double x, double y) {
    struct map_vertex vertices[(TILE_CELLS + 1) * (TILE_CELLS + 1)], *next = vertices;
    for (int row = 0; row <= TILE_CELLS; row++) {
        for (int column = 0; column <= TILE_CELLS; column++) {
            double east = TILE_SIZE * ((double)column / TILE_CELLS - 0.5);
            double north = TILE_SIZE * ((double)row / TILE_CELLS - 0.5);
            *next++ =
                (struct map_vertex){(float)east, (float)north, (float)synthetic_height(x + east, y + north)};
        }
    }
    fixture_add_sheet(builder, model, vertices, TILE_CELLS, 9);
    fixture_place(builder, model, v3(x, y, 0), quat_identity());
}

static uint32_t pick(struct random *random, const uint32_t range[2]) {
    return range[0] + random_below(random, range[1] - range[0] + 1);
}

// Bands of quads, each ring of its own radius, under a roof.
static void add_tower(struct map_builder *builder, int32_t model, const struct family *family,
                      struct random *random) {
    double radius = random_between(random, family->radius[0], family->radius[1]);
    double height = random_between(random, family->height[0], family->height[1]);
    uint32_t sides = pick(random, family->sides), rings = pick(random, family->rings);
    struct map_vertex vertices[MOST_SIDES * (MOST_RINGS + 1) + 1];
    uint32_t corners[3 * MOST_SIDES * (2 * MOST_RINGS + 1)], count = 0, apex = sides * (rings + 1);
    uint8_t surfaces[MOST_SIDES * (2 * MOST_RINGS + 1)];
    for (uint32_t ring = 0; ring <= rings; ring++) {
        double reach = radius * random_between(random, 0.8, 1);
        for (uint32_t side = 0; side < sides; side++) {
            double angle = 2 * PI * side / sides;
            uint32_t at = ring * sides + side, next = ring * sides + (side + 1) % sides;
            vertices[at] = (struct map_vertex){(float)(reach * cos(angle)), (float)(reach * sin(angle)),
                                               (float)(height * ring / rings)};
            const uint32_t band[6] = {at,          ring == rings ? apex : at + sides, next, next, at + sides,
                                      next + sides};
            for (int i = 0; i < (ring == rings ? 3 : 6); i++) {
                surfaces[count / 3] = family->surface;
                corners[count++] = band[i];
            }
        }
    }
    vertices[apex] = (struct map_vertex){0, 0, (float)height};
    struct map_model_source source = {.id = model,
                                      .vertices = vertices,
                                      .corners = corners,
                                      .surfaces = surfaces,
                                      .vertex_count = apex + 1,
                                      .face_count = count / 3};
    struct error error;
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
}

static void place_tower(struct map_builder *builder, int32_t model, double width, struct random *random) {
    static const double towns[TOWNS][2] = {{0.3, -0.27}, {-0.33, 0.07}, {0.3, 0.3}};
    double x = random_between(random, -0.5, 0.5), y = random_between(random, -0.5, 0.5);
    if (random_between(random, 0, 1) < 0.7) {
        const double *town = towns[random_below(random, TOWNS)];
        x = town[0] + x * 1.6 / 6;
        y = town[1] + y * 1.6 / 6;
    }
    vec3 position = v3(x * width, y * width, synthetic_height(x * width, y * width) - 0.3);
    fixture_place(builder, model, position, quat_from_euler(v3(0, 0, random_between(random, 0, 360))));
}

struct map_builder *synthetic_builder(struct synthetic which) {
    struct map_builder *builder = map_builder_create();
    struct random random = {which.seed};
    int tiles = (int)max_of(1, round(30 * sqrt(which.scale)));
    double width = tiles * TILE_SIZE;
    int32_t next_model = 1;
    for (int row = 0; row < tiles; row++)
        for (int column = 0; column < tiles; column++)
            add_tile(builder, next_model++, (column + 0.5) * TILE_SIZE - width / 2,
                     (row + 0.5) * TILE_SIZE - width / 2);
    for (const struct family *family = families; family < families + 2; family++) {
        int32_t first = next_model;
        uint32_t count = (uint32_t)max_of(1, round(family->models * which.scale));
        for (uint32_t i = 0; i < count; i++) {
            add_tower(builder, next_model, family, &random);
            place_tower(builder, next_model++, width, &random);
        }
        for (long more = lround(family->more_placements * which.scale); more > 0; more--)
            place_tower(builder, first + (int32_t)random_below(&random, count), width, &random);
    }
    return builder;
}

struct map *synthetic_map(struct synthetic which) {
    return fixture_bake(synthetic_builder(which));
}

void synthetic_rays(const struct map *map, enum synthetic_rays kind, uint64_t seed, struct fixture_ray *rays,
                    size_t count) {
    struct random random = {seed};
    for (size_t i = 0; i < count; i++) {
        vec3 from =
            map_placement_at(map, random_below(&random, map_info(map)->placement_count)).transform.position;
        from.x += random_between(&random, -40, 40);
        from.y += random_between(&random, -40, 40);
        vec3 to = v3(from.x, from.y, -100);
        from.z = 700;
        if (kind == SYNTHETIC_RAYS_100M) {
            from.z = synthetic_height(from.x, from.y) + random_between(&random, 1, 10);
            double yaw = random_between(&random, 0, 2 * PI), pitch = random_between(&random, -0.3, 0.3);
            to = v3_add_scaled(from, v3(cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), sin(pitch)), 100);
        }
        rays[i] = (struct fixture_ray){round_to_floats(from), round_to_floats(to)};
    }
}
