// A ray that is answered in the server's process must be the daemon's answer. A3D_RayCastObject always asks
// the daemon, so it is the judge.
#include "common/random.h"
#include "tests/natives/visit.h"
#include "tests/support/dice.h"
#include "tests/support/scratch.h"

enum { BODIES = 80, PEOPLE = 60 };

static struct random dice;

static double between(double low, double high) {
    return random_between(&dice, low, high);
}

static int one_of(int count) {
    return (int)random_below(&dice, (uint32_t)count);
}

// Whole metres now and then, so that faces coincide and rays graze.
static vec3 random_point(void) {
    vec3 point = v3_mul(random_vector(&dice, -1, 1), v3(30, 30, 6));
    point.z += 5;
    return one_of(4) ? point : v3(round(point.x), round(point.y), round(point.z));
}

static vec3 random_angles(void) {
    return one_of(3) ? random_vector(&dice, 0, 360) : v3_splat(0);
}

// Moving objects meet nothing and do not fall, so that both answers are about one moment.
static int add_random_body(struct host_script *script) {
    vec3 position = random_point(), angles = random_angles(), size = v3_splat(2 + 2 * one_of(3));
    int world = one_of(3) - 1, interior = one_of(3) - 1,
        model = (int[]){TOWN_HOUSE, TOWN_CRATE, TOWN_WEDGE, TOWN_STOOL, TOWN_ROCK}[one_of(5)], id;
    switch (one_of(7)) {
    case 0:
        return CALL(script, "A3D_CreateStaticBox", size, position, angles, world, interior);
    case 1:
        return CALL(script, "A3D_CreateStaticCylinder", 1.5, size.x, position, angles, world, interior);
    case 2:
        return CALL(script, "A3D_CreateZone", size, position, angles, world, interior);
    case 3:
        id = CALL(script, "A3D_CreateObject", model, position, angles, 1.0, world, interior);
        break;
    case 4:
        id = CALL(script, "A3D_CreateCapsule", NO_MODEL, 1.0, 4.0, position, angles, 1.0, world, interior);
        break;
    default:
        return CALL(script, "A3D_CreateStaticObject", model, position, angles, world, interior);
    }
    CHECK(CALL(script, "A3D_SetGravity", id, 0.0) && CALL(script, "A3D_SetCollisions", id, 0));
    return id;
}

static void change_something(struct host_script *script, int *bodies) {
    int *body = &bodies[one_of(BODIES)], choice = one_of(6), world = one_of(3) - 1;
    vec3 point = random_point();
    if (choice == 0) {
        CHECK(CALL(script, "A3D_DestroyObject", *body));
        *body = add_random_body(script);
    } else if (choice == 1) {
        CHECK(CALL(script, "A3D_SetPosition", *body, point));
    } else if (choice == 2) {
        CHECK(CALL(script, "A3D_SetRotation", *body, random_angles()));
    } else if (choice == 3) {
        CHECK(CALL(script, "A3D_SetWorld", *body, world));
    } else {
        CALL(script, choice == 4 ? "A3D_RemoveBuilding" : "A3D_RestoreBuilding", ANY, point,
             choice == 4 ? 12.0 : 25.0, world, ANY);
    }
}

static void compare_one_ray(struct host_script *script, int *types_hit) {
    vec3 from = random_point(), to = random_point(), origin, angles;
    int world = one_of(3) - 1, interior = one_of(3) - 1, flags = one_of(2) ? COLLIDE_ALL : one_of(128), model;
    bool downward = one_of(3) == 0;
    if (downward) {
        from.x += one_of(4) ? 0 : 150; // Over the lake.
        from.z = round(from.z);
        to = v3(from.x, from.y, from.z - 20);
    }
    // The local answers come first, while the latest writes are still unsent.
    int local_before = ray_stats(script).local;
    struct answer ours = ray_in(script, from, to, world, flags, interior), theirs = untouched_answer();
    bool stayed = ray_stats(script).local > local_before;
    bool clear = CALL(script, "A3D_IsLineOfSight", from, to, world, flags, interior);
    double ground = UNTOUCHED;
    CALL(script, "A3D_FindGround", from, &ground, world, flags, 20.0, interior);
    theirs.hit = CALL(script, "A3D_RayCastObject", from, to, &theirs.point, &theirs.normal, &model, &origin,
                      &angles, &theirs.type, &theirs.id, &theirs.material, world, flags, interior);
    CHECK(!CALL(script, "A3D_DidQueryFail"));
    CHECK_INT(ours.hit, theirs.hit);
    CHECK_INT(clear, !theirs.hit);
    CHECK(ours.type == theirs.type && ours.id == theirs.id && ours.material == theirs.material);
    CHECK_VEC(ours.point, theirs.point, theirs.type == HIT_OBJECT ? 1e-3 : 0);
    CHECK_VEC(ours.normal, theirs.normal, theirs.type == HIT_OBJECT ? 1e-2 : 0);
    CHECK(!downward || fabs(ground - theirs.point.z) <= (theirs.type == HIT_OBJECT ? 1e-3 : 0));
    if (stayed && ours.hit)
        *types_hit |= 1 << ours.type;
}

