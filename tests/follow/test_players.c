// The budget of each player, and the scenes that try it, cut short.
#include "client-component/follow/follow.h"
#include "common/random.h"
#include "tests/follow/outings.h"
#include "tests/follow/watch.h"

static int add_flyer(vec3 position, int model) {
    struct body ball = weightless(rig_ball(0.2, position));
    ball.velocity = v3(0.5, 0, 0);
    ball.model = model;
    return rig_create(ball);
}

static void add_actor(vec3 position) {
    int id = rig_create(rig_character(position));
    CHECK(CALL(rig.script, "A3D_AttachActor", id, host_add_actor(rig.host, position)->id));
    rig_set_vector(id, PROPERTY_INPUT, v3(0.2, 0, 0));
}

static void add_streamer_flyer(vec3 position) {
    int object = host_create_dynamic_object(rig.host, RIG_MODEL, position, v3_splat(0));
    CHECK(CALL(rig.script, "A3D_AttachDynamicObject", add_flyer(position, -1), object));
}

// From second `from`, so that it leaves out the creations, which cannot wait.
static struct traffic traffic_since(const struct visitor *visitor, double from) {
    host_rpc_list late = visitor->sent;
    for (; late.count > 0 && late.items->time < from; late.count--)
        late.items++;
    return count_traffic(&late, from, rig_now());
}

TEST_CASES(objects_of_every_kind_and_actors_share_a_third_of_the_limit_that_bans, 5) {
    rig_start((struct rig_options){.nearby = true, .acks_limit = 600, .streamer = true});
    struct visitor *visitor = visitor_join(v3(0, 0, 1));
    rig_run(0.2);
    for (int i = 0; i < 80; i++, rig_run(0.01)) {
        int kind = number < 4 ? number : i % 4;
        if (kind < 2)
            CHECK(CALL(rig.script, "A3D_SetShowMode", add_flyer(v3(0, i, 5), RIG_MODEL), kind));
        else
            (kind == 2 ? add_streamer_flyer : add_actor)(v3(0, i, 0.9));
    }
    visitor_run(visitor, 24);
    CHECK(traffic_since(visitor, 3).most_rpcs <= 200);
    CHECK_THAT(traffic_since(visitor, 20).rpcs > 160, "%g", traffic_since(visitor, 20).rpcs);
    CHECK_NEAR(rig.viewers[0].rpcs, traffic_since(visitor, 20).rpcs, 30);
    CHECK_INT(rig.viewers[0].full_ceiling, 200);
    rig_stop();
    visitor_free(visitor);
}

TEST(a_crowd_of_actors_costs_nothing_to_a_player_elsewhere) {
    rig_start((struct rig_options){.acks_limit = 600, .streamer = true});
    host_add_player(rig.host, v3(-190, -190, 1));
    host_add_player(rig.host, v3(190, 190, 1));
    rig_run(0.2);
    for (int i = 0; i < 30; i++)
        add_actor(v3(-190, i - 190, 0.9));
    add_actor(v3(190, 190, 0.9));
    rig_run(4);
    int placed = 0;
    ARRAY_EACH (rpc, host_rpcs(rig.host))
        placed += rpc->kind == HOST_RPC_ACTOR_POSITION && rpc->id == 30;
    CHECK_NEAR(placed, 4 * 20, 2);
    CHECK_NEAR(rig.viewers[1].rpcs, 20, 2);
    CHECK(rig.viewers[0].rpcs > 160);
    rig_stop();
}

TEST(the_reach_of_a_streamer_object_or_an_actor_says_who_pays_and_not_its_body) {
    rig_start((struct rig_options){.streamer = true});
    host_add_player(rig.host, v3(0, 0, 1))->world = 5;
    host_add_player(rig.host, v3(500, 0, 1))->world = 2;
    host_add_player(rig.host, v3(900, 0, 1))->world = 2;
    host_add_player(rig.host, v3(0, 0, 1))->world = 3;
    add_streamer_flyer(v3(0, 9, 5));
    host_set_dynamic_object_reach(rig.host, 1, 2, 600);
    int walker = rig_create(rig_character(v3(0, 5, 0.9)));
    struct host_entity *actor = host_add_actor(rig.host, v3(0, 5, 0.9));
    actor->world = 3;
    CHECK(CALL(rig.script, "A3D_AttachActor", walker, actor->id));
    rig_set_vector(walker, PROPERTY_INPUT, v3(0.2, 0, 0));
    rig_set(0, PROPERTY_WORLD, 5);
    rig_set(walker, PROPERTY_WORLD, 5);
    rig_run(4);
    CHECK_INT(rig.viewers[0].rpcs, 0);
    CHECK_NEAR(rig.viewers[1].rpcs, 2 / 0.3, 2);
    CHECK_INT(rig.viewers[2].rpcs, 0);
    CHECK_NEAR(rig.viewers[3].rpcs, 20, 2);
    rig_stop();
}

