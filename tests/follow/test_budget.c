// The two limits, and who goes first under them.
#include "client-component/follow/follow.h"
#include "tests/follow/watch.h"

enum { OTHER_SHARD = RIG_IDENTITY + 1 };

// Each needs more than three moves a second, for ever. They are made slowly, to leave the budget alone.
static void add_flyers(int count, double speed, double seconds_apart) {
    for (int i = 0; i < count; i++) {
        struct body ball = weightless(rig_ball(0.2, v3(0, (double)rig.bodies.count, 5)));
        ball.velocity = v3(speed, 0, 0);
        rig_create(ball);
        rig_run(seconds_apart);
    }
}

// The planner then plans for that shard, and leaves this one to hold its own budget.
static void add_roomy_shard(void) {
    engine_budget(rig.engine, OTHER_SHARD, &(struct move_budget){.updates_limit = 9999, .allowance = 9999});
}

static int moves_of(int id, size_t mark) {
    const host_rpc_list *rpcs = host_rpcs(rig.host);
    int count = 0, object = rig_object(id);
    for (size_t i = mark; i < rpcs->count; i++)
        count += rpcs->items[i].kind == HOST_RPC_MOVE && rpcs->items[i].id == object;
    return count;
}

static struct traffic traffic_of_last(double seconds) {
    return count_traffic(host_rpcs(rig.host), rig_now() - seconds, rig_now());
}

TEST_CASES(updates_fill_their_limit_and_never_pass_it, 2) {
    bool shared = number;
    rig_start((struct rig_options){.max_updates = 100});
    if (shared)
        add_roomy_shard();
    add_flyers(100, 3, 0.02);
    rig_run(5);
    struct traffic traffic = traffic_of_last(3);
    CHECK(traffic.most_updates <= 100);
    CHECK(traffic.updates > 90);
    CHECK_NEAR((double)follow_update_count(), traffic_of_last(100).updates * 100, 0.5);
    CHECK_NEAR(rig.budget.updates, traffic.updates, 5);
    CHECK_INT(rig.budget.updates_limit, 100);
    CHECK_INT(rig.budget.rpcs_limit, 1000);
    CHECK(!shared || rig.budget.waiting > 50);
    rig_stop();
}

TEST(rpcs_stay_within_a_third_of_the_limit_that_bans) {
    rig_start((struct rig_options){.acks_limit = 300});
    add_flyers(100, 3, 0.02);
    for (int round = 0; round < 100; round++) {
        rig_set_vector(round, PROPERTY_POSITION, v3(0, round, 9));
        rig_run(0.05);
    }
    struct traffic traffic = traffic_of_last(3);
    CHECK(traffic.most_rpcs <= 100);
    CHECK(traffic.rpcs > 85);
    rig_stop();
}

TEST(the_daemon_plans_little_more_than_can_be_sent) {
    rig_start((struct rig_options){.max_updates = 100});
    add_flyers(200, 3, 0.015);
    rig_run(2);
    size_t mark = watch_mark();
    rig_run(3);
    CHECK((double)rig.moves.count < 1.1 * count_since(mark, HOST_RPC_MOVE));
    rig_stop();
}

TEST_CASES(an_overload_is_spread_over_the_second, 2) {
    bool shared = number;
    rig_start((struct rig_options){.max_updates = 200});
    if (shared)
        add_roomy_shard();
    add_flyers(180, 3, 0);
    rig_run(4);
    for (int tenth = 0; tenth < 20; tenth++) {
        size_t mark = watch_mark();
        rig_run(0.1);
        CHECK_NEAR(count_since(mark, HOST_RPC_MOVE), 19, 10);
    }
    rig_stop();
}

TEST_CASES(the_furthest_go_first_and_none_starves, 2) {
    bool shared = number;
    rig_start((struct rig_options){.max_updates = 40});
    if (shared)
        add_roomy_shard();
    add_flyers(20, 0.05, 0.05);
    add_flyers(20, 20, 0.05);
    rig_run(1);
    size_t mark = watch_mark();
    rig_run(10);
    for (int slow = 0; slow < 20; slow++) {
        CHECK(moves_of(slow, mark) >= 2);
        CHECK(moves_of(20 + slow, mark) > 2 * moves_of(slow, mark));
    }
    rig_stop();
}

TEST(creations_and_destructions_happen_at_once_and_moves_give_way) {
    rig_start((struct rig_options){.max_updates = 10});
    add_flyers(30, 3, 0);
    CHECK_INT(host_count_objects(rig.host), 30);
    rig_run(0.99);
    CHECK_INT(count_since(0, HOST_RPC_MOVE), 0);
    rig_run(1);
    CHECK(count_since(0, HOST_RPC_MOVE) > 0);
    for (int id = 0; id < 30; id++)
        rig_destroy(id);
    CHECK_INT(host_count_objects(rig.host), 0);
    rig_stop();
}

TEST(room_is_kept_for_bursts_of_creations_like_the_last) {
    rig_start((struct rig_options){.max_updates = 200});
    for (int wave = 0; wave < 6; wave++) {
        add_flyers(40, 3, 0);
        rig_run(2);
    }
    struct traffic traffic = traffic_of_last(4);
    CHECK(traffic.most_updates <= 200);
    CHECK(traffic.updates > 140);
    rig_stop();
}

TEST(teleports_wait_for_room_and_then_go_first) {
    rig_start((struct rig_options){.max_updates = 20});
    add_roomy_shard();
    add_flyers(30, 30, 0.1);
    rig_run(2);
    size_t mark = watch_mark();
    for (int id = 0; id < 5; id++) {
        rig_set_vector(id, PROPERTY_VELOCITY, v3_splat(0));
        rig_set_vector(id, PROPERTY_POSITION, v3(-9, id, 5));
    }
    while (count_since(mark, HOST_RPC_SET_POSITION) < 5 && rig_now() < 10)
        rig_tick();
    CHECK(count_since(mark, HOST_RPC_MOVE) <= 2); // The turns of the overdue.
    for (int id = 0; id < 5; id++)
        CHECK_VEC(seen_now(false, rig_object(id)).position, v3(-9, id, 5), 0.01);
    CHECK(traffic_of_last(1).most_updates <= 20);
    rig_stop();
}

TEST(endless_teleports_starve_no_move) {
    rig_start((struct rig_options){.max_updates = 20});
    add_flyers(10, 1, 0.1);
    size_t mark = watch_mark();
    for (int tick = 0; tick < 1000; tick++) {
        for (int id = 1; id < 10; id++)
            rig_set_vector(id, PROPERTY_POSITION, v3(tick % 50, id, 5));
        rig_tick();
    }
    CHECK(moves_of(0, mark) >= 2);
    CHECK(traffic_of_last(1).most_updates <= 20);
    rig_stop();
}

TEST(every_object_reaches_its_resting_pose_however_tight_the_budget) {
    rig_start((struct rig_options){.max_updates = 10});
    for (int i = 0; i < 25; i++) {
        struct body crate = rig_box(v3_splat(0.5), v3(0, 3 * i, 2));
        crate.spin = v3(i, 2, 1);
        rig_create(crate);
    }
    rig_run(12);
    for (int id = 0; id < 25; id++)
        check_rests_on(false, rig_object(id), id);
    bool told = false;
    ARRAY_EACH (report, &rig.reports) {
        told |= report->held;
    }
    CHECK(told);
    rig_stop();
}
