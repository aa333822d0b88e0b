#include "daemon/inspect/journal.h"

#include "common/system.h"
#include "common/table.h"

#include <string.h>
#include <uv.h>

// A run of items, which follow those of the earlier runs of its kind in a page's lists.
struct passage {
    enum entry_kind kind; // WRITES, BEGUN, GHOSTS or STEP.
    size_t count;         // Orders, reports or motions.
    size_t events;
    uint32_t identity;
    struct recorded_step step; // For ghosts, only the time.
};

struct page {
    ARRAY(struct passage) passages;
    resolved_list orders;
    ARRAY(struct move_report) reports;
    ARRAY(struct motion) motions;
    ARRAY(struct event) events;
};

struct journal {
    uv_mutex_t lock; // Guards `filling` and `closed`.
    bool closed;
    struct page filling, draining;
    double began;
    const struct space_models *catalogue;
    struct table model_index;   // From a custom model's id into `models`.
    ARRAY(const void *) models; // The collision that was last written for each.
    ARRAY(struct command) commands;
};

#define append_all(array, list)                                                                            \
    do {                                                                                                   \
        array_reserve(array, (array)->count + (list)->count);                                              \
        if ((list)->count)                                                                                 \
            memcpy((array)->items + (array)->count, (list)->items, (list)->count * sizeof *(list)->items); \
        (array)->count += (list)->count;                                                                   \
    } while (0)

struct journal *journal_create(const struct space_models *catalogue) {
    struct journal *journal = allocate(1, sizeof *journal);
    if (uv_mutex_init(&journal->lock) != 0)
        out_of_memory();
    journal->catalogue = catalogue;
    return journal;
}

static void free_page(struct page *page) {
    array_free(&page->passages);
    array_free(&page->orders);
    array_free(&page->reports);
    array_free(&page->motions);
    array_free(&page->events);
}

