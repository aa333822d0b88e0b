// Who is called, in what order, and what a callback may do.
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/command.h"

static const char *event_name(struct mock *mock, size_t index) {
    const host_event_list *events = host_events(mock->shard.host);
    return index < events->count ? events->items[index].name : "";
}

static struct body put_to_sleep(struct mock *mock, int id) {
    struct body body = mock_created(mock, BODY_MOVING, id);
    body.awake = false;
    mock_send_motion(mock, body_motion(&body), mock->last_batch);
    return body;
}

TEST(crossings_come_first_then_arrivals_stops_and_collisions_each_in_its_owner) {
    struct mock *mock = mock_start(NULL);
    struct shard filter = {mock->shard.host, host_load_filterscript(mock->shard.host)};
    int ball = add_ball(mock->shard, v3(0, 0, 5)), zone = add_zone(filter, v3(0, 0, 0), 1);
    struct body body = put_to_sleep(mock, ball);
    uint64_t zone_handle = mock_created(mock, BODY_ZONE, zone).handle;
    const struct event events[] = {
        {EVENT_COLLIDED, body.handle, {HIT_MAP, 0, 4321}, {1, 2, 3}, 4},
        {EVENT_STOPPED, body.handle, .position = {5, 6, 7}},
        {EVENT_MOVED, zone_handle},
        {EVENT_ENTERED, zone_handle, body_party(&body)},
        {EVENT_LEFT, zone_handle, body_party(&body)},
    };
    mock_send_events(mock, events, COUNT_OF(events), 0);

    const char *const order[] = {"A3D_OnEntered", "A3D_OnLeft",     "A3D_OnMoved",
                                 "A3D_OnStopped", "A3D_OnCollided", ""};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        CHECK_TEXT(event_name(mock, i), order[i]);
    const struct host_event *called = host_events(filter.host)->items;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        CHECK_INT(called[i].script_id, host_script_id(i < 3 ? filter.script : mock->shard.script));
    CHECK(called[0].count == 2 && called[0].args[0] == zone && called[0].args[1] == ball);
    CHECK(called[3].count == 4 && host_float(called[3].args[3]) == 7);
    CHECK(called[4].count == 7 && called[4].args[1] == HIT_MAP && called[4].args[2] == 4321);
    CHECK(host_float(called[4].args[3]) == 1 && host_float(called[4].args[6]) == 4);
    mock_stop(mock);
}

static void replace_subject(struct host_script *script, const struct host_event *event, void *context) {
    struct shard shard = {context, script};
    if (count_events(shard, event->name) == 1) {
        CHECK(CALL(script, "A3D_DestroyObject", event->args[0]));
        CHECK_INT(add_ball(shard, v3(9, 9, 9)), event->args[0]);
    }
}

TEST(a_body_that_is_replaced_in_a_callback_takes_its_events_with_it) {
    struct mock *mock = mock_start(NULL);
    struct body first = mock_created(mock, BODY_MOVING, add_ball(mock->shard, v3(0, 0, 5)));
    struct body second = mock_created(mock, BODY_MOVING, add_ball(mock->shard, v3(1, 0, 5)));
    host_on_public(mock->shard.script, "A3D_OnCollided", replace_subject, mock->shard.host);
    const struct event events[] = {{EVENT_COLLIDED, first.handle, body_party(&second)},
                                   {EVENT_COLLIDED, first.handle, {HIT_MAP}},
                                   {EVENT_COLLIDED, second.handle, body_party(&first)}};
    mock_send_events(mock, events, COUNT_OF(events), 0);
    CHECK_INT(count_events(mock->shard, "A3D_OnCollided"), 2);
    const struct host_event *last = host_find_event(mock->shard.host, "A3D_OnCollided", 1);
    CHECK(last->args[0] == second.id && last->args[2] == NO_ID);
    mock_stop(mock);
}

static void unload_self(struct host_script *script, const struct host_event *event, void *context) {
    (void)event, (void)context;
    host_unload_script(script);
}

TEST(a_script_may_unload_in_a_callback) {
    struct mock *mock = mock_start(NULL);
    struct shard filter = {mock->shard.host, host_load_filterscript(mock->shard.host)};
    struct event hit = {EVENT_COLLIDED,
                        mock_created(mock, BODY_MOVING, add_ball(filter, v3(0, 0, 5))).handle};
    host_on_public(filter.script, "A3D_OnCollided", unload_self, NULL);
    mock_send_events(mock, (const struct event[]){hit, hit}, 2, 0);
    CHECK(count_events(mock->shard, "A3D_OnCollided") == 1 && !is_valid(mock->shard, 0));
    mock_stop(mock);
}

