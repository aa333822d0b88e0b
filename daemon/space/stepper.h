// Steps a space's engine in real time, on the workers. In each turn a worker takes the orders that have
// gathered, applies them, runs the jobs, and makes the steps that are due. Calls are for the loop thread.
#pragma once

#include "daemon/space/inputs.h"
#include "daemon/space/pool.h"

#define STEPS_PER_TURN_LIMIT 4
#define BACKLOG_SECONDS_LIMIT 0.25

struct stepper;

// What the steps of one turn gave, oldest first.
struct turn_results {
    ARRAY(struct motion) motions;
    ARRAY(struct event) events;
    ARRAY(struct move) moves;
};

struct stepper_owner {
    void *context;
    // A turn has ended. `unseen` is what came for the engine meanwhile.
    void (*take_results)(void *context, const struct turn_results *results, const struct input_queue *unseen);
    // Follows take_results, once the next turn is under way if one is due.
    void (*publish)(void *context, bool stepped);
    // The inputs that waited have gone to a worker.
    void (*inputs_taken)(void *context);
    // After stepper_close: the stepper and its engine are freed.
    void (*closed)(void *context);
};

// Takes the engine over.
struct stepper *stepper_create(uv_loop_t *loop, struct pool *pool, struct engine *engine, double rate,
                               struct stepper_owner owner);
void stepper_close(struct stepper *stepper);

// Returns the bytes that it takes while it waits.
size_t stepper_give(struct stepper *stepper, const struct input *input);

// A frozen space makes no steps, and owes none afterwards.
void stepper_freeze(struct stepper *stepper, bool frozen);

// Whether a turn is certain to follow soon.
bool stepper_is_running(const struct stepper *stepper);

struct step_statistics {
    uint64_t step;          // The latest whose results are in the scene.
    uint64_t dropped_steps; // Given up because the space was too far behind.
    uint32_t active;
    double due;        // When that step was due.
    double busy;       // Seconds spent in the engine, in all.
    double last_step;  // Seconds that the latest step took.
    size_t orders;     // Waiting for the next turn.
    bool idle, paused; // Idle: nothing moves, so no steps are made.
};

const struct step_statistics *stepper_statistics(const struct stepper *stepper);

// A paused space takes writes and answers queries. Resuming cancels the steps that stepper_advance owes.
void stepper_pause(struct stepper *stepper, bool paused);

// Pauses, and makes that many more steps as fast as it can.
void stepper_advance(struct stepper *stepper, uint32_t steps);

// Sees, on the worker, all that goes into and comes out of the engine. Any member may be NULL.
struct tap {
    void *context;
    void (*order)(void *context, const struct resolved_command *order);
    void (*report)(void *context, uint32_t identity, const struct move_report *report);
    void (*step)(void *context, const struct engine *engine, const struct step_result *result);
    void (*budget)(void *context, uint32_t identity, const struct move_budget *budget); // NULL: it has left.
};

// What a job may read and change. It may destroy the engine and put another in its place.
struct stage {
    struct engine *engine;
    uint64_t step; // The last that was made.
    struct tap tap;
};

// Embed it in a struct that lives until `finish`. Only `run` is required.
struct job {
    // On the loop thread, as the turn begins: the scene holds just what the engine will hold in `run`.
    void (*prepare)(struct job *job);
    // On the worker, between steps, also in a space that is idle, paused or frozen.
    void (*run)(struct job *job, struct stage *stage);
    // On the loop thread. `ran` is false if the space closed first.
    void (*finish)(struct job *job, bool ran);
};

// The job comes after every order so far, and after the steps that stepper_advance still owes.
void stepper_run(struct stepper *stepper, struct job *job);
