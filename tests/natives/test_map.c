// Buildings, water, places and models.
#include "client-component/local/records.h"
#include "tests/natives/visit.h"
#include "tests/support/scratch.h"

#include <glob.h>
#include <unistd.h>

enum { ROOF = 8 };

static int change_house(struct host_script *script, const char *native, int world) {
    return CALL(script, native, TOWN_HOUSE, v3(20, 0, 1), 1.5, world, ANY);
}

static int remove_house(struct host_script *script, int world) {
    return change_house(script, "A3D_RemoveBuilding", world);
}

static int restore_house(struct host_script *script, int world) {
    return change_house(script, "A3D_RestoreBuilding", world);
}

// A ray, which may stay in the process, and a sweep, which never does, must say the same.
static bool house_stands(struct host_script *script, int world) {
    bool by_ray = top_at(script, 20, 0, world) > 1;
    CHECK_INT(probe_down((struct shard){.script = script}, 20, 0, world).z > 1, by_ray);
    return by_ray;
}

TEST_BOTH_WAYS(a_building_is_hit_removed_and_hit_again) {
    CHECK_NEAR(top_at(script, 20, 0, 0), ROOF, 1e-5);
    CHECK_INT(CALL(script, "A3D_RemoveBuilding", TOWN_ROCK, v3(20, 0, 0), 5.0, ANY, ANY), 0);
    CHECK_INT(CALL(script, "A3D_RemoveBuilding", TOWN_HOUSE, v3(20, 0, 2), 1.5, ANY, ANY), 0);
    CHECK_INT(CALL(script, "A3D_RemoveBuilding", TOWN_HOUSE, v3(20, 0, 0), 1.0, ANY, 3), 0);
    CHECK_INT(CALL(script, "A3D_RemoveBuilding", ANY, v3(20, 0, 0), NAN, ANY, ANY), 0);
    CHECK_INT(remove_house(script, ANY), 1);
    CHECK(!house_stands(script, 0));
    CHECK_NEAR(top_at(script, -20, 0, 0), ROOF, 1e-5);
    CHECK_INT(remove_house(script, ANY), 0);
    CHECK_INT(remove_house(script, 4), 0);
    CHECK_INT(restore_house(script, 4), 0);
    CHECK(!house_stands(script, 4));
    CHECK_INT(restore_house(script, ANY), 1);
    CHECK_NEAR(top_at(script, 20, 0, 0), ROOF, 1e-5);

    CHECK_INT(remove_house(script, 4), 1);
    CHECK(!house_stands(script, 4) && house_stands(script, 5) && house_stands(script, ANY));
    CHECK_INT(restore_house(script, 4), 1);
    CHECK(house_stands(script, 4));
    CHECK_INT(CALL(script, "A3D_RemoveBuilding", ANY, v3(0, 0, 0), 21.0), 4);
}

TEST_BOTH_WAYS(a_removal_holds_until_all_its_scripts_have_unloaded) {
    struct host_script *first = host_load_filterscript(visit.host),
                       *second = host_load_filterscript(visit.host);
    CHECK_INT(remove_house(first, ANY), 1);
    CHECK_INT(remove_house(second, ANY), 0);
    host_unload_script(first);
    CHECK(!house_stands(script, 0));
    host_unload_script(second);
    CHECK(house_stands(script, 0));
}

TEST_BOTH_WAYS(removals_outlive_the_daemon_and_can_be_made_while_it_is_away) {
    struct host_script *leaving = host_load_filterscript(visit.host);
    CHECK_INT(remove_house(script, 1), 1);
    CHECK_INT(remove_house(script, 2), 1);
    CHECK_INT(remove_house(leaving, 3), 1);
    simulate((struct shard){visit.host, script}, 0.05);
    remove_house(script, 4); // This one never leaves the server.
    visit_lose_daemon(visit);
    restore_house(script, 2);
    bool has_map = ray_stats(script).local > 0;
    CHECK_INT(remove_house(script, 5), has_map);
    CHECK_INT(CALL(script, "A3D_DidQueryFail"), !has_map);
    host_unload_script(leaving);
    for (int restart = 0; restart < 2; restart++) {
        if (restart)
            visit_lose_daemon(visit);
        visit_regain_daemon(visit);
        for (int world = 0; world <= 5; world++)
            CHECK_INT(house_stands(script, world), world == 0 || world == 2 || world == 3);
        CHECK_NEAR(top_at(script, -20, 0, 1), ROOF, 1e-5);
    }
}

