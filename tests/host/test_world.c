// The binding's entities and objects, through the probe component.
#include "tests/host/probe_host.h"

enum { PLAYER, VEHICLE, ACTOR };
enum { ABSENT, PRESENT, DRIVER, PASSENGER };

struct triple {
    float x, y, z;
};

// As Probe_Entity fills it.
struct reading {
    struct triple position, velocity, axis;
    float w, world, interior, model, vehicle, state, npc, driven;
};

static vec3 vector(struct triple triple) {
    return v3(triple.x, triple.y, triple.z);
}

static struct reading read_entity(struct probe probe, int kind, const struct host_entity *entity) {
    struct reading reading = {0};
    CHECK(CALL(probe.script, "Probe_Entity", kind, entity->id, host_cells(&reading, 17)));
    return reading;
}

// Where the entity's nose points.
static vec3 ahead(struct reading reading) {
    return quat_rotate(quat_make(reading.axis.x, reading.axis.y, reading.axis.z, reading.w), v3(0, 1, 0));
}

TEST(a_heading_of_90_degrees_faces_west) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *entities[] = {host_add_player(probe.host, v3(1, 2, 3)),
                                      host_add_vehicle(probe.host, 411, v3(1, 2, 3)),
                                      host_add_actor(probe.host, v3(1, 2, 3))};
    for (int kind = PLAYER; kind <= ACTOR; kind++) {
        entities[kind]->angles.z = 90;
        entities[kind]->world = 7;
        entities[kind]->interior = 3;
        struct reading reading = read_entity(probe, kind, entities[kind]);
        CHECK_VEC(vector(reading.position), v3(1, 2, 3), 0);
        CHECK_VEC(ahead(reading), v3(-1, 0, 0), 1e-6);
        CHECK(reading.w > 0 && reading.state == PRESENT && reading.world == 7);
        CHECK_INT(reading.interior, kind == ACTOR ? -1 : 3);
    }
    entities[VEHICLE]->angles = v3(30, 0, 0);
    CHECK_VEC(ahead(read_entity(probe, VEHICLE, entities[VEHICLE])), v3(0, sqrt(0.75), 0.5), 1e-6);
}

TEST(velocities_are_metres_a_second_for_clients_and_npcs) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *people[] = {host_add_player(probe.host, v3(0, 0, 0)),
                                    host_add_npc(probe.host, v3(0, 0, 0))};
    for (int npc = 0; npc < 2; npc++) {
        people[npc]->velocity = v3(3, -4, 0);
        CHECK_VEC(vector(read_entity(probe, PLAYER, people[npc]).velocity), v3(3, -4, 0), 1e-5);

        struct host_entity *car = host_add_vehicle(probe.host, 411, v3(0, 0, 0));
        CHECK(!read_entity(probe, VEHICLE, car).driven);
        car->velocity = v3(0, 30, 1);
        host_put_in_vehicle(people[npc], car, true);
        struct reading vehicle = read_entity(probe, VEHICLE, car),
                       driver = read_entity(probe, PLAYER, people[npc]);
        CHECK_VEC(vector(vehicle.velocity), v3(0, 30, 1), 1e-4);
        CHECK(vehicle.driven && vehicle.npc == npc && vehicle.model == 411);
        CHECK(driver.state == DRIVER && driver.vehicle == car->id && driver.npc == npc);
    }
}

TEST(the_dead_and_the_unspawned_are_absent) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *player = host_add_player(probe.host, v3(0, 0, 0)),
                       *car = host_add_vehicle(probe.host, 400, v3(0, 0, 0));
    const int expected[] = {ABSENT,  PRESENT, DRIVER, PASSENGER, PRESENT,
                            PRESENT, PRESENT, ABSENT, PRESENT,   ABSENT};
    for (size_t state = 0; state < COUNT_OF(expected); state++) {
        player->state = state;
        CHECK_INT(read_entity(probe, PLAYER, player).state, expected[state]);
    }
    car->wrecked = true;
    CHECK_INT(read_entity(probe, VEHICLE, car).state, ABSENT);
}

TEST(unknown_ids_and_numbers_that_are_not_finite_are_refused) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *car = host_add_vehicle(probe.host, 400, v3(0, 0, 0));
    float fields[17] = {0};
    vec3 *vectors[] = {&car->position, &car->velocity, &car->angles};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        vectors[i]->x = NAN;
        CHECK(!CALL(probe.script, "Probe_Entity", VEHICLE, car->id, host_cells(fields, 17)));
        vectors[i]->x = 0;
    }
    CHECK(!CALL(probe.script, "Probe_Entity", VEHICLE, 2, host_cells(fields, 17)));
    CHECK(!CALL(probe.script, "Probe_Entity", PLAYER, -1, host_cells(fields, 17)));
}

