#include "daemon/space/stepper.h"

#include "daemon/system/timer.h"

// A work item begins no further step after this long, so that its results and its worker are not held up.
#define WORK_ITEM_SECONDS 0.02

// So many waiting bytes go to the engine at once, without waiting for a step to fall due.
enum { EAGER_QUEUE_BYTES = 1 << 20 };

typedef ARRAY(struct engine_task *) task_queue;

// The worker's from pool_submit until on_work_finished.
struct work_item {
    struct task task;
    struct worker_context worker;
    struct engine_queue queue;
    task_queue tasks;
    uint32_t steps_wanted, steps_made;
    bool advancing; // The steps were asked for, so they are made even if nothing moves.
    struct step_results results;
    uint32_t active;
    double seconds, last_step;
    bool idle;
    size_t memory_limit, memory;
    atomic_bool abandoned; // The one member that the loop thread may set meanwhile.
};

struct stepper {
    struct work_item work;
    struct pool *pool;
    const struct settings *settings;
    struct stepper_owner owner;
    uv_timer_t timer; // Begins a work item, or reports that one has stalled.
    struct engine_queue queue;
    task_queue tasks;
    struct step_statistics statistics;
    double period, next_due;
    uint64_t owed_steps;
    bool needs_step; // An item waits that needs a step.
    bool frozen, working, closing;
    double began;  // The work item in hand.
    size_t memory; // Of the engine and the work item.
    unsigned holders;
    double held_until;
    bool locked, results_wait, stalled;
};

static void apply_item(struct worker_context *worker, const struct queue_item *item) {
    if (worker->hook.item)
        worker->hook.item(worker->hook.context, item);
    if (item->kind == ITEM_COMMAND)
        engine_apply(worker->engine, &item->resolved);
    else if (item->kind == ITEM_REPORT)
        engine_report(worker->engine, item->identity, &item->report);
    else if (item->kind == ITEM_VIEWER)
        stream_take_viewer(engine_stream(worker->engine), item->identity, &item->viewer);
    else if (item->kind == ITEM_SHOWN)
        stream_take_shown(engine_stream(worker->engine), item->identity, &item->shown);
    else if (item->kind == ITEM_HOLD)
        stream_hold(engine_stream(worker->engine), item->identity, item->held);
    else
        engine_budget(worker->engine, item->identity, item->kind == ITEM_BUDGET ? &item->budget : NULL);
}

static void make_step(struct work_item *work) {
    struct worker_context *worker = &work->worker;
    double start = system_now();
    struct step_result result = engine_step(worker->engine);
    work->last_step = system_now() - start;
    if (work->abandoned)
        return;
    if (worker->hook.step)
        worker->hook.step(worker->hook.context, &result);
    array_append(&work->results.motions, &result.motions);
    array_append(&work->results.events, &result.events);
    array_append(&work->results.moves, &result.moves);
    array_append(&work->results.loads, &result.loads);
    array_append(&work->results.orders, &result.orders);
    worker->step = result.step;
    work->results.limits_met |= result.limits_met;
    work->active = result.active;
    work->steps_made++;
}

static void ask_for_help(void *owner, size_t count, crew_job *job, void *context) {
    struct stepper *stepper = owner;
    pool_spread(stepper->pool, &stepper->work.task, count, CREW_LIMIT, job, context);
}

static void run_work(struct task *task) {
    struct work_item *work = (struct work_item *)task;
    double start = system_now();
    struct queue_item item;
    engine_set_memory_limit(work->worker.engine, work->memory_limit);
    for (size_t cursor = 0; !work->abandoned && engine_queue_read(&work->queue, &cursor, &item);)
        apply_item(&work->worker, &item);
    ARRAY_EACH (each, &work->tasks)
        if (!work->abandoned)
            (*each)->run(*each, &work->worker);
    while (!work->abandoned && work->steps_made < work->steps_wanted) {
        make_step(work);
        if (work->abandoned || system_now() - start > WORK_ITEM_SECONDS ||
            (!work->advancing && engine_is_idle(work->worker.engine)))
            break;
    }
    if (work->abandoned)
        return;
    const struct step_results *results = &work->results;
    work->memory =
        engine_memory(work->worker.engine) + ARRAY_BYTES(&results->motions) + ARRAY_BYTES(&results->moves);
    work->idle = engine_is_idle(work->worker.engine);
    work->seconds = system_now() - start;
}

static bool follows_the_clock(const struct stepper *stepper) {
    return !stepper->frozen && !stepper->statistics.paused &&
           (stepper->needs_step || !stepper->statistics.idle);
}

// Whether a work item is needed whatever the time.
static bool has_urgent_work(const struct stepper *stepper) {
    return stepper->tasks.count > 0 || stepper->owed_steps > 0 ||
           stepper->queue.bytes.count >= EAGER_QUEUE_BYTES;
}

