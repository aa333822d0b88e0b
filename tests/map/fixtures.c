#include "tests/map/fixtures.h"

#include "map/bake/files.h"
#include "map/col/col.h"

void fixture_require(bool done, const struct error *error) {
    if (done)
        return;
    fprintf(stderr, "cannot make the map: %s\n", error->text);
    abort();
}

void fixture_add_sheet(struct map_builder *builder, int32_t model, const struct map_vertex *vertices,
                       int cells, uint8_t surface) {
    uint32_t side = (uint32_t)cells + 1, face_count = 2 * (uint32_t)(cells * cells);
    uint32_t *corners = allocate(face_count, 3 * sizeof *corners), *next = corners;
    uint8_t *surfaces = memset(allocate(face_count, 1), surface, face_count);
    for (uint32_t row = 0; row + 1 < side; row++) {
        for (uint32_t at = row * side; at < row * side + side - 1; at++, next += 6)
            memcpy(next, (uint32_t[]){at, at + side, at + side + 1, at, at + side + 1, at + 1},
                   6 * sizeof *next);
    }
    struct map_model_source source = {.id = model,
                                      .vertices = vertices,
                                      .corners = corners,
                                      .surfaces = surfaces,
                                      .vertex_count = side * side,
                                      .face_count = face_count};
    struct error error;
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
    free(surfaces);
    free(corners);
}

void fixture_add_grid(struct map_builder *builder, int32_t model, int cells, double cell_size,
                      uint8_t surface) {
    struct map_vertex *vertices = allocate((size_t)(cells + 1) * (size_t)(cells + 1), sizeof *vertices);
    for (int y = 0, i = 0; y <= cells; y++)
        for (int x = 0; x <= cells; x++)
            vertices[i++] = (struct map_vertex){(float)((x - cells / 2.0) * cell_size),
                                                (float)((y - cells / 2.0) * cell_size), 0};
    fixture_add_sheet(builder, model, vertices, cells, surface);
    free(vertices);
}

void fixture_add_box_mesh(struct map_builder *builder, int32_t model, aabb box, uint8_t surface) {
    static const uint32_t corners[36] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                         2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3};
    struct map_vertex vertices[8];
    uint8_t surfaces[12];
    memset(surfaces, surface, sizeof surfaces);
    for (int i = 0; i < 8; i++)
        vertices[i] =
            (struct map_vertex){(float)(i & 1 ? box.max : box.min).x, (float)(i & 2 ? box.max : box.min).y,
                                (float)(i & 4 ? box.max : box.min).z};
    struct map_model_source source = {.id = model,
                                      .vertices = vertices,
                                      .corners = corners,
                                      .surfaces = surfaces,
                                      .vertex_count = 8,
                                      .face_count = 12};
    struct error error;
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
}

void fixture_add_file(struct map_builder *builder, int32_t model, const char *path) {
    struct error error;
    struct file_bytes bytes;
    fixture_require(file_read(path, &bytes, &error), &error);
    const void *record = bytes.data;
    size_t size = bytes.size;
    if (ends_with_folded(path, ".dff"))
        fixture_require(map_dff_collision(bytes.data, bytes.size, &record, &size, &error), &error);
    struct model_draft draft;
    fixture_require(col_read(&(struct reader){record, size, 0, &error}, &draft), &error);
    draft.source.id = model;
    fixture_require(map_builder_add_model(builder, &draft.source, &error), &error);
    draft_free(&draft);
    free(bytes.data);
}

void fixture_place(struct map_builder *builder, int32_t model, vec3 position, quat rotation) {
    struct error error;
    fixture_require(map_builder_place(builder, model, transform_make(position, rotation), -1, -1, &error),
                    &error);
}

struct map *fixture_bake(struct map_builder *builder) {
    struct error error;
    struct map *map = map_builder_bake(builder, &error);
    fixture_require(map, &error);
    map_builder_destroy(builder);
    return map;
}

struct map *fixture_flat_map(vec3 centre, int cells, double cell_size) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, FIXTURE_MODEL, cells, cell_size, 0);
    fixture_place(builder, FIXTURE_MODEL, centre, quat_identity());
    return fixture_bake(builder);
}

struct map *fixture_file_map(const char *path, transform where) {
    struct map_builder *builder = map_builder_create();
    fixture_add_file(builder, FIXTURE_MODEL, path);
    fixture_place(builder, FIXTURE_MODEL, where.position, where.rotation);
    return fixture_bake(builder);
}
