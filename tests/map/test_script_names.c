// Map scripts that use variables, constants, macros and wrappers; and what must be named when it is left out.
#include "map/bake/files.h"
#include "tests/map/importing.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

#define AT(x) "CreateDynamicObject(700, " x ", 2.0, 3.0, 0.0, 0.0, 0.0"
#define PLACE(x) AT(x) ", 4, 5);\n"
#define IN_INIT(code) "public OnGameModeInit()\n{\n" code "\n\treturn 1;\n}\n"

TEST(each_of_these_places_one_object_at_the_same_spot) {
    static const char *const scripts[] = {
        // clang-format off
        IN_INIT("new tmpobjid, object_world = 4, object_int = 5;\ntmpobjid = " AT("1.0") ", object_world, "
            "object_int, -1, 300.00, 300.00);\nSetDynamicObjectMaterial(tmpobjid, 0, 1, \"a\", \"b\", "
            "0);"),
        "new w = 9, i = 5;\nw = 4;\n" AT("1.0") ", w, i);\nw = 8;",
        "new w = 4\nnew Float:x = 0.5\nx += 0.5\n" AT("x") ", w, 5)\n",
        IN_INIT("new w; w += 5; w--; CreateDynamic3DTextLabel(\"a\", 1, 1.0, 2.0, 3.0, 9.0, .worldid = w);"
            AT("1.0") ", w, 5);"),
        "new w = 4;\n" IN_INIT("new W = 9; { new w = 8; }" AT("1.0") ", w, 5);"),
        "static gWorld;\nstock Other() { gWorld = 7; }\n" IN_INIT("gWorld = 4;" AT("1.0") ", gWorld, 5);"),
        IN_INIT("new Float:x = 9.0; if (a()) { x = 1.0;" PLACE("x") "}"),
        IN_INIT("new Float:x = 1.0; for (new i; i < 3; i++) print(\"a\"); if (x > 2.0) b(); else c();"
            PLACE("x")),
        IN_INIT("switch (a()) { case 1, 2: { new Float:x = 1.0;" PLACE("x") "} default: b(); }"),
        "const Float:X = 1.0, M = 700;\nstatic stock const W = 4;\nCreateDynamicObject(M, X, 2, 3, 0, 0, 0, "
            "W, W + 1);",
        "enum { A = 2, B, W, I, M = 700 }\nCreateDynamicObject(M, 1, 2, 3, 0, 0, 0, W, I);",
        "enum E (<<= 1) { A = 1, B, W };\nenum I { name[4], Float:y }\n" AT("1.0") ", W, _:I);",
        "enum (+= 350) { A, B, M }\nCreateDynamicObject(M, 1, 2, 3, 0, 0, 0, 4, 5);",
        "new const worlds[] = {4}, Float:spot[] = {9.0, 1.0};\n"
            "CreateDynamicObjectEx(700, spot[1], 2, 3, 0, 0, 0, 1.0, 1.0, worlds, {5});",
        "#define AddWall CreateDynamicObject\nAddWall(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 4, 5);",
        "#define AddWall(%0) CreateDynamicObject(%0)\nAddWall(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 4, 5);",
        "#define W 4\n#define Wall(%1,%0) \\\n" AT("%0")
            ", W, %1)\n#define Again( Wall(\nAgain((2 + 3), 1.0);",
        "#define CreateObject CreateDynamicObject\nCreateObject(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 4, 5);",
        "#define CreateDynamicObject Hook_CreateDynamicObject\n" PLACE("1.0"),
        "#define X 9.0\n#undef X\n#define X 0.5 + 0.25\n" PLACE("X * 2"),
        "#define ON 1\n#if ON\n" PLACE("1.0") "#else\n" PLACE("8.0") "#endif\n#if !defined ON\n" PLACE("9.0")
            "#endif",
        PLACE("3 / 2"),
        "new half = 7 / 2;\n" PLACE("half - 2"),
        "new n = 7, Float:f = 7;\n" PLACE("1.5 + n / 2 - f / 2"),
        PLACE("5 + -7 / 2"),
        "Wall(Float:x) { " PLACE("x / 2 - 0.5") "}\nWall(3);",
        "#define V (2)\n#if V == 1\n" PLACE("7.0") "#elseif (V >= 2)\n" PLACE("1.0") "#else\n" PLACE("8.0") "#endif",
        "#define V 2\n#if V != 2\n" PLACE("7.0") "#endif\n#if V < 2\n" PLACE("8.0") "#endif\n#if 1 < V\n"
            PLACE("1.0") "#endif\n#if V <= 1\n" PLACE("9.0") "#endif",
        "#if defined GUARD\n#endinput\n#endif\n#if 0\n#endinput\n#endif\n" PLACE("1.0") "#endinput\n" PLACE("9.0"),
        "CreateDynamicObjectEx(700, 1, 2, 3, 0, 0, 0, 1.0, 1.0, {4, 9}, {5, 9}, .maxworlds = 1, .maxinteriors = 1);",
        "new w[3] = {4};\nCreateDynamicObjectEx(700, 1 + w[2], 2, 3, 0, 0, 0, 1.0, 1.0, w, {5}, _, _, 0, 1, sizeof i);",
        "#if defined FILTERSCRIPT\nnew w = 4;\n" IN_INIT(AT("1.0") ", w, 5);") "#else\nmain() {}\n#endif",
        "stock Wall(Float:x, world = 4, interior = -1) return " AT("x") ", world, interior);\n"
            IN_INIT("Wall(1.0, .interior = 5);"),
        IN_INIT("new Float:x = 3.0; Wall(x - 2.0, _);") "Wall(Float:at, w = 4)\n{\n\tnew id = " AT("at")
            ", w, 5);\n\treturn id;\n}",
        "Inner(Float:x, w) { " AT("x") ", w, 5); }\nOuter(Float:x) { Inner(x + 0.5, 4); }\nOuter(0.5);",
        "Inner(Float:x) { " PLACE("x") " }\nLoad(playerid) { Inner(1.0); }\nLoad(1); Load(2);",
        "forward Load(n);\npublic Load(n) { " PLACE("1.0") " }\nLoad(1); Load(2);",
        "CA_CreateDynamicObject_DC(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, .vw = 4, .interior = 5);",
        "CA_CreateDynamicObjectEx_DC(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 9.0, 9.0, {4}, {5});",
        "CA_CreateDynamicObjectEx_SC(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 9.0, 9.0, {4}, {5}, {-1});",
        "CreateDynamicObject(700, 1.0, 2.0, 3.0, 0,0,0, 4,5);",
        "CreateDynamicObject(700,1,2,3,0,0,0,4,5,-1,300,300);",
        "AddStaticVehicle(411, 1.0, 2.0, 3.0, 90.0, 1, 1); InterpolateCameraPos(0, 1.0, 1.0, 1.0, 2.0, 2.0, "
            "2.0, 9);"
            "CreateDynamicCuboid(400.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1); CreatePickup(1239, 1, 1.0, 2.0, 3.0);"
            PLACE("1.0"),
        // clang-format on
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        check_context("%s", scripts[i]);
        const struct outcome *outcome = import_script_text(scripts[i]);
        CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
        CHECK_INT(map_info(outcome->map)->placement_count, 1);
        struct map_placement placement = placement_at_spot(outcome->map, v3(1, 2, 3));
        CHECK(placement.world == 4 && placement.interior == 5);
    }
}

