// A small game folder, written as untidily as the real one.
#include "map/bake/builder.h"
#include "map/bake/files.h"
#include "tests/map/importing.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

static const quat upright = {0, 0, 0, 1};

static struct writer main_archive(void) {
    struct archive_entry entries[] = {{"Town_1.COL"}, {"shed.dff"}, {"TOWN_stream0.ipl"}, {"crack.ipl"}};
    put_col(&entries[0].contents, 2, "HOUSE");
    put_col(&entries[0].contents, 3, "lodhouse");
    put_col(&entries[0].contents, 3, "melody_lodge");
    put_col(&entries[0].contents, 3, "nobody");
    put(&entries[1].contents, "s", "not read");
    const struct binary_row rows[] = {{1000, 274, 1, {200, 0, 0}, {0, 0, -0.70711, 0.70711}},
                                      {1002, 13, -1, {300, 0, 0}, upright},
                                      {4000, 0, -1, {400, 0, 0}, upright}};
    put_binary_ipl(&entries[2].contents, rows, 3);
    put_binary_ipl(&entries[3].contents, &(struct binary_row){1000, 0, -1, {500, 0, 0}, upright}, 1);
    struct writer writer = {0};
    put_img(&writer, entries, 4);
    return writer;
}

static void write_tables(void) {
    scratch_write_text("game/Data/water.dat",
                       "processed\r\n"
                       "0.9 0 2 0 0 0 0  10 0 2 0 0 0 0  0.9 10 2 0 0 0 0  10 10 2 0 0 0 0  1\r\n"
                       "20 0 3 0 0 0 0  30 0 3 0 0 0 0  30 10 3 0 0 0 0  20 10 3 0 0 0 0  1\r\n"
                       "40 0 4 0 0 0 0  50 0 4 0 0 0 0  40 10 4 0 0 0 0\r\n");
    scratch_write_text("game/Data/surfinfo.dat", "# name group grips\r\n\r\n"
                                                 "DEFAULT ROAD 1.0 -0.25 DEFAULT NONE 0 0 0 0 0 0 0 0 0 0 0 "
                                                 "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 SPARKS DEFAULT\r\n"
                                                 "ROCK\tHARD 0.5 0 DEFAULT NONE 1 0 0 0 0 0 0 0 0 0 0 0 3 0 "
                                                 "0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 DUST ROCK\r\n");
    scratch_write_text("game/Data/object.dat",
                       "; name mass\r\n"
                       "House, 30.0, 40.0\t0.99, 0.25, 50.0, 0.0, 1.0, 20, 2, 1, 0, 0\r\n"
                       "* ;end of file\r\n"
                       "barrel 1 1 1 1 1 1 1 1 1 1 1 1\r\n");
}