TEST(only_so_many_changes_wait_for_the_daemon) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    visit_lose_daemon(visit);
    for (int i = 1; i < RECORD_COMMANDS_LIMIT; i++)
        CALL(visit.script, "A3D_RemoveBuilding", TOWN_HOUSE, v3(900, 0, 0), 1.0);
    remove_house(visit.script, 1);
    CHECK_INT(host_count_log_lines(visit.host, "a change to buildings is refused"), 0);
    remove_house(visit.script, 2);
    remove_house(visit.script, 3);
    CHECK_INT(host_count_log_lines(visit.host, "a change to buildings is refused"), 1);
    visit_regain_daemon(visit);
    CHECK(!house_stands(visit.script, 1) && house_stands(visit.script, 2));
    CHECK_INT(remove_house(visit.script, 2), 1);
    visit_close(visit);
}

TEST(a_removal_that_the_daemon_refuses_is_undone_in_the_server) {
    enum { CLAIMS_LIMIT = 4096 };
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    for (int world = 0; world <= CLAIMS_LIMIT; world++)
        remove_house(visit.script, world);
    CHECK(HOST_WAIT(host_count_log_lines(visit.host, "limit of 4096 removals"), PATIENCE));
    CHECK(!house_stands(visit.script, CLAIMS_LIMIT - 1) && house_stands(visit.script, CLAIMS_LIMIT));
    visit_close(visit);
}

TEST(shards_share_their_removals) {
    struct visit first = visit_open(town_map(), MAP_AT_HAND, "town");
    CHECK_INT(remove_house(first.script, ANY), 1);
    CHECK(!house_stands(first.script, 0));
    struct visit late = visit_join(first, "town"), apart = visit_join(first, "other");
    vec3 west = v3(10, 0, 4), east = v3(30, 0, 4);
    CHECK(CALL(late.script, "A3D_IsLineOfSight", west, east));
    CHECK_INT(ray_stats(late.script).local, 1);
    CHECK(house_stands(apart.script, 0));

    // The owner misses the news in a cut, and must not bring its removal back after the next restart.
    host_pause(first.host, true);
    host_cut_connections(first.host);
    CHECK_INT(restore_house(late.script, ANY), 1);
    CHECK(house_stands(late.script, 0));
    host_pause(first.host, false);
    CHECK(HOST_WAIT(host_count_events(first.host, "A3D_OnConnectionRestored") == 1, PATIENCE));
    CHECK(HOST_WAIT(!CALL(first.script, "A3D_IsLineOfSight", west, east) &&
                        !CALL(first.script, "A3D_DidQueryFail"),
                    PATIENCE));
    CHECK(house_stands(first.script, 0));
    CHECK_INT(remove_house(late.script, 7), 1);
    CHECK(HOST_WAIT(CALL(first.script, "A3D_IsLineOfSight", west, east, 7), PATIENCE));

    visit_lose_daemon(first);
    visit_regain_daemon(first);
    CHECK(HOST_WAIT(CALL(first.script, "A3D_IsLineOfSight", west, east, 7), PATIENCE));
    CHECK(house_stands(first.script, 0));
    host_destroy(late.host);
    CHECK(HOST_WAIT(!CALL(first.script, "A3D_IsLineOfSight", west, east, 7), PATIENCE));
    host_destroy(apart.host);
    visit_close(first);
}

TEST_BOTH_WAYS(land_under_a_pool_and_a_car_park_under_the_sea_are_dry) {
    double value = UNTOUCHED;
    CHECK(!CALL(script, "A3D_IsPointInWater", v3(-35, -35, 96), &value, ANY));
    CHECK(!CALL(script, "A3D_IsPointInWater", v3(300, 0, -7), &value, ANY));
    CHECK(!CALL(script, "A3D_IsPointInWater", v3(150, 0, -1.9), &value));
    CHECK(!CALL(script, "A3D_GetWaterLevel", 0.0, 0.0, &value));
    CHECK_NEAR(value, UNTOUCHED, 0);
    CHECK(CALL(script, "A3D_IsPointInWater", v3(-35, -35, 1081), &value, ANY));
    CHECK_NEAR(value, 1, 1e-4);
    CHECK(CALL(script, "A3D_GetWaterLevel", 150.0, 0.0, &value));
    CHECK_NEAR(value, -2, 0);
    CHECK(CALL(script, "A3D_GetWaterLevel", 9000.0, 0.0, &value));
    CHECK_NEAR(value, 0, 0);

    CHECK_INT(CALL(script, "A3D_RemoveBuilding", TOWN_SLAB, v3(300, 0, -1), 1.0, 6, ANY), 1);
    CHECK(CALL(script, "A3D_IsPointInWater", v3(300, 0, -7), &value, 6));
    CHECK_NEAR(value, 7, 1e-5);
}

