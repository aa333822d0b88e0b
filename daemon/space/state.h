// The state of a space: its last published step, with the writes since on top. Frames and queries read it,
// so none waits for a step. It belongs to the loop thread, and never touches the engine.
#pragma once

#include "daemon/models/models.h"
#include "daemon/space/history.h"
#include "world/extras.h"
#include "world/handle_table.h"
#include "world/ray.h"
#include "world/record_store.h"

struct stored_body {
    struct body body;
    struct shape shape;
    extra_set extras;
};

// What a scan of all slots needs, without a visit to each body. All zeros in a free slot.
struct slot_summary {
    uint32_t identity; // Of its owner.
    bool used, entity;
};

// Read it freely, and change it only through the calls below.
struct state {
    const struct map *map;
    struct space_models *models;
    struct physics_settings settings;
    struct handle_table bodies; // Of struct stored_body.
    struct body_index index;
    struct record_store records;
    ARRAY(struct slot_summary) summaries; // By slot.
    size_t extras_bytes;
    struct history *history; // NULL until a shard asks for one. Tell it the time before each change.

    // If set, it is told of each slot whose body has come or gone, or whose extras have changed.
    void (*watcher)(void *context, uint32_t slot);
    void *watcher_context;
};

// The cache outlives the state. Destroy a space's engine first: its shapes point into `models`.
struct state *state_create(struct model_cache *cache, const struct physics_settings *settings);
void state_destroy(struct state *state);

// About how many bytes it holds, without its records.
size_t state_memory(const struct state *state);

// Whether the next creation would take long, over making the table of handles larger. If so, any thread can
// make the larger one while the state stays as it is, and state_swap_table puts it in.
bool state_table_is_full(const struct state *state);
struct table state_larger_table(const struct state *state);
void state_swap_table(struct state *state, struct table *table);

// Each gives NULL if there is none. The pointer is good until that body is destroyed.
static inline const struct stored_body *state_find(const struct state *state, uint64_t handle) {
    return handle_table_find(&state->bodies, handle);
}

static inline const struct body *state_body(const struct state *state, uint64_t handle) {
    const struct stored_body *entry = state_find(state, handle);
    return entry ? &entry->body : NULL;
}

static inline const struct stored_body *state_at(const struct state *state, uint32_t slot) {
    return handle_table_at(&state->bodies, slot);
}

enum apply_outcome {
    APPLY_DONE,
    APPLY_IGNORED, // Its body is gone, or is not of a kind that it fits.
    APPLY_REFUSED, // With the cause: a handle in use, a model with no collision, or a limit.
};

struct state_change {
    uint32_t slot;    // Of the body, also one just destroyed; else NO_SLOT.
    unsigned changed; // The CHANGED flags of body_apply.
};

// Takes a command that passed command_check. Unless it is applied, nothing changes. `records` is told of
// those that it changed.
enum apply_outcome state_apply(struct state *state, const struct command *command, struct key_sink records,
                               struct state_change *change, struct error *error);

// Takes 1 to HANDLE_RUN of them, and gives each body's slot, or NO_SLOT if it is gone. The tree catches up at
// the next query.
void state_take_motions(struct state *state, const struct motion *motions, size_t count, uint32_t *slots);

static inline uint32_t state_take_motion(struct state *state, const struct motion *motion) {
    uint32_t slot;
    state_take_motions(state, motion, 1, &slot);
    return slot;
}

// Hints that the poses among the first POSES_AHEAD of these commands are about to be applied.
enum { POSES_AHEAD = 32 };
void state_prefetch_poses(const struct state *state, const struct command *commands, size_t count);

// What queries look at. They count against `work`, which may be NULL.
static inline struct query_world state_world(struct state *state, struct work *work) {
    return (struct query_world){state->map, state->records.removals, &state->index, work};
}