TEST(local_and_remote_answers_agree) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    dice.state = 1;
    int bodies[BODIES], types_hit = 0;
    struct host_entity *people[PEOPLE];
    for (int i = 0; i < BODIES; i++)
        bodies[i] = add_random_body(visit.script);
    for (int i = 0; i < PEOPLE; i++) {
        vec3 at = random_point();
        people[i] = i % 3 == 0   ? host_add_vehicle(visit.host, 411, at)
                    : i % 3 == 1 ? host_add_player(visit.host, at)
                                 : host_add_actor(visit.host, at);
    }
    for (int round = 0; round < 600; round++) {
        check_context("round %d", round);
        change_something(visit.script, bodies);
        if (round % 10 == 0) {
            struct host_entity *person = people[one_of(PEOPLE)];
            person->position = random_point();
            person->angles.z = between(0, 360);
            host_tick_all();
        }
        if (round == 200) {
            host_cut_connections(visit.host);
            CHECK(HOST_WAIT(host_count_events(visit.host, "A3D_OnConnectionRestored") == 1, PATIENCE));
        } else if (round == 400) {
            visit_lose_daemon(visit);
            change_something(visit.script, bodies);
            visit_regain_daemon(visit);
        }
        for (int i = 0; i < 8; i++)
            compare_one_ray(visit.script, &types_hit);
    }
    CHECK_INT(types_hit, (COLLIDE_ALL | COLLIDE_WATER) & ~COLLIDE_OBJECTS);
    struct ray_stats stats = ray_stats(visit.script);
    CHECK(stats.local > 3 * stats.remote && stats.remote > 100);
    visit_close(visit);
}

TEST(a_ray_follows_a_body_that_the_simulation_moves) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct shard shard = {visit.host, visit.script};
    int ball = add_drifter(shard, v3(0, 0, 20), v3(0, 0, 0));
    int lift = CALL(visit.script, "A3D_CreateStaticBox", v3_splat(2), v3(5, 0, 20), v3_splat(0), ANY, ANY);
    CHECK_NEAR(top_at(visit.script, 0, 0, ANY), 20.5, 1e-5);
    CHECK_NEAR(top_at(visit.script, 5, 0, ANY), 21, 1e-5);
    CHECK(CALL(visit.script, "A3D_SetVelocity", ball, v3(0, 30, 0)));
    CHECK(CALL(visit.script, "A3D_MoveObject", lift, v3(5, -8, 30), 100.0, v3_splat(-1000)) > 0);
    CHECK(HOST_WAIT(position_of(shard, ball).y > 5 && count_events(shard, "A3D_OnMoved"), PATIENCE));
    CHECK_NEAR(top_at(visit.script, 0, 0, ANY), 0, 1e-5);
    CHECK_NEAR(top_at(visit.script, 5, 0, ANY), 0, 1e-5);
    CHECK_NEAR(top_at(visit.script, 5, -8, ANY), 31, 1e-5);
    CHECK_INT(ray_stats(visit.script).remote, 1);
    CHECK_INT(ray_in(visit.script, v3(0, 2, 20), v3(0, 9000, 20), ANY, COLLIDE_ALL, ANY).type, HIT_OBJECT);

    // Again, when nothing but frames has moved it since the last ray.
    double passed = position_of(shard, ball).y + 5;
    CHECK(HOST_WAIT(position_of(shard, ball).y > passed, PATIENCE));
    CHECK_INT(ray_in(visit.script, v3(0, passed - 1, 20), v3(0, 9000, 20), ANY, COLLIDE_ALL, ANY).type,
              HIT_OBJECT);
    visit_close(visit);
}

TEST(a_ray_meets_what_another_shard_has) {
    struct visit first = visit_open(town_map(), MAP_AT_HAND, "town"), second = visit_join(first, "town");
    struct host_entity *player = host_add_player(second.host, v3(0, 0, 1));
    CALL(second.script, "A3D_CreateStaticObject", TOWN_CRATE, v3(5, 0, 0), v3_splat(0), ANY, ANY);
    CHECK(HOST_WAIT(fabs(top_at(first.script, 0, 0, ANY) - 1.9) < 1e-4, PATIENCE));
    CHECK(ray_in(first.script, v3(0, 0, 9), v3(0, 0, 0), ANY, COLLIDE_ALL, ANY).id >= 65536);
    player->position.y = -9;
    CHECK(HOST_WAIT(fabs(top_at(first.script, 0, -9, ANY) - 1.9) < 1e-4, PATIENCE));
    CHECK(HOST_WAIT(!CALL(first.script, "A3D_IsLineOfSight", v3(5, 0, 9), v3(5, 0, 2)), PATIENCE));
    host_destroy(second.host);
    visit_close(first);
}

