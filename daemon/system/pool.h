// The worker threads. Tasks start in the order in which they came, except that heavy ones never take
// the last worker, so light ones do not wait behind them. Threads start on first need.
#pragma once

#include <stdbool.h>
#include <uv.h>

struct pool;

struct task {
    void (*run)(struct task *task);    // On a worker.
    void (*finish)(struct task *task); // On the loop thread.
    bool heavy;
    struct task *next; // The pool's.
};

// `threads` heavy tasks can run at once. With 0, every task runs within pool_submit.
struct pool *pool_create(uv_loop_t *loop, unsigned threads);

// The loop keeps running until the task has finished.
void pool_submit(struct pool *pool, struct task *task);

// Call once every task has finished. The next run of the loop frees the pool.
void pool_close(struct pool *pool);
