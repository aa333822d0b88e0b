// What rays, sweeps and sight pass through.
#include "tests/shots/range.h"

struct passing {
    int through, type, id;
};

static struct answer ray_past(struct host_script *script, vec3 from, vec3 to, struct passing pass) {
    struct answer got = untouched_answer();
    got.hit = CALL(script, "A3D_RayCast", from, to, &got.point, &got.type, &got.id, &got.material, ANY,
                   COLLIDE_ALL | COLLIDE_WATER, ANY, pass.through, pass.type, pass.id);
    return got;
}

// Every native must find the first thing along x at `x`, on the line through `from`.
static void check_every_ray(struct host_script *script, vec3 from, struct passing pass, double x) {
#define PASS pass.through, pass.type, pass.id
#define REST &type, &id, &material, ANY, COLLIDE_ALL, ANY, PASS
    vec3 to = v3(90, from.y, from.z), point = {0}, unused;
    int type, id, material;
    CHECK_NEAR(ray_past(script, from, to, pass).point.x, x, 1e-4);
    CHECK(CALL(script, "A3D_RayCastNormal", from, to, &point, &unused, REST));
    CHECK_NEAR(point.x, x, 1e-4);
    CHECK(CALL(script, "A3D_RayCastObject", from, to, &point, &unused, &id, &unused, &unused, REST));
    CHECK_NEAR(point.x, x, 1e-4);
    CHECK(CALL(script, "A3D_SweepSphere", 0.25, from, to, &point, REST));
    CHECK_NEAR(point.x, x - 0.25, 1e-4);
    CHECK(CALL(script, "A3D_SweepCapsule", 0.25, 1.0, from, to, &point, REST));
    CHECK_NEAR(point.x, x - 0.25, 1e-4);
    CHECK_INT(CALL(script, "A3D_RayCastAll", from, to, &point, &type, &id, &material, 1, ANY, COLLIDE_ALL,
                   ANY, PASS),
              1);
    CHECK_NEAR(point.x, x, 1e-4);
    float ray[] = {from.x, from.y, from.z, to.x, to.y, to.z}, points[3] = {0};
    CHECK_INT(CALL(script, "A3D_RayCastMany", host_cells(ray, 6), host_cells(points, 3), &type, &id,
                   &material, 1, ANY, COLLIDE_ALL, ANY, 6, 3, PASS),
              1);
    CHECK_NEAR(points[0], x, 1e-4);
    for (int beyond = 0; beyond <= 1; beyond++)
        CHECK_INT(CALL(script, "A3D_IsLineOfSight", from, v3(x + (beyond ? 0.01 : -0.01), from.y, from.z),
                       ANY, COLLIDE_ALL, ANY, PASS),
                  !beyond);
#undef REST
#undef PASS
}

TEST_ON_RANGE(bullets_and_sight_pass_different_surfaces_of_the_map_and_of_statics) {
    CALL(script, "A3D_CreateStaticObject", RANGE_FENCE, v3(10, 20, 2), v3(0, 90, 0), ANY, ANY);
    CALL(script, "A3D_CreateStaticObject", RANGE_PANE, v3(20, 20, 0), v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateStaticObject", RANGE_BUSH, v3(30, 20, 0), v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateStaticBox", v3(1, 4, 4), v3(40.5, 20, 2), v3_splat(0), ANY, ANY);
    for (int y = 0; y <= 20; y += 20) {
        check_every_ray(script, v3(0, y, 1), (struct passing){0, NOTHING}, 10);
        check_every_ray(script, v3(0, y, 1), (struct passing){SHOOT_THROUGH, NOTHING}, 20);
        check_every_ray(script, v3(0, y, 1), (struct passing){SEE_THROUGH, NOTHING}, 29);
        check_every_ray(script, v3(0, y, 1), (struct passing){SEE_THROUGH | SHOOT_THROUGH, NOTHING}, 40);
    }
    double z = UNTOUCHED;
    CHECK(CALL(script, "A3D_FindGround", v3(30, 0, 9), &z, ANY, COLLIDE_MAP, 20.0, ANY, SHOOT_THROUGH,
               NOTHING, 0));
    CHECK_NEAR(z, 0, 1e-6);
}

TEST(filters_on_the_map_keep_a_ray_in_the_server_also_in_an_outage) {
    struct visit visit = visit_open(range_map(), MAP_AT_HAND, NULL);
    for (int away = 0; away <= 1; away++) {
        struct passing pass = {SHOOT_THROUGH, HIT_MAP, RANGE_PANE};
        CHECK_INT(ray_past(visit.script, v3(0, 0, 1), v3(90, 0, 1), pass).id, RANGE_WALL);
        CHECK_INT(ray_stats(visit.script).remote, 0);
        if (!away)
            visit_lose_daemon(visit);
    }
    visit_close(visit);
}