TEST_BOTH_WAYS(a_point_inside_the_map) {
    double depth = UNTOUCHED;
    CHECK(!CALL(script, "A3D_IsPointInsideMap", v3(0, 0, 3), &depth, ANY, ANY));
    CHECK(!CALL(script, "A3D_IsPointInsideMap", v3(0, 30, 1001), &depth, ANY, 4));
    CHECK_NEAR(depth, UNTOUCHED, 0);
    CHECK(CALL(script, "A3D_IsPointInsideMap", v3(0, 30, 1001.5), &depth, ANY, 5));
    CHECK_NEAR(depth, 0.5, 1e-4);
    CHECK(CALL(script, "A3D_IsPointInsideMap", v3(0, -30, 3), &depth, ANY, ANY));
    CHECK_NEAR(depth, 0, 0);
}

TEST(random_points_are_dry_level_and_free) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    CALL(script, "A3D_CreateStaticCylinder", 2.0, 40.0, v3(0, 0, 0), v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateStaticBox", v3(30, 30, 1), v3(0, 0, 100), v3(50, 0, 0), ANY, ANY);
    CALL(script, "A3D_CreateStaticBox", v3(30, 30, 1), v3(0, 0, 200), v3(40, 0, 0), ANY, ANY);
    vec3 spot = {0};
    int outer = 0;
    for (int i = 0; i < 300; i++) {
        CHECK(CALL(script, "A3D_FindRandomPoint", v3(0, 0, 1), 8.0, &spot, 5.0, 1.0, ANY, ANY));
        CHECK(fabs(spot.z) < 1e-5 && v3_length(spot) > 2.999 && v3_length(spot) < 8.001);
        outer += v3_length2(spot) > (3 * 3 + 8 * 8) / 2.0;
    }
    CHECK_NEAR(outer, 150, 55); // Half of the area, give or take six deviations.
    CHECK(CALL(script, "A3D_FindRandomPoint", v3(0, 0, 200), 2.0, &spot, 5.0, 0.5, ANY, ANY));
    CHECK(!CALL(script, "A3D_FindRandomPoint", v3(0, 0, 100), 2.0, &spot, 5.0, 0.0, ANY, ANY));
    CHECK(!CALL(script, "A3D_FindRandomPoint", v3(150, 0, -8), 9.0, &spot, 3.0, 0.5, ANY, ANY));
    CHECK(!CALL(script, "A3D_FindRandomPoint", v3(150, 0, 0), 9.0, &spot, 30.0, 0.5, ANY, ANY));
    CHECK(!CALL(script, "A3D_FindRandomPoint", v3(0, 0, 1), 8.0, &spot, 0.0, 0.5, ANY, ANY));
    CHECK(!CALL(script, "A3D_FindRandomPoint", v3(0, 0, 1), 8.0, &spot, 5.0, -1.0, ANY, ANY));
    visit_close(visit);
}

