#include "daemon/engine/stream/spending.h"

#include "daemon/engine/plan/track.h"
#include "daemon/engine/stream/audience.h"

// How many seconds of the allowance may go at once, as when a heap of bodies is thrown.
#define BURST_SECONDS 0.4

// An object that is this far off looks no worse for being further, nor does a missing one. Metres.
#define WORST_ERROR 1.0
// The camera is about so far from the player.
#define CAMERA_DISTANCE 4.0

#define SAME_PLACE 0.0003
#define SAME_TURN 1e-8 // One less the dot product: a sixtieth of a degree.

// A move that has waited and has so little left is not sent, since the next is about to replace it.
#define NEARLY_OVER_SECONDS 0.1
#define USUAL_COST 1.3 // RPCs of an update.

void spending_offer_move(const struct stream *stream, struct viewer_sight *sight) {
    const struct move *move = &sight->subject->move;
    bool there = v3_length2(v3_sub(sight->to.position, move->position)) <= SAME_PLACE * SAME_PLACE &&
                 fabs(quat_dot(sight->to.rotation, move->rotation)) >= 1 - SAME_TURN &&
                 sight->end <= max_of(move_arrival(stream, move), stream->now) + GLIDE_SECONDS;
    sight_want(sight, there ? 0 : WANT_MOVE, WANT_MOVE, stream->now);
}

// Credit that was in hand at any time in the last second comes off the rate. So no sliding second passes the
// allowance, and yet a lasting overload gets all of it.
static void refill(struct viewer *viewer, double now) {
    double allowance = viewer->state.allowance, seconds = now - viewer->credit_time;
    if (floor(now) != floor(viewer->credit_time)) {
        viewer->peaks[1] = viewer->peaks[0];
        viewer->peaks[0] = 0;
    }
    double most = allowance * BURST_SECONDS;
    double rate = allowance - clamp(max_of(viewer->peaks[0], viewer->peaks[1]), 0, most);
    viewer->credit = clamp(viewer->credit + rate * min_of(seconds, 2), -most, most);
    viewer->peaks[0] = max_of(viewer->peaks[0], viewer->credit);
    viewer->credit_time = now;
}

// The error that would remain if it were not sent, as a share of the screen.
static double wrongness(const struct viewer_sight *sight) {
    const struct subject *subject = sight->subject;
    double error = WORST_ERROR;
    if (sight->wants == WANT_MOVE)
        error = min_of(error,
                       v3_distance(sight->to.position, subject->move.position) +
                           sqrt(turn_distance2(subject->sync, sight->to.rotation, subject->move.rotation)));
    vec3 eye = sight->viewer->state.position;
    double distance2 = v3_length2(v3_sub(subject->pose.position, eye));
    if (!(sight->wants & WANT_SHOW))
        distance2 = min_of(distance2, v3_length2(v3_sub(sight->to.position, eye)));
    return error / (distance2 + CAMERA_DISTANCE * CAMERA_DISTANCE);
}

static bool is_nearly_over(const struct stream *stream, const struct viewer_sight *sight) {
    const struct move *move = &sight->subject->move;
    double left = move_arrival(stream, move) - stream->now;
    return sight->wants == WANT_MOVE && !move->rest && left > 0 &&
           left < min_of(NEARLY_OVER_SECONDS, move->duration / 2);
}

static struct object_order *add_order(order_list *orders, const struct audience *audience,
                                      struct viewer *viewer, enum order_kind kind, uint64_t handle,
                                      int rpcs) {
    viewer->credit -= rpcs;
    array_push(orders, (struct shard_order){audience->identity,
                                            {kind, viewer->state.player, viewer->state.visit, handle,
                                             .rotation = quat_identity()}});
    return &orders->items[orders->count - 1].order;
}

static void hide(const struct audience *audience, struct viewer *viewer, size_t index, order_list *orders) {
    add_order(orders, audience, viewer, ORDER_HIDE, viewer->hides.items[index], 1);
    array_swap_remove(&viewer->hides, index);
}

// If this body's old object has yet to go, that must be the one.
static void make_room(const struct audience *audience, struct viewer *viewer, uint64_t handle,
                      order_list *orders) {
    size_t index = 0;
    while (index + 1 < viewer->hides.count && viewer->hides.items[index] != handle)
        index++;
    if (viewer->hides.count > 0)
        hide(audience, viewer, index, orders);
}

