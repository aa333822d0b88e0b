// The buildings that one space has taken out of its map. Look-ups see them through struct map_filter.
// Any number of threads may read a set that nobody is changing. Nothing here aborts.
#pragma once

#include "map/map.h"

#define MAP_MAX_REMOVALS 4000000 // Entries in one set.

// One owner's request that a placement be gone from one world, or from all (-1).
struct map_removal {
    uint32_t placement;
    int32_t world;
    uint64_t owner;
};

// The placements of `model` (-1 for any) that show in `interior` and whose origin is within `radius`.
struct map_selection {
    int32_t model;
    vec3 centre;
    double radius;
    int32_t world, interior; // Negative for all.
};

// Told of each placement that went or came back in some world, with its bounds. May be NULL.
typedef void map_change_listener(void *context, uint32_t placement, aabb bounds);

// Told of a placement whenever one of its entries comes or goes, but not by a clearing. It must not use the
// set.
typedef void map_entry_watcher(void *context, uint32_t placement);
void map_removals_watch(struct map_removals *removals, map_entry_watcher *watcher, void *context);

// NULL when memory runs out. The map must outlive the set.
struct map_removals *map_removals_create(const struct map *map);
struct map_removals *map_removals_copy(const struct map_removals *removals);
void map_removals_destroy(struct map_removals *removals);

// Moves the set to another copy of the same map.
void map_removals_rebind(struct map_removals *removals, const struct map *map);

// Returns how many are newly gone from that world; one that was gone already is still held for `owner`.
// Returns -1, and changes nothing, past MAP_MAX_REMOVALS or when memory runs out.
int32_t map_remove(struct map_removals *removals, struct map_selection selection, uint64_t owner,
                   map_change_listener *changed, void *context);

// Cancels removals, whoever made them, and returns how many placements came back. World -1 cancels all;
// one world cannot undo a removal from all worlds.
int32_t map_restore(struct map_removals *removals, struct map_selection selection,
                    map_change_listener *changed, void *context);

// Cancels all that `owner` asked for, and returns how many placements came back.
int32_t map_removals_drop_owner(struct map_removals *removals, uint64_t owner, map_change_listener *changed,
                                void *context);

// The entries, for a snapshot. Their order follows from the calls made, and adding them in that order to
// an empty set makes an equal set.
size_t map_removals_count(const struct map_removals *removals);
struct map_removal map_removals_at(const struct map_removals *removals, size_t index);

// Tells of each placement that has entries, once.
void map_removals_visit_placements(const struct map_removals *removals, map_entry_watcher *visit,
                                   void *context);

// Whether they have the same entries in the same order.
bool map_removals_equal(const struct map_removals *a, const struct map_removals *b);

// False for a placement that the map lacks, past the limit, or when memory runs out.
bool map_removals_add(struct map_removals *removals, struct map_removal entry);
void map_removals_clear(struct map_removals *removals);

// One placement's entries: copies up to `capacity` of them, and returns how many there are.
size_t map_removals_of(const struct map_removals *removals, uint32_t placement, struct map_removal *out,
                       size_t capacity);

// Erases one placement's entries.
void map_removals_forget(struct map_removals *removals, uint32_t placement);
