#include "daemon/system/pool.h"

#include "common/array.h"
#include "daemon/system/log.h"
#include "daemon/system/process.h"
#include "daemon/system/timer.h"

#include <stdatomic.h>

enum {
    STACK_BYTES = 8 << 20, // Some C libraries give a thread very little by default.
    REVIEW_MILLISECONDS = 10,
};

// A helper is at most one job from its end, and waking from a sleep would take about as long.
#define SPIN_SECONDS 2e-4

struct task_list {
    struct task *first, **end;
    size_t count;
};

struct worker {
    struct pool *pool;
    uv_thread_t thread;
    long id;            // The system's, once it runs.
    struct task *task;  // Or NULL.
    double started;     // That task.
    bool demoted;       // It ends with its task, because a thread may not raise its priority again.
    size_t shares_with; // How many were demoted when its priority was last lowered.
    bool ended;
    bool idle; // It is in the list of that name, and waits for `wake`.
    uv_cond_t wake;
};

// The jobs of one call of pool_spread.
struct spread {
    pool_job *job;
    void *context;
    size_t next, count;
    unsigned hands, hands_given;
    atomic_uint helpers; // Those that are still at it. It changes under the lock.
};

struct pool {
    uv_async_t signal;
    uv_timer_t review; // Runs while there are unfinished tasks, and so keeps the loop running.
    unsigned heavy_limit;
    double long_seconds;
    size_t unfinished;
    bool failed; // The last thread would not start.

    uv_mutex_t lock; // Of all below, of the workers, and of the weights of unfinished tasks.
    uv_cond_t helped;
    ARRAY(struct spread *) spreads;
    ARRAY(struct worker *) workers, idle; // The second ends with the one that worked last.
    struct task_list waiting, done;
    unsigned regular, busy,
        heavy; // Workers that are not demoted; those with a task or helping; those with a heavy one.
    bool stopping;
};

static void list_append(struct task_list *list, struct task *task) {
    task->next = NULL;
    *(list->first ? list->end : &list->first) = task;
    list->end = &task->next;
    list->count++;
}

// Call these three with the lock.

static void wait_for_work(struct pool *pool, struct worker *worker) {
    worker->idle = true;
    array_push(&pool->idle, worker);
    while (worker->idle)
        uv_cond_wait(&worker->wake, &pool->lock);
}

// The one that worked last, for the caller to signal; or NULL. If workers took turns, each step of a lone
// space would run on another core than the last, whose cache has its bodies.
static struct worker *take_idle_worker(struct pool *pool) {
    struct worker *worker = pool->idle.count > 0 ? pool->idle.items[--pool->idle.count] : NULL;
    if (worker)
        worker->idle = false;
    return worker;
}

static void wake_all(struct pool *pool) {
    for (struct worker *worker; (worker = take_idle_worker(pool));)
        uv_cond_signal(&worker->wake);
}

// Takes the first task that may start, if there is one.
static struct task *take_task(struct pool *pool) {
    struct task **link = &pool->waiting.first;
    while (*link && (*link)->weight != TASK_LIGHT && pool->heavy >= pool->heavy_limit)
        link = &(*link)->next;
    struct task *task = *link;
    if (task) {
        *link = task->next;
        if (!*link)
            pool->waiting.end = link;
        pool->waiting.count--;
    }
    return task;
}

// One more than the heavy tasks take, or may take.
static unsigned workers_allowed(const struct pool *pool) {
    return (pool->heavy > pool->heavy_limit ? pool->heavy : pool->heavy_limit) + 1;
}

// Call it with the lock, which it lets go meanwhile.
static void run_task(struct pool *pool, struct worker *worker) {
    struct task *task = worker->task;
    worker->started = system_now();
    uv_mutex_unlock(&pool->lock);
    double used = process_thread_seconds();
    task->run(task);
    uv_mutex_lock(&pool->lock);

    // By the clock, a task that has a low priority would seem long for ever.
    double seconds = worker->demoted ? process_thread_seconds() - used : system_now() - worker->started;
    if (!worker->demoted) {
        pool->busy--;
        pool->heavy -= task->weight != TASK_LIGHT;
    }
    task->weight = seconds > pool->long_seconds   ? TASK_LONG
                   : seconds > LIGHT_TASK_SECONDS ? TASK_HEAVY
                                                  : TASK_LIGHT;
    worker->task = NULL;
    list_append(&pool->done, task);
    uv_mutex_unlock(&pool->lock);
    uv_async_send(&pool->signal);
    uv_mutex_lock(&pool->lock);
}

// Call it with the lock, when one more has been demoted. They share one portion of the processors.
static void lower_priorities(const struct pool *pool) {
    size_t count = 0;
    ARRAY_EACH (worker, &pool->workers)
        count += (*worker)->demoted && (*worker)->task;
    ARRAY_EACH (each, &pool->workers) {
        struct worker *worker = *each;
        if (worker->demoted && worker->task && worker->id && count > worker->shares_with) {
            worker->shares_with = count;
            process_demote_thread(worker->id, count);
        }
    }
}

