#include "client-component/local/discs.h"

#include <math.h>

// One event records at most two steps, or one for each disc, and the end of the run one more for each.
enum { SPARE_STEPS_PER_DISC = 3 };

static vec2f sub(vec2f a, vec2f b) {
    return (vec2f){a.x - b.x, a.y - b.y};
}

static vec2f scale(vec2f a, float s) {
    return (vec2f){a.x * s, a.y * s};
}

static vec2f add_scaled(vec2f a, vec2f b, float s) {
    return (vec2f){a.x + b.x * s, a.y + b.y * s};
}

static float dot(vec2f a, vec2f b) {
    return a.x * b.x + a.y * b.y;
}

static float length(vec2f a) {
    return sqrtf(dot(a, a));
}

static vec2f unit(vec2f a) {
    float size = length(a);
    return size > 0 ? (vec2f){a.x / size, a.y / size} : a;
}

void disc_table_free(struct disc_table *table) {
    array_free(&table->discs);
    array_free(&table->walls);
    array_free(&table->pockets);
    array_free(&table->steps);
}

struct sliding_disc {
    struct disc disc;
    vec2f velocity;
    int32_t last_step; // Or -1.
};

struct disc_run {
    const struct disc_table *table;
    struct sliding_disc *discs;
    disc_step_list steps;
    float time;
    uint32_t slowings; // So far.
    size_t tests;
    bool out_of_memory;
};

static bool is_moving(const struct sliding_disc *disc) {
    return disc->velocity.x != 0 || disc->velocity.y != 0;
}

static void record(struct disc_run *run, size_t index, enum disc_step_kind kind, int32_t other, float speed) {
    struct sliding_disc *disc = &run->discs[index];
    int32_t step = (int32_t)run->steps.count;
    int32_t milliseconds = (int32_t)fmin(floor(run->time * 1000.0 + 0.5), INT32_MAX);
    if (!array_try_push(&run->steps, (struct disc_step){(int32_t)index, kind, milliseconds,
                                                        disc->disc.position, -1, other, speed})) {
        run->out_of_memory = true;
        return;
    }
    if (disc->last_step >= 0)
        run->steps.items[disc->last_step].next = step;
    disc->last_step = step;
}

// A kind of DISC_STEP_MOVE stands for the slowing of all discs.
struct disc_event {
    float delay;
    enum disc_step_kind kind;
    size_t disc, other;
    vec2f normal;     // Of a wall's face, towards the disc.
    const vec2f *end; // Or the end of the wall that it meets.
};

// Of events at one time, the first that was offered wins.
static void offer(struct disc_event *first, struct disc_event event) {
    if (event.delay < first->delay)
        *first = event;
}

// When a point at `offset` with that velocity comes within `radius` of the origin, or INFINITY.
static float time_to_circle(vec2f offset, vec2f velocity, float radius) {
    float approach = dot(offset, velocity);
    if (!(approach < 0))
        return INFINITY;
    float outside = dot(offset, offset) - radius * radius, speed2 = dot(velocity, velocity);
    if (outside <= 0)
        return 0;
    float discriminant = approach * approach - speed2 * outside;
    return discriminant >= 0 ? fmaxf((-approach - sqrtf(discriminant)) / speed2, 0) : INFINITY;
}

static void offer_wall(const struct disc_run *run, size_t index, size_t wall_index,
                       struct disc_event *first) {
    const struct sliding_disc *disc = &run->discs[index];
    const struct disc_wall *wall = &run->table->walls.items[wall_index];
    vec2f along = sub(wall->to, wall->from), offset = sub(disc->disc.position, wall->from);
    float span = length(along);
    if (span == 0)
        return;
    along = scale(along, 1 / span);
    vec2f normal = {-along.y, along.x};
    if (dot(offset, normal) < 0)
        normal = scale(normal, -1);
    float approach = -dot(disc->velocity, normal);
    if (approach > 0) {
        float delay = fmaxf(dot(offset, normal) - disc->disc.radius, 0) / approach;
        float foot = dot(add_scaled(offset, disc->velocity, delay), along);
        if (foot >= 0 && foot <= span)
            offer(first, (struct disc_event){delay, DISC_STEP_WALL, index, wall_index, normal});
    }
    const vec2f *ends[] = {&wall->from, &wall->to};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        float delay = time_to_circle(sub(disc->disc.position, *ends[i]), disc->velocity, disc->disc.radius);
        offer(first, (struct disc_event){delay, DISC_STEP_WALL, index, wall_index, .end = ends[i]});
    }
}

static void offer_events_of(struct disc_run *run, size_t index, struct disc_event *first) {
    const struct disc_table *table = run->table;
    const struct sliding_disc *disc = &run->discs[index];
    for (size_t i = 0; i < table->discs.count; i++) {
        const struct sliding_disc *other = &run->discs[i];
        if (i == index || !other->disc.on_table)
            continue;
        float delay =
            time_to_circle(sub(disc->disc.position, other->disc.position),
                           sub(disc->velocity, other->velocity), disc->disc.radius + other->disc.radius);
        offer(first, (struct disc_event){delay, DISC_STEP_DISC, index, i});
    }
    for (size_t i = 0; i < table->walls.count; i++)
        offer_wall(run, index, i, first);
    for (size_t i = 0; i < table->pockets.count; i++) {
        const struct disc_pocket *pocket = &table->pockets.items[i];
        float delay = time_to_circle(sub(disc->disc.position, pocket->position), disc->velocity,
                                     disc->disc.radius + pocket->radius);
        offer(first, (struct disc_event){delay, DISC_STEP_POCKET, index, i});
    }
    run->tests += table->discs.count + table->walls.count + table->pockets.count;
}