void journal_destroy(struct journal *journal) {
    uv_mutex_destroy(&journal->lock);
    free_page(&journal->filling);
    free_page(&journal->draining);
    table_free(&journal->model_index);
    array_free(&journal->models);
    array_free(&journal->commands);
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

// Counts one more item in the last passage, or in a new one if that is of another sort or has `limit`.
static void lengthen(struct journal *journal, enum entry_kind kind, uint32_t identity, size_t limit) {
    struct page *page = &journal->filling;
    if (page->passages.count > 0) {
        struct passage *last = &page->passages.items[page->passages.count - 1];
        if (last->kind == kind && last->identity == identity && last->count < limit) {
            last->count++;
            return;
        }
    }
    array_push(&page->passages,
               (struct passage){kind, 1, .identity = identity, .step.time = system_now() - journal->began});
}

static void note_order(void *context, const struct resolved_command *order) {
    struct journal *journal = context;
    if (!lock_if_open(journal))
        return;
    array_push(&journal->filling.orders, *order);
    lengthen(journal, ENTRY_WRITES, 0, BATCH_COMMANDS_LIMIT);
    uv_mutex_unlock(&journal->lock);
}

static void note_report(void *context, uint32_t identity, const struct move_report *report) {
    struct journal *journal = context;
    if (!lock_if_open(journal))
        return;
    array_push(&journal->filling.reports, *report);
    lengthen(journal, ENTRY_GHOSTS, identity, FRAME_ROWS_LIMIT);
    uv_mutex_unlock(&journal->lock);
}

static void note_step(void *context, const struct engine *engine, const struct step_result *result) {
    (void)engine;
    struct journal *journal = context;
    struct recorded_step step = {.step = result->step,
                                 .hash = step_result_hash(result),
                                 .time = system_now() - journal->began,
                                 .awake = result->active,
                                 .moves = (uint32_t)result->moves.count};
    if (!lock_if_open(journal))
        return;
    struct page *page = &journal->filling;
    append_all(&page->motions, &result->motions);
    append_all(&page->events, &result->events);
    array_push(&page->passages,
               (struct passage){ENTRY_STEP, result->motions.count, result->events.count, .step = step});
    uv_mutex_unlock(&journal->lock);
}

struct tap journal_begin(struct journal *journal, const resolved_list *snapshot) {
    journal->began = system_now();
    ARRAY_EACH (order, snapshot)
        note_order(journal, order);
    uv_mutex_lock(&journal->lock);
    array_push(&journal->filling.passages, (struct passage){ENTRY_BEGUN});
    uv_mutex_unlock(&journal->lock);
    return (struct tap){journal, note_order, note_report, note_step};
}

// The custom model that a creation needs. The hull of a flat one is a box, which points at no definition.
static bool find_model(const struct space_models *catalogue, const struct resolved_command *order,
                       struct custom_model *model) {
    const struct shape_spec *spec = &order->command.create.shape;
    if (order->command.op != COMMAND_CREATE || !shape_traits(spec->kind)->from_model || spec->model >= 0)
        return false;
    if (space_models_custom_of(catalogue, &order->shape, model))
        return true;
    for (size_t index = space_models_custom_count(catalogue); index-- > 0;) {
        *model = space_models_custom_at(catalogue, index);
        if (model->model == spec->model)
            return true;
    }
    return false;
}

// Whether the file's latest definition of that model is another one. From now on it is this one.
static bool is_new_model(struct journal *journal, const struct custom_model *model) {
    uint32_t index = table_get(&journal->model_index, (uint32_t)model->model);
    if (index == TABLE_ABSENT) {
        index = (uint32_t)journal->models.count;
        table_set(&journal->model_index, (uint32_t)model->model, index);
        array_push(&journal->models, NULL);
    }
    bool is_new = journal->models.items[index] != model->collision.data;
    journal->models.items[index] = model->collision.data;
    return is_new;
}

static void put_commands(struct journal *journal, byte_buffer *out) {
    if (journal->commands.count)
        recording_put(out, ENTRY_WRITES,
                      &(struct recorded_writes){{journal->commands.items, journal->commands.count}});
    journal->commands.count = 0;
}

static void put_orders(struct journal *journal, const struct resolved_command *orders, size_t count,
                       byte_buffer *out) {
    for (size_t i = 0; i < count; i++) {
        struct custom_model model;
        if (find_model(journal->catalogue, &orders[i], &model) && is_new_model(journal, &model)) {
            put_commands(journal, out);
            recording_put(out, ENTRY_MODEL, &model);
        }
        array_push(&journal->commands, orders[i].command);
    }
    put_commands(journal, out);
}

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

// `motion` and `event` are where the step's own start in the page, and are moved past them.
static void put_results(const struct page *page, struct passage passage, size_t *motion, size_t *event,
                        byte_buffer *out) {
    while (passage.count || passage.events) {
        struct recorded_results results = {
            {passage.count ? page->motions.items + *motion : NULL, at_most(passage.count, FRAME_ROWS_LIMIT)},
            {passage.events ? page->events.items + *event : NULL,
             at_most(passage.events, FRAME_EVENTS_LIMIT)}};
        recording_put(out, ENTRY_RESULTS, &results);
        *motion += results.motions.count;
        *event += results.events.count;
        passage.count -= results.motions.count;
        passage.events -= results.events.count;
    }
}

void journal_drain(struct journal *journal, double cost, byte_buffer *out) {
    uv_mutex_lock(&journal->lock);
    struct page page = journal->filling;
    journal->filling = journal->draining;
    uv_mutex_unlock(&journal->lock);

    size_t order = 0, report = 0, motion = 0, event = 0;
    ARRAY_EACH (passage, &page.passages) {
        if (passage->kind == ENTRY_WRITES) {
            put_orders(journal, page.orders.items + order, passage->count, out);
            order += passage->count;
        } else if (passage->kind == ENTRY_GHOSTS) {
            struct ghost_news news = {
                passage->identity, {page.reports.items + report, passage->count}, .time = passage->step.time};
            recording_put(out, ENTRY_GHOSTS, &news);
            report += passage->count;
        } else if (passage->kind == ENTRY_STEP) {
            put_results(&page, *passage, &motion, &event, out);
            passage->step.cost = cost;
            recording_put(out, ENTRY_STEP, &passage->step);
        } else {
            recording_put(out, passage->kind, NULL);
        }
    }
    page.passages.count = page.orders.count = page.reports.count = page.motions.count = page.events.count = 0;
    journal->draining = page;
}
