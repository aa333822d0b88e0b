// Player objects: who gets which, and how they fare through everything that can happen to them.
#include "client-component/follow/follow.h"
#include "common/random.h"
#include "tests/follow/visitor.h"
#include "tests/follow/watch.h"

enum { NO_OBJECT = 65535, GLOBAL = 0, NEARBY = 1, NONE = 2 };

static int crate_at(double x, double y) {
    struct body crate = rig_box(v3_splat(0.5), v3(x, y, 0.25));
    crate.awake = false;
    return rig_create(crate);
}

static void add_row(int count, double apart) {
    for (int i = 0; i < count; i++)
        crate_at(apart * (i + 1), 0);
}

static struct visitor *start(struct rig_options options) {
    options.nearby = true;
    rig_start(options);
    struct visitor *visitor = visitor_join(v3(0, 0, 1));
    rig_run(0.2);
    return visitor;
}

static void stop(struct visitor *visitor) {
    rig_stop();
    visitor_free(visitor);
}

static int count_owned(const struct visitor *visitor) {
    return host_count_player_objects(rig.host, visitor->player->id);
}

static void check_shows_at_rest(struct visitor *visitor, int id) {
    struct drawn drawn;
    CHECK_THAT(visitor_sees(visitor, id, rig_now(), &drawn), "body %d does not show", id);
    CHECK_VEC(drawn.position, rig_body(id)->position, 0.001);
    CHECK(attitude_degrees_apart(drawn.attitude, attitude_of_quaternion(rig_body(id)->rotation)) < 0.1);
}

static int throw_box(vec3 position, vec3 velocity) {
    struct body box = rig_box(v3(0.3, 0.2, 0.2), position);
    box.velocity = velocity;
    box.spin = v3(1, 2, 3);
    return rig_create(box);
}

TEST(a_thrown_object_appears_at_once_to_those_near_it_and_in_its_world_and_interior) {
    struct visitor *near = start((struct rig_options){0});
    struct host_entity *far = host_add_player(rig.host, v3(1000, 0, 1)),
                       *npc = host_add_npc(rig.host, v3(0, 0, 1)),
                       *other_world = host_add_player(rig.host, v3(0, 0, 1)),
                       *indoors = host_add_player(rig.host, v3(0, 0, 1)),
                       *unspawned = host_add_player(rig.host, v3(0, 0, 1)),
                       *spectator = host_add_player(rig.host, v3(0, 0, 9));
    other_world->world = 4;
    indoors->interior = 2;
    unspawned->state = HOST_NOT_SPAWNED;
    spectator->state = HOST_SPECTATING;
    rig_run(0.2);
    struct body ball = rig_ball(0.2, v3(2, 0, 2));
    ball.world = ball.interior = 0;
    ball.model = -2000;
    int id = rig_create(ball);
    rig_run(1 / 60.0 + 2 * RIG_TICK_SECONDS);
    int object = visitor_object(near, id);
    CHECK(object != NO_OBJECT);
    CHECK_INT(host_player_object(rig.host, 0, object)->model, -2000);
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerObjectPhysic", 0, object), id);
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerObjectPhysic", far->id, object), -1);
    CHECK_INT(rig_object(id), NO_OBJECT);
    CHECK(rig_run_to_rest(id, 10));
    check_shows_at_rest(near, id);
    ARRAY_EACH (rpc, host_rpcs(rig.host))
        CHECK(rpc->personal && (rpc->player == 0 || rpc->player == spectator->id));
    CHECK_INT(host_count_player_objects(rig.host, spectator->id), 1);
    CHECK_INT(CALL(rig.script, "A3D_GetPlayerObjectID", id, npc->id), NO_OBJECT);

    rig_set(id, PROPERTY_WORLD, 4);
    rig_run(0.05);
    CHECK_INT(count_owned(near), 0);
    CHECK_INT(host_count_player_objects(rig.host, other_world->id), 1);
    stop(near);
}

