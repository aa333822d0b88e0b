#include "daemon/space/stepper.h"

#include "daemon/system/timer.h"

#include <string.h>

// A turn begins no further step after this long, so that its results and its worker are not held up.
#define TURN_SECONDS 0.02

// A space whose last turn took longer counts as heavy.
#define LIGHT_TURN_SECONDS 0.004

// So many waiting bytes go to the engine at once, without waiting for a step to fall due.
enum { EAGER_INPUT_BYTES = 1 << 20 };

typedef ARRAY(struct job *) job_list;

// The worker's from pool_submit until on_turn_finished.
struct turn {
    struct task task;
    struct stage stage;
    struct input_queue inputs;
    job_list jobs;
    uint32_t steps_wanted, steps_made;
    bool advancing; // The steps were asked for, so they are made even if nothing moves.
    struct turn_results results;
    uint32_t active;
    double seconds, last_step;
    bool idle;
};

struct stepper {
    struct turn turn;
    struct pool *pool;
    struct stepper_owner owner;
    uv_timer_t timer;
    struct input_queue inputs;
    job_list jobs;
    struct step_statistics statistics;
    double period, next_due;
    uint64_t owed_steps;
    bool stirred; // An input waits that needs a step.
    bool frozen, in_turn, closing;
};

#define APPEND_ALL(array, list)                                                                         \
    do {                                                                                                \
        if ((list).count > 0) {                                                                         \
            array_reserve(array, (array)->count + (list).count);                                        \
            memcpy((array)->items + (array)->count, (list).items, (list).count * sizeof *(list).items); \
            (array)->count += (list).count;                                                             \
        }                                                                                               \
    } while (0)

static void apply_input(struct stage *stage, const struct input *input) {
    const struct tap *tap = &stage->tap;
    if (input->kind == INPUT_ORDER) {
        if (tap->order)
            tap->order(tap->context, &input->order);
        engine_apply(stage->engine, &input->order);
    } else if (input->kind == INPUT_REPORT) {
        if (tap->report)
            tap->report(tap->context, input->identity, &input->report);
        engine_report(stage->engine, input->identity, &input->report);
    } else {
        const struct move_budget *budget = input->kind == INPUT_BUDGET ? &input->budget : NULL;
        if (tap->budget)
            tap->budget(tap->context, input->identity, budget);
        engine_budget(stage->engine, input->identity, budget);
    }
}

static void make_step(struct turn *turn) {
    struct stage *stage = &turn->stage;
    double start = system_now();
    struct step_result result = engine_step(stage->engine);
    turn->last_step = system_now() - start;
    if (stage->tap.step)
        stage->tap.step(stage->tap.context, stage->engine, &result);
    APPEND_ALL(&turn->results.motions, result.motions);
    APPEND_ALL(&turn->results.events, result.events);
    APPEND_ALL(&turn->results.moves, result.moves);
    stage->step = result.step;
    turn->active = result.active;
    turn->steps_made++;
}

static void run_turn(struct task *task) {
    struct turn *turn = (struct turn *)task;
    double start = system_now();
    struct input input;
    for (size_t cursor = 0; input_queue_read(&turn->inputs, &cursor, &input);)
        apply_input(&turn->stage, &input);
    ARRAY_EACH (job, &turn->jobs)
        (*job)->run(*job, &turn->stage);
    while (turn->steps_made < turn->steps_wanted) {
        make_step(turn);
        if (system_now() - start > TURN_SECONDS || (!turn->advancing && engine_is_idle(turn->stage.engine)))
            break;
    }
    turn->idle = engine_is_idle(turn->stage.engine);
    turn->seconds = system_now() - start;
}

static bool follows_the_clock(const struct stepper *stepper) {
    return !stepper->frozen && !stepper->statistics.paused && (stepper->stirred || !stepper->statistics.idle);
}

// Whether a turn is needed whatever the time.
static bool has_urgent_work(const struct stepper *stepper) {
    return stepper->jobs.count > 0 || stepper->owed_steps > 0 ||
           stepper->inputs.bytes.count >= EAGER_INPUT_BYTES;
}

