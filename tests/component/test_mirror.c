// The mirror against frames that are stale, repeated or false.
#include "tests/component/mock.h"
#include "tests/support/bench.h"
#include "tests/support/check.h"
#include "world/command.h"

enum { OTHER_SHARD = 77 };

static struct body foreign_ball(uint32_t serial) {
    struct body body = body_defaults(BODY_MOVING);
    body.handle = handle_make(OTHER_SHARD, serial);
    body.shape = sphere_spec(0.5);
    return body;
}

TEST(a_stale_state_never_undoes_a_write) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    int ball = add_ball(shard, v3(0, 0, 5));
    struct body stale = mock_created(mock, BODY_MOVING, ball);
    uint64_t created = mock->last_batch;
    CHECK(CALL(shard.script, "A3D_SetPosition", ball, v3(1, 2, 3)) &&
          CALL(shard.script, "A3D_SetWorld", ball, 4));
    CHECK(CALL(shard.script, "A3D_SetExtra", ball, 1, 11));
    mock_catch_up(mock);

    stale.velocity = v3(0, 0, -2);
    stale.interior = 6;
    stale.awake = false;
    mock_send_body(mock, stale, created);
    CHECK_VEC(position_of(shard, ball), v3(1, 2, 3), 0);
    CHECK(CALL(shard.script, "A3D_GetWorld", ball) == 4 && CALL(shard.script, "A3D_GetExtra", ball, 1) == 11);
    CHECK(is_moving(shard, ball));
    // The fields that the script did not write are the daemon's.
    CHECK_VEC(velocity_of(shard, ball), v3(0, 0, -2), 0);
    CHECK_INT(CALL(shard.script, "A3D_GetInterior", ball), 6);

    // Once the writes are acknowledged, a state overrules them.
    mock_send_body(mock, stale, mock->last_batch);
    CHECK_VEC(position_of(shard, ball), v3(0, 0, 5), 0);
    CHECK(CALL(shard.script, "A3D_GetWorld", ball) == ANY &&
          CALL(shard.script, "A3D_GetExtra", ball, 1) == 0);
    mock_stop(mock);
}

TEST(an_impulse_counts_once_whichever_states_come) {
    struct mock *mock = mock_start(NULL);
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    struct body body = mock_created(mock, BODY_MOVING, ball);
    uint64_t batches[3] = {mock->last_batch};
    for (int i = 1; i <= 2; i++) {
        CHECK(CALL(mock->shard.script, "A3D_ApplyImpulse", ball, v3(i, 0, 0)));
        mock_catch_up(mock);
        batches[i] = mock->last_batch;
    }
    const double speeds[] = {0, 1, 3};
    for (int i = 0; i < 6; i++) {
        body.velocity = v3(speeds[i / 2], 0, -i);
        mock_send_motion(mock, body_motion(&body), batches[i / 2]);
        CHECK_VEC(velocity_of(mock->shard, ball), v3(3, 0, -i), 0);
    }
    mock_stop(mock);
}

TEST(a_late_message_misses_the_successor_of_an_id) {
    struct mock *mock = mock_start(NULL);
    int id = add_ball(mock->shard, v3(0, 0, 5));
    struct body old = mock_created(mock, BODY_MOVING, id);
    uint64_t created = mock->last_batch;
    CHECK(CALL(mock->shard.script, "A3D_DestroyObject", id));
    CHECK_INT(add_ball(mock->shard, v3(9, 9, 9)), id);
    CHECK(mock_created(mock, BODY_MOVING, id).handle != old.handle);

    mock_send_body(mock, old, created);
    mock_send_motion(mock, body_motion(&old), created);
    mock_send_events(mock, &(struct event){EVENT_COLLIDED, old.handle}, 1, 0);
    mock_send(mock, &(struct frame){.applied = mock->last_batch, .destroyed = {&old.handle, 1}});
    CHECK_VEC(position_of(mock->shard, id), v3(9, 9, 9), 0);
    CHECK(!is_valid(mock->shard, id + 1));
    CHECK_INT(host_events(mock->shard.host)->count, 0);
    mock_stop(mock);
}

static int add_wall(struct shard shard) {
    return CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1), v3_splat(0), v3_splat(0), ANY, ANY);
}