// Call it with the lock, which it lets go meanwhile.
static void run_job(struct pool *pool, struct spread *spread, unsigned hand) {
    size_t index = spread->next++;
    uv_mutex_unlock(&pool->lock);
    spread->job(spread->context, index, hand);
    uv_mutex_lock(&pool->lock);
}

// Call it with the lock, as the next. NULL if none needs help, or no thread can be spared.
static struct spread *spread_to_help(const struct pool *pool) {
    ARRAY_EACH (each, &pool->spreads)
        if ((*each)->next < (*each)->count && (*each)->hands_given < (*each)->hands &&
            pool->busy < pool->heavy_limit)
            return *each;
    return NULL;
}

static void help(struct pool *pool, struct spread *spread) {
    unsigned hand = spread->hands_given++;
    spread->helpers++;
    pool->busy++;
    while (spread->next < spread->count && pool->busy + pool->waiting.count <= pool->heavy_limit)
        run_job(pool, spread, hand);
    pool->busy--;
    spread->helpers--;
    uv_cond_broadcast(&pool->helped);
}

static void work(void *context) {
    struct worker *worker = context;
    struct pool *pool = worker->pool;
    process_mark_worker();
    uv_mutex_lock(&pool->lock);
    worker->id = process_thread_id();
    if (worker->demoted) {
        lower_priorities(pool);
        run_task(pool, worker);
    }
    while (!pool->stopping && !worker->demoted) {
        worker->task = take_task(pool);
        struct spread *spread = worker->task ? NULL : spread_to_help(pool);
        if (spread) {
            help(pool, spread);
        } else if (worker->task) {
            pool->busy++;
            pool->heavy += worker->task->weight != TASK_LIGHT;
            run_task(pool, worker);
        } else if (pool->regular > workers_allowed(pool)) {
            break;
        } else {
            wait_for_work(pool, worker);
        }
    }
    pool->regular -= !worker->demoted;
    worker->ended = true;
    uv_mutex_unlock(&pool->lock);
    uv_async_send(&pool->signal);
}

static void free_worker(struct worker *worker) {
    uv_cond_destroy(&worker->wake);
    free(worker);
}

// Call it with the lock. With a `task`, the worker is a demoted one for that alone.
static bool add_worker(struct pool *pool, struct task *task) {
    struct worker *worker = allocate(1, sizeof *worker);
    *worker = (struct worker){pool, .task = task, .demoted = task != NULL};
    if (uv_cond_init(&worker->wake) < 0)
        out_of_memory();
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    int status = uv_thread_create_ex(&worker->thread, &options, work, worker);
    if (status < 0 && !pool->failed)
        log_warning("cannot start a worker thread, so going on with %zu: %s", pool->workers.count,
                    uv_strerror(status));
    pool->failed = status < 0;
    if (pool->failed) {
        free_worker(worker);
        return false;
    }
    pool->regular += !task;
    array_push(&pool->workers, worker);
    return true;
}

static void add_workers(struct pool *pool, size_t allowed) {
    while (pool->regular < pool->busy + pool->waiting.count && pool->regular < allowed &&
           add_worker(pool, NULL)) {
    }
}

static void on_review(uv_timer_t *timer) {
    struct pool *pool = timer->data;
    bool misjudged = false;
    uv_mutex_lock(&pool->lock);
    double now = system_now();
    ARRAY_EACH (each, &pool->workers) {
        struct worker *worker = *each;
        if (!worker->task || worker->demoted)
            continue;
        if (worker->task->weight == TASK_LIGHT && now - worker->started > REVIEW_MILLISECONDS / 1000.0) {
            worker->task->weight = TASK_HEAVY;
            pool->heavy++;
            misjudged = true;
        }
        if (worker->task->weight != TASK_LIGHT && now - worker->started > pool->long_seconds) {
            worker->demoted = true;
            lower_priorities(pool);
            pool->regular--;
            pool->busy--;
            pool->heavy--;
        }
    }
    // Any number of the light tasks that wait may be misjudged too, so none is left behind another.
    size_t light = 0;
    for (const struct task *task = pool->waiting.first; task && misjudged; task = task->next)
        light += task->weight == TASK_LIGHT;
    add_workers(pool, workers_allowed(pool) + light);
    if (pool->waiting.first)
        wake_all(pool);
    uv_mutex_unlock(&pool->lock);
}

static void join_worker(void *worker) {
    uv_thread_join(&((struct worker *)worker)->thread);
    free_worker(worker);
}

static void on_signal(uv_async_t *signal) {
    struct pool *pool = signal->data;
    struct worker *ended = NULL;
    uv_mutex_lock(&pool->lock);
    struct task *next = pool->done.first;
    pool->done = (struct task_list){0};
    for (size_t index = 0; index < pool->workers.count && !ended; index++) {
        if (pool->workers.items[index]->ended) {
            ended = pool->workers.items[index];
            array_swap_remove(&pool->workers, index);
            uv_async_send(signal); // There may be more.
        }
    }
    uv_mutex_unlock(&pool->lock);
    // A thread with a low priority may take long over its last instructions, so the loop does not wait.
    if (ended)
        pool_discard(pool, join_worker, ended);
    while (next) {
        struct task *task = next;
        next = task->next;
        pool->unfinished--;
        task->finish(task);
    }
    if (pool->unfinished == 0)
        uv_timer_stop(&pool->review);
}