static const char *write_game(void) {
    scratch_write_text("game/Data/GTA.dat",
                       "\xef\xbb\xbfIDE DATA\\MAPS\\TOWN.IDE\r\n#IPL DATA\\MAPS\\unlisted.IPL\r\n"
                       "SPLASH loadsc2\r\nIMG MODELS\\GTA_INT.IMG\r\nIPL DATA\\MAP.ZON\r\n"
                       "IPL DATA\\MAPS\\Town.IPL\r\nEXIT\r\nIPL DATA\\MAPS\\unlisted.IPL\r\n");
    scratch_write_text("game/Data/default.dat",
                       "IDE DATA\\DEFAULT.IDE\nCOLFILE 0 MODELS\\COLL\\MY WEAPONS.COL\n");
    scratch_write_text("game/Data/default.ide",
                       "cars\n400, house\nend\nweap\n346, colt45, colt45, colt45, 1, 30, 0\nend\n");
    scratch_write_text("game/Data/maps/town.ide", "# comment\r\nOBJS\r\n1000, house, town, 100, 0\r\n"
                                                  "1001 LODhouse town 1 900 0\r\nEND\r\n"
                                                  "tobj\r\n1002,Melody_Lodge,town,100,0,20,6\r\nend\r\n"
                                                  "2dfx\r\n1000, 1, 2, 3\r\nend\r\n");
    scratch_write_text("game/Data/maps/town.ipl",
                       "inst\r\n"
                       "1001, LODhouse, 0, 0, 0, 0, 0, 0, 0, 1, -1\r\n"
                       "# not a row\r\n"
                       "1001, LODhouse, 0, 200, 0, 0, 0, 0, 0, 1, -1\r\n"
                       "1000, wrong_name, 256, 0 0 0, 0, 0, -0.10316, 0.99466, 0\r\n"
                       "1000, house, 0, 0, 100, 0, 0.04, -0.03, 0, 0.99875, -1\r\n"
                       "1000, house, 512, 0, 200, 0, 0.04, -0.03, 0, 0.99875, -1\r\n"
                       "1000, house, 0, 0, 300, 0, -0.70711, 0, 0, 0.70711, -1\r\n"
                       "end\r\ncull\r\n1, 2, 3\r\nend\r\n");
    scratch_write_text("game/Data/maps/unlisted.ipl",
                       "inst\n1000, house, 0, 900, 0, 0, 0, 0, 0, 1, -1\nend\n");
    scratch_write_text("game/samp/samp.ide", "objs\n19000, barrel, x, 100, 0\nend\n");
    scratch_write_text("game/samp/SAMP.IPL", "inst\n19000, barrel, 0, 0, -100, 0, 0, 0, 0, 1, -1\nend\n");
    write_tables();
    struct writer writer = main_archive();
    writer_save(&writer, "game/models/gta3.img");
    put_img(&writer, NULL, 0);
    writer_save(&writer, "game/models/gta_int.img");
    put_col(&writer, 1, "colt45");
    writer_save(&writer, "game/models/coll/my weapons.col");
    struct archive_entry samp = {"AllSAMPCOLs.col"};
    put_col(&samp.contents, 3, "Barrel");
    put_img(&writer, &samp, 1);
    writer_save(&writer, "game/samp/SAMPCOL.img");
    return scratch_path("game");
}

static vec3 up_of(const struct map *map, vec3 origin) {
    return quat_rotate(placement_at_spot(map, origin).transform.rotation, v3(0, 0, 1));
}

TEST(a_game_folder_gives_its_buildings_without_their_lod_placements) {
    const struct outcome *outcome = IMPORT(write_game());
    const struct map *map = outcome->map;
    CHECK_THAT(map, "%s", outcome->error.text);
    CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
    CHECK_INT(map_info(map)->placement_count, 7);
    CHECK(outcome->counts.lod_placements == 2 && outcome->counts.collisionless_placements == 1);
    check_sample_model(map, v3(0, 0, 0), 11.84, true);
    check_sample_model(map, v3(200, 0, 0), 90, true);
    check_sample_model(map, v3(300, 0, 0), 0, true);
    check_sample_model(map, v3(0, -100, 0), 0, true);
    CHECK_INT(placement_at_spot(map, v3(0, 0, 0)).interior, 0);
    CHECK_INT(placement_at_spot(map, v3(200, 0, 0)).interior, 18);
    CHECK_INT(placement_at_spot(map, v3(0, -100, 0)).model->id, 19000);
    CHECK_VEC(up_of(map, v3(0, 100, 0)), v3(0, 0, 1), 0);
    CHECK_VEC(up_of(map, v3(0, 200, 0)), v3(0.0599, 0.0799, 0.995), 1e-3);
    CHECK_VEC(up_of(map, v3(0, 300, 0)), v3(0, -1, 0), 1e-9);
    CHECK(map_find_model(map, 346) && !map_find_model(map, 400) && !map_find_model(map, 12868));
    CHECK_CONTAINS(outcome->notes[IMPORT_SKIPPED], "crack.ipl is shown only by missions");

    struct import_options options = {.mission_ipl = (const char *const[]){"CRACK", NULL}};
    check_sample_model(import_paths(options, (const char *const[]){scratch_path("GAME"), NULL})->map,
                       v3(500, 0, 0), 0, true);
}

