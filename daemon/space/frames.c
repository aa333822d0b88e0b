#include "daemon/space/frames.h"

#include "common/system.h"
#include "daemon/space/scene.h"
#include "daemon/space/stepper.h"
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

static void gather_shards(struct frame_parts *parts, const struct space *space, struct news *news) {
    parts->shards.count = 0;
    if (news->shards_changed)
        ARRAY_EACH (shard, &space->shards)
            array_push(&parts->shards, (struct shard_name){(*shard)->identity, (*shard)->name.text});
    news->shards_changed = false;
}

static void gather_destroyed(struct frame_parts *parts, struct news *news) {
    parts->destroyed.count = 0;
    for (; news->destroyed.count > 0 && has_room(parts); parts->weight++) {
        uint64_t handle = news->destroyed.items[--news->destroyed.count];
        array_push(&parts->destroyed, handle);
    }
}

static void gather_records(struct frame_parts *parts, const struct scene *scene, struct news *news) {
    record_batch_free(&parts->records);
    while (news->records.count > 0 && has_room(parts)) {
        struct record_key key = news->records.items[--news->records.count];
        table_remove(&news->record_ids[key.kind], key.id);
        size_t bytes = record_batch_add(&parts->records, scene_records(scene), key);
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
        uint32_t index = news_take(&subscriber->news, &marks);
        const struct scene_body *entry = scene_body_at(space->scene, index);
        if (marks & NEWS_BODY) {
            array_push(&parts->bodies,
                       (struct body_state){entry->body, {entry->extras.items, entry->extras.count}});
            parts->weight += BODY_WEIGHT + PAIR_WEIGHT * entry->extras.count;
        } else if (marks & NEWS_MOTION) {
            array_push(&parts->motions, body_motion(&entry->body));
            parts->weight += ROW_WEIGHT;
        }
        if (marks & NEWS_MOVE && subscriber->shard) {
            array_push(&parts->moves, space->moves.items[index]);
            parts->weight += ROW_WEIGHT;
        }
    }
}

static void gather_refusals(struct frame_parts *parts, struct news *news) {
    parts->refusals.count = 0;
    ARRAY_EACH (refusal, &news->refusals)
        array_push(&parts->refusals, (struct failure){refusal->code, refusal->reason});
    news->refusals.count = 0;
}

// How many events may go now that the states before them have.
static size_t release_events(struct subscriber *subscriber) {
    struct news *news = &subscriber->news;
    size_t waiting = subscriber_waiting_bodies(subscriber);
    if (news->taken >= news->gate_taken) {
        news->free_events = news->gate_events;
        news->gate_events = event_queue_end(&subscriber->events);
        news->gate_taken = news->taken + waiting;
    }
    if (waiting == 0)
        news->free_events = news->gate_events = event_queue_end(&subscriber->events);
    uint64_t sent = subscriber->events.sent, count = news->free_events > sent ? news->free_events - sent : 0;
    return count < EVENTS_PER_FRAME ? count : EVENTS_PER_FRAME;
}

static bool listing_is_complete(const struct subscriber *subscriber) {
    const struct news *news = &subscriber->news;
    return news->listing && news->own_births + news->foreign_births + news->records.count == 0 &&
           !space_is_frozen(subscriber->space);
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
    struct frame_parts *parts = space->daemon->frame_parts;
    struct news *news = &subscriber->news;

    // Destructions fill a frame first, because a handle that is gone may be made again.
    parts->weight = 0;
    gather_shards(parts, space, news);
    gather_destroyed(parts, news);
    gather_records(parts, space->scene, news);
    gather_bodies(parts, subscriber);
    gather_refusals(parts, news);
    news->applied = subscriber->shard ? subscriber->shard->applied : 0;
    news->active = statistics->active;
    news->watched = space->report_wishes > 0;
    news->sent_at = system_now();
    struct frame frame = {
        .step = statistics->step,
        .age = fmax(news->sent_at - statistics->due, 0),
        .applied = news->applied,
        .shards = AS_LIST(parts->shards),
        .destroyed = AS_LIST(parts->destroyed),
        .bodies = AS_LIST(parts->bodies),
        .motions = AS_LIST(parts->motions),
        .moves = AS_LIST(parts->moves),
        .events_before = subscriber->events.sent,
        .events = {event_queue_unsent(&subscriber->events), release_events(subscriber)},
        .refusals = AS_LIST(parts->refusals),
        .listed = listing_is_complete(subscriber),
        .watched = news->watched,
        .active = news->active,
        .busy = statistics->busy,
        .events_lost = take_lost_events(subscriber),
    };
    record_batch_attach(&parts->records, &frame);
    if (!connection_notify(subscriber->connection, METHOD_FRAME, &frame)) {
        connection_dismiss(subscriber->connection, FAILURE_LIMIT, "a frame would pass the protocol's limits");
        return;
    }
    if (frame.listed)
        news->listing = false;
    event_queue_mark_sent(&subscriber->events, frame.events.count);
    if (!subscriber->shard)
        event_queue_acknowledge(&subscriber->events, UINT64_MAX);
}

// Halfway through a batch, the scene matches no value of `applied`.
static bool may_send(const struct subscriber *subscriber) {
    return subscriber->connection && connection_is_open(subscriber->connection) &&
           !(subscriber->shard && subscriber->shard->commands_taken > 0);
}

static bool has_news(const struct subscriber *subscriber) {
    const struct news *news = &subscriber->news;
    const struct space *space = subscriber->space;
    return subscriber_waiting_bodies(subscriber) > 0 || subscriber_waiting_events(subscriber) > 0 ||
           news->destroyed.count > 0 || news->records.count > 0 || news->refusals.count > 0 ||
           news->shards_changed || subscriber->events.lost > 0 || listing_is_complete(subscriber) ||
           (subscriber->shard && news->applied != subscriber->shard->applied) ||
           news->active != stepper_statistics(space->stepper)->active ||
           news->watched != (space->report_wishes > 0);
}

void frames_offer(struct subscriber *subscriber) {
    if (!may_send(subscriber) || connection_backlog(subscriber->connection) > 0 || !has_news(subscriber))
        return;
    send_frame(subscriber);
    if (has_news(subscriber))
        connection_wake(subscriber->connection);
}

void frames_offer_all(struct space *space) {
    bool more_follow = stepper_is_running(space->stepper);
    ARRAY_EACH (each, &space->subscribers) {
        struct subscriber *subscriber = *each;
        if (subscriber->shard || !more_follow || system_now() - subscriber->news.sent_at >= OBSERVER_INTERVAL)
            frames_offer(subscriber);
    }
}

void frames_send_all(struct subscriber *subscriber) {
    while (may_send(subscriber) && has_news(subscriber))
        send_frame(subscriber);
}

void frames_introduce_bodies(struct subscriber *subscriber) {
    while (subscriber->news.foreign_births > 0 && may_send(subscriber))
        send_frame(subscriber);
}

size_t frames_of_births(const struct subscriber *subscriber, bool own_too) {
    const struct news *news = &subscriber->news;
    return (news->foreign_births + (own_too ? news->own_births : 0)) / (FRAME_WEIGHT_LIMIT / BODY_WEIGHT);
}

void frames_send_one(struct subscriber *subscriber) {
    if (may_send(subscriber) && has_news(subscriber))
        send_frame(subscriber);
}