static uint32_t steps_due(struct stepper *stepper) {
    if (stepper->owed_steps > 0)
        return stepper->owed_steps < STEPS_PER_TURN_LIMIT ? stepper->owed_steps : STEPS_PER_TURN_LIMIT;
    double late = system_now() + TIMER_SLACK - stepper->next_due;
    if (!follows_the_clock(stepper) || late < 0)
        return 0;
    if (late > BACKLOG_SECONDS_LIMIT) {
        double dropped = ceil((late - BACKLOG_SECONDS_LIMIT) / stepper->period);
        stepper->statistics.dropped_steps += (uint64_t)dropped;
        stepper->next_due += dropped * stepper->period;
        late -= dropped * stepper->period;
    }
    return (uint32_t)fmin(late / stepper->period + 1, STEPS_PER_TURN_LIMIT);
}

static void begin_turn(struct stepper *stepper, uint32_t steps) {
    struct turn *turn = &stepper->turn;
    struct input_queue emptied = turn->inputs;
    turn->inputs = stepper->inputs;
    stepper->inputs = emptied;
    stepper->statistics.orders = 0;
    if (stepper->stirred)
        stepper->statistics.idle = stepper->stirred = false;

    turn->steps_wanted = steps;
    turn->steps_made = 0;
    turn->advancing = stepper->owed_steps > 0;
    stepper->in_turn = true;
    if (!turn->advancing) {
        APPEND_ALL(&turn->jobs, stepper->jobs);
        stepper->jobs.count = 0;
    }
    ARRAY_EACH (job, &turn->jobs)
        if ((*job)->prepare)
            (*job)->prepare(*job);
    stepper->owner.inputs_taken(stepper->owner.context);
    pool_submit(stepper->pool, &turn->task);
}

static void on_timer(uv_timer_t *timer);

static void begin_or_wait(struct stepper *stepper) {
    uint32_t steps = steps_due(stepper);
    if (steps > 0 || has_urgent_work(stepper)) {
        uv_timer_stop(&stepper->timer);
        begin_turn(stepper, steps);
    } else if (follows_the_clock(stepper)) {
        timer_set(&stepper->timer, on_timer, stepper->next_due);
    }
}

static void on_timer(uv_timer_t *timer) {
    begin_or_wait(timer->data);
}

// Turns begin only from the loop, so that one never splits a batch.
static void reconsider(struct stepper *stepper) {
    if (!stepper->in_turn && !stepper->closing)
        uv_timer_start(&stepper->timer, on_timer, 0, 0);
}

// Call before a change that may set a standing space going: the time that it stood is not owed.
static void forget_standstill(struct stepper *stepper) {
    if (!follows_the_clock(stepper))
        stepper->next_due = fmax(stepper->next_due, system_now());
}

static void finish_jobs(job_list *jobs, bool ran) {
    for (size_t index = 0; index < jobs->count; index++)
        if (jobs->items[index]->finish)
            jobs->items[index]->finish(jobs->items[index], ran);
    jobs->count = 0;
}

static void on_closed(uv_handle_t *timer) {
    struct stepper *stepper = timer->data;
    struct turn *turn = &stepper->turn;
    finish_jobs(&stepper->jobs, false);
    engine_destroy(turn->stage.engine);
    input_queue_free(&turn->inputs);
    input_queue_free(&stepper->inputs);
    array_free(&turn->jobs);
    array_free(&stepper->jobs);
    array_free(&turn->results.motions);
    array_free(&turn->results.events);
    array_free(&turn->results.moves);
    struct stepper_owner owner = stepper->owner;
    free(stepper);
    owner.closed(owner.context);
}

