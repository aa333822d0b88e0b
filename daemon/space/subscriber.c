#include "daemon/space/subscriber.h"

#include "common/text.h"
#include "world/command.h"

struct subscriber *subscriber_create(struct space *space, struct shard *shard) {
    struct subscriber *subscriber = allocate(1, sizeof *subscriber);
    subscriber->space = space;
    subscriber->shard = shard;
    subscriber->events.bytes = &space->event_bytes;
    return subscriber;
}

void subscriber_destroy(struct subscriber *subscriber) {
    subscriber_detach(subscriber);
    event_queue_free(&subscriber->events);
    free(subscriber);
}

// Shards are not sent players, vehicles or actors.
static bool follows(const struct subscriber *subscriber, bool entity) {
    return !entity || !subscriber->shard;
}

// While a space is rebuilt, a shard that waits for its listing needs all of it as soon as can be.
static enum lane_kind lane_for(const struct subscriber *subscriber, const struct shard *author) {
    bool prompt = !subscriber->shard || !subscriber->shard->paced || subscriber->shard == author ||
                  (subscriber->feed.listing && subscriber->space->frozen);
    return prompt ? LANE_PROMPT : LANE_PACED;
}

static void mark_new(struct subscriber *subscriber, enum lane_kind lane, uint32_t slot) {
    struct slot_summary summary = subscriber->space->state->summaries.items[slot];
    if (summary.used && follows(subscriber, summary.entity))
        dirty_set_add_body(&subscriber->feed.dirty, lane, slot,
                           subscriber->shard && subscriber->shard->identity == summary.identity);
}

static void list_record(void *dirty, struct record_key key) {
    dirty_set_mark_record(dirty, LANE_PROMPT, key);
}

void subscriber_attach(struct subscriber *subscriber, struct connection *connection) {
    struct space *space = subscriber->space;
    subscriber->connection = connection;
    subscriber->feed.shards_changed = subscriber->feed.listing = true;
    peer_of(connection)->subscriber = subscriber;
    array_push(&space->subscribers, subscriber);

    array_pad(&subscriber->feed.dirty.marks, space->state->summaries.count);
    for (uint32_t slot = 0; slot < space->state->summaries.count; slot++)
        mark_new(subscriber, LANE_PROMPT, slot);
    record_store_list(&space->state->records, (struct key_sink){list_record, &subscriber->feed.dirty});
    connection_wake(connection);
}

void subscriber_detach(struct subscriber *subscriber) {
    if (!subscriber->connection)
        return;
    peer_of(subscriber->connection)->subscriber = NULL;
    subscriber->connection = NULL;
    array_drop(&subscriber->space->subscribers, subscriber);

    dirty_set_free(&subscriber->feed.dirty);
    array_free(&subscriber->feed.refusals);
    subscriber->feed = (struct feed){0};
}

void space_wake_subscribers(const struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        connection_wake((*subscriber)->connection);
}

void space_publish_soon(struct space *space) {
    if (!stepper_is_running(space->stepper))
        space_wake_subscribers(space);
}

void mark_created(struct space *space, const struct shard *author, uint32_t slot, bool may_be_reused) {
    ARRAY_EACH (subscriber, &space->subscribers) {
        if (may_be_reused)
            dirty_set_hasten_destroyed(&(*subscriber)->feed.dirty);
        mark_new(*subscriber, lane_for(*subscriber, author), slot);
    }
}

void mark_changed(struct space *space, const struct shard *author, uint32_t slot, unsigned marks) {
    bool entity = space->state->summaries.items[slot].entity;
    ARRAY_EACH (subscriber, &space->subscribers)
        if (follows(*subscriber, entity))
            dirty_set_mark(&(*subscriber)->feed.dirty, lane_for(*subscriber, author), slot, marks);
}

void mark_destroyed(struct space *space, const struct shard *author, uint32_t slot, uint64_t handle,
                    bool entity) {
    ARRAY_EACH (each, &space->subscribers) {
        struct subscriber *subscriber = *each;
        bool own = subscriber->shard && subscriber->shard->identity == handle_identity(handle);
        if (follows(subscriber, entity))
            dirty_set_remove_body(&subscriber->feed.dirty, own ? LANE_PROMPT : lane_for(subscriber, author),
                                  slot, handle);
    }
}

void unmark_move(struct space *space, uint32_t slot) {
    ARRAY_EACH (subscriber, &space->subscribers)
        dirty_set_unmark_move(&(*subscriber)->feed.dirty, slot);
}

