#include "daemon/engine/engine.h"

#include "common/random.h"
#include "daemon/engine/character/crowd.h"
#include "daemon/engine/stream/touches.h"

#include <string.h>

// A longer list of events is given back after its step, unless that step filled a good part of it.
enum { KEPT_EVENTS = 4096 };

struct engine {
    const struct map *map;
    struct physics_settings settings;
    struct sim *sim;
    struct crowd *crowd;
    struct planner *planner;
    struct stream *stream;
    struct touches touches;
    struct crew crew;
    uint64_t step;
    struct sim_output output;
    move_list moves;
    order_list orders;
};

static void start_empty(struct engine *engine) {
    engine->sim = sim_create(engine->map, &engine->settings);
    sim_set_crew(engine->sim, engine->crew);
    engine->crowd = crowd_create(engine->sim, engine->map, &engine->settings);
}

struct engine *engine_create(const struct map *map, const struct physics_settings *settings,
                             uint64_t last_step) {
    struct engine *engine = allocate(1, sizeof *engine);
    engine->map = map;
    engine->settings = *settings;
    start_empty(engine);
    engine->planner = planner_create(engine->sim, settings);
    engine->stream = stream_create(engine->planner, settings->rate);
    engine->step = last_step;
    return engine;
}

void engine_destroy(struct engine *engine) {
    if (!engine)
        return;
    touches_free(&engine->touches);
    stream_destroy(engine->stream);
    planner_destroy(engine->planner);
    crowd_destroy(engine->crowd);
    sim_destroy(engine->sim);
    array_free(&engine->output.motions);
    array_free(&engine->output.events);
    array_free(&engine->output.disturbed);
    array_free(&engine->output.loads);
    array_free(&engine->moves);
    array_free(&engine->orders);
    free(engine);
}

void engine_set_abandon_flag(struct engine *engine, const atomic_bool *flag) {
    sim_budget(engine->sim)->abandon = flag;
}

void engine_set_crew(struct engine *engine, struct crew crew) {
    sim_set_crew(engine->sim, engine->crew = crew);
}

void engine_set_memory_limit(struct engine *engine, size_t bytes) {
    sim_budget(engine->sim)->limit = bytes;
}

static size_t memory_beside_sim(const struct engine *engine) {
    const struct sim_output *output = &engine->output;
    return crowd_memory(engine->crowd) + planner_memory(engine->planner) + stream_memory(engine->stream) +
           ARRAY_BYTES(&output->motions) + ARRAY_BYTES(&output->events) + ARRAY_BYTES(&output->disturbed) +
           ARRAY_BYTES(&output->loads) + ARRAY_BYTES(&engine->moves);
}

size_t engine_memory(const struct engine *engine) {
    return sizeof *engine + sim_memory(engine->sim) + memory_beside_sim(engine);
}

static bool is_abandoned(const struct engine *engine) {
    return budget_abandoned(sim_budget(engine->sim));
}

static void apply_to_bodies(struct engine *engine, const struct resolved_command *resolved) {
    if (crowd_apply(engine->crowd, &resolved->command))
        sim_apply(engine->sim, &resolved->command, &resolved->shape);
}

void engine_apply(struct engine *engine, const struct resolved_command *resolved) {
    if (is_abandoned(engine))
        return;
    apply_to_bodies(engine, resolved);
    planner_apply(engine->planner, &resolved->command);
    touches_apply(&engine->touches, &resolved->command);
    stream_apply(engine->stream, &resolved->command);
}

void engine_finish_commands(struct engine *engine) {
    sim_finish_commands(engine->sim);
}

void engine_rebuild(struct engine *engine, const struct resolved_command *commands, size_t count) {
    struct budget old = *sim_budget(engine->sim);
    crowd_destroy(engine->crowd);
    sim_destroy(engine->sim);
    start_empty(engine);
    engine_set_abandon_flag(engine, old.abandon);
    engine_set_memory_limit(engine, old.limit);
    for (size_t i = 0; i < count && !is_abandoned(engine); i++)
        apply_to_bodies(engine, &commands[i]);
    planner_rebind(engine->planner, engine->sim);
}

