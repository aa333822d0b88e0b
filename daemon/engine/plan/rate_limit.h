// A token bucket for planning: no more moves than the shard with the largest allowance can send. This bounds
// the cost of global and streamer objects, however many are awake. All zeros knows no shard, and sets no
// bound.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

struct shard_allowance {
    uint32_t identity; // 0 in a free place.
    uint32_t allowance;
};

struct rate_limit {
    ARRAY(struct shard_allowance) shards;
    uint32_t leader, allowance; // Of the shard with the largest allowance; 0 with none.
    uint64_t shard_bits;        // Those of all shards. The top one stands for every shard that has none.
    double credit;
};

void rate_limit_free(struct rate_limit *limit);

// NULL takes the shard away.
void rate_limit_set(struct rate_limit *limit, uint32_t identity, const struct move_budget *budget);

// The bit that stands for the shard until it leaves. 0 if it is unknown, or has no bit of its own.
uint64_t rate_limit_shard_bit(const struct rate_limit *limit, uint32_t identity);

void rate_limit_refill(struct rate_limit *limit, double seconds);

// How many of `wanted` moves may be planned now.
size_t rate_limit_room(const struct rate_limit *limit, size_t wanted);
void rate_limit_spend(struct rate_limit *limit);

// True if more time would give it no more credit.
bool rate_limit_is_full(const struct rate_limit *limit);
