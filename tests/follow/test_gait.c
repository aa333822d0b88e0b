// What attached NPCs and actors show of their characters. The indices and names are those of the server's
// table.
#include "client-component/follow/gait.h"
#include "tests/follow/watch.h"
#include "tests/support/check.h"
#include "world/character.h"
#include "world/goal.h"

enum { SPRINT = 8, JUMP = 32, AIM = 128, WALK = 1024, FORWARD = -128, NO_PED = 65535 };

// Characters 0 and 1 have these.
static struct host_entity *npc, *actor;

static void start(void) {
    rig_start((struct rig_options){0});
    npc = host_add_npc(rig.host, v3_splat(9));
    actor = host_add_actor(rig.host, v3_splat(9));
    CHECK(CALL(rig.script, "A3D_AttachNPC", rig_create(rig_character(v3(0, 0, 0.9))), npc->id));
    CHECK(CALL(rig.script, "A3D_AttachActor", rig_create(rig_character(v3(0, 1, 0.9))), actor->id));
    rig_run(0.5);
}

static void set_both(enum property property, double value) {
    rig_set(0, property, value);
    rig_set(1, property, value);
}

static void set_vectors(enum property property, vec3 value) {
    rig_set_vector(0, property, value);
    rig_set_vector(1, property, value);
}

static void add_medium(enum medium medium, vec3 size, vec3 centre) {
    struct body zone = body_defaults(BODY_ZONE);
    zone.shape = box_spec(size);
    zone.position = centre;
    zone.medium = medium;
    rig_create(zone);
}

static void check_look(int up_down, int keys, int animation, const char *name) {
    CHECK_INT(npc->up_down, up_down);
    CHECK_INT(npc->keys, keys);
    CHECK_INT(npc->animation, animation);
    CHECK_TEXT(actor->animation_name, name);
}

// A client reports metres per fiftieth of a second.
static void check_velocity(vec3 expected) {
    CHECK_VEC(v3_scale(npc->synced_velocity, 50), expected, 0.02);
}

static int animations_sent(void) {
    return host_count_rpcs(rig.host, HOST_RPC_ACTOR_ANIMATION);
}

TEST(the_speed_picks_a_walk_a_run_or_a_sprint) {
    const struct {
        double factor;
        int keys, animation;
        const char *name;
    } gaits[] = {{0.36, WALK, 1257, "PED/WALK_CIVI"},
                 {1, 0, 1224, "PED/RUN_CIVI"},
                 {2.15, SPRINT, 1246, "PED/SPRINT_CIVI"}};
    start();
    CHECK_INT(animations_sent(), 0);
    CHECK_NEAR(npc->position.z, 1, 1e-5);
    npc->keys = AIM;
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        check_context("%s", gaits[i].name);
        set_both(PROPERTY_SPEED_FACTOR, gaits[i].factor);
        set_vectors(PROPERTY_INPUT, v3(0.6, -0.8, 0));
        rig_run(1);
        check_look(FORWARD, AIM | gaits[i].keys, gaits[i].animation, gaits[i].name);
        check_velocity(v3_scale(v3(0.6, -0.8, 0), 4.317 * gaits[i].factor));
        CHECK_INT(npc->animation_time, 8);
        set_vectors(PROPERTY_INPUT, v3_splat(0));
        rig_run(1.5);
        check_look(0, AIM, 0, "");
        check_velocity(v3_splat(0));
        CHECK_INT(animations_sent(), 2 * (i + 1));
    }
    rig_stop();
}

TEST(a_jump_a_fall_and_a_knockback_show_as_such) {
    start();
    set_both(PROPERTY_JUMP, 1);
    rig_run(0.15);
    check_look(0, JUMP, 1195, "PED/JUMP_GLIDE");
    CHECK(npc->synced_velocity.z > 0 && npc->animation_time == 0);
    set_both(PROPERTY_JUMP, 0);
    rig_run(1);
    CHECK_INT(animations_sent(), 2);

    for (int id = 0; id < 2; id++)
        rig_write(&(struct command){COMMAND_KNOCK_BACK, .knock_back = {rig_body(id)->handle, {1, 0, 0}, 1}});
    rig_run(0.15);
    check_look(0, 0, 1195, "PED/JUMP_GLIDE");
    rig_run(1);
    check_look(0, 0, 0, "");
    CHECK_NEAR(npc->angles.z, 0, 0);

    set_vectors(PROPERTY_POSITION, v3(0, 0, 30));
    rig_run(1);
    check_look(0, 0, 1130, "PED/FALL_FALL");
    rig_run(2);
    check_look(0, 0, 0, "");
    rig_stop();
}

