// What a `building_change` does to a space's removals. Nothing here aborts.
#pragma once

#include "map/lookup/removals.h"
#include "protocol/records.h"

// Returns how many placements went or came back, or -1, with nothing changed, at the limit of a set.
int32_t buildings_apply(struct map_removals *removals, const struct building_change *change,
                        map_change_listener *changed, void *context);

// What that would return for a removal or a restoring. Adds the placements that it looked at to `*tested`.
uint32_t buildings_count(const struct map *map, const struct map_removals *removals,
                         const struct building_change *change, uint32_t *tested);
