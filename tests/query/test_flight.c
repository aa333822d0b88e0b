// A predicted flight against the engine's own.
#include "common/random.h"
#include "daemon/engine/engine.h"
#include "tests/query/stage.h"
#include "tests/query/town.h"

#include <stdlib.h>

static struct body make_floor(vec3 place) {
    struct body floor = body_defaults(BODY_STATIC);
    floor.shape = box_spec(v3(1000, 1000, 2));
    floor.position = v3_sub(place, v3(0, 0, 1));
    return floor;
}

static void give(struct engine *engine, uint64_t handle) {
    const struct stored_body *entry = state_find(stage, handle);
    engine_apply(engine, &(struct resolved_command){{COMMAND_CREATE, .create = entry->body}, entry->shape});
}

// Steps the engine to the first collision, and gives its place and the time at the end of that step.
static struct hit really_throw(uint64_t floor, uint64_t thrown) {
    struct engine *engine = engine_create(stage->map, &stage->settings, 0);
    give(engine, floor);
    give(engine, thrown);
    struct hit landing = {0};
    for (int step = 1; step <= 900 && !landing.found; step++) {
        struct step_result result = engine_step(engine);
        ARRAY_EACH (event, &result.events)
            if (event->kind == EVENT_COLLIDED)
                landing =
                    (struct hit){true, .point = event->position, .fraction = step / stage->settings.rate};
    }
    engine_destroy(engine);
    CHECK(landing.found);
    return landing;
}