TEST(a_stop_or_an_arrival_that_the_script_has_overtaken_is_skipped) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int ball = add_ball(mock->shard, v3(0, 0, 5)), door = add_floor(mock->shard);
    CHECK(CALL(script, "A3D_MoveObject", door, v3(0, 0, 1), 1.0, v3_splat(0)) > 0);
    struct event events[] = {{EVENT_STOPPED, put_to_sleep(mock, ball).handle},
                             {EVENT_MOVED, mock_created(mock, BODY_STATIC, door).handle}};
    CHECK(CALL(script, "A3D_ApplyImpulse", ball, v3(1, 0, 0)) && CALL(script, "A3D_StopObject", door));
    mock_send_events(mock, events, 2, 0);
    CHECK(CALL(script, "A3D_MoveObject", door, v3(0, 0, 2), 1.0, v3_splat(0)) > 0);
    mock_send_events(mock, events, 2, 2);
    CHECK_INT(host_events(mock->shard.host)->count, 0);
    mock_stop(mock);
}

static void make_ball(struct host_script *script, const struct host_event *event, void *context) {
    CHECK(add_ball((struct shard){context, script}, v3(0, 0, 0)) != event->args[0]);
}

TEST(every_script_hears_of_foreign_bodies_even_one_that_loads_later) {
    struct mock *mock = mock_start(NULL);
    struct body body = body_defaults(BODY_STATIC);
    body.handle = handle_make(77, 1);
    body.shape = box_spec(v3_splat(1));
    mock_send_body(mock, body, 0);
    struct host_script *late = host_load_filterscript(mock->shard.host);
    host_tick(mock->shard.host);
    CHECK_INT(count_events(mock->shard, "A3D_OnForeignCreated"), 2);
    CHECK_INT(host_find_event(mock->shard.host, "A3D_OnForeignCreated", 1)->script_id, host_script_id(late));

    // Its id is not reused until the last script has heard that it went.
    host_on_public(mock->shard.script, "A3D_OnForeignDestroyed", make_ball, mock->shard.host);
    mock_send(mock, &(struct frame){.destroyed = {&body.handle, 1}});
    CHECK_INT(count_events(mock->shard, "A3D_OnForeignDestroyed"), 2);
    CHECK_INT(add_floor(mock->shard), 0);
    mock_stop(mock);
}

TEST(lost_events_are_logged) {
    struct mock *mock = mock_start(NULL);
    mock_send(mock, &(struct frame){.events_lost = 12});
    CHECK_CONTAINS(host_log(mock->shard.host), "[Warning] [a3d] the daemon gave up 12 events");
    mock_stop(mock);
}

TEST(a_tick_has_room_for_more_callbacks_than_a_space_has_bodies) {
    enum { FRAMES = 10, EACH = 2000, SCRIPTS = 14 };
    struct mock *mock = mock_start(NULL);
    struct body_state *states = allocate(EACH, sizeof *states);
    for (uint32_t serial = 0; serial < FRAMES * EACH; serial++) {
        struct body *body = &states[serial % EACH].body;
        *body = body_defaults(BODY_STATIC);
        body->shape = box_spec(v3_splat(1));
        body->handle = handle_make(mock->hello.identity ^ 1, serial + 1);
        if (serial % EACH == EACH - 1)
            mock_send(mock, &(struct frame){.applied = mock->last_batch, .bodies = {states, EACH}});
    }
    for (int i = 0; i < SCRIPTS; i++)
        host_load_filterscript(mock->shard.host);
    host_tick(mock->shard.host);
    CHECK_INT(count_events(mock->shard, "A3D_OnForeignCreated"), (1 + SCRIPTS) * FRAMES * EACH);
    free(states);
    mock_stop(mock);
}

TEST(a_stop_whose_event_died_with_the_daemon_is_told_once) {
    struct mock *mock = mock_start(NULL);
    struct body ball = mock_created(mock, BODY_MOVING, add_ball(mock->shard, v3(1, 2, 3)));
    ball.awake = false;
    mock_send_body(mock, ball, mock->last_batch);
    for (int restart = 0; restart < 2; restart++) {
        mock->welcome.epoch++;
        mock_reconnect(mock);
        CHECK_INT(count_events(mock->shard, "A3D_OnStopped"), 1);
    }
    mock_stop(mock);
}
