// Models from arrays, COL records and .dff files.
#include "map/col/col.h"
#include "tests/map/fixtures.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"

static const transform at_origin = {{0, 0, 0}, {0, 0, 0, 1}};

TEST(each_col_version_and_a_dff_give_the_same_model) {
    for (int version = 1; version <= 4; version++) {
        check_context("version %d", version);
        struct writer writer = {0};
        if (version < 4)
            put_col(&writer, version, "Crate");
        else
            put_dff(&writer, true);
        struct map *map = fixture_file_map(writer_save(&writer, version < 4 ? "a.col" : "a.dff"), at_origin);
        check_sample_model(map, v3_splat(0), 0, true);
        const struct map_model *model = map_find_model(map, FIXTURE_MODEL);
        CHECK_TEXT(model->name, version < 4 ? "Crate" : "samp");
        CHECK(model->stored.min.x == -30 && model->stored.max.z == 30 && model->stored.radius == 52);
        CHECK_VEC(model->bounds.min, v3(-4, -4, -1), 0);
        CHECK_VEC(model->bounds.max, v3(12, 22, 3), 0);
        map_close(map);
    }
}

static void check_col_is_refused(const struct writer *writer, size_t size, const char *cause) {
    struct error error;
    void *exact = memcpy(allocate(size, 1), writer->bytes.items, size);
    CHECK(!map_model_from_col(1, exact, size, &error));
    CHECK_CONTAINS(error.text, cause);
    free(exact);
}

TEST(a_col_record_cut_anywhere_is_refused_with_an_offset) {
    for (int version = 1; version <= 3; version++) {
        struct writer writer = {0};
        put_col(&writer, version, "crate");
        for (size_t size = 0; size < writer.bytes.count; size++)
            check_col_is_refused(&writer, size, "at offset ");
        array_free(&writer.bytes);
    }
}

TEST(a_lying_col_record_is_refused_with_the_cause) {
    static const struct {
        int version;
        uint32_t offset, value;
        const char *cause;
    } lies[] = {{1, 72, 0xffffffff, "at offset 76: truncated: 85899345900 bytes are needed for the spheres"},
                {1, 4, 8, "at offset 4: a record of 16 bytes is too small"},
                {1, 188, 4, "face 0 uses vertex 4 of 4"},
                {1, 136, 0x7fc00000, "vertex 0 has a number that is not finite"},
                {3, 4, 0x7fffffff, "at offset 4: truncated"},
                {3, 100, 0xfffffff0, "at offset 100: the faces lie outside their record"},
                {3, 88, 0, "at offset 88: the boxes lie outside their record"},
                {3, 192, 0xffff, "needed for the vertices"},
                {3, 132, 0x7f800000, "sphere 0 has a number that is not finite"}};
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        struct writer writer = {0};
        put_col(&writer, lies[i].version, "crate");
        patch_u32(&writer, lies[i].offset, lies[i].value);
        check_col_is_refused(&writer, writer.bytes.count, lies[i].cause);
        array_free(&writer.bytes);
    }
}

TEST(records_that_declare_four_bytes_too_many_are_read_wherever_they_stand) {
    struct writer writer = {0};
    for (int i = 0; i < 3; i++) {
        size_t start = writer.bytes.count;
        put_col(&writer, 3, "short");
        patch_u32(&writer, start + 4, (uint32_t)(writer.bytes.count - start - 4));
    }
    struct error error;
    struct reader reader = {writer.bytes.items, writer.bytes.count, 0, &error};
    int count = 0;
    for (struct model_draft draft; col_is_next(&reader); draft_free(&draft), count++)
        CHECK(col_read(&reader, &draft) && draft.source.face_count == 3);
    CHECK_INT(count, 3);
    array_free(&writer.bytes);
}

TEST(a_dff_without_collision_differs_from_a_damaged_one) {
    struct writer plain = {0}, solid = {0};
    put_dff(&plain, false);
    put_dff(&solid, true);
    struct error error;
    const void *record;
    size_t size;
    CHECK(!map_dff_collision(plain.bytes.items, plain.bytes.count, &record, &size, &error));
    CHECK_TEXT(error.text, MAP_NO_COLLISION);
    CHECK(!map_dff_collision("version https://git-lfs", 23, &record, &size, &error));
    CHECK_CONTAINS(error.text, "not a .dff");
    for (size_t cut = 0; cut < solid.bytes.count; cut++) {
        check_context("cut at %zu", cut);
        CHECK(!map_dff_collision(solid.bytes.items, cut, &record, &size, &error) ||
              !map_model_from_col(-1000, record, size, &error));
        CHECK_CONTAINS(error.text, "at offset ");
    }
    array_free(&plain.bytes);
    array_free(&solid.bytes);
}

TEST(a_mesh_is_cleaned_of_repeats_and_of_faces_with_no_area) {
    const struct map_vertex vertices[] = {{0, 0, 0},     {0, 1, 0}, {1, 0, 0},
                                          {-0.0f, 0, 0}, {2, 0, 0}, {NAN, 0, 0}};
    const uint32_t corners[] = {0, 1, 2, 1, 2, 3, 0, 2, 4, 0, 0, 1, 0, 2, 1};
    struct map_model_source source = {
        .vertices = vertices, .corners = corners, .vertex_count = 6, .face_count = 5};
    struct error error;
    struct map_model *model = map_model_create(&source, &error);
    CHECK(model->vertex_count == 3 && model->face_count == 2);
    CHECK_VEC(map_vec3(model->stored.centre), v3(0.5, 0.5, 0), 0);
    CHECK_NEAR(model->stored.radius, sqrt(0.5), 1e-6);
    // The two windings make a sheet with a front on both sides.
    struct map_hit hit;
    CHECK(map_model_ray(model, v3(0.25, 0.25, 1), v3(0.25, 0.25, -1), &hit) && !hit.back);
    CHECK(map_model_ray(model, v3(0.25, 0.25, -1), v3(0.25, 0.25, 1), &hit) && !hit.back);
    map_model_destroy(model);
}

TEST(a_model_takes_vertices_up_to_the_limit_and_no_more) {
    struct map *map = fixture_flat_map(v3_splat(0), 255, 1);
    CHECK_INT(map_model_at(map, 0)->vertex_count, MAP_MAX_MODEL_VERTICES);
    CHECK(map_ray_any(map, MAP_EVERYTHING, v3(127.4, 127.4, 1), v3(127.4, 127.4, -1)));
    map_close(map);

    enum { FACES = MAP_MAX_MODEL_VERTICES / 3 + 1 };
    static struct map_vertex vertices[3 * FACES];
    static uint32_t corners[3 * FACES];
    for (uint32_t i = 0; i < 3 * FACES; corners[i] = i, i++)
        vertices[i] = (struct map_vertex){(float)i, i % 3 == 1, 0};
    struct map_model_source source = {
        .vertices = vertices, .corners = corners, .vertex_count = 3 * FACES, .face_count = FACES};
    struct error error;
    CHECK(!map_model_create(&source, &error));
    CHECK_TEXT(error.text, "65538 distinct vertices are past the limit of 65536");
}
