#include "daemon/space/frames.h"

#include "common/system.h"
#include "daemon/space/viewers.h"
#include "world/command.h"

#include <math.h>

// The size of one frame, in units of about 8 bytes.
enum {
    FRAME_WEIGHT_LIMIT = 1 << 15,
    BODY_WEIGHT = 64,
    ROW_WEIGHT = 8,
    RECORD_WEIGHT = 16,
    PAIR_WEIGHT = 3, // An extra.
    EVENTS_PER_FRAME = 2048,
    ORDERS_PER_FRAME = 4096,
};

_Static_assert(FRAME_WEIGHT_LIMIT / RECORD_WEIGHT <= FRAME_BODIES_LIMIT &&
                   FRAME_WEIGHT_LIMIT <= (int)FRAME_ROWS_LIMIT,
               "a frame stays within the protocol's limits");

// While a space runs, observers get no more than 30 frames a second of it.
#define OBSERVER_INTERVAL 0.03

struct frame_parts {
    size_t weight;
    ARRAY(struct shard_name) shards;
    ARRAY(uint64_t) destroyed;
    ARRAY(struct body_state) bodies;
    ARRAY(struct motion) motions;
    ARRAY(struct move) moves;
    struct record_batch records;
    ARRAY(struct failure) refusals;
};

struct frame_parts *frame_parts_create(void) {
    return allocate(1, sizeof(struct frame_parts));
}

void frame_parts_destroy(struct frame_parts *parts) {
    array_free(&parts->shards);
    array_free(&parts->destroyed);
    array_free(&parts->bodies);
    array_free(&parts->motions);
    array_free(&parts->moves);
    record_batch_free(&parts->records);
    array_free(&parts->refusals);
    free(parts);
}

static bool has_room(const struct frame_parts *parts) {
    return parts->weight < FRAME_WEIGHT_LIMIT;
}

static void gather_shards(struct frame_parts *parts, const struct space *space, struct dirty_set *dirty) {
    parts->shards.count = 0;
    if (dirty->shards_changed)
        ARRAY_EACH (shard, &space->shards)
            array_push(&parts->shards, (struct shard_name){(*shard)->identity, (*shard)->name.text});
    dirty->shards_changed = false;
}

static void gather_destroyed(struct frame_parts *parts, struct dirty_set *dirty) {
    parts->destroyed.count = 0;
    for (; dirty->destroyed.count > 0 && has_room(parts); parts->weight++) {
        uint64_t handle = dirty->destroyed.items[--dirty->destroyed.count];
        array_push(&parts->destroyed, handle);
    }
}

static void gather_records(struct frame_parts *parts, const struct state *state, struct dirty_set *dirty) {
    record_batch_free(&parts->records);
    while (dirty->records.count > 0 && has_room(parts)) {
        struct record_key key = dirty->records.items[--dirty->records.count];
        table_remove(&dirty->record_ids[key.kind], key.id);
        size_t bytes = record_batch_add(&parts->records, &state->records, key);
        if (bytes == 0)
            out_of_memory();
        parts->weight += RECORD_WEIGHT + bytes / 8;
    }
}

static void gather_bodies(struct frame_parts *parts, struct subscriber *subscriber) {
    const struct space *space = subscriber->space;
    parts->bodies.count = parts->motions.count = parts->moves.count = 0;
    while (subscriber_waiting_bodies(subscriber) > 0 && has_room(parts)) {
        unsigned marks;
        uint32_t slot = dirty_set_take(&subscriber->dirty, &marks);
        const struct stored_body *entry = state_at(space->state, slot);
        if (marks & DIRTY_BODY) {
            array_push(&parts->bodies,
                       (struct body_state){entry->body, {entry->extras.items, entry->extras.count}});
            parts->weight += BODY_WEIGHT + PAIR_WEIGHT * entry->extras.count;
        } else if (marks & DIRTY_MOTION) {
            array_push(&parts->motions, body_motion(&entry->body));
            parts->weight += ROW_WEIGHT;
        }
        if (marks & DIRTY_MOVE && subscriber->shard) {
            array_push(&parts->moves, space->moves.items[slot]);
            parts->weight += ROW_WEIGHT;
        }
    }
}

static void gather_refusals(struct frame_parts *parts, struct dirty_set *dirty) {
    parts->refusals.count = 0;
    ARRAY_EACH (refusal, &dirty->refusals)
        array_push(&parts->refusals, (struct failure){refusal->code, refusal->reason});
    dirty->refusals.count = 0;
}

// How many events may go now that the states before them have.
static size_t release_events(struct subscriber *subscriber) {
    struct dirty_set *dirty = &subscriber->dirty;
    size_t waiting = subscriber_waiting_bodies(subscriber);
    if (dirty->taken >= dirty->gate_taken) {
        dirty->free_events = dirty->gate_events;
        dirty->gate_events = event_queue_end(&subscriber->events);
        dirty->gate_taken = dirty->taken + waiting;
    }
    if (waiting == 0)
        dirty->free_events = dirty->gate_events = event_queue_end(&subscriber->events);
    uint64_t sent = subscriber->events.sent,
             count = dirty->free_events > sent ? dirty->free_events - sent : 0;
    return count < EVENTS_PER_FRAME ? count : EVENTS_PER_FRAME;
}

static bool listing_is_complete(const struct subscriber *subscriber) {
    const struct dirty_set *dirty = &subscriber->dirty;
    return dirty->listing && dirty->new_own + dirty->new_foreign + dirty->records.count == 0 &&
           !subscriber->space->frozen;
}

