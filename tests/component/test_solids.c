// The natives behind a3d_solid.inc. The include itself is tested on a real server.
#include "common/random.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"

enum { GLOBAL, DYNAMIC, STATICS = 2, ANY_SCRIPT = -2 };

static const vec3 upright = {0, 0, 0}, keep = {-1000, -1000, -1000};

static struct shard shard_on_map(void) {
    return shard_start(shard_prepare((struct host_options){.database = save_small_map()}));
}

static bool add(struct host_script *script, int id, bool dynamic, vec3 position) {
    int32_t all[] = {ANY};
    return CALL(script, "A3D_SolidAdd", id, dynamic, MAP_CRATE_MODEL, position, upright, true,
                host_cells(all, 1), host_cells(all, 1), 1, 1);
}

static int static_of(struct shard shard, int id, bool dynamic) {
    return CALL(shard.script, "A3D_GetObjectStatic", id, dynamic, 0);
}

static int count_statics(struct shard shard) {
    return CALL(shard.script, "A3D_CountObjects", STATICS, ANY_SCRIPT);
}

static vec3 angles_of(struct shard shard, int id) {
    vec3 angles = {9, 9, 9};
    CHECK(CALL(shard.script, "A3D_GetRotation", id, &angles));
    return angles;
}

// What a script knows of one object. Bit n stands for world or interior n, and no bit for all.
struct known {
    bool exists, wanted, attached;
    unsigned worlds, interiors;
    vec3 position;
};

static int list_bits(unsigned bits, int32_t *list) {
    int count = 0;
    // Backwards and twice, as no list need be tidy.
    for (int n = 7; n >= 0; n--)
        if (bits >> n % 4 & 1)
            list[count++] = n % 4;
    return count;
}

static int check_statics(struct shard shard, int id, const struct known *known) {
    int index = 0;
    for (int world = -1; known->exists && known->wanted && !known->attached && world < 4; world++) {
        for (int interior = -1; interior < 4; interior++) {
            if (!(world < 0 ? !known->worlds : known->worlds >> world & 1) ||
                !(interior < 0 ? !known->interiors : known->interiors >> interior & 1))
                continue;
            int body = CALL(shard.script, "A3D_GetObjectStatic", id, DYNAMIC, index++), object = 0,
                dynamic = 0;
            CHECK_VEC(position_of(shard, body), known->position, 0);
            CHECK_INT(CALL(shard.script, "A3D_GetWorld", body), world);
            CHECK_INT(CALL(shard.script, "A3D_GetInterior", body), interior);
            CHECK(CALL(shard.script, "A3D_GetStaticObject", body, &object, &dynamic) && object == id &&
                  dynamic);
        }
    }
    CHECK_INT(CALL(shard.script, "A3D_GetObjectStatic", id, DYNAMIC, index), NO_ID);
    return index;
}

TEST(the_statics_are_those_that_the_calls_so_far_ask_for) {
    enum { OBJECTS = 6 };
    struct shard shard = shard_on_map();
    struct known all[OBJECTS] = {0};
    struct random random = {18};
    for (int round = 0; round < 1500; round++) {
        check_context("round %d", round);
        int id = (int)random_below(&random, OBJECTS);
        struct known *known = &all[id], next = {true,
                                                random_below(&random, 4),
                                                !random_below(&random, 3),
                                                random_below(&random, 16),
                                                random_below(&random, 4),
                                                v3(random_below(&random, 90), 0, 5)};
        int32_t worlds[8], interiors[8];
        int world_count = list_bits(next.worlds, worlds),
            interior_count = list_bits(next.interiors, interiors);
        bool done;
        switch (random_below(&random, 6)) {
        case 0:
            done = CALL(shard.script, "A3D_SolidAdd", id, DYNAMIC, MAP_CRATE_MODEL, next.position, upright,
                        next.wanted, host_cells(worlds, 8), host_cells(interiors, 8), world_count,
                        interior_count);
            *known = next;
            known->attached = false;
            break;
        case 1:
            done = CALL(shard.script, "A3D_SolidChange", id, DYNAMIC, MAP_GROUND_MODEL + round % 2,
                        host_cells(worlds, 8), host_cells(interiors, 8), world_count, interior_count);
            known->worlds = next.worlds;
            known->interiors = next.interiors;
            break;
        case 2:
            done = CALL(shard.script, "A3D_SolidEnable", id, DYNAMIC, known->wanted = next.wanted);
            break;
        case 3:
            done = CALL(shard.script, "A3D_SolidAttach", id, DYNAMIC, known->attached = next.attached);
            break;
        case 4:
            done = CALL(shard.script, "A3D_SolidPlace", id, DYNAMIC, known->position = next.position);
            break;
        default:
            CHECK_INT(CALL(shard.script, "A3D_SolidRemove", id, DYNAMIC), known->exists);
            done = known->exists = false;
        }
        CHECK_INT(done, known->exists);
        int total = 0;
        for (id = 0; id < OBJECTS; id++)
            total += check_statics(shard, id, &all[id]);
        CHECK_INT(count_statics(shard), total);
        if (round % 50 == 0)
            host_tick_all();
    }
    host_destroy(shard.host);
}

