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
    HANDLE_WEIGHT = 4,
    PACED_HANDLE_WEIGHT = 32, // A server must destroy an object and tell its scripts.
    PAIR_WEIGHT = 3,          // An extra.
    EVENTS_PER_FRAME = 2048,
    ORDERS_PER_FRAME = 4096,
    PING_SPARE_FRAMES = 16,
};

_Static_assert(FRAME_WEIGHT_LIMIT / RECORD_WEIGHT <= FRAME_BODIES_LIMIT &&
                   FRAME_WEIGHT_LIMIT <= (int)FRAME_ROWS_LIMIT,
               "a frame stays within the protocol's limits");

// While a space runs, observers get no more than 30 frames a second of it.
#define OBSERVER_INTERVAL 0.03

// What others' writes may send to a shard, in bodies: at once, and then a second.
#define PACED_BURST 8192.0
#define PACED_RATE 10000.0

struct frame_parts {
    size_t weight;
    ARRAY(struct shard_name) shards;
    ARRAY(uint64_t) destroyed;
    ARRAY(struct body_state) bodies;
    ARRAY(struct motion) motions;
    ARRAY(struct move) moves;
    struct record_batch records;
    ARRAY(struct failure) refusals;
    event_array events;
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
    array_free(&parts->events);
    free(parts);
}

static bool has_room(const struct frame_parts *parts) {
    return parts->weight < FRAME_WEIGHT_LIMIT;
}

static void gather_shards(struct frame_parts *parts, const struct space *space, struct feed *feed) {
    if (feed->shards_changed)
        ARRAY_EACH (shard, &space->shards)
            array_push(&parts->shards, (struct shard_name){(*shard)->identity, (*shard)->name.text});
    feed->shards_changed = false;
}

static void gather_destroyed(struct frame_parts *parts, struct lane *lane, size_t weight) {
    for (; lane->destroyed.count > 0 && has_room(parts); parts->weight += weight) {
        uint64_t handle = lane->destroyed.items[--lane->destroyed.count];
        array_push(&parts->destroyed, handle);
    }
}

static void gather_records(struct frame_parts *parts, const struct state *state, struct lane *lane) {
    while (lane->records.count > 0 && has_room(parts)) {
        struct record_key key = lane_take_record(lane);
        size_t bytes = record_batch_add(&parts->records, &state->records, key);
        if (bytes == 0)
            out_of_memory();
        parts->weight += RECORD_WEIGHT + bytes / 8;
    }
}