static uint32_t steps_due(struct stepper *stepper) {
    if (stepper->owed_steps > 0)
        return stepper->owed_steps < STEPS_AT_ONCE_LIMIT ? stepper->owed_steps : STEPS_AT_ONCE_LIMIT;
    double late = system_now() + TIMER_SLACK - stepper->next_due;
    if (!follows_the_clock(stepper) || late < 0)
        return 0;
    if (late > BACKLOG_SECONDS_LIMIT) {
        double dropped = ceil((late - BACKLOG_SECONDS_LIMIT) / stepper->period);
        stepper->statistics.dropped_steps += (uint64_t)dropped;
        stepper->next_due += dropped * stepper->period;
        late -= dropped * stepper->period;
    }
    return (uint32_t)fmin(late / stepper->period + 1, STEPS_AT_ONCE_LIMIT);
}

static void on_stalled(uv_timer_t *timer) {
    struct stepper *stepper = timer->data;
    stepper->stalled = true;
    stepper->owner.stalled(stepper->owner.context, false, STALL_SECONDS);
}

static void begin_work(struct stepper *stepper, uint32_t steps) {
    struct work_item *work = &stepper->work;
    struct engine_queue emptied = work->queue;
    work->queue = stepper->queue;
    stepper->queue = emptied;
    stepper->statistics.queued = 0;
    if (stepper->needs_step)
        stepper->statistics.idle = stepper->needs_step = false;

    work->steps_wanted = steps;
    work->steps_made = 0;
    work->advancing = stepper->owed_steps > 0;
    stepper->working = true;
    stepper->began = system_now();
    stepper->memory += work->queue.bytes.count;
    work->memory_limit = stepper_engine_memory_limit(stepper);
    timer_set(&stepper->timer, on_stalled, stepper->began + STALL_SECONDS);
    if (!work->advancing) {
        array_append(&work->tasks, &stepper->tasks);
        stepper->tasks.count = 0;
    }
    ARRAY_EACH (each, &work->tasks)
        (*each)->prepare(*each);
    stepper->owner.queue_taken(stepper->owner.context);
    pool_submit(stepper->pool, &work->task);
}

static void on_timer(uv_timer_t *timer);

static void begin_or_wait(struct stepper *stepper) {
    if (stepper->holders > 0 && system_now() + TIMER_SLACK < stepper->held_until) {
        timer_set(&stepper->timer, on_timer, stepper->held_until);
        return;
    }
    uint32_t steps = steps_due(stepper);
    if (steps > 0 || has_urgent_work(stepper)) {
        begin_work(stepper, steps);
    } else if (follows_the_clock(stepper)) {
        timer_set(&stepper->timer, on_timer, stepper->next_due);
    }
}

static void on_timer(uv_timer_t *timer) {
    begin_or_wait(timer->data);
}

// Work items begin only from the top of the loop, so that none splits a batch.
static void schedule(struct stepper *stepper) {
    if (!stepper->working && !stepper->closing)
        uv_timer_start(&stepper->timer, on_timer, 0, 0);
}

// Call before a change that may restart a stopped space, so that it does not make up for the time it stood.
static void skip_stopped_time(struct stepper *stepper) {
    if (!follows_the_clock(stepper))
        stepper->next_due = fmax(stepper->next_due, system_now());
}

static void finish_tasks(task_queue *tasks) {
    for (size_t index = 0; index < tasks->count; index++)
        tasks->items[index]->finish(tasks->items[index]);
    tasks->count = 0;
}

static void free_work(struct task *task) {
    struct stepper *stepper = (struct stepper *)task;
    struct work_item *work = &stepper->work;
    engine_destroy(work->worker.engine);
    engine_queue_free(&work->queue);
    engine_queue_free(&stepper->queue);
    array_free(&work->tasks);
    array_free(&stepper->tasks);
    array_free(&work->results.motions);
    array_free(&work->results.events);
    array_free(&work->results.moves);
    array_free(&work->results.loads);
    array_free(&work->results.orders);
}

static void on_freed(struct task *task) {
    struct stepper_owner owner = ((struct stepper *)task)->owner;
    free(task);
    owner.closed(owner.context);
}

// A large engine takes long to destroy, so a worker does it.
static void on_closed(uv_handle_t *timer) {
    struct stepper *stepper = timer->data;
    finish_tasks(&stepper->tasks);
    stepper->work.task = (struct task){free_work, on_freed};
    pool_submit(stepper->pool, &stepper->work.task);
}

static void count_work(struct stepper *stepper) {
    const struct work_item *work = &stepper->work;
    struct step_statistics *statistics = &stepper->statistics;
    if (statistics->idle)
        skip_stopped_time(stepper);
    statistics->step = work->worker.step;
    statistics->busy += work->seconds;
    statistics->idle = work->idle;
    if (work->steps_made == 0)
        return;
    statistics->active = work->active;
    statistics->last_step = work->last_step;
    if (work->advancing) {
        stepper->owed_steps -=
            work->steps_made < stepper->owed_steps ? work->steps_made : stepper->owed_steps;
        statistics->due = system_now();
    } else {
        stepper->next_due += work->steps_made * stepper->period;
        statistics->due = stepper->next_due - stepper->period;
    }
}