void mark_record_changed(struct space *space, const struct shard *author, struct record_key key) {
    ARRAY_EACH (subscriber, &space->subscribers)
        dirty_set_mark_record(&(*subscriber)->feed.dirty, lane_for(*subscriber, author), key);
}

void mark_joint_came_or_went(struct space *space, const struct shard *author, uint64_t handle, bool came) {
    ARRAY_EACH (each, &space->subscribers) {
        struct subscriber *subscriber = *each;
        // Its own shard has heard of it, and must be told if anybody else takes it away.
        bool own = subscriber->shard && subscriber->shard->identity == handle_identity(handle);
        (own && subscriber->shard != author ? dirty_set_mark_record
         : came                             ? dirty_set_add_record
                                            : dirty_set_remove_record)(&subscriber->feed.dirty,
                                           own ? LANE_PROMPT : lane_for(subscriber, author),
                                           (struct record_key){RECORD_JOINT, handle});
    }
}

void mark_shards_changed(struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        (*subscriber)->feed.shards_changed = true;
}

// NO_SLOT unless the peer has never heard of that body.
static uint32_t untold_slot(const struct subscriber *subscriber, uint64_t handle) {
    const struct dirty_set *dirty = &subscriber->feed.dirty;
    uint32_t slot =
        dirty->untold > 0 ? handle_table_slot(&subscriber->space->state->bodies, handle) : NO_SLOT;
    return dirty_set_is_untold(dirty, slot) ? slot : NO_SLOT;
}

void subscriber_want(struct subscriber *subscriber, uint64_t handle) {
    uint32_t slot = untold_slot(subscriber, handle);
    if (slot != NO_SLOT)
        array_push(&subscriber->feed.dirty.wanted, slot);
}

static void deliver(struct subscriber *subscriber, const struct event *event, bool has_memory) {
    const struct space *space = subscriber->space;
    if (!has_memory && subscriber_waiting_events(subscriber) >= ASSURED_EVENTS) {
        event_queue_lose(&subscriber->events, 1, LOSS_MEMORY);
        return;
    }
    size_t bodies = subscriber->shard ? subscriber->shard->bodies : handle_table_count(&space->state->bodies);
    event_queue_push(&subscriber->events, event, space->set->settings->limits.events,
                     COLLISIONS_LIMIT + COLLISIONS_A_BODY * bodies);
    // An event waits only for the prompt lane, and must not name a body that has not come.
    uint32_t slot = untold_slot(subscriber, event->other.handle);
    if (slot != NO_SLOT)
        dirty_set_mark(&subscriber->feed.dirty, LANE_PROMPT, slot, DIRTY_BODY);
}

void deliver_events(struct space *space, const struct event *events, size_t count) {
    size_t memory = space_memory(space), limit = space_memory_limit(space);
    for (const struct event *event = events; event < events + count; event++) {
        struct shard *owner = space_find_shard(space, handle_identity(event->subject));
        if (owner && owner->purge != PURGE_ALL)
            deliver(owner->subscriber, event, memory < limit);
        // Observers give way long before they could cost a shard anything.
        ARRAY_EACH (observer, &space->observers)
            if ((*observer)->subscriber)
                deliver((*observer)->subscriber, event, memory < limit / 2);
    }
}

void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason) {
    struct feed *feed = &subscriber->feed;
    if (feed->refusals.count < FRAME_REFUSALS_LIMIT) {
        struct refusal refusal = {code};
        text_copy(refusal.reason, sizeof refusal.reason, reason);
        array_push(&feed->refusals, refusal);
    }
    if (command->op == COMMAND_JOIN || command->op == COMMAND_SET_JOINT)
        dirty_set_mark_record(&feed->dirty, LANE_PROMPT,
                              (struct record_key){RECORD_JOINT, joint_command_handle(command)});
    const struct state *state = subscriber->space->state;
    uint32_t slot = handle_table_slot(&state->bodies, command_handle(command));
    if (slot == NO_SLOT) {
        if (command->op == COMMAND_CREATE)
            array_push(&feed->dirty.lanes[LANE_PROMPT].destroyed, command->create.handle);
    } else if (follows(subscriber, state->summaries.items[slot].entity)) {
        dirty_set_mark(&feed->dirty, LANE_PROMPT, slot, DIRTY_BODY);
    }
}
