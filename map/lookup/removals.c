#include "map/lookup/removals.h"

#include "common/array.h"
#include "common/table.h"
#include "map/internal.h"

#include <string.h>

enum { ALL_WORLDS = -1 };

// The entries of one placement, as indices, in order of world and then of owner. Servers that give each
// player a world remove the same building thousands of times, so these get a binary search.
struct removal_group {
    uint32_t placement;
    ARRAY(uint32_t) entries;
};

struct map_removals {
    const struct map *map;
    ARRAY(struct map_removal) entries;
    ARRAY(struct removal_group) groups; // One that falls empty stays.
    struct table group_of_placement;
    map_entry_watcher *watcher;
    void *watcher_context;
};

struct removal_listener {
    map_change_listener *changed;
    void *context;
};

static struct removal_group *find_group(const struct map_removals *removals, uint32_t placement) {
    uint32_t index = table_get(&removals->group_of_placement, placement);
    return index == TABLE_ABSENT ? NULL : &removals->groups.items[index];
}

static const struct map_removal *entry_at(const struct map_removals *removals,
                                          const struct removal_group *group, size_t rank) {
    return rank < group->entries.count ? &removals->entries.items[group->entries.items[rank]] : NULL;
}

// Where an entry with this world and owner stands in its group, or would stand.
static size_t rank_of(const struct map_removals *removals, const struct removal_group *group, int32_t world,
                      uint64_t owner) {
    size_t low = 0, high = group->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct map_removal *entry = &removals->entries.items[group->entries.items[middle]];
        if (entry->world < world || (entry->world == world && entry->owner < owner))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_world(const struct map_removals *removals, const struct removal_group *group, int32_t world) {
    const struct map_removal *entry = entry_at(removals, group, rank_of(removals, group, world, 0));
    return entry && entry->world == world;
}

static bool has_entry(const struct map_removals *removals, struct map_removal wanted) {
    const struct removal_group *group = find_group(removals, wanted.placement);
    const struct map_removal *entry =
        group ? entry_at(removals, group, rank_of(removals, group, wanted.world, wanted.owner)) : NULL;
    return entry && entry->world == wanted.world && entry->owner == wanted.owner;
}

bool removals_hide(const struct map_removals *removals, uint32_t placement, int32_t world) {
    const struct removal_group *group = removals->entries.count ? find_group(removals, placement) : NULL;
    return group &&
           (has_world(removals, group, ALL_WORLDS) || (world >= 0 && has_world(removals, group, world)));
}

// Makes room for one more entry in the placement's group.
static bool reserve_in_group(struct map_removals *removals, uint32_t placement) {
    struct removal_group *group = find_group(removals, placement);
    if (!group) {
        size_t index = removals->groups.count;
        if (!array_try_reserve(&removals->groups, index + 1) ||
            !table_try_set(&removals->group_of_placement, placement, (uint32_t)index))
            return false;
        group = &removals->groups.items[removals->groups.count++];
        *group = (struct removal_group){.placement = placement};
    }
    return array_try_reserve(&group->entries, group->entries.count + 1);
}

static bool reserve_entries(struct map_removals *removals, size_t more) {
    size_t total = removals->entries.count + more;
    return total <= MAP_MAX_REMOVALS && array_try_reserve(&removals->entries, total);
}

static void note_change(struct map_removals *removals, uint32_t placement) {
    if (removals->watcher)
        removals->watcher(removals->watcher_context, placement);
}

void map_removals_watch(struct map_removals *removals, map_entry_watcher *watcher, void *context) {
    removals->watcher = watcher;
    removals->watcher_context = context;
}

// The entry is new, and there is room for it.
static void insert(struct map_removals *removals, struct map_removal entry) {
    struct removal_group *group = find_group(removals, entry.placement);
    size_t rank = rank_of(removals, group, entry.world, entry.owner);
    uint32_t *at = &group->entries.items[rank];
    memmove(at + 1, at, (group->entries.count++ - rank) * sizeof *at);
    *at = (uint32_t)removals->entries.count;
    removals->entries.items[removals->entries.count++] = entry;
    note_change(removals, entry.placement);
}

static void erase(struct map_removals *removals, struct removal_group *group, size_t rank) {
    uint32_t *at = &group->entries.items[rank], gap = *at;
    struct map_removal last = removals->entries.items[removals->entries.count - 1];
    struct removal_group *group_of_last = find_group(removals, last.placement);
    group_of_last->entries.items[rank_of(removals, group_of_last, last.world, last.owner)] = gap;
    memmove(at, at + 1, (--group->entries.count - rank) * sizeof *at);
    array_swap_remove(&removals->entries, gap);
    note_change(removals, group->placement);
}

static void tell(const struct map_removals *removals, struct removal_listener listener, uint32_t index) {
    if (!listener.changed)
        return;
    struct map_placement placement = map_placement_at(removals->map, index);
    listener.changed(listener.context, index, aabb_transform(placement.model->bounds, placement.transform));
}

static int32_t world_key(int32_t world) {
    return world < 0 ? ALL_WORLDS : world;
}

static bool visit_selection(const struct map_removals *removals, const struct map_selection *selection,
                            map_placement_visitor *visit, void *context) {
    struct map_filter filter = {selection->world, selection->interior, NULL};
    return map_visit_origins(removals->map, filter, selection->centre, selection->radius, visit, context);
}

static bool is_selected(const struct map_selection *selection, const struct map_placement *placement) {
    return selection->model == -1 || selection->model == placement->model->id;
}

struct removing {
    struct map_removals *removals;
    struct map_selection selection;
    uint64_t owner;
    ARRAY(struct map_removal) fresh;
};

static bool prepare_removal(void *context, const struct map_placement *placement) {
    struct removing *job = context;
    struct map_removal entry = {placement->index, world_key(job->selection.world), job->owner};
    if (!is_selected(&job->selection, placement) || has_entry(job->removals, entry))
        return true;
    return reserve_in_group(job->removals, entry.placement) && array_try_push(&job->fresh, entry);
}

int32_t map_remove(struct map_removals *removals, struct map_selection selection, uint64_t owner,
                   map_change_listener *changed, void *context) {
    struct removing job = {removals, selection, owner};
    int32_t count = -1;
    if (visit_selection(removals, &selection, prepare_removal, &job) &&
        reserve_entries(removals, job.fresh.count)) {
        count = 0;
        ARRAY_EACH (entry, &job.fresh) {
            bool was_gone = removals_hide(removals, entry->placement, entry->world);
            insert(removals, *entry);
            if (!was_gone) {
                count++;
                tell(removals, (struct removal_listener){changed, context}, entry->placement);
            }
        }
    }
    array_free(&job.fresh);
    return count;
}

size_t map_removals_of(const struct map_removals *removals, uint32_t placement, struct map_removal *out,
                       size_t capacity) {
    const struct removal_group *group = find_group(removals, placement);
    size_t count = group ? group->entries.count : 0;
    for (size_t rank = 0; out && rank < count && rank < capacity; rank++)
        out[rank] = *entry_at(removals, group, rank);
    return count;
}

void map_removals_forget(struct map_removals *removals, uint32_t placement) {
    struct removal_group *group = find_group(removals, placement);
    while (group && group->entries.count)
        erase(removals, group, group->entries.count - 1);
}

struct restoring {
    struct map_removals *removals;
    struct map_selection selection;
    struct removal_listener listener;
    int32_t count;
};

static bool restore_placement(void *context, const struct map_placement *placement) {
    struct restoring *job = context;
    struct map_removals *removals = job->removals;
    struct removal_group *group = find_group(removals, placement->index);
    if (!group || !is_selected(&job->selection, placement))
        return true;
    int32_t world = world_key(job->selection.world);
    size_t before = group->entries.count;
    if (world == ALL_WORLDS) {
        map_removals_forget(removals, placement->index);
    } else {
        while (has_world(removals, group, world))
            erase(removals, group, rank_of(removals, group, world, 0));
    }
    if (group->entries.count < before && !has_world(removals, group, ALL_WORLDS)) {
        job->count++;
        tell(removals, job->listener, placement->index);
    }
    return true;
}

int32_t map_restore(struct map_removals *removals, struct map_selection selection,
                    map_change_listener *changed, void *context) {
    struct restoring job = {removals, selection, {changed, context}, 0};
    visit_selection(removals, &selection, restore_placement, &job);
    return job.count;
}

// True if that brought the placement back in some world.
static bool drop_from_group(struct map_removals *removals, struct removal_group *group, uint64_t owner) {
    bool freed_a_world = false;
    for (size_t rank = group->entries.count; rank-- > 0;) {
        struct map_removal entry = *entry_at(removals, group, rank);
        if (entry.owner == owner) {
            erase(removals, group, rank);
            freed_a_world |= !has_world(removals, group, entry.world);
        }
    }
    return freed_a_world && !has_world(removals, group, ALL_WORLDS);
}

// Goes by the entries, not by the groups, whose order a snapshot does not keep.
int32_t map_removals_drop_owner(struct map_removals *removals, uint64_t owner, map_change_listener *changed,
                                void *context) {
    int32_t count = 0;
    for (size_t i = removals->entries.count; i-- > 0;) {
        if (i >= removals->entries.count || removals->entries.items[i].owner != owner)
            continue;
        uint32_t placement = removals->entries.items[i].placement;
        if (drop_from_group(removals, find_group(removals, placement), owner)) {
            count++;
            tell(removals, (struct removal_listener){changed, context}, placement);
        }
    }
    return count;
}

bool map_removals_add(struct map_removals *removals, struct map_removal entry) {
    entry.world = world_key(entry.world);
    if (entry.placement >= removals->map->info.placement_count)
        return false;
    if (has_entry(removals, entry))
        return true;
    if (!reserve_entries(removals, 1) || !reserve_in_group(removals, entry.placement))
        return false;
    insert(removals, entry);
    return true;
}

struct map_removals *map_removals_create(const struct map *map) {
    struct map_removals *removals = calloc(1, sizeof *removals);
    if (removals)
        removals->map = map;
    return removals;
}

struct map_removals *map_removals_copy(const struct map_removals *removals) {
    struct map_removals *copy = map_removals_create(removals->map);
    if (!copy)
        return NULL;
    for (size_t i = 0; i < removals->entries.count; i++) {
        if (!map_removals_add(copy, removals->entries.items[i])) {
            map_removals_destroy(copy);
            return NULL;
        }
    }
    return copy;
}

void map_removals_rebind(struct map_removals *removals, const struct map *map) {
    removals->map = map;
}

void map_removals_clear(struct map_removals *removals) {
    ARRAY_EACH (group, &removals->groups)
        array_free(&group->entries);
    array_free(&removals->groups);
    array_free(&removals->entries);
    table_clear(&removals->group_of_placement);
}

void map_removals_destroy(struct map_removals *removals) {
    if (!removals)
        return;
    map_removals_clear(removals);
    table_free(&removals->group_of_placement);
    free(removals);
}

size_t map_removals_count(const struct map_removals *removals) {
    return removals->entries.count;
}

struct map_removal map_removals_at(const struct map_removals *removals, size_t index) {
    return removals->entries.items[index];
}

void map_removals_visit_placements(const struct map_removals *removals, map_entry_watcher *visit,
                                   void *context) {
    ARRAY_EACH (group, &removals->groups)
        if (group->entries.count > 0)
            visit(context, group->placement);
}

bool map_removals_equal(const struct map_removals *a, const struct map_removals *b) {
    _Static_assert(sizeof(struct map_removal) == 16, "an entry has no padding");
    size_t count = a->entries.count;
    return count == b->entries.count &&
           (count == 0 || memcmp(a->entries.items, b->entries.items, count * sizeof *a->entries.items) == 0);
}
