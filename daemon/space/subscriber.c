#include "daemon/space/subscriber.h"

#include "common/text.h"
#include "daemon/space/scene.h"
#include "world/command.h"

#include <string.h>

struct subscriber *subscriber_create(struct space *space, struct shard *shard) {
    struct subscriber *subscriber = allocate(1, sizeof *subscriber);
    subscriber->space = space;
    subscriber->shard = shard;
    return subscriber;
}

void subscriber_destroy(struct subscriber *subscriber) {
    subscriber_detach(subscriber);
    event_queue_free(&subscriber->events);
    free(subscriber);
}

static void mark(struct news *news, uint32_t index, unsigned marks) {
    if (index >= news->marks.count) {
        array_reserve(&news->marks, index + 1);
        memset(news->marks.items + news->marks.count, 0, index + 1 - news->marks.count);
        news->marks.count = index + 1;
    }
    if (!(news->marks.items[index] & NEWS_QUEUED))
        array_push(&news->queue, index);
    news->marks.items[index] |= marks | NEWS_QUEUED;
}

// Clears all marks but `kept`, and returns those that there were.
static unsigned unmark(struct news *news, uint32_t index, unsigned kept) {
    if (index >= news->marks.count)
        return 0;
    unsigned marks = news->marks.items[index], cleared = marks & ~kept;
    news->marks.items[index] &= kept;
    news->own_births -= (cleared & NEWS_OWN_BIRTH) != 0;
    news->foreign_births -= (cleared & NEWS_FOREIGN_BIRTH) != 0;
    return marks;
}

uint32_t news_take(struct news *news, unsigned *marks) {
    uint32_t index = news->queue.items[news->head++];
    *marks = unmark(news, index, 0);
    news->taken++;
    size_t left = news->queue.count - news->head;
    if (news->head >= left) {
        memmove(news->queue.items, news->queue.items + news->head, left * sizeof *news->queue.items);
        news->queue.count = left;
        news->head = 0;
    }
    return index;
}

// Shards are not sent players, vehicles or actors.
static bool follows(const struct subscriber *subscriber, bool entity) {
    return !entity || !subscriber->shard;
}

static void mark_birth(struct subscriber *subscriber, uint32_t index, const struct body *body) {
    if (!follows(subscriber, kind_is_entity(body->kind)))
        return;
    struct news *news = &subscriber->news;
    bool own = subscriber->shard && subscriber->shard->identity == handle_identity(body->handle);
    mark(news, index, NEWS_BODY | (own ? NEWS_OWN_BIRTH : NEWS_FOREIGN_BIRTH));
    ++*(own ? &news->own_births : &news->foreign_births);
}

static void mark_record(void *context, struct record_key key) {
    struct news *news = context;
    if (table_get(&news->record_ids[key.kind], key.id) != TABLE_ABSENT)
        return;
    table_set(&news->record_ids[key.kind], key.id, 0);
    array_push(&news->records, key);
}

void subscriber_attach(struct subscriber *subscriber, struct connection *connection) {
    struct space *space = subscriber->space;
    subscriber->connection = connection;
    subscriber->news.shards_changed = subscriber->news.listing = true;
    connection->subscriber = subscriber;
    array_push(&space->subscribers, subscriber);

    for (uint32_t index = 0; index < scene_index_limit(space->scene); index++) {
        const struct scene_body *entry = scene_body_at(space->scene, index);
        if (entry)
            mark_birth(subscriber, index, &entry->body);
    }
    record_store_list(scene_records(space->scene), (struct key_sink){mark_record, &subscriber->news});
    connection_wake(connection);
}

void subscriber_detach(struct subscriber *subscriber) {
    if (!subscriber->connection)
        return;
    subscriber->connection->subscriber = NULL;
    subscriber->connection = NULL;
    ARRAY_DROP(&subscriber->space->subscribers, subscriber);

    struct news *news = &subscriber->news;
    array_free(&news->marks);
    array_free(&news->queue);
    array_free(&news->destroyed);
    array_free(&news->records);
    array_free(&news->refusals);
    for (int kind = 0; kind < RECORD_KIND_COUNT; kind++)
        table_free(&news->record_ids[kind]);
    *news = (struct news){0};
}

void news_of_birth(struct space *space, uint32_t index) {
    const struct body *body = &scene_body_at(space->scene, index)->body;
    ARRAY_EACH (subscriber, &space->subscribers)
        mark_birth(*subscriber, index, body);
}

void news_of_change(struct space *space, uint32_t index, unsigned marks) {
    bool entity = kind_is_entity(scene_body_at(space->scene, index)->body.kind);
    ARRAY_EACH (subscriber, &space->subscribers)
        if (follows(*subscriber, entity))
            mark(&(*subscriber)->news, index, marks);
}

void news_of_death(struct space *space, uint32_t index, uint64_t handle, bool entity) {
    ARRAY_EACH (subscriber, &space->subscribers) {
        struct news *news = &(*subscriber)->news;
        if (follows(*subscriber, entity) && !(unmark(news, index, NEWS_QUEUED) & NEWS_FOREIGN_BIRTH))
            array_push(&news->destroyed, handle);
    }
}

void news_cancel_move(struct space *space, uint32_t index) {
    ARRAY_EACH (subscriber, &space->subscribers)
        unmark(&(*subscriber)->news, index, ~(unsigned)NEWS_MOVE);
}

void news_of_record(void *space, struct record_key key) {
    ARRAY_EACH (subscriber, &((struct space *)space)->subscribers)
        mark_record(&(*subscriber)->news, key);
}

void news_of_shards(struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        (*subscriber)->news.shards_changed = true;
}

void news_of_event(struct space *space, const struct event *event) {
    uint32_t limit = space->daemon->settings.limits.events;
    struct shard *owner = space_find_shard(space, handle_identity(event->subject));
    if (owner)
        event_queue_push(&owner->subscriber->events, event, limit);
    ARRAY_EACH (subscriber, &space->subscribers)
        if (!(*subscriber)->shard)
            event_queue_push(&(*subscriber)->events, event, limit);
}

void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason) {
    struct news *news = &subscriber->news;
    if (news->refusals.count < FRAME_REFUSALS_LIMIT) {
        struct refusal refusal = {code};
        text_copy(refusal.reason, sizeof refusal.reason, reason);
        array_push(&news->refusals, refusal);
    }
    const struct scene *scene = subscriber->space->scene;
    uint32_t index = scene_find(scene, command_handle(command));
    if (index == SCENE_NO_BODY) {
        if (command->op == COMMAND_CREATE)
            array_push(&news->destroyed, command->create.handle);
    } else if (follows(subscriber, kind_is_entity(scene_body_at(scene, index)->body.kind))) {
        mark(news, index, NEWS_BODY);
    }
}

size_t subscriber_waiting_bodies(const struct subscriber *subscriber) {
    return subscriber->news.queue.count - subscriber->news.head;
}

size_t subscriber_waiting_events(const struct subscriber *subscriber) {
    return event_queue_end(&subscriber->events) - subscriber->events.sent;
}
