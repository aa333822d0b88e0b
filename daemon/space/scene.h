// One space as queries see it: the last published step, and the writes since. It holds every body, the
// other records and the catalogue of models. One thread uses it, and it never touches the simulation.
#pragma once

#include "daemon/models/models.h"
#include "world/extras.h"
#include "world/handle_table.h"
#include "world/ray.h"
#include "world/record_store.h"

#define SCENE_NO_BODY NO_SLOT

struct scene;

struct scene_body {
    struct body body;
    struct shape shape;
    extra_set extras;
};

// The library outlives the scene. Destroy a space's engine first: its shapes point into the catalogue.
struct scene *scene_create(struct model_cache *library, const struct physics_settings *settings);
void scene_destroy(struct scene *scene);

struct space_models *scene_catalogue(const struct scene *scene);
const struct map *scene_map(const struct scene *scene);
const struct physics_settings *scene_settings(const struct scene *scene);

// A body keeps its index for life. Indices are below scene_index_limit(), and freed ones are used again.
uint32_t scene_find(const struct scene *scene, uint64_t handle);
uint32_t scene_index_limit(const struct scene *scene);
uint32_t scene_body_count(const struct scene *scene);

// NULL for a free index. The pointer is good until that body is destroyed.
const struct scene_body *scene_body_at(const struct scene *scene, uint32_t index);

enum scene_outcome {
    SCENE_APPLIED,
    SCENE_IGNORED, // Its body is gone, or is not of a kind that it fits.
    SCENE_REFUSED, // With the cause: a handle in use, a model with no collision, or a limit.
};

struct scene_change {
    uint32_t index;   // Of the body, also one just destroyed; else SCENE_NO_BODY.
    unsigned changed; // The CHANGED flags of body_apply.
};

// Takes a command that passed command_check. Unless it is applied, nothing changes. `records` is told of
// those that it changed.
enum scene_outcome scene_apply(struct scene *scene, const struct command *command, struct key_sink records,
                               struct scene_change *change, struct error *error);

// Returns the body's index, or SCENE_NO_BODY if it is gone. The tree catches up at the next query.
uint32_t scene_take_motion(struct scene *scene, const struct motion *motion);

// Hints that these motions are about to be taken.
void scene_prefetch(const struct scene *scene, const struct motion *motions, size_t count);

const struct record_store *scene_records(const struct scene *scene);

// For casting rays, with no limit on their work.
struct query_world scene_world(struct scene *scene);

// The most that one request may do; see `struct work`.
enum { QUERY_WORK_LIMIT = 1 << 18 };

// Whether that is one of the requests of protocol/records/queries.def.
bool scene_answers(enum method method);

// Answers such a request. `params` is its decoded record, with finite numbers. Returns its result record,
// or NULL with `failure` filled in; either is good until the next call.
const void *scene_answer(struct scene *scene, enum method method, const void *params,
                         struct failure *failure);

// What the last answer cost, in the units of QUERY_WORK_LIMIT.
uint32_t scene_last_work(const struct scene *scene);
