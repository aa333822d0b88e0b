#include "daemon/inspect/journal.h"

#include "common/system.h"
#include "common/table.h"

#include <uv.h>

// So many commands take about half a millisecond to encode.
enum { RUN_COMMANDS_LIMIT = 512 };

// Consecutive items of one kind. In the buffer's lists they follow those of the earlier runs of that kind.
struct journal_run {
    enum entry_kind kind; // WRITES, BEGUN, GHOSTS or STEP.
    size_t count;         // Commands, reports or motions.
    size_t events;
    uint32_t identity;
    struct recorded_step step; // For reports, only the time.
};

struct journal_buffer {
    ARRAY(struct journal_run) runs;
    resolved_list commands;
    ARRAY(struct move_report) reports;
    ARRAY(struct motion) motions;
    ARRAY(struct event) events;
};

struct journal {
    uv_mutex_t lock; // Guards `filling` and `closed`.
    bool closed;
    struct journal_buffer filling, draining;
    struct drained {
        size_t runs, commands, reports, motions, events;
    } drained;
    double began;
    const struct space_models *models;
    struct table model_index;        // From a custom model's id into `written`.
    ARRAY(const void *) written;     // The collision that was last written for each.
    struct table compounds;          // The hashes of those that were written.
    ARRAY(struct command) unwritten; // For the next ENTRY_WRITES.
};

struct journal *journal_create(const struct space_models *models) {
    struct journal *journal = allocate(1, sizeof *journal);
    if (uv_mutex_init(&journal->lock) != 0)
        out_of_memory();
    journal->models = models;
    return journal;
}

static void free_buffer(struct journal_buffer *buffer) {
    array_free(&buffer->runs);
    array_free(&buffer->commands);
    array_free(&buffer->reports);
    array_free(&buffer->motions);
    array_free(&buffer->events);
}

void journal_destroy(struct journal *journal) {
    uv_mutex_destroy(&journal->lock);
    free_buffer(&journal->filling);
    free_buffer(&journal->draining);
    table_free(&journal->model_index);
    table_free(&journal->compounds);
    array_free(&journal->written);
    array_free(&journal->unwritten);
    free(journal);
}

void journal_close(struct journal *journal) {
    uv_mutex_lock(&journal->lock);
    journal->closed = true;
    uv_mutex_unlock(&journal->lock);
}

static bool lock_if_open(struct journal *journal) {
    uv_mutex_lock(&journal->lock);
    bool open = !journal->closed;
    if (!open)
        uv_mutex_unlock(&journal->lock);
    return open;
}

// Counts one more item in the last run, or in a new one if that is of another sort or has `limit`.
static void lengthen(struct journal *journal, enum entry_kind kind, uint32_t identity, size_t limit) {
    struct journal_buffer *buffer = &journal->filling;
    if (buffer->runs.count > 0) {
        struct journal_run *last = &buffer->runs.items[buffer->runs.count - 1];
        if (last->kind == kind && last->identity == identity && last->count < limit) {
            last->count++;
            return;
        }
    }
    array_push(&buffer->runs, (struct journal_run){kind, 1, .identity = identity,
                                                   .step.time = system_now() - journal->began});
}

static void note_item(void *context, const struct queue_item *item) {
    struct journal *journal = context;
    if (!lock_if_open(journal))
        return;
    if (item->kind == ITEM_COMMAND) {
        array_push(&journal->filling.commands, item->resolved);
        lengthen(journal, ENTRY_WRITES, 0, RUN_COMMANDS_LIMIT);
    } else if (item->kind == ITEM_REPORT) {
        array_push(&journal->filling.reports, item->report);
        lengthen(journal, ENTRY_GHOSTS, item->identity, FRAME_ROWS_LIMIT);
    }
    uv_mutex_unlock(&journal->lock);
}

static void note_step(void *context, const struct step_result *result) {
    struct journal *journal = context;
    struct recorded_step step = {.step = result->step,
                                 .hash = step_result_hash(result),
                                 .time = system_now() - journal->began,
                                 .awake = result->active,
                                 .moves = (uint32_t)result->moves.count};
    if (!lock_if_open(journal))
        return;
    struct journal_buffer *buffer = &journal->filling;
    array_append(&buffer->motions, &result->motions);
    array_append(&buffer->events, &result->events);
    array_push(&buffer->runs,
               (struct journal_run){ENTRY_STEP, result->motions.count, result->events.count, .step = step});
    uv_mutex_unlock(&journal->lock);
}

struct engine_hook journal_begin(struct journal *journal, resolved_list snapshot) {
    uv_mutex_lock(&journal->lock);
    journal->began = system_now();
    journal->filling.commands = snapshot;
    for (size_t count = 0; count < snapshot.count; count++)
        lengthen(journal, ENTRY_WRITES, 0, RUN_COMMANDS_LIMIT);
    array_push(&journal->filling.runs, (struct journal_run){ENTRY_BEGUN});
    uv_mutex_unlock(&journal->lock);
    return (struct engine_hook){journal, note_item, note_step};
}

