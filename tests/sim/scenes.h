// The benchmarks' scenes, and the engines that run them (sim_scenes_dep).
#pragma once

#include "daemon/engine/collide/shape.h"

#ifdef __cplusplus
extern "C" {
#endif

// Boxes are 0.8 m and 5 kg, on a flat mesh of 4 m cells inside four walls. Every 120 steps a tenth of the
// bodies are thrown.
enum scene_kind {
    SCENE_OPEN,    // One layer, 1.8 m apart.
    SCENE_PILE,    // Four layers, 1.2 m apart.
    SCENE_HULLS,   // As open, each box a hull of eight points.
    SCENE_MIXED,   // Every shape, around the buildings of the synthetic map.
    SCENE_WORLDS,  // All at one spot, each in a world of its own. For our engine only.
    SCENE_CHAINS,  // Chains of ten links on ball joints, let go level. They meet nothing, and are not thrown.
    SCENE_BRIDGES, // Bridges of 30 hinged planks, with 500 kg dropped on each. Not thrown either.
    SCENE_BARRELS, // This and the next three are as a pile, with its layers 1.3 m apart: of cylinders,
    SCENE_ROCKS,   // of hulls of 20 points,
    SCENE_CAPSULES,  // of capsules,
    SCENE_JUMBLE,    // and of all five shapes.
    SCENE_ASLEEP,    // As open, created asleep and never thrown.
    SCENE_ONE_AWAKE, // As asleep, but one box is kept hopping.
};

enum { SCENE_WARM_STEPS = 240, SCENE_TIMED_STEPS = 1200, SCENE_IDENTITY = 1 };

struct scene;

struct scene *scene_create(enum scene_kind kind, uint32_t count, uint64_t seed);
void scene_destroy(struct scene *scene);

// map_save() makes a file of it.
const struct map *scene_map(const struct scene *scene);
struct physics_settings scene_settings(void);

// Bodies have the handles of SCENE_IDENTITY, numbered from 1: the moving ones first, then the walls. Their
// model is -1.
struct scene_commands {
    const struct command *items;
    size_t count;
};

// What to apply before step number `step`; those of step 0 create the bodies. Valid until the next call.
struct scene_commands scene_commands(struct scene *scene, uint32_t step);

// For a body that the scene creates.
struct shape scene_shape(const struct scene *scene, const struct body *body);

// An engine on one thread. It takes only the commands that scenes give.
struct peer {
    const char *name;
    void *(*create)(const struct scene *scene, size_t body_count, size_t most_awake);
    void (*apply)(void *world, const struct command *command, const struct shape *shape);
    uint32_t (*step)(void *world); // Returns how many bodies are awake.
    void (*destroy)(void *world);
};

const struct peer *peer_ours(void);
const struct peer *peer_bullet(void); // The stock world, with our limits for sleep.
const struct peer *peer_jolt(void);   // NULL if the build has no Jolt, or the processor no AVX2.

struct scene_cost {
    double seconds; // Of this thread's processor time, for one step with its commands.
    double awake;   // The mean count.
};

// A scene in an engine. The caller destroys `world`, by way of `peer`.
struct scene_trial {
    struct scene *scene;
    const struct peer *peer;
    void *world;
    uint32_t step;
};

struct scene_trial scene_trial_start(struct scene *scene, const struct peer *peer);
struct scene_cost scene_trial_run(struct scene_trial *trial, uint32_t steps);

// Runs the scene from its start, and times the steps that follow the warm-up.
struct scene_cost scene_measure(struct scene *scene, const struct peer *peer, uint32_t warm_steps,
                                uint32_t timed_steps);

// Behind peer_jolt.
const struct peer *peer_jolt_with_avx2(void);

#ifdef __cplusplus
}
#endif