TEST(what_is_known_of_a_model_outlasts_the_daemon) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct host_script *script = visit.script;
    vec3 low = {0}, high = {0};
    double number = 0;
    for (int away = 0; away <= 1; away++) {
        CHECK(CALL(script, "A3D_IsMapLoaded"));
        CHECK(CALL(script, "A3D_GetModelBoundingBox", TOWN_GHOST, &low, &high));
        CHECK_VEC(low, v3(-1, -2, 0), 0);
        CHECK_VEC(high, v3(1, 2, 6), 0);
        CHECK(CALL(script, "A3D_GetModelBoundingBox", TOWN_GHOST, &low, &high, v3(90, 0, 0)));
        CHECK_VEC(low, v3(-1, -6, -2), 1e-6);
        CHECK_VEC(high, v3(1, 0, 2), 1e-6);
        CHECK(!CALL(script, "A3D_GetModelBoundingBox", TOWN_GHOST, &low, &high, v3(INFINITY, 0, 0)));
        CHECK(CALL(script, "A3D_GetModelBoundingSphere", TOWN_GHOST, &low, &number));
        CHECK(v3_equal(low, v3(0, 0, 3)) && number == 4);
        CHECK(!CALL(script, "A3D_GetModelBoundingSphere", 77, &low, &number));
        CHECK(!CALL(script, "A3D_GetModelPhysics", TOWN_GHOST, &low, &number));
        CHECK(CALL(script, "A3D_GetModelPhysics", TOWN_CRATE, &low, &number));
        CHECK_VEC(low, v3(50, 0.25, 2.5), 0);
        CHECK_NEAR(number, 0.50252, 1e-4);
        int crate = CALL(script, "A3D_CreateObject", TOWN_CRATE, v3(0, 0, 9), v3_splat(0), 0.0, ANY, ANY);
        CHECK_NEAR(CALL_FLOAT(script, "A3D_GetMass", crate), 300, 0);
        if (!away)
            visit_lose_daemon(visit);
    }
    CHECK(!CALL(script, "A3D_GetModelBoundingSphere", TOWN_ROCK, &low, &number));
    CHECK(CALL(script, "A3D_DidQueryFail"));
    visit_close(visit);
}

static void put_model_file(struct visit visit, const char *name, const void *data, size_t size) {
    char path[256];
    snprintf(path, sizeof path, "%s/models/%s", strrchr(host_folder(visit.host), '/') + 1, name);
    scratch_write(path, data, size);
}

static void put_box_dff(struct visit visit, const char *name, double height) {
    uint8_t file[TOWN_FILE_SIZE];
    put_model_file(visit, name, file,
                   town_box_dff(file, aabb_make(v3(-1, -1, 0), v3(1, 1, height)), TOWN_METAL));
}

static int add_static(struct host_script *script, int model, vec3 position) {
    return CALL(script, "A3D_CreateStaticObject", model, position, v3_splat(0), ANY, ANY);
}

TEST_BOTH_WAYS(a_custom_model_uses_the_collision_in_its_dff) {
    CHECK_INT(add_static(script, -1000, v3(0, 0, 0)), NO_ID);
    put_box_dff(visit, "tower.dff", 12);
    host_add_custom_model(visit.host, -1000, "tower.dff");
    CHECK(add_static(script, -1000, v3(0, 0, 0)) != NO_ID);
    int tower = CALL(script, "A3D_CreateObject", -1000, v3(5, 5, 100), v3_splat(0), 0.0, 9, ANY);
    CHECK_NEAR(CALL_FLOAT(script, "A3D_GetMass", tower), 48 * 100, 0);
    const struct host_object *shown = host_object(visit.host, CALL(script, "A3D_GetObjectID", tower));
    CHECK(shown && shown->model == -1000);
    CHECK(HOST_WAIT(shown->position.z < 99, 60));
    for (int restart = 0; restart <= 1; restart++) {
        CHECK_NEAR(top_at(script, 0, 0, 0), 12, 1e-5);
        CHECK_NEAR(probe_down((struct shard){.script = script}, 0, 0, 0).z, 12, 1e-4);
        visit_lose_daemon(visit);
        visit_regain_daemon(visit);
    }
}

TEST(bodies_of_another_servers_model_outlive_it_and_the_daemon) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, "town");
    struct visit lender = visit_join(visit, "town");
    put_box_dff(lender, "tower.dff", 12);
    host_add_custom_model(lender.host, -1000, "tower.dff");
    CHECK(add_static(lender.script, -1000, v3(5, 5, 0)) != NO_ID);
    int tower = add_static(visit.script, -1000, v3(0, 0, 0));
    CHECK_NEAR(top_at(visit.script, 0, 0, 0), 12, 1e-5);
    host_destroy(lender.host);
    visit_lose_daemon(visit);
    visit_regain_daemon(visit);
    CHECK_NEAR(top_at(visit.script, 0, 0, 0), 12, 1e-5);
    CHECK(CALL(visit.script, "A3D_IsValidObject", tower));
    visit_close(visit);
}

