#include "daemon/engine/plan/pace.h"

enum { SHARED_BIT = 63 };

// How many seconds of the allowance may go at once, as when an explosion throws a heap.
#define BURST_SECONDS 0.3

static double most_credit(const struct pace *pace) {
    return max_of(2, pace->allowance * BURST_SECONDS);
}

void pace_free(struct pace *pace) {
    array_free(&pace->shards);
}

static struct pace_shard *find(const struct pace *pace, uint32_t identity) {
    ARRAY_EACH (shard, &pace->shards) {
        if (shard->identity == identity)
            return shard;
    }
    return NULL;
}

void pace_set(struct pace *pace, uint32_t identity, const struct move_budget *budget) {
    struct pace_shard *own = find(pace, identity);
    if (!own && !(own = find(pace, 0))) {
        array_push(&pace->shards, (struct pace_shard){0});
        own = &pace->shards.items[pace->shards.count - 1];
    }
    *own = (struct pace_shard){0};
    if (budget)
        *own =
            (struct pace_shard){identity, budget->updates_limit ? (uint32_t)max_of(1, budget->allowance) : 0};

    bool was_bound = pace->allowance > 0;
    pace->leader = pace->allowance = 0;
    pace->shard_bits = 0;
    for (size_t i = 0; i < pace->shards.count; i++) {
        const struct pace_shard *shard = &pace->shards.items[i];
        if (shard->identity)
            pace->shard_bits |= (uint64_t)1 << (i < SHARED_BIT ? i : SHARED_BIT);
        if (shard->allowance > pace->allowance) {
            pace->leader = shard->identity;
            pace->allowance = shard->allowance;
        }
    }
    if (!was_bound)
        pace->credit = most_credit(pace);
}

uint64_t pace_shard_bit(const struct pace *pace, uint32_t identity) {
    const struct pace_shard *shard = identity ? find(pace, identity) : NULL;
    return shard && shard - pace->shards.items < SHARED_BIT ? (uint64_t)1 << (shard - pace->shards.items) : 0;
}

void pace_pass_time(struct pace *pace, double seconds) {
    pace->credit = min_of(pace->credit + pace->allowance * seconds, most_credit(pace));
}

size_t pace_room(const struct pace *pace, size_t wanted) {
    return pace->allowance > 0 ? (size_t)clamp(pace->credit, 0, (double)wanted) : wanted;
}

void pace_spend(struct pace *pace) {
    pace->credit = max_of(pace->credit - 1, 0);
}

bool pace_is_rested(const struct pace *pace) {
    return pace->allowance == 0 || pace->credit >= most_credit(pace);
}
