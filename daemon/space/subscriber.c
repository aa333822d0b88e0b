#include "daemon/space/subscriber.h"

#include "common/text.h"
#include "world/command.h"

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

static void mark(struct dirty_set *dirty, uint32_t slot, unsigned marks) {
    array_pad(&dirty->marks, slot + 1);
    if (!(dirty->marks.items[slot] & DIRTY_QUEUED))
        array_push(&dirty->queue, slot);
    dirty->marks.items[slot] |= marks | DIRTY_QUEUED;
}

// Clears all marks but `kept`, and returns those that there were.
static unsigned unmark(struct dirty_set *dirty, uint32_t slot, unsigned kept) {
    if (slot >= dirty->marks.count)
        return 0;
    unsigned marks = dirty->marks.items[slot], cleared = marks & ~kept;
    dirty->marks.items[slot] &= kept;
    dirty->new_own -= (cleared & DIRTY_NEW_OWN) != 0;
    dirty->new_foreign -= (cleared & DIRTY_NEW_FOREIGN) != 0;
    return marks;
}

uint32_t dirty_set_take(struct dirty_set *dirty, unsigned *marks) {
    uint32_t slot = dirty->queue.items[dirty->head++];
    *marks = unmark(dirty, slot, 0);
    dirty->taken++;
    size_t left = dirty->queue.count - dirty->head;
    if (dirty->head >= left) {
        memmove(dirty->queue.items, dirty->queue.items + dirty->head, left * sizeof *dirty->queue.items);
        dirty->queue.count = left;
        dirty->head = 0;
    }
    return slot;
}

// Shards are not sent players, vehicles or actors.
static bool follows(const struct subscriber *subscriber, bool entity) {
    return !entity || !subscriber->shard;
}

static void mark_new(struct subscriber *subscriber, uint32_t slot, const struct body *body) {
    if (!follows(subscriber, kind_is_entity(body->kind)))
        return;
    struct dirty_set *dirty = &subscriber->dirty;
    bool own = subscriber->shard && subscriber->shard->identity == handle_identity(body->handle);
    mark(dirty, slot, DIRTY_BODY | (own ? DIRTY_NEW_OWN : DIRTY_NEW_FOREIGN));
    ++*(own ? &dirty->new_own : &dirty->new_foreign);
}

static void mark_record(void *context, struct record_key key) {
    struct dirty_set *dirty = context;
    if (table_get(&dirty->record_ids[key.kind], key.id) != TABLE_ABSENT)
        return;
    table_set(&dirty->record_ids[key.kind], key.id, 0);
    array_push(&dirty->records, key);
}

void subscriber_attach(struct subscriber *subscriber, struct connection *connection) {
    struct space *space = subscriber->space;
    subscriber->connection = connection;
    subscriber->dirty.shards_changed = subscriber->dirty.listing = true;
    peer_of(connection)->subscriber = subscriber;
    array_push(&space->subscribers, subscriber);

    for (uint32_t slot = 0; slot < handle_table_slot_limit(&space->state->bodies); slot++) {
        const struct stored_body *entry = state_at(space->state, slot);
        if (entry)
            mark_new(subscriber, slot, &entry->body);
    }
    record_store_list(&space->state->records, (struct key_sink){mark_record, &subscriber->dirty});
    connection_wake(connection);
}

void subscriber_detach(struct subscriber *subscriber) {
    if (!subscriber->connection)
        return;
    peer_of(subscriber->connection)->subscriber = NULL;
    subscriber->connection = NULL;
    array_drop(&subscriber->space->subscribers, subscriber);

    struct dirty_set *dirty = &subscriber->dirty;
    array_free(&dirty->marks);
    array_free(&dirty->queue);
    array_free(&dirty->destroyed);
    array_free(&dirty->records);
    array_free(&dirty->refusals);
    for (int kind = 0; kind < RECORD_KIND_COUNT; kind++)
        table_free(&dirty->record_ids[kind]);
    *dirty = (struct dirty_set){0};
}

void space_wake_subscribers(const struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        connection_wake((*subscriber)->connection);
}

void space_publish_soon(struct space *space) {
    if (!stepper_is_running(space->stepper))
        space_wake_subscribers(space);
}

void mark_created(struct space *space, uint32_t slot) {
    const struct body *body = &state_at(space->state, slot)->body;
    ARRAY_EACH (subscriber, &space->subscribers)
        mark_new(*subscriber, slot, body);
}

void mark_changed(struct space *space, uint32_t slot, unsigned marks) {
    bool entity = kind_is_entity(state_at(space->state, slot)->body.kind);
    ARRAY_EACH (subscriber, &space->subscribers)
        if (follows(*subscriber, entity))
            mark(&(*subscriber)->dirty, slot, marks);
}

void mark_destroyed(struct space *space, uint32_t slot, uint64_t handle, bool entity) {
    ARRAY_EACH (subscriber, &space->subscribers) {
        struct dirty_set *dirty = &(*subscriber)->dirty;
        if (follows(*subscriber, entity) && !(unmark(dirty, slot, DIRTY_QUEUED) & DIRTY_NEW_FOREIGN))
            array_push(&dirty->destroyed, handle);
    }
}

void unmark_move(struct space *space, uint32_t slot) {
    ARRAY_EACH (subscriber, &space->subscribers)
        unmark(&(*subscriber)->dirty, slot, ~(unsigned)DIRTY_MOVE);
}

void mark_record_changed(void *space, struct record_key key) {
    ARRAY_EACH (subscriber, &((struct space *)space)->subscribers)
        mark_record(&(*subscriber)->dirty, key);
}

void mark_shards_changed(struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        (*subscriber)->dirty.shards_changed = true;
}

void deliver_event(struct space *space, const struct event *event) {
    uint32_t limit = space->set->settings->limits.events;
    struct shard *owner = space_find_shard(space, handle_identity(event->subject));
    if (owner)
        event_queue_push(&owner->subscriber->events, event, limit);
    ARRAY_EACH (subscriber, &space->subscribers)
        if (!(*subscriber)->shard)
            event_queue_push(&(*subscriber)->events, event, limit);
}

void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason) {
    struct dirty_set *dirty = &subscriber->dirty;
    if (dirty->refusals.count < FRAME_REFUSALS_LIMIT) {
        struct refusal refusal = {code};
        text_copy(refusal.reason, sizeof refusal.reason, reason);
        array_push(&dirty->refusals, refusal);
    }
    const struct state *state = subscriber->space->state;
    uint32_t slot = handle_table_slot(&state->bodies, command_handle(command));
    if (slot == NO_SLOT) {
        if (command->op == COMMAND_CREATE)
            array_push(&dirty->destroyed, command->create.handle);
    } else if (follows(subscriber, kind_is_entity(state_at(state, slot)->body.kind))) {
        mark(dirty, slot, DIRTY_BODY);
    }
}
