// Streamer objects, actors and NPCs that follow bodies.
#include "client-component/follow/follow.h"
#include "client-component/follow/peds.h"
#include "tests/follow/watch.h"

enum { INVALID_ID = 65535 };

static int thrown_box(int model) {
    struct body box = rig_box(v3(0.6, 0.4, 0.4), v3(0, 0, 1));
    box.model = model;
    box.velocity = v3(4, 1, 4);
    box.spin = v3(3, -2, 1);
    return rig_create(box);
}

static int new_dynamic_object(void) {
    return host_create_dynamic_object(rig.host, RIG_MODEL, v3(50, 50, 50), v3(1, 2, 3));
}

static bool attach(int id, int object) {
    return CALL(rig.script, "A3D_AttachDynamicObject", id, object);
}

// The plugin brings its own copy of a pose up to date only now and then.
static void settle(int id) {
    CHECK(rig_run_to_rest(id, 15));
    rig_run(0.3);
}

TEST(a_streamer_object_follows_a_thrown_box_and_keeps_its_true_pose) {
    rig_start((struct rig_options){.streamer = true});
    int box = thrown_box(-1), object = new_dynamic_object();
    CHECK(attach(box, object));
    check_rests_on(true, object, box);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", object, true), box);
    for (int tenth = 0; tenth < 15; tenth++) {
        rig_run(0.1);
        CHECK_VEC(seen_now(true, object).position, rig_body(box)->position, 0.2);
    }
    settle(box);
    // A player who streams it in again is given the plugin's copy.
    check_rests_on(true, object, box);
    rig_destroy(box);
    CHECK(host_dynamic_object(rig.host, object));
    CHECK_INT(host_count_log_lines(rig.host, "[Warning]"), 0);
    rig_stop();
}

TEST(attaching_drops_the_global_object_and_detaching_brings_one_back) {
    rig_start((struct rig_options){.streamer = true});
    int box = thrown_box(RIG_MODEL), object = new_dynamic_object();
    CHECK(!CALL(rig.script, "A3D_DetachDynamicObject", box));
    rig_run(0.2);
    CHECK(attach(box, object));
    CHECK_INT(rig_object(box), INVALID_ID);
    CHECK_INT(host_count_objects(rig.host), 0);
    rig_run(0.2);
    CHECK(CALL(rig.script, "A3D_DetachDynamicObject", box));
    size_t mark = watch_mark();
    settle(box);
    check_rests_on(false, rig_object(box), box);
    for (size_t i = mark; i < host_rpcs(rig.host)->count; i++)
        CHECK(!host_rpcs(rig.host)->items[i].dynamic);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", object, true), -1);
    rig_stop();
}

TEST(a_body_can_get_a_streamer_object_again_after_showing_nothing) {
    rig_start((struct rig_options){.streamer = true});
    int box = thrown_box(-1), object = new_dynamic_object();
    CHECK(attach(box, object));
    CHECK(CALL(rig.script, "A3D_DetachDynamicObject", box));
    rig_run(0.6);
    CHECK(rig.moves.count <= 1);
    CHECK(attach(box, object));
    rig_run(0.2);
    CHECK_VEC(seen_now(true, object).position, rig_body(box)->position, 0.2);
    rig_stop();
}

TEST(a_streamer_object_follows_only_the_body_that_took_it_last) {
    rig_start((struct rig_options){.streamer = true});
    int first = thrown_box(-1), object = new_dynamic_object();
    CHECK(attach(first, object));
    rig_run(1);
    int second = rig_create(rig_box(v3_splat(0.5), v3(0, -9, 1)));
    CHECK(attach(second, object));
    settle(first);
    settle(second);
    check_rests_on(true, object, second);
    rig_stop();
}

TEST(a_missing_plugin_gives_one_line) {
    rig_start((struct rig_options){0});
    CHECK(attach(thrown_box(-1), 1));
    CHECK(attach(thrown_box(-1), 2));
    rig_run(2);
    CHECK_INT(host_count_log_lines(rig.host, "the streamer plugin is not loaded"), 1);
    CHECK_INT(host_count_log_lines(rig.host, "[Warning]"), 1);
    CHECK_INT(follow_update_count(), 0);
    rig_stop();
}