TEST(a_wall_that_is_replaced_faster_than_the_daemon_hears_never_leaves_a_gap) {
    struct mock *mock = mock_start(NULL);
    int wall = add_wall(mock->shard);
    mock_catch_up(mock);
    for (int i = 0; i < 3000; i++) {
        int old = wall;
        wall = add_wall(mock->shard);
        CHECK(CALL(mock->shard.script, "A3D_DestroyObject", old));
    }
    mock_catch_up(mock);
    int standing = 0;
    ARRAY_EACH (command, &mock->commands) {
        standing += (command->op == COMMAND_CREATE) - (command->op == COMMAND_DESTROY);
        CHECK(standing > 0);
        CHECK(command->op != COMMAND_CREATE || command->create.shape.kind == SHAPE_BOX);
    }
    CHECK_INT(standing, 1);
    mock_stop(mock);
}

TEST(bodies_that_come_and_go_with_nothing_between_are_never_sent) {
    struct mock *mock = mock_start(NULL);
    for (int i = 0; i < 3000; i++)
        CHECK(CALL(mock->shard.script, "A3D_DestroyObject", add_wall(mock->shard)));
    mock_catch_up(mock);
    CHECK_INT(mock->commands.count, 0);
    mock_stop(mock);
}

TEST(a_stale_state_does_not_bring_back_a_foreign_body) {
    struct mock *mock = mock_start(NULL);
    uint64_t before = mock->last_batch;
    mock_send_body(mock, foreign_ball(1), before);
    CHECK(CALL(mock->shard.script, "A3D_DestroyObject", 0));
    mock_catch_up(mock);
    mock_send_body(mock, foreign_ball(1), before);
    CHECK(!is_valid(mock->shard, 0) && !is_valid(mock->shard, 1));
    CHECK_INT(count_events(mock->shard, "A3D_OnForeignCreated"), 1);
    CHECK_INT(count_events(mock->shard, "A3D_OnForeignDestroyed"), 1);
    mock_stop(mock);
}

TEST(a_refused_creation_is_reported_to_its_script) {
    struct mock *mock = mock_start(NULL);
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    uint64_t handle = mock_created(mock, BODY_MOVING, ball).handle;
    struct frame frame = mock_frame(mock);
    frame.destroyed.items = &handle;
    frame.refusals.items = &(struct failure){FAILURE_LIMIT, "full\n[Info] forged"};
    frame.destroyed.count = frame.refusals.count = 1;
    mock_send(mock, &frame);
    CHECK(!is_valid(mock->shard, ball));
    CHECK_INT(count_events(mock->shard, "A3D_OnObjectLost"), 1);
    CHECK_CONTAINS(host_log(mock->shard.host), "refused a write: full\\x0a[Info] forged");
    CHECK_INT(add_ball(mock->shard, v3(0, 0, 5)), ball);
    mock_stop(mock);
}

TEST(a_resumed_session_gets_only_the_batches_that_it_missed) {
    struct mock *mock = mock_start(NULL);
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    uint64_t handle = mock_created(mock, BODY_MOVING, ball).handle, applied = mock->last_batch;
    const struct event hits[] = {{EVENT_COLLIDED, handle, .amount = 1},
                                 {EVENT_COLLIDED, handle, .amount = 2}};
    mock_send_events(mock, hits, 1, 0);
    CHECK(CALL(mock->shard.script, "A3D_ApplyImpulse", ball, v3(1, 0, 0)));
    mock_catch_up(mock);

    mock->welcome.resumed = true;
    mock->welcome.applied = applied;
    mock_reconnect(mock);
    CHECK(mock->hello.epoch == 1 && mock->hello.events_seen == 1 && mock->first_batch == applied + 1);
    CHECK(mock->commands.count == 1 && mock_count(mock, COMMAND_PUSH) == 1);

    mock_send_events(mock, hits, 2, 0);
    CHECK_INT(count_events(mock->shard, "A3D_OnCollided"), 2);
    CHECK_NEAR(host_float(host_find_event(mock->shard.host, "A3D_OnCollided", 1)->args[6]), 2, 0);
    CHECK(HOST_WAIT(mock->events_seen == 2, PATIENCE));
    mock_stop(mock);
}

