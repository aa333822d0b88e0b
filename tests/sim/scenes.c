#include "tests/sim/scenes.h"

#include "common/random.h"
#include "common/rotation.h"
#include "daemon/engine/step/sim.h"
#include "protocol/schema.h"
#include "tests/map/fixtures.h"
#include "tests/sim/jointed_scenes.h"
#include "tests/support/bench.h"
#include "tests/support/dice.h"
#include "world/command.h"

#define BOX_SIZE 0.8
#define BOX_MASS 5
#define CELL_SIZE 4.0
#define WALL_HEIGHT 20.0

enum { THROW_PERIOD = 120, HOP_PERIOD = 60, PILE_LAYERS = 4, ROCK_POINTS = 20 };

struct scene {
    enum scene_kind kind;
    uint32_t count, columns;
    uint64_t seed;
    double pitch;
    struct map *map;
    struct hull *hull;
    scene_command_list commands;
};

static bool is_pile(enum scene_kind kind) {
    return kind == SCENE_PILE || (kind >= SCENE_BARRELS && kind <= SCENE_JUMBLE);
}

static struct hull *make_hull(enum scene_kind kind, uint64_t seed) {
    bool rock = kind == SCENE_MIXED || kind == SCENE_ROCKS || kind == SCENE_JUMBLE;
    struct random random = {seed};
    vec3 points[ROCK_POINTS];
    for (int i = 0; i < ROCK_POINTS; i++)
        points[i] = rock ? random_vector(&random, -0.5, 0.5)
                         : v3_scale(v3((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2 & 1) - 0.5), BOX_SIZE);
    return hull_build(points, rock ? ROCK_POINTS : 8);
}

struct scene *scene_create(enum scene_kind kind, uint32_t count, uint64_t seed) {
    struct scene *scene = allocate(1, sizeof *scene);
    uint32_t columns = (uint32_t)ceil(sqrt(is_pile(kind) ? (double)count / PILE_LAYERS : count));
    *scene = (struct scene){kind, count, columns, seed, is_pile(kind) ? 1.2 : 1.8};
    scene->map =
        kind == SCENE_MIXED
            ? synthetic_map((struct synthetic){1, 1})
            : fixture_flat_map(v3_splat(0), (int)(columns * scene->pitch / CELL_SIZE) + 3, CELL_SIZE);
    scene->hull = make_hull(kind, seed);
    return scene;
}

void scene_destroy(struct scene *scene) {
    map_close(scene->map);
    free(scene->hull);
    array_free(&scene->commands);
    free(scene);
}

const struct map *scene_map(const struct scene *scene) {
    return scene->map;
}

struct physics_settings scene_settings(void) {
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    return settings;
}

struct shape scene_shape(const struct scene *scene, const struct body *body) {
    return (struct shape){body->shape, body->shape.kind == SHAPE_HULL ? scene->hull : NULL};
}

static void add_body(struct scene *scene, struct body body) {
    body.id = (int32_t)scene->commands.count;
    body.handle = handle_make(SCENE_IDENTITY, (uint32_t)body.id + 1);
    array_push(&scene->commands, (struct command){COMMAND_CREATE, .create = body});
}

// Two metres above whatever is highest at a spot near some building.
static vec3 place_on_map(const struct scene *scene, struct random *random) {
    for (;;) {
        uint32_t placement = random_below(random, map_info(scene->map)->placement_count);
        vec3 spot =
            v3_add(map_placement_at(scene->map, placement).transform.position, random_vector(random, -4, 4));
        vec3 from = v3(spot.x, spot.y, 200), to = v3(spot.x, spot.y, -50);
        struct map_hit hit;
        if (max_of(fabs(spot.x), fabs(spot.y)) < 2800 && map_ray(scene->map, MAP_EVERYTHING, from, to, &hit))
            return v3_add(v3_lerp(from, to, hit.fraction), v3(0, 0, 2));
    }
}

// In the list of add_moving.
static uint32_t shape_number(enum scene_kind kind, uint32_t index) {
    static const uint32_t numbers[SCENE_ONE_AWAKE + 1] = {
        [SCENE_HULLS] = 1, [SCENE_ROCKS] = 1, [SCENE_BARRELS] = 3, [SCENE_CAPSULES] = 4};
    return kind == SCENE_MIXED || kind == SCENE_JUMBLE ? index % 5 : numbers[kind];
}

static void add_moving(struct scene *scene, uint32_t index, struct random *random) {
    const struct shape_spec shapes[] = {
        box_spec(v3_splat(BOX_SIZE)),
        {SHAPE_HULL, v3_scale(aabb_half(scene->hull->bounds), 2), scene->hull->centre, 2},
        sphere_spec(0.3),
        cylinder_spec(0.4, 1.1),
        capsule_spec(0.25, 1.2)};
    struct body body = body_defaults(BODY_MOVING);
    uint32_t columns = scene->columns, layer = index / (columns * columns), row = index / columns % columns;
    double first = -0.5 * (columns - 1) * scene->pitch;
    body.shape = shapes[shape_number(scene->kind, index)];
    body.mass = BOX_MASS;
    body.awake = scene->kind < SCENE_ASLEEP;
    body.rotation = quat_from_turn(v3(0, 0, random_between(random, -PI, PI)));
    body.position = scene->kind == SCENE_MIXED
                        ? place_on_map(scene, random)
                        : v3(first + index % columns * scene->pitch, first + row * scene->pitch,
                             BOX_SIZE / 2 + layer + (body.awake ? 0.1 : 0));
    if (is_pile(scene->kind) && scene->kind != SCENE_PILE)
        body.position.z = 0.7 + 1.3 * layer;
    if (scene->kind == SCENE_WORLDS) {
        body.position = v3(1, 1, BOX_SIZE);
        body.world = (int32_t)index;
    }
    add_body(scene, body);
}