// The daemon holds back most of these from the second server for a while.
TEST(a_ray_meets_what_another_server_has_just_made_and_misses_what_it_has_destroyed) {
    enum { COUNT = 20000 };
    static int ids[COUNT];
    struct visit first = visit_open(town_map(), MAP_AT_HAND, "yard"), second = visit_join(first, "yard");
    const vec3 last = v3(2 * (COUNT - 1), 500, 20), up = v3(0, 0, 5);
    for (int made = 1; made >= 0; made--) {
        for (int i = 0; i < COUNT; i++) {
            if (made)
                ids[i] = CALL(first.script, "A3D_CreateStaticBox", v3_splat(1), v3(2 * i, 500, 20),
                              v3_splat(0), ANY, ANY);
            else
                CALL(first.script, "A3D_DestroyObject", ids[i]);
        }
        // The first answer shows that the daemon has all the writes. The second server's next frame comes
        // between its two answers.
        probe_down((struct shard){first.host, first.script}, 0, 0, ANY);
        probe_down((struct shard){second.host, second.script}, 0, 0, ANY);
        probe_down((struct shard){second.host, second.script}, 0, 0, ANY);
        for (int i = 0; i < COUNT; i += 1999) {
            vec3 place = v3(last.x - 2 * i, last.y, last.z);
            CHECK_INT(
                ray_in(second.script, v3_add(place, up), v3_sub(place, up), ANY, COLLIDE_STATIC, ANY).hit,
                made);
        }
        // When it has caught up, it answers by itself again.
        int local = ray_stats(second.script).local;
        CHECK(HOST_WAIT(
            ray_in(second.script, v3_add(last, up), v3_sub(last, up), ANY, COLLIDE_STATIC, ANY).hit == made &&
                ray_stats(second.script).local > local,
            PATIENCE));
    }
    host_destroy(second.host);
    visit_close(first);
}

TEST(another_map_under_the_same_name_is_not_used) {
    struct visit first = visit_open(town_map(), MAP_BY_PATH, NULL);
    struct map *other = fixture_flat_map(v3(0, 0, 33), 2, 10);
    struct error error;
    CHECK(map_save(other, scratch_path("town.a3dmap"), &error));
    map_close(other);
    struct visit second = visit_join(first, NULL);
    CHECK_NEAR(top_at(second.script, 1, 1, ANY), 0, 1e-5);
    CHECK_CONTAINS(host_log(second.host), "is another map");
    host_destroy(second.host);

    // The next daemon does have it.
    CHECK(CALL(first.script, "A3D_CreateStaticObject", TOWN_CRATE, v3(30, 0, 0), v3_splat(0), ANY, ANY) !=
          NO_ID);
    CHECK_NEAR(top_at(first.script, 30, 0, ANY), 3, 1e-5);
    visit_lose_daemon(first);
    visit_regain_daemon(first);
    CHECK_NEAR(top_at(first.script, 1, 1, ANY), 33, 1e-5);
    CHECK_INT(ray_stats(first.script).remote, 0);
    CHECK_NEAR(top_at(first.script, 30, 0, ANY), UNTOUCHED, 0);
    visit_close(first);
}

TEST(a_ray_meets_a_flying_body_where_it_now_is_and_not_where_it_was) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct shard shard = {visit.host, visit.script};
    int ball = add_drifter(shard, v3(0, 0, 200), v3(30, 0, 0));
    for (int round = 0; round < 6; round++) {
        vec3 was = position_of(shard, ball);
        CHECK(HOST_WAIT(position_of(shard, ball).x > was.x + 3, PATIENCE));
        host_run(0.03);
        // Enough of these make the component catch up with every body.
        int remote = ray_stats(visit.script).remote;
        for (int ray = 0; ray < (round % 3 ? 1 : 40); ray++)
            CHECK(!ray_in(visit.script, v3(was.x, -5, 200), v3(was.x, 5, 200), ANY, COLLIDE_ALL, ANY).hit);
        CHECK_INT(ray_stats(visit.script).remote, remote);
        CHECK_INT(
            ray_in(visit.script, v3(9000, 0.45, 200), v3(was.x + 2, 0.45, 200), ANY, COLLIDE_ALL, ANY).id,
            ball);
    }
    visit_close(visit);
}
