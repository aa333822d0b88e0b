// Listing and reading bodies, turns through the natives, the words of a creator that fails, and the two
// sections of config.json.
#include "common/random.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"

enum { MOVING = 1, STATIC = 2, ZONE = 4, CHARACTER = 8, ALL_KINDS = 15, THIS_SCRIPT = -1, ANY_SCRIPT = -2 };

static const vec3 upright = {0, 0, 0};

static struct shard shard_on_map(void) {
    return shard_start(shard_prepare((struct host_options){.database = save_small_map()}));
}

static int add_of_kind(struct host_script *script, int kind, vec3 at, int world) {
    switch (kind) {
    case STATIC:
        return CALL(script, "A3D_CreateStaticBox", v3(30, 2, 2), at, v3(0, 0, 30), world, ANY);
    case ZONE:
        return CALL(script, "A3D_CreateZoneSphere", 9.0, at, world, ANY);
    case CHARACTER:
        return CALL(script, "A3D_CreateCharacter", NO_MODEL, at, 0.6, 1.8, world, ANY);
    default:
        return CALL(script, "A3D_CreateSphere", NO_MODEL, 0.5, at, 1.0, world, ANY);
    }
}

TEST(the_lists_are_those_that_a_script_could_keep_by_itself) {
    enum { COUNT = 400 };
    struct shard shard = shard_alone();
    struct host_script *scripts[] = {shard.script, host_load_filterscript(shard.host)};
    host_add_player(shard.host, v3(0, 0, 0));
    host_run(0.05);
    struct random random = {18};
    struct {
        int kind, script, world;
        vec3 at;
    } made[COUNT];
    for (int id = 0; id < COUNT; id++) {
        made[id].kind = 1 << random_below(&random, 4);
        made[id].script = (int)random_below(&random, 2);
        made[id].world = (int)random_below(&random, 3) - 1;
        made[id].at = v3(random_below(&random, 100), random_below(&random, 100), random_below(&random, 20));
        CHECK_INT(add_of_kind(scripts[made[id].script], made[id].kind, made[id].at, made[id].world), id);
        CHECK_INT(CALL(shard.script, "A3D_GetKind", id), made[id].kind);
        CHECK_INT(CALL(shard.script, "A3D_GetObjectScript", id), host_script_id(scripts[made[id].script]));
    }
    for (int id = 0; id < COUNT; id += 7)
        made[id].kind *= !CALL(shard.script, "A3D_DestroyObject", id);

    for (int round = 0; round < 200; round++) {
        check_context("round %d", round);
        int kinds = (int)random_below(&random, 16), whose = (int)random_below(&random, 3);
        int script = whose == 0 ? THIS_SCRIPT : whose == 1 ? host_script_id(scripts[1]) : ANY_SCRIPT;
        int world = (int)random_below(&random, 3) - 1;
        vec3 centre = v3(random_below(&random, 100), random_below(&random, 100), 10),
             half = v3(20.5, 9.5, 5.5);
        int32_t page[9], near[COUNT], inside[COUNT];
        int in_range = CALL(shard.script, "A3D_GetObjectsInRange", centre, 25.1, host_cells(near, COUNT),
                            COUNT, kinds, script, world, ANY);
        int in_area = CALL(shard.script, "A3D_GetObjectsInArea", v3_sub(centre, half), v3_add(centre, half),
                           host_cells(inside, COUNT), COUNT, kinds, script, world, ANY);
        bool listed[COUNT] = {0}, was_near[COUNT] = {0}, was_inside[COUNT] = {0};
        int total = 0;
        for (int after = NO_ID, count;
             (count = CALL(shard.script, "A3D_GetObjects", host_cells(page, 9), 9, kinds, script, after));)
            for (int i = 0; i < count; after = page[i++], total++)
                CHECK((listed[page[i]] = page[i] > after));
        CHECK_INT(CALL(shard.script, "A3D_CountObjects", kinds, script), total);
        for (int i = 0; i < in_range; i++) {
            was_near[near[i]] = true;
            CHECK(!i || v3_distance(made[near[i - 1]].at, centre) <= v3_distance(made[near[i]].at, centre));
        }
        for (int i = 0; i < in_area; i++)
            was_inside[inside[i]] = true;
        for (int id = 0; id < COUNT; id++) {
            bool selected = (made[id].kind & kinds) && (whose == 2 || whose == made[id].script);
            bool here = selected && (world < 0 || made[id].world < 0 || made[id].world == world);
            vec3 off = v3_abs(v3_sub(made[id].at, centre));
            CHECK_INT(listed[id], selected);
            CHECK_INT(was_near[id], here && v3_length(off) <= 25.1);
            CHECK_INT(was_inside[id], here && off.x <= half.x && off.y <= half.y && off.z <= half.z);
        }
    }
    int32_t one[1] = {77};
    const double bad[] = {NAN, INFINITY, -1};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(!CALL(shard.script, "A3D_GetObjectsInRange", made[1].at, bad[i], host_cells(one, 1), 1,
                    ALL_KINDS, ANY_SCRIPT, ANY, ANY));
    CHECK(!CALL(shard.script, "A3D_GetObjects", host_cells(one, 1), 0, ALL_KINDS, ANY_SCRIPT, NO_ID));
    CHECK(!CALL(shard.script, "A3D_GetObjects", host_cells(one, 1), 1, ALL_KINDS, ANY_SCRIPT, INT32_MAX));
    CHECK(one[0] == 77 && CALL(shard.script, "A3D_GetKind", 0) == 0);
    host_destroy(shard.host);
}