TEST(a_game_folder_gives_its_water_surfaces_and_physics) {
    const struct map *map = IMPORT(write_game())->map;
    double level;
    CHECK_INT(map_info(map)->water_count, 5);
    CHECK(map_water_level(map, 0.1, 5, &level) && level == 2);
    CHECK(map_water_level(map, 21, 5, &level) && map_water_level(map, 29, 5, &level) && level == 3);
    CHECK(map_water_level(map, 41, 1, &level) && !map_water_level(map, 49, 9, &level));
    CHECK(map_info(map)->surface_count == 2 && map_surface_at(map, 0)->wet_grip == -0.25f);
    CHECK_TEXT(map_surface_at(map, 1)->name, "ROCK");
    CHECK_INT(map_surface_at(map, 1)->flags, 1 | 1 << 12 | 1 << 28);
    const struct map_physics *physics = map_find_model(map, 1000)->physics;
    CHECK(physics->mass == 30 && physics->turn_mass == 40 && physics->elasticity == 0.25f &&
          physics->damage_effect == 20 && physics->special_response == 2);
    CHECK(!map_find_model(map, 19000)->physics);
}

static double heading_at(const struct map *map, vec3 origin) {
    vec3 east = quat_rotate(placement_at_spot(map, origin).transform.rotation, v3(1, 0, 0));
    return atan2(east.y, east.x);
}

TEST(a_nearly_upright_placement_takes_its_heading_from_w) {
    const char *game = write_game();
    scratch_write_text("game/Data/maps/town.ipl",
                       "inst\n1000, house, 0, 0, 10, 0, 0.04, -0.03, 0, 0.99875, -1\n"
                       "1001, LODhouse, 0, 200, 0, 0, 0, 0, 0, 1, -1\n"
                       "1000, house, 0, 0, 20, 0, 0.04, 0.04, -0.02, 0.9982, -1\n"
                       "1000, house, 0, 0, 30, 0, 0, 0, 0.6, -0.8, -1\n"
                       "1000, house, 0, 0, 40, 0, 0, 0, 0.001, 1.00001, -1\nend\n");
    const struct map *map = IMPORT(game)->map;
    CHECK_NEAR(heading_at(map, v3(0, 10, 0)), -2 * acos(0.99875), 1e-5);
    CHECK_NEAR(heading_at(map, v3(0, 20, 0)), 2 * acos(0.9982), 1e-5);
    CHECK_NEAR(heading_at(map, v3(0, 30, 0)), 2 * PI - 2 * acos(-0.8), 1e-5);
    CHECK_NEAR(heading_at(map, v3(0, 40, 0)), 0, 0);
}

TEST(samp_gives_four_buildings_other_collision) {
    static const char *const names[] = {"LSOffice1", "LSOffice1Glass", "LSOffice1Floors", "LSBeachSide"};
    static const int ids[] = {4587, 4605, 3781, 6391};
    const char *game = write_game();
    scratch_write_text("game/Data/maps/town.ide",
                       "objs\n4587, house\n4605, house\n3781, house\n6391, house\nend\n");
    struct archive_entry samp = {"AllSAMPCOLs.col"};
    struct writer writer = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put_col(&samp.contents, 3, names[i]);
    put_img(&writer, &samp, 1);
    writer_save(&writer, "game/samp/SAMPCOL.img");
    for (int installed = 1; installed >= 0; installed--) {
        const struct map *map = IMPORT(game)->map;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            CHECK_TEXT(map_find_model(map, ids[i])->name, installed ? names[i] : "house");
        file_remove(scratch_path("game/samp/samp.ide"));
    }
}

TEST(water_of_limited_depth_ends_20_m_down_also_in_a_map_that_is_built_on) {
    const char *water =
        scratch_write_text("water.dat", "0 0 80 0 0 0 0  9 0 80 0 0 0 0  0 9 80 0 0 0 0  9 9 80 0 0 0 0  3\n"
                                        "20 0 80 0 0 0 0  29 0 80 0 0 0 0  20 9 80 0 0 0 0  1\n"
                                        "0 0 0 0 0 0 0  9 0 0 0 0 0 0  0 9 0 0 0 0 0  9 9 0 0 0 0 0\n");
    struct error error;
    CHECK(map_save(IMPORT(water)->map, scratch_path("pools.a3dmap"), &error));
    for (int again = 0; again < 2; again++) {
        const struct map *map = IMPORT(again ? scratch_path("pools.a3dmap") : water)->map;
        double depth;
        CHECK(map_point_in_water(map, MAP_EVERYTHING, v3(8, 7, 60), &depth) && depth == 20);
        CHECK(!map_point_in_water(map, MAP_EVERYTHING, v3(8, 7, 59.9), &depth));
        CHECK(!map_point_in_water(map, MAP_EVERYTHING, v3(1, 2, 1), &depth));
        CHECK(map_point_in_water(map, MAP_EVERYTHING, v3(1, 2, -50), &depth) && depth == 50);
        CHECK(map_point_in_water(map, MAP_EVERYTHING, v3(21, 1, 1), &depth) && depth == 79);
        CHECK(map_water_level(map, 1, 2, &depth) && depth == 80);
    }
}

