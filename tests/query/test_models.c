// What a model makes, with and without models.json.
#include "daemon/models/model_settings.h"
#include "tests/query/stage.h"
#include "tests/query/town.h"
#include "tests/support/scratch.h"

#include <string.h>

static struct model_info describe(int32_t model) {
    return ASK(model_info, METHOD_MODEL, model_request, model);
}

static struct body moving(int32_t model) {
    struct model_info info = describe(model);
    struct command command = {COMMAND_CREATE, .create = info.moving};
    struct error error;
    command.create.handle = 1;
    CHECK_THAT(info.can_move, "model %d cannot move", (int)model);
    CHECK_THAT(command_check(&command, &error), "%s", error.text);
    return info.moving;
}

TEST(shape_and_mass_follow_from_the_collision) {
    stage_open(town_map(), NULL);
    struct body crate = moving(TOWN_CRATE);
    CHECK_INT(crate.shape.kind, SHAPE_BOX);
    CHECK_VEC(crate.shape.size, v3(1, 2, 3), 0);
    CHECK_VEC(crate.shape.offset, v3(0, 0, 1.5), 0);
    CHECK_VEC(v3(crate.mass, crate.friction, crate.bounce), v3(6 * 50, 1.25, 0.3), 1e-9);
    CHECK_INT(crate.model, TOWN_CRATE);

    struct body rock = moving(TOWN_ROCK);
    CHECK_INT(rock.shape.kind, SHAPE_SPHERE);
    CHECK_VEC(rock.shape.size, v3_splat(4), 0);
    CHECK_NEAR(rock.mass, 50000, 0); // 50,265 kg, but for the limit.

    // Three of its four faces are stone.
    struct body wedge = moving(TOWN_WEDGE);
    CHECK_INT(wedge.shape.kind, SHAPE_HULL);
    CHECK_VEC(wedge.shape.offset, v3_splat(0.25), 1e-9);
    CHECK_VEC(v3(wedge.mass, wedge.friction, wedge.bounce), v3(1500.0 / 6, 1.25, 0.1), 1e-6);

    struct body stool = moving(TOWN_STOOL);
    CHECK_INT(stool.shape.kind, SHAPE_HULL);
    CHECK_VEC(v3(stool.mass, stool.friction, stool.bounce), v3(2 * 0.125 * 100, 1.01, 0.2), 1e-6);

    struct body poster = moving(TOWN_POSTER);
    CHECK_INT(poster.shape.kind, SHAPE_BOX);
    CHECK_VEC(poster.shape.size, v3(2, 2, 0.01), 0);
    CHECK_VEC(v3(poster.mass, poster.friction, poster.bounce), v3(0.04 * 80, 0.5, 0.3), 1e-9);

    struct model_info ghost = describe(TOWN_GHOST), unknown = describe(77);
    CHECK(ghost.has_bounds && !ghost.can_move && !ghost.is_solid);
    CHECK(!unknown.has_bounds && !unknown.can_move && !unknown.is_solid);
    stage_close();
}

TEST(sizes_that_are_left_out_come_from_the_stored_box) {
    static const struct {
        const char *entry;
        vec3 size, offset;
        double volume;
    } cases[] = {
        {"\"shape\": \"sphere\"", {4, 4, 4}, {0, 0, 3}, 32 * PI / 3},
        {"\"shape\": \"box\"", {2, 4, 6}, {0, 0, 3}, 48},
        {"\"shape\": \"cylinder\"", {3, 3, 6}, {0, 0, 3}, 13.5 * PI},
        {"\"shape\": \"cylinder\", \"axis\": \"x\"", {2, 5, 5}, {0, 0, 3}, 12.5 * PI},
        {"\"shape\": \"cylinder\", \"axis\": \"y\", \"radius\": 1, \"offset\": [1, -2, 0]",
         {2, 4, 2},
         {1, -2, 0},
         4 * PI},
        {"\"shape\": \"box\", \"size\": [0.01, 0.01, 0.01]", {0.01, 0.01, 0.01}, {0, 0, 3}, 0.05 / 80},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "{\"%d\": {%s}}", TOWN_GHOST, cases[i].entry);
        check_context("%s", text);
        stage_open(town_map(), text);
        struct body body = moving(TOWN_GHOST);
        CHECK_VEC(body.shape.size, cases[i].size, 1e-12);
        CHECK_VEC(body.shape.offset, cases[i].offset, 0);
        CHECK_NEAR(body.mass, 80 * cases[i].volume, 1e-6);
        CHECK(!describe(TOWN_GHOST).is_solid);
        stage_close();
    }
}