TEST(a_body_in_flight_is_listed_where_it_is_now) {
    struct shard shard = shard_alone();
    int ball = add_drifter(shard, v3(0, 0, 50), v3(100, 0, 0));
    CHECK(HOST_WAIT(position_of(shard, ball).x > 20, PATIENCE));
    host_run(0.1);
    int32_t ids[2];
    CHECK_INT(CALL(shard.script, "A3D_GetObjectsInArea", v3(20, -1, 49), v3(9000, 1, 51), host_cells(ids, 2),
                   2, MOVING, ANY_SCRIPT, ANY, ANY),
              1);
    host_destroy(shard.host);
}

TEST(a_script_reads_back_each_model_shape_and_property) {
    struct shard shard = shard_on_map();
    struct host_script *script = shard.script;
    int can = CALL(script, "A3D_CreateCylinder", 1234, 0.5, 3.0, v3(0, 0, 9), upright, 1.0, ANY, ANY);
    int house = CALL(script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(9, 0, 1), upright, ANY, ANY);
    int zone = add_zone(shard, v3(0, 0, 0), 2), walker = add_of_kind(script, CHARACTER, v3(5, 5, 1), ANY),
        axis = 9;
    vec3 size = {9, 9, 9}, offset = size;
    CHECK_INT(CALL(script, "A3D_GetShape", can, &size, &offset, &axis), SHAPE_CYLINDER);
    CHECK(v3_equal(size, v3(1, 1, 3)) && v3_equal(offset, upright) && axis == 2);
    CHECK_INT(CALL(script, "A3D_GetShape", house, &size, &offset, &axis), SHAPE_MESH);
    CHECK_VEC(size, v3_splat(2), 0.01);
    CHECK_INT(CALL(script, "A3D_GetShape", 99, &size, &offset, &axis), -1);
    CHECK(CALL(script, "A3D_GetModel", can) == 1234 &&
          CALL(script, "A3D_GetModel", house) == MAP_CRATE_MODEL && CALL(script, "A3D_GetModel", zone) == -1);

    static const char *const numbers[] = {"Gravity",  "Friction", "RollingFriction", "RollingResistance",
                                          "AirDrag",  "Lift",     "Bounce",          "CollisionSpeed",
                                          "SyncError"};
    char name[COUNT_OF(numbers)][2][40];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        snprintf(name[i][0], sizeof name[i][0], "A3D_Set%s", numbers[i]);
        snprintf(name[i][1], sizeof name[i][1], "A3D_Get%s", numbers[i]);
        CHECK(CALL(script, name[i][0], can, (double)(i + 1) / 16));
    }
    CHECK(CALL(script, "A3D_SetDamping", can, 0.25, 0.75) && CALL(script, "A3D_SetBuoyancy", can, 2.0, 3.0) &&
          CALL(script, "A3D_SetAcceleration", can, v3(1, 2, 3)) && !CALL(script, "A3D_IsPlanar", can) &&
          CALL(script, "A3D_SetPlanar", can, true) && CALL(script, "A3D_SetZoneMedium", zone, MEDIUM_LAVA) &&
          CALL(script, "A3D_SetCharacterInput", walker, 0.5, -0.25, false, true) &&
          CALL(script, "A3D_SetCharacterRules", walker, RULES_VANILLA) &&
          CALL(script, "A3D_IgnoreObject", can, house, 0.0));
    const int32_t key = 1 << 30;
    CHECK(CALL(script, "A3D_SetExtra", can, key + 9, 1) && CALL(script, "A3D_SetExtra", can, 3, 1) &&
          CALL(script, "A3D_SetExtra", can, key + 2, 0));
    simulate(shard, 0.05);

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        CHECK_THAT(CALL_FLOAT(script, name[i][1], can) == (double)(i + 1) / 16, "%s", name[i][1]);
        CHECK_INT(CALL(script, name[i][1], 99), 0);
    }
    double a = 9, b = 9;
    int jump = 9, sneak = 0, type = 9, id = 9;
    int32_t keys[4];
    CHECK(CALL(script, "A3D_GetDamping", can, &a, &b) && a == 0.25 && b == 0.75);
    CHECK(CALL(script, "A3D_GetBuoyancy", can, &a, &b) && a == 2 && b == 3);
    CHECK(CALL(script, "A3D_GetAcceleration", can, &size) && v3_equal(size, v3(1, 2, 3)));
    CHECK(CALL(script, "A3D_GetCharacterInput", walker, &a, &b, &jump, &sneak) && a == 0.5 && b == -0.25 &&
          !jump && sneak);
    CHECK(CALL(script, "A3D_IsPlanar", can) && CALL(script, "A3D_GetZoneMedium", zone) == MEDIUM_LAVA &&
          CALL(script, "A3D_GetCharacterRules", walker) == RULES_VANILLA);
    CHECK(CALL(script, "A3D_GetIgnored", can, &type, &id) && type == HIT_STATIC && id == house);
    CHECK(!CALL(script, "A3D_GetIgnored", house, &type, &id) &&
          !CALL(script, "A3D_GetDamping", house, &a, &b));
    CHECK(CALL(script, "A3D_GetExtraKeys", can, host_cells(keys, 4), 4) == 2 && keys[0] == key + 2 &&
          keys[1] == key + 9);
    CHECK(CALL_FLOAT(script, "A3D_GetBounce", house) == 1 &&
          CALL_FLOAT(script, "A3D_GetFriction", house) == 0.5);
    struct host_entity *actor = host_add_actor(shard.host, v3(5, 5, 1));
    CHECK(CALL(script, "A3D_AttachActor", walker, actor->id));
    CHECK(CALL(script, "A3D_GetAttachedActor", walker) == actor->id &&
          CALL(script, "A3D_GetAttachedNPC", walker) == 65535);
    host_destroy(shard.host);
}