static void add_walls(struct scene *scene) {
    double inner = 0.5 * (scene->columns - 1) * scene->pitch + 1, length = 2 * inner + 2;
    for (int i = 0; i < 4; i++) {
        struct body wall = body_defaults(BODY_STATIC);
        double across = i % 2 ? inner + 0.5 : -inner - 0.5;
        wall.shape = box_spec(i < 2 ? v3(1, length, WALL_HEIGHT) : v3(length, 1, WALL_HEIGHT));
        wall.position = i < 2 ? v3(across, 0, WALL_HEIGHT / 2) : v3(0, across, WALL_HEIGHT / 2);
        add_body(scene, wall);
    }
}

static void add_throw(struct scene *scene, uint32_t index, vec3 velocity, vec3 spin) {
    uint64_t handle = handle_make(SCENE_IDENTITY, index + 1);
    array_push(&scene->commands,
               (struct command){COMMAND_SET_VECTOR, .set_vector = {handle, PROPERTY_VELOCITY, velocity}});
    array_push(&scene->commands,
               (struct command){COMMAND_SET_VECTOR, .set_vector = {handle, PROPERTY_SPIN, spin}});
}

struct scene_commands scene_commands(struct scene *scene, uint32_t step) {
    struct random random = {mix_bits(scene->seed) + mix_bits(step)};
    scene->commands.count = 0;
    if (scene->kind == SCENE_CHAINS || scene->kind == SCENE_BRIDGES) {
        if (step == 0)
            (scene->kind == SCENE_CHAINS ? scene_add_chains : scene_add_bridges)(&scene->commands,
                                                                                 scene->count);
    } else if (step == 0) {
        for (uint32_t i = 0; i < scene->count; i++)
            add_moving(scene, i, &random);
        if (scene->kind != SCENE_MIXED)
            add_walls(scene);
    } else if (scene->kind == SCENE_ONE_AWAKE && step % HOP_PERIOD == 0) {
        add_throw(scene, scene->columns / 2 * (scene->columns + 1), v3(0, 0, 3), v3(0, 0, 3));
    } else if (scene->kind < SCENE_ASLEEP && step % THROW_PERIOD == 0) {
        for (uint32_t i = 0; i < scene->count / 10; i++) {
            uint32_t index = random_below(&random, scene->count);
            vec3 velocity = random_vector(&random, -4, 4);
            velocity.z = random_between(&random, 3, 6);
            add_throw(scene, index, velocity, random_vector(&random, -3, 3));
        }
    }
    return (struct scene_commands){scene->commands.items, scene->commands.count};
}

struct scene_trial scene_trial_start(struct scene *scene, const struct peer *peer) {
    return (struct scene_trial){
        scene, peer, peer->create(scene, scene->count + 4, scene->kind < SCENE_ASLEEP ? scene->count : 1)};
}

struct scene_cost scene_trial_run(struct scene_trial *trial, uint32_t steps) {
    double start = bench_thread_time(), awake = 0;
    for (uint32_t end = trial->step + steps; trial->step < end; trial->step++) {
        struct scene_commands commands = scene_commands(trial->scene, trial->step);
        ARRAY_EACH (command, &commands) {
            struct shape shape = command->op == COMMAND_CREATE ? scene_shape(trial->scene, &command->create)
                                                               : (struct shape){0};
            trial->peer->apply(trial->world, command, &shape);
        }
        awake += trial->peer->step(trial->world);
    }
    return (struct scene_cost){(bench_thread_time() - start) / steps, awake / steps};
}

struct scene_cost scene_measure(struct scene *scene, const struct peer *peer, uint32_t warm_steps,
                                uint32_t timed_steps) {
    struct scene_trial trial = scene_trial_start(scene, peer);
    scene_trial_run(&trial, warm_steps);
    struct scene_cost cost = scene_trial_run(&trial, timed_steps);
    peer->destroy(trial.world);
    return cost;
}

struct our_world {
    struct sim *sim;
    struct sim_output output;
};

static void *ours_create(const struct scene *scene, size_t body_count, size_t most_awake) {
    (void)body_count;
    (void)most_awake;
    struct our_world *world = allocate(1, sizeof *world);
    struct physics_settings settings = scene_settings();
    world->sim = sim_create(scene->map, &settings);
    return world;
}

static void ours_apply(void *world, const struct command *command, const struct shape *shape) {
    sim_apply(((struct our_world *)world)->sim, command, shape);
}

static uint32_t ours_step(void *context) {
    struct our_world *world = context;
    world->output.motions.count = world->output.events.count = world->output.loads.count = 0;
    sim_step(world->sim, &world->output);
    return sim_active_count(world->sim);
}

static void ours_destroy(void *context) {
    struct our_world *world = context;
    sim_destroy(world->sim);
    array_free(&world->output.motions);
    array_free(&world->output.events);
    array_free(&world->output.loads);
    free(world);
}

const struct peer *peer_ours(void) {
    static const struct peer peer = {"ours", ours_create, ours_apply, ours_step, ours_destroy};
    return &peer;
}

const struct peer *peer_jolt(void) {
#ifdef HAVE_JOLT
    if (__builtin_cpu_supports("avx2"))
        return peer_jolt_with_avx2();
#endif
    return NULL;
}