TEST(a_move_takes_the_time_of_its_object_even_on_the_spot) {
    struct shard shard = shard_on_map();
    CHECK(add(shard.script, 1, DYNAMIC, v3(0, 0, 1)) && add(shard.script, 2, DYNAMIC, v3(50, 0, 1)));
    int door = static_of(shard, 1, DYNAMIC), gate = static_of(shard, 2, DYNAMIC);
    CHECK(CALL(shard.script, "A3D_SolidRotate", 1, DYNAMIC, v3(0, 20, 0)));
    // A quarter turn and 10 m, each in a quarter of an hour.
    CHECK(CALL(shard.script, "A3D_SolidMove", 1, DYNAMIC, v3(0, 0, 1 + 0x1p-12), 0x1p-12 / 900,
               v3(-1000, -1000, 90)));
    CHECK(CALL(shard.script, "A3D_SolidMove", 2, DYNAMIC, v3(60, 0, 1), 10.0 / 900, keep));
    simulate(shard, 0.3);
    double share = angles_of(shard, door).z / 90;
    CHECK(share > 0.2 / 900);
    CHECK_NEAR((position_of(shard, gate).x - 50) / 10, share, 0.05 / 900);

    CHECK(CALL(shard.script, "A3D_SolidMove", 1, DYNAMIC, v3(0, 0, 1), 1.0, v3(-1000, -1000, 90)));
    CHECK(CALL(shard.script, "A3D_SolidEnable", 2, DYNAMIC, false) &&
          CALL(shard.script, "A3D_SolidEnable", 2, DYNAMIC, true));
    CHECK(is_moving(shard, gate = static_of(shard, 2, DYNAMIC)));
    CHECK(CALL(shard.script, "A3D_SolidPlace", 2, DYNAMIC, v3(60, 0.001, 1)));
    CHECK(HOST_WAIT(!is_moving(shard, door) && !is_moving(shard, gate), PATIENCE));
    CHECK_VEC(angles_of(shard, door), v3(0, 20, 90), 0.001);
    CHECK_VEC(position_of(shard, gate), v3(60, 0, 1), 0);
    CHECK_INT(count_events(shard, "A3D_OnMoved"), 0);
    host_destroy(shard.host);
}

TEST(an_object_with_impossible_numbers_has_no_static_until_they_are_mended) {
    struct shard shard = shard_on_map();
    const double bad[] = {NAN, INFINITY, 1e30};
    for (int i = 0; i < 3 * 4; i++) {
        check_context("case %d", i);
        vec3 wrong = v3(0, bad[i % 3], 0);
        CHECK(add(shard.script, 1, DYNAMIC, i / 3 == 0 ? wrong : upright));
        if (i / 3 == 1)
            CHECK(CALL(shard.script, "A3D_SolidPlace", 1, DYNAMIC, wrong));
        if (i / 3 == 2)
            CHECK(CALL(shard.script, "A3D_SolidRotate", 1, DYNAMIC, wrong));
        if (i / 3 == 3)
            CHECK(CALL(shard.script, "A3D_SolidMove", 1, DYNAMIC, wrong, bad[i % 3], wrong));
        CHECK(i / 3 > 1 || count_statics(shard) == 0);
        CHECK(CALL(shard.script, "A3D_SolidHalt", 1, DYNAMIC, v3(1, 2, 3)) &&
              CALL(shard.script, "A3D_SolidRotate", 1, DYNAMIC, upright));
        CHECK_VEC(position_of(shard, static_of(shard, 1, DYNAMIC)), v3(1, 2, 3), 0);
        CHECK(count_statics(shard) == 1 && !is_moving(shard, static_of(shard, 1, DYNAMIC)));
    }
    int32_t list[1] = {0};
    CHECK(!CALL(shard.script, "A3D_SolidChange", 1, DYNAMIC, MAP_CRATE_MODEL, host_cells(list, 1),
                host_cells(list, 1), INT32_MAX, 1));
    CHECK_INT(CALL(shard.script, "A3D_GetObjectStatic", 1, DYNAMIC, -1), NO_ID);
    CHECK(CALL(shard.script, "A3D_DestroyObject", static_of(shard, 1, DYNAMIC)));
    CHECK(CALL(shard.script, "A3D_SolidPlace", 1, DYNAMIC, upright) && count_statics(shard) == 0);
    CHECK(CALL(shard.script, "A3D_SolidEnable", 1, DYNAMIC, true) && count_statics(shard) == 1);
    host_destroy(shard.host);
}

