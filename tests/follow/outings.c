#include "tests/follow/outings.h"

#include "common/random.h"
#include "tests/follow/scenes.h"
#include "tests/map/fixtures.h"

enum { PLACES_LIMIT = 20, PLACES_IN_A_ROW = 5, PLACE_PLAYERS = 10, NEAREST = 50, BALLS = 30 };

#define PLACE_HALF 150.0
#define CLOSE_DISTANCE 30.0
#define NEAR_DISTANCE 10.0
#define STALL_START 8.0

// The step after a body's creation is the first that can show it.
#define APPEARING_SECONDS 0.04

static struct {
    struct stage *stages[PLACES_LIMIT];
    struct visitor *visitors[PLACES_LIMIT];
    struct host_entity *players[PLACES_LIMIT][PLACE_PLAYERS];
    int count;
    uint64_t frame;
    double from, apart;
    double looks[2], misses[2]; // Within CLOSE_DISTANCE, and within NEAR_DISTANCE.
    samples distances;
    void (*look)(double time);
} outing;

static void on_step(void *context) {
    (void)context;
    for (double time; (time = (double)outing.frame * GAUGE_FRAME_SECONDS) <= rig_step_time(rig.step);
         outing.frame++)
        if (time >= outing.from)
            outing.look(time);
}

static void watch_from(double second, void (*look)(double time)) {
    outing.from = second;
    outing.look = look;
    rig.on_step = on_step;
}

static bool is_due_on_screen(int id, double time) {
    const struct body *body = rig_body(id);
    return body && body->kind == BODY_MOVING && time > rig.bodies.items[id].born + APPEARING_SECONDS;
}

static void look_at_city(double time) {
    ARRAY_EACH (motion, &rig.result.motions) {
        int id = rig_id(motion->handle);
        for (int place = 0; place < outing.count && is_due_on_screen(id, time); place++) {
            double distance = v3_distance(motion->position, outing.visitors[place]->player->position);
            if (distance > CLOSE_DISTANCE)
                continue;
            double error = visitor_error(outing.visitors[place], id, time);
            array_push(&outing.distances, error);
            for (int i = 0; i <= (distance <= NEAR_DISTANCE); i++) {
                outing.looks[i]++;
                outing.misses[i] += error > 1;
            }
        }
    }
}

static vec3 place_centre(int place) {
    int row = place / PLACES_IN_A_ROW;
    return v3((place % PLACES_IN_A_ROW - 2) * PLACES_APART, (row - 1.5) * PLACES_APART, 0);
}

static void tick_city(void *context) {
    (void)context;
    for (int place = 0; place < outing.count && rig_now() >= place * outing.apart; place++) {
        if (!outing.stages[place])
            outing.stages[place] =
                scene_begin(SCENE_WAVES, (uint64_t)place + 1, place_centre(place), PLACE_PLAYERS);
        scene_tick(outing.stages[place]);
        for (int i = 0; i < PLACE_PLAYERS; i++)
            outing.players[place][i]->position = scene_walker(outing.stages[place], i);
    }
}

// The crates lie in rows around the waves' ground.
static void build_place(int place, int resting) {
    vec3 centre = place_centre(place);
    int side = (int)ceil(sqrt(resting * 1.1));
    for (int i = 0; resting > 0; i++) {
        int row = i / side;
        vec3 at = v3((2.0 * (i % side) / side - 1) * PLACE_HALF, (2.0 * row / side - 1) * PLACE_HALF, 0.4);
        struct body crate = rig_box(v3_splat(0.8), v3_add(centre, at));
        crate.awake = false;
        if (v3_length(at) > CLOSE_DISTANCE)
            rig_create(crate), resting--;
    }
    outing.visitors[place] = visitor_join(centre);
    for (int i = 0; i < PLACE_PLAYERS; i++)
        outing.players[place][i] = i ? host_add_player(rig.host, centre) : outing.visitors[place]->player;
}

