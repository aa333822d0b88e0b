// Steps a space's engine in real time, on the workers. In one work item a worker applies the commands that
// have queued, runs the tasks, and makes the steps that are due. Calls are for the loop thread.
#pragma once

#include "daemon/settings/settings.h"
#include "daemon/space/engine_queue.h"
#include "daemon/system/pool.h"

#define STEPS_AT_ONCE_LIMIT 4
#define BACKLOG_SECONDS_LIMIT 0.25

// A work item that takes this long is reported.
#define STALL_SECONDS 1.0

// The longest that stepper_hold delays a step.
#define HOLD_SECONDS_LIMIT 0.05

struct stepper;

typedef ARRAY(struct event) event_array;

// What the steps of one work item gave, oldest first.
struct step_results {
    ARRAY(struct motion) motions;
    event_array events; // The owner may exchange it for an empty one.
    ARRAY(struct move) moves;
    ARRAY(struct joint_load) loads;
    order_list orders;
    uint32_t limits_met; // ENGINE_LIMIT flags.
};

struct stepper_owner {
    void *context;
    // A work item has ended. `unseen` is what came for the engine meanwhile.
    void (*take_results)(void *context, struct step_results *results, const struct engine_queue *unseen);
    // Follows take_results, once the next work item is under way if one is due.
    void (*publish)(void *context);
    // The queue has gone to a worker.
    void (*queue_taken)(void *context);
    // A work item has taken STALL_SECONDS; and, with its whole time, that such a one has ended.
    void (*stalled)(void *context, bool ended, double seconds);
    // After stepper_close: the stepper and its engine are freed.
    void (*closed)(void *context);
};

// Takes the engine over, and allows it half of a space's memory. `settings` outlives it.
struct stepper *stepper_create(uv_loop_t *loop, struct pool *pool, struct engine *engine,
                               const struct settings *settings, struct stepper_owner owner);

// Abandons the step in hand.
void stepper_close(struct stepper *stepper);

// Returns the bytes that it takes while it waits.
size_t stepper_push(struct stepper *stepper, const struct queue_item *item);

// The share of the space's memory at which its engine starts to leave out contacts.
size_t stepper_engine_memory_limit(const struct stepper *stepper);

// A frozen space makes no steps, and owes none afterwards.
void stepper_freeze(struct stepper *stepper, bool frozen);

// While there are more calls with true than with false, no work item begins, so that none splits a batch.
void stepper_hold(struct stepper *stepper, bool held);

// While it is locked, the results of a work item wait.
void stepper_lock(struct stepper *stepper, bool locked);

// Seconds since the work item in hand began, or 0.
double stepper_work_age(const struct stepper *stepper);

// The bytes that wait for a worker; and about how many it holds in all, with its engine.
size_t stepper_queued_bytes(const struct stepper *stepper);
size_t stepper_memory(const struct stepper *stepper);

// Whether a work item is certain to follow soon.
bool stepper_is_running(const struct stepper *stepper);

struct step_statistics {
    uint64_t step;          // The latest whose results are in the state.
    uint64_t dropped_steps; // Given up because the space was too far behind.
    uint32_t active;
    double due;        // When that step was due.
    double busy;       // Seconds spent in the engine, in all.
    double last_step;  // Seconds that the latest step took.
    size_t queued;     // Items that wait for a worker.
    bool idle, paused; // Idle: nothing moves, so no steps are made.
};

const struct step_statistics *stepper_statistics(const struct stepper *stepper);

// A paused space takes writes and answers queries. Resuming cancels the steps that stepper_advance owes.
void stepper_pause(struct stepper *stepper, bool paused);

// Pauses, and makes that many more steps as fast as it can.
void stepper_advance(struct stepper *stepper, uint32_t steps);

// Sees, on the worker, what goes into and comes out of the engine. All zeros is none.
struct engine_hook {
    void *context;
    void (*item)(void *context, const struct queue_item *item);
    void (*step)(void *context, const struct step_result *result);
};

// What the worker holds during a work item.
struct worker_context {
    struct engine *engine;
    uint64_t step; // The last that was made.
    struct engine_hook hook;
};

// Work between two steps. Only job.c makes these; job.h says when each member is called.
struct engine_task {
    void (*prepare)(struct engine_task *task);
    void (*run)(struct engine_task *task, struct worker_context *worker);
    void (*finish)(struct engine_task *task); // Also if the stepper closes first.
};

void stepper_run(struct stepper *stepper, struct engine_task *task);