TEST(nothing_is_planned_for_a_body_that_nobody_sees_and_one_who_arrives_sees_the_true_pose) {
    struct visitor *visitor = start((struct rig_options){.stream_distance = 20});
    struct body ball = weightless(rig_ball(0.2, v3(100, 0, 5)));
    ball.velocity = v3(0, 4, 0);
    int id = rig_create(ball);
    rig_run(2);
    CHECK_INT(rig.moves.count + host_rpcs(rig.host)->count, 0);
    visitor->player->position = v3(100, 8, 1);
    rig_run(0.15);
    for (int i = 0; i < 100; i++, rig_tick())
        CHECK(visitor_error(visitor, id, rig_step_time(rig.step)) < 0.1);
    stop(visitor);
}

TEST_CASES(a_player_has_the_nearest_and_nothing_flickers_at_the_edge, 2) {
    struct visitor *visitor = start(number ? (struct rig_options){.player_objects = 10}
                                           : (struct rig_options){.stream_distance = 31});
    add_row(40, 3);
    rig_run(0.5);
    for (int id = 0; id < 40; id++)
        CHECK_INT(visitor_object(visitor, id) != NO_OBJECT, id < 10);
    visitor->player->position.x = 60;
    rig_run(0.5);
    CHECK_INT(visitor_object(visitor, 0), NO_OBJECT);
    check_shows_at_rest(visitor, 19);
    size_t mark = 0;
    for (int i = 0; i < 20; i++) {
        mark = i == 2 ? watch_mark() : mark;
        visitor->player->position.x = i % 2 ? 59.2 : 60.8;
        rig_run(0.4);
    }
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    stop(visitor);
}

static void check_reachable(struct host_script *script, const struct host_event *event, void *context) {
    CHECK_INT(CALL(script, "A3D_GetPlayerObjectID", event->args[0], event->args[1]), event->args[2]);
    CHECK(host_player_object(rig.host, event->args[1], event->args[2]));
    ++*(int *)context;
}

TEST(the_mode_of_one_body_can_be_changed_and_scripts_hear_of_its_objects) {
    struct visitor *visitor = start((struct rig_options){0});
    int ins = 0, outs = 0, id = crate_at(3, 0);
    host_on_public(rig.script, "A3D_OnStreamIn", check_reachable, &ins);
    host_on_public(rig.script, "A3D_OnStreamOut", check_reachable, &outs);
    static const int modes[] = {NEARBY, GLOBAL, GLOBAL, NONE, NEARBY, NEARBY, NONE, GLOBAL, NEARBY};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        check_context("change %zu", i);
        CHECK(CALL(rig.script, "A3D_SetShowMode", id, modes[i]));
        rig_set_vector(id, PROPERTY_VELOCITY, v3(1, 0, 3));
        CHECK(rig_run_to_rest(id, 10));
        CHECK_INT(host_count_objects(rig.host), modes[i] == GLOBAL);
        CHECK_INT(count_owned(visitor), modes[i] == NEARBY);
        if (modes[i] != NONE)
            check_shows_at_rest(visitor, id);
    }
    CHECK_INT(ins, 3);
    CHECK_INT(outs, 2);
    CHECK(!CALL(rig.script, "A3D_SetShowMode", id, 3) && !CALL(rig.script, "A3D_SetShowMode", id, -1));
    CHECK(!CALL(rig.script, "A3D_SetShowMode", rig_create(rig_wall(v3_splat(1), v3(9, 9, 0))), NEARBY));

    // The daemon hears of neither change.
    CHECK(CALL(rig.script, "A3D_SetShowMode", id, NONE) && CALL(rig.script, "A3D_SetShowMode", id, NEARBY));
    rig_run(0.2);
    check_shows_at_rest(visitor, id);
    stop(visitor);
}

TEST(a_player_who_takes_over_an_id_starts_afresh) {
    struct visitor *first = start((struct rig_options){0});
    add_row(5, 2);
    rig_run(0.2);
    host_remove_entity(rig.host, first->player);
    struct visitor *second = visitor_join(v3(0, 0, 1));
    CHECK_INT(second->player->id, 0);
    int own = host_create_player_object(rig.host, 0, RIG_MODEL, rig_body(4)->position, v3_splat(0));
    for (int id = 0; id < 5; id++)
        CHECK_INT(visitor_object(second, id), NO_OBJECT);
    rig_destroy(4);
    rig_run(0.3);
    CHECK(host_player_object(rig.host, 0, own));
    CHECK_INT(count_owned(second), 5);
    check_shows_at_rest(second, 0);
    visitor_free(first);
    stop(second);
}