struct pool *pool_create(uv_loop_t *loop, unsigned threads, double long_seconds) {
    struct pool *pool = allocate(1, sizeof *pool);
    pool->heavy_limit = threads;
    pool->long_seconds = long_seconds;
    if (uv_mutex_init(&pool->lock) < 0 || uv_cond_init(&pool->helped) < 0 ||
        uv_async_init(loop, &pool->signal, on_signal) < 0)
        out_of_memory();
    pool->signal.data = pool;
    uv_unref((uv_handle_t *)&pool->signal);
    timer_init(loop, &pool->review, pool);
    return pool;
}

void pool_submit(struct pool *pool, struct task *task) {
    pool->unfinished++;
    if (!uv_is_active((uv_handle_t *)&pool->review))
        uv_timer_start(&pool->review, on_review, REVIEW_MILLISECONDS, REVIEW_MILLISECONDS);
    task->submitted = system_now();
    uv_mutex_lock(&pool->lock);
    bool alone = pool->heavy_limit > 0 && task->weight == TASK_LONG && add_worker(pool, task);
    if (!alone) {
        list_append(&pool->waiting, task);
        add_workers(pool, pool->heavy_limit > 0 ? workers_allowed(pool) : 0);
    }
    bool here = !alone && pool->regular == 0 && pool->waiting.count == 1;
    if (here)
        pool->waiting = (struct task_list){0};
    struct worker *worker = alone ? NULL : take_idle_worker(pool);
    uv_mutex_unlock(&pool->lock);
    // Only this thread has a worker freed, so it is still there.
    if (worker)
        uv_cond_signal(&worker->wake);
    if (!here)
        return;
    task->run(task);
    uv_mutex_lock(&pool->lock);
    list_append(&pool->done, task);
    uv_mutex_unlock(&pool->lock);
    uv_async_send(&pool->signal);
}

static bool is_demoted(const struct pool *pool, const struct task *task) {
    ARRAY_EACH (worker, &pool->workers)
        if ((*worker)->task == task)
            return (*worker)->demoted;
    return false;
}

void pool_spread(struct pool *pool, const struct task *task, size_t count, unsigned hands, pool_job *job,
                 void *context) {
    struct spread spread = {job, context, .count = count, .hands = hands, .hands_given = 1};
    uv_mutex_lock(&pool->lock);
    if (pool->busy < pool->heavy_limit && !is_demoted(pool, task)) {
        array_push(&pool->spreads, &spread);
        while (pool->regular < pool->heavy_limit && pool->regular < pool->busy + hands - 1 && !pool->failed)
            add_worker(pool, NULL);
        wake_all(pool);
    }
    while (spread.next < count)
        run_job(pool, &spread, 0);
    array_drop(&pool->spreads, &spread);
    if (spread.helpers > 0) {
        uv_mutex_unlock(&pool->lock);
        for (double until = system_now() + SPIN_SECONDS; spread.helpers > 0 && system_now() < until;)
            continue;
        uv_mutex_lock(&pool->lock);
    }
    while (spread.helpers > 0)
        uv_cond_wait(&pool->helped, &pool->lock);
    uv_mutex_unlock(&pool->lock);
}

struct discard {
    struct task task;
    void (*destroy)(void *thing);
    void *thing;
};

static void run_discard(struct task *task) {
    const struct discard *discard = (struct discard *)task;
    discard->destroy(discard->thing);
}

static void finish_discard(struct task *task) {
    free(task);
}

void pool_discard(struct pool *pool, void (*destroy)(void *thing), void *thing) {
    struct discard *discard = allocate(1, sizeof *discard);
    *discard = (struct discard){{run_discard, finish_discard}, destroy, thing};
    pool_submit(pool, &discard->task);
}

double pool_starved_seconds(struct pool *pool) {
    uv_mutex_lock(&pool->lock);
    const struct task *task = pool->waiting.first;
    while (task && task->weight != TASK_LIGHT)
        task = task->next;
    double seconds = task ? system_now() - task->submitted : 0;
    uv_mutex_unlock(&pool->lock);
    return seconds;
}

static void on_closed(uv_handle_t *handle) {
    struct pool *pool = handle->data;
    array_free(&pool->idle);
    uv_cond_destroy(&pool->helped);
    array_free(&pool->spreads);
    uv_mutex_destroy(&pool->lock);
    array_free(&pool->workers);
    free(pool);
}

static void on_review_closed(uv_handle_t *handle) {
    uv_close((uv_handle_t *)&((struct pool *)handle->data)->signal, on_closed);
}

void pool_close(struct pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    wake_all(pool);
    uv_mutex_unlock(&pool->lock);
    ARRAY_EACH (worker, &pool->workers)
        join_worker(*worker);
    pool->workers.count = 0;
    uv_close((uv_handle_t *)&pool->review, on_review_closed);
}