static void gather_body(struct frame_parts *parts, const struct subscriber *subscriber, uint32_t slot,
                        unsigned marks) {
    const struct space *space = subscriber->space;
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

static void gather_lane(struct frame_parts *parts, struct subscriber *subscriber, enum lane_kind kind) {
    struct dirty_set *dirty = &subscriber->feed.dirty;
    gather_records(parts, subscriber->space->state, &dirty->lanes[kind]);
    while (lane_length(&dirty->lanes[kind]) > 0 && has_room(parts)) {
        unsigned marks;
        uint32_t slot = dirty_set_take(dirty, kind, &marks);
        gather_body(parts, subscriber, slot, marks);
    }
}

static bool paced_lane_is_due(const struct feed *feed) {
    return !lane_is_empty(&feed->dirty.lanes[LANE_PACED]) && system_now() >= feed->paced_until;
}

static bool bodies_are_behind(const struct feed *feed) {
    const struct lane *lane = &feed->dirty.lanes[LANE_PACED];
    return lane_length(lane) + lane->destroyed.count > 0;
}

static bool records_are_behind(const struct feed *feed) {
    return feed->dirty.lanes[LANE_PACED].records.count > 0;
}

// A token bucket, kept as the time at which it stops being empty.
static void gather_paced(struct frame_parts *parts, struct subscriber *subscriber) {
    struct feed *feed = &subscriber->feed;
    size_t before = parts->weight;
    gather_destroyed(parts, &feed->dirty.lanes[LANE_PACED], PACED_HANDLE_WEIGHT);
    gather_lane(parts, subscriber, LANE_PACED);
    feed->paced_until = fmax(feed->paced_until, system_now() - PACED_BURST / PACED_RATE) +
                        (double)(parts->weight - before) / BODY_WEIGHT / PACED_RATE;
}

static void gather_dirty(struct frame_parts *parts, struct subscriber *subscriber) {
    struct dirty_set *dirty = &subscriber->feed.dirty;
    // Destructions fill a frame first, because a handle that is gone may be made again.
    gather_destroyed(parts, &dirty->lanes[LANE_PROMPT], HANDLE_WEIGHT);
    if (dirty->wanted.count > 0) {
        // An answer waits for this frame, so it holds nothing else.
        while (dirty->wanted.count > 0 && has_room(parts)) {
            uint32_t slot = dirty->wanted.items[--dirty->wanted.count];
            gather_body(parts, subscriber, slot, dirty_set_take_untold(dirty, slot));
        }
        return;
    }
    // The paced lane is due seldom, and would starve if it came second.
    if (paced_lane_is_due(&subscriber->feed))
        gather_paced(parts, subscriber);
    gather_lane(parts, subscriber, LANE_PROMPT);
}

static void gather_refusals(struct frame_parts *parts, struct feed *feed) {
    ARRAY_EACH (refusal, &feed->refusals)
        array_push(&parts->refusals, (struct failure){refusal->code, refusal->reason});
    feed->refusals.count = 0;
}

// Those that may go now that the states before them have.
static void gather_events(struct frame_parts *parts, struct subscriber *subscriber) {
    struct feed *feed = &subscriber->feed;
    struct event_queue *events = &subscriber->events;
    size_t waiting = lane_length(&feed->dirty.lanes[LANE_PROMPT]);
    if (feed->dirty.taken >= feed->gate_taken) {
        feed->free_events = feed->gate_events;
        feed->gate_events = events->end;
        feed->gate_taken = feed->dirty.taken + waiting;
    }
    if (waiting == 0)
        feed->free_events = feed->gate_events = events->end;
    while (events->sent < feed->free_events && parts->events.count < EVENTS_PER_FRAME)
        array_push(&parts->events, *event_queue_send(events));
}

static bool listing_is_complete(const struct subscriber *subscriber) {
    const struct feed *feed = &subscriber->feed;
    return feed->listing && feed->dirty.unlisted + feed->dirty.lanes[LANE_PROMPT].records.count == 0 &&
           !subscriber->space->frozen;
}

static uint32_t take_lost_events(struct subscriber *subscriber) {
    static const char *const causes[] = {
        [LOSS_COUNT] = "that came on top of too many waiting events; see max_events",
        [LOSS_COLLISIONS] = "that came on top of too many waiting collisions",
        [LOSS_MEMORY] = "for which its space had no room; see max_space_memory",
        [LOSS_CUT] = "that were on their way when its connection was cut",
    };
    uint64_t lost = subscriber->events.lost;
    subscriber->events.lost = 0;
    if (lost > 0 && subscriber->shard)
        log_warning("shard \"%s\" is not told of %llu events %s", subscriber->shard->name.text,
                    (unsigned long long)lost, causes[subscriber->events.cause]);
    return lost < UINT32_MAX ? (uint32_t)lost : UINT32_MAX;
}

#define AS_LIST(array) \
    { (array).items, (array).count }

static void send_frame(struct subscriber *subscriber) {
    const struct space *space = subscriber->space;
    const struct step_statistics *statistics = stepper_statistics(space->stepper);
    struct frame_parts *parts = space->set->frame_parts;
    struct feed *feed = &subscriber->feed;

    parts->weight = parts->shards.count = parts->destroyed.count = parts->bodies.count = 0;
    parts->motions.count = parts->moves.count = parts->refusals.count = parts->events.count = 0;
    record_batch_free(&parts->records);
    gather_shards(parts, space, feed);
    gather_dirty(parts, subscriber);
    gather_refusals(parts, feed);
    gather_events(parts, subscriber);
    feed->applied = subscriber->shard ? subscriber->shard->applied : 0;
    feed->active = statistics->active;
    feed->watched = space->report_users > 0;
    feed->bodies_behind = bodies_are_behind(feed);
    feed->records_behind = records_are_behind(feed);
    feed->keeps_history = space->state->history;
    feed->sent_at = system_now();
    struct frame frame = {
        .step = statistics->step,
        .age = fmax(feed->sent_at - statistics->due, 0),
        .applied = feed->applied,
        .shards = AS_LIST(parts->shards),
        .destroyed = AS_LIST(parts->destroyed),
        .bodies = AS_LIST(parts->bodies),
        .motions = AS_LIST(parts->motions),
        .moves = AS_LIST(parts->moves),
        .events_before = subscriber->events.sent - parts->events.count,
        .events = AS_LIST(parts->events),
        .refusals = AS_LIST(parts->refusals),
        .listed = listing_is_complete(subscriber),
        .watched = feed->watched,
        .active = feed->active,
        .busy = statistics->busy,
        .events_lost = take_lost_events(subscriber),
        .bodies_behind = feed->bodies_behind,
        .records_behind = feed->records_behind,
        .keeps_history = feed->keeps_history,
    };
    record_batch_attach(&parts->records, &frame);
    frame.orders.count = (size_t)fmin((double)viewers_ready_orders(subscriber->shard), ORDERS_PER_FRAME);
    frame.orders.items = frame.orders.count > 0 ? subscriber->shard->orders.items : NULL;
    if (!connection_notify(subscriber->connection, METHOD_FRAME, &frame)) {
        connection_dismiss(subscriber->connection, FAILURE_LIMIT, "a frame would pass the protocol's limits");
        return;
    }
    if (frame.listed)
        feed->listing = false;
    viewers_mark_sent(subscriber->shard, frame.orders.count);
    if (!subscriber->shard)
        event_queue_acknowledge(&subscriber->events, UINT64_MAX);
}

// No frame goes to a shard whose batch is half applied: no value of `applied` would be true of it.
static bool may_send(const struct subscriber *subscriber) {
    return subscriber->connection && connection_is_open(subscriber->connection) && !subscriber->space->lent &&
           !(subscriber->shard && subscriber->shard->commands_taken > 0);
}

static bool is_dirty(const struct subscriber *subscriber) {
    const struct feed *feed = &subscriber->feed;
    const struct space *space = subscriber->space;
    return !lane_is_empty(&feed->dirty.lanes[LANE_PROMPT]) || paced_lane_is_due(feed) ||
           subscriber_waiting_events(subscriber) > 0 || feed->refusals.count > 0 ||
           viewers_ready_orders(subscriber->shard) > 0 || feed->shards_changed ||
           subscriber->events.lost > 0 || listing_is_complete(subscriber) ||
           (subscriber->shard && feed->applied != subscriber->shard->applied) ||
           feed->active != stepper_statistics(space->stepper)->active ||
           feed->watched != (space->report_users > 0) || feed->bodies_behind != bodies_are_behind(feed) ||
           feed->records_behind != records_are_behind(feed) ||
           feed->keeps_history != (space->state->history != NULL);
}

void frames_offer(struct subscriber *subscriber) {
    if (!may_send(subscriber) || connection_backlog(subscriber->connection) > 0)
        return;
    if (is_dirty(subscriber))
        send_frame(subscriber);
    if (is_dirty(subscriber))
        connection_wake(subscriber->connection);
    else if (!lane_is_empty(&subscriber->feed.dirty.lanes[LANE_PACED]))
        connection_wake_at(subscriber->connection, subscriber->feed.paced_until);
}

void frames_offer_all(struct space *space) {
    bool more_follow = stepper_is_running(space->stepper);
    ARRAY_EACH (each, &space->subscribers) {
        struct subscriber *subscriber = *each;
        if (subscriber->shard || !more_follow || system_now() - subscriber->feed.sent_at >= OBSERVER_INTERVAL)
            frames_offer(subscriber);
    }
}

bool frames_catch_up(struct subscriber *subscriber, bool first) {
    struct feed *feed = &subscriber->feed;
    const struct lane *prompt = &feed->dirty.lanes[LANE_PROMPT];
    if (first) {
        feed->ping_taken = feed->dirty.taken + lane_length(prompt);
        feed->ping_frames = PING_SPARE_FRAMES;
        feed->ping_events = UINT64_MAX;
        dirty_set_hasten_records(&feed->dirty);
    }
    if (feed->ping_events == UINT64_MAX && !subscriber->space->delivering)
        feed->ping_events = subscriber->events.end;
    bool owed = feed->dirty.taken < feed->ping_taken || prompt->destroyed.count + prompt->records.count > 0 ||
                subscriber->events.sent < feed->ping_events;
    if (!may_send(subscriber) || (!owed && (!is_dirty(subscriber) || feed->ping_frames-- == 0)))
        return true;
    if (is_dirty(subscriber))
        send_frame(subscriber);
    return false;
}

bool frames_introduce(struct subscriber *subscriber) {
    struct dirty_set *dirty = &subscriber->feed.dirty;
    if (!may_send(subscriber))
        dirty->wanted.count = 0;
    if (dirty->wanted.count > 0)
        send_frame(subscriber);
    return dirty->wanted.count == 0;
}
