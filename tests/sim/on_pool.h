// Runs a function on a worker of a pool of its own, as a space's steps are run.
#pragma once

#include "daemon/engine/step/crew.h"
#include "daemon/system/pool.h"

struct pool_run {
    struct task task;
    struct pool *pool;
    void (*run)(struct pool_run *run);
    void *context;
};

static inline void pool_run_spread(void *owner, size_t count, crew_job *job, void *context) {
    struct pool_run *run = owner;
    pool_spread(run->pool, &run->task, count, CREW_LIMIT, job, context);
}

static inline struct crew crew_of(struct pool_run *run) {
    return (struct crew){pool_run_spread, run};
}

static inline void pool_run_begin(struct task *task) {
    struct pool_run *run = (struct pool_run *)task;
    run->run(run);
}

static inline void pool_run_end(struct task *task) {
    (void)task;
}

// No task counts as long there, however many steps it makes.
static inline void run_on_pool(unsigned threads, void (*function)(struct pool_run *run), void *context) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    struct pool_run run = {
        {pool_run_begin, pool_run_end, TASK_HEAVY}, pool_create(&loop, threads, 1e9), function, context};
    pool_submit(run.pool, &run.task);
    uv_run(&loop, UV_RUN_DEFAULT);
    pool_close(run.pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}