TEST(a_turn_survives_a_killed_daemon_and_shows_on_another_shard) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save_small_map()});
    struct shard owner = shard_join(daemon, "owner"), other = shard_join(daemon, "other");
    int door = CALL(owner.script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(1, 0, 5), upright, ANY, ANY);
    CHECK(CALL(owner.script, "A3D_SetExtra", door, 0, 1));
    CHECK(HOST_WAIT(find_tagged(other, 1, 4) != NO_ID, PATIENCE));
    CHECK(CALL(other.script, "A3D_SetShowMode", find_tagged(other, 1, 4), 0));
    int object = CALL(other.script, "A3D_GetObjectID", find_tagged(other, 1, 4));

    const vec3 hinge = {-1, 0, 0}, open = {-1000, -1000, 90};
    const double bad[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(!CALL(owner.script, "A3D_TurnObject", door, open, bad[i], hinge) && !is_moving(owner, door));
    CHECK(!CALL(owner.script, "A3D_SpinObject", door, upright, hinge));
    CHECK(!CALL(owner.script, "A3D_TurnObject", add_ball(owner, v3(9, 9, 1)), open, 1.0, hinge));
    CHECK_INT(CALL(owner.script, "A3D_TurnObject", door, open, 120.0, hinge), 750);
    vec3 target = {9, 9, 9}, angles = target;
    CHECK(CALL(owner.script, "A3D_GetMoveTarget", door, &target, &angles));
    CHECK_VEC(target, v3(0, 1, 5), 1e-6);
    CHECK_VEC(angles, v3(0, 0, 90), 1e-4);

    CHECK(HOST_WAIT(position_of(owner, door).y > 0.2, PATIENCE));
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(owner) && !is_connected(other), PATIENCE));
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(count_events(owner, "A3D_OnMoved") == 1 && is_connected(other), PATIENCE));
    CHECK_VEC(position_of(owner, door), v3(0, 1, 5), 1e-4);
    CHECK(HOST_WAIT(host_object(other.host, object) &&
                        v3_distance(host_object(other.host, object)->position, v3(0, 1, 5)) < 0.002,
                    PATIENCE));
    CHECK_INT(host_count_objects(owner.host), 0);

    CHECK(CALL(owner.script, "A3D_SpinObject", door, v3(0, 0, 1e9), upright));
    CHECK(!CALL(owner.script, "A3D_GetMoveTarget", door, &target, &angles));
    simulate(owner, 0.1);
    CHECK(CALL(owner.script, "A3D_StopObject", door) && !is_moving(owner, door));
    CHECK_VEC(position_of(owner, door), v3(0, 1, 5), 1e-4);
    host_destroy(owner.host);
    host_destroy(other.host);
    host_daemon_destroy(daemon);
}