TEST(lists_of_ids_follow_creation_and_removal) {
    struct probe probe = probe_start((struct host_options){0});
    int ids[2] = {0};
    for (int kind = PLAYER; kind <= ACTOR; kind++) {
        struct host_entity *made[2];
        for (int i = 0; i < 2; i++) {
            CHECK_INT(CALL(probe.script, "Probe_EntityIds", kind, host_cells(ids, 2), 2), i);
            made[i] = kind == PLAYER    ? (i ? host_add_npc : host_add_player)(probe.host, v3(0, 0, 0))
                      : kind == VEHICLE ? host_add_vehicle(probe.host, 400, v3(0, 0, 0))
                                        : host_add_actor(probe.host, v3(0, 0, 0));
        }
        CHECK_INT(CALL(probe.script, "Probe_EntityIds", kind, host_cells(ids, 2), 2), 2);
        host_remove_entity(probe.host, made[0]);
        CHECK_INT(CALL(probe.script, "Probe_EntityIds", kind, host_cells(ids, 2), 2), 1);
        CHECK_INT(ids[0], made[1]->id);
    }
}

TEST(a_camera_counts_once_it_was_sent) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *player = host_add_player(probe.host, v3(0, 0, 0));
    float fields[8] = {0};
    CHECK(!CALL(probe.script, "Probe_Camera", 0, host_cells(fields, 8)));
    *player = (struct host_entity){.camera_position = {1, 2, 3},
                                   .camera_front = {0, 2, 0},
                                   .camera_zoom = 70,
                                   .camera_aspect_ratio = 1.5};
    CHECK(CALL(probe.script, "Probe_Camera", 0, host_cells(fields, 8)));
    const float expected[] = {1, 2, 3, 0, 1, 0, 70, 1.5f};
    for (int i = 0; i < 8; i++)
        CHECK_NEAR(fields[i], expected[i], 0);
}

TEST(models_are_looked_up) {
    struct probe probe = probe_start((struct host_options){0});
    struct triple size = {0};
    CHECK(CALL(probe.script, "Probe_ModelInfo", 411, 1, host_cells(&size, 3)));
    CHECK_VEC(vector(size), v3(2, 5, 1.5), 0);
    CHECK(!CALL(probe.script, "Probe_ModelInfo", 399, 1, host_cells(&size, 3)));

    char path[16];
    host_add_custom_model(probe.host, -1001, "wall.dff");
    CHECK(CALL(probe.script, "Probe_ModelPath", -1001, host_text(path, 16), 16));
    CHECK_TEXT(path, "models/wall.dff");
    CHECK(!CALL(probe.script, "Probe_ModelPath", -1001, host_text(path, 15), 15));
    CHECK(!CALL(probe.script, "Probe_ModelPath", -1002, host_text(path, 16), 16));
}

TEST(actors_and_npcs_are_moved_and_players_are_not) {
    struct probe probe = probe_start((struct host_options){0});
    struct host_entity *actor = host_add_actor(probe.host, v3(0, 0, 0)),
                       *npc = host_add_npc(probe.host, v3(0, 0, 0));
    CHECK(CALL(probe.script, "Probe_PlaceActor", actor->id, v3(1, 2, 3), 45.0));
    CHECK(CALL(probe.script, "Probe_PlaceNPC", npc->id, v3(4, 5, 6), 90.0));
    CHECK(v3_equal(actor->position, v3(1, 2, 3)) && actor->angles.z == 45);
    CHECK(v3_equal(npc->position, v3(4, 5, 6)) && npc->angles.z == 90);
    CHECK(!CALL(probe.script, "Probe_PlaceNPC", host_add_player(probe.host, v3(0, 0, 0))->id, v3(4, 5, 6),
                0.0));
}