TEST(a_wrong_id_gives_one_line_and_its_later_owner_is_left_alone) {
    rig_start((struct rig_options){.streamer = true});
    CHECK(attach(thrown_box(-1), 1));
    CHECK_INT(new_dynamic_object(), 1);
    size_t mark = watch_mark();
    rig_run(2);
    CHECK_INT(host_count_log_lines(rig.host, "there is no streamer object 1,"), 1);
    CHECK_INT(host_count_log_lines(rig.host, "[Warning]"), 1);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    rig_stop();
}

TEST(a_streamer_object_that_is_destroyed_is_let_go) {
    rig_start((struct rig_options){.streamer = true});
    int box = thrown_box(-1), object = new_dynamic_object();
    CHECK(attach(box, object));
    host_destroy_dynamic_object(rig.host, object);
    rig_run(0.4);
    CHECK_INT(new_dynamic_object(), object);
    size_t mark = watch_mark();
    rig_run(1);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    CHECK_INT(host_count_log_lines(rig.host, "was destroyed while it followed"), 1);
    rig_stop();
}

static void bridge(struct host_script *script, const struct host_event *event, void *context) {
    (void)script;
    int *box = context;
    if (host_float(event->args[4]) > 0 && rig_body(*box)) {
        rig_destroy(*box);
        for (int i = 0; i < 100; i++)
            rig_create(rig_ball(0.1, v3(i, 9, 0.1)));
    }
}

TEST(the_bridge_of_the_attaching_script_gets_the_moves_and_may_do_anything) {
    rig_start((struct rig_options){.streamer = true});
    int box = thrown_box(-1), object = new_dynamic_object();
    host_on_public(rig.script, "@A3D_MoveDynamicObject", bridge, &box);
    CHECK(attach(box, object));
    const struct host_event *placing = host_find_event(rig.host, "@A3D_MoveDynamicObject", 0);
    CHECK(placing && placing->count == 8 && placing->args[0] == object);
    CHECK_NEAR(host_float(placing->args[3]), 1, 0);
    CHECK_NEAR(host_float(placing->args[4]), 0, 0);
    rig_run(1);
    CHECK_INT(host_count_events(rig.host, "@A3D_MoveDynamicObject"), 2);
    CHECK_INT(host_count_objects(rig.host), 100);
    rig_stop();
}

TEST(the_wrong_kind_of_body_takes_nothing) {
    rig_start((struct rig_options){.streamer = true});
    struct body zone = rig_wall(v3_splat(1), v3(9, 9, 1));
    zone.kind = BODY_ZONE;
    CHECK(!attach(rig_create(zone), new_dynamic_object()));
    int box = thrown_box(-1);
    CHECK(!attach(99, new_dynamic_object()));
    CHECK(!CALL(rig.script, "A3D_AttachActor", box, host_add_actor(rig.host, v3_splat(0))->id));
    CHECK(!CALL(rig.script, "A3D_AttachNPC", -1, host_add_npc(rig.host, v3_splat(0))->id));
    int character = rig_create(rig_character(v3(0, 5, 0.9)));
    CHECK(!CALL(rig.script, "A3D_AttachNPC", character, host_add_player(rig.host, v3_splat(0))->id));
    rig_stop();
}

