// Whether the mirrors of a space say the same, as scripts see them. Bodies are matched by extra 0, which must
// be a positive tag that no other body has.
#pragma once

#include "common/error.h"
#include "tests/component/shard.h"

// Both look at the ids below `ids`.
bool mirrors_agree(struct shard a, struct shard b, int ids, struct error *difference);
int count_bodies(struct shard shard, int ids);