// The custom model that a creation needs. The hull of a flat one is a box, which points at no definition.
static bool find_model(const struct space_models *models, const struct resolved_command *resolved,
                       struct custom_model *model) {
    const struct shape_spec *spec = &resolved->command.create.shape;
    if (resolved->command.op != COMMAND_CREATE || !shape_traits(spec->kind)->from_model || spec->model >= 0)
        return false;
    if (space_models_custom_of(models, &resolved->shape, model))
        return true;
    for (size_t index = space_models_custom_count(models); index-- > 0;) {
        *model = space_models_custom_at(models, index);
        if (model->model == spec->model)
            return true;
    }
    return false;
}

// Whether the file's latest definition of that model is another one. From now on it is this one.
static bool is_new_model(struct journal *journal, const struct custom_model *model) {
    uint32_t index = table_get(&journal->model_index, (uint32_t)model->model);
    if (index == TABLE_ABSENT) {
        index = (uint32_t)journal->written.count;
        table_set(&journal->model_index, (uint32_t)model->model, index);
        array_push(&journal->written, NULL);
    }
    bool is_new = journal->written.items[index] != model->collision.data;
    journal->written.items[index] = model->collision.data;
    return is_new;
}

static void put_unwritten(struct journal *journal, byte_buffer *out) {
    if (journal->unwritten.count)
        recording_put(out, ENTRY_WRITES,
                      &(struct recorded_writes){{journal->unwritten.items, journal->unwritten.count}});
    journal->unwritten.count = 0;
}

static void put_commands(struct journal *journal, const struct resolved_command *commands, size_t count,
                         byte_buffer *out) {
    for (size_t i = 0; i < count; i++) {
        struct custom_model model;
        if (find_model(journal->models, &commands[i], &model) && is_new_model(journal, &model)) {
            put_unwritten(journal, out);
            recording_put(out, ENTRY_MODEL, &model);
        }
        const struct compound *compound =
            commands[i].command.op == COMMAND_CREATE ? commands[i].shape.compound : NULL;
        if (compound && table_get(&journal->compounds, compound->hash) == TABLE_ABSENT) {
            table_set(&journal->compounds, compound->hash, 0);
            recording_put(out, ENTRY_COMPOUND, &compound->spec);
        }
        array_push(&journal->unwritten, commands[i].command);
    }
    put_unwritten(journal, out);
}

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

// Appends a run, or for a step one entry of its results. True once it has all gone.
static bool put_run(struct journal *journal, struct journal_run *run, double cost, byte_buffer *out) {
    const struct journal_buffer *buffer = &journal->draining;
    struct drained *drained = &journal->drained;
    if (run->kind == ENTRY_WRITES) {
        put_commands(journal, buffer->commands.items + drained->commands, run->count, out);
        drained->commands += run->count;
    } else if (run->kind == ENTRY_GHOSTS) {
        struct ghost_news notice = {
            run->identity, {buffer->reports.items + drained->reports, run->count}, .time = run->step.time};
        recording_put(out, ENTRY_GHOSTS, &notice);
        drained->reports += run->count;
    } else if (run->kind == ENTRY_STEP && (run->count || run->events)) {
        struct recorded_results results = {{run->count ? buffer->motions.items + drained->motions : NULL,
                                            at_most(run->count, FRAME_ROWS_LIMIT / 4)},
                                           {run->events ? buffer->events.items + drained->events : NULL,
                                            at_most(run->events, FRAME_EVENTS_LIMIT / 4)}};
        recording_put(out, ENTRY_RESULTS, &results);
        drained->motions += results.motions.count;
        drained->events += results.events.count;
        run->count -= results.motions.count;
        run->events -= results.events.count;
        return false;
    } else {
        run->step.cost = cost;
        recording_put(out, run->kind, run->kind == ENTRY_STEP ? &run->step : NULL);
    }
    return true;
}

bool journal_drain(struct journal *journal, double cost, double deadline, byte_buffer *out) {
    struct journal_buffer *buffer = &journal->draining;
    if (buffer->runs.count == 0) {
        uv_mutex_lock(&journal->lock);
        struct journal_buffer empty = *buffer;
        *buffer = journal->filling;
        journal->filling = empty;
        uv_mutex_unlock(&journal->lock);
    }
    while (journal->drained.runs < buffer->runs.count) {
        journal->drained.runs += put_run(journal, &buffer->runs.items[journal->drained.runs], cost, out);
        if (system_now() > deadline)
            return false;
    }
    buffer->runs.count = buffer->commands.count = buffer->reports.count = buffer->motions.count =
        buffer->events.count = 0;
    journal->drained = (struct drained){0};
    return true;
}

size_t journal_backlog(struct journal *journal) {
    uv_mutex_lock(&journal->lock);
    const struct journal_buffer *buffer = &journal->filling;
    size_t bytes = buffer->runs.count * sizeof *buffer->runs.items +
                   buffer->commands.count * sizeof *buffer->commands.items +
                   buffer->reports.count * sizeof *buffer->reports.items +
                   buffer->motions.count * sizeof *buffer->motions.items +
                   buffer->events.count * sizeof *buffer->events.items;
    uv_mutex_unlock(&journal->lock);
    return bytes;
}