TEST(an_actor_and_an_npc_follow_characters_and_face_the_way_they_walk) {
    rig_start((struct rig_options){0});
    struct host_entity *peds[] = {host_add_actor(rig.host, v3_splat(9)), host_add_npc(rig.host, v3_splat(9))};
    for (int id = 0; id < 2; id++) {
        rig_create(rig_character(v3(0, 5 * id, 0.9)));
        CHECK(CALL(rig.script, id ? "A3D_AttachNPC" : "A3D_AttachActor", id, peds[id]->id));
        CHECK(ped_follows_character(id ? SERVER_PLAYER : SERVER_ACTOR, peds[id]->id));
        rig_set_vector(id, PROPERTY_INPUT, id ? v3(1, 0, 0) : v3(-1, 0, 0));
    }
    rig_run(2);
    CHECK_NEAR(count_since(0, HOST_RPC_ACTOR_POSITION), 40, 2);
    CHECK_INT(count_since(0, HOST_RPC_ACTOR_HEADING), 1);
    for (int id = 0; id < 2; id++) {
        CHECK(fabs(rig_body(id)->position.x) > 7);
        CHECK_VEC(peds[id]->position, v3(rig_body(id)->position.x, 5 * id, 1), 0.001);
        CHECK_NEAR(peds[id]->angles.z, id ? 270 : 90, 0.01);
        rig_set_vector(id, PROPERTY_INPUT, v3_splat(0));
    }
    rig_run(2);
    size_t mark = watch_mark();
    rig_run(1);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    CHECK_NEAR(peds[0]->angles.z, 90, 0.01);

    CHECK(CALL(rig.script, "A3D_AttachActor", 0, INVALID_ID));
    rig_destroy(1);
    CHECK(!ped_follows_character(SERVER_ACTOR, peds[0]->id) &&
          !ped_follows_character(SERVER_PLAYER, peds[1]->id));
    rig_set_vector(0, PROPERTY_POSITION, v3(0, 0, 5));
    rig_run(0.5);
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    rig_stop();
}

TEST(an_actor_that_takes_the_id_of_a_destroyed_one_is_left_alone) {
    rig_start((struct rig_options){0});
    int character = rig_create(rig_character(v3(0, 0, 0.9)));
    struct host_entity *actor = host_add_actor(rig.host, v3_splat(9));
    int id = actor->id;
    CHECK(CALL(rig.script, "A3D_AttachActor", character, id));
    rig_run(1);
    host_remove_entity(rig.host, actor);
    rig_tick();
    actor = host_add_actor(rig.host, v3_splat(9));
    CHECK_INT(actor->id, id);
    rig_set_vector(character, PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(0.5);
    CHECK_VEC(actor->position, v3_splat(9), 0);
    CHECK(!ped_follows_character(SERVER_ACTOR, id));
    rig_stop();
}

TEST(actors_share_the_budget_and_all_keep_up) {
    rig_start((struct rig_options){.max_updates = 100});
    host_add_player(rig.host, v3(0, 0, 1));
    rig_run(0.11);
    struct host_entity *actors[20];
    for (int id = 0; id < 20; id++) {
        actors[id] = host_add_actor(rig.host, v3_splat(9));
        CHECK(CALL(rig.script, "A3D_AttachActor", rig_create(rig_character(v3(0, 2 * id, 0.9))),
                   actors[id]->id));
        rig_set_vector(id, PROPERTY_INPUT, v3(1, 0, 0));
    }
    rig_run(4);
    CHECK(count_traffic(host_rpcs(rig.host), 0, 4).most_updates <= 100);
    for (int id = 0; id < 20; id++)
        CHECK_VEC(actors[id]->position, rig_body(id)->position, 1.5);
    rig_stop();
}

TEST(the_object_of_a_character_glides_along_for_a_few_moves_a_second) {
    rig_start((struct rig_options){0});
    struct body walker = rig_character(v3(0, 0, 0.9));
    walker.model = RIG_MODEL;
    int id = rig_create(walker);
    rig_create(rig_wall(v3(1, 9, 9), v3(20.5, 0, 0)));
    rig_set_vector(id, PROPERTY_INPUT, v3(1, 0, 0));
    rig_run(1);
    size_t mark = watch_mark();
    rig_run(3);
    CHECK_NEAR(count_since(mark, HOST_RPC_MOVE), 10, 1);
    // The object moves on between the character's ticks, which are 0.22 m apart.
    CHECK_VEC(seen_now(false, rig_object(id)).position, rig_body(id)->position, 0.25);

    struct gauge *gauge = gauge_start(0, 0);
    rig_set(id, PROPERTY_JUMP, 1);
    rig_run(2);
    rig_set(id, PROPERTY_JUMP, 0);
    rig_set_vector(id, PROPERTY_INPUT, v3_splat(0));
    CHECK(rig_run_to_rest(id, 3));
    struct reading reading = gauge_finish(gauge);
    CHECK_NEAR(reading.end_depth, 0, 0.02);
    CHECK_NEAR(reading.views[0].depth, 0, 0.1);
    CHECK_NEAR(rig_body(id)->position.x, 19.7, 0.01);
    check_rests_on(false, rig_object(id), id);
    rig_stop();
}
