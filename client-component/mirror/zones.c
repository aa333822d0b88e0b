#include "client-component/mirror/zones.h"

#include "client-component/mirror/outbox.h"
#include "common/table.h"

enum { FEWEST_TO_SWEEP = 256 };

struct member {
    uint64_t key;
    struct zone_member handles;
};

// A pair stays after one of its bodies has gone, until the next sweep.
static ARRAY(struct member) members;
static struct table index_of_key;
static size_t added_since_sweep;

static uint64_t key_of(const struct mirror_body *zone, const struct mirror_body *body) {
    return (uint64_t)zone->generation << 32 | body->generation;
}

static void remove_at(uint32_t index) {
    table_remove(&index_of_key, members.items[index].key);
    array_swap_remove(&members, index);
    if (index < members.count)
        table_try_set(&index_of_key, members.items[index].key, index);
}

static void sweep(void) {
    for (uint32_t i = (uint32_t)members.count; i-- > 0;) {
        const struct mirror_body *zone = mirror_by_handle(members.items[i].handles.zone);
        const struct mirror_body *body = mirror_by_handle(members.items[i].handles.body);
        if (!zone || !body || key_of(zone, body) != members.items[i].key)
            remove_at(i);
    }
    added_since_sweep = 0;
}

bool zones_enter(const struct mirror_body *zone, const struct mirror_body *body) {
    struct member member = {key_of(zone, body), {zone->body.handle, body->body.handle}};
    if (table_get(&index_of_key, member.key) != TABLE_ABSENT)
        return false;
    if (++added_since_sweep > members.count / 2 + FEWEST_TO_SWEEP)
        sweep();
    if (members.count >= ZONE_MEMBERS_LIMIT || !array_try_reserve(&members, members.count + 1) ||
        !table_try_set(&index_of_key, member.key, (uint32_t)members.count))
        return false;
    members.items[members.count++] = member;
    return true;
}

bool zones_leave(const struct mirror_body *zone, const struct mirror_body *body) {
    uint32_t index = table_get(&index_of_key, key_of(zone, body));
    if (index == TABLE_ABSENT)
        return false;
    remove_at(index);
    return true;
}

void zones_rebuild(void) {
    sweep();
    outbox_reserve(members.count, outbox_command_size(COMMAND_INSIDE));
    ARRAY_EACH (member, &members)
        outbox_add(NULL, &(struct command){COMMAND_INSIDE, .inside = member->handles});
}

void zones_stop(void) {
    array_free(&members);
    table_free(&index_of_key);
}
