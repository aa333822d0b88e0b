// The baked file: its sample, its checks, and the same bits in every build.
#include "map/bake/files.h"
#include "map/format.h"
#include "tests/map/scenes.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

static struct file_bytes read_sample(void) {
    const char *source = getenv("A3D_SOURCE");
    char *path = path_join(source ? source : ".", "tests/map/samples/version1.a3dmap");
    struct file_bytes bytes;
    struct error error;
    CHECK_THAT(file_read(path, &bytes, &error), "%s: %s", path, error.text);
    free(path);
    return bytes;
}

// The sample was baked from what put_world_db() writes.
TEST(the_stored_sample_of_version_1_still_opens) {
    struct file_bytes sample = read_sample();
    struct error error;
    struct map *map = map_open_image(sample.data, sample.size, &error);
    CHECK_THAT(map, "%s", error.text);
    check_sample_model(map, v3(100, 200, 10), 90, true);
    double level;
    CHECK(map_water_level(map, 10, 10, &level) && level == 5);
    CHECK_TEXT(map_surface_at(map, 1)->name, "P_SAND");
    CHECK(map_find_model(map, 700)->physics->mass == 30 && map_placement_at(map, 0).interior == 3);
    map_close(map);
    free(sample.data);
}

TEST(any_cut_and_any_changed_byte_is_refused) {
    struct file_bytes sample = read_sample();
    struct error error;
    for (size_t at = 0; at < sample.size; at++) {
        check_context("byte %zu", at);
        CHECK(!map_open_image(sample.data, at, &error));
        CHECK_CONTAINS(error.text, at < 8 ? "not a baked map" : "truncated");
        uint8_t bit = (uint8_t)(1 << at % 8);
        sample.data[at] ^= bit;
        CHECK(!map_open_image(sample.data, sample.size, &error));
        CHECK_CONTAINS(error.text, "at offset ");
        sample.data[at] ^= bit;
    }
    sample.data[8] = 2;
    CHECK(!map_open_image(sample.data, sample.size, &error));
    CHECK_CONTAINS(error.text, "version 2, and this release reads version 1");
    free(sample.data);
}

// The sanitizers are the judges of whatever is accepted.
TEST(a_lie_under_a_true_checksum_is_refused_or_harmless) {
    struct random random = {21};
    struct map *honest = scene_of_junk(&random, v3_splat(0));
    size_t size = (size_t)map_info(honest)->size;
    uint32_t *words = allocate(size, 1);
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
        static const uint32_t extremes[] = {0, 1, 0x7fc00000, 0x7f800000, 0x88ffffff, 0xb1ffffff, UINT32_MAX};
        memcpy(words, map_image(honest), size);
        words[LINE / 4 + random_below(&random, (uint32_t)(size - LINE) / 4)] =
            extremes[round % COUNT_OF(extremes)];
        ((struct baked_header *)words)->checksum = map_checksum((char *)words + LINE, size - LINE);
        struct error error;
        struct map *map = map_open_image(words, size, &error);
        refused += !map;
        for (int i = 0; map && i < 8; i++) {
            struct fixture_ray ray = scene_ray(honest, &random);
            struct map_hit hit;
            CHECK(!map_ray(map, MAP_EVERYTHING, ray.from, ray.to, &hit) ||
                  (hit.fraction >= 0 && hit.fraction <= 1));
        }
        map_close(map);
    }
    CHECK(refused > 300);
    free(words);
    map_close(honest);
}

TEST(a_saved_map_opens_under_its_absolute_path_with_the_same_checksum) {
    struct map *baked = fixture_flat_map(v3(1, 2, 3), 4, 2), *other = fixture_flat_map(v3(1, 2, 3.001), 4, 2);
    struct error error;
    CHECK(map_save(baked, scratch_path("map"), &error));
    struct map *opened = map_open(scratch_path("./map"), &error);
    CHECK(map_info(opened)->checksum == map_info(baked)->checksum);
    CHECK(map_info(other)->checksum != map_info(baked)->checksum);
    CHECK(map_info(opened)->path[0] == '/' && !strstr(map_info(opened)->path, "/./"));
    CHECK_TEXT(map_info(baked)->path, "");

    // Whoever has the old file open keeps it.
    CHECK(map_save(other, scratch_path("map"), &error));
    CHECK(memcmp(map_image(opened), map_image(baked), (size_t)map_info(baked)->size) == 0);
    CHECK(!map_save(baked, scratch_path("none/map"), &error));
    CHECK_CONTAINS(error.text, "none/map: No such file");
    CHECK(!map_open(scratch_folder(), &error));
    CHECK_CONTAINS(error.text, "Is a directory");
    CHECK(!map_open(scratch_write_text("empty", ""), &error));
    CHECK_CONTAINS(error.text, "empty: at offset 0: this is not a baked map");
    map_close(opened);
    map_close(other);
    map_close(baked);
}

TEST(a_map_of_nothing_bakes_and_bad_numbers_change_nothing) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    fixture_place(builder, 5, v3_splat(0), quat_identity());
    CHECK(!map_builder_place(builder, 5, transform_make(v3(0, NAN, 0), quat_identity()), -1, -1, &error));
    CHECK(!map_builder_place(builder, 5, transform_make(v3(0, 2e6, 0), quat_identity()), -1, -1, &error));
    CHECK(
        !map_builder_place(builder, 5, transform_make(v3_splat(0), quat_make(NAN, 0, 0, 1)), -1, -1, &error));
    CHECK(!map_builder_add_water(builder, (vec3[]){{0, 0, 0}, {1, 0, 0}, {0, INFINITY, 0}}, 3, &error));
    struct map *map = fixture_bake(builder);
    CHECK(map_info(map)->placement_count == 0 && map_info(map)->water_count == 0 && map_info(map)->checksum);
    CHECK(!map_find_model(map, 5) && !map_surface_at(map, 0) && !map_surface_at(map, -1));
    map_close(map);
}

// The figures mean nothing in themselves: the 32-bit, 64-bit, optimised and sanitized builds must all
// reach the same ones. Change them when the builder or the rays change.
TEST(every_build_bakes_the_same_bytes_and_finds_the_same_bits) {
    struct random random = {99};
    struct map *map = scene_of_junk(&random, v3(2900, -2900, 100));
    uint64_t digest = 0;
    for (int i = 0; i < 5000; i++) {
        struct fixture_ray ray = scene_ray(map, &random);
        struct map_hit hit = {0};
        map_ray(map, MAP_EVERYTHING, ray.from, ray.to, &hit);
        const double numbers[] = {hit.fraction, hit.normal.x,  hit.normal.y,
                                  hit.normal.z, hit.placement, hit.part};
        digest = mix_bits(digest ^ map_checksum(numbers, sizeof numbers));
    }
    char text[40];
    snprintf(text, sizeof text, "%016llx %016llx", (unsigned long long)map_info(map)->checksum,
             (unsigned long long)digest);
    CHECK_TEXT(text, "c7a2164887acd518 747c4a0408d3d397");
    map_close(map);
}