void engine_report(struct engine *engine, uint32_t identity, const struct move_report *report) {
    planner_report(engine->planner, identity, report);
    const struct body *body = engine_body(engine, report->handle);
    if (body)
        stream_take_report(engine->stream, identity, body, report);
}

void engine_budget(struct engine *engine, uint32_t identity, const struct move_budget *budget) {
    planner_budget(engine->planner, identity, budget);
    if (!budget)
        stream_forget_shard(engine->stream, identity);
}

struct step_result engine_step(struct engine *engine) {
    struct sim_output *output = &engine->output;
    if (output->events.capacity > KEPT_EVENTS && output->events.count < output->events.capacity / 4)
        array_free(&output->events);
    output->motions.count = output->events.count = output->disturbed.count = engine->moves.count = 0;
    output->loads.count = 0;
    struct budget *budget = sim_budget(engine->sim);
    budget->others = memory_beside_sim(engine);
    crowd_before_step(engine->crowd);
    sim_step(engine->sim, output);
    crowd_step(engine->crowd, output);
    stream_choose(engine->stream, ++engine->step, output, budget);
    planner_step(engine->planner, engine->step, output, &engine->moves);
    engine->orders.count = 0;
    stream_spend(engine->stream, &engine->orders);
    touches_step(&engine->touches, engine->sim, output, engine->step, engine->settings.rate, &engine->orders);
    if (is_abandoned(engine))
        return (struct step_result){engine->step};
    uint32_t limits_met = budget->limits_met;
    budget->limits_met = 0;
    return (struct step_result){
        .step = engine->step,
        .motions = {output->motions.items, output->motions.count},
        .events = {output->events.items, output->events.count},
        .moves = {engine->moves.items, engine->moves.count},
        .orders = {engine->orders.items, engine->orders.count},
        .loads = {output->loads.items, output->loads.count},
        .active = sim_active_count(engine->sim) + crowd_awake_count(engine->crowd),
        .limits_met = limits_met,
    };
}

bool engine_is_idle(const struct engine *engine) {
    return sim_is_idle(engine->sim) && crowd_is_idle(engine->crowd) && planner_is_idle(engine->planner) &&
           stream_is_idle(engine->stream);
}

const struct body *engine_body(const struct engine *engine, uint64_t handle) {
    const struct body *character = crowd_body(engine->crowd, handle);
    return character ? character : sim_body(engine->sim, handle);
}

const struct sim *engine_sim(const struct engine *engine) {
    return engine->sim;
}

struct stream *engine_stream(const struct engine *engine) {
    return engine->stream;
}

// Field by field, because the padding of a struct holds anything.
static uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash << 23 | hash >> 41) + mix_bits(word);
    }
    return mix_bits(hash);
}

uint64_t step_result_hash(const struct step_result *result) {
    uint64_t hash = 1;
    ARRAY_EACH (motion, &result->motions) {
        const uint64_t wholes[] = {motion->handle, motion->awake, motion->state};
        const vec3 vectors[] = {
            motion->position, motion->velocity, motion->spin, {motion->fall_distance, 0, 0}};
        hash = hash_words(hash_words(hash, wholes, sizeof wholes), vectors, sizeof vectors);
        hash = hash_words(hash, &motion->rotation, sizeof motion->rotation);
    }
    ARRAY_EACH (event, &result->events) {
        const uint64_t wholes[] = {
            event->kind,  event->subject,  event->other.type, event->other.handle, (uint32_t)event->other.id,
            event->state, event->old_state};
        const vec3 vectors[] = {event->position, {event->amount, 0, 0}};
        hash = hash_words(hash_words(hash, wholes, sizeof wholes), vectors, sizeof vectors);
    }
    return hash;
}