TEST(a_new_epoch_gets_the_mirror_as_it_is_now) {
    enum { CRATES = 2500 };
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    int ball = add_ball(shard, v3(0, 0, 5)), zone = add_zone(shard, v3(0, 0, 5), 3);
    for (int i = 0; i < CRATES; i++)
        add_crate(shard, v3(i, 9, 0));
    struct body body = mock_created(mock, BODY_MOVING, ball);
    struct event entry = {EVENT_ENTERED, mock_created(mock, BODY_ZONE, zone).handle, body_party(&body)};
    mock_send_events(mock, &entry, 1, 0);
    mock_send_body(mock, foreign_ball(1), mock->last_batch);
    mock_send_body(mock, foreign_ball(2), mock->last_batch);
    CHECK(CALL(shard.script, "A3D_SetExtra", ball, 2, 22) &&
          CALL(shard.script, "A3D_ApplyImpulse", ball, v3(1, 0, 0)));

    mock->welcome.epoch = 2;
    mock_reconnect(mock);
    CHECK(mock_count(mock, COMMAND_CREATE) == CRATES + 2 && mock_count(mock, COMMAND_PUSH) == 0);
    CHECK(mock_count(mock, COMMAND_SET_EXTRA) == 1 && mock_count(mock, COMMAND_INSIDE) == 1 &&
          !mock->rebuilding);
    CHECK(mock_created(mock, BODY_MOVING, ball).handle == body.handle);
    CHECK_VEC(mock_created(mock, BODY_MOVING, ball).velocity, v3(1, 0, 0), 0);

    // The foreign body that is named again keeps its id. The other goes, and nothing is told twice.
    mock_send_events(mock, &entry, 1, 0);
    mock_send(mock, &(struct frame){.bodies = {&(struct body_state){foreign_ball(2)}, 1}, .listed = true});
    CHECK(is_valid(shard, ball) && !is_valid(shard, CRATES + 2) && is_valid(shard, CRATES + 3));
    CHECK(count_events(shard, "A3D_OnEntered") == 1 && count_events(shard, "A3D_OnForeignCreated") == 2);
    CHECK(count_events(shard, "A3D_OnConnectionLost") == 1 &&
          count_events(shard, "A3D_OnConnectionRestored") == 1);
    mock_stop(mock);
}

static void time_out_soon(struct mock *mock) {
    host_set_int(mock->shard.host, "3dandreas.timeout", 5);
}

TEST(writes_that_nobody_takes_use_bounded_memory_and_end_in_a_rebuild) {
    struct mock *mock = mock_start(time_out_soon);
    CHECK(HOST_WAIT(mock->last_batch > 0, PATIENCE));
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    mock_catch_up(mock);
    mock->deaf = true;

    // Kept whole, these pushes would take 200 MB.
    enum { PUSHES = 2000000 };
    host_native push = host_find_native(mock->shard.host, "A3D_ApplyImpulse");
    void *amx = host_enter(mock->shard.script);
    double before = bench_memory(0, "RssAnon");
    for (int i = 0; i <= PUSHES; i++)
        CHECK(push(amx, (const int32_t[]){16, ball, host_cell(i % 2 ? -1 : 1), 0, 0}));
    CHECK(bench_memory(0, "RssAnon") - before < 120e6);

    mock->deaf = false;
    mock->welcome.epoch = 2;
    mock_reconnect(mock);
    CHECK(mock->hello.epoch == 0 && mock->commands.count == 1);
    CHECK_VEC(mock_created(mock, BODY_MOVING, ball).velocity, v3(1, 0, 0), 0);
    mock_stop(mock);
}

TEST(impossible_bodies_and_events_are_skipped) {
    struct mock *mock = mock_start(NULL);
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    struct body own = mock_created(mock, BODY_MOVING, ball);
    struct body_state states[] = {
        {foreign_ball(1)}, {foreign_ball(2)}, {foreign_ball(3)}, {foreign_ball(4)}, {own}, {own}};
    states[0].body.kind = 99;
    states[1].body.shape.size.x = -1;
    states[2].body.mass = 0;
    states[3].body.shape.axis = 7;
    states[4].body.kind = BODY_PLAYER;
    states[5].body.handle++;
    struct motion motion = {own.handle, v3(1, 1, 1), quat_make(0, 0, 0, 0)};
    const struct event events[] = {
        {99, own.handle}, {EVENT_ENTERED, own.handle, body_party(&own)}, {EVENT_COLLIDED, own.handle, {99}}};
    mock_send(mock, &(struct frame){.applied = mock->last_batch,
                                    .bodies = {states, COUNT_OF(states)},
                                    .motions = {&motion, 1},
                                    .events = {events, COUNT_OF(events)}});
    CHECK(is_connected(mock->shard) && !is_valid(mock->shard, ball + 1));
    CHECK_VEC(position_of(mock->shard, ball), v3(0, 0, 5), 0);
    CHECK_INT(host_events(mock->shard.host)->count, 0);
    mock_stop(mock);
}