static uint32_t take_lost_events(struct subscriber *subscriber) {
    uint64_t lost = subscriber->events.lost;
    subscriber->events.lost = 0;
    if (lost > 0 && subscriber->shard)
        log_warning("shard \"%s\" fell so far behind that it lost %llu events; see max_events",
                    subscriber->shard->name.text, (unsigned long long)lost);
    return lost < UINT32_MAX ? (uint32_t)lost : UINT32_MAX;
}

#define AS_LIST(array) \
    { (array).items, (array).count }

static void send_frame(struct subscriber *subscriber) {
    const struct space *space = subscriber->space;
    const struct step_statistics *statistics = stepper_statistics(space->stepper);
    struct frame_parts *parts = space->set->frame_parts;
    struct dirty_set *dirty = &subscriber->dirty;

    // Destructions fill a frame first, because a handle that is gone may be made again.
    parts->weight = 0;
    gather_shards(parts, space, dirty);
    gather_destroyed(parts, dirty);
    gather_records(parts, space->state, dirty);
    gather_bodies(parts, subscriber);
    gather_refusals(parts, dirty);
    dirty->applied = subscriber->shard ? subscriber->shard->applied : 0;
    dirty->active = statistics->active;
    dirty->watched = space->report_users > 0;
    dirty->sent_at = system_now();
    struct frame frame = {
        .step = statistics->step,
        .age = fmax(dirty->sent_at - statistics->due, 0),
        .applied = dirty->applied,
        .shards = AS_LIST(parts->shards),
        .destroyed = AS_LIST(parts->destroyed),
        .bodies = AS_LIST(parts->bodies),
        .motions = AS_LIST(parts->motions),
        .moves = AS_LIST(parts->moves),
        .events_before = subscriber->events.sent,
        .events = {event_queue_unsent(&subscriber->events), release_events(subscriber)},
        .refusals = AS_LIST(parts->refusals),
        .listed = listing_is_complete(subscriber),
        .watched = dirty->watched,
        .active = dirty->active,
        .busy = statistics->busy,
        .events_lost = take_lost_events(subscriber),
    };
    record_batch_attach(&parts->records, &frame);
    frame.orders.count = (size_t)fmin((double)viewers_ready_orders(subscriber->shard), ORDERS_PER_FRAME);
    frame.orders.items = frame.orders.count > 0 ? subscriber->shard->orders.items : NULL;
    if (!connection_notify(subscriber->connection, METHOD_FRAME, &frame)) {
        connection_dismiss(subscriber->connection, FAILURE_LIMIT, "a frame would pass the protocol's limits");
        return;
    }
    if (frame.listed)
        dirty->listing = false;
    viewers_mark_sent(subscriber->shard, frame.orders.count);
    event_queue_mark_sent(&subscriber->events, frame.events.count);
    if (!subscriber->shard)
        event_queue_acknowledge(&subscriber->events, UINT64_MAX);
}

// No frame goes to a shard whose batch is half applied: no value of `applied` would be true of it.
static bool may_send(const struct subscriber *subscriber) {
    return subscriber->connection && connection_is_open(subscriber->connection) &&
           !(subscriber->shard && subscriber->shard->commands_taken > 0);
}

static bool is_dirty(const struct subscriber *subscriber) {
    const struct dirty_set *dirty = &subscriber->dirty;
    const struct space *space = subscriber->space;
    return subscriber_waiting_bodies(subscriber) > 0 || subscriber_waiting_events(subscriber) > 0 ||
           dirty->destroyed.count > 0 || dirty->records.count > 0 || dirty->refusals.count > 0 ||
           viewers_ready_orders(subscriber->shard) > 0 || dirty->shards_changed ||
           subscriber->events.lost > 0 || listing_is_complete(subscriber) ||
           (subscriber->shard && dirty->applied != subscriber->shard->applied) ||
           dirty->active != stepper_statistics(space->stepper)->active ||
           dirty->watched != (space->report_users > 0);
}

void frames_offer(struct subscriber *subscriber) {
    if (!may_send(subscriber) || connection_backlog(subscriber->connection) > 0 || !is_dirty(subscriber))
        return;
    send_frame(subscriber);
    if (is_dirty(subscriber))
        connection_wake(subscriber->connection);
}

void frames_offer_all(struct space *space) {
    bool more_follow = stepper_is_running(space->stepper);
    ARRAY_EACH (each, &space->subscribers) {
        struct subscriber *subscriber = *each;
        if (subscriber->shard || !more_follow ||
            system_now() - subscriber->dirty.sent_at >= OBSERVER_INTERVAL)
            frames_offer(subscriber);
    }
}

void frames_send_all(struct subscriber *subscriber) {
    while (may_send(subscriber) && is_dirty(subscriber))
        send_frame(subscriber);
}

void frames_introduce_bodies(struct subscriber *subscriber) {
    while (subscriber->dirty.new_foreign > 0 && may_send(subscriber))
        send_frame(subscriber);
}

size_t frames_for_new_bodies(const struct subscriber *subscriber, bool own_too) {
    const struct dirty_set *dirty = &subscriber->dirty;
    return (dirty->new_foreign + (own_too ? dirty->new_own : 0)) / (FRAME_WEIGHT_LIMIT / BODY_WEIGHT);
}

void frames_send_one(struct subscriber *subscriber) {
    if (may_send(subscriber) && is_dirty(subscriber))
        send_frame(subscriber);
}
