// The two limits that hold for the whole server in any sliding second: updates, and the RPCs that go to every
// player. What goes to only some is an update of no RPCs here, and is charged in players.h.
#pragma once

#include "protocol/records.h"

enum { BUDGET_MILLISECONDS = 1024 };

struct budget_count {
    uint32_t updates, rpcs;
};

struct rpc_budget {
    struct budget_count limit;
    uint32_t busiest; // The most RPCs that any one player was sent beside these. players.c keeps it.

    // What was sent in each of the last milliseconds, and in all that still count.
    struct budget_slot {
        struct budget_count all;
        struct budget_count planned;
    } slots[BUDGET_MILLISECONDS], total;
    int64_t millisecond;

    // Creations and destructions cannot wait, so room is kept for a burst like the largest of late.
    uint32_t burst, largest_burst;
    double largest_burst_time;

    // And for a steady stream of them to go on for a whole second. These count the latest slices of time.
    uint32_t stream[3];
    int64_t slice;
    double stream_reserve;

    // A token bucket that spreads moves over the second. Without it an overload would come in one rush and
    // one long freeze.
    double credit, credit_time;
};

enum budget_use {
    BUDGET_FORCED,  // Goes whatever the count.
    BUDGET_URGENT,  // Waits for room, but not for its turn.
    BUDGET_PACED,   // Waits for both.
    BUDGET_PLANNED, // The same, for a move that the daemon plans within the allowance: any but a glide to
                    // rest.
};

void rpc_budget_start(struct rpc_budget *budget, int max_updates, int acks_limit, double now);

// Once a tick, before that tick's moves.
void rpc_budget_tick(struct rpc_budget *budget, double now);

// Whether one more update of that many RPCs may go now.
bool rpc_budget_allows(const struct rpc_budget *budget, enum budget_use use, uint32_t rpcs);

// How many RPCs a player can be sent in a second beside those that everybody gets.
uint32_t rpc_budget_room(const struct rpc_budget *budget);

// Counts one update. Read the clock after sending it, so that it never expires early.
void rpc_budget_spend(struct rpc_budget *budget, enum budget_use use, uint32_t rpcs, double now);

// All but `waiting`.
struct move_budget rpc_budget_describe(const struct rpc_budget *budget);
