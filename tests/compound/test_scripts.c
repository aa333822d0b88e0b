// Compounds as scripts have them, on the stand-in server with a real daemon.
#include "common/rotation.h"
#include "common/system.h"
#include "tests/component/shard.h"
#include "tests/compound/forms.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { PAIL = 2713, TABLE = 2115, SMOOTH = 3000, ROUND = 3001, CAR = 411, FLATBED = 455 };
enum { IMPOSSIBLE = -1, PENDING = 0, READY = 1 };

#define NO_TURN v3_splat(0)

static const char *save_map(void) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    struct map_model_source pail = pail_source(PAIL, (struct pail){12});
    fixture_require(map_builder_add_model(builder, &pail, &error), &error);
    pail = pail_source(SMOOTH, (struct pail){300});
    fixture_require(map_builder_add_model(builder, &pail, &error), &error);
    pail = pail_source(ROUND, (struct pail){56});
    fixture_require(map_builder_add_model(builder, &pail, &error), &error);
    const struct map_sphere balls[] = {{{0, -1.5f, 0}, 0.5f}, {{0, 1.5f, 0}, 0.5f}};
    struct map_model_source car = {CAR, .spheres = balls, .sphere_count = 2};
    fixture_require(map_builder_add_model(builder, &car, &error), &error);
    fixture_add_grid(builder, 1, 20, 10, 0);
    fixture_place(builder, 1, v3_splat(0), quat_identity());
    struct map *map = fixture_bake(builder);
    const char *path = scratch_path("shapes.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}

static const char MODELS[] =
    "{\"2713\": {\"shape\": \"hollow\", \"mass\": 3}, \"2115\": {\"shape\": \"compound\", \"parts\": ["
    "{\"shape\": \"box\", \"size\": [2, 1, 0.1], \"offset\": [0, 0, 0.75]},"
    "{\"shape\": \"box\", \"size\": [0.1, 1, 0.7], \"offset\": [-0.9, 0, 0.35]},"
    "{\"shape\": \"box\", \"size\": [0.1, 1, 0.7], \"offset\": [0.9, 0, 0.35]}]}}";

static struct host_daemon *start_daemon(void) {
    static char models[1024];
    static const char *const arguments[] = {"--models", models, NULL};
    snprintf(models, sizeof models, "%s", scratch_write_text("models.json", MODELS));
    return host_daemon_create(&(struct host_daemon_options){.database = save_map(), .arguments = arguments});
}

static void finish(struct shard shard, struct host_daemon *daemon) {
    CHECK_INT(host_count_log_lines(shard.host, "refused"), 0);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

static int draft_of_boxes(struct host_script *script, struct form form) {
    int draft = CALL(script, "A3D_CreateCompound");
    for (size_t i = 0; i < form.count; i++)
        CHECK(
            CALL(script, "A3D_AddBoxPart", draft, form.parts[i].size, form.parts[i].position, NO_TURN, 1.0));
    return draft;
}

static int add_compound(struct shard shard, int draft, vec3 position, double mass) {
    return CALL(shard.script, "A3D_CreateCompoundObject", NO_MODEL, draft, position, NO_TURN, mass, ANY, ANY);
}

// Where a ray ends: at what it hits, or at `to`.
static vec3 ray_end(struct shard shard, vec3 from, vec3 to) {
    int type, id, material;
    vec3 point = {0};
    return CALL(shard.script, "A3D_RayCast", from, to, &point, &type, &id, &material, ANY, COLLIDE_ALL, ANY)
               ? point
               : to;
}

static void restart(struct host_daemon *daemon, struct shard shard) {
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
}

TEST(each_kind_of_part_is_where_the_script_put_it_for_rays_sweeps_and_overlaps) {
    struct host_daemon *daemon = start_daemon();
    struct shard shard = shard_join(daemon, "one");
    int draft = CALL(shard.script, "A3D_CreateCompound");
    CHECK(CALL(shard.script, "A3D_AddBoxPart", draft, v3(1, 1, 3), v3(0, 0, 0), v3(90, 0, 0), 1.0));
    CHECK(CALL(shard.script, "A3D_AddSpherePart", draft, 0.25, v3(2, 0, 0), 1.0));
    CHECK(CALL(shard.script, "A3D_AddCylinderPart", draft, 0.3, 2.0, v3(4, 0, 0), NO_TURN, 1.0));
    CHECK(CALL(shard.script, "A3D_AddCapsulePart", draft, 0.4, 3.0, v3(6, 0, 0), v3(90, 0, 0), 1.0));
    // Turned so that its x lies along the world's y.
    int fixed = CALL(shard.script, "A3D_CreateStaticCompound", draft, v3(0, 0, 5), v3(0, 0, 90), ANY, ANY);
    const double tops[] = {5.5, 0, 5.25, 0, 6, 0, 5.4};
    for (int y = 0; y < 7; y++) {
        check_context("y = %d", y);
        CHECK_NEAR(ray_end(shard, v3(0, y, 20), v3(0, y, -1)).z, tops[y], 1e-5);
        CHECK_NEAR(probe_down(shard, 0, y, 0).z, tops[y], 1e-4);
        int32_t types[4], ids[4] = {0};
        CHECK_INT(CALL(shard.script, "A3D_OverlapSphere", v3(0, y, 5), 0.2, host_cells(types, 4),
                       host_cells(ids, 4), 4, ANY, COLLIDE_ALL, ANY),
                  y % 2 == 0);
        CHECK(y % 2 || ids[0] == fixed);
    }
    float x[8], y[8] = {0}, z[8];
    int32_t rest[8];
    CHECK_INT(CALL(shard.script, "A3D_RayCastAll", v3(0, -2, 5), v3(0, 9, 5), host_cells(x, 8),
                   host_cells(y, 8), host_cells(z, 8), host_cells(rest, 8), host_cells(rest, 8),
                   host_cells(rest, 8), 8, ANY, COLLIDE_ALL, ANY),
              4);
    CHECK_VEC(v3(y[1], y[2], y[3]), v3(1.75, 3.7, 5.6), 1e-5);

    // The server has the parts itself.
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    CHECK_NEAR(ray_end(shard, v3(0, 2, 20), v3(0, 2, -1)).z, 5.25, 1e-5);
    CHECK_NEAR(ray_end(shard, v3(0, 3, 20), v3(0, 3, -1)).z, 0, 1e-5);
    host_daemon_start(daemon);
    finish(shard, daemon);
}

TEST(a_push_turns_a_compound_by_its_own_inertia_within_the_call) {
    struct shard shard = shard_alone();
    int draft = CALL(shard.script, "A3D_CreateCompound");
    CHECK(CALL(shard.script, "A3D_AddSpherePart", draft, 0.5, v3(0, 0, 0), 3.0));
    CHECK(CALL(shard.script, "A3D_AddSpherePart", draft, 0.5, v3(4, 0, 0), 1.0));
    int hammer = add_compound(shard, draft, v3(0, 0, 50), 8);
    // 6 kg at 1 m from the centre and 2 kg at 3 m, and 2/5 m r^2 of their own.
    CHECK(CALL(shard.script, "A3D_ApplyImpulseAt", hammer, v3(0, 8, 0), v3(4, 0, 50)));
    vec3 spin = {0};
    CHECK(CALL(shard.script, "A3D_GetSpin", hammer, &spin));
    CHECK_VEC(spin, v3(0, 0, 3 * 8 / (6 + 18 + 0.8) / RADIANS_PER_DEGREE), 1e-3);
    CHECK_VEC(velocity_of(shard, hammer), v3(0, 1, 0), 1e-6);
    host_destroy(shard.host);
}

TEST(mistakes_fail_say_why_and_change_nothing) {
    struct host_daemon *daemon = start_daemon();
    struct shard shard = shard_join(daemon, "one");
    struct host_script *script = shard.script;
    int draft = CALL(script, "A3D_CreateCompound");
    CHECK_INT(add_compound(shard, draft, v3_splat(0), 1), NO_ID);
    CHECK_INT(add_compound(shard, draft + 1, v3_splat(0), 1), NO_ID);
    CHECK(!CALL(script, "A3D_AddSpherePart", draft, 0.0, v3_splat(0), 1.0));
    CHECK(!CALL(script, "A3D_AddSpherePart", draft, 1.0, v3(NAN, 0, 0), 1.0));
    CHECK(!CALL(script, "A3D_AddSpherePart", draft, 1.0, v3_splat(0), -1.0));
    CHECK(!CALL(script, "A3D_AddBoxPart", draft, v3_splat(1), v3_splat(0), v3(0, INFINITY, 0), 1.0));
    CHECK(!CALL(script, "A3D_AddCapsulePart", draft, 1.0, 1.0, v3_splat(0), NO_TURN, 1.0));
    CHECK(!CALL(script, "A3D_AddSpherePart", -1, 1.0, v3_splat(0), 1.0));
    for (int i = 0; i <= COMPOUND_PARTS_LIMIT; i++)
        CHECK_INT(CALL(script, "A3D_AddSpherePart", draft, 0.5, v3(i, 0, 0), 1.0), i < COMPOUND_PARTS_LIMIT);
    CHECK_INT(add_compound(shard, draft, v3(NAN, 0, 0), 1), NO_ID);
    CHECK_INT(add_compound(shard, draft, v3(0, 0, 0.5), 1), 0);
    CHECK_INT(CALL(script, "A3D_CreateHollowObject", 77, v3_splat(0), NO_TURN, 0.0, ANY, ANY), NO_ID);
    CHECK_INT(CALL(script, "A3D_PrepareHollowModel", SMOOTH), IMPOSSIBLE);
    CHECK(CALL(script, "A3D_CreateObject", SMOOTH, v3(0, 9, 0), NO_TURN, 0.0, ANY, ANY) != NO_ID);
    const char *const causes[] = {"from 1 to 64 parts",
                                  "1 is no compound",
                                  "size is 0",
                                  "density is -1",
                                  "rotation is zero or not finite",
                                  "shorter than it is wide",
                                  "has up to 64 parts",
                                  "for model 77: it has no collision",
                                  "2400 faces, and a hollow shape takes up to 2048"};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        CHECK_CONTAINS(host_log(shard.host), causes[i]);

    struct host_script *other = host_load_filterscript(shard.host);
    int made = 1;
    while (CALL(other, "A3D_CreateCompound") != NO_ID)
        made++;
    CHECK_INT(made, 1024);
    host_unload_script(other);
    CHECK(!CALL(script, "A3D_IsValidCompound", draft + 1) && CALL(script, "A3D_IsValidCompound", draft));
    CHECK(CALL(script, "A3D_DestroyCompound", draft) && !CALL(script, "A3D_DestroyCompound", draft));
    CHECK_NEAR(probe_down(shard, 63, 0, 0).z, 1, 0.002);
    finish(shard, daemon);
}

static int drop_ball(struct shard shard, double x) {
    return CALL(shard.script, "A3D_CreateSphere", NO_MODEL, 0.08, v3(x, 0, 1), 0.5, ANY, ANY);
}

TEST(buckets_of_all_three_sources_hold_a_ball_through_a_cut_and_a_kill_and_for_another_shard) {
    struct host_daemon *daemon = start_daemon();
    struct shard shard = shard_join(daemon, "one"), other = shard_join(daemon, "two");
    int draft = draft_of_boxes(shard.script, bucket_form());
    host_cut_connections(shard.host);
    add_compound(shard, draft, v3(0, 0, BUCKET_WALL), 5);
    CHECK(HOST_WAIT(probe_down(shard, 0, 0, 0).type == HIT_OBJECT, PATIENCE));
    int listed = CALL(shard.script, "A3D_CreateObject", PAIL, v3(2, 0, 0), NO_TURN, 0.0, ANY, ANY);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", listed), 3, 0);
    CHECK_INT(CALL(shard.script, "A3D_PrepareHollowModel", PAIL), READY);
    CHECK(CALL(shard.script, "A3D_CreateHollowObject", PAIL, v3(4, 0, 0), NO_TURN, 0.0, ANY, ANY) != NO_ID);
    for (int round = 0; round < 2; round++) {
        simulate(shard, 0.1);
        int balls[3];
        for (int i = 0; i < 3; i++)
            balls[i] = drop_ball(other, 2 * i);
        simulate(other, 1.2);
        for (int i = 0; i < 3; i++) {
            check_context("round %d, bucket %d", round, i);
            CHECK_NEAR(position_of(other, balls[i]).z, BUCKET_WALL + 0.08, 0.02);
            // A hull may cut across two of the twelve sides.
            CHECK_NEAR(ray_end(other, v3(2 * i, 0, 0.4), v3(2 * i, 1, 0.4)).y, 0.3, i ? 0.045 : 1e-3);
            CHECK(CALL(other.script, "A3D_DestroyObject", balls[i]));
        }
        if (round == 0)
            restart(daemon, shard);
        CHECK(HOST_WAIT(is_connected(other), PATIENCE));
    }
    // The new daemon has not made the shape yet, so the server's own copy serves.
    CHECK_INT(CALL(shard.script, "A3D_PrepareHollowModel", PAIL), READY);
    CHECK(CALL(shard.script, "A3D_CreateHollowObject", PAIL, v3(6, 0, 0), NO_TURN, 0.0, ANY, ANY) != NO_ID);
    CHECK_NEAR(probe_down(shard, 6, 0, 0).z, BUCKET_WALL, 0.02);
    host_destroy(other.host);
    finish(shard, daemon);
}

TEST(preparing_a_hollow_model_does_not_wait_for_it) {
    struct host_daemon *daemon = start_daemon();
    struct shard shard = shard_join(daemon, "one");
    CHECK_INT(CALL(shard.script, "A3D_PrepareHollowModel", PAIL), PENDING);
    CHECK_INT(CALL(shard.script, "A3D_PrepareHollowModel", CAR), PENDING);
    CHECK(HOST_WAIT(CALL(shard.script, "A3D_PrepareHollowModel", CAR) == READY, PATIENCE));
    CHECK_INT(CALL(shard.script, "A3D_PrepareHollowModel", PAIL), READY);
    finish(shard, daemon);
}

TEST(a_hollow_shape_that_outlasts_the_timeout_fails_in_words_and_is_there_later) {
    struct host_daemon *daemon = start_daemon();
    struct host *host = shard_prepare((struct host_options){.daemon = daemon});
    host_set_int(host, "a3d.timeout", 400);
    struct shard shard = shard_start(host);
    host_tick(host);
    CHECK_INT(CALL(shard.script, "A3D_CreateHollowObject", ROUND, v3_splat(0), NO_TURN, 0.0, ANY, ANY),
              NO_ID);
    CHECK_CONTAINS(host_log(host), "still being made; see A3D_PrepareHollowModel");
    CHECK(probe_down(shard, 9, 9, 0).hit);
    CHECK(HOST_WAIT(CALL(shard.script, "A3D_PrepareHollowModel", ROUND) == READY, PATIENCE));
    CHECK(CALL(shard.script, "A3D_CreateHollowObject", ROUND, v3_splat(0), NO_TURN, 0.0, ANY, ANY) != NO_ID);
    finish(shard, daemon);
}

TEST(a_models_parts_count_when_it_is_tested_for_room_or_thrown) {
    struct host_daemon *daemon = start_daemon();
    struct shard shard = shard_join(daemon, "one");
    CALL(shard.script, "A3D_CreateStaticBox", v3(1, 3, 0.5), v3(0, 0, 0.25), NO_TURN, ANY, ANY);
    CHECK(!CALL(shard.script, "A3D_IsModelColliding", TABLE, v3(0, 0, 0.01), NO_TURN, ANY, COLLIDE_ALL, ANY));
    CHECK(
        CALL(shard.script, "A3D_IsModelColliding", TABLE, v3(0.5, 0, 0.01), NO_TURN, ANY, COLLIDE_ALL, ANY));
    for (int aside = 0; aside < 2; aside++) {
        vec3 point = {0};
        double time;
        int type = 0, id, material;
        CHECK(CALL(shard.script, "A3D_PredictThrow", TABLE, v3(0.5 * aside, 0, 3), v3_splat(0), &point, &time,
                   &type, &id, &material, 10.0));
        CHECK_NEAR(point.z, 0.5 * aside, 1e-4);
        CHECK_INT(type, aside ? HIT_STATIC : HIT_MAP);
    }
    finish(shard, daemon);
}

TEST(a_character_walks_through_an_arch_and_is_stopped_by_its_post) {
    struct shard shard = shard_alone();
    add_floor(shard);
    struct form arch = {0};
    form_add_box(&arch, v3(-2, -0.2, 0), v3(-1, 0.2, 2.5));
    form_add_box(&arch, v3(1, -0.2, 0), v3(2, 0.2, 2.5));
    form_add_box(&arch, v3(-2, -0.2, 2.5), v3(2, 0.2, 3));
    CALL(shard.script, "A3D_CreateStaticCompound", draft_of_boxes(shard.script, arch), v3_splat(0), NO_TURN,
         ANY, ANY);
    int walkers[2];
    for (int i = 0; i < 2; i++) {
        walkers[i] =
            CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(1.5 * i, -1, 0.9), 0.6, 1.8, ANY, ANY);
        CHECK(CALL(shard.script, "A3D_SetCharacterInput", walkers[i], 0.0, 1.0, false, false));
    }
    CHECK(HOST_WAIT(position_of(shard, walkers[0]).y > 1, PATIENCE));
    CHECK_NEAR(position_of(shard, walkers[1]).y, -0.5, 0.01);
    host_destroy(shard.host);
}

TEST(a_vehicle_has_its_compound_or_if_asked_the_maps_collision_or_else_its_box) {
    struct host_daemon *daemon = start_daemon();
    for (int asked = 0; asked < 2; asked++) {
        check_context("vehicle_collision %d", asked);
        struct host *host = shard_prepare((struct host_options){.daemon = daemon});
        host_set_bool(host, "a3d.vehicle_collision", asked);
        struct shard shard = shard_start(host);
        host_add_vehicle(host, FLATBED, v3(0, 0, 1.4));
        host_add_vehicle(host, CAR, v3(10, 0, 1));
        host_add_vehicle(host, 400, v3(20, 0, 1));
        const struct {
            double x, y, top;
        } spots[] = {{0, -2, 1.5},
                     {0, 1, 3.13},
                     {10, 0, asked ? 0 : 1.75},
                     {10, 1.5, asked ? 1.5 : 1.75},
                     {20, 0, 1.75}};
        for (int round = 0; round < 2; round++) {
            CHECK(HOST_WAIT(probe_down(shard, 20, 0, 0).type == HIT_VEHICLE, PATIENCE));
            for (size_t i = 0; i < COUNT_OF(spots); i++) {
                CHECK_NEAR(probe_down(shard, spots[i].x, spots[i].y, 0).z, spots[i].top, 1e-4);
                CHECK_NEAR(ray_end(shard, v3(spots[i].x, spots[i].y, 9), v3(spots[i].x, spots[i].y, -1)).z,
                           spots[i].top, 1e-4);
            }
            if (round == 0)
                restart(daemon, shard);
        }
        int crate = add_crate(shard, v3(0, -2, 2.1)),
            ball = CALL(shard.script, "A3D_CreateSphere", NO_MODEL, 0.1, v3(10, 0, 1.9), 1.0, ANY, ANY);
        CHECK(HOST_WAIT(!is_moving(shard, crate) && !is_moving(shard, ball), PATIENCE));
        CHECK_NEAR(position_of(shard, crate).z, 2, 0.002);
        CHECK_NEAR(position_of(shard, ball).z, asked ? 0.1 : 1.85, 0.002);
        CHECK_INT(host_count_log_lines(host, "refused"), 0);
        host_destroy(host);
    }
    host_daemon_destroy(daemon);
}
