#include "client-component/follow/followers.h"

// Above any distance in the world. Teleports take their turns in the order in which they came.
#define URGENT_PRIORITY 1e15

struct followers followers;

struct follower *follower_find(uint64_t handle) {
    return handle_table_find(&followers.all, handle);
}

struct follower *follower_in(const struct table *index, int kind, int id) {
    return handle_table_at(&followers.all, table_get(index, index_key(kind, id)));
}

struct follower *follower_next(uint32_t *slot) {
    struct follower *follower = NULL;
    while (!follower && *slot < handle_table_slot_limit(&followers.all))
        follower = handle_table_at(&followers.all, (*slot)++);
    return follower;
}

// With this done, nothing else that happens to a follower can run out of memory.
static bool reserve(size_t count) {
    return array_try_reserve(&followers.to_report, count) && queue_reserve(&followers.queue, count) &&
           array_try_reserve(&followers.due, count) &&
           array_try_reserve(&followers.doomed, SERVER_MAX_OBJECTS) &&
           table_try_reserve(&followers.by_object, count);
}

struct follower *follower_add(const struct body *body, int id) {
    struct follower *follower =
        reserve(handle_table_count(&followers.all) + 1) ? malloc(sizeof *follower) : NULL;
    uint32_t slot = follower ? handle_table_add(&followers.all, body->handle, follower) : NO_SLOT;
    if (slot != NO_SLOT) {
        *follower =
            (struct follower){body->handle,
                              id,
                              slot,
                              body_shown_model(body) != -1,
                              .mode = body->kind == BODY_STATIC ? SHOW_NONE : followers.setup.show_mode,
                              .teleport_time = -INFINITY};
        return follower;
    }
    free(follower);
    if (!followers.told_no_memory)
        server_log(SERVER_LOG_ERROR, "out of memory: some bodies will have no object");
    followers.told_no_memory = true;
    return NULL;
}

void follower_remove(struct follower *follower) {
    if (follower->report_place) {
        followers.to_report.items[followers.to_report.count - 1]->report_place = follower->report_place;
        array_swap_remove(&followers.to_report, follower->report_place - 1);
    }
    queue_remove(&followers.queue, follower->slot);
    handle_table_remove(&followers.all, follower->handle);
    free(follower);
}

void follower_want(struct follower *follower, unsigned add, unsigned drop) {
    uint32_t slot = follower->slot;
    follower->wants = (follower->wants & ~drop) | add;
    if (!follower->wants) {
        follower->held = false;
        queue_remove(&followers.queue, slot);
        return;
    }
    double now = followers.setup.now(), priority = follower->wants & WANT_MOVE ? follower->move.priority : 0;
    if (follower->wants & (WANT_OBJECT | WANT_PLACE)) {
        const struct queue_entry *entry = &followers.queue.entries.items[slot];
        bool in_line = entry->place && entry->priority > URGENT_PRIORITY / 2;
        priority = in_line ? entry->priority : URGENT_PRIORITY - (double)followers.urgent_count++;
    } else if (follower->wants & WANT_PED) {
        const struct body *body = followers.setup.body_by_handle(follower->handle);
        priority = max_of(priority, body ? v3_distance(body->position, follower->ped_position) : 0);
    }
    queue_put(&followers.queue, slot, priority, now);
}

void followers_spend(enum budget_use use, uint32_t rpcs) {
    rpc_budget_spend(&followers.budget, use, rpcs, followers.setup.now());
    followers.updates++;
}
