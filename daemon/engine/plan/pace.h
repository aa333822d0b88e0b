// How many moves are worth planning: no more than the roomiest shard can send. This is what bounds the
// planner's cost, however many bodies are awake. All zeros knows no shard, and sets no bound.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

struct pace_shard {
    uint32_t identity; // 0 in a free place.
    uint32_t allowance;
};

struct pace {
    ARRAY(struct pace_shard) shards;
    uint32_t leader, allowance; // Of the roomiest; 0 with none.
    uint64_t shard_bits;        // Those of all shards. The top one stands for every shard that has none.
    double credit;
};

void pace_free(struct pace *pace);

// NULL takes the shard away.
void pace_set(struct pace *pace, uint32_t identity, const struct move_budget *budget);

// The bit that stands for the shard until it leaves. 0 if it is unknown, or has no bit of its own.
uint64_t pace_shard_bit(const struct pace *pace, uint32_t identity);

void pace_pass_time(struct pace *pace, double seconds);

// How many of `wanted` moves may be planned now.
size_t pace_room(const struct pace *pace, size_t wanted);
void pace_spend(struct pace *pace);

// True if more time would give it no more credit.
bool pace_is_rested(const struct pace *pace);
