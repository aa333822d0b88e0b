// One space as queries see it: the last published step, and the writes since. It holds every body, the
// building removals and the catalogue of models. One thread uses it, and it never touches the simulation.
#pragma once

#include "daemon/models/catalogue.h"
#include "map/lookup/removals.h"
#include "world/extras.h"

#define SCENE_NO_BODY UINT32_MAX

struct scene;

struct scene_body {
    struct body body;
    struct shape shape;
    extra_set extras;
};

// The library outlives the scene. Destroy a space's engine first: its shapes point into the catalogue.
struct scene *scene_create(struct library *library, const struct physics_settings *settings);
void scene_destroy(struct scene *scene);

struct catalogue *scene_catalogue(const struct scene *scene);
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
    uint32_t index;            // Of the body, also one just destroyed; else SCENE_NO_BODY.
    unsigned changed;          // The CHANGED flags of body_apply.
    LIST(uint32_t) placements; // Those whose claims changed. Good until the next command.
};

// Takes a command that passed command_check. Unless it is applied, nothing changes.
enum scene_outcome scene_apply(struct scene *scene, const struct command *command,
                               struct scene_change *change, struct error *error);

// Returns the body's index, or SCENE_NO_BODY if it is gone. The tree catches up at the next query.
uint32_t scene_take_motion(struct scene *scene, const struct motion *motion);

// Hints that these motions are about to be taken.
void scene_prefetch(const struct scene *scene, const struct motion *motions, size_t count);

const struct map_removals *scene_removals(const struct scene *scene);

typedef ARRAY(struct removal_claim) claim_list;

// A placement's claims as a frame tells them. They are appended to `claims`, and the result points there,
// so point it again if a later call makes that array grow.
struct removal scene_removal(const struct scene *scene, uint32_t placement, claim_list *claims);

// Finds an owner that belongs to that shard and holds a removal. Release them in turn when a shard is gone.
bool scene_find_removal_owner(const struct scene *scene, uint32_t identity, uint64_t *owner);

// The most that one request may do, counted in bodies, placements and faces tested. A ray through the map
// counts as QUERY_RAY_WORK.
enum { QUERY_WORK_LIMIT = 1 << 18, QUERY_RAY_WORK = 8 };

// Whether that is one of the requests of protocol/records/queries.def.
bool scene_answers(enum method method);

// Answers such a request. `params` is its decoded record, with finite numbers. Returns its result record,
// or NULL with `failure` filled in; either is good until the next call.
const void *scene_answer(struct scene *scene, enum method method, const void *params,
                         struct failure *failure);

// What the last answer cost, in the units of QUERY_WORK_LIMIT.
uint32_t scene_last_work(const struct scene *scene);
