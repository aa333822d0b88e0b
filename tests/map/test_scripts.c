// Map scripts and loose models.
#include "map/bake/files.h"
#include "tests/map/importing.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

TEST(every_way_to_write_an_object_gives_the_same_map) {
    static const char *const spellings[] = {
        "CreateObject(700,10,-100,2.5,10,20,30);",
        "\xef\xbb\xbf"
        "CreateObject(700, 10.0, -100.0, 2.5, 10.0, 20.0, 30.0, 300.0);\r\n",
        "// old\rcreateobject (700, 10.0,\t-100.0,\r2.5, 10.0, 20.0, 30.0)\r",
        "CreateObject(700 10.0 -100.0 2.5 10.0 20.0 30.0);",
        "CreateObject(700, 10.0 -100.0, 2.5, 10.0, 20.0, 30.0);",
        "CreateObject(700,\xc2\xa0+1.0e1, -100., 2.5f, 10, 20, 30,);",
        "new gate = CreateDynamicObject(700, 10, -100, 2.5, 10, 20, 30, -1, -1, -1, STREAMER_OBJECT_SD, "
        "300.0);",
        "g[i++] = CreateDynamicObject(700, /* x */ 10, -100, 2.5, 10, 20, 30, _, _, .streamdistance = f(1, "
        "2));",
        "CreateDynamicObjectEx(700, 10, -100, 2.5, 10, 20, 30, 300.0, 300.0, {-1}, { -1 });",
        "#define WALL 700 // id\n#define Z (2.5)\nCreateObject(WALL, 4 + 2 * 3, Float:-(50 / 0.5), Z, 10, 21 "
        "-1, 30);",
        "0, 0, 50\nit's a map\nSetObjectMaterial(CreateObject(0x2BC, 10, -100, 2.5, 10, 20, 30), 0, 1, "
        "\"a\", \"b\");",
        "stock Load() { CreateObject(700, 10, -100, 2.5, 10, 20, 30); }",
        "#if 0\n#if defined "
        "X\n#endif\nCreateObject(700,1,1,1,0,0,0);\n#else\nCreateObject(700,10,-100,2.5,10,20,30);\n#endif",
    };
    uint64_t checksum = 0;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        check_context("%s", spellings[i]);
        const struct outcome *outcome = import_script_text(spellings[i]);
        CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
        transform where = placement_at_spot(outcome->map, v3(10, -100, 2.5)).transform;
        CHECK_VEC(quat_rotate(where.rotation, v3(1, 2, 3)), v3(0.93265, 2.31610, 2.78672), 1e-5);
        CHECK(!checksum || map_info(outcome->map)->checksum == checksum);
        checksum = map_info(outcome->map)->checksum;
    }
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        struct writer utf16 = {0};
        put(&utf16, "h", big_endian ? 0xfffe : 0xfeff);
        for (const char *at = spellings[0]; *at; at++)
            put(&utf16, "h", *at << 8 * big_endian);
        CHECK(map_info(import_script(utf16.bytes.items, utf16.bytes.count)->map)->checksum == checksum);
        array_free(&utf16.bytes);
    }
}

TEST(what_is_commented_out_or_quoted_is_not_loaded) {
    const struct outcome *outcome = import_script_text(
        "// CreateObject(700, 1, 0, 0, 0, 0, 0);\n"
        "/* CreateObject(700, 2, 0, 0, 0, 0, 0);\n CreateObject(700, 3, 0, 0, 0, 0, 0); */\n"
        "print(\"\\\" CreateObject(700, 4, 0, 0, 0, 0, 0); /*\"); c = '\"'; CreateObject(700, 9, "
        "0, 0, 0, 0, 0);\n"
        "#define OLD \\\n  CreateObject(700, 5, 0, 0, 0, 0, 0)\n"
        "# CreateObject(700, 6, 0, 0, 0, 0, 0);\n"
        "native Object:CreateObject(modelid, Float:x);\n"
        "MyCreateObject(7, 0); A3D_CreateObject(700, 8, 0, 0, 0, 0, 0);\n");
    CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
    CHECK_INT(map_info(outcome->map)->placement_count, 1);
    placement_at_spot(outcome->map, v3(9, 0, 0));
}

TEST(a_line_that_cannot_be_read_is_reported_and_the_next_is_kept) {
    static const char *const lines[][2] = {
        {"CreateObject(700, x, 0, 0, 0, 0, 0);", "argument 2: \"x\" is not a number"},
        {"CreateObject(700, 1, 2 + i, 0, 0, 0, 0);", "argument 3: \"i\" is not a number"},
        {"CreateObject(700, pos[i][0], f(1, 2), 0, 0, 0, 0);", "argument 2: \"pos\" is not a number"},
        {"CreateObject(700, 1.2.3, 0, 0, 0, 0, 0);", "argument 2: \"1.2.3\" is not a number"},
        {"CreateObject(700, 1, , 0, 0, 0, 0);", "argument 3"},
        {"CreateObject(700.5, 1, 0, 0, 0, 0, 0);", "argument 1: this is not a whole number"},
        {"CreateObject(700, 1, 2, 3);", "it needs 7 arguments, and has 4"},
        {"CreateObject(700, 1,5, 2,5, 3,5, 0,0, 0,0, 0,0);", "it takes at most 8 arguments, and has 13"},
        {"CreateObject(700, 1 / 0, 0, 0, 0, 0, 0);", "a number is too large"},
        {"CreateObject(700, 1, 0, 0, 0, 0, 0", "its bracket is not closed"},
        {"CreateObject 700, 1, 0, 0, 0, 0, 0);", "no bracket follows it"},
        {"CreateObject(700, 1e9, 0, 0, 0, 0, 0);", "beyond 1,000 km"},
        {"CreateDynamicObject(700, 1, 0, 0, 0, 0, 0, world);", "argument 8: \"world\" is not a number"},
        {"RemoveBuildingForPlayer(playerid, 700, 1, 2, 3);", "it needs 6 arguments"},
        {"AddSimpleModel(-1, 19379, -2000, name, \"a.txd\");", "not a file's name in quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        check_context("%s", lines[i][0]);
        char *text =
            text_format("/* one\r\ntwo */\r\n%s\r\nCreateObject(700, 9, 9, 9, 0, 0, 0);", lines[i][0]);
        const struct outcome *outcome = import_script_text(text);
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "map.pwn:3: ");
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], lines[i][1]);
        CHECK_INT(map_info(outcome->map)->placement_count, 1);
        placement_at_spot(outcome->map, v3(9, 9, 9));
        free(text);
    }
    CHECK_CONTAINS(import_script_text("\n/* open")->notes[IMPORT_PROBLEM],
                   "map.pwn:2: this comment is never closed");
    CHECK_CONTAINS(import_script_text("CreateObject(5, 0, 0, 0, 0, 0, 0);")->notes[IMPORT_SKIPPED],
                   "map.pwn:1: no input gives collision for model 5");
}