TEST(the_component_holds_the_ceiling_whatever_the_daemon_orders) {
    rig_start((struct rig_options){.nearby = true, .player_objects = 20, .acks_limit = 300});
    struct visitor *visitor = visitor_join(v3(0, 0, 1));
    for (int i = 0; i < 100; i++)
        add_flyer(v3(500, i, 5), RIG_MODEL);
    rig_run(0.2);
    struct random random = {3};
    static const double numbers[] = {0, 1, 0.3, -1, 1e30, 1e-30};
    for (int tick = 0; tick < 600; tick++) {
        struct object_order orders[20];
        for (size_t i = 0; i < COUNT_OF(orders); i++)
            orders[i] =
                (struct object_order){(enum order_kind)random_below(&random, 7),
                                      i % 8 ? 0 : (uint32_t)random_below(&random, 5000),
                                      rig.viewers[0].visit,
                                      handle_make(RIG_IDENTITY, 1 + (uint32_t)random_below(&random, 120)),
                                      v3(numbers[random_below(&random, 6)], tick, 0),
                                      quat_make(0, 0, 0, i % 9 ? 1 : 5),
                                      random_below(&random, 1000),
                                      numbers[random_below(&random, 6)]};
        follow_take_frame(&(struct frame){.orders = {orders, COUNT_OF(orders)}}, 60);
        visitor_run(visitor, RIG_TICK_SECONDS / 2);
        CHECK(host_count_player_objects(rig.host, 0) <= 20);
    }
    CHECK(traffic_since(visitor, 0).most_rpcs <= 100);
    CHECK(traffic_since(visitor, 0).rpcs > 50);
    ARRAY_EACH (rpc, &visitor->sent)
        CHECK(v3_length(rpc->position) + v3_length(rpc->target) < 2000 && isfinite(rpc->speed));
    rig_stop();
    visitor_free(visitor);
}

TEST_CASES(heavy_global_traffic_gets_one_line_in_the_log, 2) {
    rig_start((struct rig_options){0});
    host_add_player(rig.host, v3(0, 0, 1));
    for (int i = 0; i < (number ? 150 : 50); i++)
        add_flyer(v3(0, i, 5), RIG_MODEL);
    rig_run(8);
    CHECK_INT(host_count_log_lines(rig.host, "set a3d.objects to \"nearby\""), number);
    rig_stop();
}

TEST(in_a_small_city_objects_follow_closely_and_a_far_player_gets_nothing) {
    struct city city = {.places = 1, .resting = 400, .seconds = 4};
    city_run(&city);
    CHECK_THAT(city.distance.p99 <= 0.15 && city.distance.p99 > 0, "%g", city.distance.p99);
    CHECK(city.most_rpcs <= 1000);
    CHECK_INT(city.far_rpcs, 0);
}

TEST(in_the_rain_the_nearest_objects_follow_closely) {
    struct downpour rain = {.nearby = true, .seconds = 8};
    downpour_run(&rain);
    CHECK_THAT(rain.distance.median <= 0.2 && rain.distance.median > 0, "%g", rain.distance.median);
    CHECK(rain.traffic.most_rpcs <= 1000);
}

TEST_CASES(in_the_rain_a_poor_link_is_neither_banned_nor_clogged, 2) {
    struct downpour rain = {true, true, {.loss = number ? 0.02 : 0}, number ? 0 : 2, .seconds = 14};
    downpour_run(&rain);
    CHECK(!rain.report.banned && !rain.report.timed_out);
    CHECK_THAT(rain.report.worst_delay < rain.stall + 1, "%g s", rain.report.worst_delay);
    CHECK_THAT(rain.late_rpcs > 80, "%g", rain.late_rpcs);
}

TEST(walking_npcs_take_nothing_from_objects) {
    struct spread alone = parade_run(0, 3), crowded = parade_run(100, 3);
    CHECK(alone.p99 > 0);
    CHECK_NEAR(crowded.p99, alone.p99, 0);
}
