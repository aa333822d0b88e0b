// The other shards of the space: their names, and the ids under which scripts see their players, vehicles
// and actors.
#pragma once

#include "protocol/records.h"

// No local player, vehicle or actor has an id this high.
enum { FIRST_FOREIGN_ID = 1 << 16 };

// Takes a frame's list of all who are present. The names of those who left are kept while there is room.
void shards_update(const struct shard_name *shards, size_t count);

// Fills in the identities of the others who are present, and returns their number.
size_t shards_peers(uint32_t peers[SPACE_SHARDS_LIMIT]);

bool shards_is_present(uint32_t identity);

// This shard's too. Empty for one that the daemon never named.
const char *shards_name(uint32_t identity);

// The `hitid` that scripts get for a party. A body gives its local id, or NO_BODY_ID if the mirror lacks it.
// Another shard's player, vehicle or actor gives a foreign id.
int shards_hit_id(const struct party *party);

// False if it is no foreign id.
bool shards_split_id(int foreign_id, uint32_t *identity, int *id);

void shards_stop(void);