TEST(an_archive_of_another_kind_is_named_and_an_empty_one_passed_over) {
    const char *game = write_game();
    for (int entries = 0; entries < 2; entries++) {
        struct writer writer = {0};
        put(&writer, "si", "VERF", 1);
        put_name(&writer, "fastman92", 12);
        put(&writer, "ii", 1, entries);
        put_zeros(&writer, 2020);
        writer_save(&writer, "game/samp/custom.img");
        const struct outcome *outcome = IMPORT(game);
        CHECK_INT(outcome->map == NULL, entries);
        CHECK_CONTAINS(entries ? outcome->error.text : outcome->notes[IMPORT_SKIPPED],
                       entries ? "custom.img: at offset 0: this is an IMG archive of fastman92"
                               : "custom.img: the archive is empty");
    }
    scratch_write_text("game/samp/custom.img", "");
    CHECK_CONTAINS(IMPORT(game)->notes[IMPORT_SKIPPED], "custom.img: the archive is empty");
    CHECK_CONTAINS(IMPORT(scratch_write_text("own/maps.zip", "PK\3\4CreateObject"))->error.text,
                   "a ZIP archive");
    CHECK_CONTAINS(IMPORT(scratch_path("own"))->notes[IMPORT_SKIPPED], "maps.zip: this is a ZIP archive");
}

TEST(bad_rows_and_missing_files_are_reported_and_the_rest_is_kept) {
    const char *game = write_game();
    scratch_write_text("game/Data/default.dat", "\nIDE DATA\\GONE.IDE\n");
    scratch_write_text("game/Data/maps/town.ipl",
                       "inst\n1001, LODhouse, 0, 0, oops, 0, 0, 0, 0, 1, -1\n"
                       "1001, LODhouse, 0, 200, 0, 0, 0, 0, 0, 1, -1\n"
                       "1000, house, 0, 5e9, 0, 0, 0, 0, 0, 1, -1\n1000, house, 0, 1");
    scratch_write_text("game/Data/water.dat", "");
    const struct outcome *outcome = IMPORT(game);
    CHECK_CONTAINS(outcome->notes[IMPORT_SKIPPED], "water.dat: the file is empty");
    const char *problems = outcome->notes[IMPORT_PROBLEM];
    CHECK_CONTAINS(problems, "default.dat:2: DATA\\GONE.IDE is missing");
    CHECK_CONTAINS(problems, "town.ipl:2: field 5 is not a number: oops");
    CHECK_CONTAINS(problems, "town.ipl:4: the position is not finite or is beyond");
    CHECK_CONTAINS(problems, "town.ipl:5: the row has 4 fields");
    CHECK_CONTAINS(problems, "town.ipl:5: the section inst has no end");
    CHECK_INT(placement_at_spot(outcome->map, v3(200, 0, 0)).model->id, 1000);
}

TEST(a_damaged_archive_is_refused_unless_told_to_keep_going) {
    static const struct {
        uint32_t offset, value;
        const char *cause;
    } lies[] = {
        {0, 0, "gta3.img: at offset 0: this is not an IMG archive"},
        {4, 0xffffffff, "gta3.img: at offset 4: truncated: 4294967295 entries"},
        {8, 0xffffffff, "gta3.img: at offset 8: truncated: the entry Town_1.COL"},
        {2048 + 4, 5000, "in the entry Town_1.COL, which starts at byte 2048: at offset 4: truncated"},
        {3 * 2048 + 4, 0x7fffffff, "TOWN_stream0.ipl, which starts at byte 6144: at offset 76: truncated"},
        {3 * 2048 + 28, 0x7fffffff, "at offset 28: the placements lie outside the file"},
        {3 * 2048 + 76, 0x7fc00000, "at offset 76: placement 0 has a number that is not finite"}};
    const char *const paths[] = {write_game(), NULL};
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        struct writer writer = main_archive();
        patch_u32(&writer, lies[i].offset, lies[i].value);
        writer_save(&writer, "game/models/gta3.img");
        const struct outcome *outcome = import_paths((struct import_options){0}, paths);
        CHECK(!outcome->map);
        CHECK_CONTAINS(outcome->error.text, lies[i].cause);
        outcome = import_paths((struct import_options){.keep_going = true}, paths);
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], lies[i].cause);
        check_sample_model(outcome->map, v3(0, -100, 0), 0, true);
    }
}

