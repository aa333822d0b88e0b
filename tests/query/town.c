#include "tests/query/town.h"

#include "tests/support/check.h"

#include <string.h>

static struct error error;

static void add_model(struct map_builder *builder, struct map_model_source source) {
    CHECK_THAT(map_builder_add_model(builder, &source, &error), "%s", error.text);
}

static void place(struct map_builder *builder, int32_t model, vec3 position, int32_t interior) {
    CHECK_THAT(
        map_builder_place(builder, model, transform_make(position, quat_identity()), -1, interior, &error),
        "%s", error.text);
}

static void add_water(struct map_builder *builder, double x0, double y0, double x1, double y1, double z) {
    vec3 corners[] = {v3(x0, y0, z), v3(x1, y0, z), v3(x0, y1, z), v3(x1, y1, z)};
    CHECK_THAT(map_builder_add_water(builder, corners, 4, &error), "%s", error.text);
}

static void add_loose_models(struct map_builder *builder) {
    add_model(builder,
              (struct map_model_source){TOWN_CRATE, .box_count = 1,
                                        .boxes = &(struct map_box){{-0.5f, -1, 0}, {0.5f, 1, 3}, TOWN_WOOD},
                                        .physics = &(struct map_physics){50, 40, 0.99f, 0.25f, 40}});
    add_model(builder, (struct map_model_source){
                           TOWN_WEDGE, .vertex_count = 4, .face_count = 4,
                           .vertices = (struct map_vertex[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           .corners = (uint32_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2},
                           .surfaces = (uint8_t[]){TOWN_STONE, TOWN_STONE, TOWN_WOOD, TOWN_STONE}});
    add_model(builder, (struct map_model_source){
                           TOWN_GHOST, .stored = &(struct map_bounds){{-1, -2, 0}, {1, 2, 6}, {0, 0, 3}, 4}});
    add_model(builder,
              (struct map_model_source){
                  TOWN_STOOL, .box_count = 2,
                  .boxes = (struct map_box[]){{{-1.25f, -0.25f, -0.25f}, {-0.75f, 0.25f, 0.25f}, TOWN_METAL},
                                              {{0.75f, -0.25f, -0.25f}, {1.25f, 0.25f, 0.25f}, TOWN_METAL}}});
    fixture_add_grid(builder, TOWN_POSTER, 1, 2, 0);
}

struct map *town_map(void) {
    struct map_builder *builder = map_builder_create();
    for (int row = 0; row < 64; row++) {
        struct map_surface surface = {.flags = row == TOWN_GRASS ? TOWN_GRASS_FLAGS : 0};
        snprintf(surface.name, sizeof surface.name, "%s", row == TOWN_GRASS ? "GRASS_SHORT_LUSH" : "OTHER");
        CHECK(map_builder_add_surface(builder, &surface, &error));
    }
    fixture_add_grid(builder, TOWN_GROUND, 10, 10, TOWN_GRASS);
    fixture_add_box_mesh(builder, TOWN_ROAD, aabb_make(v3(-50, -2, -1), v3(50, 2, 0.125)), TOWN_TARMAC);
    fixture_add_box_mesh(builder, TOWN_HOUSE, aabb_make(v3(-5, -5, -0.5), v3(5, 5, 8)), TOWN_STONE);
    fixture_add_box_mesh(builder, TOWN_ROOM, aabb_around(v3_splat(0), v3_splat(2)), TOWN_WOOD);
    fixture_add_grid(builder, TOWN_SLAB, 2, 50, TOWN_STONE);
    fixture_add_grid(builder, TOWN_POOL_FLOOR, 1, 10, TOWN_STONE);
    add_model(builder, (struct map_model_source){TOWN_ROCK, .sphere_count = 1,
                                                 .spheres = &(struct map_sphere){{0, 0, 2}, 2, TOWN_STONE}});
    add_loose_models(builder);

    place(builder, TOWN_GROUND, v3(0, 0, 0), -1);
    place(builder, TOWN_ROAD, v3(0, 15, 0), -1);
    place(builder, TOWN_HOUSE, v3(20, 0, 0), 0);
    place(builder, TOWN_HOUSE, v3(-20, 0, 0), 0);
    place(builder, TOWN_ROOM, v3(0, 30, 1000), 5);
    place(builder, TOWN_ROOM, v3(10, 30, 1000), MAP_EVERY_INTERIOR);
    place(builder, TOWN_ROCK, v3(0, -30, 0), -1);
    place(builder, TOWN_SLAB, v3(150, 0, -10), -1);
    add_water(builder, 100, -50, 200, 50, -2);
    place(builder, TOWN_POOL_FLOOR, v3(-35, -35, 1080), 5);
    add_water(builder, -40, -40, -30, -30, 1082);
    place(builder, TOWN_SLAB, v3(300, 0, -8), -1);
    place(builder, TOWN_SLAB, v3(300, 0, -1), -1);
    add_water(builder, 240, -60, 360, 60, 0);
    return fixture_bake(builder);
}

static uint8_t *put_words(uint8_t *at, const uint32_t *words, size_t count) {
    return (uint8_t *)memcpy(at, words, count * 4) + count * 4;
}

static uint8_t *put_point(uint8_t *at, vec3 point) {
    return (uint8_t *)memcpy(at, (float[]){(float)point.x, (float)point.y, (float)point.z}, 12) + 12;
}

size_t town_box_col(uint8_t out[TOWN_FILE_SIZE], aabb box, uint8_t surface) {
    enum { SIZE = 120 };
    memset(out, 0, SIZE);
    memcpy(out, (uint8_t[]){'C', 'O', 'L', 'L', SIZE - 8}, 5);
    memcpy(out + 32, &(float){(float)v3_length(aabb_half(box))}, 4);
    uint8_t *at = put_point(put_point(put_point(out + 36, aabb_centre(box)), box.min), box.max);
    at = put_words(at, (uint32_t[]){0, 0, 1}, 3);
    *put_point(put_point(at, box.min), box.max) = surface;
    return SIZE;
}

size_t town_box_dff(uint8_t out[TOWN_FILE_SIZE], aabb box, uint8_t surface) {
    enum { CLUMP = 0x10, EXTENSION = 3, COLLISION = 0x253f2ff, VERSION = 0x1803ffff };
    uint8_t record[TOWN_FILE_SIZE];
    uint32_t size = (uint32_t)town_box_col(record, box, surface);
    uint32_t heads[] = {CLUMP, size + 24, VERSION, EXTENSION, size + 12, VERSION, COLLISION, size, VERSION};
    memcpy(put_words(out, heads, 9), record, size);
    return sizeof heads + size;
}