TEST(every_key_is_taken_from_a_file_as_windows_saves_it) {
    stage_open(
        map_empty(),
        "\xef\xbb\xbf{\r\n\r\n\"-1000\": {\"name\": [null], \"shape\": \"sphere\", \"radius\": 1,\r\n"
        "\"mass\": 2, \"friction\": 3, \"bounce\": 0, \"linear_damping\": 5, \"angular_damping\": 6,\r\n"
        "\"rolling_friction\": 7, \"buoyancy\": 8, \"drag\": 9, \"sync_error\": 1e-2},\r\n"
        "\"5\": {\"shape\": \"cylinder\", \"radius\": 1}}\r\n");
    CHECK_TEXT(stage_warnings(), "");
    struct body body = moving(-1000);
    CHECK_VEC(body.shape.offset, v3_splat(0), 0);
    CHECK_VEC(v3(body.mass, body.friction, body.bounce), v3(2, 3, 0), 0);
    CHECK_VEC(v3(body.linear_damping, body.angular_damping, body.rolling_friction), v3(5, 6, 7), 0);
    CHECK_VEC(v3(body.buoyancy, body.drag, body.sync_error), v3(8, 9, 0.01), 0);
    CHECK(!describe(5).can_move); // Nothing gives its height.
    stage_close();
}

