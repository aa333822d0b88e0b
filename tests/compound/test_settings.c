// Compounds in models.json.
#include "tests/map/fixtures.h"
#include "tests/query/stage.h"

static struct model_info describe(int32_t model, bool compounds) {
    return ASK(model_info, METHOD_MODEL, model_request, model, .compounds = compounds);
}

TEST(parts_give_the_shape_and_the_mass_and_an_older_peer_gets_their_box) {
    stage_open(map_empty(),
               "{\"7\": {\"shape\": \"compound\", \"parts\": [\n"
               "  {\"shape\": \"box\", \"size\": [1, 2, 4], \"rotation\": [90, 0, 0], \"name\": \"a\"},\n"
               "  {\"shape\": \"cylinder\", \"radius\": 1, \"height\": 2, \"axis\": \"x\", \"offset\": [5, "
               "0, 0], \"density\": 2},\n"
               "  {\"shape\": \"capsule\", \"radius\": 0.5, \"height\": 3, \"offset\": [0, 0, 4]},\n"
               "  {\"shape\": \"sphere\", \"radius\": 0.5, \"offset\": [-3, 0, 0]},\n"
               "]}}");
    CHECK_TEXT(stage_warnings(), "");
    struct model_info info = describe(7, true);
    CHECK(info.can_move && info.moving.shape.kind == SHAPE_COMPOUND && info.compound.parts.count == 4);
    double cylinder = 2 * PI, ball = PI / 6, capsule = PI / 2 + ball;
    CHECK_NEAR(info.moving.mass, 80 * (8 + cylinder + capsule + ball), 1e-9);
    CHECK_VEC(
        info.moving.shape.offset,
        v3_scale(v3(2 * cylinder * 5 - 3 * ball, 0, 4 * capsule), 1 / (8 + 2 * cylinder + capsule + ball)),
        1e-12);
    stage_add(info.moving);
    CHECK_VEC(stage_ray(v3(0, 9, 0), v3(0, 0, 0), seeing(COLLIDE_ALL)).point, v3(0, 2, 0), 1e-9);

    struct shape_spec box = describe(7, false).moving.shape;
    CHECK_INT(box.kind, SHAPE_BOX);
    CHECK_VEC(box.size, v3(9.5, 4, 6.5), 1e-9);
    CHECK_VEC(box.offset, v3(1.25, 0, 2.25), 1e-9);
    stage_close();
}

#define PARTS_OF(parts) "\"shape\": \"compound\", \"parts\": [" parts "]"
#define BALL "{\"shape\": \"sphere\", \"radius\": 1}"

TEST(a_bad_compound_is_skipped_with_the_part_and_the_cause) {
    static const char *const cases[][2] = {
        {"\"shape\": \"compound\"", "go together"},
        {"\"parts\": [" BALL "]", "go together"},
        {"\"shape\": \"capsule\"", "\"hollow\" or \"compound\""},
        {"\"density\": 2", "unknown key \"density\""},
        {PARTS_OF(BALL) ", \"offset\": [0, 0, 1]", "belong in its \"parts\""},
        {PARTS_OF(BALL) ", \"parts\": [" BALL "]", "given twice"},
        {PARTS_OF(""), "from 1 to 64 objects"},
        {"\"parts\": " BALL, "in brackets"},
        {PARTS_OF(BALL ", 3"), "part 2: its settings must be an object"},
        {PARTS_OF("{\"radius\": 1}"), "part 1: it has no \"shape\""},
        {PARTS_OF("{\"shape\": \"hollow\"}"), "\"cylinder\" or \"capsule\""},
        {PARTS_OF("{\"shape\": \"box\"}"), "by \"size\" alone"},
        {PARTS_OF("{\"shape\": \"box\", \"size\": [1, 1, 1], \"radius\": 1}"), "by \"size\" alone"},
        {PARTS_OF("{\"shape\": \"cylinder\", \"radius\": 1}"), "by \"radius\" and \"height\""},
        {PARTS_OF("{\"shape\": \"capsule\", \"radius\": 1, \"height\": 1}"), "part 1: a capsule is shorter"},
        {PARTS_OF("{\"shape\": \"sphere\", \"radius\": 1, \"mass\": 1}"), "unknown key \"mass\""},
        {PARTS_OF("{\"shape\": \"sphere\", \"radius\": 1, \"parts\": []}"), "unknown key \"parts\""},
        {PARTS_OF("{\"shape\": \"sphere\", \"radius\": 1, \"density\": 0}"), "\"density\" is 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, "{\"7\": {%s}}", cases[i][0]);
        check_context("%s", text);
        stage_open(map_empty(), text);
        CHECK_CONTAINS(stage_warnings(), cases[i][1]);
        CHECK(!describe(7, true).can_move);
        stage_close();
    }
}
