#include "client-component/follow/budget.h"

#include <string.h>

enum {
    WINDOW_MILLISECONDS = 1002, // A second, and the two part-filled slots at its ends.
    SLICES_A_SECOND = 8,
    LOWEST_RPC_LIMIT = 4, // A placement must fit beside the reserve.
};

#define LEAST_RESERVE 0.04 // Shares of a limit.
#define MOST_RESERVE 0.25
#define STREAM_GROWTH 1.25
#define MOST_CREDIT (1.0 / 3)
#define BURST_MEMORY_SECONDS 15.0

static uint32_t reserve(const struct rpc_budget *budget, uint32_t limit) {
    double for_burst = clamp(budget->largest_burst, limit * LEAST_RESERVE, limit * MOST_RESERVE);
    return (uint32_t)min_of(max_of(1, for_burst) + budget->stream_reserve, limit);
}

// How far a stream of creations and destructions would raise the count, at worst, before enough has expired.
static double stream_rise(const struct rpc_budget *budget) {
    // A single burst fills only one slice, so it is not taken for a stream.
    const uint32_t *stream = budget->stream;
    double each = max_of(min_of(stream[0], stream[1]), min_of(stream[1], stream[2]));
    if (each == 0)
        return 0;
    double per_millisecond = (each + 0.5) * STREAM_GROWTH * SLICES_A_SECOND / 1000, rise = 0, highest = 0;
    for (int ahead = 1; ahead <= WINDOW_MILLISECONDS; ahead++) {
        rise += per_millisecond;
        highest = max_of(highest, rise);
        rise -=
            budget->slots[(uint64_t)(budget->millisecond + ahead - WINDOW_MILLISECONDS) % BUDGET_MILLISECONDS]
                .all.updates;
    }
    return highest;
}

static struct budget_count room_for_moves(const struct rpc_budget *budget) {
    return (struct budget_count){budget->limit.updates - reserve(budget, budget->limit.updates),
                                 budget->limit.rpcs - reserve(budget, budget->limit.rpcs)};
}

static double most_credit(const struct rpc_budget *budget) {
    return max_of(2, budget->limit.updates * MOST_CREDIT);
}

void rpc_budget_start(struct rpc_budget *budget, int max_updates, int acks_limit, double now) {
    memset(budget, 0, sizeof *budget);
    budget->limit.updates = (uint32_t)max_of(max_updates, 2);
    budget->limit.rpcs = (uint32_t)max_of(acks_limit / 3.0, LOWEST_RPC_LIMIT);
    budget->millisecond = (int64_t)(now * 1000);
    budget->credit = most_credit(budget);
    budget->credit_time = now;
}

static void expire(struct rpc_budget *budget, double now) {
    int64_t millisecond = (int64_t)(now * 1000);
    while (budget->millisecond < millisecond && budget->total.all.updates > 0) {
        budget->millisecond++;
        struct budget_slot *old =
            &budget->slots[(uint64_t)(budget->millisecond - WINDOW_MILLISECONDS) % BUDGET_MILLISECONDS];
        budget->total.all.updates -= old->all.updates;
        budget->total.all.rpcs -= old->all.rpcs;
        budget->total.planned.updates -= old->planned.updates;
        budget->total.planned.rpcs -= old->planned.rpcs;
        *old = (struct budget_slot){0};
    }
    if (budget->millisecond < millisecond)
        budget->millisecond = millisecond;
}

// Planned moves a second that fit beside everything else, at their recent cost in RPCs.
static double allowance(const struct rpc_budget *budget) {
    struct budget_count room = room_for_moves(budget), all = budget->total.all,
                        planned = budget->total.planned;
    double price = planned.updates > 0 ? max_of(planned.rpcs, 1) / planned.updates : 1;
    double by_updates = (double)room.updates - (all.updates - planned.updates);
    double by_rpcs = ((double)room.rpcs - (all.rpcs - planned.rpcs)) / price;
    // Never 0: only a move that the daemon plans can join the queue, and so get its turn when it is overdue.
    return max_of(min_of(by_updates, by_rpcs), max_of(1, min_of(room.updates, room.rpcs / 2.0) / 4));
}

void rpc_budget_tick(struct rpc_budget *budget, double now) {
    // No credit builds up against a full window, or the rush that filled it would repeat every second.
    double seconds = now - budget->credit_time;
    if ((rpc_budget_allows(budget, BUDGET_URGENT, 0) && rpc_budget_room(budget) >= 2) || seconds > 1)
        budget->credit = min_of(budget->credit + budget->limit.updates * seconds, most_credit(budget));
    budget->credit_time = now;
    expire(budget, now);

    int64_t slice = (int64_t)(now * SLICES_A_SECOND);
    if (slice != budget->slice) {
        budget->stream[2] = budget->stream[1];
        budget->stream[1] = slice == budget->slice + 1 ? budget->stream[0] : 0;
        budget->stream[0] = 0;
        budget->slice = slice;
    }
    budget->stream_reserve = stream_rise(budget);

    if (now - budget->largest_burst_time > BURST_MEMORY_SECONDS)
        budget->largest_burst = 0;
    // No reserve could cover a larger burst, so keeping one would only cost moves.
    bool coverable = budget->burst <= budget->limit.updates * MOST_RESERVE;
    if (coverable && budget->burst >= budget->largest_burst) {
        budget->largest_burst = budget->burst;
        budget->largest_burst_time = now;
    }
    budget->burst = 0;
}

bool rpc_budget_allows(const struct rpc_budget *budget, enum budget_use use, uint32_t rpcs) {
    if (use == BUDGET_FORCED)
        return true;
    if (use != BUDGET_URGENT && budget->credit < 1)
        return false;
    return budget->total.all.updates < room_for_moves(budget).updates &&
           (rpcs == 0 || budget->busiest + rpcs <= rpc_budget_room(budget));
}

uint32_t rpc_budget_room(const struct rpc_budget *budget) {
    uint32_t room = room_for_moves(budget).rpcs;
    return room > budget->total.all.rpcs ? room - budget->total.all.rpcs : 0;
}

static void add(struct budget_slot *slot, enum budget_use use, uint32_t rpcs) {
    slot->all.updates++;
    slot->all.rpcs += rpcs;
    if (use == BUDGET_PLANNED) {
        slot->planned.updates++;
        slot->planned.rpcs += rpcs;
    }
}

void rpc_budget_spend(struct rpc_budget *budget, enum budget_use use, uint32_t rpcs, double now) {
    expire(budget, now);
    add(&budget->slots[(uint64_t)budget->millisecond % BUDGET_MILLISECONDS], use, rpcs);
    add(&budget->total, use, rpcs);
    if (use == BUDGET_FORCED) {
        budget->burst++;
        budget->stream[0]++;
    } else if (use != BUDGET_URGENT) {
        budget->credit -= max_of(1, (double)rpcs * budget->limit.updates / budget->limit.rpcs);
    }
}

struct move_budget rpc_budget_describe(const struct rpc_budget *budget) {
    return (struct move_budget){.updates = budget->total.all.updates,
                                .updates_limit = budget->limit.updates,
                                .rpcs = budget->total.all.rpcs + budget->busiest,
                                .rpcs_limit = budget->limit.rpcs,
                                .allowance = (uint32_t)allowance(budget)};
}