static double level_distance(vec3 a, vec3 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static double sometimes(struct random *random, double most) {
    return random_between(random, 0, 1) < 0.5 ? 0 : random_between(random, 0, most);
}

TEST(a_prediction_lands_within_one_percent_of_the_throw) {
    struct random random = {7};
    for (int round = 0; round < 120; round++) {
        check_context("round %d", round);
        stage_open(map_empty(), NULL);
        vec3 place = round % 2 ? v3(2900, 2900, 10) : v3_splat(0);
        double size = random_between(&random, 0.02, 0.15);
        struct body body = body_defaults(BODY_MOVING);
        body.shape = round % 3 == 0   ? box_spec(v3_splat(size))
                     : round % 3 == 1 ? sphere_spec(size)
                                      : cylinder_spec(size / 2, size);
        body.position = v3_add(place, v3(0, 0, random_between(&random, 1, 3)));
        body.velocity = v3(random_between(&random, 18, 35), random_between(&random, -9, 9),
                           random_between(&random, 6, 14));
        body.spin = v3(0, sometimes(&random, 20), sometimes(&random, 30));
        body.gravity = random_between(&random, 6, 12);
        body.acceleration = v3(0, sometimes(&random, 2), 0);
        body.linear_damping = sometimes(&random, 0.3);
        body.angular_damping = sometimes(&random, 0.5);
        body.rolling_friction = sometimes(&random, 1.5);
        body.air_drag = sometimes(&random, 0.02);
        body.lift = sometimes(&random, 0.006);
        uint64_t floor = stage_add(make_floor(place)), thrown = stage_add(body);

        struct hit predicted = ASK(hit, METHOD_FLIGHT, flight_query, state_find(stage, thrown)->body, 15);
        struct hit real = really_throw(floor, thrown);
        CHECK_THAT(predicted.found && predicted.party.handle == floor, "it lands after %g s at %g, %g, %g",
                   real.fraction, real.point.x, real.point.y, real.point.z);
        CHECK_NEAR(level_distance(predicted.point, real.point), 0,
                   0.01 * level_distance(real.point, body.position));
        CHECK_NEAR(predicted.fraction, real.fraction, 1.5 / stage->settings.rate);
        stage_close();
    }
}

// Where the engine has the body's origin at that time, with nothing in its way.
static vec3 free_position(uint64_t thrown, double time) {
    struct engine *engine = engine_create(stage->map, &stage->settings, 0);
    give(engine, thrown);
    double steps = time * stage->settings.rate;
    vec3 before = {0};
    for (int step = 0; step <= steps; step++) {
        before = engine_body(engine, thrown)->position;
        engine_step(engine);
    }
    vec3 position = v3_lerp(before, engine_body(engine, thrown)->position, steps - floor(steps));
    engine_destroy(engine);
    return position;
}

// Their lift follows their spin, and the wedge's origin is at a corner, so both show a wrong rotation.
TEST(a_tumbling_box_and_a_hull_land_within_one_percent_too) {
    struct random random = {8};
    vec3 place = v3(2900, 2900, 10);
    for (int round = 0; round < 40; round++) {
        check_context("round %d", round);
        stage_open(town_map(), NULL);
        struct body body = body_defaults(BODY_MOVING);
        body.shape = round % 2 ? box_spec(v3(0.2, 0.6, 1.2))
                               : (struct shape_spec){SHAPE_HULL, v3_splat(1), .model = TOWN_WEDGE};
        body.position = v3_add(place, v3(0, 0, 3));
        body.velocity = v3(random_between(&random, 15, 30), 0, random_between(&random, 20, 26));
        body.spin = v3(random_between(&random, -3, 3), random_between(&random, -9, 9),
                       random_between(&random, -3, 3));
        body.angular_damping = 0;
        body.lift = 0.01;
        uint64_t ground = stage_add(make_floor(place)), thrown = stage_add(body);

        struct hit predicted = ASK(hit, METHOD_FLIGHT, flight_query, state_find(stage, thrown)->body, 15);
        CHECK(predicted.found && predicted.party.handle == ground);
        CHECK_VEC(predicted.point, free_position(thrown, predicted.fraction), 0.01);
        // The touch came at some time in the step that reported it.
        vec3 real = free_position(thrown, really_throw(ground, thrown).fraction - 0.5 / stage->settings.rate);
        CHECK_NEAR(level_distance(predicted.point, real), 0, 0.01 * level_distance(real, body.position));
        stage_close();
    }
}

TEST(a_ball_that_is_kicked_from_the_ground_flies_the_textbook_range) {
    stage_open(map_empty(), NULL);
    stage_add(make_floor(v3_splat(0)));
    struct body ball = body_defaults(BODY_MOVING);
    ball.shape = sphere_spec(0.11);
    ball.position = v3(0, 0, 0.109);
    ball.velocity = v3(20, 0, 9.81);
    ball.linear_damping = 0;
    struct hit hit = ASK(hit, METHOD_FLIGHT, flight_query, ball, 10);
    CHECK_VEC(hit.point, v3(40, 0, 0.11), 0.01);
    CHECK_NEAR(hit.fraction, 2, 0.001);
    CHECK(!ASK(hit, METHOD_FLIGHT, flight_query, ball, 1.99).found);

    ball.gravity = 0;
    CHECK_INT(stage_refusal(METHOD_FLIGHT, &(struct flight_query){ball, 1e30}).code, FAILURE_LIMIT);
    ball.shape = (struct shape_spec){SHAPE_MESH, v3_splat(1)};
    CHECK_INT(stage_refusal(METHOD_FLIGHT, &(struct flight_query){ball, 10}).code, FAILURE_INVALID);
    stage_close();
}

TEST(the_shipped_grenade_lands_where_a_throw_with_no_drag_does) {
    char path[1024];
    snprintf(path, sizeof path, "%s/client-pawn/models.json", getenv("A3D_SOURCE"));
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    stage_open(map_empty(), text);
    CHECK_TEXT(stage_warnings(), "");
    struct body grenade = ASK(model_info, METHOD_MODEL, model_request, 342).moving;
    grenade.position = v3(0, 0, 1.6);
    grenade.velocity = v3(14, 0, 7.5);
    uint64_t floor = stage_add(make_floor(v3_splat(0)));
    struct hit plain = ASK(hit, METHOD_THROW, throw_query, grenade.position, grenade.velocity, 0.06, 9.81, 10,
                           seeing(COLLIDE_ALL));
    CHECK_NEAR(really_throw(floor, stage_add(grenade)).point.x, plain.point.x, 0.01 * plain.point.x);
    stage_close();
}

TEST(models_json_gives_the_resistance_of_ground_and_air) {
    stage_open(map_empty(), "{\"1\": {\"shape\": \"sphere\", \"radius\": 1, \"rolling_resistance\": 2, "
                            "\"air_drag\": 3, \"lift\": 4}}");
    struct body body = ASK(model_info, METHOD_MODEL, model_request, 1).moving;
    CHECK_VEC(v3(body.rolling_resistance, body.air_drag, body.lift), v3(2, 3, 4), 0);
    stage_close();
}