static void run_city(void *data) {
    struct city *city = data;
    struct map *map = fixture_flat_map(v3_splat(0), 200, 32);
    rig_start((struct rig_options){.map = map, .nearby = true});
    for (; outing.count < city->places; outing.count++)
        build_place(outing.count, city->resting);
    int far = host_add_player(rig.host, v3_sub(place_centre(0), v3(1000, 0, 0)))->id;
    outing.apart = city->apart;
    rig.on_tick = tick_city;
    // The first wave comes as the players arrive, and shares their budgets with all that lies there.
    const double from = 9.9;
    watch_from(from, look_at_city);
    rig_run(from + city->seconds);

    ARRAY_EACH (rpc, host_rpcs(rig.host)) {
        city->far_rpcs += !rpc->personal || rpc->player == far;
        city->mean_rpcs += (rpc->time >= from) / (city->seconds * city->places * PLACE_PLAYERS);
    }
    city->missing = outing.misses[0] / max_of(1, outing.looks[0]);
    city->missing_near = outing.misses[1] / max_of(1, outing.looks[1]);
    city->distance = spread_of(&outing.distances);
    for (int place = 0; place < outing.count; place++) {
        visitor_receive(outing.visitors[place]);
        city->most_rpcs =
            (int)max_of(city->most_rpcs, count_traffic(&outing.visitors[place]->sent, 0, 1).most_rpcs);
        visitor_free(outing.visitors[place]);
        free(outing.stages[place]);
    }
    rig_stop();
    map_close(map);
}

void city_run(struct city *city) {
    rig_apart(run_city, city, sizeof *city);
}

struct neighbour {
    double distance;
    int id;
};

static int by_distance(const void *left, const void *right) {
    double a = ((const struct neighbour *)left)->distance, b = ((const struct neighbour *)right)->distance;
    return (a > b) - (a < b);
}

static void look_at_nearest(double time) {
    struct visitor *visitor = outing.visitors[0];
    ARRAY(struct neighbour) all = {0};
    ARRAY_EACH (motion, &rig.result.motions)
        if (is_due_on_screen(rig_id(motion->handle), time))
            array_push(&all, (struct neighbour){v3_distance(motion->position, visitor->player->position),
                                                rig_id(motion->handle)});
    if (all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, by_distance);
    for (size_t i = 0; i < all.count && i < NEAREST; i++)
        array_push(&outing.distances, visitor_error(visitor, all.items[i].id, time));
    array_free(&all);
}

static void run_downpour(void *data) {
    struct downpour *downpour = data;
    rig_start((struct rig_options){.nearby = downpour->nearby});
    struct visitor *visitor = outing.visitors[0] = visitor_join(v3(0, 0, 1));
    if (downpour->linked) {
        visitor_connect(visitor, downpour->link);
        link_model_stall(visitor->link, STALL_START, downpour->stall);
    }
    rig.on_tick = scene_tick;
    rig.tick_context = scene_begin(SCENE_RAIN, downpour->link.seed + 1, v3_splat(0), 0);
    watch_from(5, look_at_nearest);
    visitor_run(visitor, downpour->seconds);
    downpour->distance = spread_of(&outing.distances);
    downpour->traffic = count_traffic(&visitor->sent, outing.from, rig_now());
    downpour->late_rpcs = count_traffic(&visitor->sent, rig_now() - 3, rig_now()).rpcs;
    if (visitor->link)
        downpour->report = link_model_report(visitor->link);
    free(rig.tick_context);
    rig_stop();
    visitor_free(visitor);
}

void downpour_run(struct downpour *downpour) {
    rig_apart(run_downpour, downpour, sizeof *downpour);
}

struct parade {
    int npcs;
    double seconds;
    struct spread distance;
};

static void run_parade(void *data) {
    struct parade *parade = data;
    struct random random = {1};
    rig_start((struct rig_options){0});
    host_add_player(rig.host, v3(0, 0, 1));
    for (int i = 0; i < BALLS; i++)
        rig_create(rig_ball(0.2, v3(0, -2.0 * i - 20, 0.2)));
    for (int i = 0; i < parade->npcs; i++) {
        int row = i / 20, id = rig_create(rig_character(v3(-100 + 2 * row, 2.0 * (i % 20) + 20, 0.9)));
        CALL(rig.script, "A3D_AttachNPC", id, host_add_npc(rig.host, v3_splat(0))->id);
        rig_set_vector(id, PROPERTY_INPUT, v3(1, 0, 0));
    }
    struct gauge *gauge = gauge_start(0, 1);
    for (int round = 0; rig_now() < parade->seconds; round++) {
        for (int id = 0; id < BALLS; id++) {
            double across = random_between(&random, 3, 8) * (round % 2 ? -1 : 1);
            rig_set_vector(id, PROPERTY_VELOCITY, v3(across, 0, random_between(&random, 3, 8)));
        }
        rig_run(3);
    }
    parade->distance = gauge_finish(gauge).views[0].distance;
    rig_stop();
}

struct spread parade_run(int npcs, double seconds) {
    struct parade parade = {npcs, seconds};
    rig_apart(run_parade, &parade, sizeof parade);
    return parade.distance;
}