TEST(whoever_gets_the_id_of_a_destroyed_object_is_left_alone) {
    struct visitor *visitor = start((struct rig_options){0});
    int id = crate_at(3, 0);
    rig_run(0.1);
    int object = visitor_object(visitor, id);
    host_destroy_player_object(rig.host, 0, object);
    CHECK_INT(host_create_player_object(rig.host, 0, RIG_MODEL, v3(7, 7, 7), v3_splat(0)), object);
    CHECK_INT(visitor_object(visitor, id), NO_OBJECT);
    rig_set_vector(id, PROPERTY_VELOCITY, v3(1, 0, 3));
    CHECK(rig_run_to_rest(id, 10));
    check_shows_at_rest(visitor, id);
    rig_destroy(id);
    rig_run(0.1);
    CHECK_VEC(host_player_object(rig.host, 0, object)->position, v3_splat(7), 0);
    CHECK_INT(count_owned(visitor), 1);
    stop(visitor);
}

TEST(objects_stay_while_the_daemon_is_away_and_come_back_after_a_restart) {
    struct visitor *visitor = start((struct rig_options){0});
    add_row(20, 2);
    int box = throw_box(v3(0, 5, 2), v3(1, 2, 4));
    rig_run(0.4);
    size_t mark = watch_mark();
    rig_lose_daemon();
    rig_destroy(0);
    int late = crate_at(0, -3);
    rig_run(1);
    CHECK_INT(count_owned(visitor), 20);
    rig_restore_daemon();
    CHECK(rig_run_to_rest(box, 10));
    CHECK_INT(count_since(mark, HOST_RPC_CREATE), 1);
    CHECK_INT(count_since(mark, HOST_RPC_DESTROY), 1);
    check_shows_at_rest(visitor, box);
    check_shows_at_rest(visitor, late);

    host_restart_gamemode(rig.host);
    CHECK_INT(visitor_object(visitor, box), NO_OBJECT);
    rig_run(0.3);
    CHECK_INT(count_owned(visitor), 21);
    CHECK_INT(host_count_objects(rig.host), 0);
    stop(visitor);
}

TEST(a_shard_that_is_held_gets_nothing_and_then_only_the_latest) {
    struct visitor *visitor = start((struct rig_options){0});
    int box = throw_box(v3(0, 5, 2), v3(1, 2, 4));
    rig_run(0.2);
    stream_hold(engine_stream(rig.engine), RIG_IDENTITY, true);
    size_t mark = watch_mark();
    int late = crate_at(0, -3);
    CHECK(rig_run_to_rest(box, 10));
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    stream_hold(engine_stream(rig.engine), RIG_IDENTITY, false);
    rig_run(0.2);
    CHECK_INT(host_rpcs(rig.host)->count, mark + 2);
    check_shows_at_rest(visitor, box);
    check_shows_at_rest(visitor, late);
    stop(visitor);
}

TEST(when_a_step_cannot_hold_all_orders_every_player_gets_the_nearest_first) {
    enum { PLAYERS = 100, CRATES = 200 };
    struct visitor *visitor = start((struct rig_options){0});
    for (int i = 1; i < PLAYERS; i++)
        host_add_player(rig.host, v3(0, 0, 1));
    crate_at(900, 0);
    rig_run(0.3);
    add_row(CRATES, 0.6);
    while (host_rpcs(rig.host)->count == 0)
        rig_tick();
    CHECK(host_rpcs(rig.host)->count <= STEP_ORDERS_LIMIT);
    for (int player = 0; player < PLAYERS; player++) {
        check_context("player %d", player);
        for (int id = 1; id <= 70; id++)
            CHECK(CALL(rig.script, "A3D_GetPlayerObjectID", id, player) != NO_OBJECT);
    }
    rig_run(0.1);
    CHECK_INT(host_rpcs(rig.host)->count, PLAYERS * CRATES);
    stop(visitor);
}

