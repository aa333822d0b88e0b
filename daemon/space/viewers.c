#include "daemon/space/viewers.h"

#include "daemon/space/subscriber.h"

static void tell_engine(struct shard *shard, struct queue_item item) {
    item.identity = shard->identity;
    shard->queued_bytes += stepper_push(shard->space->stepper, &item);
}

// The engine hears of a shard's viewers only once it shows something nearby, since each wakes an idle space.
static void begin_streaming(struct shard *shard, const struct batch *batch) {
    shard->streams = batch->shown.count > 0;
    ARRAY_EACH (report, &batch->reports)
        shard->streams |= report->nearby;
    for (size_t i = 0; shard->streams && i < shard->viewers.count; i++)
        if (shard->viewers.items[i].visit)
            tell_engine(shard, (struct queue_item){ITEM_VIEWER, .viewer = shard->viewers.items[i]});
}

void viewers_take_batch(struct shard *shard, const struct batch *batch) {
    if (!shard->streams)
        begin_streaming(shard, batch);
    ARRAY_EACH (viewer, &batch->viewers) {
        if (!viewer_state_is_sane(viewer))
            continue;
        array_pad(&shard->viewers, viewer->player + 1);
        shard->viewers.items[viewer->player] = *viewer;
        if (shard->streams)
            tell_engine(shard, (struct queue_item){ITEM_VIEWER, .viewer = *viewer});
    }
    ARRAY_EACH (shown, &batch->shown)
        tell_engine(shard, (struct queue_item){ITEM_SHOWN, .shown = *shown});
}

void viewers_forget(struct shard *shard) {
    array_free(&shard->viewers);
    array_free(&shard->orders);
    shard->streams = shard->held = false;
}

static void hold(struct shard *shard, bool held) {
    if (shard->streams && held != shard->held)
        tell_engine(shard, (struct queue_item){ITEM_HOLD, .held = held});
    shard->held = shard->streams && held;
}

// Only to shards that have stated a player, since an older one would not understand.
static void deliver_to_all(const struct space *space, const struct object_order *order) {
    ARRAY_EACH (shard, &space->shards)
        if ((*shard)->viewers.count > 0 && (*shard)->orders.count < ORDERS_WAITING_LIMIT)
            array_push(&(*shard)->orders, *order);
}

void viewers_deliver_orders(struct space *space, const struct step_results *results) {
    struct shard *shard = NULL;
    ARRAY_EACH (each, &results->orders) {
        if (each->identity == EVERY_SHARD) {
            deliver_to_all(space, &each->order);
            continue;
        }
        if (!shard || shard->identity != each->identity)
            shard = space_find_shard(space, each->identity);
        if (!shard || !shard->streams)
            continue;
        array_push(&shard->orders, each->order);
        if (shard->orders.count >= ORDERS_WAITING_LIMIT)
            hold(shard, true);
    }
}

size_t viewers_ready_orders(const struct shard *shard) {
    const struct feed *feed = shard ? &shard->subscriber->feed : NULL;
    return feed && (!feed->listing || feed->dirty.unlisted == 0) ? shard->orders.count : 0;
}

void viewers_mark_sent(struct shard *shard, size_t count) {
    if (count == 0)
        return;
    shard->orders.count -= count;
    memmove(shard->orders.items, shard->orders.items + count,
            shard->orders.count * sizeof *shard->orders.items);
    if (shard->orders.count == 0)
        hold(shard, false);
}