static void count_turn(struct stepper *stepper) {
    const struct turn *turn = &stepper->turn;
    struct step_statistics *statistics = &stepper->statistics;
    if (statistics->idle)
        forget_standstill(stepper);
    statistics->step = turn->stage.step;
    statistics->busy += turn->seconds;
    statistics->idle = turn->idle;
    if (turn->steps_made == 0)
        return;
    statistics->active = turn->active;
    statistics->last_step = turn->last_step;
    if (turn->advancing) {
        stepper->owed_steps -=
            turn->steps_made < stepper->owed_steps ? turn->steps_made : stepper->owed_steps;
        statistics->due = system_now();
    } else {
        stepper->next_due += turn->steps_made * stepper->period;
        statistics->due = stepper->next_due - stepper->period;
    }
}

static void on_turn_finished(struct task *task) {
    struct stepper *stepper = (struct stepper *)task;
    struct turn *turn = &stepper->turn;
    bool stepped = turn->steps_made > 0;
    count_turn(stepper);
    if (!stepper->closing)
        stepper->owner.take_results(stepper->owner.context, &turn->results, &stepper->inputs);
    turn->results.motions.count = turn->results.events.count = turn->results.moves.count = 0;
    turn->task.heavy = turn->seconds > LIGHT_TURN_SECONDS;
    input_queue_clear(&turn->inputs);
    finish_jobs(&turn->jobs, true);
    stepper->in_turn = false;
    if (stepper->closing) {
        uv_close((uv_handle_t *)&stepper->timer, on_closed);
        return;
    }
    if (turn->idle && !stepper->stirred) {
        input_queue_free(&turn->inputs);
        if (stepper->inputs.count == 0)
            input_queue_free(&stepper->inputs);
    }
    begin_or_wait(stepper);
    stepper->owner.publish(stepper->owner.context, stepped);
}

struct stepper *stepper_create(uv_loop_t *loop, struct pool *pool, struct engine *engine, double rate,
                               struct stepper_owner owner) {
    struct stepper *stepper = allocate(1, sizeof *stepper);
    stepper->turn.task = (struct task){.run = run_turn, .finish = on_turn_finished};
    stepper->turn.stage.engine = engine;
    stepper->pool = pool;
    stepper->owner = owner;
    stepper->period = 1 / rate;
    stepper->statistics = (struct step_statistics){.due = system_now(), .idle = true};
    timer_init(loop, &stepper->timer, stepper);
    return stepper;
}

void stepper_close(struct stepper *stepper) {
    stepper->closing = true;
    if (!stepper->in_turn)
        uv_close((uv_handle_t *)&stepper->timer, on_closed);
}

size_t stepper_give(struct stepper *stepper, const struct input *input) {
    size_t before = stepper->inputs.bytes.count;
    input_queue_push(&stepper->inputs, input);
    stepper->statistics.orders = stepper->inputs.count;
    if (!stepper->stirred && (input->kind == INPUT_ORDER || input->kind == INPUT_REPORT)) {
        if (stepper->statistics.idle) {
            forget_standstill(stepper);
            reconsider(stepper);
        }
        stepper->stirred = true;
    }
    if (before < EAGER_INPUT_BYTES && stepper->inputs.bytes.count >= EAGER_INPUT_BYTES)
        reconsider(stepper);
    return stepper->inputs.bytes.count - before;
}

void stepper_freeze(struct stepper *stepper, bool frozen) {
    forget_standstill(stepper);
    stepper->frozen = frozen;
    reconsider(stepper);
}

void stepper_pause(struct stepper *stepper, bool paused) {
    forget_standstill(stepper);
    stepper->statistics.paused = paused;
    if (!paused)
        stepper->owed_steps = 0;
    reconsider(stepper);
}

void stepper_advance(struct stepper *stepper, uint32_t steps) {
    stepper->owed_steps += steps;
    stepper_pause(stepper, true);
}

void stepper_run(struct stepper *stepper, struct job *job) {
    array_push(&stepper->jobs, job);
    reconsider(stepper);
}

bool stepper_is_running(const struct stepper *stepper) {
    return stepper->in_turn || follows_the_clock(stepper);
}

const struct step_statistics *stepper_statistics(const struct stepper *stepper) {
    return &stepper->statistics;
}