TEST(a_crowd_too_large_to_rank_does_not_hide_what_is_nearer) {
    struct visitor *visitor = start((struct rig_options){.player_objects = 20});
    for (int i = 0; i < 1500; i++) {
        int row = i / 40;
        crate_at(60 + row, i % 40 - 20);
    }
    add_row(10, 2);
    rig_run(0.6);
    size_t mark = watch_mark();
    CHECK_INT(count_owned(visitor), 20);
    for (int id = 1500; id < 1510; id++)
        check_shows_at_rest(visitor, id);
    for (int i = 0; i < 5; i++, rig_run(0.3))
        visitor->player->position.y = i % 2 * 0.6;
    CHECK_INT(host_rpcs(rig.host)->count, mark);
    stop(visitor);
}

TEST(player_objects_leave_ids_for_others) {
    struct visitor *visitor = start((struct rig_options){0});
    for (int i = 0; i < 800; i++)
        host_create_player_object(rig.host, 0, 1, v3_splat(0), v3_splat(0));
    add_row(190, 1);
    rig_run(12);
    // Ids 801 to 899.
    for (int id = 0; id < 190; id++)
        CHECK_THAT((visitor_object(visitor, id) != NO_OBJECT) == (id < 99) || abs(id - 99) < 15, "body %d",
                   id);
    CHECK_INT(count_owned(visitor), 899);
    CHECK_INT(host_count_log_lines(rig.host, "has object ids for only 99"), 1);
    for (int id = 1; id <= 800; id++)
        host_destroy_player_object(rig.host, 0, id);
    rig_run(6);
    CHECK_INT(count_owned(visitor), 190);
    stop(visitor);
}

TEST(bodies_that_find_the_global_pool_full_show_nearby) {
    rig_start((struct rig_options){0});
    struct visitor *visitor = visitor_join(v3(150, 0, 1));
    int known = 0;
    for (int i = 0; i < 1200; i++) {
        int row = i / 40, id = crate_at(row * 10 - 150, i % 40 * 2 - 40);
        known = id == 990 ? rig_object(id) : known;
    }
    rig_run(4);
    CHECK_INT(rig_object(990), known);
    for (int id = 1000; id < 1200; id++)
        check_shows_at_rest(visitor, id);
    CHECK(host_create_object(rig.host, 1, v3_splat(0), v3_splat(0)) != NO_OBJECT);
    CHECK_INT(host_count_log_lines(rig.host, "no room for more global objects"), 1);
    stop(visitor);
}

TEST(an_old_daemon_means_global_objects_and_one_line_in_the_log) {
    struct visitor *visitor = start((struct rig_options){0});
    add_row(3, 2);
    follow_daemon_changed(false);
    add_row(3, -2);
    rig_run(0.1);
    CHECK_INT(host_count_objects(rig.host), 6);
    CHECK_INT(host_count_log_lines(rig.host, "needs a newer daemon"), 1);
    follow_daemon_changed(true);
    rig_run(0.2);
    CHECK_INT(host_count_objects(rig.host), 0);
    CHECK_INT(count_owned(visitor), 6);
    stop(visitor);
}