TEST(scripts_and_loose_files_build_on_the_game_in_any_order) {
    const char *game = write_game();
    struct writer writer = {0};
    put_col(&writer, 3, "samp");
    patch_u32(&writer, 68, 0x42c60000); // A stated radius of 99.
    writer_save(&writer, "own/house.col");
    scratch_write_text("own/map.pwn", "RemoveBuildingForPlayer(playerid, 1000, 200.1, 0.0, 0.1, 0.25);\n"
                                      "RemoveBuildingForPlayer(playerid, 1002, 0.0, 0.0, 0.0, 50.0);\n"
                                      "RemoveBuildingForPlayer(playerid, -1, 0.0, 250.0, 0.0, 50.0);\n"
                                      "CreateObject(19000, 0.0, 250.0, 0.0, 0.0, 0.0, 45.0);\n");
    uint64_t checksum = map_info(IMPORT(scratch_path("own"), game)->map)->checksum;
    const struct outcome *outcome = IMPORT(game, scratch_path("own"));
    CHECK(outcome->counts.removed_placements == 3 && map_info(outcome->map)->placement_count == 5);
    check_sample_model(outcome->map, v3(0, 250, 0), 45, true);
    const struct map_model *house = map_find_model(outcome->map, 1000);
    CHECK(house->stored.radius == 99 && house->physics->mass == 30);
    CHECK(map_info(outcome->map)->checksum == checksum);
}

TEST(a_script_builds_on_a_database) {
    struct writer writer = {0};
    put_world_db(&writer, 2);
    const char *script = scratch_write_text("map.pwn", "RemoveBuildingForPlayer(i, 700, 100, 200, 10, 1);\n"
                                                       "CreateObject(700, 0, 0, 50, 0, 0, -90);\n");
    const struct map *map = IMPORT(writer_save(&writer, "world.db"), script)->map;
    check_sample_model(map, v3(0, 0, 50), -90, true);
    const struct map_info *info = map_info(map);
    CHECK(info->placement_count == 1 && info->water_count == 2 && info->surface_count == 2);
    CHECK(map_find_model(map, 700)->physics->mass == 30);
}

TEST(a_list_of_no_files_is_reported) {
    scratch_write_text("game/data/gta.dat", "# Nothing\n");
    CHECK_CONTAINS(IMPORT(scratch_path("game"))->notes[IMPORT_PROBLEM], "gta.dat: it lists no files");
}

TEST(vehicles_get_the_collision_in_their_models_and_a_locked_one_is_passed_over) {
    scratch_write_text("game/data/gta.dat", "IDE DATA\\VEHICLES.IDE\n");
    scratch_write_text(
        "game/data/vehicles.ide",
        "cars\n411,\tinfernus,\tinfernus,\tcar\n422, bobcat, bobcat, car\n455, flatbed\nend\n");
    struct archive_entry entries[] = {{"Infernus.DFF"}, {"bobcat.dff"}, {"other.dff"}};
    put_dff(&entries[0].contents, true);
    patch_u32(&entries[0].contents, 48, 0x253f2fa);
    put(&entries[1].contents, "s", "locked by its author");
    put_dff(&entries[2].contents, true);
    struct writer writer = {0};
    put_img(&writer, entries, 3);
    writer_save(&writer, "game/models/gta3.img");
    const struct outcome *outcome = IMPORT(scratch_path("game"));
    CHECK_THAT(outcome->map, "%s", outcome->error.text);
    CHECK_INT(map_info(outcome->map)->model_count, 1);
    const struct map_model *model = map_find_model(outcome->map, 411);
    CHECK(model && model->face_count == 2 && model->box_count == 1 && model->sphere_count == 1);
    CHECK_TEXT(model->name, "infernus");
    CHECK_CONTAINS(outcome->notes[IMPORT_SKIPPED],
                   "vehicle 422 keeps its box: at offset 0: this is not a .dff model");
}