TEST(statics_last_as_long_as_their_objects) {
    struct shard shard =
        shard_start(shard_prepare((struct host_options){.database = save_small_map(), .streamer = true}));
    struct host_script *side = host_load_filterscript(shard.host),
                       *keeper = host_load_filterscript(shard.host);
    int first = host_create_object(shard.host, MAP_CRATE_MODEL, upright, upright),
        second = host_create_object(shard.host, MAP_CRATE_MODEL, upright, upright),
        driven = host_create_dynamic_object(shard.host, MAP_CRATE_MODEL, upright, upright);
    CHECK(add(side, first, GLOBAL, upright) && add(side, second, GLOBAL, upright) &&
          add(side, 7, DYNAMIC, upright) && add(keeper, 8, DYNAMIC, upright) &&
          add(keeper, driven, DYNAMIC, upright));
    CHECK(!add(side, 77, GLOBAL, upright) && !add(side, 65535, GLOBAL, upright) &&
          !add(side, -1, GLOBAL, upright));
    CHECK(!CALL(shard.script, "A3D_AttachDynamicObject", static_of(shard, driven, DYNAMIC), driven));
    CHECK(CALL(keeper, "A3D_SolidOutlive", true));
    host_unload_script(side);
    host_unload_script(keeper);
    CHECK(count_statics(shard) == 3 && static_of(shard, 7, DYNAMIC) == NO_ID);
    host_destroy_object(shard.host, first);
    CHECK(count_statics(shard) == 2 && static_of(shard, first, GLOBAL) == NO_ID);
    host_restart_gamemode(shard.host);
    shard.script = host_load_gamemode(shard.host);
    CHECK(count_statics(shard) == 1 && static_of(shard, 8, DYNAMIC) != NO_ID);
    host_destroy(shard.host);
}

TEST(a_static_catches_up_with_an_object_that_moved_in_an_outage) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save_small_map()});
    struct shard shard = shard_join(daemon, "solid");
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    CHECK(add(shard.script, 1, DYNAMIC, v3(0, 0, 1)));
    CHECK(CALL(shard.script, "A3D_SolidMove", 1, DYNAMIC, v3(70, 0, 1), 700.0, keep));
    host_run(0.11);
    // By itself the static would take as long as this move for the whole way.
    CHECK(CALL(shard.script, "A3D_SolidMove", 1, DYNAMIC, v3(71, 0, 1), 0.0001, keep));
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(position_of(shard, static_of(shard, 1, DYNAMIC)).x >= 70, PATIENCE));
    CHECK_NEAR(probe_down(shard, 70, 0, 0).z, 2, 0.001);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(an_object_becomes_solid_when_its_collision_turns_up) {
    const char *path = save_small_map();
    CHECK(remove(path) == 0);
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = path});
    struct shard shard = shard_join(daemon, "solid");
    CHECK(add(shard.script, 1, DYNAMIC, v3(0, 0, 5)));
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    CHECK(CALL(shard.script, "A3D_SolidPlace", 1, DYNAMIC, v3(0, 0, 9)) && count_statics(shard) == 0);
    save_small_map();
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(count_statics(shard) == 1, PATIENCE));
    CHECK_NEAR(probe_down(shard, 0, 0, 0).z, 10, 0.001);
    CHECK_INT(host_count_log_lines(shard.host, "a3d_solid failed: no map is loaded"), 1);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(a_removal_is_made_once_for_each_script) {
    struct shard shard = shard_on_map();
    struct host_script *side = host_load_filterscript(shard.host);
    for (int round = 0; round < 2; round++) {
        CHECK_INT(CALL(side, "A3D_SolidRemoveBuilding", MAP_CRATE_MODEL, v3(20, 0, 1), 1.0), 1);
        CHECK_INT(CALL(side, "A3D_SolidRemoveBuilding", MAP_CRATE_MODEL, v3(20, 0, 1), 1.0), 0);
        CHECK_NEAR(probe_down(shard, 20, 0, 0).z, 0, 0.001);
        host_unload_script(side);
        CHECK_NEAR(probe_down(shard, 20, 0, 0).z, 2, 0.001);
        side = host_load_filterscript(shard.host);
    }
    host_destroy(shard.host);
}

TEST(no_script_is_told_when_another_shard_destroys_an_objects_static) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save_small_map()});
    struct shard owner = shard_join(daemon, "owner"), other = shard_join(daemon, "other");
    CHECK(add(owner.script, 1, DYNAMIC, upright));
    CHECK(HOST_WAIT(CALL(other.script, "A3D_DestroyObject", 0), PATIENCE));
    CHECK(HOST_WAIT(count_statics(owner) == 0, PATIENCE));
    host_run(0.05);
    CHECK_INT(count_events(owner, "A3D_OnObjectLost"), 0);
    host_destroy(owner.host);
    host_destroy(other.host);
    host_daemon_destroy(daemon);
}