TEST(a_bad_entry_costs_that_model_alone) {
    static const char *const cases[][2] = {
        {"\"1\": {\"Mass\": 1}", "\"1\" is skipped: unknown key \"Mass\""},
        {"\"1\": {\"a\\nb\": 1}", "unknown key \"a\\x0ab\""},
        {"\"1\": {\"mass\": 0}", "\"mass\" is 0, and must be at least"},
        {"\"1\": {\"mass\": \"3\"}", "\"mass\" takes a number, without quotes"},
        {"\"1\": {\"mass\": 1e999}", "\"mass\" is inf, and must be at most"},
        {"\"1\": {\"mass\": 1, \"mass\": 2}", "\"mass\" is given twice"},
        {"\"1\": {\"friction\": -0.1}", "\"friction\" is -0.1"},
        {"\"1\": {\"sync_error\": 0}", "\"sync_error\" is 0"},
        {"\"1\": {\"radius\": null}", "\"radius\" takes a number"},
        {"\"1\": {\"shape\": \"cone\"}", "\"shape\" must be"},
        {"\"1\": {\"axis\": 2}", "\"axis\" must be"},
        {"\"1\": {\"size\": [1, 2]}", "\"size\" takes three numbers"},
        {"\"1\": {\"size\": [1, 2, -3]}", "\"size\" is -3"},
        {"\"1\": {\"in_game\": \"moves\"}", "\"in_game\" takes one or more of"},
        {"\"1\": {\"in_game\": []}", "\"in_game\" takes one or more of"},
        {"\"1\": {\"in_game\": [\"moves\", \"Solid\"]}", "in lower case"},
        {"\"1\": {\"in_game\": [\"moves\", \"not_solid\"]}", "goes with no other word"},
        {"\"1\": 5", "must be an object"},
        {"\"0x10\": {}", "\"0x10\" is skipped: that is not a decimal model id"},
        {"\"4294967297\": {}", "not a decimal model id"},
        {"\"\": {}", "not a decimal model id"},
        {"\"2\": {\"shape\": \"sphere\", \"radius\": 9}", "an earlier entry has the same id"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[300];
        snprintf(text, sizeof text,
                 "{\"2\": {\"shape\": \"sphere\", \"radius\": 2}, %s, \"1\": {\"shape\": \"sphere\", "
                 "\"radius\": 1}}",
                 cases[i][0]);
        check_context("%s", text);
        stage_open(map_empty(), text);
        CHECK_CONTAINS(stage_warnings(), "models.json: model ");
        CHECK_CONTAINS(stage_warnings(), cases[i][1]);
        CHECK(strchr(stage_warnings(), '\n')[1] == 0);
        CHECK_NEAR(moving(1).shape.size.x, 2, 0);
        CHECK_NEAR(moving(2).shape.size.x, 4, 0);
        stage_close();
    }
}

TEST(a_syntax_error_costs_the_file_and_names_its_line) {
    static const char *const cases[][2] = {
        {"{\n\"1\": {\"shape\": \"sphere\", \"radius\": 1},\n/* A comment\n\"2\": {}\n}", "line 3"},
        {"{\r\"1\": {\"shape\": \"sphere\", \"radius\": 1}\r/*\r*/\"2\": {}}", "line 4"},
        {"{\r\n\"1\": {\"shape\": \"sphere\", \"radius\": 1}\r\n\r\n\"2\": {}}", "line 4"},
        {"{\"1\": {\"shape\": \"sphere\", \"radius\": 1}}\n}", "line 2"},
        {"{", "line 1"},
        {"\n", "it is empty"},
        {"[]", "one object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("%s", cases[i][0]);
        stage_open(map_empty(), cases[i][0]);
        CHECK_CONTAINS(stage_warnings(), cases[i][1]);
        CHECK(!describe(1).can_move);
        stage_close();
    }
}

TEST(comments_and_a_last_comma_are_taken) {
    stage_open(map_empty(),
               "// mine\n{\"1\": {\"name\": \"a // b,}\", /* , */ \"shape\": \"box\", # \"mass\": 1,\n"
               "\"size\": [1, 2, 3,], \"mass\": 4,},\n}");
    CHECK_TEXT(stage_warnings(), "");
    CHECK_VEC(moving(1).shape.size, v3(1, 2, 3), 0);
    CHECK_NEAR(moving(1).mass, 4, 0);
    stage_close();
}

static void keep_last(void *context, const char *warning) {
    error_set(context, "%s", warning);
}

static size_t read_settings(const char *path, bool required, struct error *warning) {
    struct model_cache *cache = model_cache_create(map_empty());
    warning->text[0] = 0;
    size_t count = model_cache_read_settings(cache, path, required, keep_last, warning);
    model_cache_destroy(cache);
    return count;
}

TEST(a_file_that_cannot_be_read_says_why) {
    struct error warning;
    CHECK_INT(read_settings(scratch_path("absent.json"), false, &warning), 0);
    CHECK_TEXT(warning.text, "");
    read_settings(scratch_path("absent.json"), true, &warning);
    CHECK_CONTAINS(warning.text, "absent.json: the file is skipped: cannot read it: No such file");
    read_settings(scratch_folder(), false, &warning);
    CHECK_CONTAINS(warning.text, "directory");
    read_settings(scratch_write("wide.json", "\xff\xfe{\0}\0", 6), false, &warning);
    CHECK_CONTAINS(warning.text, "save it as UTF-8");
    void *huge = allocate(MODEL_SETTINGS_BYTES_LIMIT + 1, 1);
    read_settings(scratch_write("huge.json", huge, MODEL_SETTINGS_BYTES_LIMIT + 1), false, &warning);
    CHECK_CONTAINS(warning.text, "limit of 16 MB");
    free(huge);
}

TEST(the_owners_entries_replace_the_built_in_ones_model_by_model) {
    struct model_settings settings = {0};
    struct error warning;
    const char *path = scratch_write_text(
        "models.json", "{\"1598\": {\"mass\": 7}, \"1946\": {\"mass\": -1}, \"5\": {\"mass\": 2}}");
    CHECK(!model_settings_read(&settings, path, true, keep_last, &warning));
    model_settings_add_built_in(&settings);
    CHECK_NEAR(model_settings_get(&settings, 1598).mass, 7, 0);
    CHECK(isnan(model_settings_get(&settings, 1598).radius));
    CHECK_NEAR(model_settings_get(&settings, 1946).mass, 0.62, 0);
    CHECK_NEAR(model_settings_get(&settings, 1225).mass, 30, 0);
    CHECK_NEAR(model_settings_get(&settings, 5).mass, 2, 0);
    model_settings_free(&settings);
}

// Of a new body that shows the model, has another shape, and claims every mark.
static uint32_t in_game(enum body_kind kind, int32_t model) {
    struct body body = body_defaults(kind);
    body.shape = box_spec(v3_splat(1));
    body.model = model;
    body.in_game = UINT32_MAX;
    return state_find(stage, stage_add(body))->body.in_game;
}

TEST(what_the_game_does_follows_from_object_dat_unless_the_file_says) {
    enum { SOLID = IN_GAME_SOLID, MOVES = IN_GAME_MOVES | SOLID };
    static const struct {
        struct map_physics row;
        uint32_t flags;
    } models[] = {
        {{.mass = 99997, .uproot_limit = 9998}, MOVES},
        {{.mass = 99998}, SOLID},
        {{.mass = 10, .uproot_limit = 9999}, SOLID},
        {{.mass = 99999, .damage_multiplier = 1, .damage_effect = 200}, SOLID | IN_GAME_SMASHES},
        {{.mass = 10, .damage_effect = 20}, MOVES},
        {{.mass = 100, .damage_multiplier = 10, .damage_effect = 20, .explodes = 1},
         MOVES | IN_GAME_SMASHES | IN_GAME_EXPLODES},
    };
    struct map_builder *builder = map_builder_create();
    struct error error;
    for (int i = 0; i < (int)COUNT_OF(models); i++)
        CHECK(map_builder_add_model(builder,
                                    &(struct map_model_source){i, .sphere_count = 1,
                                                               .spheres = &(struct map_sphere){.radius = 1},
                                                               .physics = &models[i].row},
                                    &error));
    stage_open(fixture_bake(builder), NULL);
    for (int i = 0; i < (int)COUNT_OF(models); i++) {
        check_context("model %d", i);
        CHECK_INT(in_game(BODY_MOVING, i), models[i].flags);
        CHECK_INT(moving(i).in_game, models[i].flags);
    }
    CHECK_INT(in_game(BODY_STATIC, 0), MOVES);
    CHECK_INT(in_game(BODY_VEHICLE, 0), 0);
    CHECK_INT(in_game(BODY_MOVING, -1), 0);
    CHECK_INT(in_game(BODY_MOVING, 99), 0);
    stage_close();

    stage_open(town_map(), "{\"1007\": {\"in_game\": [\"solid\"]}, \"-5\": {\"in_game\": [\"smashes\"]}}");
    CHECK_INT(in_game(BODY_MOVING, TOWN_CRATE), SOLID);
    CHECK_INT(in_game(BODY_MOVING, TOWN_ROCK), SOLID);
    CHECK_INT(in_game(BODY_MOVING, TOWN_GHOST), IN_GAME_NOT_SOLID);
    CHECK_INT(in_game(BODY_MOVING, -5), SOLID | IN_GAME_SMASHES);
    stage_close();
}

TEST(the_shipped_settings_are_all_valid) {
    char path[1024];
    static char text[1 << 16];
    snprintf(path, sizeof path, "%s/client-pawn/models.json", getenv("A3D_SOURCE"));
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(text, 1, sizeof text - 1, file) > 0 && feof(file));
    fclose(file);
    stage_open(map_empty(), text);
    CHECK_TEXT(stage_warnings(), "");
    int listed = 0, moved = 0, smashed = 0, exploded = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        const char *key = line[strspn(line, " ")] == '"' ? strchr(line, '"') : NULL;
        uint32_t flags = key ? in_game(BODY_MOVING, (int32_t)strtol(key + 1, NULL, 10)) : 0;
        moved += (flags & IN_GAME_MOVES) != 0;
        smashed += (flags & IN_GAME_SMASHES) != 0;
        exploded += (flags & IN_GAME_EXPLODES) != 0;
        if (key && !strstr(line, "size from the map")) {
            moving((int32_t)strtol(key + 1, NULL, 10));
            listed++;
        }
    }
    CHECK(listed > 50);
    CHECK_VEC(v3(moved, smashed, exploded), v3(28, 4, 1), 0);
    CHECK_NEAR(moving(1598).shape.size.x, 2 * 0.297, 1e-12);
    CHECK_NEAR(moving(1225).shape.offset.z, 0.156, 0);
    stage_close();
}

