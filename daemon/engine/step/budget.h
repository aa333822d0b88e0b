// What one engine may spend, and what it has spent. Its sim, characters and planner share one.
//
// The bodies themselves are never refused memory. Of what they leave under the limit, the lists that grow
// with a body's neighbours may take three quarters, and the contacts of a step the rest, so neither starves
// the other.
#pragma once

#include "common/array.h"

#include <stdatomic.h>
#include <stdint.h>

// A limit that made the engine leave something out. docs/developing/physics.md says what.
enum engine_limit { ENGINE_LIMIT_MEMORY = 1, ENGINE_LIMIT_NEIGHBOURS = 2, ENGINE_LIMIT_ZONE_PAIRS = 4 };

struct budget {
    const atomic_bool *abandon; // Never NULL.
    size_t limit;               // Bytes, as are the next three.
    size_t bodies;              // The sim's bodies, without their lists.
    size_t others;              // What the sim's owner holds besides.
    size_t lists;               // Pairs, static candidates and contacts, zone links and colliders.
    uint32_t limits_met;        // ENGINE_LIMIT flags, until the owner clears them.
    uint64_t work;              // Bodies that look-ups have visited, and pairs tested. For tests of cost.
};

// What a thing usually takes in a handle table and a list or two, with the allocator's header.
enum { HANDLE_BYTES = 96 };

#define ARRAY_BYTES(array) ((array)->capacity * sizeof *(array)->items)

// Once true, every loop ends early, and leaves the engine fit only for destruction.
static inline bool budget_abandoned(const struct budget *budget) {
    return atomic_load_explicit(budget->abandon, memory_order_relaxed);
}

// Whether the lists may take that much more. A refusal is noted in `limits_met`.
bool budget_allows(struct budget *budget, size_t bytes);

// How many bytes the contacts of a step may take.
size_t budget_for_contacts(const struct budget *budget);

// For work that is done in that many shares at once: a budget that allows one of them its part of the lists.
// What it has then spent goes back into the whole.
struct budget budget_share(const struct budget *budget, size_t shares);
void budget_take_share(struct budget *budget, const struct budget *given, const struct budget *spent);

// Makes room for one more item in a list. A list of fewer than `assured` items is never refused.
#define budget_make_room(budget, array, assured) \
    ((array)->count < (array)->capacity ||       \
     budget_grow(budget, &(array)->items, &(array)->capacity, sizeof *(array)->items, assured))

#define budget_free(budget, array) ((budget)->lists -= ARRAY_BYTES(array), array_free(array))

// Behind budget_make_room.
bool budget_grow(struct budget *budget, void *items, size_t *capacity, size_t item_size, size_t assured);
