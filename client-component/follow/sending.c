#include "client-component/follow/sending.h"

#include "client-component/follow/carried.h"
#include "client-component/follow/objects.h"
#include "client-component/follow/peds.h"
#include "client-component/follow/player_objects.h"
#include "client-component/follow/reports.h"

// Whatever has waited this long gets one update in every few, however near its body it is.
#define OVERDUE_SECONDS 1.0
enum { OVERDUE_TURN = 4 };

// In one tick, so many streamer objects and actors are passed over because a player near them has no room.
enum { PASSED_OVER_LIMIT = 64 };
#define PASSED_OVER_PRIORITY (-1.0)

static bool overdue_waits(void) {
    uint32_t slot = queue_oldest(&followers.queue);
    return slot != QUEUE_NONE &&
           followers.tick_time - followers.queue.entries.items[slot].since > OVERDUE_SECONDS;
}

// Sends the most pressing thing that it wants. False if the budget has no room for that.
static bool try_send(struct follower *follower) {
    const struct body *body = followers.setup.body_by_handle(follower->handle);
    if (!body) {
        follower_want(follower, 0, follower->wants);
        return true;
    }
    if ((follower->wants & WANT_OBJECT) || follower->object_kind == OBJECT_PENDING) {
        if (!rpc_budget_allows(&followers.budget, BUDGET_URGENT, 1))
            return false;
        object_create(follower, body, BUDGET_URGENT);
        return true;
    }
    if (follower->wants & WANT_PLACE)
        return object_try_place(follower, body, BUDGET_URGENT);
    // A character's object gets few moves and its ped many, so the ped cannot crowd the object out.
    return follower->wants & WANT_MOVE ? object_try_move(follower, body) : ped_try_send(follower, body);
}

// Visits only those that have joined the queue since the last call, which are its newest.
static void mark_held(void) {
    const struct queue *queue = &followers.queue;
    for (uint32_t link = queue->newest; link; link = queue->entries.items[link - 1].older) {
        struct follower *follower = handle_table_at(&followers.all, link - 1);
        if (follower->held)
            break;
        follower->held = true;
    }
}

static void send_due(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    const struct body *body = follower ? followers.setup.body_by_handle(handle) : NULL;
    if (body && follower->object_kind == OBJECT_PENDING)
        object_create(follower, body, BUDGET_FORCED);
    else if (body && follower->object_kind == OBJECT_GLOBAL && (follower->wants & WANT_PLACE) &&
             queue_highest(&followers.queue) == follower->slot && !overdue_waits())
        object_try_place(follower, body, BUDGET_URGENT);
}

// What the scripts that run meanwhile add waits for the next flush, or this one might never end.
void sending_flush(void) {
    size_t doomed = followers.doomed.count, due = followers.due.count;
    if (doomed + due + followers.stopping.count + followers.abandoned.count == 0 || followers.sending)
        return;
    followers.sending = true;
    carried_free_abandoned();
    while (doomed-- > 0 && followers.doomed.count > 0)
        if (server_object_destroy(followers.doomed.items[--followers.doomed.count]))
            followers_spend(BUDGET_FORCED, 1);
    peds_stop_actors();
    for (size_t i = 0; i < due; i++)
        send_due(followers.due.items[i]);
    followers.due.count -= due;
    memmove(followers.due.items, followers.due.items + due,
            followers.due.count * sizeof *followers.due.items);
    followers.sending = false;
}

// Whether only some players get what it waits for, and the server's own budget has room for that.
static bool waits_for_players(const struct follower *follower) {
    return (follower->object_kind == OBJECT_DYNAMIC || follower->wants == WANT_PED) &&
           rpc_budget_allows(&followers.budget, BUDGET_PACED, 0);
}

static void send_queued(void) {
    struct queue *queue = &followers.queue;
    uint64_t passed_over[PASSED_OVER_LIMIT];
    size_t passed = 0;
    // A script that runs meanwhile could queue more for ever, so the number of turns is fixed first.
    for (size_t turns = 3 * queue->heap.count; turns > 0 && queue->heap.count > 0; turns--) {
        bool overdue_turn = followers.sent_since_overdue + 1 >= OVERDUE_TURN && overdue_waits() &&
                            queue->entries.items[queue_oldest(queue)].priority != PASSED_OVER_PRIORITY;
        uint32_t slot = overdue_turn ? queue_oldest(queue) : queue_highest(queue);
        struct follower *follower = handle_table_at(&followers.all, slot);
        if (queue->entries.items[slot].priority == PASSED_OVER_PRIORITY)
            break;
        if (try_send(follower)) {
            followers.sent_since_overdue = overdue_turn ? 0 : followers.sent_since_overdue + 1;
        } else if (passed < PASSED_OVER_LIMIT && waits_for_players(follower)) {
            passed_over[passed++] = follower->handle;
            queue_put(queue, slot, PASSED_OVER_PRIORITY, followers.tick_time);
        } else {
            break;
        }
    }
    while (passed > 0) {
        struct follower *follower = follower_find(passed_over[--passed]);
        if (follower)
            follower_want(follower, 0, 0);
    }
}

void sending_run(void) {
    sending_flush();
    followers.sending = true;
    send_queued();
    peds_send_npcs();
    player_objects_send();
    followers.sending = false;
    sending_flush();
    mark_held();
}

void sending_teleport(struct follower *follower) {
    // A script that teleports one body over and over gets one placement now and one at the end of the tick.
    bool first = follower->teleport_tick != followers.ticks + 1;
    follower->teleport_tick = followers.ticks + 1;
    follower_want(follower, WANT_PLACE, WANT_MOVE);
    if (first && follower->object_kind == OBJECT_GLOBAL && followers.due.count < followers.due.capacity)
        followers.due.items[followers.due.count++] = follower->handle;
}