static void check_dropped(struct mock *mock, const char *cause) {
    CHECK(!is_connected(mock->shard));
    CHECK_INT(host_count_log_lines(mock->shard.host, "lost the daemon"), 1);
    CHECK_CONTAINS(host_log(mock->shard.host), cause);
    CHECK(CALL(mock->shard.script, "A3D_SetPosition", add_floor(mock->shard), v3(1, 1, 1)));
    mock_stop(mock);
}

TEST(a_message_that_cannot_be_true_ends_the_connection_and_nothing_else) {
    struct mock *mock = mock_start(NULL);
    mock_send(mock, &(struct frame){.applied = mock->last_batch + 1});
    check_dropped(mock, "a batch that was never sent");

    mock = mock_start(NULL);
    mock_send(mock, &(struct frame){.age = NAN});
    check_dropped(mock, "not finite");

    // An array of four billion values, in five bytes.
    mock = mock_start(NULL);
    mock_send_bytes(mock, "\xdd\xff\xff\xff\xff", 5);
    check_dropped(mock, "");

    uint8_t nested[64];
    memset(nested, 0x91, sizeof nested);
    mock = mock_start(NULL);
    mock_send_bytes(mock, nested, sizeof nested);
    check_dropped(mock, "");
}

TEST(a_frame_may_be_split_at_any_byte) {
    struct mock *mock = mock_start(NULL);
    struct body_state state = {foreign_ball(1), {&(struct extra){0, 5}, 1}};
    byte_buffer bytes = {0};
    CHECK(encode_notice(&bytes, METHOD_FRAME, &(struct frame){.bodies = {&state, 1}}));
    mock->deaf = true;
    for (size_t i = 0; i < bytes.count; i++) {
        CHECK(!is_valid(mock->shard, 0));
        mock_send_bytes(mock, bytes.items + i, 1);
    }
    CHECK_INT(CALL(mock->shard.script, "A3D_GetExtra", 0, 0), 5);
    array_free(&bytes);
    mock_stop(mock);
}

static void speak_another_version(struct mock *mock) {
    mock->welcome.version = PROTOCOL_VERSION + 1;
}

static void refuse_the_version(struct mock *mock) {
    static const struct failure refusal = {FAILURE_VERSION, "too old"};
    mock->refusal = &refusal;
}

TEST(a_daemon_of_another_version_gets_one_line_that_says_what_to_do) {
    void (*const ways[])(struct mock *) = {speak_another_version, refuse_the_version};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct mock *mock = mock_start(ways[i]);
        CHECK(HOST_WAIT(mock->greetings == 2, PATIENCE));
        host_tick(mock->shard.host);
        CHECK(!is_connected(mock->shard));
        CHECK_INT(host_count_log_lines(mock->shard.host, "install the same release"), 1);
        mock_stop(mock);
    }
}

TEST(what_an_older_daemon_lacks_fails_with_one_line) {
    struct mock *mock = mock_start(NULL);
    struct welcome released;
    record_init(welcome_schema(), &released);
    CHECK(released.properties == PROPERTY_ROLLING_RESISTANCE && released.commands == COMMAND_WAKE);
    mock->welcome.properties = released.properties;
    mock->welcome.commands = released.commands;
    mock_reconnect(mock);
    struct host_script *script = mock->shard.script;
    int ball = add_ball(mock->shard, v3(0, 0, 1)), other = add_ball(mock->shard, v3(0, 0, 5));
    mock_catch_up(mock);
    mock->commands.count = 0;
    CHECK(!CALL(script, "A3D_SetAirDrag", ball, 0.1) && !CALL(script, "A3D_SetFrozen", ball, 1) &&
          !CALL(script, "A3D_Sleep", ball) && !CALL(script, "A3D_IgnoreObject", ball, other, 1.0));
    CHECK(is_moving(mock->shard, ball) && CALL(script, "A3D_SetMass", ball, 3.0));
    mock_catch_up(mock);
    CHECK_INT(mock->commands.count, 1);
    CHECK_INT(host_count_log_lines(mock->shard.host, "older release"), 1);
    mock_stop(mock);
}
