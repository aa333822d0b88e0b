// The worker threads. The pool weighs each task by how long it ran last time, so that none waits long behind
// another. Light tasks always find a worker. Heavy ones take turns on `threads` workers. A long one gets a
// thread of its own, with a low priority. A task that outgrows its weight while it runs is weighed again.
#pragma once

#include <stdbool.h>
#include <uv.h>

#define LIGHT_TASK_SECONDS 0.004
#define LONG_TASK_SECONDS 0.1

struct pool;

enum task_weight { TASK_LIGHT, TASK_HEAVY, TASK_LONG };

struct task {
    void (*run)(struct task *task);    // On a worker.
    void (*finish)(struct task *task); // On the loop thread.
    enum task_weight weight;           // A first guess; the pool keeps it up to date.

    // The pool's.
    struct task *next;
    double submitted;
};

// With no `threads`, every task runs within pool_submit. Threads start on first need.
struct pool *pool_create(uv_loop_t *loop, unsigned threads, double long_seconds);

// The loop keeps running until the task has finished.
void pool_submit(struct pool *pool, struct task *task);

// From within a task's `run`: calls `job` once for each index below `count`, and returns when all calls have.
// Idle workers help while fewer than `threads` are busy, and leave after the job in hand once another task
// needs them. A long task gets no help. `hand` is below `hands`, and differs between jobs that run at once.
typedef void pool_job(void *context, size_t index, unsigned hand);
void pool_spread(struct pool *pool, const struct task *task, size_t count, unsigned hands, pool_job *job,
                 void *context);

// Calls `destroy` on a worker, because freeing something large takes long.
void pool_discard(struct pool *pool, void (*destroy)(void *thing), void *thing);

// How long the oldest light task has waited. More than a moment means that threads cannot be started.
double pool_starved_seconds(struct pool *pool);

// Call once every task has finished. The next run of the loop frees the pool.
void pool_close(struct pool *pool);
