#include "tests/follow/scenes.h"

#include "common/random.h"
#include "common/rotation.h"

enum {
    POOL_BALLS = 16,
    WAVE_BOXES = 100,
    CROWD_BOXES = 500,
    CROWD_KICKS = 50,
    PLAYERS = 50,
    RAIN_BOXES = 900
};

#define PEN_HALF 30.0
#define WALKING_SPEED 1.5
#define PLAYER_SYNC_SECONDS 0.03

struct walker {
    int id;
    vec3 position, goal;
};

struct stage {
    enum scene scene;
    struct random random;
    vec3 centre; // Of the waves and the walkers.
    int players;
    double next_round, next_walk;
    int first_body, tables;
    struct walker walkers[PLAYERS];
    int walker_count;
    uint64_t step_seen;
};

static double between(struct stage *stage, double low, double high) {
    return random_between(&stage->random, low, high);
}

static vec3 heading(double angle, double length, double height) {
    return v3(length * cos(angle), length * sin(angle), height);
}

static quat any_yaw(struct stage *stage) {
    return quat_from_turn(v3(0, 0, between(stage, -PI, PI)));
}

static vec3 anywhere(struct stage *stage, double height) {
    double x = between(stage, 1 - PEN_HALF, PEN_HALF - 1);
    return v3_add(stage->centre, v3(x, between(stage, 1 - PEN_HALF, PEN_HALF - 1), height));
}

static void fence(vec3 centre, double half_x, double half_y, double height, double width) {
    for (int side = -1; side <= 1; side += 2) {
        rig_create(rig_wall(v3(2 * (half_x + width), width, height),
                            v3_add(centre, v3(0, side * (half_y + width / 2), height / 2))));
        rig_create(rig_wall(v3(width, 2 * half_y, height),
                            v3_add(centre, v3(side * (half_x + width / 2), 0, height / 2))));
    }
}

static void add_pool_ball(vec3 position) {
    struct body ball = rig_ball(0.05, position);
    ball.mass = 0.17;
    ball.linear_damping = ball.angular_damping = 0.3;
    ball.bounce = 0.8;
    rig_create(ball);
}

static void set_tables(struct stage *stage, int count) {
    stage->tables = count;
    for (int table = 0; table < count; table++)
        fence(v3(5 * table, 0, 0), 1.1, 0.55, 1, 0.2);
    stage->first_body = (int)rig.bodies.count;
    for (int table = 0; table < count; table++) {
        add_pool_ball(v3(5 * table - 0.55, 0, 0.05));
        for (int row = 0; row < 5; row++) {
            for (int seat = 0; seat <= row; seat++)
                add_pool_ball(v3(5 * table + 0.45 + 0.088 * row, 0.101 * (seat - row / 2.0), 0.05));
        }
    }
}

static void add_walkers(struct stage *stage) {
    for (; stage->walker_count < stage->players; stage->walker_count++) {
        struct body player = body_defaults(BODY_PLAYER);
        player.position = anywhere(stage, 0.9);
        stage->walkers[stage->walker_count] =
            (struct walker){rig_create(player), player.position, anywhere(stage, 0.9)};
    }
}

static void walk(struct stage *stage) {
    for (int i = 0; i < stage->walker_count; i++) {
        struct walker *walker = &stage->walkers[i];
        if (v3_distance(walker->position, walker->goal) < 0.5)
            walker->goal = anywhere(stage, 0.9);
        vec3 velocity = v3_scale(v3_normalize(v3_sub(walker->goal, walker->position)), WALKING_SPEED);
        walker->position = v3_add_scaled(walker->position, velocity, PLAYER_SYNC_SECONDS);
        rig_write(&(struct command){COMMAND_POSE, .pose = {rig_body(walker->id)->handle, walker->position,
                                                           quat_identity(), velocity}});
    }
}

static void fill_pen(struct stage *stage) {
    fence(v3_splat(0), PEN_HALF, PEN_HALF, 20, 1);
    stage->first_body = (int)rig.bodies.count;
    while ((int)rig.bodies.count < stage->first_body + CROWD_BOXES) {
        struct body box = rig_box(v3_splat(0.8), anywhere(stage, 0.4));
        box.mass = 2;
        box.rotation = any_yaw(stage);
        int other = stage->first_body;
        while (rig_body(other) && v3_distance(rig_body(other)->position, box.position) > 1.15)
            other++;
        if (!rig_body(other))
            rig_create(box);
    }
}

