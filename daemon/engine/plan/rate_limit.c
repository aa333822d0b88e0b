#include "daemon/engine/plan/rate_limit.h"

enum { SHARED_BIT = 63 };

// How many seconds of the allowance may go at once, as when an explosion throws a heap.
#define BURST_SECONDS 0.3

static double most_credit(const struct rate_limit *limit) {
    return max_of(2, limit->allowance * BURST_SECONDS);
}

void rate_limit_free(struct rate_limit *limit) {
    array_free(&limit->shards);
}

static struct shard_allowance *find(const struct rate_limit *limit, uint32_t identity) {
    ARRAY_EACH (shard, &limit->shards)
        if (shard->identity == identity)
            return shard;
    return NULL;
}

void rate_limit_set(struct rate_limit *limit, uint32_t identity, const struct move_budget *budget) {
    struct shard_allowance *own = find(limit, identity);
    if (!own && !(own = find(limit, 0))) {
        array_push(&limit->shards, (struct shard_allowance){0});
        own = &limit->shards.items[limit->shards.count - 1];
    }
    *own = (struct shard_allowance){0};
    if (budget)
        *own = (struct shard_allowance){identity,
                                        budget->updates_limit ? (uint32_t)max_of(1, budget->allowance) : 0};

    bool was_bound = limit->allowance > 0;
    limit->leader = limit->allowance = 0;
    limit->shard_bits = 0;
    for (size_t i = 0; i < limit->shards.count; i++) {
        const struct shard_allowance *shard = &limit->shards.items[i];
        if (shard->identity)
            limit->shard_bits |= (uint64_t)1 << (i < SHARED_BIT ? i : SHARED_BIT);
        if (shard->allowance > limit->allowance) {
            limit->leader = shard->identity;
            limit->allowance = shard->allowance;
        }
    }
    if (!was_bound)
        limit->credit = most_credit(limit);
}

uint64_t rate_limit_shard_bit(const struct rate_limit *limit, uint32_t identity) {
    const struct shard_allowance *shard = identity ? find(limit, identity) : NULL;
    return shard && shard - limit->shards.items < SHARED_BIT ? (uint64_t)1 << (shard - limit->shards.items)
                                                             : 0;
}

void rate_limit_refill(struct rate_limit *limit, double seconds) {
    limit->credit = min_of(limit->credit + limit->allowance * seconds, most_credit(limit));
}

size_t rate_limit_room(const struct rate_limit *limit, size_t wanted) {
    return limit->allowance > 0 ? (size_t)clamp(limit->credit, 0, (double)wanted) : wanted;
}

void rate_limit_spend(struct rate_limit *limit) {
    limit->credit = max_of(limit->credit - 1, 0);
}

bool rate_limit_is_full(const struct rate_limit *limit) {
    return limit->allowance == 0 || limit->credit >= most_credit(limit);
}