TEST(a_custom_model_with_no_collision_says_so_once) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    put_model_file(visit, "bare.dff", (uint32_t[]){0x10, 12, 0x1803ffff, 3, 0, 0x1803ffff}, 24);
    host_add_custom_model(visit.host, -1001, "bare.dff");
    host_add_custom_model(visit.host, -1002, "absent.dff");
    for (int i = 0; i < 6; i++)
        CHECK_INT(add_static(visit.script, -1001 - i % 2, v3(0, 0, 0)), NO_ID);
    CHECK_INT(host_count_log_lines(visit.host, "custom model -1001 has no collision: models/bare.dff"), 1);
    CHECK_INT(host_count_log_lines(visit.host,
                                   "custom model -1002 has no collision: models/absent.dff: No such file"),
              1);
    visit_close(visit);
}

TEST_BOTH_WAYS(a_script_can_load_collision_and_replace_it) {
    put_box_dff(visit, "own/low.dff", 2);
    put_box_dff(visit, "../outside.dff", 2);
    put_model_file(visit, "junk.dff", "not a model", 11);
    uint8_t record[TOWN_FILE_SIZE];
    put_model_file(visit, "high.col", record, town_box_col(record, aabb_make(v3(-1, -1, 0), v3(1, 1, 6)), 0));
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "absent.dff"), -1);
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "own/../../outside.dff"), -1);
    CHECK_INT(CALL(script, "A3D_LoadModel", 2000, "own/low.dff"), -1);
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "junk.dff"), 0);
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "OWN/low.dff2"), -1);
    CHECK_INT(CALL(script, "A3D_LoadModel", -2001, "OWN\\Low.DFF"), 1);
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "own\\low.dff"), 1);
    add_static(script, -2000, v3(0, 0, 0));
    CHECK_INT(CALL(script, "A3D_LoadModel", -2000, "high.col"), 1);
    add_static(script, -2000, v3(5, 0, 0));
    for (int x = 0; x <= 5; x += 5) {
        CHECK_NEAR(top_at(script, x, 0, 0), x ? 6 : 2, 1e-5);
        CHECK_NEAR(probe_down((struct shard){.script = script}, x, 0, 0).z, x ? 6 : 2, 1e-4);
    }
}

TEST(a_real_dff_and_the_col_beside_it_give_the_same_hits) {
    glob_t files;
    CHECK(glob(check_shared_data("wild-west/castles/a/*.dff"), 0, NULL, &files) == 0);
    struct visit visit = visit_open(town_map(), MAP_ELSEWHERE, NULL);
    char folder[512], name[256];
    snprintf(folder, sizeof folder, "%s/models", host_folder(visit.host));
    rmdir(folder);
    CHECK(symlink(check_shared_data("wild-west/castles/a"), folder) == 0);
    int hits = 0;
    for (int i = 0; i < (int)files.gl_pathc; i++) {
        snprintf(name, sizeof name, "%s", strrchr(files.gl_pathv[i], '/') + 1);
        check_context("%s", name);
        host_add_custom_model(visit.host, -1000 - i, name);
        memcpy(name + strlen(name) - 3, "col", 4);
        if (CALL(visit.script, "A3D_LoadModel", -5000 - i, name) != 1)
            continue;
        vec3 centre = {0}, origin = v3(0, 0, 500);
        double radius = 0;
        CHECK(CALL(visit.script, "A3D_GetModelBoundingSphere", -1000 - i, &centre, &radius));
        CALL(visit.script, "A3D_CreateStaticObject", -1000 - i, origin, v3_splat(0), 2 * i, ANY);
        CALL(visit.script, "A3D_CreateStaticObject", -5000 - i, origin, v3_splat(0), 2 * i + 1, ANY);
        for (int turn = 0; turn < 8; turn++) {
            vec3 middle = v3_add(origin, centre),
                 away = v3_scale(v3(cos(turn), sin(turn), turn % 3 - 1), radius);
            struct answer dff =
                ray_in(visit.script, v3_add(middle, away), v3_sub(middle, away), 2 * i, COLLIDE_STATIC, ANY);
            struct answer col = ray_in(visit.script, v3_add(middle, away), v3_sub(middle, away), 2 * i + 1,
                                       COLLIDE_STATIC, ANY);
            CHECK(dff.hit == col.hit && v3_equal(dff.point, col.point) && dff.material == col.material);
            hits += dff.hit;
        }
    }
    CHECK(hits > 20);
    CHECK(unlink(folder) == 0);
    globfree(&files);
    visit_close(visit);
}
