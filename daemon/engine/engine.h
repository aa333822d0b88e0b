// All that steps in one space: rigid bodies, characters and the planning of moves. A worker thread runs
// one for a live space, and a replay runs one with no daemon. It knows no clock and no socket.
#pragma once

#include "daemon/engine/stream/stream.h"

struct engine;

// A checked command, with the shape looked up if it is a creation.
struct resolved_command {
    struct command command;
    struct shape shape;
};

// Belongs to the engine, and lasts until its next step.
struct step_result {
    uint64_t step;               // Counted from 1.
    LIST(struct motion) motions; // At most one for each body.
    LIST(struct event) events;
    LIST(struct move) moves;
    LIST(struct shard_order) orders;
    LIST(struct joint_load) loads; // One for each joint whose bodies were awake.
    uint32_t active;
    uint32_t limits_met; // The ENGINE_LIMIT flags of step/budget.h, for this step and the commands before it.
};

// `map` may be empty but not NULL, and outlives the engine. Its first step is `last_step` + 1.
struct engine *engine_create(const struct map *map, const struct physics_settings *settings,
                             uint64_t last_step);
void engine_destroy(struct engine *engine);

// Any thread may set the flag, which outlives the engine. Once it is true, engine_apply, engine_rebuild and
// engine_step return within milliseconds, steps report nothing, and the engine is only good for destruction.
void engine_set_abandon_flag(struct engine *engine, const atomic_bool *flag);

// Threads that may help a step with many bodies awake. There are none at first, and they change no result.
void engine_set_crew(struct engine *engine, struct crew crew);

// The bytes that it holds, to within about a fifth, without the building removals. Takes constant time.
size_t engine_memory(const struct engine *engine);

// There is none at first. At the limit the engine leaves out new pairs and contacts, and grows only by what
// each body needs for itself and for standing on the ground. It never refuses a body: that is for the caller.
void engine_set_memory_limit(struct engine *engine, size_t bytes);

void engine_apply(struct engine *engine, const struct resolved_command *resolved);
void engine_report(struct engine *engine, uint32_t identity, const struct move_report *report);
void engine_budget(struct engine *engine, uint32_t identity, const struct move_budget *budget);
struct step_result engine_step(struct engine *engine);

// Commands in a crowd leave some of the waking to the next step. This does it now: call it before reading the
// bodies for engine_rebuild.
void engine_finish_commands(struct engine *engine);

// Starts the bodies afresh from commands that describe them as they are, so that from here on they step
// exactly as in a new engine that was given those commands. What players see carries on.
void engine_rebuild(struct engine *engine, const struct resolved_command *commands, size_t count);

// True if steps would change and report nothing until the next command, so the caller may stop stepping.
bool engine_is_idle(const struct engine *engine);

// The body as it is now, at full precision, or NULL. Valid until the next command or step.
const struct body *engine_body(const struct engine *engine, uint64_t handle);

// For looking at contacts, zones and removals.
const struct sim *engine_sim(const struct engine *engine);

// For telling it of viewers, and asking what they see.
struct stream *engine_stream(const struct engine *engine);

// Of every bit of the motions and events.
uint64_t step_result_hash(const struct step_result *result);