TEST(streamer_objects_keep_their_worlds_and_interiors) {
    const struct map *map =
        import_script_text("CreateDynamicObject(700, 0, 0, 0, 0, 0, 0, 1, 4);\n"
                           "CreateDynamicObject(700, 0, 0, 10, 0, 0, 0, .interiorid = 6, .worldid = 2);\n"
                           "CreateDynamicObjectEx(700, 0, 0, 20, 0, 0, 0, 9.0, 9.0, {3, 4});\n")
            ->map;
    static const struct {
        int32_t world, interior;
        double z;
    } cases[] = {{1, 4, 0}, {1, 0, -1}, {2, 6, 10}, {2, 4, -1}, {3, 0, 20}, {4, 9, 20}, {5, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct map_hit hit = {.fraction = 1};
        map_ray(map, (struct map_filter){cases[i].world, cases[i].interior, NULL}, v3(1, 1, 99), v3(1, 1, -1),
                &hit);
        CHECK_NEAR(99 - 100 * hit.fraction, cases[i].z, 1e-9);
    }
}

TEST(custom_models_come_from_the_servers_models_folder) {
    struct writer writer = {0};
    put_dff(&writer, true);
    writer_save(&writer, "server/models/Castle/Keep.DFF");
    put_dff(&writer, false);
    writer_save(&writer, "server/models/flag.dff");
    const char *script =
        scratch_write_text("server/gamemodes/maps/castle.inc",
                           "CreateObject(-2000, 5, 6, 7, 0, 0, 90);\n"
                           "AddSimpleModel(-1, 19379, -2000, \"castle\\\\keep.dff\", \"keep.txd\");\n"
                           "AddSimpleModel(-1, 19379, -2001, \"flag.dff\", \"flag.txd\");\n"
                           "AddSimpleModelTimed(-1, 19379, -2002, \"gone.dff\", \"a.txd\", 1, 2);\n");
    const struct outcome *outcome = IMPORT(script);
    check_sample_model(outcome->map, v3(5, 6, 7), 90, true);
    CHECK_TEXT(map_find_model(outcome->map, -2000)->name, "Keep");
    CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "flag.dff: " MAP_NO_COLLISION);
    CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "castle.inc:4: gone.dff is not beside the script");

    // Met in the folder as well, the file is still one model.
    CHECK_INT(map_info(IMPORT(scratch_path("server"))->map)->model_count, 1);
    struct import_options options = {.models_folder = scratch_path("elsewhere")};
    CHECK_INT(map_info(import_paths(options, (const char *const[]){script, NULL})->map)->model_count, 0);
}

TEST(loose_models_get_given_ids_or_free_ones) {
    struct writer writer = {0};
    put_col(&writer, 1, "first");
    put_col(&writer, 2, "second");
    const char *pair = writer_save(&writer, "pair.col");
    put_dff(&writer, true);
    const char *dff = writer_save(&writer, "rock.dff");
    const struct import_input inputs[] = {{dff, .has_place = true, .place = {{0, 0, 0}, {0, 0, 0, 1}}},
                                          {dff, .has_place = true, .place = {{0, 0, 50}, {0, 0, 0, 1}}},
                                          {pair, .has_id = true, .id = IMPORT_FIRST_FREE_ID}};
    const struct outcome *outcome = import_inputs((struct import_options){0}, inputs, 3);
    CHECK_INT(map_info(outcome->map)->model_count, 3);
    CHECK_TEXT(map_find_model(outcome->map, 20002)->name, "second");
    CHECK_CONTAINS(outcome->notes[IMPORT_NUMBERED], "rock is model 20003");
    CHECK_INT(placement_at_spot(outcome->map, v3(0, 0, 0)).model->id, 20003);
    CHECK_INT(placement_at_spot(outcome->map, v3(0, 0, 50)).model->id, 20003);
}

TEST(padding_after_the_last_record_is_ordinary_and_anything_else_is_reported) {
    for (int junk = 0; junk < 2; junk++) {
        struct writer writer = {0};
        put_col(&writer, 3, "rock");
        put(&writer, "iis", 0, 0, junk ? "CO" : "");
        const struct outcome *outcome = IMPORT(writer_save(&writer, "rock.col"));
        CHECK_INT(map_info(outcome->map)->model_count, 1);
        CHECK_INT(strstr(outcome->notes[IMPORT_PROBLEM], "at offset 216: the last 10 bytes") != NULL, junk);
        CHECK_INT(*outcome->notes[IMPORT_PROBLEM] != 0, junk);
    }
}
