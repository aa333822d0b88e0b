// The hashes of whole runs. A change that is meant to leave the physics alone must leave these alone; one
// that is meant to change it renews them, from the failures that this prints.
#include "tests/character/walkers.h"
#include "tests/map/fixtures.h"
#include "tests/sim/scenes.h"
#include "tests/sim/storm.h"

#include <inttypes.h>
#include <string.h>

// Long enough for two rounds of throws, and for most bodies to fall asleep between them.
enum { SCENE_STEPS = 300 };

struct hashes {
    uint64_t state; // Motions and events.
    uint64_t moves; // What the planner made of them.
};

static void need_reference_platform(void) {
#if !defined(__x86_64__) || !defined(__GLIBC__)
    check_skip("the hashes hold for the sines and powers of glibc on x86-64");
#endif
}

static void mix_step(struct hashes *hashes, struct step_result result) {
    hashes->state = mix_bits(hashes->state + step_result_hash(&result));
    ARRAY_EACH (move, &result.moves) {
        vec3 p = move->position;
        quat q = move->rotation;
        const double numbers[] = {p.x, p.y, p.z, q.x, q.y, q.z, q.w, move->duration, move->priority};
        uint64_t words[COUNT_OF(numbers)];
        memcpy(words, numbers, sizeof words);
        hashes->moves = mix_bits(hashes->moves + move->handle + move->step + move->rest);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            hashes->moves = mix_bits(hashes->moves + words[i]);
    }
}

static void check_hashes(struct hashes got, uint64_t state, uint64_t moves) {
    CHECK_THAT(got.state == state && got.moves == moves, "the hashes are 0x%016" PRIx64 ", 0x%016" PRIx64,
               got.state, got.moves);
}

static struct hashes run_scene(enum scene_kind kind, uint32_t count) {
    need_reference_platform();
    struct scene *scene = scene_create(kind, count, 1);
    struct physics_settings settings = scene_settings();
    struct engine *engine = engine_create(scene_map(scene), &settings, 0);
    struct hashes hashes = {0};
    for (uint32_t step = 0; step < SCENE_STEPS; step++) {
        struct scene_commands commands = scene_commands(scene, step);
        ARRAY_EACH (command, &commands) {
            struct resolved_command order = {*command};
            if (command->op == COMMAND_CREATE) {
                order.command.create.tracked = command->create.kind == BODY_MOVING;
                order.shape = scene_shape(scene, &command->create);
            }
            engine_apply(engine, &order);
        }
        mix_step(&hashes, engine_step(engine));
    }
    engine_destroy(engine);
    scene_destroy(scene);
    return hashes;
}

static void check_storms(bool wild, uint64_t expected) {
    need_reference_platform();
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 3; seed++)
        hash = mix_bits(hash + storm_run((struct storm){seed, 150, wild}));
    CHECK_THAT(hash == expected, "the hash is 0x%016" PRIx64, hash);
}

TEST(storm) {
    check_storms(false, 0xae04fc5da2f7249c);
}

TEST(wild_storm) {
    check_storms(true, 0x10f8fbeafd82bd2c);
}

TEST(open_scene) {
    check_hashes(run_scene(SCENE_OPEN, 200), 0xe0e69051dd7ca5e2, 0x99ffe09e07cb09a0);
}

TEST(pile_scene) {
    check_hashes(run_scene(SCENE_PILE, 100), 0x8bbd1051e80c49dc, 0xfbde711380e8cfce);
}

TEST(hulls_scene) {
    check_hashes(run_scene(SCENE_HULLS, 100), 0x25207fefc38791a7, 0x0bd4a47fb6fcee51);
}

TEST(mixed_scene) {
    check_hashes(run_scene(SCENE_MIXED, 200), 0x87d739f9cfa5a1b5, 0xa4f1caab83cabf2d);
}

TEST(worlds_scene) {
    check_hashes(run_scene(SCENE_WORLDS, 100), 0xa5eff6af7ac4900f, 0x2cf3f4e3db1501e3);
}

TEST(asleep_scene) {
    check_hashes(run_scene(SCENE_ASLEEP, 200), 0x83791b59307128ca, 0x0000000000000000);
}

TEST(one_awake_scene) {
    check_hashes(run_scene(SCENE_ONE_AWAKE, 200), 0x1b0e191f4d8dd624, 0x0e1b415be8262c97);
}

TEST(chains_scene) {
    check_hashes(run_scene(SCENE_CHAINS, 20), 0x06a3394b34294342, 0x01fe94f4469f4d8d);
}

TEST(bridges_scene) {
    check_hashes(run_scene(SCENE_BRIDGES, 31), 0xa037b24e942920d8, 0xd0805b5bf53436f7);
}

TEST(walkers_scene) {
    enum { WALKERS = 200 };
    need_reference_platform();
    struct map *map = synthetic_map((struct synthetic){1, 1});
    struct physics_settings settings = scene_settings();
    struct engine *engine = engine_create(map, &settings, 0);
    struct random random = {1};
    struct hashes hashes = {0};
    walkers_create(engine, map, WALKERS);
    for (uint64_t handle = 1; handle <= WALKERS; handle++)
        engine_apply(engine, &(struct resolved_command){{COMMAND_SET, .set = {handle, PROPERTY_TRACKED, 1}}});
    for (int step = 0; step < SCENE_STEPS; step++) {
        walkers_steer(engine, WALKERS, step, &random);
        mix_step(&hashes, engine_step(engine));
    }
    engine_destroy(engine);
    map_close(map);
    check_hashes(hashes, 0x7426aa8822fd8e41, 0xe191593965a32d51);
}