static void on_work_finished(struct task *task) {
    struct stepper *stepper = (struct stepper *)task;
    struct work_item *work = &stepper->work;
    uv_timer_stop(&stepper->timer);
    stepper->results_wait = stepper->locked;
    if (stepper->results_wait)
        return;
    if (!stepper->closing) {
        count_work(stepper);
        if (stepper->stalled)
            stepper->owner.stalled(stepper->owner.context, true, stepper_work_age(stepper));
        stepper->owner.take_results(stepper->owner.context, &work->results, &stepper->queue);
    }
    stepper->stalled = false;
    stepper->memory = work->memory;
    work->results.limits_met = 0;
    work->results.motions.count = work->results.events.count = work->results.moves.count = 0;
    work->results.orders.count = work->results.loads.count = 0;
    engine_queue_clear(&work->queue);
    finish_tasks(&work->tasks);
    stepper->working = false;
    if (stepper->closing) {
        uv_close((uv_handle_t *)&stepper->timer, on_closed);
        return;
    }
    if (work->idle && !stepper->needs_step) {
        engine_queue_free(&work->queue);
        if (stepper->queue.count == 0)
            engine_queue_free(&stepper->queue);
    }
    begin_or_wait(stepper);
    stepper->owner.publish(stepper->owner.context);
}

struct stepper *stepper_create(uv_loop_t *loop, struct pool *pool, struct engine *engine,
                               const struct settings *settings, struct stepper_owner owner) {
    struct stepper *stepper = allocate(1, sizeof *stepper);
    stepper->work.task = (struct task){.run = run_work, .finish = on_work_finished};
    stepper->work.worker.engine = engine;
    stepper->pool = pool;
    stepper->owner = owner;
    stepper->settings = settings;
    stepper->period = 1 / settings->physics.rate;
    engine_set_crew(engine, (struct crew){ask_for_help, stepper});
    engine_set_abandon_flag(engine, &stepper->work.abandoned);
    stepper->statistics = (struct step_statistics){.due = system_now(), .idle = true};
    timer_init(loop, &stepper->timer, stepper);
    return stepper;
}

void stepper_close(struct stepper *stepper) {
    stepper->closing = true;
    stepper->work.abandoned = true;
    uv_timer_stop(&stepper->timer);
    if (!stepper->working)
        uv_close((uv_handle_t *)&stepper->timer, on_closed);
}

size_t stepper_push(struct stepper *stepper, const struct queue_item *item) {
    size_t before = stepper->queue.bytes.count;
    engine_queue_push(&stepper->queue, item);
    stepper->statistics.queued = stepper->queue.count;
    if (!stepper->needs_step && item->kind != ITEM_BUDGET && item->kind != ITEM_NO_BUDGET) {
        if (stepper->statistics.idle) {
            skip_stopped_time(stepper);
            schedule(stepper);
        }
        stepper->needs_step = true;
    }
    if (before < EAGER_QUEUE_BYTES && stepper->queue.bytes.count >= EAGER_QUEUE_BYTES)
        schedule(stepper);
    return stepper->queue.bytes.count - before;
}

void stepper_freeze(struct stepper *stepper, bool frozen) {
    skip_stopped_time(stepper);
    stepper->frozen = frozen;
    schedule(stepper);
}

void stepper_pause(struct stepper *stepper, bool paused) {
    skip_stopped_time(stepper);
    stepper->statistics.paused = paused;
    if (!paused)
        stepper->owed_steps = 0;
    schedule(stepper);
}

void stepper_advance(struct stepper *stepper, uint32_t steps) {
    stepper->owed_steps += steps;
    stepper_pause(stepper, true);
}

void stepper_run(struct stepper *stepper, struct engine_task *task) {
    array_push(&stepper->tasks, task);
    schedule(stepper);
}

void stepper_hold(struct stepper *stepper, bool held) {
    if (held && stepper->holders++ == 0)
        stepper->held_until = system_now() + HOLD_SECONDS_LIMIT;
    // At once, or the next batch could hold it again first.
    if (!held && --stepper->holders == 0 && !stepper->working && !stepper->closing)
        begin_or_wait(stepper);
}

void stepper_lock(struct stepper *stepper, bool locked) {
    stepper->locked = locked;
    if (!locked && stepper->results_wait)
        on_work_finished(&stepper->work.task);
}

double stepper_work_age(const struct stepper *stepper) {
    return stepper->working ? system_now() - stepper->began : 0;
}

size_t stepper_queued_bytes(const struct stepper *stepper) {
    return stepper->queue.bytes.count;
}

size_t stepper_memory(const struct stepper *stepper) {
    return stepper->memory + stepper->queue.bytes.count;
}

bool stepper_is_running(const struct stepper *stepper) {
    return stepper->working || follows_the_clock(stepper);
}

const struct step_statistics *stepper_statistics(const struct stepper *stepper) {
    return &stepper->statistics;
}

size_t stepper_engine_memory_limit(const struct stepper *stepper) {
    return ((size_t)stepper->settings->limits.space_memory << 20) / 2;
}