TEST_CASES(an_object_that_the_game_may_have_smashed_is_put_right, 4) {
    bool global = number % 2, shot = number / 2;
    struct visitor *visitor = start((struct rig_options){0});
    int ids[2];
    for (int i = 0; i < 2; i++) {
        struct body crate = rig_box(v3_splat(0.5), v3(3, i ? 0.7 : -0.7, 0.25));
        crate.awake = false;
        crate.in_game = i ? IN_GAME_SOLID : IN_GAME_SOLID | IN_GAME_MOVES | IN_GAME_SMASHES;
        ids[i] = rig_create(crate);
        CHECK(CALL(rig.script, "A3D_SetShowMode", ids[i], global ? GLOBAL : NEARBY));
    }
    int walker = rig_create(body_defaults(BODY_PLAYER));
    rig_run(0.3);
    int object = global ? rig_object(ids[0]) : visitor_object(visitor, ids[0]);
    size_t mark = watch_mark();
    for (int i = 0; shot && i < 2; i++)
        host_shoot_object(rig.host, visitor->player,
                          global ? rig_object(ids[i]) : visitor_object(visitor, ids[i]));
    // It passes between the crates with 10 cm to spare, so the bodies sleep on.
    for (int i = 0; !shot && i < 100; i++, rig_run(0.03))
        rig_write(&(struct command){COMMAND_POSE, .pose = {rig_body(walker)->handle, v3(0.06 * i, 0, 0.9),
                                                           quat_identity(), v3(2, 0, 0)}});
    rig_run(1);
    CHECK_INT(host_rpcs(rig.host)->count - mark, 3);
    CHECK_INT(rpc_since(mark, HOST_RPC_CREATE, 0)->id, object);
    CHECK_VEC(rpc_since(mark, HOST_RPC_SET_POSITION, 0)->position, rig_body(ids[0])->position, 0.001);
    stop(visitor);
}

static struct random dice = {5};

static void meddle(void) {
    int id = (int)random_below(&dice, rig.bodies.count);
    if (!rig_body(id))
        return;
    switch (random_below(&dice, 12)) {
    case 0:
        rig_destroy(id);
        crate_at(random_between(&dice, -30, 30), 3 + (double)rig.bodies.count * 0.02);
        break;
    case 1:
        CALL(rig.script, "A3D_SetShowMode", id, (int)random_below(&dice, 3));
        break;
    case 2:
        rig_set_vector(id, PROPERTY_POSITION, v3(random_between(&dice, -30, 30), -5, 2));
        break;
    case 3:
        rig_set(id, PROPERTY_WORLD, (double)random_below(&dice, 3) - 1);
        break;
    case 4:
        rig_set_vector(id, PROPERTY_VELOCITY, v3(1, 0, 3));
        break;
    }
}

static void meddle_in_callback(struct host_script *script, const struct host_event *event, void *context) {
    (void)script, (void)event, (void)context;
    meddle();
}

static void meddle_in_send(const struct host_rpc *rpc, void *context) {
    (void)context;
    if (rpc->personal && random_below(&dice, 4) == 0)
        meddle();
}

TEST_CASES(whatever_scripts_do_inside_sends_and_callbacks_the_screen_ends_up_right, 4) {
    dice.state += (uint64_t)number;
    struct visitor *visitor = start((struct rig_options){.acks_limit = number % 2 ? 600 : 3000});
    add_row(40, 0.8);
    host_on_public(rig.script, "A3D_OnStreamIn", meddle_in_callback, NULL);
    host_on_public(rig.script, "A3D_OnStreamOut", meddle_in_callback, NULL);
    host_on_send(rig.host, meddle_in_send, NULL);
    for (int i = 0; i < 1000; i++, rig_tick()) {
        meddle();
        if (i % 97 == 0)
            visitor->player->world = !visitor->player->world;
        if (i % 300 == 200)
            rig_lose_daemon();
        if (i % 300 == 230)
            rig_restore_daemon();
    }
    host_on_send(rig.host, NULL, NULL);
    host_remove_public(rig.script, "A3D_OnStreamIn");
    host_remove_public(rig.script, "A3D_OnStreamOut");
    for (int id = 0; id < (int)rig.bodies.count; id++)
        CALL(rig.script, "A3D_SetShowMode", id, NEARBY);
    rig_run(8);
    int expected = 0;
    for (int id = 0; id < (int)rig.bodies.count; id++) {
        if (rig_body(id) && layers_meet(rig_body(id)->world, visitor->player->world)) {
            check_shows_at_rest(visitor, id);
            expected++;
        }
    }
    CHECK(expected > 10);
    CHECK_INT(count_owned(visitor), expected);
    CHECK_INT(host_count_objects(rig.host), 0);
    stop(visitor);
}