static float next_slowing(const struct disc_run *run) {
    return (float)(run->slowings + 1) * run->table->period;
}

// False if nothing moves.
static bool find_event(struct disc_run *run, struct disc_event *first) {
    *first = (struct disc_event){fmaxf(next_slowing(run) - run->time, 0), DISC_STEP_MOVE};
    bool any = false;
    for (size_t i = 0; i < run->table->discs.count; i++) {
        if (is_moving(&run->discs[i])) {
            offer_events_of(run, i, first);
            any = true;
        }
    }
    return any;
}

static void slow_all(struct disc_run *run) {
    const struct disc_table *table = run->table;
    run->time = next_slowing(run);
    run->slowings++;
    for (size_t i = 0; i < table->discs.count; i++) {
        struct sliding_disc *disc = &run->discs[i];
        if (!is_moving(disc))
            continue;
        float speed = length(disc->velocity);
        float left = speed - (table->rolling + table->damping * speed) * table->period;
        disc->velocity = left <= table->stop ? (vec2f){0, 0} : scale(disc->velocity, left / speed);
        record(run, i, DISC_STEP_MOVE, -1, 0);
    }
}

static void knock(struct disc_run *run, size_t first, size_t second) {
    struct sliding_disc *a = &run->discs[first], *b = &run->discs[second];
    vec2f normal = unit(sub(b->disc.position, a->disc.position));
    float closing = dot(sub(a->velocity, b->velocity), normal);
    float change = (1 + (a->disc.bounce + b->disc.bounce) / 2) * closing / 2;
    a->velocity = add_scaled(a->velocity, normal, -change);
    b->velocity = add_scaled(b->velocity, normal, change);
    record(run, first, DISC_STEP_DISC, (int32_t)second, closing);
    record(run, second, DISC_STEP_DISC, (int32_t)first, closing);
}

static void rebound(struct disc_run *run, const struct disc_event *event) {
    struct sliding_disc *disc = &run->discs[event->disc];
    const struct disc_wall *wall = &run->table->walls.items[event->other];
    vec2f normal = event->end ? unit(sub(disc->disc.position, *event->end)) : event->normal;
    float approach = -dot(disc->velocity, normal);
    vec2f along = add_scaled(disc->velocity, normal, approach);
    disc->velocity = add_scaled(scale(along, wall->keep), normal, wall->bounce * approach);
    record(run, event->disc, DISC_STEP_WALL, (int32_t)event->other, approach);
}

static void handle(struct disc_run *run, const struct disc_event *event) {
    for (size_t i = 0; i < run->table->discs.count; i++) {
        struct sliding_disc *disc = &run->discs[i];
        disc->disc.position = add_scaled(disc->disc.position, disc->velocity, event->delay);
    }
    run->time += event->delay;
    switch (event->kind) {
    case DISC_STEP_MOVE:
        slow_all(run);
        break;
    case DISC_STEP_DISC:
        knock(run, event->disc, event->other);
        break;
    case DISC_STEP_WALL:
        rebound(run, event);
        break;
    case DISC_STEP_POCKET:
        run->discs[event->disc].velocity = (vec2f){0, 0};
        run->discs[event->disc].disc.on_table = false;
        record(run, event->disc, DISC_STEP_POCKET, (int32_t)event->other, 0);
        break;
    }
}

static bool has_overflowed(const struct disc_run *run) {
    for (size_t i = 0; i < run->table->discs.count; i++) {
        const struct sliding_disc *disc = &run->discs[i];
        if (!isfinite(disc->disc.position.x) || !isfinite(disc->disc.position.y) ||
            !isfinite(dot(disc->velocity, disc->velocity)))
            return true;
    }
    return false;
}

static enum disc_run_result play(struct disc_run *run, const struct disc_shot *shot) {
    size_t count = run->table->discs.count;
    run->discs[shot->disc].velocity = shot->velocity;
    record(run, shot->disc, DISC_STEP_MOVE, -1, 0);
    bool cut = false;
    struct disc_event event;
    while (!run->out_of_memory && !has_overflowed(run) && run->time < shot->seconds) {
        size_t needed = run->steps.count + SPARE_STEPS_PER_DISC * count;
        if (needed >= shot->steps || !find_event(run, &event))
            break;
        cut = needed >= RUN_STEPS_LIMIT || run->tests > RUN_TESTS_LIMIT;
        if (cut)
            break;
        handle(run, &event);
    }
    for (size_t i = 0; i < count; i++)
        if (is_moving(&run->discs[i]))
            record(run, i, DISC_STEP_MOVE, -1, 0);
    if (run->out_of_memory)
        return DISC_RUN_NO_MEMORY;
    return has_overflowed(run) ? DISC_RUN_OVERFLOW : cut ? DISC_RUN_CUT : DISC_RUN_DONE;
}

enum disc_run_result disc_table_run(struct disc_table *table, const struct disc_shot *shot) {
    struct disc_run run = {table, calloc(table->discs.count, sizeof *run.discs)};
    if (!run.discs)
        return DISC_RUN_NO_MEMORY;
    for (size_t i = 0; i < table->discs.count; i++)
        run.discs[i] = (struct sliding_disc){table->discs.items[i], .last_step = -1};
    enum disc_run_result result = play(&run, shot);
    if (result == DISC_RUN_DONE || result == DISC_RUN_CUT) {
        for (size_t i = 0; i < table->discs.count; i++)
            table->discs.items[i] = run.discs[i].disc;
        array_free(&table->steps);
        table->steps = run.steps;
    } else {
        array_free(&run.steps);
    }
    free(run.discs);
    return result;
}
