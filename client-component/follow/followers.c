#include "client-component/follow/followers.h"

#include "common/prefetch.h"

// Above any distance in the world. Teleports take their turns in the order in which they came.
#define URGENT_PRIORITY 1e15

struct followers followers;

static struct follower *at_slot(uint32_t slot) {
    return slot == TABLE_ABSENT ? NULL : &followers.all.items[slot];
}

struct follower *follower_find(uint64_t handle) {
    return at_slot(table_get(&followers.by_handle, handle));
}

struct follower *follower_in(const struct table *index, int kind, int id) {
    return at_slot(table_get(index, index_key(kind, id)));
}

void followers_prefetch(const struct move *moves, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_prefetch(&followers.by_handle, moves[i].handle);
    for (size_t i = 0; i < count; i++) {
        const struct follower *follower = follower_find(moves[i].handle);
        if (!follower)
            continue;
        prefetch_bytes(follower, sizeof *follower);
        __builtin_prefetch(&followers.queue.entries.items[follower_slot(follower)]);
    }
}

// With this done, nothing else that happens to a follower can run out of memory.
static bool reserve(size_t count) {
    return array_try_reserve(&followers.all, count) && array_try_reserve(&followers.free_slots, count) &&
           array_try_reserve(&followers.to_report, count) && queue_reserve(&followers.queue, count) &&
           table_try_reserve(&followers.by_handle, count) && table_try_reserve(&followers.by_object, count);
}

struct follower *follower_get(uint64_t handle, int id) {
    struct follower *follower = follower_find(handle);
    if (follower) {
        follower->id = id >= 0 ? id : follower->id;
        return follower;
    }
    if (followers.free_slots.count == 0) {
        if (!reserve(followers.all.count + 1)) {
            if (!followers.told_no_memory)
                server_log(SERVER_LOG_ERROR, "out of memory: some bodies will have no object");
            followers.told_no_memory = true;
            return NULL;
        }
        followers.all.items[followers.all.count] = (struct follower){0};
        followers.free_slots.items[followers.free_slots.count++] = (uint32_t)followers.all.count++;
    }
    uint32_t slot = followers.free_slots.items[--followers.free_slots.count];
    follower = at_slot(slot);
    *follower = (struct follower){
        .handle = handle, .id = id, .teleport_time = -INFINITY, .report_listed = follower->report_listed};
    table_try_set(&followers.by_handle, handle, slot);
    return follower;
}

void follower_remove(struct follower *follower) {
    queue_remove(&followers.queue, follower_slot(follower));
    table_remove(&followers.by_handle, follower->handle);
    *follower = (struct follower){.report_listed = follower->report_listed};
    followers.free_slots.items[followers.free_slots.count++] = follower_slot(follower);
}

void followers_free(void) {
    array_free(&followers.all);
    array_free(&followers.free_slots);
    array_free(&followers.to_report);
    array_free(&followers.reports);
    array_free(&followers.peds);
    table_free(&followers.by_handle);
    table_free(&followers.by_object);
    table_free(&followers.by_ped);
    queue_free(&followers.queue);
    memset(&followers, 0, sizeof followers);
}

void follower_want(struct follower *follower, unsigned add, unsigned drop) {
    uint32_t slot = follower_slot(follower);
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
    budget_spend(&followers.budget, use, rpcs, followers.setup.now());
    followers.updates++;
}