static void throw_wave(struct stage *stage) {
    for (int i = 0; i < WAVE_BOXES; i++) {
        double angle = 2 * PI * i / WAVE_BOXES, outward = between(stage, 3, 8);
        struct body box = rig_box(v3(0.3, 0.2, 0.2), v3_add(stage->centre, heading(angle, 7, 1)));
        box.velocity = heading(angle, outward, between(stage, 2, 5));
        box.rotation = any_yaw(stage);
        rig_create(box);
    }
}

static void kick_crowd(struct stage *stage) {
    for (int i = 0; i < CROWD_KICKS; i++) {
        int id = stage->first_body + (int)random_below(&stage->random, CROWD_BOXES);
        double angle = between(stage, -PI, PI), outward = between(stage, 2, 6);
        rig_set_vector(id, PROPERTY_VELOCITY, heading(angle, outward, between(stage, 0, 4)));
    }
}

static void add_raindrop(struct stage *stage) {
    struct body box = rig_box(v3_splat(0.5), anywhere(stage, between(stage, 10, 100)));
    box.rotation = quat_mul(any_yaw(stage), quat_from_turn(v3(between(stage, 0, PI), 0, 0)));
    rig_create(box);
}

// Gives the seconds until the next one.
static double play_round(struct stage *stage) {
    for (int table = 0; table < stage->tables; table++) {
        rig_set_vector(stage->first_body + table * POOL_BALLS, PROPERTY_VELOCITY,
                       heading(between(stage, -PI, PI), 6, 0));
    }
    if (stage->scene == SCENE_WAVES)
        throw_wave(stage);
    if (stage->scene == SCENE_CROWD)
        kick_crowd(stage);
    return stage->tables ? 6 : stage->scene == SCENE_WAVES ? 10 : 2;
}

static void destroy_stopped(struct stage *stage) {
    for (size_t i = 0; i < rig.result.events.count; i++) {
        const struct event *event = &rig.result.events.items[i];
        if (event->kind != EVENT_STOPPED || !rig_body(rig_id(event->subject)))
            continue;
        rig_destroy(rig_id(event->subject));
        if (stage->scene == SCENE_RAIN)
            add_raindrop(stage);
    }
}

void scene_tick(void *context) {
    struct stage *stage = context;
    if (rig.step != stage->step_seen && (stage->scene == SCENE_WAVES || stage->scene == SCENE_RAIN))
        destroy_stopped(stage);
    stage->step_seen = rig.step;
    if (rig_now() >= stage->next_round)
        stage->next_round += play_round(stage);
    for (; rig_now() >= stage->next_walk; stage->next_walk += PLAYER_SYNC_SECONDS)
        walk(stage);
}

static void set_stage(struct stage *stage) {
    enum scene scene = stage->scene;
    if (scene == SCENE_POOL || scene == SCENE_EIGHT_POOLS)
        set_tables(stage, scene == SCENE_POOL ? 1 : 8);
    if (scene == SCENE_CROWD || scene == SCENE_CROWD_AT_REST)
        fill_pen(stage);
    if (scene == SCENE_WAVES || scene == SCENE_CROWD)
        add_walkers(stage);
    if (scene == SCENE_FALLING_CRATE)
        rig_create(rig_box(v3_splat(0.8), v3(0, 0, 5000)));
    for (int i = 0; scene == SCENE_RAIN && i < RAIN_BOXES; i++)
        add_raindrop(stage);
}

struct stage *scene_begin(enum scene scene, uint64_t seed, vec3 centre, int players) {
    struct stage *stage = allocate(1, sizeof *stage);
    *stage = (struct stage){scene, {seed}, centre, players, rig_now(), rig_now()};
    set_stage(stage);
    return stage;
}

vec3 scene_walker(const struct stage *stage, int index) {
    return stage->walkers[index].position;
}

const char *scene_name(enum scene scene) {
    static const char *const names[] = {"pool",          "eight pools",   "waves", "crowd",
                                        "crowd at rest", "falling crate", "rain"};
    return names[scene];
}

double scene_goal(enum scene scene) {
    static const double goals[] = {48, 300, 125, 600, 0, 4, 1000};
    return goals[scene];
}

struct showing {
    struct stage stage;
    double from, until;
    struct reading reading;
};

static void show(void *data) {
    struct showing *showing = data;
    rig_start((struct rig_options){0});
    set_stage(&showing->stage);
    rig.on_tick = scene_tick;
    rig.tick_context = &showing->stage;
    struct gauge *gauge = gauge_start(0, showing->from);
    rig_run(showing->until - rig_now());
    showing->reading = gauge_finish(gauge);
    rig_stop();
}

struct reading scene_run(enum scene scene, uint64_t seed, double from, double until) {
    struct showing showing = {{.scene = scene, .random = {seed}, .players = PLAYERS}, from, until};
    rig_apart(show, &showing, sizeof showing);
    return showing.reading;
}