TEST_ON_RANGE(whatever_a_ray_has_hit_can_be_ignored_by_its_type_and_id) {
    struct shard shard = {visit.host, script};
    host_add_player(visit.host, v3(-80, 0, 1));
    host_add_actor(visit.host, v3(-70, 0, 1));
    await_entity(script, host_add_vehicle(visit.host, 411, v3(-60, 0, 1)));
    add_drifter(shard, v3(-50, 0, 1), v3_splat(0));
    CALL(script, "A3D_CreateStaticBox", v3_splat(1), v3(-40, 0, 1), v3_splat(0), ANY, ANY);
    const double faces[] = {-80.35, -70.35, -61, -50.5, -40.5, 10, 20};
    for (size_t i = 0; i + 1 < COUNT_OF(faces); i++) {
        vec3 from = v3(faces[i] - 2, 0, 1);
        struct answer first = ray_past(script, from, v3(90, 0, 1), (struct passing){0, NOTHING});
        check_every_ray(script, from, (struct passing){0, first.type, first.id}, faces[i + 1]);
        check_every_ray(script, from, (struct passing){0, first.type, first.id + 900}, faces[i]);
        check_every_ray(script, from, (struct passing){0, 77, first.id}, faces[i]);
    }
    CHECK_INT(ray_past(script, v3(200, 0, 5), v3(200, 0, -5), (struct passing){0, NOTHING}).type, HIT_WATER);
    CHECK(!ray_past(script, v3(200, 0, 5), v3(200, 0, -5), (struct passing){0, HIT_WATER}).hit);
}

TEST(a_seated_player_stands_for_their_vehicle_and_a_foreign_one_is_not_ours) {
    struct visit here = visit_open(range_map(), MAP_AT_HAND, "range"), there = visit_join(here, "range");
    struct host_entity *ours = host_add_player(here.host, v3(-70, 0, 1));
    await_entity(here.script, ours);
    await_entity(here.script, host_add_player(there.host, v3(-80, 0, 1)));
    struct answer theirs = ray_past(here.script, v3(-90, 0, 1), v3(0, 0, 1), (struct passing){0, NOTHING});
    check_every_ray(here.script, v3(-90, 0, 1), (struct passing){0, HIT_PLAYER, ours->id}, -80.35);
    check_every_ray(here.script, v3(-90, 0, 1), (struct passing){0, HIT_PLAYER, theirs.id}, -70.35);

    struct host_entity *car = host_add_vehicle(here.host, 411, v3(-60, 0, 1));
    host_put_in_vehicle(ours, car, true);
    await_entity(here.script, car);
    check_every_ray(here.script, v3(-75, 0, 1), (struct passing){0, HIT_PLAYER, ours->id}, 10);
    host_destroy(there.host);
    visit_close(here);
}

TEST_ON_RANGE(searches_and_the_screen_see_through_what_they_are_told_to) {
    struct host_entity *viewer = host_add_player(visit.host, v3(0, 0, 1));
    viewer->camera_position = v3(-3, 0, 1);
    viewer->camera_front = v3(1, 0, 0);
    host_add_player(visit.host, v3(15, 1, 1));
    host_add_actor(visit.host, v3(15, -1, 1));
    await_entity(script, host_add_vehicle(visit.host, 411, v3(17, 0, 1)));
    vec3 eye = v3(1, 0, 1), ahead = v3(1, 0, 0), point = {0};
    int ids[4], type, id = 0, material;
    const struct passing passes[] = {{0, NOTHING}, {SEE_THROUGH, NOTHING}, {0, HIT_MAP, RANGE_FENCE}};
    for (int i = 0; i < 3; i++) {
#define SIGHT true, passes[i].through, passes[i].type, passes[i].id
#define PASS passes[i].through, passes[i].type, passes[i].id
#define IDS host_cells(ids, 4), 4
        int seen = i > 0;
        CHECK_INT(CALL(script, "A3D_GetPlayersInSphere", eye, 30.0, IDS, ANY, ANY, SIGHT), 1 + seen);
        CHECK_INT(CALL(script, "A3D_GetVehiclesInSphere", eye, 30.0, IDS, ANY, ANY, SIGHT), seen);
        CHECK_INT(CALL(script, "A3D_GetActorsInSphere", eye, 30.0, IDS, ANY, SIGHT), seen);
        CHECK_INT(CALL(script, "A3D_GetPlayersInCone", eye, ahead, 30.0, 30.0, IDS, ANY, ANY, true, 0, PASS),
                  seen);
        CHECK_INT(CALL(script, "A3D_GetActorsInCone", eye, ahead, 30.0, 30.0, IDS, ANY, SIGHT), seen);
        CHECK_INT(CALL(script, "A3D_IsPointOnScreen", viewer->id, v3(15, 0, 1), SIGHT), seen);
        CHECK_INT(CALL(script, "A3D_GetPlayersOnScreen", viewer->id, IDS, true, 300.0, PASS), seen);
        CHECK_INT(CALL(script, "A3D_GetVehiclesOnScreen", viewer->id, IDS, true, 300.0, PASS), seen);
        CHECK_INT(CALL(script, "A3D_GetActorsOnScreen", viewer->id, IDS, true, 300.0, PASS), seen);
        CHECK(CALL(script, "A3D_GetPlayerTarget", viewer->id, &point, &type, &id, &material, 100.0,
                   COLLIDE_ALL, PASS));
        CHECK_NEAR(point.x, seen ? 16 : 10, 1e-4);
    }
    CHECK(CALL(script, "A3D_GetScreenTarget", viewer->id, 320.0, 224.0, &point, &type, &id, &material, 100.0,
               COLLIDE_ALL, SHOOT_THROUGH, HIT_VEHICLE, 1));
    CHECK_INT(id, RANGE_PANE);
}