TEST(a_swimmer_bobs_without_a_change_of_animation) {
    start();
    add_medium(MEDIUM_WATER, v3(99, 99, 4), v3(0, 0, 2));
    set_both(PROPERTY_JUMP, 1);
    rig_run(2);
    check_look(0, 0, 1543, "SWIM/SWIM_TREAD");
    int sent = animations_sent();
    set_vectors(PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(4);
    check_look(FORWARD, 0, 1538, "SWIM/SWIM_BREAST");
    CHECK_INT(animations_sent(), sent + 1);
    rig_stop();
}

TEST(a_wall_stops_the_run_and_a_ladder_is_climbed) {
    start();
    rig_create(rig_wall(v3(1, 9, 60), v3(2.5, 0, 0)));
    set_vectors(PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(1);
    check_look(0, 0, 0, "");
    add_medium(MEDIUM_LADDER, v3(1, 9, 60), v3(2, 0, 0));
    rig_run(1);
    check_look(0, 0, 1061, "PED/CLIMB_IDLE");
    check_velocity(v3(0, 0, 2.352));
    rig_stop();
}

TEST(whoever_is_let_go_stands_still_within_the_call) {
    start();
    set_vectors(PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(0.5);
    CHECK(CALL(rig.script, "A3D_AttachNPC", 0, -1) && CALL(rig.script, "A3D_AttachActor", 1, -1));
    check_look(0, 0, 0, "");
    check_velocity(v3_splat(0));

    CHECK(CALL(rig.script, "A3D_AttachNPC", 0, npc->id, false));
    CHECK(CALL(rig.script, "A3D_AttachActor", 1, actor->id, false));
    rig_run(0.5);
    check_look(0, 0, 0, "");
    check_velocity(v3_splat(0));
    CHECK_NEAR(npc->position.x, rig_body(0)->position.x, 0.001);
    CHECK_NEAR(actor->position.x, rig_body(1)->position.x, 0.001);
    rig_stop();
}

TEST(nobody_runs_on_the_spot_while_the_daemon_is_away) {
    start();
    set_vectors(PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(0.5);
    rig_lose_daemon();
    rig_run(0.6);
    check_look(0, 0, 0, "");
    check_velocity(v3_splat(0));
    rig_restore_daemon();
    rig_run(0.5);
    check_look(FORWARD, 0, 1224, "PED/RUN_CIVI");
    rig_stop();
}

TEST(an_npc_that_dies_or_boards_is_let_go_and_not_taken_back) {
    start();
    struct host_entity *car = host_add_vehicle(rig.host, 411, v3(50, 0, 1));
    for (int way = 0; way < 3; way++) {
        check_context("way %d", way);
        *npc = (struct host_entity){npc->methods, npc->id, .state = HOST_ON_FOOT, .npc = true};
        CHECK(CALL(rig.script, "A3D_AttachNPC", 0, npc->id));
        rig_set_vector(0, PROPERTY_INPUT, v3(1, 0, 0));
        rig_run(0.5);
        npc->animation = 7;
        if (way == 0) {
            npc->state = HOST_DEAD;
        } else if (way == 1) {
            host_put_in_vehicle(npc, car, true);
        } else {
            npc->entering = car;
            npc->moved_by_script = true;
            npc->up_down = 2048;
        }
        vec3 place = npc->position;
        rig_run(0.5);
        CHECK_VEC(npc->position, place, 0);
        // What the script has set is left alone.
        CHECK(npc->animation == 7 && npc->up_down == (way == 2 ? 2048 : 0));
        CHECK_INT(CALL(rig.script, "A3D_GetAttachedNPC", 0), NO_PED);
        CHECK(!CALL(rig.script, "A3D_AttachNPC", 0, npc->id));
    }
    rig_stop();
}

TEST(a_character_takes_each_new_world_of_its_ped) {
    start();
    CHECK(rig_body(0)->world == 0 && rig_body(1)->world == 0);
    rig_run(2);
    npc->world = 7;
    actor->world = 8;
    rig_tick();
    CHECK(rig_body(0)->world == 7 && rig_body(1)->world == 8);
    rig_set(0, PROPERTY_WORLD, -1);
    rig_run(0.5);
    CHECK_INT(rig_body(0)->world, -1);
    rig_stop();
}

// Only the engine has the input of a character with a goal, so these motions come from no engine.
TEST(one_that_is_steered_faces_where_it_walks_and_not_where_it_is_thrown) {
    struct body body = rig_character(v3_splat(0));
    body.goal = (struct goal){GOAL_PLACE};
    CHECK(goal_is_active(&body.goal));
    body.state = STATE_ON_GROUND;
    struct gait gait = gait_start(&body);
    body.velocity = v3(0, -2.357, -1.568);
    for (int tick = 0; tick < 3; tick++)
        gait_update(&gait, &body);
    CHECK(gait.kind == GAIT_RUN && gait.stride.forward);
    CHECK_NEAR(gait.heading, 180, 1e-4);
    for (int tick = 0; tick < 11; tick++) {
        body.state = tick < 9 ? 0 : STATE_ON_GROUND;
        body.velocity = v3(0, 3, 4 - tick);
        gait_update(&gait, &body);
        CHECK_NEAR(gait.heading, 180, 1e-4);
    }
}
