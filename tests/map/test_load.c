// Other tools' databases, the cache and the search for the file.
#include "map/bake/files.h"
#include "map/import/load.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

static struct map_load_report report;
static struct error error;

static struct map *load(const char *path) {
    return map_load((struct map_load_options){.path = path, .folder = scratch_folder()}, &report, &error);
}

// 0 is a .cadb; 1 and 2 are versions of world.db.
static struct writer database(int kind) {
    struct writer writer = {0};
    if (kind == 0)
        put_cadb(&writer);
    else
        put_world_db(&writer, kind);
    return writer;
}

static void save_database(int kind, const char *name) {
    struct writer writer = database(kind);
    writer_save(&writer, name);
}

static size_t count_files(const char *folder) {
    struct names names;
    CHECK(folder_list(folder, &names, &error));
    size_t count = names.list.count;
    names_free(&names);
    return count;
}

TEST(a_cadb_is_used_as_it_is) {
    save_database(0, "any name");
    struct map *map = load("any name");
    CHECK(map && report.format == MAP_FORMAT_CADB && report.format_version == 2);
    check_sample_model(map, v3(100, 200, 10), 90, false);
    CHECK(map_info(map)->placement_count == 1 && !map_info(map)->has_interiors &&
          !map_info(map)->water_count);
    CHECK(map_shows(map, (struct map_filter){3, 9, NULL}, 0));
    CHECK(!map_model_is_solid(map_find_model(map, 701)));
    struct map_bounds bounds = map_find_model(map, 700)->stored;
    CHECK_VEC(map_vec3(bounds.centre), v3(4, 9, 1), 0);
    CHECK_NEAR(bounds.radius, sqrt(8 * 8 + 13 * 13 + 2 * 2), 1e-5);
    map_close(map);
}

TEST(both_versions_of_world_db_are_used_as_they_are) {
    for (int version = 1; version <= 2; version++) {
        struct writer writer = database(version);
        put(&writer, "s", "trailing bytes");
        struct map *map = load(writer_save(&writer, "world.db"));
        CHECK(map && report.format == MAP_FORMAT_WORLD_DB && report.format_version == (uint32_t)version);
        check_sample_model(map, v3(100, 200, 10), 90, true);
        CHECK(map_info(map)->placement_count == 1 && map_placement_at(map, 0).interior == 3);
        const struct map_physics *physics = map_find_model(map, 700)->physics;
        CHECK(physics->mass == 30 && physics->elasticity == 0.25f && physics->percent_submerged == 50 &&
              physics->damage_effect == 20 && physics->camera_avoid == 1);
        CHECK(!map_find_model(map, 701)->physics && map_find_model(map, 701)->stored.radius == 2);
        const struct map_surface *sand = map_surface_at(map, 1);
        CHECK_TEXT(sand->adhesion, "SAND");
        CHECK(sand->flags == 8 && sand->wet_grip == -0.25f && !map_surface_at(map, 2));
        double level;
        CHECK(map_water_level(map, 1, 25, &level) && map_water_level(map, 49, 25, &level) && level == 5);
        map_close(map);
    }
}

TEST(a_database_cut_anywhere_is_refused_with_its_name_and_an_offset) {
    for (int kind = 0; kind <= 2; kind++) {
        struct writer writer = database(kind);
        for (size_t size = 0; size < writer.bytes.count; size++) {
            check_context("kind %d, size %zu", kind, size);
            CHECK(!load(scratch_write("cut.db", writer.bytes.items, size)) && !report.missing);
            CHECK_CONTAINS(error.text, "cut.db: at offset ");
        }
        array_free(&writer.bytes);
    }
    CHECK_INT(count_files(scratch_folder()), 1);
}