TEST(an_object_costs_the_rpcs_that_the_server_sends) {
    struct probe probe = probe_start((struct host_options){0});
    int id = CALL(probe.script, "Probe_CreateObject", 1220, v3(0, 0, 0));
    CHECK(!CALL(probe.script, "Probe_MoveObject", id, v3(1, 0, 0), 1e-60, v3(0, 0, 0)));
    CHECK(CALL(probe.script, "Probe_MoveObject", id, v3(100, 0, 0), 1.0, v3(0, 0, 0)));
    CHECK(CALL(probe.script, "Probe_MoveObject", id, v3(0, 1, 0), 20.0, v3(10, -1000, 30)));
    CHECK(HOST_WAIT(!host_object(probe.host, id)->moving, 20));
    CHECK_VEC(host_object(probe.host, id)->position, v3(0, 1, 0), 0);
    CHECK_VEC(host_object(probe.host, id)->angles, v3(10, 0, 30), 0);

    struct {
        struct triple position, angles;
        float moving;
    } pose = {0};
    CHECK(CALL(probe.script, "Probe_PlaceObject", id, v3(5, 6, 7), v3(120, 20, 30)));
    CHECK(CALL(probe.script, "Probe_Object", id, host_cells(&pose, 7)));
    CHECK_VEC(vector(pose.position), v3(5, 6, 7), 0);
    CHECK_VEC(vector(pose.angles), v3(60, 200, 210), 1e-3);
    CHECK(CALL(probe.script, "Probe_DestroyObject", id));

    const enum host_rpc_kind expected[] = {HOST_RPC_CREATE,       HOST_RPC_MOVE,   HOST_RPC_STOP,
                                           HOST_RPC_MOVE,         HOST_RPC_STOP,   HOST_RPC_SET_POSITION,
                                           HOST_RPC_SET_ROTATION, HOST_RPC_DESTROY};
    CHECK_INT(host_rpcs(probe.host)->count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_INT(host_rpcs(probe.host)->items[i].kind, expected[i]);
    CHECK_INT(host_count_log_lines(probe.host, "was destroyed"), 0);
}

TEST(a_tiny_move_far_from_the_origin_never_ends_as_on_the_server) {
    struct probe probe = probe_start((struct host_options){.manual_clock = true});
    int id = CALL(probe.script, "Probe_CreateObject", 1220, v3(2000, 2000, 20));
    CHECK(CALL(probe.script, "Probe_MoveObject", id, v3(2000.001, 2000, 20), 0.001, v3(0, 0, 0)));
    for (int tick = 0; tick < 400; tick++)
        host_tick_after(probe.host, 0.005);
    CHECK(host_object(probe.host, id)->moving);
}

TEST(an_id_that_a_script_destroyed_and_reused_is_not_ours) {
    struct probe probe = probe_start((struct host_options){0});
    int id = CALL(probe.script, "Probe_CreateObject", 1220, v3(0, 0, 0));
    host_destroy_object(probe.host, id);
    CHECK_INT(host_create_object(probe.host, 1221, v3(0, 0, 0), v3(0, 0, 0)), id);
    CHECK(!CALL(probe.script, "Probe_MoveObject", id, v3(1, 0, 0), 1.0, v3(0, 0, 0)));
    CHECK(!CALL(probe.script, "Probe_DestroyObject", id));
    CHECK(!CALL(probe.script, "Probe_DestroyObject", 65535));
    host_destroy_object(probe.host, id);
    CHECK_INT(host_count_log_lines(probe.host, "object 1 was destroyed"), 1);
}

TEST(a_full_pool_gives_no_object) {
    for (int large = 0; large < 2; large++) {
        struct probe probe = probe_start((struct host_options){.large_object_pool = large});
        int count = 0;
        while (CALL(probe.script, "Probe_CreateObject", 1220, v3(0, 0, 0)) != 65535)
            count++;
        CHECK_INT(count, large ? 1999 : 999);
    }
}

TEST(after_a_restart_objects_can_be_made_from_the_next_tick) {
    for (int last = 0; last < 2; last++) {
        struct probe probe = probe_start((struct host_options){.objects_reset_last = last});
        struct host_script *survivor = host_load_filterscript(probe.host);
        int id = CALL(survivor, "Probe_CreateObject", 1220, v3(0, 0, 0));
        host_restart_gamemode(probe.host);
        CHECK_INT(host_count_log_lines(probe.host, "too early"), 0);
        CHECK(!CALL(survivor, "Probe_MoveObject", id, v3(1, 0, 0), 1.0, v3(0, 0, 0)));
        host_tick(probe.host);
        CHECK_INT(CALL(survivor, "Probe_CreateObject", 1220, v3(0, 0, 0)), 1);
    }
}