TEST(a_wrapper_places_once_for_each_call) {
    const struct outcome *outcome = import_script_text(
        "new gWorld;\nstock Pair(Float:x) {" AT("x") ", gWorld);" AT("-x") ", gWorld);" PLACE(
            "50.0") "}\n"
                    "stock Clear(playerid) RemoveBuildingForPlayer(playerid, 700, 1.0, 2.0, 3.0, "
                    "0.25);\n" IN_INIT(
                        "gWorld = 3; Pair(1.0); Pair(2.0); gWorld = 6; Pair(3.0); Clear(0); Clear(1);"));
    CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
    CHECK(outcome->counts.script_objects == 7 && outcome->counts.script_removals == 1);
    CHECK_INT(placement_at_spot(outcome->map, v3(-2, 2, 3)).world, 3);
    CHECK_INT(placement_at_spot(outcome->map, v3(3, 2, 3)).world, 6);
}

TEST(what_is_not_certain_is_counted_and_named_and_never_guessed) {
    static const struct {
        const char *script, *warning;
        int count;
    } cases[] = {
        // clang-format off
        {IN_INIT("new Float:x = 1.0; if (a()) x = 2.0;" PLACE("x")), "\"x\" is not a number that is known",
            1},
        {IN_INIT("new Float:x = 1.0\nif (a()) b()\nelse x = 2.0\n" PLACE("x")), "\"x\" is not", 1},
        {IN_INIT("new Float:x = 1.0; switch (a()) { case 1: x = 2.0; case 2: " PLACE("x") "}"),
            "\"x\" is not", 1},
        {IN_INIT("new Float:x; for (new i; i < 9; i++) {" PLACE("x") "x += 1.0; }"), "\"x\" is not", 1},
        {IN_INIT("new Float:x; do {" PLACE("x") "} while (++x < 9.0);"), "\"x\" is not", 1},
        {IN_INIT("new i = 1; foreach (new i : Player) " PLACE("i")), "\"i\" is not", 1},
        {IN_INIT("new Float:x; again:\n" PLACE("x") "x += 1.0; if (x < 9.0) goto again;"), "\"x\" is not", 1},
        {IN_INIT("new Float:x, Float:y; GetPlayerPos(0, x, y, y);" PLACE("x")), "\"x\" is not", 1},
        {IN_INIT("new Float:x = 1.0, Float:y; y = x = 2.0;" PLACE("x")), "\"x\" is not", 1},
        {IN_INIT("new Float:x = 1.0; x *= 2.0;" PLACE("x")), "\"x\" is not", 1},
        {"Next(&n) { n++; }\n" IN_INIT("new n; Next(n);" PLACE("n")), "\"n\" is not", 1},
        {"new g = 1;\nChange() { g = 2; }\n" IN_INIT(PLACE("g")), "\"g\" is not", 1},
        {"new g;\nChange() { g = 2; }\n" IN_INIT("g = 1; Change();" PLACE("g")), "\"g\" is not", 1},
        {"new g;\n" IN_INIT(PLACE("g")), "\"g\" is not", 1},
        {"Load() { static n = 1;" PLACE("n") "n++; }", "\"n\" is not", 1},
        {"CreateDynamicObjectEx(700, 1, 2, 3, 0, 0, 0, 1.0, 1.0, {4, 9}, .maxworlds = n);", "\"n\" is not", 1},
        {"#if defined A\nconst X = 1;\n#else\nconst X = 2;\n#endif\n" PLACE("X"), "\"X\" is not", 1},
        {"#if defined A\n#define X 1\n#else\n#define X 2\n#endif\n" PLACE("X"), "\"X\" is not", 1},
        {"new x = 1;\nLoad(x) {" PLACE("x") "}", "\"x\" is not a number but a parameter", 1},
        {"Wall(Float:x) {" PLACE("x") "}\nWall(a());",
            "map.pwn:3: cannot read Wall, which calls CreateDynamicObject on line 1", 1},
        {"Wall(kind, Float:x) { if (kind) " PLACE("x") " else " PLACE("-x") "}\nWall(1, 1.0);",
            "depends on a condition", 2},
        {"Wall(on, Float:x) { if (!on) return 0; return " PLACE("x") "}\nWall(0, 1.0);",
            "depends on a condition", 1},
        {"Wall(Float:x, w = 0) {" PLACE("x") "}\nWall(1,5, 3);", "too many arguments", 1},
        {"Wall(Float:x) { Wall(x); " PLACE("a()") "}\nWall(1.0);", "nest too deep", 3},
        {"CreateObject(700, 1.0, 2.0, 3.0, 0.0, 0.0, 370 % 360);", "only + - * and /", 1},
        {"CreateObject(700, 1.0, 2.0, 3.0, 0.0, 0.0, 1 ? 2.0 : 3.0);", "only + - * and /", 1},
        {AT("1.0") ", 300.0);", "argument 8: a world, an interior or a player has no decimal point", 1},
        {AT("1.0") ", -1, -1, playerid);\nCreatePlayerObject(0, 700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);",
            "for one player", 2},
        {"CreateDynamicObject(700, 1,5, 2,5, 3,5, 0,0, 0,0, 90,0);", "decimal commas", 1},
        {"CreateDynamicObject(700, 1,5, 2, 3, 0, 0, 90);", "decimal commas", 1},
        {"CreateDynamicObject(700,1,5,2,5,3,5,0,0,0,0,90,0);", "decimal commas", 1},
        {"CreateDynamicObject(700,-1,05,2,3,0,0,90);", "decimal commas", 1},
        {"CreateObject(700, 1, 2, 3, 0, 0, 90,5);", "decimal commas", 1},
        {"\nAddWall(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);\nAddWall(700, 2.0, 2.0, 3.0, 0, 0, 90);",
            "map.pwn:2: left out: 2 calls of AddWall", 2},
        {"MyCreateObject(model, x, y, z, 0, 0, 0);", "1 call of MyCreateObject", 1},
        {"new rows[][] = {\n{700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0},\n{-2000, {1.0, -2.0, 3.0}, {0.0, 0.0, "
            "0.0}}};", "map.pwn:2: left out: 2 rows", 2},
        {"\"CreateObject(700, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);\"\n", "1 row", 1},
        {"700 1.0 2.0 3.0 0.0 0.0 0.0\n700;1.0;2.0;3.0;0.0;0.0;0.0\n", "2 rows", 2},
        {"<!-- no CreateObject line -->\n<map>\n<object id=\"a\" "
            "model=\"700\"/><object\nmodel=\"701\"></object><removeWorldObject model=\"1\"/></map>",
            "map.pwn:3: left out: 2 objects and 1 removals in the XML of MTA", 2},
        // clang-format on
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("%s", cases[i].script);
        const struct outcome *outcome = import_script_text(cases[i].script);
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], cases[i].warning);
        CHECK_INT(map_info(outcome->map)->placement_count, 0);
        CHECK_INT(outcome->counts.unread_placements, cases[i].count);
    }
}

static const char *repeated(const char *start, const char *part, int count, const char *end) {
    static char text[1 << 18];
    char *at = stpcpy(text, start);
    while (count-- > 0)
        at = stpcpy(at, part);
    stpcpy(at, end);
    return text;
}

TEST(deep_nesting_and_runaway_macros_come_to_an_end) {
    static const char *const parts[] = {"if (a) ",           "{ ", "for (;;) ", "do ",
                                        "if (a) b(); else ", "f(", "case 1: "};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        check_context("%s", parts[i]);
        CHECK_INT(
            import_script_text(repeated("Load() {", parts[i], 9000, PLACE("1.0") "}"))->counts.script_objects,
            1);
    }
    CHECK_INT(import_script_text("#define A B\n#define B A\n#define C C C\nA C " PLACE("1.0"))
                  ->counts.script_objects,
              1);
    const char *bomb = repeated("#define A(%0) B(%0)\n#define B(%0) ", "A(%0) ", 999, "\nA(1)");
    CHECK_CONTAINS(IMPORT(scratch_write_text("bomb.pwn", bomb))->error.text, "past the limit of");
}
