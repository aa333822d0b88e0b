// Moves every space to new assets. A space is not changed in place: a successor takes over its name, and its
// shards rebuild that as they would after a restart of the daemon.
#pragma once

#include "daemon/space/space.h"

// False, with the cause, if a body would be lost because that map lacks its model.
bool spaces_fit_map(const struct space_set *set, const struct map *map, struct error *error);

// Takes over the caller's hold on the assets, and lets go of the old ones. Shards and observers are
// disconnected, and recordings end. Successors keep what no shard can tell again: the bodies that an admin
// spawned, and a pause.
void spaces_renew(struct space_set *set, struct assets *assets);
