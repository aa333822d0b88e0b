#include "daemon/system/pool.h"

#include "common/array.h"
#include "daemon/system/log.h"
#include "daemon/system/process.h"

// Some C libraries give a thread very little by default.
enum { STACK_BYTES = 8 << 20 };

struct task_list {
    struct task *first, **end;
};

struct pool {
    uv_async_t signal;
    unsigned heavy_limit, threads_limit;
    ARRAY(uv_thread_t) threads;
    size_t unfinished; // `signal` keeps the loop running only while there are any.

    uv_mutex_t lock; // Of all below.
    uv_cond_t wake;
    struct task_list waiting, done;
    unsigned heavy_running;
    bool stopping;
};

static void list_append(struct task_list *list, struct task *task) {
    task->next = NULL;
    *(list->first ? list->end : &list->first) = task;
    list->end = &task->next;
}

// The link to the first task that may start, which holds NULL if there is none.
static struct task **next_to_start(struct pool *pool) {
    struct task **link = &pool->waiting.first;
    while (*link && (*link)->heavy && pool->heavy_running >= pool->heavy_limit)
        link = &(*link)->next;
    return link;
}

static void work(void *context) {
    struct pool *pool = context;
    process_mark_worker();
    uv_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        struct task **link = next_to_start(pool), *task = *link;
        if (!task) {
            uv_cond_wait(&pool->wake, &pool->lock);
            continue;
        }
        *link = task->next;
        if (!*link)
            pool->waiting.end = link;
        pool->heavy_running += task->heavy;
        uv_mutex_unlock(&pool->lock);

        task->run(task);

        uv_mutex_lock(&pool->lock);
        pool->heavy_running -= task->heavy;
        list_append(&pool->done, task);
        uv_mutex_unlock(&pool->lock);
        uv_async_send(&pool->signal);
        uv_mutex_lock(&pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

static void on_closed(uv_handle_t *handle) {
    struct pool *pool = handle->data;
    uv_cond_destroy(&pool->wake);
    uv_mutex_destroy(&pool->lock);
    array_free(&pool->threads);
    free(pool);
}

void pool_close(struct pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    uv_cond_broadcast(&pool->wake);
    uv_mutex_unlock(&pool->lock);
    ARRAY_EACH (thread, &pool->threads)
        uv_thread_join(thread);
    uv_close((uv_handle_t *)&pool->signal, on_closed);
}

static void on_signal(uv_async_t *signal) {
    struct pool *pool = signal->data;
    uv_mutex_lock(&pool->lock);
    struct task *next = pool->done.first;
    pool->done.first = NULL;
    uv_mutex_unlock(&pool->lock);
    while (next) {
        struct task *task = next;
        next = task->next;
        pool->unfinished--;
        task->finish(task);
    }
    if (pool->unfinished == 0)
        uv_unref((uv_handle_t *)signal);
}

struct pool *pool_create(uv_loop_t *loop, unsigned threads) {
    struct pool *pool = allocate(1, sizeof *pool);
    pool->heavy_limit = threads;
    pool->threads_limit = threads > 0 ? threads + 1 : 0;
    if (uv_mutex_init(&pool->lock) < 0 || uv_cond_init(&pool->wake) < 0 ||
        uv_async_init(loop, &pool->signal, on_signal) < 0)
        out_of_memory();
    pool->signal.data = pool;
    uv_unref((uv_handle_t *)&pool->signal);
    return pool;
}

static void add_thread(struct pool *pool) {
    uv_thread_t thread;
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    int status = uv_thread_create_ex(&thread, &options, work, pool);
    if (status == 0) {
        array_push(&pool->threads, thread);
        return;
    }
    pool->threads_limit = pool->threads.count;
    log_warning("cannot start a worker thread, so going on with %u: %s", pool->threads_limit,
                uv_strerror(status));
}

void pool_submit(struct pool *pool, struct task *task) {
    pool->unfinished++;
    uv_ref((uv_handle_t *)&pool->signal);
    if (pool->threads.count < pool->unfinished && pool->threads.count < pool->threads_limit)
        add_thread(pool);
    if (pool->threads.count == 0) {
        task->run(task);
        list_append(&pool->done, task);
        uv_async_send(&pool->signal);
        return;
    }
    uv_mutex_lock(&pool->lock);
    list_append(&pool->waiting, task);
    uv_mutex_unlock(&pool->lock);
    uv_cond_signal(&pool->wake);
}