TEST_ON_RANGE(no_line_of_sight_leads_to_a_point_that_is_none) {
    CHECK(CALL(script, "A3D_IsLineOfSight", v3(0, 0, 9), v3(1, 0, 9)));
    CHECK(!CALL(script, "A3D_IsLineOfSight", v3(0, 0, 9), v3(NAN, 0, 9)));
    CHECK(!CALL(script, "A3D_IsLineOfSight", v3(0, 0, INFINITY), v3(1, 0, 9)));
    CHECK(!CALL(script, "A3D_DidQueryFail"));
}

TEST_ON_RANGE(ignoring_a_player_of_this_server_passes_what_they_carry) {
    struct host_entity *porter = host_add_player(visit.host, v3(-50, 0, 1));
    struct host_entity *other = host_add_player(visit.host, v3(-50, 9, 1));
    await_entity(script, other);
    int crate = add_crate((struct shard){visit.host, script}, v3(-70, 9, 1));
    CHECK(CALL(script, "A3D_AttachToPlayer", crate, porter->id, v3(2, 0, 0), v3_splat(0)));
    const vec3 from = v3(-49, 0, 1), to = v3(90, 0, 1);
    CHECK(HOST_WAIT(ray_past(script, from, to, (struct passing){0, NOTHING}).type == HIT_OBJECT, PATIENCE));
    check_every_ray(script, from, (struct passing){0, HIT_PLAYER, other->id}, -48.5);
    check_every_ray(script, v3(-60, 0, 1), (struct passing){0, HIT_PLAYER, porter->id}, 10);
}

TEST_ON_RANGE(ignoring_a_seated_player_passes_what_they_and_their_vehicle_carry) {
    struct shard shard = {visit.host, script};
    struct host_entity *viewer = host_add_player(visit.host, v3(-70, 0, 1));
    struct host_entity *driver = host_add_player(visit.host, v3(-50, 9, 1));
    struct host_entity *car = host_add_vehicle(visit.host, 411, v3(-50, 0, 1));
    viewer->camera_position = viewer->position;
    viewer->camera_front = v3(1, 0, 0);
    host_put_in_vehicle(driver, car, true);
    await_entity(script, car);
    CHECK(CALL(script, "A3D_AttachToVehicle", add_crate(shard, v3(-70, 9, 1)), car->id, v3(3, 0, 0),
               v3_splat(0)));
    CHECK(CALL(script, "A3D_AttachToPlayer", add_crate(shard, v3(-70, 19, 1)), driver->id, v3(6, 0, 0),
               v3_splat(0)));
    check_every_ray(script, v3(-60, 0, 1), (struct passing){0, HIT_PLAYER, driver->id}, 10);
    check_every_ray(script, v3(-60, 0, 1), (struct passing){0, HIT_VEHICLE, car->id}, -44.5);
    check_every_ray(script, v3(-48, 0, 1), (struct passing){0, HIT_PLAYER, viewer->id}, -47.5);
    // This one has the viewer to pass as well.
    vec3 point = {0};
    int type, id, material;
    CHECK(CALL(script, "A3D_GetPlayerTarget", viewer->id, &point, &type, &id, &material, 100.0, COLLIDE_ALL,
               0, HIT_PLAYER, driver->id));
    CHECK_NEAR(point.x, 10, 1e-4);
}
