// Files made by the modding community.
#include "map/bake/files.h"
#include "tests/map/brute.h"
#include "tests/map/importing.h"
#include "tests/map/scenes.h"
#include "tests/support/check.h"

#include <string.h>

static int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

typedef void file_visitor(const char *path, const void *context);

static void each_file(const char *folder, file_visitor *visit, const void *context) {
    struct names names;
    struct error error;
    CHECK(folder_list(folder, &names, &error));
    ARRAY_EACH (name, &names.list) {
        char *path = path_join(folder, *name);
        check_context("%s", path);
        if (file_kind(path) == FILE_FOLDER)
            each_file(path, visit, context);
        else
            visit(path, context);
        free(path);
    }
    names_free(&names);
}

static int files_seen;

// A model is numbered if its header counts any part, and else is skipped as empty.
static void check_fate(const char *path, const void *context) {
    const struct outcome *outcome = context;
    struct file_bytes bytes;
    struct error error;
    CHECK(file_read(path, &bytes, &error));
    char *mention = text_format("%s: ", path), *as_empty = text_format("%s: the collision of ", path);
    if (ends_with_folded(path, ".col") || ends_with_folded(path, ".dff")) {
        const uint8_t *record = memmem(bytes.data, bytes.size, "COL3", 4);
        bool solid = record && memcmp(record + 72, "\0\0\0\0\0\0", 6) != 0;
        CHECK(strstr(outcome->notes[solid ? IMPORT_NUMBERED : IMPORT_SKIPPED], solid ? mention : as_empty));
    } else {
        CHECK(strstr(outcome->notes[ends_with_folded(path, ".map") ? IMPORT_PROGRESS : IMPORT_SKIPPED],
                     mention));
    }
    files_seen++;
    free(as_empty);
    free(mention);
    free(bytes.data);
}

TEST(every_real_file_imports_or_is_skipped_with_a_true_reason) {
    char *folder = text_format("%s", check_shared_data(""));
    const struct outcome *outcome = IMPORT(folder);
    CHECK_THAT(outcome->map, "%s", outcome->error.text);
    CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
    each_file(folder, check_fate, outcome);
    CHECK(files_seen > 150);
    free(folder);
}

TEST(a_real_bundle_of_records_has_the_parts_that_it_is_known_to_have) {
    const struct outcome *outcome = IMPORT(check_shared_data("mta/patches.col"));
    const struct map_info *info = map_info(outcome->map);
    CHECK(outcome->counts.collision_records == 2153 && info->sphere_count == 13 && info->box_count == 2916);
    CHECK(info->face_count > 2300 && info->face_count <= 2336);
}

static void check_script(const char *path, const void *context) {
    (void)context;
    struct file_bytes bytes;
    struct error error;
    if (!ends_with_folded(path, ".map"))
        return;
    CHECK(file_read(path, &bytes, &error));
    char *text = (char *)bytes.data;
    for (char *comment; (comment = strstr(text, "//"));)
        memset(comment, ' ', strcspn(comment, "\n"));
    for (char *comment; (comment = strstr(text, "/*"));)
        memset(comment, ' ', (size_t)(strstr(comment, "*/") - comment));
    const struct outcome *outcome = IMPORT(path);
    CHECK_INT(outcome->counts.script_objects,
              count_in(text, "CreateObject(") + count_in(text, "CreateDynamicObject("));
    CHECK_INT(outcome->counts.script_removals, count_in(text, "RemoveBuildingForPlayer("));
    files_seen++;
    free(bytes.data);
}

TEST(no_call_of_a_real_map_script_is_lost) {
    char *folder = text_format("%s", check_shared_data("map-scripts"));
    each_file(folder, check_script, NULL);
    CHECK(files_seen > 50);
    free(folder);
}

static void compare_with_col(const char *path, const void *context) {
    (void)context;
    if (!ends_with_folded(path, ".dff"))
        return;
    char *col = text_format("%.*s.col", (int)strlen(path) - 4, path);
    struct random random = {1};
    transform where = transform_make(v3(2500, -1700, 13), scene_rotation(&random));
    struct map *a = fixture_file_map(path, where), *b = fixture_file_map(col, where);
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        struct fixture_ray ray = scene_ray(a, &random);
        struct map_hit from_dff = {0}, from_col = {0};
        hits += map_ray(a, MAP_EVERYTHING, ray.from, ray.to, &from_dff);
        map_ray(b, MAP_EVERYTHING, ray.from, ray.to, &from_col);
        CHECK(from_dff.fraction == from_col.fraction && from_dff.surface == from_col.surface &&
              v3_equal(from_dff.normal, from_col.normal));
    }
    CHECK(hits > 50);
    files_seen++;
    map_close(a);
    map_close(b);
    free(col);
}

TEST(a_real_dff_and_the_col_beside_it_give_the_same_hits) {
    char *folder = text_format("%s", check_shared_data("wild-west/castles/a"));
    each_file(folder, compare_with_col, NULL);
    CHECK_INT(files_seen, 17);
    free(folder);
}

static void cast_at_file(const char *path, const void *context) {
    (void)context;
    if (!ends_with_folded(path, ".col"))
        return;
    struct random random = {(uint64_t)++files_seen};
    struct map_builder *builder = map_builder_create();
    fixture_add_file(builder, 1, path);
    fixture_place(builder, 1, v3(-2900, 2900, 100), quat_identity());
    fixture_place(builder, 1, v3(-2901, 2900, 100), scene_rotation(&random));
    struct map *map = fixture_bake(builder);
    for (int i = 0; map_info(map)->placement_count && i < 30; i++) {
        check_context("%s, ray %d", path, i);
        struct fixture_ray ray = scene_ray(map, &random);
        check_ray(map, ray.from, ray.to);

        // A ray straight at a face's edge or corner must meet the mesh there.
        struct map_placement placement = map_placement_at(map, (uint32_t)i % 2);
        if (!placement.model->face_count)
            continue;
        vec3 spot =
            scene_edge_point(placement.model, random_below(&random, placement.model->face_count), &random);
        vec3 target = transform_point(placement.transform, spot), away = scene_point(&random, 0.001);
        CHECK(map_ray_any(map, MAP_EVERYTHING, v3_add(target, away), v3_sub(target, away)));
    }
    map_close(map);
}

TEST(real_meshes_agree_with_brute_force_and_do_not_leak) {
    char *folder = text_format("%s", check_shared_data(""));
    each_file(folder, cast_at_file, NULL);
    CHECK(files_seen > 80);
    free(folder);
}