static void define_box(int32_t model, double height) {
    uint8_t record[TOWN_FILE_SIZE];
    size_t size = town_box_col(record, aabb_make(v3(-1, -1, 0), v3(1, 1, height)), TOWN_WOOD);
    stage_ask(METHOD_DEFINE_MODEL, &(struct custom_model){model, {record, size}});
}

TEST(a_custom_model_is_replaced_only_for_later_bodies) {
    stage_open(map_empty(), NULL);
    define_box(-1000, 2);
    define_box(-1000, 2);
    CHECK_INT(space_models_custom_count(stage->models), 1);
    uint64_t old = stage_put(BODY_STATIC, describe(-1000).exact, v3(0, 0, 0));
    define_box(-1000, 5);
    stage_put(BODY_STATIC, describe(-1000).exact, v3(10, 0, 0));
    CHECK_NEAR(stage_ray(v3(0, 0, 9), v3(0, 0, 0), seeing(COLLIDE_ALL)).point.z, 2, 1e-9);
    CHECK_NEAR(stage_ray(v3(10, 0, 9), v3(10, 0, 0), seeing(COLLIDE_ALL)).point.z, 5, 1e-9);

    struct custom_model origin;
    CHECK(space_models_custom_of(stage->models, &state_find(stage, old)->shape, &origin));
    CHECK(origin.collision.data == space_models_custom_at(stage->models, 0).collision.data);

    CHECK_CONTAINS(stage_refusal(METHOD_DEFINE_MODEL, &(struct custom_model){5, origin.collision}).reason,
                   "negative");
    void *huge = allocate(CUSTOM_MODEL_BYTES_LIMIT + 1, 1);
    CHECK_CONTAINS(stage_refusal(METHOD_DEFINE_MODEL,
                                 &(struct custom_model){-1000, {huge, CUSTOM_MODEL_BYTES_LIMIT + 1}})
                       .reason,
                   "limit of 8 MB");
    free(huge);
    origin.collision.size = 90;
    CHECK_CONTAINS(stage_refusal(METHOD_DEFINE_MODEL, &origin).reason, "model -1000: ");
    CHECK_NEAR(describe(-1000).max.z, 5, 0);
    stage_close();
}

TEST(a_space_takes_only_so_many_custom_models) {
    stage_open(map_empty(), NULL);
    for (int i = 1; i <= CUSTOM_MODELS_LIMIT; i++)
        define_box(-i, 1);
    struct custom_model another = space_models_custom_at(stage->models, 0);
    another.model = INT32_MIN;
    CHECK_CONTAINS(stage_refusal(METHOD_DEFINE_MODEL, &another).reason, "limit of 32768 custom models");
    define_box(-1, 1); // As after each new connection.
    stage_close();
}