TEST(a_creator_that_fails_says_why_once_for_each_model_and_cause) {
    struct shard shard = shard_on_map();
    struct host_script *script = shard.script;
    for (int i = 1; i <= 3; i++) {
        CALL(script, "A3D_CreateStaticObject", 4001, v3(i, 0, 0), upright, ANY, ANY);
        CALL(script, "A3D_CreateStaticObject", 4002, v3(i, 0, 0), upright, ANY, ANY);
        CALL(script, "A3D_CreateStaticObject", -2000, v3(i, 0, 0), upright, ANY, ANY);
        CALL(script, "A3D_CreateObject", 4001, v3(i, 0, 0), upright, 0.0, ANY, ANY);
        CALL(script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(pow(-1000, i + 1), 0, 0), upright, ANY,
             ANY);
        CALL(script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(i, 0, 0), v3(NAN, 0, 0), ANY, ANY);
        CALL(script, "A3D_CreateSphere", NO_MODEL, -1.0 * i, v3(0, 0, 0), 1.0, ANY, ANY);
        CALL(script, "A3D_CreateSphere", 1598, 1.0, v3(0, 0, 0), NAN, ANY, ANY);
    }
    static const char *const lines[] = {
        "A3D_CreateStaticObject failed for model 4001: the map has no collision for it\n",
        "A3D_CreateStaticObject failed for model 4002: the map has no collision for it\n",
        "A3D_CreateStaticObject failed for model -2000: no custom model with collision has that id",
        ("A3D_CreateObject failed for model 4001: the map has no collision for it, and models.json gives it "
         "no shape"),
        "A3D_CreateStaticObject failed for model 1001: position is 1e+06, outside -100000 to 100000",
        "A3D_CreateStaticObject failed for model 1001: rotation is not finite",
        "A3D_CreateSphere failed: size is -2, outside 0.001 to 20000",
        "A3D_CreateSphere failed for model 1598: mass is not finite"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        CHECK_THAT(strstr(host_log(shard.host), lines[i]), "no \"%s\" in\n%s", lines[i],
                   host_log(shard.host));
    CHECK_INT(host_count_log_lines(shard.host, " failed"), COUNT_OF(lines));

    for (int model = 0; model < 3000; model++)
        CALL(script, "A3D_CreateSphere", model, 0.0, v3(0, 0, 0), 1.0, ANY, ANY);
    CHECK_INT(host_count_log_lines(shard.host, " failed"), 2048 + 1);
    CHECK_INT(host_count_log_lines(shard.host, "no more will be"), 1);
    host_destroy(shard.host);
}

TEST(a_cause_that_all_models_share_is_told_once) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){0});
    struct shard shard = shard_join(daemon, "bare");
    for (int model = 4000; model < 4010; model++)
        CALL(shard.script, "A3D_CreateStaticObject", model, v3(0, 0, 0), upright, ANY, ANY);
    host_daemon_kill(daemon);
    for (int model = 4010; model < 4020; model++)
        CALL(shard.script, "A3D_CreateStaticObject", model, v3(0, 0, 0), upright, ANY, ANY);
    CHECK_INT(host_count_log_lines(shard.host, "A3D_CreateStaticObject failed"), 2);
    CHECK_INT(host_count_log_lines(shard.host, "failed: no map is loaded"), 1);
    CHECK_INT(host_count_log_lines(shard.host, "failed: the daemon did not answer"), 1);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(settings_may_stand_in_either_section_and_a3d_wins) {
    struct host *host = shard_prepare((struct host_options){0});
    host_set_string(host, "a3d.name", "new");
    host_set_string(host, "3dandreas.name", "old");
    host_set_float(host, "3dandreas.sync_error", 0.5);
    host_set_float(host, "a3d.collision_speed", 4);
    host_set_int(host, "a3d.objects", 3);
    struct shard shard = shard_start(host);
    char name[16];
    int ball = add_ball(shard, v3(0, 0, 0));
    CHECK(CALL(shard.script, "A3D_GetShardName", host_text(name, sizeof name), 16) &&
          strcmp(name, "new") == 0);
    CHECK(CALL_FLOAT(shard.script, "A3D_GetSyncError", ball) == 0.5 &&
          CALL_FLOAT(shard.script, "A3D_GetCollisionSpeed", ball) == 4);
    CHECK_INT(host_count_log_lines(host, "3dandreas.name is ignored, since a3d.name is given too"), 1);
    CHECK_INT(host_count_log_lines(host, "config.json: a3d.objects is ignored"), 1);
    host_destroy(host);
}