TEST(a_lying_database_is_refused_with_the_cause) {
    static const struct {
        int kind;
        uint32_t offset, value;
        const char *cause;
    } lies[] = {{0, 4, 0x30000, "at offset 4: this .cadb has version 0"},
                {0, 8, 0xffffffff, "128849018850 bytes are needed for the placements"},
                {0, 44, 0x7fc00000, "at offset 36: model 700: sphere 0 has a number that is not finite"},
                {0, 202, 0x7f800000, "at offset 200: placement 0: the position is not finite"},
                {1, 4, 3, "at offset 4: this world.db has version 3"},
                {1, 12, 0xffffffff, "truncated"},
                {1, 153, 0xffffffff, "needed for a model's vertices"},
                {1, 227, 77, "at offset 73: model 700: face 0 uses vertex 77 of 4"},
                {1, 361, 5, "at offset 361: water polygon 0: water has 3 or 4 corners, not 5"}};
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        check_context("lie %zu", i);
        struct writer writer = database(lies[i].kind);
        patch_u32(&writer, lies[i].offset, lies[i].value);
        CHECK(!load(writer_save(&writer, "lie.db")));
        CHECK_CONTAINS(error.text, lies[i].cause);
    }
}

TEST(the_cache_is_reused_repaired_and_replaced) {
    save_database(1, "world.db");
    struct map *first = load("world.db");
    CHECK(!report.from_cache && !*report.warning.text);
    char *cache = text_format("%s", map_info(first)->path);
    uint64_t checksum = map_info(first)->checksum;
    map_close(first);
    struct map *again = load("world.db");
    CHECK(report.from_cache && map_info(again)->checksum == checksum);
    map_close(again);

    scratch_write_text(path_name(cache), "damaged");
    struct map *repaired = load("world.db");
    CHECK(!report.from_cache && map_info(repaired)->checksum == checksum);
    CHECK_TEXT(map_info(repaired)->path, cache);
    map_close(repaired);

    scratch_write_text("world.db.backup.a3dmap", "the owner's");
    save_database(0, "world.db");
    struct map *changed = load("world.db");
    CHECK(!report.from_cache && map_info(changed)->checksum != checksum);
    CHECK(file_kind(cache) == FILE_MISSING && count_files(scratch_folder()) == 3);
    map_close(changed);
    free(cache);
}

TEST(without_a_cache_the_map_is_baked_in_memory_and_says_so) {
    save_database(0, "a.cadb");
    struct map_load_options options = {.path = scratch_path("a.cadb"),
                                       .cache_folder = scratch_path("a.cadb/cache")};
    struct map *map = map_load(options, &report, &error);
    check_sample_model(map, v3(100, 200, 10), 90, false);
    CHECK_TEXT(map_info(map)->path, "");
    CHECK_CONTAINS(report.warning.text, "baked in memory");
    CHECK_CONTAINS(report.warning.text, "a.cadb/cache");
    map_close(map);
}

TEST(the_default_paths_are_tried_in_order_in_any_letter_case) {
    CHECK(!load(NULL) && report.missing);
    CHECK_CONTAINS(error.text, scratch_path(MAP_DEFAULT_PATH));
    CHECK_CONTAINS(error.text, scratch_path(MAP_FALLBACK_PATH));

    scratch_write_text("scriptfiles/other", "");
    save_database(0, "ScriptFiles/ColAndreas/colandreas.CADB");
    map_close(load(MAP_DEFAULT_PATH));
    CHECK_TEXT(report.source, scratch_path("ScriptFiles/ColAndreas/colandreas.CADB"));
    CHECK(report.format == MAP_FORMAT_CADB && !report.missing && !*report.warning.text);
    CHECK(!load("elsewhere.db") && report.missing && !strstr(error.text, "ColAndreas"));

    scratch_write_text("scriptfiles/3DAndreas/World.db", "PHDB");
    map_close(load(""));
    CHECK_INT(report.format, MAP_FORMAT_CADB);
    CHECK_CONTAINS(report.warning.text, "World.db: at offset 0: truncated");

    save_database(2, "scriptfiles/3DAndreas/World.db");
    map_close(load(NULL));
    CHECK_INT(report.format, MAP_FORMAT_WORLD_DB);
    struct map *map = load("SCRIPTFILES\\3dandreas\\world.db");
    CHECK(map);
    map_close(map);
}
