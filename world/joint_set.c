#include "world/joint_set.h"

#include "world/command.h"

// A link names a joint and one of its lists.
#define NO_LINK TABLE_ABSENT

static struct kept_joint *joint_at(const struct joint_set *set, uint32_t link) {
    return link == NO_LINK ? NULL : handle_table_at(&set->by_handle, link / JOINT_LISTS);
}

static struct table *heads_of(struct joint_set *set, enum joint_list list) {
    return list == JOINT_LIST_SHARD ? &set->first_of_shard : &set->first_of_body;
}

static uint64_t key_of(const struct joint *joint, enum joint_list list) {
    return list == JOINT_LIST_A ? joint->a : list == JOINT_LIST_B ? joint->b : handle_identity(joint->handle);
}

// The tables have room, so this cannot fail.
static void link_joint(struct joint_set *set, struct kept_joint *kept) {
    for (enum joint_list list = 0; list < JOINT_LISTS; list++) {
        uint64_t key = key_of(&kept->joint, list);
        uint32_t link = kept->slot * JOINT_LISTS + list, first = table_get(heads_of(set, list), key);
        kept->links[list].previous = NO_LINK;
        kept->links[list].next = first;
        if (first != NO_LINK)
            joint_at(set, first)->links[first % JOINT_LISTS].previous = link;
        table_try_set(heads_of(set, list), key, link);
    }
}

static void unlink_joint(struct joint_set *set, struct kept_joint *kept) {
    for (enum joint_list list = 0; list < JOINT_LISTS; list++) {
        uint32_t previous = kept->links[list].previous, next = kept->links[list].next;
        if (next != NO_LINK)
            joint_at(set, next)->links[next % JOINT_LISTS].previous = previous;
        if (previous != NO_LINK)
            joint_at(set, previous)->links[previous % JOINT_LISTS].next = next;
        else if (next != NO_LINK)
            table_try_set(heads_of(set, list), key_of(&kept->joint, list), next);
        else
            table_remove(heads_of(set, list), key_of(&kept->joint, list));
    }
}

struct kept_joint *joint_set_put(struct joint_set *set, const struct joint *joint) {
    struct kept_joint *kept = joint_set_find(set, joint->handle);
    if (kept && kept->joint.a == joint->a && kept->joint.b == joint->b) {
        kept->joint = *joint;
        return kept;
    }
    if (!table_try_reserve(&set->first_of_body, set->first_of_body.count + 2) ||
        !table_try_reserve(&set->first_of_shard, set->first_of_shard.count + 1))
        return NULL;
    if (kept) {
        unlink_joint(set, kept);
    } else if (!(kept = calloc(1, sizeof *kept)) ||
               (kept->slot = handle_table_add(&set->by_handle, joint->handle, kept)) == NO_SLOT) {
        free(kept);
        return NULL;
    }
    kept->joint = *joint;
    link_joint(set, kept);
    return kept;
}

void joint_set_remove(struct joint_set *set, struct kept_joint *kept) {
    unlink_joint(set, kept);
    handle_table_remove(&set->by_handle, kept->joint.handle);
    free(kept);
}

void joint_set_free(struct joint_set *set) {
    ARRAY_EACH (kept, &set->by_handle.slots)
        free(*kept);
    handle_table_free(&set->by_handle);
    table_free(&set->first_of_body);
    table_free(&set->first_of_shard);
}

bool joint_set_copy(struct joint_set *copy, const struct joint_set *set) {
    const struct kept_joint *kept;
    for (uint32_t slot = 0; (kept = joint_set_next(set, &slot));)
        if (!joint_set_put(copy, &kept->joint))
            return false;
    return true;
}

struct kept_joint *joint_set_next(const struct joint_set *set, uint32_t *slot) {
    while (*slot < handle_table_slot_limit(&set->by_handle)) {
        struct kept_joint *kept = handle_table_at(&set->by_handle, (*slot)++);
        if (kept)
            return kept;
    }
    return NULL;
}

struct kept_joint *joint_set_next_of_body(const struct joint_set *set, uint64_t body,
                                          const struct kept_joint *after) {
    return joint_at(set, after ? after->links[after->joint.a == body ? JOINT_LIST_A : JOINT_LIST_B].next
                               : table_get(&set->first_of_body, body));
}

struct kept_joint *joint_set_any_of_shard(const struct joint_set *set, uint32_t identity) {
    return joint_at(set, table_get(&set->first_of_shard, identity));
}