static void serve(const struct stream *stream, const struct audience *audience, struct viewer_sight *sight,
                  order_list *orders) {
    const struct subject *subject = sight->subject;
    const struct move *move = &subject->move;
    double now = stream->now;
    if (subject->carrier == audience->identity && !(sight->wants & WANT_SHOW)) {
        sight_stand(sight, subject->pose);
        sight_want(sight, 0, sight->wants, now);
        return;
    }
    if (sight->wants & (WANT_SHOW | WANT_PLACE)) {
        bool shows = sight->wants & WANT_SHOW;
        if (shows)
            make_room(audience, sight->viewer, subject->handle, orders);
        struct object_order *order =
            add_order(orders, audience, sight->viewer, shows ? ORDER_SHOW : ORDER_PLACE, subject->handle,
                      shows ? 1 : 2 + (now < sight->end));
        order->position = subject->pose.position;
        order->rotation = subject->pose.rotation;
        sight_stand(sight, subject->pose);
        sight_want(sight, 0, sight->wants, now);
        if (!move->rest && move_arrival(stream, move) > now)
            spending_offer_move(stream, sight);
    }
    if (!(sight->wants & WANT_MOVE))
        return;
    // A move during a move is sent after a stop.
    struct object_order *order = add_order(orders, audience, sight->viewer, ORDER_MOVE, subject->handle,
                                           1 + (now + 0.5 / stream->rate < sight->end));
    order->position = move->position;
    order->rotation = move->rotation;
    order->step = move->step;
    order->duration = move->duration;
    order->rest = move->rest;
    sight->from = sight_position(sight, now);
    sight->to = transform_make(move->position, move->rotation);
    sight->start = now;
    sight->end = max_of(move_arrival(stream, move), now + min_of(move->duration, GLIDE_SECONDS) / 2);
    sight_want(sight, 0, WANT_MOVE, now);
}

bool spending_has_work(const struct viewer *viewer) {
    return viewer->state.allowance > 0 && viewer->hides.count + viewer->waiting.count > 0;
}

static bool may_order(const struct viewer *viewer, const order_list *orders, size_t limit) {
    return viewer->credit > 0 && orders->count + SERVING_ORDERS <= limit;
}

bool spending_run(struct stream *stream, const struct audience *audience, struct viewer *viewer, size_t share,
                  order_list *orders) {
    refill(viewer, stream->now);
    size_t limit = orders->count + share;
    // Where the share is too small for all, one hide goes first, and the rest as shows need their room.
    size_t first_hides = viewer->hides.count + 2 * viewer->waiting.count > share ? 1 : SIZE_MAX;
    while (first_hides-- > 0 && viewer->hides.count > 0 && may_order(viewer, orders, limit))
        hide(audience, viewer, viewer->hides.count - 1, orders);

    if (viewer->waiting.count > 0 && may_order(viewer, orders, limit)) {
        size_t room = (size_t)min_of(viewer->credit / USUAL_COST, (double)share / SERVING_ORDERS) + 1;
        replan_queue *ranking = &stream->ranking;
        ranking->count = 0;
        ARRAY_EACH (sight, &viewer->waiting)
            if (!is_nearly_over(stream, *sight))
                array_push(ranking,
                           (struct replan_request){(*sight)->index, (*sight)->since,
                                                   room < viewer->waiting.count ? wrongness(*sight) : 0});
        // A share that is left over goes to the next worst.
        while (ranking->count > 0 && may_order(viewer, orders, limit)) {
            replan_queue_select(ranking, room, stream->now, &viewer->overdue_debt);
            for (size_t i = 0; i < room && ranking->count > 0 && may_order(viewer, orders, limit); i++)
                serve(stream, audience, viewer->sights.items[ranking->items[--ranking->count].track], orders);
        }
    }
    while (viewer->hides.count > 0 && may_order(viewer, orders, limit))
        hide(audience, viewer, viewer->hides.count - 1, orders);
    // Steps are the only clock here, so they go on until the credit is back.
    return viewer->state.allowance > 0 && (viewer->hides.count + viewer->waiting.count > 0 ||
                                           viewer->credit < viewer->state.allowance * BURST_SECONDS);
}
